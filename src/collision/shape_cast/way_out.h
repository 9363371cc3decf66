// The way out for a shape that starts inside its targets.
#ifndef VICINAL_COLLISION_SHAPE_CAST_WAY_OUT_H
#define VICINAL_COLLISION_SHAPE_CAST_WAY_OUT_H

#include "collision/shape_cast/piece.h"
#include "collision/targets.h"

typedef struct vcni_way_out {
    vcni_vec normal;
    double depth;
} vcni_way_out;

// Given the shortest way out of the deepest piece, returns it or, if it only crosses a seam, a better one.
vcni_way_out vcni_find_way_out(const vcni_move *move, const vcni_targets *targets, const vcni_piece *piece,
                               vcni_way_out shortest);

#endif
