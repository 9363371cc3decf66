// The distance of the kd-tree and the R-tree: the root of the squared gaps, summed axis by axis in `double`.
//
// Where that sum is so small that its terms may have underflowed, the gaps are scaled up first. Either way a
// wider gap never gives a smaller distance, so the distance to a box bounds those to all inside it.
#ifndef VICINAL_INDEX_DISTANCE_H
#define VICINAL_INDEX_DISTANCE_H

#include <math.h>
#include <stdbool.h>

#include "base/numbers.h"

static inline bool vcni_is_tiny_square(double square) {
    return square < 0x1p-900;
}

// Adds the gap between `point` and the range from `min` to `max` on one axis of a tiny distance.
static inline double vcni_add_tiny_gap(double sum, double point, double min, double max) {
    double gap = (vcni_lesser(vcni_greater(point, min), max) - point) * 0x1p600;
    return sum + gap * gap;
}

// No greater than the root of the least square that is not tiny.
static inline double vcni_tiny_distance(double sum) {
    return vcni_lesser(sqrt(sum) * 0x1p-600, 0x1p-450);
}

#endif
