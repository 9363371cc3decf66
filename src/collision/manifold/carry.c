// Fills in a new manifold, and finds the one of the last frame that it continues.
#include "collision/manifold/carry.h"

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

size_t vcni_pair_up_manifolds(vcn_manifold *manifolds, size_t count, const vcn_manifold *old,
                              size_t old_count, vcni_pair_motion motions, vcni_moved_manifold *items) {
    size_t listed = 0;
    for (size_t i = 0; i < count; i++) {
        size_t j = nearest_normal(old, old_count, manifolds[i].normal);
        if (j < old_count && (count == 1 || nearest_normal(manifolds, count, old[j].normal) == i))
            items[listed++] = (vcni_moved_manifold){motions, &manifolds[i], &old[j]};
    }
    return listed;
}
