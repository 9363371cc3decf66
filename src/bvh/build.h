// Builds a tree, or part of one, from the top down by median splits. The work can be paused and resumed.
#ifndef VICINAL_BVH_BUILD_H
#define VICINAL_BVH_BUILD_H

#include <vicinal/tasks.h>

#include "bvh/primitives.h"
#include "bvh/tree.h"

// Points that are still to become `parts` children of a node of `height`.
typedef struct vcni_build_range {
    uint32_t begin, count;
    uint32_t parts, height;
    uint32_t node;
} vcni_build_range;

typedef struct vcni_build {
    // Set by the caller.
    vcni_build_point *points;
    size_t count; // At least 1.
    const vcn_box *boxes;
    const uint32_t *refs;   // For each box; NULL stands for its index.
    unsigned bottom_height; // Of the nodes that take the boxes: 0 for items, more for nodes of the same tree.
    unsigned root_height;   // 0: as low as it can be.
    unsigned bottom_size;   // How many boxes a bottom node should get; 0 fills them.

    const struct vcni_bvh_kernels *kernels;
    uint32_t root;
    bool is_split; // The points are in their final order already.
    size_t depth;
    vcni_build_range stack[4 * VCNI_MAX_HEIGHT];
} vcni_build;

// How many nodes `build` will take.
size_t vcni_build_node_count(const vcni_build *build);

// Makes the root, in a tree with room for the nodes. The caller links it when the build is done.
void vcni_build_start(vcni_build *build, const vcni_tree_editor *editor);

// Works through about `budget` points, counting each once per level. Returns true when the build is done.
// Allocates nothing.
bool vcni_build_continue(vcni_build *build, const vcni_tree_editor *editor, size_t budget);

// The whole build, in a tree with room for it, with the splitting shared among `tasks`.
void vcni_build_reserved(vcni_build *build, const vcni_tree_editor *editor, const vcn_tasks *tasks);

// The same in any tree. Returns false if memory ran out.
bool vcni_build_all(vcni_build *build, const vcni_tree_editor *editor, const vcn_tasks *tasks);

#endif
