// Searches in a kd-tree whose axes wrap around. Each gives what the kernel of that name does for other trees.
#ifndef VICINAL_INDEX_KD_TREE_PERIODIC_H
#define VICINAL_INDEX_KD_TREE_PERIODIC_H

#include "index/kd_tree/kernels.h"

size_t vcni_kd_periodic_nearest(const vcn_kd_tree *tree, const vcni_kd_nearest *query);
size_t vcni_kd_periodic_ball(const vcn_kd_tree *tree, const vcni_kd_overlap *query);

// The distances to a leaf's points or a node's children, infinite where there is none.
void vcni_kd_periodic_distances(const vcn_kd_tree *tree, const char *block, bool is_leaf, const void *point,
                                double *distances);

#endif
