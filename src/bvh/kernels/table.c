// The tree's small kernels, which fit boxes into nodes, and its table of all kernels for one instruction set.
#include "bvh/kernels/entries.h"
#include "bvh/kernels/node.h"

// What the distance between centres counts against growth. It decides among children that cover the box.
static const float CENTER_WEIGHT = 0.0625F;

static vcn_box bounds_of(const vcni_node *node) {
    return node_bounds(node);
}

static bool refit(const vcni_node *node, vcni_node *parent, unsigned lane) {
    vcn_box bounds = node_bounds(node);
    uint32_t differing = 0;
    for (int axis = 0; axis < 3; axis++)
        differing |= (vcni_float_bits(bounds.min[axis]) ^ vcni_float_bits(parent->min[axis][lane])) |
                     (vcni_float_bits(bounds.max[axis]) ^ vcni_float_bits(parent->max[axis][lane]));
    if (differing)
        vcni_set_lane_box(parent, lane, &bounds);
    return differing != 0;
}

// Growth is measured along the edges rather than by area or volume, which vanish in a flat world.
static unsigned widen_best_lane(vcni_node *node, const vcn_box *box) {
    f8 zero = f8_set(0);
    f8 cost = zero;
    for (int axis = 0; axis < 3; axis++) {
        f8 below = f8_sub(f8_load(node->min[axis]), f8_set(box->min[axis]));
        f8 above = f8_sub(f8_set(box->max[axis]), f8_load(node->max[axis]));
        f8 growth = f8_add(f8_max(below, zero), f8_max(above, zero));
        f8 off_center = f8_max(f8_sub(below, above), f8_sub(above, below));
        cost = f8_add(cost, f8_add(growth, f8_mul(off_center, f8_set(CENTER_WEIGHT))));
    }
    // Unused lanes and overflows give NaN or infinity. All become the worst cost, and the first lane wins.
    cost = f8_min(cost, f8_set(INFINITY));
    unsigned lane = vcni_lowest_bit(m8_bits(f8_at_most(cost, f8_set(f8_lowest(cost)))));

    vcn_box widened = vcni_lane_box(node, lane);
    vcni_box_include(&widened, box);
    vcni_set_lane_box(node, lane, &widened);
    return lane;
}

const vcni_bvh_kernels VCNI_KERNEL(bvh_kernels) = {
    .bounds = bounds_of,
    .refit = refit,
    .widen_best_lane = widen_best_lane,
    .split_median = VCNI_KERNEL(split_median),
    .split_sah = VCNI_KERNEL(split_sah),
    .probe_boxes = VCNI_KERNEL(probe_boxes),
    .probe_leaves = VCNI_KERNEL(probe_leaves),
    .visit_box = VCNI_KERNEL(visit_box),
    .visit_near = VCNI_KERNEL(visit_near),
    .visit_cast = VCNI_KERNEL(visit_cast),
};
