// Convex polygons in `double`: in space, or on an image plane with z = 0, where they go anticlockwise.
#ifndef VICINAL_VIEW_PORTALS_POLYGON_H
#define VICINAL_VIEW_PORTALS_POLYGON_H

#include <stddef.h>

#include <vicinal/view_frustum.h>

#include "geometry/vector.h"

// The most sides of a bounding polygon. With a near, a far and a portal's plane they fit a frustum.
enum { VCNI_BOUNDING_SIDES = 12 };

// The points whose height is 0 or more.
typedef struct vcni_half_space {
    vcni_vec normal;
    double offset;
} vcni_half_space;

static inline double vcni_height_in(vcni_half_space half, vcni_vec point) {
    return vcni_dot(half.normal, point) + half.offset;
}

static inline vcni_half_space vcni_widened(vcni_half_space half, double margin) {
    return (vcni_half_space){half.normal, half.offset + margin};
}

// With a normal of length 1, or of 0 if the plane has none. The offset may become infinite.
vcni_half_space vcni_half_space_of(const vcn_plane *plane);

// A vector of length 1 at right angles to `unit`.
vcni_vec vcni_perpendicular(vcni_vec unit);

// Cuts off what is outside `half`, in place. Returns the new count, which is at most one more.
size_t vcni_polygon_clip(vcni_vec *corners, size_t count, vcni_half_space half);

// The rest are for the image plane.

double vcni_polygon_area(const vcni_vec *corners, size_t count);

// Sorts `points` and returns the count of their convex hull. `hull` has room for twice `count`.
size_t vcni_polygon_hull(vcni_vec *points, size_t count, vcni_vec *hull);

// Half planes that hold the polygon: along all its edges, or along some if it has too many.
size_t vcni_polygon_bounding_sides(const vcni_vec *corners, size_t count,
                                   vcni_half_space sides[VCNI_BOUNDING_SIDES]);

// The sides of its bounding rectangle: left, right, bottom and top.
void vcni_polygon_bounds(const vcni_vec *corners, size_t count, vcni_half_space sides[4]);

// A window: a convex polygon on an image plane, which stands for the sight lines through it.

enum { VCNI_WINDOW_CORNERS = 4 + VCNI_BOUNDING_SIDES, VCNI_MOST_WINDOW_CUTS = 16 };

_Static_assert(VCNI_MOST_WINDOW_CUTS >= VCN_FRUSTUM_MAX_PLANES &&
                   VCNI_MOST_WINDOW_CUTS >= 4 + VCNI_BOUNDING_SIDES,
               "A window is cut by a frustum's planes, and by a portal's bounding rectangle and polygon.");

typedef struct vcni_window {
    size_t count;
    vcni_vec corners[VCNI_WINDOW_CORNERS];
} vcni_window;

// Cuts it down to at most VCNI_MOST_WINDOW_CUTS half planes, each widened by `margin`. Returns whether
// anything is left.
bool vcni_window_cut(vcni_window *window, const vcni_half_space *sides, size_t count, double margin);

bool vcni_window_covers(const vcni_window *window, const vcni_window *other, double tolerance);

// Sets `merged` to a window around both, and returns by how much its area exceeds the sum of theirs.
double vcni_window_merge(const vcni_window *a, const vcni_window *b, vcni_window *merged);

#endif
