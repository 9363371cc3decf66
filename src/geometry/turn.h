// Sine, cosine and arctangent from + - * / and sqrt alone, so that they are the same with every C library.
#ifndef VICINAL_GEOMETRY_TURN_H
#define VICINAL_GEOMETRY_TURN_H

#include <stdint.h>

typedef struct vcni_angle {
    double cosine, sine;
} vcni_angle;

// The angle of `steps / steps_per_turn` of a full turn, to within 2^-51. Quarter turns are exact, and angles
// that mirror each other about an axis or a diagonal give the same magnitudes. `steps_per_turn` is not 0.
vcni_angle vcni_turn(uint32_t steps, uint32_t steps_per_turn);

// For 0 to a few thousand radians, to within a few roundings of that number.
vcni_angle vcni_angle_of_radians(double radians);

// The angle from 0 to a quarter turn whose tangent is `rise / run`. Neither is negative, and not both are 0.
double vcni_radians_of_slope(double rise, double run);

#endif
