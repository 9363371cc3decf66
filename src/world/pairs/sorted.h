// Set operations on sorted lists of pairs.
#ifndef VICINAL_WORLD_PAIRS_SORTED_H
#define VICINAL_WORLD_PAIRS_SORTED_H

#include "world/bodies/bodies.h"

typedef VCNI_ARRAY(vcn_pair) vcni_pair_array;

static inline vcn_pairs vcni_pairs_of(const vcni_pair_array *array) {
    return (vcn_pairs){array->items, array->count};
}

static inline vcn_pairs vcni_pairs_slice(vcn_pairs pairs, size_t begin, size_t end) {
    return (vcn_pairs){begin < end ? pairs.items + begin : NULL, end - begin};
}

static inline void vcni_pair_arrays_swap(vcni_pair_array *a, vcni_pair_array *b) {
    vcni_pair_array held = *a;
    *a = *b;
    *b = held;
}

// Sorts as the pair does.
static inline uint64_t vcni_pair_key(vcn_pair pair) {
    return (uint64_t)pair.a << 32 | pair.b;
}

// The position of the first pair that is not below `pair`.
size_t vcni_pairs_lower_bound(vcn_pairs pairs, vcn_pair pair);

bool vcni_pairs_contain(vcn_pairs pairs, vcn_pair pair);

// Takes `removed` out of `pairs`, and then puts in those of `added` that it lacks. It must have room for all
// of `added` on top of what it holds. Stretches without a change are moved whole.
void vcni_pairs_patch(vcni_pair_array *pairs, vcn_pairs removed, vcn_pairs added);

#endif
