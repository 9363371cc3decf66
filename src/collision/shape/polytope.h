// A hull in the form that manifolds need: its corners, facets and edges laid out for vectors, and its faces
// as polygons. A facet is flat to the rounding of `float`; a face is one facet or several that are nearly so.
#ifndef VICINAL_COLLISION_SHAPE_POLYTOPE_H
#define VICINAL_COLLISION_SHAPE_POLYTOPE_H

#include <stdint.h>

// A face with more corners is cut down to this many.
enum { VCNI_FACE_CORNERS = 32 };

// Convex, and counter-clockwise from outside. The one face of a point or a segment has one or two corners.
typedef struct vcni_face {
    uint32_t first, count; // In `face_corners`.
    float thickness;       // No corner of its facets is farther from the plane of the polygon.
} vcni_face;

// Above this many corners, a polytope has no `corner_lanes` and no edges, and its faces serve as its facets.
enum { VCNI_POLYTOPE_CORNERS = 256 };

// Where two facets meet.
typedef struct vcni_edge {
    float start[3], along[3]; // It ends at their sum.
    float inwards[2][3];      // Into each facet, about as long as the polytope. Zeros for a segment.
} vcni_edge;

typedef struct vcni_polytope {
    uint32_t corner_count, face_count;
    const float (*corners)[3];

    // By block, then axis. Spare lanes repeat the first corner.
    const float (*corner_lanes)[3][8];

    const vcni_face *faces;
    const uint32_t *face_corners;

    // A flat polytope has a facet on each side; a point or a segment has none.
    uint32_t facet_count, edge_count;
    const float (
        *facet_lanes)[4][8]; // By block: the unit normal, then the offset. Spare lanes repeat the first.
    const uint32_t *facet_faces;
    float facet_slop; // A point of a facet is no farther than this from its plane.

    const vcni_edge *edges;
    const uint32_t *edge_ends; // For each end, the bit of its number modulo 32. Zeros fill the last block.

    float center[3]; // Of its bounds.
    float half_size[3];
    float reach; // No corner is farther from the origin.
} vcni_polytope;

// From -1 to 1 on each axis; and the triangle of the origin, (1, 0, 0) and (0, 1, 0).
extern const vcni_polytope vcni_unit_cube, vcni_unit_triangle;

#endif
