// Drops all but the first of the triangles, or flat polygons, that have the same vertices.
#include "mesh/tools/repair/repair.h"

#include "base/heap.h"

// A patch counts as flat if its area, as seen along its normal, is at least this share of its whole area.
static const double FLATNESS = 0.9;

// `vote` is that of the duplicate, in terms of the kept triangle's corners.
static void add_duplicate(vcni_repair_facet *kept, int vote, bool is_even) {
    kept->vote = (int8_t)(kept->vote == vote ? vote : 0);
    kept->is_even ^= !is_even;
}

// Duplicates share an edge, and the vertex opposite it.
void vcni_drop_duplicates(vcni_repair *repair) {
    size_t vertex_count = repair->mesh->vertex_count;
    uint32_t *latest = vcni_scratch_take(repair->scratch, vertex_count, sizeof *latest); // By that vertex.
    vcni_edges edges;
    if (!vcni_find_edges(repair->scratch, repair->vertices, repair->count, vertex_count, repair->roles,
                         &edges))
        return;
    for (uint32_t use = 0; use < edges.starts[edges.count]; use++) {
        uint32_t half = edges.uses[use];
        uint32_t *seen = &latest[repair->vertices[vcni_previous_half(half)]];
        if (repair->roles[half / 3] != VCNI_ROLE_OPEN)
            continue;
        if (*seen <= edges.starts[edges.edge_of[half]]) {
            *seen = use + 1;
            continue;
        }
        uint32_t kept = edges.uses[*seen - 1];
        const vcni_repair_facet *copy = &repair->facets[half / 3];
        add_duplicate(&repair->facets[kept / 3],
                      repair->vertices[kept] == repair->vertices[half] ? copy->vote : -copy->vote,
                      copy->is_even);
        repair->roles[half / 3] = VCNI_ROLE_DROPPED;
    }
}

typedef struct polygon {
    uint64_t border; // A hash of its edges.
    uint32_t patch;
} polygon;

static inline bool precedes(const void *left, const void *right) {
    const polygon *a = left, *b = right;
    return a->border != b->border ? a->border < b->border : a->patch < b->patch;
}

// The hash of the border, or 0 unless the patch is a polygon: flat, with all its vertices on that border.
static uint64_t hash_polygon(const vcni_patches *patches, uint32_t number, uint32_t *on_border) {
    const vcni_patch *patch = &patches->items[number];
    const vcni_edges *edges = &patches->edges;
    if (vcni_length(patch->sums.normal) < FLATNESS * patch->sums.area)
        return 0;
    uint64_t hash = 0;
    for (uint32_t at = 3 * patch->first; at < 3 * patch->end; at++) {
        uint32_t half = 3 * patches->members[at / 3] + at % 3, twin = vcni_twin_half(edges, half);
        if (twin != VCNI_NONE && patches->patch_of[twin / 3] == number)
            continue;
        hash ^= vcni_mix((edges->edge_of[half] + UINT64_C(1)) * 0x9e3779b97f4a7c15U);
        on_border[edges->vertices[half]] = on_border[edges->vertices[vcni_next_half(half)]] = number + 1;
    }
    for (uint32_t at = 3 * patch->first; at < 3 * patch->end; at++)
        if (on_border[edges->vertices[3 * patches->members[at / 3] + at % 3]] != number + 1)
            return 0;
    return hash;
}

static void drop_polygon(vcni_repair *repair, const vcni_patches *patches, const vcni_patch *kept,
                         const vcni_patch *copy) {
    int vote = vcni_plain_vote(&copy->sums) * (vcni_dot(kept->sums.normal, copy->sums.normal) > 0 ? 1 : -1);
    bool is_even = repair->facets[patches->members[copy->first]].is_even;
    for (uint32_t at = kept->first; at < kept->end; at++) {
        vcni_repair_facet *facet = &repair->facets[patches->members[at]];
        add_duplicate(facet, vote * facet->sign, is_even);
    }
    for (uint32_t at = copy->first; at < copy->end; at++)
        repair->roles[patches->members[at]] = VCNI_ROLE_DROPPED;
}

// The back of a two-sided polygon is often cut along other diagonals than its front.
void vcni_drop_duplicate_polygons(vcni_repair *repair) {
    vcni_patches patches;
    if (!vcni_find_patches(repair, true, &patches) || patches.count < 2)
        return;
    uint32_t *on_border = vcni_scratch_take(repair->scratch, repair->mesh->vertex_count, sizeof *on_border);
    polygon *polygons = vcni_scratch_take(repair->scratch, patches.count, sizeof *polygons), spare;
    if (!polygons)
        return;
    size_t count = 0;
    for (uint32_t patch = 0; patch < patches.count; patch++) {
        polygons[count] = (polygon){hash_polygon(&patches, patch, on_border), patch};
        count += polygons[count].border != 0;
    }
    const vcni_heap_order order = {sizeof *polygons, precedes};
    vcni_heapsort(order, polygons, count, &spare);
    for (size_t i = 1, kept = 0; i < count; i++) {
        if (polygons[i].border != polygons[kept].border)
            kept = i;
        else
            drop_polygon(repair, &patches, &patches.items[polygons[kept].patch],
                         &patches.items[polygons[i].patch]);
    }
}
