// Which triangles share which edges, and disjoint sets to group them in.
//
// The half-edge 3t + c runs from corner c of triangle t to its next corner.
#ifndef VICINAL_MESH_TOOLS_TOPOLOGY_H
#define VICINAL_MESH_TOOLS_TOPOLOGY_H

#include "base/numbers.h"
#include "mesh/tools/scratch.h"

typedef struct vcni_edges {
    const uint32_t *vertices; // At which each half-edge starts.
    uint32_t *edge_of;        // Each half-edge; VCNI_NONE for those left out.
    uint32_t *uses;           // The half-edges by edge, in ascending order within each.
    uint32_t *starts;         // Of each edge in `uses`, and then their end.
    uint32_t count;
} vcni_edges;

// These take their results from the scratch memory, and give NULL or false if that runs out.

// For each position, the index of the first kept one within the tolerance.
uint32_t *vcni_weld_to_first(vcni_scratch *scratch, const float *positions, size_t count, float tolerance);

// Leaves out the triangles with two equal vertices, and those whose entry in `skipped`, if given, is not 0.
bool vcni_find_edges(vcni_scratch *scratch, const uint32_t *vertices, size_t triangle_count,
                     size_t vertex_count, const uint8_t *skipped, vcni_edges *edges);

// Union-find: `count` sets of one item each.
uint32_t *vcni_make_sets(vcni_scratch *scratch, size_t count);

// A set is named by its lowest item.
static inline uint32_t vcni_find_set(uint32_t *parents, uint32_t item) {
    while (parents[item] != item)
        item = parents[item] = parents[parents[item]];
    return item;
}

static inline void vcni_join_sets(uint32_t *parents, uint32_t a, uint32_t b) {
    a = vcni_find_set(parents, a);
    b = vcni_find_set(parents, b);
    parents[a < b ? b : a] = a < b ? a : b;
}

// The sets of the triangles that hang together by edges.
uint32_t *vcni_find_components(vcni_scratch *scratch, const vcni_edges *edges, size_t triangle_count);

static inline uint32_t vcni_next_half(uint32_t half) {
    return half % 3 == 2 ? half - 2 : half + 1;
}

static inline uint32_t vcni_previous_half(uint32_t half) {
    return half % 3 == 0 ? half + 2 : half - 1;
}

// How many triangles share the edge.
static inline uint32_t vcni_edge_degree(const vcni_edges *edges, uint32_t edge) {
    return edges->starts[edge + 1] - edges->starts[edge];
}

// 1 if it runs from the lower vertex to the higher, else -1.
static inline int vcni_half_direction(const vcni_edges *edges, uint32_t half) {
    return edges->vertices[half] < edges->vertices[vcni_next_half(half)] ? 1 : -1;
}

// The other half-edge of a manifold edge, which is one of exactly two triangles. Else VCNI_NONE.
static inline uint32_t vcni_twin_half(const vcni_edges *edges, uint32_t half) {
    uint32_t edge = edges->edge_of[half];
    if (edge == VCNI_NONE || vcni_edge_degree(edges, edge) != 2)
        return VCNI_NONE;
    return edges->uses[edges->starts[edge]] ^ edges->uses[edges->starts[edge] + 1] ^ half;
}

#endif
