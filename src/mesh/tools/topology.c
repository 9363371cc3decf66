// Matches half-edges in linear time: chained by their lower vertex, they need only a table by the higher one.
#include "mesh/tools/topology.h"

#include <vicinal/mesh_tools.h>

uint32_t *vcni_weld_to_first(vcni_scratch *scratch, const float *positions, size_t count, float tolerance) {
    uint32_t *remap = vcni_scratch_take(scratch, count, sizeof *remap);
    const struct vcni_scratch_block *mark = scratch->top;
    vcn_weld_options options = {.tolerance = tolerance, .allocator = &scratch->memory.allocator};
    size_t kept_count = 0;
    if (remap && vcn_vertices_weld(positions, 0, count, &options, remap, NULL, &kept_count, NULL) != VCN_OK)
        scratch->has_failed = true;
    uint32_t *firsts = vcni_scratch_take(scratch, kept_count, sizeof *firsts);
    if (!remap || !firsts)
        return NULL;
    for (uint32_t i = 0, seen = 0; i < count; i++) {
        if (remap[i] == seen)
            firsts[seen++] = i;
        remap[i] = firsts[remap[i]];
    }
    vcni_scratch_rewind(scratch, mark);
    return remap;
}

static uint32_t end_of(const vcni_edges *edges, uint32_t half, bool is_higher) {
    uint32_t from = edges->vertices[half], to = edges->vertices[vcni_next_half(half)];
    return (from < to) == is_higher ? to : from;
}

// `uses` holds the chains meanwhile. Links count from 1, and so do the entries of `latest`.
static void number_edges(vcni_edges *edges, const uint32_t *chains, uint32_t *latest, size_t vertex_count) {
    for (size_t low = 0; low < vertex_count; low++) {
        uint32_t first = edges->count;
        for (uint32_t link = chains[low]; link; link = edges->uses[link - 1]) {
            uint32_t *number = &latest[end_of(edges, link - 1, true)];
            if (*number <= first)
                *number = ++edges->count;
            edges->edge_of[link - 1] = *number - 1;
            edges->starts[*number - 1]++;
        }
    }
}

bool vcni_find_edges(vcni_scratch *scratch, const uint32_t *vertices, size_t triangle_count,
                     size_t vertex_count, const uint8_t *skipped, vcni_edges *edges) {
    uint32_t half_count = (uint32_t)(3 * triangle_count);
    *edges = (vcni_edges){.vertices = vertices};
    edges->edge_of = vcni_scratch_take(scratch, half_count, sizeof(uint32_t));
    edges->uses = vcni_scratch_take(scratch, half_count, sizeof(uint32_t));
    edges->starts = vcni_scratch_take(scratch, half_count + 1, sizeof(uint32_t));
    const struct vcni_scratch_block *mark = scratch->top;
    uint32_t *chains = vcni_scratch_take(scratch, 2 * vertex_count, sizeof *chains);
    if (!chains)
        return false;
    for (uint32_t half = 0; half < half_count; half++) {
        const uint32_t *own = &vertices[half - half % 3];
        edges->edge_of[half] = VCNI_NONE;
        if ((skipped && skipped[half / 3]) || own[0] == own[1] || own[1] == own[2] || own[2] == own[0])
            continue;
        uint32_t *chain = &chains[end_of(edges, half, false)];
        edges->uses[half] = *chain;
        *chain = half + 1;
    }
    number_edges(edges, chains, chains + vertex_count, vertex_count);
    for (uint32_t edge = 0; edge < edges->count; edge++)
        edges->starts[edge + 1] += edges->starts[edge];
    for (uint32_t half = half_count; half-- > 0;)
        if (edges->edge_of[half] != VCNI_NONE)
            edges->uses[--edges->starts[edges->edge_of[half]]] = half;
    vcni_scratch_rewind(scratch, mark);
    return true;
}

uint32_t *vcni_make_sets(vcni_scratch *scratch, size_t count) {
    uint32_t *parents = vcni_scratch_take(scratch, count, sizeof *parents);
    for (uint32_t item = 0; parents && item < count; item++)
        parents[item] = item;
    return parents;
}

uint32_t *vcni_find_components(vcni_scratch *scratch, const vcni_edges *edges, size_t triangle_count) {
    uint32_t *parents = vcni_make_sets(scratch, triangle_count);
    for (uint32_t edge = 0; parents && edge < edges->count; edge++)
        for (uint32_t use = edges->starts[edge] + 1; use < edges->starts[edge + 1]; use++)
            vcni_join_sets(parents, edges->uses[use - 1] / 3, edges->uses[use] / 3);
    return parents;
}
