// Checks the caller's shapes, turns them into queries, and answers those singly or in batches.
#include "bvh/query/query.h"

#include "base/error.h"
#include "base/sort.h"
#include "batch/batch.h"

static const char *fault_of_box(const void *box) {
    return vcni_range_fault(box);
}

static const char *fault_of_point(const void *point) {
    return vcni_point_fault(point, FLT_MAX);
}

static const char *fault_of_ball(const void *ball) {
    return vcni_ball_fault(ball, FLT_MAX);
}

static const char *fault_of_ray(const void *ray) {
    return vcni_ray_fault(ray, FLT_MAX);
}

static const char *fault_of_cast(const void *input) {
    const vcn_box_cast *cast = input;
    return vcni_box_is_valid(&cast->box) ? vcni_motion_fault(cast->direction, cast->min_t, cast->max_t)
                                         : vcni_box_fault(&cast->box);
}

// For each kind but ids, what can be wrong with it.
static vcni_fault_fn *const INPUT_FAULTS[] = {[VCNI_INPUT_BOX] = fault_of_box,
                                              [VCNI_INPUT_POINT] = fault_of_point,
                                              [VCNI_INPUT_BALL] = fault_of_ball,
                                              [VCNI_INPUT_RAY] = fault_of_ray,
                                              [VCNI_INPUT_BOX_CAST] = fault_of_cast};

// `input` must have been checked.
static void read_query(vcni_query *query, vcni_target target, vcni_input kind, const void *input,
                       const vcn_filter *filter, size_t index) {
    query->target = target;
    query->shape = kind == VCNI_INPUT_BALL  ? VCNI_SHAPE_BALL
                   : kind >= VCNI_INPUT_RAY ? VCNI_SHAPE_CAST
                                            : VCNI_SHAPE_BOX;
    query->skipped_id = VCN_NO_ID;
    query->filter = filter;
    query->index = index;
    const vcn_ball *ball = input;
    const vcn_ray *ray = input;
    switch (kind) {
    case VCNI_INPUT_BOX:
        query->cast = (vcn_box_cast){.box = *(const vcn_box *)input};
        break;
    case VCNI_INPUT_POINT:
        query->cast = (vcn_box_cast){.box = vcni_box_of_point(input)};
        break;
    case VCNI_INPUT_ID:
        query->skipped_id = *(const uint32_t *)input;
        query->cast = (vcn_box_cast){.box = *target.type->find_box(target.owner, query->skipped_id)};
        break;
    case VCNI_INPUT_BALL:
        query->cast = (vcn_box_cast){.box = vcni_box_of_point(ball->center), .max_t = ball->radius};
        break;
    case VCNI_INPUT_RAY:
        query->cast = (vcn_box_cast){vcni_box_of_point(ray->origin),
                                     {ray->direction[0], ray->direction[1], ray->direction[2]},
                                     ray->min_t,
                                     ray->max_t};
        break;
    case VCNI_INPUT_BOX_CAST:
        query->cast = *(const vcn_box_cast *)input;
        break;
    }
}

// Returns how many items overlap, and writes them, sorted, if they fit.
static size_t find_overlaps(const vcni_query *query, uint32_t *ids, size_t capacity) {
    vcni_item_visit visit = {.nodes.farthest = vcni_min(query->cast.max_t, FLT_MAX),
                             .query = query,
                             .ids = ids,
                             .capacity = capacity};
    query->target.type->visit(&visit);
    if (visit.count <= capacity)
        vcni_sort_ids(ids, visit.count);
    return visit.count;
}

VCNI_ALWAYS_INLINE vcn_status begin(vcni_query *query, vcni_target target, vcni_input kind, const void *input,
                                    const vcn_filter *filter, bool has_buffer, size_t *count) {
    if (count)
        *count = 0;
    if (!target.owner || !input || !has_buffer || !count || vcni_filter_fault(filter))
        return VCN_ERROR_ARGUMENT;
    if (kind == VCNI_INPUT_ID && !target.type->find_box(target.owner, *(const uint32_t *)input))
        return VCN_ERROR_ID;
    if (kind != VCNI_INPUT_ID && INPUT_FAULTS[kind](input))
        return VCN_ERROR_GEOMETRY;
    read_query(query, target, kind, input, filter ? filter : &vcni_no_filter, 0);
    return VCN_OK;
}

vcn_status vcni_find_ids(vcni_target target, vcni_input kind, const void *input, const vcn_filter *filter,
                         uint32_t *ids, size_t capacity, size_t *count) {
    vcni_query query;
    vcn_status status = begin(&query, target, kind, input, filter, ids || !capacity, count);
    if (status != VCN_OK)
        return status;
    *count = find_overlaps(&query, ids, capacity);
    return *count > capacity ? VCN_ERROR_BUFFER : VCN_OK;
}

vcn_status vcni_find_hits(vcni_target target, vcni_input kind, const void *input, const vcn_filter *filter,
                          vcn_hit *hits, size_t max_hits, size_t *count) {
    vcni_query query;
    vcn_status status = begin(&query, target, kind, input, filter, hits || !max_hits, count);
    if (status == VCN_OK)
        *count = vcni_query_hits(&query, hits, max_hits);
    return status;
}

// Fewer items stay in the cache whatever the order of the queries.
enum { MIN_ORDERED_ITEMS = 8192 };

typedef struct query_list {
    vcni_target target;
    vcni_input kind;
    vcni_inputs inputs;
    bool gives_hits;
    size_t max_hits;
} query_list;

// `*position` gets the id that a NULL array of ids stands for.
static const void *input_at(const query_list *queries, size_t index, uint32_t *position) {
    *position = (uint32_t)index;
    return queries->inputs.items ? vcni_input_at(&queries->inputs, index) : position;
}

static const vcn_box *box_of_id(const query_list *queries, size_t index) {
    uint32_t position;
    const uint32_t *id = input_at(queries, index, &position);
    return queries->target.type->find_box(queries->target.owner, *id);
}

static size_t answer(const void *context, size_t index, void *results, size_t capacity) {
    const query_list *queries = context;
    uint32_t position;
    vcni_query query;
    read_query(&query, queries->target, queries->kind, input_at(queries, index, &position),
               vcni_filter_at(&queries->inputs, index), index);
    return queries->gives_hits ? vcni_query_hits(&query, results, vcni_min_size(queries->max_hits, capacity))
                               : find_overlaps(&query, results, capacity);
}

// Every shape begins with a point of its own.
static const float *locate(const void *context, size_t index) {
    const query_list *queries = context;
    return queries->kind == VCNI_INPUT_ID ? box_of_id(queries, index)->min
                                          : vcni_input_at(&queries->inputs, index);
}

static vcn_status check(const query_list *queries, const vcn_batch *batch, vcn_error *error) {
    const vcni_target_type *type = queries->target.type;
    if (!queries->target.owner)
        return vcni_fail_null(error, type->name);
    vcn_status status = vcni_inputs_check(&queries->inputs, INPUT_FAULTS[queries->kind], batch, error);
    for (size_t i = 0; status == VCN_OK && queries->kind == VCNI_INPUT_ID && i < queries->inputs.count; i++)
        if (!box_of_id(queries, i))
            return vcni_fail(error, VCN_ERROR_ID, i, "Query %zu %s.", i, type->unknown_id_fault);
    return status;
}

static vcn_status run(const query_list *queries, vcn_batch *batch, vcn_error *error) {
    vcn_status status = check(queries, batch, error);
    if (status != VCN_OK)
        return status;
    vcni_batch_request request = {.count = queries->inputs.count,
                                  .kind = queries->gives_hits ? VCNI_RESULT_HIT : VCNI_RESULT_ID,
                                  .context = queries,
                                  .answer = answer};
    if (queries->target.type->get_bulk(queries->target.owner, &request.region) >= MIN_ORDERED_ITEMS)
        request.locate = locate;
    return vcni_batch_run(batch, &request, error);
}

vcn_status vcni_find_id_lists(vcni_target target, vcni_input kind, vcni_inputs inputs, vcn_batch *batch,
                              vcn_error *error) {
    return run(&(query_list){target, kind, inputs, false, 0}, batch, error);
}

vcn_status vcni_find_hit_lists(vcni_target target, vcni_input kind, vcni_inputs inputs, size_t max_hits,
                               vcn_batch *batch, vcn_error *error) {
    return run(&(query_list){target, kind, inputs, true, max_hits}, batch, error);
}
