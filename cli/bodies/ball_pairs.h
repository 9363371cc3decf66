// The exact pairs and events of balls that have no groups, layers or static ones, by the library's neighbour
// list.
#ifndef CLI_BODIES_BALL_PAIRS_H
#define CLI_BODIES_BALL_PAIRS_H

#include "bodies/body.h"

#include <vicinal/world.h>

typedef struct ball_pairs ball_pairs;

/// One frame's balls.
typedef struct ball_frame {
    const exact_ball *balls; ///< By id.
    const uint32_t *ids;     ///< Of those that exist, in any order.
    size_t count;
    double scale; ///< A power of two that brings most of the scene near 1.
} ball_frame;

/// An update fails with VCN_ERROR_LIMIT if more than `max_candidates` pairs touch or very nearly do.
ball_pairs *ball_pairs_create(size_t max_candidates, const vcn_tasks *tasks);

/// Accepts NULL.
void ball_pairs_destroy(ball_pairs *search);

vcn_status ball_pairs_update(ball_pairs *search, const ball_frame *frame, vcn_error *error);

/// Sorted, and valid until the next update.
vcn_pairs ball_pairs_all(const ball_pairs *search);

/// The pairs that began, or else those that ended. Sorted, and valid until the next call.
vcn_pairs ball_pairs_changed(ball_pairs *search, bool began);

#endif
