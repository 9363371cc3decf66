// The periodic cell: which images of a particle can be near another, and the vector to each.
//
// Images are counted along a reduced basis, the shortest vectors that give the same lattice, so that a steep
// tilt costs nothing. Shifts are along the caller's vectors. The rows of an axis that is not periodic are
// zero.
#ifndef VICINAL_PARTICLES_LATTICE_H
#define VICINAL_PARTICLES_LATTICE_H

#include "base/memory.h"
#include "particles/set.h"

typedef struct vcni_shift {
    int32_t along[3];
} vcni_shift;

typedef struct vcni_image {
    vcni_shift shift;
    double offset[3]; // The shift as a vector.
} vcni_image;

typedef struct vcni_lattice {
    bool is_periodic[3], has_period;
    double given[3][3], origin[3];
    double reduced[3][3];
    int32_t to_given[3][3]; // Each reduced vector as a shift.
    double dual[3][3];      // A vector's product with row i is its length in reduced vectors i.
    double per_length[3];   // The most of vector i that one unit of length can be.

    // `vcni_lattice_fit` sets the rest, for the particles of one update.
    int32_t span[3];   // No pair lies more cells apart than this, once the particles are wrapped.
    double slop;       // The most that rounding can move an image.
    double fuzz[3];    // The same in reduced vectors.
    double lone_reach; // Within this distance of a point, a particle has at most one image, the nearest.
    bool is_small;     // Some pair may reach farther than that.
    VCNI_ARRAY(vcni_image) around; // From the nearest image to all that may be in reach, sorted.
} vcni_lattice;

// What the particles of an update cover.
typedef struct vcni_spread {
    double min[3], max[3];
    double first_cell[3], last_cell[3]; // The same in reduced vectors.
    double least_radius, greatest_radius;
} vcni_spread;

// Keeps the memory of `around`. `cell` may be NULL.
vcn_status vcni_lattice_set(vcni_lattice *lattice, const vcn_cell *cell, bool has_z, vcn_error *error);

// Particles are wrapped only along an axis on which they cover more cells than this.
#define VCNI_MOST_UNWRAPPED_CELLS 1.25

vcn_status vcni_lattice_fit(vcni_lattice *lattice, const vcni_spread *spread, double reach,
                            vcni_memory *memory, vcn_error *error);

// Rounds a number below 2^51 to the nearest whole one, without a call.
VCNI_ALWAYS_INLINE double vcni_nearest_whole(double value) {
    return (value + 0x1.8p52) - 0x1.8p52;
}

VCNI_ALWAYS_INLINE void vcni_combine(const double rows[3][3], const double weights[3], double sum[3]) {
    for (int c = 0; c < 3; c++)
        sum[c] = (weights[0] * rows[0][c] + weights[1] * rows[1][c]) + weights[2] * rows[2][c];
}

// The shift that is so many whole reduced vectors.
VCNI_ALWAYS_INLINE vcni_shift vcni_shift_of_cells(const vcni_lattice *lattice, const double cells[3]) {
    vcni_shift shift;
    for (int c = 0; c < 3; c++)
        shift.along[c] = (int32_t)(cells[0] * lattice->to_given[0][c] + cells[1] * lattice->to_given[1][c] +
                                   cells[2] * lattice->to_given[2][c]);
    return shift;
}

// The minimum-image convention: the shift that brings `difference` into the reduced cell around zero.
VCNI_ALWAYS_INLINE vcni_shift vcni_nearest_image(const vcni_lattice *lattice, const double difference[3]) {
    double cells[3];
    for (int i = 0; i < 3; i++)
        cells[i] = -vcni_nearest_whole(vcni_inner(lattice->dual[i], difference));
    return vcni_shift_of_cells(lattice, cells);
}

// The vector of particles.h, from the difference of the two positions.
VCNI_ALWAYS_INLINE void vcni_image_vector(const vcni_lattice *lattice, const double difference[3],
                                          vcni_shift shift, double vector[3]) {
    double offset[3];
    vcni_combine(lattice->given, (const double[3]){shift.along[0], shift.along[1], shift.along[2]}, offset);
    for (int c = 0; c < 3; c++)
        vector[c] = difference[c] + offset[c];
}

// Decides every pair.
VCNI_ALWAYS_INLINE bool vcni_image_is_within(const vcni_lattice *lattice, const double difference[3],
                                             vcni_shift shift, double reach) {
    double vector[3];
    vcni_image_vector(lattice, difference, shift, vector);
    return vcni_norm(vector) <= reach;
}

// Goes through the images of one particle that are within reach of another, in the order of their shifts.
typedef struct vcni_images {
    const vcni_lattice *lattice;
    double difference[3], reach;
    vcni_shift nearest;
    double to_nearest[3];
    size_t next, end, skipped; // Places in `around`.
} vcni_images;

typedef enum vcni_image_choice {
    VCNI_ALL_IMAGES,
    VCNI_POSITIVE_IMAGES, // Of the particle itself, in a half list.
    VCNI_OTHER_IMAGES     // Of the particle itself, in a full list.
} vcni_image_choice;

vcni_images vcni_images_within(const vcni_lattice *lattice, const double difference[3], double reach,
                               vcni_image_choice choice);
bool vcni_next_image(vcni_images *images, vcni_shift *shift);
size_t vcni_count_images(const vcni_lattice *lattice, const double difference[3], double reach,
                         vcni_image_choice choice);

#endif
