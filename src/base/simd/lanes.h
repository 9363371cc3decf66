// For each mask of eight lanes, the numbers of its set lanes in order, and how many there are.
#ifndef VICINAL_BASE_SIMD_LANES_H
#define VICINAL_BASE_SIMD_LANES_H

#include <stdint.h>
#include <string.h>

// One byte for each lane number, the first in the lowest byte.
extern const uint64_t vcni_set_lanes[256];
extern const uint8_t vcni_set_lane_counts[256];

// Item `index` of an array of 32-bit numbers, whatever type it was written as.
static inline size_t number_at(const void *numbers, size_t index) {
    uint32_t number;
    memcpy(&number, (const char *)numbers + index * sizeof number, sizeof number);
    return number;
}

// `copy_set_lanes` for the sets that cannot permute by a variable.
static inline void copy_lanes_singly(void *to, const void *from, unsigned bits) {
    uint32_t lanes[8];
    memcpy(lanes, from, sizeof lanes);
    for (size_t i = 0; i < 8; i++)
        memcpy((char *)to + 4 * i, &lanes[(vcni_set_lanes[bits] >> 8 * i) & 7], 4);
}

// `store_descending` for the same sets.
static inline void insert_lanes_singly(float *keys_to, uint32_t *items_to, const float *keys,
                                       const uint32_t *items, unsigned bits) {
    for (size_t count = 0; count < vcni_set_lane_counts[bits]; count++) {
        size_t lane = (vcni_set_lanes[bits] >> 8 * count) & 7;
        size_t at = count;
        for (; at > 0 && keys_to[at - 1] < keys[lane]; at--) {
            keys_to[at] = keys_to[at - 1];
            items_to[at] = items_to[at - 1];
        }
        keys_to[at] = keys[lane];
        items_to[at] = items[lane];
    }
}

#endif
