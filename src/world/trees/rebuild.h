// Builds a second copy of one tree from a snapshot, in the background or a slice in each frame, while the
// first stays in use. Both hold the same boxes in the end, so no result depends on when they are swapped.
#ifndef VICINAL_WORLD_TREES_REBUILD_H
#define VICINAL_WORLD_TREES_REBUILD_H

#include "base/atomic.h"
#include "bvh/build.h"
#include "world/hash/hash.h"

// All zeros is no rebuild.
typedef struct vcni_rebuild {
    bool is_active;
    unsigned tree; // Which of the forest's trees.

    // While there is a task, these are its alone.
    vcni_tree shadow;
    vcni_u32_array places; // For each slot, its place in the shadow or VCNI_NONE.
    vcni_box_array boxes;
    vcni_u32_array slots;
    vcni_point_array points;
    vcni_build build;
    vcni_tree_editor editor;

    void *task;
    vcni_atomic is_built, is_cancelled;
} vcni_rebuild;

// Takes the snapshot. False, with no rebuild active, if memory ran out.
bool vcni_rebuild_begin(vcni_rebuild *rebuild, vcni_settings *settings, const vcni_tree *source,
                        unsigned tree, size_t slot_count);

// Does a slice of the work, unless a task does it. Never waits. Returns true once the shadow is built.
bool vcni_rebuild_advance(vcni_rebuild *rebuild, const vcni_settings *settings);

// Stops the rebuild, if there is one, and releases its memory.
void vcni_rebuild_end(vcni_rebuild *rebuild, vcni_settings *settings);

#endif
