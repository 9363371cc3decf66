// A view of one set of particles, in the caller's arrays or in the list's copy, and the test for a pair.
#ifndef VICINAL_PARTICLES_SET_H
#define VICINAL_PARTICLES_SET_H

#include <math.h>

#include <vicinal/particles.h>

#include "base/compiler.h"

typedef struct vcni_particle_set {
    const char *positions, *radii; // `radii` may be NULL.
    size_t stride, radius_stride;
    size_t count;
    bool has_float_positions, has_float_radii, has_z;
} vcni_particle_set;

VCNI_ALWAYS_INLINE void vcni_particle_position(const vcni_particle_set *set, size_t index,
                                               double position[3]) {
    const void *item = set->positions + index * set->stride;
    if (set->has_float_positions) {
        const float *from = item;
        position[0] = from[0];
        position[1] = from[1];
        position[2] = set->has_z ? from[2] : 0;
    } else {
        const double *from = item;
        position[0] = from[0];
        position[1] = from[1];
        position[2] = set->has_z ? from[2] : 0;
    }
}

VCNI_ALWAYS_INLINE double vcni_particle_radius(const vcni_particle_set *set, size_t index) {
    if (!set->radii)
        return 0;
    const void *item = set->radii + index * set->radius_stride;
    return set->has_float_radii ? *(const float *)item : *(const double *)item;
}

VCNI_ALWAYS_INLINE double vcni_inner(const double a[3], const double b[3]) {
    return (a[0] * b[0] + a[1] * b[1]) + a[2] * b[2];
}

VCNI_ALWAYS_INLINE double vcni_norm(const double a[3]) {
    return sqrt(vcni_inner(a, a));
}

// A distance below this may come out as 0, since its square underflows. Every margin includes it.
#define VCNI_LEAST_DISTANCE 0x1p-500

// What a few steps in `double` can lose, as a part of the largest number among them, with room to spare.
#define VCNI_ROUNDING 0x1p-48

#endif
