// Interns body options, and forgets each class when its last user goes.
#include "world/bodies/filter_classes.h"

#include "base/numbers.h"

static uint32_t hash_of(const vcni_class *entry) {
    uint64_t hash = vcni_hash_word(entry->layers, (uint64_t)entry->group << 1 | entry->is_static);
    return (uint32_t)(vcni_hash_word(hash, entry->ignored_layers) >> 33);
}

static bool are_equal(const vcni_class *a, const vcni_class *b) {
    return a->layers == b->layers && a->ignored_layers == b->ignored_layers && a->group == b->group &&
           a->is_static == b->is_static;
}

static bool excludes(const vcni_class *entry) {
    return entry->group || entry->ignored_layers;
}

uint32_t vcni_classes_acquire(vcni_classes *classes, vcni_memory *memory, const vcn_body_options *options) {
    vcn_body_options given = options ? *options : (vcn_body_options){0};
    vcni_class entry = {
        given.layers ? given.layers : 1, given.ignored_layers, given.group, given.is_static, 1, 0};
    uint32_t hash = hash_of(&entry);
    entry.next = vcni_map_get(&classes->first_by_hash, hash);
    for (uint32_t at = entry.next; at != VCNI_NONE; at = classes->table.items[at].next) {
        if (are_equal(&classes->table.items[at], &entry)) {
            classes->table.items[at].users++;
            return at;
        }
    }

    uint32_t index = classes->free_count ? classes->first_free : (uint32_t)classes->table.count;
    if (!VCNI_RESERVE(memory, &classes->table, (size_t)index + 1) ||
        !vcni_map_put(&classes->first_by_hash, memory, hash, index))
        return VCNI_NONE;
    if (classes->free_count) {
        classes->first_free = classes->table.items[index].next;
        classes->free_count--;
    } else {
        classes->table.count++;
    }
    classes->table.items[index] = entry;
    classes->excluding_count += excludes(&entry);
    classes->ignoring_count += entry.ignored_layers != 0;
    classes->layered_count += entry.layers != 1;
    return index;
}

void vcni_classes_release(vcni_classes *classes, uint32_t number) {
    vcni_class *released = &classes->table.items[number];
    if (--released->users)
        return;
    uint32_t hash = hash_of(released);
    vcni_map_entry *first = vcni_map_locate(&classes->first_by_hash, hash);
    uint32_t *link = &first->value;
    while (*link != number)
        link = &classes->table.items[*link].next;
    *link = released->next;
    if (first->value == VCNI_NONE)
        vcni_map_remove(&classes->first_by_hash, hash);

    classes->excluding_count -= excludes(released);
    classes->ignoring_count -= released->ignored_layers != 0;
    classes->layered_count -= released->layers != 1;
    released->next = classes->first_free;
    classes->first_free = number;
    classes->free_count++;
}

bool vcni_classes_reserve_copy(vcni_classes *classes, vcni_memory *memory, const vcni_classes *source) {
    return VCNI_RESERVE(memory, &classes->table, source->table.count) &&
           vcni_map_reserve_copy(&classes->first_by_hash, memory, &source->first_by_hash);
}

void vcni_classes_copy(vcni_classes *classes, const vcni_classes *source) {
    VCNI_ASSIGN(&classes->table, &source->table);
    vcni_map_copy(&classes->first_by_hash, &source->first_by_hash);
    vcni_classes copy = *source;
    copy.table = classes->table;
    copy.first_by_hash = classes->first_by_hash;
    *classes = copy;
}

void vcni_classes_free(vcni_classes *classes, vcni_memory *memory) {
    VCNI_FREE(memory, &classes->table);
    VCNI_FREE(memory, &classes->first_by_hash.entries);
}
