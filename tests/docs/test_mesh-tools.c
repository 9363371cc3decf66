// Runs the fragments of docs/mesh-tools.md.
#include "support/test.h"

TEST(polygons_become_welded_triangles) {
    // A square, and a triangle on a slightly different copy of one of its edges.
    float positions[] = {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 1, 1, 1e-6F, 1, 0, 1e-6F, 2, 0, 0};
    const uint32_t polygon_indices[] = {0, 1, 2, 3, 4, 5, 6}, corner_counts[] = {4, 3};
    const size_t polygon_count = 2, corner_total = 7;
    size_t vertex_count = 7;
    uint32_t indices[9], remap[7];
    vcn_error error;
#include "mesh-tools/from-polygons-to-triangles.inc"
    vcn_mesh_data data = {.positions = positions,
                          .vertex_count = vertex_count,
                          .indices = indices,
                          .triangle_count = triangle_count};
    vcn_mesh *mesh;
    vcn_mesh_measures measures;
    require_ok(vcn_mesh_create(&data, NULL, &mesh, NULL));
    require_ok(vcn_mesh_measure(mesh, &measures, NULL));
    require(vertex_count == 5 && measures.area == 1.5 && measures.open_edge_count == 5);
    vcn_mesh_destroy(mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(polygons_become_welded_triangles),
    };
    return RUN_TESTS(tests);
}
