// The tree's table of kernels for one instruction set.
#include "bvh/kernels/entries.h"

const vcni_bvh_kernels VCNI_KERNEL(bvh_kernels) = {
    .bounds = VCNI_KERNEL(bounds),
    .refit = VCNI_KERNEL(refit),
    .widen_best_lane = VCNI_KERNEL(widen_best_lane),
    .split_points = VCNI_KERNEL(split_points),
    .split_by_area = VCNI_KERNEL(split_by_area),
    .probe_boxes = VCNI_KERNEL(probe_boxes),
    .probe_leaves = VCNI_KERNEL(probe_leaves),
    .visit_box = VCNI_KERNEL(visit_box),
    .visit_near = VCNI_KERNEL(visit_near),
    .visit_sweep = VCNI_KERNEL(visit_sweep),
};
