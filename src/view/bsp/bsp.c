// The life of a BSP tree, and looking into it.
#include "view/bsp/bsp.h"

#include "base/error.h"
#include "base/float_guard.h"
#include "geometry/box.h"
#include "geometry/vector.h"

vcn_status vcni_bsp_allocate(const vcn_bsp_options *options, vcn_bsp **bsp, vcn_error *error) {
    vcni_memory memory;
    vcn_status status = vcni_memory_init(&memory, options ? options->allocator : NULL, error);
    if (status == VCN_OK && options)
        status = vcni_check_reserved(options->reserved, sizeof options->reserved, "vcn_bsp_options", error);
    if (status != VCN_OK)
        return status;
    *bsp = vcni_allocate(&memory, sizeof **bsp);
    if (!*bsp)
        return vcni_fail_memory(error);
    **bsp = (vcn_bsp){.memory = memory};
    return VCN_OK;
}

void vcn_bsp_destroy(vcn_bsp *bsp) {
    if (!bsp)
        return;
    vcni_memory memory = bsp->memory;
    vcn_mesh_destroy(bsp->surface);
    VCNI_FREE(&memory, &bsp->nodes);
    VCNI_FREE(&memory, &bsp->boxes);
    VCNI_FREE(&memory, &bsp->positions);
    VCNI_FREE(&memory, &bsp->uvs);
    VCNI_FREE(&memory, &bsp->offsets);
    VCNI_FREE(&memory, &bsp->polygons);
    VCNI_FREE(&memory, &bsp->planes);
    vcni_release(&memory, bsp, sizeof *bsp);
}

// The children's boxes are known.
static vcn_box box_of(const vcn_bsp *bsp, const vcni_bsp_node *node) {
    vcn_box box = VCNI_EMPTY_BOX;
    size_t end = bsp->offsets.items[node->first + node->shell_count + node->inner_count];
    for (size_t i = bsp->offsets.items[node->first]; i < end; i++) {
        vcn_box corner = vcni_box_of_point(bsp->positions.items + 3 * i);
        vcni_box_include(&box, &corner);
    }
    for (int side = 0; side < 2; side++)
        if (node->children[side])
            vcni_box_include(&box, &bsp->boxes.items[node->children[side]]);
    return box;
}

// Whether the volume is negative, as that of a room seen from within is.
static bool faces_inwards(const vcn_mesh *surface) {
    vcn_mesh_data data = vcn_mesh_get_data(surface);
    const uint32_t *indices = data.indices;
    double volume = 0;
    for (size_t i = 0; i < data.triangle_count; i++) {
        vcni_vec apex = vcni_vec_of(data.positions + 3 * (size_t)indices[0]);
        vcni_vec arms[3];
        for (size_t k = 0; k < 3; k++)
            arms[k] = vcni_sub(vcni_vec_of(data.positions + 3 * (size_t)indices[3 * i + k]), apex);
        volume += vcni_dot(arms[0], vcni_cross(arms[1], arms[2]));
    }
    return data.winding == VCN_WINDING_CLOCKWISE ? volume > 0 : volume < 0;
}

bool vcni_bsp_finish(vcn_bsp *bsp) {
    if (!VCNI_RESIZE(&bsp->memory, &bsp->boxes, bsp->nodes.count))
        return false;
    for (size_t i = bsp->nodes.count; i-- > 0;) {
        vcni_bsp_node *node = &bsp->nodes.items[i];
        bsp->boxes.items[i] = box_of(bsp, node);
        for (int side = 0; side < 2; side++)
            if (node->children[side])
                node->sizes[side] = vcni_bsp_subtree_size(&bsp->nodes.items[node->children[side]]);
    }
    bsp->is_solid_far_away = faces_inwards(bsp->surface);
    return true;
}

vcn_bsp_fragments vcn_bsp_get_fragments(const vcn_bsp *bsp) {
    if (!bsp)
        return (vcn_bsp_fragments){0};
    return (vcn_bsp_fragments){.positions = bsp->positions.items,
                               .uvs = bsp->uvs.count ? bsp->uvs.items : NULL,
                               .offsets = bsp->offsets.items,
                               .polygons = bsp->polygons.items,
                               .count = bsp->polygons.count};
}

vcn_bsp_stats vcn_bsp_get_stats(const vcn_bsp *bsp) {
    VCNI_GUARD_FLOATS(vcn_bsp_stats, vcn_bsp_get_stats(bsp));
    if (!bsp)
        return (vcn_bsp_stats){0};
    return (vcn_bsp_stats){.polygon_count = bsp->polygon_count,
                           .fragment_count = bsp->polygons.count,
                           .node_count = bsp->nodes.count,
                           .depth = bsp->depth,
                           .memory_bytes = bsp->memory.bytes + vcn_mesh_get_stats(bsp->surface).memory_bytes};
}

static void walk(const vcn_bsp *bsp, uint32_t index, uint32_t depth, bool is_in_front, vcn_bsp_node_fn *visit,
                 void *context) {
    const vcni_bsp_node *node = &bsp->nodes.items[index];
    const double *normal = node->plane.normal;
    bool splits = normal[0] != 0 || normal[1] != 0 || normal[2] != 0;
    if (!splits || !visit(context, &(vcn_bsp_node){node->plane, depth, is_in_front}))
        return;
    for (int side = 0; side < 2; side++)
        if (node->children[side])
            walk(bsp, node->children[side], depth + 1, side == VCNI_BSP_FRONT, visit, context);
}

void vcn_bsp_walk(const vcn_bsp *bsp, vcn_bsp_node_fn *visit, void *context) {
    VCNI_GUARD_FLOATS_VOID(vcn_bsp_walk(bsp, visit, context));
    if (bsp && visit && bsp->nodes.count)
        walk(bsp, 0, 0, false, visit, context);
}
