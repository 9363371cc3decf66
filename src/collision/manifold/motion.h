// How a shape moved between two frames, and how far that can have moved it against another. While the sum of
// those distances stays below the slack of a pair's last test, the pair needs no new one.
#ifndef VICINAL_COLLISION_MANIFOLD_MOTION_H
#define VICINAL_COLLISION_MANIFOLD_MOTION_H

#include <math.h>

#include "base/compiler.h"
#include "collision/shape/packed.h"

// What was at p has moved by `shift + spin * (p - center)`. Vectors end in a zero, so that they fill a
// register.
typedef struct vcni_motion {
    float spin[3][4]; // By column: the rotation less the identity.
    float shift[4];
    float center[4];
    float radius; // The shape lay within this distance of `center`.
    float error;  // What rounding and strain may add. Infinite if the shape did more than move.
} vcni_motion;

// Of a shape that was left alone. It counts as larger than any other.
extern const vcni_motion vcni_no_motion;

// Reads the hull or mesh of `after` only, so that of `before` may be gone. A mesh may have been refitted, so
// its error is infinite.
void vcni_motion_between(const vcni_packed_shape *before, const vcni_packed_shape *after, float margin,
                         vcni_motion *motion);

// Of a ball around the shape.
float vcni_bounding_radius(const vcni_packed_shape *shape);

// Sets `moved` to `start + spin * vector`.
VCNI_ALWAYS_INLINE void vcni_add_spin(const float spin[3][4], const float *vector, const float start[4],
                                      float moved[4]) {
    float x = vector[0], y = vector[1], z = vector[2];
    for (int i = 0; i < 4; i++)
        moved[i] = (start[i] + spin[0][i] * x) + (spin[1][i] * y + spin[2][i] * z);
}

// How far what was at `point` has moved.
VCNI_ALWAYS_INLINE void vcni_displacement(const vcni_motion *motion, const float point[4], float moved[4]) {
    float arm[4];
    for (int i = 0; i < 4; i++)
        arm[i] = point[i] - motion->center[i];
    vcni_add_spin(motion->spin, arm, motion->shift, moved);
}

// What is left of a pair's slack after both shapes have moved. If that is not above 0, test them again.
VCNI_ALWAYS_INLINE float vcni_slack_after(float slack, const vcni_motion *a, const vcni_motion *b) {
    const vcni_motion *small = a->radius <= b->radius ? a : b;
    const vcni_motion *large = a->radius <= b->radius ? b : a;
    float drift[4], squares[4];
    vcni_displacement(large, small->center, drift);
    for (int i = 0; i < 4; i++) {
        drift[i] -= small->shift[i];
        float x = a->spin[0][i] - b->spin[0][i];
        float y = a->spin[1][i] - b->spin[1][i];
        float z = a->spin[2][i] - b->spin[2][i];
        squares[i] = x * x + y * y + z * z;
    }
    // The difference of two rotations stretches two axes equally and flattens the third.
    float turn = sqrtf(0.5F * (squares[0] + squares[1] + squares[2]));
    // The square of a length can leave the range of `float`.
    double distance =
        sqrt((double)drift[0] * drift[0] + (double)drift[1] * drift[1] + (double)drift[2] * drift[2]);
    // The share that is always lost covers the rounding here, and bounds the age of a manifold.
    return slack * (1 - 0x1p-9F) - (a->error + b->error) - ((float)distance + turn * small->radius);
}

#endif
