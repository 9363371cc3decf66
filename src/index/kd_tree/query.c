// Checks the arguments of single queries and batches, and hands them to the kernels.
#include "base/error.h"
#include "base/float_guard.h"
#include "base/sort.h"
#include "batch/batch.h"
#include "bvh/inputs.h"
#include "index/kd_tree/periodic.h"
#include "index/range.h"

double vcni_kd_tiny_distance(vcni_kd_layout layout, const char *block, bool is_leaf, size_t lane,
                             const void *point) {
    double sum = 0;
    for (size_t axis = 0; axis < layout.dimensions; axis++) {
        double min =
            vcni_kd_get(layout, block, is_leaf ? vcni_kd_at(axis, lane) : vcni_kd_min_at(axis, lane));
        double max = is_leaf ? min : vcni_kd_get(layout, block, vcni_kd_max_at(axis, lane));
        sum = vcni_add_tiny_gap(sum, vcni_kd_get(layout, point, axis), min, max);
    }
    return vcni_tiny_distance(sum);
}

static vcn_status check_ball(const vcn_kd_tree *tree, const void *center, double radius,
                             const vcn_filter *filter) {
    if (!tree || !center || vcni_filter_fault(filter))
        return VCN_ERROR_ARGUMENT;
    return radius >= 0 && !vcni_kd_point_fault(tree->layout, center) ? VCN_OK : VCN_ERROR_GEOMETRY;
}

static const char *ranges_fault(const vcn_kd_tree *tree, const vcn_range *ranges) {
    const char *fault = NULL;
    for (size_t axis = 0; !fault && axis < tree->layout.dimensions; axis++)
        fault = vcni_axis_range_fault(&ranges[axis]);
    return fault;
}

static size_t find_nearest(const vcn_kd_tree *tree, const vcni_kd_nearest *query) {
    return tree->is_periodic ? vcni_kd_periodic_nearest(tree, query) : tree->kernels->nearest(tree, query);
}

vcn_status vcn_kd_tree_nearest(const vcn_kd_tree *tree, const void *point, double max_distance,
                               const vcn_filter *filter, vcn_neighbor *neighbors, size_t max_neighbors,
                               size_t *count) {
    VCNI_GUARD_FLOATS(
        vcn_status, vcn_kd_tree_nearest(tree, point, max_distance, filter, neighbors, max_neighbors, count));
    if (!count)
        return VCN_ERROR_ARGUMENT;
    *count = 0;
    vcn_status status =
        !neighbors && max_neighbors ? VCN_ERROR_ARGUMENT : check_ball(tree, point, max_distance, filter);
    vcni_kd_nearest query = {point, max_distance, vcni_kd_filter_of(filter, 0), neighbors, max_neighbors};
    if (status == VCN_OK && max_neighbors)
        *count = find_nearest(tree, &query);
    return status;
}

static size_t list_overlaps(const vcn_kd_tree *tree, vcni_kd_overlap query, uint32_t *ids, size_t capacity) {
    query.ids = ids;
    query.capacity = capacity;
    size_t count = tree->is_periodic && query.center ? vcni_kd_periodic_ball(tree, &query)
                                                     : tree->kernels->overlap(tree, &query);
    if (count > 1 && count <= capacity)
        vcni_sort_ids(ids, count);
    return count;
}

vcn_status vcn_kd_tree_overlap_ball(const vcn_kd_tree *tree, const void *center, double radius,
                                    const vcn_filter *filter, uint32_t *ids, size_t capacity, size_t *count) {
    VCNI_GUARD_FLOATS(vcn_status,
                      vcn_kd_tree_overlap_ball(tree, center, radius, filter, ids, capacity, count));
    if (!count)
        return VCN_ERROR_ARGUMENT;
    *count = 0;
    vcn_status status = !ids && capacity ? VCN_ERROR_ARGUMENT : check_ball(tree, center, radius, filter);
    if (status != VCN_OK)
        return status;
    vcni_kd_overlap query = {.center = center, .radius = radius, .filter = vcni_kd_filter_of(filter, 0)};
    *count = list_overlaps(tree, query, ids, capacity);
    return *count > capacity ? VCN_ERROR_BUFFER : VCN_OK;
}

vcn_status vcn_kd_tree_overlap_range(const vcn_kd_tree *tree, const vcn_range *ranges,
                                     const vcn_filter *filter, uint32_t *ids, size_t capacity,
                                     size_t *count) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_kd_tree_overlap_range(tree, ranges, filter, ids, capacity, count));
    if (!count)
        return VCN_ERROR_ARGUMENT;
    *count = 0;
    if (!tree || !ranges || (!ids && capacity) || vcni_filter_fault(filter))
        return VCN_ERROR_ARGUMENT;
    if (ranges_fault(tree, ranges))
        return VCN_ERROR_GEOMETRY;
    vcni_kd_overlap query = {.ranges = ranges, .filter = vcni_kd_filter_of(filter, 0)};
    *count = list_overlaps(tree, query, ids, capacity);
    return *count > capacity ? VCN_ERROR_BUFFER : VCN_OK;
}

vcn_status vcn_kd_tree_count_range(const vcn_kd_tree *tree, const vcn_range *ranges, const vcn_filter *filter,
                                   size_t *count) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_kd_tree_count_range(tree, ranges, filter, count));
    vcn_status status = vcn_kd_tree_overlap_range(tree, ranges, filter, NULL, 0, count);
    return status == VCN_ERROR_BUFFER ? VCN_OK : status;
}

typedef struct queries {
    const vcn_kd_tree *tree;
    vcni_inputs inputs;
    bool are_ranges;
    double radius;
    size_t max_neighbors;
    size_t *counts;
} queries;

static vcni_kd_filter filter_at(const queries *all, size_t query) {
    return vcni_kd_filter_of(vcni_filter_at(&all->inputs, query), query);
}

static size_t answer_nearest(const void *context, size_t query, void *results, size_t capacity) {
    const queries *all = context;
    vcni_kd_nearest one = {vcni_input_at(&all->inputs, query), all->radius, filter_at(all, query), results,
                           vcni_min_size(all->max_neighbors, capacity)};
    return one.wanted ? find_nearest(all->tree, &one) : 0;
}

static vcni_packet_outcome answer_nearest_packet(const void *context, const size_t *numbers, void *results,
                                                 size_t capacity, size_t *counts) {
    const queries *all = context;
    if (all->tree->is_periodic || all->max_neighbors == 0 ||
        all->max_neighbors > capacity / VCNI_PACKET_QUERIES)
        return VCNI_PACKET_DECLINED;
    vcni_kd_packet packet = {.max_distance = all->radius, .neighbors = results, .wanted = all->max_neighbors};
    packet.counts = counts;
    for (size_t lane = 0; lane < VCNI_PACKET_QUERIES; lane++) {
        if (filter_at(all, numbers[lane]).given)
            return VCNI_PACKET_DECLINED;
        packet.points[lane] = vcni_input_at(&all->inputs, numbers[lane]);
    }
    return all->tree->kernels->nearest_packet(all->tree, &packet);
}

static size_t answer_overlap(const void *context, size_t query, void *results, size_t capacity) {
    const queries *all = context;
    const void *item = vcni_input_at(&all->inputs, query);
    vcni_kd_overlap one = {.center = all->are_ranges ? NULL : item,
                           .radius = all->radius,
                           .ranges = all->are_ranges ? item : NULL,
                           .filter = filter_at(all, query)};
    size_t count = list_overlaps(all->tree, one, results, capacity);
    if (all->counts)
        all->counts[query] = count;
    return count;
}

static float narrowed(double value) {
    return (float)(value > FLT_MAX ? FLT_MAX : value < -FLT_MAX ? -FLT_MAX : value);
}

static const float *locate_in_place(const void *context, size_t query) {
    return vcni_input_at(&((const queries *)context)->inputs, query);
}

static void locate_copy(const void *context, size_t query, float point[3]) {
    const queries *all = context;
    const void *item = vcni_input_at(&all->inputs, query);
    for (size_t axis = 0; axis < 3 && axis < all->tree->layout.dimensions; axis++)
        point[axis] = narrowed(all->are_ranges ? ((const vcn_range *)item)[axis].min
                                               : vcni_kd_get(all->tree->layout, item, axis));
}

// The bounds of all points on the first three axes.
static vcn_box region_of(const vcn_kd_tree *tree) {
    vcn_box region = {{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};
    for (size_t axis = 0; axis < 3 && axis < tree->layout.dimensions; axis++) {
        for (size_t part = 0; part < VCNI_KD_PARTS; part++) {
            float min = narrowed(vcni_kd_get(tree->layout, tree->top, vcni_kd_min_at(axis, part)));
            float max = narrowed(vcni_kd_get(tree->layout, tree->top, vcni_kd_max_at(axis, part)));
            region.min[axis] = vcni_min(region.min[axis], min);
            region.max[axis] = vcni_max(region.max[axis], max);
        }
    }
    return region;
}

static vcn_status check_queries(queries *all, const vcn_batch *batch, vcn_error *error) {
    vcni_inputs *inputs = &all->inputs;
    if (!all->tree)
        return vcni_fail_null(error, "tree");
    vcn_status status = vcni_inputs_check(inputs, NULL, batch, error);
    if (status != VCN_OK)
        return status;
    if (!(all->radius >= 0))
        return vcni_fail(error, VCN_ERROR_GEOMETRY, 0, "The radius or largest distance is negative or NaN.");
    if (!all->are_ranges)
        return vcni_kd_check_points(all->tree->layout, inputs->items, &inputs->stride, inputs->count, "Query",
                                    error);
    if (!inputs->items && inputs->count)
        return vcni_fail_null(error, "ranges");
    inputs->stride = all->tree->layout.dimensions * sizeof(vcn_range);
    for (size_t i = 0; i < inputs->count; i++) {
        const char *fault = ranges_fault(all->tree, vcni_input_at(inputs, i));
        if (fault)
            return vcni_fail(error, VCN_ERROR_GEOMETRY, i, "Query %zu %s.", i, fault);
    }
    return VCN_OK;
}

static vcn_status run_batch(queries *all, vcni_result_kind kind, vcn_batch *batch, vcn_error *error) {
    vcn_status status = check_queries(all, batch, error);
    if (status != VCN_OK)
        return status;
    vcni_batch_request request = {.count = all->inputs.count,
                                  .kind = kind,
                                  .context = all,
                                  .answer = kind == VCNI_RESULT_ID ? answer_overlap : answer_nearest,
                                  .answer_packet = kind == VCNI_RESULT_ID ? NULL : answer_nearest_packet,
                                  .region = region_of(all->tree)};
    if (!all->are_ranges && all->tree->layout.size == sizeof(float) && all->tree->layout.dimensions >= 3)
        request.locate = locate_in_place;
    else
        request.locate_copy = locate_copy;
    return all->counts ? vcni_batch_run_unlisted(batch, &request, error)
                       : vcni_batch_run(batch, &request, error);
}

vcn_status vcn_kd_tree_nearest_batch(const vcn_kd_tree *tree, const void *points, size_t stride, size_t count,
                                     double max_distance, const vcn_filter *filters, size_t filter_count,
                                     size_t max_neighbors, vcn_batch *batch, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status,
                      vcn_kd_tree_nearest_batch(tree, points, stride, count, max_distance, filters,
                                                filter_count, max_neighbors, batch, error));
    queries all = {.tree = tree,
                   .inputs = {points, stride, count, filters, filter_count},
                   .radius = max_distance,
                   .max_neighbors = max_neighbors};
    return run_batch(&all, VCNI_RESULT_NEIGHBOR, batch, error);
}

vcn_status vcn_kd_tree_overlap_ball_batch(const vcn_kd_tree *tree, const void *centers, size_t stride,
                                          size_t count, double radius, const vcn_filter *filters,
                                          size_t filter_count, vcn_batch *batch, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_kd_tree_overlap_ball_batch(tree, centers, stride, count, radius,
                                                                 filters, filter_count, batch, error));
    queries all = {.tree = tree, .inputs = {centers, stride, count, filters, filter_count}, .radius = radius};
    return run_batch(&all, VCNI_RESULT_ID, batch, error);
}

vcn_status vcn_kd_tree_overlap_range_batch(const vcn_kd_tree *tree, const vcn_range *ranges, size_t count,
                                           const vcn_filter *filters, size_t filter_count, vcn_batch *batch,
                                           vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_kd_tree_overlap_range_batch(tree, ranges, count, filters, filter_count,
                                                                  batch, error));
    queries all = {.tree = tree, .inputs = {ranges, 0, count, filters, filter_count}, .are_ranges = true};
    return run_batch(&all, VCNI_RESULT_ID, batch, error);
}

vcn_status vcn_kd_tree_count_range_batch(const vcn_kd_tree *tree, const vcn_range *ranges, size_t count,
                                         const vcn_filter *filters, size_t filter_count, size_t *counts,
                                         vcn_batch *batch, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_kd_tree_count_range_batch(tree, ranges, count, filters, filter_count,
                                                                counts, batch, error));
    if (!counts && count)
        return vcni_fail_null(error, "counts");
    size_t unused; // An empty batch may come without `counts`, and must still leave the lists alone.
    queries all = {.tree = tree, .inputs = {ranges, 0, count, filters, filter_count}, .are_ranges = true};
    all.counts = counts ? counts : &unused;
    return run_batch(&all, VCNI_RESULT_ID, batch, error);
}
