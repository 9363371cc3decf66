// Creates and destroys a batch, and hands out its results.
#include "batch/object.h"

enum { DEFAULT_MAX_RESULTS = 100000000 };

vcn_status vcn_batch_create(const vcn_batch_options *options, vcn_batch **batch, vcn_error *error) {
    if (!batch)
        return vcni_fail_null(error, "batch");
    *batch = NULL;
    vcn_batch_options given = options ? *options : (vcn_batch_options){0};
    vcn_batch created = {.max_results = given.max_results ? given.max_results : DEFAULT_MAX_RESULTS};
    if (vcni_check_reserved(given.reserved, sizeof given.reserved, "vcn_batch_options", error) ||
        vcni_tasks_init(&created.tasks, given.tasks, error) ||
        vcni_memory_init(&created.memory, given.allocator, error))
        return VCN_ERROR_ARGUMENT;
    *batch = vcni_allocate(&created.memory, sizeof created);
    if (!*batch)
        return vcni_fail_memory(error);
    **batch = created;
    return VCN_OK;
}

void vcn_batch_destroy(vcn_batch *batch) {
    if (!batch)
        return;
    VCNI_FREE(&batch->memory, &batch->offsets);
    VCNI_FREE(&batch->memory, &batch->words);
    VCNI_FREE(&batch->memory, &batch->keys);
    VCNI_FREE(&batch->memory, &batch->counts);
    for (size_t job = 0; job < VCNI_MAX_JOBS; job++)
        VCNI_FREE(&batch->memory, &batch->jobs[job].words);
    vcni_release(&batch->memory, batch, sizeof *batch);
}

static const size_t no_offsets[1] = {0};

vcn_id_lists vcni_batch_lists(const vcn_batch *batch, vcni_result_kind kind) {
    if (!batch || batch->kind != kind || batch->offsets.count == 0)
        return (vcn_id_lists){NULL, no_offsets, 0};
    return (vcn_id_lists){batch->words.items, batch->offsets.items, batch->offsets.count - 1};
}

vcn_id_lists vcn_batch_ids(const vcn_batch *batch) {
    return vcni_batch_lists(batch, VCNI_RESULT_ID);
}

vcn_hit_lists vcn_batch_hits(const vcn_batch *batch) {
    vcn_id_lists lists = vcni_batch_lists(batch, VCNI_RESULT_HIT);
    return (vcn_hit_lists){(const void *)lists.items, lists.offsets, lists.query_count};
}

vcn_surface_hit_lists vcn_batch_surface_hits(const vcn_batch *batch) {
    vcn_id_lists lists = vcni_batch_lists(batch, VCNI_RESULT_SURFACE_HIT);
    return (vcn_surface_hit_lists){(const void *)lists.items, lists.offsets, lists.query_count};
}

vcn_contact_lists vcn_batch_contacts(const vcn_batch *batch) {
    vcn_id_lists lists = vcni_batch_lists(batch, VCNI_RESULT_CONTACT);
    return (vcn_contact_lists){(const void *)lists.items, lists.offsets, lists.query_count};
}

vcn_neighbor_lists vcn_batch_neighbors(const vcn_batch *batch) {
    vcn_id_lists lists = vcni_batch_lists(batch, VCNI_RESULT_NEIGHBOR);
    return (vcn_neighbor_lists){(const void *)lists.items, lists.offsets, lists.query_count};
}

vcn_wide_id_lists vcn_batch_wide_ids(const vcn_batch *batch) {
    vcn_id_lists lists = vcni_batch_lists(batch, VCNI_RESULT_WIDE_ID);
    return (vcn_wide_id_lists){(const void *)lists.items, lists.offsets, lists.query_count};
}

const vcn_tasks *vcni_batch_tasks(const vcn_batch *batch) {
    return &batch->tasks;
}
