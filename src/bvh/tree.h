// The wide BVH: eight AABBs to a node, stored by coordinate (SoA) so that one vector compare tests them all.
//
// As in an R-tree (Guttman, 1984) all leaves lie at one depth, so batches of searches go down level by level
// without a branch, and no order of insertions makes the tree deep. A leaf's lanes hold the owner's items.
#ifndef VICINAL_BVH_TREE_H
#define VICINAL_BVH_TREE_H

#include "base/compiler.h"
#include "base/memory.h"
#include "geometry/box.h"

enum { VCNI_LANES = 8 };

// Bounds the stacks of the traversals. A root splits only after its children have four times, so no
// insertions make a tree this tall, and the builder of a hierarchy keeps below it.
enum { VCNI_MAX_HEIGHT = 48 };

// The most subtrees that can wait to be repacked.
enum { VCNI_MAX_STALE = 40 };

typedef struct vcni_node {
    float min[3][VCNI_LANES], max[3][VCNI_LANES]; // Lanes from `count` on hold VCNI_EMPTY_BOX.
    uint32_t refs[VCNI_LANES];                    // Child nodes, or in `item_lanes` the owner's items.

    // A summary of the items below, kept by the owner: the layers that any is in, the layers that all ignore,
    // and the group that all share, or 0.
    uint64_t layers, ignored_layers;
    uint32_t group;
    bool has_summary; // If false, it is false for all ancestors too.

    uint8_t count;       // 0 in a free node.
    uint8_t height;      // 0 in a leaf. The root is never a leaf.
    uint8_t item_lanes;  // All in a leaf, and none above it. Only a hierarchy mixes the two.
    uint32_t parent;     // The place that holds this node's bounds; VCNI_NONE for the root.
    uint32_t edit_count; // Edits below since this node was built; in a leaf, boxes that grew out of it.
} vcni_node;

// All zeros is an empty tree.
typedef struct vcni_tree {
    VCNI_ARRAY(vcni_node) nodes;
    size_t item_count;
    uint32_t root;       // Unused in an empty tree.
    uint32_t first_free; // Free nodes are chained through `parent`.
    size_t free_count;
    uint32_t stale[VCNI_MAX_STALE]; // Nodes that may be due for repacking.
    size_t stale_count;
} vcni_tree;

// A place names one lane of one node.
static inline uint32_t vcni_place(uint32_t node, unsigned lane) {
    return node * VCNI_LANES + lane;
}

static inline uint32_t vcni_place_node(uint32_t place) {
    return place / VCNI_LANES;
}

static inline unsigned vcni_place_lane(uint32_t place) {
    return place % VCNI_LANES;
}

static inline vcn_box vcni_lane_box(const vcni_node *node, unsigned lane) {
    return (vcn_box){{node->min[0][lane], node->min[1][lane], node->min[2][lane]},
                     {node->max[0][lane], node->max[1][lane], node->max[2][lane]}};
}

static inline vcn_box vcni_place_box(const vcni_node *nodes, uint32_t place) {
    return vcni_lane_box(&nodes[vcni_place_node(place)], vcni_place_lane(place));
}

static inline void vcni_set_lane_box(vcni_node *node, unsigned lane, const vcn_box *box) {
    for (int axis = 0; axis < 3; axis++) {
        node->min[axis][lane] = box->min[axis];
        node->max[axis][lane] = box->max[axis];
    }
}

// Sets everything but the lanes.
static inline void vcni_node_init_header(vcni_node *node, unsigned height, unsigned count, uint32_t parent) {
    node->has_summary = false;
    node->count = (uint8_t)count;
    node->height = (uint8_t)height;
    node->item_lanes = height == 0 ? UINT8_MAX : 0;
    node->parent = parent;
    node->edit_count = 0;
}

static inline void vcni_node_clear_lanes(vcni_node *node) {
    for (int axis = 0; axis < 3; axis++)
        for (int lane = 0; lane < VCNI_LANES; lane++) {
            node->min[axis][lane] = INFINITY;
            node->max[axis][lane] = -INFINITY;
        }
    node->count = 0;
}

// By the node's summary: whether any item below it can pair with something of this summary.
static inline bool vcni_node_may_pair(const vcni_node *node, uint64_t layers, uint64_t ignored_layers,
                                      uint32_t group) {
    return ((node->layers & ~ignored_layers) != 0) & ((layers & ~node->ignored_layers) != 0) &
           ((node->group != group) | (group == 0));
}

// gcc takes a loop that only prefetches for one with no effect, and drops it.
VCNI_ALWAYS_INLINE void vcni_node_prefetch(const vcni_node *node) {
    const char *lines = (const char *)node;
    vcni_prefetch(lines);
    vcni_prefetch(lines + 64);
    vcni_prefetch(lines + 128);
    vcni_prefetch(lines + 192);
}

// A tree together with what it takes to change it.
typedef struct vcni_tree_editor {
    vcni_tree *tree;
    uint32_t *places; // For each item, kept at the place that holds it. NULL while only nodes are linked.
    vcni_memory *memory;
    const struct vcni_bvh_kernels *kernels;
} vcni_tree_editor;

// Empties the tree and keeps its memory.
void vcni_tree_clear(vcni_tree *tree);

// After this, `count` calls of `vcni_tree_new_node` need no memory.
bool vcni_tree_reserve_nodes(vcni_tree *tree, vcni_memory *memory, size_t count);
uint32_t vcni_tree_take_node(vcni_tree *tree); // As it is, for the caller to fill.
uint32_t vcni_tree_new_node(vcni_tree *tree, unsigned height);
void vcni_tree_free_node(vcni_tree *tree, uint32_t node);

// Puts an item or a child into the next free lane of `node`, and links it back. Leaves ancestors alone.
void vcni_tree_attach(const vcni_tree_editor *editor, uint32_t node, const vcn_box *box, uint32_t ref);

// Notes that the items below `node` changed.
void vcni_tree_forget_summaries(vcni_tree *tree, uint32_t node);

// Writes the place of every item.
void vcni_tree_find_places(const vcni_tree *tree, uint32_t *places);

// `tree` must have room for the nodes of `source`.
void vcni_tree_copy(vcni_tree *tree, const vcni_tree *source);

// NULL if the links, counts and bounds are sound, else the invariant that is broken.
const char *vcni_tree_validate(const vcni_tree *tree);

#endif
