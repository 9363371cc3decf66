// Asks the narrow phase about the overlapping candidates in which a body changed, in the order of their ids.
//
// That list is much the same from one update to the next. So it is kept, and only its newcomers are sorted.
#include "world/broad_phase.h"

#include "base/sort.h"

// Of 64 asked pairs each.
enum { WORDS_PER_JOB = 32 };

// Set in an item of `asked_slots` while its pair is touching, which spares looking that up in the pages.
static const uint32_t IS_TOUCHING = 1U << 31;

// Jobs that set a bit in the broad phase's `keys` for some of the asked pairs.
typedef struct mark_jobs {
    const vcni_broad_phase *broad;
    const bool *keep; // If given, those that begin or end are marked, and else those that are outdated.
    bool have_the_same_changed;
    size_t job_count;
} mark_jobs;

static uint64_t mark_word(const mark_jobs *jobs, size_t first, size_t count) {
    const vcni_store *store = &jobs->broad->store;
    const vcni_bodies *bodies = jobs->broad->bodies;
    const uint32_t *slots = store->asked_slots.items + first;
    uint64_t marks = 0;
    if (jobs->keep) {
        for (size_t i = count; i-- > 0;)
            marks = 2 * marks + (jobs->keep[first + i] ^ slots[i] / IS_TOUCHING);
        return marks;
    }
    for (size_t i = count; i-- > 0;)
        marks = 2 * marks + !vcni_pair_is(store, VCNI_OVERLAPPING, slots[i] & ~IS_TOUCHING);
    // Doubling drops IS_TOUCHING.
    for (size_t i = 0; !jobs->have_the_same_changed && i < count; i++)
        if (!vcni_is(bodies, VCNI_CHANGED, vcni_edge_body(store, 2 * slots[i])) &&
            !vcni_is(bodies, VCNI_CHANGED, vcni_edge_body(store, 2 * slots[i] + 1)))
            marks |= (uint64_t)1 << i;
    return marks;
}

static void mark_job(void *argument, size_t job) {
    const mark_jobs *jobs = argument;
    const vcni_u64_array *words = &jobs->broad->keys;
    size_t count = jobs->broad->store.asked.count;
    size_t end = vcni_job_start(words->count, job + 1, jobs->job_count);
    for (size_t word = vcni_job_start(words->count, job, jobs->job_count); word < end; word++)
        words->items[word] = mark_word(jobs, 64 * word, vcni_min_size(count - 64 * word, 64));
}

static bool mark_asked(vcni_broad_phase *broad, mark_jobs jobs) {
    if (!VCNI_RESIZE(&broad->settings->memory, &broad->keys, vcni_divide_up(broad->store.asked.count, 64)))
        return false;
    jobs.job_count = vcni_job_count(&broad->settings->tasks, broad->keys.count, WORDS_PER_JOB);
    vcni_run_jobs(&broad->settings->tasks, mark_job, &jobs, jobs.job_count);
    return true;
}

static void move_asked(vcni_store *store, size_t to, size_t from, size_t count) {
    if (to == from || count == 0)
        return;
    memmove(store->asked.items + to, store->asked.items + from, count * sizeof(vcn_pair));
    memmove(store->asked_slots.items + to, store->asked_slots.items + from, count * sizeof(uint32_t));
}

static bool drop_outdated(vcni_broad_phase *broad, bool have_the_same_changed) {
    vcni_store *store = &broad->store;
    if (have_the_same_changed && broad->flips.count == 0)
        return true;
    if (!mark_asked(broad, (mark_jobs){broad, .have_the_same_changed = have_the_same_changed}))
        return false;
    size_t kept = 0, next = 0;
    for (size_t word = 0; word < broad->keys.count; word++) {
        for (uint64_t marks = broad->keys.items[word]; marks; next++) {
            size_t outdated = vcni_bit_take(&marks, word);
            vcni_pair_set(store, VCNI_ASKED, store->asked_slots.items[outdated] & ~IS_TOUCHING, false);
            move_asked(store, kept, next, outdated - next);
            kept += outdated - next;
            next = outdated;
        }
    }
    move_asked(store, kept, next, store->asked.count - next);
    store->asked.count = store->asked_slots.count = kept + store->asked.count - next;
    return true;
}

// Lists in the broad phase's `changed` the bodies that changed now but not in the last update, and says
// whether all that changed then did so again.
static bool compare_changed_bodies(vcni_broad_phase *broad, bool *have_the_same_changed) {
    const vcni_bodies *bodies = broad->bodies;
    vcni_memory *memory = &broad->settings->memory;
    vcni_u64_array *before = &broad->store.asked_bodies;
    size_t known = before->count;
    broad->changed.count = 0;
    if (!VCNI_RESIZE(memory, before, bodies->word_count))
        return false;
    *have_the_same_changed = true;
    for (size_t word = 0; word < bodies->word_count; word++) {
        uint64_t then = word < known ? before->items[word] : 0;
        uint64_t now = vcni_bit(bodies->dirty_words, word) ? bodies->flags[word][VCNI_CHANGED] : 0;
        before->items[word] = now;
        *have_the_same_changed &= !(then & ~now);
        if (now & ~then && !VCNI_RESERVE(memory, &broad->changed, broad->changed.count + 64))
            return false;
        for (uint64_t slots = now & ~then; slots;)
            broad->changed.items[broad->changed.count++] = vcni_bit_take(&slots, word);
    }
    return true;
}

// A newcomer's key is its slot, below the higher of its ids.
static bool add_newcomer(vcni_broad_phase *broad, uint32_t slot) {
    vcni_store *store = &broad->store;
    if (!vcni_pair_is(store, VCNI_OVERLAPPING, slot) || vcni_pair_is(store, VCNI_ASKED, slot))
        return true;
    if (!VCNI_RESERVE(&broad->settings->memory, &broad->keys, broad->keys.count + 1))
        return false;
    vcni_pair_set(store, VCNI_ASKED, slot, true);
    broad->keys.items[broad->keys.count++] =
        (uint64_t)vcni_stored_pair(store, broad->bodies, slot).b << 32 | slot;
    return true;
}

// Leaves in `flips` the pairs whose boxes no longer overlap.
static bool find_newcomers(vcni_broad_phase *broad) {
    const vcni_store *store = &broad->store;
    size_t ended = 0;
    broad->keys.count = 0;
    for (size_t i = 0; i < broad->flips.count; i++) {
        uint32_t slot = broad->flips.items[ended] = broad->flips.items[i];
        ended += vcni_pair_is(store, VCNI_TOUCHING, slot);
        if (!add_newcomer(broad, slot))
            return false;
    }
    broad->flips.count = ended;
    vcni_walk walk = vcni_walk_of(store, broad->changed.items, broad->changed.count);
    uint32_t edges[VCNI_WALK_BATCH];
    for (size_t count; (count = vcni_walk_on(&walk, edges)) > 0;)
        for (size_t i = 0; i < count; i++)
            if (!add_newcomer(broad, edges[i] / 2))
                return false;
    return true;
}

// Two stable sorts, by the higher id and then by the lower, and a merge from the back.
static bool merge_newcomers(vcni_broad_phase *broad) {
    vcni_store *store = &broad->store;
    vcni_memory *memory = &broad->settings->memory;
    size_t count = broad->keys.count;
    size_t old = store->asked.count;
    if (count == 0)
        return true;
    if (!VCNI_RESERVE(memory, &broad->keys, 2 * count) || !VCNI_RESIZE(memory, &store->asked, old + count) ||
        !VCNI_RESIZE(memory, &store->asked_slots, old + count))
        return false;
    // Later updates sort far fewer.
    broad->has_idle_memory |= count > VCNI_NARROW_PHASE_BATCH / 8 && count > old;
    unsigned top = 32 + vcni_bit_width(broad->bodies->highest_id);
    uint64_t *halves[2] = {broad->keys.items, broad->keys.items + count};
    uint64_t *keys = vcni_sort_keys(halves[0], halves[1], count, 32, top);
    for (size_t i = 0; i < count; i++)
        keys[i] =
            (uint64_t)vcni_stored_pair(store, broad->bodies, (uint32_t)keys[i]).a << 32 | (uint32_t)keys[i];
    keys = vcni_sort_keys(keys, halves[keys == halves[0]], count, 32, top);

    vcn_pair *pairs = store->asked.items;
    uint32_t *slots = store->asked_slots.items;
    while (count > 0) {
        uint32_t slot = (uint32_t)keys[count - 1];
        vcn_pair pair = vcni_stored_pair(store, broad->bodies, slot);
        size_t place = old;
        while (place >= 8 && vcni_pair_key(pairs[place - 8]) > vcni_pair_key(pair))
            place -= 8;
        while (place > 0 && vcni_pair_key(pairs[place - 1]) > vcni_pair_key(pair))
            place--;
        move_asked(store, place + count, place, old - place);
        old = place;
        count--;
        pairs[old + count] = pair;
        slots[old + count] = slot | (vcni_pair_is(store, VCNI_TOUCHING, slot) ? IS_TOUCHING : 0);
    }
    return true;
}

static bool list_flips(vcni_broad_phase *broad, const bool *keep) {
    vcni_u32_array *flips = &broad->flips;
    if (!mark_asked(broad, (mark_jobs){broad, .keep = keep}))
        return false;
    for (size_t word = 0; word < broad->keys.count; word++) {
        for (uint64_t marks = broad->keys.items[word]; marks;) {
            if (!VCNI_RESERVE(&broad->settings->memory, flips, flips->count + 64))
                return false;
            uint32_t *slot = &broad->store.asked_slots.items[vcni_bit_take(&marks, word)];
            flips->items[flips->count++] = *slot & ~IS_TOUCHING;
            *slot ^= IS_TOUCHING;
        }
    }
    return true;
}

static bool ask(vcni_broad_phase *broad) {
    const vcni_store *store = &broad->store;
    vcni_u32_array *flips = &broad->flips;
    vcni_answers answers;
    if (!vcni_begin_asking(&answers, broad->settings, vcni_pairs_of(&store->asked)))
        return false;
    if (answers.of_scene)
        return list_flips(broad, answers.of_scene);
    for (size_t begin = 0; begin < store->asked.count; begin += VCNI_NARROW_PHASE_BATCH) {
        size_t count = vcni_min_size(store->asked.count - begin, VCNI_NARROW_PHASE_BATCH);
        if (!VCNI_RESERVE(&broad->settings->memory, flips, flips->count + count))
            return false;
        const bool *keep = vcni_ask_narrow_phase(&answers, broad->settings, store->asked.items, begin, count);
        size_t flip_count = flips->count;
        for (size_t i = 0; i < count; i++) {
            uint32_t *slot = &store->asked_slots.items[begin + i];
            flips->items[flip_count] = *slot & ~IS_TOUCHING;
            flip_count += keep[i] != (*slot >= IS_TOUCHING);
            *slot = (*slot & ~IS_TOUCHING) | (keep[i] ? IS_TOUCHING : 0);
        }
        flips->count = flip_count;
    }
    return true;
}

vcn_status vcni_store_ask_narrow_phase(vcni_broad_phase *broad) {
    bool have_the_same_changed = false;
    if (!compare_changed_bodies(broad, &have_the_same_changed) ||
        !drop_outdated(broad, have_the_same_changed) || !find_newcomers(broad))
        return VCN_ERROR_MEMORY;
    if (broad->store.asked.count + broad->keys.count > broad->settings->max_pairs)
        return VCN_ERROR_LIMIT;
    return merge_newcomers(broad) && ask(broad) ? VCN_OK : VCN_ERROR_MEMORY;
}
