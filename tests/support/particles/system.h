// Random systems of particles, and the brute force that a neighbour list of one must agree with.
#ifndef TESTS_SUPPORT_PARTICLES_SYSTEM_H
#define TESTS_SUPPORT_PARTICLES_SYSTEM_H

#include "support/random.h"
#include "support/test.h"

typedef struct particle {
    double position[3], radius;
    float float_position[3], float_radius;
} particle;

typedef struct particle_system {
    vcn_neighbor_list_options options;
    particle *particles; ///< The second set follows the first.
    size_t counts[2];
    bool is_between, is_float, has_radii[2];

    /// The list is given the cell `tilts` times `base`, which has the same images.
    double base[3][3];
    int tilts[3][3];
    vcn_cell cell;
} particle_system;

/// Any shape of cell, spread of particles and kind of list, but no skin.
particle_system random_particle_system(rng *random, size_t most_particles);

/// Particles spread evenly at a density of 1 in a periodic cube.
particle_system even_particle_system(rng *random, size_t count, double cutoff);

/// Call after changing `base` or the particles' doubles.
void settle_particle_system(particle_system *system);

vcn_status update_from_system(vcn_neighbor_list *list, const particle_system *system, vcn_error *error);

typedef struct image_pair {
    uint32_t a, b;
    int32_t shift[3];
} image_pair;

/// Sorted by a, b and shift. The caller frees `items`.
typedef struct image_pairs {
    image_pair *items;
    size_t count;
} image_pairs;

int compare_image_pairs(const void *left, const void *right);

/// Tries every two particles, and every image that could be in reach.
image_pairs brute_force_pairs(const particle_system *system, double skin);

/// Checks the form and the order of the rows, and each vector and distance. Unsorted rows are brought to the
/// form of sorted ones.
image_pairs listed_pairs(const vcn_neighbor_list *list, const particle_system *system);

/// The list holds exactly the pairs within the cutoff and `skin`.
void require_brute_force_pairs(const vcn_neighbor_list *list, const particle_system *system, double skin);

/// Of the rows, shifts, vectors, events and order.
uint64_t neighbor_list_hash(const vcn_neighbor_list *list);

#endif
