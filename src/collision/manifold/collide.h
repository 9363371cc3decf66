// The one way to make manifolds, which scenes, pairs of shapes and contact queries share. It remembers
// nothing: a result depends only on its shapes and the margin. Nothing here allocates.
#ifndef VICINAL_COLLISION_MANIFOLD_COLLIDE_H
#define VICINAL_COLLISION_MANIFOLD_COLLIDE_H

#include <vicinal/collision_manifold.h>

#include "collision/shape/packed.h"

// A manifold as it is computed, before it has ids and carried values.
typedef struct vcni_fresh_manifold {
    float normal[3]; // From the first shape to the second.
    uint32_t point_count;
    float points[4][4]; // On the first shape, and the depth. Beyond `point_count` they are zeros, as are
    uint32_t features[4];
} vcni_fresh_manifold;

typedef struct vcni_collision {
    // With `wants_points`, it has some exactly if `is_within`.
    vcni_fresh_manifold manifold;

    // While no point of one shape has moved this far against the other, `is_within` stays as it is, and a
    // manifold whose points are carried along stays accurate. 0 promises nothing.
    float slack;
    bool is_within;        // What `vcni_shapes_within` gives.
    bool is_sunk_in_plane; // The shapes lie in one plane, and overlap deeply there.
} vcni_collision;

typedef struct vcni_collider {
    const struct vcni_manifold_kernels *kernels;
    const struct vcni_planar_kernels *planar_kernels; // NULL: flat shapes collide in space, like all others.
    float margin;
    bool wants_points; // Without, only `is_within` is set.
    vcn_simd simd;
} vcni_collider;

// `simd` comes from `vcn_simd_choose`.
vcni_collider vcni_collider_of(vcn_simd simd, float margin, bool wants_points);

// The most pairs in a call. They are sorted by their kinds and tested eight at a time, so more are faster.
enum { VCNI_COLLIDE_BATCH = 256 };

// For checked shapes, none of them a mesh.
void vcni_collide_convex(const vcni_collider *collider, const vcni_packed_shape *const *firsts,
                         const vcni_packed_shape *const *seconds, size_t count, vcni_collision *results);

// The same for pairs that are all of the same two kinds, in either order.
void vcni_collide_alike(const vcni_collider *collider, const vcni_packed_shape *const *firsts,
                        const vcni_packed_shape *const *seconds, size_t count, vcni_collision *results);

// A manifold of a convex shape with one of the shapes that it was tested against.
typedef struct vcni_ground_manifold {
    vcni_fresh_manifold manifold; // The convex shape is the first.
    uint32_t target;              // The position among those shapes.
    uint32_t triangles[4];        // Under each point; VCN_NO_ID if the target is no mesh.

    // Only where the shape or a target is a compound, or the shape is a surface.
    struct {
        bool is_set;
        uint32_t children[2]; // Of the shape and of the target.
        uint32_t triangle;    // Of the shape.
    } compound;
} vcni_ground_manifold;

// Two manifolds of one target are in an order that the shapes decide.
typedef struct vcni_ground_collision {
    vcni_ground_manifold manifolds[VCN_MAX_MANIFOLDS];
    size_t count;
    float slack;
    bool is_within; // Of any target.
} vcni_ground_collision;

// A convex shape or a plane against a mesh, or a convex shape against a plane. With `wants_points`, there is
// a manifold exactly if `is_within`, except behind a chain.
void vcni_collide_mesh(const vcni_collider *collider, const vcni_packed_shape *shape,
                       const vcni_packed_shape *mesh, vcni_ground_collision *result);

// A convex shape against up to VCN_MAX_MANIFOLDS shapes of any kind, each within the margin, that form one
// surface: the seams between them give no normals of their own. Each gets at least one manifold, and a convex
// one exactly one. They come sorted by target. The slack is 0.
void vcni_collide_ground(const vcni_collider *collider, const vcni_packed_shape *shape,
                         const vcni_packed_shape *const *targets, size_t target_count,
                         vcni_ground_collision *result);

// The same manifold with its shapes in the other order.
static inline vcni_fresh_manifold vcni_reverse_manifold(vcni_fresh_manifold manifold) {
    for (int axis = 0; axis < 3; axis++) {
        for (uint32_t i = 0; i < manifold.point_count; i++)
            manifold.points[i][axis] -= manifold.points[i][3] * manifold.normal[axis];
        manifold.normal[axis] = 0 - manifold.normal[axis];
    }
    return manifold;
}

#endif
