// The moments of balls, capsules, cylinders and cones, as solids of revolution about y.
//
// Each is a stack of discs. The right half of its outline is followed from the bottom to the top, and the
// discs are summed in closed form along each straight side and each rounded corner.
#include "collision/mass/moments.h"

typedef struct profile_point {
    double x, y; // x is the distance from the axis.
} profile_point;

// The integrals over y of x^2, x^2 y, x^2 y^2 and x^4.
typedef struct disc_sums {
    double xx, xxy, xxyy, xxxx;
} disc_sums;

// Gauss's rule of three points is exact up to the fifth degree.
static void add_side(disc_sums *sums, profile_point from, profile_point to) {
    const double shares[3] = {0.5 - sqrt(0.15), 0.5, 0.5 + sqrt(0.15)};
    const double weights[3] = {5.0 / 18, 8.0 / 18, 5.0 / 18};
    for (int i = 0; i < 3; i++) {
        double x = from.x + shares[i] * (to.x - from.x);
        double y = from.y + shares[i] * (to.y - from.y);
        double disc = weights[i] * (to.y - from.y) * x * x;
        sums->xx += disc;
        sums->xxy += disc * y;
        sums->xxyy += disc * y * y;
        sums->xxxx += disc * x * x;
    }
}

// The arc around `center` from one unit normal to another, each given as (cos t, sin t).
static void add_arc(disc_sums *sums, profile_point center, double radius, profile_point from,
                    profile_point to) {
    // The integrals of cos^n t, and of cos^n t sin t.
    double plain[6] = {vcni_angle_of(fabs(from.x * to.y - from.y * to.x), from.x * to.x + from.y * to.y)};
    double with_sine[6] = {0};
    double from_power = 1;
    double to_power = 1;
    for (int n = 1; n < 6; n++) {
        plain[n] = (to_power * to.y - from_power * from.y + (n > 1 ? (n - 1) * plain[n - 2] : 0)) / n;
        from_power *= from.x;
        to_power *= to.x;
        with_sine[n] = (from_power * from.x - to_power * to.x) / (n + 1);
    }
    // Here x^2 is a polynomial in cos t, y is center.y + radius sin t, and dy is radius cos t dt.
    const double terms[3] = {center.x * center.x, 2 * center.x * radius, radius * radius};
    for (int i = 0; i < 3; i++) {
        double term = terms[i] * radius;
        double level = center.y * plain[i + 1] + radius * with_sine[i + 1];
        sums->xx += term * plain[i + 1];
        sums->xxy += term * level;
        sums->xxyy += term * (center.y * (level + radius * with_sine[i + 1]) +
                              radius * radius * (plain[i + 1] - plain[i + 3]));
        for (int j = 0; j < 3; j++)
            sums->xxxx += term * terms[j] * plain[i + j + 1];
    }
}

// The core has one slanted or upright side, from the rim of its base to that of its top.
static vcni_mass_moments revolve(double half_height, double base, double top, double radius) {
    profile_point low = {base, -half_height};
    profile_point high = {top, half_height};
    vcni_vec outwards = vcni_unit((vcni_vec){2 * half_height, base - top, 0});
    profile_point normal = {vcni_size(outwards) > 0 ? outwards.x : 1, outwards.y};
    disc_sums sums = {0};
    add_arc(&sums, low, radius, (profile_point){0, -1}, normal);
    add_side(&sums, (profile_point){low.x + radius * normal.x, low.y + radius * normal.y},
             (profile_point){high.x + radius * normal.x, high.y + radius * normal.y});
    add_arc(&sums, high, radius, normal, (profile_point){0, 1});
    double across = VCNI_HALF_TURN / 4 * sums.xxxx;
    return (vcni_mass_moments){
        .measure = VCNI_HALF_TURN * sums.xx,
        .first = {0, base == top ? 0 : VCNI_HALF_TURN * sums.xxy, 0},
        .second = {{across, 0, 0}, {0, VCNI_HALF_TURN * sums.xxyy, 0}, {0, 0, across}}};
}

vcni_mass_moments vcni_capsule_moments(vcni_vec center, vcni_vec half_axis, double radius) {
    vcni_mass_moments moments = revolve(vcni_length(half_axis), 0, 0, radius);
    double surplus = moments.second[1].y - moments.second[0].x;
    moments.origin = center;
    moments.second[1].y = moments.second[0].x;
    vcni_add_product(&moments, surplus, vcni_unit(half_axis), vcni_unit(half_axis));
    return moments;
}

// `top` is 1 for a cylinder and 0 for a cone. One with an oval section is a round one, squeezed.
static vcni_mass_moments taper(const vcn_shape *shape, double top) {
    const float *half = shape->half_size;
    if (half[0] == half[2])
        return revolve(half[1], half[0], top * half[0], shape->radius);
    vcni_mass_moments round = revolve(half[1], 1, top, 0);
    return vcni_place_moments(&round, &(vcn_transform){{{half[0]}, {0, 1}, {0, 0, half[2]}}});
}

vcni_mass_moments vcni_cylinder_moments(const vcn_shape *shape) {
    return taper(shape, 1);
}

vcni_mass_moments vcni_cone_moments(const vcn_shape *shape) {
    return taper(shape, 0);
}
