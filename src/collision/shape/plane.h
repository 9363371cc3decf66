// A plane in its place.
#ifndef VICINAL_COLLISION_SHAPE_PLANE_H
#define VICINAL_COLLISION_SHAPE_PLANE_H

#include "geometry/transform.h"

typedef struct vcni_half_space {
    vcni_vec origin;
    vcni_vec normal; // Of length 1, out of the solid.
} vcni_half_space;

static inline vcni_half_space vcni_half_space_of(const vcn_transform *transform) {
    vcni_vec normal = vcni_cross(vcni_transform_column(transform, 2), vcni_transform_column(transform, 0));
    // Dividing each part makes a normal along an axis exact.
    double length = copysign(vcni_length(normal), vcni_dot(normal, vcni_transform_column(transform, 1)));
    return (vcni_half_space){vcni_transform_column(transform, 3),
                             {normal.x / length + 0.0, normal.y / length + 0.0, normal.z / length + 0.0}};
}

// Negative inside.
static inline double vcni_height_above(const vcni_half_space *space, vcni_vec point) {
    return vcni_dot(vcni_sub(point, space->origin), space->normal);
}

#endif
