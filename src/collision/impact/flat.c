// What a motion means for flat shapes: whether they meet within a plane, and from which side they pass a
// chain.
#include "collision/impact/trajectory.h"
#include "collision/planar/plane.h"

// Which way a shape goes is judged over this much of its motion.
static const double MOMENT = 0x1p-16;

// A shape that turns while it passes a segment is looked at this often, to see whether it is out or on its
// way back.
enum { LOOKS_PER_RADIAN = 64, HALVINGS = 40 };

static const vcni_vec ZERO = {0, 0, 0};

static void place(const vcni_approach *approach, const vcni_element starts[2], double t,
                  vcni_element placed[2]) {
    for (int own = 0; own < 2; own++) {
        vcni_rigid move = vcni_trajectory_at(&approach->trajectories[own], t);
        placed[own] = starts[own];
        placed[own].convex = vcni_rigid_convex(&move, &starts[own].convex);
        placed[own].side = vcni_rigid_direction(&move, starts[own].side);
    }
}

bool vcni_stay_in_plane(const vcni_approach *approach, const vcni_element elements[2]) {
    const vcni_convex *first = &elements[0].convex, *second = &elements[1].convex;
    vcni_vec normal = {0, 0, 1};
    if (!vcni_are_planar(elements) ||
        !(vcni_are_circles(first, second) || vcni_share_plane(first, second, &normal)))
        return false;
    const vcni_trajectory *paths = approach->trajectories;
    for (int own = 0; own < 2; own++)
        if (vcni_size(vcni_cross(paths[own].axis, normal)) > 8 * VCNI_PLANE_TOLERANCE)
            return false;
    return vcni_moves_in_plane(vcni_sub(paths[0].shift, paths[1].shift), normal);
}

vcni_gap vcni_gap_on_the_way(const vcni_approach *approach, const vcni_element elements[2], double t) {
    vcni_element placed[2];
    place(approach, elements, t, placed);
    placed[0].is_planar = vcni_stay_in_plane(approach, elements);
    return vcni_element_gap(placed, ZERO, INFINITY);
}

static bool is_segment(const vcni_element *element) {
    return vcni_size(element->side) > 0;
}

// How far the middle of the other element is in front of the segment `own`.
static double height_over(const vcni_element elements[2], int own) {
    return vcni_dot(elements[own].side,
                    vcni_sub(vcni_convex_middle(&elements[!own].convex), elements[own].convex.origin));
}

bool vcni_starts_past_segment(const vcni_element elements[2], double depth) {
    for (int own = 0; own < 2; own++)
        if (is_segment(&elements[own]) &&
            (height_over(elements, own) < 0 || vcni_element_gap(elements, ZERO, 0).distance < -depth))
            return true;
    return false;
}

// Whether the other's middle is behind a segment at `t`. If `may_leave`, also whether it comes no nearer to
// that.
static bool is_let_through(const vcni_approach *approach, const vcni_element elements[2], double t,
                           double depth, bool may_leave) {
    vcni_element now[2], soon[2];
    place(approach, elements, t, now);
    place(approach, elements, t + MOMENT, soon);
    for (int own = 0; own < 2; own++) {
        double height = height_over(now, own);
        if (is_segment(&now[own]) &&
            (height < 0 || (may_leave && height_over(soon, own) >= height - MOMENT * depth)))
            return true;
    }
    return false;
}

static bool is_clear(const vcni_approach *approach, const vcni_element elements[2], double t) {
    return vcni_gap_on_the_way(approach, elements, t).distance > approach->level + approach->tolerance;
}

// The last time before a segment holds the other, which it does at `late` and not at `early`.
static double find_hold(const vcni_approach *approach, const vcni_element elements[2], double depth,
                        double early, double late) {
    for (int i = 0; i < HALVINGS; i++) {
        double middle = (early + late) / 2;
        bool is_free =
            is_let_through(approach, elements, middle, depth, true) || is_clear(approach, elements, middle);
        *(is_free ? &early : &late) = middle;
    }
    return early;
}

vcn_impact_state vcni_pass_segment(const vcni_approach *approach, const vcni_element elements[2],
                                   double depth, double end, double cutoff, double *t) {
    if (!is_segment(&elements[0]) && !is_segment(&elements[1]))
        return VCN_IMPACT_HIT;
    double angle = approach->trajectories[0].angle + approach->trajectories[1].angle;
    double looks = ceil(angle * LOOKS_PER_RADIAN);
    vcn_impact_state state = VCN_IMPACT_HIT;
    while (state == VCN_IMPACT_HIT) {
        // What has only now arrived is never below the level.
        bool is_within =
            vcni_gap_on_the_way(approach, elements, *t).distance < approach->level - approach->tolerance;
        if (!is_let_through(approach, elements, *t, depth, is_within))
            return VCN_IMPACT_HIT;
        // Without a turn nothing comes back.
        if (angle == 0)
            return VCN_IMPACT_FREE;
        // These times are the same wherever the search began, and so is the answer.
        double look = floor(*t * looks);
        for (bool has_left = false; !has_left;) {
            if (*t >= end || *t > cutoff)
                return VCN_IMPACT_FREE;
            double last = *t;
            *t = vcni_lesser(++look / looks, end);
            has_left = *t > last && is_clear(approach, elements, *t);
            if (!has_left && !is_let_through(approach, elements, *t, depth, true)) {
                *t = find_hold(approach, elements, depth, last, *t);
                return VCN_IMPACT_HIT;
            }
        }
        state = vcni_advance(approach, &elements[0].convex, &elements[1].convex, ZERO, end, cutoff, t);
    }
    return state;
}
