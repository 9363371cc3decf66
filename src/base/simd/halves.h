// The vector operations of scalar.h on two halves of four lanes, for SSE2, NEON and SIMD128.
#ifndef VICINAL_BASE_SIMD_HALVES_H
#define VICINAL_BASE_SIMD_HALVES_H

#include "base/simd/half.h"
#include "base/simd/lanes.h"

typedef struct f8 {
    f4 low, high;
} f8;

typedef struct i8 {
    i4 low, high;
} i8;

typedef i8 m8;

static inline f8 f8_add(f8 a, f8 b) {
    return (f8){f4_add(a.low, b.low), f4_add(a.high, b.high)};
}

static inline f8 f8_sub(f8 a, f8 b) {
    return (f8){f4_sub(a.low, b.low), f4_sub(a.high, b.high)};
}

static inline f8 f8_mul(f8 a, f8 b) {
    return (f8){f4_mul(a.low, b.low), f4_mul(a.high, b.high)};
}

static inline f8 f8_div(f8 a, f8 b) {
    return (f8){f4_div(a.low, b.low), f4_div(a.high, b.high)};
}

static inline f8 f8_sqrt(f8 a) {
    return (f8){f4_sqrt(a.low), f4_sqrt(a.high)};
}

static inline f8 f8_abs(f8 a) {
    return (f8){f4_abs(a.low), f4_abs(a.high)};
}

static inline f8 f8_rough_mul_add(f8 a, f8 b, f8 c) {
    return (f8){f4_rough_mul_add(a.low, b.low, c.low), f4_rough_mul_add(a.high, b.high, c.high)};
}

static inline f8 f8_min(f8 a, f8 b) {
    return (f8){f4_min(a.low, b.low), f4_min(a.high, b.high)};
}

static inline f8 f8_max(f8 a, f8 b) {
    return (f8){f4_max(a.low, b.low), f4_max(a.high, b.high)};
}

static inline f8 f8_rough_min(f8 a, f8 b) {
    return (f8){f4_rough_min(a.low, b.low), f4_rough_min(a.high, b.high)};
}

static inline f8 f8_rough_max(f8 a, f8 b) {
    return (f8){f4_rough_max(a.low, b.low), f4_rough_max(a.high, b.high)};
}

static inline f8 f8_set(float value) {
    return (f8){f4_set(value), f4_set(value)};
}

static inline f8 f8_from_i8(i8 a) {
    return (f8){f4_from_i4(a.low), f4_from_i4(a.high)};
}

static inline i8 i8_truncate(f8 a) {
    return (i8){i4_truncate(a.low), i4_truncate(a.high)};
}

static inline i8 i8_set(uint32_t value) {
    return (i8){i4_set(value), i4_set(value)};
}

static inline i8 i8_add(i8 a, i8 b) {
    return (i8){i4_add(a.low, b.low), i4_add(a.high, b.high)};
}

static inline i8 i8_sub(i8 a, i8 b) {
    return (i8){i4_sub(a.low, b.low), i4_sub(a.high, b.high)};
}

static inline i8 i8_mul(i8 a, i8 b) {
    return (i8){i4_mul(a.low, b.low), i4_mul(a.high, b.high)};
}

static inline i8 i8_and(i8 a, i8 b) {
    return (i8){i4_and(a.low, b.low), i4_and(a.high, b.high)};
}

static inline i8 i8_or(i8 a, i8 b) {
    return (i8){i4_or(a.low, b.low), i4_or(a.high, b.high)};
}

static inline i8 i8_xor(i8 a, i8 b) {
    return (i8){i4_xor(a.low, b.low), i4_xor(a.high, b.high)};
}

static inline i8 i8_shift_left(i8 a, int bits) {
    return (i8){i4_shift_left(a.low, bits), i4_shift_left(a.high, bits)};
}

static inline i8 i8_shift_right(i8 a, int bits) {
    return (i8){i4_shift_right(a.low, bits), i4_shift_right(a.high, bits)};
}

static inline i8 i8_bits(f8 a) {
    return (i8){i4_bits(a.low), i4_bits(a.high)};
}

static inline f8 f8_from_bits(i8 a) {
    return (f8){f4_from_bits(a.low), f4_from_bits(a.high)};
}

static inline f8 f8_shift_up(f8 a) {
    i8 bits = i8_bits(a);
    return f8_from_bits((i8){i4_shift_in(i4_set(0), bits.low), i4_shift_in(bits.low, bits.high)});
}

static inline i8 i8_running_sum(i8 a) {
    i4 low = i4_running_sum(a.low);
    return (i8){low, i4_add(i4_running_sum(a.high), i4_last(low))};
}

static inline i8 i8_last(i8 a) {
    return (i8){i4_last(a.high), i4_last(a.high)};
}

static inline i4 i4_min(i4 a, i4 b) {
    return i4_xor(b, i4_and(i4_xor(a, b), i4_less(a, b)));
}

static inline i8 i8_min(i8 a, i8 b) {
    return (i8){i4_min(a.low, b.low), i4_min(a.high, b.high)};
}

static inline i8 i8_max(i8 a, i8 b) {
    return i8_xor(i8_xor(a, b), i8_min(a, b));
}

static inline i4 i4_reverse(i4 a) {
    f4 once = f4_zip_low(f4_high_pairs(f4_from_bits(a), f4_from_bits(a)), f4_from_bits(a));
    return i4_bits(f4_zip_low(f4_high_pairs(once, once), once));
}

static inline i8 i8_reverse(i8 a) {
    return (i8){i4_reverse(a.high), i4_reverse(a.low)};
}

// Orders the two halves lane by lane, and interleaves them: a step of Stone's perfect shuffle (1971).
static inline i8 i8_order_and_zip(i4 a, i4 b) {
    i4 least = i4_min(a, b);
    f4 greatest = f4_from_bits(i4_xor(i4_xor(a, b), least));
    return i8_bits(
        (f8){f4_zip_low(f4_from_bits(least), greatest), f4_zip_high(f4_from_bits(least), greatest)});
}

static inline i8 i8_sort_bitonic(i8 a) {
    for (int step = 0; step < 3; step++)
        a = i8_order_and_zip(a.low, a.high);
    return a;
}

static inline i8 i8_sort(i8 a) {
    a = i8_order_and_zip(a.low, a.high);
    f8 b = f8_from_bits(i8_order_and_zip(a.low, i4_reverse(a.high)));
    a = i8_order_and_zip(i4_bits(f4_low_pairs(b.low, b.high)), i4_bits(f4_high_pairs(b.low, b.high)));
    return i8_sort_bitonic((i8){a.low, i4_reverse(a.high)});
}

static inline f8 f8_load(const float *from) {
    return (f8){f4_load(from), f4_load(from + 4)};
}

static inline void f8_store(float *to, f8 a) {
    f4_store(to, a.low);
    f4_store(to + 4, a.high);
}

static inline i8 i8_load(const uint32_t *from) {
    return (i8){i4_load(from), i4_load(from + 4)};
}

static inline void i8_store(uint32_t *to, i8 a) {
    i4_store(to, a.low);
    i4_store(to + 4, a.high);
}

static inline m8 f8_at_most(f8 a, f8 b) {
    return (m8){f4_at_most(a.low, b.low), f4_at_most(a.high, b.high)};
}

static inline m8 f8_less(f8 a, f8 b) {
    return (m8){f4_less(a.low, b.low), f4_less(a.high, b.high)};
}

static inline m8 i8_less(i8 a, i8 b) {
    return (m8){i4_less(a.low, b.low), i4_less(a.high, b.high)};
}

static inline m8 i8_equal(i8 a, i8 b) {
    return (m8){i4_equal(a.low, b.low), i4_equal(a.high, b.high)};
}

static inline m8 m8_and(m8 a, m8 b) {
    return (m8){i4_and(a.low, b.low), i4_and(a.high, b.high)};
}

static inline m8 m8_or(m8 a, m8 b) {
    return (m8){i4_or(a.low, b.low), i4_or(a.high, b.high)};
}

static inline f8 f8_select(m8 condition, f8 if_true, f8 if_false) {
    return (f8){f4_select(condition.low, if_true.low, if_false.low),
                f4_select(condition.high, if_true.high, if_false.high)};
}

static inline unsigned m8_bits(m8 a) {
    return bits_of_two_masks(a.low, a.high);
}

static inline uint32_t m8_bits_of_four(const m8 a[4]) {
    return bits_of_four_masks(a[0].low, a[0].high, a[1].low, a[1].high) |
           bits_of_four_masks(a[2].low, a[2].high, a[3].low, a[3].high) << 16;
}

static inline unsigned lane_count(unsigned bits) {
    return vcni_set_lane_counts[bits];
}

static inline i8 i8_set_lanes(unsigned bits) {
    i8 lanes;
    widen_bytes(&vcni_set_lanes[bits], &lanes.low, &lanes.high);
    return lanes;
}

static inline void copy_set_lanes(void *to, const void *from, unsigned bits) {
#if defined(VCNI_SIMD_SSE2)
    copy_lanes_singly(to, from, bits);
#else
    // Lane n is made of the bytes 4n to 4n + 3.
    i8 places = i8_add(i8_mul(i8_set_lanes(bits), i8_set(0x04040404)), i8_set(0x03020100));
    i8 items = i8_load(from);
    i8_store(to, (i8){i4_pick_bytes(items.low, items.high, places.low),
                      i4_pick_bytes(items.low, items.high, places.high)});
#endif
}

static inline void store_descending(float *keys_to, uint32_t *items_to, f8 keys, const uint32_t *items,
                                    m8 chosen) {
    float lanes[8];
    f8_store(lanes, keys);
    insert_lanes_singly(keys_to, items_to, lanes, items, m8_bits(chosen));
}

static inline float f8_lowest(f8 a) {
    return f4_lowest(f4_min(a.low, a.high));
}

static inline float f8_highest(f8 a) {
    return f4_highest(f4_max(a.low, a.high));
}

static inline float f8_sum(f8 a) {
    return f4_sum(f4_add(a.low, a.high));
}

static inline void f4_load_columns(const float *const rows[4], f4 columns[6]) {
    f4 front[4];
    f4 back[4];
    for (int i = 0; i < 4; i++) {
        front[i] = f4_load(rows[i]);
        back[i] = f4_load(rows[i] + 2);
    }
    f4 upper[3] = {f4_zip_low(front[0], front[1]), f4_zip_high(front[0], front[1]),
                   f4_zip_high(back[0], back[1])};
    f4 lower[3] = {f4_zip_low(front[2], front[3]), f4_zip_high(front[2], front[3]),
                   f4_zip_high(back[2], back[3])};
    for (size_t i = 0; i < 3; i++) {
        columns[2 * i] = f4_low_pairs(upper[i], lower[i]);
        columns[2 * i + 1] = f4_high_pairs(upper[i], lower[i]);
    }
}

static inline void f8_load_columns(const float *const rows[8], f8 columns[6]) {
    f4 low[6];
    f4 high[6];
    f4_load_columns(rows, low);
    f4_load_columns(rows + 4, high);
    for (int i = 0; i < 6; i++)
        columns[i] = (f8){low[i], high[i]};
}

static inline void f4_transpose(f4 a, f4 b, f4 c, f4 d, f4 columns[4]) {
    f4 upper[2] = {f4_zip_low(a, b), f4_zip_high(a, b)};
    f4 lower[2] = {f4_zip_low(c, d), f4_zip_high(c, d)};
    for (size_t i = 0; i < 2; i++) {
        columns[2 * i] = f4_low_pairs(upper[i], lower[i]);
        columns[2 * i + 1] = f4_high_pairs(upper[i], lower[i]);
    }
}

static inline void f8_transpose(f8 vectors[8]) {
    f4 halves[2][8];
    for (size_t i = 0; i < 2; i++) {
        const f8 *rows = vectors + 4 * i;
        f4_transpose(rows[0].low, rows[1].low, rows[2].low, rows[3].low, halves[i]);
        f4_transpose(rows[0].high, rows[1].high, rows[2].high, rows[3].high, halves[i] + 4);
    }
    for (int i = 0; i < 8; i++)
        vectors[i] = (f8){halves[0][i], halves[1][i]};
}

#endif
