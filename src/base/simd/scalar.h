// The vector operations in plain C. This is their definition, and the fallback on any processor.
#ifndef VICINAL_BASE_SIMD_SCALAR_H
#define VICINAL_BASE_SIMD_SCALAR_H

#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "base/simd/lanes.h"

typedef struct f8 {
    float lane[8];
} f8;

typedef struct i8 {
    uint32_t lane[8];
} i8;

// The outcome of a comparison in each lane.
typedef unsigned m8;

static inline f8 f8_add(f8 a, f8 b) {
    f8 result;
    for (int i = 0; i < 8; i++)
        result.lane[i] = a.lane[i] + b.lane[i];
    return result;
}

static inline f8 f8_sub(f8 a, f8 b) {
    f8 result;
    for (int i = 0; i < 8; i++)
        result.lane[i] = a.lane[i] - b.lane[i];
    return result;
}

static inline f8 f8_mul(f8 a, f8 b) {
    f8 result;
    for (int i = 0; i < 8; i++)
        result.lane[i] = a.lane[i] * b.lane[i];
    return result;
}

static inline f8 f8_div(f8 a, f8 b) {
    f8 result;
    for (int i = 0; i < 8; i++)
        result.lane[i] = a.lane[i] / b.lane[i];
    return result;
}

static inline f8 f8_sqrt(f8 a) {
    f8 result;
    for (int i = 0; i < 8; i++)
        result.lane[i] = sqrtf(a.lane[i]);
    return result;
}

static inline f8 f8_abs(f8 a) {
    f8 result;
    for (int i = 0; i < 8; i++)
        result.lane[i] = fabsf(a.lane[i]);
    return result;
}

// a * b + c, rounded once in some sets and twice in others. So it may prune, but never decide a result.
static inline f8 f8_rough_mul_add(f8 a, f8 b, f8 c) {
    return f8_add(f8_mul(a, b), c);
}

// Gives `b` if either is NaN, as does `f8_max`.
static inline f8 f8_min(f8 a, f8 b) {
    f8 result;
    for (int i = 0; i < 8; i++)
        result.lane[i] = a.lane[i] < b.lane[i] ? a.lane[i] : b.lane[i];
    return result;
}

static inline f8 f8_max(f8 a, f8 b) {
    f8 result;
    for (int i = 0; i < 8; i++)
        result.lane[i] = a.lane[i] > b.lane[i] ? a.lane[i] : b.lane[i];
    return result;
}

// Quicker in some sets, where two negative numbers give either of them. Neither may be NaN.
static inline f8 f8_rough_min(f8 a, f8 b) {
    return f8_min(a, b);
}

static inline f8 f8_rough_max(f8 a, f8 b) {
    return f8_max(a, b);
}

static inline f8 f8_set(float value) {
    f8 result;
    for (int i = 0; i < 8; i++)
        result.lane[i] = value;
    return result;
}

static inline f8 f8_from_i8(i8 a) {
    f8 result;
    for (int i = 0; i < 8; i++)
        result.lane[i] = (float)(int32_t)a.lane[i];
    return result;
}

// Each lane must fit an `int32_t`: beyond that, and for NaN, the sets disagree.
static inline i8 i8_truncate(f8 a) {
    i8 result;
    for (int i = 0; i < 8; i++)
        result.lane[i] = (uint32_t)(int32_t)a.lane[i];
    return result;
}

static inline i8 i8_set(uint32_t value) {
    i8 result;
    for (int i = 0; i < 8; i++)
        result.lane[i] = value;
    return result;
}

static inline i8 i8_add(i8 a, i8 b) {
    i8 result;
    for (int i = 0; i < 8; i++)
        result.lane[i] = a.lane[i] + b.lane[i];
    return result;
}

static inline i8 i8_sub(i8 a, i8 b) {
    i8 result;
    for (int i = 0; i < 8; i++)
        result.lane[i] = a.lane[i] - b.lane[i];
    return result;
}

static inline i8 i8_mul(i8 a, i8 b) {
    i8 result;
    for (int i = 0; i < 8; i++)
        result.lane[i] = a.lane[i] * b.lane[i];
    return result;
}

static inline i8 i8_and(i8 a, i8 b) {
    i8 result;
    for (int i = 0; i < 8; i++)
        result.lane[i] = a.lane[i] & b.lane[i];
    return result;
}

static inline i8 i8_or(i8 a, i8 b) {
    i8 result;
    for (int i = 0; i < 8; i++)
        result.lane[i] = a.lane[i] | b.lane[i];
    return result;
}

static inline i8 i8_xor(i8 a, i8 b) {
    i8 result;
    for (int i = 0; i < 8; i++)
        result.lane[i] = a.lane[i] ^ b.lane[i];
    return result;
}

static inline i8 i8_shift_left(i8 a, int bits) {
    i8 result;
    for (int i = 0; i < 8; i++)
        result.lane[i] = a.lane[i] << bits;
    return result;
}

static inline i8 i8_shift_right(i8 a, int bits) {
    i8 result;
    for (int i = 0; i < 8; i++)
        result.lane[i] = a.lane[i] >> bits;
    return result;
}

// The bits of each float.
static inline i8 i8_bits(f8 a) {
    i8 result;
    memcpy(result.lane, a.lane, sizeof result.lane);
    return result;
}

static inline f8 f8_from_bits(i8 a) {
    f8 result;
    memcpy(result.lane, a.lane, sizeof result.lane);
    return result;
}

// Each lane gets the one before it, and the first 0.
static inline f8 f8_shift_up(f8 a) {
    f8 result = {{0}};
    memcpy(result.lane + 1, a.lane, 7 * sizeof(float));
    return result;
}

// Each lane plus all lanes before it.
static inline i8 i8_running_sum(i8 a) {
    for (int i = 1; i < 8; i++)
        a.lane[i] += a.lane[i - 1];
    return a;
}

// The last lane, in all lanes.
static inline i8 i8_last(i8 a) {
    return i8_set(a.lane[7]);
}

// Loads and stores need no alignment.
// The lesser and the greater of signed numbers.
static inline i8 i8_min(i8 a, i8 b) {
    for (int i = 0; i < 8; i++)
        a.lane[i] = (int32_t)a.lane[i] < (int32_t)b.lane[i] ? a.lane[i] : b.lane[i];
    return a;
}

static inline i8 i8_max(i8 a, i8 b) {
    return i8_xor(i8_xor(a, b), i8_min(a, b));
}

static inline i8 i8_reverse(i8 a) {
    return (i8){{a.lane[7], a.lane[6], a.lane[5], a.lane[4], a.lane[3], a.lane[2], a.lane[1], a.lane[0]}};
}

// Puts the lesser of each two lanes whose numbers differ by the bits of `flip` into the lower one.
static inline i8 i8_order_lanes(i8 a, int flip) {
    i8 result;
    for (int i = 0; i < 8; i++) {
        bool is_less = (int32_t)a.lane[i] < (int32_t)a.lane[i ^ flip];
        result.lane[i] = is_less == (i < (i ^ flip)) ? a.lane[i] : a.lane[i ^ flip];
    }
    return result;
}

// Sorts signed numbers that rise and then fall, or are such a sequence rotated.
static inline i8 i8_sort_bitonic(i8 a) {
    return i8_order_lanes(i8_order_lanes(i8_order_lanes(a, 4), 2), 1);
}

static inline i8 i8_sort(i8 a) {
    a = i8_order_lanes(i8_order_lanes(i8_order_lanes(a, 1), 3), 1);
    return i8_order_lanes(i8_order_lanes(i8_order_lanes(a, 7), 2), 1);
}

static inline f8 f8_load(const float *from) {
    f8 result;
    memcpy(result.lane, from, sizeof result.lane);
    return result;
}

static inline void f8_store(float *to, f8 a) {
    memcpy(to, a.lane, sizeof a.lane);
}

static inline i8 i8_load(const uint32_t *from) {
    i8 result;
    memcpy(result.lane, from, sizeof result.lane);
    return result;
}

static inline void i8_store(uint32_t *to, i8 a) {
    memcpy(to, a.lane, sizeof a.lane);
}

// False where either is NaN.
static inline m8 f8_at_most(f8 a, f8 b) {
    m8 result = 0;
    for (int i = 0; i < 8; i++)
        result |= (unsigned)(a.lane[i] <= b.lane[i]) << i;
    return result;
}

static inline m8 f8_less(f8 a, f8 b) {
    m8 result = 0;
    for (int i = 0; i < 8; i++)
        result |= (unsigned)(a.lane[i] < b.lane[i]) << i;
    return result;
}

// Compares as signed numbers.
static inline m8 i8_less(i8 a, i8 b) {
    m8 result = 0;
    for (int i = 0; i < 8; i++)
        result |= (unsigned)((int32_t)a.lane[i] < (int32_t)b.lane[i]) << i;
    return result;
}

static inline m8 i8_equal(i8 a, i8 b) {
    m8 result = 0;
    for (int i = 0; i < 8; i++)
        result |= (unsigned)(a.lane[i] == b.lane[i]) << i;
    return result;
}

static inline m8 m8_and(m8 a, m8 b) {
    return a & b;
}

static inline m8 m8_or(m8 a, m8 b) {
    return a | b;
}

static inline f8 f8_select(m8 condition, f8 if_true, f8 if_false) {
    f8 result;
    for (int i = 0; i < 8; i++)
        result.lane[i] = condition >> i & 1 ? if_true.lane[i] : if_false.lane[i];
    return result;
}

// Bit i is set if lane i is true.
static inline unsigned m8_bits(m8 a) {
    return a;
}

// The bits of four masks, the first lowest.
static inline uint32_t m8_bits_of_four(const m8 a[4]) {
    return a[0] | a[1] << 8 | a[2] << 16 | a[3] << 24;
}

static inline unsigned lane_count(unsigned bits) {
    return vcni_set_lane_counts[bits];
}

// The numbers of the set bits, lowest first, then zeros.
static inline i8 i8_set_lanes(unsigned bits) {
    i8 result;
    for (int i = 0; i < 8; i++)
        result.lane[i] = (uint8_t)(vcni_set_lanes[bits] >> 8 * i);
    return result;
}

// Of eight 4-byte items, copies those whose bit is set to the front of `to`. May write all eight there.
static inline void copy_set_lanes(void *to, const void *from, unsigned bits) {
    copy_lanes_singly(to, from, bits);
}

// Writes the chosen keys, which are finite and not negative, from the greatest down, and their items
// likewise. May write eight of each, and may change the lowest three bits of a key before comparing it.
static inline void store_descending(float *keys_to, uint32_t *items_to, f8 keys, const uint32_t *items,
                                    m8 chosen) {
    insert_lanes_singly(keys_to, items_to, keys.lane, items, chosen);
}

// No lane may be NaN, as for `f8_highest`. The order is that of every set, and decides between 0 and -0.
static inline float f8_lowest(f8 a) {
    for (int width = 4; width > 0; width /= 2)
        for (int i = 0; i < width; i++)
            a.lane[i] = a.lane[i] < a.lane[i + width] ? a.lane[i] : a.lane[i + width];
    return a.lane[0];
}

static inline float f8_highest(f8 a) {
    for (int width = 4; width > 0; width /= 2)
        for (int i = 0; i < width; i++)
            a.lane[i] = a.lane[i] > a.lane[i + width] ? a.lane[i] : a.lane[i + width];
    return a.lane[0];
}

// Adds in this order in every set.
static inline float f8_sum(f8 a) {
    return ((a.lane[0] + a.lane[4]) + (a.lane[2] + a.lane[6])) +
           ((a.lane[1] + a.lane[5]) + (a.lane[3] + a.lane[7]));
}

// Transposes eight rows of six floats.
static inline void f8_load_columns(const float *const rows[8], f8 columns[6]) {
    for (int column = 0; column < 6; column++)
        for (int i = 0; i < 8; i++)
            columns[column].lane[i] = rows[i][column];
}

// Lane j of vector i becomes lane i of vector j.
static inline void f8_transpose(f8 vectors[8]) {
    for (int i = 0; i < 8; i++) {
        for (int j = 0; j < i; j++) {
            float held = vectors[i].lane[j];
            vectors[i].lane[j] = vectors[j].lane[i];
            vectors[j].lane[i] = held;
        }
    }
}

// Whether a <= b and c <= d in each of three floats. A fourth float must be readable at each.
static inline bool both_at_most_xyz(const float *a, const float *b, const float *c, const float *d) {
    return ((a[0] <= b[0]) & (a[1] <= b[1]) & (a[2] <= b[2]) & (c[0] <= d[0]) & (c[1] <= d[1]) &
            (c[2] <= d[2])) != 0;
}

// Bit i is set if two boxes overlap, each three lower and three upper bounds: those whose numbers are at
// `first` and `second`, each plus i times `step`. A box is `stride` floats, and a seventh must be readable.
static inline unsigned overlapping_boxes(const float *boxes, size_t stride, const void *first,
                                         const void *second, size_t step) {
    unsigned bits = 0;
    for (size_t i = 0; i < 8; i++) {
        const float *a = boxes + stride * number_at(first, i * step);
        const float *b = boxes + stride * number_at(second, i * step);
        bits |= (unsigned)both_at_most_xyz(a, b + 3, b, a + 3) << i;
    }
    return bits;
}

#endif
