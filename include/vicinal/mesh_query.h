// Questions to a mesh: what a ray hits, what is nearest, what a box or ball touches, and what is inside.
//
// A single query allocates nothing. `filter` may be NULL; a triangle's id is its index, and `layers`,
// `skip_group` and `refine` are ignored. A query's box, radius and `max_t` may be infinite. NaN, an inverted
// range, a negative radius, an infinite direction and a point beyond VCN_MAX_COORDINATE are
// VCN_ERROR_GEOMETRY.
#ifndef VICINAL_MESH_QUERY_H
#define VICINAL_MESH_QUERY_H

#include <vicinal/mesh.h>

#ifdef __cplusplus
extern "C" {
#endif

// Whether a ray meets a triangle is decided exactly, edges and corners included, so no ray slips through a
// seam. A ray with a zero direction hits nothing, and none hits a triangle that has no area or whose plane it
// lies in. A hit counts if its t, rounded to `float`, is finite and within the ray's range.
//
// A mesh that is flat along an axis, and in which no triangle has area, is a set of segments in 2D. A ray in
// its plane does hit those, with the normal on the right of each.

/// Writes the `max_hits` first hits, or all if there are fewer, and sets `*count`. Equal t go by triangle.
/// Where a ray passes through an edge or corner, the triangles that show it the same side there give one hit,
/// that of the lowest index.
VCN_API vcn_status vcn_mesh_cast_ray(const vcn_mesh *mesh, const vcn_ray *ray, const vcn_filter *filter,
                                     vcn_surface_hit *hits, size_t max_hits, size_t *count);

/// Whether the ray hits anything, for shadows and sight lines. Faster than finding the first hit.
VCN_API vcn_status vcn_mesh_blocks_ray(const vcn_mesh *mesh, const vcn_ray *ray, const vcn_filter *filter,
                                       bool *is_blocked);

/// Writes the closest point of each of the `max_hits` triangles nearest to the centre of `reach`, within its
/// radius, and sets `*count`. The first is the closest point of the mesh. Distances are computed in `double`
/// and rounded to `float`; equal ones go by triangle. Triangles with no area count too.
VCN_API vcn_status vcn_mesh_nearest(const vcn_mesh *mesh, const vcn_ball *reach, const vcn_filter *filter,
                                    vcn_surface_hit *hits, size_t max_hits, size_t *count);

// Overlaps write triangles in ascending order and set `*count`. If there are more than `capacity`, the status
// is VCN_ERROR_BUFFER and only `*count` is valid. `triangles` may be NULL when `capacity` is 0.

/// The triangles that share a point with the box, decided exactly.
VCN_API vcn_status vcn_mesh_overlap_box(const vcn_mesh *mesh, const vcn_box *box, const vcn_filter *filter,
                                        uint32_t *triangles, size_t capacity, size_t *count);

/// The triangles whose distance, as `vcn_mesh_nearest` gives it, is at most the radius.
VCN_API vcn_status vcn_mesh_overlap_ball(const vcn_mesh *mesh, const vcn_ball *ball, const vcn_filter *filter,
                                         uint32_t *triangles, size_t capacity, size_t *count);

/// How often the surface winds around `point`, to within 0.01: 1 inside a closed mesh whose front faces out,
/// 0 outside, and in between near a hole. The triangles that the point lies on add nothing. This is the one
/// result whose last digits depend on the builder.
VCN_API vcn_status vcn_mesh_winding_number(const vcn_mesh *mesh, const float point[3], float *winding_number);

/// Whether `point` lies on a triangle, or its true winding number is a half or more in magnitude, to within
/// 1e-9. So a mesh may have holes, overlap itself or be inside out.
VCN_API vcn_status vcn_mesh_contains(const vcn_mesh *mesh, const float point[3], bool *is_inside);

/// The distance to the closest point, negative if the mesh contains `point`. 0 on the surface, and INFINITY
/// for an empty mesh.
VCN_API vcn_status vcn_mesh_signed_distance(const vcn_mesh *mesh, const float point[3], float *distance);

// Batches give what `count` single queries would. Read hits with `vcn_batch_surface_hits` and triangles with
// `vcn_batch_ids`. The calls with one plain answer for each query write it into the caller's array, and leave
// the lists of `batch` alone. `filter_count` is 0 for no filter, 1 for one that all queries share, or `count`
// for one each. `points` is x, y and z of the first point, and `stride` the bytes to the next: a multiple of
// 4, or 0 for 12.

/// Each 64 rays that leave one point in nearly one direction go as a packet, so order a camera's rays in
/// tiles of 8 by 8 pixels.
VCN_API vcn_status vcn_mesh_cast_ray_batch(const vcn_mesh *mesh, const vcn_ray *rays, size_t count,
                                           const vcn_filter *filters, size_t filter_count, size_t max_hits,
                                           vcn_batch *batch, vcn_error *error);

VCN_API vcn_status vcn_mesh_blocks_ray_batch(const vcn_mesh *mesh, const vcn_ray *rays, size_t count,
                                             const vcn_filter *filters, size_t filter_count, bool *is_blocked,
                                             vcn_batch *batch, vcn_error *error);

VCN_API vcn_status vcn_mesh_nearest_batch(const vcn_mesh *mesh, const vcn_ball *reaches, size_t count,
                                          const vcn_filter *filters, size_t filter_count, size_t max_hits,
                                          vcn_batch *batch, vcn_error *error);

VCN_API vcn_status vcn_mesh_overlap_box_batch(const vcn_mesh *mesh, const vcn_box *boxes, size_t count,
                                              const vcn_filter *filters, size_t filter_count,
                                              vcn_batch *batch, vcn_error *error);

VCN_API vcn_status vcn_mesh_overlap_ball_batch(const vcn_mesh *mesh, const vcn_ball *balls, size_t count,
                                               const vcn_filter *filters, size_t filter_count,
                                               vcn_batch *batch, vcn_error *error);

VCN_API vcn_status vcn_mesh_winding_number_batch(const vcn_mesh *mesh, const float *points, size_t stride,
                                                 size_t count, float *winding_numbers, vcn_batch *batch,
                                                 vcn_error *error);

VCN_API vcn_status vcn_mesh_contains_batch(const vcn_mesh *mesh, const float *points, size_t stride,
                                           size_t count, bool *is_inside, vcn_batch *batch, vcn_error *error);

VCN_API vcn_status vcn_mesh_signed_distance_batch(const vcn_mesh *mesh, const float *points, size_t stride,
                                                  size_t count, float *distances, vcn_batch *batch,
                                                  vcn_error *error);

#ifdef __cplusplus
}
#endif

#endif
