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

static uint8_t count_resting(const vcni_narrow_phase *narrow, vcn_pair pair, vcni_pair_share *share) {
    const vcni_resting_pair *resting = vcni_resting_find(&narrow->resting, pair);
    share->waker_count += resting != NULL;
    return resting ? (uint8_t)resting->count : 0;
}

// Some asked pairs in a row. A word has a bit for each.
typedef struct pair_chunk {
    size_t first, count;
    vcni_pair_motion motions[CHUNK];
    float slacks[CHUNK + 8];
    uint32_t plain[CHUNK / 32]; // Those of two plain movers.
} pair_chunk;

// Plans the pairs as if all were carried. Returns the old record at which the next chunk goes on.
static const vcni_pair_record *merge_chunk(const vcni_narrow_phase *narrow, const vcni_pair_record *old,
                                           pair_chunk *chunk, vcni_pair_share *share) {
    const vcn_pair *pairs = narrow->asked.items + chunk->first;
    vcni_pair_plan *plans = narrow->plans.items + chunk->first;
    vcni_pair_record *records = narrow->next_records.items + chunk->first;
    bool *keep = narrow->keep.items + chunk->first;
    for (size_t i = 0, count = chunk->count; i < count; i++) {
        vcn_pair pair = pairs[i];
        records[i].pair = pair;
        if (memcmp(&old->pair, &pair, sizeof pair) != 0) {
            for (; vcni_pair_key(old->pair) < vcni_pair_key(pair); old++)
                pass_over(narrow, old, share);
            if (vcni_pair_key(old->pair) != vcni_pair_key(pair)) {
                uint8_t resting = count_resting(narrow, pair, share);
                plans[i] =
                    (vcni_pair_plan){.old_first = old->first, .old_count = resting, .wakes = resting > 0};
                chunk->slacks[i] = 0;
                keep[i] = false;
                continue;
            }
        }
        uint32_t old_first = old->first;
        uint8_t old_count = (uint8_t)(old[1].first - old_first);
        plans[i] = (vcni_pair_plan){old_first, 0, old_count, old_count, false, false};
        keep[i] = old_count > 0;
        chunk->slacks[i] = old++->slack;
    }
    return old;
}

static void find_motions(const vcni_narrow_phase *narrow, pair_chunk *chunk) {
    const vcn_pair *pairs = narrow->asked.items + chunk->first;
    vcni_mover_table movers = vcni_movers_of(narrow);
    for (size_t begin = 0; begin < chunk->count; begin += 32) {
        uint32_t plain = 0;
        for (size_t i = vcni_min_size(begin + 32, chunk->count); i-- > begin;) {
            vcni_mover a = vcni_mover_of(movers, pairs[i].a), b = vcni_mover_of(movers, pairs[i].b);
            chunk->motions[i] = (vcni_pair_motion){vcni_motion_of(movers, a), vcni_motion_of(movers, b)};
            vcni_prefetch_motion(vcni_motion_of(movers, b));
            plain = 2 * plain + (a & b & VCNI_MOVER_IS_PLAIN);
        }
        chunk->plain[begin / 32] = plain;
    }
}

// For a pair that is not plain, and is due or has manifolds. One with a new shape is always due.
static void note_oddity(const vcni_narrow_phase *narrow, size_t position, vcni_pair_share *share) {
    vcn_pair pair = narrow->asked.items[position];
    vcni_mover a = vcni_mover_of(vcni_movers_of(narrow), pair.a);
    vcni_mover b = vcni_mover_of(vcni_movers_of(narrow), pair.b);
    a = a == VCNI_UNCHANGED ? unchanged_mover(narrow->bodies, pair.a) : a;
    b = b == VCNI_UNCHANGED ? unchanged_mover(narrow->bodies, pair.b) : b;
    if ((a | b) & VCNI_MOVER_IS_NEW)
        narrow->plans.items[position].old_count = 0;
    // All the pairs of a changed shape are asked about, so only then are its grounds known.
    uint32_t number = (a & VCNI_MOVER_IS_GROUND ? b : a) >> VCNI_MOVER_FLAG_BITS;
    if ((a ^ b) & VCNI_MOVER_IS_GROUND && number != VCNI_UNCHANGED)
        share->has_seams |= link_ground(narrow, number, position);
}

static void plan_chunk(const vcni_narrow_phase *narrow, pair_chunk *chunk, vcni_pair_share *share) {
    memset(chunk->slacks + chunk->count, 0, 8 * sizeof(float));
    narrow->kernels->spend_slacks(chunk->motions, chunk->count, chunk->slacks);
    vcni_pair_record *records = narrow->next_records.items + chunk->first;
    const bool *keep = narrow->keep.items + chunk->first;
    for (size_t begin = 0; begin < chunk->count; begin += 32) {
        uint32_t due = 0, touching = 0;
        for (size_t i = vcni_min_size(begin + 32, chunk->count); i-- > begin;) {
            due = 2 * due + (vcni_float_bits(chunk->slacks[i]) == 0);
            touching = 2 * touching + keep[i];
            records[i].slack = chunk->slacks[i];
        }
        narrow->due.items[(chunk->first + begin) / 32] = due;
        share->test_count += vcni_count_bits(due);
        for (uint64_t odd = (due | touching) & ~chunk->plain[begin / 32]; odd;)
            note_oddity(narrow, chunk->first + begin + vcni_bit_take(&odd, 0), share);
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
