// Squared distances from a point to all of a leaf or a node, and what else the kd-tree's kernels share.
#ifndef VICINAL_INDEX_KD_TREE_KERNELS_MEASURE_H
#define VICINAL_INDEX_KD_TREE_KERNELS_MEASURE_H

#include "base/simd/simd.h"
#include "index/kd_tree/kernels.h"

size_t VCNI_KERNEL(kd_nearest)(const vcn_kd_tree *tree, const vcni_kd_nearest *query);
vcni_packet_outcome VCNI_KERNEL(kd_nearest_packet)(const vcn_kd_tree *tree, const vcni_kd_packet *queries);
size_t VCNI_KERNEL(kd_overlap)(const vcn_kd_tree *tree, const vcni_kd_overlap *query);

// Returns false, with nothing written, for a query that it does not suit.
bool VCNI_KERNEL(kd_nearest_few)(const vcn_kd_tree *tree, const vcni_kd_nearest *query, size_t *count);

// In a full list, `found` must precede the last neighbour, which it pushes out.
static inline void insert_in_order(const vcni_kd_nearest *query, size_t *count, vcn_neighbor found) {
    *count += *count < query->wanted;
    size_t at = *count - 1;
    for (; at > 0 && vcni_kd_precedes(found, query->neighbors[at - 1]); at--)
        query->neighbors[at] = query->neighbors[at - 1];
    query->neighbors[at] = found;
}

VCNI_ALWAYS_INLINE d4 load_coordinates(vcni_kd_layout layout, const char *block, size_t index) {
    return layout.size == sizeof(float) ? d4_load_floats((const float *)block + index)
                                        : d4_load((const double *)block + index);
}

VCNI_ALWAYS_INLINE void spread_point(vcni_kd_layout layout, const void *point, d4 *spread) {
    spread[0] = d4_set(vcni_kd_get(layout, point, 0));
    for (size_t axis = 1; axis < layout.dimensions; axis++)
        spread[axis] = d4_set(vcni_kd_get(layout, point, axis));
}

VCNI_ALWAYS_INLINE d4 axis_squares(vcni_kd_layout layout, const char *block, bool is_leaf, const d4 *point,
                                   size_t axis, size_t lane) {
    d4 nearest =
        is_leaf ? load_coordinates(layout, block, vcni_kd_at(axis, lane))
                : d4_min(d4_max(point[axis], load_coordinates(layout, block, vcni_kd_min_at(axis, lane))),
                         load_coordinates(layout, block, vcni_kd_max_at(axis, lane)));
    d4 gap = d4_sub(nearest, point[axis]);
    return d4_mul(gap, gap);
}

// For the four points or children from `lane` on.
VCNI_ALWAYS_INLINE d4 four_squares(vcni_kd_layout layout, const char *block, bool is_leaf, const d4 *point,
                                   size_t lane) {
    d4 sum = axis_squares(layout, block, is_leaf, point, 0, lane);
    for (size_t axis = 1; axis < layout.dimensions; axis++)
        sum = d4_add(sum, axis_squares(layout, block, is_leaf, point, axis, lane));
    return sum;
}

VCNI_ALWAYS_INLINE void measure_lanes(vcni_kd_layout layout, const char *block, bool is_leaf, const d4 *point,
                                      double *squares) {
    for (size_t lane = 0; lane < (is_leaf ? VCNI_KD_LEAF : VCNI_KD_WIDTH); lane += 4)
        d4_store(squares + lane, four_squares(layout, block, is_leaf, point, lane));
}

VCNI_ALWAYS_INLINE uint32_t lanes_at_most(const double *squares, size_t count, double limit) {
    uint32_t lanes = 0;
    for (size_t lane = 0; lane < count; lane += 4)
        lanes |= d4_at_most(d4_load(squares + lane), d4_set(limit)) << lane;
    return lanes;
}

VCNI_ALWAYS_INLINE double lowest_lane(d4 values) {
    double lanes[4];
    d4_store(lanes, values);
    return vcni_lesser(vcni_lesser(lanes[0], lanes[1]), vcni_lesser(lanes[2], lanes[3]));
}

#endif
