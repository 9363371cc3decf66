// The moments of a region up to the second, from which its mass, centre and inertia follow.
#ifndef VICINAL_COLLISION_MASS_MOMENTS_H
#define VICINAL_COLLISION_MASS_MOMENTS_H

#include <vicinal/collision_mass.h>

#include "geometry/vector.h"

#define VCNI_HALF_TURN 3.14159265358979323846

// The integrals of 1, p and p p^T, with p counted from `origin`. That lies near the region, so that a far-off
// place costs no digits.
typedef struct vcni_mass_moments {
    vcni_vec origin;
    double measure; // The volume, or in the plane the area.
    vcni_vec first;
    vcni_vec second[3];
} vcni_mass_moments;

// Adds `weight` times the mean of a b^T and b a^T to the second moments.
static inline void vcni_add_product(vcni_mass_moments *sum, double weight, vcni_vec a, vcni_vec b) {
    const vcni_vec rows[3] = {vcni_add(vcni_times(a, b.x), vcni_times(b, a.x)),
                              vcni_add(vcni_times(a, b.y), vcni_times(b, a.y)),
                              vcni_add(vcni_times(a, b.z), vcni_times(b, a.z))};
    for (int axis = 0; axis < 3; axis++)
        sum->second[axis] = vcni_add(sum->second[axis], vcni_times(rows[axis], weight / 2));
}

// moments.c

// Adds a region whose moments about `at` are `measure` and `first`, all but its own second moments.
void vcni_add_region_at(vcni_mass_moments *sum, vcni_vec at, double measure, vcni_vec first);

void vcni_add_moments(vcni_mass_moments *sum, const vcni_mass_moments *part);

// The same region, counted from its centre. Its measure is above 0.
vcni_mass_moments vcni_center_moments(const vcni_mass_moments *moments);

// Of a solid.
vcni_mass_moments vcni_place_moments(const vcni_mass_moments *moments, const vcn_transform *transform);

// As `atan2`, with the same bits everywhere. 0 for two zeros.
double vcni_angle_of(double y, double x);

// principal_axes.c: sets them from `inertia`.
void vcni_find_principal_axes(vcn_mass_properties *properties);

// The rest give a shape's moments before its transform, with its radius.

// revolved.c
vcni_mass_moments vcni_capsule_moments(vcni_vec center, vcni_vec half_axis, double radius);
vcni_mass_moments vcni_cylinder_moments(const vcn_shape *shape);
vcni_mass_moments vcni_cone_moments(const vcn_shape *shape);

// polyhedra.c
vcni_mass_moments vcni_box_moments(const vcn_shape *shape);
vcni_mass_moments vcni_hull_moments(const vcn_shape *shape);
vcni_mass_moments vcni_mesh_moments(const vcn_shape *shape); // Negative if its fronts face inwards.

// outline.c: of what a ball, capsule, box or hull covers when seen along z, after its transform.
vcni_mass_moments vcni_outline_moments(const vcn_shape *shape);

#endif
