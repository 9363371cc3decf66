// The closed forms for a plane, to which the general calls of this folder hand a VCNI_CORE_HALF_SPACE.
#ifndef VICINAL_COLLISION_CONVEX_HALF_SPACE_H
#define VICINAL_COLLISION_CONVEX_HALF_SPACE_H

#include "collision/convex/mesh_walk.h"

static inline vcni_vec vcni_half_space_normal(const vcni_convex *space) {
    return space->vectors[0];
}

// Negative inside.
static inline double vcni_height_above(const vcni_convex *space, vcni_vec point) {
    return vcni_dot(vcni_sub(point, space->origin), vcni_half_space_normal(space));
}

// The origin along the normal, and in any other direction a point far beyond every shape.
vcni_vec vcni_half_space_support(const vcni_convex *space, vcni_vec direction);

// As `vcni_convex_gap`, or without `wants_depth` as `vcni_convex_distance`. If `other` is a half-space too,
// and no move parts them, the distance is minus infinity.
vcni_gap vcni_half_space_gap(const vcni_convex *other, const vcni_convex *space, bool wants_depth);

// As `vcni_convex_cast_ray`. There is one hit at most.
size_t vcni_half_space_cast_ray(const vcni_convex *space, const vcn_ray *ray, vcn_surface_hit *hit);

// As `vcni_convex_nearest`.
vcn_surface_hit vcni_half_space_nearest(const vcni_convex *space, const float point[3]);

// As `vcni_walk_near_convex`.
void vcni_walk_near_half_space(const vcni_convex *space, const vcn_shape *mesh, vcni_convex_walk *walk);

#endif
