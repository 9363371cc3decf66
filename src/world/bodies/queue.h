// The queue of changes: one entry for each body, in its own slot, so that the latest change wins.
//
// A flush or update first exchanges the queued values with the applied ones. If it then fails, exchanging
// again puts everything back; if it succeeds, it commits.
#ifndef VICINAL_WORLD_BODIES_QUEUE_H
#define VICINAL_WORLD_BODIES_QUEUE_H

#include "base/jobs.h"
#include "world/bodies/bodies.h"

static inline uint64_t vcni_queued_in_word(const vcni_bodies *bodies, size_t word) {
    const uint64_t *flags = bodies->flags[word];
    return flags[VCNI_MOVED] | flags[VCNI_REFILTERED] | (flags[VCNI_LIVE] ^ flags[VCNI_VISIBLE]);
}

static inline void vcni_queue_note(vcni_bodies *bodies, size_t word) {
    // Writing each time would chain every change to the one before.
    if (!vcni_bit(bodies->queued_words, word))
        vcni_bit_set(bodies->queued_words, word);
    bodies->has_queue = true;
    bodies->has_changes = true;
}

static inline void vcni_queue_box(vcni_bodies *bodies, uint32_t slot, const vcn_box *box) {
    bodies->queued_boxes[slot] = *box;
    bodies->queued_move_count++;
    vcni_set_flag(bodies, VCNI_MOVED, slot, true);
    vcni_queue_note(bodies, slot / 64);
}

static inline bool vcni_waits_in_queue(const vcni_bodies *bodies, vcni_flag flag, uint32_t slot) {
    return !bodies->is_exchanged && vcni_is(bodies, flag, slot);
}

// The box, payload and class that a live body was last given.
static inline const vcn_box *vcni_latest_box(const vcni_bodies *bodies, uint32_t slot) {
    return (vcni_waits_in_queue(bodies, VCNI_MOVED, slot) ? bodies->queued_boxes : bodies->boxes) + slot;
}

static inline const void *vcni_latest_payload(const vcni_bodies *bodies, uint32_t slot) {
    const char *column =
        vcni_waits_in_queue(bodies, VCNI_MOVED, slot) ? bodies->queued_payloads : bodies->payloads;
    return column + slot * bodies->payload_size;
}

static inline const vcni_class *vcni_latest_class(const vcni_bodies *bodies, uint32_t slot) {
    bool is_queued = vcni_waits_in_queue(bodies, VCNI_REFILTERED, slot);
    return &bodies->class_table.table.items[(is_queued ? bodies->queued_classes : bodies->classes)[slot]];
}

// Counts another user of the class.
void vcni_queue_class(vcni_bodies *bodies, uint32_t slot, uint32_t number);

void vcni_queue_addition(vcni_bodies *bodies, uint32_t slot, const vcn_box *box, uint32_t class_number);
void vcni_queue_removal(vcni_bodies *bodies, uint32_t slot);

// One job's share of the words: those from `begin` to `end`.
typedef void vcni_words_fn(void *context, size_t job, size_t begin, size_t end);

// Shares the words among jobs so that each gets about as many of those in the set `words`, which is the
// queued or the dirty ones. Returns the number of jobs.
size_t vcni_share_words(const vcni_bodies *bodies, const uint64_t *words, const vcn_tasks *tasks,
                        vcni_words_fn *work, void *context);

// While exchanged, the columns and VCNI_STATIC describe the live bodies, and the queued columns hold what the
// moved and refiltered ones had before. The boxes from before stay there until the bodies move again.
void vcni_queue_exchange(vcni_bodies *bodies, const vcn_tasks *tasks);

// Whether the exchange leaves the boxes from before in the queued column for the bodies that did not move,
// too.
static inline bool vcni_queue_keeps_all_boxes(const vcni_bodies *bodies) {
    return bodies->queued_move_count > bodies->used_count / 3;
}

// Empties an exchanged queue: the live bodies become the visible ones.
void vcni_queue_commit(vcni_bodies *bodies);

// After the commit of an update: the visible bodies become the settled ones, and nothing counts as changed.
void vcni_queue_settle(vcni_bodies *bodies);

#endif
