// The manifold of a shape on a plane. There is one at most, along the plane's normal.
#ifndef VICINAL_COLLISION_MANIFOLD_PLANE_H
#define VICINAL_COLLISION_MANIFOLD_PLANE_H

#include "collision/convex/convex.h"
#include "collision/manifold/collide.h"
#include "collision/shape/plane.h"

// One is a plane, and the other convex.
void vcni_collide_plane(const vcni_collider *collider, const vcni_packed_shape *first,
                        const vcni_packed_shape *second, vcni_collision *result);

// Two convex shapes, or one and a plane.
static inline void vcni_collide_solids(const vcni_collider *collider, const vcni_packed_shape *first,
                                       const vcni_packed_shape *second, vcni_collision *result) {
    if (vcni_is_plane(first->kind) || vcni_is_plane(second->kind))
        vcni_collide_plane(collider, first, second, result);
    else
        vcni_collide_convex(collider, &first, &second, 1, result);
}

// What `vcni_collide_mesh` does if either shape is a plane.
void vcni_collide_plane_as_ground(const vcni_collider *collider, const vcni_packed_shape *shape,
                                  const vcni_packed_shape *target, vcni_ground_collision *result);

// The part of a half-space under `convex`, as a box that reaches well past a shape of about that half width.
vcni_convex vcni_box_under(const vcni_convex *space, const vcni_convex *convex, double size);

#endif
