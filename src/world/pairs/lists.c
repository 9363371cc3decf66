// Publishes the lists of an update, from all its pairs or from its events alone.
#include "world/pairs/lists.h"

#include "base/numbers.h"
#include "world/kernels.h"

bool vcni_begin_asking(vcni_answers *answers, const vcni_settings *settings, vcn_pairs pairs) {
    answers->of_scene = NULL;
    return !settings->scene || settings->scene->test(settings->scene->context, pairs, &answers->of_scene);
}

const bool *vcni_ask_narrow_phase(vcni_answers *answers, const vcni_settings *settings, const vcn_pair *pairs,
                                  size_t begin, size_t count) {
    if (answers->of_scene)
        return answers->of_scene + begin;
    memset(answers->of_batch, true, count);
    if (settings->narrow_phase)
        settings->narrow_phase(settings->narrow_phase_context, pairs + begin, count, answers->of_batch);
    return answers->of_batch;
}

static bool drop_rejected(const vcni_settings *settings, vcni_pair_array *pairs) {
    vcni_answers answers;
    if (!vcni_begin_asking(&answers, settings, vcni_pairs_of(pairs)))
        return false;
    size_t kept = 0;
    for (size_t begin = 0; begin < pairs->count; begin += VCNI_NARROW_PHASE_BATCH) {
        size_t count = vcni_min_size(pairs->count - begin, VCNI_NARROW_PHASE_BATCH);
        const bool *keep = vcni_ask_narrow_phase(&answers, settings, pairs->items, begin, count);
        for (size_t i = 0; i < count; i++) {
            pairs->items[kept] = pairs->items[begin + i];
            kept += keep[i];
        }
    }
    pairs->count = kept;
    return true;
}

// Lists in `scratch` the pairs in which a body has `flag`.
static bool select_into_scratch(vcni_lists *lists, vcni_settings *settings, const vcni_bodies *bodies,
                                vcn_pairs source, vcni_flag flag) {
    enum { CHUNK = 256 };
    vcni_pair_array *selected = &lists->scratch;
    selected->count = 0;
    for (size_t i = 0; i < source.count; i += CHUNK) {
        vcn_pairs chunk = vcni_pairs_slice(source, i, vcni_min_size(i + CHUNK, source.count));
        if (!VCNI_RESERVE(&settings->memory, selected, selected->count + chunk.count))
            return false;
        selected->count +=
            settings->kernels->select_pairs(selected->items + selected->count, chunk, bodies, flag);
    }
    return true;
}

static bool any_was_added_again(const vcni_bodies *bodies) {
    VCNI_FOR_DIRTY (word, bodies)
        if (bodies->flags[word][VCNI_REMOVED] & bodies->flags[word][VCNI_LIVE])
            return true;
    return false;
}

// A body that was removed and added again is a new one, so all its pairs in `source` are events.
static bool add_pairs_of_removed(vcni_lists *lists, vcni_pair_array *events, vcni_settings *settings,
                                 const vcni_bodies *bodies, const vcni_pair_array *source) {
    if (!select_into_scratch(lists, settings, bodies, vcni_pairs_of(source), VCNI_REMOVED) ||
        !VCNI_RESERVE(&settings->memory, events, events->count + lists->scratch.count))
        return false;
    vcni_pairs_patch(events, (vcn_pairs){0}, vcni_pairs_of(&lists->scratch));
    return true;
}

static void swap_in_events(vcni_lists *lists) {
    vcni_events held = lists->events;
    lists->events = lists->next_events;
    lists->next_events = held;
    lists->all_began = false;
}

static vcn_status find_events(vcni_lists *lists, vcni_settings *settings, const vcni_bodies *bodies,
                              vcni_events *parts, bool carries_over) {
    if (carries_over &&
        !select_into_scratch(lists, settings, bodies, vcni_pairs_of(&lists->pairs), VCNI_CHANGED))
        return VCN_ERROR_MEMORY;
    vcn_pairs before = vcni_pairs_of(carries_over ? &lists->scratch : &lists->pairs);
    if (lists->pairs.count - before.count + lists->found.count > settings->max_pairs)
        return VCN_ERROR_LIMIT;
    vcni_events *next = &lists->next_events;
    bool has_room = vcni_diff(next, parts, settings, before, vcni_pairs_of(&lists->found)) &&
                    (!any_was_added_again(bodies) ||
                     (add_pairs_of_removed(lists, &next->began, settings, bodies, &lists->found) &&
                      add_pairs_of_removed(lists, &next->ended, settings, bodies, &lists->pairs)));
    // This may move the list that the caller holds, so it is the last step that can fail.
    return has_room && (!carries_over || VCNI_RESERVE(&settings->memory, &lists->pairs,
                                                      lists->pairs.count + next->began.count))
               ? VCN_OK
               : VCN_ERROR_MEMORY;
}

vcn_status vcni_lists_publish_found(vcni_lists *lists, vcni_settings *settings, const vcni_bodies *bodies,
                                    vcni_events *parts, bool all_changed) {
    vcni_pair_array *found = &lists->found;
    bool carries_over = !all_changed && vcni_lists_carry_over(lists, settings);
    if (carries_over)
        found->count =
            settings->kernels->select_pairs(found->items, vcni_pairs_of(found), bodies, VCNI_CHANGED);
    if (found->count > settings->max_pairs)
        return VCN_ERROR_LIMIT;
    if (vcni_has_narrow_phase(settings) && !drop_rejected(settings, found))
        return VCN_ERROR_MEMORY;

    bool all_began = lists->pairs.count == 0;
    lists->next_events.began.count = lists->next_events.ended.count = 0;
    vcn_status status = all_began ? VCN_OK : find_events(lists, settings, bodies, parts, carries_over);
    if (status != VCN_OK)
        return status;
    swap_in_events(lists);
    if (carries_over && !all_began)
        vcni_pairs_patch(&lists->pairs, vcni_pairs_of(&lists->events.ended),
                         vcni_pairs_of(&lists->events.began));
    else
        vcni_pair_arrays_swap(&lists->pairs, found);
    lists->pair_count = lists->pairs.count;
    lists->all_began = all_began;
    lists->omits_pairs = carries_over || vcni_has_narrow_phase(settings);
    return VCN_OK;
}

static bool was_added_again(const vcni_bodies *bodies, uint32_t id) {
    return vcni_is(bodies, VCNI_REMOVED, vcni_slot_of(bodies, id));
}

void vcni_cancel_lasting_pairs(vcni_events *events, const vcni_bodies *bodies) {
    vcn_pair *ended = events->ended.items;
    size_t began_count = 0;
    size_t ended_count = 0;
    size_t next = 0;
    for (size_t i = 0; i < events->began.count; i++) {
        vcn_pair pair = events->began.items[i];
        while (next < events->ended.count && vcni_pair_key(ended[next]) < vcni_pair_key(pair))
            ended[ended_count++] = ended[next++];
        if (next < events->ended.count && vcni_pair_key(ended[next]) == vcni_pair_key(pair) &&
            !was_added_again(bodies, pair.a) && !was_added_again(bodies, pair.b))
            next++;
        else
            events->began.items[began_count++] = pair;
    }
    while (next < events->ended.count)
        ended[ended_count++] = ended[next++];
    events->began.count = began_count;
    events->ended.count = ended_count;
}

// Events that are about to be replaced can no longer bring the view up to date.
static void forget_stale_view(vcni_lists *lists) {
    lists->is_one_behind = vcni_lazy_is_done(&lists->view);
    if (!lists->is_one_behind)
        lists->pairs.count = 0;
}

vcn_status vcni_lists_publish_events(vcni_lists *lists, vcni_settings *settings) {
    const vcni_events *next = &lists->next_events;
    size_t most = lists->pair_count + next->began.count;
    if (most - next->ended.count > settings->max_pairs)
        return VCN_ERROR_LIMIT;
    if (most > lists->pairs.capacity) {
        // The room that the view has must outlast a failure.
        vcni_pair_array grown = {0};
        if (!VCNI_RESERVE(&settings->memory, &grown, most))
            return VCN_ERROR_MEMORY;
        if (vcni_lazy_is_done(&lists->view))
            VCNI_ASSIGN(&grown, &lists->pairs);
        VCNI_FREE(&settings->memory, &lists->pairs);
        lists->pairs = grown;
    }
    forget_stale_view(lists);
    if (next->began.count + next->ended.count)
        vcni_atomic_store(&lists->view, VCNI_LAZY_DUE);
    lists->pair_count = most - next->ended.count;
    swap_in_events(lists);
    return VCN_OK;
}

void vcni_lists_publish_nothing(vcni_lists *lists) {
    forget_stale_view(lists);
    lists->events.began.count = lists->events.ended.count = 0;
    lists->all_began = false;
}

static void free_scratch(vcni_lists *lists, vcni_memory *memory) {
    VCNI_FREE(memory, &lists->found);
    VCNI_FREE(memory, &lists->scratch);
    vcni_events_free(&lists->next_events, memory);
}

void vcni_lists_trim(vcni_lists *lists, vcni_memory *memory) {
    free_scratch(lists, memory);
    if (vcni_lazy_is_done(&lists->view))
        VCNI_TRIM(memory, &lists->pairs);
    VCNI_TRIM(memory, &lists->events.began);
    VCNI_TRIM(memory, &lists->events.ended);
}

// A copy is made in the spare arrays too, so that reserving never moves a list that the caller holds.
bool vcni_lists_reserve_copy(vcni_lists *lists, vcni_memory *memory, const vcni_lists *source) {
    vcni_pair_array *published[] = {&lists->pairs, &lists->events.began, &lists->events.ended};
    vcni_pair_array *spare[] = {&lists->found, &lists->next_events.began, &lists->next_events.ended};
    size_t needed[] = {source->pair_count, source->events.began.count, source->events.ended.count};
    for (size_t i = 0; i < 3; i++) {
        spare[i]->count = 0;
        if (needed[i] > published[i]->capacity && !VCNI_RESERVE(memory, spare[i], needed[i]))
            return false;
    }
    return true;
}

static void copy_list(vcni_pair_array *published, vcni_pair_array *spare, size_t room, vcn_pairs source) {
    if (room > published->capacity)
        vcni_pair_arrays_swap(published, spare);
    if (source.count)
        memcpy(published->items, source.items, source.count * sizeof(vcn_pair));
    published->count = source.count;
}

// Another thread may be writing the source's view. The copy then writes its own from its store.
void vcni_lists_copy(vcni_lists *lists, const vcni_lists *source) {
    bool is_written = vcni_lazy_is_done(&source->view);
    copy_list(&lists->pairs, &lists->found, source->pair_count,
              is_written ? vcni_pairs_of(&source->pairs) : (vcn_pairs){0});
    const vcni_events *events = &source->events;
    copy_list(&lists->events.began, &lists->next_events.began, events->began.count,
              vcni_pairs_of(&events->began));
    copy_list(&lists->events.ended, &lists->next_events.ended, events->ended.count,
              vcni_pairs_of(&events->ended));
    vcni_atomic_store(&lists->view, is_written ? VCNI_LAZY_READ : VCNI_LAZY_DUE);
    lists->pair_count = source->pair_count;
    lists->is_one_behind = false;
    lists->all_began = source->all_began;
    lists->omits_pairs = source->omits_pairs;
}

void vcni_lists_free(vcni_lists *lists, vcni_memory *memory) {
    free_scratch(lists, memory);
    VCNI_FREE(memory, &lists->pairs);
    vcni_events_free(&lists->events, memory);
}
