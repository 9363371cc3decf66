// Times of impact whose answers are known: thin and fast shapes, shapes that start in contact, and refusals.
#include <math.h>
#include <string.h>

#include "support/collision/assorted.h"
#include "support/test.h"

static const float PI = 3.14159265F;
static const float HALF[3] = {0.5F, 0.5F, 0.5F};

static vcn_shape box_at(float x, float y, float z, const float half_size[3]) {
    return moved_by(vcn_shape_box(half_size, NULL), x, y, z);
}

static vcn_impact against(vcn_motion motion, vcn_shape target, float skin) {
    vcn_impact impact;
    require_ok(vcn_shape_time_of_impact(&motion, &(vcn_motion){.shape = target}, skin, &impact));
    return impact;
}

static void require_hit(vcn_impact impact, double t, double error) {
    require(impact.state == VCN_IMPACT_HIT && impact.t <= t + 1e-7 && impact.t >= t - error);
}

TEST(a_blade_meets_a_post_that_neither_end_pose_touches) {
    assortment owner = {0};
    const float half_size[3] = {1, 0.01F, 0.05F};
    vcn_shape blades[] = {box_at(1, 0, 0, half_size), mesh_box(&owner, half_size, 3, (float[]){1, 0, 0})};
    vcn_shape post = vcn_shape_capsule((float[]){1.5F * cosf(PI / 6), 0.75F, 0}, (float[]){0, 0, 1}, 0.05F);
    double angle = PI / 6 - asin(0.06 / 1.5);
    for (size_t i = 0; i < COUNT_OF(blades); i++) {
        vcn_motion swing = {.shape = blades[i], .turn = {0, 0, PI / 3}, .pivot = {-1, 0, 0}};
        vcn_impact impact = against(swing, post, 0);
        require_hit(impact, angle / (PI / 3), 1e-5);
        require(fabs(impact.proximity.normal[0] - sin(angle)) < 1e-4);
        require((impact.proximity.triangles[0] == VCN_NO_ID) == (i == 0));
        vcn_shape stopped = blades[i];
        bool overlaps;
        require_ok(vcn_motion_transform(&swing, impact.t, &stopped.transform));
        require(vcn_shape_overlap(&stopped, &post, &overlaps) == VCN_OK && !overlaps);

        // The long way round, and in the first of a hundred turns.
        swing.turn[2] = -6;
        require_hit(against(swing, post, 0), (2 * PI - PI / 6 - asin(0.06 / 1.5)) / 6, 1e-5);
        swing.turn[2] = 628;
        require_hit(against(swing, post, 0), angle / 628, 1e-6);
        require(against(swing, moved_by(post, 0.8, 0, 0), 0).state == VCN_IMPACT_FREE);
    }
    assortment_free(&owner);
}

TEST(sheets_and_points_do_not_pass_through_each_other) {
    assortment owner = {0};
    vcn_shape floor = mesh_floor(&owner, 4, 4);
    vcn_shape thin[] = {moved_by(mesh_floor(&owner, 1, 1), 0, 1, 0), vcn_shape_ball((float[]){0, 1, 0}, 0),
                        box_at(0, 1, 0, (float[]){1, 0, 1})};
    for (size_t i = 0; i < COUNT_OF(thin); i++)
        require_hit(against((vcn_motion){.shape = thin[i], .shift = {0, -1000, 0}}, floor, 0), 0.001, 1e-6);
    assortment_free(&owner);
}

TEST(a_very_long_motion_is_as_exact_near_its_start) {
    assortment owner = {0};
    vcn_shape wall = moved_by(mesh_floor(&owner, 1, 40), 0, -0.6, 0);
    vcn_shape bullets[] = {vcn_shape_ball(NULL, 0.5F), mesh_box(&owner, HALF, 20, (float[]){0, 0, 0})};
    for (size_t i = 0; i < COUNT_OF(bullets); i++) {
        vcn_motion shot = {.shape = bullets[i], .shift = {0, -1e8F, 0}};
        vcn_impact impact = against(shot, wall, 0);
        require(impact.state == VCN_IMPACT_HIT && impact.t * 1e8F < 0.1F && impact.t * 1e8F > 0.0999F);
        require(against(shot, moved_by(wall, 1.501, 0, 0), 0).state == VCN_IMPACT_FREE);
        vcn_shape far = moved_by(wall, 0, -3e5, 0);
        bool overlaps;
        impact = against(shot, far, 0);
        require_ok(vcn_motion_transform(&shot, impact.t, &shot.shape.transform));
        require_hit(impact, 3.000001e-3, 1e-8);
        require(vcn_shape_overlap(&shot.shape, &far, &overlaps) == VCN_OK && !overlaps);
    }
    assortment_free(&owner);
}

static vcn_impact in_scene(const vcn_shape *shapes, size_t count, vcn_motion motion, float skin) {
    vcn_scene *scene;
    vcn_impact impact;
    require_ok(vcn_scene_create(NULL, &scene, NULL));
    require_ok(vcn_scene_add(scene, NULL, shapes, count, NULL, NULL));
    require_ok(vcn_scene_flush(scene, NULL));
    require_ok(vcn_scene_time_of_impact(scene, &motion, skin, NULL, &impact));
    vcn_scene_destroy(scene);
    return impact;
}

// `ground` has its top at y = 0, and the cube rests `height` above it.
static void require_usable(const vcn_shape *ground, size_t count, vcn_shape cube, float height, float skin) {
    cube = moved_by(cube, 0, 0.5 + height, 0);
    vcn_motion free[] = {{.shape = cube, .shift = {3, 0, 1}},
                         {.shape = cube, .shift = {3, 0, 0}, .turn = {0, 20, 0}},
                         {.shape = cube, .shift = {0, 1, 0}},
                         {.shape = cube, .turn = {0, 0, -1}, .pivot = {0.5F, -0.5F, 0}},
                         {.shape = cube}};
    for (size_t i = 0; i < COUNT_OF(free); i++) {
        set_context(CONTEXT_QUERY, "motion %zu", i);
        require(in_scene(ground, count, free[i], skin).state == VCN_IMPACT_FREE);
    }
    vcn_impact pushed = in_scene(ground, count, (vcn_motion){.shape = cube, .shift = {1, -3, 0}}, skin);
    require_hit(pushed, 0, 0);
    require(pushed.proximity.normal[1] > 0.999F);
    // It tips over its edge until its side lands.
    vcn_motion tip = {.shape = cube, .turn = {0, 0, -PI}, .pivot = {0.5F, -0.5F, 0}};
    require_hit(in_scene(ground, count, tip, skin), 0.500001, 1e-4 + skin);
}

TEST(shapes_in_contact_slide_spin_tip_and_leave_but_do_not_sink) {
    assortment owner = {0};
    vcn_shape grounds[3 + 6] = {box_at(0, -1, 0, (float[]){9, 1, 9}), mesh_floor(&owner, 8, 16),
                                mesh_box(&owner, (float[]){9, 1, 9}, 2, (float[]){0, -1, 0})};
    for (int i = 0; i < 6; i++)
        grounds[3 + i] = box_at((float)i - 1, -1, 0, (float[]){0.5F, 1, 9});
    vcn_shape cubes[] = {box_at(0, 0, 0, HALF), mesh_box(&owner, HALF, 2, (float[]){0, 0, 0})};
    const float starts[][2] = {{0, 0}, {0, 0.01F}, {0.01F, 0.01F}, {0.002F, 0.01F}, {-2e-7F, 0}};
    for (size_t ground = 0; ground < 4; ground++) {
        for (size_t i = 0; i < 2 * COUNT_OF(starts); i++) {
            set_context(CONTEXT_SUBJECT, "ground %zu, cube %zu, start %zu", ground, i % 2, i / 2);
            require_usable(&grounds[ground], ground < 3 ? 1 : 6, cubes[i % 2], starts[i / 2][0],
                           starts[i / 2][1]);
        }
    }
    assortment_free(&owner);
}

TEST(a_shape_that_slides_on_the_floor_stops_a_skin_before_its_twin) {
    assortment owner = {0};
    vcn_shape cube = mesh_box(&owner, HALF, 1, (float[]){0, 0.5F, 0});
    vcn_shape room[] = {mesh_floor(&owner, 8, 8), moved_by(cube, 3, 0, 0)};
    for (int i = 0; i < 2; i++) {
        vcn_impact impact = in_scene(room, 2, (vcn_motion){.shape = cube, .shift = {4, 0, 0}}, i ? 0.04F : 0);
        require_hit(impact, i ? 0.49 : 0.5, 1e-5);
        require(impact.proximity.id == 1 && impact.proximity.normal[0] < -0.999F);
    }
    // No two triangles of equal cubes, one on the other, ever have a depth.
    vcn_motion press = {.shape = moved_by(cube, 0, 1, 0), .shift = {0, -0.5F, 0}};
    require_hit(against(press, cube, 0), 0, 0);
    press.shape = moved_by(cube, 0, 0.75, 0);
    vcn_impact inside = against(press, cube, 0);
    require(inside.state == VCN_IMPACT_INSIDE && fabsf(inside.proximity.distance + 0.25F) < 1e-5F);
    assortment_free(&owner);
}

TEST(a_box_slides_through_a_slot_that_it_fits_exactly) {
    vcn_shape slot[] = {box_at(0, -1, 0, (float[]){9, 0.5F, 9}), box_at(0, 1, 0, (float[]){9, 0.5F, 9}),
                        box_at(5, 0, 0, HALF)};
    vcn_motion slide = {.shape = box_at(0, 0, 0, HALF), .shift = {3, 0, 0}};
    require(in_scene(slot, 3, slide, 0).state == VCN_IMPACT_FREE);
    slide.shift[0] = 8;
    require_hit(in_scene(slot, 3, slide, 0), 0.5, 1e-5);
}

TEST(shapes_that_turn_together_stay_free) {
    vcn_motion tray = {.shape = box_at(0, -0.5F, 0, (float[]){2, 0.5F, 2}), .turn = {0, 0, 2}};
    vcn_motion cup = {.shape = box_at(1, 0.501F, 0, HALF), .turn = {0, 0, 2}, .pivot = {-1, -1.001F, 0}};
    vcn_impact impact;
    require_ok(vcn_shape_time_of_impact(&cup, &tray, 0.001F, &impact));
    require(impact.state == VCN_IMPACT_FREE);

    // In exact contact, hundreds of turns take more steps than a search has. What it gives is still safe.
    cup.shape = box_at(1, 0.5F, 0, HALF);
    cup.pivot[1] = -1;
    cup.turn[2] = tray.turn[2] = 900;
    require_ok(vcn_shape_time_of_impact(&cup, &tray, 0, &impact));
    require(impact.state == VCN_IMPACT_UNDECIDED && impact.t > 0 && impact.t < 1);
}

TEST(a_shape_that_starts_inside_gets_the_way_out) {
    vcn_motion leave = {.shape = box_at(0, 0.9F, 0, HALF), .shift = {0, 1, 0}};
    vcn_impact impact = against(leave, box_at(0, 0, 0, HALF), 0);
    require(impact.state == VCN_IMPACT_INSIDE && impact.t == 0);
    require(fabsf(impact.proximity.distance + 0.1F) < 1e-6F && impact.proximity.normal[1] == 1);

    assortment owner = {0};
    vcn_shape solid = mesh_box(&owner, (float[]){5, 5, 5}, 2, (float[]){0, 0, 0});
    impact = in_scene((vcn_shape[]){box_at(9, 0, 0, HALF), solid}, 2, leave, 0);
    require(impact.state == VCN_IMPACT_INSIDE && impact.proximity.id == 1);
    require(fabsf(impact.proximity.distance + 4.6F) < 1e-5F);
    require(against(leave, mesh_box(&owner, (float[]){-5, -5, -5}, 2, (float[]){0, 0, 0}), 0).state ==
            VCN_IMPACT_FREE);
    assortment_free(&owner);
}

TEST(a_plane_stops_shapes_of_every_kind_also_while_it_tilts) {
    assortment owner = {0};
    vcn_shape cubes[3] = {box_at(0, 0, 0, HALF), mesh_box(&owner, HALF, 2, (float[]){0, 0, 0})};
    vcn_compound *compound;
    require_ok(vcn_compound_create(cubes, 2, NULL, &compound, NULL));
    cubes[2] = vcn_shape_compound(compound, NULL);
    vcn_shape plane = vcn_shape_plane(NULL);
    for (size_t i = 0; i < COUNT_OF(cubes); i++) {
        set_context(CONTEXT_SUBJECT, "cube %zu", i);
        require_usable(&plane, 1, cubes[i], 0, 0);
        vcn_motion far = {.shape = moved_by(cubes[i], 0, 2.5, 0), .shift = {1000, -4, 0}, .turn = {0, 3, 0}};
        require_hit(against(far, plane, 0), 0.5, 2e-4);
        vcn_motion tilt = {.shape = plane, .turn = {0, 0, 1}};
        require_hit(against(tilt, moved_by(cubes[i], 9.5, 3.5, 0), 0), atan(0.3), 1e-5);
        vcn_impact sunk = against((vcn_motion){.shape = moved_by(cubes[i], 0, -7, 0)}, plane, 0);
        require(sunk.state == VCN_IMPACT_INSIDE && fabsf(sunk.proximity.distance + 7.5F) < 1e-5F);
    }
    vcn_motion both = {.shape = plane};
    require(vcn_shape_time_of_impact(&both, &both, 0, &(vcn_impact){0}) == VCN_ERROR_ARGUMENT);
    vcn_compound_destroy(compound);
    assortment_free(&owner);
}

TEST(a_wheel_rolls_and_a_cone_spins_on_the_floor) {
    assortment owner = {0};
    vcn_shape floors[] = {vcn_shape_plane(NULL), box_at(0, -1, 0, (float[]){9, 1, 9}),
                          mesh_floor(&owner, 8, 8)};
    for (size_t i = 0; i < 2 * COUNT_OF(floors); i++) {
        set_context(CONTEXT_SUBJECT, "floor %zu", i);
        float skin = i % 2 ? 0.005F : 0;
        vcn_transform place = {{{1, 0, 0, 0}, {0, 0, -1, 0.5F + skin}, {0, 1, 0, 0}}};
        vcn_motion roll = {
            .shape = vcn_shape_cylinder(0.2F, 0.5F, &place), .shift = {3, 0, 0}, .turn = {0, 0, -6}};
        require(against(roll, floors[i / 2], skin).state == VCN_IMPACT_FREE);
        roll.turn[2] = -900;
        require(against(roll, floors[i / 2], skin).state == VCN_IMPACT_FREE);
        vcn_motion spin = {.shape = moved_by(vcn_shape_cone(1, 1, NULL), 0, 1 + skin, 0), .turn = {0, 50, 0}};
        require(against(spin, floors[i / 2], skin).state == VCN_IMPACT_FREE);
        spin.turn[0] = 1;
        require_hit(against(spin, floors[i / 2], skin), 1e-5, 1e-5);
    }
    assortment_free(&owner);
}

TEST(flat_shapes_meet_and_slide_within_their_plane) {
    vcn_chain *chain;
    require_ok(vcn_chain_create((float[]){5, 0, 2, 0, 0.3F, 0, -5, 0}, 0, 4, NULL, &chain, NULL));
    vcn_shape grounds[] = {moved_by(vcn_shape_rectangle(5, 1, NULL), 0, -1, 0), vcn_shape_chain(chain, NULL)};
    vcn_shape square = vcn_shape_rectangle(0.5F, 0.5F, NULL);
    for (size_t i = 0; i < COUNT_OF(grounds); i++) {
        set_context(CONTEXT_SUBJECT, "ground %zu", i);
        vcn_motion drop = {.shape = moved_by(square, 0, 2.5, 0), .shift = {0, -4, 0}};
        require_hit(against(drop, grounds[i], 0), 0.5, 1e-5);
        vcn_motion slide = {.shape = moved_by(square, -2, 0.5, 0), .shift = {6, 0, 0}};
        require(against(slide, grounds[i], 0).state == VCN_IMPACT_FREE);
        slide.turn[2] = 1;
        vcn_impact impact = against(slide, grounds[i], 0);
        require_hit(impact, 0, 0);
        require(impact.proximity.normal[1] > 0.999F && impact.proximity.normal[2] == 0);
        vcn_proximity sunk;
        vcn_shape low = moved_by(square, 0, 0.4, 0);
        require_ok(vcn_shape_signed_distance(&low, &grounds[i], 0, &sunk));
        require(fabsf(sunk.distance + 0.1F) < 1e-5F && sunk.normal[1] > 0.999F);
    }
    // A chain lets it up from below, also from halfway, and does not let it back.
    for (int i = 0; i < 4; i++) {
        vcn_motion jump = {.shape = moved_by(square, 0, 0.4 * i - 1, 0), .shift = {0.5F, 4, 0}};
        require(against(jump, grounds[1], 0.01F).state == VCN_IMPACT_FREE);
        jump.shift[1] = -4;
        require(against(jump, grounds[1], 0.01F).state == (i < 3 ? VCN_IMPACT_FREE : VCN_IMPACT_HIT));
    }
    // Across the plane, they are sheets in space. In any other plane, they are as in this one.
    vcn_motion lift = {.shape = moved_by(square, 0, -1, 0), .shift = {0, 0, 1}};
    require(against(lift, grounds[0], 0).state == VCN_IMPACT_FREE);
    vcn_shape tile = box_at(0, 0, 0, (float[]){0.5F, 0, 0.5F});
    require_hit(against((vcn_motion){.shape = moved_by(tile, -1, 0, 0.2), .shift = {1, 0, 0}}, tile, 0), 0,
                0);
    vcn_shape corridor[] = {grounds[0], moved_by(grounds[0], 0, 3, 0), moved_by(square, 3, 0.5, 0)};
    vcn_motion push = {.shape = moved_by(square, 0, 0.5, 0), .shift = {4, 0, 0}};
    require_hit(in_scene(corridor, 3, push, 0), 0.5, 1e-5);
    vcn_chain_destroy(chain);
}

// From x = 40 to -40 at y = 0, with its front up.
static vcn_chain *make_platform(void) {
    vcn_chain *chain;
    require_ok(vcn_chain_create((float[]){40, 0, -40, 0}, 0, 2, NULL, &chain, NULL));
    return chain;
}

TEST(a_chain_does_not_stop_a_shape_that_leaves_its_skin_from_behind) {
    vcn_chain *chain = make_platform();
    vcn_shape platform = vcn_shape_chain(chain, NULL);
    for (int i = 0; i < 400; i++) {
        set_context(CONTEXT_SUBJECT, "jump %d", i);
        vcn_motion jump = {.shape = moved_by(vcn_shape_circle(0.5F, NULL), 0, -1 + 0.005 * i, 0),
                           .shift = {0.5F, 4, 0},
                           .turn = {0, 0, (float)(i % 2)}};
        require(against(jump, platform, 0.1F).state == VCN_IMPACT_FREE);
        require(in_scene(&platform, 1, jump, 0.1F).state == VCN_IMPACT_FREE);
    }
    vcn_chain_destroy(chain);
}

TEST(a_chain_stops_a_shape_that_swings_through_it_and_comes_back) {
    vcn_chain *chain = make_platform();
    vcn_shape platform = vcn_shape_chain(chain, NULL);
    // A circle swings on an arm of 2, from straight below its pivot, to a height of `top`.
    for (int i = 1; i < 200; i++) {
        double top = 0.01 * i, radius = 0.255, skin = 0.05;
        set_context(CONTEXT_SUBJECT, "a swing up to %g", top);
        vcn_motion swing = {.shape = moved_by(vcn_shape_circle((float)radius, NULL), 0, top - 4, 0),
                            .turn = {0, 0, 6},
                            .pivot = {0, 2, 0}};
        // One that never gets out is stopped where it turns back.
        double t = (PI + acos(1 - fmax(top - radius - skin, 0) / 2)) / 6;
        require_hit(against(swing, platform, (float)skin), t, 2e-4);
        require_hit(in_scene(&platform, 1, swing, (float)skin), t, 2e-4);
    }
    vcn_chain_destroy(chain);
}

TEST(bad_motions_are_refused_by_position) {
    vcn_motion good = {.shape = box_at(0, 0, 0, HALF)};
    vcn_motion bad[6] = {good, good, good, good, good, good};
    bad[0].shift[1] = NAN;
    bad[1].turn[0] = bad[1].turn[1] = 800;
    bad[2].turn[2] = NAN;
    bad[3].pivot[0] = INFINITY;
    bad[4].shape.radius = -1;
    bad[5].reserved[2] = 1;
    const char *words[] = {"shift", "turn", "turn", "pivot", "negative", "reserved"};
    vcn_batch *batch;
    vcn_scene *scene;
    require_ok(vcn_batch_create(NULL, &batch, NULL));
    require_ok(vcn_scene_create(NULL, &scene, NULL));
    vcn_impact impacts[2];
    vcn_error error;
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        vcn_status expected = i < 5 ? VCN_ERROR_GEOMETRY : VCN_ERROR_ARGUMENT;
        vcn_motion both[2] = {good, bad[i]};
        require(vcn_motion_check(&bad[i], &error) == expected && strstr(error.message, words[i]));
        require(vcn_shape_time_of_impact(&good, &bad[i], 0, impacts) == expected);
        require(vcn_scene_time_of_impact(scene, &bad[i], 0, NULL, impacts) == expected);
        require_error(vcn_shape_time_of_impact_batch(both, 2, &good, 1, 0, impacts, batch, &error), &error,
                      expected, 1);
        require_error(vcn_scene_time_of_impact_batch(scene, both, 2, 0, NULL, 0, impacts, batch, &error),
                      &error, expected, 1);
    }
    require(vcn_shape_time_of_impact(&good, &good, -1, impacts) == VCN_ERROR_GEOMETRY);
    require(vcn_shape_time_of_impact(&good, NULL, 0, impacts) == VCN_ERROR_ARGUMENT);
    require(vcn_shape_time_of_impact(&good, &good, 0, NULL) == VCN_ERROR_ARGUMENT);
    require(vcn_motion_transform(&good, 1.5F, &(vcn_transform){0}) == VCN_ERROR_GEOMETRY);
    require_ok(vcn_scene_time_of_impact(scene, &good, 0, NULL, impacts));
    require(impacts[0].state == VCN_IMPACT_FREE);

    const float scales[][3] = {{1, 1.01F, 1}, {-1, 1, 1}, {NAN, 1, 1}};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        vcn_transform end = vcn_transform_make((float[]){1, 0, 0}, NULL, scales[i]);
        require_error(vcn_motion_aim(&good, &end, &error), &error, VCN_ERROR_GEOMETRY, 0);
        require(good.shift[0] == 0);
    }
    vcn_scene_destroy(scene);
    vcn_batch_destroy(batch);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_blade_meets_a_post_that_neither_end_pose_touches),
        cmocka_unit_test(sheets_and_points_do_not_pass_through_each_other),
        cmocka_unit_test(a_very_long_motion_is_as_exact_near_its_start),
        cmocka_unit_test(shapes_in_contact_slide_spin_tip_and_leave_but_do_not_sink),
        cmocka_unit_test(a_shape_that_slides_on_the_floor_stops_a_skin_before_its_twin),
        cmocka_unit_test(a_box_slides_through_a_slot_that_it_fits_exactly),
        cmocka_unit_test(shapes_that_turn_together_stay_free),
        cmocka_unit_test(a_shape_that_starts_inside_gets_the_way_out),
        cmocka_unit_test(a_plane_stops_shapes_of_every_kind_also_while_it_tilts),
        cmocka_unit_test(a_wheel_rolls_and_a_cone_spins_on_the_floor),
        cmocka_unit_test(flat_shapes_meet_and_slide_within_their_plane),
        cmocka_unit_test(a_chain_does_not_stop_a_shape_that_leaves_its_skin_from_behind),
        cmocka_unit_test(a_chain_stops_a_shape_that_swings_through_it_and_comes_back),
        cmocka_unit_test(bad_motions_are_refused_by_position),
    };
    return RUN_TESTS(tests);
}
