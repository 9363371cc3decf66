// Runs the fragments of docs/shapes.md.
#include "support/test.h"

TEST(a_hull_is_made_from_a_vertex_buffer_and_placed) {
    const struct {
        float position[3], uv[2];
    } vertices[] = {
        {.position = {0, 0, 0}}, {.position = {1, 0, 0}}, {.position = {0, 1, 0}}, {.position = {0, 0, 1}}};
    const size_t vertex_count = 4;
    const float position[] = {10, 0, 0}, rotation[] = {0, 0, 1, 0};
    vcn_error error;
#include "shapes/hulls.inc"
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
#include "shapes/fewer-corners.inc"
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
#include "shapes/planes.inc"
    require_ok(vcn_scene_flush(scene, NULL));
    vcn_shape beyond = vcn_shape_ball((float[]){500, 2, 0}, 1);
    uint32_t found[2];
    size_t count;
    require_ok(vcn_scene_overlap(scene, &beyond, NULL, found, 2, &count));
    require(count == 1 && found[0] == 2);
    vcn_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hull_is_made_from_a_vertex_buffer_and_placed),
        cmocka_unit_test(a_hull_with_fewer_corners_and_its_deviation_holds_every_point),
        cmocka_unit_test(planes_are_solid_behind_their_normals),
    };
    return RUN_TESTS(tests);
}
