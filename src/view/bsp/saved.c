// Saves and loads a BSP tree, as docs/formats.md describes.
#include <float.h>

#include "base/float_guard.h"
#include "base/frame.h"
#include "bvh/inputs.h"
#include "view/bsp/bsp.h"
#include "view/planes.h"

enum { HEADER_SIZE = 40, PLANE_SIZE = 32, NODE_SIZE = PLANE_SIZE + 16, FRAGMENT_SIZE = PLANE_SIZE + 8 };

static const vcni_format bsp_format = {"VCNBSP__", "BSP tree", 1, HEADER_SIZE, vcni_wide_checksum};

static void put_plane(uint8_t **cursor, const vcn_plane *plane) {
    uint64_t words[4];
    memcpy(words, plane, sizeof words);
    for (int i = 0; i < 4; i++)
        vcni_put_u64(cursor, words[i]);
}

// Returns false if it is no plane that a tree can have.
static bool get_plane(const uint8_t **cursor, vcn_plane *plane) {
    uint64_t words[4];
    for (int i = 0; i < 4; i++)
        words[i] = vcni_get_u64(cursor);
    memcpy(plane, words, sizeof words);
    return !vcni_plane_fault(plane);
}

static void put_tree(const vcn_bsp *bsp, uint8_t **cursor) {
    for (size_t i = 0; i < bsp->nodes.count; i++) {
        const vcni_bsp_node *node = &bsp->nodes.items[i];
        put_plane(cursor, &node->plane);
        vcni_put_u32(cursor, (node->children[VCNI_BSP_FRONT] ? 1U << VCNI_BSP_FRONT : 0) |
                                 (node->children[VCNI_BSP_BACK] ? 1U << VCNI_BSP_BACK : 0));
        vcni_put_u32(cursor, node->shell_count);
        vcni_put_u32(cursor, node->inward_shells);
        vcni_put_u32(cursor, node->inner_count);
    }
    for (size_t i = 0; i < bsp->polygons.count; i++) {
        put_plane(cursor, &bsp->planes.items[i]);
        vcni_put_u32(cursor, bsp->polygons.items[i]);
        vcni_put_u32(cursor, bsp->offsets.items[i + 1]);
    }
}

vcn_status vcn_bsp_save(const vcn_bsp *bsp, void *bytes, size_t capacity, size_t *size) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_bsp_save(bsp, bytes, capacity, size));
    if (!bsp || !size)
        return VCN_ERROR_ARGUMENT;
    size_t mesh_size = 0;
    (void)vcn_mesh_save(bsp->surface, NULL, 0, &mesh_size);
    size_t words = bsp->positions.count + bsp->uvs.count;
    size_t content_size = HEADER_SIZE + NODE_SIZE * bsp->nodes.count + FRAGMENT_SIZE * bsp->polygons.count +
                          4 * (words + words % 2) + mesh_size;
    uint8_t *cursor;
    vcn_status status = vcni_frame_begin(&bsp_format, content_size, bytes, capacity, size, &cursor);
    if (status != VCN_OK)
        return status;
    vcni_put_u64(&cursor, bsp->polygon_count);
    vcni_put_u64(&cursor, bsp->nodes.count);
    vcni_put_u64(&cursor, bsp->polygons.count);
    vcni_put_u64(&cursor, bsp->positions.count / 3);
    vcni_put_u64(&cursor, bsp->uvs.count / 2);
    put_tree(bsp, &cursor);
    vcni_put_words(&cursor, bsp->positions.items, bsp->positions.count);
    vcni_put_words(&cursor, bsp->uvs.items, bsp->uvs.count);
    if (words % 2)
        vcni_put_u32(&cursor, 0);
    status = vcn_mesh_save(bsp->surface, cursor, mesh_size, &mesh_size);
    vcni_frame_seal(&bsp_format, bytes, *size);
    return status;
}

typedef struct loading {
    vcn_bsp *bsp;
    const uint8_t *nodes, *fragments, *positions, *uvs;
    size_t next_node, next_fragment;
} loading;

// Finds the arrays in the content, and only then makes room for them.
static vcn_status read_header(loading *job, vcni_reader *content, vcn_error *error) {
    uint64_t polygons = vcni_get_u64(&content->cursor);
    uint64_t nodes = vcni_get_u64(&content->cursor);
    uint64_t fragments = vcni_get_u64(&content->cursor);
    uint64_t corners = vcni_get_u64(&content->cursor);
    uint64_t uvs = vcni_get_u64(&content->cursor);
    job->nodes = vcni_take(content, nodes, NODE_SIZE);
    job->fragments = vcni_take(content, fragments, FRAGMENT_SIZE);
    job->positions = vcni_take(content, corners, 12);
    job->uvs = vcni_take(content, uvs, 8);
    const uint8_t *padding = vcni_take(content, corners % 2, 4);
    if (!job->nodes || !job->fragments || !job->positions || !job->uvs || !padding ||
        (uvs && uvs != corners) || polygons > VCN_BSP_MAX_POLYGONS || fragments > VCN_BSP_MAX_FRAGMENTS ||
        nodes > UINT32_MAX)
        return vcni_fail_damaged(error, &bsp_format, 0, "its counts do not fit its size or the limits");
    if (padding != content->cursor && vcni_get_u32(&padding) != 0)
        return vcni_fail_damaged(error, &bsp_format, 0, "its padding is not zero");

    vcn_bsp *bsp = job->bsp;
    bsp->polygon_count = (size_t)polygons;
    bool has_memory = VCNI_RESIZE(&bsp->memory, &bsp->nodes, (size_t)nodes) &&
                      VCNI_RESIZE(&bsp->memory, &bsp->planes, (size_t)fragments) &&
                      VCNI_RESIZE(&bsp->memory, &bsp->polygons, (size_t)fragments) &&
                      VCNI_RESIZE(&bsp->memory, &bsp->offsets, (size_t)fragments + 1) &&
                      VCNI_RESIZE(&bsp->memory, &bsp->positions, 3 * (size_t)corners) &&
                      VCNI_RESIZE(&bsp->memory, &bsp->uvs, 2 * (size_t)uvs);
    return has_memory ? VCN_OK : vcni_fail_memory(error);
}

// Links and ranges follow from the order, so no bytes can make a loop or name a fragment twice.
static bool read_subtree(loading *job, size_t depth) {
    vcn_bsp *bsp = job->bsp;
    if (depth > VCN_BSP_MAX_DEPTH || job->next_node == bsp->nodes.count)
        return false;
    bsp->depth = vcni_max_size(bsp->depth, depth);
    vcni_bsp_node *node = &bsp->nodes.items[job->next_node++];
    *node = (vcni_bsp_node){.first = (uint32_t)job->next_fragment};
    bool has_plane = get_plane(&job->nodes, &node->plane);
    uint32_t sides = vcni_get_u32(&job->nodes);
    node->shell_count = vcni_get_u32(&job->nodes);
    node->inward_shells = vcni_get_u32(&job->nodes);
    node->inner_count = vcni_get_u32(&job->nodes);
    uint64_t own = (uint64_t)node->shell_count + node->inner_count;
    if (!has_plane || sides > 3 || node->shell_count > VCNI_BSP_MAX_SHELLS || (!own && !sides) ||
        own > bsp->polygons.count - job->next_fragment)
        return false;
    job->next_fragment += (size_t)own;
    for (int side = 0; side < 2; side++) {
        node->children[side] = sides >> side & 1 ? (uint32_t)job->next_node : 0;
        if (node->children[side] && !read_subtree(job, depth + 1))
            return false;
    }
    return true;
}

static vcn_status read_fragments(loading *job, vcn_error *error) {
    vcn_bsp *bsp = job->bsp;
    uint32_t *offsets = bsp->offsets.items;
    offsets[0] = 0;
    for (size_t i = 0; i < bsp->polygons.count; i++) {
        bool has_plane = get_plane(&job->fragments, &bsp->planes.items[i]);
        bsp->polygons.items[i] = vcni_get_u32(&job->fragments);
        offsets[i + 1] = vcni_get_u32(&job->fragments);
        if (!has_plane || bsp->polygons.items[i] >= bsp->polygon_count ||
            offsets[i + 1] < (uint64_t)offsets[i] + 3)
            return vcni_fail_damaged(error, &bsp_format, i, "a fragment has a bad plane, polygon or size");
    }
    if (offsets[bsp->polygons.count] != bsp->positions.count / 3)
        return vcni_fail_damaged(error, &bsp_format, 0, "its fragments and corners do not match");
    return VCN_OK;
}

static vcn_status read_corners(const loading *job, vcn_error *error) {
    vcn_bsp *bsp = job->bsp;
    vcni_get_words(job->positions, bsp->positions.items, bsp->positions.count);
    vcni_get_words(job->uvs, bsp->uvs.items, bsp->uvs.count);
    for (size_t i = 0; i < bsp->positions.count / 3; i++)
        if (vcni_point_fault(bsp->positions.items + 3 * i, VCN_MAX_COORDINATE))
            return vcni_fail_damaged(error, &bsp_format, i, "a corner is out of range");
    for (size_t i = 0; i < bsp->uvs.count; i++)
        if (!(fabsf(bsp->uvs.items[i]) <= FLT_MAX))
            return vcni_fail_damaged(error, &bsp_format, i / 2, "a texture coordinate is not finite");
    return VCN_OK;
}

static vcn_status read_content(vcn_bsp *bsp, vcni_reader content, vcn_error *error) {
    loading job = {.bsp = bsp};
    vcn_status status = read_header(&job, &content, error);
    if (status != VCN_OK)
        return status;
    if ((bsp->nodes.count && !read_subtree(&job, 0)) || job.next_node != bsp->nodes.count ||
        job.next_fragment != bsp->polygons.count)
        return vcni_fail_damaged(error, &bsp_format, 0, "its nodes are no tree over its fragments");
    status = read_fragments(&job, error);
    if (status == VCN_OK)
        status = read_corners(&job, error);
    vcn_bvh_options options = {.allocator = &bsp->memory.allocator};
    if (status == VCN_OK)
        status = vcn_mesh_load(content.cursor, (size_t)(content.end - content.cursor), &options,
                               &bsp->surface, error);
    return status == VCN_OK && !vcni_bsp_finish(bsp) ? vcni_fail_memory(error) : status;
}

vcn_status vcn_bsp_load(const void *bytes, size_t size, const vcn_bsp_options *options, vcn_bsp **bsp,
                        vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_bsp_load(bytes, size, options, bsp, error));
    if (!bsp)
        return vcni_fail_null(error, "bsp");
    *bsp = NULL;
    vcni_reader content;
    vcn_status status = vcni_frame_open(&bsp_format, bytes, size, &content, error);
    if (status == VCN_OK)
        status = vcni_bsp_allocate(options, bsp, error);
    if (status == VCN_OK)
        status = read_content(*bsp, content, error);
    if (status != VCN_OK) {
        vcn_bsp_destroy(*bsp);
        *bsp = NULL;
    }
    return status;
}
