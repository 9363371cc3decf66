// Runs a batch of queries: in an order that suits the cache, on the batch's threads, into its memory.
#ifndef VICINAL_BVH_BATCH_H
#define VICINAL_BVH_BATCH_H

#include <vicinal/geometry.h>
#include <vicinal/query.h>

typedef enum vcni_result_kind {
    VCNI_RESULT_ID,
    VCNI_RESULT_HIT,
    VCNI_RESULT_SURFACE_HIT,
    VCNI_RESULT_CONTACT,
    VCNI_RESULT_NEIGHBOR,
    VCNI_RESULT_WIDE_ID,
    VCNI_RESULT_MANIFOLD,
    VCNI_RESULT_PROXIMITY
} vcni_result_kind;

// Those of a `vcn_manifold` and a `vcn_proximity`, which belong to a higher layer.
enum { VCNI_MANIFOLD_RESULT_SIZE = 176, VCNI_PROXIMITY_RESULT_SIZE = 72 };

// An answer that ends the batch with VCN_ERROR_LIMIT. Whoever gave it knows the true cause.
#define VCNI_QUERY_FAILED SIZE_MAX

// A shorter batch runs in the caller's order, and its queries are not located.
enum { VCNI_MIN_ORDERED_QUERIES = 512 };

enum { VCNI_PACKET_QUERIES = 8 };

typedef enum vcni_packet_outcome {
    VCNI_PACKET_DECLINED, // Its queries are yet to be answered.
    VCNI_PACKET_SLOW,     // Single queries would have been quicker.
    VCNI_PACKET_QUICK
} vcni_packet_outcome;

typedef struct vcni_batch_request {
    size_t count;
    vcni_result_kind kind;
    const void *context;

    // Writes up to `capacity` results of one query. Returns their number, or at least `capacity` if they may
    // not all have fitted.
    size_t (*answer)(const void *context, size_t query, void *results, size_t capacity);

    // Optional. Answers VCNI_PACKET_QUERIES neighbours in the order at once, with the results of one after
    // those of the other, and sets their `counts`. It declines if they may not fit `capacity`.
    vcni_packet_outcome (*answer_packet)(const void *context, const size_t *queries, void *results,
                                         size_t capacity, size_t *counts);

    // Optional, if no query has more than one result, and then preferred. Answers `count` queries in the
    // caller's order, with room for a result each. Sets `ends[i]` to the results up to query `first + i`.
    void (*answer_range)(const void *context, size_t first, size_t count, void *results, size_t *ends);

    // Instead of all these, for queries with a few results each. Answers the first of `count` queries and as
    // many more as it likes, sets their `counts`, and returns their number or VCNI_QUERY_FAILED. `capacity`
    // is at least 64. The queries run in the caller's order.
    size_t (*answer_many)(const void *context, size_t first, size_t count, void *results, size_t capacity,
                          uint32_t *counts);

    // Optional: a point near where the query looks, for ordering within `region`. It is also fetched ahead of
    // the query, so it should lie in the query's own memory.
    const float *(*locate)(const void *context, size_t query);

    // Instead of `locate`, for queries that hold no three floats. `point` starts as zeros.
    void (*locate_copy)(const void *context, size_t query, float point[3]);
    vcn_box region;

    bool is_serial; // The queries must be answered on the calling thread.
    bool is_heavy;  // A single query is worth a thread.
} vcni_batch_request;

// On failure the batch keeps its last results.
vcn_status vcni_batch_run(vcn_batch *batch, const vcni_batch_request *request, vcn_error *error);

// For queries that store their own answers. Calls `answer` with no room for results, and keeps the lists.
vcn_status vcni_batch_run_unlisted(vcn_batch *batch, const vcni_batch_request *request, vcn_error *error);

// The last results if they are of this kind, whose type their items then have.
vcn_id_lists vcni_batch_lists(const vcn_batch *batch, vcni_result_kind kind);

const vcn_tasks *vcni_batch_tasks(const vcn_batch *batch);

#endif
