// Builds one part of a kd-tree, and keeps its nodes true to its leaves.
#ifndef VICINAL_INDEX_KD_TREE_PART_H
#define VICINAL_INDEX_KD_TREE_PART_H

#include "index/kd_tree/nodes.h"

// Makes room for `count` points, at least one. Returns false if memory runs out.
bool vcni_kd_part_allocate(vcn_kd_tree *tree, vcni_kd_part *part, size_t count);

// Leaves the ids in the table.
void vcni_kd_part_free(vcn_kd_tree *tree, size_t part);

// Fills a newly allocated part from its records, which it reorders, and moves their ids to it.
void vcni_kd_part_build(vcn_kd_tree *tree, size_t part, char *records);

// Copies the part's points, and returns the end of their records.
char *vcni_kd_part_list(const vcn_kd_tree *tree, size_t part, char *records);

// Updates all that lies above a leaf that changed.
void vcni_kd_part_refit(vcn_kd_tree *tree, size_t part, size_t leaf);

void vcni_kd_clear_node(vcni_kd_layout layout, char *node);

// The leaves or nodes on one level.
static inline size_t vcni_kd_level_size(const vcni_kd_part *part, size_t level) {
    return ((part->leaf_count - 1) >> 3 * level) + 1;
}

#endif
