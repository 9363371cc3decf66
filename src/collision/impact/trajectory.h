// A motion in `double`, and conservative advancement of two convex shapes along theirs.
#ifndef VICINAL_COLLISION_IMPACT_TRAJECTORY_H
#define VICINAL_COLLISION_IMPACT_TRAJECTORY_H

#include <vicinal/collision_impact.h>

#include "collision/proximity/elements.h"

typedef struct vcni_trajectory {
    vcni_vec pivot; // As placed at the start.
    vcni_vec nudge; // Moves the shape, but not its pivot, before the start.
    vcni_vec shift, turn;
    vcni_vec axis; // Of length 1, or zero without a turn.
    double angle;
} vcni_trajectory;

// On a fault, `*fault` ends a sentence about the motion.
vcn_status vcni_check_motion(const vcn_motion *motion, const char **fault);

vcni_trajectory vcni_trajectory_of(const vcn_motion *motion);

// From where the shape starts to where it is at `t`.
vcni_rigid vcni_trajectory_at(const vcni_trajectory *trajectory, double t);

typedef struct vcni_approach {
    vcni_trajectory trajectories[2];
    double level;     // The shapes never come nearer than this.
    double tolerance; // They have met once they are within this of the level.
    bool is_planar;   // Their depth is measured within the plane that they stay in.
} vcni_approach;

// Advances `*t` until the shapes meet, or are free up to `end`. It also gives up, as free, once `*t` is past
// `cutoff`; the steps do not depend on that. `guess` is a likely normal at `*t`, of length 1, or zero.
vcn_impact_state vcni_advance(const vcni_approach *approach, const vcni_convex *first,
                              const vcni_convex *second, vcni_vec guess, double end, double cutoff,
                              double *t);

// flat.c. The elements are given as they start, and an overlap counts from `depth` on.

// Whether they lie in one plane, and their motions keep them in it.
bool vcni_stay_in_plane(const vcni_approach *approach, const vcni_element elements[2]);

// Their gap at `t`, within that plane if there is one.
vcni_gap vcni_gap_on_the_way(const vcni_approach *approach, const vcni_element elements[2], double t);

// Whether one is a chain's segment, and the other starts behind it or overlaps it.
bool vcni_starts_past_segment(const vcni_element elements[2], double depth);

// Goes on from a hit of `vcni_advance` at `*t`, if it is none: a chain's segment stops nothing whose middle
// is behind it, nor what is within the level already and on its way out. What turns back is stopped.
vcn_impact_state vcni_pass_segment(const vcni_approach *approach, const vcni_element elements[2],
                                   double depth, double end, double cutoff, double *t);

// As the public calls, with the arguments checked. `target` is the motion of the only one of `obstacles`, or
// NULL for a scene.
vcn_impact vcni_find_impact(const vcn_motion *motion, const vcni_obstacles *obstacles,
                            const vcn_motion *target, float skin);

#endif
