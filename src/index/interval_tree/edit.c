// Every change is a splice: a run of a node's slots gives way to other entries. A node that would overflow or
// get thin pools its entries with its neighbours, and they are dealt out evenly to as few nodes as will do.
// Either way, the parent gets a splice in turn.
#include "index/interval_tree/edit.h"

#include "base/numbers.h"
#include "index/interval_tree/nodes.h"

// More nodes in a deal, and a higher limit for a thin one, keep the nodes fuller and make changes slower.
enum { DEAL_NODES = 4, THIN_BELOW = 20 };

// A deal leaves a slot free in each node, so that the next insertion does not cause another.
enum { MOST_DEALT = VCNI_INTERVAL_SLOTS - 1, MOST_POOLED = DEAL_NODES * VCNI_INTERVAL_SLOTS + 1 };

typedef struct splice {
    unsigned level;
    uint32_t node;
    size_t first, removed, added;
    vcni_interval_entry entries[DEAL_NODES + 1];
    double changed_end; // Of the interval that came or went.
} splice;

typedef struct pooled_entries {
    vcni_interval_entry entries[MOST_POOLED];
    uint32_t homes[MOST_POOLED]; // The node that each was in; VCNI_NONE for those of the splice.
    size_t count;
} pooled_entries;

bool vcni_interval_reserve(vcn_interval_tree *tree, size_t count) {
    size_t most_leaves = tree->ids.count / VCNI_INTERVAL_MIN_SLOTS + 1;
    size_t most_branches = 0;
    size_t branch_levels = 0;
    for (size_t nodes = most_leaves; nodes > 1; branch_levels++) {
        nodes = vcni_max_size(nodes / VCNI_INTERVAL_MIN_SLOTS, 1);
        most_branches += nodes;
    }
    // An insertion takes at most a node on each level.
    size_t leaves = vcni_min_size(count, most_leaves - tree->leaves.live);
    size_t branches = vcni_min_size(count * branch_levels, most_branches - tree->branches.live);
    return vcni_interval_pool_reserve(&tree->leaves, &tree->memory, leaves) &&
           vcni_interval_pool_reserve(&tree->branches, &tree->memory, branches);
}

static vcni_interval_pool *pool_at(vcn_interval_tree *tree, unsigned level) {
    return level ? &tree->branches : &tree->leaves;
}

VCNI_ALWAYS_INLINE void fetch_node(const vcn_interval_tree *tree, unsigned level, uint32_t index) {
    vcni_interval_fetch(vcni_interval_node_at(tree, level, index),
                        level ? sizeof(vcni_interval_branch) : sizeof(vcni_interval_node));
}

static void splice_in_place(vcn_interval_tree *tree, const splice *change) {
    unsigned level = change->level;
    vcni_interval_node *node = vcni_interval_node_at(tree, level, change->node);
    size_t count = node->count + change->added - change->removed;
    size_t tail = change->first + change->added;
    if (count > node->count)
        for (size_t slot = count; slot-- > tail;)
            vcni_interval_put(node, level, slot, vcni_interval_entry_at(node, level, slot - 1));
    if (count < node->count)
        for (size_t slot = tail; slot < count; slot++)
            vcni_interval_put(node, level, slot, vcni_interval_entry_at(node, level, slot + 1));
    if (count != node->count)
        vcni_interval_end_node(node, level, count);
    for (size_t i = 0; i < change->added; i++) {
        vcni_interval_put(node, level, change->first + i, change->entries[i]);
        vcni_interval_adopt(tree, level, change->node, change->entries[i].item);
    }
    if (level && change->changed_end >=
                     vcni_interval_branch_at(tree, change->node)->leader_ends[VCNI_INTERVAL_SLOTS - 1])
        vcni_interval_choose_leaders(tree, level, change->node);
}

static void pool_slots(pooled_entries *pooled, const vcni_interval_node *node, unsigned level, uint32_t index,
                       size_t begin, size_t end) {
    for (size_t slot = begin; slot < end; slot++) {
        pooled->homes[pooled->count] = index;
        pooled->entries[pooled->count++] = vcni_interval_entry_at(node, level, slot);
    }
}

static void pool_node(pooled_entries *pooled, const vcn_interval_tree *tree, const splice *change,
                      uint32_t index) {
    const vcni_interval_node *node = vcni_interval_node_at(tree, change->level, index);
    size_t rest = 0;
    if (index == change->node) {
        pool_slots(pooled, node, change->level, index, 0, change->first);
        for (size_t i = 0; i < change->added; i++) {
            pooled->homes[pooled->count] = VCNI_NONE;
            pooled->entries[pooled->count++] = change->entries[i];
        }
        rest = change->first + change->removed;
    }
    pool_slots(pooled, node, change->level, index, rest, node->count);
}

static void deal_to(vcn_interval_tree *tree, unsigned level, uint32_t index, const pooled_entries *pooled,
                    size_t begin, size_t end) {
    vcni_interval_node *node = vcni_interval_node_at(tree, level, index);
    for (size_t i = begin; i < end; i++) {
        vcni_interval_put(node, level, i - begin, pooled->entries[i]);
        if (pooled->homes[i] != index)
            vcni_interval_adopt(tree, level, index, pooled->entries[i].item);
    }
    vcni_interval_end_node(node, level, end - begin);
    if (level)
        vcni_interval_choose_leaders(tree, level, index);
}

// Applies the splice across the node and its neighbours, and turns it into the one for their parent. The
// number of nodes changes by one at most.
static void splice_with_neighbours(vcn_interval_tree *tree, splice *change) {
    unsigned level = change->level;
    uint32_t parent_index = vcni_interval_node_at(tree, level, change->node)->parent;
    const vcni_interval_node *parent = &vcni_interval_branch_at(tree, parent_index)->node;
    size_t old_count = vcni_min_size(parent->count, DEAL_NODES);
    size_t slot = vcni_interval_slot_of(parent, change->node);
    size_t first = vcni_min_size(slot ? slot - 1 : 0, parent->count - old_count);

    uint32_t nodes[DEAL_NODES + 1] = {0};
    pooled_entries pooled;
    pooled.count = 0;
    for (size_t i = 0; i < old_count; i++) {
        nodes[i] = parent->items[first + i];
        pool_node(&pooled, tree, change, nodes[i]);
    }
    size_t new_count = vcni_divide_up(pooled.count, MOST_DEALT);
    if (new_count > old_count)
        nodes[old_count] = vcni_interval_pool_take(pool_at(tree, level), &tree->memory);
    if (new_count < old_count)
        vcni_interval_pool_give(pool_at(tree, level), nodes[new_count]);
    for (size_t i = 0; i < new_count; i++) {
        deal_to(tree, level, nodes[i], &pooled, pooled.count * i / new_count,
                pooled.count * (i + 1) / new_count);
        change->entries[i] = vcni_interval_summarize(tree, level, nodes[i]);
    }
    change->node = parent_index;
    change->first = first;
    change->removed = old_count;
    change->added = new_count;
}

static void raise_root(vcn_interval_tree *tree) {
    unsigned level = tree->height++;
    uint32_t index = vcni_interval_pool_take(&tree->branches, &tree->memory);
    vcni_interval_node *root = vcni_interval_node_at(tree, level, index);
    root->parent = VCNI_NONE;
    vcni_interval_put(root, level, 0, vcni_interval_summarize(tree, level - 1, tree->root));
    vcni_interval_end_node(root, level, 1);
    vcni_interval_adopt(tree, level, index, tree->root);
    vcni_interval_choose_leaders(tree, level, index);
    tree->root = index;
}

static void lower_root(vcn_interval_tree *tree) {
    uint32_t child = vcni_interval_branch_at(tree, tree->root)->node.items[0];
    vcni_interval_pool_give(&tree->branches, tree->root);
    tree->root = child;
    tree->height--;
    vcni_interval_node_at(tree, tree->height - 1, child)->parent = VCNI_NONE;
}

static void apply(vcn_interval_tree *tree, splice change) {
    for (; change.level < tree->height; change.level++) {
        const vcni_interval_node *node = vcni_interval_node_at(tree, change.level, change.node);
        size_t count = node->count + change.added - change.removed;
        bool is_root = node->parent == VCNI_NONE;
        if (count > VCNI_INTERVAL_SLOTS || (count < node->count && count < THIN_BELOW && !is_root)) {
            if (is_root)
                raise_root(tree);
            splice_with_neighbours(tree, &change);
            continue;
        }
        splice_in_place(tree, &change);
        if (!is_root) {
            change.entries[0] = vcni_interval_summarize(tree, change.level, change.node);
            change.first =
                vcni_interval_slot_of(&vcni_interval_branch_at(tree, node->parent)->node, change.node);
            change.removed = change.added = 1;
            change.node = node->parent;
        } else if (change.level && count == 1) {
            lower_root(tree);
        }
    }
}

static size_t count_started(const vcni_interval_node *node, double start) {
    size_t count = 0;
    for (size_t slot = 0; slot < VCNI_INTERVAL_SLOTS; slot++)
        count += node->min[slot] <= start;
    return count;
}

void vcni_interval_insert(vcn_interval_tree *tree, uint32_t id, vcn_interval interval) {
    uint32_t index = tree->root;
    for (unsigned level = tree->height - 1; level > 0; level--) {
        const vcni_interval_node *node = &vcni_interval_branch_at(tree, index)->node;
        index = node->items[vcni_max_size(count_started(node, interval.min), 1) - 1];
        fetch_node(tree, level - 1, index);
    }
    apply(tree, (splice){.node = index,
                         .first = count_started(vcni_interval_leaf_at(tree, index), interval.min),
                         .added = 1,
                         .entries = {vcni_interval_entry_of(interval, id)},
                         .changed_end = interval.max});
}

void vcni_interval_erase(vcn_interval_tree *tree, uint32_t id) {
    uint32_t index = vcni_id_place(&tree->ids, id);
    fetch_node(tree, 0, index);
    const vcni_interval_node *leaf = vcni_interval_leaf_at(tree, index);
    if (leaf->parent != VCNI_NONE)
        fetch_node(tree, 1, leaf->parent);
    size_t slot = vcni_interval_slot_of(leaf, id);
    apply(tree, (splice){.node = index, .first = slot, .removed = 1, .changed_end = leaf->max[slot]});
}
