// Follows a motion from contact to contact.
//
// At each place the touches turn the motion into a velocity, which is followed until it meets something new.
// That is exact while the touches that shaped it last, and since pieces are convex, they have lasted if they
// are still there at the end. Where they do not, as around an edge, the stretch is cut short.
#include "collision/character/planes.h"
#include "collision/character/walker.h"

// In sizes of the character: the stretch that may lose its ground, and that may lose a wall. Shorter ones
// follow a curve more closely, and take longer.
static const double GROUND_STRETCH = 1.0 / 4;
static const double WALL_STRETCH = 1.0 / 16;

// Likewise: how closely it finds the place where the ground ends.
static const double BRINK_STRETCH = 1.0 / 512;

// The share of a motion that is rounding noise.
static const double NOISE = 1e-6;

// A character that gets nowhere this many times in a row is in a corner.
enum { MAX_IDLE_STRETCHES = 8 };

// So is one that slips back from a steep slope this many times in a row, to no farther a place than before.
enum { MAX_IDLE_SLIPS = 3 };

typedef struct course {
    vcni_vec velocity; // For the whole motion.
    unsigned walls;    // A bit for each touch that bent it.
} course;

vcn_contact vcni_contact_of(const vcni_touch *touch, double t) {
    vcn_contact contact = {.id = touch->id, .triangle = touch->triangle, .t = (float)t};
    contact.depth = (float)-touch->gap;
    vcni_vec_store(contact.point, touch->point);
    vcni_vec_store(contact.normal, touch->normal);
    return contact;
}

void vcni_note_hit(vcni_walker *walker, const vcni_touch *touch) {
    vcn_character_report *report = &walker->report;
    for (size_t i = 0; i < report->hit_count; i++)
        if (report->hits[i].id == touch->id && report->hits[i].triangle == touch->triangle &&
            (touch->triangle != VCN_NO_ID ||
             vcni_dot(vcni_vec_of(report->hits[i].normal), touch->normal) > 0.5))
            return;
    if (report->hit_count < VCN_CHARACTER_MAX_HITS)
        report->hits[report->hit_count++] = vcni_contact_of(touch, walker->spent);
}

static void note_walls(vcni_walker *walker, unsigned walls) {
    for (size_t i = 0; walls >> i; i++) {
        const vcni_touch *touch = &walker->stance.touches.items[i];
        if (!(walls >> i & 1))
            continue;
        vcni_note_hit(walker, touch);
        if (-vcni_height(walker, touch->normal) >= vcni_lesser(walker->least_rise, 0.7))
            walker->report.hit_ceiling = true;
        else if (!vcni_is_gentle(walker, touch))
            walker->report.hit_wall = true;
    }
}

// The touches, other than `grounds`, that a velocity runs along.
static unsigned walls_along(const vcni_touches *touches, unsigned grounds, vcni_vec velocity, double speed) {
    unsigned walls = 0;
    for (size_t i = 0; i < touches->count; i++)
        walls |= (unsigned)(vcni_dot(touches->items[i].normal, velocity) <= NOISE * speed) << i;
    return walls & ~grounds;
}

// On the plane of `ground`, the level part of a velocity sets its rise. That turns each touch into an upright
// wall. Returns the squared length of what those take from the motion.
static double walk_on(const vcni_walker *walker, vcni_vec ground, vcni_vec level, vcni_vec *velocity) {
    const vcni_touches *touches = &walker->stance.touches;
    vcni_vec downhill = vcni_times(vcni_level(walker, ground), 1 / vcni_height(walker, ground));
    vcni_limits limits;
    limits.count = 0;
    for (const vcni_touch *touch = touches->items; touch < touches->items + touches->count; touch++)
        vcni_add_limit(&limits,
                       vcni_sub(vcni_level(walker, touch->normal),
                                vcni_times(downhill, vcni_height(walker, touch->normal))),
                       0);
    vcni_vec kept;
    vcni_nearest_allowed(&limits, level, &kept);
    *velocity = vcni_sub(kept, vcni_times(walker->up, vcni_dot(downhill, kept)));
    vcni_vec lost = vcni_sub(level, kept);
    return vcni_dot(lost, lost);
}

// Takes the ground that leaves most of the motion. Off a ledge it goes level, and is then set down.
static course walking_course(const vcni_walker *walker, vcni_vec level) {
    const vcni_stance *stance = &walker->stance;
    double square = vcni_dot(level, level);
    course best = {{0, 0, 0}, 0};
    double least_loss = INFINITY;
    bool is_on_floor = false;
    for (size_t i = 0; i < stance->touches.count; i++)
        is_on_floor |= vcni_is_gentle(walker, &stance->touches.items[i]);
    if (!is_on_floor)
        least_loss = walk_on(walker, walker->up, level, &best.velocity);
    for (size_t i = 0; i < stance->touches.count && least_loss > 0; i++) {
        if (!(stance->grounds >> i & 1))
            continue;
        vcni_vec velocity;
        double loss = walk_on(walker, stance->touches.items[i].normal, level, &velocity);
        if (loss < least_loss) {
            least_loss = loss;
            best.velocity = velocity;
        }
    }
    if (least_loss > NOISE * NOISE * square)
        best.walls = walls_along(&stance->touches, stance->grounds, best.velocity, sqrt(square));
    return best;
}

// A steep slope is a wall to the level part of a motion, so that running at it neither lifts the character
// nor holds it up.
static course flying_course(const vcni_walker *walker, vcni_vec motion) {
    const vcni_touches *touches = &walker->stance.touches;
    double rise = vcni_height(walker, motion);
    double climb = vcni_greater(rise, 0);
    vcni_limits slopes;
    vcni_limits all;
    slopes.count = all.count = 0;
    bool is_on_floor = false;
    for (const vcni_touch *touch = touches->items; touch < touches->items + touches->count; touch++) {
        double upward = vcni_height(walker, touch->normal);
        vcni_add_limit(&all, touch->normal, 0);
        if (vcni_is_gentle(walker, touch))
            is_on_floor = true;
        else if (upward > -VCNI_UPRIGHT)
            vcni_add_limit(&slopes, vcni_level(walker, touch->normal), -vcni_greater(upward, 0) * climb);
    }
    if (!is_on_floor)
        vcni_add_limit(&all, vcni_times(walker->up, -1), -climb);
    course result = {{0, 0, 0}, 0};
    vcni_vec level;
    vcni_nearest_allowed(&slopes, vcni_level(walker, motion), &level);
    vcni_nearest_allowed(&all, vcni_add(level, vcni_times(walker->up, rise)), &result.velocity);
    double speed = vcni_length(motion);
    if (vcni_length(vcni_sub(result.velocity, motion)) > NOISE * speed)
        result.walls = walls_along(touches, 0, result.velocity, speed);
    return result;
}

static bool still_touches(const vcni_walker *walker, size_t index, vcni_vec offset) {
    const vcni_surroundings *around = &walker->around;
    return vcni_gap_at(around, vcni_add(walker->stance.place, offset),
                       &walker->stance.touches.pieces[index]) <= around->skin + around->tolerance;
}

static bool keeps_ground(const vcni_walker *walker, vcni_vec offset) {
    for (size_t i = 0; walker->stance.grounds >> i; i++)
        if ((walker->stance.grounds >> i & 1) && still_touches(walker, i, offset))
            return true;
    return !walker->stance.grounds;
}

// A wall must not sink to a step on the way, either.
static bool keeps_walls(const vcni_walker *walker, unsigned walls, vcni_vec offset) {
    const vcni_stance *stance = &walker->stance;
    if (walls & stance->low_walls)
        return false;
    for (size_t i = 0; walls >> i; i++)
        if ((walls >> i & 1) &&
            (!still_touches(walker, i, offset) ||
             (stance->is_walking && !vcni_is_too_high(walker, i, stance->foothold, offset))))
            return false;
    return true;
}

// The longest stretch, up to `length`, along which the course holds.
static double holding_length(const vcni_walker *walker, unsigned walls, vcni_vec direction, double length) {
    double shortest = walker->around.size * GROUND_STRETCH;
    while (length > shortest && !keeps_ground(walker, vcni_times(direction, length)))
        length = vcni_greater(length / 2, shortest);
    shortest = walker->around.size * WALL_STRETCH;
    while (length > shortest && !keeps_walls(walker, walls, vcni_times(direction, length)))
        length = vcni_greater(length / 2, shortest);
    return length;
}

// Finds the ground again after a stretch of `length`. Over a crest it falls away by up to twice the slope.
static void settle(vcni_walker *walker, double length, bool may_walk) {
    vcni_stance *stance = &walker->stance;
    if (!may_walk) {
        stance->is_walking = false;
    } else if (vcni_find_footing(walker)) {
        for (size_t i = 0; !stance->is_walking && stance->grounds >> i; i++)
            if (stance->grounds >> i & 1)
                vcni_note_hit(walker, &stance->touches.items[i]);
        stance->is_walking = true;
    } else if (stance->is_walking) {
        double crest = vcni_lesser(length, walker->around.size * GROUND_STRETCH) *
                       vcni_lesser(2 * walker->max_gradient, 4);
        vcni_snap_down(walker, vcni_greater(walker->snap_distance, crest));
    }
}

// Returns the length that it went, or a negative one if the touches leave nothing of the motion.
static double go_a_stretch(vcni_walker *walker, vcni_vec motion, double longest) {
    vcni_stance *stance = &walker->stance;
    vcni_vec wanted = stance->is_walking ? vcni_level(walker, motion) : motion;
    double wanted_speed = vcni_length(wanted);
    if (wanted_speed <= NOISE * vcni_length(motion))
        return -1;
    vcni_gather_pieces(&walker->around, stance->place,
                       vcni_lesser(wanted_speed * (1 - walker->spent), walker->around.size * GROUND_STRETCH));
    if (stance->is_walking)
        vcni_mount_steps(walker, wanted);
    course way = stance->is_walking ? walking_course(walker, wanted) : flying_course(walker, motion);
    note_walls(walker, way.walls);
    double speed = vcni_length(way.velocity);
    if (speed <= NOISE * wanted_speed)
        return -1;

    vcni_vec direction = vcni_times(way.velocity, 1 / speed);
    double rest = speed * (1 - walker->spent);
    double length = holding_length(walker, way.walls, direction, vcni_lesser(rest, longest));
    vcni_advance advance = {stance->place, vcni_times(direction, length), &stance->touches, false};
    vcni_touch stop;
    length *= vcni_free_share(&walker->around, &advance, &stop);
    walker->spent = length < rest ? walker->spent + length / speed : 1;
    vcni_go_to(walker, vcni_add(stance->place, vcni_times(direction, length)));
    return length;
}

typedef struct waypoint {
    vcni_vec place;
    double foothold, spent;
    bool is_walking;
} waypoint;

static void go_back(vcni_walker *walker, const waypoint *last) {
    vcni_go_to(walker, last->place);
    walker->stance.foothold = last->foothold;
    walker->stance.is_walking = true;
    walker->spent = last->spent;
    settle(walker, 0, true);
}

typedef struct slips {
    double farthest; // Along the motion, of the places that it slipped back to.
    int idle;
} slips;

// A slope may have a top that is low enough for a step, and still not hold the character on its way there.
static void note_slip(const vcni_walker *walker, vcni_vec motion, vcni_vec from, slips *seen) {
    vcni_vec level = vcni_level(walker, motion);
    double tolerance = walker->around.tolerance * vcni_length(level);
    double progress = vcni_dot(level, walker->stance.place);
    if (progress >= vcni_dot(level, from) - tolerance)
        return;
    seen->idle = progress > seen->farthest + tolerance ? 0 : seen->idle + 1;
    seen->farthest = vcni_greater(seen->farthest, progress);
}

void vcni_slide(vcni_walker *walker, vcni_vec motion, bool may_walk) {
    const vcni_stance *stance = &walker->stance;
    vcni_surroundings *around = &walker->around;
    // While it is carried, it leaves overlaps for later: what it overlaps may have moved along.
    bool has_room = around->ignored_id == VCN_NO_ID && vcni_depenetrate(walker);
    settle(walker, 0, may_walk);
    walker->spent = 0;
    double longest = INFINITY;
    // Far more than the steepest climb along a curved wall takes.
    double budget = 256 + 16 * vcni_length(motion) / (around->size * WALL_STRETCH);
    slips seen = {-DBL_MAX, 0};
    for (int idle = 0;
         walker->spent < 1 && idle < MAX_IDLE_STRETCHES && seen.idle < MAX_IDLE_SLIPS && budget > 0;
         budget--) {
        const waypoint last = {stance->place, stance->foothold, walker->spent, stance->is_walking};
        double length = go_a_stretch(walker, motion, longest);
        if (length < 0)
            break;
        idle = length > around->tolerance / 8 ? 0 : idle + 1;
        longest = vcni_greater(2 * length, vcni_lesser(longest, around->size));
        has_room = has_room && vcni_depenetrate(walker);
        vcni_vec reached = stance->place;
        settle(walker, length, may_walk);
        if (last.is_walking && !stance->is_walking && length > around->size * BRINK_STRETCH) {
            go_back(walker, &last);
            longest = length / 4;
        } else if (last.is_walking) {
            note_slip(walker, motion, reached, &seen);
        }
    }
}
