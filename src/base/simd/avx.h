// The vector operations of scalar.h that AVX2 and AVX-512 share: those without masks.
#ifndef VICINAL_BASE_SIMD_AVX_H
#define VICINAL_BASE_SIMD_AVX_H

#include <immintrin.h>
#include <stdbool.h>

#include "base/simd/half.h"
#include "base/simd/lanes.h"

typedef __m256 f8;
typedef __m256i i8;

static inline f8 f8_add(f8 a, f8 b) {
    return _mm256_add_ps(a, b);
}

static inline f8 f8_sub(f8 a, f8 b) {
    return _mm256_sub_ps(a, b);
}

static inline f8 f8_mul(f8 a, f8 b) {
    return _mm256_mul_ps(a, b);
}

static inline f8 f8_div(f8 a, f8 b) {
    return _mm256_div_ps(a, b);
}

static inline f8 f8_sqrt(f8 a) {
    return _mm256_sqrt_ps(a);
}

static inline f8 f8_abs(f8 a) {
    return _mm256_andnot_ps(_mm256_set1_ps(-0.0F), a);
}

static inline f8 f8_rough_mul_add(f8 a, f8 b, f8 c) {
    return _mm256_fmadd_ps(a, b, c);
}

static inline f8 f8_min(f8 a, f8 b) {
    return _mm256_min_ps(a, b);
}

static inline f8 f8_max(f8 a, f8 b) {
    return _mm256_max_ps(a, b);
}

static inline f8 f8_rough_min(f8 a, f8 b) {
    return _mm256_castsi256_ps(_mm256_min_epi32(_mm256_castps_si256(a), _mm256_castps_si256(b)));
}

static inline f8 f8_rough_max(f8 a, f8 b) {
    return _mm256_castsi256_ps(_mm256_max_epi32(_mm256_castps_si256(a), _mm256_castps_si256(b)));
}

static inline f8 f8_set(float value) {
    return _mm256_set1_ps(value);
}

static inline f8 f8_from_i8(i8 a) {
    return _mm256_cvtepi32_ps(a);
}

static inline i8 i8_truncate(f8 a) {
    return _mm256_cvttps_epi32(a);
}

static inline i8 i8_set(uint32_t value) {
    return _mm256_set1_epi32((int)value);
}

static inline i8 i8_add(i8 a, i8 b) {
    return _mm256_add_epi32(a, b);
}

static inline i8 i8_sub(i8 a, i8 b) {
    return _mm256_sub_epi32(a, b);
}

static inline i8 i8_mul(i8 a, i8 b) {
    return _mm256_mullo_epi32(a, b);
}

static inline i8 i8_and(i8 a, i8 b) {
    return _mm256_and_si256(a, b);
}

static inline i8 i8_or(i8 a, i8 b) {
    return _mm256_or_si256(a, b);
}

static inline i8 i8_xor(i8 a, i8 b) {
    return _mm256_xor_si256(a, b);
}

static inline i8 i8_shift_left(i8 a, int bits) {
    return _mm256_slli_epi32(a, bits);
}

static inline i8 i8_shift_right(i8 a, int bits) {
    return _mm256_srli_epi32(a, bits);
}

static inline i8 i8_bits(f8 a) {
    return _mm256_castps_si256(a);
}

static inline f8 f8_from_bits(i8 a) {
    return _mm256_castsi256_ps(a);
}

static inline f8 f8_shift_up(f8 a) {
    return f8_from_bits(
        _mm256_alignr_epi8(i8_bits(a), _mm256_permute2x128_si256(i8_bits(a), i8_bits(a), 0x08), 12));
}

static inline i8 i8_running_sum(i8 a) {
    a = i8_add(a, _mm256_slli_si256(a, 4));
    a = i8_add(a, _mm256_slli_si256(a, 8));
    return i8_add(a, _mm256_shuffle_epi32(_mm256_permute2x128_si256(a, a, 0x08), 0xff));
}

static inline i8 i8_last(i8 a) {
    return _mm256_permutevar8x32_epi32(a, i8_set(7));
}

static inline i8 i8_min(i8 a, i8 b) {
    return _mm256_min_epi32(a, b);
}

static inline i8 i8_max(i8 a, i8 b) {
    return _mm256_max_epi32(a, b);
}

static inline i8 i8_reverse(i8 a) {
    return _mm256_permutevar8x32_epi32(a, _mm256_setr_epi32(7, 6, 5, 4, 3, 2, 1, 0));
}

static inline i8 i8_order_neighbors(i8 a) {
    i8 other = _mm256_shuffle_epi32(a, 0xb1);
    return _mm256_blend_epi32(i8_min(a, other), i8_max(a, other), 0xaa);
}

// Orders each lane of `a` with that of `other`, which is in the other pair of its half, and then the
// neighbours.
static inline i8 i8_order_fours(i8 a, i8 other) {
    return i8_order_neighbors(_mm256_blend_epi32(i8_min(a, other), i8_max(a, other), 0xcc));
}

static inline i8 i8_order_eight(i8 a, i8 other) {
    a = _mm256_blend_epi32(i8_min(a, other), i8_max(a, other), 0xf0);
    return i8_order_fours(a, _mm256_shuffle_epi32(a, 0x4e));
}

static inline i8 i8_sort_bitonic(i8 a) {
    return i8_order_eight(a, _mm256_permute2x128_si256(a, a, 1));
}

static inline i8 i8_sort(i8 a) {
    a = i8_order_neighbors(a);
    a = i8_order_fours(a, _mm256_shuffle_epi32(a, 0x1b));
    return i8_order_eight(a, i8_reverse(a));
}

static inline f8 f8_load(const float *from) {
    return _mm256_loadu_ps(from);
}

static inline void f8_store(float *to, f8 a) {
    _mm256_storeu_ps(to, a);
}

static inline i8 i8_load(const uint32_t *from) {
    return _mm256_loadu_si256((const __m256i *)from);
}

static inline void i8_store(uint32_t *to, i8 a) {
    _mm256_storeu_si256((__m256i *)to, a);
}

static inline unsigned lane_count(unsigned bits) {
    return (unsigned)_mm_popcnt_u32(bits);
}

static inline i8 i8_set_lanes(unsigned bits) {
    return _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)&vcni_set_lanes[bits]));
}

// Finishes `store_descending` with a bitonic network (Batcher, 1968). Each key carries its lane in its lowest
// three bits, and those that are not chosen are negative.
static inline void store_tagged_descending(float *keys_to, uint32_t *items_to, i8 sorted,
                                           const uint32_t *items) {
    i8 other = _mm256_shuffle_epi32(sorted, 0xb1);
    sorted = _mm256_blend_epi32(_mm256_max_epi32(sorted, other), _mm256_min_epi32(sorted, other), 0xaa);
    other = _mm256_shuffle_epi32(sorted, 0x1b);
    sorted = _mm256_blend_epi32(_mm256_max_epi32(sorted, other), _mm256_min_epi32(sorted, other), 0xcc);
    other = _mm256_shuffle_epi32(sorted, 0xb1);
    sorted = _mm256_blend_epi32(_mm256_max_epi32(sorted, other), _mm256_min_epi32(sorted, other), 0xaa);
    other = _mm256_permutevar8x32_epi32(sorted, _mm256_setr_epi32(7, 6, 5, 4, 3, 2, 1, 0));
    sorted = _mm256_blend_epi32(_mm256_max_epi32(sorted, other), _mm256_min_epi32(sorted, other), 0xf0);
    other = _mm256_shuffle_epi32(sorted, 0x4e);
    sorted = _mm256_blend_epi32(_mm256_max_epi32(sorted, other), _mm256_min_epi32(sorted, other), 0xcc);
    other = _mm256_shuffle_epi32(sorted, 0xb1);
    sorted = _mm256_blend_epi32(_mm256_max_epi32(sorted, other), _mm256_min_epi32(sorted, other), 0xaa);
    f8_store(keys_to, f8_from_bits(sorted));
    i8_store(items_to, _mm256_permutevar8x32_epi32(i8_load(items), sorted));
}

static inline float f8_lowest(f8 a) {
    return f4_lowest(_mm_min_ps(_mm256_castps256_ps128(a), _mm256_extractf128_ps(a, 1)));
}

static inline float f8_highest(f8 a) {
    return f4_highest(_mm_max_ps(_mm256_castps256_ps128(a), _mm256_extractf128_ps(a, 1)));
}

static inline float f8_sum(f8 a) {
    return f4_sum(_mm_add_ps(_mm256_castps256_ps128(a), _mm256_extractf128_ps(a, 1)));
}

static inline void f8_load_columns(const float *const rows[8], f8 columns[6]) {
    f8 front[4];
    f8 back[4];
    for (int i = 0; i < 4; i++) {
        front[i] = _mm256_loadu2_m128(rows[i + 4], rows[i]);
        back[i] = _mm256_loadu2_m128(rows[i + 4] + 2, rows[i] + 2);
    }
    f8 upper[3] = {_mm256_unpacklo_ps(front[0], front[1]), _mm256_unpackhi_ps(front[0], front[1]),
                   _mm256_unpackhi_ps(back[0], back[1])};
    f8 lower[3] = {_mm256_unpacklo_ps(front[2], front[3]), _mm256_unpackhi_ps(front[2], front[3]),
                   _mm256_unpackhi_ps(back[2], back[3])};
    for (size_t i = 0; i < 3; i++) {
        columns[2 * i] = _mm256_shuffle_ps(upper[i], lower[i], 0x44);
        columns[2 * i + 1] = _mm256_shuffle_ps(upper[i], lower[i], 0xee);
    }
}

static inline void f8_transpose(f8 vectors[8]) {
    f8 zipped[8];
    f8 blocks[8];
    for (size_t i = 0; i < 8; i += 2) {
        zipped[i] = _mm256_unpacklo_ps(vectors[i], vectors[i + 1]);
        zipped[i + 1] = _mm256_unpackhi_ps(vectors[i], vectors[i + 1]);
    }
    for (size_t i = 0; i < 4; i++) {
        size_t from = i / 2 * 4 + i % 2;
        blocks[2 * i] = _mm256_shuffle_ps(zipped[from], zipped[from + 2], 0x44);
        blocks[2 * i + 1] = _mm256_shuffle_ps(zipped[from], zipped[from + 2], 0xee);
    }
    for (size_t i = 0; i < 4; i++) {
        vectors[i] = _mm256_permute2f128_ps(blocks[i], blocks[i + 4], 0x20);
        vectors[i + 4] = _mm256_permute2f128_ps(blocks[i], blocks[i + 4], 0x31);
    }
}

#endif
