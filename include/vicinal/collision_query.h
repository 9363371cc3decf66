// Questions about two shapes: whether they overlap, how far apart they are, where they touch, and how far one
// can move. A single query allocates nothing, and any number of threads may query at once.
//
// Two meshes are tested exactly, on their vertices as placed and rounded to `float`. Where a shape is convex,
// results are computed in `double` and rounded. A negative or NaN distance, margin or skin is
// VCN_ERROR_GEOMETRY.
#ifndef VICINAL_COLLISION_QUERY_H
#define VICINAL_COLLISION_QUERY_H

#include <vicinal/collision_shape.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Shapes that touch overlap.
VCN_API vcn_status vcn_shape_overlap(const vcn_shape *a, const vcn_shape *b, bool *overlaps);

typedef struct vcn_separation {
    float distance;     ///< 0 if the shapes overlap. INFINITY, with no points, if they are too far apart.
    float points[2][3]; ///< The nearest point of each shape. If they overlap, one that they share.

    /// That each point lies on; VCN_NO_ID for a convex shape, and for a compound the part. Ties go to the
    /// lowest.
    uint32_t triangles[2];
} vcn_separation;

/// `max_distance` may be INFINITY; a smaller one makes the query faster.
VCN_API vcn_status vcn_shape_distance(const vcn_shape *a, const vcn_shape *b, float max_distance,
                                      vcn_separation *separation);

/// Where the convex `shape` touches `target`, or comes within `margin` of it. Writes the `max_contacts`
/// deepest and sets `*count`; equal depths go by triangle.
///
/// They are the points of the shapes' manifolds: up to four for each normal. The seams between triangles give
/// no normals of their own. `filter` may be NULL; its `accept` and `skip_side` apply to the triangles of a
/// mesh.
VCN_API vcn_status vcn_shape_contacts(const vcn_shape *shape, const vcn_shape *target, float margin,
                                      const vcn_filter *filter, vcn_contact *contacts, size_t max_contacts,
                                      size_t *count);

/// A convex shape that moves by `t * motion` for t from 0 to 1, without turning.
typedef struct vcn_sweep {
    vcn_shape shape;
    float motion[3];

    /// The shape stops this far from what it meets. Use one whenever you move by the result: with none,
    /// rounding to `float` leaves the shape just inside the wall half the time.
    float skin;
    uint64_t reserved[2];
} vcn_sweep;

/// Finds the first contact that stops the move, and sets `*is_stopped`. Nothing is too thin to be met.
///
/// A contact stops a move only if the move goes into it. So a shape that starts in contact, or within its
/// skin, may slide along or leave, also across the seams between triangles. A shape that starts inside the
/// target is stopped at t = 0 whichever way it moves, with a depth above 0 and the way out as the normal.
/// Depths below a millionth of the coordinates count as contact. `t` is rounded down, and `contact` is left
/// alone if the move is free. `filter` is as for `vcn_shape_contacts`.
VCN_API vcn_status vcn_shape_sweep(const vcn_sweep *sweep, const vcn_shape *target, const vcn_filter *filter,
                                   vcn_contact *contact, bool *is_stopped);

// Batches give what `count` single queries would. `target_count` is 1 for a target that all queries share, or
// `count` for one each; `filter_count` is likewise, or 0. Read contacts, and the one or none of each sweep,
// with `vcn_batch_contacts`.

VCN_API vcn_status vcn_shape_overlap_batch(const vcn_shape *shapes, size_t count, const vcn_shape *targets,
                                           size_t target_count, bool *overlaps, vcn_batch *batch,
                                           vcn_error *error);

VCN_API vcn_status vcn_shape_distance_batch(const vcn_shape *shapes, size_t count, const vcn_shape *targets,
                                            size_t target_count, float max_distance,
                                            vcn_separation *separations, vcn_batch *batch, vcn_error *error);

VCN_API vcn_status vcn_shape_contacts_batch(const vcn_shape *shapes, size_t count, const vcn_shape *targets,
                                            size_t target_count, float margin, const vcn_filter *filters,
                                            size_t filter_count, size_t max_contacts, vcn_batch *batch,
                                            vcn_error *error);

VCN_API vcn_status vcn_shape_sweep_batch(const vcn_sweep *sweeps, size_t count, const vcn_shape *targets,
                                         size_t target_count, const vcn_filter *filters, size_t filter_count,
                                         vcn_batch *batch, vcn_error *error);

#ifdef __cplusplus
}
#endif

#endif
