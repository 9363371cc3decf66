// Platforms, pushes, filters, batches and refusals.
#include <string.h>

#include "geometry/transform.h"
#include "support/collision/course.h"
#include "support/counting_allocator.h"
#include "support/random.h"
#include "support/test.h"

#define V(x, y, z) ((vcni_vec){x, y, z})

static const double EXACT = 1e-3;

// Turns a shape about y by twice the angle with this tangent, and then moves it.
static void place(course *run, uint32_t id, vcni_vec position, float tangent) {
    float rounded[3];
    vcni_vec_store(rounded, position);
    vcn_transform local = vcn_transform_make(rounded, (float[]){0, tangent, 0, 1}, NULL);
    vcn_transform placed = vcn_transform_combine(&run->frame, &local);
    require_ok(vcn_scene_move(run->scene, &id, &placed, 1, NULL));
}

static void stand(course *run, vcni_vec feet) {
    put_down(run, feet);
    take_stride(run, V(0, 0, 0));
    require(run->character.report.footing == VCN_FOOTING_GROUND);
}

static void ride_platform(course *run) {
    uint32_t platform = add_block(run, V(-2, -0.05, -2), V(2, 0, 2));
    stand(run, V(1, 0, 0));
    vcn_transform turned = vcn_transform_make(NULL, NULL, NULL);
    int frames = run->stride < 0.1 ? 200 : run->stride < 1 ? 7 : 1;
    for (int frame = 1; frame <= frames; frame++) {
        double share = (double)frame / frames;
        place(run, platform, V(5 * share, frame % 2 ? 3 : -3, 0), (float)share);
        take_stride(run, V(0, -0.01, 0));
        vcn_transform turn = vcn_transform_make(NULL, run->character.report.turn, NULL);
        turned = vcn_transform_combine(&turn, &turned);
        require(vcni_length(vcni_vec_of(run->character.report.walked)) < EXACT);
    }
    require_feet(run, V(5, frames % 2 ? 3 : -3, -1), EXACT);
    require(run->airborne_count == 0 && run->character.report.ground.id == platform);
    vcni_vec facing = vcni_transform_direction(&turned, vcni_transform_column(&run->frame, 0));
    require(vcni_length(vcni_add(facing, vcni_transform_column(&run->frame, 2))) < EXACT);
}

TEST(it_rides_a_platform_that_leaps_and_turns) {
    on_every_course(ride_platform);
}

static void ride_into_wall(course *run) {
    uint32_t belt = add_block(run, V(-9, -1, -9), V(9, 0, 9));
    uint32_t wall = add_block(run, V(1, 0.5, -9), V(1.001, 3, 9));
    stand(run, V(0, 0, 0));
    place(run, belt, V(4, 0, 2), 0);
    take_stride(run, V(0, 0, 0));
    require_feet(run, V(1 - BODY_REACH, 0, 2), EXACT);
    const vcn_character_report *report = &run->character.report;
    require(report->hit_wall && report->hits[0].id == wall);
    require(fabs(vcni_length(vcni_vec_of(report->carried)) - hypot(1 - BODY_REACH, 2)) < EXACT);
}

TEST(a_wall_scrapes_it_along_its_platform) {
    on_every_course(ride_into_wall);
}

static void get_crushed(course *run) {
    add_block(run, V(-9, -1, -9), V(9, 0, 9));
    add_block(run, V(1, 0, -9), V(1.001, 3, 9));
    uint32_t ram = add_block(run, V(-3, 0, -9), V(0, 3, 9));
    stand(run, V(BODY_REACH, 0, 0));
    for (int frame = 1; frame <= 8; frame++) {
        place(run, ram, V(0.07 * frame, 0, 0), 0);
        take_stride(run, V(0, -0.01, 0));
        const vcn_character_report *report = &run->character.report;
        require(report->is_stuck == (0.07 * frame > 1 - 2 * BODY_RADIUS) && report->hits[0].id == ram);
        if (!report->is_stuck)
            require_feet(run, V(0.07 * frame + BODY_REACH, 0, 0), EXACT);
        require(feet_of(run).x < 1 - BODY_RADIUS && fabs(feet_of(run).y) < EXACT);
    }
}

TEST(a_ram_pushes_it_up_to_a_thin_wall_and_not_through) {
    on_every_course(get_crushed);
}

static course start_plain(void) {
    course run = start_course(BODY_CAPSULE, MATERIAL_MESH, FRAME_Y_UP, 0.1);
    add_block(&run, V(-9, -1, -9), V(9, 0, 9));
    stand(&run, V(0, 0, 0));
    return run;
}

TEST(it_forgets_ground_that_is_removed_or_that_it_is_teleported_from) {
    course run = start_plain();
    place(&run, 0, V(1, 0, 0), 0);
    run.character.position[2] = 3;
    take_stride(&run, V(0, 0, 0));
    require_feet(&run, V(0, 0, 3), EXACT);
    require_ok(vcn_scene_remove(run.scene, NULL, 1, NULL));
    take_stride(&run, V(0, -1, 0));
    require_feet(&run, V(0, -1, 3), EXACT);
    require(run.character.report.footing == VCN_FOOTING_AIR && run.character.report.ground.id == VCN_NO_ID);
    end_course(&run);
}

TEST(another_shape_under_the_id_of_its_ground_does_not_carry_it) {
    course run = start_plain();
    const vcn_shape floors[] = {vcn_shape_from_box(&(vcn_box){{-5, -1, -5}, {7, 0, 5}}),
                                vcn_shape_from_box(&(vcn_box){{-5, -1, -5}, {15, 0, 5}}),
                                vcn_shape_from_box(&(vcn_box){{-4, -1, -5}, {16, 0, 5}})};
    for (size_t i = 0; i < COUNT_OF(floors); i++) {
        require_ok(vcn_scene_set_shapes(run.scene, NULL, &floors[i], 1, NULL));
        if (i == 2) // It is just like the last, so the character must be told.
            run.character.report.footing = VCN_FOOTING_AIR;
        take_stride(&run, V(0, -0.1, 0));
        require_feet(&run, V(0, 0, 0), EXACT);
    }
    end_course(&run);
}

TEST(a_compound_is_refused_as_its_shape) {
    course run = start_plain();
    vcn_compound *compound;
    require_ok(vcn_compound_create(&run.character.shape, 1, NULL, &compound, NULL));
    vcn_shape body = vcn_shape_compound(compound, NULL);
    vcn_character character = vcn_character_make(&body, NULL, NULL);
    vcn_error error;
    require(vcn_character_move(&character, run.scene, (float[]){0, 0, 0}, NULL, &error) ==
            VCN_ERROR_ARGUMENT);
    require(strstr(error.message, "compound"));
    vcn_compound_destroy(compound);
    end_course(&run);
}

TEST(it_keeps_riding_across_a_shift_of_the_origin) {
    course run = start_plain();
    const float origin[3] = {100, -20, 7};
    place(&run, 0, V(1, 0, 0), 0);
    require_ok(vcn_scene_shift_origin(run.scene, origin, NULL));
    vcn_character_shift_origin(&run.character, origin);
    take_stride(&run, V(0, 0, 0));
    require_feet(&run, V(-99, 20, -7), EXACT);
    require(run.airborne_count == 0 && fabsf(run.character.report.carried[0] - 1) < EXACT);
    end_course(&run);
}

TEST(strides_below_a_rounding_add_up_far_from_the_origin) {
    course run = start_plain();
    place(&run, 0, V(20000, 0, 0), 0);
    stand(&run, V(20000, 0, 0));
    run.stride = 0.0005;
    travel(&run, V(0.5, 0, 0));
    require(fabs(feet_of(&run).x - 20000.5) < 0.002 && run.airborne_count == 0);
    end_course(&run);
}

static bool hides_two(void *context, size_t query, uint32_t id) {
    (void)context;
    (void)query;
    return id != 2;
}

TEST(it_passes_sensors_and_what_the_filter_hides) {
    course run = start_plain();
    for (int i = 1; i <= 5; i++)
        add_block(&run, V(i, 0, -1), V(i + 0.1, 3, 1));
    require_ok(vcn_scene_set_sensors(run.scene, (uint32_t[]){1}, 1, true, NULL));
    require_ok(
        vcn_scene_set_body_options(run.scene, (uint32_t[]){3}, 1, &(vcn_body_options){.group = 7}, NULL));
    require_ok(
        vcn_scene_set_body_options(run.scene, (uint32_t[]){4}, 1, &(vcn_body_options){.layers = 2}, NULL));
    require_ok(vcn_scene_flush(run.scene, NULL));
    vcn_filter filter = {.layers = 1, .skip_group = 7, .accept = hides_two};
    require_ok(vcn_character_move(&run.character, run.scene, (float[]){8, 0, 0}, &filter, NULL));
    require_feet(&run, V(5 - BODY_REACH, 0, 0), EXACT);
    const vcn_character_report *report = &run.character.report;
    require(report->hit_count == 1 && report->hits[0].id == 5 && report->hits[0].normal[0] < -0.999F);
    require(fabs(report->hits[0].t - (5 - BODY_REACH) / 8) < EXACT &&
            fabsf(report->hits[0].point[0] - 5) < EXACT);
    end_course(&run);
}

TEST(it_jumps_through_a_surface_with_one_side_and_lands_on_it) {
    const vcn_filter filter = {.skip_side = VCN_SIDE_BACK};
    for (int frames = 1; frames <= 100; frames *= 10) {
        course run = start_plain();
        add_profile(&run, (const double[][2]){{-3, 2}, {3, 2}}, 2);
        require_ok(vcn_scene_flush(run.scene, NULL));
        for (int frame = 0; frame < 2 * frames; frame++) {
            float rise = (frame < frames ? 2.1F : -2.1F) / (float)frames;
            require_ok(vcn_character_move(&run.character, run.scene, (float[]){0, rise, 0}, &filter, NULL));
            if (frame < frames)
                require_feet(&run, V(0, rise * (frame + 1.0), 0), 2 * BODY_SKIN);
        }
        require_feet(&run, V(0, 2, 0), EXACT);
        end_course(&run);
    }
}

enum { CROWD = 300, FAN = 400 };

// Too many triangles meet in its middle for a character to keep them at hand.
static const vcn_mesh *make_cone(shape_store *store) {
    float positions[FAN + 1][3] = {{0, 0.4F, 0}};
    uint32_t indices[FAN][3];
    for (uint32_t i = 0; i < FAN; i++) {
        positions[i + 1][0] = (float)(2 * cos(8 * atan(1) * i / FAN));
        positions[i + 1][2] = (float)(2 * sin(8 * atan(1) * i / FAN));
        memcpy(indices[i], (uint32_t[]){0, 1 + i, 1 + (i + 1) % FAN}, sizeof *indices);
    }
    return store_mesh(
        store,
        &(shape){.positions = positions, .indices = indices, .vertex_count = FAN + 1, .triangle_count = FAN});
}

static void require_same_character(const vcn_character *a, const vcn_character *b) {
    require(same_bytes(a->position, b->position, sizeof a->position));
    require(same_bytes(&a->report, &b->report, sizeof a->report) &&
            same_bytes(a->opaque, b->opaque, sizeof a->opaque));
}

TEST(a_batch_gives_the_bytes_of_single_moves_on_other_kernels_and_those_allocate_nothing) {
    course run = start_plain();
    vcn_shape cone = vcn_shape_mesh(make_cone(&run.store), NULL);
    require_ok(vcn_scene_add(run.scene, &run.shape_count, &cone, 1, NULL, NULL));
    run.shape_count++;
    add_block(&run, V(1, 0, 1), V(3, 0.25, 3));
    add_block(&run, V(-3, 0, -3), V(-1, 3, -1));
    require_ok(vcn_scene_flush(run.scene, NULL));
    counting_allocator *allocator = counting_allocator_create();
    vcn_scene *twin;
    vcn_pool *pool;
    vcn_batch *batch;
    require_ok(vcn_scene_create(
        &(vcn_scene_options){.simd = VCN_SIMD_SCALAR, .allocator = &allocator->interface}, &twin, NULL));
    require_ok(vcn_scene_copy(twin, run.scene, NULL));
    require_ok(vcn_pool_create(2, &pool, NULL));
    require_ok(vcn_batch_create(&(vcn_batch_options){.tasks = vcn_pool_tasks(pool)}, &batch, NULL));

    static vcn_character crowd[CROWD], singles[CROWD];
    float motions[CROWD][3];
    rng random = {1};
    for (size_t i = 0; i < CROWD; i++) {
        crowd[i] = run.character;
        for (int axis = 0; axis < 3; axis++) {
            crowd[i].position[axis] = axis == 1 ? 0.5F : (float)random_between(&random, -3, 3);
            motions[i][axis] = axis == 1 ? -0.2F : -crowd[i].position[axis] / 4;
        }
        singles[i] = crowd[i];
    }
    size_t requests = allocator->request_count;
    for (int frame = 0; frame < 5; frame++) {
        require_ok(vcn_character_move_batch(crowd, CROWD, run.scene, motions[0], NULL, 0, batch, NULL));
        for (size_t i = 0; i < CROWD; i++) {
            require_ok(vcn_character_move(&singles[i], twin, motions[i], NULL, NULL));
            require_same_character(&crowd[i], &singles[i]);
        }
    }
    require(allocator->request_count == requests);
    vcn_batch_destroy(batch);
    vcn_pool_destroy(pool);
    vcn_scene_destroy(twin);
    counting_allocator_destroy(allocator);
    end_course(&run);
}

TEST(it_walks_over_the_tip_of_a_fan_of_many_triangles) {
    course run = start_plain();
    vcn_shape cone = vcn_shape_mesh(make_cone(&run.store), NULL);
    require_ok(vcn_scene_add(run.scene, &run.shape_count, &cone, 1, NULL, NULL));
    stand(&run, V(-2.5, 0, 0));
    travel(&run, V(2.5, 0, 0));
    require_feet(&run, V(0, 0.4, 0), EXACT);
    travel(&run, V(2, 0, 2));
    require_feet(&run, V(2, 0, 2), EXACT);
    require(run.airborne_count == 0);
    end_course(&run);
}

TEST(bad_characters_are_refused_by_position_and_none_moves) {
    course run = start_plain();
    vcn_batch *batch;
    require_ok(vcn_batch_create(NULL, &batch, NULL));
    vcn_character pair[2];
    float motions[6];
    const struct {
        float *field, value;
        vcn_status status;
        const char *word;
    } faults[] = {{&pair[1].position[1], NAN, VCN_ERROR_GEOMETRY, "position"},
                  {&pair[1].shape.radius, -1, VCN_ERROR_GEOMETRY, "shape"},
                  {&pair[1].up[1], 0, VCN_ERROR_GEOMETRY, "`up`"},
                  {&pair[1].up[0], INFINITY, VCN_ERROR_GEOMETRY, "`up`"},
                  {&pair[1].max_slope_degrees, 90, VCN_ERROR_GEOMETRY, "max_slope_degrees"},
                  {&pair[1].step_height, -1, VCN_ERROR_GEOMETRY, "step_height"},
                  {&pair[1].snap_distance, NAN, VCN_ERROR_GEOMETRY, "snap_distance"},
                  {&pair[1].skin, 0, VCN_ERROR_GEOMETRY, "skin"},
                  {&motions[5], NAN, VCN_ERROR_GEOMETRY, "motion"},
                  {&motions[5], 2000, VCN_ERROR_LIMIT, "teleport"}};
    vcn_error error;
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        pair[0] = pair[1] = run.character;
        memcpy(motions, (float[]){1, 0, 0, 1, 0, 0}, sizeof motions);
        *faults[i].field = faults[i].value;
        vcn_status status = vcn_character_move_batch(pair, 2, run.scene, motions, NULL, 0, batch, &error);
        require(strstr(error.message, faults[i].word));
        require_error(status, &error, faults[i].status, 1);
        require_error(vcn_character_move(&pair[1], run.scene, motions + 3, NULL, &error), &error,
                      faults[i].status, 0);
        require_same_character(&pair[0], &run.character);
    }
    require_ok(vcn_scene_get_body(run.scene, 0, &pair[1].shape, NULL));
    pair[0].reserved[3] = 1;
    for (size_t i = 0; i < 2; i++)
        require(vcn_character_move(&pair[i], run.scene, motions, NULL, NULL) == VCN_ERROR_ARGUMENT);
    require(vcn_character_move(NULL, run.scene, motions, NULL, NULL) == VCN_ERROR_ARGUMENT);
    require(vcn_character_move(&run.character, NULL, motions, NULL, NULL) == VCN_ERROR_ARGUMENT);
    require(vcn_character_move(&run.character, run.scene, NULL, NULL, NULL) == VCN_ERROR_ARGUMENT);
    require(vcn_character_move_batch(&run.character, 1, run.scene, motions, NULL, 0, NULL, NULL) ==
            VCN_ERROR_ARGUMENT);
    require_ok(vcn_character_move_batch(NULL, 0, run.scene, NULL, NULL, 0, batch, NULL));
    vcn_batch_destroy(batch);
    end_course(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_rides_a_platform_that_leaps_and_turns),
        cmocka_unit_test(a_wall_scrapes_it_along_its_platform),
        cmocka_unit_test(a_ram_pushes_it_up_to_a_thin_wall_and_not_through),
        cmocka_unit_test(it_forgets_ground_that_is_removed_or_that_it_is_teleported_from),
        cmocka_unit_test(another_shape_under_the_id_of_its_ground_does_not_carry_it),
        cmocka_unit_test(a_compound_is_refused_as_its_shape),
        cmocka_unit_test(it_keeps_riding_across_a_shift_of_the_origin),
        cmocka_unit_test(strides_below_a_rounding_add_up_far_from_the_origin),
        cmocka_unit_test(it_passes_sensors_and_what_the_filter_hides),
        cmocka_unit_test(it_jumps_through_a_surface_with_one_side_and_lands_on_it),
        cmocka_unit_test(a_batch_gives_the_bytes_of_single_moves_on_other_kernels_and_those_allocate_nothing),
        cmocka_unit_test(it_walks_over_the_tip_of_a_fan_of_many_triangles),
        cmocka_unit_test(bad_characters_are_refused_by_position_and_none_moves),
    };
    return RUN_TESTS(tests);
}
