// The plain shapes that go in and out of the library. All ranges are closed: shapes that touch overlap.
// For 2D, leave every z at 0: flat shapes in one plane collide within it, as collision_2d.h tells.
#ifndef VICINAL_GEOMETRY_H
#define VICINAL_GEOMETRY_H

#include <vicinal/base.h>

/// The largest magnitude of a coordinate in a mesh or a shape, or in a point that is tested against one.
#define VCN_MAX_COORDINATE 1e18F

#ifdef __cplusplus
extern "C" {
#endif

typedef struct vcn_box {
    float min[3], max[3];
} vcn_box;

typedef struct vcn_ball {
    float center[3];
    float radius;
} vcn_ball;

/// The points `origin + t * direction` for t from `min_t` to `max_t`, where 0 <= min_t <= max_t.
/// The direction may have any length, 0 too. `max_t` has no default: give INFINITY for a ray without end.
typedef struct vcn_ray {
    float origin[3];
    float direction[3];
    float min_t, max_t;
} vcn_ray;

/// A thick ray: `box` moved by `t * direction`, for t in a range like that of a ray.
typedef struct vcn_box_cast {
    vcn_box box;
    float direction[3];
    float min_t, max_t;
} vcn_box_cast;

/// Takes a point p to `rows[i][0] * p[0] + rows[i][1] * p[1] + rows[i][2] * p[2] + rows[i][3]` on axis i.
typedef struct vcn_transform {
    float rows[3][4];
} vcn_transform;

/// Scales along the axes, then turns, then moves. `rotation` is a quaternion x, y, z, w of any length but 0.
/// Each may be NULL for no change. A `rotation` of zeros gives NaN, which every call that takes it refuses.
VCN_API vcn_transform vcn_transform_make(const float position[3], const float rotation[4],
                                         const float scale[3]);

/// Applies `inner` and then `outer`, as for a part within an assembly. NULL is the identity.
VCN_API vcn_transform vcn_transform_combine(const vcn_transform *outer, const vcn_transform *inner);

#ifdef __cplusplus
}
#endif

#endif
