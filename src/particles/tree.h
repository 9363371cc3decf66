// Particles sorted into leaves of near ones, under a tree of boxes. Empty space costs it nothing.
#ifndef VICINAL_PARTICLES_TREE_H
#define VICINAL_PARTICLES_TREE_H

#include "particles/step.h"
#include "particles/words.h"

// Larger leaves share more of a search, and test more particles in vain.
enum { VCNI_LEAF_PARTICLES = 32 };

// All nodes but the last of a level have from four to eight children, which bounds the levels.
enum { VCNI_PARTICLE_TREE_LEVELS = 18 };

typedef struct vcni_particle_leaf {
    double center[3], half[3]; // Of a box that holds its balls, if it is widened by the least radius.
    double least_radius, greatest_radius;
    double unit; // The length in which its floats are given. None of them is above 1.
    uint32_t first, count;
} vcni_particle_leaf;

// A run of the sorted particles that one job cuts into leaves.
typedef struct vcni_particle_run {
    uint32_t first;
    uint8_t height;
} vcni_particle_run;

// Every array can be read for a vector past its end, and those by place for a leaf.
typedef struct vcni_particle_tree {
    // By place in the sorted order.
    vcni_u32_array ids;
    float *columns[4];        // x, y and z from the leaf's centre, and the radius if there is any.
    VCNI_ARRAY(uint8_t) cuts; // Not 0 where a leaf starts, and the higher the more parts it from the last.

    // The items of the tree are the leaves, then each level of nodes. The root is the last.
    VCNI_ARRAY(vcni_particle_leaf) leaves;
    VCNI_ARRAY(double) bounds[6]; // The minima, then the maxima, of the balls below an item.
    vcni_u32_array ranks;         // The greatest id below an item, or with `ranks_by_place` the last leaf.
    vcni_u32_array children;      // A node's first child.
    VCNI_ARRAY(uint8_t) sizes;    // How many it has. While the tree is built, the cut before the item.
    size_t item_count;

    vcni_u32_array own_columns; // Unless they lie in memory that was lent.
    vcni_u32_array buckets;
    VCNI_ARRAY(vcni_particle_run) runs;
} vcni_particle_tree;

// Sorts set number `side`, which is not empty, into leaves: sets `ids` and `cuts`. Job i of `*job_count` is
// then to fill the leaves from `first_leaves[i]` on, which start at `first_places[i]`.
typedef struct vcni_leaf_shares {
    size_t job_count;
    size_t first_places[VCNI_MAX_JOBS + 1], first_leaves[VCNI_MAX_JOBS + 1];
} vcni_leaf_shares;

bool vcni_sort_into_leaves(vcni_particle_tree *tree, const vcni_particle_step *step, size_t side,
                           vcni_particle_settings *settings, vcni_leaf_shares *shares);

// Takes the columns from `spare` if that has room. Returns false if memory runs out.
bool vcni_particle_tree_build(vcni_particle_tree *tree, const vcni_particle_step *step, size_t side,
                              bool ranks_by_place, vcni_particle_settings *settings, vcni_words *spare);

void vcni_particle_tree_free(vcni_particle_tree *tree, vcni_memory *memory);

#endif
