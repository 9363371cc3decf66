// Culling the boxes of BVHs and worlds, singly and in batches.
#include <math.h>
#include <stdlib.h>

#include "support/view/culling.h"
#include "support/world/actions.h"
#include "view/cull/search.h"

static size_t cull_by_brute_force(const vcn_frustum *frustum, box_array boxes, bool is_filtered,
                                  uint32_t *ids) {
    size_t count = 0;
    for (uint32_t id = 0; id < boxes.count; id++)
        if (vcni_frustum_keeps_box(frustum, &boxes.items[id]) && (!is_filtered || id % 3))
            ids[count++] = id;
    return count;
}

static void cull_a_bvh(uint64_t seed) {
    size_t count = scramble(seed, 1) % (seed % 16 ? 400 : 20000);
    scene stage = varied_scene(seed, count + 1);
    box_array boxes = {scene_boxes(&stage, count), count};
    bvh_variant variant = bvh_variant_create(boxes, scramble(seed, 2) % MESH_VARIANT_COUNT);
    uint32_t *expected = allocate_array(count, sizeof *expected);
    for (int i = 0; i < 8; i++) {
        vcn_frustum frustum = draw_frustum_among(boxes, &stage.random);
        bool is_filtered = i % 4 == 0;
        require_culled((culled){.bvh = variant.bvh}, &frustum,
                       is_filtered ? &(vcn_filter){.accept = hides_every_third} : NULL, variant.setup.batch,
                       expected, cull_by_brute_force(&frustum, boxes, is_filtered, expected));
    }
    free(expected);
    bvh_variant_destroy(&variant);
    free(boxes.items);
}

TEST(bvhs_match_brute_force) {
    run_rounds(48, cull_a_bvh);
}

static void compare_worlds(trial *run) {
    const body_set *bodies = &run->oracle.visible;
    box_array boxes = {allocate_array(bodies->count, sizeof(vcn_box)), bodies->count};
    for (size_t i = 0; i < bodies->count; i++)
        boxes.items[i] = bodies->items[i].box;
    vcn_frustum frustum = draw_frustum_among(boxes, &run->random);
    vcn_filter filter = {0};
    if (random_one_in(&run->random, 2)) {
        filter.layers = random_layers(&run->random);
        filter.skip_group = random_group(&run->random);
    }
    uint32_t *expected = allocate_array(bodies->count, sizeof *expected);
    size_t count = 0;
    for (const model_body *body = bodies->items; body < bodies->items + bodies->count; body++)
        if (vcni_frustum_keeps_box(&frustum, &body->box) &&
            (!filter.layers || (filter.layers & layers_of(&body->options))) &&
            (!filter.skip_group || filter.skip_group != body->options.group))
            expected[count++] = body->id;
    for (size_t i = 0; i < run->world_count; i++)
        require_culled((culled){.world = run->subjects[i]->world}, &frustum, &filter, run->subjects[i]->batch,
                       expected, count);
    free(expected);
    free(boxes.items);
}

static void cull_changing_worlds(uint64_t seed) {
    const settings padded[] = {{.method = VCN_METHOD_TREE, .simd = VCN_SIMD_SCALAR, .padding = 0.5F},
                               {.method = VCN_METHOD_TREE, .simd = VCN_SIMD_SSE2, .padding = 0.1F},
                               varied_settings(0, seed)};
    trial *run =
        trial_create(&(trial_options){.seed = seed, .world_count = COUNT_OF(padded), .settings = padded});
    scene stage = varied_scene(seed, 200);
    fill_scene(run, &stage);
    for (int step = 0; step < 6; step++) {
        trial_update(run);
        move_bodies(run, &stage, 40, MOTION_FAST);
        remove_bodies(run, &stage, 3);
        change_options(run, &stage, 3);
        compare_worlds(run);
    }
    trial_destroy(run);
}

TEST(worlds_match_brute_force) {
    run_rounds(12, cull_changing_worlds);
}

TEST(a_world_is_culled_after_a_failed_update) {
    vcn_world *world;
    require_ok(vcn_world_create(&(vcn_world_options){.max_pairs = 1}, &world, NULL));
    const vcn_box apart[] = {cube_at(-5, 0, 0), cube_at(2, 0, 0), cube_at(5, 0, 0)};
    const vcn_box piled[] = {apart[0], apart[0], apart[0]};
    require_ok(vcn_world_add(world, NULL, apart, 3, NULL, NULL));
    require_ok(vcn_world_update(world, NULL));
    require_ok(vcn_world_move(world, NULL, piled, 3, NULL));
    require(vcn_world_update(world, NULL) == VCN_ERROR_LIMIT);
    require(vcn_world_get_stats(world).node_count == 0);
    mesh_variant setup = mesh_variant_create(NULL, 0);
    const vcn_frustum right_half = {.planes = {{{1, 0, 0}, 0}}, .plane_count = 1};
    require_culled((culled){.world = world}, &right_half, NULL, setup.batch, (uint32_t[]){1, 2}, 2);
    mesh_variant_destroy(&setup);
    vcn_world_destroy(world);
}

static bool hides_in_odd_queries(void *context, size_t position, uint32_t id) {
    return position % 2 == 0 || hides_every_third(context, position, id);
}

TEST(a_long_batch_answers_each_frustum_with_its_filter) {
    enum { FRUSTA = 600, BOXES = 60 };
    scene stage = varied_scene(0, BOXES);
    box_array boxes = {scene_boxes(&stage, BOXES), BOXES};
    vcn_frustum *frusta = allocate_array(FRUSTA, sizeof *frusta);
    vcn_filter *filters = allocate_array(FRUSTA, sizeof *filters);
    for (size_t i = 0; i < FRUSTA; i++) {
        frusta[i] = draw_frustum_among(boxes, &stage.random);
        filters[i].accept = i % 3 ? hides_in_odd_queries : NULL;
    }
    for (size_t index = 0; index < MESH_VARIANT_COUNT; index++) {
        bvh_variant variant = bvh_variant_create(boxes, index);
        require_ok(
            vcn_bvh_cull_batch(variant.bvh, frusta, FRUSTA, filters, FRUSTA, variant.setup.batch, NULL));
        vcn_id_lists lists = vcn_batch_ids(variant.setup.batch);
        for (size_t i = 0; i < FRUSTA; i++) {
            uint32_t expected[BOXES];
            size_t count = cull_by_brute_force(&frusta[i], boxes, i % 3 && i % 2, expected);
            require(lists.offsets[i + 1] - lists.offsets[i] == count);
            require(same_bytes(lists.items + lists.offsets[i], expected, count * sizeof *expected));
        }
        bvh_variant_destroy(&variant);
    }
    free(filters);
    free(frusta);
    free(boxes.items);
}

TEST(bad_queries_are_refused) {
    vcn_box box = cube_at(0, 0, 0);
    bvh_variant variant = bvh_variant_create((box_array){&box, 1}, 0);
    const culled target = {.bvh = variant.bvh};
    vcn_batch *batch = variant.setup.batch;
    const vcn_frustum frusta[] = {{.plane_count = 0}, {.planes = {{{NAN, 0, 0}, 0}}, .plane_count = 1}};
    size_t count = 1;
    require(cull_once(target, &frusta[1], NULL, NULL, 0, &count) == VCN_ERROR_GEOMETRY && count == 0);
    require(cull_once(target, NULL, NULL, NULL, 0, &count) == VCN_ERROR_ARGUMENT);
    require(cull_once((culled){0}, frusta, NULL, NULL, 0, &count) == VCN_ERROR_ARGUMENT);
    require(cull_once(target, frusta, NULL, NULL, 1, &count) == VCN_ERROR_ARGUMENT);
    require(cull_once(target, frusta, NULL, NULL, 0, NULL) == VCN_ERROR_ARGUMENT);
    require(cull_once(target, frusta, &(vcn_filter){.reserved = {1}}, NULL, 0, &count) == VCN_ERROR_ARGUMENT);
    vcn_error error;
    require_error(cull_in_batch(target, frusta, 2, NULL, 0, batch, &error), &error, VCN_ERROR_GEOMETRY, 1);
    require_error(cull_in_batch(target, NULL, 1, NULL, 0, batch, &error), &error, VCN_ERROR_ARGUMENT, 0);
    require_error(cull_in_batch(target, frusta, 1, NULL, 0, NULL, &error), &error, VCN_ERROR_ARGUMENT, 0);
    require_error(cull_in_batch((culled){0}, frusta, 1, NULL, 0, batch, &error), &error, VCN_ERROR_ARGUMENT,
                  0);
    bvh_variant_destroy(&variant);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bvhs_match_brute_force),
        cmocka_unit_test(worlds_match_brute_force),
        cmocka_unit_test(a_world_is_culled_after_a_failed_update),
        cmocka_unit_test(a_long_batch_answers_each_frustum_with_its_filter),
        cmocka_unit_test(bad_queries_are_refused),
    };
    return RUN_TESTS(tests);
}
