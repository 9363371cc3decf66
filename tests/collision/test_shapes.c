// Transforms, the constructors of shapes, their faults and their bounds.
#include <float.h>
#include <math.h>
#include <string.h>

#include "support/collision/placed.h"
#include "support/test.h"

static const vcn_transform IDENTITY = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

// Rodrigues' formula, for a quaternion of any length and sign.
static void play_transform(uint64_t seed) {
    rng random = {seed};
    double axis[3];
    draw_direction(&random, axis);
    double angle = random_between(&random, -7, 7);
    double length = ldexp(1, (int)random_below(&random, 200) - 100);
    float rotation[4] = {[3] = (float)(length * cos(angle / 2))};
    float position[3];
    float scale[3];
    for (int i = 0; i < 3; i++) {
        rotation[i] = (float)(length * sin(angle / 2) * axis[i]);
        position[i] = (float)random_between(&random, -9, 9);
        scale[i] = (float)random_between(&random, -2, 2);
    }
    vcn_transform made = vcn_transform_make(position, rotation, scale);
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            double entry = (1 - cos(angle)) * axis[row] * axis[column];
            entry += row == column ? cos(angle)
                                   : sin(angle) * axis[3 - row - column] * (row == (column + 1) % 3 ? 1 : -1);
            require(fabs(made.rows[row][column] - entry * scale[column]) < 1e-6);
        }
        require(made.rows[row][3] == position[row]);
    }
}

TEST(a_transform_scales_then_turns_then_moves) {
    run_rounds(1000, play_transform);
    vcn_transform made = vcn_transform_make(NULL, NULL, NULL);
    require(same_bytes(&made, &IDENTITY, sizeof made));
    made = vcn_transform_make(NULL, (float[]){0, 0, 0, 0}, NULL);
    vcn_shape box = vcn_shape_box(NULL, &made);
    require(vcn_shape_check(&box, NULL) == VCN_ERROR_GEOMETRY);
}

// Or faces that line up would no longer lie in one plane.
static void play_quarter_turns(uint64_t seed) {
    rng random = {seed};
    float part = seed == 1 ? sqrtf(0.5F) : (float)random_between(&random, 0.1, 9);
    const float rotations[][4] = {{0, 0, part, part},
                                  {part, 0, 0, -part},
                                  {part, part, 0, 0},
                                  {0, part, 0, 0},
                                  {part, -part, part, part}};
    for (size_t i = 0; i < COUNT_OF(rotations); i++) {
        vcn_transform made = vcn_transform_make(NULL, rotations[i], NULL);
        for (int entry = 0; entry < 9; entry++) {
            float value = made.rows[entry / 3][entry % 3];
            require(value == 0 || fabsf(value) == 1);
        }
    }
}

TEST(quarter_turns_are_exact) {
    run_rounds(100, play_quarter_turns);
}

static void require_shape(vcn_shape found, vcn_shape expected) {
    require(found.kind == expected.kind && found.radius == expected.radius);
    require(same_bytes(found.half_size, expected.half_size, sizeof found.half_size));
    require(same_bytes(&found.transform, &expected.transform, sizeof found.transform));
    require(found.hull == expected.hull && found.mesh == expected.mesh);
    require_ok(vcn_shape_check(&found, NULL));
}

TEST(combined_transforms_apply_the_inner_one_first) {
    vcn_transform outer = vcn_transform_make((float[]){10, 20, 30}, (float[]){0, 0, 1, 1}, NULL);
    vcn_transform inner = vcn_transform_make((float[]){1, 2, 3}, NULL, (float[]){2, 3, 4});
    const vcn_transform expected = {{{0, -3, 0, 8}, {2, 0, 0, 21}, {0, 0, 4, 33}}};
    vcn_transform both = vcn_transform_combine(&outer, &inner);
    vcn_transform outer_alone = vcn_transform_combine(&outer, NULL);
    vcn_transform inner_alone = vcn_transform_combine(NULL, &inner);
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++) {
            require(both.rows[row][column] == expected.rows[row][column]);
            require(outer_alone.rows[row][column] == outer.rows[row][column]);
            require(inner_alone.rows[row][column] == inner.rows[row][column]);
        }
}

TEST(a_shape_from_a_box_has_its_centre_and_size) {
    vcn_shape made = vcn_shape_from_box(&(vcn_box){{-1, 2, 3}, {4, 2, 7}});
    require(made.kind == VCN_SHAPE_BOX &&
            same_bytes(made.half_size, (float[]){2.5F, 0, 2}, sizeof made.half_size));
    require(made.transform.rows[0][3] == 1.5F && made.transform.rows[1][3] == 2 &&
            made.transform.rows[2][3] == 5);
    require_ok(vcn_shape_check(&made, NULL));
    made = vcn_shape_from_box(&(vcn_box){.min = {1}});
    require(vcn_shape_check(&made, NULL) == VCN_ERROR_GEOMETRY);
}

TEST(constructors_fill_every_field) {
    shape_store store = {0};
    shape cube = make_cube();
    const vcn_hull *hull = store_hull(&store, &cube);
    const vcn_mesh *mesh = store_mesh(&store, &cube);
    const float center[3] = {1, 2, 3};
    const float half[3] = {4, 5, 6};
    const vcn_transform moved = {{{1, 0, 0, 1}, {0, 1, 0, 2}, {0, 0, 1, 3}}};
    require_shape(vcn_shape_ball(center, 7), (vcn_shape){.radius = 7, .transform = moved});
    require_shape(
        vcn_shape_capsule(center, half, 7),
        (vcn_shape){.kind = VCN_SHAPE_CAPSULE, .radius = 7, .half_size = {4, 5, 6}, .transform = moved});
    require_shape(vcn_shape_capsule(NULL, NULL, 0),
                  (vcn_shape){.kind = VCN_SHAPE_CAPSULE, .transform = IDENTITY});
    for (int i = 0; i < 2; i++) {
        const vcn_transform *given = i ? &moved : NULL;
        vcn_transform place = i ? moved : IDENTITY;
        require_shape(vcn_shape_box(half, given),
                      (vcn_shape){.kind = VCN_SHAPE_BOX, .half_size = {4, 5, 6}, .transform = place});
        require_shape(vcn_shape_hull(hull, given),
                      (vcn_shape){.kind = VCN_SHAPE_HULL, .transform = place, .hull = hull});
        require_shape(vcn_shape_mesh(mesh, given),
                      (vcn_shape){.kind = VCN_SHAPE_MESH, .transform = place, .mesh = mesh});
    }
    shape_free(&cube);
    shape_store_free(&store);
}

static void require_fault(vcn_shape placed, vcn_status status, const char *words) {
    set_context(CONTEXT_QUERY, "kind %d, \"%s\"", (int)placed.kind, words);
    vcn_error error = {0};
    require(vcn_shape_check(&placed, &error) == status && error.status == status &&
            strstr(error.message, words));
    vcn_box bounds = {.min = {7}};
    require(vcn_shape_bounds(&placed, &bounds) == status && bounds.min[0] == 7);
}

static void require_bad_numbers(const vcn_shape *valid) {
    const float bad[] = {NAN, INFINITY, -INFINITY};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        for (int entry = 0; entry < 12; entry++) {
            vcn_shape placed = *valid;
            placed.transform.rows[entry / 4][entry % 4] = bad[i];
            require_fault(placed, VCN_ERROR_GEOMETRY, "transform with NaN");
            placed = *valid;
            placed.half_size[entry % 3] = bad[i];
            require_fault(placed, VCN_ERROR_GEOMETRY, "size");
        }
        vcn_shape placed = *valid;
        placed.radius = i < 2 ? bad[i] : -FLT_TRUE_MIN;
        require_fault(placed, placed.mesh ? VCN_ERROR_ARGUMENT : VCN_ERROR_GEOMETRY, "radius");
    }
}

static void play_faults(uint64_t seed) {
    rng random = {seed};
    shape_store store = {0};
    const vcn_shape valid = draw_any_placed(&store, TRANSFORM_RIGID, 2, &random);
    require_bad_numbers(&valid);
    vcn_shape placed = valid;
    *(seed % 2 ? &placed.unused : placed.reserved) = 1;
    require_fault(placed, VCN_ERROR_ARGUMENT, "reserved");
    placed = valid;
    placed.transform.rows[seed % 3][3] = seed % 2 ? -1.001e18F : FLT_MAX;
    require_fault(placed, VCN_ERROR_GEOMETRY, "beyond");
    placed = valid;
    memcpy(placed.transform.rows[seed % 3], valid.transform.rows[(seed + 1) % 3], sizeof(float[4]));
    require_fault(placed, VCN_ERROR_GEOMETRY, "flattens");
    shape_store_free(&store);
}

TEST(every_fault_is_refused_and_named) {
    run_rounds(30, play_faults);
    require_fault((vcn_shape){0}, VCN_ERROR_GEOMETRY, "flattens");
    require_fault((vcn_shape){.kind = (vcn_shape_kind)99}, VCN_ERROR_ARGUMENT, "kind");
    require_fault(vcn_shape_hull(NULL, NULL), VCN_ERROR_ARGUMENT, "NULL hull");
    require_fault(vcn_shape_mesh(NULL, NULL), VCN_ERROR_ARGUMENT, "NULL mesh");
    require_fault(vcn_shape_box((float[]){1, 1, -1}, NULL), VCN_ERROR_GEOMETRY, "negative size");
    require_fault(vcn_shape_ball(NULL, 2e18F), VCN_ERROR_GEOMETRY, "beyond");
    require_fault(vcn_shape_capsule(NULL, (float[]){0, -2e18F, 0}, 1), VCN_ERROR_GEOMETRY, "beyond");
    vcn_shape ball = vcn_shape_ball(NULL, VCN_MAX_COORDINATE);
    require_ok(vcn_shape_check(&ball, NULL));
    require(vcn_shape_bounds(&ball, NULL) == VCN_ERROR_ARGUMENT &&
            vcn_shape_check(NULL, NULL) == VCN_ERROR_ARGUMENT);
}

TEST(only_a_radius_needs_an_even_scale) {
    for (int entry = 0; entry < 9; entry++) {
        vcn_shape ball = vcn_shape_ball(NULL, 1);
        ball.transform.rows[entry / 3][entry % 3] += 0.0009F;
        require_ok(vcn_shape_check(&ball, NULL));
        ball.transform.rows[entry / 3][entry % 3] += 0.002F;
        require_fault(ball, VCN_ERROR_GEOMETRY, "unevenly");
        ball.radius = 0;
        require_ok(vcn_shape_check(&ball, NULL));
    }
}

// The corners of a box, the ends of a capsule, or the vertices that a hull or mesh uses.
static shape corners_of(const vcn_shape *placed) {
    shape corners = {0};
    const float *half = placed->half_size;
    vcn_mesh_data data = placed->mesh ? vcn_mesh_get_data(placed->mesh) : vcn_hull_get_data(placed->hull);
    for (size_t i = 0; i < (placed->mesh ? 3 * data.triangle_count : data.vertex_count); i++) {
        const float *vertex = data.positions + 3 * (placed->mesh ? ((const uint32_t *)data.indices)[i] : i);
        shape_add_vertex(&corners, vertex[0], vertex[1], vertex[2]);
    }
    for (int i = 0; placed->kind <= VCN_SHAPE_BOX && i < 8; i += placed->kind == VCN_SHAPE_BOX ? 1 : 7)
        shape_add_vertex(&corners, i & 1 ? half[0] : -half[0], i & 2 ? half[1] : -half[1],
                         i & 4 ? half[2] : -half[2]);
    return corners;
}

static void play_bounds(uint64_t seed) {
    rng random = {seed};
    shape_store store = {0};
    transform_kind placing = (transform_kind)(seed % TRANSFORM_KIND_COUNT);
    vcn_shape placed = draw_any_placed(&store, placing, random_one_in(&random, 2) ? 2 : 1e7, &random);
    int exponent = random_one_in(&random, 2) ? 0 : (int)random_below(&random, 140) - 110;
    float(*rows)[4] = placed.transform.rows;
    for (int entry = 0; entry < 12; entry++)
        rows[entry / 4][entry % 4] = ldexpf(rows[entry / 4][entry % 4], exponent);
    double radius = placed.radius * hypot(hypot((double)rows[0][0], rows[1][0]), rows[2][0]);
    vcn_box bounds;
    require_ok(vcn_shape_bounds(&placed, &bounds));
    shape corners = corners_of(&placed);
    for (int axis = 0; axis < 3; axis++) {
        double low = INFINITY;
        double high = -INFINITY;
        for (size_t i = 0; i < corners.vertex_count; i++) {
            double point[3];
            place_point(&placed.transform, corners.positions[i], point);
            require(bounds.min[axis] <= (float)point[axis] && (float)point[axis] <= bounds.max[axis]);
            low = fmin(low, point[axis]);
            high = fmax(high, point[axis]);
        }
        // The columns of a rounded rotation differ in length.
        require(bounds.min[axis] <= low - radius * (1 - 3e-7) &&
                high + radius * (1 - 3e-7) <= bounds.max[axis]);
        double rounding = 1e-6 * (fabs(low) + fabs(high) + ldexp(1, exponent));
        if (placed.kind <= VCN_SHAPE_BOX || placing == TRANSFORM_LATTICE)
            require(bounds.min[axis] >= low - radius - rounding &&
                    bounds.max[axis] <= high + radius + rounding);
    }
    shape_free(&corners);
    shape_store_free(&store);
}

TEST(bounds_hold_every_placed_vertex_and_are_tight) {
    run_rounds(1000, play_bounds);
}

TEST(an_empty_mesh_is_bounded_by_its_position) {
    shape_store store = {0};
    vcn_transform place = vcn_transform_make((float[]){4, 4, 4}, NULL, NULL);
    vcn_shape placed = vcn_shape_mesh(store_mesh(&store, &(shape){0}), &place);
    vcn_box bounds;
    require_ok(vcn_shape_bounds(&placed, &bounds));
    for (int axis = 0; axis < 3; axis++)
        require(bounds.min[axis] <= 4 && 4 <= bounds.max[axis] && bounds.max[axis] - bounds.min[axis] < 1e-5);
    shape_store_free(&store);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_transform_scales_then_turns_then_moves),
        cmocka_unit_test(quarter_turns_are_exact),
        cmocka_unit_test(combined_transforms_apply_the_inner_one_first),
        cmocka_unit_test(a_shape_from_a_box_has_its_centre_and_size),
        cmocka_unit_test(constructors_fill_every_field),
        cmocka_unit_test(every_fault_is_refused_and_named),
        cmocka_unit_test(only_a_radius_needs_an_even_scale),
        cmocka_unit_test(bounds_hold_every_placed_vertex_and_are_tight),
        cmocka_unit_test(an_empty_mesh_is_bounded_by_its_position),
    };
    return RUN_TESTS(tests);
}
