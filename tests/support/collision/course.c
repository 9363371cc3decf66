#include "support/collision/course.h"

#include <string.h>

#include "geometry/transform.h"
#include "support/test.h"

enum { MAX_POINTS = 16 };

// The longest side of a cell of a fine mesh.
static const double CELL = 0.23;

course start_course(body_kind body, material made_of, course_frame frame, double stride) {
    static const float rotations[FRAME_COUNT][4] = {{0, 0, 0, 1}, {1, 1, 1, 1}, {0.3F, -0.5F, 0.7F, 0.4F}};
    course run = {.body = body, .material = made_of, .stride = stride};
    run.frame = vcn_transform_make((float[]){3.0F * (float)frame, 0, 0}, rotations[frame], NULL);
    require_ok(vcn_scene_create(NULL, &run.scene, NULL));
    return run;
}

void end_course(course *run) {
    vcn_scene_destroy(run->scene);
    shape_store_free(&run->store);
}

void on_every_course(void (*play)(course *run)) {
    static const double strides[] = {0.001, 0.02, 0.13, 0.9, 20};
    static int call_count;
    call_count++;
    unsigned turn = 0;
    for (int body = 0; body < BODY_KIND_COUNT; body++)
        for (int made_of = 0; made_of < MATERIAL_COUNT; made_of++, turn++)
            for (size_t i = 0; i < COUNT_OF(strides); i++) {
                // The shortest strides take longest, so the bodies and materials take them by turns.
                if (i == 0 && (made_of != body % MATERIAL_COUNT || (body + call_count) % 2))
                    continue;
                course_frame frame = (course_frame)((turn + i) % FRAME_COUNT);
                set_context(CONTEXT_SUBJECT, "body %d, material %d, frame %d, stride %g", body, made_of,
                            (int)frame, strides[i]);
                course run = start_course((body_kind)body, (material)made_of, frame, strides[i]);
                play(&run);
                end_course(&run);
            }
}

static uint32_t add_shape(course *run, vcn_shape added) {
    require_ok(vcn_scene_add(run->scene, &run->shape_count, &added, 1, NULL, NULL));
    return run->shape_count++;
}

static const vcn_hull *hull_of(course *run, const double (*points)[3], size_t count) {
    float corners[MAX_POINTS][3];
    require(count <= MAX_POINTS);
    for (size_t i = 0; i < 3 * count; i++)
        corners[i / 3][i % 3] = (float)points[i / 3][i % 3];
    return store_hull(&run->store, &(shape){.positions = corners, .vertex_count = count});
}

uint32_t add_solid(course *run, const double (*points)[3], size_t count) {
    const vcn_hull *hull = hull_of(run, points, count);
    if (run->material == MATERIAL_HULLS)
        return add_shape(run, vcn_shape_hull(hull, &run->frame));
    vcn_mesh_data data = vcn_hull_get_data(hull);
    shape surface = {.vertex_count = data.vertex_count, .triangle_count = data.triangle_count};
    float corners[MAX_POINTS][3];
    uint32_t indices[2 * MAX_POINTS][3];
    surface.positions = memcpy(corners, data.positions, data.vertex_count * sizeof *corners);
    surface.indices = memcpy(indices, data.indices, data.triangle_count * sizeof *indices);
    return add_shape(run, vcn_shape_mesh(store_mesh(&run->store, &surface), &run->frame));
}

uint32_t add_block(course *run, vcni_vec low, vcni_vec high) {
    double corners[8][3];
    for (int i = 0; i < 8; i++) {
        corners[i][0] = i & 1 ? high.x : low.x;
        corners[i][1] = i & 2 ? high.y : low.y;
        corners[i][2] = i & 4 ? high.z : low.z;
    }
    return add_solid(run, (const double(*)[3])corners, 8);
}

static void add_strip(course *run, const double from[2], const double to[2]) {
    bool is_fine = run->material == MATERIAL_FINE_MESH;
    uint32_t rows = is_fine ? 1 + (uint32_t)(hypot(to[0] - from[0], to[1] - from[1]) / CELL) : 1;
    uint32_t columns = is_fine ? 1 + (uint32_t)(6 / CELL) : 1;
    shape grid = {.positions = allocate_array((size_t)(rows + 1) * (columns + 1), sizeof *grid.positions),
                  .indices = allocate_array((size_t)2 * rows * columns, sizeof *grid.indices)};
    for (uint32_t row = 0; row <= rows; row++)
        for (uint32_t column = 0; column <= columns; column++) {
            uint32_t at = (uint32_t)grid.vertex_count++;
            for (int axis = 0; axis < 2; axis++)
                grid.positions[at][axis] = (float)(from[axis] + (to[axis] - from[axis]) * row / rows);
            grid.positions[at][2] = (float)(6.0 * column / columns - 3);
            if (row == rows || column == columns)
                continue;
            const uint32_t pair[2][3] = {{at, at + 1, at + columns + 2},
                                         {at, at + columns + 2, at + columns + 1}};
            memcpy(grid.indices[grid.triangle_count], pair, sizeof pair);
            grid.triangle_count += 2;
        }
    add_shape(run, vcn_shape_mesh(store_mesh(&run->store, &grid), &run->frame));
    shape_free(&grid);
}

void add_profile(course *run, const double (*points)[2], size_t count) {
    for (size_t i = 0; i + 1 < count; i++) {
        double corners[8][3];
        for (size_t j = 0; j < 8; j++) {
            corners[j][0] = points[i + j % 2][0];
            corners[j][1] = j & 2 ? points[i + j % 2][1] : -12;
            corners[j][2] = j & 4 ? 3 : -3;
        }
        if (run->material != MATERIAL_HULLS)
            add_strip(run, points[i], points[i + 1]);
        else if (points[i][0] != points[i + 1][0])
            add_solid(run, (const double(*)[3])corners, 8);
    }
}

// It reaches BODY_RADIUS along x and z, and stands a skin above its origin.
static vcn_shape body_shape(course *run) {
    const float radius = (float)BODY_RADIUS;
    const float half = (float)BODY_HEIGHT / 2;
    vcn_transform place = vcn_transform_make((float[]){0, half + (float)BODY_SKIN, 0}, NULL, NULL);
    vcn_shape body = vcn_shape_box((float[]){radius, half, radius}, NULL);
    if (run->body == BODY_CAPSULE)
        body = vcn_shape_capsule((float[]){0, 0, 0}, (float[]){0, half - radius, 0}, radius);
    if (run->body == BODY_CYLINDER)
        body = vcn_shape_cylinder(half, radius, NULL);
    if (run->body == BODY_PRISM) {
        double corners[MAX_POINTS][3];
        for (int i = 0; i < MAX_POINTS; i++) {
            corners[i][0] = radius * cos(atan(1) * (i % 8));
            corners[i][1] = i < 8 ? -half : half;
            corners[i][2] = radius * sin(atan(1) * (i % 8));
        }
        body = vcn_shape_hull(hull_of(run, (const double(*)[3])corners, MAX_POINTS), NULL);
    }
    body.transform = place;
    return body;
}

void put_down(course *run, vcni_vec feet) {
    vcn_shape body = body_shape(run);
    float position[3];
    vcni_vec_store(position, vcni_transform_point(&run->frame, feet));
    vcn_transform turn = run->frame;
    turn.rows[0][3] = 0;
    body.transform = vcn_transform_combine(&turn, &body.transform);
    float up[3];
    vcni_vec_store(up, vcni_transform_column(&turn, 1));
    run->character = vcn_character_make(&body, position, up);
    run->airborne_count = 0;
    run->highest = feet.y;
}

void take_stride(course *run, vcni_vec motion) {
    float turned[3];
    vcni_vec_store(turned, vcni_transform_direction(&run->frame, motion));
    require_ok(vcn_scene_flush(run->scene, NULL));
    require_ok(vcn_character_move(&run->character, run->scene, turned, NULL, NULL));
    run->airborne_count += run->character.report.footing != VCN_FOOTING_GROUND;
    run->highest = fmax(run->highest, feet_of(run).y);
}

void travel(course *run, vcni_vec motion) {
    size_t count = 1 + (size_t)(vcni_length(motion) / run->stride);
    for (size_t i = 0; i < count; i++)
        take_stride(run, vcni_times(motion, 1 / (double)count));
}

vcni_vec feet_of(const course *run) {
    vcni_inverse inverse = vcni_transform_invert(&run->frame);
    return vcni_inverse_apply(
        &inverse, vcni_sub(vcni_vec_of(run->character.position), vcni_transform_column(&run->frame, 3)));
}

void require_feet(const course *run, vcni_vec expected, double tolerance) {
    vcni_vec feet = feet_of(run);
    if (!(vcni_length(vcni_sub(feet, expected)) <= tolerance))
        fail_test("the feet are at %.5f %.5f %.5f, not at %.5f %.5f %.5f", feet.x, feet.y, feet.z, expected.x,
                  expected.y, expected.z);
}
