// Lomuto's partition, which is the inner loop of each quickselect and of each radix sort that works in place.
//
// It swaps every item, so it takes no branch on the data. It is all inline, so that a constant size and test
// cost no calls.
#ifndef VICINAL_BASE_PARTITION_H
#define VICINAL_BASE_PARTITION_H

#include <stdbool.h>
#include <string.h>

#include "base/compiler.h"

// Swaps whole pieces of up to 16 bytes from `done` on, and returns where they end.
VCNI_ALWAYS_INLINE size_t vcni_swap_pieces(char *a, char *b, size_t done, size_t size, size_t piece) {
    for (char held[2][16]; done + piece <= size; done += piece) {
        memcpy(held[0], a + done, piece);
        memcpy(held[1], b + done, piece);
        memcpy(a + done, held[1], piece);
        memcpy(b + done, held[0], piece);
    }
    return done;
}

typedef bool vcni_goes_first_fn(const void *item, const void *pivot);

// Moves to the front the items that go first, and returns how many they are. `size` is a multiple of 4.
VCNI_ALWAYS_INLINE size_t vcni_partition(void *items, size_t count, size_t size,
                                         vcni_goes_first_fn *goes_first, const void *pivot) {
    size_t front_count = 0;
    for (char *item = items, *end = item + count * size; item < end; item += size) {
        char *front = (char *)items + front_count * size;
        front_count += goes_first(item, pivot);
        size_t done = vcni_swap_pieces(item, front, 0, size, 16);
        done = vcni_swap_pieces(item, front, done, size, 8);
        vcni_swap_pieces(item, front, done, size, 4);
    }
    return front_count;
}

static inline bool vcni_u32_at_most(const void *item, const void *limit) {
    return *(const uint32_t *)item <= *(const uint32_t *)limit;
}

static inline bool vcni_u64_at_most(const void *item, const void *limit) {
    return *(const uint64_t *)item <= *(const uint64_t *)limit;
}

// These two move the numbers up to `limit` to the front.

VCNI_ALWAYS_INLINE size_t vcni_partition_u32(uint32_t *numbers, size_t count, uint32_t limit) {
    return vcni_partition(numbers, count, sizeof limit, vcni_u32_at_most, &limit);
}

VCNI_ALWAYS_INLINE size_t vcni_partition_u64(uint64_t *numbers, size_t count, uint64_t limit) {
    return vcni_partition(numbers, count, sizeof limit, vcni_u64_at_most, &limit);
}

// Adds `key` to `count` sorted ones without a branch, for the samples from which a quickselect takes its
// pivot.
VCNI_ALWAYS_INLINE void vcni_add_sample(uint64_t *samples, size_t count, uint64_t key) {
    for (size_t i = 0; i < count; i++) {
        uint64_t other = samples[i];
        samples[i] = other < key ? other : key;
        key = other < key ? key : other;
    }
    samples[count] = key;
}

#endif
