// The pairs of one leaf as a matrix of bits, and the way from that to its rows.
//
// A hit is a candidate that is near any of the leaf's particles, with a mask of which. Sorting the hits once
// sorts all the leaf's rows.
#ifndef VICINAL_PARTICLES_KERNELS_HITS_H
#define VICINAL_PARTICLES_KERNELS_HITS_H

#include "base/numbers.h"
#include "particles/kernels/sort_row.h"
#include "particles/tree.h"

// 255 vectors, so that a byte can count the bits of a lane.
enum { MOST_HITS = 2040, PADDED_HITS = MOST_HITS + 40 };

typedef struct hit_list {
    uint32_t ids[PADDED_HITS], masks[PADDED_HITS];
    size_t count;
} hit_list;

// Sets how many masks have each bit.
static inline void count_hits(hit_list *hits, uint32_t counts[VCNI_LEAF_PARTICLES]) {
    i8_store(hits->masks + hits->count, i8_set(0));
    i8 bytes[8]; // Vector k counts the bits k, k + 8, k + 16 and k + 24.
    for (int k = 0; k < 8; k++)
        bytes[k] = i8_set(0);
    for (size_t i = 0; i < hits->count; i += 8)
        for (int k = 0; k < 8; k++)
            bytes[k] =
                i8_add(bytes[k], i8_and(i8_shift_right(i8_load(hits->masks + i), k), i8_set(0x01010101)));
    uint32_t words[8][8];
    for (int k = 0; k < 8; k++)
        i8_store(words[k], bytes[k]);
    for (int k = 0; k < 8; k++) {
        uint32_t even = 0;
        uint32_t odd = 0;
        for (int lane = 0; lane < 8; lane++) {
            even += words[k][lane] & 0x00ff00ff;
            odd += words[k][lane] >> 8 & 0x00ff00ff;
        }
        counts[k] = even & 0xffff;
        counts[k + 8] = odd & 0xffff;
        counts[k + 16] = even >> 16;
        counts[k + 24] = odd >> 16;
    }
}

// Sorts keys that hold a hit's id above its place. Returns false, and leaves the hits as they are, if the ids
// lie too far apart for that. `keys` has PADDED_HITS places.
static inline bool sort_hits(hit_list *hits, uint32_t *keys) {
    size_t count = hits->count;
    uint32_t least = UINT32_MAX;
    uint32_t greatest = 0;
    for (size_t i = 0; i < count; i++) {
        least = hits->ids[i] < least ? hits->ids[i] : least;
        greatest = hits->ids[i] > greatest ? hits->ids[i] : greatest;
    }
    int place_bits = (int)vcni_bit_width(count);
    if ((greatest - least) >> (31 - place_bits))
        return false;
    i8 places = i8_set_lanes(0xff);
    for (size_t i = 0; i < count; i += 8, places = i8_add(places, i8_set(8)))
        i8_store(keys + i,
                 i8_or(i8_shift_left(i8_sub(i8_load(hits->ids + i), i8_set(least)), place_bits), places));
    sort_padded(keys, count);
    for (size_t i = 0; i < count; i += 8)
        i8_store(hits->ids + i, i8_add(i8_shift_right(i8_load(keys + i), place_bits), i8_set(least)));
    for (size_t i = 0; i < count; i++)
        keys[i] = hits->masks[keys[i] & ((1U << place_bits) - 1)];
    memcpy(hits->masks, keys, count * sizeof *keys);
    return true;
}

// Writes the ids of the hits whose mask has bit `lane`, and up to eight more. Returns how many they are. The
// masks must be padded with zeros to twice a whole vector.
VCNI_ALWAYS_INLINE size_t pick_row(const hit_list *hits, size_t lane, uint32_t *row) {
    i8 bit = i8_set(1U << lane);
    size_t length = 0;
    for (size_t first = 0, end = hits->count; first < end; first += 16) {
        for (size_t i = first; i < first + 16; i += 8) {
            unsigned bits = m8_bits(i8_equal(i8_and(i8_load(hits->masks + i), bit), bit));
            copy_set_lanes(row + length, hits->ids + i, bits);
            length += lane_count(bits);
        }
    }
    return length;
}

#endif
