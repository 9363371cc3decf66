// The little vector algebra that the solver and its scenes need.
#ifndef EXAMPLES_SOLVER_VEC_H
#define EXAMPLES_SOLVER_VEC_H

#include <math.h>

typedef struct vec {
    float x, y, z;
} vec;

static inline vec vec_of(const float *xyz) {
    return (vec){xyz[0], xyz[1], xyz[2]};
}

static inline vec scaled(float times, vec a) {
    return (vec){times * a.x, times * a.y, times * a.z};
}

static inline vec plus(vec a, float times, vec b) {
    return (vec){a.x + times * b.x, a.y + times * b.y, a.z + times * b.z};
}

static inline float dot(vec a, vec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vec cross(vec a, vec b) {
    return (vec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// `sign` is 1 from a body's own space to the world's, and -1 back.
static inline vec rotated(const float rotation[4], float sign, vec a) {
    vec half = scaled(sign, vec_of(rotation));
    return plus(a, 2, cross(half, plus(cross(half, a), rotation[3], a)));
}

// Of length 1, and at right angles to a direction of length 1.
static inline vec square_to(vec direction) {
    vec across = cross(direction, fabsf(direction.x) < 0.6F ? (vec){1, 0, 0} : (vec){0, 1, 0});
    return scaled(1 / sqrtf(dot(across, across)), across);
}

#endif
