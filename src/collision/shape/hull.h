// A convex hull: its corners, and what finds the farthest of them quickly.
#ifndef VICINAL_COLLISION_SHAPE_HULL_H
#define VICINAL_COLLISION_SHAPE_HULL_H

#include <vicinal/collision_shape.h>

#include "base/memory.h"
#include "collision/shape/polytope.h"
#include "collision/shape/rim.h"
#include "geometry/vector.h"

struct vcn_hull {
    vcni_memory memory;
    vcn_box bounds;
    float (*corners)[3];
    uint32_t (*triangles)[3]; // Counter-clockwise from outside. A flat hull has both of its sides.
    size_t corner_count, triangle_count;
    float deviation;

    // Of each triangle, with any length. NULL for a hull with none, or too many for a ray to try them all.
    vcni_vec *normals;

    // Only a large hull has these. The edges of corner i lead to `neighbours[first_neighbours[i]]` and on.
    uint32_t *first_neighbours, *neighbours;
    uint32_t *starts; // The farthest corner towards each cell on the six faces of a cube.
    size_t cells_across;

    vcni_polytope polytope;
    void *polytope_block; // Holds all its arrays but the corners.
    size_t polytope_bytes;

    vcni_rim rim;
};

// Fills `polytope` from the bounds, corners and triangles. Triangle i meets triangle `adjacent[i][k]` at the
// edge that starts at its corner k. Returns false if memory runs out.
bool vcni_hull_make_polytope(vcn_hull *hull, const uint32_t (*adjacent)[3]);

static inline const vcn_hull *vcni_hull_of(const vcni_polytope *polytope) {
    return (const void *)((const char *)polytope - offsetof(vcn_hull, polytope));
}

// These two allocate and free the arrays of a large hull, whose corners and triangles are set.
bool vcni_hull_prepare_climbing(vcn_hull *hull);
void vcni_hull_release_climbing(vcn_hull *hull);

// Writes the `count` corners that matter most, from 4 to fewer than all, and how far the others are at most
// from their hull. Returns false if memory runs out.
bool vcni_hull_choose_corners(const vcn_hull *full, vcni_memory *memory, float (*corners)[3], size_t count,
                              float *deviation);

// The index of a corner that lies farthest along `direction`, to within the rounding of a dot product.
uint32_t vcni_hull_farthest(const vcn_hull *hull, vcni_vec direction);

#endif
