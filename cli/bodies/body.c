// Compares shapes. Balls are decided in double where that is safe, and else by an exact sum.
#include "bodies/body.h"

#include "bodies/exact_sum.h"

#include <float.h>
#include <math.h>

// Each side of the balls' inequality is off by less than 3 DBL_EPSILON of itself.
static const double ROUNDING_MARGIN = 8 * DBL_EPSILON;

// Below this, squares that underflowed may have lost more than the margin allows.
static const double SMALLEST_SAFE_SQUARE = DBL_MIN / DBL_EPSILON;

exact_box shape_bounds(shape_kind kind, const exact_shape *shape) {
    if (kind == SHAPE_BOX)
        return shape->box;
    exact_box bounds;
    for (int axis = 0; axis < 3; axis++) {
        bounds.min[axis] = clamp(shape->ball.center[axis] - shape->ball.radius, -DBL_MAX, DBL_MAX);
        bounds.max[axis] = clamp(shape->ball.center[axis] + shape->ball.radius, -DBL_MAX, DBL_MAX);
    }
    return bounds;
}

static bool points_equal(const double a[3], const double b[3]) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

bool shapes_equal(shape_kind kind, const exact_shape *a, const exact_shape *b) {
    if (kind == SHAPE_BOX)
        return points_equal(a->box.min, b->box.min) && points_equal(a->box.max, b->box.max);
    return points_equal(a->ball.center, b->ball.center) && a->ball.radius == b->ball.radius;
}

static bool boxes_touch(const exact_box *a, const exact_box *b) {
    for (int axis = 0; axis < 3; axis++)
        if (a->min[axis] > b->max[axis] || b->min[axis] > a->max[axis])
            return false;
    return true;
}

// Adds sign * (a + b)^2, multiplied out because a + b itself would be rounded.
static void add_square(exact_sum *sum, double sign, double a, double b) {
    exact_sum_add_product(sum, sign * a, a);
    exact_sum_add_product(sum, sign * a, b);
    exact_sum_add_product(sum, sign * b, a);
    exact_sum_add_product(sum, sign * b, b);
}

bool balls_touch(const exact_ball *a, const exact_ball *b) {
    double reach = a->radius + b->radius, reach_squared = reach * reach, distance_squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        double offset = a->center[axis] - b->center[axis];
        distance_squared += offset * offset;
    }
    // After an overflow the second test fails, as its right side is infinite.
    double total = reach_squared + distance_squared;
    if (total > SMALLEST_SAFE_SQUARE && fabs(reach_squared - distance_squared) > ROUNDING_MARGIN * total)
        return distance_squared < reach_squared;

    exact_sum slack = {0};
    add_square(&slack, 1, a->radius, b->radius);
    for (int axis = 0; axis < 3; axis++)
        add_square(&slack, -1, a->center[axis], -b->center[axis]);
    return !exact_sum_is_negative(&slack);
}

bool shapes_touch(shape_kind kind, const exact_shape *a, const exact_shape *b) {
    return kind == SHAPE_BOX ? boxes_touch(&a->box, &b->box) : balls_touch(&a->ball, &b->ball);
}
