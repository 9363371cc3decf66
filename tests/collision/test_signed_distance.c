// Signed distances against brute force over triangles, and depths against the moves that they promise.
#include <math.h>
#include <stdio.h>

#include "support/collision/assorted.h"
#include "support/collision/gap_oracle.h"
#include "support/test.h"

static const float HALF[3] = {0.5F, 0.5F, 0.5F};
static const float ORIGIN[3] = {0, 0, 0};

static vcn_proximity measure(vcn_shape a, vcn_shape b) {
    vcn_proximity found;
    require_ok(vcn_shape_signed_distance(&a, &b, INFINITY, &found));
    return found;
}

static double plain_distance(vcn_shape a, vcn_shape b) {
    vcn_separation found;
    require_ok(vcn_shape_distance(&a, &b, INFINITY, &found));
    return found.distance;
}

static vcn_shape moved_along(vcn_shape placed, const float normal[3], double length) {
    return moved_by(placed, normal[0] * length, normal[1] * length, normal[2] * length);
}

static double least_of_all_pairs(vcn_shape a, vcn_shape b) {
    double least = INFINITY;
    for (size_t i = 0; i < body_count(&a); i++) {
        convex_body first = body_of(&a, i);
        for (size_t j = 0; j < body_count(&b); j++) {
            convex_body second = body_of(&b, j);
            least = fmin(least, signed_distance(&first, &second));
        }
    }
    return least;
}

static vcn_shape draw_polyhedron(shape_store *store, transform_kind placing, rng *random) {
    vcn_shape_kind kind = (vcn_shape_kind)random_below(random, VCN_SHAPE_MESH + 1);
    return with_small_hull(draw_placed(store, kind, placing, 1.5, random), store, random);
}

static void play_brute_force(uint64_t seed) {
    rng random = {seed};
    shape_store store = {0};
    transform_kind placing = (transform_kind)(seed % TRANSFORM_KIND_COUNT);
    vcn_shape a = draw_polyhedron(&store, placing, &random);
    vcn_shape b = draw_polyhedron(&store, placing, &random);
    vcn_proximity found = measure(a, b);
    double least = least_of_all_pairs(a, b);
    set_context(CONTEXT_QUERY, "kinds %d and %d at %g, and %g by brute force", a.kind, b.kind, found.distance,
                least);
    bool has_mesh = a.kind == VCN_SHAPE_MESH || b.kind == VCN_SHAPE_MESH;
    // Flat shapes in one plane, which only the lattice gives, have their depth within it.
    if (found.distance > 0 || (!has_mesh && placing != TRANSFORM_LATTICE))
        require(fabs(found.distance - least) < 1e-5);
    else
        require(found.distance <= least + 1e-5 &&
                least_of_all_pairs(moved_along(a, found.normal, -found.distance), b) > -1e-5);
    shape_store_free(&store);
}

TEST(distances_and_convex_depths_match_brute_force) {
    run_rounds(300, play_brute_force);
}

static void play_promises(uint64_t seed) {
    rng random = {seed};
    assortment owner = {0};
    transform_kind placing = (transform_kind)(seed % TRANSFORM_KIND_COUNT);
    float scale = (float[]){1, 1, 0x1p-30F, 0x1p40F}[random_below(&random, 4)];
    vcn_shape a = scaled_by(draw_assorted(&owner, placing, 2, &random), scale);
    vcn_shape b = scaled_by(draw_assorted(&owner, placing, 1, &random), scale);
    double error = 3e-5 * scale;
    vcn_proximity found = measure(a, b);
    set_context(CONTEXT_QUERY, "kinds %d and %d at %g", a.kind, b.kind, found.distance / scale);
    require(fabs(vcni_length(vcni_vec_of(found.normal)) - 1) < 1e-6);
    vcni_vec span = vcni_sub(vcni_vec_of(found.points[0]), vcni_vec_of(found.points[1]));
    require(vcni_length(vcni_sub(span, vcni_times(vcni_vec_of(found.normal), found.distance))) < error);
    for (int own = 0; own < 2; own++) {
        vcn_shape named = own ? b : a;
        require((found.children[own] != VCN_NO_ID) == (named.kind == VCN_SHAPE_COMPOUND));
        if (named.kind == VCN_SHAPE_COMPOUND)
            require_ok(vcn_compound_get_child(named.compound, found.children[own],
                                              &(own ? &b : &a)->transform, &named));
        require((found.triangles[own] != VCN_NO_ID) ==
                (named.kind == VCN_SHAPE_MESH || named.kind == VCN_SHAPE_HEIGHTFIELD));
        require(plain_distance(vcn_shape_ball(found.points[own], 0), named) < error);
    }
    vcn_shape touching = moved_along(a, found.normal, -found.distance);
    require(plain_distance(touching, b) < error);
    require(placing == TRANSFORM_LATTICE || found.distance > 0 || measure(touching, b).distance > -error);
    if (found.distance > 0) {
        require(fabs(found.distance - plain_distance(a, b)) < error);
        vcn_proximity limited;
        require_ok(vcn_shape_signed_distance(&a, &b, found.distance, &limited));
        require(limited.distance == found.distance);
        require_ok(vcn_shape_signed_distance(&a, &b, found.distance * 0.999F, &limited));
        require(limited.distance == INFINITY);
    }
    assortment_free(&owner);
}

TEST(moving_by_the_distance_makes_any_two_shapes_touch_at_the_witness_points) {
    run_rounds(500, play_promises);
}

static double worst_ratio, ratio_sum, ratio_count;

// The meshes of convex hulls have the depth of those hulls, which is exact.
static void play_convex_meshes(uint64_t seed) {
    rng random = {seed};
    shape_store store = {0};
    vcn_shape hulls[2], meshes[2];
    for (int own = 0; own < 2; own++) {
        shape cloud = make_cloud(CLOUD_SPHERE, 8 + random_below(&random, 200), &random);
        vcn_transform place = draw_transform(TRANSFORM_UNEVEN, 1.2, &random);
        hulls[own] = vcn_shape_hull(store_hull(&store, &cloud), &place);
        shape_free(&cloud);
        vcn_mesh_data data = vcn_hull_get_data(hulls[own].hull);
        vcn_mesh *mesh;
        require_ok(vcn_mesh_create(&data, NULL, &mesh, NULL));
        meshes[own] = vcn_shape_mesh(mesh, &place);
    }
    double exact = measure(hulls[0], hulls[1]).distance;
    double found = measure(seed % 3 ? meshes[0] : hulls[0], meshes[1]).distance;
    require(found <= exact + 1e-5 && found >= exact - 0.5 * fmax(-exact, 0) - 1e-5);
    if (exact < -1e-3) {
        worst_ratio = fmax(worst_ratio, found / exact);
        ratio_sum += found / exact;
        ratio_count++;
    }
    for (int own = 0; own < 2; own++)
        vcn_mesh_destroy((vcn_mesh *)meshes[own].mesh);
    shape_store_free(&store);
}

TEST(the_depth_of_convex_meshes_is_nearly_always_the_shortest_move) {
    run_rounds(150, play_convex_meshes);
    printf("depth / shortest move: mean %.4f, worst %.3f\n", ratio_sum / fmax(ratio_count, 1), worst_ratio);
    require(ratio_sum <= 1.02 * ratio_count || ratio_count < 20);
}

static void require_way_out(vcn_proximity found, double depth, double x, double y, double z) {
    set_context(CONTEXT_QUERY, "%g along %g %g %g, for %g along %g %g %g", -found.distance, found.normal[0],
                found.normal[1], found.normal[2], depth, x, y, z);
    require(fabs(found.distance + depth) < 1e-5);
    require(vcni_dot(vcni_vec_of(found.normal), vcni_unit((vcni_vec){x, y, z})) > 1 - 1e-5);
}

TEST(a_mesh_leaves_a_floor_or_a_corner_the_short_way_whatever_its_triangles) {
    assortment owner = {0};
    for (int cells = 1; cells < 30; cells *= 5) {
        vcn_shape cube = mesh_box(&owner, HALF, cells, (float[]){0.1F, 0.3F, 0.2F});
        require_way_out(measure(cube, mesh_floor(&owner, 3, 31 - cells)), 0.2, 0, 1, 0);
        require_way_out(measure(mesh_floor(&owner, 3, cells), cube), 0.2, 0, -1, 0);
        require_way_out(measure(moved_by(cube, 0, 0.875, 0), cube), 0.125, 0, 1, 0);
        require_way_out(measure(moved_by(cube, 0, 1, 0), cube), 0, 0, 1, 0);

        // The wall faces away, which must not matter.
        shape corner = {0};
        add_sheet(&corner, (double[]){-0.3, 0, -4}, (double[]){0, 0, 8}, (double[]){8, 0, 0}, cells);
        add_sheet(&corner, (double[]){-0.3, 0, -4}, (double[]){0, 0, 8}, (double[]){0, 8, 0}, cells);
        vcn_shape walls = mesh_of(&owner, &corner);
        require_way_out(measure(cube, walls), hypot(0.1, 0.2), 0.1, 0.2, 0);
        require_way_out(measure(moved_by(vcn_shape_box(HALF, NULL), 0.1, 0.3, 0.2), walls), hypot(0.1, 0.2),
                        0.1, 0.2, 0);
    }
    assortment_free(&owner);
}

TEST(a_closed_mesh_is_solid_unless_it_faces_in) {
    assortment owner = {0};
    vcn_shape block = mesh_box(&owner, (float[]){4, 4, 4}, 3, ORIGIN);
    for (int i = 0; i < 4; i++) {
        float y = 1 + 1.1F * (float)i;
        vcn_shape ball = vcn_shape_ball((float[]){0.2F, y, 0.1F}, 0.5F);
        vcn_shape cube = mesh_box(&owner, HALF, 2, (float[]){0.2F, y, 0.1F});
        require_way_out(measure(ball, block), 4.5 - y, 0, 1, 0);
        require_way_out(measure(cube, block), 4.5 - y, 0, 1, 0);
        require_way_out(measure(block, cube), 4.5 - y, 0, -1, 0);
        vcn_proximity near;
        require_ok(vcn_shape_signed_distance(&ball, &block, 0, &near));
        require_way_out(near, 4.5 - y, 0, 1, 0);
    }
    vcn_shape room = mesh_box(&owner, (float[]){-4, -4, -4}, 3, ORIGIN);
    require_way_out(measure(vcn_shape_ball((float[]){0, 1, 0}, 0.5F), room), -2.5, 0, -1, 0);
    assortment_free(&owner);
}

TEST(any_piece_of_a_mesh_may_be_the_one_inside) {
    assortment owner = {0};
    vcn_shape block = mesh_box(&owner, (float[]){1, 1, 1}, 3, ORIGIN);
    for (int inside = 0; inside <= 20; inside++) {
        shape pieces = {0};
        for (int i = 0; i < 20; i++)
            add_sheet(&pieces, (double[]){0.08 * i - 0.8, i == inside ? 0.9 : 1.05, 0},
                      (double[]){0.05, 0, 0}, (double[]){0, 0, 0.05}, 3);
        require_way_out(measure(mesh_of(&owner, &pieces), block), inside < 20 ? 0.1 : -0.05, 0, 1, 0);
    }
    assortment_free(&owner);
}

TEST(the_way_out_of_a_floor_of_boxes_is_not_along_their_seams) {
    vcn_shape tiles[100];
    for (int i = 0; i < 100; i++) {
        int row = i / 10;
        tiles[i] = moved_by(vcn_shape_box(HALF, NULL), i % 10 + 0.5, -0.5, row + 0.5);
    }
    vcn_compound *compound;
    require_ok(vcn_compound_create(tiles, COUNT_OF(tiles), NULL, &compound, NULL));
    vcn_shape floor = vcn_shape_compound(compound, NULL);
    rng random = {3};
    for (int i = 0; i < 200; i++) {
        double x = random_between(&random, 4.8, 5.2), z = random_between(&random, 4, 5);
        double y = random_between(&random, -0.49, 0);
        vcn_shape probe = moved_by(
            i % 2 ? vcn_shape_ball(NULL, 0.1F) : vcn_shape_box((float[]){0.1F, 0.1F, 0.1F}, NULL), x, y, z);
        require_way_out(measure(probe, floor), 0.1 - y, 0, 1, 0);
        require_way_out(measure(floor, probe), 0.1 - y, 0, -1, 0);
    }
    vcn_compound_destroy(compound);
}

TEST(a_peg_that_fits_its_hole_exactly_only_touches) {
    assortment owner = {0};
    vcn_shape sleeve = mesh_box(&owner, (float[]){-0.5F, -3, -0.5F}, 2, ORIGIN);
    require(measure(mesh_box(&owner, HALF, 1, ORIGIN), sleeve).distance == 0);
    require(measure(vcn_shape_box(HALF, NULL), sleeve).distance == 0);
    assortment_free(&owner);
}

static void play_scene(uint64_t seed) {
    enum { SHAPES = 30, QUERIES = 4 };
    rng random = {seed};
    assortment owner = {0};
    vcn_shape shapes[SHAPES], queries[QUERIES];
    vcn_body_options options[SHAPES] = {{0}};
    for (size_t i = 0; i < SHAPES; i++) {
        shapes[i] = i % 5 == 4 ? shapes[i - 2] : draw_assorted(&owner, TRANSFORM_RIGID, 8, &random);
        options[i].group = (uint32_t)i % 7;
    }
    for (size_t q = 0; q < QUERIES; q++)
        queries[q] = draw_assorted(&owner, TRANSFORM_MIRRORED, 8, &random);
    vcn_scene *scene;
    vcn_batch *batch;
    require_ok(vcn_scene_create(NULL, &scene, NULL));
    require_ok(vcn_batch_create(NULL, &batch, NULL));
    require_ok(vcn_scene_add_each(scene, NULL, shapes, SHAPES, options, NULL));
    require_ok(vcn_scene_flush(scene, NULL));
    vcn_filter filter = {.skip_group = 3};
    float limit = seed % 2 ? INFINITY : 3;
    size_t most = 1 + random_below(&random, 8);
    require_ok(
        vcn_scene_signed_distance_batch(scene, queries, QUERIES, limit, &filter, 1, most, batch, NULL));
    vcn_proximity_lists lists = vcn_batch_proximities(batch);
    for (size_t q = 0; q < QUERIES; q++) {
        vcn_proximity all[SHAPES], found[8];
        size_t count;
        require_ok(vcn_scene_signed_distance(scene, &queries[q], limit, &filter, found, most, &count));
        require(count == lists.offsets[q + 1] - lists.offsets[q]);
        require(same_bytes(found, lists.items + lists.offsets[q], count * sizeof *found));
        for (uint32_t id = 0; id < SHAPES; id++) {
            require_ok(vcn_shape_signed_distance(&queries[q], &shapes[id], limit, &all[id]));
            all[id].id = id;
            all[id].distance = options[id].group == 3 ? INFINITY : all[id].distance;
        }
        for (size_t i = 0; i < most; i++) {
            vcn_proximity *least = all;
            for (size_t id = 0; id < SHAPES; id++)
                least = all[id].distance < least->distance ? &all[id] : least;
            require(i < count ? same_bytes(least, &found[i], sizeof *least) : least->distance == INFINITY);
            least->distance = INFINITY;
        }
    }
    vcn_proximity batched[QUERIES];
    require_ok(
        vcn_shape_signed_distance_batch(queries, QUERIES, shapes, QUERIES, INFINITY, batched, batch, NULL));
    for (size_t q = 0; q < QUERIES; q++) {
        vcn_proximity single = measure(queries[q], shapes[q]);
        require(same_bytes(&single, &batched[q], sizeof single));
    }
    vcn_batch_destroy(batch);
    vcn_scene_destroy(scene);
    assortment_free(&owner);
}

TEST(a_scene_gives_its_nearest_shapes_in_order_and_batches_give_the_same) {
    run_rounds(20, play_scene);
}

TEST(bad_queries_are_refused_by_position) {
    vcn_shape shapes[2] = {vcn_shape_ball(ORIGIN, 1), vcn_shape_ball(ORIGIN, NAN)};
    vcn_proximity found[2];
    vcn_scene *scene;
    vcn_batch *batch;
    vcn_error error;
    size_t count;
    require_ok(vcn_scene_create(NULL, &scene, NULL));
    require_ok(vcn_batch_create(NULL, &batch, NULL));
    require(vcn_shape_signed_distance(shapes, shapes + 1, 1, found) == VCN_ERROR_GEOMETRY);
    require(vcn_shape_signed_distance(shapes, shapes, NAN, found) == VCN_ERROR_GEOMETRY);
    require(vcn_shape_signed_distance(shapes, shapes, 1, NULL) == VCN_ERROR_ARGUMENT);
    require(vcn_scene_signed_distance(scene, shapes, -1, NULL, found, 1, &count) == VCN_ERROR_GEOMETRY);
    require(vcn_scene_signed_distance(scene, shapes, 1, NULL, NULL, 1, &count) == VCN_ERROR_ARGUMENT);
    require(vcn_scene_signed_distance(scene, shapes, 1, NULL, found, 1, &count) == VCN_OK && count == 0);
    require_error(vcn_shape_signed_distance_batch(shapes, 2, shapes, 1, 1, found, batch, &error), &error,
                  VCN_ERROR_GEOMETRY, 1);
    require_error(vcn_scene_signed_distance_batch(scene, shapes, 2, 1, NULL, 0, 1, batch, &error), &error,
                  VCN_ERROR_GEOMETRY, 1);
    vcn_batch_destroy(batch);
    vcn_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(distances_and_convex_depths_match_brute_force),
        cmocka_unit_test(moving_by_the_distance_makes_any_two_shapes_touch_at_the_witness_points),
        cmocka_unit_test(the_depth_of_convex_meshes_is_nearly_always_the_shortest_move),
        cmocka_unit_test(a_mesh_leaves_a_floor_or_a_corner_the_short_way_whatever_its_triangles),
        cmocka_unit_test(a_closed_mesh_is_solid_unless_it_faces_in),
        cmocka_unit_test(any_piece_of_a_mesh_may_be_the_one_inside),
        cmocka_unit_test(the_way_out_of_a_floor_of_boxes_is_not_along_their_seams),
        cmocka_unit_test(a_peg_that_fits_its_hole_exactly_only_touches),
        cmocka_unit_test(a_scene_gives_its_nearest_shapes_in_order_and_batches_give_the_same),
        cmocka_unit_test(bad_queries_are_refused_by_position),
    };
    return RUN_TESTS(tests);
}
