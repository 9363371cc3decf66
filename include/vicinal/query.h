// What all queries share: filters, hits, and the object that batches of queries work in.
#ifndef VICINAL_QUERY_H
#define VICINAL_QUERY_H

#include <vicinal/base.h>
#include <vicinal/tasks.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Something found along a ray or near a point.
typedef struct vcn_hit {
    uint32_t id;
    float distance; ///< Along a ray or sweep this is t, in lengths of the direction.
} vcn_hit;

/// Something found near a point in a kd-tree or an R-tree.
typedef struct vcn_neighbor {
    uint64_t id; ///< A kd-tree's fit 32 bits.
    double distance;
} vcn_neighbor;

typedef enum vcn_side { VCN_SIDE_NONE = 0, VCN_SIDE_FRONT, VCN_SIDE_BACK } vcn_side;

/// A point on a surface, found along a ray or near a point.
typedef struct vcn_surface_hit {
    uint32_t id;       ///< Of the shape in a scene. In a query on one mesh, the triangle again.
    uint32_t triangle; ///< VCN_NO_ID on a convex shape or a plane. On a compound, the part.
    float distance;    ///< Along a ray this is t, in lengths of the direction.
    float point[3];
    float normal[3];      ///< Of length 1, out of the triangle's front; zero if it has no area.
    float barycentric[2]; ///< The weights of the triangle's second and third corner.
    float uv[2];          ///< Texture coordinates; zero if the mesh has none.
    vcn_side side;        ///< The side that the ray or point sees. NONE for a point in the triangle's plane.
} vcn_surface_hit;

/// Where a convex shape meets a target, at rest or at the end of a sweep.
typedef struct vcn_contact {
    uint32_t id;       ///< Of the target in a scene, else 0.
    uint32_t triangle; ///< Of the target, as in a `vcn_surface_hit`.
    float t;           ///< The share of a sweep's motion that is free; 0 at rest.

    /// How far the shape must move along the normal to just touch, negative across a gap. For a sweep it is 0
    /// unless the shape starts inside.
    float depth;

    float point[3];  ///< On the target.
    float normal[3]; ///< Of length 1, from the target to the shape.
} vcn_contact;

/// Which things a query sees. NULL or all zeros means everything. Each module says which fields apply to it,
/// and ignores the others.
///
/// In the callbacks, `query` is the position in the batch, or 0 for a single query. They may run other
/// queries. A batch with tasks calls them from several threads at once, and may go through a query twice.
typedef struct vcn_filter {
    uint64_t layers;     ///< Only things in one of these layers; 0 means all layers.
    uint32_t skip_group; ///< Nothing of this group, such as the asker's own; 0 skips none.
    vcn_side skip_side;  ///< No surface hit on this side: VCN_SIDE_BACK culls back faces.

    /// Optional: false hides `id`. The order of the calls is not fixed. A single overlap query calls it once
    /// for each thing that overlaps and passes the fields above, so with a capacity of 0 it serves as a
    /// visitor that needs no buffer and no sorting. Other queries may ask about an id twice, or about one
    /// that loses.
    bool (*accept)(void *context, size_t query, uint32_t id);

    /// Optional, for queries that give hits: tests the real shape inside a box. It gets the boxes one by one,
    /// nearest first and equal distances by id, until none that is left can change the result.
    ///
    /// Return false for a miss. For a hit, return true and raise `hit->distance` from the box's distance to
    /// the shape's. Either way, lower `*max_distance` to shorten the query; a negative value ends it. Hits
    /// beyond `*max_distance` are dropped, earlier ones too.
    bool (*refine)(void *context, size_t query, vcn_hit *hit, float *max_distance);

    /// Optional, for queries that find surface hits: false drops the hit, as for a clear spot in a texture.
    /// The order of the calls is not fixed, and it may be asked about a hit that loses.
    bool (*accept_hit)(void *context, size_t query, const vcn_surface_hit *hit);

    void *context;
    uint64_t reserved[3];
} vcn_filter;

/// Holds the results of a batch of queries, and its memory from one batch to the next.
/// Each thread that runs batches needs its own.
typedef struct vcn_batch vcn_batch;

typedef struct vcn_batch_options {
    const vcn_tasks *tasks;         ///< NULL: the calling thread does all the work.
    const vcn_allocator *allocator; ///< NULL: the C library's.
    size_t max_results;             ///< A batch that finds more fails with VCN_ERROR_LIMIT. 0: 100 million.
    uint64_t reserved[5];
} vcn_batch_options;

/// Query i found `items[offsets[i]]` up to, but not including, `items[offsets[i + 1]]`.
typedef struct vcn_id_lists {
    const uint32_t *items;
    const size_t *offsets;
    size_t query_count;
} vcn_id_lists;

/// Like `vcn_id_lists`, for hits.
typedef struct vcn_hit_lists {
    const vcn_hit *items;
    const size_t *offsets;
    size_t query_count;
} vcn_hit_lists;

/// Like `vcn_id_lists`, for surface hits.
typedef struct vcn_surface_hit_lists {
    const vcn_surface_hit *items;
    const size_t *offsets;
    size_t query_count;
} vcn_surface_hit_lists;

/// Like `vcn_id_lists`, for contacts.
typedef struct vcn_contact_lists {
    const vcn_contact *items;
    const size_t *offsets;
    size_t query_count;
} vcn_contact_lists;

/// Like `vcn_id_lists`, for neighbours.
typedef struct vcn_neighbor_lists {
    const vcn_neighbor *items;
    const size_t *offsets;
    size_t query_count;
} vcn_neighbor_lists;

/// Like `vcn_id_lists`, for the ids of an R-tree.
typedef struct vcn_wide_id_lists {
    const uint64_t *items;
    const size_t *offsets;
    size_t query_count;
} vcn_wide_id_lists;

VCN_API vcn_status vcn_batch_create(const vcn_batch_options *options, vcn_batch **batch, vcn_error *error);

/// Accepts NULL.
VCN_API void vcn_batch_destroy(vcn_batch *batch);

/// The results of the last batch that succeeded, valid until `batch` is used again.
/// Those that do not match the kind of query have a `query_count` of 0.
VCN_API vcn_id_lists vcn_batch_ids(const vcn_batch *batch);
VCN_API vcn_hit_lists vcn_batch_hits(const vcn_batch *batch);
VCN_API vcn_surface_hit_lists vcn_batch_surface_hits(const vcn_batch *batch);
VCN_API vcn_contact_lists vcn_batch_contacts(const vcn_batch *batch);
VCN_API vcn_neighbor_lists vcn_batch_neighbors(const vcn_batch *batch);
VCN_API vcn_wide_id_lists vcn_batch_wide_ids(const vcn_batch *batch);

#ifdef __cplusplus
}
#endif

#endif
