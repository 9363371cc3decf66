// One cell of the spatial hash in a job's scratch memory: its bodies in order along the sweep, each with
// quantised bounds across it.
#ifndef VICINAL_WORLD_KERNELS_CELL_H
#define VICINAL_WORLD_KERNELS_CELL_H

#include "world/kernels/entries.h"

typedef struct loaded_cell {
    size_t count;

    vcni_entry *bodies; // Each with its slot in place of its index.
    uint32_t *bounds;
    uint32_t *groups; // NULL unless the sweep tells groups apart.

    // Where each box starts and stops along the sweep, coarsened so that `start` never decreases. Past the
    // last box both are NaN, which ends any sweep.
    float *start, *stop;
} loaded_cell;

// Writes the cell's own bodies into its leaves, and those into their parents. Uses up `loaded`.
void VCNI_KERNEL(pack_cell)(const vcni_cell_job *job, uint32_t index, const loaded_cell *loaded);

#endif
