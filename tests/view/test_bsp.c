// The BSP tree's fragments, orders and solid space, against brute force.
#include <stdlib.h>

#include "support/view/bsp_scenes.h"

static const vcn_bsp_options ALL_OPTIONS[] = {{0},
                                              {.planes = VCN_BSP_PLANES_POLYGONS},
                                              {.split_weight = 1e30F},
                                              {.planes = VCN_BSP_PLANES_AXES},
                                              {.leaf_size = 20},
                                              {.max_depth = 2}};

// The options before this one promise the right order.
enum { FIRST_INEXACT = 3 };

static void require_area_kept(const vcn_bsp *bsp, const soup *scene, double tolerance) {
    vcn_bsp_fragments all = vcn_bsp_get_fragments(bsp);
    vcni_vec *sums = allocate_array(scene->count, sizeof *sums);
    for (size_t i = 0; i < all.count; i++) {
        size_t first = all.offsets[i];
        require(all.offsets[i + 1] >= first + 3 && all.polygons[i] < scene->count);
        vcni_vec area = outline_area(all.positions + 3 * first, all.offsets[i + 1] - first);
        sums[all.polygons[i]] = vcni_add(sums[all.polygons[i]], area);
    }
    for (size_t i = 0; i < scene->count; i++)
        require(vcni_length(vcni_sub(sums[i], outline_area(scene->positions + 9 * i, 3))) <= tolerance);
    free(sums);
}

static void require_uvs_kept(const vcn_bsp *bsp, double size) {
    vcn_bsp_fragments all = vcn_bsp_get_fragments(bsp);
    for (size_t i = 0; i < all.offsets[all.count]; i++)
        for (int axis = 0; axis < 2; axis++)
            require(fabs(all.uvs[2 * i + axis] - soup_uv(vcni_vec_of(all.positions + 3 * i), axis)) <=
                    1e-6 * size);
}

static void play_crossing_triangles(uint64_t seed) {
    rng random = {seed};
    double size = ldexp(1, (int)random_below(&random, 100) - 50);
    soup scene = {0};
    soup_add_random(&scene, &random, 20 + random_below(&random, 50), size, seed % 2);
    for (size_t i = 0; i < COUNT_OF(ALL_OPTIONS); i++) {
        set_context(CONTEXT_STEP, "options %zu", i);
        vcn_bsp *bsp = soup_build(&scene, &ALL_OPTIONS[i]);
        require_area_kept(bsp, &scene, 1e-6 * size * size);
        require_uvs_kept(bsp, size);
        require(i >= FIRST_INEXACT || require_painters_order(bsp, &scene, size, &random) > 0);
        require(!ALL_OPTIONS[i].max_depth || vcn_bsp_get_stats(bsp).depth <= ALL_OPTIONS[i].max_depth);
        vcn_bsp_destroy(bsp);
    }
    soup_free(&scene);
}

TEST(crossing_triangles_keep_area_and_texture_and_are_ordered_at_any_scale) {
    run_rounds(10, play_crossing_triangles);
}

TEST(cuts_that_meet_on_an_axis_leave_no_crumbs) {
    for (uint64_t seed = 0; seed < 32; seed++) {
        soup scene = {0};
        soup_add_random(&scene, &(rng){seed}, 60, 4, true);
        vcn_bsp *bsp = soup_build(&scene, NULL);
        vcn_bsp_fragments all = vcn_bsp_get_fragments(bsp);
        for (size_t i = 0; i < all.count; i++) {
            size_t first = all.offsets[i];
            require(vcni_length(outline_area(all.positions + 3 * first, all.offsets[i + 1] - first)) > 1e-14);
        }
        vcn_bsp_destroy(bsp);
        soup_free(&scene);
    }
}

TEST(curved_meshes_give_shallow_trees_with_any_planes) {
    rng random = {1};
    for (int kind = 0; kind < 2; kind++) {
        soup scene = {0};
        soup_add_ball(&scene, 20, 0.2 * kind);
        for (size_t i = 0; i <= FIRST_INEXACT; i++) {
            vcn_bsp *bsp = soup_build(&scene, &ALL_OPTIONS[i]);
            vcn_bsp_stats stats = vcn_bsp_get_stats(bsp);
            require(stats.depth < 50 && stats.fragment_count < 3 * scene.count);
            require_area_kept(bsp, &scene, 1e-6);
            require(i > 0 || require_painters_order(bsp, &scene, 1, &random) > 0);
            vcn_bsp_destroy(bsp);
        }
        soup_free(&scene);
    }
}

static vcni_vec prism_point(size_t side, double radius, double height) {
    static const vcni_vec tilt[3] = {{2, 2, -1}, {-1, 2, 2}, {2, -1, 2}};
    double angle = 2 * acos(-1) * (double)(side % 5000) / 5000;
    vcni_vec point = vcni_combine(tilt, (vcni_vec){cos(angle), sin(angle), height});
    return vcni_add(vcni_times(point, radius / 3), (vcni_vec){1e6, 1e6, 1e6});
}

TEST(a_far_tilted_prism_of_5000_sides_loses_no_area) {
    for (int radius = 10; radius <= 1000; radius *= 100) {
        soup scene = {0};
        for (size_t i = 0; i < 5000; i++)
            soup_add_quad(&scene, prism_point(i, radius, 0), prism_point(i + 1, radius, 0),
                          prism_point(i + 1, radius, 3), prism_point(i, radius, 3));
        vcn_bsp *bsp = soup_build(&scene, NULL);
        require(vcn_bsp_get_stats(bsp).depth < 40);
        // Floats there are a sixteenth apart, and a cut's ends are rounded to them.
        require_area_kept(bsp, &scene, 3.0 * radius / 16);
        vcn_bsp_destroy(bsp);
        soup_free(&scene);
    }
}

TEST(a_box_is_painted_after_the_long_floor_under_it) {
    soup scene = {0};
    soup_add_quad(&scene, (vcni_vec){-2, 0, 9}, (vcni_vec){2, 0, 9}, (vcni_vec){2, 0, -9},
                  (vcni_vec){-2, 0, -9});
    soup_add_box(&scene, (vcni_vec){-1, 0, -8}, (vcni_vec){1, 1, -7}, false);
    vcn_bsp *bsp = soup_build(&scene, NULL);
    vcn_frustum frustum = {.eye = {0, 3, 12, 1}};
    size_t count;
    uint32_t *list = list_fragments(bsp, &frustum, VCN_ORDER_BACK_TO_FRONT,
                                    &(vcn_filter){.skip_side = VCN_SIDE_BACK}, &count);
    require(count == 6);
    for (size_t i = 0; i < count; i++)
        require((vcn_bsp_get_fragments(bsp).polygons[list[i]] < 2) == (i < 2));
    free(list);
    vcn_bsp_destroy(bsp);
    soup_free(&scene);
}

TEST(planks_that_each_lie_over_the_next_are_split) {
    soup scene = {0};
    for (int i = 0; i < 3; i++) {
        double angle = 2 * acos(-1) * i / 3;
        vcni_vec axes[3] = {{cos(angle), sin(angle), 0}, {-sin(angle), cos(angle), 0}, {0, 0, 1}};
        soup_add_quad(&scene, vcni_combine(axes, (vcni_vec){-1, 0.2, -0.2}),
                      vcni_combine(axes, (vcni_vec){1, 0.2, 0.2}),
                      vcni_combine(axes, (vcni_vec){1, 0.4, 0.2}),
                      vcni_combine(axes, (vcni_vec){-1, 0.4, -0.2}));
    }
    vcn_bsp *bsp = soup_build(&scene, NULL);
    require(vcn_bsp_get_fragments(bsp).count > scene.count);
    rng random = {1};
    size_t pairs = 0;
    for (int i = 0; i < 20; i++)
        pairs += require_painters_order(bsp, &scene, 1.5, &random);
    require(pairs > 20);
    vcn_bsp_destroy(bsp);
    soup_free(&scene);
}

TEST(only_flat_convex_polygons_with_a_linear_texture_stay_whole) {
    static const float positions[][3] = {{0, 0, 0}, {4, 0, 0}, {4, 4, 0}, {0, 4, 0},
                                         {1, 1, 0}, {4, 4, 3}, {2, 2, 0}};
    static const uint32_t indices[] = {0, 1, 2, 3, 0, 1, 4, 3, 0, 1, 5, 3, 0, 1, 2, 3, 0, 4, 6};
    static const uint32_t counts[] = {4, 4, 4, 4, 3};
    static const float uvs[COUNT_OF(indices)][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}, [14] = {1, 1}};
    static const size_t expected[] = {1, 2, 2, 2, 0};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        vcn_bsp_data data = {.polygons = {.positions = positions[0],
                                          .vertex_count = COUNT_OF(positions),
                                          .indices = indices + 4 * i,
                                          .corner_counts = counts + i,
                                          .polygon_count = 1},
                             .uvs = uvs[4 * i]};
        vcn_bsp *bsp;
        require_ok(vcn_bsp_create(&data, NULL, &bsp, NULL));
        require(vcn_bsp_get_fragments(bsp).count == expected[i]);
        vcn_bsp_destroy(bsp);
    }
    vcn_bsp_data data = {.polygons = {.positions = positions[0],
                                      .vertex_count = COUNT_OF(positions),
                                      .indices = indices,
                                      .corner_counts = counts,
                                      .polygon_count = 2}};
    vcn_bsp *bsp;
    require_ok(vcn_bsp_create(&data, NULL, &bsp, NULL));
    vcn_bsp_fragments all = vcn_bsp_get_fragments(bsp);
    double areas[2] = {0};
    for (size_t i = 0; i < all.count; i++)
        areas[all.polygons[i]] +=
            fabs(outline_area(all.positions + 3 * (size_t)all.offsets[i], all.offsets[i + 1] - all.offsets[i])
                     .z) /
            2;
    require(areas[0] == 16 && areas[1] == 4 && !all.uvs);
    vcn_bsp_destroy(bsp);
}

static bool is_even(void *context, size_t query, uint32_t polygon) {
    (void)context;
    (void)query;
    return polygon % 2 == 0;
}

static bool may_show(const vcn_bsp_fragments *all, uint32_t fragment, const vcn_frustum *frustum) {
    for (size_t i = 0; i < frustum->plane_count; i++) {
        vcn_placement placement;
        size_t first = all->offsets[fragment];
        require_ok(vcn_plane_classify(&frustum->planes[i], all->positions + 3 * first,
                                      all->offsets[fragment + 1] - first, 0, &placement));
        if (placement == VCN_PLACEMENT_BEHIND)
            return false;
    }
    return true;
}

static void play_hiding(uint64_t seed) {
    rng random = {seed};
    soup scene = {0};
    soup_add_random(&scene, &random, 50, 1, false);
    vcn_bsp_data data = soup_data(&scene);
    data.winding = (vcn_winding)(seed % 2);
    vcn_bsp *bsp;
    require_ok(vcn_bsp_create(&data, &ALL_OPTIONS[seed % COUNT_OF(ALL_OPTIONS)], &bsp, NULL));
    vcn_bsp_fragments all = vcn_bsp_get_fragments(bsp);
    vcni_vec eye = random_vec_within(&random, 2);
    vcn_frustum frustum = {.eye = {eye.x, eye.y, eye.z, 1}, .is_left_handed = seed / 2 % 2};
    size_t counts[4];
    uint32_t *whole = list_fragments(bsp, &frustum, VCN_ORDER_BACK_TO_FRONT, NULL, &counts[0]);
    uint32_t *reversed = list_fragments(bsp, &frustum, VCN_ORDER_FRONT_TO_BACK, NULL, &counts[1]);
    vcn_filter filter = {.skip_side = VCN_SIDE_BACK, .accept = is_even};
    uint32_t *filtered = list_fragments(bsp, &frustum, VCN_ORDER_FRONT_TO_BACK, &filter, &counts[2]);
    for (; frustum.plane_count < 3; frustum.plane_count++) {
        vcni_vec normal = random_vec_within(&random, 1);
        frustum.planes[frustum.plane_count] = (vcn_plane){{normal.x, normal.y, normal.z}, 0.2};
    }
    uint32_t *culled = list_fragments(bsp, &frustum, VCN_ORDER_BACK_TO_FRONT, NULL, &counts[3]);

    require(counts[0] == all.count && counts[1] == all.count);
    bool *is_listed = allocate_array(all.count, sizeof *is_listed);
    size_t kept = 0;
    for (size_t i = 0; i < all.count; i++) {
        uint32_t fragment = whole[i];
        require(!is_listed[fragment] && reversed[all.count - 1 - i] == fragment);
        is_listed[fragment] = true;
        if (kept < counts[3] && culled[kept] == fragment)
            kept++;
        else
            require(!may_show(&all, fragment, &frustum));
        const float *triangle = scene.positions + 9 * (size_t)all.polygons[fragment];
        bool faces = vcni_dot(outline_area(triangle, 3), vcni_sub(eye, vcni_vec_of(triangle))) > 0;
        if (all.polygons[fragment] % 2 == 0 && faces == (frustum.is_left_handed == seed % 2))
            require(counts[2] > 0 && filtered[--counts[2]] == fragment);
    }
    require(kept == counts[3] && counts[2] == 0);

    vcn_batch *batch;
    require_ok(vcn_batch_create(NULL, &batch, NULL));
    vcn_frustum frusta[2] = {{.planes = {{{1, 0, 0}, -2}}, .plane_count = 1, .eye = {0, 0, 0, 1}}, frustum};
    require_ok(vcn_bsp_order_batch(bsp, frusta, 2, VCN_ORDER_BACK_TO_FRONT, NULL, 0, batch, NULL));
    vcn_id_lists lists = vcn_batch_ids(batch);
    require(lists.offsets[1] == 0 && lists.offsets[2] == kept && same_bytes(lists.items, culled, 4 * kept));
    vcn_batch_destroy(batch);
    free(is_listed);
    free(whole);
    free(reversed);
    free(filtered);
    free(culled);
    vcn_bsp_destroy(bsp);
    soup_free(&scene);
}

TEST(frusta_filters_and_batches_keep_the_order_and_all_that_shows) {
    run_rounds(12, play_hiding);
}

static bool is_in_box(vcni_vec point, vcni_vec center, double reach) {
    vcni_vec arm = vcni_sub(point, center);
    return fabs(arm.x) <= reach && fabs(arm.y) <= reach && fabs(arm.z) <= reach;
}

// Cubes that may overlap, in the open or in a room. Half of the points lie on the grid of their faces.
static void play_solid_space(uint64_t seed) {
    enum { CUBES = 6, POINTS = 300 };
    rng random = {seed};
    bool has_room = seed / COUNT_OF(ALL_OPTIONS) % 2;
    bool is_clockwise = random_one_in(&random, 2);
    soup scene = {0};
    if (has_room)
        soup_add_box(&scene, (vcni_vec){-4, -4, -4}, (vcni_vec){4, 4, 4}, !is_clockwise);
    vcni_vec centers[CUBES];
    for (int i = 0; i < CUBES; i++) {
        vcni_vec at = random_vec_within(&random, 3);
        centers[i] = (vcni_vec){round(at.x), round(at.y), round(at.z)};
        vcni_vec reach = {1, 1, 1};
        soup_add_box(&scene, vcni_sub(centers[i], reach), vcni_add(centers[i], reach), is_clockwise);
    }
    vcn_bsp_data data = soup_data(&scene);
    data.winding = is_clockwise ? VCN_WINDING_CLOCKWISE : VCN_WINDING_COUNTER_CLOCKWISE;
    vcn_bsp *bsp;
    require_ok(vcn_bsp_create(&data, &ALL_OPTIONS[seed % COUNT_OF(ALL_OPTIONS)], &bsp, NULL));

    float points[POINTS][3];
    bool expected[POINTS];
    bool found[POINTS];
    for (int i = 0; i < POINTS; i++) {
        vcni_vec at = random_vec_within(&random, 5);
        vcni_vec_store(points[i], i % 2 ? (vcni_vec){round(at.x), round(at.y), round(at.z)} : at);
        at = vcni_vec_of(points[i]);
        expected[i] = has_room && !is_in_box(at, (vcni_vec){0}, nextafter(4, 0));
        for (int k = 0; k < CUBES; k++)
            expected[i] |= is_in_box(at, centers[k], 1);
        bool is_solid;
        require_ok(vcn_bsp_contains(bsp, points[i], &is_solid));
        require(is_solid == expected[i]);
    }
    vcn_batch *batch;
    require_ok(vcn_batch_create(NULL, &batch, NULL));
    require_ok(vcn_bsp_contains_batch(bsp, points[0], 0, POINTS, found, batch, NULL));
    require(same_bytes(found, expected, sizeof found));
    vcn_batch_destroy(batch);
    vcn_bsp_destroy(bsp);
    soup_free(&scene);
}

TEST(solid_space_is_right_with_any_options) {
    run_rounds(12, play_solid_space);
}

static bool count_axis_plane(void *context, const vcn_bsp_node *node) {
    const double *normal = node->plane.normal;
    require(normal[0] + normal[1] + normal[2] == 1 && node->depth < 2);
    ((size_t *)context)[node->depth + node->is_in_front_of_parent]++;
    return node->depth < 1;
}

TEST(a_walk_sees_the_planes_and_can_skip) {
    soup scene = {0};
    soup_add_ball(&scene, 10, 0);
    vcn_bsp *bsp = soup_build(&scene, &(vcn_bsp_options){.planes = VCN_BSP_PLANES_AXES});
    size_t visits[3] = {0};
    vcn_bsp_walk(bsp, count_axis_plane, visits);
    require(visits[0] == 1 && visits[1] == 1 && visits[2] == 1);
    vcn_bsp_destroy(bsp);
    soup_free(&scene);
}

TEST(classifying_measures_the_tolerance_in_units_of_length) {
    static const float corners[] = {0, 0, 1, 1, 0, 2, 0, 1, 3};
    static const struct {
        double level;
        float tolerance;
        vcn_placement expected;
    } cases[] = {{1, 0, VCN_PLACEMENT_FRONT},
                 {3, 0, VCN_PLACEMENT_BEHIND},
                 {2, 0.5F, VCN_PLACEMENT_SPANNING},
                 {2, 1, VCN_PLACEMENT_COINCIDENT}};
    vcn_placement placement;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        vcn_plane plane = {{0, 0, 0x1p600}, -0x1p600 * cases[i].level};
        require_ok(vcn_plane_classify(&plane, corners, 3, cases[i].tolerance, &placement));
        require(placement == cases[i].expected);
    }
    require(vcn_plane_classify(&(vcn_plane){0}, corners, 3, 0, &placement) == VCN_ERROR_GEOMETRY);
    require(vcn_plane_classify(&(vcn_plane){{1, 0, 0}, 0}, corners, 3, NAN, &placement) ==
            VCN_ERROR_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(crossing_triangles_keep_area_and_texture_and_are_ordered_at_any_scale),
        cmocka_unit_test(cuts_that_meet_on_an_axis_leave_no_crumbs),
        cmocka_unit_test(curved_meshes_give_shallow_trees_with_any_planes),
        cmocka_unit_test(a_far_tilted_prism_of_5000_sides_loses_no_area),
        cmocka_unit_test(a_box_is_painted_after_the_long_floor_under_it),
        cmocka_unit_test(planks_that_each_lie_over_the_next_are_split),
        cmocka_unit_test(only_flat_convex_polygons_with_a_linear_texture_stay_whole),
        cmocka_unit_test(frusta_filters_and_batches_keep_the_order_and_all_that_shows),
        cmocka_unit_test(solid_space_is_right_with_any_options),
        cmocka_unit_test(a_walk_sees_the_planes_and_can_skip),
        cmocka_unit_test(classifying_measures_the_tolerance_in_units_of_length),
    };
    return RUN_TESTS(tests);
}
