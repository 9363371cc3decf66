// Saves and loads a mesh, in the format that docs/formats.md describes.
#include "base/float_guard.h"
#include "mesh/create.h"

#include "bvh/hierarchy/saved.h"

enum { HEADER_SIZE = 24, WORD_SIZE = 4 };

typedef enum uv_kind { NO_UVS, VERTEX_UVS, CORNER_UVS } uv_kind;

static const vcni_format mesh_format = {"VCNMESH_", "mesh", 1, HEADER_SIZE, vcni_wide_checksum};

static size_t uv_words(const vcn_mesh *mesh) {
    return mesh->uvs ? 2 * vcni_mesh_uv_count(mesh) : 0;
}

// The word that brings the arrays to a multiple of 8 bytes, if they need one.
static size_t padding_words(uint64_t vertex_count, uint64_t triangle_count) {
    return (vertex_count + triangle_count) % 2;
}

vcn_status vcn_mesh_save(const vcn_mesh *mesh, void *bytes, size_t capacity, size_t *size) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_mesh_save(mesh, bytes, capacity, size));
    if (size)
        *size = 0;
    if (!mesh || !size)
        return VCN_ERROR_ARGUMENT;
    size_t padding = padding_words(mesh->vertex_count, mesh->triangle_count);
    size_t words = 3 * (mesh->vertex_count + mesh->triangle_count) + uv_words(mesh) + padding;
    uint8_t *cursor;
    vcn_status status = vcni_frame_begin(
        &mesh_format, HEADER_SIZE + words * WORD_SIZE + vcni_hierarchy_saved_size(&mesh->tree), bytes,
        capacity, size, &cursor);
    if (status != VCN_OK)
        return status;
    vcni_put_u64(&cursor, mesh->vertex_count);
    vcni_put_u64(&cursor, mesh->triangle_count);
    vcni_put_u32(&cursor, mesh->winding);
    vcni_put_u32(&cursor, mesh->has_corner_uvs ? CORNER_UVS : mesh->uvs ? VERTEX_UVS : NO_UVS);
    vcni_put_words(&cursor, mesh->positions, 3 * mesh->vertex_count);
    vcni_put_words(&cursor, mesh->indices, 3 * mesh->triangle_count);
    vcni_put_words(&cursor, mesh->uvs, uv_words(mesh));
    vcni_put_words(&cursor, &(uint32_t){0}, padding);
    vcni_hierarchy_save(&mesh->tree, &cursor);
    vcni_frame_seal(&mesh_format, bytes, *size);
    return VCN_OK;
}

typedef struct saved_mesh {
    vcn_mesh_data layout; // The counts and flags, for `vcni_mesh_allocate`.
    const uint8_t *positions, *indices, *uvs;
    vcni_saved_tree tree;
} saved_mesh;

static vcn_status find_parts(saved_mesh *saved, const void *bytes, size_t size, vcn_error *error) {
    static const float any_uvs[2] = {0};
    vcni_reader content;
    vcn_status status = vcni_frame_open(&mesh_format, bytes, size, &content, error);
    if (status != VCN_OK)
        return status;
    uint64_t vertex_count = vcni_get_u64(&content.cursor);
    uint64_t triangle_count = vcni_get_u64(&content.cursor);
    uint32_t winding = vcni_get_u32(&content.cursor);
    uint32_t uvs = vcni_get_u32(&content.cursor);
    if (vertex_count > VCN_MESH_MAX_VERTICES || triangle_count > VCN_BVH_MAX_ITEMS)
        return vcni_fail_damaged(error, &mesh_format, 0, "it counts more than a mesh can hold");
    if (winding > VCN_WINDING_CLOCKWISE || uvs > CORNER_UVS)
        return vcni_fail_damaged(error, &mesh_format, 0,
                                 "its winding or kind of texture coordinates is unknown");
    saved->layout = (vcn_mesh_data){.vertex_count = (size_t)vertex_count,
                                    .triangle_count = (size_t)triangle_count,
                                    .winding = (vcn_winding)winding,
                                    .uvs = uvs == NO_UVS ? NULL : any_uvs,
                                    .has_corner_uvs = uvs == CORNER_UVS};
    const uint64_t uv_counts[] = {[VERTEX_UVS] = vertex_count, [CORNER_UVS] = 3 * triangle_count};
    saved->positions = vcni_take(&content, vertex_count, 3 * WORD_SIZE);
    saved->indices = vcni_take(&content, triangle_count, 3 * WORD_SIZE);
    saved->uvs = vcni_take(&content, uv_counts[uvs], 2 * WORD_SIZE);
    const uint8_t *padding = vcni_take(&content, padding_words(vertex_count, triangle_count), WORD_SIZE);
    if (!saved->positions || !saved->indices || !saved->uvs || !padding)
        return vcni_fail_damaged(error, &mesh_format, 0, "it counts more than it holds");
    if (padding != content.cursor && vcni_get_u32(&padding) != 0)
        return vcni_fail_damaged(error, &mesh_format, 0, "its padding is not zero");
    return vcni_saved_tree_open(&saved->tree, &mesh_format, content, triangle_count, error);
}

static vcn_status restore(vcn_mesh *mesh, const saved_mesh *saved, vcn_error *error) {
    vcni_get_words(saved->positions, mesh->positions, 3 * mesh->vertex_count);
    vcni_get_words(saved->indices, mesh->indices, 3 * mesh->triangle_count);
    vcni_get_words(saved->uvs, mesh->uvs, uv_words(mesh));
    vcn_error cause;
    if (vcni_mesh_check(mesh, &cause) != VCN_OK)
        return vcni_fail(error, VCN_ERROR_FORMAT, cause.index, "The saved mesh is damaged. %s",
                         cause.message);
    vcn_status status = vcni_hierarchy_load(&mesh->tree, &saved->tree, error);
    if (status == VCN_OK && !vcni_mesh_finish(mesh, VCN_BUILDER_SAH))
        return vcni_fail_memory(error);
    return status;
}

vcn_status vcn_mesh_load(const void *bytes, size_t size, const vcn_bvh_options *options, vcn_mesh **mesh,
                         vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_mesh_load(bytes, size, options, mesh, error));
    if (!mesh)
        return vcni_fail_null(error, "mesh");
    *mesh = NULL;
    saved_mesh saved;
    vcn_mesh *loaded = NULL;
    vcn_status status = find_parts(&saved, bytes, size, error);
    if (status == VCN_OK)
        status = vcni_mesh_allocate(&saved.layout, options, &loaded, error);
    if (status == VCN_OK)
        status = restore(loaded, &saved, error);
    if (status == VCN_OK)
        *mesh = loaded;
    else
        vcn_mesh_destroy(loaded);
    return status;
}
