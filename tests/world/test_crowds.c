// Crowds of bodies that overlap and cannot pair, however their rules are stated, and ids with a generation in
// them. The results must be right, and the figures that the cost follows must stay small.
#include <stdlib.h>

#include "support/world/actions.h"
#include "support/world/paths.h"

enum { CROWD = 1000, FRAME_COUNT = 12 };
enum { DEBRIS = 2, SPARKS = 4 };

static void add_on_one_spot(trial *run, scene *stage, size_t count, vcn_body_options options) {
    uint32_t *ids = scene_new_ids(stage, &run->oracle.given, count);
    vcn_box *boxes = allocate_array(count, sizeof *boxes);
    for (size_t i = 0; i < count; i++)
        boxes[i] = cube_at(0, 0, 0);
    trial_change(run, (change){CHANGE_ADD, ids, boxes, count, .options = &options});
    free(ids);
    free(boxes);
}

static void require_crowds_kept_apart(const trial *run) {
    for (size_t i = 0; i < run->world_count; i++) {
        const vcn_world *world = run->subjects[i]->world;
        vcn_world_stats stats = vcn_world_get_stats(world);
        set_context(CONTEXT_SUBJECT, "%s", run->subjects[i]->description);
        require(!puts_up_with_rejections(world));
        require(stats.cached_pairs <= 4 * (stats.body_count + run->oracle.pairs.count));
    }
}

/// The bodies that move are one in `odds`.
static void play_frames(trial *run, scene *stage, size_t odds) {
    for (size_t frame = 0; frame < FRAME_COUNT; frame++) {
        trial_update(run);
        require_crowds_kept_apart(run);
        move_crowd(run, stage, 0, odds, MOTION_FAST);
    }
    require(run->oracle.pairs.count > 0);
    trial_audit(run);
}

static void play_sparks(uint64_t seed) {
    // The rule between the two kinds is stated by one, by the other, or by both.
    const uint64_t by_debris = seed % 3 == 1 ? 0 : SPARKS, by_sparks = seed % 3 == 0 ? 0 : DEBRIS;
    scene stage = {.body_count = CROWD, .ids = seed % ID_STYLE_COUNT, .random = {seed}};
    trial *run = trial_create(&(trial_options){seed, .world_count = 3});
    add_bodies(run, &stage, CROWD / 20, NULL);
    add_on_one_spot(run, &stage, 1, (vcn_body_options){0});
    add_on_one_spot(run, &stage, CROWD,
                    (vcn_body_options){.layers = DEBRIS, .ignored_layers = DEBRIS | by_debris});
    add_on_one_spot(run, &stage, CROWD,
                    (vcn_body_options){.layers = SPARKS, .ignored_layers = SPARKS | by_sparks});
    play_frames(run, &stage, 1);
    require(partition_count_of(trial_world(run)) > 1 || seed % 3 == 2);
    trial_destroy(run);
}

TEST(particles_that_leave_one_point_do_not_meet_whichever_side_states_the_rule) {
    run_rounds(3, play_sparks);
}

static void play_parked(uint64_t seed) {
    scene stage = {.body_count = CROWD, .ids = seed % ID_STYLE_COUNT, .random = {seed}};
    trial *run = trial_create(&(trial_options){seed, .world_count = 3});
    add_bodies(run, &stage, CROWD, NULL);
    // The pool may also come into a world that is under way.
    if (seed % 2)
        play_frames(run, &stage, 20);
    add_on_one_spot(run, &stage, CROWD / 2, (vcn_body_options){.group = 7});
    add_on_one_spot(run, &stage, CROWD / 2, (vcn_body_options){.ignored_layers = UINT64_MAX});
    play_frames(run, &stage, seed % 2 ? 20 : 1);

    // Bodies leave the pool, and others join it.
    for (size_t i = 0; i < 20; i++) {
        uint32_t id = run->oracle.given.items[random_below(&stage.random, run->oracle.given.count)].id;
        trial_set_options(run, id, i % 2 ? NULL : &(vcn_body_options){.group = 7});
        trial_move(run, id, i % 2 ? scene_box(&stage) : cube_at(0, 0, 0));
    }
    play_frames(run, &stage, 20);
    trial_destroy(run);
}

TEST(parked_bodies_of_mixed_rules_do_not_meet) {
    run_rounds(3, play_parked);
}

static void add_layers(trial *run, scene *stage, unsigned layer_count) {
    for (unsigned layer = 0; layer < layer_count; layer++) {
        uint64_t own = UINT64_C(1) << layer;
        add_bodies(run, stage, stage->body_count, &(vcn_body_options){.layers = own, .ignored_layers = ~own});
    }
}

static void play_layers(uint64_t seed) {
    const unsigned layer_count = seed % 2 ? 32 : 64;
    scene stage = {.body_count = 40, .ids = seed % ID_STYLE_COUNT, .random = {seed}};
    trial *run = trial_create(&(trial_options){seed, .world_count = 3});
    add_layers(run, &stage, layer_count);
    play_frames(run, &stage, 1);
    assert_in_range(partition_count_of(trial_world(run)), layer_count / 2, layer_count + 1);
    continue_on_copy(run, seed % 2 ? CHANGE_LOAD : CHANGE_COPY);
    play_frames(run, &stage, 30);
    trial_destroy(run);
}

TEST(layers_that_ignore_each_other_are_searched_apart) {
    run_rounds(3, play_layers);
}

static void play_too_many_rules(uint64_t seed) {
    scene stage = {.body_count = 12, .ids = seed % ID_STYLE_COUNT, .random = {seed}};
    trial *run = trial_create(&(trial_options){seed, .world_count = 3});
    for (size_t kind = 0; kind < 100; kind++) {
        vcn_body_options options = {.is_static = kind % 10 == 0, .group = (uint32_t)kind % 16};
        options.layers = UINT64_C(1) << kind % 64;
        options.ignored_layers = ~(options.layers | UINT64_C(1) << random_below(&stage.random, 64));
        add_bodies(run, &stage, stage.body_count, &options);
    }
    trial_update(run);
    require(partition_count_of(trial_world(run)) > 1);
    for (size_t frame = 0; frame < 30; frame++) {
        move_crowd(run, &stage, 0, frame < 10 ? 1 : 20, MOTION_FAST);
        act_at_random(run, &stage);
        trial_update(run);
    }
    trial_destroy(run);
}

TEST(more_kinds_of_rules_than_partitions_match_the_model) {
    run_rounds(3, play_too_many_rules);
}

enum { INDEX_BITS = 10, GENERATION_BITS = 3 };

static void play_generations(uint64_t seed) {
    // The generation lies far above the index, just above it, or far below it.
    static const unsigned shifts[][2] = {{0, 24}, {0, INDEX_BITS}, {16, 0}, {0, 32 - GENERATION_BITS}};
    const unsigned index_shift = shifts[seed % COUNT_OF(shifts)][0],
                   generation_shift = shifts[seed % COUNT_OF(shifts)][1];
    enum { REPLACED = CROWD / 50 };
    scene stage = {.body_count = CROWD / 3, .random = {seed}};
    trial *run = trial_create(&(trial_options){seed, .world_count = 3});
    uint32_t ids[CROWD];
    for (uint32_t index = 0; index < CROWD; index++)
        ids[index] = index << index_shift;
    vcn_box *boxes = scene_boxes(&stage, CROWD);
    trial_change(run, (change){CHANGE_ADD, ids, boxes, .count = CROWD});
    for (size_t frame = 0; frame < 40; frame++) {
        // Few indices are used again, so that their generations wrap around.
        uint32_t *reused = ids + frame % 4 * REPLACED;
        trial_change(run, (change){CHANGE_REMOVE, reused, .count = REPLACED});
        uint32_t mask = ((1U << GENERATION_BITS) - 1) << generation_shift;
        for (size_t i = 0; i < REPLACED; i++)
            reused[i] = (reused[i] & ~mask) | ((reused[i] + (1U << generation_shift)) & mask);
        trial_change(run, (change){CHANGE_ADD, reused, boxes + frame * REPLACED, .count = REPLACED});
        move_crowd(run, &stage, 0, frame < 20 ? 1 : 30, MOTION_FAST);
        trial_update(run);
        assert_in_range(sorted_id_bits_of(trial_world(run)), 0, INDEX_BITS + GENERATION_BITS);
        assert_in_range(slot_count_of(trial_world(run)), CROWD, 2 * CROWD);
    }
    free(boxes);
    trial_destroy(run);
}

TEST(ids_with_a_generation_sort_as_short_keys_and_reuse_their_slots) {
    run_rounds(4, play_generations);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(particles_that_leave_one_point_do_not_meet_whichever_side_states_the_rule),
        cmocka_unit_test(parked_bodies_of_mixed_rules_do_not_meet),
        cmocka_unit_test(layers_that_ignore_each_other_are_searched_apart),
        cmocka_unit_test(more_kinds_of_rules_than_partitions_match_the_model),
        cmocka_unit_test(ids_with_a_generation_sort_as_short_keys_and_reuse_their_slots),
    };
    return RUN_TESTS(tests);
}
