// Signed distance: how far apart two shapes are, or how deep one is in the other, and which way that changes
// fastest. A single query allocates nothing, and any number of threads may query at once.
#ifndef VICINAL_COLLISION_DISTANCE_H
#define VICINAL_COLLISION_DISTANCE_H

#include <vicinal/collision_scene.h>

#ifdef __cplusplus
extern "C" {
#endif

/// How a shape lies to a target. In each array the shape comes first. Moving the shape by
/// `-distance * normal` makes the two just touch, with `points[0]` on `points[1]`.
typedef struct vcn_proximity {
    float distance;       ///< Negative if they overlap. INFINITY if out of range, with VCN_NO_ID for all ids.
    float normal[3];      ///< Of length 1, from the target to the shape: the gradient of the distance.
    float points[2][3];   ///< The witness points, one on each surface.
    uint32_t id;          ///< Of the target in a scene, else 0.
    uint32_t children[2]; ///< That each point lies on; VCN_NO_ID for a shape that is no compound.
    uint32_t triangles[2]; ///< Likewise, or a chain's segment; VCN_NO_ID for a convex shape or a plane.
    uint32_t reserved[3];
} vcn_proximity;

/// Takes any two shapes but two planes. `max_distance` is at least 0 and may be INFINITY; a smaller one makes
/// the query faster.
///
/// The depth of two convex shapes is the length of the shortest move that parts them. For other shapes it is
/// that of a move that does part them, and that no nearby move beats; a shorter one may exist elsewhere.
///
/// Unlike the other queries, these and times of impact take a mesh as solid where its winding number is above
/// 0.98: inside one that faces out and is closed, or nearly so. A shape with any piece in there has a
/// negative distance. Elsewhere a mesh is a surface with two sides. To use an enclosure from within, create
/// its mesh with the other `winding`.
VCN_API vcn_status vcn_shape_signed_distance(const vcn_shape *shape, const vcn_shape *target,
                                             float max_distance, vcn_proximity *proximity);

/// The `max_count` shapes of the scene with the least signed distance from `shape`, which is no plane, up to
/// `max_distance`. The least comes first, and equal ones go by id. `filter` may be NULL; its `layers`,
/// `skip_group` and `accept` apply, to the scene's shapes.
VCN_API vcn_status vcn_scene_signed_distance(const vcn_scene *scene, const vcn_shape *shape,
                                             float max_distance, const vcn_filter *filter,
                                             vcn_proximity *nearest, size_t max_count, size_t *count);

// Batches give what `count` single queries would. `target_count` is 1 for a target that all queries share, or
// `count` for one each; `filter_count` is likewise, or 0.

/// Writes `count` proximities.
VCN_API vcn_status vcn_shape_signed_distance_batch(const vcn_shape *shapes, size_t count,
                                                   const vcn_shape *targets, size_t target_count,
                                                   float max_distance, vcn_proximity *proximities,
                                                   vcn_batch *batch, vcn_error *error);

/// Read the results with `vcn_batch_proximities`.
VCN_API vcn_status vcn_scene_signed_distance_batch(const vcn_scene *scene, const vcn_shape *shapes,
                                                   size_t count, float max_distance,
                                                   const vcn_filter *filters, size_t filter_count,
                                                   size_t max_count, vcn_batch *batch, vcn_error *error);

/// Like `vcn_id_lists`, for proximities.
typedef struct vcn_proximity_lists {
    const vcn_proximity *items;
    const size_t *offsets;
    size_t query_count;
} vcn_proximity_lists;

/// As `vcn_batch_ids`.
VCN_API vcn_proximity_lists vcn_batch_proximities(const vcn_batch *batch);

#ifdef __cplusplus
}
#endif

#endif
