// Binary fractions with no rounding, wide enough for sums of products of nine coordinates. The expansions of
// geometry/exact.h would overflow at that degree.
#ifndef VICINAL_COLLISION_CLASH_BIG_INTEGER_H
#define VICINAL_COLLISION_CLASH_BIG_INTEGER_H

#include <stdint.h>

// The floats up to VCN_MAX_COORDINATE span seven digits. The rest is for carries.
enum { VCNI_BIG_DIGITS = 9 * 7 + 5 };

typedef struct vcni_big {
    int sign;
    int count;                        // 0 for zero. The first and last digit are not 0.
    int exponent;                     // Of the first digit, in digits.
    uint32_t digits[VCNI_BIG_DIGITS]; // From the lowest.
} vcni_big;

// No result may be one of its own operands.

void vcni_big_set(vcni_big *big, double value);

// a + sign * b, where `sign` is 1 or -1.
void vcni_big_add(vcni_big *sum, const vcni_big *a, int sign, const vcni_big *b);

void vcni_big_multiply(vcni_big *product, const vcni_big *a, const vcni_big *b);
void vcni_big_dot(vcni_big *dot, const vcni_big a[3], const vcni_big b[3]);
void vcni_big_cross(vcni_big cross[3], const vcni_big a[3], const vcni_big b[3]);

// a / b to within 2^-50 of itself. `b` is not zero.
double vcni_big_ratio(const vcni_big *a, const vcni_big *b);

#endif
