// Compares shapes. Balls are decided in double where that is safe, and else by an exact sum.
#include "bodies/body.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/// A factor fills three of 78 digits, so a product reaches no further than twice that.
enum { EXACT_SUM_DIGITS = 2 * 78 };

/// All zeros is 0.
typedef struct exact_sum {
    int64_t digits[EXACT_SUM_DIGITS];
} exact_sum;

// A fixed-point number wide enough for any product of two doubles (Kulisch's long accumulator).
//
// Digits have 27 bits but are kept in 64, so that their products can be added up before anything is carried.
// The library's exact arithmetic is not public, and covers only the range of float.

enum {
    DIGIT_BITS = 27,
    FRACTION_BITS = 52,
    FACTOR_DIGITS = 3 // For 53 bits, shifted by less than a digit.
};

static const int64_t DIGIT_BASE = (int64_t)1 << DIGIT_BITS;

// Writes the size of `value` as digits, and returns the place of the lowest, counted from 2^-1074.
static unsigned split_into_digits(double value, int64_t digits[FACTOR_DIGITS]) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    uint64_t leading_one = (uint64_t)1 << FRACTION_BITS, significand = bits & (leading_one - 1);
    unsigned exponent = (unsigned)(bits >> FRACTION_BITS) & 0x7FF;
    if (exponent > 0) {
        significand |= leading_one;
        exponent--;
    }
    unsigned shift = exponent % DIGIT_BITS;
    uint64_t mask = (uint64_t)DIGIT_BASE - 1;
    digits[0] = (int64_t)((significand << shift) & mask);
    digits[1] = (int64_t)((significand >> (DIGIT_BITS - shift)) & mask);
    digits[2] = (int64_t)(significand >> (2 * DIGIT_BITS - shift));
    return exponent / DIGIT_BITS;
}

// The factors are finite. A sum takes up to 100 products.
static void exact_sum_add_product(exact_sum *sum, double a, double b) {
    int64_t a_digits[FACTOR_DIGITS], b_digits[FACTOR_DIGITS];
    unsigned lowest = split_into_digits(a, a_digits) + split_into_digits(b, b_digits);
    int64_t sign = (a < 0) == (b < 0) ? 1 : -1;
    for (unsigned i = 0; i < FACTOR_DIGITS; i++)
        for (unsigned j = 0; j < FACTOR_DIGITS; j++)
            sum->digits[lowest + i + j] += sign * a_digits[i] * b_digits[j];
}

static bool exact_sum_is_negative(const exact_sum *sum) {
    // Rounding each carry down leaves digits that are not negative, so the last carry has the sum's sign.
    int64_t carry = 0;
    for (int i = 0; i < EXACT_SUM_DIGITS; i++) {
        int64_t digit = sum->digits[i] + carry;
        carry = (digit - (digit & (DIGIT_BASE - 1))) / DIGIT_BASE;
    }
    return carry < 0;
}

// Each side of the balls' inequality is off by less than 3 DBL_EPSILON of itself.
static const double ROUNDING_MARGIN = 8 * DBL_EPSILON;

// Below this, squares that underflowed may have lost more than the margin allows.
static const double SMALLEST_SAFE_SQUARE = DBL_MIN / DBL_EPSILON;

exact_box shape_bounds(shape_kind kind, const exact_shape *shape) {
    if (kind == SHAPE_BOX)
        return shape->box;
    exact_box bounds;
    for (int axis = 0; axis < 3; axis++) {
        bounds.min[axis] = clamp(shape->ball.center[axis] - shape->ball.radius, -DBL_MAX, DBL_MAX);
        bounds.max[axis] = clamp(shape->ball.center[axis] + shape->ball.radius, -DBL_MAX, DBL_MAX);
    }
    return bounds;
}

static bool points_equal(const double a[3], const double b[3]) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

bool shapes_equal(shape_kind kind, const exact_shape *a, const exact_shape *b) {
    if (kind == SHAPE_BOX)
        return points_equal(a->box.min, b->box.min) && points_equal(a->box.max, b->box.max);
    return points_equal(a->ball.center, b->ball.center) && a->ball.radius == b->ball.radius;
}

static bool boxes_touch(const exact_box *a, const exact_box *b) {
    for (int axis = 0; axis < 3; axis++)
        if (a->min[axis] > b->max[axis] || b->min[axis] > a->max[axis])
            return false;
    return true;
}

// Adds sign * (a + b)^2, multiplied out because a + b itself would be rounded.
static void add_square(exact_sum *sum, double sign, double a, double b) {
    exact_sum_add_product(sum, sign * a, a);
    exact_sum_add_product(sum, sign * a, b);
    exact_sum_add_product(sum, sign * b, a);
    exact_sum_add_product(sum, sign * b, b);
}

bool balls_touch(const exact_ball *a, const exact_ball *b) {
    double reach = a->radius + b->radius, reach_squared = reach * reach, distance_squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        double offset = a->center[axis] - b->center[axis];
        distance_squared += offset * offset;
    }
    // After an overflow the second test fails, as its right side is infinite.
    double total = reach_squared + distance_squared;
    if (total > SMALLEST_SAFE_SQUARE && fabs(reach_squared - distance_squared) > ROUNDING_MARGIN * total)
        return distance_squared < reach_squared;

    exact_sum slack = {0};
    add_square(&slack, 1, a->radius, b->radius);
    for (int axis = 0; axis < 3; axis++)
        add_square(&slack, -1, a->center[axis], -b->center[axis]);
    return !exact_sum_is_negative(&slack);
}

bool shapes_touch(shape_kind kind, const exact_shape *a, const exact_shape *b) {
    return kind == SHAPE_BOX ? boxes_touch(&a->box, &b->box) : balls_touch(&a->ball, &b->ball);
}
