// Merges the asked pairs with those of the last update, and finds the ones that have run out of slack.
#include "collision/scene/scene.h"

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

static inline bool is_ground(const vcni_narrow_phase *narrow, uint32_t slot, uint32_t mover_number) {
    if (mover_number != VCNI_UNCHANGED)
        return narrow->movers.list.items[mover_number].is_ground;
    return vcni_is(narrow->bodies, VCNI_STATIC, slot) ||
           vcni_shape_in(narrow->bodies, slot)->kind == VCN_SHAPE_MESH;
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

// `old` is the pair's record from the last update, or NULL.
static inline void plan_pair(const vcni_narrow_phase *narrow, size_t position, const vcni_pair_record *old,
                             vcni_pair_share *share) {
    const vcni_bodies *bodies = narrow->bodies;
    vcn_pair pair = narrow->asked.items[position];
    uint32_t slots[2] = {vcni_slot_of(bodies, pair.a), vcni_slot_of(bodies, pair.b)};
    uint32_t numbers[2] = {vcni_mover_number(&narrow->movers, bodies, slots[0]),
                           vcni_mover_number(&narrow->movers, bodies, slots[1])};
    const vcni_mover *a = &narrow->movers.list.items[numbers[0]], *b = &narrow->movers.list.items[numbers[1]];
    vcni_pair_plan *plan = &narrow->plans.items[position];
    float slack = 0;
    if (old) {
        uint8_t count = (uint8_t)(old[1].first - old->first);
        slack = old->slack > 0 ? vcni_slack_after(old->slack, &a->motion, &b->motion) : 0;
        *plan = (vcni_pair_plan){old->first, 0, count, count, slack > 0 ? VCNI_CARRIED : VCNI_TO_TEST, false};
        narrow->keep.items[position] = count > 0;
    } else {
        *plan = plan_newcomer(narrow, pair, share);
    }
    narrow->next_records.items[position] = (vcni_pair_record){pair, slack, 0};
    if (a->is_new | b->is_new)
        plan->old_count = 0;
    share->test_count += !(slack > 0);

    // All the pairs of a changed shape are asked about, so only then are its grounds known.
    bool is_a_ground = is_ground(narrow, slots[0], numbers[0]);
    if (is_a_ground != is_ground(narrow, slots[1], numbers[1]) && numbers[is_a_ground] != VCNI_UNCHANGED &&
        !(slack > 0 && plan->count == 0))
        share->has_seams |= link_ground(narrow, numbers[is_a_ground], position);
}

static size_t first_old_record(const vcni_narrow_phase *narrow, size_t job) {
    if (job == 0 || job == narrow->shares.count)
        return job ? narrow->records.count : 0;
    return vcni_records_lower_bound(&narrow->records, narrow->asked.items[vcni_share_start(narrow, job)]);
}

static void plan_job(void *argument, size_t job) {
    // With a copy the compiler knows that no store changes a pointer.
    const vcni_narrow_phase copy = *(const vcni_narrow_phase *)argument, *narrow = &copy;
    const vcni_pair_record *records = narrow->records.items;
    size_t old = first_old_record(narrow, job), old_end = first_old_record(narrow, job + 1);
    vcni_pair_share share = {.old_records = {old, old_end}};
    for (size_t i = vcni_share_start(narrow, job), end = vcni_share_start(narrow, job + 1); i < end; i++) {
        uint64_t key = vcni_pair_key(narrow->asked.items[i]);
        for (; old < old_end && vcni_pair_key(records[old].pair) < key; old++)
            pass_over(narrow, &records[old], &share);
        bool is_known = old < old_end && vcni_pair_key(records[old].pair) == key;
        plan_pair(narrow, i, is_known ? &records[old++] : NULL, &share);
    }
    for (; old < old_end; old++)
        pass_over(narrow, &records[old], &share);
    narrow->shares.items[job] = share;
}

void vcni_plan_pairs(vcni_narrow_phase *narrow) {
    vcni_run_jobs(narrow->tasks, plan_job, narrow, narrow->shares.count);
}
