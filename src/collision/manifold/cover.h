// The sign of a ghost normal: a manifold whose points lie in or beneath the plane of another.
#ifndef VICINAL_COLLISION_MANIFOLD_COVER_H
#define VICINAL_COLLISION_MANIFOLD_COVER_H

#include "base/numbers.h"
#include "collision/manifold/collide.h"
#include "geometry/vector.h"

// Two normals with a higher cosine count as one.
#define VCNI_COVER_COSINE 0.9999

// A point lies in a plane within these shares of the shape's bounding radius and of its coordinates.
#define VCNI_COVER_SIZE_SHARE 0x1p-12
#define VCNI_COVER_PLACE_SHARE 0x1p-22

static inline bool vcni_are_alike(const vcni_fresh_manifold *a, const vcni_fresh_manifold *b) {
    return vcni_dot(vcni_vec_of(a->normal), vcni_vec_of(b->normal)) >= VCNI_COVER_COSINE;
}

static inline uint32_t vcni_deepest_point(const vcni_fresh_manifold *manifold) {
    uint32_t deepest = 0;
    for (uint32_t k = 1; k < manifold->point_count; k++)
        deepest = manifold->points[k][3] > manifold->points[deepest][3] ? k : deepest;
    return deepest;
}

static inline float vcni_greatest_depth(const vcni_fresh_manifold *manifold) {
    return manifold->points[vcni_deepest_point(manifold)][3];
}

// Whether the deepest point of `manifold` lies in or beneath the plane of `cover`, though its normal is
// another. Both have their grounds first, and the same shape of the bounding radius `size` second.
static inline bool vcni_is_covered(const vcni_fresh_manifold *manifold, const vcni_fresh_manifold *cover,
                                   double size) {
    if (vcni_are_alike(manifold, cover))
        return false;
    vcni_vec normal = vcni_vec_of(cover->normal);
    double top = -INFINITY;
    for (uint32_t k = 0; k < cover->point_count; k++)
        top = vcni_greater(top, vcni_dot(normal, vcni_vec_of(cover->points[k])));
    top += VCNI_COVER_SIZE_SHARE * size + VCNI_COVER_PLACE_SHARE * vcni_size(vcni_vec_of(cover->points[0]));
    return vcni_dot(normal, vcni_vec_of(manifold->points[vcni_deepest_point(manifold)])) <= top;
}

#endif
