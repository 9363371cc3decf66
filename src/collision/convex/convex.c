// Places a convex shape, and finds its farthest corner and its width.
#include "collision/convex/convex.h"

#include "collision/convex/half_space.h"
#include "collision/shape/hull.h"
#include "collision/shape/plane.h"

vcni_convex vcni_convex_of_shape(const vcn_shape *shape) {
    const vcn_transform *transform = &shape->transform;
    vcni_convex convex = {.radius = vcni_shape_radius(shape), .origin = vcni_transform_column(transform, 3)};
    if (shape->kind == VCN_SHAPE_CAPSULE) {
        convex.core = VCNI_CORE_SEGMENT;
        convex.vectors[0] = vcni_transform_direction(transform, vcni_vec_of(shape->half_size));
        convex.vectors[1] = vcni_times(convex.vectors[0], -1);
    } else if (shape->kind == VCN_SHAPE_PLANE) {
        convex.core = VCNI_CORE_HALF_SPACE;
        convex.vectors[0] = vcni_plane_normal(transform);
    } else if (shape->kind != VCN_SHAPE_BALL) {
        const vcni_kind_functions *functions = vcni_kinds[shape->kind].functions;
        bool is_hull = shape->kind == VCN_SHAPE_HULL;
        convex.core = is_hull ? VCNI_CORE_HULL : functions->support ? VCNI_CORE_CURVED : VCNI_CORE_BOX;
        if (functions->support)
            convex.curved = functions;
        else
            convex.hull = shape->hull;
        for (int axis = 0; axis < 3; axis++)
            convex.vectors[axis] =
                vcni_times(vcni_transform_column(transform, axis), is_hull ? 1 : shape->half_size[axis]);
    }
    return convex;
}

// -1 below zero, else 1. The sign cannot be guessed, so it takes no branch.
static double side_of(double value) {
    return copysign(1, value + 0.0);
}

vcni_vec vcni_convex_support(const vcni_convex *convex, vcni_vec direction) {
    const vcni_vec *vectors = convex->vectors;
    vcni_vec along = {vcni_dot(vectors[0], direction), vcni_dot(vectors[1], direction),
                      vcni_dot(vectors[2], direction)};
    switch (convex->core) {
    case VCNI_CORE_POINT:
        break;
    case VCNI_CORE_HALF_SPACE:
        return vcni_half_space_support(convex, direction);
    case VCNI_CORE_SEGMENT:
        return vectors[along.y > along.x];
    case VCNI_CORE_TRIANGLE:
        return vectors[along.z > along.x && along.z > along.y ? 2 : along.y > along.x];
    case VCNI_CORE_BOX:
        return vcni_combine(vectors, (vcni_vec){side_of(along.x), side_of(along.y), side_of(along.z)});
    case VCNI_CORE_CURVED:
        return vcni_combine(vectors, convex->curved->support(along));
    case VCNI_CORE_HULL:
        return vcni_combine(vectors,
                            vcni_vec_of(convex->hull->corners[vcni_hull_farthest(convex->hull, along)]));
    }
    return vectors[0];
}

double vcni_convex_width(const vcni_convex *convex, vcni_vec direction) {
    vcni_vec span = vcni_sub(vcni_convex_support(convex, direction),
                             vcni_convex_support(convex, vcni_times(direction, -1)));
    return vcni_dot(span, direction) + 2 * convex->radius;
}
