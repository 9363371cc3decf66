// Sorts ids below 2^31, which may repeat, with a bitonic network on vectors (Batcher, 1968).
#ifndef VICINAL_PARTICLES_KERNELS_SORT_ROW_H
#define VICINAL_PARTICLES_KERNELS_SORT_ROW_H

#include "base/partition.h"
#include "base/simd/simd.h"

VCNI_ALWAYS_INLINE void order_vectors(i8 *low, i8 *high) {
    i8 least = i8_min(*low, *high);
    *high = i8_max(*low, *high);
    *low = least;
}

// Sorts 32 numbers that rise and then fall, or are such a sequence rotated.
VCNI_ALWAYS_INLINE void finish_four(i8 v[4]) {
    order_vectors(&v[0], &v[2]);
    order_vectors(&v[1], &v[3]);
    order_vectors(&v[0], &v[1]);
    order_vectors(&v[2], &v[3]);
    for (int i = 0; i < 4; i++)
        v[i] = i8_sort_bitonic(v[i]);
}

VCNI_ALWAYS_INLINE void sort_two(i8 v[2]) {
    v[0] = i8_sort(v[0]);
    v[1] = i8_reverse(i8_sort(v[1]));
    order_vectors(&v[0], &v[1]);
    v[0] = i8_sort_bitonic(v[0]);
    v[1] = i8_sort_bitonic(v[1]);
}

VCNI_ALWAYS_INLINE void sort_four(i8 v[4]) {
    sort_two(v);
    sort_two(v + 2);
    i8 last = i8_reverse(v[2]);
    v[2] = i8_reverse(v[3]);
    v[3] = last;
    finish_four(v);
}

// Merges the two sorted halves of a block of `size` numbers. Those from `count` on are taken to be the
// greatest.
static inline void merge_block(uint32_t *ids, size_t size, size_t count) {
    for (size_t high = size / 2; high < count; high += 8) {
        i8 a = i8_load(ids + size - 8 - high);
        i8 b = i8_load(ids + high);
        i8_store(ids + size - 8 - high, i8_min(a, i8_reverse(b)));
        i8_store(ids + high, i8_max(i8_reverse(a), b));
    }
    for (size_t gap = size / 4; gap >= 32; gap /= 2) {
        for (size_t high = gap; high < count; high = (high + 32) | gap) {
            for (size_t i = high; i < high + 32; i += 8) {
                i8 a = i8_load(ids + i - gap);
                i8 b = i8_load(ids + i);
                i8_store(ids + i - gap, i8_min(a, b));
                i8_store(ids + i, i8_max(a, b));
            }
        }
    }
    for (uint32_t *at = ids; at < ids + count; at += 32) {
        i8 v[4] = {i8_load(at), i8_load(at + 8), i8_load(at + 16), i8_load(at + 24)};
        finish_four(v);
        for (int i = 0; i < 4; i++)
            i8_store(at + 8 * i, v[i]);
    }
}

// Uses up to 32 places past `count`.
static inline void sort_padded(uint32_t *ids, size_t count) {
    for (size_t i = 0; i < 32; i += 8)
        i8_store(ids + count + i, i8_set(INT32_MAX));
    if (count <= 16) {
        i8 v[2] = {i8_load(ids), i8_load(ids + 8)};
        sort_two(v);
        i8_store(ids, v[0]);
        i8_store(ids + 8, v[1]);
        return;
    }
    count = (count + 31) / 32 * 32;
    for (uint32_t *at = ids; at < ids + count; at += 32) {
        i8 v[4] = {i8_load(at), i8_load(at + 8), i8_load(at + 16), i8_load(at + 24)};
        sort_four(v);
        for (int i = 0; i < 4; i++)
            i8_store(at + 8 * i, v[i]);
    }
    for (size_t size = 64; size / 2 < count; size *= 2)
        for (size_t first = 0; first + size / 2 < count; first += size)
            merge_block(ids + first, size, count - first < size ? count - first : size);
}

// Sorts in place, through `scratch`, which has 32 places more than `room`. Longer rows are first split at the
// middle of their range of ids, so the recursion is at most 31 deep.
static inline void sort_row(uint32_t *ids, size_t count, uint32_t *scratch, size_t room) {
    while (count > room) {
        uint32_t least = ids[0];
        uint32_t greatest = ids[0];
        for (size_t i = 0; i < count; i++) {
            least = ids[i] < least ? ids[i] : least;
            greatest = ids[i] > greatest ? ids[i] : greatest;
        }
        if (least == greatest)
            return;
        size_t low_count = vcni_partition_u32(ids, count, (least + greatest) / 2);
        sort_row(ids + low_count, count - low_count, scratch, room);
        count = low_count;
    }
    if (count < 2)
        return;
    memcpy(scratch, ids, count * sizeof *ids);
    sort_padded(scratch, count);
    memcpy(ids, scratch, count * sizeof *ids);
}

#endif
