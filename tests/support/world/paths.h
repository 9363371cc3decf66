// Which way a world has taken, for tests that must show that they reach it. None of these changes the world.
#ifndef TESTS_SUPPORT_WORLD_PATHS_H
#define TESTS_SUPPORT_WORLD_PATHS_H

#include <vicinal/world.h>

bool tests_all_pairs(const vcn_world *world);
bool has_pair_store(const vcn_world *world);
bool has_retested(const vcn_world *world);
bool has_unwritten_list(const vcn_world *world);
bool has_unpacked_tree(const vcn_world *world);
size_t slot_count_of(const vcn_world *world);
size_t partition_count_of(const vcn_world *world);

/// Otherwise a search gives up once filters have rejected a few overlaps for each body.
bool puts_up_with_rejections(const vcn_world *world);

/// The candidates that the store tests in each frame.
size_t watched_count_of(const vcn_world *world);

typedef enum wakefulness { BODY_ACTIVE, BODY_HAS_SLACK, BODY_AT_REST, WAKEFULNESS_COUNT } wakefulness;

wakefulness wakefulness_of(const vcn_world *world, uint32_t id);

/// The moves that threads made in a tree, the last time that they were asked to.
size_t shared_edit_count_of(const vcn_world *world);

/// Of each id in the keys by which pairs are sorted.
unsigned sorted_id_bits_of(const vcn_world *world);

#endif
