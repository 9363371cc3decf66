// Arrays that are all indexed by slot, in one block of memory. Each may be read a few floats past its end.
#ifndef VICINAL_WORLD_BODIES_COLUMNS_H
#define VICINAL_WORLD_BODIES_COLUMNS_H

#include "base/memory.h"

enum { VCNI_MAX_COLUMNS = 12 };

typedef struct vcni_column {
    void *pointer; // The address of the owner's pointer to the array.
    size_t item_size, slots_per_item;
    uint8_t filler;    // Each byte of a new item.
    bool is_worthless; // A copy may pass it over.
} vcni_column;

typedef struct vcni_columns {
    vcni_column items[VCNI_MAX_COLUMNS];
    size_t count, slot_count;
} vcni_columns;

// Points the owner to longer arrays with the same content. False, with nothing changed, if memory ran out.
bool vcni_columns_grow(const vcni_columns *columns, vcni_memory *memory, size_t slot_count);

// `to` has at least the slots of `from`.
void vcni_columns_copy(const vcni_columns *to, const vcni_columns *from);

// Copies one slot, in the columns that have an item for each.
void vcni_columns_copy_slot(const vcni_columns *to, size_t to_slot, const vcni_columns *from,
                            size_t from_slot);

void vcni_columns_free(const vcni_columns *columns, vcni_memory *memory);

#endif
