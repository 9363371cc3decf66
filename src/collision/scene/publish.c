// Writes an update's manifolds over those of the last one, in the one array that the caller sees.
//
// Old and new are in the same order, so a job can shift its run in place: forwards, but backwards through
// each stretch that moves to the right. First it spills those of its old ones that other jobs overwrite.
#include "collision/manifold/carry.h"
#include "collision/scene/scene.h"

static void tally_job(void *argument, size_t job) {
    const vcni_narrow_phase *narrow = argument;
    const vcni_pair_plan *plans = narrow->plans.items;
    vcni_pair_share *share = &narrow->shares.items[job];
    size_t count = 0;
    for (size_t i = vcni_share_start(narrow, job), end = vcni_share_start(narrow, job + 1); i < end; i++)
        count += plans[i].count;
    share->count = count;
    for (int end = 0; end < 2; end++)
        share->old_manifolds[end] =
            narrow->records.count ? narrow->records.items[share->old_records[end]].first : 0;
}

// The old manifolds that a job spills: some before its new run, and some after it.
typedef struct spilled_ranges {
    size_t first[2], count[2];
} spilled_ranges;

static spilled_ranges spilled_by(const vcni_narrow_phase *narrow, const vcni_pair_share *share) {
    const vcni_pair_share *last = &narrow->shares.items[narrow->shares.count - 1];
    size_t overwritten = narrow->next_manifolds.items ? 0 : last->first + last->count;
    size_t begin = share->old_manifolds[0], end = vcni_min_size(share->old_manifolds[1], overwritten);
    size_t left_end = vcni_min_size(end, share->first);
    size_t right_begin = vcni_max_size(begin, share->first + share->count);
    return (spilled_ranges){
        {begin, right_begin},
        {left_end > begin ? left_end - begin : 0, end > right_begin ? end - right_begin : 0}};
}

static void spill_job(void *argument, size_t job) {
    const vcni_narrow_phase *narrow = argument;
    const vcni_pair_share *share = &narrow->shares.items[job];
    spilled_ranges ranges = spilled_by(narrow, share);
    for (size_t side = 0, at = share->spill; side < 2; at += ranges.count[side++])
        if (ranges.count[side])
            memcpy(narrow->spill.items + at, narrow->manifolds.items + ranges.first[side],
                   ranges.count[side] * sizeof(vcn_manifold));
}

bool vcni_prepare_manifolds(vcni_narrow_phase *narrow) {
    vcni_memory *memory = &narrow->hook.memory;
    vcni_pair_share *shares = narrow->shares.items;
    vcni_run_jobs(narrow->tasks, tally_job, narrow, narrow->shares.count);
    size_t total = 0, sleepers = 0, sleeper_manifolds = 0, spilled = 0;
    for (size_t job = 0; job < narrow->shares.count; job++) {
        shares[job].first = total;
        total += shares[job].count;
        sleepers += shares[job].sleeper_count;
        sleeper_manifolds += shares[job].sleeper_manifolds;
    }
    // What a pair may take and the stage does not is headroom.
    bool is_stage_lean = narrow->stage.words.capacity < total * (VCNI_STAGED_FULL - VCNI_STAGED_POINT);
    size_t room = total > narrow->manifolds.capacity && is_stage_lean ? total + total / 8 : total;
    if (!vcni_reserve_successor(&narrow->manifolds, &narrow->next_manifolds, memory, room) ||
        !vcni_resting_reserve(&narrow->resting, memory, sleepers, sleeper_manifolds))
        return false;
    for (size_t job = 0; job < narrow->shares.count; job++) {
        spilled_ranges ranges = spilled_by(narrow, &shares[job]);
        shares[job].spill = spilled;
        spilled += ranges.count[0] + ranges.count[1];
    }
    // The shift wavers far more than the number of manifolds.
    narrow->spill.count = 0;
    if (spilled > narrow->spill.capacity &&
        !VCNI_RESERVE_TIGHTLY(memory, &narrow->spill, vcni_min_size(2 * spilled + 16, total)))
        return false;
    narrow->spill.count = spilled;
    return true;
}

// The kernels get about this many manifolds at a time.
enum { BATCH = 64, BATCH_ROOM = BATCH + VCN_MAX_MANIFOLDS };

// Passed by value, so that the compiler need not read it again after each store.
typedef struct writer {
    const vcni_narrow_phase *narrow;
    const vcni_pair_plan *plans;
    const vcni_pair_record *records;
    const uint32_t *stage;
    vcni_mover_table movers;
    vcn_manifold *manifolds;
    const vcn_manifold *old, *spill;
    size_t old_count;
    spilled_ranges spilled;
} writer;

VCNI_ALWAYS_INLINE const vcn_manifold *old_manifold(const writer *job, size_t position) {
    if (job->spill && position - job->spilled.first[0] < job->spilled.count[0])
        return job->spill + (position - job->spilled.first[0]);
    if (job->spill && position - job->spilled.first[1] < job->spilled.count[1])
        return job->spill + job->spilled.count[0] + (position - job->spilled.first[1]);
    return job->old + position;
}

VCNI_ALWAYS_INLINE const vcn_manifold *old_of_pair(const writer *job, size_t position, size_t index) {
    const vcni_pair_plan *plan = &job->plans[position];
    return plan->wakes ? vcni_old_manifolds(job->narrow, position) + index
                       : old_manifold(job, plan->old_first + index);
}

// Fetches an old manifold of the next batch, in the direction in which the job goes through them.
VCNI_ALWAYS_INLINE void prefetch_ahead(const writer *job, size_t old_first, size_t first) {
    size_t next = first > old_first ? old_first - BATCH : old_first + BATCH;
    for (size_t line = 0; next < job->old_count && line < sizeof(vcn_manifold); line += 64)
        vcni_prefetch((const char *)&job->old[next] + line);
}

// Manifolds to be copied, in this order.
typedef struct copy_list {
    size_t count;
    const vcn_manifold *from[BATCH_ROOM];
    vcn_manifold *to[BATCH_ROOM];
} copy_list;

static void write_carried(writer job, const uint32_t *positions, size_t count) {
    vcni_moved_manifold items[BATCH_ROOM], *item = items;
    copy_list shifts;
    size_t shift_count = 0;
    for (const uint32_t *position = positions; position < positions + count; position++) {
        const vcni_pair_record record = job.records[*position];
        size_t old_first = job.plans[*position].old_first, left = job.plans[*position].count;
        vcni_pair_motion motions = vcni_motions_of(job.movers, record.pair);
        vcni_prefetch_motion(motions.b);
        prefetch_ahead(&job, old_first, record.first);
        for (size_t step = 0; left--; step++, item++) {
            size_t i = record.first > old_first ? left : step;
            const vcn_manifold *from = shifts.from[shift_count] = old_manifold(&job, old_first + i);
            item->motions = motions;
            item->manifold = shifts.to[shift_count] = &job.manifolds[record.first + i];
            shift_count += from != item->manifold;
        }
    }
    if (shift_count)
        job.narrow->stage_kernels->copy(shifts.from, shifts.to, shift_count);
    job.narrow->kernels->carry(items, (size_t)(item - items));
}

// The new manifolds of a batch: first those of pairs that have one and had at most one, and then the others.
typedef struct fresh_batch {
    vcn_manifold manifolds[BATCH_ROOM];
    copy_list places;
    size_t item_count;
    vcni_moved_manifold items[BATCH_ROOM]; // Those whose points are still to be matched.
} fresh_batch;

VCNI_ALWAYS_INLINE void add_fresh(fresh_batch *fresh, size_t index, vcn_pair pair, vcn_manifold *place) {
    vcn_manifold *manifold = &fresh->manifolds[index];
    manifold->a = pair.a;
    manifold->b = pair.b;
    fresh->places.from[index] = manifold;
    fresh->places.to[index] = place;
}

// Lists the other pairs in `others`, and returns their number.
static size_t unstage_singles(writer job, const uint32_t *positions, size_t count, fresh_batch *fresh,
                              uint32_t *others) {
    vcni_staged_manifold staged[BATCH];
    size_t single_count = 0, other_count = 0;
    for (const uint32_t *position = positions; position < positions + count; position++) {
        const vcni_pair_plan *plan = &job.plans[*position];
        const vcni_pair_record record = job.records[*position];
        prefetch_ahead(&job, plan->old_first, record.first);
        vcni_prefetch(job.stage + plan->staged);
        if ((plan->count | plan->old_count) != 1) {
            others[other_count++] = *position;
            continue;
        }
        staged[single_count] =
            (vcni_staged_manifold){plan->old_count ? old_of_pair(&job, *position, 0) : NULL, plan->staged};
        add_fresh(fresh, single_count++, record.pair, job.manifolds + record.first);
    }
    uint32_t unmatched[BATCH];
    fresh->places.count = single_count;
    fresh->item_count = single_count
                            ? job.narrow->stage_kernels->unstage(&job.narrow->stage, staged, single_count,
                                                                 fresh->manifolds, unmatched)
                            : 0;
    for (size_t k = 0; k < fresh->item_count; k++) {
        vcn_manifold *manifold = &fresh->manifolds[unmatched[k]];
        vcni_pair_motion motions = vcni_motions_of(job.movers, (vcn_pair){manifold->a, manifold->b});
        vcni_prefetch_motion(motions.b);
        fresh->items[k] = (vcni_moved_manifold){motions, manifold, staged[unmatched[k]].old};
    }
    return other_count;
}

// Copies the pair's old ones to `old`, since only some may have been spilled.
static void unstage_several(const writer *job, uint32_t position, fresh_batch *fresh, vcn_manifold *old) {
    const vcni_stage *stage = &job->narrow->stage;
    const vcni_pair_plan plan = job->plans[position];
    const vcni_pair_record record = job->records[position];
    vcn_manifold *manifolds = fresh->manifolds + fresh->places.count;
    vcni_staged_manifold staged[VCN_MAX_MANIFOLDS + 1];
    staged[0] = (vcni_staged_manifold){NULL, plan.staged};
    for (uint32_t i = 0; i < plan.count; i++) {
        add_fresh(fresh, fresh->places.count++, record.pair, job->manifolds + record.first + i);
        staged[i + 1] = (vcni_staged_manifold){NULL, vcni_staged_end(stage, staged[i].at)};
    }
    job->narrow->stage_kernels->unstage(stage, staged, plan.count, manifolds, NULL);
    for (size_t i = 0; i < plan.old_count; i++)
        old[i] = *old_of_pair(job, position, i);
    fresh->item_count +=
        vcni_pair_up_manifolds(manifolds, plan.count, old, plan.old_count,
                               vcni_motions_of(job->movers, record.pair), fresh->items + fresh->item_count);
}

static void match_tested(const writer *job, const uint32_t *positions, size_t count, fresh_batch *fresh) {
    const vcni_narrow_phase *narrow = job->narrow;
    uint32_t others[BATCH];
    vcn_manifold copies[BATCH_ROOM], *old = copies;
    size_t other_count = unstage_singles(*job, positions, count, fresh, others);
    for (const uint32_t *other = others; other < others + other_count; other++) {
        unstage_several(job, *other, fresh, old);
        old += job->plans[*other].old_count;
    }
    size_t unsteady_count = narrow->kernels->match(fresh->items, fresh->item_count);
    for (const vcni_moved_manifold *item = fresh->items; item < fresh->items + unsteady_count; item++) {
        const vcni_packed_shape *shapes[2] = {vcni_shape_of(narrow, item->manifold->a),
                                              vcni_shape_of(narrow, item->manifold->b)};
        vcni_keep_old_points(narrow->kernels, item, shapes, narrow->collider.margin);
    }
}

// Pairs that have manifolds, in the order in which their old ones must be read.
typedef struct pair_batch {
    uint32_t tested[BATCH], carried[BATCH];
} pair_batch;

// The tested pairs read before the carried ones shift, and write after them.
static void write_batch(const writer *job, const pair_batch *batch, size_t tested_count,
                        size_t carried_count) {
    fresh_batch fresh;
    match_tested(job, batch->tested, tested_count, &fresh);
    write_carried(*job, batch->carried, carried_count);
    job->narrow->stage_kernels->copy(fresh.places.from, fresh.places.to, fresh.places.count);
}

// Gives a share's records the places of their manifolds. Lists those that have any, and returns the list's
// end.
static uint32_t *list_touching(const vcni_narrow_phase *narrow, size_t job, uint32_t *next) {
    const vcni_pair_plan *plans = narrow->plans.items;
    vcni_pair_record *records = narrow->next_records.items;
    uint32_t first = (uint32_t)narrow->shares.items[job].first;
    for (size_t i = vcni_share_start(narrow, job), end = vcni_share_start(narrow, job + 1); i < end; i++) {
        uint32_t count = plans[i].count;
        records[i].first = first;
        first += count;
        *next = (uint32_t)i;
        next += count > 0;
    }
    return next;
}

static void write_job(void *argument, size_t job) {
    const vcni_narrow_phase *narrow = argument;
    const vcni_pair_share *share = &narrow->shares.items[job];
    if (!narrow->plans.count)
        return;
    uint32_t *begin = narrow->touching.items + vcni_share_start(narrow, job);
    const uint32_t *end = list_touching(narrow, job, begin);
    const vcni_pair_plan *plans = narrow->plans.items;
    const vcni_pair_record *records = narrow->next_records.items;
    const writer own = {narrow,
                        plans,
                        records,
                        narrow->stage.words.items,
                        vcni_movers_of(narrow),
                        narrow->next_manifolds.items ? narrow->next_manifolds.items : narrow->manifolds.items,
                        narrow->manifolds.items,
                        narrow->spill.count ? narrow->spill.items + share->spill : NULL,
                        narrow->manifolds.count,
                        spilled_by(narrow, share)};
    pair_batch batch;
    size_t tested_count = 0, carried_count = 0;
    size_t load = 0; // Of each pair, the old or the new manifolds, whichever are more.
    while (begin < end) {
        // The stretch ends where it overwrites nothing that a later pair reads.
        uint32_t *stop = begin + 1;
        while (stop < end && records[*stop].first > plans[*stop].old_first)
            stop++;
        for (const uint32_t *position = stop; position-- > begin;) {
            const vcni_pair_plan *plan = &plans[*position];
            batch.tested[tested_count] = batch.carried[carried_count] = *position;
            tested_count += plan->is_tested;
            carried_count += !plan->is_tested;
            load += vcni_max_size(plan->count, plan->old_count);
            if (load >= BATCH) {
                write_batch(&own, &batch, tested_count, carried_count);
                tested_count = carried_count = load = 0;
            }
        }
        begin = stop;
    }
    write_batch(&own, &batch, tested_count, carried_count);
}

// The sleepers' manifolds are about to be overwritten.
static void put_to_rest(vcni_narrow_phase *narrow, const vcni_pair_share *share) {
    size_t left = share->sleeper_count;
    for (size_t i = share->old_records[0]; left; i++) {
        const vcni_pair_record *record = &narrow->records.items[i];
        if (!vcni_falls_asleep(narrow->bodies, record))
            continue;
        vcni_resting_add(&narrow->resting, narrow->manifolds.items + record->first,
                         record[1].first - record->first);
        left--;
    }
}

static void take_wakers_from_rest(vcni_narrow_phase *narrow, size_t job) {
    for (size_t i = vcni_share_start(narrow, job), left = narrow->shares.items[job].waker_count; left; i++) {
        if (narrow->plans.items[i].wakes) {
            vcni_resting_remove(&narrow->resting, narrow->next_records.items[i].pair);
            left--;
        }
    }
}

void vcni_publish_manifolds(vcni_narrow_phase *narrow) {
    vcni_memory *memory = &narrow->hook.memory;
    if (narrow->resting.next_pool.items)
        vcni_resting_move_in(&narrow->resting, memory);
    for (size_t job = 0; job < narrow->shares.count; job++)
        put_to_rest(narrow, &narrow->shares.items[job]);
    if (narrow->spill.count)
        vcni_run_jobs(narrow->tasks, spill_job, narrow, narrow->shares.count);
    vcni_run_jobs(narrow->tasks, write_job, narrow, narrow->shares.count);

    for (size_t job = 0; job < narrow->shares.count; job++)
        take_wakers_from_rest(narrow, job);
    vcn_pairs ended = vcn_world_ended(narrow->scene->world);
    for (size_t i = 0; i < ended.count && narrow->resting.pair_count; i++)
        vcni_resting_remove(&narrow->resting, ended.items[i]);

    const vcni_pair_share *last = &narrow->shares.items[narrow->shares.count - 1];
    vcni_take_successor(&narrow->manifolds, &narrow->next_manifolds, memory);
    narrow->manifolds.count = last->first + last->count;
    vcni_record_array records = narrow->next_records;
    records.items[records.count] =
        (vcni_pair_record){{VCN_NO_ID, VCN_NO_ID}, 0, (uint32_t)narrow->manifolds.count};
    narrow->next_records = narrow->records;
    narrow->records = records;
}
