// The world's table of kernels for one instruction set.
#include "world/kernels/entries.h"

const vcni_world_kernels VCNI_KERNEL(world_kernels) = {
    .are_consecutive = VCNI_KERNEL(are_consecutive),
    .find_in_range = VCNI_KERNEL(find_in_range),
    .check_boxes = VCNI_KERNEL(check_boxes),
    .contained_boxes = VCNI_KERNEL(contained_boxes),
    .within_slack = VCNI_KERNEL(within_slack),
    .keep_new_candidates = VCNI_KERNEL(keep_new_candidates),
    .review_edges = VCNI_KERNEL(review_edges),
    .test_edges = VCNI_KERNEL(test_edges),
    .test_watched = VCNI_KERNEL(test_watched),
    .test_linked = VCNI_KERNEL(test_linked),
    .pack_in_order = VCNI_KERNEL(pack_in_order),
    .test_all_pairs = VCNI_KERNEL(test_all_pairs),
    .code_boxes = VCNI_KERNEL(code_boxes),
    .sweep_cell = VCNI_KERNEL(sweep_cell),
    .make_keys = VCNI_KERNEL(make_keys),
    .count_keys = VCNI_KERNEL(count_keys),
    .deal_keys = VCNI_KERNEL(deal_keys),
    .sort_bucket = VCNI_KERNEL(sort_bucket),
    .select_pairs = VCNI_KERNEL(select_pairs),
    .compare_pairs = VCNI_KERNEL(compare_pairs),
    .join_slots = VCNI_KERNEL(join_slots),
    .keep_apart = VCNI_KERNEL(keep_apart),
    .are_live = VCNI_KERNEL(are_live),
    .queue_boxes = VCNI_KERNEL(queue_boxes),
};
