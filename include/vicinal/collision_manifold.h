// Contact manifolds: the few points that stand for all that two shapes share along one normal, in the form
// that a solver needs. A scene keeps them from frame to frame; the calls here make them for two shapes alone.
#ifndef VICINAL_COLLISION_MANIFOLD_H
#define VICINAL_COLLISION_MANIFOLD_H

#include <vicinal/collision_shape.h>

/// The most manifolds of one pair. Where shapes meet along more normals, the deepest are kept.
#define VCN_MAX_MANIFOLDS 16

#ifdef __cplusplus
extern "C" {
#endif

typedef struct vcn_manifold_point {
    float point[3];   ///< On the surface of a. That of b is at `point - depth * normal`.
    float depth;      ///< Negative across a gap within the margin.
    uint32_t feature; ///< The same while the same parts of the shapes touch.
    float carried[3]; ///< The caller's, for impulses: kept while the point lasts, and zero in a new one.
} vcn_manifold_point;

/// Two convex shapes have one. A shape and a mesh have one for each distinct normal, and so have two meshes.
/// Their depths are the parts, along each normal, of one short move that parts the meshes altogether.
/// A compound has one for each normal too, but a few children that stand apart have one each.
typedef struct vcn_manifold {
    uint32_t a, b;        ///< In a scene the ids, with a < b.
    float normal[3];      ///< Of length 1, from a to b.
    uint32_t point_count; ///< 1 to 4. The other points are all zeros.
    vcn_manifold_point points[4];
    uint32_t children[2];  ///< Of a and of b, under the deepest point; VCN_NO_ID for no compound.
    uint32_t triangles[2]; ///< Of a and of b, under the deepest point; VCN_NO_ID for a shape that is no mesh.
    uint32_t reserved[2];
} vcn_manifold;

typedef struct vcn_manifolds {
    vcn_manifold *items;
    size_t count;
} vcn_manifolds;

/// What one pair of shapes remembers from call to call. Start from all zeros. It is a plain value, which may
/// be copied, but it holds the addresses of hulls and meshes: zero it when one of them changes.
typedef struct vcn_manifold_cache {
    uint64_t opaque[32];
} vcn_manifold_cache;

/// The manifolds of two shapes that touch or come within `margin` of each other, with 0 and 1 for their ids.
/// They may be of any kinds, but not two planes. If there are more than `capacity`, the status is
/// VCN_ERROR_BUFFER and only `*count` is valid. The index in `error` is 0 for `a` and 1 for `b`. Allocates
/// nothing.
///
/// `cache` may be NULL. With one, `manifolds` must hold what the last call with that cache left there, apart
/// from the `carried` values. Points then persist as in a scene.
VCN_API vcn_status vcn_shape_manifolds(const vcn_shape *a, const vcn_shape *b, float margin,
                                       vcn_manifold_cache *cache, vcn_manifold *manifolds, size_t capacity,
                                       size_t *count, vcn_error *error);

/// Gives what `count` calls with no cache would, for each of `shapes` as `a` and its target as `b`, but many
/// times as fast. `target_count` is 1 for a target that all share, or `count` for one each.
VCN_API vcn_status vcn_shape_manifolds_batch(const vcn_shape *shapes, size_t count, const vcn_shape *targets,
                                             size_t target_count, float margin, vcn_batch *batch,
                                             vcn_error *error);

/// Like `vcn_id_lists`, for manifolds.
typedef struct vcn_manifold_lists {
    const vcn_manifold *items;
    const size_t *offsets;
    size_t query_count;
} vcn_manifold_lists;

/// As `vcn_batch_ids`.
VCN_API vcn_manifold_lists vcn_batch_manifolds(const vcn_batch *batch);

#ifdef __cplusplus
}
#endif

#endif
