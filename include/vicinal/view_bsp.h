// A BSP tree over polygons: the order to paint them in from any eye, and what is solid.
//
// Any number of threads may use a `const vcn_bsp *` at once.
#ifndef VICINAL_VIEW_BSP_H
#define VICINAL_VIEW_BSP_H

#include <vicinal/mesh_tools.h>
#include <vicinal/view_frustum.h>

/// The most polygons in one tree, and the most fragments that they may be cut into.
#define VCN_BSP_MAX_POLYGONS 20000000
#define VCN_BSP_MAX_FRAGMENTS 200000000

/// The most planes above a leaf.
#define VCN_BSP_MAX_DEPTH 256

#ifdef __cplusplus
extern "C" {
#endif

typedef struct vcn_bsp vcn_bsp;

typedef enum vcn_placement {
    VCN_PLACEMENT_COINCIDENT = 0,
    VCN_PLACEMENT_FRONT, ///< It may touch the plane, as may one that is behind.
    VCN_PLACEMENT_BEHIND,
    VCN_PLACEMENT_SPANNING
} vcn_placement;

/// How a polygon of `count` packed corners lies to a plane. A corner within `tolerance` of it is on it;
/// that is a distance, whatever the normal's length. A normal of zeros is VCN_ERROR_GEOMETRY.
VCN_API vcn_status vcn_plane_classify(const vcn_plane *plane, const float *corners, size_t count,
                                      float tolerance, vcn_placement *placement);

typedef struct vcn_bsp_data {
    /// A NULL `corner_counts` stands for triangles. Concave and bent polygons are cut into triangles first,
    /// as are those with over 64 corners or a texture that is not mapped linearly. One with no area gives no
    /// fragment.
    vcn_polygon_data polygons;
    vcn_winding winding;
    const float *uvs; ///< Optional: two packed texture coordinates for each corner of each polygon.
    uint64_t reserved[4];
} vcn_bsp_data;

typedef enum vcn_bsp_planes {
    VCN_BSP_PLANES_BOTH = 0,
    VCN_BSP_PLANES_POLYGONS, ///< Their own planes, and those that stand upright on their edges.
    VCN_BSP_PLANES_AXES      ///< These cannot part all polygons; the order within a leaf may be wrong.
} vcn_bsp_planes;

typedef struct vcn_bsp_options {
    vcn_bsp_planes planes; ///< Where the splitting planes come from.
    float split_weight;    ///< What a split polygon costs, against one polygon of imbalance. 0 chooses.

    /// By default the tree goes on until the order is right from everywhere. These stop it at so many
    /// fragments, or at this depth, and the order within such a leaf is then arbitrary.
    size_t leaf_size, max_depth;

    const vcn_allocator *allocator; ///< NULL: the C library's. The struct is copied.
    uint64_t reserved[8];
} vcn_bsp_options;

/// Copies the data. The polygons may be open, cross each other or overlap in a cycle.
VCN_API vcn_status vcn_bsp_create(const vcn_bsp_data *data, const vcn_bsp_options *options, vcn_bsp **bsp,
                                  vcn_error *error);

/// Accepts NULL.
VCN_API void vcn_bsp_destroy(vcn_bsp *bsp);

/// The convex pieces of the polygons, which wind as those do. Fragment i has the corners from `offsets[i]` up
/// to, but not including, `offsets[i + 1]`. Valid until the tree is destroyed.
typedef struct vcn_bsp_fragments {
    const float *positions; ///< x, y and z of each corner.
    const float *uvs;       ///< Two for each corner, or NULL.
    const uint32_t *offsets;
    const uint32_t *polygons; ///< That each fragment was cut from.
    size_t count;
    uint64_t reserved[4];
} vcn_bsp_fragments;

VCN_API vcn_bsp_fragments vcn_bsp_get_fragments(const vcn_bsp *bsp);

typedef enum vcn_order { VCN_ORDER_BACK_TO_FRONT = 0, VCN_ORDER_FRONT_TO_BACK } vcn_order;

/// Writes the fragments in order as seen from the frustum's eye, without the subtrees that lie outside it. A
/// frustum with no planes keeps all; one whose `eye` is all zeros is VCN_ERROR_GEOMETRY. The filter's
/// `accept` gets polygons, and its `skip_side` culls faces. If there are more than `capacity`, the status is
/// VCN_ERROR_BUFFER and only `*count` is valid. Allocates nothing.
VCN_API vcn_status vcn_bsp_order(const vcn_bsp *bsp, const vcn_frustum *frustum, vcn_order order,
                                 const vcn_filter *filter, uint32_t *fragments, size_t capacity,
                                 size_t *count);

/// Whether `point` is in solid space: on or behind the polygons, which must enclose it or the open space. The
/// answer does not depend on the options.
VCN_API vcn_status vcn_bsp_contains(const vcn_bsp *bsp, const float point[3], bool *is_solid);

/// Read it with `vcn_batch_ids`.
VCN_API vcn_status vcn_bsp_order_batch(const vcn_bsp *bsp, const vcn_frustum *frusta, size_t count,
                                       vcn_order order, const vcn_filter *filters, size_t filter_count,
                                       vcn_batch *batch, vcn_error *error);

/// `stride` is the bytes from one point to the next: a multiple of 4, or 0 for 12.
VCN_API vcn_status vcn_bsp_contains_batch(const vcn_bsp *bsp, const float *points, size_t stride,
                                          size_t count, bool *is_solid, vcn_batch *batch, vcn_error *error);

/// Writes the tree and sets `*size`. If `capacity` is too small, the status is VCN_ERROR_BUFFER and only
/// `*size` is valid; `bytes` may be NULL with 0.
VCN_API vcn_status vcn_bsp_save(const vcn_bsp *bsp, void *bytes, size_t capacity, size_t *size);

/// Of the options, only the allocator counts. Damaged bytes are VCN_ERROR_FORMAT.
VCN_API vcn_status vcn_bsp_load(const void *bytes, size_t size, const vcn_bsp_options *options, vcn_bsp **bsp,
                                vcn_error *error);

typedef struct vcn_bsp_stats {
    size_t polygon_count, fragment_count, node_count, depth;
    size_t memory_bytes; ///< All that the object holds from its allocator.
    uint64_t reserved[8];
} vcn_bsp_stats;

VCN_API vcn_bsp_stats vcn_bsp_get_stats(const vcn_bsp *bsp);

/// A node that splits space. Valid during the call; later versions may add fields at its end.
typedef struct vcn_bsp_node {
    vcn_plane plane;
    uint32_t depth;             ///< 0 for the root.
    bool is_in_front_of_parent; ///< False for the root.
} vcn_bsp_node;

/// Return false to skip what lies below the node. Its front is visited first.
typedef bool vcn_bsp_node_fn(void *context, const vcn_bsp_node *node);

/// Visits the splitting planes from the root down, for debug drawing. A small convex set needs none.
VCN_API void vcn_bsp_walk(const vcn_bsp *bsp, vcn_bsp_node_fn *visit, void *context);

#ifdef __cplusplus
}
#endif

#endif
