// The public calls that look inside an interval tree.
#include "base/float_guard.h"
#include "index/interval_tree/nodes.h"

vcn_status vcn_interval_tree_get_interval(const vcn_interval_tree *tree, uint32_t id,
                                          vcn_interval *interval) {
    if (!tree)
        return VCN_ERROR_ARGUMENT;
    uint32_t index = vcni_id_place(&tree->ids, id);
    if (index == VCNI_NONE)
        return VCN_ERROR_ID;
    if (interval) {
        const vcni_interval_node *leaf = vcni_interval_leaf_at(tree, index);
        size_t slot = vcni_interval_slot_of(leaf, id);
        *interval = (vcn_interval){leaf->min[slot], leaf->max[slot]};
    }
    return VCN_OK;
}

vcn_index_stats vcn_interval_tree_get_stats(const vcn_interval_tree *tree) {
    VCNI_GUARD_FLOATS(vcn_index_stats, vcn_interval_tree_get_stats(tree));
    if (!tree)
        return (vcn_index_stats){0};
    return (vcn_index_stats){.item_count = tree->ids.count,
                             .node_count = tree->leaves.live + tree->branches.live,
                             .height = tree->height,
                             .memory_bytes = tree->memory.bytes,
                             .simd = tree->simd};
}

static void walk(const vcn_interval_tree *tree, unsigned level, uint32_t index, vcn_index_node_fn *visit,
                 void *context) {
    const vcni_interval_node *node = vcni_interval_node_at(tree, level, index);
    vcni_interval_entry bounds = vcni_interval_summarize(tree, level, index);
    vcn_index_node shown = {&bounds.min, &bounds.max, tree->height - 1 - level, node->count, level == 0};
    if (!visit(context, &shown) || level == 0)
        return;
    for (size_t slot = 0; slot < node->count; slot++)
        walk(tree, level - 1, node->items[slot], visit, context);
}

void vcn_interval_tree_walk(const vcn_interval_tree *tree, vcn_index_node_fn *visit, void *context) {
    VCNI_GUARD_FLOATS_VOID(vcn_interval_tree_walk(tree, visit, context));
    if (tree && tree->height && visit)
        walk(tree, tree->height - 1, tree->root, visit, context);
}
