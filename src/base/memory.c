// Rounds blocks up to whole cache lines, and grows arrays with headroom.
#include "base/memory.h"

#include <string.h>

#include "base/error.h"
#include "base/numbers.h"

enum { CACHE_LINE = 64 };

// An array grows to an eighth more than is needed. Small counts waver by more than that, so the first
// SMALL_ARRAY_BYTES get a second eighth, and an array doubles until that adds HEADROOM_BYTES. The first
// TINY_ARRAY_BYTES do not double, as there may be thousands of worlds that hold no more.
enum { SMALL_ARRAY_BYTES = 1 << 20, HEADROOM_BYTES = 4096, TINY_ARRAY_BYTES = 128 };

// What an array gets whose size hardly wavers.
enum { TIGHT_HEADROOM = 32 };

// Arrays of every item type share this layout, and are read and written through memcpy.
typedef VCNI_ARRAY(void) any_array;

static size_t whole_lines(size_t size) {
    return (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
}

vcn_status vcni_memory_init(vcni_memory *memory, const vcn_allocator *allocator, vcn_error *error) {
    if (allocator && (!allocator->allocate || !allocator->release))
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0, "The allocator needs both allocate and release.");
    memory->allocator = allocator ? *allocator : vcni_system_allocator;
    memory->bytes = 0;
    return VCN_OK;
}

void *vcni_allocate(vcni_memory *memory, size_t size) {
    if (size > SIZE_MAX - CACHE_LINE)
        return NULL;
    void *block = memory->allocator.allocate(memory->allocator.context, whole_lines(size), CACHE_LINE);
    if (block)
        memory->bytes += whole_lines(size);
    return block;
}

void vcni_release(vcni_memory *memory, void *block, size_t size) {
    if (!block)
        return;
    // Counted first, as `memory` may lie inside the block.
    memory->bytes -= whole_lines(size);
    memory->allocator.release(memory->allocator.context, block, whole_lines(size));
}

bool vcni_allocate_items(vcni_memory *memory, void *items, size_t item_size, size_t count) {
    void *block = count && count <= SIZE_MAX / item_size ? vcni_allocate(memory, count * item_size) : NULL;
    memcpy(items, &block, sizeof block);
    return block || !count;
}

static any_array read_array(const void *array) {
    any_array copy;
    memcpy(&copy, array, sizeof copy);
    return copy;
}

static bool grow(vcni_memory *memory, void *array, size_t item_size, size_t needed, size_t headroom) {
    if (needed > SIZE_MAX / 2 / item_size)
        return false;
    // With nothing to keep, the old and the new memory need not exist at once.
    if (read_array(array).count == 0)
        vcni_array_free(memory, array, item_size);
    any_array old = read_array(array);
    any_array grown = {NULL, old.count, whole_lines((needed + headroom) * item_size) / item_size};
    grown.items = vcni_allocate(memory, grown.capacity * item_size);
    if (!grown.items)
        return false;
    if (old.count)
        memcpy(grown.items, old.items, old.count * item_size);
    vcni_release(memory, old.items, old.capacity * item_size);
    memcpy(array, &grown, sizeof grown);
    return true;
}

static size_t headroom_for(size_t needed, size_t item_size) {
    return needed / 8 + vcni_min_size(needed, SMALL_ARRAY_BYTES / item_size) / 8 +
           vcni_min_size(needed, HEADROOM_BYTES / item_size) -
           vcni_min_size(needed, TINY_ARRAY_BYTES / item_size);
}

bool vcni_array_grow(vcni_memory *memory, void *array, size_t item_size, size_t needed) {
    return grow(memory, array, item_size, needed, headroom_for(needed, item_size));
}

bool vcni_array_grow_tightly(vcni_memory *memory, void *array, size_t item_size, size_t needed) {
    return grow(memory, array, item_size, needed, needed / TIGHT_HEADROOM);
}

void vcni_array_trim(vcni_memory *memory, void *array, size_t item_size) {
    any_array old = read_array(array);
    size_t needed = old.count;
    if (needed == 0)
        vcni_array_free(memory, array, item_size);
    else if (old.capacity > needed + needed / 8 + headroom_for(needed, item_size) + CACHE_LINE)
        (void)vcni_array_grow(memory, array, item_size, needed);
}

bool vcni_array_resize(vcni_memory *memory, void *array, size_t item_size, size_t count) {
    if (count > read_array(array).capacity && !vcni_array_grow(memory, array, item_size, count))
        return false;
    any_array resized = read_array(array);
    resized.count = count;
    memcpy(array, &resized, sizeof resized);
    return true;
}

void vcni_array_assign(void *array, const void *source, size_t item_size) {
    any_array to = read_array(array);
    any_array from = read_array(source);
    if (from.count)
        memcpy(to.items, from.items, from.count * item_size);
    to.count = from.count;
    memcpy(array, &to, sizeof to);
}

void vcni_array_free(vcni_memory *memory, void *array, size_t item_size) {
    any_array old = read_array(array);
    vcni_release(memory, old.items, old.capacity * item_size);
    memset(array, 0, sizeof old);
}
