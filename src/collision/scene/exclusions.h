// The set of pairs that a scene excludes: a hash table of the pairs, each linked into a list at both its ids.
#ifndef VICINAL_COLLISION_SCENE_EXCLUSIONS_H
#define VICINAL_COLLISION_SCENE_EXCLUSIONS_H

#include <vicinal/world.h>

#include "base/map.h"

// So that the table has fewer than 2^32 entries.
enum { VCNI_MAX_EXCLUSIONS = 500000000 };

// A link names a partner and not a place, so entries may move about in the table.
typedef struct vcni_exclusion_links {
    uint32_t previous[2], next[2]; // In the lists of the lower and the higher id; VCNI_NONE at the ends.
} vcni_exclusion_links;

// All zeros is an empty set.
typedef struct vcni_exclusions {
    vcni_u64_array keys; // At most half full. 0, which is no pair, in an empty entry.
    VCNI_ARRAY(vcni_exclusion_links) links;
    vcni_map first_partners;
    size_t count;
} vcni_exclusions;

// Sorts as pairs do.
static inline uint64_t vcni_exclusion_key(uint32_t a, uint32_t b) {
    return a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
}

static inline size_t vcni_exclusion_home(const vcni_exclusions *set, uint64_t key) {
    return (size_t)((vcni_mix(key) >> 32) * set->keys.count >> 32);
}

// The entry that holds `key`, or the empty one where it would go. The set must have entries.
static inline size_t vcni_exclusion_locate(const vcni_exclusions *set, uint64_t key) {
    size_t at = vcni_exclusion_home(set, key);
    while (set->keys.items[at] != key && set->keys.items[at] != 0)
        at = at + 1 == set->keys.count ? 0 : at + 1;
    return at;
}

static inline bool vcni_is_excluded(const vcni_exclusions *set, uint32_t a, uint32_t b) {
    return set->count && set->keys.items[vcni_exclusion_locate(set, vcni_exclusion_key(a, b))] != 0;
}

// Makes room for `extra` more pairs.
bool vcni_exclusions_reserve(vcni_exclusions *set, vcni_memory *memory, size_t extra);

// Two different ids that are not excluded yet. There must be room.
void vcni_exclusions_add(vcni_exclusions *set, uint32_t a, uint32_t b);

// The pair must be excluded.
void vcni_exclusions_remove(vcni_exclusions *set, uint32_t a, uint32_t b);

void vcni_exclusions_remove_all_of(vcni_exclusions *set, uint32_t id);

// The ids that `id` is excluded from, in no order: the one after `partner`, or for VCNI_NONE the first.
// VCNI_NONE after the last.
uint32_t vcni_exclusions_next(const vcni_exclusions *set, uint32_t id, uint32_t partner);

bool vcni_exclusions_reserve_copy(vcni_exclusions *set, vcni_memory *memory, const vcni_exclusions *source);
void vcni_exclusions_copy(vcni_exclusions *set, const vcni_exclusions *source);
void vcni_exclusions_free(vcni_exclusions *set, vcni_memory *memory);

#endif
