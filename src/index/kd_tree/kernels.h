// The kd-tree's inner loops, which exist once for each instruction set.
//
// They work out every distance by the public formula. Rounding never reverses an order, so the same formula
// on the nearest point of a box is a true lower bound, and pruning needs no margin.
#ifndef VICINAL_INDEX_KD_TREE_KERNELS_H
#define VICINAL_INDEX_KD_TREE_KERNELS_H

#include <float.h>

#include "base/simd/dispatch.h"
#include "batch/batch.h"
#include "index/distance.h"
#include "index/kd_tree/nodes.h"

// The filter of one query. `given` is NULL if it hides nothing.
typedef struct vcni_kd_filter {
    const vcn_filter *given;
    size_t query;
} vcni_kd_filter;

static inline vcni_kd_filter vcni_kd_filter_of(const vcn_filter *filter, size_t query) {
    return (vcni_kd_filter){filter && filter->accept ? filter : NULL, query};
}

static inline bool vcni_kd_accepts(vcni_kd_filter filter, uint32_t id) {
    return !filter.given || filter.given->accept(filter.given->context, filter.query, id);
}

// The order of `vcni_neighbor_precedes`, with a branch that passes over the ids unless distances tie.
static inline bool vcni_kd_precedes(vcn_neighbor a, vcn_neighbor b) {
    return a.distance < b.distance || (a.distance == b.distance && a.id < b.id);
}

// Neighbouring squares can have the same root. Those above the first of these surely have a greater root than
// `square`, and those below the second a smaller one. Holes lie above any.

static inline double vcni_kd_square_above(double square) {
    return vcni_lesser(square * (1 + 0x1p-48) + DBL_MIN, DBL_MAX);
}

static inline double vcni_kd_square_below(double square) {
    return vcni_lesser(square * (1 - 0x1p-48) - DBL_MIN, DBL_MAX);
}

double vcni_kd_tiny_distance(vcni_kd_layout layout, const char *block, bool is_leaf, size_t lane,
                             const void *point);

// From `point` to a point of a leaf or a child of a node, given its square. No gap of floats underflows.
static inline double vcni_kd_distance(vcni_kd_layout layout, const char *block, bool is_leaf, size_t lane,
                                      const void *point, double square) {
    return layout.size == sizeof(double) && vcni_is_tiny_square(square)
               ? vcni_kd_tiny_distance(layout, block, is_leaf, lane, point)
               : sqrt(square);
}

typedef struct vcni_kd_nearest {
    const void *point;
    double max_distance;
    vcni_kd_filter filter;
    vcn_neighbor *neighbors;
    size_t wanted; // At least 1.
} vcni_kd_nearest;

// Queries with no filter. Their neighbours follow each other, and there is room for `wanted` of each.
typedef struct vcni_kd_packet {
    const void *points[VCNI_PACKET_QUERIES];
    double max_distance;
    vcn_neighbor *neighbors;
    size_t wanted; // At least 1.
    size_t *counts;
} vcni_kd_packet;

// A ball if it has a centre, else ranges.
typedef struct vcni_kd_overlap {
    const void *center;
    double radius;
    const vcn_range *ranges;
    vcni_kd_filter filter;
    uint32_t *ids;
    size_t capacity;
} vcni_kd_overlap;

typedef struct vcni_kd_kernels {
    // Both return how many points they found. `overlap` writes those that fit, in no order.
    size_t (*nearest)(const vcn_kd_tree *tree, const vcni_kd_nearest *query);
    size_t (*overlap)(const vcn_kd_tree *tree, const vcni_kd_overlap *query);

    vcni_packet_outcome (*nearest_packet)(const vcn_kd_tree *tree, const vcni_kd_packet *queries);

    // The squared distances to a leaf's points or a node's children, infinite where there is none.
    void (*measure)(vcni_kd_layout layout, const char *block, bool is_leaf, const void *point,
                    double *squares);

    // Sum up a leaf or a node in one lane of its parent.
    void (*fit_leaf)(vcni_kd_layout layout, const char *leaf, char *parent, size_t lane);
    void (*fit_node)(vcni_kd_layout layout, const char *node, char *parent, size_t lane);
} vcni_kd_kernels;

VCNI_DECLARE_KERNELS(vcni_kd_kernels, kd_kernels);

#endif
