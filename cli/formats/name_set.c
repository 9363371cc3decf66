// A hash table with linear probing, and two short cuts around its cache misses.
//
// Names that come in ascending order, such as row numbers, cannot repeat, so the table is filled only once
// one is out of order. And a recording mostly lists its bodies in the same order in every frame.
#include "formats/name_set.h"

#include "shell/memory.h"

#include <stdlib.h>
#include <string.h>

typedef struct name_slot {
    uint32_t hash;
    uint32_t number_plus_one; // 0 in a free slot.
} name_slot;

void name_set_release(name_set *set) {
    free(set->text);
    free(set->ends);
    free(set->slots);
}

text_span name_set_text(const name_set *set, uint32_t number) {
    size_t start = number > 0 ? set->ends[number - 1] : 0;
    return (text_span){set->text + start, set->ends[number] - start - 1};
}

void name_set_prefetch_text(const name_set *set, uint32_t soon, uint32_t later) {
    __builtin_prefetch(&set->ends[later]);
    __builtin_prefetch(name_set_text(set, soon).text);
}

// Shorter names come first, which puts "9" before "10".
static int compare(const name_set *set, uint32_t number, text_span name) {
    text_span known = name_set_text(set, number);
    if (known.size != name.size)
        return known.size < name.size ? -1 : 1;
    return memcmp(known.text, name.text, name.size);
}

// FNV-1a, with a last step that mixes the high bits down.
static uint32_t hash_name(text_span name) {
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < name.size; i++)
        hash = (hash ^ (unsigned char)name.text[i]) * 0x100000001b3;
    return (uint32_t)(((hash ^ hash >> 32) * 0x9e3779b97f4a7c15) >> 32);
}

void name_set_prefetch(const name_set *set, text_span name) {
    if (set->slots)
        __builtin_prefetch(&set->slots[hash_name(name) & (set->slot_count - 1)]);
}

static void insert_slot(name_set *set, name_slot slot) {
    size_t mask = set->slot_count - 1, at = slot.hash & mask;
    while (set->slots[at].number_plus_one != 0)
        at = (at + 1) & mask;
    set->slots[at] = slot;
}

static void grow_table(name_set *set) {
    name_slot *old_slots = set->slots;
    size_t old_count = old_slots ? set->slot_count : 0;
    for (set->slot_count = 64; set->slot_count <= 2 * set->count;)
        set->slot_count *= 2;
    set->slots = allocate(set->slot_count, sizeof *set->slots);
    for (size_t i = 0; i < old_count; i++)
        if (old_slots[i].number_plus_one != 0)
            insert_slot(set, old_slots[i]);
    free(old_slots);
}

static uint32_t append(name_set *set, text_span name) {
    size_t start = set->count > 0 ? set->ends[set->count - 1] : 0, end = start + name.size + 1;
    set->text = reserve(set->text, &set->text_capacity, end, 1);
    set->ends = reserve(set->ends, &set->end_capacity, set->count + 1, sizeof *set->ends);
    memcpy(set->text + start, name.text, name.size);
    set->text[end - 1] = '\0';
    set->ends[set->count] = end;
    return (uint32_t)set->count++;
}

static uint32_t add_through_table(name_set *set, text_span name) {
    if (!set->slots || set->slot_count <= 2 * set->count)
        grow_table(set);
    for (uint32_t i = (uint32_t)set->hashed_count; i < set->count; i++)
        insert_slot(set, (name_slot){hash_name(name_set_text(set, i)), i + 1});
    set->hashed_count = set->count;

    uint32_t hash = hash_name(name);
    size_t mask = set->slot_count - 1, at = hash & mask;
    for (; set->slots[at].number_plus_one != 0; at = (at + 1) & mask)
        if (set->slots[at].hash == hash && compare(set, set->slots[at].number_plus_one - 1, name) == 0)
            return set->slots[at].number_plus_one - 1;
    set->slots[at] = (name_slot){hash, (uint32_t)++set->hashed_count};
    return append(set, name);
}

uint32_t name_set_add(name_set *set, text_span name) {
    uint32_t guess = set->last_found + 1;
    if (set->count == 0 || (!set->slots && compare(set, (uint32_t)set->count - 1, name) < 0))
        set->last_found = append(set, name);
    else if (guess < set->count && compare(set, guess, name) == 0)
        set->last_found = guess;
    else
        set->last_found = add_through_table(set, name);
    return set->last_found;
}
