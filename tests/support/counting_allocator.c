// Keeps a table of live blocks, and fills new and released ones with junk so that reading them shows.
#include "support/counting_allocator.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "support/manual_tasks.h"
#include "support/test.h"

typedef struct live_block {
    void *memory;
    size_t size;
} live_block;

enum { NEW_JUNK = 0xA5, RELEASED_JUNK = 0xDD };

static _Thread_local char this_thread;

void require_calling_thread(const counting_allocator *allocator) {
    require(allocator->owner == &this_thread);
    require(!is_inside_manual_task());
}

static void *allocate(void *context, size_t size, size_t alignment) {
    counting_allocator *allocator = context;
    require_calling_thread(allocator);
    require(alignment > 0 && alignment <= 64 && (alignment & (alignment - 1)) == 0);
    require(size > 0 && size % alignment == 0);

    if (++allocator->request_count == allocator->refused_request) {
        allocator->refusal_count++;
        return NULL;
    }
    if (allocator->most_bytes > 0 && (double)allocator->live_bytes + (double)size > allocator->most_bytes)
        fail_test("asked for %zu bytes on top of %zu, out of all proportion", size, allocator->live_bytes);
    void *memory = vcni_system_allocator.allocate(NULL, size, alignment);
    require(memory);
    allocator->blocks = resize_array(allocator->blocks, allocator->block_count + 1, sizeof(live_block));
    allocator->blocks[allocator->block_count++] = (live_block){memory, size};
    allocator->live_bytes += size;
    return memset(memory, NEW_JUNK, size);
}

static void release(void *context, void *memory, size_t size) {
    counting_allocator *allocator = context;
    require_calling_thread(allocator);
    for (size_t i = 0; i < allocator->block_count; i++) {
        live_block *block = &allocator->blocks[i];
        if (block->memory != memory)
            continue;
        require(block->size == size);
        memset(memory, RELEASED_JUNK, size);
        *block = allocator->blocks[--allocator->block_count];
        allocator->live_bytes -= size;
        vcni_system_allocator.release(NULL, memory, size);
        return;
    }
    fail_test("released a block of %zu bytes that is not allocated", size);
}

counting_allocator *counting_allocator_create(void) {
    counting_allocator *allocator = allocate_array(1, sizeof *allocator);
    allocator->interface = (vcn_allocator){allocate, release, allocator};
    allocator->owner = &this_thread;
    return allocator;
}

void counting_allocator_destroy(counting_allocator *allocator) {
    if (allocator->block_count > 0)
        fail_test("%zu bytes in %zu blocks leaked", allocator->live_bytes, allocator->block_count);
    free(allocator->blocks);
    free(allocator);
}

void counting_allocator_refuse_after(counting_allocator *allocator, size_t granted) {
    allocator->refused_request = allocator->request_count + granted + 1;
}

void counting_allocator_refuse_none(counting_allocator *allocator) {
    allocator->refused_request = 0;
}
