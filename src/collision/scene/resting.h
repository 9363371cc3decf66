// The manifolds of the pairs in which nothing changed: a pool, and a hash table that finds a pair in it.
#ifndef VICINAL_COLLISION_SCENE_RESTING_H
#define VICINAL_COLLISION_SCENE_RESTING_H

#include <vicinal/collision_manifold.h>
#include <vicinal/world.h>

#include "base/memory.h"

typedef VCNI_ARRAY(vcn_manifold) vcni_manifold_array;

typedef struct vcni_resting_pair {
    vcn_pair pair;
    uint32_t first, count; // In the pool. An empty entry has no manifolds.
} vcni_resting_pair;

// All zeros is an empty store.
typedef struct vcni_resting {
    VCNI_ARRAY(vcni_resting_pair) table; // At most two thirds full.
    vcni_manifold_array pool;
    size_t pair_count, manifold_count;

    // For each length, one more than the position of a free run, or 0. Its first `a` continues the list.
    uint32_t free_runs[VCN_MAX_MANIFOLDS];

    // The caller holds pointers into the pool, so a larger one waits here until nothing can fail.
    vcni_manifold_array next_pool;
} vcni_resting;

// NULL if the pair does not rest. In `pair`, a < b.
const vcni_resting_pair *vcni_resting_find(const vcni_resting *resting, vcn_pair pair);

// Makes room for more, and moves no manifold. `vcni_resting_move_in` must come before they are added.
bool vcni_resting_reserve(vcni_resting *resting, vcni_memory *memory, size_t pairs, size_t manifolds);
void vcni_resting_move_in(vcni_resting *resting, vcni_memory *memory);

// The manifolds of one pair, which does not rest yet.
void vcni_resting_add(vcni_resting *resting, const vcn_manifold *manifolds, size_t count);

// Leaves a pair alone that does not rest.
void vcni_resting_remove(vcni_resting *resting, vcn_pair pair);

// Gives back memory, if smaller blocks can be had. The manifolds move.
void vcni_resting_trim(vcni_resting *resting, vcni_memory *memory);

// Reserving moves no manifold.
bool vcni_resting_reserve_copy(vcni_resting *resting, vcni_memory *memory, const vcni_resting *source);
void vcni_resting_copy(vcni_resting *resting, vcni_memory *memory, const vcni_resting *source);
void vcni_resting_free(vcni_resting *resting, vcni_memory *memory);

// Makes `next` a block for `needed` manifolds if `array` is too small for them, and else frees it.
bool vcni_reserve_successor(const vcni_manifold_array *array, vcni_manifold_array *next, vcni_memory *memory,
                            size_t needed);

// If there is such a block, it replaces `array`, whose items are lost.
void vcni_take_successor(vcni_manifold_array *array, vcni_manifold_array *next, vcni_memory *memory);

#endif
