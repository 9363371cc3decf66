// Packs the bodies of a small world into leaves as they come, and tests each against all later ones.
#include "bvh/kernels/node.h"
#include "world/kernels/entries.h"

static void attach(vcni_node *nodes, uint32_t child, uint32_t parent, unsigned lane) {
    if (lane == 0) {
        vcni_node_clear_lanes(&nodes[parent]);
        vcni_node_init_header(&nodes[parent], nodes[child].height + 1U, 0, VCNI_NONE);
    }
    vcn_box bounds = node_bounds(&nodes[child]);
    vcni_set_lane_box(&nodes[parent], lane, &bounds);
    nodes[parent].refs[lane] = child;
    nodes[parent].count++;
    nodes[child].parent = vcni_place(parent, lane);
}

void VCNI_KERNEL(pack_in_order)(vcni_tree *tree, const vcn_box *boxes, const uint32_t *slots, size_t count) {
    vcni_node *nodes = tree->nodes.items;
    uint32_t end = (uint32_t)vcni_divide_up(count, VCNI_LANES);
    for (size_t leaf = 0; leaf < end; leaf++) {
        unsigned lanes = (unsigned)vcni_min_size(count - leaf * VCNI_LANES, VCNI_LANES);
        m8 is_used = i8_less(i8_set_lanes(0xff), i8_set(lanes));
        f8 columns[6];
        load_boxes(boxes, slots + leaf * VCNI_LANES, columns);
        for (int axis = 0; axis < 3; axis++) {
            f8_store(nodes[leaf].min[axis], f8_select(is_used, columns[axis], f8_set(INFINITY)));
            f8_store(nodes[leaf].max[axis], f8_select(is_used, columns[axis + 3], f8_set(-INFINITY)));
        }
        i8_store(nodes[leaf].refs, i8_load(slots + leaf * VCNI_LANES));
        vcni_node_init_header(&nodes[leaf], 0, lanes, VCNI_NONE);
    }
    for (uint32_t begin = 0; begin == 0 || end - begin > 1;) {
        for (uint32_t child = begin; child < end; child++)
            attach(nodes, child, end + (child - begin) / VCNI_LANES, (child - begin) % VCNI_LANES);
        uint32_t parents = (uint32_t)vcni_divide_up(end - begin, VCNI_LANES);
        begin = end;
        end += parents;
    }
    tree->nodes.count = end;
    tree->root = end - 1;
    tree->item_count = count;
}

// Most tests find nothing, and which do cannot be guessed. So one loop notes them, and another reads them
// out.
size_t VCNI_KERNEL(test_all_pairs)(const vcni_tree *tree, vcn_pair *pairs, size_t capacity) {

    const vcni_node *leaves = tree->nodes.items;
    size_t leaf_count = vcni_divide_up(tree->item_count, VCNI_LANES);
    size_t count = 0;
    for (size_t own = 0; own < leaf_count; own++) {
        uint32_t hits[VCNI_SMALL_WORLD + 1];
        size_t hit_count = 0;
        for (unsigned lane = 0; lane < leaves[own].count; lane++) {
            vcn_box box = vcni_lane_box(&leaves[own], lane);
            unsigned later = ~first_lanes(lane + 1);
            for (size_t other = own; other < leaf_count; other++, later = UINT8_MAX) {
                unsigned lanes = overlapping_lanes(&leaves[other], &box) & later;
                hits[hit_count] = lanes | lane << 8 | (uint32_t)other << 16;
                hit_count += lanes != 0;
            }
        }
        // NOLINTBEGIN(clang-analyzer-core.UndefinedBinaryOperatorResult): it loses track of the count
        for (size_t i = 0; i < hit_count; i++)
            for (unsigned lanes = hits[i] & UINT8_MAX; lanes; lanes &= lanes - 1, count++)
                if (count < capacity)
                    pairs[count] = (vcn_pair){leaves[own].refs[hits[i] >> 8 & UINT8_MAX],
                                              leaves[hits[i] >> 16].refs[vcni_lowest_bit(lanes)]};
        // NOLINTEND(clang-analyzer-core.UndefinedBinaryOperatorResult)
    }
    return count;
}
