// Builds a BSP tree from the root down. Each node takes off its shells, chooses a splitting plane for the
// rest, and cuts the polygons that span it.
//
// On a curved surface a polygon's own plane has nearly all others on one side, so such planes alone make a
// list. Planes that stand upright on an edge, and those across an axis, can halve it.
#include <float.h>
#include <string.h>

#include "base/error.h"
#include "base/float_guard.h"
#include "base/numbers.h"
#include "view/bsp/pieces.h"

// Where the plane crosses a piece's outline.
typedef struct crossing {
    vcni_bsp_corner corner;
    uint32_t last_front, first_back; // The corners on either side of it.
} crossing;

// Goes round from a corner in front, by `step`, to the first one behind. The cut always runs from front to
// back, so that two polygons get the same point on the edge that they share.
static crossing find_crossing(const vcni_bsp_corner *corners, vcni_bsp_piece piece, const vcn_plane *plane,
                              uint32_t start, uint32_t step) {
    uint32_t count = piece.count;
    uint32_t at = start;
    while (vcni_place_point(plane, corners[(at + step) % count].point, piece.slack) != VCN_PLACEMENT_BEHIND)
        at = (at + step) % count;
    uint32_t next = (at + step) % count;
    const vcni_bsp_corner *from = &corners[at];
    const vcni_bsp_corner *to = &corners[next];
    if (vcni_place_point(plane, from->point, piece.slack) == VCN_PLACEMENT_COINCIDENT)
        return (crossing){*from, (at + count - step) % count, next};

    double height = vcni_height_over(plane, from->point);
    double share = height / (height - vcni_height_over(plane, to->point));
    vcni_bsp_corner cut = {.point =
                               vcni_add(from->point, vcni_times(vcni_sub(to->point, from->point), share))};
    for (int i = 0; i < 2; i++)
        cut.uv[i] = from->uv[i] + (to->uv[i] - from->uv[i]) * share;
    return (crossing){cut, at, next};
}

// Makes a piece of `start`, the corners of `whole` from `first` round to `last`, and `end`.
static vcni_bsp_piece add_half(vcni_bsp_pieces *pieces, vcni_bsp_piece whole, const vcni_bsp_corner *start,
                               uint32_t first, uint32_t last, const vcni_bsp_corner *end) {
    uint32_t kept = (last + whole.count - first) % whole.count + 1;
    vcni_bsp_piece half = {pieces->corners.count, kept + 2, whole.face, whole.slack};
    vcni_bsp_corner *corners = pieces->corners.items;
    corners[half.first] = *start;
    for (uint32_t i = 0; i < kept; i++)
        corners[half.first + 1 + i] = corners[whole.first + (first + i) % whole.count];
    corners[half.first + 1 + kept] = *end;
    pieces->corners.count += half.count;
    return half;
}

// Cuts a piece that spans the plane into a front and a back. Returns false if there is no memory.
// One chord makes both halves, so they cover the piece exactly however many corners lie on the plane.
static bool cut_piece(vcni_bsp_pieces *pieces, vcni_bsp_piece piece, const vcn_plane *plane,
                      vcni_bsp_piece halves[2]) {
    if (!VCNI_RESERVE(&pieces->memory, &pieces->corners, pieces->corners.count + piece.count + 4))
        return false;
    const vcni_bsp_corner *corners = pieces->corners.items + piece.first;
    uint32_t start = 0;
    while (vcni_place_point(plane, corners[start].point, piece.slack) != VCN_PLACEMENT_FRONT)
        start++;
    crossing down = find_crossing(corners, piece, plane, start, 1);
    crossing up = find_crossing(corners, piece, plane, start, piece.count - 1);
    halves[VCNI_BSP_FRONT] =
        add_half(pieces, piece, &up.corner, up.last_front, down.last_front, &down.corner);
    halves[VCNI_BSP_BACK] = add_half(pieces, piece, &down.corner, down.first_back, up.first_back, &up.corner);
    return true;
}

enum {
    DRAWN_PIECES = 6,  // That offer their planes. More give fewer fragments and a slower build.
    MAX_DRAWS = 8,     // Of that many, while no plane is balanced.
    MEDIAN_OF = 15,    // The corners that place a plane across an axis.
    LEAST_SAMPLE = 64, // A plane is rated on at least this many pieces,
    MAX_STEP = 16      // and on one in this many.
};

static const double USUAL_SPLIT_WEIGHT = 8;

// Moves the shells of a set of up to VCNI_BSP_MAX_SHELLS to its start, and notes them in `node`.
static void peel_shells(const vcni_bsp_pieces *pieces, vcni_bsp_piece *set, size_t count,
                        vcni_bsp_node *node) {
    vcni_bsp_piece given[VCNI_BSP_MAX_SHELLS];
    uint32_t in_front[VCNI_BSP_MAX_SHELLS] = {0};
    uint32_t behind[VCNI_BSP_MAX_SHELLS] = {0};
    memcpy(given, set, count * sizeof *set);
    for (size_t i = 0; i < count; i++) {
        vcni_splitter splitter = vcni_splitter_of(pieces, given[i]);
        for (size_t other = 0; other < count; other++) {
            uint32_t placement = vcni_place_piece(pieces, given[other], &splitter);
            in_front[i] |= (uint32_t)((placement & VCN_PLACEMENT_FRONT) != 0) << other;
            behind[i] |= (uint32_t)((placement & VCN_PLACEMENT_BEHIND) != 0) << other;
        }
    }
    // Taking one shell off may bare another.
    uint32_t left = UINT32_MAX;
    for (uint32_t before = 0; left != before;) {
        before = left;
        for (size_t i = 0; i < count; i++) {
            if (!(left >> i & 1) || ((in_front[i] & left) && (behind[i] & left)))
                continue;
            node->inward_shells |= (uint32_t)((in_front[i] & left) != 0) << node->shell_count;
            set[node->shell_count++] = given[i];
            left &= ~(1U << i);
        }
    }
    for (size_t i = 0, end = node->shell_count; i < count; i++)
        if (left >> i & 1)
            set[end++] = given[i];
}

typedef struct plane_search {
    const vcni_bsp_pieces *pieces;
    const vcni_bsp_piece *set;
    size_t count;
    const vcn_bsp_options *options;
    uint64_t random;

    vcni_splitter best;
    double cost; // INFINITY while there is none.
    bool is_balanced;
} plane_search;

static size_t draw(plane_search *state, size_t limit) {
    state->random = vcni_hash_word(state->random, 1);
    return (size_t)((state->random >> 32) * limit >> 32);
}

// A balanced plane beats any other, whatever the weight of a split: that keeps the tree shallow. Any other
// must take a piece out of the set, so that the build ends.
static void try_plane(plane_search *state, vcni_splitter splitter) {
    size_t step = vcni_min_size(state->count / LEAST_SAMPLE, MAX_STEP);
    step += step == 0;
    size_t tally[VCN_PLACEMENT_SPANNING + 1] = {0};
    size_t total = 0;
    for (size_t i = 0; i + step <= state->count; i += step, total++) {
        // A fixed stride could fall in step with the rows of a mesh.
        size_t jitter = step > 1 ? draw(state, step) : 0;
        tally[vcni_place_piece(state->pieces, state->set[i + jitter], &splitter)]++;
    }
    size_t cut = tally[VCN_PLACEMENT_SPANNING];
    size_t more = vcni_max_size(tally[VCN_PLACEMENT_FRONT], tally[VCN_PLACEMENT_BEHIND]);
    size_t fewer = vcni_min_size(tally[VCN_PLACEMENT_FRONT], tally[VCN_PLACEMENT_BEHIND]);
    bool is_own = splitter.face != VCNI_NO_FACE;
    bool is_balanced = 8 * (more + cut) <= 7 * total || (is_own && state->count <= VCNI_BSP_MAX_SHELLS);
    if (state->options->planes == VCN_BSP_PLANES_AXES && 4 * cut > total)
        return;
    if (!is_balanced && (!is_own || state->is_balanced))
        return;

    double weight = state->options->split_weight > 0 ? state->options->split_weight : USUAL_SPLIT_WEIGHT;
    double cost = is_balanced ? weight * (double)cut + (double)(more - fewer) : (double)(more + cut);
    if (cost < state->cost || is_balanced != state->is_balanced) {
        state->best = splitter;
        state->cost = cost;
        state->is_balanced = is_balanced;
    }
}

static void try_planes_of(plane_search *state, vcni_bsp_piece piece) {
    vcni_splitter own = vcni_splitter_of(state->pieces, piece);
    try_plane(state, own);
    const vcni_bsp_corner *corners = state->pieces->corners.items + piece.first;
    size_t start = draw(state, piece.count);
    for (size_t i = start; i < start + 3; i++) {
        vcni_vec from = corners[i % piece.count].point;
        vcni_vec edge = vcni_sub(corners[(i + 1) % piece.count].point, from);
        vcni_vec normal = vcni_unit(vcni_cross(edge, vcni_normal_of(&own.plane)));
        if (vcni_size(normal) > 0)
            try_plane(state, (vcni_splitter){vcni_plane_through(from, normal), VCNI_NO_FACE});
    }
}

static void try_axis(plane_search *state, int axis) {
    vcn_plane plane = {0};
    plane.normal[axis] = 1;
    double sorted[MEDIAN_OF];
    for (size_t i = 0; i < MEDIAN_OF; i++) {
        vcni_bsp_piece piece = state->set[draw(state, state->count)];
        size_t corner = piece.first + draw(state, piece.count);
        double height = vcni_height_over(&plane, state->pieces->corners.items[corner].point);
        size_t at = i;
        for (; at > 0 && sorted[at - 1] > height; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = height;
    }
    plane.offset = -sorted[MEDIAN_OF / 2];
    try_plane(state, (vcni_splitter){plane, VCNI_NO_FACE});
}

// Returns false if no plane of the allowed kinds helps. Another `seed` draws other candidates.
static bool choose_splitter(const vcni_bsp_pieces *pieces, const vcni_bsp_piece *set, size_t count,
                            const vcn_bsp_options *options, uint64_t seed, vcni_splitter *splitter) {
    plane_search state = {pieces, set, count, options, seed, .cost = INFINITY};
    size_t drawn = options->planes == VCN_BSP_PLANES_AXES ? 0 : vcni_min_size(count, DRAWN_PIECES);
    for (int round = 0; round < MAX_DRAWS && !state.is_balanced; round++) {
        for (size_t i = 0; i < drawn; i++) {
            size_t first = count * i / drawn;
            try_planes_of(&state, set[first + draw(&state, count * (i + 1) / drawn - first)]);
        }
        for (int axis = 0; axis < 3 && options->planes != VCN_BSP_PLANES_POLYGONS; axis++)
            try_axis(&state, axis);
    }
    *splitter = state.best;
    return state.cost < INFINITY;
}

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
        if (placement == VCN_PLACEMENT_SPANNING && !cut_piece(pieces, piece, &splitter->plane, halves))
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
        peel_shells(&job->pieces, set, count, node);

    size_t shells = node->shell_count;
    vcni_splitter splitter;
    bool is_leaf =
        shells == count || count <= job->options.leaf_size || depth == job->options.max_depth ||
        !choose_splitter(&job->pieces, set + shells, count - shells, &job->options, index, &splitter);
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
