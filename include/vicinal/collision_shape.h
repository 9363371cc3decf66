// Shapes in their places: balls, capsules, boxes, cylinders, cones, convex hulls, planes and triangle meshes.
// Heightfields, compounds and chains have headers of their own.
//
// A shape is a plain value. The convex kinds and planes are solid, and a mesh is only its surface.
#ifndef VICINAL_COLLISION_SHAPE_H
#define VICINAL_COLLISION_SHAPE_H

#include <vicinal/mesh.h>

/// The most points that a hull is made from.
#define VCN_HULL_MAX_POINTS 10000000

/// The most that `max_corners` may be.
#define VCN_HULL_MAX_KEPT_CORNERS 1024

// Lets a program in strict C99 have a member with no name.
#ifdef __GNUC__
#define VCN_UNNAMED __extension__
#else
#define VCN_UNNAMED
#endif

#ifdef __cplusplus
extern "C" {
#endif

/// The convex hull of some points. Any number of shapes and threads may share one.
typedef struct vcn_hull vcn_hull;

typedef struct vcn_hull_options {
    const vcn_allocator *allocator; ///< NULL: the C library's. The struct is copied.
    uint64_t reserved[4];

    /// 0 keeps all corners. Else from 4 to VCN_HULL_MAX_KEPT_CORNERS: a hull with more keeps that many, each
    /// the farthest from the hull of those before it. It then lies within the full hull.
    uint64_t max_corners;
} vcn_hull_options;

/// Takes one or more points, as `vcn_mesh_data` takes positions. They may repeat, or lie in a plane or a
/// line.
VCN_API vcn_status vcn_hull_create(const float *positions, size_t stride, size_t count,
                                   const vcn_hull_options *options, vcn_hull **hull, vcn_error *error);

/// Accepts NULL.
VCN_API void vcn_hull_destroy(vcn_hull *hull);

/// The hull's corners, and triangles that cover its surface, for drawing. A hull that is a point or a line
/// has no triangles. Valid until the hull is destroyed.
VCN_API vcn_mesh_data vcn_hull_get_data(const vcn_hull *hull);

/// How far the farthest of its points lies outside the hull, rounded up: 0 unless `max_corners` left some
/// out. A shape with this for its `radius` holds them all.
VCN_API float vcn_hull_deviation(const vcn_hull *hull);

typedef enum vcn_shape_kind {
    VCN_SHAPE_BALL = 0,
    VCN_SHAPE_CAPSULE,
    VCN_SHAPE_BOX,
    VCN_SHAPE_HULL,
    VCN_SHAPE_MESH,
    VCN_SHAPE_CYLINDER,
    VCN_SHAPE_CONE,
    VCN_SHAPE_PLANE,
    VCN_SHAPE_HEIGHTFIELD,
    VCN_SHAPE_COMPOUND,
    VCN_SHAPE_CHAIN
} vcn_shape_kind;

typedef struct vcn_heightfield vcn_heightfield;
typedef struct vcn_compound vcn_compound;
typedef struct vcn_chain vcn_chain;

/// Fill it with one of the functions below. What it points to is not copied, and must outlive the shape's
/// use.
///
/// The transform may mirror, and may scale or shear a shape that has no radius. One with a radius must be
/// scaled evenly, to within a thousandth. A mirrored mesh keeps its front. A transform that flattens space, a
/// negative size, NaN, and a shape that reaches beyond VCN_MAX_COORDINATE are VCN_ERROR_GEOMETRY in any call.
typedef struct vcn_shape {
    vcn_shape_kind kind;
    float radius; ///< Of a ball or capsule. Any other convex kind grows by it, with rounded edges. Else 0.

    /// From the centre to a corner of a box, or of the box around a cylinder or cone; or to one end of a
    /// capsule's axis.
    float half_size[3];
    vcn_transform transform;
    const vcn_hull *hull;
    const vcn_mesh *mesh;
    VCN_UNNAMED union {
        uint64_t unused; ///< 0 for the kinds that use none of these.
        const vcn_heightfield *heightfield;
        const vcn_compound *compound;
        const vcn_chain *chain;
    };
    uint64_t reserved[1];
} vcn_shape;

#undef VCN_UNNAMED

// These check nothing; the call that gets the shape does. A NULL `transform` is the identity.

/// The centre of a ball or capsule becomes its transform's position.
VCN_API vcn_shape vcn_shape_ball(const float center[3], float radius);

/// All points within `radius` of the segment from `center - half_axis` to `center + half_axis`.
VCN_API vcn_shape vcn_shape_capsule(const float center[3], const float half_axis[3], float radius);

/// The box from `-half_size` to `half_size`, before the transform.
VCN_API vcn_shape vcn_shape_box(const float half_size[3], const vcn_transform *transform);

/// A box along the axes, whose centre becomes its transform's position. That and the half size are rounded to
/// `float`, so a face may move by a rounding.
VCN_API vcn_shape vcn_shape_from_box(const vcn_box *box);

/// A round cylinder along y, from `-half_height` to `half_height`, before the transform. The disc's radius
/// goes into `half_size[0]` and `half_size[2]`; the field `radius` rounds the rims.
VCN_API vcn_shape vcn_shape_cylinder(float half_height, float disc_radius, const vcn_transform *transform);

/// Likewise a cone, with its base at `-half_height` and its tip at `half_height`. Its centre of mass is
/// not its origin, but at `-half_height / 2`.
VCN_API vcn_shape vcn_shape_cone(float half_height, float disc_radius, const vcn_transform *transform);

/// The solid half-space y <= 0, before the transform. It has no end, so its bounds are VCN_MAX_COORDINATE on
/// all sides, but for one that its normal points straight at.
VCN_API vcn_shape vcn_shape_plane(const vcn_transform *transform);

/// The plane through `point` whose solid lies behind `normal`, which may have any length but 0. With a
/// normal in z = 0 it is a half-plane for 2D shapes. The point and the normal become its transform, so a new
/// transform replaces both: to move the plane, take the transform of another one.
VCN_API vcn_shape vcn_shape_plane_through(const float point[3], const float normal[3]);

VCN_API vcn_shape vcn_shape_hull(const vcn_hull *hull, const vcn_transform *transform);
VCN_API vcn_shape vcn_shape_mesh(const vcn_mesh *mesh, const vcn_transform *transform);

/// Says in `error` why a shape is refused, which the single queries do not.
VCN_API vcn_status vcn_shape_check(const vcn_shape *shape, vcn_error *error);

/// A box around the shape, rounded outwards. That of a turned hull or mesh is not the smallest. An empty mesh
/// gives the point that it is placed at.
VCN_API vcn_status vcn_shape_bounds(const vcn_shape *shape, vcn_box *bounds);

#ifdef __cplusplus
}
#endif

#endif
