// Shapes of every kind as sets of convex elements: a convex shape is one, and a surface has one for each
// triangle. Signed distances and times of impact see shapes only this way.
#ifndef VICINAL_COLLISION_PROXIMITY_ELEMENTS_H
#define VICINAL_COLLISION_PROXIMITY_ELEMENTS_H

#include <vicinal/collision_distance.h>

#include "collision/convex/convex.h"
#include "collision/scene/queries.h"

// Takes a point p to `to + rotation * (p - from)`.
typedef struct vcni_rigid {
    vcni_vec rows[3]; // Of the rotation.
    vcni_vec from, to;
    bool turns; // If not, `rows` is the identity.
} vcni_rigid;

static inline vcni_rigid vcni_rigid_shift(vcni_vec shift) {
    return (vcni_rigid){.rows = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, .to = shift};
}

static inline vcni_vec vcni_rigid_direction(const vcni_rigid *move, vcni_vec direction) {
    return (vcni_vec){vcni_dot(move->rows[0], direction), vcni_dot(move->rows[1], direction),
                      vcni_dot(move->rows[2], direction)};
}

static inline vcni_vec vcni_rigid_point(const vcni_rigid *move, vcni_vec point) {
    return vcni_add(move->to, vcni_rigid_direction(move, vcni_sub(point, move->from)));
}

static inline vcni_convex vcni_rigid_convex(const vcni_rigid *move, const vcni_convex *convex) {
    vcni_convex moved = *convex;
    moved.origin = vcni_rigid_point(move, convex->origin);
    for (int i = 0; move->turns && i < 3; i++)
        moved.vectors[i] = vcni_rigid_direction(move, convex->vectors[i]);
    return moved;
}

static inline vcni_convex vcni_shifted(const vcni_convex *convex, vcni_vec shift) {
    vcni_convex moved = *convex;
    moved.origin = vcni_add(moved.origin, shift);
    return moved;
}

vcni_rigid vcni_rigid_inverse(const vcni_rigid *move);
vcni_rigid vcni_rigid_combine(const vcni_rigid *outer, const vcni_rigid *inner);
vcn_transform vcni_rigid_transform(const vcni_rigid *move, const vcn_transform *transform);

typedef struct vcni_element {
    vcni_convex convex;
    uint32_t child, triangle;
    bool is_reversed; // A triangle whose corners go clockwise as seen from its front.
    bool is_planar;   // It collides within a plane that it shares with another such.
    vcni_vec side;    // The front of a chain's segment, and else zero.
} vcni_element;

static inline vcni_element vcni_convex_element(const vcn_shape *shape) {
    return (vcni_element){
        .convex = vcni_convex_of_shape(shape), .child = VCN_NO_ID, .triangle = VCN_NO_ID, .is_planar = true};
}

static inline bool vcni_are_planar(const vcni_element elements[2]) {
    return elements[0].is_planar && elements[1].is_planar;
}

// As `vcni_convex_gap`, with the first element shifted.
vcni_gap vcni_element_gap(const vcni_element elements[2], vcni_vec shift, double limit);

// Of length 1, out of the front of a triangle or segment. Zero for any other element.
vcni_vec vcni_element_front(const vcni_element *element);

// A convex shape itself, or a box around any other but a plane.
vcni_convex vcni_convex_around(const vcn_shape *shape);

// Around all within `distance` of it, rounded outwards.
vcn_box vcni_box_around(const vcni_convex *convex, double distance);

// The same around a shape that is no plane, after a move.
vcn_box vcni_box_after(const vcn_shape *shape, const vcni_rigid *move, double distance);

// No point of the core is farther than this from the line through `point` along the unit `axis`. An axis of
// zeros stands for the point alone.
double vcni_core_reach(const vcni_convex *convex, vcni_vec point, vcni_vec axis);

// How far the first lies beyond the second along a normal, radii included.
double vcni_separation_along(const vcni_convex *first, const vcni_convex *second, vcni_vec normal);

// What rounding to `float` may do to a shape where it is, generously. INFINITY for a plane.
double vcni_rounding_of(const vcn_shape *shape);

typedef struct vcni_element_walk {
    double
        reach; // `meet` may lower it. Below zero it still takes in all that touch; -INFINITY ends the walk.

    // Gets each pair of elements within the reach, and some others, roughly nearest first. They are where
    // their shapes are, without the move.
    void (*meet)(struct vcni_element_walk *walk, const vcni_element elements[2]);

    // A plane's element is a box, which serves while the shapes move no more than this against each other.
    double roam;
    uint32_t id; // Of the target, set by `vcni_walk_obstacles`.
} vcni_element_walk;

// Between the first shape after `move`, and the second. They are not both planes.
void vcni_walk_elements(const vcn_shape *first, const vcni_rigid *move, const vcn_shape *second,
                        vcni_element_walk *walk);

// What a shape is measured against: one shape, with the id 0, or else those of a scene.
typedef struct vcni_obstacles {
    const vcn_shape *shape;
    vcni_scene_query scene;

    // Optional. Gets each pair first, and may change it. False leaves it out.
    bool (*revise)(const void *context, vcni_element elements[2]);
    const void *context;
} vcni_obstacles;

void vcni_walk_obstacles(const vcn_shape *shape, vcni_vec shift, const vcni_obstacles *obstacles,
                         vcni_element_walk *walk);

// Whether a piece of one shape lies inside a closed mesh of the other. Surfaces that cross may not count.
bool vcni_is_enclosed(const vcn_shape *first, vcni_vec shift, const vcn_shape *second);

// The lowest id of the obstacles for which that holds, or VCN_NO_ID. Sets `*found` to it, unless that is
// NULL.
uint32_t vcni_find_enclosure(const vcn_shape *shape, vcni_vec shift, const vcni_obstacles *obstacles,
                             vcn_shape *found);

typedef struct vcni_element_pair {
    vcni_element elements[2];
    vcni_gap gap; // Its distance is INFINITY if there is no pair.
    uint32_t id;
} vcni_element_pair;

// Whether a pair at this distance wins over `pair`. Ties go by id, children and triangles.
bool vcni_beats_pair(double distance, uint32_t id, const vcni_element elements[2],
                     const vcni_element_pair *pair);

// The nearest pair within `reach`, with the shape shifted. Where several overlap, it is the deepest.
vcni_element_pair vcni_nearest_elements(const vcn_shape *shape, vcni_vec shift,
                                        const vcni_obstacles *obstacles, double reach);

// `pair` may be NULL, for none.
vcn_proximity vcni_describe_pair(const vcni_element_pair *pair);

// Refuses a plane against a plane, or against a scene if `target` is NULL.
vcn_status vcni_check_planes(const vcn_shape *shape, const vcn_shape *target, size_t query, vcn_error *error);

#endif
