// The nearest vector that a few planes allow: for sliding, and for the way out of an overlap.
#ifndef VICINAL_COLLISION_CHARACTER_PLANES_H
#define VICINAL_COLLISION_CHARACTER_PLANES_H

#include <stdbool.h>
#include <stddef.h>

#include "geometry/vector.h"

enum { VCNI_MAX_LIMITS = 12 };

// Allows the vectors whose product with each normal is at least that plane's `least`.
typedef struct vcni_limits {
    size_t count;
    vcni_vec normals[VCNI_MAX_LIMITS];
    double least[VCNI_MAX_LIMITS];
} vcni_limits;

// `normal` may have any length. One that is nearly zero has no direction to speak of, and is left out.
void vcni_add_limit(vcni_limits *limits, vcni_vec normal, double least);

// Returns false, and gives zero, if the planes allow nothing. `wanted` comes back as it is if they allow it.
bool vcni_nearest_allowed(const vcni_limits *limits, vcni_vec wanted, vcni_vec *nearest);

#endif
