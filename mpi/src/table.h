// A hash table with linear probing that finds items in an array by their first one or two 64-bit words.
#ifndef VICINAL_MPI_TABLE_H
#define VICINAL_MPI_TABLE_H

#include "team.h"

typedef struct key_table {
    const uint64_t *items;
    size_t item_words, key_words;
    size_t *slots; // An index plus 1, or 0.
    size_t mask;
} key_table;

#define NOT_FOUND SIZE_MAX

static inline uint64_t hash_key(const uint64_t *key, size_t key_words) {
    uint64_t hash = 0;
    for (size_t i = 0; i < key_words; i++)
        hash = mix(hash, key[i]);
    return hash;
}

// The rank where all who know of a key meet. It takes the hash's high bits, and a table the low ones.
static inline int home_of(const rank_team *team, const uint64_t *key, size_t key_words) {
    return (int)((hash_key(key, key_words) >> 32) * (uint64_t)team->size >> 32);
}

// An empty table in scratch memory, with room for `count` of `items`.
static inline key_table make_table(rank_team *team, const uint64_t *items, size_t count, size_t item_words,
                                   size_t key_words) {
    size_t capacity = 2;
    while (capacity < count + count / 2 + 1)
        capacity *= 2;
    size_t *slots = vcni_mpi_allocate_zeros(team, &team->scratch, capacity, sizeof *slots);
    return (key_table){items, item_words, key_words, slots, capacity - 1};
}

// The slot that holds `key`, or else the empty one where it belongs.
static inline size_t *slot_for(const key_table *table, const uint64_t *key) {
    for (size_t at = (size_t)hash_key(key, table->key_words);; at++) {
        size_t *slot = &table->slots[at & table->mask];
        if (*slot == 0)
            return slot;
        const uint64_t *other = table->items + (*slot - 1) * table->item_words;
        if (other[0] == key[0] && other[table->key_words - 1] == key[table->key_words - 1])
            return slot;
    }
}

static inline size_t look_up(const key_table *table, const uint64_t *key) {
    return *slot_for(table, key) - 1;
}

// Enters an item and returns NOT_FOUND, or returns the one that has its key already.
static inline size_t enter(key_table *table, size_t index) {
    size_t *slot = slot_for(table, table->items + index * table->item_words);
    if (*slot != 0)
        return *slot - 1;
    *slot = index + 1;
    return NOT_FOUND;
}

#endif
