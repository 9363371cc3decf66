// A world's parts. Each depends only on those above it here.
#ifndef VICINAL_WORLD_WORLD_H
#define VICINAL_WORLD_WORLD_H

#include "world/access.h"
#include "world/bodies/queue.h"
#include "world/broad_phase.h"

// How much the world has lately had to hold, in bytes of its budget.
typedef struct vcni_demand {
    size_t peak, recent_peak; // Since memory was last given back; in this window.
    uint16_t age;             // Of the window,
    uint8_t doublings;        // and of its length.

    // Of the memory that only another approach needs: whether there may be some, the updates since it was
    // last used, and how often it was given back.
    bool has_idle_memory;
    uint8_t idle_age, idle_doublings;
} vcni_demand;

struct vcn_world {
    vcni_settings settings;
    vcni_bodies bodies;
    vcni_lists lists;
    vcni_demand demand;
    size_t changed_count;                      // In the last update.
    size_t past_repack_count, past_swap_count; // Of the broad phases that it no longer has.
    bool has_updated;

    // A small world has no broad phase, and its bodies lie in one tree by id.
    bool is_small_tree_lost;
    vcni_broad_phase *broad;
    vcni_tree small_tree;
};

// Whether queries must go through all the bodies.
static inline bool vcni_world_lacks_trees(const vcn_world *world) {
    return world->broad ? world->broad->forest.state.is_lost : world->is_small_tree_lost;
}

// With the queue committed, makes the visible bodies those of the last update.
void vcni_world_settle(vcn_world *world);

// small.c: these two take an exchanged queue, and commit it if they succeed.
vcn_status vcni_small_update(vcn_world *world);
vcn_status vcni_small_flush(vcn_world *world);

#endif
