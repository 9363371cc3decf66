// Questions to a world: what overlaps a shape, what lies along a ray, and what is nearest.
//
// Queries see the bodies as of the last update or flush. A single query allocates nothing, and any number of
// threads may query at once. `filter` may be NULL. A query's box, radius and range of t may be infinite;
// NaN, an inverted range, a negative radius and any other infinity are VCN_ERROR_GEOMETRY.
//
// A world that has had no queries for a while may leave its tree for the first one to build, which then takes
// longer. A world that gets them in every frame builds it in the update.
#ifndef VICINAL_WORLD_QUERY_H
#define VICINAL_WORLD_QUERY_H

#include <vicinal/query.h>
#include <vicinal/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Sets `*bounds` to the smallest box around all bodies. Returns false, and leaves it alone, if there are
/// none.
VCN_API bool vcn_world_bounds(const vcn_world *world, vcn_box *bounds);

// Overlaps write ids in ascending order and set `*count`. If there are more than `capacity`, the status is
// VCN_ERROR_BUFFER and only `*count` is valid. `ids` may be NULL when `capacity` is 0.

VCN_API vcn_status vcn_world_overlap_box(const vcn_world *world, const vcn_box *box, const vcn_filter *filter,
                                         uint32_t *ids, size_t capacity, size_t *count);

/// The bodies whose distance, as `vcn_world_nearest` gives it, is at most the radius.
VCN_API vcn_status vcn_world_overlap_ball(const vcn_world *world, const vcn_ball *ball,
                                          const vcn_filter *filter, uint32_t *ids, size_t capacity,
                                          size_t *count);

VCN_API vcn_status vcn_world_overlap_point(const vcn_world *world, const float point[3],
                                           const vcn_filter *filter, uint32_t *ids, size_t capacity,
                                           size_t *count);

/// The other bodies that overlap the box of body `id`. Only `filter` applies, not that body's options.
VCN_API vcn_status vcn_world_overlap_body(const vcn_world *world, uint32_t id, const vcn_filter *filter,
                                          uint32_t *ids, size_t capacity, size_t *count);

// These write the `max_hits` nearest hits, or all if there are fewer, and set `*count`. The nearest comes
// first, and equal distances go by id. Distances are computed in `double` and rounded to `float`; one too
// large for `float` is no hit. With a `max_hits` of 0, `filter->refine` still visits the boxes in order.

/// A hit's distance is the t at which the ray enters the box, or `min_t` if it starts inside.
VCN_API vcn_status vcn_world_cast_ray(const vcn_world *world, const vcn_ray *ray, const vcn_filter *filter,
                                      vcn_hit *hits, size_t max_hits, size_t *count);

/// A hit's distance is the t at which the boxes first touch. The swept box must be finite.
VCN_API vcn_status vcn_world_cast_box(const vcn_world *world, const vcn_box_cast *cast,
                                      const vcn_filter *filter, vcn_hit *hits, size_t max_hits,
                                      size_t *count);

/// The bodies nearest to the centre of `reach`, within its radius, which may be INFINITY.
/// The distance is to a body's box, and 0 inside it.
VCN_API vcn_status vcn_world_nearest(const vcn_world *world, const vcn_ball *reach, const vcn_filter *filter,
                                     vcn_hit *hits, size_t max_hits, size_t *count);

// Batches give what `count` single queries would; read it with `vcn_batch_ids` or `vcn_batch_hits`.
// `filter_count` is 0 for no filter, 1 for one that all queries share, or `count` for one each.
// A batch has at most 1,000 million queries.

VCN_API vcn_status vcn_world_overlap_box_batch(const vcn_world *world, const vcn_box *boxes, size_t count,
                                               const vcn_filter *filters, size_t filter_count,
                                               vcn_batch *batch, vcn_error *error);

VCN_API vcn_status vcn_world_overlap_ball_batch(const vcn_world *world, const vcn_ball *balls, size_t count,
                                                const vcn_filter *filters, size_t filter_count,
                                                vcn_batch *batch, vcn_error *error);

/// `points` is x, y and z of the first point, and `stride` the bytes to the next: a multiple of 4, or 0
/// for 12.
VCN_API vcn_status vcn_world_overlap_point_batch(const vcn_world *world, const float *points, size_t stride,
                                                 size_t count, const vcn_filter *filters, size_t filter_count,
                                                 vcn_batch *batch, vcn_error *error);

/// NULL `ids` stands for 0, 1, ..., count - 1.
VCN_API vcn_status vcn_world_overlap_body_batch(const vcn_world *world, const uint32_t *ids, size_t count,
                                                const vcn_filter *filters, size_t filter_count,
                                                vcn_batch *batch, vcn_error *error);

VCN_API vcn_status vcn_world_cast_ray_batch(const vcn_world *world, const vcn_ray *rays, size_t count,
                                            const vcn_filter *filters, size_t filter_count, size_t max_hits,
                                            vcn_batch *batch, vcn_error *error);

VCN_API vcn_status vcn_world_cast_box_batch(const vcn_world *world, const vcn_box_cast *casts, size_t count,
                                            const vcn_filter *filters, size_t filter_count, size_t max_hits,
                                            vcn_batch *batch, vcn_error *error);

VCN_API vcn_status vcn_world_nearest_batch(const vcn_world *world, const vcn_ball *reaches, size_t count,
                                           const vcn_filter *filters, size_t filter_count, size_t max_hits,
                                           vcn_batch *batch, vcn_error *error);

#ifdef __cplusplus
}
#endif

#endif
