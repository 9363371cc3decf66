// Measures a scene from a small sample: where most bodies are, how large they are, and how close together.
// These figures steer the speed only, never a result.
#ifndef VICINAL_WORLD_HASH_SCALE_H
#define VICINAL_WORLD_HASH_SCALE_H

#include "base/bitset.h"
#include "geometry/box.h"

// Some of the boxes in an array, which has 64 for each word.
typedef struct vcni_box_set {
    const vcn_box *boxes;
    const uint64_t *members;
    size_t word_count, count;
    const uint32_t *slots; // For each box; NULL stands for its index.
} vcni_box_set;

static inline uint32_t vcni_set_slot(const vcni_box_set *set, uint32_t index) {
    return set->slots ? set->slots[index] : index;
}

// A body with an edge longer than this many cells is large, and is kept apart from the rest.
enum { VCNI_LARGE_CELLS = 8 };

typedef struct vcni_scale {
    vcn_box bulk;       // Holds the centres of all but about one body in a hundred.
    float middle[3];    // A point among typically crowded bodies.
    float typical_size; // The mean longest edge, without the largest tenth.
    float cell_size;    // Positive and finite.
    size_t body_count;
} vcni_scale;

// The set must have one box at least.
vcni_scale vcni_measure_scale(const vcni_box_set *set);

#endif
