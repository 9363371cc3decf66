// Sums of products of floats with no rounding at all, as the expansions of Shewchuk (1997): doubles in
// ascending magnitude whose bits do not overlap. No product here can overflow or underflow a double.
//
// They are short for the predicates of degree three. Higher degrees need collision/clash/big_integer.h.
#ifndef VICINAL_GEOMETRY_EXACT_H
#define VICINAL_GEOMETRY_EXACT_H

#include <stdbool.h>
#include <stddef.h>

// Each addition makes at most one more part, and a determinant takes twelve.
enum { VCNI_EXACT_PARTS = 128 };

// A `count` of 0 is zero.
typedef struct vcni_exact {
    size_t count;
    double parts[VCNI_EXACT_PARTS];
} vcni_exact;

// The upper 26 bits of `value` (Dekker, 1971). Both it and the rest times a float are exact.
static inline double vcni_high_half(double value) {
    double spread = value * (0x1p27 + 1);
    return spread - (spread - value);
}

void vcni_exact_add(vcni_exact *sum, double value);

// Adds `value * factor` in two additions. `factor` has at most 26 significant bits, as a float has.
void vcni_exact_add_product(vcni_exact *sum, double value, double factor);

// Adds `sign` times the determinant of the rows `a`, `b` and `c`. `sign` is 1 or -1.
void vcni_exact_add_determinant(vcni_exact *sum, double sign, const float a[3], const float b[3],
                                const float c[3]);

// Sets `difference` to a - b, and returns whether that is exact, as it is for points on a grid or close
// together. A determinant of differences is then a third or a quarter of the work.
bool vcni_subtracts_exactly(const float a[3], const float b[3], float difference[3]);

// Within a few roundings of the sum, and of the same sign.
double vcni_exact_value(const vcni_exact *sum);

#endif
