// The inside of a neighbour list.
//
// A row holds only the neighbours' indices. Their shifts follow from the positions and the cell that the rows
// were made for, so the list keeps those, and works the shifts out when they are read.
#ifndef VICINAL_PARTICLES_LIST_H
#define VICINAL_PARTICLES_LIST_H

#include "particles/measure.h"
#include "particles/search.h"

typedef VCNI_ARRAY(double) vcni_double_array;
typedef VCNI_ARRAY(vcn_particle_pair) vcni_particle_pair_array;

// The particles and the cell of one update. Positions have three numbers, and the second set follows the
// first.
typedef struct vcni_snapshot {
    vcni_double_array positions;
    vcni_lattice lattice;
} vcni_snapshot;

typedef struct vcni_particle_events {
    vcni_particle_pair_array began, ended;
} vcni_particle_events;

struct vcn_neighbor_list {
    vcni_particle_settings settings;
    vcni_particle_search search;

    // What the last update that succeeded left.
    vcni_rows rows;
    vcni_particle_events events;
    vcni_u32_array order;
    size_t counts[2];
    bool is_between, has_radii[2], was_rebuilt;
    vcni_double_array radii;
    vcni_snapshot built; // At the last rebuild.
    vcni_snapshot moved; // At the last update, unless that rebuilt.
    bool has_jumps;      // Some particle was wrapped by whole cells between the two.
    double longest_pair; // No pair of `rows` is now farther apart.

    bool is_reusable; // The rows with the skin are those of `built`.
    vcni_rows wide;   // Those rows, if `rows` are exact ones.

    // What an update works in until it cannot fail any more.
    vcni_lattice next_lattice;
    vcni_rows next_rows;
    vcni_particle_events next_events;
};

static inline const vcni_snapshot *vcni_latest_snapshot(const vcn_neighbor_list *list) {
    return list->was_rebuilt ? &list->built : &list->moved;
}

// Whether every pair of the rows is the nearest image, as the particles are now.
static inline bool vcni_has_only_nearest(const vcn_neighbor_list *list) {
    return list->longest_pair <= vcni_latest_snapshot(list)->lattice.lone_reach;
}

static inline bool vcni_needs_built_to_read(const vcn_neighbor_list *list) {
    return !list->settings.is_exact && !vcni_has_only_nearest(list);
}

static inline void vcni_view_snapshot(const vcn_neighbor_list *list, const vcni_snapshot *snapshot,
                                      vcni_particle_set sets[2]) {
    for (size_t side = 0; side < 2; side++) {
        size_t first = side && list->is_between ? list->counts[0] : 0;
        sets[side] = (vcni_particle_set){
            .positions = (const char *)(snapshot->positions.items + 3 * first),
            .radii = list->has_radii[side] ? (const char *)(list->radii.items + first) : NULL,
            .stride = 3 * sizeof(double),
            .radius_stride = sizeof(double),
            .count = list->counts[side],
            .has_z = true};
    }
}

// How the cell has changed since the last rebuild: the affine map that carries a point along with it.
typedef struct vcni_deformation {
    double change[3][3]; // The linear part, less the identity.
    const vcni_lattice *from, *to;
} vcni_deformation;

vcni_deformation vcni_deformation_between(const vcni_lattice *from, const vcni_lattice *to);

// Splits a particle's move into the cell's, a jump by whole cells, and the rest, whose length it returns. The
// jump is given as the shift that undoes it.
double vcni_own_move(const vcni_deformation *deformation, const double before[3], const double now[3],
                     vcni_shift *jump);

// Whether the rows with the skin still hold every pair within the cutoff. If so, sets how far apart those
// they hold can be.
bool vcni_skin_holds(const vcn_neighbor_list *list, const vcni_particle_step *step, bool *has_jumps,
                     double *longest_pair);

// Copies the pairs now within the cutoff to `exact`, which has room for all of `wide`. `was_small` tells of
// the cell that `wide` was made for.
void vcni_keep_exact_pairs(const vcni_particle_settings *settings, const vcni_particle_step *step,
                           const vcni_rows *wide, bool was_small, vcni_rows *exact);

// Compares sorted rows. Returns false if memory runs out.
bool vcni_find_particle_events(vcni_particle_settings *settings, const vcni_rows *before,
                               const vcni_rows *now, bool is_between, vcni_particle_events *events);

#endif
