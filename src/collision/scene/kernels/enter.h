// Brings a cast's ray to one shape, and into the space of a mesh.
#ifndef VICINAL_COLLISION_SCENE_KERNELS_ENTER_H
#define VICINAL_COLLISION_SCENE_KERNELS_ENTER_H

#include "collision/scene/cast.h"

// Rounding a ray costs precision in proportion to its length, so it starts anew just outside the cube that
// holds the mesh, with a direction of size 1. That also brings it into the range of `float`. Returns false if
// it is then too far to the side to hit; the mesh's kernels have room for origins up to there.
VCNI_ALWAYS_INLINE bool restart_ray(vcni_cast *cast, vcni_vec local_origin, vcni_vec local_direction) {
    double origin[3] = {local_origin.x, local_origin.y, local_origin.z};
    double direction[3] = {local_direction.x, local_direction.y, local_direction.z};
    size_t main_axis = fabs(direction[1]) > fabs(direction[0]);
    main_axis += (2 - main_axis) * (fabs(direction[2]) > fabs(direction[main_axis]));
    double extent = cast->mesh->extent;
    double sign = copysign(1, direction[main_axis]);
    double ahead = origin[main_axis] * sign;
    double restart = ahead > -1.25 * extent ? ahead : -1.25 * extent;
    cast->speed = fabs(direction[main_axis]);
    cast->pace = 1 / cast->speed;
    cast->start = (restart - ahead) * cast->pace;
    vcn_ray *ray = &cast->local_ray;
    for (int axis = 0; axis < 3; axis++) {
        ray->origin[axis] = (float)(origin[axis] + direction[axis] * cast->start);
        ray->direction[axis] = (float)(direction[axis] * cast->pace);
    }
    ray->origin[main_axis] = (float)(restart * sign);
    double skipped = cast->ray->min_t * (1 - 0x1p-22) - FLT_TRUE_MIN - cast->start;
    ray->min_t = skipped > 0 ? vcni_min((float)(skipped * cast->speed), FLT_MAX) : 0;
    return vcni_is_within(ray->origin, 3.5F * cast->mesh->extent);
}

// Whether the ray's line comes within rounding of the mesh's own box. Around a turned mesh, the world's box
// lets about as many rays through again, and this turns them away without a division.
VCNI_ALWAYS_INLINE bool line_nears_mesh(const vcn_mesh *mesh, vcni_vec origin, vcni_vec direction) {
    vcni_vec low = vcni_vec_of(mesh->tree.bounds.min);
    vcni_vec high = vcni_vec_of(mesh->tree.bounds.max);
    double slack = mesh->extent * 0x1p-19 + vcni_size(origin) * 0x1p-47;
    vcni_vec size = vcni_add(vcni_sub(high, low), (vcni_vec){slack, slack, slack});
    vcni_vec moment = vcni_cross(vcni_sub(vcni_add(origin, origin), vcni_add(low, high)), direction);
    vcni_vec speeds = vcni_abs(direction);
    return (fabs(moment.x) <= size.y * speeds.z + size.z * speeds.y) &
           (fabs(moment.y) <= size.z * speeds.x + size.x * speeds.z) &
           (fabs(moment.z) <= size.x * speeds.y + size.y * speeds.x);
}

// Takes the ray into a mesh's space, as it is if `float` holds it exactly. Returns false if it cannot hit.
VCNI_ALWAYS_INLINE bool localize_ray(vcni_cast *cast, const vcn_transform *transform) {
    vcni_inverse inverse = vcni_transform_invert(transform);
    vcni_vec origin = vcni_inverse_apply(
        &inverse, vcni_sub(vcni_vec_of(cast->ray->origin), vcni_transform_column(transform, 3)));
    vcni_vec direction = vcni_inverse_apply(&inverse, vcni_vec_of(cast->ray->direction));
    if (!line_nears_mesh(cast->mesh, origin, direction))
        return false;
    vcni_prefetch(&cast->view.boxes[cast->slot]);
    if (!vcni_is_float_point(origin, VCN_MAX_COORDINATE) || !vcni_is_float_point(direction, FLT_MAX))
        return restart_ray(cast, origin, direction);
    vcni_vec_store(cast->local_ray.origin, origin);
    vcni_vec_store(cast->local_ray.direction, direction);
    cast->local_ray.min_t = cast->ray->min_t;
    cast->start = 0;
    cast->pace = cast->speed = 1;
    return true;
}

static inline bool sees_shape(const vcni_cast *cast) {
    const vcn_filter *filter = cast->query.filter;
    return vcni_filter_shows_body(filter, cast->view.world, cast->slot) &&
           (!filter->accept || filter->accept(filter->context, cast->query.index, cast->id));
}

// Returns true if the shape is a mesh which `search` must now go through.
VCNI_ALWAYS_INLINE bool enter_placed(vcni_cast *cast, const vcni_packed_shape *shape,
                                     vcni_ray_search *search) {
    if (!vcni_is_surface(shape->kind)) {
        (vcni_is_compound(shape->kind) ? vcni_cast_at_children : vcni_cast_at_convex)(cast, shape);
        return false;
    }
    cast->mesh = vcni_packed_mesh(shape);
    if (cast->mesh->flat_axes && vcni_cast_in_plane(cast, &shape->transform))
        return false;
    if (cast->mesh->triangle_count == 0 || !localize_ray(cast, &shape->transform))
        return false;
    if (cast->borders)
        cast->borders->count = 0;
    cast->local_ray.max_t = INFINITY;
    *search = (vcni_ray_search){&cast->local_ray, vcni_cast_local_max_t(cast), VCNI_NONE, cast};
    return search->max_t >= cast->local_ray.min_t;
}

// The same for the shape in `slot`, if the filter shows it.
VCNI_ALWAYS_INLINE bool enter_shape(vcni_cast *cast, uint32_t slot, vcni_ray_search *search) {
    cast->slot = slot;
    cast->id = vcni_view_id(&cast->view, slot);
    if (cast->query.filter != &vcni_no_filter && !sees_shape(cast))
        return false;
    return enter_placed(cast, vcni_visible_shape(&cast->view, slot), search);
}

#endif
