// Scenes on which well-known broad phases have given wrong pairs or stalled. How fast they are is for the
// benchmarks; this checks the answers.
#include <float.h>
#include <stdlib.h>

#include "support/world/actions.h"
#include "support/world/spelled.h"

static vcn_world *create_world(vcn_method method) {
    vcn_world *world = NULL;
    set_context(CONTEXT_SUBJECT, "a world with method %d", (int)method);
    require_ok(vcn_world_create(&(vcn_world_options){.method = method}, &world, NULL));
    return world;
}

static vcn_box *identical_boxes(size_t count) {
    vcn_box *boxes = allocate_array(count, sizeof *boxes);
    for (size_t i = 0; i < count; i++)
        boxes[i] = cube_at(3, 4, 5);
    return boxes;
}

static trial *start_with_swarm(scene *stage) {
    trial *run = trial_create(&(trial_options){.world_count = 3});
    add_bodies(run, stage, stage->body_count, NULL);
    trial_update(run);
    return run;
}

TEST(five_thousand_identical_boxes_all_pair) {
    const uint32_t count = 5000;
    vcn_box *boxes = identical_boxes(count);
    for (vcn_method method = VCN_METHOD_HASH; method <= VCN_METHOD_TREE; method++) {
        vcn_world *world = create_world(method);
        require_ok(vcn_world_add(world, NULL, boxes, count, NULL, NULL));
        require_ok(vcn_world_update(world, NULL));
        assert_int_equal(vcn_world_pairs(world).count, 12497500);
        assert_int_equal(vcn_world_began(world).count, 12497500);
        const vcn_pair *pair = vcn_world_pairs(world).items;
        for (uint32_t a = 0; a < count; a++)
            for (uint32_t b = a + 1; b < count; b++, pair++)
                require(pair->a == a && pair->b == b);
        vcn_world_destroy(world);
    }
    free(boxes);
}

TEST(cubes_added_one_at_a_time_in_a_row_pair_with_their_neighbours) {
    const uint32_t count = 100000;
    for (vcn_method method = VCN_METHOD_AUTO; method <= VCN_METHOD_TREE; method++) {
        vcn_world *world = create_world(method);
        for (uint32_t id = 0; id < count; id++) {
            vcn_box box = cube_at((float)id, 0, 0);
            require_ok(vcn_world_add(world, &id, &box, 1, NULL, NULL));
            // Each flush puts one more body at the same end of the tree.
            if (method == VCN_METHOD_TREE && id < 20000)
                require_ok(vcn_world_flush(world, NULL));
        }
        require_ok(vcn_world_update(world, NULL));
        require_sound(world);
        vcn_pairs pairs = vcn_world_pairs(world);
        assert_int_equal(pairs.count, 99999);
        for (uint32_t i = 0; i < pairs.count; i++)
            require(pairs.items[i].a == i && pairs.items[i].b == i + 1);
        vcn_world_destroy(world);
    }
}

static void expect_one_pair_in_cells_of_25(vcn_box outer, vcn_box inner) {
    settings fixed[TRIAL_MAX_WORLDS];
    for (size_t i = 0; i < COUNT_OF(fixed); i++) {
        fixed[i] = varied_settings(i, 0);
        fixed[i].cell_size = 25;
    }
    trial *run = trial_create(&(trial_options){.settings = fixed});
    trial_add(run, 1, outer, NULL);
    trial_add(run, 2, inner, NULL);
    trial_update(run);
    expect_lists(trial_world(run), "1-2", "1-2", "");
    trial_destroy(run);
}

TEST(squares_around_the_origin_pair_once) {
    expect_one_pair_in_cells_of_25(square(-1, 1), square(-0.5F, -0.25F));
}

TEST(a_square_over_sixteen_cells_pairs_once) {
    expect_one_pair_in_cells_of_25(square(10, 90), square(49, 51));
}

TEST(one_body_may_be_far_larger_than_the_rest_or_far_away) {
    const struct {
        vcn_box box;
        size_t partner_count;
    } outliers[] = {
        {{{-1e3F, -1e3F, -1e3F}, {1e3F, 1e3F, 1e3F}}, 3000},
        {{{-FLT_MAX, -FLT_MAX, -FLT_MAX}, {FLT_MAX, FLT_MAX, FLT_MAX}}, 3000},
        {cube_at(1e7F, 1e7F, 1e7F), 0},
        {cube_at(-FLT_MAX, FLT_MAX, 0), 0},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(outliers); i++) {
        scene stage = {.body_count = 3000};
        trial *run = start_with_swarm(&stage);
        trial_add(run, 3000, outliers[i / 2].box, i % 2 ? &static_body : NULL);
        trial_update(run);
        assert_int_equal(vcn_world_began(trial_world(run)).count, outliers[i / 2].partner_count);
        move_bodies(run, &stage, ALL_BODIES, MOTION_FAST);
        trial_update(run);
        trial_destroy(run);
    }
}

TEST(a_few_bodies_or_all_may_teleport) {
    scene stage = {.body_count = 5000};
    trial *run = start_with_swarm(&stage);
    for (int frame = 0; frame < 10; frame++) {
        move_bodies(run, &stage, ALL_BODIES, MOTION_FAST);
        if (frame % 5 == 0)
            move_bodies(run, &stage, frame == 0 ? stage.body_count / 100 : ALL_BODIES, MOTION_TELEPORT);
        trial_update(run);
    }
    trial_destroy(run);
}

TEST(forty_thousand_bodies_on_one_spot_that_exclude_each_other_have_no_pairs) {
    const vcn_body_options excluding[] = {static_body, {.ignored_layers = 1}, {.group = 9}};
    const size_t count = 40000;
    vcn_box *boxes = identical_boxes(count);
    for (size_t i = 0; i < 3 * COUNT_OF(excluding); i++) {
        vcn_world *world = create_world(i % 3);
        require_ok(vcn_world_add(world, NULL, boxes, count, &excluding[i / 3], NULL));
        for (int frame = 0; frame < 2; frame++) {
            require_ok(vcn_world_update(world, NULL));
            expect_lists(world, "", "", "");
            require_ok(vcn_world_move(world, NULL, boxes, count, NULL));
        }
        require_sound(world);
        vcn_world_destroy(world);
    }
    free(boxes);
}

TEST(thin_rods_that_span_the_world_pair_exactly) {
    const size_t small_count = 100000, rod_count = 2000;
    scene stage = {.body_count = small_count};
    vcn_box *boxes = scene_boxes(&stage, small_count + rod_count);
    for (size_t i = 0; i < small_count + rod_count; i++) {
        for (size_t axis = 0; axis < 3; axis++)
            boxes[i].max[axis] = boxes[i].min[axis] + (i < small_count ? 0.25F : 0.05F);
        if (i >= small_count) {
            boxes[i].min[i % 3] = -40;
            boxes[i].max[i % 3] = 40;
        }
    }
    trial *run = trial_create(&(trial_options){.world_count = 3});
    trial_change(run, (change){CHANGE_ADD, .boxes = boxes, .count = small_count + rod_count});
    trial_update(run);
    assert_true(vcn_world_pairs(trial_world(run)).count > rod_count);
    free(boxes);
    trial_destroy(run);
}

// From a crowd at one end of `float`, the distance to a body overflows somewhere along the line.
TEST(a_body_where_the_distance_from_the_crowd_overflows_lies_in_few_cells) {
    const float cell_size = 1e36F;
    for (int side = -1; side <= 1; side += 2) {
        const settings chosen[] = {
            {.method = VCN_METHOD_HASH, .cell_size = cell_size},
            {.method = VCN_METHOD_HASH, .cell_size = cell_size, .simd = VCN_SIMD_SCALAR},
            {.cell_size = cell_size}};
        trial *run = trial_create(&(trial_options){.world_count = COUNT_OF(chosen), .settings = chosen});
        for (uint32_t id = 0; id < 500; id++) {
            float step = id < 300 ? (float)id / 100 : 2.0F * (float)(id - 200);
            float low = (float)side * (step - 300) * cell_size, high = low + 3 * cell_size;
            trial_add(run, id, (vcn_box){{low, low, low}, {high, high, high}}, NULL);
        }
        trial_update(run);
        trial_destroy(run);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(five_thousand_identical_boxes_all_pair),
        cmocka_unit_test(cubes_added_one_at_a_time_in_a_row_pair_with_their_neighbours),
        cmocka_unit_test(squares_around_the_origin_pair_once),
        cmocka_unit_test(a_square_over_sixteen_cells_pairs_once),
        cmocka_unit_test(one_body_may_be_far_larger_than_the_rest_or_far_away),
        cmocka_unit_test(a_few_bodies_or_all_may_teleport),
        cmocka_unit_test(forty_thousand_bodies_on_one_spot_that_exclude_each_other_have_no_pairs),
        cmocka_unit_test(thin_rods_that_span_the_world_pair_exactly),
        cmocka_unit_test(a_body_where_the_distance_from_the_crowd_overflows_lies_in_few_cells),
    };
    return RUN_TESTS(tests);
}
