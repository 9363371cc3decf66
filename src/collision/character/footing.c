// Decides what a character can stand on: gentle slopes, ledges, and the short steep slopes below ledges.
//
// A ledge is a point above which the surface does not go on steeply, whatever the normal of the touch. It is
// a step if it lies within the step height of the last foothold. None of this looks at the length of the
// motion, which is why the stride does not matter.
#include "collision/character/mover.h"

// In tolerances: how far a character goes over the edge of an upright step, to come to rest on it.
static const double OVERHANG = 4;

// A search for the top of a steep slope looks at this many places.
enum { SLOPE_PROBES = 8 };

static double feet_at(const vcni_mover *mover, vcni_vec place) {
    return mover->feet + vcni_height(mover, place);
}

void vcni_go_to(vcni_mover *mover, vcni_vec place) {
    mover->stance.place = place;
    mover->stance.grounds = 0;
    vcni_find_touches(&mover->around, place, &mover->stance.touches);
}

// A slope at the limit just touches a ball above the point, and a steeper one cuts it.
static bool can_stand_on(vcni_mover *mover, vcni_vec place, const vcni_touch *touch) {
    if (vcni_is_gentle(mover, touch))
        return true;
    double lift = mover->around.skin / 2;
    return vcni_is_ball_clear(&mover->around, place, vcni_add(touch->point, vcni_times(mover->up, lift)),
                              lift * mover->least_rise);
}

static double highest_step(const vcni_mover *mover, double foothold) {
    return foothold + mover->step_height + 2 * mover->around.tolerance;
}

// Moves `*place` as far as it can go. Returns whether something stopped it.
static bool is_stopped(vcni_mover *mover, vcni_vec *place, vcni_vec motion, vcni_touch *stop) {
    double share = vcni_free_share(&mover->around, &(vcni_advance){.from = *place, .motion = motion}, stop);
    *place = vcni_add(*place, vcni_times(motion, share));
    return share < 1;
}

// Goes along `way`, and if a wall leans into that, along the wall until it has got as far.
static bool goes_forward(vcni_mover *mover, vcni_vec *place, vcni_vec way) {
    vcni_touch stop;
    vcni_vec start = *place;
    if (!is_stopped(mover, place, way, &stop))
        return true;
    vcni_vec aside = vcni_across(way, vcni_level(mover, stop.normal));
    double rate = vcni_dot(aside, way);
    double left = vcni_dot(way, vcni_sub(vcni_add(start, way), *place));
    return rate > vcni_dot(way, way) / 64 && !is_stopped(mover, place, vcni_times(aside, left / rate), &stop);
}

// Lifts the shape by a step, takes it into the touch bit by bit, and lowers it each time. Returns whether it
// comes to a place to stand on. `*first` is where it rests after the first bit.
static bool finds_top(vcni_mover *mover, size_t index, double foothold, vcni_vec *first) {
    const vcni_stance *stance = &mover->stance;
    const vcni_touch *touch = &stance->touches.items[index];
    double tolerance = mover->around.tolerance;
    double highest = highest_step(mover, foothold);
    double lift = highest - feet_at(mover, stance->place);
    vcni_vec inwards = vcni_unit(vcni_level(mover, vcni_times(touch->normal, -1)));
    vcni_vec way = vcni_times(inwards, OVERHANG * tolerance);
    vcni_vec raised = vcni_add(stance->place, vcni_times(mover->up, lift));
    // Most of what a character walks into is a tall wall.
    if (mover->step_height == 0 || lift <= 0 ||
        vcni_gap_at(&mover->around, vcni_add(raised, way), &stance->touches.pieces[index]) <
            touch->gap - 2 * tolerance)
        return false;

    vcni_touch stop;
    raised = stance->place;
    is_stopped(mover, &raised, vcni_times(mover->up, lift), &stop);
    vcni_vec drop = vcni_sub(stance->place, vcni_add(raised, vcni_times(mover->up, OVERHANG * tolerance)));
    double run = vcni_lesser(mover->step_height / mover->max_gradient, 4 * mover->step_height);
    for (int probe = 0; probe <= SLOPE_PROBES; probe++, way = vcni_times(inwards, run / SLOPE_PROBES)) {
        bool is_free = goes_forward(mover, &raised, way);
        vcni_vec rest = raised;
        if ((probe == 0 && !is_free) || !is_stopped(mover, &rest, drop, &stop) ||
            vcni_height(mover, stop.point) > highest)
            return false;
        *first = probe == 0 ? rest : *first;
        if (can_stand_on(mover, rest, &stop))
            return true;
        if (!is_free)
            return false;
    }
    return false;
}

// A round foot touches a gentle slope above its lowest point, and hangs lower still from a ledge.
static bool is_ledge(vcni_mover *mover, const vcni_touch *touch, double foothold) {
    const vcni_stance *stance = &mover->stance;
    double lip = (mover->around.shape.radius + mover->around.skin) * (1 - mover->least_rise);
    double hang = vcni_greater(mover->step_height, mover->snap_distance) + lip;
    double height = vcni_height(mover, touch->point);
    return vcni_height(mover, touch->normal) > VCNI_UPRIGHT && height <= highest_step(mover, foothold) &&
           height <= feet_at(mover, stance->place) + hang && can_stand_on(mover, stance->place, touch);
}

// A character that has walked onto a steep slope holds on while it could walk up to the top.
static void hold_on_to_slopes(vcni_mover *mover) {
    vcni_stance *stance = &mover->stance;
    for (size_t i = 0; i < stance->touches.count && !stance->grounds; i++) {
        const vcni_touch *touch = &stance->touches.items[i];
        double foothold = vcni_lesser(stance->foothold, vcni_height(mover, touch->point));
        vcni_vec first;
        if (vcni_height(mover, touch->normal) > VCNI_UPRIGHT && finds_top(mover, i, foothold, &first)) {
            stance->grounds = 1U << i;
            stance->foothold = foothold;
        }
    }
}

bool vcni_find_footing(vcni_mover *mover) {
    vcni_stance *stance = &mover->stance;
    const vcni_touches *touches = &stance->touches;
    double foothold = -DBL_MAX;
    stance->grounds = 0;
    for (size_t i = 0; i < touches->count; i++)
        if (vcni_is_gentle(mover, &touches->items[i])) {
            stance->grounds |= 1U << i;
            foothold = vcni_greater(foothold, vcni_height(mover, touches->items[i].point));
        }
    // A ledge beside a character that stands on a floor is no foothold until it has left that.
    bool is_on_floor = stance->grounds != 0;
    double last = is_on_floor          ? foothold
                  : stance->is_walking ? stance->foothold
                                       : feet_at(mover, stance->place);
    for (size_t i = 0; i < touches->count; i++)
        if (!(stance->grounds >> i & 1) && is_ledge(mover, &touches->items[i], last)) {
            stance->grounds |= 1U << i;
            if (!is_on_floor)
                foothold = vcni_greater(foothold, vcni_height(mover, touches->items[i].point));
        }
    if (stance->grounds)
        stance->foothold = foothold;
    else if (stance->is_walking)
        hold_on_to_slopes(mover);
    return stance->grounds != 0;
}

bool vcni_snap_down(vcni_mover *mover, double depth) {
    vcni_stance *stance = &mover->stance;
    vcni_vec start = stance->place;
    double foothold = stance->foothold;
    double lowest = foothold - depth - 2 * mover->around.tolerance;
    double drop = vcni_greater(feet_at(mover, start) - foothold, 0) + depth + 4 * mover->around.tolerance;
    vcni_advance advance = {start, vcni_times(mover->up, -drop), &stance->touches, false};
    vcni_touch stop;
    double share = vcni_free_share(&mover->around, &advance, &stop);
    if (share < 1 && vcni_height(mover, stop.point) >= lowest) {
        vcni_go_to(mover, vcni_add(start, vcni_times(advance.motion, share)));
        if (vcni_find_footing(mover))
            return true;
        vcni_go_to(mover, start);
    }
    stance->is_walking = false;
    return false;
}

// Returns whether the character is on the step. If not, it is where it was.
static bool mounts(vcni_mover *mover, vcni_vec top) {
    vcni_stance before = mover->stance;
    vcni_go_to(mover, top);
    if (vcni_find_footing(mover))
        return true;
    mover->stance = before;
    return false;
}

void vcni_mount_steps(vcni_mover *mover, vcni_vec level) {
    vcni_stance *stance = &mover->stance;
    for (size_t i = 0; i < stance->touches.count; i++) {
        const vcni_touch *touch = &stance->touches.items[i];
        double rise = vcni_height(mover, touch->normal);
        vcni_vec top;
        if ((stance->grounds >> i & 1) || rise < -mover->least_rise ||
            vcni_dot(touch->normal, level) >= -VCNI_UPRIGHT * vcni_length(level) ||
            !finds_top(mover, i, stance->foothold, &top))
            continue;
        if (rise > VCNI_UPRIGHT)
            stance->grounds |= 1U << i;
        else if (mounts(mover, top))
            return;
    }
}
