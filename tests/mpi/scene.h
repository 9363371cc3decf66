// A seeded random scene of which every rank has a whole copy, and its pairs as one machine finds them.
#ifndef TESTS_MPI_SCENE_H
#define TESTS_MPI_SCENE_H

#include "mpi/ranks.h"
#include "support/random.h"

enum { MOST_SLOTS = 400 };

typedef struct scene_body {
    uint64_t id;
    bool exists;
    double position[3], radius;
    vcn_box box;
    vcn_body_options options;
} scene_body;

typedef struct random_scene {
    rng random;
    vcn_mpi_domain_options options;
    vcn_cell cell;
    bool has_cell, has_radii, has_options, is_unwrapped, has_outliers;
    double side, offset;
    double spacing; ///< If not 0, bodies keep to a lattice, so that many pairs just touch.
    size_t slot_count;
    scene_body bodies[MOST_SLOTS];
} random_scene;

/// `a` has the lower id. With itself, a body has a shift whose first non-zero number is positive.
typedef struct scene_pair {
    uint64_t a, b;
    int32_t shift[3];
    int rank;
} scene_pair;

typedef struct pair_list {
    scene_pair *items;
    size_t count;
} pair_list;

/// Even seeds give boxes, and odd ones particles.
void make_scene(random_scene *scene, uint64_t seed);

/// Moves bodies by much less than the skin.
void nudge_scene(random_scene *scene);

/// Moves half the bodies against the others, by just under half the skin.
void drift_scene(random_scene *scene);

/// Squeezes and shears the cell by up to a fifth, and moves it. The particles mostly go along.
void deform_scene(random_scene *scene);

/// Makes one change that a skin does not cover: jumps, churn, new sizes, options or cell.
void upset_scene(random_scene *scene);

size_t slot_of(const random_scene *scene, uint64_t id);

scene_pair ordered_pair(uint64_t a, uint64_t b, const int32_t shift[3]);
void sort_pairs(pair_list list);

/// From a world or a neighbour list, sorted, and with no ranks yet. The caller frees the items.
pair_list pairs_on_one_machine(const random_scene *scene);

#endif
