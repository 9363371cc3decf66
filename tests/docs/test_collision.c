// Runs the fragments of docs/collision.md.
#include <stdlib.h>
#include <string.h>

#include "support/test.h"

TEST(a_hull_is_made_from_a_vertex_buffer_and_placed) {
    const struct {
        float position[3], uv[2];
    } vertices[] = {
        {.position = {0, 0, 0}}, {.position = {1, 0, 0}}, {.position = {0, 1, 0}}, {.position = {0, 0, 1}}};
    const size_t vertex_count = 4;
    const float position[] = {10, 0, 0}, rotation[] = {0, 0, 1, 0};
    vcn_error error;
#include "collision/hulls.inc"
    vcn_shape point = vcn_shape_ball((float[]){7, 0, 0}, 0);
    vcn_separation gap;
    require_ok(vcn_shape_distance(&rock, &point, 100, &gap));
    require(gap.distance == 2);
    vcn_hull_destroy(hull);
}

TEST(a_hull_with_fewer_corners_and_its_deviation_holds_every_point) {
    vcn_mesh *sphere;
    require_ok(vcn_mesh_create_sphere(NULL, 16, NULL, &sphere, NULL));
    const float *points = vcn_mesh_get_data(sphere).positions;
    const size_t point_count = vcn_mesh_get_data(sphere).vertex_count;
    vcn_error error;
#include "collision/fewer-corners.inc"
    require(vcn_hull_get_data(hull).vertex_count == 32);
    for (size_t i = 0; i < point_count; i++) {
        vcn_shape point = vcn_shape_ball(points + 3 * i, 0);
        bool overlaps;
        require(vcn_shape_overlap(&rock, &point, &overlaps) == VCN_OK && overlaps);
    }
    vcn_hull_destroy(hull);
    vcn_mesh_destroy(sphere);
}

TEST(planes_are_solid_behind_their_normals) {
    vcn_scene *scene;
    require_ok(vcn_scene_create(NULL, &scene, NULL));
    const uint32_t ids[] = {1, 2};
#include "collision/planes.inc"
    require_ok(vcn_scene_flush(scene, NULL));
    vcn_shape beyond = vcn_shape_ball((float[]){500, 2, 0}, 1);
    uint32_t found[2];
    size_t count;
    require_ok(vcn_scene_overlap(scene, &beyond, NULL, found, 2, &count));
    require(count == 1 && found[0] == 2);
    vcn_scene_destroy(scene);
}

TEST(a_bolt_near_a_plate_is_within_the_clearance) {
    vcn_mesh *cube;
    require_ok(vcn_mesh_create_cube(NULL, NULL, &cube, NULL));
    const vcn_transform above = vcn_transform_make((float[]){0, 1.25F, 0}, NULL, NULL);
    const vcn_shape bolt = vcn_shape_mesh(cube, &above), plate = vcn_shape_mesh(cube, NULL);
#include "collision/mesh-against-mesh.inc"
    require(strcmp(kind, "near") == 0 && clash.distance == 0.25F);
    vcn_mesh_destroy(cube);
}

static bool playing = true;

static void on_contact(uint32_t a, uint32_t b) {
    require(a == 0 && b == 1);
    playing = false;
}

TEST(a_scene_reports_the_shape_that_moved_into_another) {
    const vcn_shape balls[] = {vcn_shape_ball((float[]){0, 0, 0}, 1), vcn_shape_ball((float[]){9, 0, 0}, 1)};
    vcn_scene *scene;
    require_ok(vcn_scene_create(NULL, &scene, NULL));
    require_ok(vcn_scene_add(scene, NULL, balls, 2, NULL, NULL));
    const uint32_t ids[] = {1};
    const vcn_transform transforms[] = {vcn_transform_make((float[]){2, 0, 0}, NULL, NULL)};
    const size_t count = 1;
#include "collision/scenes.inc"
    require(!playing);
    vcn_scene_destroy(scene);
}

TEST(sensors_and_excluded_pairs_give_no_manifolds) {
    const uint32_t upper_arm = 0, forearm = 1, hand = 2, door_id = 3;
    const vcn_shape doorway = vcn_shape_ball(NULL, 1), limbs[] = {doorway, doorway, doorway};
    vcn_scene *scene;
    require_ok(vcn_scene_create(&(vcn_scene_options){.keeps_manifolds = true}, &scene, NULL));
    require_ok(vcn_scene_add(scene, NULL, limbs, 3, NULL, NULL));
#include "collision/excluded-pairs.inc"
#include "collision/sensors.inc"
    require_ok(vcn_scene_update(scene, NULL));
    vcn_manifolds manifolds = vcn_scene_manifolds(scene);
    require(vcn_scene_pairs(scene).count == 4);
    require(manifolds.count == 1 && manifolds.items->a == upper_arm && manifolds.items->b == hand);
    vcn_scene_destroy(scene);
}

static bool name_of_asset(void *assets, vcn_shape_kind kind, const void *geometry, uint64_t *name) {
    *name = 42;
    return kind == VCN_SHAPE_MESH && geometry == assets;
}

static const void *find_asset(void *assets, vcn_shape_kind kind, uint64_t name) {
    return kind == VCN_SHAPE_MESH && name == 42 ? assets : NULL;
}

TEST(a_scene_is_saved_and_loaded) {
    vcn_mesh *assets;
    require_ok(vcn_mesh_create_cube(NULL, NULL, &assets, NULL));
    const vcn_shape cube = vcn_shape_mesh(assets, NULL);
    vcn_scene *scene;
    require_ok(vcn_scene_create(NULL, &scene, NULL));
    require_ok(vcn_scene_add(scene, NULL, &cube, 1, NULL, NULL));
#include "collision/saving-and-rollback.inc"
    require(vcn_scene_hash(loaded, &names) == vcn_scene_hash(scene, &names));
    vcn_scene_destroy(loaded);
    vcn_scene_destroy(scene);
    vcn_mesh_destroy(assets);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hull_is_made_from_a_vertex_buffer_and_placed),
        cmocka_unit_test(a_hull_with_fewer_corners_and_its_deviation_holds_every_point),
        cmocka_unit_test(planes_are_solid_behind_their_normals),
        cmocka_unit_test(a_bolt_near_a_plate_is_within_the_clearance),
        cmocka_unit_test(a_scene_reports_the_shape_that_moved_into_another),
        cmocka_unit_test(sensors_and_excluded_pairs_give_no_manifolds),
        cmocka_unit_test(a_scene_is_saved_and_loaded),
    };
    return RUN_TESTS(tests);
}
