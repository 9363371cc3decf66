// Conservative advancement (Mirtich, 1996) of two convex shapes, with a bound of the second order.
//
// Each step takes the normal of the gap as a separating axis. Along it, every point moves by its velocity,
// give or take a bound on its acceleration. The least of those parabolas is concave in time, so one support
// point of each shape proves the whole step free. Unlike a bound on speed, this lets shapes slide and spin in
// contact, and closes in on an impact quadratically.
#include "collision/impact/trajectory.h"
#include "collision/planar/plane.h"

// Shapes that turn together in exact contact take about 1,500 steps for each radian. An impact takes about
// five.
enum { MAX_STEPS = 16384, MAX_TRIES = 8 };

// The two shapes at the start of a step.
typedef struct instant {
    const vcni_approach *approach;
    vcni_convex shapes[2];
    vcni_vec arms[2];  // From each pivot to its shape's origin.
    double reaches[2]; // Of each core from its axis of rotation.

    // The part of each turn that moves a shape's surface. A round shape leaves out its spin about its own
    // axis: its reach is then that of its centre, and these bound the rest.
    vcni_vec swivels[2];
    double accelerations[2]; // They hold only for an axis with no swing.
    double unroundness;
} instant;

// The first time at which `value + slope * t - bend * t * t / 2` is 0.
static double root_of(double value, double slope, double bend) {
    if (value <= 0)
        return 0;
    double root = sqrt(slope * slope + 2 * bend * value);
    return slope < 0 ? 2 * value / (root - slope) : bend > 0 ? (slope + root) / bend : INFINITY;
}

// How long, up to `longest`, the axis `normal + t * swing` keeps the shapes above the level.
static double free_time(const instant *now, vcni_vec normal, vcni_vec swing, double longest) {
    const vcni_trajectory *paths = now->approach->trajectories;
    const vcni_convex *shapes = now->shapes;
    double tolerance = now->approach->tolerance;
    double aim =
        now->approach->level + tolerance / 2 + shapes[0].radius + shapes[1].radius + now->unroundness;
    vcni_vec offset = vcni_sub(shapes[0].origin, shapes[1].origin);
    vcni_vec velocity = vcni_sub(paths[0].shift, paths[1].shift);
    double value = vcni_dot(normal, offset) - aim;
    double slope = vcni_dot(normal, velocity) + vcni_dot(swing, offset);
    double squared_swing = vcni_dot(swing, swing);
    double bend = vcni_greater(aim, 0) * squared_swing + vcni_greater(-2 * vcni_dot(swing, velocity), 0);
    double t = squared_swing * longest * longest > 1 ? 1 / sqrt(squared_swing) : longest;
    vcni_vec drifts[2]; // How the axis turns as each shape sees it.
    for (int own = 0; own < 2; own++) {
        vcni_vec lever = vcni_cross(normal, paths[own].turn);
        drifts[own] = vcni_add(swing, vcni_cross(normal, now->swivels[own]));
        if (paths[own].angle == 0)
            continue;
        slope += (own ? -1 : 1) * vcni_dot(lever, now->arms[own]);
        double crossing = squared_swing > 0 ? vcni_length(vcni_cross(swing, paths[own].turn)) : 0;
        bend += now->reaches[own] * (2 * crossing + paths[own].angle * (vcni_length(lever) + t * crossing));
        bend += now->accelerations[own];
    }
    for (int tries = 0;; tries++) {
        vcni_vec low = vcni_convex_support(&shapes[0], vcni_sub(vcni_times(drifts[0], -t), normal));
        vcni_vec high = vcni_convex_support(&shapes[1], vcni_add(vcni_times(drifts[1], t), normal));
        double own_value = value + vcni_dot(normal, vcni_sub(low, high));
        double own_slope = slope + vcni_dot(drifts[0], low) - vcni_dot(drifts[1], high);
        double at_end = own_value + t * (own_slope - bend * t / 2);
        if (at_end >= -tolerance / 4)
            return t;
        if (tries == MAX_TRIES) {
            // A concave function lies above its chord.
            double at_start = vcni_separation_along(&shapes[0], &shapes[1], normal) - now->approach->level -
                              now->unroundness - tolerance / 2;
            return at_start > 0 ? t * at_start / (at_start - at_end) : 0;
        }
        t = vcni_lesser(root_of(own_value, own_slope, bend), t);
        if (t == 0)
            return 0;
    }
}

static void place(instant *now, const vcni_convex *const starts[2], double t) {
    for (int own = 0; own < 2; own++) {
        vcni_rigid move = vcni_trajectory_at(&now->approach->trajectories[own], t);
        now->shapes[own] = vcni_rigid_convex(&move, starts[own]);
        now->arms[own] = vcni_sub(now->shapes[own].origin, move.to);
    }
}

static bool is_round(const vcni_convex *convex) {
    return convex->core == VCNI_CORE_CURVED &&
           (convex->curved == &vcni_cylinder_functions || convex->curved == &vcni_cone_functions);
}

// The same, where a wheel counts as sliding and not as spinning. Its steps are then long while it rolls.
static double free_time_of_wheels(instant now, vcni_vec normal, double longest) {
    for (int own = 0; own < 2; own++) {
        const vcni_trajectory *path = &now.approach->trajectories[own];
        const vcni_vec *vectors = now.shapes[own].vectors;
        if (path->angle == 0 || !is_round(&now.shapes[own]))
            continue;
        vcni_vec axis = vcni_unit(vcni_cross(vectors[2], vectors[0]));
        if (vcni_size(axis) == 0)
            return 0;

        now.unroundness += 2 * (vcni_length(vcni_across(vectors[1], axis)) +
                                vcni_length(vcni_sub(vectors[2], vcni_cross(vectors[0], axis))));
        now.swivels[own] = vcni_across(path->turn, axis);
        double swivel = vcni_length(now.swivels[own]);
        now.accelerations[own] =
            swivel * (swivel + fabs(vcni_dot(path->turn, axis))) * vcni_core_size(&now.shapes[own]);
        now.reaches[own] = vcni_length(vcni_across(now.arms[own], path->axis));
    }
    bool is_apart = vcni_separation_along(&now.shapes[0], &now.shapes[1], normal) >
                    now.approach->level + now.approach->tolerance + now.unroundness;
    return is_apart ? free_time(&now, normal, (vcni_vec){0, 0, 0}, longest) : 0;
}

static vcni_gap measure(const instant *now) {
    const vcni_convex *shapes = now->shapes;
    if (now->approach->level > 0)
        return vcni_convex_distance(&shapes[0], &shapes[1], INFINITY);
    return (now->approach->is_planar ? vcni_contact_gap : vcni_convex_gap)(&shapes[0], &shapes[1], INFINITY);
}

vcn_impact_state vcni_advance(const vcni_approach *approach, const vcni_convex *first,
                              const vcni_convex *second, vcni_vec guess, double end, double cutoff,
                              double *t) {
    const vcni_convex *const starts[2] = {first, second};
    const vcni_trajectory *paths = approach->trajectories;
    instant now = {.approach = approach, .swivels = {paths[0].turn, paths[1].turn}};
    for (int own = 0; own < 2; own++)
        now.reaches[own] =
            paths[own].angle > 0
                ? vcni_core_reach(starts[own], vcni_sub(paths[own].pivot, paths[own].nudge), paths[own].axis)
                : 0;
    // Any axis gives a safe step, and a guess costs far less than GJK.
    place(&now, starts, *t);
    if (vcni_size(guess) == 0)
        guess = vcni_unit(vcni_sub(now.shapes[0].origin, now.shapes[1].origin));
    bool is_apart = vcni_size(guess) > 0 && vcni_separation_along(&now.shapes[0], &now.shapes[1], guess) >
                                                approach->level + approach->tolerance;
    double step = is_apart ? free_time(&now, guess, (vcni_vec){0, 0, 0}, end - *t) : 0;
    if (is_apart && (step >= end - *t || *t + step > cutoff))
        return VCN_IMPACT_FREE;
    *t += step;
    vcni_vec last_normal = guess;
    for (int steps = 0; steps < MAX_STEPS; steps++) {
        if (step > 0)
            place(&now, starts, *t);
        vcni_gap gap = measure(&now);
        if (gap.distance <= approach->level + approach->tolerance)
            return VCN_IMPACT_HIT;
        double left = end - *t, last_step = step;
        step = free_time(&now, gap.normal, (vcni_vec){0, 0, 0}, left);
        // Where a face that turns is nearest, an axis that turns with it holds far longer.
        if (step < left && steps > 0 && paths[0].angle + paths[1].angle > 0) {
            vcni_vec swing =
                vcni_times(vcni_across(vcni_sub(gap.normal, last_normal), gap.normal), 1 / last_step);
            step = vcni_greater(step, free_time(&now, gap.normal, swing, left));
        }
        if (step < left && steps > 0 && (is_round(first) || is_round(second)))
            step = vcni_greater(step, free_time_of_wheels(now, gap.normal, left));
        if (step >= left || *t + step > cutoff)
            return VCN_IMPACT_FREE;
        if (*t + step == *t)
            break;
        *t += step;
        last_normal = gap.normal;
    }
    return VCN_IMPACT_UNDECIDED;
}
