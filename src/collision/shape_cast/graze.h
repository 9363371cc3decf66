// Tells a shape with no width that slides off a rim from one that passes through a surface.
#ifndef VICINAL_COLLISION_SHAPE_CAST_GRAZE_H
#define VICINAL_COLLISION_SHAPE_CAST_GRAZE_H

#include "collision/shape_cast/walk.h"

enum { VCNI_MAX_FOOTINGS = 8 };

// The faces that a shape slides on at one moment. It is kept, since many triangles may meet at one rim.
typedef struct vcni_footing {
    const vcni_targets *targets;
    float t;
    size_t count; // May be above the room, and then no normal counts.
    vcni_vec normals[VCNI_MAX_FOOTINGS];
} vcni_footing;

static inline vcni_footing vcni_no_footing(const vcni_targets *targets) {
    return (vcni_footing){.targets = targets, .t = -1};
}

// Whether a piece that the shape touches at `t` lies wholly behind a face that the shape slides on just then.
bool vcni_grazes(vcni_footing *footing, const vcni_move *move, const vcni_piece *piece, double t);

#endif
