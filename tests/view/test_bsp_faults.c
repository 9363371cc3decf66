// The BSP tree with bad arguments, saved and damaged bytes, and too little memory.
#include <stdlib.h>

#include "support/bvh/saved.h"
#include "support/counting_allocator.h"
#include "support/view/bsp_scenes.h"

// What tests/data/bsp-format-1.bin was built from.
static soup sample_scene(void) {
    soup scene = {0};
    soup_add_box(&scene, (vcni_vec){-1, -1, -1}, (vcni_vec){1, 1, 1}, false);
    soup_add_triangle(&scene, (vcni_vec){0, 0, 0}, (vcni_vec){2, 0, 1}, (vcni_vec){0, 2, 1});
    soup_add_triangle(&scene, (vcni_vec){0, 0, 1}, (vcni_vec){2, 0, 0}, (vcni_vec){0, 2, 0});
    return scene;
}

static byte_array save(const vcn_bsp *bsp) {
    byte_array saved;
    require(vcn_bsp_save(bsp, NULL, 0, &saved.size) == VCN_ERROR_BUFFER);
    saved.bytes = allocate_array(saved.size, 1);
    require_ok(vcn_bsp_save(bsp, saved.bytes, saved.size, &saved.size));
    return saved;
}

static vcn_bsp *load_and_require_same_bytes(byte_array saved) {
    vcn_bsp *bsp;
    require_ok(vcn_bsp_load(saved.bytes, saved.size, NULL, &bsp, NULL));
    byte_array again = save(bsp);
    require(again.size == saved.size && same_bytes(again.bytes, saved.bytes, saved.size));
    free(again.bytes);
    return bsp;
}

TEST(a_loaded_tree_is_the_saved_one) {
    rng random = {1};
    for (size_t count = 0; count < 40; count += 13) {
        soup scene = {0};
        soup_add_random(&scene, &random, count, 1, false);
        vcn_bsp *bsp = soup_build(&scene, NULL);
        byte_array saved = save(bsp);
        vcn_bsp *loaded = load_and_require_same_bytes(saved);
        require(vcn_bsp_get_stats(loaded).depth == vcn_bsp_get_stats(bsp).depth);
        require((require_painters_order(loaded, &scene, 1, &random) > 0) == (count > 0));
        free(saved.bytes);
        vcn_bsp_destroy(loaded);
        vcn_bsp_destroy(bsp);
        soup_free(&scene);
    }
}

TEST(the_first_format_still_loads) {
    soup scene = sample_scene();
    byte_array saved = read_test_data("bsp-format-1.bin");
    vcn_bsp *bsp = load_and_require_same_bytes(saved);
    require(require_painters_order(bsp, &scene, 2, &(rng){1}) > 0);
    bool is_solid;
    require_ok(vcn_bsp_contains(bsp, (float[]){-0.5F, -0.5F, -0.5F}, &is_solid));
    require(is_solid);
    vcn_bsp_destroy(bsp);
    free(saved.bytes);
    soup_free(&scene);
}

// Whatever loads must list each fragment once.
static void require_refused_or_sound(byte_array saved) {
    vcn_bsp *bsp;
    vcn_status status = vcn_bsp_load(saved.bytes, saved.size, NULL, &bsp, NULL);
    if (status != VCN_OK) {
        require(status == VCN_ERROR_FORMAT && !bsp);
        return;
    }
    vcn_bsp_fragments all = vcn_bsp_get_fragments(bsp);
    size_t count;
    uint32_t *list =
        list_fragments(bsp, &(vcn_frustum){.eye = {3, 2, 1, 1}}, VCN_ORDER_BACK_TO_FRONT, NULL, &count);
    bool *is_listed = allocate_array(all.count, sizeof *is_listed);
    require(count == all.count);
    for (size_t i = 0; i < count; i++) {
        require(list[i] < count && !is_listed[list[i]] &&
                all.polygons[i] < vcn_bsp_get_stats(bsp).polygon_count);
        require(isfinite(vcni_size(
            outline_area(all.positions + 3 * (size_t)all.offsets[i], all.offsets[i + 1] - all.offsets[i]))));
        is_listed[list[i]] = true;
    }
    free(is_listed);
    free(list);
    vcn_bsp_destroy(bsp);
}

TEST(damaged_bytes_are_refused_and_do_no_harm_with_a_fitting_checksum) {
    byte_array saved = read_test_data("bsp-format-1.bin");
    rng random = {1};
    for (size_t i = 0; i < saved.size - 8; i++) {
        set_context(CONTEXT_STEP, "byte %zu", i);
        vcn_bsp *bsp;
        require(vcn_bsp_load(saved.bytes, i, NULL, &bsp, NULL) == VCN_ERROR_FORMAT);
        unsigned char change = (unsigned char)(1U << random_below(&random, 8));
        saved.bytes[i] ^= change;
        require(vcn_bsp_load(saved.bytes, saved.size, NULL, &bsp, NULL) == VCN_ERROR_FORMAT);
        repair_checksum(saved);
        require_refused_or_sound(saved);
        saved.bytes[i] ^= change;
        repair_checksum(saved);
    }
    free(saved.bytes);
}

TEST(each_allocation_may_fail) {
    soup scene = {0};
    soup_add_random(&scene, &(rng){1}, 45, 1, false);
    static const uint32_t counts[] = {3, 4, 5, 3, 6, 3, 3, 3, 3, 4, 4, 4};
    // The triangles cross so often that every list of pieces grows.
    vcn_bsp_data inputs[] = {soup_data(&scene), soup_data(&scene)};
    inputs[0].polygons.corner_counts = counts;
    inputs[0].polygons.polygon_count = COUNT_OF(counts);
    byte_array saved = read_test_data("bsp-format-1.bin");
    for (size_t input = 0; input <= COUNT_OF(inputs); input++) {
        bool is_loading = input == COUNT_OF(inputs);
        vcn_status status = VCN_ERROR_MEMORY;
        for (size_t granted = 0; status != VCN_OK; granted++) {
            counting_allocator *allocator = counting_allocator_create();
            counting_allocator_refuse_after(allocator, granted);
            vcn_bsp_options options = {.allocator = &allocator->interface};
            vcn_bsp *bsp;
            vcn_error error;
            status = is_loading ? vcn_bsp_load(saved.bytes, saved.size, &options, &bsp, &error)
                                : vcn_bsp_create(&inputs[input], &options, &bsp, &error);
            if (allocator->refusal_count)
                require_error(status, &error, VCN_ERROR_MEMORY, 0);
            else
                require_ok(status);
            require(vcn_bsp_get_stats(bsp).memory_bytes == allocator->live_bytes);
            vcn_bsp_destroy(bsp);
            counting_allocator_destroy(allocator);
        }
    }
    free(saved.bytes);
    soup_free(&scene);
}

static void require_refusal(vcn_bsp_data data, vcn_bsp_options options, vcn_status expected, size_t index) {
    vcn_bsp *bsp;
    vcn_error error;
    require_error(vcn_bsp_create(&data, &options, &bsp, &error), &error, expected, index);
    require(!bsp);
}

TEST(bad_polygons_and_options_are_named) {
    soup scene = sample_scene();
    const vcn_bsp_data good = soup_data(&scene);
    const vcn_bsp_options usual = {0};
    require_refusal(good, (vcn_bsp_options){.planes = (vcn_bsp_planes)3}, VCN_ERROR_ARGUMENT, 0);
    require_refusal(good, (vcn_bsp_options){.split_weight = NAN}, VCN_ERROR_ARGUMENT, 0);
    require_refusal(good, (vcn_bsp_options){.reserved = {1}}, VCN_ERROR_ARGUMENT, 0);
    vcn_bsp_data data = good;
    data.polygons.polygon_count = VCN_BSP_MAX_POLYGONS + 1;
    require_refusal(data, usual, VCN_ERROR_LIMIT, 0);
    data.polygons.polygon_count = 2;
    data.polygons.indices = (uint32_t[]){0, 1, 2, 3, 4, 99};
    require_refusal(data, usual, VCN_ERROR_ID, 1);
    data.polygons.corner_counts = (uint32_t[]){3, 2};
    require_refusal(data, usual, VCN_ERROR_ARGUMENT, 1);
    data.polygons.corner_counts = (uint32_t[]){3, UINT32_MAX};
    require_refusal(data, usual, VCN_ERROR_LIMIT, 1);
    data.polygons.corner_counts = (uint32_t[]){3, VCN_POLYGON_MAX_CORNERS + 1};
    require_refusal(data, usual, VCN_ERROR_LIMIT, 1);
    scene.uvs[13] = INFINITY;
    require_refusal(good, usual, VCN_ERROR_GEOMETRY, 2);
    scene.positions[13] = NAN;
    require_refusal(good, usual, VCN_ERROR_GEOMETRY, 4);
    soup_free(&scene);
}

TEST(bad_queries_are_refused) {
    soup scene = sample_scene();
    vcn_bsp *bsp = soup_build(&scene, NULL);
    vcn_frustum frusta[2] = {{.eye = {0, 0, 5, 1}}, {.eye = {NAN}}};
    uint32_t list[3];
    size_t count;
    require(vcn_bsp_order(bsp, frusta, VCN_ORDER_BACK_TO_FRONT, NULL, list, 3, &count) == VCN_ERROR_BUFFER);
    require(count == vcn_bsp_get_fragments(bsp).count);
    require(vcn_bsp_order(bsp, frusta, (vcn_order)2, NULL, list, 3, &count) == VCN_ERROR_ARGUMENT);
    require(vcn_bsp_order(bsp, frusta, VCN_ORDER_BACK_TO_FRONT, NULL, NULL, 3, &count) == VCN_ERROR_ARGUMENT);
    require(vcn_bsp_order(bsp, frusta + 1, VCN_ORDER_BACK_TO_FRONT, NULL, list, 3, &count) ==
            VCN_ERROR_GEOMETRY);
    vcn_frustum no_eye = {0};
    require(vcn_bsp_order(bsp, &no_eye, VCN_ORDER_BACK_TO_FRONT, NULL, list, 3, &count) ==
            VCN_ERROR_GEOMETRY);
    const float points[6] = {0, 0, 0, 0, NAN, 0};
    bool is_solid[2];
    require(vcn_bsp_contains(bsp, points + 3, is_solid) == VCN_ERROR_GEOMETRY);

    vcn_batch *batch;
    vcn_error error;
    require_ok(vcn_batch_create(NULL, &batch, NULL));
    require_error(vcn_bsp_order_batch(bsp, frusta, 2, VCN_ORDER_BACK_TO_FRONT, NULL, 0, batch, &error),
                  &error, VCN_ERROR_GEOMETRY, 1);
    require_error(vcn_bsp_contains_batch(bsp, points, 0, 2, is_solid, batch, &error), &error,
                  VCN_ERROR_GEOMETRY, 1);
    require_error(vcn_bsp_contains_batch(bsp, points, 8, 1, is_solid, batch, &error), &error,
                  VCN_ERROR_ARGUMENT, 0);
    vcn_batch_destroy(batch);
    vcn_bsp_destroy(bsp);
    soup_free(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loaded_tree_is_the_saved_one),
        cmocka_unit_test(the_first_format_still_loads),
        cmocka_unit_test(damaged_bytes_are_refused_and_do_no_harm_with_a_fitting_checksum),
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(bad_polygons_and_options_are_named),
        cmocka_unit_test(bad_queries_are_refused),
    };
    return RUN_TESTS(tests);
}
