// The kd-tree's small kernels, and its table of all kernels for one instruction set.
#include "index/kd_tree/kernels/measure.h"

static void measure(vcni_kd_layout layout, const char *block, bool is_leaf, const void *point,
                    double *squares) {
    d4 spread[VCN_KD_TREE_MAX_DIMENSIONS];
    spread_point(layout, point, spread);
    measure_lanes(layout, block, is_leaf, spread, squares);
}

static void set_bounds(vcni_kd_layout layout, char *parent, size_t lane, size_t axis, d4 min, d4 max) {
    vcni_kd_set(layout, parent, vcni_kd_min_at(axis, lane), lowest_lane(min));
    vcni_kd_set(layout, parent, vcni_kd_max_at(axis, lane), -lowest_lane(d4_sub(d4_set(0), max)));
}

static uint32_t lowest_id(const uint32_t *ids, size_t count) {
    uint32_t lowest = VCN_NO_ID;
    for (size_t i = 0; i < count; i++)
        lowest = ids[i] < lowest ? ids[i] : lowest;
    return lowest;
}

static void fit_leaf(vcni_kd_layout layout, const char *leaf, char *parent, size_t lane) {
    for (size_t axis = 0; axis < layout.dimensions; axis++) {
        d4 min = d4_set(INFINITY);
        d4 max = d4_set(-INFINITY);
        for (size_t first = 0; first < VCNI_KD_LEAF; first += 4) {
            d4 values = load_coordinates(layout, leaf, vcni_kd_at(axis, first));
            min = d4_min(values, min);
            // A hole gives inf + 0 * inf, which is NaN; this operand order drops it.
            max = d4_max(d4_add(values, d4_mul(values, d4_set(0))), max);
        }
        set_bounds(layout, parent, lane, axis, min, max);
    }
    const uint32_t *ids = vcni_kd_leaf_ids(layout, leaf);
    uint32_t count = 0;
    for (size_t i = 0; i < VCNI_KD_LEAF; i++)
        count += ids[i] != VCN_NO_ID;
    vcni_kd_lowest_ids(layout, parent)[lane] = lowest_id(ids, VCNI_KD_LEAF);
    vcni_kd_counts(layout, parent)[lane] = count;
}

static void fit_node(vcni_kd_layout layout, const char *node, char *parent, size_t lane) {
    for (size_t axis = 0; axis < layout.dimensions; axis++)
        set_bounds(layout, parent, lane, axis,
                   d4_min(load_coordinates(layout, node, vcni_kd_min_at(axis, 0)),
                          load_coordinates(layout, node, vcni_kd_min_at(axis, 4))),
                   d4_max(load_coordinates(layout, node, vcni_kd_max_at(axis, 0)),
                          load_coordinates(layout, node, vcni_kd_max_at(axis, 4))));
    uint32_t count = 0;
    for (size_t i = 0; i < VCNI_KD_WIDTH; i++)
        count += vcni_kd_counts(layout, node)[i];
    vcni_kd_lowest_ids(layout, parent)[lane] = lowest_id(vcni_kd_lowest_ids(layout, node), VCNI_KD_WIDTH);
    vcni_kd_counts(layout, parent)[lane] = count;
}

const vcni_kd_kernels VCNI_KERNEL(kd_kernels) = {
    .nearest = VCNI_KERNEL(kd_nearest),
    .nearest_packet = VCNI_KERNEL(kd_nearest_packet),
    .overlap = VCNI_KERNEL(kd_overlap),
    .measure = measure,
    .fit_leaf = fit_leaf,
    .fit_node = fit_node,
};
