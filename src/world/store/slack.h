// Slack spares the tests of bodies that rest or tremble.
//
// A calm body has a reference box and a slack: while no side is farther than that from the reference, it
// stays inside its fat box, and a move costs just that comparison. A body at rest is its own reference, and
// any move wakes it. A body that is not calm is active.
//
// A candidate is watched, and so tested in every frame, unless both its bodies are calm and their references
// are farther from just touching than their two slacks together. So results stay exact.
#ifndef VICINAL_WORLD_STORE_SLACK_H
#define VICINAL_WORLD_STORE_SLACK_H

#include "world/store/fat.h"
#include "world/store/store.h"
#include "world/trees/forest.h"

// Cover the roundings of a few differences and products, each of 2^-24, on the side of less slack.
#define VCNI_ROUND_DOWN (1 - 0x1p-21F)
#define VCNI_ROUND_UP (1 + 0x1p-21F)

// After an update, before it settles: calms some of the bodies that barely move, and takes the fat boxes from
// some that rest. Each `tick` looks at others. The work is a small share of that for `changed_count` bodies.
void vcni_calm_bodies(vcni_store *store, vcni_forest *forest, const vcni_fat_rule *rule, size_t tick,
                      size_t changed_count);

#endif
