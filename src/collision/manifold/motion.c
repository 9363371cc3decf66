// Finds the rigid motion between two transforms of a shape.
#include "collision/manifold/motion.h"

#include <float.h>

#include "base/numbers.h"
#include "collision/shape/shape.h"

// A motion counts as rigid if it changes no squared length by much more than this share.
static const double MAX_STRAIN = 0x1p-17;

// A turn by 75 degrees. Every reflection has a lower trace.
static const double MIN_SPIN_TRACE = -1.5;

const vcni_motion vcni_no_motion = {.radius = FLT_MAX};

// A box around the shape's core, before its transform.
typedef struct local_box {
    vcni_vec center, half_size;
} local_box;

static inline local_box local_box_of(const vcni_packed_shape *shape) {
    if (shape->kind == VCN_SHAPE_BALL)
        return (local_box){{0, 0, 0}, {0, 0, 0}};
    const float *half = shape->half_size;
    if (shape->kind == VCN_SHAPE_BOX || shape->kind == VCN_SHAPE_CAPSULE)
        return (local_box){{0, 0, 0}, {fabsf(half[0]), fabsf(half[1]), fabsf(half[2])}};
    vcn_shape whole = vcni_unpack_shape(shape);
    vcn_box bounds = vcni_shape_local_bounds(&whole);
    vcni_vec low = vcni_vec_of(bounds.min), high = vcni_vec_of(bounds.max);
    return (local_box){vcni_times(vcni_add(low, high), 0.5), vcni_times(vcni_sub(high, low), 0.5)};
}

static inline double radius_of(const vcni_vec axes[3], vcni_vec half_size, float rounding) {
    vcni_vec x = vcni_times(axes[0], half_size.x);
    vcni_vec y = vcni_times(axes[1], half_size.y);
    vcni_vec z = vcni_times(axes[2], half_size.z);
    double shear = fabs(vcni_dot(x, y)) + fabs(vcni_dot(y, z)) + fabs(vcni_dot(z, x));
    double core = sqrt(vcni_dot(x, x) + vcni_dot(y, y) + vcni_dot(z, z) + 2 * shear);
    // The scales of a rounded shape may differ by a thousandth.
    return rounding > 0 ? core + 1.002 * rounding * sqrt(vcni_dot(axes[0], axes[0])) : core;
}

static inline void load_axes(const vcn_transform *transform, vcni_vec axes[4]) {
    for (int axis = 0; axis < 4; axis++)
        axes[axis] = vcni_transform_column(transform, axis);
}

float vcni_bounding_radius(const vcni_packed_shape *shape) {
    vcni_vec axes[4];
    load_axes(&shape->transform, axes);
    return (float)radius_of(axes, local_box_of(shape).half_size, shape->radius);
}

// The change of the axes, times the inverse of the old ones.
static inline void find_spin(const vcni_vec old[3], const vcni_vec changes[3], vcni_vec spin[3]) {
    vcni_vec rows[3] = {vcni_cross(old[1], old[2]), vcni_cross(old[2], old[0]), vcni_cross(old[0], old[1])};
    double inverse = 1 / vcni_dot(old[0], rows[0]);
    spin[0] = vcni_times(vcni_combine(changes, (vcni_vec){rows[0].x, rows[1].x, rows[2].x}), inverse);
    spin[1] = vcni_times(vcni_combine(changes, (vcni_vec){rows[0].y, rows[1].y, rows[2].y}), inverse);
    spin[2] = vcni_times(vcni_combine(changes, (vcni_vec){rows[0].z, rows[1].z, rows[2].z}), inverse);
}

// How far the columns of the identity plus `spin` are from unit length and from right angles.
static inline double strain_of(const vcni_vec spin[3]) {
    double xx = fabs(2 * spin[0].x + vcni_dot(spin[0], spin[0]));
    double yy = fabs(2 * spin[1].y + vcni_dot(spin[1], spin[1]));
    double zz = fabs(2 * spin[2].z + vcni_dot(spin[2], spin[2]));
    double xy = fabs(spin[0].y + spin[1].x + vcni_dot(spin[0], spin[1]));
    double yz = fabs(spin[1].z + spin[2].y + vcni_dot(spin[1], spin[2]));
    double zx = fabs(spin[2].x + spin[0].z + vcni_dot(spin[2], spin[0]));
    return vcni_greater(vcni_greater(vcni_greater(xx, yy), vcni_greater(zz, xy)), vcni_greater(yz, zx));
}

static bool differs_only_in_transform(const vcni_packed_shape *a, const vcni_packed_shape *b) {
    const size_t start = offsetof(vcni_packed_shape, half_size);
    return memcmp((const char *)a + start, (const char *)b + start, sizeof *a - start) == 0;
}

void vcni_motion_between(const vcni_packed_shape *before, const vcni_packed_shape *after, float margin,
                         vcni_motion *motion) {
    vcni_vec old[4], changes[4], spin[3];
    load_axes(&before->transform, old);
    load_axes(&after->transform, changes);
    for (int axis = 0; axis < 4; axis++)
        changes[axis] = vcni_sub(changes[axis], old[axis]);
    find_spin(old, changes, spin);
    double strain = strain_of(spin);
    *motion = (vcni_motion){.error = INFINITY};
    if (!(strain <= MAX_STRAIN && spin[0].x + spin[1].y + spin[2].z > MIN_SPIN_TRACE))
        return;

    bool is_known = after->kind != VCN_SHAPE_MESH && differs_only_in_transform(before, after);
    local_box box = is_known ? local_box_of(after) : (local_box){{0, 0, 0}, {0, 0, 0}};
    vcni_vec center = vcni_add(old[3], vcni_combine(old, box.center));
    vcni_vec shift = vcni_add(changes[3], vcni_combine(changes, box.center));
    for (int axis = 0; axis < 3; axis++)
        vcni_vec_store(motion->spin[axis], spin[axis]);
    vcni_vec_store(motion->center, center);
    vcni_vec_store(motion->shift, shift);
    if (!is_known)
        return;
    double radius = radius_of(old, box.half_size, after->radius);
    double place = vcni_size(center) + radius;
    double turn = vcni_size(spin[0]) + vcni_size(spin[1]) + vcni_size(spin[2]);
    motion->radius = (float)radius;
    // The rounding of a carried point, that of the motion itself, and the change of gaps and radii.
    motion->error = (float)(0x1p-24 * place + 0x1p-22 * (vcni_size(shift) + turn * place) +
                            4 * strain * (radius + margin) + 4 * FLT_TRUE_MIN);
}
