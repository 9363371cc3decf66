// Updates a neighbour list: all that can fail comes first, and leaves the last list as it is.
#include "base/float_guard.h"
#include "particles/list.h"

// Arrays that are to replace ones that are too small, once the update is sure to succeed.
typedef struct growth {
    vcni_rows rows;
    vcni_double_array positions, radii;
    vcni_u32_array order;
} growth;

typedef struct update {
    vcn_neighbor_list *list;
    vcni_particle_step step;
    bool rebuilds, has_jumps;
    double longest_pair;
    vcni_snapshot *snapshot; // The one that gets this update's particles.
    growth grown;
    size_t job_count;
} update;

static size_t particle_count(const vcni_particle_step *step) {
    return step->sets[0].count + (step->is_between ? step->sets[1].count : 0);
}

static bool reserve_copies(update *work) {
    vcn_neighbor_list *list = work->list;
    vcni_memory *memory = &list->settings.memory;
    const vcni_particle_set *sets = work->step.sets;
    size_t count = particle_count(&work->step);
    size_t radius_count = sets[0].radii || sets[1].radii ? count : 0;
    // One more than is needed, so that none is NULL.
    if (count >= SIZE_MAX / 4 || (3 * count >= work->snapshot->positions.capacity &&
                                  !VCNI_RESERVE_TIGHTLY(memory, &work->grown.positions, 3 * count + 1)))
        return false;
    if (!work->rebuilds)
        return true;
    return (radius_count < list->radii.capacity ||
            VCNI_RESERVE_TIGHTLY(memory, &work->grown.radii, radius_count + 1)) &&
           (sets[0].count < list->order.capacity ||
            VCNI_RESERVE_TIGHTLY(memory, &work->grown.order, sets[0].count + 1));
}

static bool make_room(vcni_rows *rows, size_t row_count, size_t pair_count, vcni_memory *memory) {
    rows->offsets.count = rows->neighbors.count = 0;
    return VCNI_RESERVE_TIGHTLY(memory, &rows->offsets, row_count + 1) &&
           VCNI_RESERVE(memory, &rows->neighbors, pair_count + 1);
}

// Whether the rows are made beside the last ones, and then change places with them.
static bool has_two_lists(const vcni_particle_settings *settings) {
    return settings->has_events || (settings->is_exact && settings->skin > 0);
}

static bool make_next_rows(update *work) {
    vcn_neighbor_list *list = work->list;
    vcni_particle_settings *settings = &list->settings;
    size_t row_count = work->step.sets[0].count;
    vcni_rows *found = settings->skin > 0 ? &list->wide : &list->next_rows;
    if (work->rebuilds) {
        list->is_reusable = false;
        if (!make_room(found, row_count, (size_t)list->search.totals.pair_count, &settings->memory))
            return false;
        vcni_particle_search_fill(&list->search, found);
    }
    if (found == &list->wide) {
        if (!make_room(&list->next_rows, row_count, found->neighbors.count, &settings->memory))
            return false;
        bool was_small = !work->rebuilds && list->built.lattice.is_small;
        vcni_keep_exact_pairs(settings, &work->step, found, was_small, &list->next_rows);
    }
    return !settings->has_events || vcni_find_particle_events(settings, &list->rows, &list->next_rows,
                                                              work->step.is_between, &list->next_events);
}

static void copy_job(void *argument, size_t job) {
    const update *work = argument;
    vcn_neighbor_list *list = work->list;
    for (size_t side = 0; side < vcni_set_count(&work->step); side++) {
        const vcni_particle_set set = work->step.sets[side];
        size_t base = side ? work->step.sets[0].count : 0;
        size_t first = vcni_job_start(set.count, job, work->job_count);
        size_t end = vcni_job_start(set.count, job + 1, work->job_count);
        double *positions = work->snapshot->positions.items + 3 * base;
        for (size_t i = first; i < end; i++)
            vcni_particle_position(&set, i, positions + 3 * i);
        for (size_t i = first; i < end && work->rebuilds && set.radii; i++)
            list->radii.items[base + i] = vcni_particle_radius(&set, i);
        if (work->rebuilds && side == 0 && first < end)
            memcpy(list->order.items + first, list->search.trees[0].ids.items + first,
                   (end - first) * sizeof(uint32_t));
    }
}

static void swap_bytes(void *a, void *b, size_t size) {
    unsigned char kept[sizeof(vcni_lattice)];
    memcpy(kept, a, size);
    memcpy(a, b, size);
    memcpy(b, kept, size);
}

// What is replaced goes to `work->grown`, to be freed.
static void publish(update *work) {
    vcn_neighbor_list *list = work->list;
    growth *grown = &work->grown;
    if (has_two_lists(&list->settings)) {
        swap_bytes(&list->rows, &list->next_rows, sizeof list->rows);
        swap_bytes(&list->events, &list->next_events, sizeof list->events);
    } else if (work->rebuilds) {
        vcni_rows_take(&list->rows, &grown->rows, &list->settings.memory);
        vcni_particle_search_fill(&list->search, &list->rows);
    }
    if (grown->positions.items)
        swap_bytes(&work->snapshot->positions, &grown->positions, sizeof grown->positions);
    if (grown->radii.items)
        swap_bytes(&list->radii, &grown->radii, sizeof grown->radii);
    if (grown->order.items)
        swap_bytes(&list->order, &grown->order, sizeof grown->order);
    const vcni_particle_set *sets = work->step.sets;
    work->job_count = vcni_job_count(&list->settings.tasks, vcni_max_size(sets[0].count, sets[1].count),
                                     VCNI_PARTICLE_GRAIN);
    vcni_run_jobs(&list->settings.tasks, copy_job, work, work->job_count);
    swap_bytes(&work->snapshot->lattice, &list->next_lattice, sizeof list->next_lattice);
    for (size_t side = 0; side < 2 && work->rebuilds; side++) {
        list->counts[side] = sets[side].count;
        list->has_radii[side] = sets[side].radii != NULL;
    }
    list->is_between = work->step.is_between;
    list->was_rebuilt = work->rebuilds;
    list->has_jumps = work->has_jumps && !work->rebuilds;
    double reach = (work->step.spreads[0].greatest_radius + work->step.spreads[1].greatest_radius) +
                   list->settings.cutoff;
    list->longest_pair = list->settings.is_exact ? reach
                         : work->rebuilds        ? reach + list->settings.skin
                                                 : work->longest_pair;
    list->is_reusable = list->settings.skin > 0;
}

static bool prepare(update *work) {
    vcn_neighbor_list *list = work->list;
    if (!reserve_copies(work))
        return false;
    if (has_two_lists(&list->settings))
        return make_next_rows(work);
    return !work->rebuilds ||
           vcni_rows_prepare(&list->rows, &work->grown.rows, work->step.sets[0].count,
                             (size_t)list->search.totals.pair_count, &list->settings.memory);
}

// A list with a skin has two snapshots. A search may work in one of them, unless reading needs both.
static vcni_words give_up_spare_snapshot(const update *work) {
    vcn_neighbor_list *list = work->list;
    if (list->settings.skin == 0 || (!list->was_rebuilt && vcni_needs_built_to_read(list)))
        return (vcni_words){NULL, 0};
    list->is_reusable &= list->was_rebuilt;
    vcni_double_array *spare = list->was_rebuilt ? &list->moved.positions : &list->built.positions;
    size_t count = particle_count(&work->step);
    if (count >= SIZE_MAX / 4 || !VCNI_RESERVE_TIGHTLY(&list->settings.memory, spare, 3 * count + 1))
        return (vcni_words){NULL, 0};
    return (vcni_words){(void *)spare->items, 2 * spare->capacity};
}

static vcn_status update_list(vcn_neighbor_list *list, const vcn_particles *particles,
                              const vcn_particles *others, const vcn_cell *cell, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, update_list(list, particles, others, cell, error));
    if (!list || !particles)
        return vcni_fail_null(error, list ? "particles" : "list");
    update work = {.list = list};
    vcn_status status = vcni_particle_step_begin(&work.step, &list->settings, particles, others, cell,
                                                 &list->next_lattice, error);
    if (status != VCN_OK)
        return status;
    work.rebuilds = !vcni_skin_holds(list, &work.step, &work.has_jumps, &work.longest_pair);
    work.snapshot = work.rebuilds ? &list->built : &list->moved;
    if (work.rebuilds)
        status = vcni_particle_search_count(&list->search, &work.step, &list->settings,
                                            give_up_spare_snapshot(&work), error);
    if (status == VCN_OK && !prepare(&work))
        status = vcni_fail_memory(error);
    if (status == VCN_OK)
        publish(&work);
    vcni_memory *memory = &list->settings.memory;
    vcni_rows_free(&work.grown.rows, memory);
    VCNI_FREE(memory, &work.grown.positions);
    VCNI_FREE(memory, &work.grown.radii);
    VCNI_FREE(memory, &work.grown.order);
    if (status == VCN_OK && work.rebuilds)
        vcni_particle_search_end(&list->search, memory);
    return status;
}

vcn_status vcn_neighbor_list_update(vcn_neighbor_list *list, const vcn_particles *particles,
                                    const vcn_cell *cell, vcn_error *error) {
    return update_list(list, particles, NULL, cell, error);
}

vcn_status vcn_neighbor_list_update_between(vcn_neighbor_list *list, const vcn_particles *particles,
                                            const vcn_particles *others, const vcn_cell *cell,
                                            vcn_error *error) {
    return others ? update_list(list, particles, others, cell, error) : vcni_fail_null(error, "others");
}
