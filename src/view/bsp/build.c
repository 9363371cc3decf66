// Builds a BSP tree from the root down.
#include <float.h>

#include "base/error.h"
#include "base/float_guard.h"
#include "view/bsp/pieces.h"

typedef struct builder {
    vcn_bsp *bsp;
    vcn_bsp_options options;
    vcni_bsp_pieces pieces;
    vcni_bsp_piece_array fronts; // Of the set that is being split.
    bool has_uvs;
    vcn_error *error;
} builder;

static bool add_fragment(builder *job, vcni_bsp_piece piece) {
    vcn_bsp *bsp = job->bsp;
    size_t index = bsp->polygons.count;
    size_t first = bsp->positions.count / 3;
    size_t end = first + piece.count;
    if (!VCNI_RESIZE(&bsp->memory, &bsp->positions, 3 * end) ||
        !VCNI_RESIZE(&bsp->memory, &bsp->uvs, job->has_uvs ? 2 * end : 0) ||
        !VCNI_RESIZE(&bsp->memory, &bsp->offsets, index + 2) ||
        !VCNI_RESIZE(&bsp->memory, &bsp->polygons, index + 1) ||
        !VCNI_RESIZE(&bsp->memory, &bsp->planes, index + 1))
        return false;
    const vcni_bsp_corner *corner = job->pieces.corners.items + piece.first;
    for (size_t i = first; i < end; i++, corner++) {
        vcni_vec_store(bsp->positions.items + 3 * i, corner->point);
        for (size_t k = 0; job->has_uvs && k < 2; k++)
            bsp->uvs.items[2 * i + k] = (float)corner->uv[k];
    }
    bsp->offsets.items[index + 1] = (uint32_t)end;
    bsp->polygons.items[index] = job->pieces.faces.items[piece.face].polygon;
    bsp->planes.items[index] = job->pieces.faces.items[piece.face].plane;
    return true;
}

// Deals out the pieces from `first` up, to the node or its children. Leaves on the stack, from `start`, those
// behind, and from `*middle` those in front.
static bool split(builder *job, const vcni_splitter *splitter, size_t start, size_t first, size_t *middle) {
    vcni_bsp_pieces *pieces = &job->pieces;
    vcni_bsp_piece_array *stack = &pieces->stack;
    job->fronts.count = 0;
    if (!VCNI_RESERVE(&pieces->memory, &job->fronts, stack->count - first))
        return false;
    *middle = start;
    for (size_t i = first; i < stack->count; i++) {
        vcni_bsp_piece piece = stack->items[i];
        vcni_bsp_piece halves[2] = {piece, piece};
        vcn_placement placement = vcni_place_piece(pieces, piece, splitter);
        if (placement == VCN_PLACEMENT_COINCIDENT && !add_fragment(job, piece))
            return false;
        if (placement == VCN_PLACEMENT_SPANNING && !vcni_cut_piece(pieces, piece, &splitter->plane, halves))
            return false;
        if (placement & VCN_PLACEMENT_FRONT)
            job->fronts.items[job->fronts.count++] = halves[VCNI_BSP_FRONT];
        if (placement & VCN_PLACEMENT_BEHIND)
            stack->items[(*middle)++] = halves[VCNI_BSP_BACK];
    }
    if (!VCNI_RESIZE(&pieces->memory, stack, *middle + job->fronts.count))
        return false;
    for (size_t i = 0; i < job->fronts.count; i++)
        stack->items[*middle + i] = job->fronts.items[i];
    return true;
}

// Adds a node for the pieces from `start` up, and leaves those of its children as `split` does.
static bool add_node(builder *job, size_t start, size_t depth, size_t *middle) {
    vcn_bsp *bsp = job->bsp;
    size_t index = bsp->nodes.count;
    if (!VCNI_RESIZE(&bsp->memory, &bsp->nodes, index + 1))
        return false;
    vcni_bsp_node *node = &bsp->nodes.items[index];
    *node = (vcni_bsp_node){.first = (uint32_t)bsp->polygons.count};
    vcni_bsp_piece *set = job->pieces.stack.items + start;
    size_t count = job->pieces.stack.count - start;
    if (count <= VCNI_BSP_MAX_SHELLS)
        vcni_bsp_peel(&job->pieces, set, count, node);

    size_t shells = node->shell_count;
    vcni_splitter splitter;
    bool is_leaf =
        shells == count || count <= job->options.leaf_size || depth == job->options.max_depth ||
        !vcni_bsp_choose(&job->pieces, set + shells, count - shells, &job->options, index, &splitter);
    for (size_t i = 0; i < (is_leaf ? count : shells); i++)
        if (!add_fragment(job, set[i]))
            return false;
    if (is_leaf) {
        *middle = job->pieces.stack.count = start;
    } else {
        node->plane = splitter.plane;
        if (!split(job, &splitter, start, start + shells, middle))
            return false;
    }
    node->inner_count = (uint32_t)(bsp->polygons.count - node->first - shells);
    return true;
}

static vcn_status add_subtree(builder *job, size_t start, size_t depth) {
    vcn_bsp *bsp = job->bsp;
    if (depth > VCN_BSP_MAX_DEPTH)
        return vcni_fail(job->error, VCN_ERROR_LIMIT, 0,
                         "The polygons cross so often that the tree is deeper than %d; set `max_depth`.",
                         VCN_BSP_MAX_DEPTH);
    bsp->depth = depth > bsp->depth ? depth : bsp->depth;
    size_t index = bsp->nodes.count;
    size_t starts[2] = {start, start};
    if (!add_node(job, start, depth, &starts[VCNI_BSP_FRONT]))
        return vcni_fail_memory(job->error);
    if (bsp->polygons.count + job->pieces.stack.count > VCN_BSP_MAX_FRAGMENTS ||
        bsp->positions.count / 3 > UINT32_MAX)
        return vcni_fail(job->error, VCN_ERROR_LIMIT, 0,
                         "The polygons make more than %d fragments or 2^32 corners; set `leaf_size`.",
                         VCN_BSP_MAX_FRAGMENTS);

    vcn_status status = VCN_OK;
    for (int side = 0; side < 2 && status == VCN_OK; side++) {
        if (job->pieces.stack.count > starts[side]) {
            bsp->nodes.items[index].children[side] = (uint32_t)bsp->nodes.count;
            status = add_subtree(job, starts[side], depth + 1);
        }
    }
    return status;
}

static vcn_status check_options(const vcn_bsp_options *options, vcn_error *error) {
    if ((unsigned)options->planes > VCN_BSP_PLANES_AXES)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0, "The option `planes` is no vcn_bsp_planes.");
    if (!(options->split_weight >= 0 && options->split_weight <= FLT_MAX))
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0,
                         "The option `split_weight` is negative or not finite.");
    return VCN_OK;
}

static vcn_status build(builder *job, const vcn_bsp_data *data) {
    vcn_bsp *bsp = job->bsp;
    vcn_status status = vcni_bsp_read_polygons(data, &job->pieces, bsp, job->error);
    if (status != VCN_OK)
        return status;
    if (!VCNI_RESIZE(&bsp->memory, &bsp->offsets, 1))
        return vcni_fail_memory(job->error);
    bsp->offsets.items[0] = 0;
    bsp->polygon_count = data->polygons.polygon_count;
    return job->pieces.stack.count ? add_subtree(job, 0, 0) : VCN_OK;
}

vcn_status vcn_bsp_create(const vcn_bsp_data *data, const vcn_bsp_options *options, vcn_bsp **bsp,
                          vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_bsp_create(data, options, bsp, error));
    if (!bsp)
        return vcni_fail_null(error, "bsp");
    *bsp = NULL;
    if (!data)
        return vcni_fail_null(error, "data");
    builder job = {.has_uvs = data->uvs != NULL, .error = error};
    if (options)
        job.options = *options;
    if (job.options.max_depth == 0)
        job.options.max_depth = SIZE_MAX;
    vcn_status status = check_options(&job.options, error);
    if (status == VCN_OK)
        status = vcni_bsp_allocate(options, &job.bsp, error);
    if (status != VCN_OK)
        return status;

    vcni_memory *scratch = &job.pieces.memory;
    scratch->allocator = job.bsp->memory.allocator;
    status = build(&job, data);
    VCNI_FREE(scratch, &job.pieces.corners);
    VCNI_FREE(scratch, &job.pieces.faces);
    VCNI_FREE(scratch, &job.pieces.stack);
    VCNI_FREE(scratch, &job.fronts);
    if (status == VCN_OK && !vcni_bsp_finish(job.bsp))
        status = vcni_fail_memory(error);
    if (status == VCN_OK)
        *bsp = job.bsp;
    else
        vcn_bsp_destroy(job.bsp);
    return status;
}
