// Decides whether two shapes lie in one plane, and so collide within it.
//
// In a plane of constant z they always do. In any other, two pairs keep their answer in space, since that is
// how things lie on a floor: a shape that is wholly inside the other's outline, and two capsules.
#ifndef VICINAL_COLLISION_PLANAR_PLANE_H
#define VICINAL_COLLISION_PLANAR_PLANE_H

#include "collision/planar/outline.h"
#include "collision/shape/hull.h"
#include "collision/shape/packed.h"

// Shapes lie in a slanted plane to within this share of their coordinates: a few roundings to `float`.
#define VCNI_PLANE_TOLERANCE 0x1p-21

// A quick test that most shapes in space fail.
static inline bool vcni_may_be_flat(const vcni_packed_shape *shape) {
    const float *half = shape->half_size;
    if (shape->kind == VCN_SHAPE_BOX)
        return half[2] == 0 || half[1] == 0 || half[0] == 0;
    return shape->kind == VCN_SHAPE_HULL ? vcni_packed_hull(shape)->rim.count > 0
                                         : shape->kind <= VCN_SHAPE_CAPSULE;
}

// A chain, or a mesh whose corners all have one coordinate in common.
static inline bool vcni_is_flat_mesh(const vcni_packed_shape *shape) {
    return vcni_is_surface(shape->kind) && vcni_packed_mesh(shape)->flat_axes;
}

static inline bool vcni_is_level(vcni_vec normal) {
    return normal.x == 0 && normal.y == 0;
}

// Whether the cores lie in one plane. If so, sets its normal, of length 1.
bool vcni_share_plane(const vcni_convex *first, const vcni_convex *second, vcni_vec *normal);

// The same, but false for those that keep their answer in space.
bool vcni_collide_in_plane(const vcni_convex *first, const vcni_convex *second, vcni_vec *normal);

// Whether the cores are two points at one z. They span no plane, and are 2D all the same.
bool vcni_are_circles(const vcni_convex *first, const vcni_convex *second);

// Whether a convex shape lies in the plane of a chain or of a mesh that serves as 2D. Of the latter, one with
// area must lie at constant z, and the shape not wholly on it. It is else a floor or a wall.
bool vcni_lies_in_mesh(const vcni_convex *convex, const vcn_mesh *mesh, const vcn_transform *transform,
                       vcni_vec *normal);

// Whether a move along `motion` stays in the plane.
bool vcni_moves_in_plane(vcni_vec motion, vcni_vec normal);

// As `vcni_convex_gap`, within a plane that the two share.
vcni_gap vcni_gap_in_plane(const vcni_convex *first, const vcni_convex *second, vcni_vec normal);

// `vcni_gap_in_plane` where the shapes collide in one, and else `vcni_convex_gap`.
vcni_gap vcni_contact_gap(const vcni_convex *first, const vcni_convex *second, double limit);

// Rounding leaves shapes in a slanted plane a little apart. Corrects a result of `vcni_convex_distance`.
void vcni_close_rounding_gap(const vcni_convex *first, const vcni_convex *second, vcni_gap *gap);

// The middle of a core's bounds or, for a flat hull, the mean of its corners.
vcni_vec vcni_convex_middle(const vcni_convex *convex);

// The front of a segment of a chain, of length 1.
vcni_vec vcni_segment_front(const vcn_mesh *chain, const vcn_transform *transform, uint32_t segment);

// If a line lies in a slanted plane with a sharp flat shape, flattens both exactly into a plane through the
// shape's origin, to which `start` is relative. Returns what that took from the start.
vcni_vec vcni_flatten_line(vcni_convex *convex, vcni_vec *start, vcni_vec *direction);

// The axis across a mesh that serves as 2D, in its own space, if the ray lies in its plane. Else -1.
int vcni_axis_of_flat_ray(const vcn_mesh *mesh, const vcn_transform *transform, const vcn_ray *ray);

#endif
