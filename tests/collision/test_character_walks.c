// Walks whose ends are known, with each body, on each material, about each up axis and in each stride.
#include "support/collision/course.h"
#include "support/test.h"

#define V(x, y, z) ((vcni_vec){x, y, z})
#define PROFILE(run, ...)                                                                                    \
    add_profile(run, (const double[][2]){__VA_ARGS__}, COUNT_OF(((const double[][2]){__VA_ARGS__})))

// Declares a test that is played on every course.
#define WALK(name)                                                                                           \
    static void play_##name(course *run);                                                                    \
    TEST(name) {                                                                                             \
        on_every_course(play_##name);                                                                        \
    }                                                                                                        \
    static void play_##name(course *run)

static const double EXACT = 2e-3;

static double run_of(double degrees) {
    return 1 / tan(degrees * atan(1) / 45);
}

static void add_floor(course *run) {
    PROFILE(run, {-3, 0}, {4, 0});
}

// How far before the foot of a slope the body stands when it touches that.
static double reach_to_slope(const course *run, double degrees) {
    double round = run->body == BODY_CAPSULE ? BODY_REACH : BODY_SKIN;
    return BODY_REACH - round + round / run_of(degrees / 2);
}

static void require_blocked_by_slope(course *run, double degrees) {
    PROFILE(run, {-3, 0}, {0, 0}, {3 * run_of(degrees), 3});
    put_down(run, V(-0.6, 0, 0));
    travel(run, V(1.5, -0.3, 1));
    require_feet(run, V(-reach_to_slope(run, degrees), 0, 1), EXACT);
    require(run->highest < 1e-3);
    require(run->airborne_count == 0);
    require(run->character.report.hit_wall);
}

WALK(a_slope_of_75_degrees_is_a_wall) {
    require_blocked_by_slope(run, 75);
}

WALK(a_slope_just_over_the_limit_is_a_wall) {
    require_blocked_by_slope(run, 45.5);
}

WALK(a_hill_at_the_limit_is_crossed_at_full_speed_on_the_ground) {
    PROFILE(run, {-3, 0}, {0, 0}, {1, 1}, {2, 0}, {4, 0});
    put_down(run, V(-0.6, 0, 0));
    run->character.snap_distance = run->character.step_height = 0;
    travel(run, V(3.2, 0, 1));
    require_feet(run, V(2.6, 0, 1), EXACT);
    require(run->airborne_count == 0);
}

WALK(standing_on_a_slope_does_not_creep) {
    PROFILE(run, {-3, -2}, {3, 2});
    put_down(run, V(0, 0.5, 0));
    travel(run, V(0, -2, 0));
    vcni_vec feet = feet_of(run);
    require(hypot(feet.x, feet.z) < 1e-4 && run->character.report.footing == VCN_FOOTING_GROUND);
}

WALK(a_step_just_under_the_limit_is_climbed) {
    PROFILE(run, {-3, 0}, {0, 0}, {0, 0.298}, {3, 0.298});
    put_down(run, V(-0.6, 0, 0));
    travel(run, V(1.2, -0.1, 0.5));
    require_feet(run, V(0.6, 0.298, 0.5), EXACT);
    require(run->airborne_count == 0);
}

WALK(a_step_just_over_the_limit_is_a_wall) {
    PROFILE(run, {-3, 0}, {0, 0}, {0, 0.302}, {3, 0.302});
    put_down(run, V(-0.6, 0, 0));
    travel(run, V(1.2, -0.1, 0.5));
    require_feet(run, V(-BODY_REACH, 0, 0.5), EXACT);
    require(run->highest < 1e-3);
}

WALK(a_step_above_the_round_of_the_foot_is_climbed_at_a_glancing_angle) {
    PROFILE(run, {-3, 0}, {0, 0}, {0, 0.55}, {3, 0.55});
    put_down(run, V(-0.35, 0, -2));
    run->character.step_height = 0.56F;
    travel(run, V(0.5, 0, 4));
    require_feet(run, V(0.15, 0.55, 2), EXACT);
    require(run->airborne_count == 0);
}

WALK(a_low_kerb_with_a_steep_side_is_a_step_both_ways) {
    PROFILE(run, {-3, 0}, {0, 0}, {0.2, 0.29}, {3, 0.29});
    put_down(run, V(-0.5, 0, 0));
    travel(run, V(1.2, -0.1, 0));
    require_feet(run, V(0.7, 0.29, 0), EXACT);
    travel(run, V(-1.2, -0.1, 0));
    require_feet(run, V(-0.5, 0, 0), EXACT);
    require(run->airborne_count == 0);
}

WALK(a_high_kerb_with_a_steep_side_is_a_wall) {
    PROFILE(run, {-3, 0}, {0, 0}, {0.31 * run_of(60), 0.31}, {3, 0.31});
    put_down(run, V(-0.5, 0, 0));
    travel(run, V(1.2, -0.1, 0));
    require_feet(run, V(-reach_to_slope(run, 60), 0, 0), EXACT);
}

WALK(a_thin_rail_is_stepped_over) {
    add_floor(run);
    add_block(run, V(0, 0, -3), V(0.001, 0.25, 3));
    put_down(run, V(-0.6, 0, 0));
    travel(run, V(1.2, 0, 0));
    require_feet(run, V(0.6, 0, 0), EXACT);
}

WALK(stairs_are_walked_up_and_down_along_a_wall_without_leaving_them) {
    PROFILE(run, {-3, 0}, {0, 0}, {0, 0.28}, {0.22, 0.28}, {0.22, 0.56}, {0.44, 0.56}, {0.44, 0.84},
            {0.66, 0.84}, {0.66, 1.12}, {3, 1.12});
    add_block(run, V(-3, 0, 0.4), V(3, 4, 1));
    put_down(run, V(-0.5, 0, 0));
    travel(run, V(1.7, 0, 0.5));
    require_feet(run, V(1.2, 1.12, 0.4 - BODY_REACH), EXACT);
    travel(run, V(-1.7, 0, 0.5));
    require_feet(run, V(-0.5, 0, 0.4 - BODY_REACH), EXACT);
    require(run->airborne_count == 0);
}

WALK(a_drop_just_within_the_snap_distance_keeps_it_on_the_ground) {
    PROFILE(run, {-3, 0}, {0, 0}, {0, -0.49}, {3, -0.49});
    put_down(run, V(-0.2, 0, 0));
    run->character.snap_distance = 0.5F;
    travel(run, V(1, 0, 0));
    require_feet(run, V(0.8, -0.49, 0), EXACT);
    require(run->airborne_count == 0);
}

WALK(a_deeper_drop_leaves_it_in_the_air_until_it_falls) {
    PROFILE(run, {-3, 0}, {0, 0}, {0, -0.51}, {3, -0.51});
    put_down(run, V(-0.2, 0, 0));
    run->character.snap_distance = 0.5F;
    travel(run, V(1, 0, 0));
    require(run->character.report.footing == VCN_FOOTING_AIR && feet_of(run).y > -BODY_REACH - EXACT);
    travel(run, V(0, -1, 0));
    require_feet(run, V(0.8, -0.51, 0), EXACT);
}

WALK(a_pit_a_little_wider_than_the_body_is_not_strode_over) {
    PROFILE(run, {-3, 0}, {0, 0}, {0, -2}, {0.85, -2}, {0.85, 0}, {3, 0});
    put_down(run, V(-0.5, 0, 0));
    travel(run, V(1.5, -7, 0));
    require_feet(run, V(0.85 - BODY_REACH, -2, 0), EXACT);
}

WALK(a_step_under_a_ceiling_that_just_leaves_room_is_climbed) {
    PROFILE(run, {-3, 0}, {0, 0}, {0, 0.1}, {3, 0.1});
    add_block(run, V(0, 1.925, -3), V(3, 3, 3));
    put_down(run, V(-0.5, 0, 0));
    travel(run, V(1.2, 0, 0));
    require_feet(run, V(0.7, 0.1, 0), EXACT);
}

WALK(a_ceiling_that_slopes_down_stops_it_on_the_floor) {
    add_floor(run);
    add_solid(run, (const double[][3]){{0, 2, -3}, {0, 2, 3}, {4, 1, -3}, {4, 1, 3}, {4, 3, 0}}, 5);
    put_down(run, V(0, 0, 0));
    travel(run, V(1.5, 0, 1));
    double round = run->body == BODY_CAPSULE ? BODY_REACH : BODY_SKIN;
    double top = BODY_HEIGHT + 2 * BODY_SKIN - round;
    require_feet(run, V(4 * (2 - top) - round * sqrt(17) - (BODY_REACH - round), 0, 1), EXACT);
    require(run->character.report.hit_ceiling);
}

WALK(a_jump_ends_at_the_ceiling_and_goes_on_along_it) {
    add_floor(run);
    add_block(run, V(-3, 2.32, -3), V(3, 3, 3));
    put_down(run, V(0, 0, 0));
    travel(run, V(1, 1, 0));
    require_feet(run, V(1, 0.5, 0), EXACT);
    require(run->character.report.hit_ceiling && run->character.report.footing == VCN_FOOTING_AIR);
}

WALK(it_comes_to_rest_in_a_sharp_corner) {
    add_floor(run);
    for (int side = -1; side <= 1; side += 2)
        add_solid(run,
                  (const double[][3]){{3, 0, 0}, {3, 3, 0}, {-1, 0, side}, {-1, 3, side}, {3, 0, 2 * side}},
                  5);
    put_down(run, V(0.5, 0, 0.1));
    travel(run, V(2, 0, 0.1));
    vcni_vec rest = feet_of(run);
    require(fabs(rest.z) < EXACT && fabs(rest.y) < EXACT && rest.x > 1.3);
    travel(run, V(0.3, 0, -0.1));
    require_feet(run, rest, 1e-4);
}

WALK(it_turns_the_end_of_a_wall_where_the_wall_ends) {
    add_floor(run);
    add_block(run, V(-3, 0, 0.4), V(0, 3, 0.401));
    put_down(run, V(-0.5, 0, 0));
    travel(run, V(1.5, 0, 1.5));
    // Of the motion, r ln(1 / tan(22.5 degrees)) is spent on going round a corner with the radius r.
    if (run->body == BODY_BOX)
        require_feet(run, V(1.001, 0, 0.787), 0.03);
    if (run->body == BODY_CAPSULE || run->body == BODY_CYLINDER)
        require_feet(run, V(1.026, 0, 0.988), 0.02);
    require(feet_of(run).z > 0.7);
}

WALK(it_slides_down_a_steep_slope_however_hard_it_runs_at_it) {
    PROFILE(run, {-3, 0}, {0, 0}, {3 * run_of(60), 3});
    put_down(run, V(0.2, 1.2, 0));
    travel(run, V(1.5, -0.75, 0));
    require(run->character.report.footing == VCN_FOOTING_STEEP && run->highest <= 1.2 + 1e-4);
    travel(run, V(2, -1.5, 0));
    require_feet(run, V(-reach_to_slope(run, 60), 0, 0), EXACT);
}

WALK(wedged_in_a_steep_crease_it_has_ground_and_walks_along) {
    PROFILE(run, {-1, 3}, {0, 0}, {1, 3});
    put_down(run, V(0.05, 1.3, 0));
    travel(run, V(0, -2, 0));
    vcni_vec rest = feet_of(run);
    require(fabs(rest.x) < EXACT && run->character.report.footing == VCN_FOOTING_GROUND);
    travel(run, V(0.5, -0.2, 1));
    require_feet(run, V(rest.x, rest.y, 1), EXACT);
}

WALK(it_gets_out_of_a_floor_and_a_wall_at_once) {
    PROFILE(run, {-3, 0}, {-1, 0}, {0, 0}, {0, 3}, {3, 3});
    put_down(run, V(-0.2, -0.4, 0));
    take_stride(run, V(0, 0, 0));
    require_feet(run, V(-BODY_REACH, 0, 0), EXACT);
    require(!run->character.report.is_stuck && run->character.report.footing == VCN_FOOTING_GROUND);
}

WALK(it_walks_a_corridor_that_is_narrower_than_its_skin) {
    add_floor(run);
    for (int tile = -1; tile < 3; tile++) {
        add_block(run, V(tile, 0, 0.305), V(tile + 1, 3, 1));
        add_block(run, V(tile, 0, -1), V(tile + 1, 3, -0.305));
    }
    put_down(run, V(0, 0, 0.004));
    travel(run, V(2, 0, 0.3));
    require_feet(run, V(2, 0, 0), 0.006);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slope_of_75_degrees_is_a_wall),
        cmocka_unit_test(a_slope_just_over_the_limit_is_a_wall),
        cmocka_unit_test(a_hill_at_the_limit_is_crossed_at_full_speed_on_the_ground),
        cmocka_unit_test(standing_on_a_slope_does_not_creep),
        cmocka_unit_test(a_step_just_under_the_limit_is_climbed),
        cmocka_unit_test(a_step_just_over_the_limit_is_a_wall),
        cmocka_unit_test(a_step_above_the_round_of_the_foot_is_climbed_at_a_glancing_angle),
        cmocka_unit_test(a_low_kerb_with_a_steep_side_is_a_step_both_ways),
        cmocka_unit_test(a_high_kerb_with_a_steep_side_is_a_wall),
        cmocka_unit_test(a_thin_rail_is_stepped_over),
        cmocka_unit_test(stairs_are_walked_up_and_down_along_a_wall_without_leaving_them),
        cmocka_unit_test(a_drop_just_within_the_snap_distance_keeps_it_on_the_ground),
        cmocka_unit_test(a_deeper_drop_leaves_it_in_the_air_until_it_falls),
        cmocka_unit_test(a_pit_a_little_wider_than_the_body_is_not_strode_over),
        cmocka_unit_test(a_step_under_a_ceiling_that_just_leaves_room_is_climbed),
        cmocka_unit_test(a_ceiling_that_slopes_down_stops_it_on_the_floor),
        cmocka_unit_test(a_jump_ends_at_the_ceiling_and_goes_on_along_it),
        cmocka_unit_test(it_comes_to_rest_in_a_sharp_corner),
        cmocka_unit_test(it_turns_the_end_of_a_wall_where_the_wall_ends),
        cmocka_unit_test(it_slides_down_a_steep_slope_however_hard_it_runs_at_it),
        cmocka_unit_test(wedged_in_a_steep_crease_it_has_ground_and_walks_along),
        cmocka_unit_test(it_gets_out_of_a_floor_and_a_wall_at_once),
        cmocka_unit_test(it_walks_a_corridor_that_is_narrower_than_its_skin),
    };
    return RUN_TESTS(tests);
}
