// The convex polygon of a face, from the corners on its rim.
#ifndef VICINAL_COLLISION_SHAPE_FACE_POLYGON_H
#define VICINAL_COLLISION_SHAPE_FACE_POLYGON_H

#include <stddef.h>

#include "collision/shape/polytope.h"
#include "geometry/vector.h"

typedef struct vcni_face_polygon {
    uint32_t corners[VCNI_FACE_CORNERS];
    uint32_t count;
} vcni_face_polygon;

// The convex hull of the chosen `points`, counter-clockwise around the unit `normal`. Leaves out corners that
// stand out by less than `tolerance` and add next to no area. Reorders `chosen`, which is not empty.
vcni_face_polygon vcni_wrap_face_polygon(const float (*points)[3], uint32_t *chosen, size_t count,
                                         vcni_vec normal, double tolerance);

// Along its normal, and twice as long as its area.
vcni_vec vcni_face_polygon_area(const float (*points)[3], const vcni_face_polygon *polygon);

#endif
