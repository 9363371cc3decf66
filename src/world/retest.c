// Finds the events of a search of everything without sorting its pairs: a pair began if its boxes did not
// overlap before, and one of the last update's ended if its boxes do not overlap now.
//
// Both lists are in the order in which the cells were swept, so each box is fetched about once. Only the
// events are sorted, and the list of all pairs is a view, as with the store.
#include "world/broad_phase.h"

#include "world/kernels.h"

enum { PAIRS_PER_UNIT = 1024, UNITS_PER_JOB = 2 };

typedef struct collect_jobs {
    const vcni_search *search;
    uint64_t *pairs;
    size_t starts[VCNI_MAX_JOBS];
} collect_jobs;

static void collect_job(void *argument, size_t sink) {
    const collect_jobs *jobs = argument;
    const vcni_u64_array *found = &jobs->search->sinks[sink].keys;
    if (found->count)
        memcpy(jobs->pairs + jobs->starts[sink], found->items, found->count * sizeof *found->items);
}

static bool collect(vcni_broad_phase *broad, vcni_u64_array *pairs) {
    vcni_search *search = &broad->search;
    pairs->count = 0;
    if (search->sink_count == 1 && !search->has_grown && pairs->capacity >= search->sinks[0].keys.count) {
        vcni_u64_array held = *pairs;
        *pairs = search->sinks[0].keys;
        search->sinks[0].keys = held;
        return true;
    }
    if (!VCNI_RESIZE(&broad->settings->memory, pairs, vcni_search_count(search)))
        return false;
    collect_jobs jobs = {search, pairs->items, {0}};
    for (size_t sink = 1; sink < search->sink_count; sink++)
        jobs.starts[sink] = jobs.starts[sink - 1] + search->sinks[sink - 1].keys.count;
    vcni_run_jobs(&broad->settings->tasks, collect_job, &jobs, search->sink_count);
    return vcni_search_refit(&broad->search);
}

static bool take_from_view(vcni_broad_phase *broad) {
    const vcni_pair_array *view = &broad->lists->pairs;
    if (!VCNI_RESIZE(&broad->settings->memory, &broad->unsorted, view->count))
        return false;
    for (size_t i = 0; i < view->count; i++)
        broad->unsorted.items[i] = vcni_join_slots(vcni_slot_of(broad->bodies, view->items[i].a),
                                                   vcni_slot_of(broad->bodies, view->items[i].b));
    broad->has_unsorted = true;
    return true;
}

void vcni_unsort_store(vcni_broad_phase *broad) {
    vcni_store *store = &broad->store;
    vcni_u64_array *pairs = &broad->unsorted;
    if (!store->is_active || !VCNI_RESERVE(&broad->settings->memory, pairs, broad->lists->pair_count))
        return;
    for (size_t index = 0; index < store->pages.count; index++) {
        uint32_t ends[2][VCNI_PAGE_PAIRS];
        size_t count = vcni_page_list(store->pages.items[index], VCNI_TOUCHING, ends);
        if (count)
            broad->settings->kernels->join_slots(pairs->items + pairs->count, ends[0], ends[1], count);
        pairs->count += count;
    }
    broad->has_unsorted = true;
    vcni_store_clear(store);
}

typedef struct retest_units {
    const vcni_world_kernels *kernels;
    const vcni_u64_array *pairs;
    const vcn_box *boxes;
    bool is_far;
} retest_units;

static void retest_unit(void *context, size_t job, size_t unit, vcni_pair_sink *sink) {
    (void)job;
    const retest_units *units = context;
    uint32_t first[PAIRS_PER_UNIT];
    uint32_t second[PAIRS_PER_UNIT];
    size_t begin = unit * PAIRS_PER_UNIT;
    size_t count = vcni_min_size(units->pairs->count - begin, PAIRS_PER_UNIT);
    count = units->kernels->keep_apart(units->pairs->items + begin, count, units->boxes, units->is_far, first,
                                       second);
    vcni_sink_add_pairs(sink, first, second, count);
}

// Swaps the boxes of the renewed bodies with those in `moves`.
static void swap_renewed(const vcni_broad_phase *broad, vcn_box *boxes) {
    for (size_t i = 0; i < broad->moves.count; i++) {
        vcni_item_move *held = &broad->moves.items[i];
        vcn_box box = boxes[held->item];
        boxes[held->item] = held->box;
        held->box = box;
    }
}

// All the pairs of a renewed body are events, so for the time of the test its box is empty.
static bool list_apart(vcni_broad_phase *broad, const vcni_u64_array *pairs, vcn_box *boxes,
                       vcni_pair_array *events) {
    vcni_search_begin(&broad->search, VCNI_ALL_PAIRS, SIZE_MAX);
    swap_renewed(broad, boxes);
    vcn_status status = vcni_search_run_evenly(&broad->search, retest_unit,
                                               &(retest_units){broad->settings->kernels, pairs, boxes,
                                                               broad->bodies->slot_count > VCNI_CACHED_BOXES},
                                               vcni_divide_up(pairs->count, PAIRS_PER_UNIT), UNITS_PER_JOB);
    swap_renewed(broad, boxes);
    return status == VCN_OK && vcni_search_sort(&broad->search, events);
}

static bool list_renewed(vcni_broad_phase *broad) {
    broad->moves.count = 0;
    if (broad->census.renewed == 0)
        return true;
    if (!VCNI_RESERVE(&broad->settings->memory, &broad->moves, broad->census.renewed))
        return false;
    VCNI_FOR_DIRTY (word, broad->bodies)
        for (uint64_t slots = broad->proxies.flags[word][VCNI_RENEWED]; slots;)
            broad->moves.items[broad->moves.count++] =
                (vcni_item_move){VCNI_EMPTY_BOX, vcni_bit_take(&slots, word)};
    return true;
}

bool vcni_can_retest(const vcni_broad_phase *broad) {
    const vcni_bodies *bodies = broad->bodies;
    return !bodies->was_flushed && vcni_queue_keeps_all_boxes(bodies) &&
           !vcni_lists_carry_over(broad->lists, broad->settings);
}

vcn_status vcni_retest(vcni_broad_phase *broad) {
    vcni_bodies *bodies = broad->bodies;
    vcni_events *events = &broad->lists->next_events;
    vcni_u64_array *found = &broad->keys;
    if (!collect(broad, found) || !(broad->has_unsorted || take_from_view(broad)) || !list_renewed(broad) ||
        !list_apart(broad, found, bodies->queued_boxes, &events->began) ||
        !list_apart(broad, &broad->unsorted, bodies->boxes, &events->ended))
        return VCN_ERROR_MEMORY;
    if (broad->census.renewed)
        vcni_cancel_lasting_pairs(events, bodies);
    vcn_status status = vcni_lists_publish_events(broad->lists, broad->settings);
    if (status != VCN_OK)
        return status;
    vcni_u64_array held = broad->unsorted;
    broad->unsorted = *found;
    *found = held;
    return VCN_OK;
}

void vcni_list_unsorted(const vcni_broad_phase *broad, vcni_key_format format, uint64_t *keys) {
    const vcni_u64_array *pairs = &broad->unsorted;
    for (size_t begin = 0; begin < pairs->count; begin += PAIRS_PER_UNIT) {
        uint32_t first[PAIRS_PER_UNIT];
        uint32_t second[PAIRS_PER_UNIT];
        size_t count = vcni_min_size(pairs->count - begin, PAIRS_PER_UNIT);
        for (size_t i = 0; i < count; i++) {
            first[i] = vcni_first_slot(pairs->items[begin + i]);
            second[i] = vcni_second_slot(pairs->items[begin + i]);
        }
        broad->settings->kernels->make_keys(keys + begin, first, second, count, broad->bodies, format);
    }
}
