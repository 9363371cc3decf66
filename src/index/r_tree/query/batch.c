// Batches of queries. In memory they run on the batch's tasks. A file's run on the calling thread, which owns
// the reader's cache, and so does a search whose queue outgrows the stack.
#include "batch/batch.h"

#include "base/atomic.h"
#include "base/float_guard.h"
#include "bvh/inputs.h"
#include "index/r_tree/kernels.h"
#include "index/r_tree/query/arguments.h"

// The queue of a search on one of the batch's tasks, which may not allocate.
enum { STACK_CANDIDATES = 1536 };

typedef struct queries {
    vcn_r_reader *reader;
    size_t count;
    const vcn_r_filter *filters;
    size_t filter_count;

    const vcn_rect *windows; // NULL for nearest queries.
    vcn_relation relation;

    const double *points;
    size_t stride; // In doubles.
    double max_distance;
    size_t max_neighbors;

    r_view view;
    vcn_rect bounds; // Of the tree, if the batch is long enough to be ordered.
    bool is_serial;
    vcni_atomic *failure; // A status.
} queries;

static const vcn_r_filter *filter_of(const queries *all, size_t query) {
    return all->filter_count ? &all->filters[all->filter_count > 1 ? query : 0] : NULL;
}

static size_t count_or_stop(const queries *all, vcn_status status, size_t count) {
    if (status == VCN_OK)
        return count;
    vcni_atomic_store(all->failure, status);
    return VCNI_QUERY_FAILED;
}

static size_t answer_window(const void *context, size_t query, void *results, size_t capacity) {
    const queries *all = context;
    r_view view = all->view;
    r_window window = {
        &all->windows[query], all->relation, filter_of(all, query), query, results, capacity, 0};
    vcn_status status = view.kernels->window(&view, &window);
    return count_or_stop(all, status, window.count);
}

static size_t answer_nearest(const void *context, size_t query, void *results, size_t capacity) {
    const queries *all = context;
    r_view view = all->view;
    r_candidate candidates[STACK_CANDIDATES];
    r_nearest local = {.queue = {candidates, 0, STACK_CANDIDATES}};
    r_nearest *search = all->is_serial ? &all->reader->nearest : &local;
    search->query = query;
    size_t count = 0;
    vcn_status status = vcni_r_nearest_start(&view, search, all->points + query * all->stride,
                                             all->max_distance, filter_of(all, query));
    if (status == VCN_OK)
        status =
            vcni_r_nearest_take(&view, search, results, vcni_min_size(capacity, all->max_neighbors), &count);
    return count_or_stop(all, status, count);
}

// Within a unit cube around the tree, since `float` cannot hold every coordinate.
static void locate(const void *context, size_t query, float place[3]) {
    const queries *all = context;
    const double *point = all->windows ? all->windows[query].min : all->points + query * all->stride;
    for (size_t axis = 0; axis < all->view.layout->dimensions; axis++) {
        double side = all->bounds.max[axis] - all->bounds.min[axis];
        double share = side > 0 ? (point[axis] - all->bounds.min[axis]) / side : 0;
        place[axis] = (float)vcni_lesser(vcni_greater(share, 0), 1);
    }
}

static vcn_status answer_all(queries *all, vcn_batch *batch, bool is_serial, vcn_error *error) {
    vcni_batch_request request = {.count = all->count,
                                  .kind = all->windows ? VCNI_RESULT_WIDE_ID : VCNI_RESULT_NEIGHBOR,
                                  .context = all,
                                  .answer = all->windows ? answer_window : answer_nearest,
                                  .locate_copy = locate,
                                  .region = {{0, 0, 0}, {1, 1, 1}},
                                  .is_serial = is_serial};
    vcn_error query_error = {0};
    all->view.error = is_serial ? &query_error : NULL;
    all->is_serial = is_serial;
    vcni_atomic_store(all->failure, VCN_OK);

    vcn_error batch_error = {0};
    vcn_status status = vcni_batch_run(batch, &request, &batch_error);
    all->view.error = NULL;

    vcn_status failure = (vcn_status)vcni_atomic_load(all->failure);
    if (failure != VCN_OK && !is_serial)
        return answer_all(all, batch, true, error);
    if (status != VCN_OK && error)
        *error = failure != VCN_OK ? query_error : batch_error;
    return failure != VCN_OK ? failure : status;
}

static vcn_status run(queries all, vcn_batch *batch, vcn_error *error) {
    vcni_atomic failure = {VCN_OK};
    all.failure = &failure;
    vcn_status status = vcni_r_begin_query(all.reader, &all.view, error);
    if (status != VCN_OK)
        return status;
    if (all.count >= VCNI_MIN_ORDERED_QUERIES)
        status = vcni_r_bounds(&all.view, &all.bounds);
    if (status == VCN_OK)
        status = answer_all(&all, batch, all.view.file || vcni_batch_tasks(batch)->thread_count == 1, error);
    return vcni_r_end_query(all.reader, status);
}

static vcn_status check_batch(const queries *all, const void *items, const char *name, const vcn_batch *batch,
                              vcn_error *error) {
    if (!all->reader || !batch)
        return vcni_fail_null(error, !batch ? "batch" : "reader");
    vcn_status status = vcni_check_batch_counts(all->count, all->filters, all->filter_count, error);
    if (status != VCN_OK)
        return status;
    if (all->count && !items)
        return vcni_fail_null(error, name);
    for (size_t i = 0; i < all->filter_count; i++)
        if (vcni_r_check_filter(&all->filters[i], i, error))
            return VCN_ERROR_ARGUMENT;
    return VCN_OK;
}

vcn_status vcn_r_reader_window_batch(vcn_r_reader *reader, const vcn_rect *windows, size_t count,
                                     vcn_relation relation, const vcn_r_filter *filters, size_t filter_count,
                                     vcn_batch *batch, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_r_reader_window_batch(reader, windows, count, relation, filters,
                                                            filter_count, batch, error));
    static const vcn_rect no_window;
    queries all = {.reader = reader,
                   .count = count,
                   .filters = filters,
                   .filter_count = filter_count,
                   .windows = windows ? windows : &no_window,
                   .relation = relation};
    vcn_status status = check_batch(&all, windows, "windows", batch, error);
    if (status == VCN_OK)
        status = vcni_r_check_relation(relation, error);
    for (size_t i = 0; i < count && status == VCN_OK; i++)
        status = vcni_r_check_window(reader, &windows[i], i, error);
    return status != VCN_OK ? status : run(all, batch, error);
}

vcn_status vcn_r_reader_nearest_batch(vcn_r_reader *reader, const double *points, size_t stride, size_t count,
                                      double max_distance, const vcn_r_filter *filters, size_t filter_count,
                                      size_t max_neighbors, vcn_batch *batch, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status,
                      vcn_r_reader_nearest_batch(reader, points, stride, count, max_distance, filters,
                                                 filter_count, max_neighbors, batch, error));
    queries all = {.reader = reader,
                   .count = count,
                   .filters = filters,
                   .filter_count = filter_count,
                   .points = points,
                   .max_distance = max_distance,
                   .max_neighbors = max_neighbors};
    vcn_status status = check_batch(&all, points, "points", batch, error);
    if (status != VCN_OK)
        return status;
    size_t point_size = reader->tree->layout.dimensions * sizeof *points;
    if (vcni_check_aligned_stride(&stride, point_size, sizeof *points, error))
        return VCN_ERROR_ARGUMENT;
    all.stride = stride / sizeof *points;
    status = vcni_r_check_max_distance(max_distance, error);
    for (size_t i = 0; i < count && status == VCN_OK; i++)
        status = vcni_r_check_point(reader, points + i * all.stride, i, error);
    if (status != VCN_OK)
        return status;
    reader->is_started = false;
    return run(all, batch, error);
}
