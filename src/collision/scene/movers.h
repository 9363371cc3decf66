// The motions of the shapes that changed since the last update.
#ifndef VICINAL_COLLISION_SCENE_MOVERS_H
#define VICINAL_COLLISION_SCENE_MOVERS_H

#include "base/atomic.h"
#include "collision/manifold/carry.h"
#include "world/bodies/queue.h"

// Whether a shape of this kind is a ground even if it is not static.
static inline bool vcni_is_always_ground(vcn_shape_kind kind) {
    return !vcni_is_convex(kind) && vcni_form_of(kind) != VCNI_FORM_COMPOUND;
}

// What the plan of a pair needs to know of a shape: these flags, below its position among the motions.
typedef uint32_t vcni_mover;

enum {
    VCNI_MOVER_IS_PLAIN = 1,  // It changed, and is neither of the following.
    VCNI_MOVER_IS_GROUND = 2, // Static, or a mesh.
    VCNI_MOVER_IS_NEW = 4,    // Added, or removed and added again: it inherits nothing.
    VCNI_MOVER_FLAG_BITS = 3
};

// The first motions stand for many shapes each.
enum { VCNI_UNCHANGED, VCNI_NEW_STATIC, VCNI_FIRST_OWN_MOVER };

// A shape as it was at the last update, of a body that a flush has changed since.
typedef struct vcni_flushed_shape {
    vcni_packed_shape shape;
    uint32_t id;
} vcni_flushed_shape;

// All zeros is empty. Only `flushed` and `flushed_by_id` outlast an update's steps, until one succeeds.
typedef struct vcni_movers {
    VCNI_ARRAY(vcni_flushed_shape) flushed;
    vcni_map flushed_by_id;

    VCNI_ARRAY(vcni_motion) list;
    vcni_u32_array
        by_slot;          // A `vcni_mover` for each. Only those in `words` may be other than VCNI_UNCHANGED.
    vcni_u64_array words; // Each word of bodies with a change, below the position of its first mover.
} vcni_movers;

// Call it before a flush, which forgets the shapes that it replaces. False if memory ran out.
bool vcni_movers_note_flush(vcni_movers *movers, vcni_memory *memory, const vcni_bodies *bodies);

// For a body that has no such note yet.
bool vcni_movers_note(vcni_movers *movers, vcni_memory *memory, uint32_t id, const vcni_packed_shape *shape);

void vcni_movers_forget_flushes(vcni_movers *movers);

// Fills `list` and `by_slot` from an exchanged queue. False if memory ran out.
bool vcni_movers_find(vcni_movers *movers, vcni_memory *memory, const vcni_bodies *bodies,
                      const vcn_tasks *tasks, const vcni_carry_kernels *kernels, float margin);

// What leads from an id to its mover. As a local variable it stays in registers.
typedef struct vcni_mover_table {
    const vcni_bodies *bodies; // NULL if each id is its slot.
    const vcni_mover *by_slot;
    const vcni_motion *motions;
} vcni_mover_table;

static inline vcni_mover_table vcni_mover_table_of(const vcni_movers *movers, const vcni_bodies *bodies) {
    return (vcni_mover_table){vcni_slots_are_ids(bodies) ? NULL : bodies, movers->by_slot.items,
                              movers->list.items};
}

// VCNI_UNCHANGED, with no flags, for a shape that was left alone.
VCNI_ALWAYS_INLINE vcni_mover vcni_mover_of(vcni_mover_table table, uint32_t id) {
    return table.by_slot[table.bodies ? vcni_find_slot(table.bodies, id) : id];
}

VCNI_ALWAYS_INLINE const vcni_motion *vcni_motion_of(vcni_mover_table table, vcni_mover mover) {
    return &table.motions[mover >> VCNI_MOVER_FLAG_BITS];
}

VCNI_ALWAYS_INLINE vcni_pair_motion vcni_motions_of(vcni_mover_table table, vcn_pair pair) {
    return (vcni_pair_motion){vcni_motion_of(table, vcni_mover_of(table, pair.a)),
                              vcni_motion_of(table, vcni_mover_of(table, pair.b))};
}

// A list of pairs goes through their a in order, but their b lie anywhere.
VCNI_ALWAYS_INLINE void vcni_prefetch_motion(const vcni_motion *motion) {
    vcni_prefetch(motion);
    vcni_prefetch(&motion->error);
}

// While the queue is exchanged or empty.
static inline const vcni_packed_shape *vcni_shape_in(const vcni_bodies *bodies, uint32_t slot) {
    return (const vcni_packed_shape *)(const void *)bodies->payloads + slot;
}

bool vcni_movers_reserve_copy(vcni_movers *movers, vcni_memory *memory, const vcni_movers *source);
void vcni_movers_copy(vcni_movers *movers, const vcni_movers *source);
void vcni_movers_free(vcni_movers *movers, vcni_memory *memory);

#endif
