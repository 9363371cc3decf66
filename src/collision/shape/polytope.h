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

typedef struct vcni_polytope {
    uint32_t corner_count, face_count;
    const float (*corners)[3];

    // By block, then axis. Spare lanes repeat the first corner.
    const float (*corner_lanes)[3][8];

    const vcni_face *faces;
    const uint32_t *face_corners;

    float center[3]; // Of its bounds.
    float half_size[3];
    float reach; // No corner is farther from the origin.
} vcni_polytope;

#endif
