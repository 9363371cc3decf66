// Measures single elements, and finds the nearest pair of them.
#include "collision/proximity/elements.h"

#include "collision/planar/plane.h"

vcni_gap vcni_element_gap(const vcni_element elements[2], vcni_vec shift, double limit) {
    vcni_convex first = vcni_shifted(&elements[0].convex, shift);
    vcni_gap gap = vcni_convex_gap(&first, &elements[1].convex, limit);
    // Cores that are apart have the same gap in a plane as in space.
    double cores = gap.distance + first.radius + elements[1].convex.radius;
    if (!vcni_are_planar(elements) || cores > 0x1p-12 * (vcni_size(first.origin) + vcni_core_size(&first)))
        return gap;
    vcni_vec normal;
    return vcni_collide_in_plane(&first, &elements[1].convex, &normal)
               ? vcni_gap_in_plane(&first, &elements[1].convex, normal)
               : gap;
}

vcni_vec vcni_element_front(const vcni_element *element) {
    const vcni_vec *corners = element->convex.vectors;
    if (element->convex.core != VCNI_CORE_TRIANGLE || vcni_size(element->side) > 0)
        return element->side;
    vcni_vec normal = vcni_steady_cross(vcni_sub(corners[1], corners[0]), vcni_sub(corners[2], corners[0]));
    return vcni_times(vcni_unit(normal), element->is_reversed ? -1 : 1);
}

// `axes` are where the box's own axes go.
static vcni_convex placed_box(const vcn_box *box, const vcni_vec axes[3], vcni_vec origin) {
    vcni_vec middle = vcni_times(vcni_add(vcni_vec_of(box->min), vcni_vec_of(box->max)), 0.5);
    vcni_convex placed = {.core = VCNI_CORE_BOX, .origin = vcni_add(origin, vcni_combine(axes, middle))};
    for (int axis = 0; axis < 3; axis++)
        placed.vectors[axis] = vcni_times(axes[axis], ((double)box->max[axis] - box->min[axis]) / 2);
    return placed;
}

vcni_convex vcni_convex_around(const vcn_shape *shape) {
    if (vcni_is_convex(shape->kind))
        return vcni_convex_of_shape(shape);
    vcn_box bounds = vcni_shape_local_bounds(shape);
    vcni_vec columns[4];
    for (int axis = 0; axis < 4; axis++)
        columns[axis] = vcni_transform_column(&shape->transform, axis);
    vcni_convex box = placed_box(&bounds, columns, columns[3]);
    if (vcni_is_compound(shape->kind))
        box.radius = vcni_placing_error(shape->compound, &shape->transform);
    return box;
}

vcn_box vcni_box_around(const vcni_convex *convex, double distance) {
    static const vcni_vec AXES[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    vcn_box box;
    for (int axis = 0; axis < 3; axis++) {
        double middle = vcni_dot(convex->origin, AXES[axis]);
        double low = vcni_dot(vcni_convex_support(convex, vcni_times(AXES[axis], -1)), AXES[axis]);
        double high = vcni_dot(vcni_convex_support(convex, AXES[axis]), AXES[axis]);
        double room = convex->radius + distance;
        room += 0x1p-22 * (fabs(middle) + fabs(low) + fabs(high) + room) + FLT_TRUE_MIN;
        box.min[axis] = (float)vcni_greater(middle + low - room, -FLT_MAX);
        box.max[axis] = (float)vcni_lesser(middle + high + room, FLT_MAX);
    }
    return box;
}

vcn_box vcni_box_after(const vcn_shape *shape, const vcni_rigid *move, double distance) {
    vcni_convex around = vcni_convex_around(shape);
    around = vcni_rigid_convex(move, &around);
    return vcni_box_around(&around, distance);
}

double vcni_core_reach(const vcni_convex *convex, vcni_vec point, vcni_vec axis) {
    vcni_convex box;
    if (convex->core == VCNI_CORE_HULL) {
        box = placed_box(&convex->hull->bounds, convex->vectors, convex->origin);
        convex = &box;
    }
    vcni_vec offset = vcni_sub(convex->origin, point);
    bool has_corners = convex->core <= VCNI_CORE_TRIANGLE;
    int count = has_corners ? (int)convex->core - VCNI_CORE_POINT + 1 : 4;
    double most = 0;
    for (int i = 0; i < count; i++) {
        vcni_vec corner = has_corners
                              ? vcni_add(offset, convex->vectors[i])
                              : vcni_combine(convex->vectors, (vcni_vec){1, i & 1 ? 1 : -1, i & 2 ? 1 : -1});
        vcni_vec arm = vcni_sub(corner, vcni_times(axis, vcni_dot(corner, axis)));
        // Of two opposite corners of a box, the one that points away from the line.
        double squared = vcni_dot(arm, arm) + (has_corners ? 0 : 2 * fabs(vcni_dot(arm, offset)));
        most = vcni_greater(most, squared);
    }
    offset = vcni_sub(offset, vcni_times(axis, vcni_dot(offset, axis)));
    return sqrt(most + (has_corners ? 0 : vcni_dot(offset, offset)));
}

double vcni_separation_along(const vcni_convex *first, const vcni_convex *second, vcni_vec normal) {
    vcni_vec span =
        vcni_sub(vcni_convex_support(first, vcni_times(normal, -1)), vcni_convex_support(second, normal));
    return vcni_dot(vcni_add(span, vcni_sub(first->origin, second->origin)), normal) - first->radius -
           second->radius;
}

double vcni_rounding_of(const vcn_shape *shape) {
    if (shape->kind == VCN_SHAPE_PLANE)
        return INFINITY;
    vcni_convex around = vcni_convex_around(shape);
    vcni_vec position = vcni_transform_column(&shape->transform, 3);
    return 0x1p-22 * (vcni_length(position) + vcni_core_reach(&around, position, (vcni_vec){0, 0, 0}) +
                      around.radius) +
           FLT_TRUE_MIN;
}

bool vcni_beats_pair(double distance, uint32_t id, const vcni_element elements[2],
                     const vcni_element_pair *pair) {
    if (distance != pair->gap.distance)
        return distance < pair->gap.distance;
    if (id != pair->id)
        return id < pair->id;
    for (int own = 0; own < 2; own++) {
        if (elements[own].child != pair->elements[own].child)
            return elements[own].child < pair->elements[own].child;
        if (elements[own].triangle != pair->elements[own].triangle)
            return elements[own].triangle < pair->elements[own].triangle;
    }
    return false;
}

typedef struct nearest_search {
    vcni_element_walk walk;
    vcni_vec shift;
    vcni_element_pair best;
} nearest_search;

static void keep_nearest(vcni_element_walk *walk, const vcni_element elements[2]) {
    nearest_search *search = (nearest_search *)walk;
    vcni_element_pair *best = &search->best;
    vcni_convex first = vcni_shifted(&elements[0].convex, search->shift);
    // The best normal so far rules out most pairs, far more cheaply than their own would.
    if (best->gap.distance < INFINITY &&
        vcni_separation_along(&first, &elements[1].convex, best->gap.normal) > best->gap.distance)
        return;
    vcni_gap gap = vcni_element_gap(elements, search->shift, walk->reach);
    if (gap.distance > walk->reach || !vcni_beats_pair(gap.distance, walk->id, elements, best))
        return;
    *best = (vcni_element_pair){{elements[0], elements[1]}, gap, walk->id};
    walk->reach = gap.distance;
}

vcni_element_pair vcni_nearest_elements(const vcn_shape *shape, vcni_vec shift,
                                        const vcni_obstacles *obstacles, double reach) {
    nearest_search search = {{.reach = reach, .meet = keep_nearest}, shift, {.gap.distance = INFINITY}};
    vcni_walk_obstacles(shape, shift, obstacles, &search.walk);
    return search.best;
}

vcn_proximity vcni_describe_pair(const vcni_element_pair *pair) {
    vcn_proximity proximity = {.distance = INFINITY,
                               .id = VCN_NO_ID,
                               .children = {VCN_NO_ID, VCN_NO_ID},
                               .triangles = {VCN_NO_ID, VCN_NO_ID}};
    if (!pair || pair->gap.distance == INFINITY)
        return proximity;
    proximity.distance = (float)pair->gap.distance + 0.0F;
    proximity.id = pair->id;
    vcni_vec_store(proximity.normal, pair->gap.normal);
    // A plane is measured as a box, whose roundings would take a normal in 2D out of z = 0.
    for (int axis = 0; axis < 3; axis++)
        proximity.normal[axis] = fabsf(proximity.normal[axis]) < 0x1p-36F ? 0 : proximity.normal[axis];
    for (int own = 0; own < 2; own++) {
        vcni_vec_store(proximity.points[own], pair->gap.points[own]);
        proximity.children[own] = pair->elements[own].child;
        proximity.triangles[own] = pair->elements[own].triangle;
    }
    return proximity;
}
