// Shifts, sums and places moments.
#include "collision/mass/moments.h"

#include "geometry/transform.h"

// The series of the arctangent then converges to the last bit within its terms.
enum { HALVINGS = 3, SERIES_TERMS = 9 };

// The parallel axis theorem.
void vcni_add_region_at(vcni_mass_moments *sum, vcni_vec at, double measure, vcni_vec first) {
    sum->measure += measure;
    sum->first = vcni_add(sum->first, vcni_add(first, vcni_times(at, measure)));
    vcni_add_product(sum, 1, at, vcni_add(vcni_times(at, measure), vcni_times(first, 2)));
}

void vcni_add_moments(vcni_mass_moments *sum, const vcni_mass_moments *part) {
    vcni_add_region_at(sum, vcni_sub(part->origin, sum->origin), part->measure, part->first);
    for (int axis = 0; axis < 3; axis++)
        sum->second[axis] = vcni_add(sum->second[axis], part->second[axis]);
}

vcni_mass_moments vcni_center_moments(const vcni_mass_moments *moments) {
    vcni_mass_moments centered = *moments;
    vcni_vec offset = vcni_times(moments->first, 1 / moments->measure);
    centered.origin = vcni_add(moments->origin, offset);
    centered.first = (vcni_vec){0, 0, 0};
    vcni_add_product(&centered, -1, offset, moments->first);
    return centered;
}

vcni_mass_moments vcni_place_moments(const vcni_mass_moments *moments, const vcn_transform *transform) {
    double growth = fabs(vcni_transform_determinant(transform));
    vcni_mass_moments placed = {.origin = vcni_transform_point(transform, moments->origin),
                                .measure = moments->measure * growth,
                                .first =
                                    vcni_times(vcni_transform_direction(transform, moments->first), growth)};
    for (int axis = 0; axis < 3; axis++)
        vcni_add_product(&placed, growth, vcni_transform_column(transform, axis),
                         vcni_transform_direction(transform, moments->second[axis]));
    return placed;
}

// For a tangent from 0 to 1.
static double arctangent(double tangent) {
    for (int i = 0; i < HALVINGS; i++)
        tangent /= 1 + sqrt(1 + tangent * tangent);
    double sum = 0;
    for (int term = SERIES_TERMS; term-- > 0;)
        sum = 1.0 / (2 * term + 1) - tangent * tangent * sum;
    return (1 << HALVINGS) * tangent * sum;
}

double vcni_angle_of(double y, double x) {
    if (x == 0 && y == 0)
        return 0;
    double angle =
        fabs(y) <= fabs(x) ? arctangent(fabs(y / x)) : VCNI_HALF_TURN / 2 - arctangent(fabs(x / y));
    angle = x < 0 ? VCNI_HALF_TURN - angle : angle;
    return y < 0 ? -angle : angle;
}
