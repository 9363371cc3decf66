// A mesh's area and volume, and the state of its edges.
#include <vicinal/mesh_tools.h>

#include "base/error.h"
#include "base/float_guard.h"
#include "geometry/orientation.h"
#include "mesh/mesh.h"
#include "mesh/tools/topology.h"

// The volume is a sum of pyramids. Their apex lies amid the mesh, so a far-off position costs no digits.
static void measure_triangles(const vcn_mesh *mesh, vcn_mesh_measures *measures) {
    vcn_box bounds;
    if (!vcn_mesh_bounds(mesh, &bounds))
        return;
    vcni_vec apex = vcni_times(vcni_add(vcni_vec_of(bounds.min), vcni_vec_of(bounds.max)), 0.5);
    double areas = 0;
    double volumes = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        vcni_triangle triangle = vcni_mesh_triangle(mesh, i);
        if (!vcni_triangle_has_area(&triangle)) {
            measures->degenerate_count++;
            continue;
        }
        vcni_vec normal = vcni_triangle_normal(&triangle);
        areas += vcni_length(normal);
        volumes += vcni_dot(normal, vcni_sub(vcni_vec_of(triangle.corners[0]), apex));
    }
    measures->area = areas / 2;
    measures->volume = (mesh->winding == VCN_WINDING_CLOCKWISE ? 0 - volumes : volumes) / 6;
}

static void classify_edges(const vcni_edges *edges, vcn_mesh_measures *measures) {
    for (uint32_t edge = 0; edge < edges->count; edge++) {
        int balance = 0;
        for (uint32_t use = edges->starts[edge]; use < edges->starts[edge + 1]; use++)
            balance += vcni_half_direction(edges, edges->uses[use]);
        uint32_t degree = vcni_edge_degree(edges, edge);
        measures->open_edge_count += degree % 2;
        measures->miswound_edge_count += degree % 2 == 0 && balance != 0;
        measures->branching_edge_count += degree > 2;
    }
    measures->is_closed = edges->count > 0 && measures->open_edge_count == 0;
    measures->is_consistently_wound = measures->miswound_edge_count == 0;
}

static void measure_topology(const vcn_mesh *mesh, vcni_scratch *scratch, vcn_mesh_measures *measures) {
    const uint32_t *welded =
        vcni_weld_to_first(scratch, (const float *)mesh->positions, mesh->vertex_count, 0);
    bool *is_used = vcni_scratch_take(scratch, mesh->vertex_count, sizeof *is_used);
    uint32_t *vertices = vcni_scratch_take(scratch, 3 * mesh->triangle_count, sizeof *vertices);
    if (!vertices)
        return;
    for (size_t half = 0; half < 3 * mesh->triangle_count; half++) {
        vertices[half] = welded[mesh->indices[half / 3][half % 3]];
        measures->position_count += !is_used[vertices[half]];
        is_used[vertices[half]] = true;
    }
    vcni_edges edges;
    if (!vcni_find_edges(scratch, vertices, mesh->triangle_count, mesh->vertex_count, NULL, &edges))
        return;
    classify_edges(&edges, measures);
    const uint32_t *components = vcni_find_components(scratch, &edges, mesh->triangle_count);
    for (size_t i = 0; components && i < mesh->triangle_count; i++)
        measures->component_count += components[i] == i && edges.edge_of[3 * i] != VCNI_NONE;
}

vcn_status vcn_mesh_measure(const vcn_mesh *mesh, vcn_mesh_measures *measures, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_mesh_measure(mesh, measures, error));
    if (!mesh)
        return vcni_fail_null(error, "mesh");
    if (!measures)
        return vcni_fail_null(error, "measures");
    // Counted apart, as other threads may be reading the mesh.
    vcni_scratch scratch = {.memory = {.allocator = mesh->tree.memory.allocator}};
    vcn_mesh_measures found = {.is_consistently_wound = true};
    if (mesh->triangle_count)
        measure_topology(mesh, &scratch, &found);
    vcni_scratch_rewind(&scratch, NULL);
    if (scratch.has_failed)
        return vcni_fail_memory(error);
    measure_triangles(mesh, &found);
    *measures = found;
    return VCN_OK;
}
