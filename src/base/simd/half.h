// Half a vector: four floats (f4), four integers (i4) or two doubles (d2), which every vector set has.
//
// An operation means what its namesake in scalar.h does. A comparison gives a mask, an i4 with all bits set
// in the true lanes. The operations that move lanes give, from a and b:
//
//   f4_second     a1 a1 a1 a1      f4_zip_low    a0 b0 a1 b1      f4_low_pairs   a0 a1 b0 b1
//   i4_shift_in   a3 b0 b1 b2      f4_zip_high   a2 b2 a3 b3      f4_high_pairs  a2 a3 b2 b3
#ifndef VICINAL_BASE_SIMD_HALF_H
#define VICINAL_BASE_SIMD_HALF_H

#include "base/simd/lanes.h"

#if defined(VCNI_SIMD_NEON)
#include "base/simd/neon.h"
#elif defined(VCNI_SIMD_SIMD128)
#include "base/simd/simd128.h"
#else
#include "base/simd/sse2.h"
#endif

static inline float f4_lowest(f4 a) {
    a = f4_min(a, f4_high_pairs(a, a));
    return f4_first(f4_min(a, f4_second(a)));
}

static inline float f4_highest(f4 a) {
    a = f4_max(a, f4_high_pairs(a, a));
    return f4_first(f4_max(a, f4_second(a)));
}

static inline float f4_sum(f4 a) {
    a = f4_add(a, f4_high_pairs(a, a));
    return f4_first(f4_add(a, f4_second(a)));
}

static inline i4 i4_running_sum(i4 a) {
    a = i4_add(a, i4_shift_in(i4_set(0), a));
    return i4_add(a, i4_bits(f4_low_pairs(f4_set(0), f4_from_bits(a))));
}

static inline bool both_at_most_xyz(const float *a, const float *b, const float *c, const float *d) {
    return first_three_are_true(
        i4_and(f4_at_most(f4_load(a), f4_load(b)), f4_at_most(f4_load(c), f4_load(d))));
}

// Four of the eight, from number `from` on. The masks of each axis are gathered into a vector of their own.
static inline i4 i4_overlapping_boxes(const float *boxes, size_t stride, const void *first,
                                      const void *second, size_t step, size_t from) {
    f4 masks[4];
    for (size_t i = 0; i < 4; i++) {
        const float *a = boxes + stride * number_at(first, (from + i) * step);
        const float *b = boxes + stride * number_at(second, (from + i) * step);
        masks[i] = f4_from_bits(
            i4_and(f4_at_most(f4_load(a), f4_load(b + 3)), f4_at_most(f4_load(b), f4_load(a + 3))));
    }
    f4 front = f4_zip_low(masks[0], masks[1]);
    f4 back = f4_zip_low(masks[2], masks[3]);
    f4 on_z = f4_low_pairs(f4_zip_high(masks[0], masks[1]), f4_zip_high(masks[2], masks[3]));
    return i4_and(i4_and(i4_bits(f4_low_pairs(front, back)), i4_bits(f4_high_pairs(front, back))),
                  i4_bits(on_z));
}

static inline unsigned overlapping_boxes(const float *boxes, size_t stride, const void *first,
                                         const void *second, size_t step) {
    i4 low = i4_overlapping_boxes(boxes, stride, first, second, step, 0);
    return bits_of_two_masks(low, i4_overlapping_boxes(boxes, stride, first, second, step, 4));
}

#endif
