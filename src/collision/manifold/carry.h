// What a manifold keeps from frame to frame. Between tests its points are carried along with the shapes, as
// in Jolt's body-pair cache; after a test, the new points take over the values of those that they continue.
#ifndef VICINAL_COLLISION_MANIFOLD_CARRY_H
#define VICINAL_COLLISION_MANIFOLD_CARRY_H

#include "base/simd/dispatch.h"
#include "collision/manifold/collide.h"
#include "collision/manifold/motion.h"

// Manifolds whose normals have a lower cosine have nothing to do with each other.
#define VCNI_MATCH_COSINE 0.9F

// A point that is kept in place of a new one is off the shapes by at most this share of the smaller one's
// bounding radius.
#define VCNI_STRAY_SHARE 0x1p-9F

// How the shapes a and b moved since the last frame.
typedef struct vcni_pair_motion {
    const vcni_motion *a, *b;
} vcni_pair_motion;

typedef struct vcni_moved_manifold {
    vcni_pair_motion motions;
    vcn_manifold *manifold;
    const vcn_manifold *old; // For matching.
} vcni_moved_manifold;

// Each works on eight items at a time, and no item's result depends on the others.
typedef struct vcni_carry_kernels {
    // Reads the hulls and meshes of `afters` only, so those of `befores` may be gone. A mesh may have been
    // refitted, so its error is infinite.
    void (*find_motions)(const vcni_packed_shape *const *befores, const vcni_packed_shape *const *afters,
                         size_t count, float margin, vcni_motion *motions);

    // Takes from each slack what the motions use up. A pair that is left with 0 must be tested again.
    // `slacks` is filled up to a multiple of 8.
    void (*spend_slacks)(const vcni_pair_motion *pairs, size_t count, float *slacks);

    // Moves the points with a and updates their depths. The normal turns with the larger shape. For pairs
    // that have slack left after these motions.
    void (*carry)(const vcni_moved_manifold *items, size_t count);

    // Gives each point the feature and the carried values of the old point that it continues, if any. No old
    // point is continued twice. Moves to the front those of slow pairs that had four points and have
    // exchanged some, and returns their number.
    size_t (*match)(vcni_moved_manifold *items, size_t count);
} vcni_carry_kernels;

VCNI_DECLARE_KERNELS(vcni_carry_kernels, carry_kernels);

// Lists for `match` each of a pair's new manifolds that continues an old one, and returns their number.
size_t vcni_pair_up_manifolds(vcn_manifold *manifolds, size_t count, const vcn_manifold *old,
                              size_t old_count, vcni_pair_motion motions, vcni_moved_manifold *items);

// For one that `match` has moved to the front: undoes the exchange if the old points are still as good.
void vcni_keep_old_points(const vcni_carry_kernels *kernels, const vcni_moved_manifold *item,
                          const vcni_packed_shape *const pair[2], float margin);

// A manifold with zeros for its carried values. `triangles` are those of a and of b.
void vcni_fill_manifold(vcn_manifold *manifold, uint32_t a, uint32_t b, const vcni_fresh_manifold *fresh,
                        const uint32_t triangles[2]);

// The same for a manifold with a ground, which is a if `is_ground_first`.
void vcni_fill_ground_manifold(vcn_manifold *manifold, const vcni_ground_manifold *ground,
                               bool is_ground_first);

// The triangle under the deepest point.
uint32_t vcni_deepest_triangle(const vcni_ground_manifold *ground);

#endif
