// The calls that answer one query, or go on with a search for the nearest entries.
#include "base/float_guard.h"
#include "index/r_tree/kernels.h"
#include "index/r_tree/query/arguments.h"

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
    if (vcni_r_check_relation(relation, error) || vcni_r_check_filter(filter, 0, error))
        return VCN_ERROR_ARGUMENT;
    if (vcni_r_check_window(reader, window, 0, error))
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
    if (vcni_r_check_filter(filter, 0, error))
        return VCN_ERROR_ARGUMENT;
    if (vcni_r_check_point(reader, point, 0, error) || vcni_r_check_max_distance(max_distance, error))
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
