// The distance between two shapes of which at least one is a compound, as pair.h gives it.
#ifndef VICINAL_COLLISION_COMPOUND_DISTANCE_H
#define VICINAL_COLLISION_COMPOUND_DISTANCE_H

#include <vicinal/collision_query.h>

bool vcni_compound_within(const vcn_shape *a, const vcn_shape *b, float margin);

// Ties go to the lowest part of `a`, and then of `b`.
vcn_separation vcni_compound_distance(const vcn_shape *a, const vcn_shape *b, float max_distance);

#endif
