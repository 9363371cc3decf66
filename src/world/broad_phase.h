// The broad phase of a world that is too large to test all its pairs.
//
// It has two ways to an update. One searches everything anew and compares the pairs with the last update's,
// which suits frames in which most bodies move fast. The other steps the pair store, and costs what
// changed. Everything here is derived from the bodies and the lists, so a failure simply discards it.
#ifndef VICINAL_WORLD_BROAD_PHASE_H
#define VICINAL_WORLD_BROAD_PHASE_H

#include "world/pairs/lists.h"
#include "world/store/store.h"
#include "world/strategy.h"
#include "world/trees/forest.h"

typedef struct vcni_broad_phase {
    vcni_settings *settings;
    vcni_bodies *bodies;
    vcni_lists *lists;

    vcni_proxies proxies;
    vcni_store store;
    vcni_strategy strategy;
    vcni_forest forest;
    bool has_static_boxes; // The proxies' fat boxes include those of the static bodies, also without a store.

    vcni_approach approach; // Of the last search of everything.
    bool has_idle_memory;   // Some has just fallen idle, as only another approach needs it.

    // After an update that retested, the pairs as joined slots.
    bool has_unsorted;
    vcni_u64_array unsorted;

    // Scratch for one update.
    vcni_census census, shares[VCNI_MAX_JOBS];
    vcni_move_array moves;
    vcni_u32_array renewed, reviewed, changed; // Bodies whose candidates go, are checked, and are tested.
    vcni_u32_array flips;                      // Slots in the store that began or ended.
    vcni_u64_array keys;
    vcni_search search;
    vcni_events event_parts[VCNI_MAX_JOBS];
} vcni_broad_phase;

// broad_phase.c

// It has no trees until the first flush or update. NULL if memory ran out.
vcni_broad_phase *vcni_broad_phase_create(vcni_settings *settings, vcni_bodies *bodies, vcni_lists *lists);

// Accepts NULL. The view must be written first, unless the lists go too.
void vcni_broad_phase_destroy(vcni_broad_phase *broad);

// These two take an exchanged queue, and commit it if they succeed.
vcn_status vcni_broad_phase_update(vcni_broad_phase *broad);
vcn_status vcni_broad_phase_flush(vcni_broad_phase *broad);

// Goes with `vcni_queue_settle`, before it: no body is a moved proxy any more.
void vcni_broad_phase_settle(vcni_broad_phase *broad);

// The upkeep of an update that changed nothing.
void vcni_broad_phase_idle(vcni_broad_phase *broad);

// Publishes the lists, after a search for pairs. The view must be written.
vcn_status vcni_sort_and_compare(vcni_broad_phase *broad);

// Writes the list of all pairs, unless that is done. Any number of threads may call it at once.
void vcni_broad_phase_write_view(const vcni_broad_phase *broad);

// The first gives back the memory that only other approaches need, and the second all that it can.
void vcni_broad_phase_free_idle(vcni_broad_phase *broad);
void vcni_broad_phase_trim(vcni_broad_phase *broad);

bool vcni_broad_phase_reserve_copy(vcni_broad_phase *broad, const vcni_broad_phase *source);
void vcni_broad_phase_copy(vcni_broad_phase *broad, const vcni_broad_phase *source);

// survey.c

// Sorts the queued bodies into those that stay within their slack, those that stay within their fat boxes,
// and moved proxies. Takes the census, for an update also of the bodies that a flush has applied.
void vcni_survey(vcni_broad_phase *broad, bool is_update);

// Lists in `moves` the escaped bodies, with their exact boxes. False if memory ran out.
bool vcni_list_escapes(vcni_broad_phase *broad, bool is_update, bool only_static);

// Lists in `moves` the moved proxies, with new fat boxes, and fills `renewed` and `reviewed`; with
// `lists_changed` also `changed`. False if memory ran out.
bool vcni_list_moved_proxies(vcni_broad_phase *broad, const vcni_fat_rule *rule, bool lists_changed);

// Gives every dynamic body its box for a new store. Those that are fat keep theirs.
void vcni_fatten_all(vcni_broad_phase *broad, const vcni_fat_rule *rule);

// retest.c

// Whether the boxes and the lists from before allow the call below.
bool vcni_can_retest(const vcni_broad_phase *broad);

// Publishes the events, after a search for all overlaps. The view must be written, unless there is
// `unsorted`.
vcn_status vcni_retest(vcni_broad_phase *broad);

// Moves the pairs from the store to `unsorted`, if there is memory for that.
void vcni_unsort_store(vcni_broad_phase *broad);

// Writes the key of each pair in `unsorted`.
void vcni_list_unsorted(const vcni_broad_phase *broad, vcni_key_format format, uint64_t *keys);

// store/step.c

// Takes the candidates that the search found into an empty store, and publishes the lists: by
// `vcni_retest` if it `retests`, else by `vcni_sort_and_compare`.
vcn_status vcni_store_fill(vcni_broad_phase *broad, bool retests);

// With the moved proxies listed and in their trees: brings the candidates up to date. May
// be called again after a setback.
vcn_status vcni_store_find_candidates(vcni_broad_phase *broad, size_t limit, size_t most_rejected);

// Tests the watched candidates, or with `of_changed` those of the changed bodies, and publishes the events.
vcn_status vcni_store_step(vcni_broad_phase *broad, bool of_changed);

// store/narrow_phase.c

// Turns `flips` from the candidates that began or ceased to overlap into the pairs that began or ended.
vcn_status vcni_store_ask_narrow_phase(vcni_broad_phase *broad);

#endif
