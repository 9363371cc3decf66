// The manifolds of convex shapes that lie in one plane.
#ifndef VICINAL_COLLISION_PLANAR_PAIRS_H
#define VICINAL_COLLISION_PLANAR_PAIRS_H

#include "base/simd/dispatch.h"
#include "collision/manifold/carry.h"
#include "collision/manifold/kernels.h"
#include "collision/planar/plane.h"

// Cores that overlap by this share of the smaller shape's size may have met face-on.
#define VCNI_SUNK_SHARE 0.25F

typedef struct vcni_planar_kernels {
    // For pairs at one constant z each, of which only the first shapes may be balls. Returns the lanes that
    // `float` cannot serve.
    unsigned (*collide_polygons)(const vcni_collider *collider, const vcni_lane_pairs *lanes);
} vcni_planar_kernels;

VCNI_DECLARE_KERNELS(vcni_planar_kernels, planar_kernels);

// `items` are positions of one or more pairs of the same two kinds. Settles those that collide in a plane,
// moves the others to the front and returns their number.
size_t vcni_collide_flat_pairs(const vcni_collider *collider, const vcni_packed_shape *const *const shapes[2],
                               uint16_t *items, size_t count, vcni_collision *results);

static inline vcni_collider vcni_collider_in_space(const vcni_collider *collider) {
    vcni_collider in_space = *collider;
    in_space.planar_kernels = NULL;
    return in_space;
}

// A flat shape that lands on another face-on lies in its plane too, and overlaps it deeply there. Scenes and
// caches tell that by the `approach` from the first shape to the second: their last normal, or else how the
// first moved against the second.
vcni_vec vcni_approach_of(const vcn_manifold *last, vcni_pair_motion motions);

// For a result that `is_sunk_in_plane`: replaces it with that in space if the pair met face-on.
void vcni_keep_face_on(const vcni_collider *collider, const vcni_packed_shape *first,
                       const vcni_packed_shape *second, vcni_vec approach, vcni_collision *result);

// The collider for a convex shape and a surface, in either order.
vcni_collider vcni_collider_for_mesh(const vcni_collider *collider, const vcni_packed_shape *mesh,
                                     vcni_vec approach);

#endif
