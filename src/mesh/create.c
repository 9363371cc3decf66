// The life of a mesh: checks and copies the caller's arrays, and creates, refits, describes and destroys it.
#include "mesh/create.h"

#include "base/error.h"
#include "base/float_guard.h"
#include "bvh/hierarchy/inspect.h"
#include "bvh/inputs.h"
#include "geometry/orientation.h"
#include "mesh/kernels.h"

static vcn_status check_array(const void *items, size_t count, size_t stride, size_t item_size,
                              const char *name, vcn_error *error) {
    if (!items && count)
        return vcni_fail_null(error, name);
    if (stride && stride < item_size)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0,
                         "The stride of `%s` is %zu, but an item takes %zu bytes.", name, stride, item_size);
    return VCN_OK;
}

static size_t index_size(const vcn_mesh_data *data) {
    return data->index_type == VCN_MESH_INDEX_UINT16 ? sizeof(uint16_t) : sizeof(uint32_t);
}

// Checks the pointers, strides and enums, and reads no array.
static vcn_status check_layout(const vcn_mesh_data *data, vcn_error *error) {
    if (check_array(data->positions, data->vertex_count, data->position_stride, 3 * sizeof(float),
                    "positions", error) ||
        check_array(data->indices, 0, data->index_stride, 3 * index_size(data), "indices", error) ||
        check_array(data->uvs, 0, data->uv_stride, 2 * sizeof(float), "uvs", error) ||
        vcni_check_reserved(data->reserved, sizeof data->reserved, "vcn_mesh_data", error))
        return VCN_ERROR_ARGUMENT;
    if ((unsigned)data->index_type > VCN_MESH_INDEX_UINT16)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0, "There is no index type %d.", (int)data->index_type);
    if ((unsigned)data->winding > VCN_WINDING_CLOCKWISE)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0, "There is no winding %d.", (int)data->winding);
    return VCN_OK;
}

// A loop with no exit, which compilers turn into vector code.
static bool are_within(const char *floats, size_t count, float limit) {
    int is_within = 1;
    for (size_t i = 0; i < count; i++) {
        float value;
        memcpy(&value, floats + i * sizeof value, sizeof value);
        is_within &= fabsf(value) <= limit;
    }
    return is_within != 0;
}

vcn_status vcni_check_positions(const float *positions, size_t *stride, size_t count, vcn_error *error) {
    float point[3];
    if (check_array(positions, count, *stride, sizeof point, "positions", error))
        return VCN_ERROR_ARGUMENT;
    *stride = *stride ? *stride : sizeof point;
    if (*stride == sizeof point && are_within((const char *)positions, 3 * count, VCN_MAX_COORDINATE))
        return VCN_OK;
    for (size_t i = 0; i < count; i++) {
        memcpy(point, (const char *)positions + i * *stride, sizeof point);
        const char *fault = vcni_point_fault(point, VCN_MAX_COORDINATE);
        if (fault)
            return vcni_fail(error, VCN_ERROR_GEOMETRY, i, "Vertex %zu %s.", i, fault);
    }
    return VCN_OK;
}

vcn_status vcni_mesh_check(const vcn_mesh *mesh, vcn_error *error) {
    vcn_status status =
        vcni_check_positions((const float *)mesh->positions, &(size_t){0}, mesh->vertex_count, error);
    if (status != VCN_OK)
        return status;
    for (size_t i = 0; i < mesh->triangle_count; i++)
        for (int corner = 0; corner < 3; corner++)
            if (mesh->indices[i][corner] >= mesh->vertex_count)
                return vcni_fail(error, VCN_ERROR_ID, i,
                                 "Triangle %zu names vertex %lu, but there are only %zu.", i,
                                 (unsigned long)mesh->indices[i][corner], mesh->vertex_count);
    for (size_t i = 0; mesh->uvs && i < vcni_mesh_uv_count(mesh); i++)
        if (!are_within((const char *)mesh->uvs[i], 2, FLT_MAX))
            return vcni_fail(error, VCN_ERROR_GEOMETRY, i,
                             "%s %zu has a texture coordinate that is NaN or infinite.",
                             mesh->has_corner_uvs ? "Corner" : "Vertex", i);
    return VCN_OK;
}

VCNI_ALWAYS_INLINE void pack(void *to, const void *from, size_t count, size_t stride, size_t item_size) {
    if (count && (stride == 0 || stride == item_size)) {
        memmove(to, from, count * item_size);
        return;
    }
    for (size_t i = 0; i < count; i++)
        memcpy((char *)to + i * item_size, (const char *)from + i * stride, item_size);
}

static void copy_positions(vcn_mesh *mesh, const float *positions, size_t stride) {
    pack(mesh->positions, positions, mesh->vertex_count, stride, sizeof *mesh->positions);
}

static void copy_indices(vcn_mesh *mesh, const vcn_mesh_data *data) {
    if (data->indices && data->index_type == VCN_MESH_INDEX_UINT32) {
        pack(mesh->indices, data->indices, mesh->triangle_count, data->index_stride, sizeof *mesh->indices);
        return;
    }
    uint16_t narrow[3] = {0};
    size_t stride = data->index_stride ? data->index_stride : sizeof narrow;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        if (data->indices)
            memcpy(narrow, (const char *)data->indices + i * stride, sizeof narrow);
        for (size_t corner = 0; corner < 3; corner++)
            mesh->indices[i][corner] = data->indices ? narrow[corner] : (uint32_t)(3 * i + corner);
    }
}

// The mesh must have been allocated for `data`.
static void copy_data(vcn_mesh *mesh, const vcn_mesh_data *data) {
    copy_positions(mesh, data->positions, data->position_stride);
    copy_indices(mesh, data);
    if (mesh->uvs)
        pack(mesh->uvs, data->uvs, vcni_mesh_uv_count(mesh), data->uv_stride, sizeof *mesh->uvs);
}

vcn_mesh_data vcn_mesh_get_data(const vcn_mesh *mesh) {
    if (!mesh)
        return (vcn_mesh_data){0};
    return (vcn_mesh_data){.positions = (const float *)mesh->positions,
                           .vertex_count = mesh->vertex_count,
                           .indices = mesh->indices,
                           .triangle_count = mesh->triangle_count,
                           .winding = mesh->winding,
                           .uvs = (const float *)mesh->uvs,
                           .has_corner_uvs = mesh->has_corner_uvs};
}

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
    if (check_layout(data, error))
        return VCN_ERROR_ARGUMENT;
    vcn_mesh *made;
    vcn_status status = vcni_mesh_allocate(data, options, &made, error);
    if (status != VCN_OK)
        return status;
    copy_data(made, data);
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
    copy_positions(mesh, positions, stride);
    fit_to_positions(mesh);
    return VCN_OK;
}

bool vcn_mesh_bounds(const vcn_mesh *mesh, vcn_box *bounds) {
    VCNI_GUARD_FLOATS(bool, vcn_mesh_bounds(mesh, bounds));
    return mesh && vcni_hierarchy_bounds(&mesh->tree, bounds);
}

vcn_bvh_stats vcn_mesh_get_stats(const vcn_mesh *mesh) {
    VCNI_GUARD_FLOATS(vcn_bvh_stats, vcn_mesh_get_stats(mesh));
    return mesh ? vcni_hierarchy_stats(&mesh->tree, sizeof *mesh->leaves) : (vcn_bvh_stats){0};
}

void vcn_mesh_walk(const vcn_mesh *mesh, vcn_region_fn *visit, void *context) {
    VCNI_GUARD_FLOATS_VOID(vcn_mesh_walk(mesh, visit, context));
    if (mesh)
        vcni_hierarchy_walk(&mesh->tree, visit, context);
}
