// Decides what a character can stand on: gentle slopes, ledges, and the short steep slopes below ledges.
//
// A ledge is a point above which the surface does not go on steeply, whatever the normal of the touch. It is
// a step if it lies within the step height of the last foothold. None of this looks at the length of the
// motion, which is why the stride does not matter.
#include "collision/character/planes.h"
#include "collision/character/walker.h"

// In tolerances: how far a character goes over the edge of an upright step, to come to rest on it.
static const double OVERHANG = 4;

// A search for the top of a steep slope looks at this many places.
enum { SLOPE_PROBES = 8 };

enum { MAX_LIFTS = 4, MAX_SLIDES = 4 };

// The squared sine of the gentlest crease that a character is slid down to set it on the ground.
static const double MIN_FALL = 0.25;

static double feet_at(const vcni_walker *walker, vcni_vec place) {
    return walker->feet + vcni_height(walker, place);
}

void vcni_go_to(vcni_walker *walker, vcni_vec place) {
    walker->stance.place = place;
    walker->stance.grounds = walker->stance.low_walls = 0;
    vcni_find_touches(&walker->around, place, &walker->stance.touches);
}

// A slope at the limit just touches a ball above the point, and a steeper one cuts it.
static bool can_stand_on(vcni_walker *walker, vcni_vec place, const vcni_touch *touch) {
    if (vcni_is_gentle(walker, touch))
        return true;
    double lift = walker->around.skin / 2;
    return vcni_is_ball_clear(&walker->around, place, vcni_add(touch->point, vcni_times(walker->up, lift)),
                              lift * walker->least_rise);
}

static double highest_step(const vcni_walker *walker, double foothold) {
    return foothold + walker->step_height + 2 * walker->around.tolerance;
}

// Moves `*place` as far as it can go. Returns whether something stopped it.
static bool is_stopped(vcni_walker *walker, vcni_vec *place, vcni_vec motion, vcni_touch *stop) {
    double share = vcni_free_share(&walker->around, &(vcni_advance){.from = *place, .motion = motion}, stop);
    *place = vcni_add(*place, vcni_times(motion, share));
    return share < 1;
}

// Goes along `way`, and if a wall leans into that, along the wall until it has got as far.
static bool goes_forward(vcni_walker *walker, vcni_vec *place, vcni_vec way) {
    vcni_touch stop;
    vcni_vec start = *place;
    if (!is_stopped(walker, place, way, &stop))
        return true;
    vcni_vec aside = vcni_across(way, vcni_level(walker, stop.normal));
    double rate = vcni_dot(aside, way);
    double left = vcni_dot(way, vcni_sub(vcni_add(start, way), *place));
    return rate > vcni_dot(way, way) / 64 &&
           !is_stopped(walker, place, vcni_times(aside, left / rate), &stop);
}

// The lift that takes the head just under a piece that is in the way at `place`.
static double lift_to_duck(vcni_walker *walker, vcni_vec place, vcni_vec way) {
    vcni_touches touches;
    vcni_find_touches(&walker->around, place, &touches);
    double head = feet_at(walker, walker->stance.place) + 2 * walker->around.skin +
                  vcni_convex_width(&walker->around.shape, walker->up);
    for (size_t i = 0; i < touches.count; i++) {
        const vcni_convex *piece = &touches.pieces[i];
        vcni_vec lowest = vcni_add(piece->origin, vcni_convex_support(piece, vcni_times(walker->up, -1)));
        if (piece->core != VCNI_CORE_HALF_SPACE &&
            vcni_dot(touches.items[i].normal, way) < -VCNI_UPRIGHT * vcni_length(way))
            return vcni_height(walker, lowest) - piece->radius - head;
    }
    return 0;
}

// Lifts the shape and takes it along `way`. In a doorway with a sill, less of a lift may pass where all does
// not.
static bool gets_over(vcni_walker *walker, double lift, vcni_vec way, vcni_vec *raised) {
    for (int attempt = 0; attempt < MAX_LIFTS && lift > 0; attempt++) {
        vcni_touch stop;
        *raised = walker->stance.place;
        is_stopped(walker, raised, vcni_times(walker->up, lift), &stop);
        if (goes_forward(walker, raised, way))
            return true;
        double lower = lift_to_duck(walker, *raised, way);
        lift = lower < lift ? lower : 0;
    }
    return false;
}

// First follows the plane of the touch up from its point, and then lifts the whole shape.
bool vcni_is_too_high(const vcni_walker *walker, size_t index, double foothold, vcni_vec offset) {
    const vcni_touch *touch = &walker->stance.touches.items[index];
    const vcni_convex *piece = &walker->stance.touches.pieces[index];
    double tolerance = walker->around.tolerance;
    double highest = highest_step(walker, foothold) + vcni_height(walker, offset);
    vcni_vec place = vcni_add(walker->stance.place, offset);
    double lift = highest - feet_at(walker, place);
    vcni_vec uphill = vcni_across(walker->up, touch->normal);
    if (walker->step_height == 0 || lift <= 0 || vcni_height(walker, touch->normal) < -walker->least_rise ||
        vcni_height(walker, uphill) < VCNI_CONTACT_SHARE)
        return true;
    uphill = vcni_times(uphill, 1 / vcni_height(walker, uphill));
    vcni_convex ball = {
        .core = VCNI_CORE_POINT, .radius = tolerance, .origin = vcni_add(touch->point, offset)};
    ball.origin =
        vcni_add(ball.origin, vcni_times(uphill, highest + tolerance - vcni_height(walker, ball.origin)));
    if (vcni_convex_distance(&ball, piece, 0).distance <= 0)
        return true;
    vcni_vec raised = vcni_add(place, vcni_times(uphill, lift));
    raised = vcni_add(raised, vcni_times(touch->normal, -OVERHANG * tolerance));
    return vcni_gap_at(&walker->around, raised, piece) < touch->gap - 2 * tolerance;
}

// Lifts the shape by a step, takes it into the touch bit by bit, and lowers it each time. Returns whether it
// comes to a place to stand on. `*first` is where it rests after the first bit.
static bool finds_top(vcni_walker *walker, const vcni_touch *touch, double foothold, vcni_vec *first) {
    const vcni_stance *stance = &walker->stance;
    double tolerance = walker->around.tolerance;
    double highest = highest_step(walker, foothold);
    vcni_vec inwards = vcni_unit(vcni_level(walker, vcni_times(touch->normal, -1)));
    vcni_vec raised;
    if (!gets_over(walker, highest - feet_at(walker, stance->place),
                   vcni_times(inwards, OVERHANG * tolerance), &raised))
        return false;

    vcni_touch stop;
    vcni_vec drop =
        vcni_times(walker->up, vcni_height(walker, vcni_sub(stance->place, raised)) - OVERHANG * tolerance);
    double run = vcni_lesser(walker->step_height / walker->max_gradient, 4 * walker->step_height);
    for (int probe = 0; probe <= SLOPE_PROBES; probe++) {
        bool is_free = probe == 0 || goes_forward(walker, &raised, vcni_times(inwards, run / SLOPE_PROBES));
        vcni_vec rest = raised;
        if (!is_stopped(walker, &rest, drop, &stop) || vcni_height(walker, stop.point) > highest)
            return false;
        *first = probe == 0 ? rest : *first;
        // The floor behind the low corner of a rock is no top.
        if (can_stand_on(walker, rest, &stop))
            return vcni_height(walker, vcni_sub(rest, stance->place)) > 2 * tolerance;
        if (!is_free)
            return false;
    }
    return false;
}

// A round foot touches a gentle slope above its lowest point, and hangs lower still from a ledge.
static bool is_ledge(vcni_walker *walker, const vcni_touch *touch, double foothold) {
    const vcni_stance *stance = &walker->stance;
    double lip = (walker->around.shape.radius + walker->around.skin) * (1 - walker->least_rise);
    double hang = vcni_greater(walker->step_height, walker->snap_distance) + lip;
    double height = vcni_height(walker, touch->point);
    return vcni_height(walker, touch->normal) > VCNI_UPRIGHT && height <= highest_step(walker, foothold) &&
           height <= feet_at(walker, stance->place) + hang && can_stand_on(walker, stance->place, touch);
}

// A character that has walked onto a steep slope holds on while it could walk up to the top.
static void hold_on_to_slopes(vcni_walker *walker) {
    vcni_stance *stance = &walker->stance;
    for (size_t i = 0; i < stance->touches.count && !stance->grounds; i++) {
        const vcni_touch *touch = &stance->touches.items[i];
        double foothold = vcni_lesser(stance->foothold, vcni_height(walker, touch->point));
        vcni_vec first;
        if (vcni_height(walker, touch->normal) > VCNI_UPRIGHT &&
            !vcni_is_too_high(walker, i, foothold, (vcni_vec){0, 0, 0}) &&
            finds_top(walker, touch, foothold, &first)) {
            stance->grounds = 1U << i;
            stance->foothold = foothold;
        }
    }
}

bool vcni_find_footing(vcni_walker *walker) {
    vcni_stance *stance = &walker->stance;
    const vcni_touches *touches = &stance->touches;
    double foothold = -DBL_MAX;
    stance->grounds = 0;
    for (size_t i = 0; i < touches->count; i++)
        if (vcni_is_gentle(walker, &touches->items[i])) {
            stance->grounds |= 1U << i;
            foothold = vcni_greater(foothold, vcni_height(walker, touches->items[i].point));
        }
    // A ledge beside a character that stands on a floor is no foothold until it has left that.
    bool is_on_floor = stance->grounds != 0;
    double last = is_on_floor          ? foothold
                  : stance->is_walking ? stance->foothold
                                       : feet_at(walker, stance->place);
    for (size_t i = 0; i < touches->count; i++)
        if (!(stance->grounds >> i & 1) && is_ledge(walker, &touches->items[i], last)) {
            stance->grounds |= 1U << i;
            if (!is_on_floor)
                foothold = vcni_greater(foothold, vcni_height(walker, touches->items[i].point));
        }
    if (stance->grounds)
        stance->foothold = foothold;
    else if (stance->is_walking)
        hold_on_to_slopes(walker);
    return stance->grounds != 0;
}

vcni_vec vcni_way_down(const vcni_walker *walker) {
    const vcni_touches *touches = &walker->stance.touches;
    vcni_limits limits;
    limits.count = 0;
    for (size_t i = 0; i < touches->count; i++)
        vcni_add_limit(&limits, touches->items[i].normal, 0);
    vcni_vec way;
    vcni_nearest_allowed(&limits, vcni_times(walker->up, -1), &way);
    return way;
}

// It slides down what is steep, or a wall that leans back would catch it on the way.
bool vcni_snap_down(vcni_walker *walker, double depth) {
    vcni_stance *stance = &walker->stance;
    vcni_vec start = stance->place;
    double tolerance = walker->around.tolerance;
    double lowest = stance->foothold - depth - 2 * tolerance;
    double bottom = vcni_lesser(feet_at(walker, start), stance->foothold) - depth - 4 * tolerance;
    int slides = 0;
    for (; slides < MAX_SLIDES; slides++) {
        vcni_vec way = vcni_way_down(walker);
        double fall = -vcni_height(walker, way);
        if (fall < MIN_FALL)
            break;
        way = vcni_times(way, (feet_at(walker, stance->place) - bottom) / fall);
        vcni_touch stop;
        double share = vcni_free_share(&walker->around,
                                       &(vcni_advance){stance->place, way, &stance->touches, false}, &stop);
        if (share == 1 || vcni_height(walker, stop.point) < lowest)
            break;
        vcni_go_to(walker, vcni_add(stance->place, vcni_times(way, share)));
        if (vcni_find_footing(walker))
            return true;
    }
    if (slides)
        vcni_go_to(walker, start);
    stance->is_walking = false;
    return false;
}

// Returns whether the character is on the step. If not, it is where it was.
static bool mounts(vcni_walker *walker, vcni_vec top) {
    vcni_stance before = walker->stance;
    vcni_go_to(walker, top);
    if (vcni_find_footing(walker))
        return true;
    walker->stance = before;
    return false;
}

void vcni_mount_steps(vcni_walker *walker, vcni_vec level) {
    vcni_stance *stance = &walker->stance;
    for (size_t i = 0; i < stance->touches.count; i++) {
        const vcni_touch *touch = &stance->touches.items[i];
        if ((stance->grounds >> i & 1) ||
            vcni_dot(touch->normal, level) >= -VCNI_UPRIGHT * vcni_length(level))
            continue;
        if (vcni_is_too_high(walker, i, stance->foothold, (vcni_vec){0, 0, 0}))
            continue;
        vcni_vec top;
        stance->low_walls |= 1U << i;
        if (!finds_top(walker, touch, stance->foothold, &top))
            continue;
        if (vcni_height(walker, touch->normal) > VCNI_UPRIGHT)
            stance->grounds |= 1U << i;
        else if (mounts(walker, top))
            return;
    }
}
