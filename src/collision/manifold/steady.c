// Keeps a solver's points when a test has chosen other corners of the same area.
//
// Four points cannot be chosen from more without jumps, and each jump loses an impulse. That shakes a stack
// enough to bring about the next. So an old point stays for as long as it is as good as the new one.
#include "collision/manifold/carry.h"

#include <float.h>

#include "base/numbers.h"
#include "collision/compound/manifolds.h"
#include "collision/pair.h"
#include "collision/proximity/surface_pair.h"

// The share of the smaller shape's bounding radius by which the kept points may miss the greatest depth.
static const double DEPTH_SHARE = 0x1p-11;

// The sides of a triangle of points, from the first of them.
typedef struct contact_plane {
    const vcn_manifold_point *origin;
    vcni_vec sides[2], normal;
    double rises[2];
} contact_plane;

// Through the three points that span the largest area.
static contact_plane plane_of(const vcn_manifold *manifold) {
    contact_plane best = {.origin = manifold->points};
    for (int first = 0; first < 4; first++) {
        contact_plane plane = {.origin = &manifold->points[first]};
        for (int i = 0; i < 2; i++) {
            const vcn_manifold_point *corner = &manifold->points[(first + 1 + i) % 4];
            plane.sides[i] = vcni_sub(vcni_vec_of(corner->point), vcni_vec_of(plane.origin->point));
            plane.rises[i] = (double)corner->depth - plane.origin->depth;
        }
        plane.normal = vcni_cross(plane.sides[0], plane.sides[1]);
        if (vcni_dot(plane.normal, plane.normal) > vcni_dot(best.normal, best.normal))
            best = plane;
    }
    return best;
}

// Moves a point onto the plane, and gives it the depth that it has there. False if that is far from the
// others.
static bool put_on_plane(const contact_plane *plane, vcn_manifold_point *point) {
    vcni_vec origin = vcni_vec_of(plane->origin->point), arm = vcni_sub(vcni_vec_of(point->point), origin);
    double area = vcni_dot(plane->normal, plane->normal);
    double u = vcni_dot(vcni_cross(arm, plane->sides[1]), plane->normal) / area;
    double v = vcni_dot(vcni_cross(plane->sides[0], arm), plane->normal) / area;
    if (!(fabs(u) + fabs(v) <= 4))
        return false;
    vcni_vec_store(point->point, vcni_add(origin, vcni_add(vcni_times(plane->sides[0], u),
                                                           vcni_times(plane->sides[1], v))));
    point->depth = (float)(plane->origin->depth + u * plane->rises[0] + v * plane->rises[1]) + 0;
    return true;
}

static bool lies_on_both(const vcn_manifold_point *point, const float normal[3],
                         const vcni_packed_shape *const shapes[2], float tolerance) {
    for (int side = 0; side < 2; side++) {
        float place[3];
        for (int axis = 0; axis < 3; axis++)
            place[axis] = point->point[axis] - (side ? point->depth * normal[axis] : 0);
        vcn_shape speck = vcn_shape_ball(place, 0), shape = vcni_unpack_shape(shapes[side]);
        if (!vcni_shapes_within(&speck, &shape, tolerance))
            return false;
    }
    return true;
}

static bool has_feature(const vcn_manifold *manifold, uint32_t feature) {
    const vcn_manifold_point *points = manifold->points;
    return points[0].feature == feature || points[1].feature == feature || points[2].feature == feature ||
           points[3].feature == feature;
}

static float greatest_depth(const vcn_manifold *manifold) {
    const vcn_manifold_point *points = manifold->points;
    return vcni_max(vcni_max(points[0].depth, points[1].depth), vcni_max(points[2].depth, points[3].depth));
}

// A shape that turned far or changed has no motion to judge by, and its old points may lie anywhere in its
// new face.
static bool has_jumped(const vcni_motion *motion) {
    return motion->error == INFINITY && motion->radius < FLT_MAX;
}

void vcni_keep_old_points(const vcni_carry_kernels *kernels, const vcni_moved_manifold *item,
                          const vcni_packed_shape *const pair[2], float margin) {
    if (has_jumped(item->motions.a) || has_jumped(item->motions.b))
        return;
    const vcni_packed_shape children[2] = {vcni_child_or_self(pair[0], item->manifold->children[0]),
                                           vcni_child_or_self(pair[1], item->manifold->children[1])};
    const vcni_packed_shape *const shapes[2] = {&children[0], &children[1]};
    vcn_manifold old = *item->old, kept = *item->manifold;
    kernels->carry(&(vcni_moved_manifold){item->motions, &old, NULL}, 1);
    double radius = INFINITY;
    for (int side = 0; side < 2; side++)
        if (vcni_is_convex(shapes[side]->kind))
            radius = vcni_lesser(radius, vcni_ball_around(shapes[side]).radius);
    for (int side = 0; side < 2 && vcni_is_surface(shapes[0]->kind) && vcni_is_surface(shapes[1]->kind);
         side++) {
        vcn_shape surface = vcni_unpack_shape(shapes[side]);
        radius = vcni_lesser(radius, vcni_surface_radius(&surface));
    }
    if (radius == INFINITY) // A surface on a plane.
        return;
    contact_plane plane = plane_of(item->manifold);
    float deepest = greatest_depth(item->manifold);
    int next = 0;
    for (vcn_manifold_point *point = old.points; point < old.points + 4; point++) {
        if (has_feature(item->manifold, point->feature))
            continue;
        while (next < 4 && has_feature(&old, kept.points[next].feature))
            next++;
        if (next == 4 || !put_on_plane(&plane, point) || point->depth < -margin ||
            !lies_on_both(point, kept.normal, pair, (float)(VCNI_STRAY_SHARE * radius)))
            return;
        point->depth = vcni_min(point->depth, deepest);
        kept.points[next++] = *point;
    }
    if (greatest_depth(&kept) >= deepest - DEPTH_SHARE * radius)
        *item->manifold = kept;
}
