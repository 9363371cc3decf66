// Shifts of a scene's origin: against the model, and what they leave of manifolds.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/collision/scene_script.h"
#include "support/counting_allocator.h"
#include "support/test.h"

static void shift_among_changes(uint64_t seed) {
    scene_script script = start_scene_script((scene_layout){.placing = seed % TRANSFORM_KIND_COUNT}, seed);
    counting_allocator *allocator = counting_allocator_create();
    vcn_scene *scene;
    require_ok(vcn_scene_create(&(vcn_scene_options){.margin = script.model.margin,
                                                     .simd = (vcn_simd)(VCN_SIMD_SCALAR + seed % 3),
                                                     .allocator = &allocator->interface},
                                &scene, NULL));
    for (int step = 0; step < 30; step++) {
        scene_action action = step % 8 == 0   ? SCENE_ADD
                              : step % 4 == 3 ? SCENE_UPDATE
                                              : (scene_action)random_below(&script.random, SCENE_COPY);
        scene_step drawn = draw_scene_step(&script, action);
        require_ok(take_scene_step(scene, &drawn, NULL, NULL));
        float origin[3];
        for (int axis = 0; axis < 3; axis++) {
            origin[axis] = (float)random_between(&script.random, -1, 1);
            for (size_t i = 0; i < MODEL_SHAPES; i++)
                script.model.latest[i].shape.transform.rows[axis][3] -= origin[axis];
        }
        size_t requests = allocator->request_count;
        require_ok(vcn_scene_shift_origin(scene, origin, NULL));
        require(allocator->request_count == requests);
        require_scene_equals(scene, &script.model);
        scene_questions questions = draw_script_questions(&script);
        require_single_answers(scene, &questions);
    }
    vcn_scene_destroy(scene);
    counting_allocator_destroy(allocator);
    shape_store_free(&script.store);
}

TEST(shifted_scenes_follow_the_model) {
    run_rounds(6, shift_among_changes);
}

enum { SIDE = 12, PILE_COUNT = 2 + 2 * SIDE * SIDE };

static const float FAR[3] = {2048, -64, 1024};

// Turned boxes with a ball or capsule on each, on a floor that is half a box and half a mesh.
static vcn_scene *make_piles(const vcn_mesh *square, rng *random) {
    vcn_shape shapes[PILE_COUNT] = {
        vcn_shape_from_box(&(vcn_box){{-1, -1, -1}, {11, 0, 25}}),
        vcn_shape_mesh(square, &(vcn_transform){{{14, 0, 0, 11}, {0, 1, 0, 0}, {0, 0, 26, -1}}})};
    for (int i = 0; i < SIDE * SIDE; i++) {
        float center[3] = {(float)(2 * (i % SIDE)), 0.495F, (float)(2 * (int)(i / SIDE))};
        vcn_transform place =
            vcn_transform_make(center, (float[]){0, (float)random_between(random, 0, 1), 0, 1}, NULL);
        shapes[2 + 2 * i] = vcn_shape_box((float[]){0.5F, 0.5F, 0.5F}, &place);
        center[1] = 1.19F;
        shapes[3 + 2 * i] = vcn_shape_capsule(center, (float[]){i % 2 ? 0.3F : 0, 0, 0}, 0.2F);
    }
    vcn_body_options options[PILE_COUNT] = {{.is_static = true}, {.is_static = true}};
    for (size_t i = 0; i < PILE_COUNT; i++)
        for (int axis = 0; axis < 3; axis++)
            shapes[i].transform.rows[axis][3] += FAR[axis];
    vcn_scene *scene;
    require_ok(
        vcn_scene_create(&(vcn_scene_options){.margin = 0.02F, .keeps_manifolds = true}, &scene, NULL));
    require_ok(vcn_scene_add_each(scene, NULL, shapes, PILE_COUNT, options, NULL));
    require_ok(vcn_scene_update(scene, NULL));
    return scene;
}

// Each point carries its own place.
static size_t mark_points(vcn_scene *scene) {
    size_t count = 0;
    vcn_manifolds manifolds = vcn_scene_manifolds(scene);
    for (vcn_manifold *manifold = manifolds.items; manifold < manifolds.items + manifolds.count; manifold++)
        for (size_t i = 0; i < manifold->point_count; i++, count++)
            memcpy(manifold->points[i].carried, manifold->points[i].point, sizeof(float[3]));
    return count;
}

static void shift_piles(uint64_t seed) {
    rng random = {seed};
    vcn_mesh *square;
    require_ok(vcn_mesh_create(&(vcn_mesh_data){.positions = (float[]){0, 0, 0, 0, 0, 1, 1, 0, 1, 1, 0, 0},
                                                .vertex_count = 4,
                                                .indices = (uint32_t[]){0, 1, 2, 0, 2, 3},
                                                .triangle_count = 2},
                               NULL, &square, NULL));
    vcn_scene *scene = make_piles(square, &random);
    size_t point_count = mark_points(scene);
    require(point_count >= 5 * SIDE * SIDE);
    if (seed & 1) // They come to rest.
        require_ok(vcn_scene_update(scene, NULL));
    const float origin[3] = {seed & 2 ? FAR[0] : -777.7F, FAR[1], seed & 2 ? FAR[2] : 0.1F};
    require_ok(vcn_scene_shift_origin(scene, origin, NULL));
    if (seed & 4)
        require_ok(vcn_scene_flush(scene, NULL));
    require_ok(vcn_scene_update(scene, NULL));
    require(vcn_scene_began(scene).count == 0 && vcn_scene_ended(scene).count == 0);
    vcn_manifolds manifolds = vcn_scene_manifolds(scene);
    for (const vcn_manifold *manifold = manifolds.items; manifold < manifolds.items + manifolds.count;
         manifold++)
        for (const vcn_manifold_point *point = manifold->points;
             point < manifold->points + manifold->point_count; point++) {
            for (int axis = 0; axis < 3; axis++)
                require(fabsf(point->carried[axis] - origin[axis] - point->point[axis]) < 1e-3F);
            require(fabsf(point->depth - 0.005F) < 1e-4F);
        }
    require(mark_points(scene) == point_count);
    vcn_scene_destroy(scene);
    vcn_mesh_destroy(square);
}

TEST(every_point_keeps_its_carried_values_and_no_pair_has_an_event) {
    run_rounds(8, shift_piles);
}

TEST(a_shift_that_takes_one_shape_out_of_range_changes_nothing) {
    vcn_shape shapes[300];
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        shapes[i] = vcn_shape_ball((float[]){i == 299 ? 9e17F : 3.0F * (float)i, 0, 0}, 1);
    vcn_scene *scene;
    require_ok(vcn_scene_create(NULL, &scene, NULL));
    require_ok(vcn_scene_add(scene, NULL, shapes, COUNT_OF(shapes), NULL, NULL));
    require_ok(vcn_scene_update(scene, NULL));
    uint64_t hash = vcn_scene_hash(scene, NULL);
    vcn_error error;
    require(vcn_scene_shift_origin(scene, (float[]){-2e17F, 0, 0}, &error) == VCN_ERROR_GEOMETRY);
    require(strstr(error.message, "shape 299"));
    require_error(vcn_scene_shift_origin(scene, (float[]){0, NAN, 0}, &error), &error, VCN_ERROR_GEOMETRY, 0);
    require_error(vcn_scene_shift_origin(scene, NULL, &error), &error, VCN_ERROR_ARGUMENT, 0);
    require_error(vcn_scene_shift_origin(NULL, FAR, &error), &error, VCN_ERROR_ARGUMENT, 0);
    require(vcn_scene_hash(scene, NULL) == hash);
    vcn_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shifted_scenes_follow_the_model),
        cmocka_unit_test(every_point_keeps_its_carried_values_and_no_pair_has_an_event),
        cmocka_unit_test(a_shift_that_takes_one_shape_out_of_range_changes_nothing),
    };
    return RUN_TESTS(tests);
}
