// Keeps the nodes in pools, and derives what a branch knows from its children.
#include "index/interval_tree/nodes.h"

#include <math.h>
#include <string.h>

// A batch must not fail halfway, so it reserves for the worst case, which is far more than it is likely to
// use. Such a block is only kept in reserve, and the nodes move there if they must.

// A pool grows by this share: less means more copying, and more eats into the bound on memory.
enum { GROWTH_DIVISOR = 16 };

bool vcni_interval_pool_init(vcni_interval_pool *pool, vcni_memory *memory, size_t node_size, size_t count) {
    *pool = (vcni_interval_pool){.node_size = node_size, .first_free = VCNI_NONE};
    size_t capacity = count + count / GROWTH_DIVISOR;
    if (!vcni_allocate_items(memory, &pool->nodes, node_size, capacity))
        return false;
    pool->capacity = capacity;
    return true;
}

void vcni_interval_pool_free(vcni_interval_pool *pool, vcni_memory *memory) {
    vcni_release(memory, pool->nodes, pool->capacity * pool->node_size);
    *pool = (vcni_interval_pool){0};
}

static void move_to_spare(vcni_interval_pool *pool, vcni_memory *memory) {
    if (pool->touched)
        memcpy(pool->spare, pool->nodes, pool->touched * pool->node_size);
    vcni_release(memory, pool->nodes, pool->capacity * pool->node_size);
    pool->nodes = pool->spare;
    pool->capacity = pool->spare_capacity;
    pool->spare = NULL;
}

bool vcni_interval_pool_reserve(vcni_interval_pool *pool, vcni_memory *memory, size_t count) {
    if (pool->live + count <= pool->capacity)
        return true;
    size_t step = pool->capacity / GROWTH_DIVISOR + 1;
    bool is_modest = count <= step + 2;
    pool->spare_capacity = pool->live + count + (is_modest ? step : 0);
    if (!vcni_allocate_items(memory, &pool->spare, pool->node_size, pool->spare_capacity))
        return false;
    if (is_modest)
        move_to_spare(pool, memory);
    return true;
}

void vcni_interval_pool_drop_spare(vcni_interval_pool *pool, vcni_memory *memory) {
    vcni_release(memory, pool->spare, pool->spare_capacity * pool->node_size);
    pool->spare = NULL;
}

static uint32_t *next_free(const vcni_interval_pool *pool, uint32_t index) {
    return &((vcni_interval_node *)(void *)(pool->nodes + index * pool->node_size))->parent;
}

uint32_t vcni_interval_pool_take(vcni_interval_pool *pool, vcni_memory *memory) {
    if (pool->live++ == pool->capacity)
        move_to_spare(pool, memory);
    uint32_t index = pool->first_free;
    if (index == VCNI_NONE)
        return (uint32_t)pool->touched++;
    pool->first_free = *next_free(pool, index);
    return index;
}

void vcni_interval_pool_give(vcni_interval_pool *pool, uint32_t index) {
    *next_free(pool, index) = pool->first_free;
    pool->first_free = index;
    pool->live--;
}

enum { LAST = VCNI_INTERVAL_SLOTS - 1 };

void vcni_interval_end_node(vcni_interval_node *node, unsigned level, size_t count) {
    node->count = (uint32_t)count;
    for (size_t slot = count; slot < VCNI_INTERVAL_SLOTS; slot++)
        vcni_interval_put(node, level, slot, (vcni_interval_entry){NAN, NAN, NAN, VCNI_NONE, 0});
}

void vcni_interval_adopt(vcn_interval_tree *tree, unsigned level, uint32_t index, uint32_t item) {
    if (level)
        vcni_interval_node_at(tree, level - 1, item)->parent = index;
    else
        vcni_id_move(&tree->ids, item, index);
}

vcni_interval_entry vcni_interval_summarize(const vcn_interval_tree *tree, unsigned level, uint32_t index) {
    const vcni_interval_node *node = vcni_interval_node_at(tree, level, index);
    vcni_interval_entry summary = {node->min[0], -INFINITY, INFINITY, index, 0};
    for (size_t slot = 0; slot < node->count; slot++) {
        vcni_interval_entry entry = vcni_interval_entry_at(node, level, slot);
        summary.max = summary.max > entry.max ? summary.max : entry.max;
        summary.least_end = summary.least_end < entry.least_end ? summary.least_end : entry.least_end;
        summary.size += entry.size;
    }
    return summary;
}

typedef struct leader_list {
    vcni_interval_branch *branch;
    size_t filled; // Leaders so far, but at most LAST. Until the list is full, its last end is -INFINITY.
} leader_list;

// Returns whether the interval became a leader.
static bool offer_leader(leader_list *list, double end, uint32_t id) {
    vcni_interval_branch *branch = list->branch;
    if (end <= branch->leader_ends[LAST])
        return false;
    size_t rank = list->filled;
    list->filled += rank < LAST;
    for (; rank > 0 && branch->leader_ends[rank - 1] < end; rank--) {
        branch->leader_ends[rank] = branch->leader_ends[rank - 1];
        branch->leader_ids[rank] = branch->leader_ids[rank - 1];
    }
    branch->leader_ends[rank] = end;
    branch->leader_ids[rank] = id;
    return true;
}

static void offer_leaders_of(const vcn_interval_tree *tree, leader_list *list, unsigned level,
                             uint32_t index) {
    if (level > 1) {
        const vcni_interval_branch *child = vcni_interval_branch_at(tree, index);
        size_t rank = 0;
        while (rank <= LAST && offer_leader(list, child->leader_ends[rank], child->leader_ids[rank]))
            rank++;
    } else {
        const vcni_interval_node *leaf = vcni_interval_leaf_at(tree, index);
        for (size_t i = leaf->count; i-- > 0;)
            offer_leader(list, leaf->max[i], leaf->items[i]);
    }
}

void vcni_interval_choose_leaders(vcn_interval_tree *tree, unsigned level, uint32_t index) {
    vcni_interval_branch *branch = vcni_interval_branch_at(tree, index);
    const vcni_interval_node *node = &branch->node;
    leader_list list = {branch, 0};
    branch->leader_ends[LAST] = -INFINITY;
    // Ends tend to rise with the starts, or to fall if the intervals nest. Beginning on the side of the late
    // ends spares most children a visit.
    bool is_rising = node->max[0] < node->max[node->count - 1];
    for (size_t i = 0; i < node->count; i++) {
        size_t slot = is_rising ? node->count - 1 - i : i;
        if (node->max[slot] > branch->leader_ends[LAST])
            offer_leaders_of(tree, &list, level, node->items[slot]);
    }
}
