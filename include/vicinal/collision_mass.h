// The mass, centre of mass and inertia of a shape that is filled evenly, as a rigid-body solver needs them.
//
// All results are of the shape as placed. For those of a body in its own frame, give the shape the transform
// that places it within the body. They are exact but for the roundings of `double`.
#ifndef VICINAL_COLLISION_MASS_H
#define VICINAL_COLLISION_MASS_H

#include <vicinal/collision_shape.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct vcn_mass_properties {
    double volume;
    double mass;
    double center[3];

    /// The inertia tensor about `center`, along the axes of the space that the shape is placed in. Times an
    /// angular velocity it gives the angular momentum, so `inertia[0][1]` is minus the integral of x y.
    double inertia[3][3];

    /// The same as three numbers, for a solver that wants a diagonal: `inertia` is R diag(principal_inertia)
    /// R^T, where R is the quaternion `principal_rotation` (x, y, z, w). They are not sorted, and R is the
    /// identity if `inertia` is diagonal already.
    double principal_inertia[3];
    double principal_rotation[4];
    uint64_t reserved[4];
} vcn_mass_properties;

/// `density` is the mass of a unit of volume: above 0, and at most FLT_MAX.
///
/// A mesh must be closed, with its fronts outwards; `vcn_mesh_repair` makes it so where it can. Checking that
/// takes scratch memory from the mesh's allocator. Nothing else allocates. Where the shells of a mesh or the
/// children of a compound overlap, each counts in full.
///
/// An open or miswound mesh, and a shape with no volume, are VCN_ERROR_GEOMETRY. A plane, heightfield or
/// chain is VCN_ERROR_ARGUMENT.
VCN_API vcn_status vcn_shape_mass(const vcn_shape *shape, double density, vcn_mass_properties *properties,
                                  vcn_error *error);

typedef struct vcn_mass_properties_2d {
    double area;
    double mass;
    double center[2];
    double inertia; ///< For turning about `center`.
    uint64_t reserved[4];
} vcn_mass_properties_2d;

/// The same for a shape in the plane: what a ball, capsule, box or hull covers when seen along z, or the sum
/// for a compound of those. So a ball is a disc. `density` is the mass of a unit of area. Allocates nothing.
///
/// A shape with no area is VCN_ERROR_GEOMETRY, and any other kind VCN_ERROR_ARGUMENT.
VCN_API vcn_status vcn_shape_mass_2d(const vcn_shape *shape, double density,
                                     vcn_mass_properties_2d *properties, vcn_error *error);

#ifdef __cplusplus
}
#endif

#endif
