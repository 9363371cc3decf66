// Measures the pairs of a row in which each neighbour is the image that is nearest.
#ifndef VICINAL_PARTICLES_MEASURE_H
#define VICINAL_PARTICLES_MEASURE_H

#include "base/simd/dispatch.h"
#include "particles/lattice.h"

typedef struct vcni_nearest_row {
    const vcni_lattice *lattice;
    const vcni_particle_set *sets; // The rows' particles and their neighbours.
    size_t index;
    const uint32_t *neighbors;
    size_t length;
} vcni_nearest_row;

typedef struct vcni_measure_kernels {
    // Any of the three may be NULL.
    void (*read_row)(const vcni_nearest_row *row, int32_t *shifts, double *vectors, double *distances);

    // Copies the neighbours within the cutoff to `kept`, which has room for all, and returns their end.
    uint32_t *(*keep_row)(const vcni_nearest_row *row, double cutoff, uint32_t *kept);
} vcni_measure_kernels;

VCNI_DECLARE_KERNELS(vcni_measure_kernels, measure_kernels);

#endif
