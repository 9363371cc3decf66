// An update through the pair store. It visits only the candidates of changed bodies, and sorts only the
// events.
//
// Pairs become touching, or cease to be, in the last step. Until then a failure finds the last update's pairs
// in the store.
#include "world/broad_phase.h"

#include "world/kernels.h"

enum { BODIES_PER_UNIT = 64, PAGES_PER_JOB = 2, FLIPS_PER_UNIT = 512 };

// Numbers that the kernels hand over in a sink.
#define FOR_NUMBERS(number, search)                                                                          \
    for (const vcni_pair_sink *sink = (search)->sinks; sink < (search)->sinks + (search)->sink_count;        \
         sink++)                                                                                             \
        for (const uint64_t *(number) = sink->keys.items, *end = vcni_sink_end(sink); (number) != end;       \
             (number)++)

typedef struct walk_units {
    const vcni_broad_phase *broad;
    const vcni_u32_array *bodies;
    vcni_edges_fn *check;
} walk_units;

static void walk_unit(void *context, size_t job, size_t unit, vcni_pair_sink *sink) {
    (void)job;
    const walk_units *units = context;
    size_t first = unit * BODIES_PER_UNIT;
    vcni_walk walk = vcni_walk_of(&units->broad->store, units->bodies->items + first,
                                  vcni_min_size(units->bodies->count - first, BODIES_PER_UNIT));
    uint32_t edges[VCNI_WALK_BATCH];
    uint64_t found[VCNI_WALK_BATCH];
    for (size_t count; (count = vcni_walk_on(&walk, edges)) > 0;)
        vcni_sink_add_numbers(sink, found,
                              units->check(&units->broad->store, units->broad->bodies, edges, count, found));
}

static vcn_status walk_bodies(vcni_broad_phase *broad, const vcni_u32_array *bodies, vcni_edges_fn *check) {
    vcni_search_begin(&broad->search, VCNI_ALL_OVERLAPS, SIZE_MAX);
    return vcni_search_run_evenly(&broad->search, walk_unit, &(walk_units){broad, bodies, check},
                                  vcni_divide_up(bodies->count, BODIES_PER_UNIT), 1);
}

static bool reserve_flips(vcni_broad_phase *broad) {
    return VCNI_RESERVE(&broad->settings->memory, &broad->flips,
                        broad->flips.count + vcni_search_count(&broad->search));
}

// Watches the candidates of `bodies`, and drops those whose fat boxes are apart.
static vcn_status review(vcni_broad_phase *broad, const vcni_u32_array *bodies) {
    vcni_store *store = &broad->store;
    vcn_status status = walk_bodies(broad, bodies, broad->settings->kernels->review_edges);
    if (status != VCN_OK || !reserve_flips(broad))
        return VCN_ERROR_MEMORY;
    FOR_NUMBERS (number, &broad->search) {
        uint32_t slot = (uint32_t)*number;
        if (!(*number & VCNI_FAT_BOXES_APART)) {
            vcni_pair_set(store, VCNI_WATCHED, slot, true);
        } else if (vcni_pair_is(store, VCNI_LINKED, slot)) {
            vcni_store_unlink(store, slot);
            if (vcni_pair_is(store, VCNI_OVERLAPPING, slot))
                broad->flips.items[broad->flips.count++] = slot;
            vcni_pair_set(store, VCNI_OVERLAPPING, slot, false);
        }
    }
    return VCN_OK;
}

// The search tells a new candidate by the fat boxes of the last update, so they are replaced after it.
vcn_status vcni_store_find_candidates(vcni_broad_phase *broad, size_t limit, size_t most_rejected) {
    vcn_box *fat_boxes = broad->proxies.fat_boxes;
    for (size_t i = 0; i < broad->renewed.count; i++)
        fat_boxes[broad->renewed.items[i]] = VCNI_EMPTY_BOX;
    vcn_status status = review(broad, &broad->renewed);
    if (status != VCN_OK)
        return status;

    vcni_search *search = &broad->search;
    vcni_search_begin(search, VCNI_NEW_CANDIDATES,
                      limit - vcni_min_size(limit, broad->store.counts[VCNI_LINKED]));
    search->most_rejected = most_rejected;
    status = vcni_forest_search_moves(&broad->forest, search, &broad->moves);
    if (status != VCN_OK)
        return status;
    for (size_t i = 0; i < broad->moves.count; i++)
        fat_boxes[broad->moves.items[i].item] = broad->moves.items[i].box;
    return vcni_store_add(&broad->store, search) ? review(broad, &broad->reviewed) : VCN_ERROR_MEMORY;
}

static void test_page_unit(void *context, size_t job, size_t index, vcni_pair_sink *sink) {
    (void)job;
    const vcni_broad_phase *broad = context;
    uint64_t flips[VCNI_PAGE_PAIRS];
    size_t count = broad->settings->kernels->test_watched(&broad->store, broad->bodies, index, flips);
    vcni_sink_add_numbers(sink, flips, count);
}

static vcn_status test_candidates(vcni_broad_phase *broad, bool of_changed) {
    vcni_store *store = &broad->store;
    vcni_search_begin(&broad->search, VCNI_ALL_OVERLAPS, SIZE_MAX);
    size_t pages = store->counts[VCNI_WATCHED] ? store->pages.count : 0;
    // The newest pages may hold most of the watched candidates, so jobs are small unless there is little to
    // share.
    size_t grain =
        store->counts[VCNI_WATCHED] < (size_t)2 * PAGES_PER_JOB * VCNI_PAGE_PAIRS ? pages + 1 : PAGES_PER_JOB;
    vcn_status status = of_changed
                            ? walk_bodies(broad, &broad->changed, broad->settings->kernels->test_edges)
                            : vcni_search_run_evenly(&broad->search, test_page_unit, broad, pages, grain);
    if (status != VCN_OK || !reserve_flips(broad))
        return VCN_ERROR_MEMORY;
    uint32_t *flips = broad->flips.items;
    size_t first = broad->flips.count;
    size_t count = first;
    FOR_NUMBERS (number, &broad->search) {
        flips[count++] = (uint32_t)*number;
    }
    if (count > first)
        vcni_store_flip(store, VCNI_OVERLAPPING, flips + first, count - first);
    broad->flips.count = count;
    return VCN_OK;
}

typedef struct event_units {
    const vcni_broad_phase *broad;
    bool were_touching;
} event_units;

static void events_unit(void *context, size_t job, size_t unit, vcni_pair_sink *sink) {
    (void)job;
    const event_units *units = context;
    const vcni_store *store = &units->broad->store;
    const vcni_u32_array *flips = &units->broad->flips;
    uint32_t ends[2][FLIPS_PER_UNIT];
    size_t begin = unit * FLIPS_PER_UNIT;
    size_t end = vcni_min_size(begin + FLIPS_PER_UNIT, flips->count);
    // The flags lie closer together than the bodies, so they sift first.
    uint32_t slots[FLIPS_PER_UNIT];
    size_t count = 0;
    for (size_t i = begin; i < end; i++) {
        slots[count] = flips->items[i];
        count += vcni_pair_is(store, VCNI_TOUCHING, flips->items[i]) == units->were_touching;
    }
    for (size_t i = 0; i < count; i++) {
        // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): it loses track of the count
        const uint32_t *bodies = &vcni_page_of(store, slots[i])->bodies[2 * slots[i] % VCNI_PAGE_EDGES];
        ends[0][i] = bodies[0];
        ends[1][i] = bodies[1];
    }
    vcni_sink_add_pairs(sink, ends[0], ends[1], count);
}

static bool list_events(vcni_broad_phase *broad, bool were_touching, vcni_pair_array *events) {
    vcni_search_begin(&broad->search, VCNI_ALL_PAIRS, SIZE_MAX);
    return vcni_search_run_evenly(&broad->search, events_unit, &(event_units){broad, were_touching},
                                  vcni_divide_up(broad->flips.count, FLIPS_PER_UNIT), 2) == VCN_OK &&
           vcni_search_sort(&broad->search, events);
}

static bool omits_pairs(const vcni_store *store) {
    return store->counts[VCNI_OVERLAPPING] != store->counts[VCNI_TOUCHING];
}

vcn_status vcni_store_step(vcni_broad_phase *broad, bool of_changed) {
    vcni_store *store = &broad->store;
    vcni_lists *lists = broad->lists;
    vcn_status status = test_candidates(broad, of_changed);
    // Once a world has asked, its lists of what it asked about must stay current.
    if (status == VCN_OK && (vcni_lists_carry_over(lists, broad->settings) || store->asked_bodies.count))
        status = vcni_store_ask_narrow_phase(broad);
    if (status != VCN_OK)
        return status;
    if (!list_events(broad, false, &lists->next_events.began) ||
        !list_events(broad, true, &lists->next_events.ended))
        return VCN_ERROR_MEMORY;
    if (broad->renewed.count)
        vcni_cancel_lasting_pairs(&lists->next_events, broad->bodies);
    status = vcni_lists_publish_events(lists, broad->settings);
    if (status != VCN_OK)
        return status;
    vcni_store_flip(store, VCNI_TOUCHING, broad->flips.items, broad->flips.count);
    store->held_count = 0;
    lists->omits_pairs = omits_pairs(store);
    return VCN_OK;
}

// Tests the page's candidates, lists those that overlap, and stops watching those between calm bodies.
static void fill_page_unit(void *context, size_t job, size_t index, vcni_pair_sink *sink) {
    (void)job;
    const vcni_broad_phase *broad = context;
    vcni_page *page = broad->store.pages.items[index];
    bool are_all_active =
        broad->census.changed_dynamic == vcni_member_count(broad->bodies, false) && !broad->census.renewed;
    broad->settings->kernels->test_linked(page, broad->bodies);
    for (size_t word = 0; !are_all_active && word < VCNI_PAGE_WORDS; word++) {
        uint64_t watched = 0;
        for (uint64_t slots = page->flags[VCNI_LINKED][word]; slots;) {
            size_t slot = vcni_bit_take(&slots, word);
            watched |= ((uint64_t)vcni_proxy_is(&broad->proxies, VCNI_ACTIVE, page->bodies[2 * slot]) |
                        (uint64_t)vcni_proxy_is(&broad->proxies, VCNI_ACTIVE, page->bodies[2 * slot + 1]))
                       << slot % 64;
        }
        page->flags[VCNI_WATCHED][word] = watched;
    }
    uint32_t ends[2][VCNI_PAGE_PAIRS];
    size_t count = vcni_page_list(page, VCNI_OVERLAPPING, ends);
    vcni_sink_add_pairs(sink, ends[0], ends[1], count);
}

// The pairs are those that overlap, unless the list has fewer.
static void mark_touching(vcni_store *store, const vcni_bodies *bodies, vcn_pairs pairs, bool are_fewer) {
    memset(store->counts, 0, sizeof store->counts);
    for (size_t index = 0; index < store->pages.count; index++) {
        vcni_page *page = store->pages.items[index];
        for (size_t word = 0; word < VCNI_PAGE_WORDS; word++) {
            uint64_t *touching = &page->flags[VCNI_TOUCHING][word];
            *touching = page->flags[VCNI_OVERLAPPING][word];
            for (uint64_t slots = are_fewer ? *touching : 0; slots;) {
                uint32_t slot = vcni_bit_take(&slots, index * VCNI_PAGE_WORDS + word);
                vcni_bit_assign(touching, slot % 64,
                                vcni_pairs_contain(pairs, vcni_stored_pair(store, bodies, slot)));
            }
            for (int flag = 0; flag < VCNI_ASKED; flag++)
                store->counts[flag] += vcni_count_bits(page->flags[flag][word]);
        }
    }
}

vcn_status vcni_store_fill(vcni_broad_phase *broad, bool retests) {
    vcni_store *store = &broad->store;
    vcni_search *search = &broad->search;
    vcni_lists *lists = broad->lists;
    if (!vcni_store_add(store, search))
        return VCN_ERROR_MEMORY;
    vcni_search_begin(search, retests ? VCNI_ALL_OVERLAPS : VCNI_ALL_PAIRS, SIZE_MAX);
    if (vcni_search_run_evenly(search, fill_page_unit, broad, store->pages.count, PAGES_PER_JOB) != VCN_OK)
        return VCN_ERROR_MEMORY;
    size_t overlapping = vcni_search_count(search);
    vcn_status status = retests ? vcni_retest(broad) : vcni_sort_and_compare(broad);
    if (status != VCN_OK)
        return status;
    broad->has_unsorted = false;
    broad->unsorted.count = 0;
    mark_touching(store, broad->bodies, vcni_pairs_of(&lists->pairs), lists->pair_count != overlapping);
    lists->omits_pairs = omits_pairs(store);
    return VCN_OK;
}
