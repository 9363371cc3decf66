// A binary tree of oriented bounding boxes (OBBs; Gottschalk et al., 1996) over triangles.
//
// The AABBs of long, slanted triangles, as on a turned shaft, nearly all overlap; their OBBs do not. A node
// is split when a search first reaches it, so a few searches in a large mesh cost little.
#ifndef VICINAL_COLLISION_CLASH_OBB_TREE_H
#define VICINAL_COLLISION_CLASH_OBB_TREE_H

#include "geometry/triangle.h"
#include "mesh/tools/scratch.h"

typedef struct vcni_obb {
    vcni_vec center, axes[3]; // The first axis is the long one.
    double half_sizes[3];
} vcni_obb;

// Starts a box along `along`, and as flat across `normal` as that allows. Either may be zero.
typedef struct vcni_obb_fit {
    vcni_vec axes[3];
    double low[3], high[3];
} vcni_obb_fit;

vcni_obb_fit vcni_start_obb(vcni_vec along, vcni_vec normal);
void vcni_add_to_obb(vcni_obb_fit *fit, vcni_vec point);
vcni_obb vcni_finish_obb(const vcni_obb_fit *fit);

vcni_obb vcni_segment_obb(vcni_vec from, vcni_vec to);
vcni_obb vcni_triangle_obb(const vcni_triangle *triangle);

typedef struct vcni_obb_tree {
    vcni_scratch *scratch;
    const vcni_triangle *triangles;
    uint32_t *order; // The triangles of each node lie together.
    uint32_t count;
    double slack; // More than the rounding of a distance between boxes.
    VCNI_ARRAY(struct vcni_obb_node) nodes;
} vcni_obb_tree;

// The triangles are borrowed. `extent` bounds their coordinates, and those of all searches.
void vcni_obb_tree_init(vcni_obb_tree *tree, vcni_scratch *scratch, const vcni_triangle *triangles,
                        uint32_t count, double extent);
void vcni_obb_tree_release(vcni_obb_tree *tree);

typedef struct vcni_obb_search {
    vcni_obb box; // `visit` may shrink it.
    double reach; // `visit` may lower it. Below zero, the search ends.

    // Gets each triangle within the reach of the box, and some others; roughly from its centre outwards.
    void (*visit)(struct vcni_obb_search *search, uint32_t triangle);
} vcni_obb_search;

void vcni_search_obb_tree(vcni_obb_tree *tree, vcni_obb_search *search);

// Sets `ids` to what a search would visit.
void vcni_gather_from_obb_tree(vcni_obb_tree *tree, vcni_obb box, double reach, vcni_u32_array *ids);

#endif
