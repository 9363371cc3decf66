// Passes over sorted lists of pairs: selecting by their bodies, and comparing two lists.
#include "world/kernels/entries.h"

enum { STREAM_AHEAD = 128, MATCH_RUN = 16 };

VCNI_ALWAYS_INLINE size_t select_pairs(vcn_pair *to, vcn_pairs pairs, const vcni_bodies *bodies,
                                       vcni_flag flag, bool slots_are_ids) {
    vcni_flag_words *flags = bodies->flags;
    size_t count = 0;
    for (size_t i = 0; i < pairs.count; i++) {
        vcn_pair pair = pairs.items[i];
        size_t a = slots_are_ids ? pair.a : vcni_find_slot(bodies, pair.a);
        size_t b = slots_are_ids ? pair.b : vcni_find_slot(bodies, pair.b);
        to[count] = pair;
        count += (flags[a / 64][flag] >> a % 64 | flags[b / 64][flag] >> b % 64) & 1;
    }
    return count;
}

size_t VCNI_KERNEL(select_pairs)(vcn_pair *to, vcn_pairs pairs, const vcni_bodies *bodies, vcni_flag flag) {
    return vcni_slots_are_ids(bodies) ? select_pairs(to, pairs, bodies, flag, true)
                                      : select_pairs(to, pairs, bodies, flag, false);
}

typedef struct merge_cursors {
    const vcn_pair *a, *b;
    vcn_pair *only_a, *only_b;
} merge_cursors;

// Which list has the odd one out cannot be guessed, so both outputs are written and at most one is kept.
VCNI_ALWAYS_INLINE void merge_step(merge_cursors *at) {
    size_t a_is_lower = vcni_pair_key(*at->a) < vcni_pair_key(*at->b);
    size_t b_is_lower = vcni_pair_key(*at->b) < vcni_pair_key(*at->a);
    *at->only_a = *at->a;
    *at->only_b = *at->b;
    at->only_a += a_is_lower;
    at->only_b += b_is_lower;
    at->a += 1 - b_is_lower;
    at->b += 1 - a_is_lower;
}

// Takes up to MATCH_RUN pairs from each list, and gives out at most one.
VCNI_ALWAYS_INLINE void merge_run(merge_cursors *at) {
    vcni_prefetch(at->a + STREAM_AHEAD);
    vcni_prefetch(at->b + STREAM_AHEAD);
    size_t matches = 0;
    while (matches < MATCH_RUN && memcmp(at->a + matches, at->b + matches, sizeof(vcn_pair)) == 0)
        matches++;
    at->a += matches;
    at->b += matches;
    if (matches < MATCH_RUN)
        merge_step(at);
}

void VCNI_KERNEL(compare_pairs)(vcn_pairs *first, vcn_pairs *second, vcni_pair_array *only_first,
                                vcni_pair_array *only_second) {
    for (;;) {
        // So many steps need no check of any bound.
        size_t left = vcni_min_size(first->count, second->count);
        size_t room = vcni_min_size(only_first->capacity - only_first->count,
                                    only_second->capacity - only_second->count);
        if (left == 0 || room == 0)
            return;
        merge_cursors at = {first->items, second->items, only_first->items + only_first->count,
                            only_second->items + only_second->count};
        if (left < MATCH_RUN)
            merge_step(&at);
        for (size_t runs = vcni_min_size(room, left / MATCH_RUN); runs > 0; runs--)
            merge_run(&at);
        *first = vcni_pairs_slice(*first, (size_t)(at.a - first->items), first->count);
        *second = vcni_pairs_slice(*second, (size_t)(at.b - second->items), second->count);
        only_first->count = (size_t)(at.only_a - only_first->items);
        only_second->count = (size_t)(at.only_b - only_second->items);
    }
}
