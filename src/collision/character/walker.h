// A character in the middle of a move.
#ifndef VICINAL_COLLISION_CHARACTER_WALKER_H
#define VICINAL_COLLISION_CHARACTER_WALKER_H

#include <vicinal/collision_character.h>

#include "collision/character/surroundings.h"

// A normal that points up by less than this belongs to a wall.
#define VCNI_UPRIGHT 1e-3

// Where it is and what it touches there. A copy undoes whatever was tried after it.
typedef struct vcni_stance {
    vcni_vec place;
    bool is_walking;
    double foothold;    // The height that steps count from: that of the last point that it could stand on.
    unsigned grounds;   // A bit for each touch that bears it.
    unsigned low_walls; // And for each in its way that may be a step a little further on.
    vcni_touches touches;
} vcni_stance;

typedef struct vcni_walker {
    const vcn_shape *shape;
    vcni_vec up;
    double least_rise;   // The cosine of the steepest slope: how far a gentle slope's normal points up.
    double max_gradient; // Its tangent.
    double step_height, snap_distance;
    double feet; // The height of the shape's lowest point, less the skin, at the place zero.

    vcni_stance stance;
    double spent; // The share of the motion.
    vcni_vec pushed;
    vcn_character_report report;
    vcni_surroundings around;
} vcni_walker;

static inline double vcni_height(const vcni_walker *walker, vcni_vec point) {
    return vcni_dot(walker->up, point);
}

static inline vcni_vec vcni_level(const vcni_walker *walker, vcni_vec vector) {
    return vcni_sub(vector, vcni_times(walker->up, vcni_height(walker, vector)));
}

static inline bool vcni_is_gentle(const vcni_walker *walker, const vcni_touch *touch) {
    return vcni_height(walker, touch->normal) >= walker->least_rise;
}

// In footing.c: what is ground.

// Goes to a place, and finds the touches there. None of them is ground yet.
void vcni_go_to(vcni_walker *walker, vcni_vec place);

// Decides which touches are ground, and so whether it walks. Returns that.
bool vcni_find_footing(vcni_walker *walker);

// What the touches leave of a fall of length 1.
vcni_vec vcni_way_down(const vcni_walker *walker);

// Sets a walking character down, if there is ground within `depth` of its foothold. Else it is in the air.
bool vcni_snap_down(vcni_walker *walker, double depth);

// Whether the piece of a touch goes on above a step, with the character moved along it by `offset`. False
// says nothing, as the next piece may go on.
bool vcni_is_too_high(const vcni_walker *walker, size_t index, double foothold, vcni_vec offset);

// For a walking character that wants to go along `level`: makes ground of the steep slopes ahead that end in
// a step, or else gets onto an upright step ahead.
void vcni_mount_steps(vcni_walker *walker, vcni_vec level);

// In depenetration.c.

// Gets the whole skin clear if it can, and else as much as it can. Returns whether it is clear.
bool vcni_depenetrate(vcni_walker *walker);

// In slide.c.

// `may_walk` is false to slide as in the air.
void vcni_slide(vcni_walker *walker, vcni_vec motion, bool may_walk);

vcn_contact vcni_contact_of(const vcni_touch *touch, double t);
void vcni_note_hit(vcni_walker *walker, const vcni_touch *touch);

#endif
