// The arrays form a stack, each linked to the one below by a header.
#include "mesh/tools/scratch.h"

#include <string.h>

struct vcni_scratch_block {
    struct vcni_scratch_block *below;
    size_t size;
};

enum { HEADER_BYTES = 64 }; // Keeps the items on a cache line.

void *vcni_scratch_take(vcni_scratch *scratch, size_t count, size_t item_size) {
    size_t size = HEADER_BYTES + count * item_size;
    bool is_possible = !scratch->has_failed && count <= (SIZE_MAX / 2) / item_size;
    struct vcni_scratch_block *block = is_possible ? vcni_allocate(&scratch->memory, size) : NULL;
    if (!block) {
        scratch->has_failed = true;
        return NULL;
    }
    *block = (struct vcni_scratch_block){scratch->top, size};
    scratch->top = block;
    return memset((char *)block + HEADER_BYTES, 0, count * item_size);
}

void vcni_scratch_rewind(vcni_scratch *scratch, const struct vcni_scratch_block *mark) {
    while (scratch->top != mark) {
        struct vcni_scratch_block *block = scratch->top;
        scratch->top = block->below;
        vcni_release(&scratch->memory, block, block->size);
    }
}
