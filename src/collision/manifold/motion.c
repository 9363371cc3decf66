// Bounds a shape by a ball, and tells from that how far it is from a mesh.
#include "collision/manifold/motion.h"

#include <float.h>

#include "base/numbers.h"
#include "collision/compound/compound.h"
#include "collision/shape/shape.h"
#include "mesh/query/nearest.h"

const vcni_motion vcni_no_motion = {.cosine = 1, .radius = FLT_MAX};
const vcni_motion vcni_unknown_motion = {.cosine = 1, .radius = FLT_MAX, .error = INFINITY};

static double shear_of(vcni_vec x, vcni_vec y, vcni_vec z) {
    return fabs(vcni_dot(x, y)) + fabs(vcni_dot(y, z)) + fabs(vcni_dot(z, x));
}

// The most by which a matrix with these rows or columns lengthens a vector.
static double stretch_of(const vcni_vec vectors[3]) {
    vcni_vec x = vectors[0], y = vectors[1], z = vectors[2];
    return sqrt(vcni_greater(vcni_greater(vcni_dot(x, x), vcni_dot(y, y)), vcni_dot(z, z)) +
                shear_of(x, y, z));
}

vcni_bounding_ball vcni_ball_around(const vcni_packed_shape *shape) {
    const vcni_polytope *hull = vcni_envelope_of(shape);
    const float *half = hull ? hull->half_size : shape->half_size;
    vcni_vec middle = hull ? vcni_vec_of(hull->center) : (vcni_vec){0, 0, 0}, axes[3], arms[3];
    for (int axis = 0; axis < 3; axis++) {
        axes[axis] = vcni_transform_column(&shape->transform, axis);
        arms[axis] = vcni_times(axes[axis], shape->kind == VCN_SHAPE_BALL ? 0 : half[axis]);
    }
    double stretch = stretch_of(axes);
    double core = sqrt(vcni_dot(arms[0], arms[0]) + vcni_dot(arms[1], arms[1]) + vcni_dot(arms[2], arms[2]) +
                       2 * shear_of(arms[0], arms[1], arms[2]));
    if (hull)
        core = vcni_lesser(core, (hull->reach + vcni_size(middle)) * stretch);
    return (vcni_bounding_ball){vcni_transform_point(&shape->transform, middle),
                                (core + shape->radius * stretch) * (1 + 0x1p-20) +
                                    0x1p-22 * vcni_size(middle) * stretch};
}

float vcni_clearance(const vcni_packed_shape *shape, const vcni_packed_shape *mesh, float margin) {
    vcni_bounding_ball ball = vcni_ball_around(shape);
    vcni_inverse inverse = vcni_transform_invert(&mesh->transform);
    vcni_vec offset = vcni_sub(ball.center, vcni_transform_column(&mesh->transform, 3));
    vcni_vec center = vcni_inverse_apply(&inverse, offset);
    double shrink = stretch_of(inverse.rows);
    double least = (ball.radius + margin + 0x1p-20 * (vcni_size(offset) + vcni_size(ball.center))) * shrink;
    if (!(vcni_size(center) + least <= VCN_MAX_COORDINATE))
        return 0;
    float point[3];
    vcni_vec_store(point, center);
    float distance = vcni_mesh_distance_beyond(vcni_packed_mesh(mesh), point, (float)least);
    double clearance = (distance * (1 - 0x1p-10) - least) / shrink;
    return clearance > FLT_MIN ? (float)vcni_lesser(clearance, VCN_MAX_COORDINATE) : 0;
}
