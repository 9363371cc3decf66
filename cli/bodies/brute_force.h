// Finds pairs and events by testing every box against every other, to check a world against.
#ifndef CLI_BODIES_BRUTE_FORCE_H
#define CLI_BODIES_BRUTE_FORCE_H

#include "bodies/pair_list.h"

/// Starts as all zeros.
typedef struct brute_force {
    pair_list pairs, previous_pairs;
} brute_force;

void brute_force_release(brute_force *checker);

/// Box i has id i.
void brute_force_update(brute_force *checker, const vcn_box *boxes, size_t count);

/// Whether the world's pairs, and those that began and ended, are exactly the same.
bool brute_force_agrees(const brute_force *checker, const vcn_world *world);

#endif
