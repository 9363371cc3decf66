// What one update is given, checked and measured, and the settings that every part of it follows.
#ifndef VICINAL_PARTICLES_STEP_H
#define VICINAL_PARTICLES_STEP_H

#include "base/jobs.h"
#include "base/numbers.h"
#include "particles/lattice.h"

typedef struct vcni_particle_settings {
    double cutoff, skin;
    bool has_z, is_full, is_unsorted, is_exact, has_events;
    size_t max_pairs;
    const struct vcni_particle_kernels *kernels;
    const struct vcni_measure_kernels *measure;
    vcn_tasks tasks;
    vcni_memory memory;
} vcni_particle_settings;

// The fewest particles that are worth a job of their own, where each takes only nanoseconds.
enum { VCNI_PARTICLE_GRAIN = 1024 };

typedef struct vcni_particle_step {
    vcni_particle_set sets[2]; // The rows' particles and their neighbours: the same, unless `is_between`.
    bool is_between;
    const vcni_lattice *lattice;

    // For the search, positions are wrapped by whole cells into the one that starts at `first_cell`.
    bool is_wrapped, wraps[3];
    double first_cell[3];
    vcni_spread spreads[2]; // Of the wrapped positions.
} vcni_particle_step;

static inline size_t vcni_set_count(const vcni_particle_step *step) {
    return step->is_between ? 2 : 1;
}

// Refuses bad input. Sets and fits `lattice`, which the step then points to. `others` and `cell` may be NULL.
vcn_status vcni_particle_step_begin(vcni_particle_step *step, vcni_particle_settings *settings,
                                    const vcn_particles *particles, const vcn_particles *others,
                                    const vcn_cell *cell, vcni_lattice *lattice, vcn_error *error);

// Prepares the step for a search.
void vcni_particle_step_wrap(vcni_particle_step *step, const vcn_tasks *tasks);

// How many reduced vectors wrapping takes from a position.
VCNI_ALWAYS_INLINE void vcni_cells_to_wrap(const vcni_particle_step *step, const double position[3],
                                           double cells[3]) {
    for (int i = 0; i < 3; i++) {
        double along = vcni_inner(step->lattice->dual[i], position) - step->first_cell[i];
        cells[i] = step->is_wrapped && step->wraps[i] ? vcni_nearest_whole(along - 0.5) : 0;
    }
}

VCNI_ALWAYS_INLINE void vcni_wrapped_position(const vcni_particle_step *step, const vcni_particle_set *set,
                                              size_t index, double position[3]) {
    vcni_particle_position(set, index, position);
    if (!step->is_wrapped)
        return;
    double cells[3];
    double offset[3];
    vcni_cells_to_wrap(step, position, cells);
    vcni_combine(step->lattice->reduced, cells, offset);
    for (int c = 0; c < 3; c++)
        position[c] -= offset[c];
}

// Sets the difference of two particles' positions, and returns the cutoff between their centres.
VCNI_ALWAYS_INLINE double vcni_pair_difference(const vcni_particle_set sets[2], size_t a, size_t b,
                                               double cutoff, double difference[3]) {
    double from[3];
    vcni_particle_position(&sets[0], a, from);
    vcni_particle_position(&sets[1], b, difference);
    for (int c = 0; c < 3; c++)
        difference[c] -= from[c];
    return (vcni_particle_radius(&sets[0], a) + vcni_particle_radius(&sets[1], b)) + cutoff;
}

static inline vcni_image_choice vcni_images_to_list(bool is_itself, bool is_full) {
    return !is_itself ? VCNI_ALL_IMAGES : is_full ? VCNI_OTHER_IMAGES : VCNI_POSITIVE_IMAGES;
}

#endif
