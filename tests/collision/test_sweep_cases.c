// Sweeps with answers that can be worked out by hand, and their errors.
#include <math.h>

#include "support/collision/placed.h"
#include "support/collision/sweep_oracle.h"
#include "support/test.h"

// Two triangles in z = 0 that share the diagonal x = y, with their front towards +z.
static const vcn_mesh *store_square(shape_store *store, double half_width) {
    shape made = {0};
    for (int i = 0; i < 4; i++)
        shape_add_vertex(&made, i % 2 ? half_width : -half_width, i < 2 ? -half_width : half_width, 0);
    shape_add_triangle(&made, 0, 1, 3);
    shape_add_triangle(&made, 0, 3, 2);
    const vcn_mesh *mesh = store_mesh(store, &made);
    shape_free(&made);
    return mesh;
}

static vcn_sweep ball_along_z(float height, float radius, float motion) {
    return (vcn_sweep){.shape = vcn_shape_ball((float[]){0, 0, height}, radius), .motion = {0, 0, motion}};
}

static vcn_contact drop(const vcn_shape *target, float height, float radius, float motion) {
    vcn_sweep sweep = ball_along_z(height, radius, motion);
    return sweep_against(&sweep, target, NULL);
}

TEST(a_ball_on_a_seam_gives_exact_answers) {
    shape_store store = {0};
    vcn_shape floor = vcn_shape_mesh(store_square(&store, 4), NULL);
    vcn_contact found = drop(&floor, 0.5F, 0.5F, -1);
    require(same_bytes(&found, &(vcn_contact){.normal = {0, 0, 1}}, sizeof found));
    found = drop(&floor, 1, 0.5F, -2);
    require(same_bytes(&found, &(vcn_contact){.t = 0.25F, .normal = {0, 0, 1}}, sizeof found));
    found = drop(&floor, 0.375F, 0.5F, 0);
    require(same_bytes(&found, &(vcn_contact){.depth = 0.125F, .normal = {0, 0, 1}}, sizeof found));
    found = drop(&floor, 0, 0.5F, 0);
    require(found.depth == 0.5F && found.normal[2] == 1);
    require(drop(&floor, 1.5F, 0.5F, -3).t == nextafterf(1.0F / 3, 0));
    require(is_free_move(drop(&floor, 0.5F, 0.5F, 0)) && is_free_move(drop(&floor, 1.5F, 0.5F, -1)));
    shape_store_free(&store);
}

TEST(nothing_is_too_thin_or_too_fast) {
    shape_store store = {0};
    vcn_shape walls[] = {vcn_shape_mesh(store_square(&store, 1), NULL),
                         vcn_shape_box((float[]){1, 1, 0}, NULL),
                         vcn_shape_box((float[]){1, 1, 1e-9F}, NULL)};
    for (size_t i = 0; i < COUNT_OF(walls); i++)
        for (int exponent = 1; exponent < 60; exponent++) {
            float speed = ldexpf(exponent % 2 ? 1 : -1, exponent);
            vcn_contact point = drop(&walls[i], speed > 0 ? -1 : 1, 0, speed);
            require(fabsf(point.t * fabsf(speed) - 1) < 1e-6F && point.normal[2] * speed == -fabsf(speed));
            require(fabsf(drop(&walls[i], 1, 0.25F, -fabsf(speed)).t * fabsf(speed) - 0.75F) < 1e-6F);
        }
    shape_store_free(&store);
}

TEST(a_point_in_a_triangle_is_at_its_front) {
    shape_store store = {0};
    vcn_shape floor = vcn_shape_mesh(store_square(&store, 4), NULL);
    for (int side = -1; side <= 1; side++) {
        vcn_sweep sweep = {.shape = vcn_shape_ball((float[]){1, 2, (float)side * 1e-7F}, 0),
                           .motion = {0, 0, -1}};
        vcn_contact found = sweep_against(&sweep, &floor, NULL);
        require(found.t == 0 && found.normal[2] == 1);
        sweep.motion[2] = 1;
        require(is_free_move(sweep_against(&sweep, &floor, NULL)));
        sweep.motion[0] = 2;
        sweep.motion[2] = 0;
        require(is_free_move(sweep_against(&sweep, &floor, NULL)));
    }
    shape_store_free(&store);
}

// Each lies in, or stands on, the plane z = 0 of its own space.
static vcn_sweep thin_slide(size_t kind, const vcn_transform *place, const float from[3],
                            const float way[3]) {
    static const float half_sizes[][3] = {
        {0, 0, 0}, {0.125F, 0, 0}, {0.125F, 0.125F, 0}, {0.125F, 0, 0.125F}};
    double start[3];
    double end[3];
    place_point(place, (float[]){from[0], from[1], from[2] + half_sizes[kind][2]}, start);
    place_point(place, (float[]){from[0] + way[0], from[1] + way[1], from[2] + half_sizes[kind][2] + way[2]},
                end);
    vcn_sweep sweep = {.shape = kind ? vcn_shape_box(half_sizes[kind], place) : vcn_shape_ball(NULL, 0)};
    for (int axis = 0; axis < 3; axis++) {
        sweep.shape.transform.rows[axis][3] = (float)start[axis];
        sweep.motion[axis] = (float)(end[axis] - start[axis]);
    }
    return sweep;
}

static void play_thin_slides(uint64_t seed) {
    rng random = {seed};
    shape_store store = {0};
    transform_kind placing = (transform_kind)random_below(&random, TRANSFORM_UNEVEN);
    vcn_transform place = draw_transform(placing, 2, &random);
    shape made = make_cube();
    vcn_shape cube = vcn_shape_mesh(store_mesh(&store, &made), &place);
    uint32_t first = shape_add_vertex(&made, -4, -4, 0);
    shape_add_vertex(&made, 12, -4, 0);
    shape_add_vertex(&made, -4, 12, 0);
    shape_add_triangle(&made, first, first + 1, first + 2);
    vcn_shape cube_on_floor = vcn_shape_mesh(store_mesh(&store, &made), &place);
    float y = (float)random_below(&random, 9) / 8;
    float aside = random_one_in(&random, 2) ? 0 : 2 - 4 * y;
    for (size_t i = 0; i < 8; i++) {
        set_context(CONTEXT_SUBJECT, "shape %zu, with%s a skin", i / 2, i % 2 ? "" : "out");
        vcn_sweep off = thin_slide(i / 2, &place, (float[]){0.5F, y, 1}, (float[]){2, aside, 0});
        off.skin = i % 2 ? 0.01F : 0;
        require(is_free_move(sweep_against(&off, &cube, NULL)));
    }
    for (size_t kind = 0; kind < 4; kind++) {
        set_context(CONTEXT_SUBJECT, "shape %zu", kind);
        vcn_sweep over = thin_slide(kind, &place, (float[]){-1, y, 1}, (float[]){3, 0, 0});
        require(is_free_move(sweep_against(&over, &cube, NULL)));
        vcn_sweep below_rim = thin_slide(kind, &place, (float[]){-1, 0.5F, 0.999F}, (float[]){3, 0, 0});
        require(sweep_against(&below_rim, &cube, NULL).t < 0.34F);
        if (placing != TRANSFORM_LATTICE) // Rounding may put the shape below the floor.
            continue;
        vcn_sweep on_floor = thin_slide(kind, &place, (float[]){-1, 0.25F + y / 2, 0}, (float[]){3, 0, 0});
        require(sweep_against(&on_floor, &cube_on_floor, NULL).t < 0.34F);
    }
    shape_free(&made);
    shape_store_free(&store);
}

TEST(a_thin_shape_slides_off_a_rim_but_not_under_a_wall) {
    run_rounds(200, play_thin_slides);
}

TEST(a_wide_floor_is_as_precise_in_height_as_a_small_one) {
    shape_store store = {0};
    vcn_shape floor = vcn_shape_mesh(store_square(&store, 1e6), NULL);
    require(drop(&floor, 0.5F, 0.5F, -1e-3F).t == 0);
    require(fabsf(drop(&floor, 0.499F, 0.5F, 1).depth - 1e-3F) < 1e-6F);
    shape_store_free(&store);
}

TEST(steps_below_the_tolerance_do_not_add_up_to_a_way_in) {
    shape_store store = {0};
    vcn_shape floor = vcn_shape_mesh(store_square(&store, 4), NULL);
    float height = 0.5F;
    for (int step = 0; step < 100; step++) {
        vcn_contact found = drop(&floor, height, 0.5F, -3e-7F);
        require(found.depth == 0);
        height -= found.t * 3e-7F;
    }
    require(height > 0.5F - 2e-6F);
    shape_store_free(&store);
}

TEST(nor_do_they_wear_a_skin_away) {
    shape_store store = {0};
    vcn_shape floor = vcn_shape_mesh(store_square(&store, 2e4), NULL);
    vcn_sweep sweep = {.shape = vcn_shape_ball((float[]){1e4F, 0, 0.7F}, 0.5F),
                       .motion = {0.001F, 0, -0.004F},
                       .skin = 0.1F};
    float *height = &sweep.shape.transform.rows[2][3];
    for (int step = 0; step < 100; step++) {
        vcn_contact found = sweep_against(&sweep, &floor, NULL);
        *height += (is_free_move(found) ? 1 : found.t) * sweep.motion[2];
    }
    require(*height > 0.58F && *height < 0.601F);
    shape_store_free(&store);
}

// The face's normal fits within the tolerance here, but the move runs along it.
TEST(a_stop_at_a_rim_gives_a_normal_to_slide_by) {
    shape_store store = {0};
    vcn_shape floor = vcn_shape_mesh(store_square(&store, 1e4), NULL);
    vcn_sweep sweep = {.shape = vcn_shape_ball((float[]){10000.25F, 0, 0.485F}, 0.5F),
                       .motion = {-1, 0, -1e-9F}};
    vcn_contact found = sweep_against(&sweep, &floor, NULL);
    require(!is_free_move(found) && found.normal[0] > 0.1F);
    shape_store_free(&store);
}

TEST(a_mirrored_mesh_keeps_its_front) {
    shape_store store = {0};
    const vcn_mesh *square = store_square(&store, 4);
    for (int mirror = 0; mirror < 8; mirror++) {
        float scale[3] = {mirror & 1 ? -2 : 2, mirror & 2 ? -1 : 1, mirror & 4 ? -3 : 3};
        vcn_transform transform = vcn_transform_make(NULL, NULL, scale);
        vcn_shape floor = vcn_shape_mesh(square, &transform);
        for (int i = 0; i < 8; i++) {
            float height = (i & 1 ? 1.0F : -1.0F) * (i & 2 ? 1 : 0.25F);
            vcn_sweep sweep = ball_along_z(height, 0.5F, -2 * height);
            vcn_filter filter = {.skip_side = i & 4 ? VCN_SIDE_FRONT : VCN_SIDE_BACK};
            vcn_side met = height * scale[2] > 0 ? VCN_SIDE_FRONT : VCN_SIDE_BACK;
            require(is_free_move(sweep_against(&sweep, &floor, &filter)) == (met == filter.skip_side));
        }
    }
    shape_store_free(&store);
}

TEST(an_empty_mesh_stops_nothing) {
    shape_store store = {0};
    vcn_shape empty = vcn_shape_mesh(store_mesh(&store, &(shape){0}), NULL);
    require(is_free_move(drop(&empty, 0, 1, 1)));
    shape_store_free(&store);
}

TEST(bad_sweeps_are_refused_and_leave_a_batch_as_it_was) {
    shape_store store = {0};
    vcn_shape floor = vcn_shape_mesh(store_square(&store, 4), NULL);
    vcn_shape targets[2] = {floor, vcn_shape_ball(NULL, 0.25F)};
    vcn_sweep good = ball_along_z(1, 0.5F, -1);
    vcn_batch *batch;
    vcn_error error = {0};
    require_ok(vcn_batch_create(NULL, &batch, NULL));
    require_ok(vcn_shape_sweep_batch((vcn_sweep[]){good, good}, 2, targets, 2, NULL, 0, batch, NULL));

    vcn_sweep bad[] = {{.shape = floor},
                       {.shape = good.shape, .reserved[1] = 1},
                       {.shape = good.shape, .motion = {NAN}},
                       {.shape = good.shape, .motion = {0, 2e18F}},
                       {.shape = good.shape, .skin = -1},
                       {.shape = good.shape, .skin = NAN},
                       ball_along_z(1, -1, 0)};
    vcn_contact contact;
    bool is_stopped;
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        vcn_status expected = i > 1 ? VCN_ERROR_GEOMETRY : VCN_ERROR_ARGUMENT;
        require(vcn_shape_sweep(&bad[i], &floor, NULL, &contact, &is_stopped) == expected);
        require_error(
            vcn_shape_sweep_batch((vcn_sweep[]){good, bad[i]}, 2, &floor, 1, NULL, 0, batch, &error), &error,
            expected, 1);
    }
    require(vcn_shape_sweep(NULL, &floor, NULL, &contact, &is_stopped) == VCN_ERROR_ARGUMENT);
    require(vcn_shape_sweep(&good, NULL, NULL, &contact, &is_stopped) == VCN_ERROR_ARGUMENT);
    require(vcn_shape_sweep(&good, &floor, NULL, NULL, &is_stopped) == VCN_ERROR_ARGUMENT);
    require(vcn_shape_sweep(&good, &floor, NULL, &contact, NULL) == VCN_ERROR_ARGUMENT);
    require(vcn_shape_sweep(&good, &floor, &(vcn_filter){.reserved = {1}}, &contact, &is_stopped) ==
            VCN_ERROR_ARGUMENT);
    require(vcn_shape_sweep(&good, &bad[6].shape, NULL, &contact, &is_stopped) == VCN_ERROR_GEOMETRY);
    require_error(vcn_shape_sweep_batch(&good, 1, targets, 2, NULL, 0, batch, &error), &error,
                  VCN_ERROR_ARGUMENT, 0);

    vcn_contact_lists kept = vcn_batch_contacts(batch);
    require(kept.query_count == 2 && kept.offsets[2] == 2 && kept.items[0].t == 0.5F &&
            kept.items[1].t == 0.25F);
    vcn_batch_destroy(batch);
    shape_store_free(&store);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_on_a_seam_gives_exact_answers),
        cmocka_unit_test(nothing_is_too_thin_or_too_fast),
        cmocka_unit_test(a_point_in_a_triangle_is_at_its_front),
        cmocka_unit_test(a_thin_shape_slides_off_a_rim_but_not_under_a_wall),
        cmocka_unit_test(a_wide_floor_is_as_precise_in_height_as_a_small_one),
        cmocka_unit_test(steps_below_the_tolerance_do_not_add_up_to_a_way_in),
        cmocka_unit_test(nor_do_they_wear_a_skin_away),
        cmocka_unit_test(a_stop_at_a_rim_gives_a_normal_to_slide_by),
        cmocka_unit_test(a_mirrored_mesh_keeps_its_front),
        cmocka_unit_test(an_empty_mesh_stops_nothing),
        cmocka_unit_test(bad_sweeps_are_refused_and_leave_a_batch_as_it_was),
    };
    return RUN_TESTS(tests);
}
