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
enum { MOST_HITS = 2040, PADDED_HITS = MOST_HITS + 72 };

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

// Exchanges the bits of `low` that are `gap` above `pattern` with those of `high` in it.
VCNI_ALWAYS_INLINE void swap_bits(i8 *low, i8 *high, int gap, uint32_t pattern) {
    i8 differing = i8_and(i8_xor(i8_shift_right(*low, gap), *high), i8_set(pattern));
    *high = i8_xor(*high, differing);
    *low = i8_xor(*low, i8_shift_left(differing, gap));
}

// Transposes 64 masks in place. Byte b of word 8 * k + j then tells which of hits 8 * j to 8 * j + 7 are in
// row 8 * b + k.
static inline void transpose_masks(uint32_t *masks) {
    f8 loaded[8];
    i8 words[8];
    for (size_t k = 0; k < 8; k++)
        loaded[k] = f8_from_bits(i8_load(masks + 8 * k));
    f8_transpose(loaded);
    for (size_t k = 0; k < 8; k++)
        words[k] = i8_bits(loaded[k]);
    for (size_t k = 0; k < 4; k++)
        swap_bits(&words[k], &words[k + 4], 4, 0x0f0f0f0f);
    for (size_t k = 0; k < 4; k++)
        swap_bits(&words[k + (k & 2)], &words[k + (k & 2) + 2], 2, 0x33333333);
    for (size_t k = 0; k < 4; k++)
        swap_bits(&words[2 * k], &words[2 * k + 1], 1, 0x55555555);
    for (size_t k = 0; k < 8; k++)
        i8_store(masks + 8 * k, words[k]);
}

// From transposed masks, writes the ids of one row and up to eight more. Returns how many it has.
VCNI_ALWAYS_INLINE size_t pick_row(const hit_list *hits, size_t lane, uint32_t *row) {
    size_t length = 0;
    for (size_t first = 0, end = hits->count; first < end; first += 32) {
        const uint32_t *words = hits->masks + first / 64 * 64 + lane % 8 * 8 + first % 64 / 8;
        for (size_t j = 0; j < 4; j++) {
            unsigned bits = words[j] >> (lane / 8 * 8) & 0xff;
            copy_set_lanes(row + length, hits->ids + first + 8 * j, bits);
            length += lane_count(bits);
        }
    }
    return length;
}

// Appends the hits to the rows, at `ends`, and uses them up. Rows are picked into `scratch`, which has
// PADDED_HITS places, and copied only later, when the processor has done with writing them.
static inline void append_hits(hit_list *hits, uint32_t **ends, size_t row_count, uint32_t *scratch) {
    for (size_t i = 0; i < 64; i += 8)
        i8_store(hits->masks + hits->count + i, i8_set(0));
    for (size_t first = 0; first < hits->count; first += 64)
        transpose_masks(hits->masks + first);
    for (size_t lane = 0; lane < row_count;) {
        size_t starts[VCNI_LEAF_PARTICLES + 1];
        size_t end = lane;
        for (starts[lane] = 0; end < row_count && starts[end] + hits->count <= MOST_HITS; end++)
            starts[end + 1] = starts[end] + pick_row(hits, end, scratch + starts[end]);
        for (; lane < end; lane++) {
            size_t length = starts[lane + 1] - starts[lane];
            memcpy(ends[lane], scratch + starts[lane], length * sizeof *scratch);
            ends[lane] += length;
        }
    }
}

#endif
