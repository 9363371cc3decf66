// Finds the shells that are closed but for hairline cracks, as where CAD faces were meshed one by one and
// meet in T-junctions. An open edge is part of a seam if another runs right along it. Side 2p is patch p as
// it is wound, and 2p + 1 the same reversed; a seam joins the sides that agree.
#include "mesh/tools/repair/repair.h"

// A crack is narrower than both these shares: of the longer of its two edges, and of the mesh.
static const double CRACK_BY_EDGE = 1.0 / 16, CRACK_BY_SIZE = 1.0 / 128;

// The rest of a shell's rim is at most this long, relative to the root of its area: pinholes.
static const double PINHOLES = 1.0 / 16;

// The normals of a shell cancel to less than this share of its area.
static const double LEAK = 1.0 / 128;

// Where each open edge has more than this many others nearby, on average, they are no surface with cracks.
enum { MAX_CROWD = 256 };

typedef struct rim_edge {
    uint32_t half;
    bool is_matched;
} rim_edge;

typedef struct seam_search {
    vcni_repair *repair;
    vcni_patches patches;
    rim_edge *rim;
    uint32_t rim_count;
    uint32_t *sides;

    uint32_t own, partner; // In `rim`.
    double gap;
    uint64_t visit_count;
} seam_search;

// From its start to its end, as its patch is wound.
static vcni_vec edge_along(const vcni_repair *repair, uint32_t half) {
    vcni_vec along =
        vcni_sub(vcni_repair_point(repair, vcni_next_half(half)), vcni_repair_point(repair, half));
    const vcni_repair_facet *facet = &repair->facets[half / 3];
    return vcni_times(along, facet->sign);
}

static vcni_vec edge_middle(const vcni_repair *repair, uint32_t half) {
    return vcni_times(
        vcni_add(vcni_repair_point(repair, vcni_next_half(half)), vcni_repair_point(repair, half)), 0.5);
}

static bool keep_nearest(void *context, size_t query, uint32_t other) {
    (void)query;
    seam_search *search = context;
    const vcni_repair *repair = search->repair;
    uint32_t half = search->rim[search->own].half, partner = search->rim[other].half;
    vcni_vec own = edge_along(repair, half), along = edge_along(repair, partner),
             middle = edge_middle(repair, half);
    vcni_vec offset = vcni_sub(edge_middle(repair, partner), middle), gap = vcni_across(offset, along);
    vcni_vec inwards =
        vcni_across(vcni_sub(vcni_repair_point(repair, vcni_previous_half(half)), middle), own);
    double width = vcni_length(gap);
    search->visit_count++;
    bool runs_along = fabs(vcni_dot(offset, along)) <= 0.501 * vcni_dot(along, along) &&
                      fabs(vcni_dot(vcni_unit(own), vcni_unit(along))) > 0.875 &&
                      width <= CRACK_BY_EDGE * fmax(vcni_length(own), vcni_length(along));
    // The two rims of a ribbon have the ribbon between them.
    bool is_across_ribbon = 2 * vcni_dot(gap, inwards) > vcni_dot(inwards, inwards);
    if (other != search->own && runs_along && !is_across_ribbon &&
        (width < search->gap || (width == search->gap && other < search->partner))) {
        search->gap = width;
        search->partner = other;
    }
    return false;
}

static void match_edge(seam_search *search, const vcn_bvh *tree) {
    const vcni_repair *repair = search->repair;
    uint32_t half = search->rim[search->own].half;
    search->partner = VCNI_NONE;
    search->gap = fmin(CRACK_BY_SIZE * vcni_box_longest_edge(&repair->mesh->tree.bounds),
                       vcni_length(edge_along(repair, half)) / 2);
    vcn_ball ball = {.radius = (float)search->gap};
    vcni_vec_store(ball.center, edge_middle(repair, half));
    size_t count;
    vcn_bvh_overlap_ball(tree, &ball, &(vcn_filter){.accept = keep_nearest, .context = search}, NULL, 0,
                         &count);
    if (search->partner == VCNI_NONE)
        return;
    uint32_t partner = search->rim[search->partner].half;
    uint32_t own = 2 * search->patches.patch_of[half / 3];
    uint32_t other = 2 * search->patches.patch_of[partner / 3] +
                     (vcni_dot(edge_along(repair, half), edge_along(repair, partner)) > 0);
    if (vcni_find_set(search->sides, own) == vcni_find_set(search->sides, other ^ 1))
        return;
    search->rim[search->own].is_matched = true;
    vcni_join_sets(search->sides, own, other);
    vcni_join_sets(search->sides, own ^ 1, other ^ 1);
}

static void match_rims(seam_search *search) {
    vcni_repair *repair = search->repair;
    const vcni_edges *edges = &search->patches.edges;
    size_t count = 0;
    for (uint32_t use = 0; use < edges->starts[edges->count]; use++)
        count += vcni_twin_half(edges, edges->uses[use]) == VCNI_NONE;
    search->rim = vcni_scratch_take(repair->scratch, count, sizeof *search->rim);
    vcn_box *boxes = vcni_scratch_take(repair->scratch, count, sizeof *boxes);
    for (uint32_t half = 0; boxes && half < 3 * repair->count; half++) {
        if (edges->edge_of[half] == VCNI_NONE || vcni_twin_half(edges, half) != VCNI_NONE)
            continue;
        vcn_box end = vcni_box_of_point(repair->mesh->positions[repair->vertices[vcni_next_half(half)]]);
        boxes[search->rim_count] = vcni_box_of_point(repair->mesh->positions[repair->vertices[half]]);
        vcni_box_include(&boxes[search->rim_count], &end);
        search->rim[search->rim_count++].half = half;
    }
    if (!boxes || count > VCN_BVH_MAX_ITEMS)
        return;
    vcn_bvh_options options = {.builder = VCN_BUILDER_MEDIAN,
                               .allocator = &repair->scratch->memory.allocator};
    vcn_bvh *tree;
    repair->scratch->has_failed |= vcn_bvh_create(boxes, 0, count, &options, &tree, NULL) != VCN_OK;
    for (; tree && search->own < count && search->visit_count <= (uint64_t)MAX_CROWD * count; search->own++)
        match_edge(search, tree);
    vcn_bvh_destroy(tree);
}

typedef struct candidate {
    vcni_surface_sums sums;
    double open_length;
} candidate;

// Of those that seams join it to. A set of sides has an even name if it has that patch as it is wound.
static uint32_t first_patch(const seam_search *search, uint32_t patch) {
    return vcni_find_set(search->sides, 2 * patch) / 2;
}

void vcni_find_cracked_shells(vcni_repair *repair) {
    seam_search search = {.repair = repair};
    vcni_patches *patches = &search.patches;
    if (!vcni_find_patches(repair, false, patches))
        return;
    search.sides = vcni_make_sets(repair->scratch, 2 * (size_t)patches->count);
    candidate *candidates = vcni_scratch_take(repair->scratch, patches->count, sizeof *candidates);
    if (candidates)
        match_rims(&search);
    if (!candidates || repair->scratch->has_failed)
        return;
    for (const rim_edge *edge = search.rim; edge < search.rim + search.rim_count; edge++)
        if (!edge->is_matched)
            candidates[first_patch(&search, patches->patch_of[edge->half / 3])].open_length +=
                vcni_length(edge_along(repair, edge->half));
    for (uint32_t number = 0; number < patches->count; number++) {
        vcni_patch *patch = &patches->items[number];
        if (vcni_find_set(search.sides, 2 * number) % 2)
            vcni_flip_patch(repair, patches, patch);
        for (uint32_t at = patch->first; at < patch->end; at++)
            vcni_add_to_sums(repair, patches->members[at], &candidates[first_patch(&search, number)].sums);
    }
    for (uint32_t number = 0; number < patches->count; number++) {
        uint32_t first = first_patch(&search, number);
        const vcni_surface_sums *sums = &candidates[first].sums;
        if (candidates[first].open_length > PINHOLES * sqrt(sums->area / 2) ||
            vcni_length(sums->normal) > LEAK * sums->area || fabs(sums->volume) <= sums->noise)
            continue;
        repair->has_cracks = true;
        vcni_make_solid(repair, patches, &patches->items[number], sums->volume < 0, &patches->items[first]);
    }
}

// By the divergence theorem, a closed surface has normals that cancel, and gives the same volume along each
// axis. Returns that volume, as in `vcni_surface_sums`, for the mesh as it was wound; or 0 if it is not
// closed.
static double closed_volume(const vcni_repair *repair) {
    vcni_vec origin = vcni_repair_point(repair, 0), leak = {0}, moments[3] = {{0}};
    double area = 0;
    for (uint32_t half = 0; half < 3 * repair->count; half += 3) {
        vcni_vec corners[3];
        for (uint32_t i = 0; i < 3; i++)
            corners[i] = vcni_sub(vcni_repair_point(repair, half + i), origin);
        vcni_vec normal = vcni_cross(vcni_sub(corners[1], corners[0]), vcni_sub(corners[2], corners[0]));
        vcni_vec sum = vcni_add(corners[0], vcni_add(corners[1], corners[2]));
        moments[0] = vcni_add(moments[0], vcni_times(normal, sum.x));
        moments[1] = vcni_add(moments[1], vcni_times(normal, sum.y));
        moments[2] = vcni_add(moments[2], vcni_times(normal, sum.z));
        leak = vcni_add(leak, normal);
        area += vcni_length(normal);
    }
    double volume = (moments[0].x + moments[1].y + moments[2].z) / 3, error = 0;
    for (int i = 0; i < 3; i++)
        error += vcni_length(vcni_sub(moments[i], vcni_times((vcni_vec){i == 0, i == 1, i == 2}, volume)));
    return vcni_length(leak) <= LEAK * area && error <= LEAK * fabs(volume) ? volume : 0;
}

// Where cracked bodies touch, a face of one may have been sewn to the other, and turned to suit it. That
// loses volume, so a mesh that was closed as it was wound is then taken as it came.
void vcni_undo_false_seams(vcni_repair *repair) {
    double given = closed_volume(repair), area = 0, turned_area = 0, found = 0;
    int8_t sign = given > 0 ? 1 : -1;
    for (uint32_t triangle = 0; given != 0 && triangle < repair->count; triangle++) {
        vcni_surface_sums sums = {0};
        vcni_add_to_sums(repair, triangle, &sums);
        area += sums.area;
        bool is_kept = repair->roles[triangle] <= VCNI_ROLE_SOLID;
        turned_area += is_kept && repair->facets[triangle].sign != sign ? sums.area : 0;
        found += repair->roles[triangle] == VCNI_ROLE_SOLID ? sums.volume : 0;
    }
    if (turned_area <= LEAK * area || found >= (1 - LEAK) * fabs(given))
        return;
    repair->has_cracks = repair->may_overlap = true;
    for (uint32_t triangle = 0, first = VCNI_NONE; triangle < repair->count; triangle++)
        if (repair->roles[triangle] != VCNI_ROLE_COLLAPSED) {
            first = first == VCNI_NONE ? triangle : first;
            repair->roles[triangle] = VCNI_ROLE_SOLID;
            repair->facets[triangle] = (vcni_repair_facet){.shell = first, .sign = sign, .vote = 1};
        }
}
