// A hash map from `uint32_t` to `uint32_t`, with open addressing. VCNI_NONE is not a key.
#ifndef VICINAL_BASE_MAP_H
#define VICINAL_BASE_MAP_H

#include "base/memory.h"
#include "base/numbers.h"

typedef struct vcni_map_entry {
    uint32_t key, value; // Both VCNI_NONE in an empty entry.
} vcni_map_entry;

// All zeros is an empty map.
typedef struct vcni_map {
    VCNI_ARRAY(vcni_map_entry) entries;
    size_t count;
} vcni_map;

// Two rounds, since keys in arithmetic progression cluster under one multiplication for some strides.
static inline size_t vcni_map_home(const vcni_map *map, uint32_t key) {
    uint32_t hash = key * 0x9e3779b1U;
    hash = (hash ^ (hash >> 15)) * 0x85ebca77U;
    return (size_t)(((uint64_t)hash * map->entries.count) >> 32);
}

// The entry that holds `key`, or the empty one where it would go. The map must have entries.
static inline vcni_map_entry *vcni_map_locate(const vcni_map *map, uint32_t key) {
    vcni_map_entry *entries = map->entries.items;
    size_t at = vcni_map_home(map, key);
    while (entries[at].key != key && entries[at].key != VCNI_NONE)
        at = at + 1 == map->entries.count ? 0 : at + 1;
    return &entries[at];
}

// VCNI_NONE if the key is absent.
static inline uint32_t vcni_map_get(const vcni_map *map, uint32_t key) {
    return map->count ? vcni_map_locate(map, key)->value : VCNI_NONE;
}

// Adds or replaces. Returns false, with nothing changed, if memory runs out; replacing never does.
bool vcni_map_put(vcni_map *map, vcni_memory *memory, uint32_t key, uint32_t value);

// The same in two steps: room for `extra` more keys, and then each of them.
bool vcni_map_reserve(vcni_map *map, vcni_memory *memory, size_t extra);
void vcni_map_put_reserved(vcni_map *map, uint32_t key, uint32_t value);

// Whether linear probing came by `hole` on its way from `home` to `at`, in a table of `size` entries.
static inline bool vcni_probe_passed(size_t home, size_t hole, size_t at, size_t size) {
    return (at + size - home) % size >= (at + size - hole) % size;
}

// The key must be present.
void vcni_map_remove(vcni_map *map, uint32_t key);

void vcni_map_clear(vcni_map *map);

// Copying takes two steps, so that a caller can reserve everything before it changes anything.
bool vcni_map_reserve_copy(vcni_map *map, vcni_memory *memory, const vcni_map *source);
void vcni_map_copy(vcni_map *map, const vcni_map *source);

#endif
