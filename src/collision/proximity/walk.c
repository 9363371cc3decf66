// Finds the pairs of elements that are near each other, through the walks that each kind of shape has.
//
// Those walks only propose triangles, on a copy of the shape that may be rounded. The elements are then made
// from the shapes as given, so that all callers measure the same geometry.
#include "collision/convex/mesh_walk.h"
#include "collision/mesh_pair/mesh_pair.h"
#include "collision/planar/plane.h"
#include "collision/proximity/elements.h"

// Two shapes, and where each goes to be measured against the other as it is.
typedef struct shape_pair {
    const vcn_shape *shapes[2];
    const vcni_rigid *moves[2];
    vcni_element elements[2];
    vcni_element_walk *walk;
} shape_pair;

static void set_triangle(vcni_element *element, const vcn_shape *surface, uint32_t id) {
    if (element->triangle == id)
        return;
    vcni_triangle triangle = vcni_mesh_triangle(vcni_shape_surface(surface), id);
    vcni_convex convex = vcni_convex_of_triangle(&surface->transform, &triangle);
    // GJK starts from the line between the origins.
    vcni_vec middle = vcni_combine(convex.vectors, (vcni_vec){0.25, 0.375, 0.375});
    convex.origin = vcni_add(convex.origin, middle);
    for (int corner = 0; corner < 3; corner++)
        convex.vectors[corner] = vcni_sub(convex.vectors[corner], middle);
    element->convex = convex;
    element->triangle = id;
    if (surface->kind == VCN_SHAPE_CHAIN)
        element->side = vcni_segment_front(vcni_shape_surface(surface), &surface->transform, id);
}

static void begin_surface(vcni_element *element, const vcn_shape *surface, bool is_planar) {
    element->triangle = VCN_NO_ID;
    element->is_planar = is_planar;
    element->side = (vcni_vec){0, 0, 0};
    element->is_reversed = (vcni_shape_surface(surface)->winding == VCN_WINDING_CLOCKWISE) !=
                           (vcni_transform_determinant(&surface->transform) < 0);
}

// A box under the plane, so large that the other shape is never near its other sides.
static vcni_convex box_for_plane(const shape_pair *pair, int own) {
    const vcn_transform *transform = &pair->shapes[own]->transform;
    vcni_convex other = vcni_convex_around(pair->shapes[!own]);
    other = vcni_rigid_convex(pair->moves[!own], &other);
    vcni_vec up = vcni_unit(vcni_transform_invert(transform).rows[1]);
    double height = vcni_dot(up, vcni_sub(other.origin, vcni_transform_column(transform, 3)));
    double size = 4 * (fabs(height) + vcni_core_reach(&other, other.origin, (vcni_vec){0, 0, 0}) +
                       other.radius + pair->walk->roam) +
                  0x1p-12 * vcni_size(other.origin) + FLT_MIN;
    vcni_vec side = vcni_square_to(up);
    return (vcni_convex){
        .core = VCNI_CORE_BOX,
        .origin = vcni_sub(other.origin, vcni_times(up, height + size)),
        .vectors = {vcni_times(side, size), vcni_times(up, size), vcni_times(vcni_cross(side, up), size)}};
}

static bool is_one_element(const vcn_shape *shape) {
    return vcni_is_convex(shape->kind) || shape->kind == VCN_SHAPE_PLANE;
}

static void set_whole(shape_pair *pair, int own) {
    const vcn_shape *shape = pair->shapes[own];
    pair->elements[own].convex =
        shape->kind == VCN_SHAPE_PLANE ? box_for_plane(pair, own) : vcni_convex_of_shape(shape);
    pair->elements[own].triangle = VCN_NO_ID;
    pair->elements[own].is_planar = true;
    pair->elements[own].side = (vcni_vec){0, 0, 0};
}

typedef struct convex_relay {
    vcni_convex_walk inner;
    shape_pair *pair;
    int surface;
} convex_relay;

static void relay_triangle(vcni_convex_walk *inner, uint32_t id, const vcni_convex *triangle) {
    (void)triangle;
    const convex_relay *relay = (const convex_relay *)inner;
    shape_pair *pair = relay->pair;
    set_triangle(&pair->elements[relay->surface], pair->shapes[relay->surface], id);
    pair->walk->meet(pair->walk, pair->elements);
    inner->reach = pair->walk->reach;
}

static void walk_convex_on_surface(shape_pair *pair, int surface) {
    set_whole(pair, !surface);
    vcni_convex moved = vcni_rigid_convex(pair->moves[!surface], &pair->elements[!surface].convex);
    const vcn_shape *shape = pair->shapes[surface];
    begin_surface(
        &pair->elements[surface], shape,
        vcni_shape_surface(shape)->flat_axes &&
            vcni_lies_in_mesh(&moved, vcni_shape_surface(shape), &shape->transform, &(vcni_vec){0}));
    convex_relay relay = {{pair->walk->reach, relay_triangle}, pair, surface};
    vcni_walk_near_convex(&moved, pair->shapes[surface], &relay.inner);
}

typedef struct surface_relay {
    vcni_pair_walk inner;
    shape_pair *pair;
    double rounding;
} surface_relay;

static double rounded_reach(const surface_relay *relay) {
    double reach = relay->pair->walk->reach;
    return reach == -INFINITY ? -1 : vcni_greater(reach, 0) + relay->rounding;
}

static void relay_triangles(vcni_pair_walk *inner, const uint32_t ids[2], const vcni_triangle triangles[2]) {
    (void)triangles;
    const surface_relay *relay = (const surface_relay *)inner;
    shape_pair *pair = relay->pair;
    for (int own = 0; own < 2; own++)
        set_triangle(&pair->elements[own], pair->shapes[own], ids[own]);
    pair->walk->meet(pair->walk, pair->elements);
    inner->reach = rounded_reach(relay);
}

// Any two segments that cross lie in one plane, so it is their surfaces that must.
static bool are_flat_in_one_plane(const vcn_shape *first, const vcn_shape *second) {
    const vcn_mesh *a = vcni_shape_surface(first), *b = vcni_shape_surface(second);
    if (!a->flat_axes || !b->flat_axes || !(a->is_wire || b->is_wire))
        return false;
    const vcni_convex slabs[2] = {vcni_convex_around(first), vcni_convex_around(second)};
    return vcni_share_plane(&slabs[0], &slabs[1], &(vcni_vec){0});
}

static void walk_surfaces(shape_pair *pair) {
    vcn_shape moved = *pair->shapes[0];
    moved.transform = vcni_rigid_transform(pair->moves[0], &moved.transform);
    bool is_planar = are_flat_in_one_plane(&moved, pair->shapes[1]);
    for (int own = 0; own < 2; own++)
        begin_surface(&pair->elements[own], pair->shapes[own], is_planar);
    surface_relay relay = {
        {0, relay_triangles}, pair, vcni_rounding_of(&moved) + vcni_rounding_of(pair->shapes[1])};
    relay.inner.reach = rounded_reach(&relay);
    if (relay.inner.reach > 64 * relay.rounding)
        vcni_walk_mesh_pair_nearest_first(&moved, pair->shapes[1], &relay.inner);
    else
        vcni_walk_mesh_pair(&moved, pair->shapes[1], &relay.inner);
}

static void walk_pair(shape_pair *pair);

typedef struct child_relay {
    vcni_child_walk inner;
    shape_pair pair;
    int own;
} child_relay;

static double reach_for_children(const vcni_element_walk *walk) {
    return walk->reach == -INFINITY ? -1 : vcni_greater(walk->reach, 0);
}

static void relay_child(vcni_child_walk *inner, uint32_t child, const vcn_shape *placed) {
    child_relay *relay = (child_relay *)inner;
    relay->pair.shapes[relay->own] = placed;
    relay->pair.elements[relay->own].child = child;
    walk_pair(&relay->pair);
    inner->reach = reach_for_children(relay->pair.walk);
}

static void walk_children(const shape_pair *pair, int own) {
    const vcn_shape *compound = pair->shapes[own], *other = pair->shapes[!own];
    child_relay relay = {{.reach = reach_for_children(pair->walk), .meet = relay_child}, *pair, own};
    if (other->kind != VCN_SHAPE_PLANE) {
        relay.inner.path.box = vcni_box_after(other, pair->moves[!own], 0);
        vcni_walk_children(compound, &relay.inner);
        return;
    }
    for (uint32_t child = 0; child < compound->compound->child_count; child++) {
        vcn_shape placed = vcni_child_shape(compound, child);
        relay_child(&relay.inner, child, &placed);
    }
}

static void walk_pair(shape_pair *pair) {
    bool is_whole[2] = {is_one_element(pair->shapes[0]), is_one_element(pair->shapes[1])};
    if (pair->walk->reach == -INFINITY)
        return;
    if (vcni_is_compound(pair->shapes[0]->kind) || vcni_is_compound(pair->shapes[1]->kind)) {
        walk_children(pair, !vcni_is_compound(pair->shapes[0]->kind));
    } else if (is_whole[0] && is_whole[1]) {
        set_whole(pair, 0);
        set_whole(pair, 1);
        pair->walk->meet(pair->walk, pair->elements);
    } else if (is_whole[0] || is_whole[1]) {
        walk_convex_on_surface(pair, is_whole[0]);
    } else {
        walk_surfaces(pair);
    }
}

void vcni_walk_elements(const vcn_shape *first, const vcni_rigid *move, const vcn_shape *second,
                        vcni_element_walk *walk) {
    vcni_rigid back = vcni_rigid_inverse(move);
    shape_pair pair = {{first, second}, {move, &back}, {{.child = VCN_NO_ID}, {.child = VCN_NO_ID}}, walk};
    walk_pair(&pair);
}

typedef struct scene_relay {
    vcni_shape_visit visit;
    const vcn_shape *shape;
    vcni_rigid move;
    vcni_element_walk *walk;
} scene_relay;

static float relay_shape(vcni_shape_visit *visit, vcn_hit box, const vcn_shape *target) {
    const scene_relay *relay = (const scene_relay *)visit;
    relay->walk->id = box.id;
    vcni_walk_elements(relay->shape, &relay->move, target, relay->walk);
    return 0;
}

static void walk_all_obstacles(const vcn_shape *shape, vcni_vec shift, const vcni_obstacles *obstacles,
                               vcni_element_walk *walk) {
    vcni_rigid move = vcni_rigid_shift(shift);
    if (obstacles->shape) {
        walk->id = 0;
        vcni_walk_elements(shape, &move, obstacles->shape, walk);
        return;
    }
    scene_relay relay = {{.meet = relay_shape}, shape, move, walk};
    vcn_box_cast range = {.box = vcni_box_after(shape, &move, vcni_greater(walk->reach, 0))};
    vcni_visit_shapes(obstacles->scene, VCNI_SHAPE_BOX, &range, &relay.visit);
}

typedef struct revising_walk {
    vcni_element_walk inner;
    vcni_element_walk *walk;
    const vcni_obstacles *obstacles;
} revising_walk;

static void relay_revised(vcni_element_walk *inner, const vcni_element elements[2]) {
    const revising_walk *relay = (const revising_walk *)inner;
    vcni_element revised[2] = {elements[0], elements[1]};
    if (!relay->obstacles->revise(relay->obstacles->context, revised))
        return;
    relay->walk->id = inner->id;
    relay->walk->meet(relay->walk, revised);
    inner->reach = relay->walk->reach;
}

void vcni_walk_obstacles(const vcn_shape *shape, vcni_vec shift, const vcni_obstacles *obstacles,
                         vcni_element_walk *walk) {
    revising_walk relay = {{walk->reach, relay_revised, walk->roam, 0}, walk, obstacles};
    walk_all_obstacles(shape, shift, obstacles, obstacles->revise ? &relay.inner : walk);
}
