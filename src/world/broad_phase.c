// The steps of a flush and of an update in a world with a broad phase.
#include "world/broad_phase.h"

#include "world/store/slack.h"

vcni_broad_phase *vcni_broad_phase_create(vcni_settings *settings, vcni_bodies *bodies, vcni_lists *lists) {
    vcni_broad_phase *broad = vcni_allocate(&settings->memory, sizeof *broad);
    if (!broad)
        return NULL;
    memset(broad, 0, sizeof *broad);
    broad->settings = broad->search.settings = settings;
    broad->search.bodies = broad->bodies = bodies;
    broad->search.proxies = broad->store.proxies = &broad->proxies;
    broad->lists = lists;
    if (vcni_forest_init(&broad->forest, settings, bodies, &broad->proxies))
        return broad;
    vcni_broad_phase_destroy(broad);
    return NULL;
}

static void free_sort_scratch(vcni_broad_phase *broad) {
    vcni_memory *memory = &broad->settings->memory;
    VCNI_FREE(memory, &broad->lists->found);
    VCNI_FREE(memory, &broad->lists->scratch);
    for (size_t job = 0; job < VCNI_MAX_JOBS; job++)
        vcni_events_free(&broad->event_parts[job], memory);
}

// What a search of everything needs and a step of the store does not. The hash must have packed its tree.
static void free_search_scratch(vcni_broad_phase *broad) {
    vcni_forest_free_scratch(&broad->forest);
    vcni_search_free(&broad->search);
    free_sort_scratch(broad);
}

static void free_step_scratch(vcni_broad_phase *broad) {
    vcni_memory *memory = &broad->settings->memory;
    VCNI_FREE(memory, &broad->moves);
    VCNI_FREE(memory, &broad->renewed);
    VCNI_FREE(memory, &broad->reviewed);
    VCNI_FREE(memory, &broad->changed);
    VCNI_FREE(memory, &broad->flips);
    VCNI_FREE(memory, &broad->keys);
}

void vcni_broad_phase_destroy(vcni_broad_phase *broad) {
    if (!broad)
        return;
    vcni_memory *memory = &broad->settings->memory;
    free_search_scratch(broad);
    free_step_scratch(broad);
    VCNI_FREE(memory, &broad->unsorted);
    vcni_forest_free(&broad->forest);
    vcni_store_free(&broad->store, memory);
    vcni_proxies_free(&broad->proxies, memory);
    vcni_release(memory, broad, sizeof *broad);
}

void vcni_broad_phase_write_view(const vcni_broad_phase *broad) {
    vcni_lists *lists = broad->lists;
    if (!vcni_lazy_begin(&lists->view))
        return;
    if (lists->is_one_behind) {
        vcni_pairs_patch(&lists->pairs, vcni_pairs_of(&lists->events.ended),
                         vcni_pairs_of(&lists->events.began));
    } else {
        vcni_key_format format = vcni_key_format_of(broad->bodies);
        uint64_t *keys = (void *)lists->pairs.items;
        if (broad->has_unsorted)
            vcni_list_unsorted(broad, format, keys);
        else
            vcni_store_list_touching(&broad->store, broad->settings, broad->bodies, format, keys);
        vcni_sort_keys_in_place(broad->settings, format, keys, lists->pair_count);
        lists->pairs.count = lists->pair_count;
    }
    vcni_lazy_end(&lists->view);
}

// The list takes over as the one record of the pairs.
static void leave_store(vcni_broad_phase *broad) {
    if (!broad->store.is_active)
        return;
    vcni_broad_phase_write_view(broad);
    vcni_store_clear(&broad->store);
}

static void leave_unsorted(vcni_broad_phase *broad) {
    if (broad->has_unsorted)
        vcni_broad_phase_write_view(broad);
    broad->has_unsorted = false;
    broad->unsorted.count = 0;
}

static vcn_status fail(vcni_broad_phase *broad, vcn_status status) {
    leave_store(broad);
    vcni_forest_discard(&broad->forest);
    return status;
}

static vcni_situation situation_of(const vcni_broad_phase *broad) {
    return (vcni_situation){&broad->forest,
                            &broad->store,
                            &broad->census,
                            broad->lists->pair_count,
                            broad->lists->events.began.count + broad->lists->events.ended.count,
                            broad->has_unsorted};
}

// Brings the static trees up to date, and the dynamic ones if `edits_dynamic`. `moves` has the changes.
static bool edit_trees(vcni_broad_phase *broad, bool edits_dynamic) {
    vcni_forest *forest = &broad->forest;
    const vcni_bodies *bodies = broad->bodies;
    bool builds_static = forest->state.is_lost || 2 * broad->census.escaped[1] > bodies->static_count;
    const bool edits[2] = {edits_dynamic, !builds_static};
    if (!forest->state.is_lost && (edits_dynamic || broad->census.renewed))
        vcni_forest_remove_departed(forest, edits);
    if (forest->state.is_lost || broad->census.renewed)
        vcni_forest_assign(forest);
    forest->is_hash_current = false;
    return vcni_forest_place(forest, &broad->moves, edits) &&
           (!builds_static || vcni_forest_build(forest, true, bodies->boxes));
}

// Builds the dynamic trees anew, and with a `search` finds all pairs. Fails as a search does.
static vcn_status rebuild(vcni_broad_phase *broad, const vcn_box *boxes, vcni_search *search,
                          vcni_setback *setback) {
    vcni_forest *forest = &broad->forest;
    bool hashes = vcni_strategy_may_hash(&broad->strategy, broad->settings);
    vcn_status status = VCN_OK;
    if (hashes)
        status = vcni_forest_hash(forest, boxes, search, setback);
    else if (!vcni_forest_build(forest, false, boxes))
        status = VCN_ERROR_MEMORY;
    if (status != VCN_OK)
        return status;
    forest->state.is_lost = false;
    vcni_forest_summarize(forest);
    if (!search)
        return VCN_OK;
    broad->strategy.method = hashes ? VCN_METHOD_HASH : VCN_METHOD_TREE;
    broad->strategy.cell_size = forest->is_hash_current ? forest->hash.grid.cell_size : 0;
    broad->strategy.searched_count = vcni_member_count(broad->bodies, false);
    status = vcni_forest_search_all(forest, search, hashes);
    *setback = search->setback;
    return status;
}

// Makes sure that the next search will not give up for the same reason.
static void mend(vcni_broad_phase *broad, vcni_setback setback) {
    if (setback == VCNI_CELLS_FAIL)
        vcni_strategy_pause(&broad->strategy, VCNI_PAUSE_HASH);
    else if (setback == VCNI_GROUPS_CROWD)
        vcni_strategy_pause(&broad->strategy, VCNI_PAUSE_GROUP_SWEEP);
    else if (!vcni_forest_partition(&broad->forest, &broad->search))
        vcni_strategy_pause(&broad->strategy, VCNI_PAUSE_PARTITIONS);
}

// The store needs the static boxes of the last update, and is filled too often to copy them all each time.
static void note_static_boxes(vcni_broad_phase *broad, bool of_all) {
    const vcni_bodies *bodies = broad->bodies;
    for (size_t word = 0; (of_all || broad->census.moved_proxies[1]) && word < bodies->word_count; word++) {
        const uint64_t *flags = bodies->flags[word];
        for (uint64_t slots = flags[VCNI_STATIC] & (of_all ? UINT64_MAX : flags[VCNI_CHANGED]); slots;) {
            uint32_t slot = vcni_bit_take(&slots, word);
            broad->proxies.fat_boxes[slot] = bodies->boxes[slot];
        }
    }
}

static bool renew_static_trees(vcni_broad_phase *broad, bool is_update) {
    broad->moves.count = 0;
    if (broad->forest.state.is_lost)
        broad->has_static_boxes = false;
    else if (!vcni_list_escapes(broad, is_update, true))
        return false;
    return edit_trees(broad, false);
}

// One try at all pairs, or at all candidates.
static vcn_status try_search(vcni_broad_phase *broad, vcni_approach approach, vcni_setback *setback) {
    bool fills_store = approach == VCNI_FILL_STORE;
    const vcni_bodies *bodies = broad->bodies;
    vcni_situation now = situation_of(broad);
    size_t dynamic_count = vcni_member_count(bodies, false);
    if (fills_store) {
        vcni_fatten_all(broad, &broad->strategy.rule);
        vcni_search_begin(&broad->search, VCNI_ALL_OVERLAPS, vcni_strategy_store_limit(&now));
    } else {
        bool carries_over = broad->census.changed_dynamic < dynamic_count &&
                            vcni_lists_carry_over(broad->lists, broad->settings);
        vcni_proxies_make_tight(&broad->proxies);
        vcni_search_begin(&broad->search,
                          approach == VCNI_RETEST_ALL ? VCNI_ALL_OVERLAPS
                          : carries_over              ? VCNI_CHANGED_PAIRS
                                                      : VCNI_ALL_PAIRS,
                          broad->settings->max_pairs);
    }
    broad->search.most_rejected = vcni_strategy_most_rejected(&broad->strategy, dynamic_count, false);
    broad->search.may_sweep_groups = !vcni_is_paused(&broad->strategy, VCNI_PAUSE_GROUP_SWEEP);
    return rebuild(broad, fills_store ? broad->proxies.fat_boxes : bodies->boxes, &broad->search, setback);
}

vcn_status vcni_sort_and_compare(vcni_broad_phase *broad) {
    if (!vcni_search_sort(&broad->search, &broad->lists->found))
        return VCN_ERROR_MEMORY;
    return vcni_lists_publish_found(broad->lists, broad->settings, broad->bodies, broad->event_parts,
                                    broad->census.changed_dynamic == vcni_member_count(broad->bodies, false));
}

static vcn_status publish_search(vcni_broad_phase *broad, vcni_approach approach, bool retests) {
    broad->has_idle_memory |= approach != broad->approach || approach == VCNI_FILL_STORE;
    broad->approach = approach;
    if (approach == VCNI_FILL_STORE || broad->has_static_boxes)
        note_static_boxes(broad, !broad->has_static_boxes);
    if (approach == VCNI_FILL_STORE) {
        broad->has_static_boxes = true;
        vcni_forest_find_places(&broad->forest);
        return vcni_store_fill(broad, retests);
    }
    return retests ? vcni_retest(broad) : vcni_sort_and_compare(broad);
}

// The static trees must be up to date, unless the forest is lost.
static vcn_status search_all(vcni_broad_phase *broad, vcni_approach approach) {
    bool retests = approach != VCNI_SORT_ALL && broad->lists->pair_count && vcni_can_retest(broad);
    if (approach == VCNI_RETEST_ALL && !retests)
        approach = VCNI_SORT_ALL;
    if (retests)
        vcni_unsort_store(broad);
    else
        leave_unsorted(broad);
    leave_store(broad);
    for (;;) {
        if (broad->forest.state.is_lost && !renew_static_trees(broad, true))
            return VCN_ERROR_MEMORY;
        vcni_setback setback = VCNI_NO_SETBACK;
        vcn_status status = try_search(broad, approach, &setback);
        if (setback) {
            mend(broad, setback);
        } else if (status == VCN_ERROR_LIMIT && approach == VCNI_FILL_STORE) {
            // The limit is on exact pairs, so fat boxes must not be what breaks it.
            vcni_strategy_pause(&broad->strategy, VCNI_PAUSE_STORE);
            approach = retests ? VCNI_RETEST_ALL : VCNI_SORT_ALL;
        } else {
            return status == VCN_OK ? publish_search(broad, approach, retests) : status;
        }
    }
}

static vcn_status step_store(vcni_broad_phase *broad) {
    vcni_strategy *strategy = &broad->strategy;
    vcni_situation now = situation_of(broad);
    bool tests_changed = vcni_strategy_tests_changed(&now);
    broad->flips.count = 0;
    if (!vcni_list_moved_proxies(broad, &strategy->rule, tests_changed) || !edit_trees(broad, true))
        return VCN_ERROR_MEMORY;
    vcni_forest_summarize(&broad->forest);
    vcn_status status;
    while ((status = vcni_store_find_candidates(
                broad, vcni_strategy_store_limit(&now),
                vcni_strategy_most_rejected(strategy, broad->moves.count, true))) == VCN_ERROR_LIMIT) {
        if (!broad->search.setback) {
            vcni_strategy_pause(strategy, VCNI_PAUSE_STORE);
            return search_all(broad, VCNI_SORT_ALL);
        }
        mend(broad, broad->search.setback);
        if (broad->forest.state.is_lost)
            return search_all(broad, VCNI_FILL_STORE);
    }
    strategy->method = VCN_METHOD_TREE;
    strategy->cell_size = 0;
    strategy->searched_count = broad->moves.count;
    return status == VCN_OK ? vcni_store_step(broad, tests_changed) : status;
}

static void tidy(vcni_broad_phase *broad) {
    if (broad->store.is_active)
        vcni_calm_bodies(&broad->store, &broad->forest, &broad->strategy.rule, broad->strategy.tick,
                         broad->census.changed);
    vcni_forest_tidy(&broad->forest);
}

static bool begin(vcni_broad_phase *broad, bool is_update) {
    if (!vcni_proxies_reserve(&broad->proxies, &broad->settings->memory, broad->bodies->word_count * 64))
        return false;
    vcni_survey(broad, is_update);
    return true;
}

vcn_status vcni_broad_phase_update(vcni_broad_phase *broad) {
    if (!begin(broad, true))
        return fail(broad, VCN_ERROR_MEMORY);
    vcni_situation now = situation_of(broad);
    vcni_approach approach = vcni_strategy_choose(&broad->strategy, &now);
    vcn_status status = VCN_ERROR_MEMORY;
    if (approach == VCNI_STEP_STORE)
        status = step_store(broad);
    else if (broad->forest.state.is_lost || renew_static_trees(broad, true))
        status = search_all(broad, approach);
    if (status != VCN_OK)
        return fail(broad, status);

    vcni_queue_commit(broad->bodies);
    tidy(broad);
    return VCN_OK;
}

static vcn_status flush_by_building(vcni_broad_phase *broad) {
    if (!renew_static_trees(broad, false))
        return VCN_ERROR_MEMORY;
    leave_store(broad);
    vcni_proxies_make_tight(&broad->proxies);
    vcni_setback setback = VCNI_NO_SETBACK;
    vcn_status status = rebuild(broad, broad->bodies->boxes, NULL, &setback);
    if (!setback)
        return status;
    mend(broad, setback);
    return rebuild(broad, broad->bodies->boxes, NULL, &setback);
}

vcn_status vcni_broad_phase_flush(vcni_broad_phase *broad) {
    vcni_forest *forest = &broad->forest;
    if (!begin(broad, false))
        return fail(broad, VCN_ERROR_MEMORY);
    vcni_situation now = situation_of(broad);
    vcn_status status = VCN_OK;
    if (forest->state.is_lost || !vcni_lazy_is_done(&forest->packing) ||
        vcni_strategy_flush_builds(&broad->strategy, &now))
        status = flush_by_building(broad);
    else if (!vcni_list_escapes(broad, false, false) || !edit_trees(broad, true))
        status = VCN_ERROR_MEMORY;
    if (status != VCN_OK)
        return fail(broad, status);
    // A flush is for queries.
    vcni_atomic_store(&forest->packing, VCNI_LAZY_READ);
    vcni_queue_commit(broad->bodies);
    vcni_forest_tidy(forest);
    return VCN_OK;
}

void vcni_broad_phase_settle(vcni_broad_phase *broad) {
    const vcni_bodies *bodies = broad->bodies;
    for (size_t at = 0; broad->census.renewed + broad->census.reviewed && at * 64 < bodies->word_count;
         at++) {
        for (uint64_t words = bodies->dirty_words[at]; words;) {
            uint64_t *flags = broad->proxies.flags[vcni_bit_take(&words, at)];
            flags[VCNI_MOVED_PROXY] = flags[VCNI_RENEWED] = flags[VCNI_WOKEN] = 0;
        }
    }
}

void vcni_broad_phase_idle(vcni_broad_phase *broad) {
    broad->strategy.tick++;
    broad->strategy.searched_count = 0;
    broad->census = (vcni_census){0};
    tidy(broad);
}

void vcni_broad_phase_free_idle(vcni_broad_phase *broad) {
    vcni_memory *memory = &broad->settings->memory;
    broad->forest.should_refit_trees = !broad->store.is_active;
    if (broad->store.is_active)
        free_search_scratch(broad);
    else
        vcni_store_free(&broad->store, memory);
    if (broad->has_unsorted)
        free_sort_scratch(broad);
    else
        VCNI_FREE(memory, &broad->unsorted);
    free_step_scratch(broad);
}

void vcni_broad_phase_trim(vcni_broad_phase *broad) {
    size_t candidates = broad->store.counts[VCNI_LINKED];
    vcni_broad_phase_write_view(broad);
    // The next update fills a store that fits.
    if (broad->store.pages.count > (candidates + candidates / 3) / VCNI_PAGE_PAIRS + 2)
        leave_store(broad);
    leave_unsorted(broad);
    vcni_forest_trim(&broad->forest);
    free_search_scratch(broad);
    vcni_broad_phase_free_idle(broad);
}

bool vcni_broad_phase_reserve_copy(vcni_broad_phase *broad, const vcni_broad_phase *source) {
    vcni_memory *memory = &broad->settings->memory;
    return vcni_proxies_reserve_copy(&broad->proxies, memory, &source->proxies) &&
           vcni_forest_reserve_copy(&broad->forest, &source->forest) &&
           VCNI_RESERVE(memory, &broad->unsorted, source->unsorted.count) &&
           vcni_store_reserve_copy(&broad->store, memory, &source->store);
}

void vcni_broad_phase_copy(vcni_broad_phase *broad, const vcni_broad_phase *source) {
    vcni_forest_copy(&broad->forest, &source->forest);
    vcni_proxies_copy(&broad->proxies, &source->proxies);
    vcni_store_copy(&broad->store, &source->store);
    VCNI_ASSIGN(&broad->unsorted, &source->unsorted);
    broad->has_unsorted = source->has_unsorted;
    broad->has_idle_memory |= broad->approach != source->approach;
    broad->approach = source->approach;
    broad->strategy = source->strategy;
    broad->census = source->census;
    broad->has_static_boxes = source->has_static_boxes;
}
