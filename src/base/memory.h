// An object's allocator with a count of what it holds, and growable arrays on top of it.
#ifndef VICINAL_BASE_MEMORY_H
#define VICINAL_BASE_MEMORY_H

#include "base/error.h"

typedef struct vcni_memory {
    vcn_allocator allocator;
    size_t bytes;
} vcni_memory;

extern const vcn_allocator vcni_system_allocator;

// On Linux, that allocator backs a block with huge pages in whole units of this.
enum { VCNI_HUGE_PAGE = 2 << 20 };

// NULL stands for the system's allocator.
vcn_status vcni_memory_init(vcni_memory *memory, const vcn_allocator *allocator, vcn_error *error);

// For a struct of options that holds only an allocator and reserved words. `options` may be NULL.
#define VCNI_MEMORY_FROM_OPTIONS(memory, options, type_name, error)                                          \
    ((options) && vcni_check_reserved((options)->reserved, sizeof(options)->reserved, type_name, error)      \
         ? VCN_ERROR_ARGUMENT                                                                                \
         : vcni_memory_init(memory, (options) ? (options)->allocator : NULL, error))

// Blocks start on a cache line. Returns NULL on failure.
void *vcni_allocate(vcni_memory *memory, size_t size);
void vcni_release(vcni_memory *memory, void *block, size_t size);

// Sets `*items` to a block of exactly `count` items, or to NULL for 0. Returns false on failure.
#define VCNI_ALLOCATE(memory, items, count) vcni_allocate_items(memory, items, sizeof **(items), count)
#define VCNI_RELEASE(memory, items, count) vcni_release(memory, items, sizeof *(items) * (count))

bool vcni_allocate_items(vcni_memory *memory, void *items, size_t item_size, size_t count);

// All zeros is an empty array.
#define VCNI_ARRAY(type)                                                                                     \
    struct {                                                                                                 \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type */                                        \
        size_t count, capacity;                                                                              \
    }

// Makes room for `needed` items and keeps the first `count`. When it must grow it leaves headroom, so that a
// size that wavers from frame to frame allocates once. Returns false, with the items kept, on failure.
#define VCNI_RESERVE(memory, array, needed)                                                                  \
    ((needed) <= (array)->capacity || vcni_array_grow(memory, array, sizeof *(array)->items, needed))

// The same with little headroom, for a large array that follows the number of bodies.
#define VCNI_RESERVE_TIGHTLY(memory, array, needed)                                                          \
    ((needed) <= (array)->capacity || vcni_array_grow_tightly(memory, array, sizeof *(array)->items, needed))

// Reserves, and sets `count`.
#define VCNI_RESIZE(memory, array, new_count)                                                                \
    vcni_array_resize(memory, array, sizeof *(array)->items, new_count)

// Makes `array` equal to `source`, for whose items it must have room.
#define VCNI_ASSIGN(array, source) vcni_array_assign(array, source, sizeof *(array)->items)

// Gives back what is far beyond the room for `count` items, if a smaller block can be had.
#define VCNI_TRIM(memory, array) vcni_array_trim(memory, array, sizeof *(array)->items)

#define VCNI_FREE(memory, array) vcni_array_free(memory, array, sizeof *(array)->items)

bool vcni_array_grow(vcni_memory *memory, void *array, size_t item_size, size_t needed);
bool vcni_array_grow_tightly(vcni_memory *memory, void *array, size_t item_size, size_t needed);
void vcni_array_trim(vcni_memory *memory, void *array, size_t item_size);
bool vcni_array_resize(vcni_memory *memory, void *array, size_t item_size, size_t count);
void vcni_array_assign(void *array, const void *source, size_t item_size);
void vcni_array_free(vcni_memory *memory, void *array, size_t item_size);

typedef VCNI_ARRAY(uint32_t) vcni_u32_array;
typedef VCNI_ARRAY(uint64_t) vcni_u64_array;

#endif
