// The three lists that an update publishes: all pairs, those that began and those that ended.
//
// Most updates give only the events. The list of all pairs is then a view,
// for which the update reserves the room and which its first reader writes.
#ifndef VICINAL_WORLD_PAIRS_LISTS_H
#define VICINAL_WORLD_PAIRS_LISTS_H

#include "base/lazy.h"
#include "world/pairs/diff.h"

// All zeros is three empty lists.
typedef struct vcni_lists {
    size_t pair_count;
    vcni_atomic view;      // Lazy: whether `pairs` is written.
    vcni_pair_array pairs; // Until then, it is empty or holds the pairs from before `events`.
    bool is_one_behind;    // The latter.
    bool all_began;        // Then `pairs` stands for `events.began`, which saves a first frame that memory.
    bool omits_pairs;      // Some boxes may overlap and be no pair, as a narrow phase dropped them.
    vcni_events events;

    // The next lists are made here, so that a failure leaves the last ones whole.
    vcni_pair_array found;
    vcni_events next_events;
    vcni_pair_array scratch;
} vcni_lists;

static inline vcn_pairs vcni_lists_began(const vcni_lists *lists) {
    return vcni_pairs_of(lists->all_began ? &lists->pairs : &lists->events.began);
}

// Whether an update must leave the pairs of unchanged bodies as they are, rather than find them again.
static inline bool vcni_lists_carry_over(const vcni_lists *lists, const vcni_settings *settings) {
    return vcni_has_narrow_phase(settings) || lists->omits_pairs;
}

// The narrow phase's answers, a batch at a time.
enum { VCNI_NARROW_PHASE_BATCH = 8192 };
typedef struct vcni_answers {
    const bool *of_scene; // For all the pairs.
    bool of_batch[VCNI_NARROW_PHASE_BATCH];
} vcni_answers;

// Call it once in an update, with all the pairs. False if memory ran out.
bool vcni_begin_asking(vcni_answers *answers, const vcni_settings *settings, vcn_pairs pairs);

// Whether to keep each of `count` of those pairs, from position `begin` on.
const bool *vcni_ask_narrow_phase(vcni_answers *answers, const vcni_settings *settings, const vcn_pair *pairs,
                                  size_t begin, size_t count);

// Publishes the lists from `found`, which has the overlapping pairs, or at least those in which a body
// changed if the others are carried over. The view must be written. `all_changed` promises that every dynamic
// body changed, and `parts` is as for `vcni_diff`. Fails, with the lists as they were, with VCN_ERROR_MEMORY
// or VCN_ERROR_LIMIT.
vcn_status vcni_lists_publish_found(vcni_lists *lists, vcni_settings *settings, const vcni_bodies *bodies,
                                    vcni_events *parts, bool all_changed);

// For events in which all the pairs of a refiltered body ended and began: takes out those that last.
void vcni_cancel_lasting_pairs(vcni_events *events, const vcni_bodies *bodies);

// Publishes `next_events`, and puts off the view. Fails likewise.
vcn_status vcni_lists_publish_events(vcni_lists *lists, vcni_settings *settings);

// The lists of an update that changed nothing.
void vcni_lists_publish_nothing(vcni_lists *lists);

// Gives back memory. The lists move.
void vcni_lists_trim(vcni_lists *lists, vcni_memory *memory);

bool vcni_lists_reserve_copy(vcni_lists *lists, vcni_memory *memory, const vcni_lists *source);
void vcni_lists_copy(vcni_lists *lists, const vcni_lists *source);
void vcni_lists_free(vcni_lists *lists, vcni_memory *memory);

#endif
