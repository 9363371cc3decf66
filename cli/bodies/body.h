// A body as a table gives it, in double, and the exact test of whether two touch.
#ifndef CLI_BODIES_BODY_H
#define CLI_BODIES_BODY_H

#include <stdbool.h>
#include <stdint.h>

typedef enum shape_kind { SHAPE_BOX, SHAPE_BALL } shape_kind;

typedef struct exact_box {
    double min[3], max[3];
} exact_box;

typedef struct exact_ball {
    double center[3], radius;
} exact_ball;

/// All bodies of a scene are of one kind, which the scene knows.
typedef union exact_shape {
    exact_box box;
    exact_ball ball;
} exact_shape;

/// The fields after the shape are those of `vcn_body_options`.
typedef struct body {
    exact_shape shape;
    uint64_t layers, ignored_layers;
    uint32_t group;
    bool is_static;
} body;

/// NaN gives `least`.
static inline double clamp(double value, double least, double most) {
    return value > least ? (value < most ? value : most) : least;
}

/// Finite. A ball's bounds are rounded, but rounding keeps order, so those of balls that touch still touch.
exact_box shape_bounds(shape_kind kind, const exact_shape *shape);

bool shapes_equal(shape_kind kind, const exact_shape *a, const exact_shape *b);

/// What exact arithmetic on the given doubles would say, at any magnitude.
bool shapes_touch(shape_kind kind, const exact_shape *a, const exact_shape *b);
bool balls_touch(const exact_ball *a, const exact_ball *b);

#endif
