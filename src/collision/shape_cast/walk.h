// Finds the pieces of the targets that a move may come within its skin of.
#ifndef VICINAL_COLLISION_SHAPE_CAST_WALK_H
#define VICINAL_COLLISION_SHAPE_CAST_WALK_H

#include "collision/shape_cast/piece.h"
#include "collision/targets.h"

typedef struct vcni_piece_walk {
    const vcni_move *move;
    double limit; // Of t, at most 1. `meet` may lower it.

    // Of the pieces that the filter accepts, gets once each that is reached by the limit, and some others.
    void (*meet)(struct vcni_piece_walk *walk, const vcni_piece *piece);
} vcni_piece_walk;

void vcni_walk_pieces(const vcni_targets *targets, vcni_piece_walk *walk);

// The largest magnitude on each axis of a convex shape's points and of its origin.
vcni_vec vcni_convex_magnitudes(const vcni_convex *convex);

#endif
