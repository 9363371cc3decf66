// A flat convex shape as seen in its plane, in `double`: a polygon, a segment or a point, grown by a radius.
#ifndef VICINAL_COLLISION_PLANAR_OUTLINE_H
#define VICINAL_COLLISION_PLANAR_OUTLINE_H

#include "collision/convex/convex.h"

// The second shape's edge gives the normal only if it is better by this share of the smaller shape's size.
// Else two faces that rest on each other would take turns.
#define VCNI_EDGE_BIAS 0x1p-16F

typedef struct vcni_xy {
    double x, y;
} vcni_xy;

static inline vcni_xy vcni_xy_sub(vcni_xy a, vcni_xy b) {
    return (vcni_xy){a.x - b.x, a.y - b.y};
}

static inline vcni_xy vcni_xy_along(vcni_xy start, vcni_xy direction, double length) {
    return (vcni_xy){start.x + direction.x * length, start.y + direction.y * length};
}

static inline vcni_xy vcni_xy_negate(vcni_xy a) {
    return (vcni_xy){-a.x, -a.y};
}

// A quarter turn counter-clockwise.
static inline vcni_xy vcni_xy_left(vcni_xy a) {
    return (vcni_xy){-a.y, a.x};
}

static inline double vcni_xy_dot(vcni_xy a, vcni_xy b) {
    return a.x * b.x + a.y * b.y;
}

static inline double vcni_xy_length(vcni_xy a) {
    return sqrt(vcni_xy_dot(a, a));
}

// Coordinates in a plane.
typedef struct vcni_plane_frame {
    vcni_vec origin, u, v;
} vcni_plane_frame;

// `normal` has length 1. A plane of constant z gets the axes x and y.
vcni_plane_frame vcni_frame_in_plane(vcni_vec origin, vcni_vec normal);

static inline vcni_xy vcni_flatten_direction(const vcni_plane_frame *frame, vcni_vec direction) {
    return (vcni_xy){vcni_dot(direction, frame->u), vcni_dot(direction, frame->v)};
}

static inline vcni_vec vcni_lift_direction(const vcni_plane_frame *frame, vcni_xy direction) {
    return vcni_add(vcni_times(frame->u, direction.x), vcni_times(frame->v, direction.y));
}

static inline vcni_vec vcni_lift_point(const vcni_plane_frame *frame, vcni_xy point) {
    return vcni_add(frame->origin, vcni_lift_direction(frame, point));
}

// Edge i goes from corner i to the next, so a segment has two and a point none.
typedef struct vcni_outline {
    size_t count;
    const vcn_hull *hull; // If set, `vectors` are where its axes go. Else they are the corners.
    vcni_xy origin, vectors[4];
    double turn; // 1 if the corners go counter-clockwise, else -1.
    double radius;
    double size;           // About half its greatest width.
    const vcni_xy *placed; // Its corners, if `vcni_place_corners` has kept them.
} vcni_outline;

// Of a shape that lies in the frame's plane.
vcni_outline vcni_outline_of(const vcni_convex *convex, const vcni_plane_frame *frame);

// For an outline that stays where it is and is measured often. Does nothing if it has more corners than
// `room`.
void vcni_place_corners(vcni_outline *outline, vcni_xy *corners, size_t room);

vcni_xy vcni_hull_outline_corner(const vcni_outline *outline, size_t corner);

static inline vcni_xy vcni_outline_corner(const vcni_outline *outline, size_t corner) {
    if (outline->placed)
        return outline->placed[corner];
    return outline->hull ? vcni_hull_outline_corner(outline, corner)
                         : vcni_xy_along(outline->origin, outline->vectors[corner], 1);
}

static inline size_t vcni_edge_count(const vcni_outline *outline) {
    return outline->count > 1 ? outline->count : 0;
}

// Outwards and of length 1, or zero if rounding has left the edge no length.
vcni_xy vcni_edge_normal(const vcni_outline *outline, size_t edge);

// The first corner that lies farthest along `direction`.
size_t vcni_farthest_corner(const vcni_outline *outline, vcni_xy direction);

// How far it reaches along a direction of length 1, radius included.
double vcni_outline_level(const vcni_outline *outline, vcni_xy direction);

// Whether `inner` sticks out of the core of `outer` by no more than `tolerance`.
bool vcni_outline_holds(const vcni_outline *outer, const vcni_outline *inner, double tolerance);

// The corners of the first and the second shape as features. A point that clipping makes has that of the
// corner across from it, so no name depends on which shape gave the normal.
enum { VCNI_FIRST_CORNERS = 0x40000000, VCNI_SECOND_CORNERS = 0x20000000 };

typedef struct vcni_planar_point {
    vcni_xy point;   // On the surface of the first shape.
    double distance; // To that of the second, along the normal.
    uint32_t feature;
} vcni_planar_point;

typedef struct vcni_planar_gap {
    vcni_xy normal; // From the first shape to the second.
    vcni_planar_point nearest;
    bool is_on_edge; // The normal is that of an edge, and not that between two corners.
} vcni_planar_gap;

// The nearest points, or the shortest way out within the plane. `bias` is 0 or VCNI_EDGE_BIAS.
vcni_planar_gap vcni_outline_gap(const vcni_outline *first, const vcni_outline *second, double bias);

// The ends of what the edges that the shapes turn to each other share, as seen along `normal`. Returns 0
// to 2.
size_t vcni_clip_outlines(const vcni_outline *first, const vcni_outline *second, vcni_xy normal,
                          vcni_planar_point points[2]);

// The one or two points of the gap's manifold. Those beyond `margin` are left out, but never both.
size_t vcni_points_of_gap(const vcni_outline *first, const vcni_outline *second, const vcni_planar_gap *gap,
                          double margin, vcni_planar_point points[2]);

#endif
