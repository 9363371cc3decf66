// Makes and bounds a plane.
#include "collision/shape/plane.h"

#include "base/float_guard.h"
#include "collision/shape/kind.h"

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
