// A hash map with linear probing, at most half full. Removal shifts entries back, so there are no tombstones
// and a map that is added to and removed from for ever stays as fast as a new one.
#include "base/map.h"

#include <string.h>

void vcni_map_clear(vcni_map *map) {
    if (map->entries.count)
        memset(map->entries.items, 0xff, map->entries.count * sizeof(vcni_map_entry));
    map->count = 0;
}

static bool grow(vcni_map *map, vcni_memory *memory, size_t count) {
    vcni_map grown = {0};
    if (!VCNI_RESERVE(memory, &grown.entries, 3 * count + 1))
        return false;
    grown.entries.count = grown.entries.capacity;
    vcni_map_clear(&grown);
    for (size_t i = 0; i < map->entries.count; i++)
        if (map->entries.items[i].key != VCNI_NONE)
            *vcni_map_locate(&grown, map->entries.items[i].key) = map->entries.items[i];
    grown.count = map->count;
    VCNI_FREE(memory, &map->entries);
    *map = grown;
    return true;
}

bool vcni_map_reserve(vcni_map *map, vcni_memory *memory, size_t extra) {
    return 2 * (map->count + extra) <= map->entries.count || grow(map, memory, map->count + extra);
}

void vcni_map_put_reserved(vcni_map *map, uint32_t key, uint32_t value) {
    vcni_map_entry *entry = vcni_map_locate(map, key);
    map->count += entry->key == VCNI_NONE;
    *entry = (vcni_map_entry){key, value};
}

bool vcni_map_put(vcni_map *map, vcni_memory *memory, uint32_t key, uint32_t value) {
    if (2 * map->count >= map->entries.count && vcni_map_get(map, key) == VCNI_NONE &&
        !grow(map, memory, map->count))
        return false;
    vcni_map_put_reserved(map, key, value);
    return true;
}

void vcni_map_remove(vcni_map *map, uint32_t key) {
    vcni_map_entry *entries = map->entries.items;
    size_t size = map->entries.count;
    size_t hole = (size_t)(vcni_map_locate(map, key) - entries);
    for (size_t at = (hole + 1) % size; entries[at].key != VCNI_NONE; at = (at + 1) % size) {
        if (vcni_probe_passed(vcni_map_home(map, entries[at].key), hole, at, size)) {
            entries[hole] = entries[at];
            hole = at;
        }
    }
    entries[hole] = (vcni_map_entry){VCNI_NONE, VCNI_NONE};
    map->count--;
}

bool vcni_map_reserve_copy(vcni_map *map, vcni_memory *memory, const vcni_map *source) {
    return VCNI_RESERVE(memory, &map->entries, source->entries.count);
}

void vcni_map_copy(vcni_map *map, const vcni_map *source) {
    VCNI_ASSIGN(&map->entries, &source->entries);
    map->count = source->count;
}
