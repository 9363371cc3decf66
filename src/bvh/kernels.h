// The vector code of the tree, as a table for each instruction set.
#ifndef VICINAL_BVH_KERNELS_H
#define VICINAL_BVH_KERNELS_H

#include "base/simd/dispatch.h"
#include "bvh/primitives.h"
#include "bvh/tree.h"

// An item that is in no tree, or stands for itself outside of one. The last three fields are its summary.
typedef struct vcni_probe_box {
    vcn_box box;
    uint32_t item, group;
    uint64_t layers, ignored_layers;
} vcni_probe_box;

// A search for the items of `target` that overlap items of `source`, or `boxes`.
typedef struct vcni_probe {
    const vcni_tree *source, *target;
    const vcni_probe_box *boxes;
    bool use_summaries; // Skips nodes whose items cannot pair. Both trees must have their summaries.

    // Gets overlapping items in batches, and returns false to stop the search.
    bool (*emit)(void *context, const uint32_t *source_items, const uint32_t *target_items, size_t count);
    void *context;
} vcni_probe;

// One query's walk over a tree.
typedef struct vcni_visit {
    uint64_t layers; // Nodes whose summary has none of these are skipped.

    // For walks by distance: boxes that lie wholly nearer or wholly farther are skipped. The callback may
    // lower `farthest`.
    float nearest, farthest;

    // Optional, for a hierarchy: its leaves as nodes of height 0, which the walk then opens too.
    const vcni_node *leaves;

    // Gets the lanes of a node's items that passed. A walk by distance may add some just out of range.
    void (*leaf)(struct vcni_visit *visit, const vcni_node *leaf, unsigned lanes);
} vcni_visit;

typedef struct vcni_bvh_kernels {
    vcn_box (*bounds)(const vcni_node *node);

    // Stores the bounds of `node` in a lane of `parent`, and says whether that changed anything.
    bool (*refit)(const vcni_node *node, vcni_node *parent, unsigned lane);

    // Finds the lane that suits `box` best, widens it to cover the box, and returns it.
    unsigned (*widen_best_lane)(vcni_node *node, const vcn_box *box);

    // Of two or more points, moves to the front the `front_count` that lie lowest along their widest axis.
    void (*split_median)(vcni_build_point *points, size_t count, size_t front_count);

    // Of more than eight boxes within `bounds`, moves one side of the best split to the front. Returns how
    // many that is, with the bounds of both sides, or 0 if their centres cannot be told apart.
    size_t (*split_sah)(vcni_build_box *boxes, size_t count, const vcni_build_box *bounds,
                        vcni_build_box halves[2]);

    // Searches for the first `count` of the probe's boxes. False if `emit` stopped it.
    bool (*probe_boxes)(const vcni_probe *probe, size_t count);

    // Searches for the items of all leaves among nodes `begin` to `end`. One tree gives each pair once.
    bool (*probe_leaves)(const vcni_probe *probe, uint32_t begin, uint32_t end);

    // These walk a tree or a hierarchy. The last two go roughly from near to far.
    void (*visit_box)(const vcni_node *nodes, uint32_t root, const vcn_box *box, vcni_visit *visit);
    void (*visit_near)(const vcni_node *nodes, uint32_t root, const float point[3], vcni_visit *visit);
    void (*visit_cast)(const vcni_node *nodes, uint32_t root, const vcn_box_cast *cast, vcni_visit *visit);
} vcni_bvh_kernels;

VCNI_DECLARE_KERNELS(vcni_bvh_kernels, bvh_kernels);

#endif
