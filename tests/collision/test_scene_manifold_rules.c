// What a scene promises about its manifolds in particular cases, and about their memory.
#include <math.h>
#include <stdlib.h>

#include "collision/manifold/carry.h"
#include "support/counting_allocator.h"
#include "support/manual_tasks.h"
#include "support/test.h"

static const float MARGIN = 0.02F;
static const vcn_body_options STATIC = {.is_static = true};

static vcn_scene *create_scene(const counting_allocator *allocator, const manual_tasks *tasks) {
    vcn_scene *scene;
    require_ok(vcn_scene_create(&(vcn_scene_options){.margin = MARGIN,
                                                     .allocator = allocator ? &allocator->interface : NULL,
                                                     .tasks = tasks ? &tasks->interface : NULL,
                                                     .keeps_manifolds = true},
                                &scene, NULL));
    return scene;
}

static vcn_transform at(float x, float y, float z) {
    return vcn_transform_make((float[3]){x, y, z}, NULL, NULL);
}

static void add_box(vcn_scene *scene, uint32_t id, float half_size, vcn_transform place,
                    const vcn_body_options *options) {
    vcn_shape box = vcn_shape_box((float[3]){half_size, 0.5F, half_size}, &place);
    require_ok(vcn_scene_add(scene, &id, &box, 1, options, NULL));
}

static void move_and_update(vcn_scene *scene, uint32_t id, vcn_transform place) {
    require_ok(vcn_scene_move(scene, &id, &place, 1, NULL));
    require_ok(vcn_scene_update(scene, NULL));
}

// Shape 1 lies 1 cm deep in shape 0, and each of its points carries a 7.
static vcn_scene *create_box_on_floor(void) {
    vcn_scene *scene = create_scene(NULL, NULL);
    add_box(scene, 0, 20, at(0, -0.5F, 0), &STATIC);
    add_box(scene, 1, 0.5F, at(0, 0.49F, 0), NULL);
    require_ok(vcn_scene_update(scene, NULL));
    vcn_manifolds found = vcn_scene_manifolds(scene);
    require(found.count == 1 && found.items[0].point_count == 4);
    for (int k = 0; k < 4; k++)
        found.items[0].points[k].carried[1] = 7;
    return scene;
}

static void require_on_floor(vcn_scene *scene, float depth, float carried) {
    vcn_manifolds found = vcn_scene_pair_manifolds(scene, 1, 0);
    require(found.count == 1 && found.items[0].point_count == 4 && found.items[0].normal[1] > 0.999999F);
    for (int k = 0; k < 4; k++) {
        require(fabsf(found.items[0].points[k].depth - depth) < 1e-5F);
        require(found.items[0].points[k].carried[1] == carried);
    }
}

TEST(values_last_while_a_box_slides_rests_and_wakes) {
    vcn_scene *scene = create_box_on_floor();
    for (int frame = 0; frame < 2000; frame++) {
        float sunk = 0.01F + 1e-6F * (float)frame;
        move_and_update(scene, 1, at(1e-9F * (float)(frame * frame) * (float)frame, 0.5F - sunk, 0));
        require_on_floor(scene, sunk, 7);
        if (frame % 300 == 0) {
            require_ok(vcn_scene_update(scene, NULL));
            require(vcn_scene_manifolds(scene).count == 0);
            require_on_floor(scene, sunk, 7);
        }
    }
    move_and_update(scene, 1, at(0, 2, 0));
    require(vcn_scene_pair_manifolds(scene, 0, 1).count == 0);
    move_and_update(scene, 1, at(0, 0.49F, 0));
    require_on_floor(scene, 0.01F, 0);
    vcn_scene_destroy(scene);
}

TEST(a_pair_that_barely_moves_is_carried_and_not_tested) {
    vcn_scene *scene = create_box_on_floor();
    vcn_manifold before = vcn_scene_manifolds(scene).items[0];
    move_and_update(scene, 1, at(2e-5F, 0.48999F, 0));
    require_on_floor(scene, 0.01001F, 7);
    // They move with a, which is the floor. A test would have put them under the box's corners.
    for (int k = 0; k < 4; k++)
        require(same_bytes(vcn_scene_manifolds(scene).items[0].points[k].point, before.points[k].point,
                           sizeof(float[3])));
    vcn_scene_destroy(scene);
}

TEST(an_excluded_pair_ends_although_it_has_slack) {
    vcn_scene *scene = create_box_on_floor();
    require_ok(vcn_scene_exclude_pairs(scene, &(vcn_pair){1, 0}, 1, NULL));
    require_ok(vcn_scene_update(scene, NULL));
    require(vcn_scene_ended(scene).count == 1 && vcn_scene_pair_manifolds(scene, 0, 1).count == 0);
    require_ok(vcn_scene_include_pairs(scene, &(vcn_pair){1, 0}, 1, NULL));
    require_ok(vcn_scene_update(scene, NULL));
    require_on_floor(scene, 0.01F, 0);
    vcn_scene_destroy(scene);
}

TEST(a_slowly_growing_or_mirrored_shape_is_tested) {
    vcn_scene *scene = create_box_on_floor();
    for (int frame = 0; frame < 3000; frame++) {
        float scale = 1 + 1e-6F * (float)frame;
        float side = frame % 1000 == 999 ? -scale : scale;
        move_and_update(scene, 1,
                        vcn_transform_make((float[3]){0, 0.49F, 0}, NULL, (float[3]){side, scale, scale}));
        require(fabsf(vcn_scene_manifolds(scene).items[0].points[0].depth - (scale / 2 - 0.49F)) < 1e-4F);
    }
    vcn_scene_destroy(scene);
}

static vcn_mesh *create_square(float left, float right) {
    const float positions[4][3] = {{left, 0, -3}, {left, 0, 3}, {right, 0, 3}, {right, 0, -3}};
    static const uint32_t indices[6] = {0, 1, 2, 0, 2, 3};
    vcn_mesh *mesh;
    require_ok(vcn_mesh_create(
        &(vcn_mesh_data){
            .positions = positions[0], .vertex_count = 4, .indices = indices, .triangle_count = 2},
        NULL, &mesh, NULL));
    return mesh;
}

TEST(a_refitted_mesh_is_tested_again) {
    vcn_scene *scene = create_scene(NULL, NULL);
    vcn_mesh *mesh = create_square(-3, 3);
    vcn_shape floor = vcn_shape_mesh(mesh, NULL);
    require_ok(vcn_scene_add(scene, NULL, &floor, 1, &STATIC, NULL));
    add_box(scene, 1, 0.5F, at(1.5F, 0.49F, -1), NULL);
    require_ok(vcn_scene_update(scene, NULL));
    const float raised[4][3] = {{-3, 0.01F, -3}, {-3, 0.01F, 3}, {3, 0.01F, 3}, {3, 0.01F, -3}};
    require_ok(vcn_mesh_refit(mesh, raised[0], 0, 4, NULL));
    move_and_update(scene, 0, floor.transform);
    require_on_floor(scene, 0.02F, 0);
    require(vcn_scene_manifolds(scene).items[0].triangles[0] == 1);
    vcn_scene_destroy(scene);
    vcn_mesh_destroy(mesh);
}

// Tiles on both sides of the slider's id, of which every third is a mesh.
static void slide_over_tiles(vcn_shape slider) {
    vcn_scene *scene = create_scene(NULL, NULL);
    vcn_mesh *mesh = create_square(-1, 1);
    for (uint32_t tile = 0; tile < 6; tile++) {
        uint32_t id = 2 * tile;
        vcn_transform place = at((float)id, 0, 0);
        vcn_shape square = vcn_shape_mesh(mesh, &place);
        if (tile % 3 == 2)
            require_ok(vcn_scene_add(scene, &id, &square, 1, &STATIC, NULL));
        else
            add_box(scene, id, 1, at((float)id, -0.5F, 0), &STATIC);
    }
    require_ok(vcn_scene_add(scene, &(uint32_t){5}, &slider, 1, NULL, NULL));
    for (int frame = 0; frame < 2500; frame++) {
        set_context(CONTEXT_STEP, "kind %d, frame %d", slider.kind, frame);
        move_and_update(scene, 5, at(0.004F * (float)frame, 0.49F, 0.1F));
        vcn_manifolds found = vcn_scene_manifolds(scene);
        require(found.count >= vcn_scene_pairs(scene).count && found.count > 0);
        for (const vcn_manifold *next = found.items; next < found.items + found.count; next++)
            require(next->normal[1] * (next->b == 5 ? 1.0F : -1.0F) > 0.9998F);
    }
    vcn_scene_destroy(scene);
    vcn_mesh_destroy(mesh);
}

TEST(seams_between_grounds_give_no_normals) {
    slide_over_tiles(vcn_shape_box((float[3]){0.5F, 0.5F, 0.5F}, NULL));
    slide_over_tiles(vcn_shape_ball(NULL, 0.5F));
}

// The slider lies on some 50 tiles, far more than are tested together, and a wall of 25 more is at its side.
static void slide_over_small_tiles(uint64_t seed) {
    manual_tasks *tasks = manual_tasks_create(4, BACKGROUND_ABSENT, seed);
    vcn_scene *scenes[2] = {create_scene(NULL, NULL), create_scene(NULL, tasks)};
    vcn_mesh *cube;
    require_ok(
        vcn_mesh_create_cube(&(vcn_box){{-0.25F, -0.25F, -0.25F}, {0.25F, 0.25F, 0.25F}}, NULL, &cube, NULL));
    enum { SLIDER = 101, COLUMNS = 14, FLOOR_ROWS = 8, ROWS = 12 };
    for (int i = 0; i < 2; i++) {
        for (uint32_t tile = 0; tile < COLUMNS * ROWS; tile++) {
            uint32_t id = 2 * tile, row = tile / COLUMNS;
            float x = 0.5F * (float)(tile % COLUMNS), up = 0.5F * (float)row;
            vcn_transform place = row < FLOOR_ROWS ? at(x, -0.25F, up) : at(x, up - 3.75F, 4);
            vcn_shape shape = seed % 2 ? vcn_shape_mesh(cube, &place)
                                       : vcn_shape_box((float[3]){0.25F, 0.25F, 0.25F}, &place);
            require_ok(vcn_scene_add(scenes[i], &id, &shape, 1, &STATIC, NULL));
        }
        vcn_shape slider = vcn_shape_box((float[3]){1.6F, 0.8F, 1.6F}, NULL);
        require_ok(vcn_scene_add(scenes[i], &(uint32_t){SLIDER}, &slider, 1, NULL, NULL));
    }
    for (int frame = 0; frame < 200; frame++) {
        set_context(CONTEXT_STEP, "frame %d", frame);
        for (int i = 0; i < 2; i++)
            move_and_update(scenes[i], SLIDER,
                            at(2.003F + 0.004F * (float)frame, 0.79F, seed < 2 ? 1.8F : 2.155F));
        vcn_manifolds found = vcn_scene_manifolds(scenes[0]);
        require(found.count >= 42 && vcn_scene_hash(scenes[0], NULL) == vcn_scene_hash(scenes[1], NULL));
        for (const vcn_manifold *next = found.items; next < found.items + found.count; next++)
            require(fabsf(next->normal[0]) < 0.01F && (seed >= 2 || fabsf(next->normal[2]) < 0.01F));
    }
    for (int i = 0; i < 2; i++)
        vcn_scene_destroy(scenes[i]);
    vcn_mesh_destroy(cube);
    manual_tasks_destroy(tasks);
}

TEST(seams_between_many_small_grounds_give_no_normals) {
    for (uint64_t seed = 0; seed < 4; seed++)
        slide_over_small_tiles(seed);
}

TEST(a_bad_shape_leaves_the_manifolds_as_they_were) {
    vcn_scene *scene = create_box_on_floor(), *twin = create_box_on_floor();
    vcn_transform places[2] = {at(0, 3, 0), at(NAN, 0, 0)};
    vcn_shape shapes[2] = {vcn_shape_ball(NULL, 1), vcn_shape_ball(NULL, -1)};
    vcn_error error = {0};
    require_error(vcn_scene_move(scene, NULL, places, 2, &error), &error, VCN_ERROR_GEOMETRY, 1);
    require_error(vcn_scene_set_shapes(scene, NULL, shapes, 2, &error), &error, VCN_ERROR_GEOMETRY, 1);
    require_error(vcn_scene_add(scene, (uint32_t[]){5, 6}, shapes, 2, NULL, &error), &error,
                  VCN_ERROR_GEOMETRY, 1);
    require(vcn_scene_hash(scene, NULL) == vcn_scene_hash(twin, NULL));
    move_and_update(scene, 1, at(0, 0.48F, 0));
    move_and_update(twin, 1, at(0, 0.48F, 0));
    require_on_floor(scene, 0.02F, 7);
    require(vcn_scene_hash(scene, NULL) == vcn_scene_hash(twin, NULL));
    vcn_scene_destroy(scene);
    vcn_scene_destroy(twin);
}

// The ball comes down on a mesh that is turned and stretched, from so far that it is long left untested.
TEST(a_shape_far_from_a_mesh_meets_it_on_time) {
    vcn_mesh *mesh;
    require_ok(vcn_mesh_create_cube(&(vcn_box){{-1, -1, -1}, {1, 1, 1}}, NULL, &mesh, NULL));
    vcn_transform place =
        vcn_transform_make((float[3]){0, 2, 0}, (float[4]){0, 1, 0, 3}, (float[3]){40, 2, 9});
    vcn_shape shapes[2] = {vcn_shape_mesh(mesh, &place), vcn_shape_ball((float[3]){0, 2, 0}, 0.1F)};
    vcn_scene *scene = create_scene(NULL, NULL);
    require_ok(vcn_scene_add(scene, NULL, shapes, 2, NULL, NULL));
    for (int frame = 0; frame < 200; frame++) {
        float height = 2.005F - 0.01F * (float)frame;
        move_and_update(scene, 1, at(0, height, 0));
        require(vcn_scene_pairs(scene).count == (height < 0.1F + MARGIN));
    }
    vcn_scene_destroy(scene);
    vcn_mesh_destroy(mesh);
}

TEST(a_wall_on_a_floor_keeps_its_normal_and_many_tiles_their_pairs) {
    vcn_scene *scene = create_scene(NULL, NULL);
    add_box(scene, 0, 2, at(0, 0.49F, 0), NULL);
    add_box(scene, 1, 2, at(3.995F, 0.5F, 0), &STATIC);
    add_box(scene, 2, 20, at(0, -0.5F, 0), &STATIC);
    add_box(scene, 3, 2, at(100, 0.49F, 0), NULL);
    for (uint32_t row = 0; row < 7; row++)
        for (uint32_t column = 0; column < 7; column++)
            add_box(scene, 4 + 7 * row + column, 0.25F,
                    at(98.5F + 0.5F * (float)row, -0.5F, 0.5F * (float)column - 1), &STATIC);
    require_ok(vcn_scene_update(scene, NULL));
    require(vcn_scene_pair_manifolds(scene, 0, 1).items[0].normal[0] > 0.9999F);
    require(vcn_scene_pair_manifolds(scene, 0, 2).items[0].normal[1] < -0.9999F);
    require(vcn_scene_manifolds(scene).count == 2 + 49);
    vcn_scene_destroy(scene);
}

TEST(a_point_with_a_new_feature_continues_a_near_one) {
    vcn_shape ball = vcn_shape_ball(NULL, 1);
    vcni_packed_shape before = vcni_pack_shape(&ball), after = before;
    after.transform.rows[0][3] = 5;
    vcni_motion slide;
    const vcni_carry_kernels *kernels = VCNI_KERNELS(carry_kernels, vcn_simd_choose(VCN_SIMD_BEST));
    const vcni_packed_shape *shapes[2] = {&before, &after};
    kernels->find_motions(shapes, shapes + 1, 1, 0, &slide);
    vcni_pair_motion motions = {&vcni_no_motion, &slide};
    vcn_manifold old = {.normal = {0, 1, 0}, .point_count = 4}, fresh = old;
    // One stays with a, one goes with b, one is far from both, and one is far but has its feature.
    const float moves[4] = {0.01F, 5.01F, 0.3F, 0.3F};
    for (uint32_t k = 0; k < 4; k++) {
        old.points[k] = (vcn_manifold_point){{0, 0, (float)k}, 0, 1 + k, {(float)k + 1}};
        fresh.points[3 - k] = (vcn_manifold_point){{moves[k], 0, (float)k}, 0, k == 3 ? 4 : 10 + k, {0}};
    }
    vcn_manifold turned = fresh;
    kernels->match(&(vcni_moved_manifold){motions, &fresh, &old}, 1);
    for (uint32_t k = 0; k < 4; k++) {
        require(fresh.points[3 - k].feature == (k == 2 ? 12 : 1 + k));
        require(fresh.points[3 - k].carried[0] == (k == 2 ? 0 : (float)k + 1));
    }
    memcpy(turned.normal, (float[3]){0.6F, 0.8F, 0}, sizeof turned.normal);
    kernels->match(&(vcni_moved_manifold){motions, &turned, &old}, 1);
    for (uint32_t k = 0; k < 4; k++)
        require(turned.points[k].carried[0] == 0);
}

TEST(scenes_that_differ_in_keeping_manifolds_are_not_copied) {
    vcn_scene *keeping = create_box_on_floor(), *plain, *refused;
    require_ok(vcn_scene_create(&(vcn_scene_options){.margin = MARGIN}, &plain, NULL));
    vcn_error error = {0};
    require_error(vcn_scene_copy(keeping, plain, &error), &error, VCN_ERROR_ARGUMENT, 0);
    require_error(vcn_scene_copy(plain, keeping, &error), &error, VCN_ERROR_ARGUMENT, 0);
    require_error(vcn_scene_create(&(vcn_scene_options){.reserved_bytes[6] = 1}, &refused, &error), &error,
                  VCN_ERROR_ARGUMENT, 0);
    require_ok(vcn_scene_copy(keeping, keeping, NULL));
    require_on_floor(keeping, 0.01F, 7);
    require(vcn_scene_manifolds(NULL).count == 0 && vcn_scene_pair_manifolds(NULL, 0, 1).count == 0);
    require(vcn_scene_pair_manifolds(keeping, 1, 1).count == 0 &&
            vcn_scene_pair_manifolds(keeping, VCN_NO_ID, VCN_NO_ID).count == 0);
    vcn_scene_destroy(keeping);
    vcn_scene_destroy(plain);
}

// A block of cubes, each of which touches the 26 around it.
enum { SIDE = 8, CUBES = SIDE * SIDE * SIDE };

// Every sixteenth frame the first cube leaves, which shifts all the manifolds.
static void shake_cubes(vcn_scene *scene, size_t count, float spacing, float shake, int frames) {
    vcn_transform places[CUBES];
    for (int frame = 0; frame < frames; frame++) {
        for (size_t i = 0; i < count; i++) {
            size_t row = i / SIDE % SIDE, layer = i / SIDE / SIDE;
            float offset = shake * (float)(scramble((uint64_t)frame % 16, i) % 100) / 100;
            places[i] =
                at(spacing * (float)(i % SIDE) + offset, spacing * (float)row, spacing * (float)layer);
        }
        places[0].rows[1][3] -= frame % 16 == 15 ? 0.1F : 0;
        require_ok(vcn_scene_move(scene, NULL, places, count, NULL));
        require_ok(vcn_scene_update(scene, NULL));
    }
}

static vcn_scene *create_cubes(const counting_allocator *allocator, const manual_tasks *tasks) {
    vcn_scene *scene = create_scene(allocator, tasks);
    for (uint32_t id = 0; id < CUBES; id++)
        add_box(scene, id, 0.5F, at(0, 0, 0), NULL);
    return scene;
}

static void require_small(const vcn_scene *scene, const counting_allocator *allocator) {
    size_t pairs = vcn_scene_pairs(scene).count;
    if (allocator->live_bytes > 400 * pairs + 530 * (size_t)CUBES)
        fail_test("%zu pairs take %zu bytes.", pairs, allocator->live_bytes);
    require(vcn_world_get_stats(vcn_scene_world(scene)).memory_bytes == allocator->live_bytes);
}

TEST(a_pair_takes_at_most_400_bytes_awake_or_at_rest) {
    for (unsigned threads = 1; threads <= 16; threads *= 16) {
        counting_allocator *allocator = counting_allocator_create();
        manual_tasks *tasks = manual_tasks_create(threads, BACKGROUND_ABSENT, 1);
        vcn_scene *scene = create_cubes(allocator, tasks);
        shake_cubes(scene, CUBES, 0.99F, 5e-3F, 20);
        require(vcn_scene_manifolds(scene).count > 9 * (size_t)CUBES);
        require_small(scene, allocator);
        shake_cubes(scene, 1, 0.99F, 0, 40);
        require_small(scene, allocator);
        shake_cubes(scene, CUBES, 2, 0, 120);
        require(vcn_scene_pairs(scene).count == 0);
        require_small(scene, allocator);
        vcn_scene_destroy(scene);
        manual_tasks_destroy(tasks);
        counting_allocator_destroy(allocator);
    }
}

TEST(steady_frames_and_copies_allocate_nothing) {
    counting_allocator *allocator = counting_allocator_create();
    manual_tasks *tasks = manual_tasks_create(4, BACKGROUND_ABSENT, 1);
    vcn_scene *scene = create_cubes(allocator, tasks), *saved = create_scene(allocator, NULL);
    size_t requests = 0;
    for (int round = 0; round < 7; round++) {
        requests = round == 5 ? allocator->request_count : requests;
        // Half of them fall asleep and wake.
        shake_cubes(scene, CUBES, 0.99F, 1e-5F, 16);
        require_ok(vcn_scene_copy(saved, scene, NULL));
        shake_cubes(scene, CUBES / 2, 0.99F, 1e-5F, 4);
        require_ok(vcn_scene_copy(scene, saved, NULL));
        shake_cubes(scene, CUBES / 2, 0.99F, 1e-5F, 4);
    }
    require(allocator->request_count == requests);
    vcn_scene_destroy(scene);
    vcn_scene_destroy(saved);
    manual_tasks_destroy(tasks);
    counting_allocator_destroy(allocator);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_last_while_a_box_slides_rests_and_wakes),
        cmocka_unit_test(a_pair_that_barely_moves_is_carried_and_not_tested),
        cmocka_unit_test(an_excluded_pair_ends_although_it_has_slack),
        cmocka_unit_test(a_slowly_growing_or_mirrored_shape_is_tested),
        cmocka_unit_test(a_refitted_mesh_is_tested_again),
        cmocka_unit_test(seams_between_grounds_give_no_normals),
        cmocka_unit_test(seams_between_many_small_grounds_give_no_normals),
        cmocka_unit_test(a_bad_shape_leaves_the_manifolds_as_they_were),
        cmocka_unit_test(a_shape_far_from_a_mesh_meets_it_on_time),
        cmocka_unit_test(a_wall_on_a_floor_keeps_its_normal_and_many_tiles_their_pairs),
        cmocka_unit_test(a_point_with_a_new_feature_continues_a_near_one),
        cmocka_unit_test(scenes_that_differ_in_keeping_manifolds_are_not_copied),
        cmocka_unit_test(a_pair_takes_at_most_400_bytes_awake_or_at_rest),
        cmocka_unit_test(steady_frames_and_copies_allocate_nothing)};
    return RUN_TESTS(tests);
}
