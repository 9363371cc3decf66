// The oracles' distance: the root of a sum of squares, which a power of two keeps from underflowing.
#ifndef TESTS_SUPPORT_INDEX_LENGTH_H
#define TESTS_SUPPORT_INDEX_LENGTH_H

#include <math.h>
#include <stddef.h>

static inline double length_of_gaps(const double *gaps, size_t count) {
    double widest = 0;
    for (size_t i = 0; i < count; i++)
        widest = fabs(gaps[i]) > widest ? fabs(gaps[i]) : widest;
    double scale = widest < 0x1p-200 ? 0x1p650 : 1;
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += (gaps[i] * scale) * (gaps[i] * scale);
    return sqrt(sum) / scale;
}

#endif
