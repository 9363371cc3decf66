// Creates, refits and destroys meshes.
#include "mesh/mesh.h"

#include "base/error.h"
#include "base/float_guard.h"
#include "geometry/orientation.h"
#include "mesh/data.h"
#include "mesh/kernels.h"

// Vector loads read past the last position.
enum { SPARE_VERTICES = 1 };

vcn_status vcni_mesh_allocate(const vcn_mesh_data *data, const vcn_bvh_options *options, vcn_mesh **mesh,
                              vcn_error *error) {
    *mesh = NULL;
    vcn_mesh made = {.vertex_count = data->vertex_count,
                     .triangle_count = data->triangle_count,
                     .has_corner_uvs = data->uvs && data->has_corner_uvs,
                     .winding = data->winding};
    if (vcni_hierarchy_init(&made.tree, options, error))
        return VCN_ERROR_ARGUMENT;
    if (made.triangle_count > VCN_BVH_MAX_ITEMS || made.vertex_count > VCN_MESH_MAX_VERTICES)
        return vcni_fail(error, VCN_ERROR_LIMIT, 0,
                         "A mesh has at most %d triangles and %d vertices, not %zu and %zu.",
                         VCN_BVH_MAX_ITEMS, VCN_MESH_MAX_VERTICES, made.triangle_count, made.vertex_count);
    made.kernels = VCNI_KERNELS_WITH_AVX512(mesh_kernels, made.tree.simd);
    vcn_mesh *allocated = vcni_allocate(&made.tree.memory, sizeof made);
    if (!allocated)
        return vcni_fail_memory(error);
    *allocated = made;
    vcni_memory *memory = &allocated->tree.memory;
    if (!VCNI_ALLOCATE(memory, &allocated->positions, made.vertex_count + SPARE_VERTICES) ||
        !VCNI_ALLOCATE(memory, &allocated->indices, made.triangle_count) ||
        (data->uvs && !VCNI_ALLOCATE(memory, &allocated->uvs, vcni_mesh_uv_count(&made)))) {
        vcn_mesh_destroy(allocated);
        return vcni_fail_memory(error);
    }
    memset(allocated->positions + made.vertex_count, 0, SPARE_VERTICES * sizeof *made.positions);
    *mesh = allocated;
    return VCN_OK;
}

void vcn_mesh_destroy(vcn_mesh *mesh) {
    if (!mesh)
        return;
    vcni_memory *memory = &mesh->tree.memory;
    VCNI_RELEASE(memory, mesh->leaves, mesh->tree.leaf_count);
    VCNI_RELEASE(memory, mesh->moments, mesh->tree.node_count);
    VCNI_RELEASE(memory, mesh->positions, mesh->vertex_count + SPARE_VERTICES);
    VCNI_RELEASE(memory, mesh->indices, mesh->triangle_count);
    VCNI_RELEASE(memory, mesh->uvs, vcni_mesh_uv_count(mesh));
    vcni_hierarchy_release(&mesh->tree);
    vcni_release(memory, mesh, sizeof *mesh);
}

static void get_triangle_boxes(const void *owner, size_t first, size_t count, vcn_box *boxes) {
    for (size_t i = 0; i < count; i++) {
        vcni_triangle triangle = vcni_mesh_triangle(owner, first + i);
        boxes[i] = vcni_triangle_box(&triangle);
    }
}

static void find_flatness(vcn_mesh *mesh) {
    mesh->flat_axes = 0;
    for (int axis = 0; axis < 3 && mesh->triangle_count; axis++)
        mesh->flat_axes |= (uint8_t)((mesh->tree.bounds.min[axis] == mesh->tree.bounds.max[axis]) << axis);
    mesh->is_wire = mesh->flat_axes != 0;
    for (size_t i = 0; mesh->is_wire && i < mesh->triangle_count; i++) {
        vcni_triangle triangle = vcni_mesh_triangle(mesh, i);
        mesh->is_wire = !vcni_triangle_has_area(&triangle);
    }
}

static void fit_to_positions(vcn_mesh *mesh) {
    vcni_hierarchy_refit(&mesh->tree, mesh->kernels->fill_leaf, mesh);
    mesh->kernels->gather_moments(mesh);
    find_flatness(mesh);
    mesh->extent = 0;
    for (int axis = 0; axis < 3; axis++)
        mesh->extent =
            vcni_max(vcni_max(-mesh->tree.bounds.min[axis], mesh->tree.bounds.max[axis]), mesh->extent);
}

bool vcni_mesh_finish(vcn_mesh *mesh, vcn_builder builder) {
    if (!mesh->tree.node_count &&
        !vcni_hierarchy_build(&mesh->tree, builder, mesh->triangle_count, get_triangle_boxes, mesh))
        return false;
    if (!VCNI_ALLOCATE(&mesh->tree.memory, &mesh->leaves, mesh->tree.leaf_count) ||
        !VCNI_ALLOCATE(&mesh->tree.memory, &mesh->moments, mesh->tree.node_count))
        return false;
    for (size_t node = 0; node < mesh->tree.node_count; node++)
        mesh->moments[node] = (vcni_moments){0};
    fit_to_positions(mesh);
    return true;
}

vcn_status vcn_mesh_create(const vcn_mesh_data *data, const vcn_bvh_options *options, vcn_mesh **mesh,
                           vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_mesh_create(data, options, mesh, error));
    if (!mesh)
        return vcni_fail_null(error, "mesh");
    *mesh = NULL;
    if (!data)
        return vcni_fail_null(error, "data");
    if (vcni_check_mesh_layout(data, error))
        return VCN_ERROR_ARGUMENT;
    vcn_mesh *made;
    vcn_status status = vcni_mesh_allocate(data, options, &made, error);
    if (status != VCN_OK)
        return status;
    vcni_mesh_copy_data(made, data);
    status = vcni_mesh_check(made, error);
    if (status == VCN_OK && !vcni_mesh_finish(made, options ? options->builder : VCN_BUILDER_SAH))
        status = vcni_fail_memory(error);
    if (status == VCN_OK)
        *mesh = made;
    else
        vcn_mesh_destroy(made);
    return status;
}

vcn_status vcn_mesh_refit(vcn_mesh *mesh, const float *positions, size_t stride, size_t vertex_count,
                          vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_mesh_refit(mesh, positions, stride, vertex_count, error));
    if (!mesh)
        return vcni_fail_null(error, "mesh");
    if (vertex_count != mesh->vertex_count)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0, "The mesh has %zu vertices, not %zu.",
                         mesh->vertex_count, vertex_count);
    vcn_status status = vcni_check_positions(positions, &stride, vertex_count, error);
    if (status != VCN_OK)
        return status;
    vcni_mesh_copy_positions(mesh, positions, stride);
    fit_to_positions(mesh);
    return VCN_OK;
}

bool vcn_mesh_bounds(const vcn_mesh *mesh, vcn_box *bounds) {
    VCNI_GUARD_FLOATS(bool, vcn_mesh_bounds(mesh, bounds));
    return mesh && vcni_hierarchy_bounds(&mesh->tree, bounds);
}
