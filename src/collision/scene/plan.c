// Merges the asked pairs with those of the last update, and finds the ones that have run out of slack.
#include "collision/scene/scene.h"

enum { CHUNK = 128 };

// Lists a pair under the shape that may have it as one of several grounds. The order of a list depends on
// timing, so its reader sorts it. Returns whether the list had another.
static bool link_ground(const vcni_narrow_phase *narrow, uint32_t mover_number, size_t position) {
    vcni_atomic *first = &narrow->first_grounds.items[mover_number];
    long next;
    do {
        next = vcni_atomic_load(first);
        narrow->next_records.items[position].first = (uint32_t)next;
    } while (!vcni_atomic_replace(first, next, (long)position + 1));
    return next != 0;
}

static inline vcni_mover mover_of(const vcni_narrow_phase *narrow, uint32_t id) {
    uint32_t slot = vcni_slot_of(narrow->bodies, id);
    if (vcni_is(narrow->bodies, VCNI_CHANGED, slot))
        return narrow->movers.by_slot.items[slot];
    bool is_ground = vcni_is(narrow->bodies, VCNI_STATIC, slot) ||
                     vcni_shape_in(narrow->bodies, slot)->kind == VCN_SHAPE_MESH;
    return is_ground ? VCNI_MOVER_IS_GROUND : 0;
}

static void pass_over(const vcni_narrow_phase *narrow, const vcni_pair_record *record,
                      vcni_pair_share *share) {
    if (vcni_falls_asleep(narrow->bodies, record)) {
        share->sleeper_count++;
        share->sleeper_manifolds += record[1].first - record->first;
    }
}

static vcni_pair_plan plan_newcomer(const vcni_narrow_phase *narrow, vcn_pair pair, vcni_pair_share *share) {
    const vcni_resting_pair *resting = vcni_resting_find(&narrow->resting, pair);
    if (!resting)
        return (vcni_pair_plan){.state = VCNI_TO_TEST};
    share->waker_count++;
    return (vcni_pair_plan){.old_first = resting->first,
                            .old_count = (uint8_t)resting->count,
                            .state = VCNI_TO_TEST,
                            .wakes = true};
}

// Some asked pairs in a row.
typedef struct pair_chunk {
    size_t first, count;
    vcni_pair_motion motions[CHUNK];
    float slacks[CHUNK + 8];

    // Those of a changed shape with a ground: the shape's number, below the position in the chunk.
    size_t grounded_count;
    uint64_t grounded[CHUNK];
} pair_chunk;

// Plans the pairs as if all were carried. Returns the old record at which the next chunk goes on.
static const vcni_pair_record *look_up_chunk(const vcni_narrow_phase *narrow, const vcni_pair_record *old,
                                             pair_chunk *chunk, vcni_pair_share *share) {
    const vcn_pair *pairs = narrow->asked.items + chunk->first;
    vcni_pair_plan *plans = narrow->plans.items + chunk->first;
    size_t grounded_count = 0;
    for (size_t i = 0, count = chunk->count; i < count; i++) {
        vcn_pair pair = pairs[i];
        for (; vcni_pair_key(old->pair) < vcni_pair_key(pair); old++)
            pass_over(narrow, old, share);
        if (vcni_pair_key(old->pair) == vcni_pair_key(pair)) {
            uint8_t old_count = (uint8_t)(old[1].first - old->first);
            plans[i] = (vcni_pair_plan){old->first, 0, old_count, old_count, VCNI_CARRIED, false};
            chunk->slacks[i] = old++->slack;
        } else {
            plans[i] = plan_newcomer(narrow, pair, share);
            chunk->slacks[i] = 0;
        }
        vcni_mover a = mover_of(narrow, pair.a), b = mover_of(narrow, pair.b);
        chunk->motions[i] =
            (vcni_pair_motion){vcni_motion_of(&narrow->movers, a), vcni_motion_of(&narrow->movers, b)};
        if ((a | b) & VCNI_MOVER_IS_NEW)
            plans[i].old_count = 0;
        // All the pairs of a changed shape are asked about, so only then are its grounds known.
        if ((a ^ b) & VCNI_MOVER_IS_GROUND) {
            uint32_t number = (a & VCNI_MOVER_IS_GROUND ? b : a) >> VCNI_MOVER_FLAG_BITS;
            chunk->grounded[grounded_count] = (uint64_t)i << 32 | number;
            grounded_count += number != VCNI_UNCHANGED;
        }
    }
    chunk->grounded_count = grounded_count;
    return old;
}

static void plan_chunk(const vcni_narrow_phase *narrow, pair_chunk *chunk, vcni_pair_share *share) {
    memset(chunk->slacks + chunk->count, 0, 8 * sizeof(float));
    narrow->kernels->spend_slacks(chunk->motions, chunk->count, chunk->slacks);
    vcni_pair_plan *plans = narrow->plans.items + chunk->first;
    size_t test_count = 0;
    for (size_t i = 0, first = chunk->first, count = chunk->count; i < count; i++) {
        bool is_due = vcni_float_bits(chunk->slacks[i]) == 0;
        plans[i].state = is_due ? VCNI_TO_TEST : VCNI_CARRIED;
        test_count += is_due;
        narrow->keep.items[first + i] = plans[i].count > 0;
        narrow->next_records.items[first + i] =
            (vcni_pair_record){narrow->asked.items[first + i], chunk->slacks[i], 0};
    }
    share->test_count += test_count;
    for (size_t k = 0; k < chunk->grounded_count; k++) {
        size_t i = (size_t)(chunk->grounded[k] >> 32);
        if (plans[i].state == VCNI_TO_TEST || plans[i].count)
            share->has_seams |= link_ground(narrow, (uint32_t)chunk->grounded[k], chunk->first + i);
    }
}

static size_t first_old_record(const vcni_narrow_phase *narrow, size_t job) {
    if (job == 0 || job == narrow->shares.count)
        return job ? narrow->records.count : 0;
    return vcni_records_lower_bound(&narrow->records, narrow->asked.items[vcni_share_start(narrow, job)]);
}

static void plan_job(void *argument, size_t job) {
    // With a copy the compiler knows that no store changes a pointer.
    const vcni_narrow_phase copy = *(const vcni_narrow_phase *)argument, *narrow = &copy;
    static const vcni_pair_record last = {{VCN_NO_ID, VCN_NO_ID}, 0, 0};
    const vcni_pair_record *records = narrow->records.count ? narrow->records.items : &last;
    vcni_pair_share share = {
        .old_records = {first_old_record(narrow, job), first_old_record(narrow, job + 1)}};
    const vcni_pair_record *old = records + share.old_records[0];
    size_t end = vcni_share_start(narrow, job + 1);
    pair_chunk chunk;
    for (chunk.first = vcni_share_start(narrow, job); chunk.first < end; chunk.first += CHUNK) {
        chunk.count = vcni_min_size(end - chunk.first, CHUNK);
        old = look_up_chunk(narrow, old, &chunk, &share);
        plan_chunk(narrow, &chunk, &share);
    }
    for (; old < records + share.old_records[1]; old++)
        pass_over(narrow, old, &share);
    narrow->shares.items[job] = share;
}

void vcni_plan_pairs(vcni_narrow_phase *narrow) {
    vcni_run_jobs(narrow->tasks, plan_job, narrow, narrow->shares.count);
}
