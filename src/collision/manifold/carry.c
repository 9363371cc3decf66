// Fills in a new manifold, and matches its points with those of the last frame.
#include "collision/manifold/carry.h"

#include "base/numbers.h"

// Manifolds whose normals have a lower cosine have nothing to do with each other.
static const float MIN_COSINE = 0.9F;

// A point with a new feature continues an old one within this share of the smaller shape's bounding radius.
static const double NEARBY = 1.0 / 16;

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
    float highest = MIN_COSINE;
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

static void inherit(vcn_manifold_point *point, const vcn_manifold_point *old) {
    point->feature = old->feature;
    memcpy(point->carried, old->carried, sizeof point->carried);
}

// From where either shape has taken the old point.
static double squared_distance(const vcn_manifold_point *point, const vcn_manifold_point *old,
                               const vcni_moved_pair *pair) {
    const float start[4] = {old->point[0], old->point[1], old->point[2], 0};
    double sums[2] = {0, 0};
    for (int side = 0; side < 2; side++) {
        float moved[4];
        vcni_displacement(pair->motions[side], start, moved);
        for (int axis = 0; axis < 3; axis++) {
            double gap = (double)point->point[axis] - start[axis] - moved[axis];
            sums[side] += gap * gap;
        }
    }
    return vcni_lesser(sums[0], sums[1]);
}

// A known motion has the radius at hand.
static float radius_of(const vcni_moved_pair *pair, int side) {
    const vcni_motion *motion = pair->motions[side];
    return motion->error > 0 && motion->error < INFINITY ? motion->radius
                                                         : vcni_bounding_radius(pair->shapes[side]);
}

// `open` and `old_open` have a bit for each point that is still unmatched.
static void match_by_place(vcn_manifold *manifold, unsigned open, const vcn_manifold *old, unsigned old_open,
                           const vcni_moved_pair *pair) {
    double reach = NEARBY * vcni_min(radius_of(pair, 0), radius_of(pair, 1));
    for (; open && old_open; open &= open - 1) {
        vcn_manifold_point *point = &manifold->points[vcni_lowest_bit(open)];
        double least = reach * reach;
        unsigned nearest = 4;
        for (unsigned rest = old_open; rest; rest &= rest - 1) {
            double squared = squared_distance(point, &old->points[vcni_lowest_bit(rest)], pair);
            if (squared < least) {
                least = squared;
                nearest = vcni_lowest_bit(rest);
            }
        }
        if (nearest < 4)
            inherit(point, &old->points[nearest]);
        old_open &= ~(1U << nearest);
    }
}

static void match_points(vcn_manifold *manifold, const vcn_manifold *old, const vcni_moved_pair *pair) {
    unsigned open = 0;
    unsigned old_open = (1U << old->point_count) - 1;
    for (uint32_t k = 0; k < manifold->point_count; k++) {
        unsigned same = 0;
        for (unsigned j = 0; j < 4; j++)
            same |= (unsigned)(old->points[j].feature == manifold->points[k].feature) << j;
        same &= old_open;
        if (same)
            inherit(&manifold->points[k], &old->points[vcni_lowest_bit(same)]);
        else
            open |= 1U << k;
        old_open &= ~(same & (0 - same));
    }
    if (open && old_open)
        match_by_place(manifold, open, old, old_open, pair);
}

void vcni_match_manifolds(vcn_manifold *manifolds, size_t count, const vcn_manifold *old, size_t old_count,
                          const vcni_moved_pair *pair) {
    for (size_t i = 0; i < count; i++) {
        size_t j = nearest_normal(old, old_count, manifolds[i].normal);
        if (j < old_count && (count == 1 || nearest_normal(manifolds, count, old[j].normal) == i))
            match_points(&manifolds[i], &old[j], pair);
    }
}
