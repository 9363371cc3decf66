// The nodes of the interval tree: a B+-tree ordered by start, whose branches also list their leaders.
//
// The leaders of a branch are the intervals below it that end last. If one of them ends before a query
// begins, the list holds every answer of that branch, and a search goes no deeper. So a search opens a branch
// off its own path only for a whole list of answers, and a list is longer than the tree can be high. That
// gives the query time of McCreight's "Priority Search Trees" (1985), while the leaves keep every interval.
#ifndef VICINAL_INDEX_INTERVAL_TREE_NODES_H
#define VICINAL_INDEX_INTERVAL_TREE_NODES_H

#include <vicinal/index_interval_tree.h>

#include "base/compiler.h"
#include "index/id_table.h"

// A node's slots fill a 32-bit mask. Any node but the root uses at least half of them.
enum { VCNI_INTERVAL_SLOTS = 32, VCNI_INTERVAL_MIN_SLOTS = 16 };

// A leaf, or the start of a branch. The slots ascend by `min`; unused ones are NaN, which no query matches.
typedef struct vcni_interval_node {
    double min[VCNI_INTERVAL_SLOTS], max[VCNI_INTERVAL_SLOTS];
    uint32_t items[VCNI_INTERVAL_SLOTS]; // Ids, or the children of a branch.
    uint32_t count;
    uint32_t parent; // VCNI_NONE for the root. In a free node, the next free one.
} vcni_interval_node;

typedef struct vcni_interval_branch {
    _Alignas(64) vcni_interval_node node;
    uint32_t sizes[VCNI_INTERVAL_SLOTS]; // The intervals below each child, and the least of their ends.
    double least_ends[VCNI_INTERVAL_SLOTS];
    _Alignas(64) double leader_ends[VCNI_INTERVAL_SLOTS]; // Descending.
    uint32_t leader_ids[VCNI_INTERVAL_SLOTS];
} vcni_interval_branch;

// What a slot holds: one interval, or the summary of a child.
typedef struct vcni_interval_entry {
    double min, max, least_end;
    uint32_t item, size;
} vcni_interval_entry;

typedef struct vcni_interval_pool {
    unsigned char *nodes;
    size_t node_size, capacity;
    size_t touched, live; // Nodes that were ever taken, and that are taken now.
    uint32_t first_free;
    unsigned char *spare; // Within a batch of changes: a larger block to move to, should this one run out.
    size_t spare_capacity;
} vcni_interval_pool;

struct vcn_interval_tree {
    vcni_interval_pool leaves, branches;
    uint32_t root;
    unsigned height; // Leaves are at level 0, and the root at `height - 1`. An empty tree has no nodes.
    vcn_simd simd;
    vcni_id_table ids; // The leaf of each id.
    vcni_memory memory;
};

static inline vcni_interval_node *vcni_interval_leaf_at(const vcn_interval_tree *tree, uint32_t index) {
    return (vcni_interval_node *)(void *)tree->leaves.nodes + index;
}

static inline vcni_interval_branch *vcni_interval_branch_at(const vcn_interval_tree *tree, uint32_t index) {
    return (vcni_interval_branch *)(void *)tree->branches.nodes + index;
}

static inline vcni_interval_node *vcni_interval_node_at(const vcn_interval_tree *tree, unsigned level,
                                                        uint32_t index) {
    return level ? &vcni_interval_branch_at(tree, index)->node : vcni_interval_leaf_at(tree, index);
}

static inline vcni_interval_entry vcni_interval_entry_of(vcn_interval interval, uint32_t id) {
    return (vcni_interval_entry){interval.min, interval.max, interval.max, id, 1};
}

static inline vcni_interval_entry vcni_interval_entry_at(const vcni_interval_node *node, unsigned level,
                                                         size_t slot) {
    vcni_interval_entry entry = {node->min[slot], node->max[slot], node->max[slot], node->items[slot], 1};
    if (level) {
        const vcni_interval_branch *branch = (const void *)node;
        entry.least_end = branch->least_ends[slot];
        entry.size = branch->sizes[slot];
    }
    return entry;
}

static inline void vcni_interval_put(vcni_interval_node *node, unsigned level, size_t slot,
                                     vcni_interval_entry entry) {
    node->min[slot] = entry.min;
    node->max[slot] = entry.max;
    node->items[slot] = entry.item;
    if (level) {
        vcni_interval_branch *branch = (void *)node;
        branch->least_ends[slot] = entry.least_end;
        branch->sizes[slot] = entry.size;
    }
}

// Asks for all the cache lines at once, so that their delays overlap. `start` need not begin one.
VCNI_ALWAYS_INLINE void vcni_interval_fetch(const void *start, size_t size) {
    for (size_t offset = 0; offset < size; offset += 64)
        vcni_prefetch((const char *)start + offset);
    vcni_prefetch((const char *)start + size - 1);
}

// The item must be there.
static inline uint32_t vcni_interval_slot_of(const vcni_interval_node *node, uint32_t item) {
    uint32_t slot = 0;
    while (node->items[slot] != item)
        slot++;
    return slot;
}

// Sets the count, and blanks the slots from there on.
void vcni_interval_end_node(vcni_interval_node *node, unsigned level, size_t count);

// Records that the item of a slot is now in the node `index`.
void vcni_interval_adopt(vcn_interval_tree *tree, unsigned level, uint32_t index, uint32_t item);

// What the parent holds about a node.
vcni_interval_entry vcni_interval_summarize(const vcn_interval_tree *tree, unsigned level, uint32_t index);

// The slots of the branch, and the leaders of its children, must be up to date.
void vcni_interval_choose_leaders(vcn_interval_tree *tree, unsigned level, uint32_t index);

// NULL, or the first invariant that does not hold.
const char *vcni_interval_tree_fault(const vcn_interval_tree *tree);

// Room for `count` nodes and some more. On failure the pool is empty.
bool vcni_interval_pool_init(vcni_interval_pool *pool, vcni_memory *memory, size_t node_size, size_t count);
void vcni_interval_pool_free(vcni_interval_pool *pool, vcni_memory *memory);

// Makes sure that `count` more nodes can be live. Call `vcni_interval_pool_drop_spare` when they are taken.
bool vcni_interval_pool_reserve(vcni_interval_pool *pool, vcni_memory *memory, size_t count);
void vcni_interval_pool_drop_spare(vcni_interval_pool *pool, vcni_memory *memory);

// May move all the nodes.
uint32_t vcni_interval_pool_take(vcni_interval_pool *pool, vcni_memory *memory);
void vcni_interval_pool_give(vcni_interval_pool *pool, uint32_t index);

#endif
