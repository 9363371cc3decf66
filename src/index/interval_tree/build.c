// Sorts the batch by start, merges it with the old leaves into new ones, and stacks the branches on those.
#include "index/interval_tree/edit.h"

#include <math.h>

#include "base/numbers.h"
#include "base/sort.h"
#include "index/interval_tree/nodes.h"

// A few slots stay free, so that the first insertions do not all split nodes.
enum { PACKED_SLOTS = 30 };

// During a move, an id's place is this plus the last position that it has in the batch. No leaf is so high.
enum { MOVED = 1 << 30 };

typedef struct merger {
    vcn_interval_tree *built;
    const vcni_interval_batch *batch;
    const uint64_t *order; // Positions in the batch, in the low halves.
    size_t next;
    size_t leaf_count, leaf, slot, quota;
} merger;

static size_t nodes_for(size_t entries) {
    return entries <= VCNI_INTERVAL_SLOTS ? 1 : vcni_divide_up(entries, PACKED_SLOTS);
}

// How many of `total` entries the node `index` of `count` gets.
static size_t share(size_t total, size_t count, size_t index) {
    return total / count + (index < total % count);
}

// Two stable sorts, by the low and then the high half of the start. `keys` has two items for each interval.
static const uint64_t *sort_by_start(const vcni_interval_batch *batch, uint64_t *keys) {
    size_t count = batch->count;
    if (!count)
        return keys;
    for (size_t i = 0; i < count; i++)
        keys[i] = vcni_double_order(batch->intervals[i].min) << 32 | i;
    uint64_t *sorted = vcni_sort_keys(keys, keys + count, count, 32, 64);
    for (size_t i = 0; i < count; i++) {
        uint32_t position = (uint32_t)sorted[i];
        sorted[i] = vcni_double_order(batch->intervals[position].min) >> 32 << 32 | position;
    }
    return vcni_sort_keys(sorted, sorted == keys ? keys + count : keys, count, 32, 64);
}

static void append(merger *merge, vcni_interval_entry entry) {
    vcni_interval_node *leaf = vcni_interval_leaf_at(merge->built, (uint32_t)merge->leaf);
    vcni_interval_put(leaf, 0, merge->slot++, entry);
    if (merge->slot < merge->quota)
        return;
    vcni_interval_end_node(leaf, 0, merge->slot);
    merge->slot = 0;
    merge->quota = share(merge->built->ids.count, merge->leaf_count, ++merge->leaf);
}

static void append_batch_before(merger *merge, double start) {
    const vcni_interval_batch *batch = merge->batch;
    for (; merge->next < batch->count; merge->next++) {
        uint32_t position = (uint32_t)merge->order[merge->next];
        if (batch->intervals[position].min >= start)
            return;
        uint32_t id = vcni_id_at(batch->ids, position);
        if (!batch->is_move || vcni_id_place(&merge->built->ids, id) == MOVED + position)
            append(merge, vcni_interval_entry_of(batch->intervals[position], id));
    }
}

static void merge_subtree(merger *merge, const vcn_interval_tree *old, unsigned level, uint32_t index) {
    const vcni_interval_node *node = vcni_interval_node_at(old, level, index);
    for (size_t slot = 0; slot < node->count; slot++) {
        if (level) {
            merge_subtree(merge, old, level - 1, node->items[slot]);
        } else if (!merge->batch->is_move || vcni_id_place(&old->ids, node->items[slot]) < MOVED) {
            append_batch_before(merge, node->min[slot]);
            append(merge, vcni_interval_entry_at(node, 0, slot));
        }
    }
}

static void fill_leaves(vcn_interval_tree *built, const vcn_interval_tree *old,
                        const vcni_interval_batch *batch, const uint64_t *order) {
    for (size_t i = 0; batch->is_move && i < batch->count; i++)
        vcni_id_move(&built->ids, vcni_id_at(batch->ids, i), MOVED + (uint32_t)i);
    size_t leaf_count = nodes_for(built->ids.count);
    merger merge = {built, batch, order, .leaf_count = leaf_count,
                    .quota = share(built->ids.count, leaf_count, 0)};
    if (old->height)
        merge_subtree(&merge, old, old->height - 1, old->root);
    append_batch_before(&merge, INFINITY);
    for (size_t i = 0; i < leaf_count; i++) {
        uint32_t index = vcni_interval_pool_take(&built->leaves, &built->memory);
        const vcni_interval_node *leaf = vcni_interval_leaf_at(built, index);
        for (size_t slot = 0; slot < leaf->count; slot++)
            vcni_id_move(&built->ids, leaf->items[slot], index);
    }
}

// A fresh pool gives out its nodes in order, so each level is one run.
static void stack_branches(vcn_interval_tree *tree) {
    uint32_t child = 0;
    unsigned level = 1;
    for (size_t below = tree->leaves.live; below > 1; below = nodes_for(below), level++) {
        uint32_t level_start = (uint32_t)tree->branches.live;
        for (size_t i = 0; i < nodes_for(below); i++) {
            uint32_t index = vcni_interval_pool_take(&tree->branches, &tree->memory);
            vcni_interval_node *node = vcni_interval_node_at(tree, level, index);
            vcni_interval_end_node(node, level, share(below, nodes_for(below), i));
            for (size_t slot = 0; slot < node->count; slot++, child++) {
                vcni_interval_put(node, level, slot, vcni_interval_summarize(tree, level - 1, child));
                vcni_interval_adopt(tree, level, index, child);
            }
            vcni_interval_choose_leaders(tree, level, index);
        }
        child = level_start;
    }
    tree->root = child;
    tree->height = level;
    vcni_interval_node_at(tree, level - 1, child)->parent = VCNI_NONE;
}

bool vcni_interval_rebuild(vcn_interval_tree *tree, const vcni_interval_batch *batch) {
    size_t leaf_count = nodes_for(tree->ids.count);
    size_t branch_count = 0;
    for (size_t below = leaf_count; below > 1; below = nodes_for(below))
        branch_count += nodes_for(below);

    vcn_interval_tree old = *tree;
    vcni_memory *memory = &tree->memory;
    tree->leaves = tree->branches = (vcni_interval_pool){0};
    uint64_t *keys;
    bool has_memory =
        VCNI_ALLOCATE(memory, &keys, 2 * batch->count) &&
        vcni_interval_pool_init(&tree->leaves, memory, sizeof(vcni_interval_node), leaf_count) &&
        vcni_interval_pool_init(&tree->branches, memory, sizeof(vcni_interval_branch), branch_count);
    if (has_memory) {
        fill_leaves(tree, &old, batch, sort_by_start(batch, keys));
        stack_branches(tree);
    }
    VCNI_RELEASE(memory, keys, 2 * batch->count);
    vcn_interval_tree *unwanted = has_memory ? &old : tree;
    vcni_interval_pool_free(&unwanted->leaves, memory);
    vcni_interval_pool_free(&unwanted->branches, memory);
    if (!has_memory) {
        tree->leaves = old.leaves;
        tree->branches = old.branches;
    }
    return has_memory;
}
