// Whether a shape, or any piece of it, lies inside a closed mesh whose surface it does not cross.
//
// Nobody knows the pieces of a mesh, so its tree is walked. The distance from a point to the outer surface
// gives a ball that is all inside or all outside, and that settles every box and triangle within it.
#include <vicinal/mesh_query.h>

#include "collision/proximity/elements.h"

// A closed mesh winds once around what it holds. An open bin can come near that.
static const float ENCLOSING_WINDING = 0.98F;

// The last balls that were outside. More save queries, but each point is tested against all.
enum { KNOWN_BALLS = 8 };

typedef struct ball {
    vcni_vec center;
    double radius;
} ball;

// All in the outer mesh's own space.
typedef struct inside_search {
    const vcn_mesh *outer, *inner;
    vcni_vec axes[3], origin; // Of the inner shape.
    double rounding;          // A point that is nearer to the surface has no side.
    ball outside[KNOWN_BALLS];
    size_t outside_count;
} inside_search;

typedef enum verdict { OUTSIDE, INSIDE, UNSETTLED } verdict;

static bool meets_bounds(const inside_search *search, vcni_vec center, vcni_vec half_size) {
    const vcn_box *bounds = &search->outer->tree.bounds;
    vcni_vec low = vcni_sub(center, half_size), high = vcni_add(center, half_size);
    return high.x > bounds->min[0] && high.y > bounds->min[1] && high.z > bounds->min[2] &&
           low.x < bounds->max[0] && low.y < bounds->max[1] && low.z < bounds->max[2];
}

// `center` is within the outer mesh's bounds.
static verdict judge_ball(inside_search *search, vcni_vec center, double radius) {
    double to_outside = INFINITY;
    for (size_t i = 0; i < search->outside_count && i < KNOWN_BALLS; i++)
        to_outside = vcni_lesser(to_outside, vcni_length(vcni_sub(center, search->outside[i].center)) -
                                                 search->outside[i].radius);
    if (to_outside + radius <= 0)
        return OUTSIDE;
    vcn_ball reach = {.radius = INFINITY};
    vcni_vec_store(reach.center, center);
    vcn_surface_hit hit;
    size_t count;
    if (vcn_mesh_nearest(search->outer, &reach, NULL, &hit, 1, &count) != VCN_OK ||
        hit.distance <= search->rounding)
        return UNSETTLED;
    double free = hit.distance - search->rounding;
    // Winding numbers are dear. Only where shells overlap can a point be inside and squarely before a front,
    // so that is checked just once.
    bool is_in_front =
        vcni_dot(vcni_vec_of(hit.normal), vcni_sub(center, vcni_vec_of(hit.point))) > 0.9 * hit.distance;
    float winding;
    if (to_outside > free && (!is_in_front || search->outside_count == 0) &&
        vcn_mesh_winding_number(search->outer, reach.center, &winding) == VCN_OK &&
        winding > ENCLOSING_WINDING)
        return free > radius ? INSIDE : UNSETTLED;
    search->outside[search->outside_count++ % KNOWN_BALLS] = (ball){center, free};
    return free > radius ? OUTSIDE : UNSETTLED;
}

static bool is_point_inside(inside_search *search, vcni_vec point) {
    return meets_bounds(search, point, (vcni_vec){0, 0, 0}) && judge_ball(search, point, 0) == INSIDE;
}

static vcni_vec placed_point(const inside_search *search, vcni_vec point) {
    return vcni_add(search->origin, vcni_combine(search->axes, point));
}

static verdict judge_box(inside_search *search, vcn_box box) {
    vcni_vec low = vcni_vec_of(box.min), high = vcni_vec_of(box.max);
    vcni_vec center = placed_point(search, vcni_times(vcni_add(low, high), 0.5));
    const vcni_vec spans[3] = {vcni_abs(search->axes[0]), vcni_abs(search->axes[1]),
                               vcni_abs(search->axes[2])};
    vcni_vec half_size = vcni_combine(spans, vcni_times(vcni_sub(high, low), 0.5));
    if (!meets_bounds(search, center, half_size))
        return OUTSIDE;
    return meets_bounds(search, center, (vcni_vec){0, 0, 0})
               ? judge_ball(search, center, vcni_length(half_size))
               : UNSETTLED;
}

static bool is_leaf_inside(inside_search *search, uint32_t ref) {
    vcni_triangle_leaf scratch;
    const vcni_triangle_leaf *leaf = vcni_mesh_leaf(search->inner, ref, &scratch);
    for (unsigned lane = 0; lane < VCNI_LANES && leaf->triangles[lane] != VCNI_NONE; lane++) {
        vcni_triangle triangle = vcni_leaf_triangle(leaf, lane);
        if (is_point_inside(search, placed_point(search, vcni_triangle_point(&triangle, 0.25, 0.25))))
            return true;
    }
    return false;
}

static bool is_node_inside(inside_search *search, uint32_t ref) {
    vcni_node scratch;
    const vcni_node *node = vcni_mesh_node(search->inner, ref, &scratch);
    for (unsigned lane = 0; lane < node->count; lane++) {
        uint32_t child = node->refs[lane];
        if (judge_box(search, vcni_lane_box(node, lane)) != OUTSIDE &&
            (child & VCNI_LEAF ? is_leaf_inside(search, child) : is_node_inside(search, child)))
            return true;
    }
    return false;
}

static bool encloses(const vcn_shape *outer, const vcn_shape *inner, vcni_vec shift) {
    if (outer->kind != VCN_SHAPE_MESH || outer->mesh->triangle_count == 0)
        return false;
    vcni_inverse inverse = vcni_transform_invert(&outer->transform);
    vcni_vec offset =
        vcni_sub(vcni_transform_column(&inner->transform, 3), vcni_transform_column(&outer->transform, 3));
    inside_search search = {.outer = outer->mesh,
                            .origin = vcni_inverse_apply(&inverse, vcni_add(offset, shift)),
                            .rounding = 0x1p-21 * outer->mesh->extent};
    if (vcni_is_convex(inner->kind)) {
        vcni_convex convex = vcni_convex_of_shape(inner);
        vcni_vec ends = vcni_add(vcni_convex_support(&convex, (vcni_vec){1, 2, 3}),
                                 vcni_convex_support(&convex, (vcni_vec){-1, -2, -3}));
        return is_point_inside(&search,
                               vcni_add(search.origin, vcni_inverse_apply(&inverse, vcni_times(ends, 0.5))));
    }
    search.inner = vcni_shape_surface(inner);
    for (int axis = 0; axis < 3; axis++) {
        search.axes[axis] = vcni_inverse_apply(&inverse, vcni_transform_column(&inner->transform, axis));
        search.rounding +=
            vcni_length(inverse.rows[axis]) * vcni_lesser(vcni_rounding_of(inner), vcni_rounding_of(outer));
    }
    return search.inner->triangle_count && is_node_inside(&search, 0);
}

typedef struct child_search {
    vcni_child_walk walk;
    const vcn_shape *other;
    vcni_vec shift; // Of the other.
} child_search;

static void end_if_enclosed(vcni_child_walk *walk, uint32_t child, const vcn_shape *placed) {
    (void)child;
    const child_search *search = (const child_search *)walk;
    if (vcni_is_enclosed(search->other, search->shift, placed))
        walk->reach = -1;
}

static bool may_enclose(const vcn_shape *shape) {
    return shape->kind == VCN_SHAPE_MESH ||
           (vcni_is_compound(shape->kind) && !shape->compound->is_all_convex);
}

bool vcni_is_enclosed(const vcn_shape *first, vcni_vec shift, const vcn_shape *second) {
    if ((!may_enclose(first) && !may_enclose(second)) || first->kind == VCN_SHAPE_PLANE ||
        second->kind == VCN_SHAPE_PLANE)
        return false;
    if (!vcni_is_compound(first->kind) && !vcni_is_compound(second->kind))
        return encloses(second, first, shift) || encloses(first, second, vcni_times(shift, -1));
    bool opens_first = vcni_is_compound(first->kind);
    child_search search = {
        {.meet = end_if_enclosed}, opens_first ? second : first, vcni_times(shift, opens_first ? -1 : 1)};
    vcni_rigid move = vcni_rigid_shift(search.shift);
    search.walk.path.box = vcni_box_after(search.other, &move, 0);
    vcni_walk_children(opens_first ? first : second, &search.walk);
    return search.walk.reach < 0;
}

typedef struct scene_search {
    vcni_shape_visit visit;
    const vcn_shape *shape;
    vcni_vec shift;
    uint32_t id;
    vcn_shape *found;
} scene_search;

static float keep_enclosure(vcni_shape_visit *visit, vcn_hit box, const vcn_shape *target) {
    scene_search *search = (scene_search *)visit;
    if (box.id < search->id && vcni_is_enclosed(search->shape, search->shift, target)) {
        search->id = box.id;
        if (search->found)
            *search->found = *target;
    }
    return 0;
}

uint32_t vcni_find_enclosure(const vcn_shape *shape, vcni_vec shift, const vcni_obstacles *obstacles,
                             vcn_shape *found) {
    scene_search search = {{.meet = keep_enclosure}, shape, shift, VCN_NO_ID, found};
    if (obstacles->shape) {
        keep_enclosure(&search.visit, (vcn_hit){0, 0}, obstacles->shape);
    } else {
        vcni_rigid move = vcni_rigid_shift(shift);
        vcn_box_cast range = {.box = vcni_box_after(shape, &move, 0)};
        vcni_visit_shapes(obstacles->scene, VCNI_SHAPE_BOX, &range, &search.visit);
    }
    return search.id;
}
