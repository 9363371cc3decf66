// Prepares planes for culling, and decides the close cases.
#include "view/cull/culler.h"

#include "bvh/tree.h"
#include "geometry/transform.h"

// An offset beyond this puts every `float` point on the same side.
static const double FARTHEST = 1e200;

// With a smaller normal, products may underflow in `double`, which `float` could not foresee.
static const double SMALLEST_NORMAL = 1e-200;

static double clamped(double value, double limit) {
    return value > limit ? limit : value < -limit ? -limit : value;
}

static vcn_plane divided(const vcn_plane *plane, double divisor) {
    return (vcn_plane){{plane->normal[0] / divisor, plane->normal[1] / divisor, plane->normal[2] / divisor},
                       clamped(plane->offset / divisor, FARTHEST)};
}

vcn_plane vcni_unit_plane(const vcn_plane *plane) {
    double size = vcni_size(vcni_normal_of(plane));
    if (size == 0)
        return (vcn_plane){.offset = plane->offset < 0 ? -FARTHEST : FARTHEST};
    // In two steps, as the squares of the given numbers may overflow or vanish.
    vcn_plane tame = divided(plane, size);
    return divided(&tame, vcni_length(vcni_normal_of(&tame)));
}

static vcni_rough_plane roughen(const vcn_plane *plane, const vcn_plane *unit) {
    double size = vcni_size(vcni_normal_of(plane));
    // A plane of zeros leaves everything undecided.
    double scale = size > 0 && size < SMALLEST_NORMAL ? 0 : 0x1p-4;
    vcni_rough_plane rough = {.offset = (float)clamped(unit->offset * scale, FLT_MAX / 2),
                              .length = size > 0 ? (float)scale : 0};
    for (int axis = 0; axis < 3; axis++) {
        bool rises = plane->normal[axis] > 0;
        rough.normal[axis] = (float)(unit->normal[axis] * scale);
        rough.front_sides[axis] = (uint8_t)(VCNI_LANES * (rises ? 3 + axis : axis));
        rough.back_sides[axis] = (uint8_t)(VCNI_LANES * (rises ? axis : 3 + axis));
    }
    return rough;
}

void vcni_culler_init(vcni_culler *culler, const vcn_plane *planes, size_t count) {
    culler->planes = planes;
    culler->count = count;
    for (size_t i = 0; i < count; i++) {
        culler->units[i] = vcni_unit_plane(&planes[i]);
        culler->rough[i] = roughen(&planes[i], &culler->units[i]);
    }
}

vcn_plane vcni_plane_before(const vcn_plane *unit, const vcn_transform *transform, double extent) {
    vcn_plane moved = {.offset = unit->offset};
    double magnitude = fabs(unit->offset);
    for (int row = 0; row < 3; row++) {
        double weight = unit->normal[row];
        for (int axis = 0; axis < 3; axis++)
            moved.normal[axis] += weight * transform->rows[row][axis];
        moved.offset += weight * transform->rows[row][3];
        magnitude += fabs(weight) * (vcni_size(vcni_transform_row(transform, row)) * extent +
                                     fabsf(transform->rows[row][3]));
    }
    moved.offset += VCNI_CULL_SLACK * magnitude;
    return moved;
}

bool vcni_culler_keeps_box(const vcni_culler *culler, vcni_plane_set planes, const vcn_box *box) {
    for (; planes; planes &= planes - 1)
        if (vcni_box_is_behind(&culler->planes[vcni_lowest_bit(planes)], box))
            return false;
    return true;
}

bool vcni_culler_keeps_ball(const vcni_culler *culler, const vcn_ball *ball) {
    vcn_box center = vcni_box_of_point(ball->center);
    for (size_t i = 0; i < culler->count; i++) {
        vcn_plane moved = culler->units[i];
        moved.offset += ball->radius + VCNI_CULL_SLACK * (ball->radius + fabs(moved.offset));
        if (vcni_box_is_behind(&moved, &center))
            return false;
    }
    return true;
}

static bool point_is_behind(const vcn_plane *plane, const float point[3]) {
    vcn_box box = vcni_box_of_point(point);
    return vcni_box_is_behind(plane, &box);
}

bool vcni_culler_keeps_triangle(const vcni_culler *culler, vcni_plane_set planes,
                                const vcni_triangle *triangle) {
    for (; planes; planes &= planes - 1) {
        const vcn_plane *plane = &culler->planes[vcni_lowest_bit(planes)];
        if (point_is_behind(plane, triangle->corners[0]) && point_is_behind(plane, triangle->corners[1]) &&
            point_is_behind(plane, triangle->corners[2]))
            return false;
    }
    return true;
}
