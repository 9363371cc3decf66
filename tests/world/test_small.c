// Worlds that are small enough to test all their pairs, and their way to a broad phase and back.
#include "support/world/actions.h"
#include "support/world/paths.h"
#include "world/settings.h"

TEST(a_world_of_ten_bodies_takes_under_4_kb) {
    for (id_style ids = IDS_DENSE; ids <= IDS_SCATTERED; ids++) {
        scene stage = {.body_count = 5, .ids = ids};
        trial *run = start_trial_of_method(VCN_METHOD_AUTO, (trial_options){0});
        add_bodies(run, &stage, 10, NULL);
        size_t bytes = 0, event_count = 0;
        for (size_t frame = 0; frame < 20; frame++) {
            move_bodies(run, &stage, ALL_BODIES, MOTION_TELEPORT);
            trial_update(run);
            size_t now = vcn_world_get_stats(trial_world(run)).memory_bytes;
            bytes = now > bytes ? now : bytes;
            event_count += run->oracle.ended.count;
        }
        require(event_count > 20);
        trial_destroy(run);
        assert_in_range(bytes, 0, 4095);
    }
}

static void grow_one_by_one(uint64_t seed) {
    scene stage = {.body_count = VCNI_SMALL_WORLD / 2, .ids = seed % ID_STYLE_COUNT, .random = {seed}};
    trial *run = start_trial_of_method(VCN_METHOD_AUTO,
                                       (trial_options){seed, .rules.has_narrow_phase = seed % 3 == 1});
    for (size_t count = 1; count <= VCNI_SMALL_WORLD + 10; count++) {
        vcn_body_options options = random_body_options(&stage.random);
        add_bodies(run, &stage, 1, seed % 2 ? &options : NULL);
        move_bodies(run, &stage, 3, MOTION_ERRATIC);
        if (random_one_in(&stage.random, 3))
            trial_flush(run);
        trial_update(run);
        require(count > VCNI_SMALL_WORLD / 2 || tests_all_pairs(trial_world(run)));
        if (count % 16 < 2)
            trial_audit(run);
    }
    require(!tests_all_pairs(trial_world(run)));
    trial_destroy(run);
}

TEST(a_world_matches_the_model_at_every_size_up_to_the_limit_and_beyond) {
    run_rounds(ID_STYLE_COUNT, grow_one_by_one);
}

static void play_frame(trial *run, scene *stage) {
    move_bodies(run, stage, 5, MOTION_ERRATIC);
    if (random_one_in(&stage->random, 4))
        trial_flush(run);
    trial_update(run);
}

/// A flush, a copy or a load may be what first meets the new size.
static void outgrow(trial *run, scene *stage) {
    add_bodies(run, stage, VCNI_SMALL_WORLD, NULL);
    change_options(run, stage, 30);
    size_t way = random_below(&stage->random, 4);
    if (way == 0)
        trial_flush(run);
    else if (way < 3)
        continue_on_copy(run, way == 1 ? CHANGE_COPY : CHANGE_LOAD);
    trial_audit(run);
    for (size_t frame = 0; frame < 20; frame++)
        play_frame(run, stage);
    require(!tests_all_pairs(trial_world(run)));
}

static void shrink_back(trial *run, scene *stage) {
    remove_bodies(run, stage, run->oracle.given.count - 30);
    for (size_t frame = 0; !tests_all_pairs(trial_world(run)); frame++) {
        require(frame < 2000);
        play_frame(run, stage);
    }
    trial_audit(run);
}

static void cross_the_limit(uint64_t seed) {
    scene stage = {.body_count = VCNI_SMALL_WORLD / 3, .ids = seed % ID_STYLE_COUNT, .random = {seed}};
    trial *run = start_trial_of_method(VCN_METHOD_AUTO,
                                       (trial_options){seed, .rules.has_narrow_phase = seed % 3 == 1});
    run->reads_only_events = seed % 5 < 2;
    add_bodies(run, &stage, 30, NULL);
    trial_update(run);
    for (int time = 0; time < 2; time++) {
        outgrow(run, &stage);
        shrink_back(run, &stage);
    }
    trial_destroy(run);
}

TEST(a_world_gains_a_broad_phase_as_it_grows_and_drops_it_as_it_shrinks) {
    run_rounds(12, cross_the_limit);
}

static void copy_across(uint64_t seed) {
    scene stage = {.body_count = VCNI_SMALL_WORLD / 3, .ids = seed / 2 % ID_STYLE_COUNT, .random = {seed}};
    trial *run =
        start_trial_of_method(VCN_METHOD_AUTO, (trial_options){seed, .rules.has_narrow_phase = seed % 3 == 1,
                                                               .memory = MEMORY_REFUSE_IN_TURN});
    for (uint64_t side = seed; side < seed + 2; side++) {
        trial_swap(run);
        add_bodies(run, &stage, side % 2 ? 20 : VCNI_SMALL_WORLD + 50, NULL);
        play_frame(run, &stage);
        play_frame(run, &stage);
        move_bodies(run, &stage, 5, MOTION_TELEPORT);
    }
    require(tests_all_pairs(trial_world(run)) != tests_all_pairs(run->subjects[0]->spare));
    trial_change(run, (change){.kind = CHANGE_COPY});
    trial_audit(run);
    play_frame(run, &stage);
    add_bodies(run, &stage, VCNI_SMALL_WORLD, NULL);
    play_frame(run, &stage);
    trial_destroy(run);
}

TEST(small_and_large_worlds_copy_into_each_other_whichever_allocation_fails) {
    run_rounds(4, copy_across);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_of_ten_bodies_takes_under_4_kb),
        cmocka_unit_test(a_world_matches_the_model_at_every_size_up_to_the_limit_and_beyond),
        cmocka_unit_test(a_world_gains_a_broad_phase_as_it_grows_and_drops_it_as_it_shrinks),
        cmocka_unit_test(small_and_large_worlds_copy_into_each_other_whichever_allocation_fails),
    };
    return RUN_TESTS(tests);
}
