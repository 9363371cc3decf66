// Runs the fragments of docs/meshes.md.
#include <math.h>
#include <stdlib.h>

#include "support/test.h"

static float texture_alpha(const float *texture, const float uv[2]) {
    (void)uv;
    return *texture;
}

#include "meshes/see-through-parts-of-a-mesh.functions.inc"

static const vcn_ray INTO_CUBE = {.origin = {0.25F, 0.5F, -2}, .direction = {0, 0, 1}, .max_t = INFINITY};

static vcn_mesh *create_cube(void) {
    vcn_mesh *cube;
    require_ok(vcn_mesh_create_cube(NULL, NULL, &cube, NULL));
    return cube;
}

TEST(a_vertex_buffer_goes_in_as_it_is) {
    const struct {
        float position[3], uv[2];
    } vertices[] = {{{0, 0, 0}, {0, 0}}, {{1, 0, 0}, {2, 0}}, {{0, 1, 0}, {0, 4}}};
    const uint16_t indices[] = {2, 0, 1};
    const size_t vertex_count = 3, index_count = 3;
#include "meshes/creating-a-mesh.inc"
    vcn_mesh *mesh;
    vcn_surface_hit hit;
    size_t count;
    require_ok(vcn_mesh_create(&data, NULL, &mesh, NULL));
    require_ok(vcn_mesh_cast_ray(mesh, &INTO_CUBE, NULL, &hit, 1, &count));
    require(count == 1 && hit.uv[0] == 0.5F && hit.uv[1] == 2);
    vcn_mesh_destroy(mesh);
}

TEST(only_an_opaque_texture_casts_a_shadow) {
    vcn_mesh *mesh = create_cube();
    const vcn_ray to_light = INTO_CUBE;
    for (int alpha = 0; alpha < 2; alpha++) {
        float leaf_texture[] = {(float)alpha};
        bool is_in_shadow = !alpha;
#include "meshes/see-through-parts-of-a-mesh.inc"
        require(is_in_shadow == alpha);
    }
    vcn_mesh_destroy(mesh);
}

TEST(a_batch_fills_a_depth_buffer) {
    vcn_mesh *mesh = create_cube();
    vcn_pool *pool = NULL;
    const vcn_ray rays[] = {{.origin = {5, 5, 5}}, INTO_CUBE};
    const size_t ray_count = 2;
    float depth[2];
#include "meshes/many-rays.inc"
    require(depth[0] == INFINITY && depth[1] == 2);
    vcn_batch_destroy(batch);
    vcn_mesh_destroy(mesh);
}

TEST(a_saved_mesh_loads) {
    vcn_mesh *mesh = create_cube();
    vcn_error error;
#include "meshes/deforming-and-saving.inc"
    require(vcn_mesh_get_data(copy).triangle_count == 12);
    vcn_mesh_destroy(copy);
    vcn_mesh_destroy(mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_vertex_buffer_goes_in_as_it_is),
        cmocka_unit_test(only_an_opaque_texture_casts_a_shadow),
        cmocka_unit_test(a_batch_fills_a_depth_buffer),
        cmocka_unit_test(a_saved_mesh_loads),
    };
    return RUN_TESTS(tests);
}
