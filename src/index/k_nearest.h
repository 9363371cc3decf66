// The k nearest neighbours so far, in the caller's buffer. Once full, it is a heap with the worst on top.
#ifndef VICINAL_INDEX_K_NEAREST_H
#define VICINAL_INDEX_K_NEAREST_H

#include <vicinal/query.h>

#include "base/heap.h"

// By distance, then by id. It does not branch, since a heap's comparisons cannot be guessed.
static inline bool vcni_neighbor_precedes(vcn_neighbor a, vcn_neighbor b) {
    return (a.distance < b.distance) | ((a.distance == b.distance) & (a.id < b.id));
}

static inline bool vcni_neighbor_is_nearer(const void *a, const void *b) {
    return vcni_neighbor_precedes(*(const vcn_neighbor *)a, *(const vcn_neighbor *)b);
}

#define VCNI_NEIGHBOR_ORDER ((vcni_heap_order){sizeof(vcn_neighbor), vcni_neighbor_is_nearer})

// `capacity` is at least 1. Once the list is full, `found` must precede `items[0]`, which it pushes out.
// Returns the new count.
static inline size_t vcni_k_nearest_add(vcn_neighbor *items, size_t count, size_t capacity,
                                        vcn_neighbor found) {
    if (count == capacity) {
        vcni_heap_replace(VCNI_NEIGHBOR_ORDER, items, count, 0, &found);
        return count;
    }
    items[count++] = found;
    if (count == capacity)
        vcni_heap_make(VCNI_NEIGHBOR_ORDER, items, count, &(vcn_neighbor){0});
    return count;
}

// Puts the nearest first.
static inline void vcni_k_nearest_sort(vcn_neighbor *items, size_t count, size_t capacity) {
    if (count < capacity)
        vcni_heap_make(VCNI_NEIGHBOR_ORDER, items, count, &(vcn_neighbor){0});
    vcni_heap_sort(VCNI_NEIGHBOR_ORDER, items, count, &(vcn_neighbor){0});
}

#endif
