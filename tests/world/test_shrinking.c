// Memory that a world no longer needs goes back to the allocator, and long runs stay within the budget.
#include <stdlib.h>

#include "support/world/actions.h"
#include "support/world/paths.h"

enum { BODY_COUNT = 3000 };

/// What docs/world.md says that a world takes.
static size_t budget_of(const trial *run) {
    return 200 * run->oracle.given.count + 48 * run->oracle.pairs.count;
}

static size_t bytes_of(const trial *run) {
    return vcn_world_get_stats(trial_world(run)).memory_bytes;
}

/// A world of the default method without threads, as the budget is for that.
static trial *start_plain(uint64_t seed, scene *stage) {
    trial *run = trial_create(
        &(trial_options){seed, 1, .settings = &(settings){.simd = varied_settings(0, seed).simd}});
    run->reads_only_events = seed % 2 == 0;
    add_bodies(run, stage, stage->body_count, NULL);
    return run;
}

typedef enum pace { PACE_IDLE, PACE_CALM, PACE_BUSY, PACE_COUNT } pace;

static void play_frames(trial *run, scene *stage, pace how, size_t frame_count) {
    for (size_t frame = 0; frame < frame_count; frame++) {
        if (how != PACE_IDLE)
            move_crowd(run, stage, 0, how == PACE_CALM ? 50 : 1, MOTION_ERRATIC);
        trial_update(run);
    }
}

static void play_burst(uint64_t seed) {
    enum { BURST = 700 };
    pace how = seed % PACE_COUNT;
    scene stage = {.body_count = BODY_COUNT, .random = {seed}};
    trial *run = start_plain(seed, &stage);
    play_frames(run, &stage, how, 4);
    size_t usual_bytes = bytes_of(run);

    vcn_box homes[BURST], point[BURST];
    for (size_t id = 0; id < BURST; id++) {
        homes[id] = run->oracle.given.items[id].box;
        point[id] = cube_at(0, 0, 0);
    }
    trial_change(run, (change){CHANGE_MOVE, .boxes = point, .count = BURST});
    trial_update(run);
    require(bytes_of(run) > 3 * usual_bytes);
    trial_change(run, (change){CHANGE_MOVE, .boxes = homes, .count = BURST});
    play_frames(run, &stage, how, 40);
    assert_in_range(bytes_of(run), 0, usual_bytes * 5 / 4);
    trial_destroy(run);
}

TEST(the_memory_of_a_burst_of_pairs_is_given_back) {
    run_rounds(PACE_COUNT, play_burst);
}

static void play_exodus(uint64_t seed) {
    scene stage = {.body_count = (size_t)4 * BODY_COUNT, .ids = seed % ID_STYLE_COUNT, .random = {seed}};
    trial *run = start_plain(seed, &stage);
    play_frames(run, &stage, PACE_CALM, 2);
    remove_bodies(run, &stage, stage.body_count - BODY_COUNT / 3);
    play_frames(run, &stage, seed % PACE_COUNT, 40);
    assert_in_range(slot_count_of(trial_world(run)), 0, 2 * run->oracle.given.count);
    assert_in_range(bytes_of(run), 0, 2 * budget_of(run));
    trial_audit(run);
    add_bodies(run, &stage, 500, NULL);
    play_frames(run, &stage, PACE_BUSY, 2);
    trial_destroy(run);
}

TEST(slots_are_compacted_after_most_bodies_are_removed) {
    run_rounds(ID_STYLE_COUNT, play_exodus);
}

static void shrink_without_memory(uint64_t seed) {
    for (size_t granted = 0, refusals = 1; refusals > 0; granted++) {
        scene stage = {.body_count = 1000, .ids = seed % ID_STYLE_COUNT, .random = {seed}};
        trial *run = start_plain(seed, &stage);
        counting_allocator *allocator = run->subjects[0]->allocator;
        play_frames(run, &stage, PACE_CALM, 2);
        remove_bodies(run, &stage, seed % 2 ? 650 : 900);
        play_frames(run, &stage, PACE_CALM, 2);
        // Idle updates ask for memory only to give more back.
        counting_allocator_refuse_after(allocator, granted);
        play_frames(run, &stage, PACE_IDLE, 30);
        counting_allocator_refuse_none(allocator);
        refusals = allocator->refusal_count;
        require(refusals > 0 || granted > 0);
        trial_audit(run);
        play_frames(run, &stage, PACE_CALM, 2);
        trial_destroy(run);
    }
}

TEST(running_out_of_memory_while_giving_some_back_changes_no_result) {
    run_rounds(ID_STYLE_COUNT, shrink_without_memory);
}

static void play_long_run(uint64_t seed) {
    scene stage = {.body_count = BODY_COUNT, .ids = seed % 2 ? IDS_GROWING : IDS_DENSE, .random = {seed}};
    trial *run = start_plain(seed, &stage);
    for (size_t phase = 0; phase < 8; phase++) {
        for (size_t frame = 0; frame < 40; frame++) {
            remove_bodies(run, &stage, 10);
            add_bodies(run, &stage, 10, NULL);
            move_bodies(run, &stage, 10, MOTION_TELEPORT);
            move_crowd(run, &stage, phase, phase % 2 ? 20 : 1, phase % 4 < 2 ? MOTION_SLOW : MOTION_FAST);
            trial_update(run);
        }
        assert_in_range(bytes_of(run), 0, budget_of(run) * 17 / 10);
    }
    trial_destroy(run);
}

TEST(a_long_run_of_changing_phases_stays_within_the_budget) {
    run_rounds(2, play_long_run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_memory_of_a_burst_of_pairs_is_given_back),
        cmocka_unit_test(slots_are_compacted_after_most_bodies_are_removed),
        cmocka_unit_test(running_out_of_memory_while_giving_some_back_changes_no_result),
        cmocka_unit_test(a_long_run_of_changing_phases_stays_within_the_budget),
    };
    return RUN_TESTS(tests);
}
