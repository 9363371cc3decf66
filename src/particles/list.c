// Creates and destroys a neighbour list, and hands out what it holds.
#include "particles/list.h"

#include "base/float_guard.h"

enum { DEFAULT_MAX_PAIRS = 1000000000 };

static vcn_status check_options(const vcn_neighbor_list_options *options, vcn_error *error) {
    for (int i = 0; i < 2; i++) {
        double length = i ? options->skin : options->cutoff;
        if (!(length >= 0 && length <= VCN_PARTICLES_MAX_LENGTH))
            return vcni_fail(error, VCN_ERROR_ARGUMENT, 0, "The %s is %g; it must be from 0 to 1e100.",
                             i ? "skin" : "cutoff", length);
    }
    if (options->dimensions == 1 || options->dimensions > 3)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0, "The dimensions are %u; they must be 2 or 3.",
                         options->dimensions);
    if (options->has_events && options->is_unsorted)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0,
                         "Events need sorted rows: has_events cannot go with is_unsorted.");
    if (vcni_check_simd(options->simd, error))
        return VCN_ERROR_ARGUMENT;
    return vcni_check_reserved(options->reserved, sizeof options->reserved, "vcn_neighbor_list_options",
                               error);
}

static vcn_status read_options(vcni_particle_settings *settings, const vcn_neighbor_list_options *options,
                               vcn_error *error) {
    vcn_status status = check_options(options, error);
    if (status != VCN_OK)
        return status;
    vcn_simd simd = vcn_simd_choose(options->simd);
    *settings = (vcni_particle_settings){
        .cutoff = options->cutoff,
        .skin = options->skin,
        .has_z = options->dimensions != 2,
        .is_full = options->is_full,
        .is_unsorted = options->is_unsorted,
        .is_exact = options->is_exact || options->has_events,
        .has_events = options->has_events,
        .max_pairs = vcni_min_size(options->max_pairs ? options->max_pairs : DEFAULT_MAX_PAIRS, SIZE_MAX / 4),
        .kernels = VCNI_KERNELS(particle_kernels, simd),
        .measure = VCNI_KERNELS(measure_kernels, simd)};
    status = vcni_tasks_init(&settings->tasks, options->tasks, error);
    return status == VCN_OK ? vcni_memory_init(&settings->memory, options->allocator, error) : status;
}

vcn_status vcn_neighbor_list_create(const vcn_neighbor_list_options *options, vcn_neighbor_list **list,
                                    vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_neighbor_list_create(options, list, error));
    if (!list)
        return vcni_fail_null(error, "list");
    *list = NULL;
    vcni_particle_settings settings;
    vcn_status status = read_options(&settings, options ? options : &(vcn_neighbor_list_options){0}, error);
    if (status != VCN_OK)
        return status;
    *list = vcni_allocate(&settings.memory, sizeof **list);
    if (!*list)
        return vcni_fail_memory(error);
    **list = (vcn_neighbor_list){.settings = settings};
    return VCN_OK;
}

void vcn_neighbor_list_destroy(vcn_neighbor_list *list) {
    if (!list)
        return;
    vcni_memory *memory = &list->settings.memory;
    vcni_particle_search_free(&list->search, memory);
    vcni_rows_free(&list->rows, memory);
    vcni_rows_free(&list->wide, memory);
    vcni_rows_free(&list->next_rows, memory);
    for (int i = 0; i < 2; i++) {
        vcni_particle_events *events = i ? &list->next_events : &list->events;
        vcni_snapshot *snapshot = i ? &list->moved : &list->built;
        VCNI_FREE(memory, &events->began);
        VCNI_FREE(memory, &events->ended);
        VCNI_FREE(memory, &snapshot->positions);
        VCNI_FREE(memory, &snapshot->lattice.around);
    }
    VCNI_FREE(memory, &list->next_lattice.around);
    VCNI_FREE(memory, &list->radii);
    VCNI_FREE(memory, &list->order);
    vcni_release(memory, list, sizeof *list);
}

void vcn_neighbor_list_clear(vcn_neighbor_list *list) {
    if (!list)
        return;
    list->rows.offsets.count = list->rows.neighbors.count = list->rows.longest = 0;
    list->events.began.count = list->events.ended.count = 0;
    list->is_reusable = list->was_rebuilt = false;
}

bool vcn_neighbor_list_was_rebuilt(const vcn_neighbor_list *list) {
    return list && list->was_rebuilt;
}

vcn_neighbor_rows vcn_neighbor_list_rows(const vcn_neighbor_list *list) {
    static const size_t no_offsets[1] = {0};
    if (!list || list->rows.offsets.count == 0)
        return (vcn_neighbor_rows){.offsets = no_offsets};
    const vcni_rows *rows = &list->rows;
    return (vcn_neighbor_rows){rows->offsets.items, rows->neighbors.items, vcni_row_count(rows),
                               rows->neighbors.count, rows->longest};
}

vcn_particle_pairs vcn_neighbor_list_began(const vcn_neighbor_list *list) {
    return list ? (vcn_particle_pairs){list->events.began.items, list->events.began.count}
                : (vcn_particle_pairs){NULL, 0};
}

vcn_particle_pairs vcn_neighbor_list_ended(const vcn_neighbor_list *list) {
    return list ? (vcn_particle_pairs){list->events.ended.items, list->events.ended.count}
                : (vcn_particle_pairs){NULL, 0};
}

const uint32_t *vcn_neighbor_list_order(const vcn_neighbor_list *list) {
    return list ? list->order.items : NULL;
}

size_t vcn_neighbor_list_memory(const vcn_neighbor_list *list) {
    return list ? list->settings.memory.bytes : 0;
}
