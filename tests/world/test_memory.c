// How much memory a world holds, and when it asks for more.
#include <stdlib.h>

#include "support/world/actions.h"

static const model_rules no_rules;

static subject *create_subject(size_t index) {
    settings chosen = varied_settings(index, 0);
    subject *tested = subject_create(&chosen, &no_rules, NULL);
    set_context(CONTEXT_SUBJECT, "%s", tested->description);
    return tested;
}

static size_t bytes_of(const vcn_world *world) {
    return vcn_world_get_stats(world).memory_bytes;
}

/// Bodies that swing to and fro, so that the scene is steady however long it runs.
typedef struct swing {
    size_t count;
    uint32_t *ids;
    vcn_box *start, *step, *now;
    size_t frame;
} swing;

enum { SWING_PERIOD = 20 };

static swing start_swing(vcn_world *world, scene stage, motion how) {
    size_t count = stage.body_count;
    swing bodies = {count, scene_new_ids(&stage, &(body_set){0}, count), .start = scene_boxes(&stage, count)};
    bodies.step = allocate_array(count, sizeof(vcn_box));
    bodies.now = allocate_array(count, sizeof(vcn_box));
    for (uint32_t i = 0; i < count; i++)
        bodies.step[i] = scene_moved_box(&stage, i, &bodies.start[i], how);
    require_ok(vcn_world_add(world, bodies.ids, bodies.start, count, NULL, NULL));
    return bodies;
}

static void swing_frames(vcn_world *world, swing *bodies, size_t frame_count) {
    for (size_t frame = 0; frame < frame_count; frame++) {
        float steps = (float)abs((int)(bodies->frame++ % SWING_PERIOD) - SWING_PERIOD / 2);
        for (size_t i = 0; i < bodies->count; i++) {
            const vcn_box *start = &bodies->start[i];
            for (int axis = 0; axis < 3; axis++) {
                float offset = steps * (bodies->step[i].min[axis] - start->min[axis]);
                bodies->now[i].min[axis] = start->min[axis] + offset;
                bodies->now[i].max[axis] = start->max[axis] + offset;
            }
        }
        require_ok(vcn_world_move(world, bodies->ids, bodies->now, bodies->count, NULL));
        require_ok(vcn_world_update(world, NULL));
    }
}

static void end_swing(swing *bodies) {
    free(bodies->ids);
    free(bodies->start);
    free(bodies->step);
    free(bodies->now);
}

TEST(a_steady_frame_allocates_nothing) {
    for (size_t i = 0; i < 12; i++) {
        subject *tested = create_subject(i);
        swing bodies = start_swing(tested->world, (scene){.body_count = i < 6 ? 1000 : 9000},
                                   i % 2 ? MOTION_SLOW : MOTION_FAST);
        swing_frames(tested->world, &bodies, 3 * SWING_PERIOD);
        size_t requests = tested->allocator->request_count;
        swing_frames(tested->world, &bodies, 2 * SWING_PERIOD);
        require(tested->allocator->request_count == requests);
        end_swing(&bodies);
        subject_destroy(tested);
    }
}

TEST(frames_that_flush_by_turns_stop_allocating) {
    for (size_t i = 0; i < 3; i++) {
        subject *tested = create_subject(i);
        swing bodies = start_swing(tested->world, (scene){.body_count = 400}, MOTION_FAST);
        // A dense crowd, whose pairs are retested unless there was a flush.
        for (size_t body = 0; body < bodies.count; body++) {
            bodies.start[body].max[0] += 2;
            bodies.step[body].max[0] += 2;
        }
        size_t requests = 0;
        for (size_t frame = 0; frame < (size_t)12 * SWING_PERIOD; frame++) {
            if (frame == (size_t)10 * SWING_PERIOD)
                requests = tested->allocator->request_count;
            if (frame % 4 == 0) {
                require_ok(vcn_world_move(tested->world, bodies.ids, bodies.start, 1, NULL));
                require_ok(vcn_world_flush(tested->world, NULL));
            }
            swing_frames(tested->world, &bodies, 1);
        }
        require(tested->allocator->request_count == requests);
        end_swing(&bodies);
        subject_destroy(tested);
    }
}

TEST(rolling_back_again_and_again_stops_allocating) {
    for (size_t i = 0; i < 6; i++) {
        subject *tested = create_subject(i);
        swing bodies =
            start_swing(tested->world, (scene){.body_count = 1000}, i < 3 ? MOTION_FAST : MOTION_SLOW);
        swing_frames(tested->world, &bodies, 1);
        require_ok(vcn_world_copy(tested->spare, tested->world, NULL));
        size_t requests = 0;
        for (size_t rollback = 0; rollback < 30; rollback++) {
            if (rollback == 20)
                requests = tested->allocator->request_count;
            swing_frames(tested->world, &bodies, 6);
            require_ok(vcn_world_copy(tested->world, tested->spare, NULL));
            bodies.frame = 1;
        }
        require(tested->allocator->request_count == requests);
        end_swing(&bodies);
        subject_destroy(tested);
    }
}

TEST(a_move_allocates_nothing_even_the_first_time) {
    subject *tested = create_subject(0);
    swing bodies = start_swing(tested->world, (scene){.body_count = 3000}, MOTION_FAST);
    require_ok(vcn_world_update(tested->world, NULL));
    size_t requests = tested->allocator->request_count;
    for (size_t i = 0; i < 2 * bodies.count; i++)
        require_ok(
            vcn_world_move(tested->world, &bodies.ids[i % bodies.count], &bodies.step[i / 2], 1, NULL));
    require_ok(vcn_world_move_strided(tested->world, bodies.ids, 0, bodies.start, 0, bodies.count, NULL));
    assert_int_equal(tested->allocator->request_count, requests);
    end_swing(&bodies);
    subject_destroy(tested);
}

TEST(a_copy_into_a_world_that_held_as_much_allocates_nothing) {
    for (size_t i = 0; i < 3; i++) {
        subject *tested = create_subject(i);
        swing bodies = start_swing(tested->world, (scene){.body_count = 2000, .ids = i}, MOTION_SLOW);
        swing_frames(tested->world, &bodies, 10);
        require_ok(vcn_world_copy(tested->spare, tested->world, NULL));
        require_ok(vcn_world_remove(tested->world, bodies.ids, 1000, NULL));
        require_ok(vcn_world_remove(tested->spare, bodies.ids, 1000, NULL));
        require_ok(vcn_world_copy(tested->spare, tested->world, NULL));
        require_ok(vcn_world_update(tested->world, NULL));

        size_t requests = tested->allocator->request_count;
        require_ok(vcn_world_copy(tested->world, tested->spare, NULL));
        require_ok(vcn_world_copy(tested->spare, tested->world, NULL));
        require(tested->allocator->request_count == requests);
        end_swing(&bodies);
        subject_destroy(tested);
    }
}

/// Of a default world with 100,000 bodies.
static size_t measure_bytes(id_style ids, motion how, size_t frame_count, size_t *pair_count) {
    vcn_world *world = NULL;
    require_ok(vcn_world_create(NULL, &world, NULL));
    swing bodies = start_swing(world, (scene){.body_count = 100000, .ids = ids}, how);
    swing_frames(world, &bodies, frame_count);
    size_t bytes = bytes_of(world);
    *pair_count = vcn_world_pairs(world).count;
    end_swing(&bodies);
    vcn_world_destroy(world);
    return bytes;
}

TEST(a_world_takes_at_most_200_bytes_a_body_and_48_a_pair) {
    for (motion how = MOTION_SLOW; how <= MOTION_FAST; how++) {
        size_t pair_count = 0;
        size_t bytes = measure_bytes(IDS_DENSE, how, 10, &pair_count);
        assert_in_range(bytes, 0, 200 * 100000 + 48 * pair_count);
    }
}

TEST(scattered_ids_take_at_most_twice_the_memory_of_dense_ones) {
    size_t dense_pairs = 0, scattered_pairs = 0;
    size_t dense_bytes = measure_bytes(IDS_DENSE, MOTION_FAST, 2, &dense_pairs);
    assert_in_range(measure_bytes(IDS_SCATTERED, MOTION_FAST, 2, &scattered_pairs), 0, 2 * dense_bytes);
    assert_int_equal(scattered_pairs, dense_pairs);
}

/// Adds and removes one body among a few that stay, with two updates on every `update_interval`th time.
static void require_flat_memory(uint32_t times, uint32_t id_step, uint32_t update_interval) {
    const vcn_box box = cube_at(0, 0, 0);
    subject *tested = create_subject(0);
    vcn_world *world = tested->world;
    swing bodies = start_swing(world, (scene){.body_count = 20}, MOTION_NONE);
    size_t early_bytes = 0;
    for (uint32_t i = 0; i < times; i++) {
        uint32_t id = 100 + i * id_step;
        bool updates = i % update_interval == 0;
        require_ok(vcn_world_add(world, &id, &box, 1, NULL, NULL));
        if (updates)
            require_ok(vcn_world_update(world, NULL));
        require_ok(vcn_world_remove(world, &id, 1, NULL));
        if (updates)
            require_ok(vcn_world_update(world, NULL));
        if (i == times / 100)
            early_bytes = bytes_of(world);
    }
    assert_in_range(bytes_of(world), 0, early_bytes);
    require_sound(world);
    end_swing(&bodies);
    subject_destroy(tested);
}

TEST(memory_stays_flat_when_one_body_comes_and_goes_a_million_times) {
    require_flat_memory(1000000, 0, 1000000);
    require_flat_memory(1000000, 0, 20);
}

TEST(memory_stays_flat_when_ids_are_never_used_twice) {
    require_flat_memory(1000000, 1, 50);
    require_flat_memory(50000, 4099, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_steady_frame_allocates_nothing),
        cmocka_unit_test(frames_that_flush_by_turns_stop_allocating),
        cmocka_unit_test(rolling_back_again_and_again_stops_allocating),
        cmocka_unit_test(a_move_allocates_nothing_even_the_first_time),
        cmocka_unit_test(a_copy_into_a_world_that_held_as_much_allocates_nothing),
        cmocka_unit_test(a_world_takes_at_most_200_bytes_a_body_and_48_a_pair),
        cmocka_unit_test(scattered_ids_take_at_most_twice_the_memory_of_dense_ones),
        cmocka_unit_test(memory_stays_flat_when_one_body_comes_and_goes_a_million_times),
        cmocka_unit_test(memory_stays_flat_when_ids_are_never_used_twice),
    };
    return RUN_TESTS(tests);
}
