// Gives the same calls to the model and to several worlds with different settings, and compares them.
//
// After every change, each world must be sound and hold the model's three lists. When its allocator refused a
// request, it must hold all that it held before, and the call is made again.
#ifndef TESTS_SUPPORT_WORLD_TRIAL_H
#define TESTS_SUPPORT_WORLD_TRIAL_H

#include "support/test.h"
#include "support/world/compare.h"
#include "support/world/subject.h"

enum { TRIAL_MAX_WORLDS = 9 };

typedef enum memory_policy {
    MEMORY_RETRY,         ///< Requests are refused only where the test says so.
    MEMORY_GIVE_UP,       ///< The same, but a change that fails is dropped. For a single world.
    MEMORY_REFUSE_IN_TURN ///< Each request of each change is refused before it is granted.
} memory_policy;

typedef struct trial_options {
    uint64_t seed;
    size_t world_count;       ///< 0 for the most.
    const settings *settings; ///< One for each world; NULL for `varied_settings`.
    model_rules rules;
    memory_policy memory;
} trial_options;

typedef struct trial {
    model oracle;
    model spare_oracle;
    model_rules rules;
    rng random;
    memory_policy memory;
    bool reads_only_events; ///< After a change that succeeds, so that the list of pairs is left unwritten.
    size_t step_count;
    size_t changed_counts[CHANGE_OPTIONS + 1]; ///< The bodies that each kind of change has named.
    size_t world_count;
    subject *subjects[TRIAL_MAX_WORLDS];
    world_lists held[TRIAL_MAX_WORLDS]; ///< As read when they last changed, to show that they stay valid.
} trial;

/// NULL for the defaults.
trial *trial_create(const trial_options *options);

/// Audits first.
void trial_destroy(trial *run);

/// Any of the worlds, as they all agree.
const vcn_world *trial_world(const trial *run);

/// Makes a valid change, and returns its status. Copy and load take their content from the spare worlds.
vcn_status trial_change(trial *run, change what);

/// Makes a change that must fail and leave the worlds as they were.
void trial_refuse(trial *run, change what, vcn_status expected, size_t index);

/// Exchanges the worlds with their spares.
void trial_swap(trial *run);

/// Lets the background tasks that are held run now.
void trial_run_background(trial *run);

/// Compares everything else: the bodies, a few random queries, the hashes and the saved bytes.
void trial_audit(trial *run);

// Short forms of `trial_change` for changes that must succeed.
void trial_add(trial *run, uint32_t id, vcn_box box, const vcn_body_options *options);
void trial_move(trial *run, uint32_t id, vcn_box box);
void trial_remove(trial *run, uint32_t id);
void trial_set_options(trial *run, uint32_t id, const vcn_body_options *options);
void trial_flush(trial *run);
void trial_update(trial *run);

#endif
