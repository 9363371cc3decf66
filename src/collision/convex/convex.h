// A convex shape in its place: a polytope or a curved solid, its core, grown by a radius. A triangle of a
// mesh is one too.
#ifndef VICINAL_COLLISION_CONVEX_CONVEX_H
#define VICINAL_COLLISION_CONVEX_CONVEX_H

#include "collision/shape/shape.h"

typedef enum vcni_core {
    VCNI_CORE_POINT,
    VCNI_CORE_SEGMENT,
    VCNI_CORE_TRIANGLE,
    VCNI_CORE_BOX,
    VCNI_CORE_HULL,
    VCNI_CORE_CURVED, // Within a box, and known by the functions of its kind.

    // A plane through the origin, whose first vector is its normal.
    VCNI_CORE_HALF_SPACE
} vcni_core;

typedef struct vcni_convex {
    vcni_core core;
    double radius;
    vcni_vec origin; // All else is relative to it, so adding to it moves the shape.

    // The one, two or three corners; half of each of a box's edges; or where a hull's three axes go.
    vcni_vec vectors[3];
    union {
        const vcn_hull *hull;
        const vcni_kind_functions *curved;
    };
} vcni_convex;

// `shape` is of a convex kind, or a plane.
vcni_convex vcni_convex_of_shape(const vcn_shape *shape);

// A triangle of a mesh, placed without rounding.
static inline vcni_convex vcni_convex_of_triangle(const vcn_transform *transform,
                                                  const vcni_triangle *triangle) {
    vcni_convex convex = {.core = VCNI_CORE_TRIANGLE, .origin = vcni_transform_column(transform, 3)};
    for (int corner = 0; corner < 3; corner++)
        convex.vectors[corner] = vcni_transform_direction(transform, vcni_vec_of(triangle->corners[corner]));
    return convex;
}

// A point of the core that lies farthest along `direction`, relative to the origin.
vcni_vec vcni_convex_support(const vcni_convex *convex, vcni_vec direction);

// From side to side along a direction of length 1, radius included.
double vcni_convex_width(const vcni_convex *convex, vcni_vec direction);

// No coordinate of the core, relative to its origin, is larger.
double vcni_core_size(const vcni_convex *convex);

// How two convex shapes lie to each other, radii included.
typedef struct vcni_gap {
    double distance;    // Negative if they overlap: minus the shortest move that parts them.
    vcni_vec normal;    // Of length 1, from the second to the first.
    vcni_vec points[2]; // On each surface; the first is the second plus `distance * normal`.
} vcni_gap;

// May stop as soon as the distance is known to be above `limit`; only a lower bound above it and a normal
// that proves it are then set. What rounding in `double` cannot tell from touching is 0.
vcni_gap vcni_convex_gap(const vcni_convex *first, const vcni_convex *second, double limit);

// The same without the work of finding a depth. If the shapes overlap, the distance is 0, both points are one
// that they share, and the normal means nothing.
vcni_gap vcni_convex_distance(const vcni_convex *first, const vcni_convex *second, double limit);

#endif
