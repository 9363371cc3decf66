// Memory for one call: growing lists, and arrays that are all released at the end.
#ifndef VICINAL_MESH_TOOLS_SCRATCH_H
#define VICINAL_MESH_TOOLS_SCRATCH_H

#include "base/memory.h"

// After a failure, work goes on with empty lists until a loop notices, and its result is thrown away.
typedef struct vcni_scratch {
    vcni_memory memory;
    bool has_failed;
    struct vcni_scratch_block *top;
} vcni_scratch;

#define VCNI_APPEND(scratch, array, item)                                                                    \
    (VCNI_RESERVE(&(scratch)->memory, array, (array)->count + 1)                                             \
         ? (void)((array)->items[(array)->count++] = (item))                                                 \
         : (void)((scratch)->has_failed = true))

// `count` items, all zeros. NULL if memory runs out, or has done so before.
void *vcni_scratch_take(vcni_scratch *scratch, size_t count, size_t item_size);

// Releases what was taken since `mark` was the top; with NULL, everything.
void vcni_scratch_rewind(vcni_scratch *scratch, const struct vcni_scratch_block *mark);

#endif
