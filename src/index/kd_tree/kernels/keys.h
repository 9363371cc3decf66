// What the quick searches in 2D and 3D share. They rank by estimates, with no branch for
// each point, and compute true distances only for the winners and for what may tie with them.
//
// A key is an estimated squared distance whose lowest bits say where it came from.
#ifndef VICINAL_INDEX_KD_TREE_KERNELS_KEYS_H
#define VICINAL_INDEX_KD_TREE_KERNELS_KEYS_H

#include "index/kd_tree/kernels/measure.h"

enum { MAX_LEAVES = 32, SOURCE_MASK = MAX_LEAVES * VCNI_KD_LEAF - 1 };

// Covers the lost bits and the roundings of two keys.
static const float KEY_SLACK = 1 + 0x1p-11F;

// Added to every estimate, it covers what underflows and keeps keys normal.
static const float LEAST_KEY = 0x1p-100F;
static const float GREATEST_KEY = 0x1p126F;

static inline float first_limit(double max_distance) {
    return (float)vcni_lesser((max_distance * max_distance + LEAST_KEY) * KEY_SLACK, GREATEST_KEY);
}

VCNI_ALWAYS_INLINE f8 keys_of(f8 squares, uint32_t mask, i8 sources) {
    return f8_from_bits(
        i8_or(i8_and(i8_bits(f8_rough_min(squares, f8_set(FLT_MAX))), i8_set(~mask)), sources));
}

// For `take_nearest`.
VCNI_ALWAYS_INLINE f8 keys_of_children(f8 squares) {
    return keys_of(squares, VCNI_KD_WIDTH - 1, i8_set_lanes(0xff));
}

VCNI_ALWAYS_INLINE f8 child_squares(size_t dimensions, const char *node, const f8 *point) {
    f8 squares = f8_set(LEAST_KEY);
    for (size_t axis = 0; axis < dimensions; axis++) {
        f8 nearest = f8_min(f8_max(point[axis], f8_load((const float *)node + vcni_kd_min_at(axis, 0))),
                            f8_load((const float *)node + vcni_kd_max_at(axis, 0)));
        f8 gap = f8_sub(nearest, point[axis]);
        squares = f8_rough_mul_add(gap, gap, squares);
    }
    return squares;
}

// For the eight points from `first` on.
VCNI_ALWAYS_INLINE f8 leaf_squares(size_t dimensions, const char *leaf, size_t first, const f8 *point) {
    f8 squares = f8_set(LEAST_KEY);
    for (size_t axis = 0; axis < dimensions; axis++) {
        f8 gap = f8_sub(f8_load((const float *)leaf + vcni_kd_at(axis, first)), point[axis]);
        squares = f8_rough_mul_add(gap, gap, squares);
    }
    return squares;
}

// Returns VCNI_KD_WIDTH if no child that is left may hold a neighbour.
VCNI_ALWAYS_INLINE size_t take_nearest(f8 *keys, float limit) {
    if (!m8_bits(f8_at_most(*keys, f8_set(limit))))
        return VCNI_KD_WIDTH;
    float lowest = f8_lowest(*keys);
    *keys = f8_select(f8_at_most(*keys, f8_set(lowest)), f8_set(INFINITY), *keys);
    return vcni_float_bits(lowest) % VCNI_KD_WIDTH;
}

static inline uint32_t source_of(float key) {
    return vcni_float_bits(key) & SOURCE_MASK;
}

// Offers a point at its true distance.
VCNI_ALWAYS_INLINE void confirm_point(vcni_kd_layout layout, const char *leaf, size_t slot,
                                      const vcni_kd_nearest *query, size_t *count) {
    double square = 0;
    for (size_t axis = 0; axis < layout.dimensions; axis++) {
        double gap =
            vcni_kd_get(layout, leaf, vcni_kd_at(axis, slot)) - vcni_kd_get(layout, query->point, axis);
        square += gap * gap;
    }
    vcn_neighbor found = {vcni_kd_leaf_ids(layout, leaf)[slot],
                          vcni_kd_distance(layout, leaf, true, slot, query->point, square)};
    if (found.distance <= query->max_distance &&
        (*count < query->wanted || vcni_kd_precedes(found, query->neighbors[*count - 1])))
        insert_in_order(query, count, found);
}

VCNI_ALWAYS_INLINE void confirm_key(vcni_kd_layout layout, const char *const *leaves, float key,
                                    const vcni_kd_nearest *query, size_t *count) {
    confirm_point(layout, leaves[source_of(key) / VCNI_KD_LEAF], source_of(key) % VCNI_KD_LEAF, query, count);
}

#endif
