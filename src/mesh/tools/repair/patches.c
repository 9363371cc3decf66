// Grows patches across manifold edges, winding each triangle as the neighbour that it was reached from.
#include "mesh/tools/repair/repair.h"

// The share of the area, less the rest, that must be wound one way for the winding to be taken as meant.
static const double PLAIN_MAJORITY = 0.8;

// Among other polygons, the two sides of a warped one may part by an angle with up to this sine.
static const double WARPED_FOLD = 0.75;

// A lone polygon could be a flat tetrahedron, so its sides may part only by this share of the mesh's size:
// enough for the digits that a text file drops.
static const double FLAT_FOLD = 0x1p-17;

// What rounding a point to `float` can add to its product with the normal.
static double noise_at(vcni_vec point, vcni_vec normal) {
    return 0x1p-24 * vcni_dot(vcni_abs(point), vcni_abs(normal));
}

static vcni_vec from_middle(const vcni_repair *repair, vcni_vec point) {
    const vcn_box *bounds = &repair->mesh->tree.bounds;
    return vcni_sub(point, vcni_times(vcni_add(vcni_vec_of(bounds->min), vcni_vec_of(bounds->max)), 0.5));
}

void vcni_add_to_sums(const vcni_repair *repair, uint32_t triangle, vcni_surface_sums *sums) {
    const vcni_repair_facet *facet = &repair->facets[triangle];
    vcni_vec origin = vcni_repair_point(repair, 3 * triangle);
    vcni_vec normal = vcni_times(vcni_cross(vcni_sub(vcni_repair_point(repair, 3 * triangle + 1), origin),
                                            vcni_sub(vcni_repair_point(repair, 3 * triangle + 2), origin)),
                                 facet->sign);
    double area = vcni_length(normal);
    sums->volume += vcni_dot(normal, from_middle(repair, origin));
    for (uint32_t corner = 0; corner < 3; corner++)
        sums->noise += noise_at(vcni_repair_point(repair, 3 * triangle + corner), normal) / 2;
    sums->area += area;
    sums->votes += facet->sign * facet->vote * area;
    sums->normal = vcni_add(sums->normal, normal);
}

int vcni_plain_vote(const vcni_surface_sums *sums) {
    return (sums->votes > PLAIN_MAJORITY * sums->area) - (sums->votes < -PLAIN_MAJORITY * sums->area);
}

static bool has_branching_edge(const vcni_edges *edges, uint32_t triangle) {
    bool has_one = false;
    for (uint32_t half = 3 * triangle; half < 3 * triangle + 3; half++)
        has_one |= vcni_edge_degree(edges, edges->edge_of[half]) > 2;
    return has_one;
}

// Whether the triangles of two half-edges lie on each other, as at the rim of a two-sided sheet.
static bool is_fold(const vcni_repair *repair, const vcni_edges *edges, uint32_t half, uint32_t twin) {
    vcni_vec from = vcni_repair_point(repair, half), to = vcni_repair_point(repair, vcni_next_half(half));
    vcni_vec tips[2], normals[2];
    double noise = 0;
    for (int i = 0; i < 2; i++) {
        tips[i] = vcni_repair_point(repair, vcni_previous_half(i ? twin : half));
        normals[i] = vcni_cross(vcni_sub(to, from), vcni_sub(tips[i], from));
    }
    if (vcni_dot(normals[0], normals[1]) <= 0)
        return false;
    double sine = vcni_length(vcni_cross(vcni_unit(normals[0]), vcni_unit(normals[1])));
    if (sine < WARPED_FOLD && (has_branching_edge(edges, half / 3) || has_branching_edge(edges, twin / 3)))
        return true;
    if (edges->vertices[half] != edges->vertices[twin])
        noise = FLAT_FOLD * vcni_box_longest_edge(&repair->mesh->tree.bounds) *
                (vcni_length(normals[0]) + vcni_length(normals[1]));
    for (int i = 0; i < 2; i++)
        noise += noise_at(from, normals[i]) + noise_at(to, normals[i]) + 2 * noise_at(tips[i], normals[!i]);
    return fabs(vcni_dot(normals[0], vcni_sub(tips[1], from))) <= noise;
}

static void grow_patch(vcni_repair *repair, bool ends_at_folds, vcni_patches *patches, vcni_patch *patch) {
    const vcni_edges *edges = &patches->edges;
    for (uint32_t at = patch->first; at < patch->end; at++) {
        uint32_t triangle = patches->members[at];
        vcni_add_to_sums(repair, triangle, &patch->sums);
        for (uint32_t half = 3 * triangle; half < 3 * triangle + 3; half++) {
            uint32_t twin = vcni_twin_half(edges, half);
            if (twin == VCNI_NONE || (ends_at_folds && is_fold(repair, edges, half, twin)))
                continue;
            bool is_alike = edges->vertices[half] != edges->vertices[twin];
            int8_t sign = (int8_t)(repair->facets[triangle].sign * (is_alike ? 1 : -1));
            if (patches->patch_of[twin / 3] != VCNI_NONE) {
                patch->is_twisted |= repair->facets[twin / 3].sign != sign;
                continue;
            }
            repair->facets[twin / 3].sign = sign;
            patches->patch_of[twin / 3] = patches->patch_of[triangle];
            patches->members[patch->end++] = twin / 3;
        }
    }
}

// At least as many as there are.
static uint32_t count_patches(const vcni_repair *repair, const vcni_edges *edges, bool ends_at_folds,
                              uint32_t *parents) {
    uint32_t count = 0;
    for (uint32_t triangle = 0; triangle < repair->count; triangle++) {
        parents[triangle] = triangle;
        count += repair->roles[triangle] == VCNI_ROLE_OPEN;
        for (uint32_t half = 3 * triangle; half < 3 * triangle + 3; half++) {
            uint32_t twin = vcni_twin_half(edges, half);
            if (twin > half || vcni_find_set(parents, twin / 3) == vcni_find_set(parents, triangle) ||
                (ends_at_folds && (is_fold(repair, edges, half, twin) || is_fold(repair, edges, twin, half))))
                continue;
            vcni_join_sets(parents, twin / 3, triangle);
            count--;
        }
    }
    return count;
}

bool vcni_find_patches(vcni_repair *repair, bool ends_at_folds, vcni_patches *patches) {
    vcni_scratch *scratch = repair->scratch;
    *patches = (vcni_patches){0};
    patches->patch_of = vcni_scratch_take(scratch, repair->count, sizeof(uint32_t));
    patches->members = vcni_scratch_take(scratch, repair->count, sizeof(uint32_t));
    if (!vcni_find_edges(scratch, repair->vertices, repair->count, repair->mesh->vertex_count, repair->roles,
                         &patches->edges))
        return false;
    uint32_t most = count_patches(repair, &patches->edges, ends_at_folds, patches->members);
    patches->items = vcni_scratch_take(scratch, most, sizeof *patches->items);
    if (!patches->items)
        return false;
    memset(patches->patch_of, 0xFF, repair->count * sizeof *patches->patch_of);
    for (uint32_t seed = 0, placed = 0; seed < repair->count; seed++) {
        if (repair->roles[seed] != VCNI_ROLE_OPEN || patches->patch_of[seed] != VCNI_NONE)
            continue;
        vcni_patch *patch = &patches->items[patches->count];
        *patch = (vcni_patch){.first = placed, .end = placed + 1};
        repair->facets[seed].sign = 1;
        patches->members[placed] = seed;
        patches->patch_of[seed] = patches->count++;
        grow_patch(repair, ends_at_folds, patches, patch);
        placed = patch->end;
    }
    return true;
}

double vcni_own_volume(const vcni_repair *repair, const vcni_patches *patches, const vcni_patch *patch) {
    vcni_vec corner = vcni_repair_point(repair, 3 * patches->members[patch->first]);
    return patch->sums.volume - vcni_dot(patch->sums.normal, from_middle(repair, corner));
}

void vcni_flip_patch(vcni_repair *repair, const vcni_patches *patches, vcni_patch *patch) {
    for (uint32_t at = patch->first; at < patch->end; at++) {
        vcni_repair_facet *facet = &repair->facets[patches->members[at]];
        facet->sign = (int8_t)-facet->sign;
    }
    patch->sums.volume = -patch->sums.volume;
    patch->sums.votes = -patch->sums.votes;
    patch->sums.normal = vcni_times(patch->sums.normal, -1);
}

void vcni_make_solid(vcni_repair *repair, const vcni_patches *patches, vcni_patch *patch, bool flips,
                     const vcni_patch *first) {
    if (flips)
        vcni_flip_patch(repair, patches, patch);
    for (uint32_t at = patch->first; at < patch->end; at++) {
        repair->roles[patches->members[at]] = VCNI_ROLE_SOLID;
        repair->facets[patches->members[at]].shell = patches->members[first->first];
    }
}
