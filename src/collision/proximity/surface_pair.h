// The manifolds of two surfaces of triangles.
#ifndef VICINAL_COLLISION_PROXIMITY_SURFACE_PAIR_H
#define VICINAL_COLLISION_PROXIMITY_SURFACE_PAIR_H

#include "collision/manifold/collide.h"

// As `vcni_collide_mesh`, where the shape is a surface too. Its triangles are in the manifolds' `compound`.
void vcni_collide_surfaces(const vcni_collider *collider, const vcni_packed_shape *shape,
                           const vcni_packed_shape *target, vcni_ground_collision *result);

// Of a ball around it.
double vcni_surface_radius(const vcn_shape *surface);

#endif
