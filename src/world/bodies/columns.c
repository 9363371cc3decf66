// Lays out, grows and copies a block of columns.
#include "world/bodies/columns.h"

#include "base/numbers.h"

enum { ALIGNMENT = 64, READABLE_BEYOND = 32 };

static char *array_of(const vcni_column *column) {
    char *array;
    memcpy(&array, column->pointer, sizeof array);
    return array;
}

static uint64_t size_of(const vcni_column *column, size_t slot_count) {
    return (uint64_t)vcni_divide_up(slot_count, column->slots_per_item) * column->item_size;
}

// Only large items are aligned to cache lines, as the smallest worlds would be mostly gaps.
static uint64_t room_of(const vcni_column *column, size_t slot_count) {
    uint64_t size = size_of(column, slot_count);
    uint64_t unit = size < ALIGNMENT ? sizeof(uint64_t) : ALIGNMENT;
    return (size + unit - 1) / unit * unit;
}

static uint64_t block_size(const vcni_columns *columns, size_t slot_count) {
    uint64_t size = READABLE_BEYOND;
    for (size_t i = 0; i < columns->count; i++)
        size += room_of(&columns->items[i], slot_count);
    return size;
}

static void copy_and_fill(char *to, size_t to_size, const vcni_column *from, size_t slot_count) {
    size_t size = (size_t)size_of(from, slot_count);
    if (size)
        memcpy(to, array_of(from), size);
    memset(to + size, from->filler, to_size - size);
}

bool vcni_columns_grow(const vcni_columns *columns, vcni_memory *memory, size_t slot_count) {
    uint64_t size = block_size(columns, slot_count);
    char *next = size <= SIZE_MAX / 2 ? vcni_allocate(memory, (size_t)size) : NULL;
    if (!next)
        return false;
    char *old = array_of(columns->items);
    for (const vcni_column *column = columns->items; column < columns->items + columns->count; column++) {
        size_t room = (size_t)room_of(column, slot_count);
        copy_and_fill(next, room, column, columns->slot_count);
        memcpy(column->pointer, &next, sizeof next);
        next += room;
    }
    memset(next, 0, READABLE_BEYOND);
    vcni_release(memory, old, (size_t)block_size(columns, columns->slot_count));
    return true;
}

void vcni_columns_copy(const vcni_columns *to, const vcni_columns *from) {
    for (size_t i = 0; to->slot_count && i < to->count; i++)
        if (to->items[i].item_size && !from->items[i].is_worthless)
            copy_and_fill(array_of(&to->items[i]), (size_t)size_of(&to->items[i], to->slot_count),
                          &from->items[i], from->slot_count);
}

void vcni_columns_copy_slot(const vcni_columns *to, size_t to_slot, const vcni_columns *from,
                            size_t from_slot) {
    for (size_t i = 0; i < to->count; i++) {
        size_t size = to->items[i].item_size;
        if (to->items[i].slots_per_item == 1)
            memcpy(array_of(&to->items[i]) + to_slot * size, array_of(&from->items[i]) + from_slot * size,
                   size);
    }
}

void vcni_columns_free(const vcni_columns *columns, vcni_memory *memory) {
    vcni_release(memory, array_of(columns->items), (size_t)block_size(columns, columns->slot_count));
}
