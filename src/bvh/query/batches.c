// The calls that answer many queries into a batch object.
#include "bvh/query/query.h"

#include "base/error.h"
#include "batch/batch.h"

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
    vcni_query_read(&query, queries->target, queries->kind, input_at(queries, index, &position),
                    vcni_filter_at(&queries->inputs, index), index);
    return queries->gives_hits ? vcni_query_hits(&query, results, vcni_min_size(queries->max_hits, capacity))
                               : vcni_query_overlaps(&query, results, capacity);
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
    vcn_status status = vcni_inputs_check(&queries->inputs, vcni_input_faults[queries->kind], batch, error);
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
