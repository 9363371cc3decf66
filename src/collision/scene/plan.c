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

static vcni_mover unchanged_mover(const vcni_bodies *bodies, uint32_t id) {
    uint32_t slot = vcni_slot_of(bodies, id);
    bool is_ground =
        vcni_is(bodies, VCNI_STATIC, slot) || vcni_is_always_ground(vcni_shape_in(bodies, slot)->kind);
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
static const vcni_pair_record *merge_chunk(const vcni_narrow_phase *narrow, const vcni_pair_record *old,
                                           pair_chunk *chunk, vcni_pair_share *share) {
    const vcn_pair *pairs = narrow->asked.items + chunk->first;
    vcni_pair_plan *plans = narrow->plans.items + chunk->first;
    for (size_t i = 0, count = chunk->count; i < count; i++) {
        if (memcmp(&old->pair, &pairs[i], sizeof *pairs) != 0) {
            for (; vcni_pair_key(old->pair) < vcni_pair_key(pairs[i]); old++)
                pass_over(narrow, old, share);
            if (vcni_pair_key(old->pair) != vcni_pair_key(pairs[i])) {
                plans[i] = plan_newcomer(narrow, pairs[i], share);
                chunk->slacks[i] = 0;
                continue;
            }
        }
        uint8_t old_count = (uint8_t)(old[1].first - old->first);
        plans[i] = (vcni_pair_plan){old->first, 0, old_count, old_count, VCNI_CARRIED, false};
        chunk->slacks[i] = old++->slack;
    }
    return old;
}

// For a pair that is not of two shapes which have merely moved.
static void note_oddity(const vcni_narrow_phase *narrow, pair_chunk *chunk, size_t i, vcni_mover a,
                        vcni_mover b) {
    vcn_pair pair = narrow->asked.items[chunk->first + i];
    a = a == VCNI_UNCHANGED ? unchanged_mover(narrow->bodies, pair.a) : a;
    b = b == VCNI_UNCHANGED ? unchanged_mover(narrow->bodies, pair.b) : b;
    if ((a | b) & VCNI_MOVER_IS_NEW)
        narrow->plans.items[chunk->first + i].old_count = 0;
    // All the pairs of a changed shape are asked about, so only then are its grounds known.
    uint32_t number = (a & VCNI_MOVER_IS_GROUND ? b : a) >> VCNI_MOVER_FLAG_BITS;
    if ((a ^ b) & VCNI_MOVER_IS_GROUND && number != VCNI_UNCHANGED)
        chunk->grounded[chunk->grounded_count++] = (uint64_t)i << 32 | number;
}

static void find_motions(const vcni_narrow_phase *narrow, pair_chunk *chunk) {
    const vcn_pair *pairs = narrow->asked.items + chunk->first;
    vcni_mover_table movers = vcni_movers_of(narrow);
    chunk->grounded_count = 0;
    for (size_t i = 0, count = chunk->count; i < count; i++) {
        vcni_mover a = vcni_mover_of(movers, pairs[i].a), b = vcni_mover_of(movers, pairs[i].b);
        chunk->motions[i] = (vcni_pair_motion){vcni_motion_of(movers, a), vcni_motion_of(movers, b)};
        vcni_prefetch_motion(vcni_motion_of(movers, b));
        if ((a | b) & (VCNI_MOVER_IS_NEW | VCNI_MOVER_IS_GROUND) || a == VCNI_UNCHANGED ||
            b == VCNI_UNCHANGED)
            note_oddity(narrow, chunk, i, a, b);
    }
}

static void plan_chunk(const vcni_narrow_phase *narrow, pair_chunk *chunk, vcni_pair_share *share) {
    memset(chunk->slacks + chunk->count, 0, 8 * sizeof(float));
    narrow->kernels->spend_slacks(chunk->motions, chunk->count, chunk->slacks);
    const vcn_pair *pairs = narrow->asked.items + chunk->first;
    vcni_pair_plan *plans = narrow->plans.items + chunk->first;
    vcni_pair_record *records = narrow->next_records.items + chunk->first;
    bool *keep = narrow->keep.items + chunk->first;
    for (size_t begin = 0; begin < chunk->count; begin += 32) {
        uint32_t due = 0;
        for (size_t i = begin, end = vcni_min_size(begin + 32, chunk->count); i < end; i++) {
            due |= (uint32_t)(vcni_float_bits(chunk->slacks[i]) == 0) << i % 32;
            keep[i] = plans[i].count > 0;
            records[i] = (vcni_pair_record){pairs[i], chunk->slacks[i], 0};
        }
        narrow->due.items[(chunk->first + begin) / 32] = due;
        share->test_count += vcni_count_bits(due);
        for (uint64_t rest = due; rest;)
            plans[begin + vcni_bit_take(&rest, 0)].state = VCNI_TO_TEST;
    }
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
    const vcni_narrow_phase *narrow = argument;
    static const vcni_pair_record last = {{VCN_NO_ID, VCN_NO_ID}, 0, 0};
    const vcni_pair_record *records = narrow->records.count ? narrow->records.items : &last;
    vcni_pair_share share = {
        .old_records = {first_old_record(narrow, job), first_old_record(narrow, job + 1)}};
    const vcni_pair_record *old = records + share.old_records[0];
    size_t end = vcni_share_start(narrow, job + 1);
    pair_chunk chunk;
    for (chunk.first = vcni_share_start(narrow, job); chunk.first < end; chunk.first += CHUNK) {
        chunk.count = vcni_min_size(end - chunk.first, CHUNK);
        old = merge_chunk(narrow, old, &chunk, &share);
        find_motions(narrow, &chunk);
        plan_chunk(narrow, &chunk, &share);
    }
    for (; old < records + share.old_records[1]; old++)
        pass_over(narrow, old, &share);
    narrow->shares.items[job] = share;
}

void vcni_plan_pairs(vcni_narrow_phase *narrow) {
    vcni_run_jobs(narrow->tasks, plan_job, narrow, narrow->shares.count);
}
