// Adds and removes excluded pairs. The table uses linear probing, and removal shifts entries back.
#include "collision/scene/exclusions.h"

static vcni_exclusion_links *links_of(const vcni_exclusions *set, uint32_t a, uint32_t b) {
    return &set->links.items[vcni_exclusion_locate(set, vcni_exclusion_key(a, b))];
}

static void free_table(vcni_exclusions *set, vcni_memory *memory) {
    VCNI_FREE(memory, &set->keys);
    VCNI_FREE(memory, &set->links);
}

static bool grow_table(vcni_exclusions *set, vcni_memory *memory, size_t size) {
    vcni_exclusions grown = {.first_partners = set->first_partners, .count = set->count};
    if (!VCNI_RESIZE(memory, &grown.keys, size) || !VCNI_RESIZE(memory, &grown.links, size)) {
        free_table(&grown, memory);
        return false;
    }
    memset(grown.keys.items, 0, size * sizeof *grown.keys.items);
    for (size_t from = 0; from < set->keys.count; from++) {
        if (set->keys.items[from] == 0)
            continue;
        size_t to = vcni_exclusion_locate(&grown, set->keys.items[from]);
        grown.keys.items[to] = set->keys.items[from];
        grown.links.items[to] = set->links.items[from];
    }
    free_table(set, memory);
    *set = grown;
    return true;
}

bool vcni_exclusions_reserve(vcni_exclusions *set, vcni_memory *memory, size_t extra) {
    if (extra > VCNI_MAX_EXCLUSIONS - set->count)
        return false;
    size_t needed = set->count + extra;
    return (2 * needed <= set->keys.count || grow_table(set, memory, 4 * needed)) &&
           vcni_map_reserve(&set->first_partners, memory, 2 * extra);
}

uint32_t vcni_exclusions_next(const vcni_exclusions *set, uint32_t id, uint32_t partner) {
    return partner == VCNI_NONE ? vcni_map_get(&set->first_partners, id)
                                : links_of(set, id, partner)->next[id > partner];
}

static void link_at(vcni_exclusions *set, uint32_t id, uint32_t partner) {
    uint32_t next = vcni_map_get(&set->first_partners, id);
    vcni_exclusion_links *links = links_of(set, id, partner);
    links->previous[id > partner] = VCNI_NONE;
    links->next[id > partner] = next;
    if (next != VCNI_NONE)
        links_of(set, id, next)->previous[id > next] = partner;
    vcni_map_put_reserved(&set->first_partners, id, partner);
}

void vcni_exclusions_add(vcni_exclusions *set, uint32_t a, uint32_t b) {
    uint64_t key = vcni_exclusion_key(a, b);
    set->keys.items[vcni_exclusion_locate(set, key)] = key;
    set->count++;
    link_at(set, a, b);
    link_at(set, b, a);
}

static void unlink_at(vcni_exclusions *set, uint32_t id, uint32_t partner) {
    const vcni_exclusion_links *links = links_of(set, id, partner);
    uint32_t previous = links->previous[id > partner];
    uint32_t next = links->next[id > partner];
    if (next != VCNI_NONE)
        links_of(set, id, next)->previous[id > next] = previous;
    if (previous != VCNI_NONE)
        links_of(set, id, previous)->next[id > previous] = next;
    else if (next != VCNI_NONE)
        vcni_map_put_reserved(&set->first_partners, id, next);
    else
        vcni_map_remove(&set->first_partners, id);
}

void vcni_exclusions_remove(vcni_exclusions *set, uint32_t a, uint32_t b) {
    unlink_at(set, a, b);
    unlink_at(set, b, a);
    uint64_t *keys = set->keys.items;
    size_t size = set->keys.count;
    size_t hole = vcni_exclusion_locate(set, vcni_exclusion_key(a, b));
    for (size_t at = (hole + 1) % size; keys[at] != 0; at = (at + 1) % size) {
        if (!vcni_probe_passed(vcni_exclusion_home(set, keys[at]), hole, at, size))
            continue;
        keys[hole] = keys[at];
        set->links.items[hole] = set->links.items[at];
        hole = at;
    }
    keys[hole] = 0;
    set->count--;
}

void vcni_exclusions_remove_all_of(vcni_exclusions *set, uint32_t id) {
    for (uint32_t partner; (partner = vcni_map_get(&set->first_partners, id)) != VCNI_NONE;)
        vcni_exclusions_remove(set, id, partner);
}

bool vcni_exclusions_reserve_copy(vcni_exclusions *set, vcni_memory *memory, const vcni_exclusions *source) {
    return VCNI_RESERVE(memory, &set->keys, source->keys.count) &&
           VCNI_RESERVE(memory, &set->links, source->links.count) &&
           vcni_map_reserve_copy(&set->first_partners, memory, &source->first_partners);
}

void vcni_exclusions_copy(vcni_exclusions *set, const vcni_exclusions *source) {
    VCNI_ASSIGN(&set->keys, &source->keys);
    VCNI_ASSIGN(&set->links, &source->links);
    vcni_map_copy(&set->first_partners, &source->first_partners);
    set->count = source->count;
}

void vcni_exclusions_free(vcni_exclusions *set, vcni_memory *memory) {
    free_table(set, memory);
    VCNI_FREE(memory, &set->first_partners.entries);
}
