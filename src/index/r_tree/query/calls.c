// The public queries: windows and nearest entries, singly and in batches.
#include "base/atomic.h"
#include "base/float_guard.h"
#include "batch/batch.h"
#include "bvh/inputs.h"
#include "index/r_tree/kernels.h"
#include "index/r_tree/query/reader.h"

// `query` is the position that an error names.
static vcn_status check_window(const vcn_r_reader *reader, const vcn_rect *window, size_t query,
                               vcn_error *error) {
    const char *fault = r_rect_fault(window, reader->tree->layout.dimensions, INFINITY);
    return fault ? vcni_fail(error, VCN_ERROR_GEOMETRY, query, "Window %zu %s.", query, fault) : VCN_OK;
}

static vcn_status check_point(const vcn_r_reader *reader, const double *point, size_t query,
                              vcn_error *error) {
    size_t dimensions = reader->tree->layout.dimensions;
    vcn_rect rect = {{0}, {0}};
    for (size_t axis = 0; axis < dimensions; axis++)
        rect.min[axis] = rect.max[axis] = point[axis];
    const char *fault = r_rect_fault(&rect, dimensions, VCN_INDEX_MAX_COORDINATE);
    return fault ? vcni_fail(error, VCN_ERROR_GEOMETRY, query, "Point %zu %s.", query, fault) : VCN_OK;
}

static vcn_status check_filter(const vcn_r_filter *filter, size_t query, vcn_error *error) {
    if (!filter || !vcni_check_reserved(filter->reserved, sizeof filter->reserved, "vcn_r_filter", error))
        return VCN_OK;
    if (error)
        error->index = query;
    return VCN_ERROR_ARGUMENT;
}

static vcn_status check_relation(vcn_relation relation, vcn_error *error) {
    if ((unsigned)relation > VCN_RELATION_CONTAINS)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0, "There is no relation %d.", (int)relation);
    return VCN_OK;
}

static vcn_status check_max_distance(double max_distance, vcn_error *error) {
    if (max_distance >= 0)
        return VCN_OK;
    return vcni_fail(error, VCN_ERROR_GEOMETRY, 0, "The largest distance is negative or NaN.");
}

vcn_status vcn_r_reader_window(vcn_r_reader *reader, const vcn_rect *window, vcn_relation relation,
                               const vcn_r_filter *filter, uint64_t *ids, size_t capacity, size_t *count,
                               vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status,
                      vcn_r_reader_window(reader, window, relation, filter, ids, capacity, count, error));
    if (!count)
        return vcni_fail_null(error, "count");
    *count = 0;
    if (!reader || !window || (capacity && !ids))
        return vcni_fail_null(error, !reader ? "reader" : !window ? "window" : "ids");
    if (check_relation(relation, error) || check_filter(filter, 0, error))
        return VCN_ERROR_ARGUMENT;
    if (check_window(reader, window, 0, error))
        return VCN_ERROR_GEOMETRY;
    r_view view;
    vcn_status status = vcni_r_begin_query(reader, &view, error);
    if (status != VCN_OK)
        return status;
    r_window search = {.rect = window, .relation = relation, .filter = filter, .capacity = capacity};
    search.ids = ids;
    status = vcni_r_end_query(reader, view.kernels->window(&view, &search));
    if (status != VCN_OK)
        return status;
    *count = search.count;
    if (search.count > capacity)
        return vcni_fail(error, VCN_ERROR_BUFFER, 0, "The window has %zu entries, but there is room for %zu.",
                         search.count, capacity);
    return VCN_OK;
}

// Begins a query, which the caller ends if this succeeds.
static vcn_status begin_nearest(vcn_r_reader *reader, const double *point, double max_distance,
                                const vcn_r_filter *filter, r_view *view, vcn_error *error) {
    if (!reader || !point)
        return vcni_fail_null(error, !reader ? "reader" : "point");
    if (check_filter(filter, 0, error))
        return VCN_ERROR_ARGUMENT;
    if (check_point(reader, point, 0, error) || check_max_distance(max_distance, error))
        return VCN_ERROR_GEOMETRY;
    vcn_status status = vcni_r_begin_query(reader, view, error);
    if (status != VCN_OK)
        return status;
    reader->is_started = false;
    reader->nearest.query = 0;
    status = vcni_r_nearest_start(view, &reader->nearest, point, max_distance, filter);
    return status == VCN_OK ? VCN_OK : vcni_r_end_query(reader, status);
}

vcn_status vcn_r_reader_nearest(vcn_r_reader *reader, const double *point, double max_distance,
                                const vcn_r_filter *filter, vcn_neighbor *neighbors, size_t max_neighbors,
                                size_t *count, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_r_reader_nearest(reader, point, max_distance, filter, neighbors,
                                                       max_neighbors, count, error));
    if (!count)
        return vcni_fail_null(error, "count");
    *count = 0;
    if (max_neighbors && !neighbors)
        return vcni_fail_null(error, "neighbors");
    r_view view;
    vcn_status status = begin_nearest(reader, point, max_distance, filter, &view, error);
    if (status != VCN_OK)
        return status;
    status = vcni_r_nearest_take(&view, &reader->nearest, neighbors, max_neighbors, count);
    if (status != VCN_OK)
        *count = 0;
    return vcni_r_end_query(reader, status);
}

vcn_status vcn_r_reader_start(vcn_r_reader *reader, const double *point, double max_distance,
                              const vcn_r_filter *filter, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_r_reader_start(reader, point, max_distance, filter, error));
    r_view view;
    vcn_status status = begin_nearest(reader, point, max_distance, filter, &view, error);
    if (status != VCN_OK)
        return status;
    reader->is_started = true;
    reader->started_version = view.state->version;
    reader->started_visits_left = view.visits_left;
    return vcni_r_end_query(reader, VCN_OK);
}

vcn_status vcn_r_reader_next(vcn_r_reader *reader, vcn_neighbor *neighbor, bool *is_found, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_r_reader_next(reader, neighbor, is_found, error));
    if (!is_found)
        return vcni_fail_null(error, "is_found");
    *is_found = false;
    if (!reader || !neighbor)
        return vcni_fail_null(error, !reader ? "reader" : "neighbor");
    if (!reader->is_started)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0,
                         "No search was started, or another nearest query has ended it.");
    r_view view;
    vcn_status status = vcni_r_begin_query(reader, &view, error);
    if (status != VCN_OK)
        return status;
    if (view.state->version != reader->started_version)
        return vcni_r_end_query(reader, vcni_fail(error, VCN_ERROR_ARGUMENT, 0,
                                                  "The tree has changed since the search started."));
    view.visits_left = reader->started_visits_left;
    status = vcni_r_nearest_next(&view, &reader->nearest, neighbor, is_found);
    reader->started_visits_left = view.visits_left;
    return vcni_r_end_query(reader, status);
}

// Batches of queries. In memory they run on the batch's tasks. A file's run on the calling thread, which owns
// the reader's cache, and so does a search whose queue outgrows the stack.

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
        if (check_filter(&all->filters[i], i, error))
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
        status = check_relation(relation, error);
    for (size_t i = 0; windows && i < count && status == VCN_OK; i++)
        status = check_window(reader, &windows[i], i, error);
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
    status = check_max_distance(max_distance, error);
    for (size_t i = 0; i < count && status == VCN_OK; i++)
        status = check_point(reader, points + i * all.stride, i, error);
    if (status != VCN_OK)
        return status;
    reader->is_started = false;
    return run(all, batch, error);
}
