// Chooses, for each update, between the pair store and a search of everything, and how fat boxes get.
//
// It compares estimated costs, from counts and a sample of the motion. It never reads a clock, so a run takes
// the same path each time.
#ifndef VICINAL_WORLD_STRATEGY_H
#define VICINAL_WORLD_STRATEGY_H

#include "world/store/fat.h"
#include "world/store/store.h"
#include "world/trees/forest.h"

// Counts of the bodies that changed. Arrays of two are for the live dynamic, then the live static ones.
typedef struct vcni_census {
    size_t changed, changed_dynamic;
    size_t escaped[2], moved_proxies[2];
    size_t renewed;
    size_t reviewed; // The other moved proxies, and the woken bodies.
    size_t fattened; // Less those that became tight, modulo the range of the type.
} vcni_census;

// A wait before trying again what just failed, in updates.
typedef struct vcni_pause {
    unsigned left;
    unsigned doublings; // Of the next pause.
    unsigned calm;      // Since the last pause ended.
} vcni_pause;

typedef enum vcni_pause_kind {
    VCNI_PAUSE_STORE,       // It overflowed.
    VCNI_PAUSE_FAT_BOXES,   // They did not pay as promised, so no estimate counts on them.
    VCNI_PAUSE_HASH,        // Its cells were too crowded or too narrow.
    VCNI_PAUSE_GROUP_SWEEP, // So that a search shows which groups crowd its cells.
    VCNI_PAUSE_PARTITIONS,  // Filters reject most overlaps, and no partition helps.
    VCNI_PAUSE_KIND_COUNT
} vcni_pause_kind;

// All zeros is the start.
typedef struct vcni_strategy {
    vcni_fat_rule rule;
    float thrift;     // From 0 towards 1, by how much the reach is cut to fit the candidates into memory.
    float step_cost;  // A running mean, over that of searching everything.
    size_t tick;      // Counts the updates.
    size_t store_age; // Updates since the store was filled.
    vcni_pause pauses[VCNI_PAUSE_KIND_COUNT];

    // About the last update, for the statistics.
    vcn_method method;
    float cell_size;
    size_t searched_count;
} vcni_strategy;

static inline bool vcni_is_paused(const vcni_strategy *strategy, vcni_pause_kind kind) {
    return strategy->pauses[kind].left > 0;
}

// What the choices are made from.
typedef struct vcni_situation {
    const vcni_forest *forest;
    const vcni_store *store;
    const vcni_census *census;
    size_t pair_count, event_count; // Of the last update,
    bool has_retested;              // which took that way.
} vcni_situation;

typedef enum vcni_approach {
    VCNI_SORT_ALL,   // Searches everything, sorts the pairs and compares them with the last list.
    VCNI_RETEST_ALL, // Searches everything, and tells the events by the boxes before and after.
    VCNI_FILL_STORE,
    VCNI_STEP_STORE
} vcni_approach;

// For an update, whose queue is exchanged and surveyed. Also sets the rule.
vcni_approach vcni_strategy_choose(vcni_strategy *strategy, const vcni_situation *now);

// Whether testing the candidates of the changed bodies beats testing all that are watched.
bool vcni_strategy_tests_changed(const vcni_situation *now);

// Whether a flush should build the dynamic trees anew rather than edit them.
bool vcni_strategy_flush_builds(const vcni_strategy *strategy, const vcni_situation *now);

bool vcni_strategy_may_hash(const vcni_strategy *strategy, const vcni_settings *settings);

// The candidates beyond which the store is a mistake.
size_t vcni_strategy_store_limit(const vcni_situation *now);

// The overlaps that filters may reject in a search for `count` bodies before it gives up.
size_t vcni_strategy_most_rejected(const vcni_strategy *strategy, size_t count, bool one_by_one);

void vcni_strategy_pause(vcni_strategy *strategy, vcni_pause_kind kind);

#endif
