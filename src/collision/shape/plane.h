// The kind of a plane, and its normal as placed.
#ifndef VICINAL_COLLISION_SHAPE_PLANE_H
#define VICINAL_COLLISION_SHAPE_PLANE_H

#include "collision/shape/kind.h"
#include "geometry/transform.h"

extern const vcni_kind_functions vcni_plane_functions;

static inline bool vcni_is_plane(vcn_shape_kind kind) {
    return kind == VCN_SHAPE_PLANE;
}

// Of length 1, out of the solid. Under shear it is not where the y axis goes.
static inline vcni_vec vcni_plane_normal(const vcn_transform *transform) {
    vcni_vec normal = vcni_cross(vcni_transform_column(transform, 2), vcni_transform_column(transform, 0));
    // Dividing each part makes a normal along an axis exact.
    double length = copysign(vcni_length(normal), vcni_dot(normal, vcni_transform_column(transform, 1)));
    return (vcni_vec){normal.x / length + 0.0, normal.y / length + 0.0, normal.z / length + 0.0};
}

#endif
