// Scenes that run for long, or mislead the world's estimates. Each test bounds a figure that the cost
// follows.
#include <math.h>
#include <stdlib.h>

#include "support/world/actions.h"
#include "world/strategy.h"

enum { BODY_COUNT = 3000 };

/// Half the side of a cube in which each body has about one partner.
static const double EVEN_REACH = 14.5;

/// Unit cubes that move in straight lines.
typedef struct crowd {
    rng random;
    vcn_world *world;
    uint32_t ids[BODY_COUNT];
    vcn_box boxes[BODY_COUNT];
    float velocities[BODY_COUNT][3];
} crowd;

typedef struct crowd_options {
    vcn_world_options world;
    double speed;
    double decades; ///< Above 0, the crowd has a dense core and thins out over so many powers of ten.
    uint32_t first_id;
} crowd_options;

static vcn_world *world_of(const crowd *bodies, const vcn_world_options *options) {
    vcn_world *world = NULL;
    require_ok(vcn_world_create(options, &world, NULL));
    require_ok(vcn_world_add(world, bodies->ids, bodies->boxes, BODY_COUNT, NULL, NULL));
    require_ok(vcn_world_update(world, NULL));
    return world;
}

static crowd *start_crowd(crowd_options options) {
    crowd *bodies = allocate_array(1, sizeof(crowd));
    for (uint32_t i = 0; i < BODY_COUNT; i++) {
        double reach = options.decades > 0 ? 3 * pow(10, random_between(&bodies->random, 0, options.decades))
                                           : EVEN_REACH;
        float corner[3];
        for (int axis = 0; axis < 3; axis++) {
            corner[axis] = (float)random_between(&bodies->random, -reach, reach);
            bodies->velocities[i][axis] =
                (float)random_between(&bodies->random, -options.speed, options.speed);
        }
        bodies->ids[i] = options.first_id + i;
        bodies->boxes[i] = cube_at(corner[0], corner[1], corner[2]);
    }
    bodies->world = world_of(bodies, &options.world);
    return bodies;
}

/// Checks the pairs against those of a new world with default options.
static void end_crowd(crowd *bodies) {
    require_sound(bodies->world);
    vcn_world *fresh = world_of(bodies, NULL);
    vcn_pairs expected = vcn_world_pairs(fresh);
    vcn_pairs found = vcn_world_pairs(bodies->world);
    assert_int_equal(found.count, expected.count);
    assert_memory_equal(found.items, expected.items, found.count * sizeof(vcn_pair));
    vcn_world_destroy(fresh);
    vcn_world_destroy(bodies->world);
    free(bodies);
}

static vcn_world_stats play_frame(crowd *bodies) {
    for (size_t i = 0; i < BODY_COUNT; i++) {
        for (int axis = 0; axis < 3; axis++) {
            bodies->boxes[i].min[axis] += bodies->velocities[i][axis];
            bodies->boxes[i].max[axis] += bodies->velocities[i][axis];
        }
    }
    require_ok(vcn_world_move(bodies->world, bodies->ids, bodies->boxes, BODY_COUNT, NULL));
    require_ok(vcn_world_update(bodies->world, NULL));
    return vcn_world_get_stats(bodies->world);
}

static bool add_leaf_edges(void *context, const vcn_region *region) {
    double *totals = context;
    for (int axis = 0; region->is_leaf && axis < 3; axis++) {
        totals[0] += region->box.max[axis] - region->box.min[axis];
        totals[1] += 1;
    }
    return true;
}

static double mean_leaf_edge(const vcn_world *world) {
    double totals[2] = {0, 0};
    vcn_world_walk(world, add_leaf_edges, totals);
    return totals[0] / totals[1];
}

/// Gives a body the box that it sweeps on its way, and after a flush the one at which it arrives.
static void hop(crowd *bodies, uint32_t id) {
    vcn_box *box = &bodies->boxes[id];
    vcn_box swept = *box;
    for (int axis = 0; axis < 3; axis++) {
        box->min[axis] += bodies->velocities[id][axis];
        box->max[axis] += bodies->velocities[id][axis];
        swept.min[axis] = fminf(swept.min[axis], box->min[axis]);
        swept.max[axis] = fmaxf(swept.max[axis], box->max[axis]);
        if (box->min[axis] * bodies->velocities[id][axis] > EVEN_REACH * fabsf(bodies->velocities[id][axis]))
            bodies->velocities[id][axis] *= -1;
    }
    require_ok(vcn_world_move(bodies->world, &id, &swept, 1, NULL));
    require_ok(vcn_world_flush(bodies->world, NULL));
    require_ok(vcn_world_move(bodies->world, &id, box, 1, NULL));
    require_ok(vcn_world_flush(bodies->world, NULL));
}

TEST(boxes_that_grow_and_shrink_by_turns_do_not_stretch_their_leaves) {
    const double speeds[] = {0.2, 2};
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        // This method uses no padding, which would hide hops, and its flushes edit the tree.
        crowd *bodies = start_crowd((crowd_options){.world.method = VCN_METHOD_HASH, .speed = speeds[i]});
        double first_edge = mean_leaf_edge(bodies->world);
        for (uint32_t hops = 0; hops < 50 * BODY_COUNT; hops++)
            hop(bodies, hops % BODY_COUNT);
        assert_in_range(100 * mean_leaf_edge(bodies->world) / first_edge, 0, 130);
        require_ok(vcn_world_update(bodies->world, NULL));
        end_crowd(bodies);
    }
}

TEST(small_bodies_that_creep_through_a_dense_core_trail_little_padding) {
    crowd *bodies = start_crowd((crowd_options){.speed = 0.02, .decades = 4});
    for (size_t frame = 0; frame < 400; frame++)
        assert_in_range(play_frame(bodies).cached_pairs, 1, BODY_COUNT);
    end_crowd(bodies);
}

TEST(padding_that_overfills_the_cache_is_given_up_before_it_takes_the_memory) {
    crowd *bodies = start_crowd((crowd_options){.speed = 0.3, .decades = 5});
    size_t budget = (size_t)200 * BODY_COUNT + 48 * vcn_world_pairs(bodies->world).count;
    // What the first frames leave idle is held a little longer.
    for (size_t frame = 0; frame < 100; frame++)
        assert_in_range(play_frame(bodies).memory_bytes, 0, budget * (frame < 5 ? 17 : 15) / 10);
    assert_int_equal(play_frame(bodies).padded_count, 0);
    end_crowd(bodies);
}

TEST(what_keeps_failing_is_tried_ever_less_often) {
    const unsigned pauses[] = {16, 32, 64, 128, 256, 256};
    vcni_strategy strategy = {0};
    for (size_t i = 0; i < COUNT_OF(pauses); i++) {
        vcni_strategy_pause(&strategy, VCNI_PAUSE_HASH);
        assert_int_equal(strategy.pauses[VCNI_PAUSE_HASH].left, pauses[i]);
    }
}

TEST(few_of_a_slow_crowd_search_in_each_frame_whatever_their_ids) {
    for (uint32_t first_id = 0; first_id <= 1000000; first_id += 1000000) {
        crowd *bodies = start_crowd((crowd_options){.speed = 0.002, .first_id = first_id});
        size_t searched_count = 0;
        for (size_t frame = 0; frame < 60; frame++)
            searched_count += play_frame(bodies).searched_count;
        assert_in_range(searched_count, 0, 60 * BODY_COUNT / 4);
        end_crowd(bodies);
    }
}

TEST(cells_far_narrower_than_the_bodies_are_used_only_if_the_hash_is_asked_for) {
    for (vcn_method method = VCN_METHOD_AUTO; method <= VCN_METHOD_HASH; method++) {
        crowd *bodies = start_crowd((crowd_options){{method, .cell_size = 0.15F}, .speed = 1});
        assert_int_equal(play_frame(bodies).method,
                         method == VCN_METHOD_HASH ? VCN_METHOD_HASH : VCN_METHOD_TREE);
        end_crowd(bodies);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(boxes_that_grow_and_shrink_by_turns_do_not_stretch_their_leaves),
        cmocka_unit_test(small_bodies_that_creep_through_a_dense_core_trail_little_padding),
        cmocka_unit_test(padding_that_overfills_the_cache_is_given_up_before_it_takes_the_memory),
        cmocka_unit_test(what_keeps_failing_is_tried_ever_less_often),
        cmocka_unit_test(few_of_a_slow_crowd_search_in_each_frame_whatever_their_ids),
        cmocka_unit_test(cells_far_narrower_than_the_bodies_are_used_only_if_the_hash_is_asked_for),
    };
    return RUN_TESTS(tests);
}
