// The public queries of the interval tree, single and in batches.
#include "base/error.h"
#include "base/float_guard.h"
#include "batch/batch.h"
#include "bvh/inputs.h"
#include "index/interval_tree/kernels.h"
#include "index/range.h"

typedef struct batch_queries {
    const vcn_interval_tree *tree;
    vcni_inputs inputs;
    bool has_points;
    size_t *counts; // NULL for a batch that lists ids.
} batch_queries;

static vcni_interval_query range_query(const vcn_range *range, const vcn_filter *filter, size_t position) {
    return (vcni_interval_query){vcni_range_lowest(range), vcni_range_highest(range), filter, position};
}

static size_t search(const vcn_interval_tree *tree, vcni_interval_query query, uint32_t *ids,
                     size_t capacity) {
    return VCNI_KERNELS(interval_kernels, tree->simd)->search(tree, &query, ids, capacity);
}

static vcn_status overlap(const vcn_interval_tree *tree, const vcn_range *range, const vcn_filter *filter,
                          uint32_t *ids, size_t capacity, size_t *count) {
    if (count)
        *count = 0;
    if (!tree || !range || !count || (!ids && capacity) || vcni_filter_fault(filter))
        return VCN_ERROR_ARGUMENT;
    if (vcni_axis_range_fault(range))
        return VCN_ERROR_GEOMETRY;
    *count = search(tree, range_query(range, filter, 0), ids, capacity);
    return *count > capacity ? VCN_ERROR_BUFFER : VCN_OK;
}

vcn_status vcn_interval_tree_overlap_point(const vcn_interval_tree *tree, double point,
                                           const vcn_filter *filter, uint32_t *ids, size_t capacity,
                                           size_t *count) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_interval_tree_overlap_point(tree, point, filter, ids, capacity, count));
    return overlap(tree, &(vcn_range){.min = point, .max = point}, filter, ids, capacity, count);
}

vcn_status vcn_interval_tree_overlap_range(const vcn_interval_tree *tree, const vcn_range *range,
                                           const vcn_filter *filter, uint32_t *ids, size_t capacity,
                                           size_t *count) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_interval_tree_overlap_range(tree, range, filter, ids, capacity, count));
    return overlap(tree, range, filter, ids, capacity, count);
}

vcn_status vcn_interval_tree_count_range(const vcn_interval_tree *tree, const vcn_range *range,
                                         const vcn_filter *filter, size_t *count) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_interval_tree_count_range(tree, range, filter, count));
    vcn_status status = overlap(tree, range, filter, NULL, 0, count);
    return status == VCN_ERROR_BUFFER ? VCN_OK : status;
}

static const char *point_fault(const void *point) {
    return isnan(*(const double *)point) ? "has a point that is NaN" : NULL;
}

static const char *range_fault(const void *range) {
    return vcni_axis_range_fault(range);
}

static size_t answer(const void *context, size_t position, void *ids, size_t capacity) {
    const batch_queries *queries = context;
    const vcn_filter *filter = vcni_filter_at(&queries->inputs, position);
    const void *input = vcni_input_at(&queries->inputs, position);
    const double *point = input;
    vcni_interval_query query = queries->has_points ? (vcni_interval_query){*point, *point, filter, position}
                                                    : range_query(input, filter, position);
    size_t count = search(queries->tree, query, ids, capacity);
    if (queries->counts)
        queries->counts[position] = count;
    return count;
}

static vcn_status run_batch(const batch_queries *queries, vcn_batch *batch, vcn_error *error) {
    if (!queries->tree)
        return vcni_fail_null(error, "tree");
    vcn_status status =
        vcni_inputs_check(&queries->inputs, queries->has_points ? point_fault : range_fault, batch, error);
    if (status != VCN_OK)
        return status;
    vcni_batch_request request = {queries->inputs.count, VCNI_RESULT_ID, queries, .answer = answer};
    return (queries->counts ? vcni_batch_run_unlisted : vcni_batch_run)(batch, &request, error);
}

vcn_status vcn_interval_tree_overlap_point_batch(const vcn_interval_tree *tree, const double *points,
                                                 size_t stride, size_t count, const vcn_filter *filters,
                                                 size_t filter_count, vcn_batch *batch, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_interval_tree_overlap_point_batch(tree, points, stride, count, filters,
                                                                        filter_count, batch, error));
    if (vcni_check_aligned_stride(&stride, sizeof *points, sizeof *points, error))
        return VCN_ERROR_ARGUMENT;
    batch_queries queries = {tree, {points, stride, count, filters, filter_count}, true, NULL};
    return run_batch(&queries, batch, error);
}

vcn_status vcn_interval_tree_overlap_range_batch(const vcn_interval_tree *tree, const vcn_range *ranges,
                                                 size_t count, const vcn_filter *filters, size_t filter_count,
                                                 vcn_batch *batch, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_interval_tree_overlap_range_batch(tree, ranges, count, filters,
                                                                        filter_count, batch, error));
    batch_queries queries = {tree, {ranges, sizeof *ranges, count, filters, filter_count}, false, NULL};
    return run_batch(&queries, batch, error);
}

vcn_status vcn_interval_tree_count_range_batch(const vcn_interval_tree *tree, const vcn_range *ranges,
                                               size_t count, const vcn_filter *filters, size_t filter_count,
                                               size_t *counts, vcn_batch *batch, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_interval_tree_count_range_batch(tree, ranges, count, filters,
                                                                      filter_count, counts, batch, error));
    if (!counts && count)
        return vcni_fail_null(error, "counts");
    size_t unused; // An empty batch may come without `counts`, and must still leave the lists alone.
    batch_queries queries = {tree, {ranges, sizeof *ranges, count, filters, filter_count}, false, NULL};
    queries.counts = counts ? counts : &unused;
    return run_batch(&queries, batch, error);
}
