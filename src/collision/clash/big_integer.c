// Schoolbook arithmetic on a sign and digits of 32 bits.
#include "collision/clash/big_integer.h"

#include <math.h>
#include <string.h>

static void trim(vcni_big *big) {
    while (big->count > 0 && big->digits[big->count - 1] == 0)
        big->count--;
    int zeros = 0;
    while (zeros < big->count && big->digits[zeros] == 0)
        zeros++;
    big->count -= zeros;
    big->exponent += zeros;
    for (int i = 0; zeros && i < big->count; i++)
        big->digits[i] = big->digits[i + zeros];
    if (big->count == 0)
        big->sign = big->exponent = 0;
}

void vcni_big_set(vcni_big *big, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    int biased = (int)(bits >> 52 & 0x7ff);
    uint64_t mantissa = biased ? (bits & ((UINT64_C(1) << 52) - 1)) | UINT64_C(1) << 52 : 0;
    // The lowest bit is worth 2^(biased - 1075), and 1075 is 34 * 32 - 13.
    int shift = (biased + 13) % 32;
    big->exponent = (biased + 13) / 32 - 34;
    big->sign = value < 0 ? -1 : 1;
    big->count = 3;
    big->digits[0] = (uint32_t)(mantissa << shift);
    big->digits[1] = (uint32_t)(mantissa >> (32 - shift));
    big->digits[2] = (uint32_t)(mantissa >> (32 - shift) >> 32);
    trim(big);
}

static int64_t digit_at(const vcni_big *big, int place) {
    int i = place - big->exponent;
    return i >= 0 && i < big->count ? big->digits[i] : 0;
}

void vcni_big_add(vcni_big *sum, const vcni_big *a, int sign, const vcni_big *b) {
    if (a->count == 0 || b->count == 0) {
        const vcni_big *only = a->count ? a : b;
        sum->sign = a->sign + sign * b->sign;
        sum->count = only->count;
        sum->exponent = only->exponent;
        for (int i = 0; i < only->count; i++)
            sum->digits[i] = only->digits[i];
        return;
    }
    int low = a->exponent < b->exponent ? a->exponent : b->exponent;
    int high = a->exponent + a->count;
    if (high < b->exponent + b->count)
        high = b->exponent + b->count;

    int b_sign = sign * b->sign;
    int place = high;
    while (place > low && digit_at(a, place) == digit_at(b, place))
        place--;
    sum->sign = digit_at(a, place) >= digit_at(b, place) ? a->sign : b_sign;
    sum->exponent = low;
    sum->count = high - low + 1;
    int64_t carry = 0;
    for (place = low; place <= high; place++) {
        carry += sum->sign * (a->sign * digit_at(a, place) + b_sign * digit_at(b, place));
        sum->digits[place - low] = (uint32_t)carry;
        carry = (carry - (uint32_t)carry) / (INT64_C(1) << 32);
    }
    trim(sum);
}

void vcni_big_multiply(vcni_big *product, const vcni_big *a, const vcni_big *b) {
    product->sign = a->sign * b->sign;
    if (product->sign == 0) {
        product->count = product->exponent = 0;
        return;
    }
    product->exponent = a->exponent + b->exponent;
    product->count = a->count + b->count;
    memset(product->digits, 0, (size_t)product->count * sizeof *product->digits);
    for (int i = 0; i < a->count; i++) {
        uint64_t carry = 0;
        for (int j = 0; j < b->count; j++) {
            carry += (uint64_t)a->digits[i] * b->digits[j] + product->digits[i + j];
            product->digits[i + j] = (uint32_t)carry;
            carry >>= 32;
        }
        product->digits[i + b->count] = (uint32_t)carry;
    }
    trim(product);
}

void vcni_big_dot(vcni_big *dot, const vcni_big a[3], const vcni_big b[3]) {
    vcni_big terms[3], partial;
    for (int axis = 0; axis < 3; axis++)
        vcni_big_multiply(&terms[axis], &a[axis], &b[axis]);
    vcni_big_add(&partial, &terms[0], 1, &terms[1]);
    vcni_big_add(dot, &partial, 1, &terms[2]);
}

void vcni_big_cross(vcni_big cross[3], const vcni_big a[3], const vcni_big b[3]) {
    for (int axis = 0; axis < 3; axis++) {
        vcni_big left, right;
        vcni_big_multiply(&left, &a[(axis + 1) % 3], &b[(axis + 2) % 3]);
        vcni_big_multiply(&right, &a[(axis + 2) % 3], &b[(axis + 1) % 3]);
        vcni_big_add(&cross[axis], &left, -1, &right);
    }
}

// The three highest digits.
static double leading(const vcni_big *big) {
    double value = 0;
    for (int i = 1; i <= 3; i++)
        value = value * 0x1p32 + (double)digit_at(big, big->exponent + big->count - i);
    return big->sign * value;
}

double vcni_big_ratio(const vcni_big *a, const vcni_big *b) {
    return ldexp(leading(a) / leading(b), 32 * (a->exponent + a->count - b->exponent - b->count));
}
