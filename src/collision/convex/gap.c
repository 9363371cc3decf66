// The gap between two convex shapes: the nearest points of their cores or their penetration, less the radii.
#include "collision/convex/difference.h"
#include "collision/convex/half_space.h"
#include "collision/shape/hull.h"

double vcni_core_size(const vcni_convex *convex) {
    double sizes[3] = {vcni_size(convex->vectors[0]), vcni_size(convex->vectors[1]),
                       vcni_size(convex->vectors[2])};
    if (convex->core <= VCNI_CORE_TRIANGLE)
        return vcni_greater(vcni_greater(sizes[0], sizes[1]), sizes[2]);
    if (convex->core == VCNI_CORE_HALF_SPACE)
        return 0;
    for (int axis = 0; convex->core == VCNI_CORE_HULL && axis < 3; axis++)
        sizes[axis] *= vcni_max(-convex->hull->bounds.min[axis], convex->hull->bounds.max[axis]);
    return sizes[0] + sizes[1] + sizes[2];
}

static inline double slop_of(const vcni_convex *convex) {
    return convex->core == VCNI_CORE_CURVED ? 0x1p-38 * vcni_core_size(convex) : 0;
}

static inline vcni_difference difference_of(const vcni_convex *first, const vcni_convex *second) {
    vcni_vec offset = vcni_sub(first->origin, second->origin);
    double size = vcni_core_size(first) + vcni_core_size(second) + vcni_size(offset);
    double noise = size * VCNI_CONVEX_NOISE;
    return (vcni_difference){first, second, offset, size, noise, noise + slop_of(first) + slop_of(second)};
}

static inline vcni_nearest find_nearest(const vcni_difference *difference, double limit) {
    vcni_nearest nearest;
    if (difference->first->core <= VCNI_CORE_SEGMENT && difference->second->core <= VCNI_CORE_TRIANGLE &&
        vcni_nearest_directly(difference, limit, &nearest))
        return nearest;
    vcni_vec guess = difference->offset;
    if (difference->second->core == VCNI_CORE_TRIANGLE)
        guess = vcni_sub(guess, difference->second->vectors[0]);
    return vcni_gjk(difference, guess, limit);
}

// For cores that overlap, or lie so close that the normal between their nearest points proves nothing.
static vcni_nearest find_penetration(const vcni_difference *difference, vcni_nearest nearest) {
    vcni_axis axis = vcni_penetration_axis(difference);
    if (axis.separation >= nearest.axis.separation - difference->noise || vcni_size(nearest.axis.normal) == 0)
        nearest.axis = axis;
    if (nearest.axis.separation < -difference->noise) {
        vcni_difference parted = *difference;
        parted.offset = vcni_sub(parted.offset, vcni_times(nearest.axis.normal, nearest.axis.separation));
        nearest.point = find_nearest(&parted, INFINITY).point;
    }
    if (nearest.distance <= difference->noise || nearest.axis.separation <= 0)
        nearest.distance = vcni_lesser(nearest.axis.separation, 0);
    return nearest;
}

// `first` has the simpler core.
static inline vcni_gap find_gap(const vcni_convex *first, const vcni_convex *second, double limit,
                                bool wants_depth) {
    vcni_difference difference = difference_of(first, second);
    double radii = first->radius + second->radius;
    double noise = difference.noise + radii * VCNI_CONVEX_NOISE;
    double core_limit = vcni_greater(limit + radii, 0) + 2 * noise;
    vcni_nearest nearest = find_nearest(&difference, core_limit);
    if (nearest.axis.separation > core_limit)
        return (vcni_gap){.distance = nearest.axis.separation - radii, .normal = nearest.axis.normal};
    bool is_unproved = nearest.distance - nearest.axis.separation > 64 * difference.slop;
    if (wants_depth && (nearest.distance <= difference.noise || is_unproved))
        nearest = find_penetration(&difference, nearest);

    vcni_gap gap = {.distance = nearest.distance - radii, .normal = nearest.axis.normal};
    gap.distance = fabs(gap.distance) <= noise ? 0 : gap.distance;
    double inset = first->radius;
    if (!wants_depth && gap.distance <= 0) {
        // Halfway along what the shapes share of the line between the cores.
        inset =
            (vcni_lesser(inset, nearest.distance) + vcni_greater(nearest.distance - second->radius, 0)) / 2;
        gap.distance = 0;
    }
    gap.points[0] = vcni_add(first->origin, vcni_sub(nearest.point, vcni_times(gap.normal, inset)));
    gap.points[1] = vcni_sub(gap.points[0], vcni_times(gap.normal, gap.distance));
    return gap;
}

static vcni_gap in_either_order(const vcni_convex *first, const vcni_convex *second, double limit,
                                bool wants_depth) {
    bool is_swapped = first->core > second->core;
    const vcni_convex *simpler = is_swapped ? second : first, *other = is_swapped ? first : second;
    vcni_gap gap = other->core == VCNI_CORE_HALF_SPACE ? vcni_half_space_gap(simpler, other, wants_depth)
                                                       : find_gap(simpler, other, limit, wants_depth);
    return is_swapped ? (vcni_gap){gap.distance, vcni_times(gap.normal, -1), {gap.points[1], gap.points[0]}}
                      : gap;
}

vcni_gap vcni_convex_gap(const vcni_convex *first, const vcni_convex *second, double limit) {
    return in_either_order(first, second, limit, true);
}

vcni_gap vcni_convex_distance(const vcni_convex *first, const vcni_convex *second, double limit) {
    return in_either_order(first, second, limit, false);
}

double vcni_convex_separation(const vcni_convex *first, const vcni_convex *second, double limit) {
    vcni_difference difference = difference_of(first, second);
    return vcni_gjk(&difference, difference.offset, limit).axis.separation;
}
