// What the mesh's queries share: checking the arguments, and running a batch of points, balls or boxes.
#ifndef VICINAL_MESH_QUERY_CALLS_H
#define VICINAL_MESH_QUERY_CALLS_H

#include "batch/batch.h"
#include "bvh/inputs.h"
#include "mesh/mesh.h"

vcni_fault_fn vcni_mesh_point_fault, vcni_mesh_ball_fault;

// For a single query. `has_output` says that the caller gave a place for the answer.
VCNI_ALWAYS_INLINE vcn_status vcni_mesh_check_query(const vcn_mesh *mesh, const void *shape,
                                                    vcni_fault_fn *fault_of, const vcn_filter *filter,
                                                    bool has_output) {
    if (!mesh || !shape || !has_output || vcni_filter_fault(filter))
        return VCN_ERROR_ARGUMENT;
    return fault_of(shape) ? VCN_ERROR_GEOMETRY : VCN_OK;
}

// The same for one that fills a list. Sets `*count` to 0.
VCNI_ALWAYS_INLINE vcn_status vcni_mesh_begin_list(const vcn_mesh *mesh, const void *shape,
                                                   vcni_fault_fn *fault_of, const vcn_filter *filter,
                                                   bool has_buffer, size_t *count) {
    if (count)
        *count = 0;
    return vcni_mesh_check_query(mesh, shape, fault_of, filter, has_buffer && count);
}

// The context of a batch's `answer`.
typedef struct vcni_mesh_batch {
    const vcn_mesh *mesh;
    vcni_inputs inputs; // Each begins with a point.
    vcni_fault_fn *fault_of;
    size_t (*answer)(const void *context, size_t query, void *results, size_t capacity);

    vcni_result_kind kind;
    size_t max_hits;
    bool is_unlisted; // `answer` stores its own results, and the batch keeps its lists.
} vcni_mesh_batch;

vcn_status vcni_mesh_run_batch(const vcni_mesh_batch *queries, vcn_batch *batch, vcn_error *error);

#endif
