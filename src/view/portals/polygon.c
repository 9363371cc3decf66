// Clips convex polygons (Sutherland and Hodgman, 1974), finds their hulls, and cuts and merges windows.
//
// Rounding may dent a polygon, which none of these mind. A window that does not fit errs towards the larger.
#include "view/portals/polygon.h"

#include <string.h>

#include "base/numbers.h"
#include "view/planes.h"

vcni_half_space vcni_half_space_of(const vcn_plane *plane) {
    vcni_vec normal = vcni_normal_of(plane);
    double size = vcni_size(normal);
    if (size == 0)
        return (vcni_half_space){normal, plane->offset};
    // The square of the length as given might overflow or vanish.
    normal = (vcni_vec){normal.x / size, normal.y / size, normal.z / size};
    return (vcni_half_space){vcni_unit(normal), plane->offset / size / vcni_length(normal)};
}

vcni_vec vcni_perpendicular(vcni_vec unit) {
    return vcni_unit(vcni_cross(unit, fabs(unit.y) < 0.75 ? (vcni_vec){0, 1, 0} : (vcni_vec){1, 0, 0}));
}

static size_t after(size_t corner, size_t count) {
    return corner + 1 < count ? corner + 1 : 0;
}

static size_t before(size_t corner, size_t count) {
    return (corner ? corner : count) - 1;
}

static vcni_vec crossing(vcni_vec inside, vcni_vec outside, vcni_half_space half) {
    double above = vcni_height_in(half, inside), below = vcni_height_in(half, outside);
    return vcni_add(inside, vcni_times(vcni_sub(outside, inside), above / (above - below)));
}

// Only the run of corners around the lowest goes, so that a dent cannot add corners.
size_t vcni_polygon_clip(vcni_vec *corners, size_t count, vcni_half_space half) {
    size_t lowest = 0, outside_count = 0;
    double least = 0;
    for (size_t i = 0; i < count; i++) {
        double height = vcni_height_in(half, corners[i]);
        outside_count += height < 0;
        if (height < least) {
            least = height;
            lowest = i;
        }
    }
    if (outside_count == 0 || outside_count == count)
        return count - outside_count;

    size_t first = lowest, last = lowest;
    while (vcni_height_in(half, corners[before(first, count)]) < 0)
        first = before(first, count);
    while (vcni_height_in(half, corners[after(last, count)]) < 0)
        last = after(last, count);
    vcni_vec leaving = crossing(corners[before(first, count)], corners[first], half);
    vcni_vec entering = crossing(corners[after(last, count)], corners[last], half);

    size_t gap = first, tail = 0;
    if (first <= last) {
        tail = count - last - 1;
        memmove(corners + first + 2, corners + last + 1, tail * sizeof *corners);
    } else {
        gap = first - last - 1;
        memmove(corners, corners + last + 1, gap * sizeof *corners);
    }
    corners[gap] = leaving;
    corners[gap + 1] = entering;
    return gap + 2 + tail;
}

// Positive to the left. Taking both edges from the middle corner keeps the sign right for a very short one.
static double turn(vcni_vec a, vcni_vec b, vcni_vec c) {
    return (b.x - a.x) * (c.y - b.y) - (b.y - a.y) * (c.x - b.x);
}

double vcni_polygon_area(const vcni_vec *corners, size_t count) {
    double twice = 0;
    for (size_t i = 2; i < count; i++)
        twice += turn(corners[0], corners[i - 1], corners[i]);
    return twice / 2;
}

static bool precedes(vcni_vec a, vcni_vec b) {
    return a.x < b.x || (a.x == b.x && a.y < b.y);
}

// Shell's sort, which for the usual handful of points is one insertion sort.
static void sort_points(vcni_vec *points, size_t count) {
    for (size_t gap = count / 9 + 1;; gap = gap / 3 + 1) {
        for (size_t i = gap; i < count; i++) {
            vcni_vec point = points[i];
            size_t place = i;
            for (; place >= gap && precedes(point, points[place - gap]); place -= gap)
                points[place] = points[place - gap];
            points[place] = point;
        }
        if (gap == 1)
            return;
    }
}

// Andrew's monotone chain: the lower half from the left, then the upper half from the right.
size_t vcni_polygon_hull(vcni_vec *points, size_t count, vcni_vec *hull) {
    if (count < 2) {
        memcpy(hull, points, count * sizeof *points);
        return count;
    }
    sort_points(points, count);
    size_t size = 0;
    for (int half = 0; half < 2; half++) {
        size_t start = size;
        for (size_t i = 0; i < count; i++) {
            vcni_vec point = points[half ? count - 1 - i : i];
            while (size >= start + 2 && turn(hull[size - 2], hull[size - 1], point) <= 0)
                size--;
            hull[size++] = point;
        }
        size--;
    }
    return size;
}

static vcni_half_space touching(const vcni_vec *corners, size_t count, vcni_vec normal) {
    double least = INFINITY;
    for (size_t i = 0; i < count; i++)
        least = vcni_lesser(least, vcni_dot(normal, corners[i]));
    return (vcni_half_space){normal, -least};
}

// Which of VCNI_BOUNDING_SIDES ranges of directions holds that of `edge`.
static size_t sector_of(vcni_vec edge) {
    double rise = edge.y / vcni_size(edge);
    double quarters = edge.x >= 0 ? 1 + rise : 3 - rise;
    return (size_t)(quarters * VCNI_BOUNDING_SIDES / 4 + 0.5) % VCNI_BOUNDING_SIDES;
}

size_t vcni_polygon_bounding_sides(const vcni_vec *corners, size_t count,
                                   vcni_half_space sides[VCNI_BOUNDING_SIDES]) {
    vcni_vec edges[VCNI_BOUNDING_SIDES] = {{0, 0, 0}};
    for (size_t i = 0; i < count; i++) {
        vcni_vec edge = vcni_sub(corners[after(i, count)], corners[i]);
        if (vcni_size(edge) == 0)
            continue;
        vcni_vec *longest = &edges[count > VCNI_BOUNDING_SIDES ? sector_of(edge) : i];
        if (vcni_size(edge) > vcni_size(*longest))
            *longest = edge;
    }
    size_t side_count = 0;
    for (size_t i = 0; i < VCNI_BOUNDING_SIDES; i++)
        if (vcni_size(edges[i]) > 0)
            sides[side_count++] = touching(corners, count, vcni_unit((vcni_vec){-edges[i].y, edges[i].x, 0}));
    return side_count;
}

void vcni_polygon_bounds(const vcni_vec *corners, size_t count, vcni_half_space sides[4]) {
    static const vcni_vec NORMALS[4] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}};
    for (size_t i = 0; i < 4; i++)
        sides[i] = touching(corners, count, NORMALS[i]);
}

static size_t clip_to_all(vcni_vec *corners, size_t count, const vcni_half_space *sides, size_t side_count,
                          double margin) {
    for (size_t i = 0; i < side_count; i++)
        count = vcni_polygon_clip(corners, count, vcni_widened(sides[i], margin));
    return count;
}

// A polygon with too many corners is replaced with a larger one.
static void set_corners(vcni_window *window, const vcni_vec *corners, size_t count) {
    if (count <= VCNI_WINDOW_CORNERS) {
        memcpy(window->corners, corners, count * sizeof *corners);
        window->count = count;
        return;
    }
    vcni_half_space bounds[4], sides[VCNI_BOUNDING_SIDES];
    vcni_polygon_bounds(corners, count, bounds);
    double left = -bounds[0].offset, right = bounds[1].offset;
    double bottom = -bounds[2].offset, top = bounds[3].offset;
    *window = (vcni_window){4, {{left, bottom, 0}, {right, bottom, 0}, {right, top, 0}, {left, top, 0}}};
    window->count =
        clip_to_all(window->corners, 4, sides, vcni_polygon_bounding_sides(corners, count, sides), 0);
}

bool vcni_window_cut(vcni_window *window, const vcni_half_space *sides, size_t count, double margin) {
    vcni_vec corners[VCNI_WINDOW_CORNERS + VCNI_MOST_WINDOW_CUTS];
    memcpy(corners, window->corners, window->count * sizeof *corners);
    set_corners(window, corners, clip_to_all(corners, window->count, sides, count, margin));
    return window->count > 0;
}

bool vcni_window_covers(const vcni_window *window, const vcni_window *other, double tolerance) {
    for (size_t i = 0; i < window->count; i++) {
        vcni_vec from = window->corners[i];
        vcni_vec edge = vcni_sub(window->corners[i + 1 < window->count ? i + 1 : 0], from);
        double least = -tolerance * vcni_size(edge);
        for (size_t j = 0; j < other->count; j++)
            if (vcni_cross(edge, vcni_sub(other->corners[j], from)).z < least)
                return false;
    }
    // The edges of a point or a segment do not enclose it.
    return vcni_polygon_area(window->corners, window->count) > 0;
}

double vcni_window_merge(const vcni_window *a, const vcni_window *b, vcni_window *merged) {
    vcni_vec points[2 * VCNI_WINDOW_CORNERS], hull[4 * VCNI_WINDOW_CORNERS];
    memcpy(points, a->corners, a->count * sizeof *points);
    memcpy(points + a->count, b->corners, b->count * sizeof *points);
    set_corners(merged, hull, vcni_polygon_hull(points, a->count + b->count, hull));
    return vcni_polygon_area(merged->corners, merged->count) - vcni_polygon_area(a->corners, a->count) -
           vcni_polygon_area(b->corners, b->count);
}
