// A simulation that can be wound back: it keeps the user's input, and now and then a copy of the whole state.
#ifndef WEB_TIMELINE_H
#define WEB_TIMELINE_H

#include "solver/solver.h"

enum { STEPS_PER_COPY = 30, COPY_COUNT = 21, KEPT_STEPS = STEPS_PER_COPY * COPY_COUNT };

/// What the user does in one step: pull a body to a point.
typedef struct pull {
    uint32_t body; ///< VCN_NO_ID for none.
    vec target;
} pull;

typedef struct timeline {
    simulation now, copies[COPY_COUNT]; ///< Of a copy, only the scene and the bodies are used.
    pull pulls[KEPT_STEPS];             ///< These are rings, by step.
    uint64_t hashes[KEPT_STEPS];
    uint32_t step, first_step, last_step;
    uint64_t hash; ///< Of the scene now.
} timeline;

/// Takes over a simulation that has all its bodies. `line` is all zeros, or was started before.
void timeline_start(timeline *line, simulation sim);

/// Plays on as it went before. A pull, or the end of what is known, begins a new future.
void timeline_advance(timeline *line, pull input);

/// To a step from `first_step` to `last_step`.
void timeline_seek(timeline *line, uint32_t step);

/// Of the scene when it first came to this step.
uint64_t timeline_first_hash(const timeline *line);

#endif
