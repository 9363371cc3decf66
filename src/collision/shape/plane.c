// Makes and bounds a plane.
#include "collision/shape/plane.h"

#include "base/float_guard.h"
#include "bvh/inputs.h"

vcn_shape vcn_shape_plane_through(const float point[3], const float normal[3]) {
    VCNI_GUARD_FLOATS(vcn_shape, vcn_shape_plane_through(point, normal));
    vcni_vec up = normal ? vcni_unit(vcni_vec_of(normal)) : (vcni_vec){0, 1, 0};
    // A normal in z = 0 leaves the z axis where it is, as a 2D transform does.
    vcni_vec sideways = up.x == 0 && up.y == 0 ? (vcni_vec){1, 0, 0} : vcni_unit((vcni_vec){up.y, -up.x, 0});
    vcni_vec ahead = vcni_cross(sideways, up);
    vcn_transform transform;
    vcni_vec_store(transform.rows[0], (vcni_vec){sideways.x, up.x, ahead.x});
    vcni_vec_store(transform.rows[1], (vcni_vec){sideways.y, up.y, ahead.y});
    vcni_vec_store(transform.rows[2], (vcni_vec){sideways.z, up.z, ahead.z});
    for (int axis = 0; axis < 3; axis++)
        transform.rows[axis][3] = point ? point[axis] : 0;
    return vcn_shape_plane(&transform);
}

static const char *fault_of(const vcn_shape *shape) {
    float position[3];
    vcni_vec_store(position, vcni_transform_column(&shape->transform, 3));
    return vcni_is_within(position, VCN_MAX_COORDINATE) ? NULL : "lies beyond VCN_MAX_COORDINATE, 1e18";
}

static vcn_box all_of_space(void) {
    const float most = VCN_MAX_COORDINATE;
    return (vcn_box){{-most, -most, -most}, {most, most, most}};
}

static vcn_box local_bounds_of(const vcn_shape *shape) {
    (void)shape;
    vcn_box bounds = all_of_space();
    bounds.max[1] = 0;
    return bounds;
}

static vcn_box bounds_of(const vcn_shape *shape) {
    vcni_vec normal = vcni_plane_normal(&shape->transform);
    const double parts[3] = {normal.x, normal.y, normal.z};
    vcn_box bounds = all_of_space();
    for (int axis = 0; axis < 3; axis++)
        if (parts[(axis + 1) % 3] == 0 && parts[(axis + 2) % 3] == 0)
            (parts[axis] > 0 ? bounds.max : bounds.min)[axis] = shape->transform.rows[axis][3];
    return bounds;
}

const vcni_kind_functions vcni_plane_functions = {
    .fault = fault_of, .local_bounds = local_bounds_of, .bounds = bounds_of};
