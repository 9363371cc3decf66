// A kd-tree: points in 1 to 16 dimensions, for nearest neighbours and range search.
//
// Changes are visible at once, and the tree stays balanced under any order of them. Results depend only on
// the ids and points. Any number of threads may use a `const vcn_kd_tree *` at once.
#ifndef VICINAL_INDEX_KD_TREE_H
#define VICINAL_INDEX_KD_TREE_H

#include <vicinal/index_common.h>

#define VCN_KD_TREE_MAX_DIMENSIONS 16
#define VCN_KD_TREE_MAX_POINTS 1000000000

#ifdef __cplusplus
extern "C" {
#endif

typedef struct vcn_kd_tree vcn_kd_tree;

typedef enum vcn_precision { VCN_PRECISION_FLOAT = 0, VCN_PRECISION_DOUBLE } vcn_precision;

typedef struct vcn_kd_tree_options {
    unsigned dimensions;            ///< 0 means 3.
    vcn_precision precision;        ///< The type of the coordinates in every `points` and `point` below.
    vcn_simd simd;                  ///< The best instruction set allowed.
    const vcn_tasks *tasks;         ///< Shares large builds. NULL: the calling thread does all the work.
    const vcn_allocator *allocator; ///< NULL: the C library's. The struct is copied.
    uint64_t reserved[7];

    /// Optional, and copied: for each dimension, the length after which it wraps around, or 0 if it does not.
    /// On such an axis, points lie from 0 to below the period. A query may lie anywhere, and its distance to
    /// a point goes the shorter way round, so it finds each point once. Ranges do not wrap.
    const double *periods;
} vcn_kd_tree_options;

VCN_API vcn_status vcn_kd_tree_create(const vcn_kd_tree_options *options, vcn_kd_tree **tree,
                                      vcn_error *error);

/// Accepts NULL.
VCN_API void vcn_kd_tree_destroy(vcn_kd_tree *tree);

// `ids` are any values but VCN_NO_ID, and NULL stands for 0, 1, ..., count - 1. Coordinates are finite and
// within VCN_INDEX_MAX_COORDINATE. `stride` is the bytes from one point to the next, a multiple of a
// coordinate's size; 0 means packed. A batch goes in whole or not at all.

/// Many points in one call are built in bulk. An id that is in use, or comes a second time, is VCN_ERROR_ID.
VCN_API vcn_status vcn_kd_tree_add(vcn_kd_tree *tree, const uint32_t *ids, const void *points, size_t stride,
                                   size_t count, vcn_error *error);

/// An id that comes twice takes the last point.
VCN_API vcn_status vcn_kd_tree_move(vcn_kd_tree *tree, const uint32_t *ids, const void *points, size_t stride,
                                    size_t count, vcn_error *error);

/// An id twice in the batch is VCN_ERROR_ID.
VCN_API vcn_status vcn_kd_tree_remove(vcn_kd_tree *tree, const uint32_t *ids, size_t count, vcn_error *error);

/// An id that is not in use is VCN_ERROR_ID. `point` may be NULL, to ask only that.
VCN_API vcn_status vcn_kd_tree_get_point(const vcn_kd_tree *tree, uint32_t id, void *point);

/// The options in use, with the dimensions and precision of a loaded tree. The pointers are NULL, except that
/// the `periods` of a periodic tree are valid until it is destroyed.
VCN_API vcn_kd_tree_options vcn_kd_tree_get_options(const vcn_kd_tree *tree);

/// Writes the points and sets `*size`. If `capacity` is too small, the status is VCN_ERROR_BUFFER and only
/// `*size` is valid; `bytes` may be NULL with 0.
VCN_API vcn_status vcn_kd_tree_save(const vcn_kd_tree *tree, void *bytes, size_t capacity, size_t *size);

/// Creates a tree from saved bytes, which need no alignment and decide its dimensions, precision and periods.
/// Damaged bytes are VCN_ERROR_FORMAT.
VCN_API vcn_status vcn_kd_tree_load(const void *bytes, size_t size, const vcn_kd_tree_options *options,
                                    vcn_kd_tree **tree, vcn_error *error);

VCN_API vcn_index_stats vcn_kd_tree_get_stats(const vcn_kd_tree *tree);

/// Visits the nodes from each root down: a tree that was changed has several.
VCN_API void vcn_kd_tree_walk(const vcn_kd_tree *tree, vcn_index_node_fn *visit, void *context);

// A single query allocates nothing. `filter` may be NULL, and only its `accept` applies. A distance is the
// square root of the squared differences, summed axis by axis in `double` and scaled where they would
// underflow. A largest distance or radius is included, and may be INFINITY.

/// Writes the `max_neighbors` nearest points, or all if there are fewer, and sets `*count`. The nearest comes
/// first, and equal distances go by id.
VCN_API vcn_status vcn_kd_tree_nearest(const vcn_kd_tree *tree, const void *point, double max_distance,
                                       const vcn_filter *filter, vcn_neighbor *neighbors,
                                       size_t max_neighbors, size_t *count);

// These write ids in ascending order and set `*count`. If there are more than `capacity`, the status is
// VCN_ERROR_BUFFER and only `*count` is valid. `ids` may be NULL when `capacity` is 0.

VCN_API vcn_status vcn_kd_tree_overlap_ball(const vcn_kd_tree *tree, const void *center, double radius,
                                            const vcn_filter *filter, uint32_t *ids, size_t capacity,
                                            size_t *count);

/// The points that lie within `ranges`, of which there is one for each dimension.
VCN_API vcn_status vcn_kd_tree_overlap_range(const vcn_kd_tree *tree, const vcn_range *ranges,
                                             const vcn_filter *filter, uint32_t *ids, size_t capacity,
                                             size_t *count);

/// How many those are. Without `accept`, it counts whole subtrees and does not visit their points.
VCN_API vcn_status vcn_kd_tree_count_range(const vcn_kd_tree *tree, const vcn_range *ranges,
                                           const vcn_filter *filter, size_t *count);

// Batches give what `count` single queries would; read them with `vcn_batch_neighbors` or `vcn_batch_ids`.
// `filter_count` is 0 for no filter, 1 for one that all queries share, or `count` for one each. `ranges`
// holds those of the first query, then those of the second, and so on.

VCN_API vcn_status vcn_kd_tree_nearest_batch(const vcn_kd_tree *tree, const void *points, size_t stride,
                                             size_t count, double max_distance, const vcn_filter *filters,
                                             size_t filter_count, size_t max_neighbors, vcn_batch *batch,
                                             vcn_error *error);

VCN_API vcn_status vcn_kd_tree_overlap_ball_batch(const vcn_kd_tree *tree, const void *centers, size_t stride,
                                                  size_t count, double radius, const vcn_filter *filters,
                                                  size_t filter_count, vcn_batch *batch, vcn_error *error);

VCN_API vcn_status vcn_kd_tree_overlap_range_batch(const vcn_kd_tree *tree, const vcn_range *ranges,
                                                   size_t count, const vcn_filter *filters,
                                                   size_t filter_count, vcn_batch *batch, vcn_error *error);

/// Writes `counts`, and leaves the lists of `batch` alone.
VCN_API vcn_status vcn_kd_tree_count_range_batch(const vcn_kd_tree *tree, const vcn_range *ranges,
                                                 size_t count, const vcn_filter *filters, size_t filter_count,
                                                 size_t *counts, vcn_batch *batch, vcn_error *error);

/// Gives the points of a tree one at a time, in the order of `vcn_kd_tree_nearest`. It keeps its memory from
/// one search to the next; each thread needs its own.
typedef struct vcn_kd_cursor vcn_kd_cursor;

typedef struct vcn_kd_cursor_options {
    const vcn_allocator *allocator; ///< NULL: the C library's. The struct is copied.
    uint64_t reserved[4];
} vcn_kd_cursor_options;

VCN_API vcn_status vcn_kd_cursor_create(const vcn_kd_cursor_options *options, vcn_kd_cursor **cursor,
                                        vcn_error *error);

/// Accepts NULL.
VCN_API void vcn_kd_cursor_destroy(vcn_kd_cursor *cursor);

/// Copies the point and the filter. The tree must live for as long as `vcn_kd_cursor_next` is called.
VCN_API vcn_status vcn_kd_cursor_start(vcn_kd_cursor *cursor, const vcn_kd_tree *tree, const void *point,
                                       double max_distance, const vcn_filter *filter, vcn_error *error);

/// `*is_found` is false at the end. After a change to the tree this is VCN_ERROR_ARGUMENT; start again.
VCN_API vcn_status vcn_kd_cursor_next(vcn_kd_cursor *cursor, vcn_neighbor *neighbor, bool *is_found,
                                      vcn_error *error);

#ifdef __cplusplus
}
#endif

#endif
