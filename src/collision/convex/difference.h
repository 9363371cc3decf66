// The set of all differences between a point of one core and a point of another (their Minkowski difference).
// Its distance from the origin is theirs, and it holds the origin if they overlap.
#ifndef VICINAL_COLLISION_CONVEX_DIFFERENCE_H
#define VICINAL_COLLISION_CONVEX_DIFFERENCE_H

#include "collision/convex/convex.h"

// Lengths below this share of the shapes' size may be nothing but rounding.
#define VCNI_CONVEX_NOISE 0x1p-47

typedef struct vcni_difference {
    const vcni_convex *first, *second;
    vcni_vec offset; // From the second's origin to the first's.
    double size;     // No coordinate of a difference is larger.
    double noise;
    double
        slop; // How near a search must come. More than the noise if a core is curved, and has no last corner.
} vcni_difference;

// A direction of length 1, and how far the first core lies beyond the second along it.
typedef struct vcni_axis {
    vcni_vec normal;
    double separation;
} vcni_axis;

// Two points of the cores, and the best proof found that none are nearer.
typedef struct vcni_nearest {
    double distance; // INFINITY if the search ended at its limit.
    vcni_vec point;  // Of the first core, relative to its origin.
    vcni_axis axis;
} vcni_nearest;

// The difference that lies least far along `normal`.
static inline vcni_vec vcni_difference_lowest(const vcni_difference *difference, vcni_vec normal,
                                              vcni_vec *on_first) {
    *on_first = vcni_convex_support(difference->first, vcni_times(normal, -1));
    return vcni_add(*on_first, vcni_sub(difference->offset, vcni_convex_support(difference->second, normal)));
}

typedef struct vcni_foot {
    double weights[3];
    double squared_distance;
    vcni_vec direction; // From the origin. Made square to the face or edge, so it holds up at any distance.
} vcni_foot;

// The point closest to the origin of a point, segment or triangle with `count` corners.
vcni_foot vcni_foot_of_origin(const vcni_vec *corners, int count);

// For a first core that is a point or segment, and a second that has as many corners or up to three. Returns
// false if that does not settle it, as when a segment goes through a triangle.
bool vcni_nearest_directly(const vcni_difference *difference, double limit, vcni_nearest *nearest);

// The nearest points of any cores. `guess` is a normal to start from, and may be zero.
vcni_nearest vcni_gjk(const vcni_difference *difference, vcni_vec guess, double limit);

// A lower bound on the distance between two cores, which is tight unless it is above `limit` or below 0.
double vcni_convex_separation(const vcni_convex *first, const vcni_convex *second, double limit);

// The axis with the greatest separation, for cores that overlap or nearly do.
vcni_axis vcni_penetration_axis(const vcni_difference *difference);

// Keeps the better of `*best` and `normal`, and `*best` if only noise tells them apart. Returns the
// difference that is lowest along `normal`.
static inline vcni_vec vcni_try_axis(const vcni_difference *difference, vcni_vec normal, vcni_axis *best) {
    vcni_vec on_first;
    vcni_vec lowest = vcni_difference_lowest(difference, normal, &on_first);
    double separation = vcni_dot(lowest, normal);
    if (separation > best->separation + difference->noise / 8 && vcni_size(normal) > 0)
        *best = (vcni_axis){normal, separation};
    return lowest;
}

// Improves `*best` for any cores. Returns false if it ran out of room before it had proved that the best.
bool vcni_epa(const vcni_difference *difference, vcni_axis *best);

#endif
