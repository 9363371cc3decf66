// A scene's narrow phase: it decides about the pairs that the world asks about, and keeps their manifolds.
//
// An update has two halves. The first plans: it may fail, and changes nothing that the caller sees. The
// second cannot fail, and writes the manifolds once the world has published its lists.
#ifndef VICINAL_COLLISION_SCENE_NARROW_PHASE_H
#define VICINAL_COLLISION_SCENE_NARROW_PHASE_H

#include <vicinal/collision_scene.h>

#include "collision/scene/movers.h"
#include "collision/scene/resting.h"
#include "collision/scene/stage.h"
#include "world/access.h"
#include "world/pairs/sorted.h"

// A pair that the last update asked about.
typedef struct vcni_pair_record {
    vcn_pair pair;
    float slack;    // If it is above 0, the shapes are a pair exactly if they have manifolds.
    uint32_t first; // Its manifolds end where those of the next record begin.
} vcni_pair_record;

// A record follows the last, with VCN_NO_ID for its ids. Only an empty array may lack that.
typedef VCNI_ARRAY(vcni_pair_record) vcni_record_array;

// Where an asked pair's manifolds come from.
typedef struct vcni_pair_plan {
    uint32_t old_first; // Where its old ones are, or would be. If it `wakes` they are in the resting pool.
    uint32_t staged;    // Where the new ones are, if it was tested.
    uint8_t old_count, count;
    bool is_tested, wakes;
} vcni_pair_plan;

// One job's run of the asked pairs.
typedef struct vcni_pair_share {
    size_t old_records[2]; // From and to. Those that were not asked about again rest or end.
    size_t sleeper_count, sleeper_manifolds, waker_count, test_count;
    bool has_seams; // Some shape may have several grounds.

    size_t first, count;     // Its new manifolds,
    size_t old_manifolds[2]; // and the range that their old ones lie in.
    size_t spill;            // Where it keeps those that other jobs overwrite.
} vcni_pair_share;

typedef struct vcni_narrow_phase {
    vcni_scene_hook hook;
    const vcn_scene *scene;
    const vcni_bodies *bodies;
    const vcn_tasks *tasks;
    const vcni_carry_kernels *kernels;
    const vcni_stage_kernels *stage_kernels;
    vcni_collider collider; // Without `wants_points`, all that is used below is `keep`.

    // What is remembered. The first two are sorted by pair.
    vcni_record_array records;
    vcni_manifold_array manifolds;
    vcni_resting resting;
    vcni_movers movers;

    // The plan of an update, with an item for each asked pair.
    vcn_pairs asked; // In the first half only.
    VCNI_ARRAY(bool) keep;
    VCNI_ARRAY(vcni_pair_plan) plans;
    vcni_u32_array due;             // A bit for each that has no slack left.
    vcni_u32_array touching;        // From the start of each share, the positions of those with manifolds.
    vcni_record_array next_records; // Until the second half, `first` links the grounds of a shape.

    VCNI_ARRAY(vcni_atomic) first_grounds; // For each mover: one more than the position of a pair, or 0.
    VCNI_ARRAY(vcni_pair_share) shares;
    vcni_stage stage;
    vcni_manifold_array spill, next_manifolds;

    // The most bytes that an update has lately had a use for, and the window of updates that this covers.
    size_t recent_demand;
    unsigned window_age, window_doublings;
} vcni_narrow_phase;

// Takes over the narrow phase of the scene's world.
void vcni_narrow_phase_init(vcni_narrow_phase *narrow, const vcn_scene *scene, bool keeps_manifolds);
void vcni_narrow_phase_free(vcni_narrow_phase *narrow);

// False if memory ran out.
bool vcni_narrow_phase_note_flush(vcni_narrow_phase *narrow);

// In `pair`, a < b.
vcn_manifolds vcni_manifolds_of_pair(const vcni_narrow_phase *narrow, vcn_pair pair);

// Makes the next update that asks about the pair test it.
void vcni_forget_slack(vcni_narrow_phase *narrow, vcn_pair pair);

// Reserving moves no manifold.
bool vcni_narrow_phase_reserve_copy(vcni_narrow_phase *narrow, const vcni_narrow_phase *source);
void vcni_narrow_phase_copy(vcni_narrow_phase *narrow, const vcni_narrow_phase *source);

// The steps of the first half, in their order. Those that can fail do so when memory runs out.
void vcni_plan_pairs(vcni_narrow_phase *narrow);        // plan.c
bool vcni_test_pairs(vcni_narrow_phase *narrow);        // pair_tests.c
bool vcni_smooth_seams(vcni_narrow_phase *narrow);      // seams.c
bool vcni_prepare_manifolds(vcni_narrow_phase *narrow); // publish.c

// The second half.
void vcni_publish_manifolds(vcni_narrow_phase *narrow);

static inline bool vcni_run_tests(vcni_narrow_phase *narrow, vcn_task_fn *job, void *argument,
                                  size_t job_count) {
    return vcni_run_staging_jobs(&narrow->stage, &narrow->hook.memory, narrow->manifolds.count, narrow->tasks,
                                 job, argument, job_count);
}

// No two shares have bits in one word of `due`.
static inline size_t vcni_share_start(const vcni_narrow_phase *narrow, size_t job) {
    return vcni_min_size(32 * vcni_job_start(narrow->due.count, job, narrow->shares.count),
                         narrow->plans.count);
}

static inline const vcni_packed_shape *vcni_shape_of(const vcni_narrow_phase *narrow, uint32_t id) {
    return vcni_shape_in(narrow->bodies, vcni_slot_of(narrow->bodies, id));
}

static inline vcni_mover_table vcni_movers_of(const vcni_narrow_phase *narrow) {
    return vcni_mover_table_of(&narrow->movers, narrow->bodies);
}

// The old manifolds of an asked pair that has some, until they are overwritten.
static inline const vcn_manifold *vcni_old_manifolds(const vcni_narrow_phase *narrow, size_t position) {
    const vcni_pair_plan *plan = &narrow->plans.items[position];
    return plan->wakes
               ? narrow->resting.pool.items +
                     vcni_resting_find(&narrow->resting, narrow->next_records.items[position].pair)->first
               : narrow->manifolds.items + plan->old_first;
}

// Whether a pair of the last update now rests. If not, and it is not asked about, it has ended.
static inline bool vcni_falls_asleep(const vcni_bodies *bodies, const vcni_pair_record *record) {
    return record[1].first != record->first &&
           !vcni_is(bodies, VCNI_CHANGED, vcni_slot_of(bodies, record->pair.a)) &&
           !vcni_is(bodies, VCNI_CHANGED, vcni_slot_of(bodies, record->pair.b));
}

// The position of the first record that is not below `pair`.
size_t vcni_records_lower_bound(const vcni_record_array *records, vcn_pair pair);

#endif
