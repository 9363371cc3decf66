// Fills in a new manifold, and finds the one of the last frame that it continues.
#include "collision/manifold/carry.h"

#include "base/compiler.h"
#include "base/numbers.h"

void vcni_fill_manifold(vcn_manifold *manifold, uint32_t a, uint32_t b, const vcni_fresh_manifold *fresh,
                        const uint32_t triangles[2]) {
    manifold->a = a;
    manifold->b = b;
    // Adding 0 turns -0 into 0.
    for (int axis = 0; axis < 3; axis++)
        manifold->normal[axis] = fresh->normal[axis] + 0;
    manifold->point_count = fresh->point_count;
    for (int k = 0; k < 4; k++) {
        float point[4];
        for (int i = 0; i < 4; i++)
            point[i] = fresh->points[k][i] + 0;
        memcpy(&manifold->points[k], point, sizeof point);
        manifold->points[k].feature = fresh->features[k];
        memset(manifold->points[k].carried, 0, sizeof manifold->points[k].carried);
    }
    for (int side = 0; side < 2; side++) {
        manifold->children[side] = VCN_NO_ID;
        manifold->triangles[side] = triangles[side];
        manifold->reserved[side] = 0;
    }
}

void vcni_fill_ground_manifold(vcn_manifold *manifold, const vcni_ground_manifold *ground,
                               bool is_ground_first) {
    vcni_fresh_manifold fresh = is_ground_first ? vcni_reverse_manifold(ground->manifold) : ground->manifold;
    uint32_t triangles[2];
    triangles[is_ground_first] = ground->compound.is_set ? ground->compound.triangle : VCN_NO_ID;
    triangles[!is_ground_first] = vcni_deepest_triangle(ground);
    vcni_fill_manifold(manifold, 0, 1, &fresh, triangles);
    for (int side = 0; ground->compound.is_set && side < 2; side++)
        manifold->children[side] = ground->compound.children[side ^ is_ground_first];
}

uint32_t vcni_deepest_triangle(const vcni_ground_manifold *ground) {
    uint32_t deepest = 0;
    for (uint32_t k = 1; k < ground->manifold.point_count; k++)
        if (ground->manifold.points[k][3] > ground->manifold.points[deepest][3])
            deepest = k;
    return ground->triangles[deepest];
}

// The position of the manifold whose normal is nearest to `normal`, or `count` if none is near.
static size_t nearest_normal(const vcn_manifold *manifolds, size_t count, const float normal[3]) {
    size_t nearest = count;
    float highest = VCNI_MATCH_COSINE;
    for (size_t i = 0; i < count; i++) {
        const float *other = manifolds[i].normal;
        float cosine = normal[0] * other[0] + normal[1] * other[1] + normal[2] * other[2];
        if (cosine > highest) {
            highest = cosine;
            nearest = i;
        }
    }
    return nearest;
}

// Above 1 if the two share features or children, and else the cosine of their normals.
static float kinship_of(const vcn_manifold *manifold, const vcn_manifold *old) {
    const float *a = manifold->normal, *b = old->normal;
    float cosine = a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
    if (cosine <= VCNI_MATCH_COSINE)
        return 0;
    int ties = manifold->children[0] == old->children[0] && manifold->children[1] == old->children[1];
    for (uint32_t k = 0; k < manifold->point_count; k++)
        for (uint32_t j = 0; j < old->point_count; j++)
            ties += 2 * (manifold->points[k].feature == old->points[j].feature);
    return (float)ties + vcni_min(cosine, 1);
}

// Many manifolds of a compound may share a normal, and a merged one changes its children. Those with no kin
// choose last, so that a point goes on from one child to the next.
static size_t pair_up_children(vcn_manifold *manifolds, size_t count, const vcn_manifold *old,
                               size_t old_count, vcni_pair_motion motions, vcni_moved_manifold *items) {
    size_t listed = 0;
    uint32_t open = (1U << count) - 1, open_old = (1U << old_count) - 1;
    for (int needs_kin = 1; needs_kin >= 0; needs_kin--) {
        for (uint32_t rest = open; rest; rest &= rest - 1) {
            unsigned i = vcni_lowest_bit(rest), best = VCN_MAX_MANIFOLDS;
            float highest = (float)needs_kin;
            for (uint32_t others = open_old; others; others &= others - 1) {
                float kinship = kinship_of(&manifolds[i], &old[vcni_lowest_bit(others)]);
                best = kinship > highest ? vcni_lowest_bit(others) : best;
                highest = vcni_max(kinship, highest);
            }
            if (best == VCN_MAX_MANIFOLDS)
                continue;
            items[listed++] = (vcni_moved_manifold){motions, &manifolds[i], &old[best]};
            open &= ~(1U << i);
            open_old &= ~(1U << best);
        }
    }
    return listed;
}

size_t vcni_pair_up_manifolds(vcn_manifold *manifolds, size_t count, const vcn_manifold *old,
                              size_t old_count, vcni_pair_motion motions, vcni_moved_manifold *items) {
    if (count && (manifolds->children[0] & manifolds->children[1]) != VCN_NO_ID)
        return pair_up_children(manifolds, count, old, old_count, motions, items);
    size_t listed = 0;
    for (size_t i = 0; i < count; i++) {
        size_t j = nearest_normal(old, old_count, manifolds[i].normal);
        if (j < old_count && (count == 1 || nearest_normal(manifolds, count, old[j].normal) == i))
            items[listed++] = (vcni_moved_manifold){motions, &manifolds[i], &old[j]};
    }
    return listed;
}
