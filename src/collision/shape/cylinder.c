// Cylinders and cones: a disc of radius 1 at y = -1, and another or a point at y = 1, which the half size
// then scales.
#include "collision/shape/kind.h"

#include "base/numbers.h"

static const char *fault_of(const vcn_shape *shape) {
    const float *half = shape->half_size;
    if (half[0] >= 0 && half[1] >= 0 && half[2] >= 0)
        return NULL;
    return shape->kind == VCN_SHAPE_CONE ? "is a cone with a negative size"
                                         : "is a cylinder with a negative size";
}

// `top` is the radius at y = 1.
static inline vcni_vec support_of(double top, vcni_vec direction) {
    double outwards = sqrt(direction.x * direction.x + direction.z * direction.z);
    bool is_up = top * outwards + direction.y >= outwards - direction.y;
    double radius = is_up ? top : 1;
    if (outwards == 0)
        return (vcni_vec){0, is_up ? 1 : -1, 0};
    return (vcni_vec){radius * direction.x / outwards, is_up ? 1 : -1, radius * direction.z / outwards};
}

static vcni_vec support_of_cylinder(vcni_vec direction) {
    return support_of(1, direction);
}

static vcni_vec support_of_cone(vcni_vec direction) {
    return support_of(0, direction);
}

// Returns false if the line misses the slab between the caps.
static bool cross_caps(vcni_unit_line *line) {
    double height = 1 + line->slack, rate = line->direction.y;
    if (rate == 0)
        return fabs(line->start.y) <= height;
    double sign = rate > 0 ? 1 : -1;
    double in = (-sign * height - line->start.y) / rate, out = (sign * height - line->start.y) / rate;
    line->range[0] = vcni_greater(in, line->range[0]);
    line->range[1] = vcni_lesser(out, line->range[1]);
    line->normals[0] = (vcni_vec){0, -sign, 0};
    line->normals[1] = (vcni_vec){0, sign, 0};
    return line->range[0] <= line->range[1];
}

static inline vcni_vec from_axis(const vcni_unit_line *line, double s) {
    return (vcni_vec){line->start.x + s * line->direction.x, 0, line->start.z + s * line->direction.z};
}

// Between the caps, the distance from the axis less the radius is convex along the line. So the side is
// crossed once at most from each end that is outside.
static bool cross_line(double top, vcni_unit_line *line) {
    if (!cross_caps(line))
        return false;
    double taper = (1 - top) / 2;
    double radius = 1 - taper * (line->start.y + 1) + 2 * line->slack, growth = -taper * line->direction.y;
    bool is_outside[2];
    for (int end = 0; end < 2; end++)
        is_outside[end] = vcni_length(from_axis(line, line->range[end])) > radius + line->range[end] * growth;
    vcni_vec start = from_axis(line, 0), rate = {line->direction.x, 0, line->direction.z};
    double a = vcni_dot(rate, rate) - growth * growth;
    double b = vcni_dot(start, rate) - radius * growth;
    double c = vcni_dot(start, start) - radius * radius;
    // This form of b * b - a * c holds up near the tip.
    vcni_vec spread = vcni_sub(vcni_times(rate, radius), vcni_times(start, growth));
    double moment = vcni_cross(start, rate).y;
    double discriminant = vcni_dot(spread, spread) - moment * moment;
    if (is_outside[0] && is_outside[1] &&
        !(discriminant >= 0 && a > 0 && a * line->range[0] <= -b && -b <= a * line->range[1]))
        return false;
    double root = sqrt(vcni_greater(discriminant, 0));
    double q = b < 0 ? root - b : -root - b;
    const double range[2] = {line->range[0], line->range[1]};
    for (int end = 0; end < 2; end++) {
        if (!is_outside[end])
            continue;
        double s = (b < 0) == (end == 0) ? c / q : q / a;
        line->range[end] = s > range[1] ? range[1] : s >= range[0] ? s : range[0];
        line->normals[end] = vcni_add(vcni_unit(from_axis(line, line->range[end])), (vcni_vec){0, taper, 0});
    }
    line->range[1] = vcni_greater(line->range[0], line->range[1]);
    return true;
}

static bool cross_cylinder(vcni_unit_line *line) {
    return cross_line(1, line);
}

static bool cross_cone(vcni_unit_line *line) {
    return cross_line(0, line);
}

const vcni_kind_functions vcni_cylinder_functions = {.fault = fault_of,
                                                     .local_bounds = vcni_bounds_of_half_size,
                                                     .support = support_of_cylinder,
                                                     .cross_line = cross_cylinder};
const vcni_kind_functions vcni_cone_functions = {.fault = fault_of,
                                                 .local_bounds = vcni_bounds_of_half_size,
                                                 .support = support_of_cone,
                                                 .cross_line = cross_cone};
