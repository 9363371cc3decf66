// Finds how each changed shape moved. The shape from before is in the queue's column once that is exchanged,
// unless a flush came between, which must not change what the update finds.
#include "collision/scene/movers.h"

enum { MOVERS_PER_JOB = 128 };

bool vcni_movers_note(vcni_movers *movers, vcni_memory *memory, uint32_t id, const vcni_packed_shape *shape) {
    size_t count = movers->flushed.count;
    if (!VCNI_RESERVE(memory, &movers->flushed, count + 1) ||
        !vcni_map_put(&movers->flushed_by_id, memory, id, (uint32_t)count))
        return false;
    movers->flushed.items[movers->flushed.count++] = (vcni_flushed_shape){*shape, id};
    return true;
}

static const vcni_packed_shape *queued_shape(const vcni_bodies *bodies, uint32_t slot) {
    return (const vcni_packed_shape *)(const void *)bodies->queued_payloads + slot;
}

// The bodies that the last update had, and that were not removed since.
static uint64_t lasting_in_word(const vcni_bodies *bodies, size_t word) {
    return bodies->flags[word][VCNI_SETTLED] & ~bodies->flags[word][VCNI_REMOVED];
}

// A hull or compound that a flush replaced may be destroyed, and another be made at its address.
static void forget_replaced_hull(vcni_packed_shape *noted, const vcni_packed_shape *next) {
    if ((noted->kind == VCN_SHAPE_HULL || noted->kind == VCN_SHAPE_COMPOUND) &&
        vcni_packed_address(noted) != vcni_packed_address(next))
        *noted = (vcni_packed_shape){.transform = noted->transform, .radius = -1};
}

bool vcni_movers_note_flush(vcni_movers *movers, vcni_memory *memory, const vcni_bodies *bodies) {
    VCNI_FOR_QUEUED (word, bodies) {
        for (uint64_t slots = bodies->flags[word][VCNI_MOVED] & lasting_in_word(bodies, word); slots;) {
            uint32_t slot = vcni_bit_take(&slots, word);
            uint32_t at = vcni_map_get(&movers->flushed_by_id, bodies->ids[slot]);
            if (at == VCNI_NONE) {
                at = (uint32_t)movers->flushed.count;
                if (!vcni_movers_note(movers, memory, bodies->ids[slot], vcni_shape_in(bodies, slot)))
                    return false;
            }
            forget_replaced_hull(&movers->flushed.items[at].shape, queued_shape(bodies, slot));
        }
    }
    return true;
}

void vcni_movers_forget_flushes(vcni_movers *movers) {
    if (8 * movers->flushed.count > movers->flushed_by_id.entries.count)
        vcni_map_clear(&movers->flushed_by_id);
    for (size_t i = 0; movers->flushed_by_id.count; i++)
        vcni_map_remove(&movers->flushed_by_id, movers->flushed.items[i].id);
    movers->flushed.count = 0;
}

static uint64_t changed_in_word(const vcni_bodies *bodies, size_t word) {
    return bodies->flags[word][VCNI_CHANGED] & bodies->flags[word][VCNI_LIVE];
}

static uint64_t new_statics_in_word(const vcni_bodies *bodies, size_t word) {
    return bodies->flags[word][VCNI_STATIC] & ~lasting_in_word(bodies, word);
}

typedef struct mover_jobs {
    const vcni_movers *movers;
    const vcni_bodies *bodies;
    const vcni_carry_kernels *kernels;
    float margin;
    size_t job_count;
} mover_jobs;

static const vcni_packed_shape *shape_before(const mover_jobs *jobs, uint32_t slot) {
    const vcni_bodies *bodies = jobs->bodies;
    uint32_t at = vcni_map_get(&jobs->movers->flushed_by_id, vcni_id_of(bodies, slot));
    if (at != VCNI_NONE)
        return &jobs->movers->flushed.items[at].shape;
    return vcni_is(bodies, VCNI_MOVED, slot) ? queued_shape(bodies, slot) : vcni_shape_in(bodies, slot);
}

// Shapes whose motions follow each other in the list, from `first` on.
typedef struct shape_run {
    size_t first, count;
    const vcni_packed_shape *befores[2 * 64], *afters[2 * 64];
} shape_run;

static void finish_run(const mover_jobs *jobs, shape_run *run) {
    jobs->kernels->find_motions(run->befores, run->afters, run->count, jobs->margin,
                                jobs->movers->list.items + run->first);
    run->first += run->count;
    run->count = 0;
}

static void add_word(const mover_jobs *jobs, size_t word, shape_run *run) {
    // No shape has this radius, so none has merely moved from it.
    static const vcni_packed_shape nothing = {.radius = -1};
    const vcni_bodies *bodies = jobs->bodies;
    uint32_t *by_slot = jobs->movers->by_slot.items;
    uint64_t shared = new_statics_in_word(bodies, word), lasting = lasting_in_word(bodies, word);
    uint64_t statics = bodies->flags[word][VCNI_STATIC];
    for (uint64_t slots = shared; slots;)
        by_slot[vcni_bit_take(&slots, word)] =
            VCNI_NEW_STATIC << VCNI_MOVER_FLAG_BITS | VCNI_MOVER_IS_NEW | VCNI_MOVER_IS_GROUND;
    // In most frames every shape has merely been moved.
    uint64_t plain = jobs->movers->flushed.count ? 0 : lasting & ~statics & bodies->flags[word][VCNI_MOVED];
    const vcni_packed_shape *shapes = vcni_shape_in(bodies, 0), *queued = queued_shape(bodies, 0);
    size_t count = run->count;
    for (uint64_t slots = changed_in_word(bodies, word) & ~shared; slots; count++) {
        uint32_t slot = vcni_bit_take(&slots, word);
        const vcni_packed_shape *shape = &shapes[slot];
        uint32_t flags = vcni_is_always_ground(shape->kind) ? VCNI_MOVER_IS_GROUND : VCNI_MOVER_IS_PLAIN;
        run->befores[count] = &queued[slot];
        run->afters[count] = shape;
        if (!(plain >> slot % 64 & 1)) {
            bool lasts = lasting >> slot % 64 & 1;
            flags = statics >> slot % 64 & 1 ? VCNI_MOVER_IS_GROUND : flags;
            flags = lasts ? flags : (flags & VCNI_MOVER_IS_GROUND) | VCNI_MOVER_IS_NEW;
            run->befores[count] = lasts ? shape_before(jobs, slot) : &nothing;
        }
        by_slot[slot] = (uint32_t)(run->first + count) << VCNI_MOVER_FLAG_BITS | flags;
    }
    run->count = count;
}

static void movers_job(void *argument, size_t job) {
    const mover_jobs *jobs = argument;
    const vcni_u64_array *words = &jobs->movers->words;
    size_t begin = vcni_job_start(words->count, job, jobs->job_count);
    size_t end = vcni_job_start(words->count, job + 1, jobs->job_count);
    if (begin == end)
        return;
    shape_run run;
    run.first = (size_t)(words->items[begin] >> 32);
    run.count = 0;
    for (size_t i = begin; i < end; i++) {
        add_word(jobs, (uint32_t)words->items[i], &run);
        if (run.count >= 64 || i + 1 == end)
            finish_run(jobs, &run);
    }
}

bool vcni_movers_find(vcni_movers *movers, vcni_memory *memory, const vcni_bodies *bodies,
                      const vcn_tasks *tasks, const vcni_carry_kernels *kernels, float margin) {
    vcni_u32_array *by_slot = &movers->by_slot;
    for (size_t i = 0; i < movers->words.count; i++)
        memset(by_slot->items + (size_t)64 * (uint32_t)movers->words.items[i], 0, sizeof(vcni_mover[64]));
    movers->words.count = movers->list.count = 0;
    if (!VCNI_RESERVE(memory, &movers->words, bodies->word_count) ||
        !VCNI_RESERVE_TIGHTLY(memory, by_slot, 64 * bodies->word_count))
        return false;
    for (; by_slot->count < 64 * bodies->word_count; by_slot->count++)
        by_slot->items[by_slot->count] = VCNI_UNCHANGED;
    size_t count = VCNI_FIRST_OWN_MOVER;
    VCNI_FOR_DIRTY (word, bodies) {
        movers->words.items[movers->words.count++] = (uint64_t)count << 32 | word;
        count += vcni_count_bits(changed_in_word(bodies, word) & ~new_statics_in_word(bodies, word));
    }
    if (count >> (32 - VCNI_MOVER_FLAG_BITS) ||
        (count > movers->list.capacity && !VCNI_RESERVE_TIGHTLY(memory, &movers->list, count + count / 8)))
        return false;
    movers->list.count = count;
    movers->list.items[VCNI_UNCHANGED] = vcni_no_motion;
    movers->list.items[VCNI_NEW_STATIC] = vcni_unknown_motion;
    mover_jobs jobs = {movers, bodies, kernels, margin, vcni_job_count(tasks, count, MOVERS_PER_JOB)};
    vcni_run_jobs(tasks, movers_job, &jobs, jobs.job_count);
    return true;
}

bool vcni_movers_reserve_copy(vcni_movers *movers, vcni_memory *memory, const vcni_movers *source) {
    return VCNI_RESERVE(memory, &movers->flushed, source->flushed.count) &&
           (!source->flushed.count ||
            vcni_map_reserve_copy(&movers->flushed_by_id, memory, &source->flushed_by_id));
}

void vcni_movers_copy(vcni_movers *movers, const vcni_movers *source) {
    vcni_movers_forget_flushes(movers);
    VCNI_ASSIGN(&movers->flushed, &source->flushed);
    if (source->flushed.count)
        vcni_map_copy(&movers->flushed_by_id, &source->flushed_by_id);
}

void vcni_movers_free(vcni_movers *movers, vcni_memory *memory) {
    VCNI_FREE(memory, &movers->flushed);
    VCNI_FREE(memory, &movers->flushed_by_id.entries);
    VCNI_FREE(memory, &movers->list);
    VCNI_FREE(memory, &movers->by_slot);
    VCNI_FREE(memory, &movers->words);
    *movers = (vcni_movers){0};
}
