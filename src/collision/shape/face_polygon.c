// Quickhull in a plane, which always adds the corner that gains the most area, and stops when the polygon is
// full.
#include "collision/shape/face_polygon.h"

#include <string.h>

// A corner that adds a greater share of the area stays, so that a narrow face keeps its shape.
#define NEEDED_AREA 0x1p-10

// The points beyond one side of the polygon.
typedef struct outside {
    uint32_t *points;
    size_t count;
    uint32_t farthest;
    double gain; // Twice the area that the farthest would add.
} outside;

typedef struct plane_view {
    const float (*points)[3];
    vcni_vec normal;
} plane_view;

static vcni_vec step_between(const float (*points)[3], uint32_t from, uint32_t to) {
    return vcni_sub(vcni_vec_of(points[to]), vcni_vec_of(points[from]));
}

static uint32_t farthest_from(const plane_view *view, const uint32_t *chosen, size_t count, uint32_t from) {
    uint32_t farthest = from;
    double top = 0;
    for (size_t i = 0; i < count; i++) {
        vcni_vec across = vcni_cross(step_between(view->points, from, chosen[i]), view->normal);
        if (vcni_dot(across, across) > top) {
            top = vcni_dot(across, across);
            farthest = chosen[i];
        }
    }
    return farthest;
}

// Takes the points beyond a side out of `rest`.
static outside split_off(const plane_view *view, outside *rest, uint32_t from, uint32_t to) {
    vcni_vec outwards = vcni_cross(step_between(view->points, from, to), view->normal);
    outside beyond = {.points = rest->points};
    for (size_t i = 0; i < rest->count; i++) {
        uint32_t point = rest->points[i];
        double gain = vcni_dot(outwards, step_between(view->points, from, point));
        if (gain <= 0 || point == to)
            continue;
        rest->points[i] = rest->points[beyond.count];
        rest->points[beyond.count++] = point;
        if (gain > beyond.gain) {
            beyond.gain = gain;
            beyond.farthest = point;
        }
    }
    rest->points += beyond.count;
    rest->count -= beyond.count;
    return beyond;
}

static void drop_needless_corners(const plane_view *view, vcni_face_polygon *polygon, double tolerance) {
    double needed = NEEDED_AREA * vcni_length(vcni_face_polygon_area(view->points, polygon));
    while (polygon->count > 3) {
        uint32_t count = polygon->count;
        uint32_t weakest = count;
        double least = needed;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t before = polygon->corners[(i + count - 1) % count];
            vcni_vec chord = step_between(view->points, before, polygon->corners[(i + 1) % count]);
            double gain = vcni_dot(vcni_cross(chord, view->normal),
                                   step_between(view->points, before, polygon->corners[i]));
            if (gain < least && gain <= tolerance * vcni_length(chord)) {
                least = gain;
                weakest = i;
            }
        }
        if (weakest == count)
            return;
        polygon->count--;
        memmove(polygon->corners + weakest, polygon->corners + weakest + 1,
                (polygon->count - weakest) * sizeof *polygon->corners);
    }
}

vcni_face_polygon vcni_wrap_face_polygon(const float (*points)[3], uint32_t *chosen, size_t count,
                                         vcni_vec normal, double tolerance) {
    plane_view view = {points, normal};
    vcni_face_polygon polygon = {.count = 2};
    uint32_t *corners = polygon.corners;
    corners[0] = farthest_from(&view, chosen, count, chosen[0]);
    corners[1] = farthest_from(&view, chosen, count, corners[0]);

    outside rest = {.count = count};
    rest.points = chosen;
    outside sides[VCNI_FACE_CORNERS];
    sides[0] = split_off(&view, &rest, corners[0], corners[1]);
    sides[1] = split_off(&view, &rest, corners[1], corners[0]);
    while (polygon.count < VCNI_FACE_CORNERS) {
        uint32_t best = 0;
        for (uint32_t i = 1; i < polygon.count; i++)
            best = sides[i].gain > sides[best].gain ? i : best;
        rest = sides[best];
        if (rest.count == 0)
            break;
        for (uint32_t i = polygon.count++; i > best + 1; i--) {
            corners[i] = corners[i - 1];
            sides[i] = sides[i - 1];
        }
        corners[best + 1] = rest.farthest;
        sides[best] = split_off(&view, &rest, corners[best], corners[best + 1]);
        sides[best + 1] = split_off(&view, &rest, corners[best + 1], corners[(best + 2) % polygon.count]);
    }
    drop_needless_corners(&view, &polygon, tolerance);
    return polygon;
}

vcni_vec vcni_face_polygon_area(const float (*points)[3], const vcni_face_polygon *polygon) {
    const uint32_t *corners = polygon->corners;
    vcni_vec area = {0, 0, 0};
    for (uint32_t i = 2; i < polygon->count; i++)
        area = vcni_add(area, vcni_cross(step_between(points, corners[0], corners[i - 1]),
                                         step_between(points, corners[0], corners[i])));
    return area;
}
