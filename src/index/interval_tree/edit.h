// Changes to the interval tree, one interval at a time or by building it anew. The caller adds and removes
// the ids in the table.
#ifndef VICINAL_INDEX_INTERVAL_TREE_EDIT_H
#define VICINAL_INDEX_INTERVAL_TREE_EDIT_H

#include "index/interval_tree/nodes.h"

// Reserves the nodes for `count` insertions into a tree that has a root. The table must count their ids.
bool vcni_interval_reserve(vcn_interval_tree *tree, size_t count);

void vcni_interval_insert(vcn_interval_tree *tree, uint32_t id, vcn_interval interval);

// Takes no nodes, and may leave the root as an empty leaf.
void vcni_interval_erase(vcn_interval_tree *tree, uint32_t id);

typedef struct vcni_interval_batch {
    const uint32_t *ids;
    const vcn_interval *intervals;
    size_t count;
    bool is_move; // They replace intervals of the tree, and the last with an id counts.
} vcni_interval_batch;

// The table must hold all the ids, and at least one. Returns false, with nothing changed, for want of memory.
bool vcni_interval_rebuild(vcn_interval_tree *tree, const vcni_interval_batch *batch);

#endif
