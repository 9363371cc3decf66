// A growing list of sorted pairs, and the difference of two, which gives a frame's events.
#ifndef CLI_BODIES_PAIR_LIST_H
#define CLI_BODIES_PAIR_LIST_H

#include "shell/memory.h"

#include <vicinal/world.h>

/// Starts as all zeros. Release the items with `free`.
typedef struct pair_list {
    vcn_pair *items;
    size_t count, capacity;
} pair_list;

static inline void append_pair(pair_list *list, vcn_pair pair) {
    list->items = reserve(list->items, &list->capacity, list->count + 1, sizeof pair);
    list->items[list->count++] = pair;
}

static inline uint64_t pair_key(vcn_pair pair) {
    return (uint64_t)pair.a << 32 | pair.b;
}

/// Makes `rest` the pairs of `all` that `excluded` lacks.
static inline void subtract_pairs(const pair_list *all, const pair_list *excluded, pair_list *rest) {
    rest->count = 0;
    for (size_t i = 0, next = 0; i < all->count; i++) {
        uint64_t key = pair_key(all->items[i]);
        while (next < excluded->count && pair_key(excluded->items[next]) < key)
            next++;
        if (next == excluded->count || pair_key(excluded->items[next]) != key)
            append_pair(rest, all->items[i]);
    }
}

#endif
