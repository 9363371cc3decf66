// The public calls for the overlap, distance, contacts and sweeps of two shapes, singly and in batches.
#include "base/error.h"
#include "base/float_guard.h"
#include "batch/batch.h"
#include "bvh/inputs.h"
#include "collision/pair.h"
#include "collision/shape/shape.h"
#include "collision/targets.h"

static vcn_status check_both(const vcn_shape *a, const vcn_shape *b) {
    const char *fault;
    vcn_status status = vcni_shape_check(a, &fault);
    return status == VCN_OK ? vcni_shape_check(b, &fault) : status;
}

static vcn_status check_length(float length, const char *name, vcn_error *error) {
    return length >= 0
               ? VCN_OK
               : vcni_fail(error, VCN_ERROR_GEOMETRY, 0, "The argument `%s` is negative or NaN.", name);
}

vcn_status vcn_shape_overlap(const vcn_shape *a, const vcn_shape *b, bool *overlaps) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_shape_overlap(a, b, overlaps));
    if (!overlaps)
        return VCN_ERROR_ARGUMENT;
    vcn_status status = check_both(a, b);
    *overlaps = status == VCN_OK && vcni_shapes_within(a, b, 0);
    return status;
}

vcn_status vcn_shape_distance(const vcn_shape *a, const vcn_shape *b, float max_distance,
                              vcn_separation *separation) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_shape_distance(a, b, max_distance, separation));
    vcn_status status = separation ? check_both(a, b) : VCN_ERROR_ARGUMENT;
    status = status == VCN_OK ? check_length(max_distance, "max_distance", NULL) : status;
    if (status == VCN_OK)
        *separation = vcni_shapes_distance(a, b, max_distance);
    return status;
}

vcn_status vcn_shape_contacts(const vcn_shape *shape, const vcn_shape *target, float margin,
                              const vcn_filter *filter, vcn_contact *contacts, size_t max_contacts,
                              size_t *count) {
    VCNI_GUARD_FLOATS(vcn_status,
                      vcn_shape_contacts(shape, target, margin, filter, contacts, max_contacts, count));
    if (count)
        *count = 0;
    if (!count || (!contacts && max_contacts) || vcni_filter_fault(filter))
        return VCN_ERROR_ARGUMENT;
    const char *fault;
    vcn_status status = vcni_convex_check(shape, &fault);
    status = status == VCN_OK ? vcni_shape_check(target, &fault) : status;
    status = status == VCN_OK ? check_length(margin, "margin", NULL) : status;
    if (status == VCN_OK) {
        vcni_targets targets = vcni_single_target(target, filter, 0);
        *count = vcni_find_contacts(shape, &targets, margin, contacts, max_contacts);
    }
    return status;
}

vcn_status vcn_shape_sweep(const vcn_sweep *sweep, const vcn_shape *target, const vcn_filter *filter,
                           vcn_contact *contact, bool *is_stopped) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_shape_sweep(sweep, target, filter, contact, is_stopped));
    if (!contact || !is_stopped || vcni_filter_fault(filter))
        return VCN_ERROR_ARGUMENT;
    const char *fault;
    vcn_status status = vcni_sweep_check(sweep, &fault);
    if (status == VCN_OK)
        status = vcni_shape_check(target, &fault);
    if (status != VCN_OK)
        return status;
    vcni_targets targets = vcni_single_target(target, filter, 0);
    *is_stopped = vcni_cast_shape(sweep, &targets, contact);
    return VCN_OK;
}

typedef struct pair_inputs {
    vcni_inputs queries; // Each item starts with its shape.
    const vcn_shape *targets;
    size_t target_count;
} pair_inputs;

static const vcn_shape *target_at(const pair_inputs *inputs, size_t query) {
    return &inputs->targets[inputs->target_count > 1 ? query : 0];
}

// Checks the batch, the counts, the filters, the targets, and each query with `check`.
static vcn_status check_inputs(const pair_inputs *inputs,
                               vcn_status (*check)(const void *item, const char **fault),
                               const vcn_batch *batch, vcn_error *error) {
    vcn_status status =
        vcni_check_pair_arrays(&inputs->queries, inputs->targets, inputs->target_count, batch, error);
    if (status != VCN_OK)
        return status;
    for (size_t i = 0; i < inputs->queries.count; i++) {
        const char *fault;
        status = check(vcni_input_at(&inputs->queries, i), &fault);
        if (status != VCN_OK)
            return vcni_fail(error, status, i, "Query %zu %s.", i, fault);
        status = i < inputs->target_count ? vcni_shape_check(&inputs->targets[i], &fault) : VCN_OK;
        if (status != VCN_OK)
            return vcni_fail(error, status, i, "Target %zu %s.", i, fault);
    }
    return VCN_OK;
}

typedef struct pair_batch {
    pair_inputs inputs;
    float length; // The margin, or the greatest distance.
    size_t max_contacts;
    bool *overlaps;
    vcn_separation *separations;
} pair_batch;

static size_t answer_unlisted(const void *context, size_t query, void *results, size_t capacity) {
    (void)results, (void)capacity;
    const pair_batch *queries = context;
    const vcn_shape *shape = vcni_input_at(&queries->inputs.queries, query);
    const vcn_shape *target = target_at(&queries->inputs, query);
    if (queries->overlaps)
        queries->overlaps[query] = vcni_shapes_within(shape, target, 0);
    else
        queries->separations[query] = vcni_shapes_distance(shape, target, queries->length);
    return 0;
}

static vcn_status run_unlisted(const pair_batch *queries, const char *output_name, vcn_batch *batch,
                               vcn_error *error) {
    vcni_batch_request request = {
        .count = queries->inputs.queries.count, .context = queries, .answer = answer_unlisted};
    if (request.count && !queries->overlaps && !queries->separations)
        return vcni_fail_null(error, output_name);
    vcn_status status = check_inputs(&queries->inputs, vcni_check_any_input, batch, error);
    return status == VCN_OK ? vcni_batch_run_unlisted(batch, &request, error) : status;
}

vcn_status vcn_shape_overlap_batch(const vcn_shape *shapes, size_t count, const vcn_shape *targets,
                                   size_t target_count, bool *overlaps, vcn_batch *batch, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status,
                      vcn_shape_overlap_batch(shapes, count, targets, target_count, overlaps, batch, error));
    pair_batch queries = {.inputs = {{shapes, sizeof *shapes, count, NULL, 0}, targets, target_count}};
    queries.overlaps = overlaps;
    return run_unlisted(&queries, "overlaps", batch, error);
}

vcn_status vcn_shape_distance_batch(const vcn_shape *shapes, size_t count, const vcn_shape *targets,
                                    size_t target_count, float max_distance, vcn_separation *separations,
                                    vcn_batch *batch, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_shape_distance_batch(shapes, count, targets, target_count, max_distance,
                                                           separations, batch, error));
    pair_batch queries = {.inputs = {{shapes, sizeof *shapes, count, NULL, 0}, targets, target_count},
                          .length = max_distance,
                          .separations = separations};
    vcn_status status = check_length(max_distance, "max_distance", error);
    return status == VCN_OK ? run_unlisted(&queries, "separations", batch, error) : status;
}

static size_t answer_contacts(const void *context, size_t query, void *results, size_t capacity) {
    const pair_batch *queries = context;
    const vcni_inputs *shapes = &queries->inputs.queries;
    vcni_targets targets =
        vcni_single_target(target_at(&queries->inputs, query), vcni_filter_at(shapes, query), query);
    return vcni_find_contacts(vcni_input_at(shapes, query), &targets, queries->length, results,
                              vcni_min_size(queries->max_contacts, capacity));
}

vcn_status vcn_shape_contacts_batch(const vcn_shape *shapes, size_t count, const vcn_shape *targets,
                                    size_t target_count, float margin, const vcn_filter *filters,
                                    size_t filter_count, size_t max_contacts, vcn_batch *batch,
                                    vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status,
                      vcn_shape_contacts_batch(shapes, count, targets, target_count, margin, filters,
                                               filter_count, max_contacts, batch, error));
    pair_batch queries = {
        .inputs = {{shapes, sizeof *shapes, count, filters, filter_count}, targets, target_count},
        .length = margin,
        .max_contacts = max_contacts};
    vcni_batch_request request = {
        .count = count, .kind = VCNI_RESULT_CONTACT, .context = &queries, .answer = answer_contacts};
    vcn_status status = check_length(margin, "margin", error);
    status = status == VCN_OK ? check_inputs(&queries.inputs, vcni_check_convex_input, batch, error) : status;
    return status == VCN_OK ? vcni_batch_run(batch, &request, error) : status;
}

static size_t answer_sweep(const void *context, size_t query, void *results, size_t capacity) {
    const pair_inputs *inputs = context;
    vcni_targets targets =
        vcni_single_target(target_at(inputs, query), vcni_filter_at(&inputs->queries, query), query);
    return capacity && vcni_cast_shape(vcni_input_at(&inputs->queries, query), &targets, results);
}

vcn_status vcn_shape_sweep_batch(const vcn_sweep *sweeps, size_t count, const vcn_shape *targets,
                                 size_t target_count, const vcn_filter *filters, size_t filter_count,
                                 vcn_batch *batch, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_shape_sweep_batch(sweeps, count, targets, target_count, filters,
                                                        filter_count, batch, error));
    pair_inputs inputs = {{sweeps, sizeof *sweeps, count, filters, filter_count}, targets, target_count};
    vcn_status status = check_inputs(&inputs, vcni_check_sweep_input, batch, error);
    if (status != VCN_OK)
        return status;
    vcni_batch_request request = {
        .count = count, .kind = VCNI_RESULT_CONTACT, .context = &inputs, .answer = answer_sweep};
    return vcni_batch_run(batch, &request, error);
}
