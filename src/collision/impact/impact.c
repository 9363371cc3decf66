// The time of impact of any shapes: how near they may come, and which pair of their elements gets there
// first.
//
// Shapes with many elements go in slices of time. No point moves farther in a slice than the reach of one
// walk, so only the pairs of that walk can meet in it, and each of those is advanced alone.
#include "collision/impact/trajectory.h"
#include "collision/proximity/parting.h"
#include "collision/shape/hull.h"

// A slice takes this share of the distance. More takes fewer slices, but each walk prunes less.
static const double SLICE_SHARE = 0.8;

// What a walk costs beside its pairs, counted in pairs.
enum { WALK_WORK = 64 };

// A mesh that slides in contact takes a few slices for each of its triangles' lengths.
enum { MAX_SLICES = 16384 };

// Shapes that touch are moved this many roundings apart for the search.
static const double NUDGE = 4;

static const vcni_vec ZERO = {0, 0, 0};

typedef struct encounter {
    vcn_impact_state state;
    vcni_element_pair pair; // The distance of its gap holds the time, by which pairs are compared.
} encounter;

typedef struct impact_search {
    vcni_shape_visit visit;
    const vcn_shape *shape;
    vcni_approach approach;
    double skin, rounding;
    bool starts_in_contact;
    encounter first;
} impact_search;

static double time_of(const encounter *found) {
    return found->pair.gap.distance;
}

static double radius_of(const vcni_convex *convex, vcni_vec point) {
    return vcni_core_reach(convex, point, ZERO) + convex->radius;
}

// Whether an overlap with it has a depth.
static bool is_thick(const vcni_convex *convex, double thickness) {
    if (convex->radius > thickness || convex->core <= VCNI_CORE_TRIANGLE)
        return convex->radius > thickness;
    // A hull may be flat in any plane, which is then that of all its triangles.
    if (convex->core == VCNI_CORE_HULL) {
        if (convex->hull->triangle_count == 0)
            return false;
        vcni_element face = {.convex.core = VCNI_CORE_TRIANGLE};
        for (int i = 0; i < 3; i++)
            face.convex.vectors[i] = vcni_combine(
                convex->vectors, vcni_vec_of(convex->hull->corners[convex->hull->triangles[0][i]]));
        return vcni_convex_width(convex, vcni_element_front(&face)) > thickness;
    }
    for (int axis = 0; axis < 3; axis++) {
        vcni_vec normal = vcni_unit(vcni_cross(convex->vectors[axis], convex->vectors[(axis + 1) % 3]));
        if (vcni_convex_width(convex, normal) <= thickness)
            return false;
    }
    return true;
}

static bool has_thick_one(const impact_search *search, const vcni_element elements[2]) {
    return is_thick(&elements[0].convex, 16 * search->rounding) ||
           is_thick(&elements[1].convex, 16 * search->rounding);
}

static void advance_pair(const impact_search *search, const vcni_element elements[2], uint32_t id,
                         vcni_vec guess, double t, double end, encounter *first) {
    const vcni_approach *approach = &search->approach;
    vcni_approach of_thin;
    if (approach->level <= 0 && !has_thick_one(search, elements)) {
        of_thin = *approach;
        of_thin.is_planar = vcni_stay_in_plane(approach, elements);
        of_thin.level = of_thin.is_planar ? approach->level : search->rounding / 2;
        approach = &of_thin;
    }
    double cutoff = vcni_lesser(time_of(first), time_of(&search->first));
    vcn_impact_state state =
        vcni_advance(approach, &elements[0].convex, &elements[1].convex, guess, end, cutoff, &t);
    if (state == VCN_IMPACT_HIT)
        state = vcni_pass_segment(approach, elements, NUDGE * search->rounding, end, cutoff, &t);
    if (state != VCN_IMPACT_FREE && vcni_beats_pair(t, id, elements, &first->pair))
        *first = (encounter){state, {{elements[0], elements[1]}, {.distance = t}, id}};
}

typedef struct slice {
    vcni_element_walk walk;
    const impact_search *search;
    vcni_rigid move; // Of the shape at `start`, as the target sees it.
    vcni_rigid target_move;
    double start, end;
    double speed;        // No point of one shape is faster against the other.
    double stride;       // How far they move in a slice, at least. 0 until elements have been seen.
    size_t work;         // The pairs met, and something for the walk itself.
    vcni_element met[2]; // The nearest pair.
    double nearest;
    vcni_vec normal; // Of the nearest pair in this slice, or else in the last.
    encounter first;
} slice;

static void shorten(slice *now, double end) {
    const vcni_approach *approach = &now->search->approach;
    now->end = vcni_lesser(now->end, end);
    now->walk.reach = vcni_greater(approach->level, now->search->rounding) + approach->tolerance +
                      now->speed * (now->end - now->start);
}

// Ends the slice before a pair this far apart could meet, or after a stride.
static void keep_to_distance(slice *now, const vcni_element elements[2], const vcni_gap *gap) {
    if (now->stride == 0) {
        double one = vcni_core_size(&elements[0].convex) + elements[0].convex.radius;
        double other = vcni_core_size(&elements[1].convex) + elements[1].convex.radius;
        now->stride = vcni_greater(vcni_lesser(one, other), vcni_greater(one, other) / 64) / 8;
    }
    if (gap->distance <= now->nearest) {
        memcpy(now->met, elements, sizeof now->met);
        now->nearest = gap->distance;
        now->normal = gap->distance > 0 ? gap->normal : now->normal;
    }
    double way = vcni_greater(SLICE_SHARE * (gap->distance - now->search->approach.level), now->stride);
    shorten(now, now->start + vcni_greater(way, 16 * now->search->rounding) / now->speed);
}

static void meet_in_slice(vcni_element_walk *walk, const vcni_element elements[2]) {
    slice *now = (slice *)walk;
    vcni_convex moved = vcni_rigid_convex(&now->move, &elements[0].convex);
    now->work++;
    // Neighbouring pairs have about the same normal, which often proves that this one changes nothing.
    vcni_gap gap = {.normal = now->normal};
    bool is_settled = vcni_size(gap.normal) > 0 && now->speed * (now->end - now->start) <= 1.01 * now->stride;
    if (is_settled)
        gap.distance = vcni_separation_along(&moved, &elements[1].convex, gap.normal);
    if (!is_settled || gap.distance <= now->search->approach.level + now->search->approach.tolerance) {
        gap = vcni_convex_distance(&moved, &elements[1].convex, walk->reach);
        if (gap.distance > walk->reach)
            return;
        keep_to_distance(now, elements, &gap);
    }
    if (gap.distance > walk->reach)
        return;
    advance_pair(now->search, elements, walk->id, vcni_rigid_direction(&now->target_move, gap.normal),
                 now->start, now->end, &now->first);
    shorten(now, time_of(&now->first));
}

// As `still` sees them, how fast the points of `around` move at most.
static double speed_seen_from(const vcni_trajectory *still, const vcni_trajectory *moving,
                              const vcni_convex *around) {
    double speed = vcni_length(vcni_sub(moving->shift, still->shift));
    vcni_vec pivot = vcni_sub(moving->pivot, moving->nudge);
    double distance = vcni_length(vcni_sub(moving->pivot, still->pivot)) + speed + radius_of(around, pivot);
    return speed + moving->angle * (vcni_core_reach(around, pivot, moving->axis) + around->radius) +
           still->angle * distance;
}

// Returns false if the boxes around the shapes never meet.
static bool begin_slices(slice *now, const vcn_shape *target) {
    const impact_search *search = now->search;
    const vcni_trajectory *paths = search->approach.trajectories;
    const vcn_shape *shapes[2] = {search->shape, target};
    vcni_convex arounds[2];
    now->speed = INFINITY;
    for (int own = 0; own < 2; own++) {
        if (shapes[own]->kind == VCN_SHAPE_PLANE)
            continue;
        arounds[own] = vcni_convex_around(shapes[own]);
        now->speed = vcni_lesser(now->speed, speed_seen_from(&paths[!own], &paths[own], &arounds[own]));
    }
    now->walk.roam = now->speed + search->skin;
    if (now->speed == 0 || shapes[0]->kind == VCN_SHAPE_PLANE || shapes[1]->kind == VCN_SHAPE_PLANE)
        return now->speed > 0;
    vcni_approach roughly = search->approach;
    roughly.level = vcni_greater(roughly.level, search->rounding) + roughly.tolerance;
    roughly.tolerance += vcni_lesser(vcni_core_size(&arounds[0]), vcni_core_size(&arounds[1])) / 16;
    return vcni_advance(&roughly, &arounds[0], &arounds[1], ZERO, 1, time_of(&search->first), &now->start) !=
           VCN_IMPACT_FREE;
}

static encounter search_slices(const impact_search *search, uint32_t id, const vcn_shape *target) {
    slice now = {.walk = {.meet = meet_in_slice, .id = id}, .search = search};
    now.first.pair.gap.distance = INFINITY;
    if (!begin_slices(&now, target))
        return now.first;
    const vcni_trajectory *paths = search->approach.trajectories;
    double growth = 1.5, last_cost = INFINITY;
    for (int count = 0; now.start < 1 && now.start <= time_of(&search->first); count++) {
        if (count == MAX_SLICES)
            return (encounter){VCN_IMPACT_UNDECIDED, {{now.met[0], now.met[1]}, {.distance = now.start}, id}};
        vcni_rigid own = vcni_trajectory_at(&paths[0], now.start);
        now.target_move = vcni_trajectory_at(&paths[1], now.start);
        vcni_rigid other = vcni_rigid_inverse(&now.target_move);
        now.move = vcni_rigid_combine(&other, &own);
        now.end = 1;
        now.nearest = INFINITY;
        now.work = WALK_WORK;
        shorten(&now, 1);
        vcni_walk_elements(search->shape, &now.move, target, &now.walk);
        if (time_of(&now.first) <= now.end)
            break;
        // A longer stride takes fewer walks and more pairs in each. It keeps changing the way that pays.
        double length = now.end - now.start;
        if (now.speed * length < 2 * now.stride) {
            growth = (double)now.work / length > last_cost ? 1 / growth : growth;
            last_cost = (double)now.work / length;
            now.stride *= growth;
        }
        now.start = now.end;
    }
    return now.first;
}

// What a target gives does not depend on those before it, unless it loses.
static float meet_target(vcni_shape_visit *visit, vcn_hit box, const vcn_shape *target) {
    uint32_t id = box.id;
    impact_search *search = (impact_search *)visit;
    if (vcni_is_convex(search->shape->kind) && vcni_is_convex(target->kind)) {
        vcni_element elements[2] = {vcni_convex_element(search->shape), vcni_convex_element(target)};
        advance_pair(search, elements, id, ZERO, 0, 1, &search->first);
    } else {
        encounter found = search_slices(search, id, target);
        if (found.state != VCN_IMPACT_FREE &&
            vcni_beats_pair(time_of(&found), id, found.pair.elements, &search->first.pair))
            search->first = found;
    }
    return (float)vcni_lesser(time_of(&search->first) * (1 + 0x1p-20) + FLT_MIN, 1);
}

// A box that holds the shape and its skin all the way, if it goes along with the pivot.
static vcn_box_cast path_of(const impact_search *search, const vcn_motion *motion) {
    const vcni_trajectory *path = &search->approach.trajectories[0];
    vcni_convex around = vcni_convex_around(search->shape);
    double room = search->skin + 2 * search->rounding + vcni_length(search->approach.trajectories[1].nudge);
    double swing = vcni_lesser(path->angle, 2) * (vcni_core_reach(&around, path->pivot, path->axis));
    vcn_box_cast cast = {.box = vcni_box_around(&around, room + swing), .max_t = 1};
    vcni_convex ball = {
        .core = VCNI_CORE_POINT, .radius = radius_of(&around, path->pivot), .origin = path->pivot};
    vcn_box turned = vcni_box_around(&ball, room);
    for (int axis = 0; axis < 3; axis++) {
        cast.box.min[axis] = vcni_max(cast.box.min[axis], turned.min[axis]);
        cast.box.max[axis] = vcni_min(cast.box.max[axis], turned.max[axis]);
        cast.direction[axis] = motion->shift[axis];
    }
    return cast;
}

// How far rounding a pose or the time to `float` may move the shape.
static double rounding_along(const vcn_motion *motion, const vcni_trajectory *path) {
    double travel = vcni_length(path->shift);
    if (motion->shape.kind == VCN_SHAPE_PLANE)
        return 0x1p-22 * vcni_length(path->pivot) + 0x1p-42 * travel + FLT_TRUE_MIN;
    if (path->angle > 0) {
        vcni_convex around = vcni_convex_around(&motion->shape);
        travel += path->angle * vcni_core_reach(&around, path->pivot, path->axis);
    }
    // A very long motion must not blur where the shape starts.
    double own = vcni_rounding_of(&motion->shape);
    return own + vcni_lesser(0x1p-22 * travel, 64 * own) + 0x1p-42 * travel;
}

static double find_rounding(const vcn_motion *motion, const vcn_motion *target,
                            const vcni_trajectory paths[2]) {
    double own = rounding_along(motion, &paths[0]);
    if (!target)
        return own;
    double other = rounding_along(target, &paths[1]);
    // A shape that stands still is not rounded again, but `double` must still resolve the gap.
    bool is_still[2] = {vcni_size(paths[0].shift) + paths[0].angle == 0 ||
                            motion->shape.kind == VCN_SHAPE_PLANE,
                        vcni_size(paths[1].shift) + paths[1].angle == 0};
    if (is_still[1] && motion->shape.kind != VCN_SHAPE_PLANE)
        return own + 0x1p-16 * other;
    return is_still[0] ? other + 0x1p-16 * own : vcni_greater(own, other);
}

static bool revise_at_start(const void *context, vcni_element elements[2]) {
    const impact_search *search = context;
    elements[0].is_planar = vcni_stay_in_plane(&search->approach, elements);
    return !vcni_starts_past_segment(elements, NUDGE * search->rounding);
}

// Sets the level for shapes that start within the skin. Returns false if they overlap, with the way out.
//
// Flat elements pass through each other without ever having a depth, so the level is kept above 0 where it
// can be: shapes that touch are moved slightly apart for the whole search.
static bool allow_contact(impact_search *search, const vcni_obstacles *obstacles, const vcn_motion *target,
                          vcni_element_pair *nearest) {
    double rounding = search->rounding;
    double distance = nearest->gap.distance;
    // Two convex shapes need no nudge if an overlap shows as a depth.
    bool has_depth = target && vcni_is_convex(search->shape->kind) && vcni_is_convex(target->shape.kind) &&
                     has_thick_one(search, nearest->elements);
    if (distance < (has_depth ? -NUDGE : NUDGE / 2) * rounding) {
        vcni_parting_query query = {search->shape, obstacles, false, NUDGE * rounding};
        vcni_parting parting = {ZERO, ZERO};
        if (distance >= -NUDGE * rounding && vcni_find_parting(&query, nearest, &parting) == VCNI_PARTED)
            distance =
                vcni_nearest_elements(search->shape, parting.clear, obstacles, NUDGE * rounding).gap.distance;
        if (distance < -NUDGE * rounding || vcni_length(parting.tight) > 16 * NUDGE * rounding) {
            query.clearance =
                target ? vcni_clearance_for(search->shape, &target->shape) : vcni_rounding_of(search->shape);
            query.is_solid = true;
            *nearest = vcni_way_out(&query, nearest);
            return false;
        }
        distance = vcni_lesser(distance, NUDGE * rounding);
        search->approach.trajectories[1].nudge = vcni_times(parting.clear, -1);
        search->approach.level = distance - rounding;
    } else {
        search->approach.level = vcni_lesser(search->skin / 2, distance - rounding);
    }
    search->starts_in_contact = true;
    return true;
}

static double nudge_along(const vcni_approach *approach, vcni_vec normal, double t) {
    const vcni_trajectory *path = &approach->trajectories[1];
    if (vcni_size(path->nudge) == 0)
        return 0;
    vcni_rigid move = vcni_trajectory_at(path, t);
    return vcni_dot(normal, vcni_rigid_direction(&move, path->nudge));
}

// Shapes that start in contact were let into the skin. This finds where the pair that was stopped entered it,
// or began to go in deeper than it starts.
static double back_off(const impact_search *search, double t) {
    const vcni_convex *a = &search->first.pair.elements[0].convex,
                      *b = &search->first.pair.elements[1].convex;
    const vcni_approach *approach = &search->approach;
    const vcni_trajectory *paths = approach->trajectories;
    vcni_gap start = vcni_gap_on_the_way(&search->approach, search->first.pair.elements, 0);
    vcni_gap stop = vcni_gap_on_the_way(&search->approach, search->first.pair.elements, t);
    double aim = vcni_lesser(search->skin - nudge_along(approach, stop.normal, t),
                             start.distance - search->rounding / 4);
    if (stop.distance >= aim)
        return t;
    double speed =
        vcni_lesser(speed_seen_from(&paths[1], &paths[0], a), speed_seen_from(&paths[0], &paths[1], b));
    double low = 0;
    for (int i = 0; i < 40 && (t - low) * speed > search->rounding / 4; i++) {
        double middle = (low + t) / 2;
        *(vcni_gap_on_the_way(&search->approach, search->first.pair.elements, middle).distance >= aim ? &low
                                                                                                      : &t) =
            middle;
    }
    // A move of a few roundings would only let repeated calls creep in.
    return low * speed > 16 * search->rounding ? low : 0;
}

static vcn_impact describe(impact_search *search) {
    encounter *first = &search->first;
    if (first->state == VCN_IMPACT_FREE)
        return (vcn_impact){.t = 1, .proximity = vcni_describe_pair(NULL)};
    double exact = time_of(first);
    // After a very long way, the poses are rounded more coarsely than at the start.
    const vcni_trajectory *paths = search->approach.trajectories;
    double rounding = 0x1p-23 * exact * (vcni_length(paths[0].shift) + vcni_length(paths[1].shift));
    bool is_far = rounding > search->skin;
    search->skin = is_far ? rounding : search->skin;
    if ((search->starts_in_contact || is_far) && first->state == VCN_IMPACT_HIT)
        exact = back_off(search, exact);
    float t = (float)exact;
    t = t > exact ? nextafterf(t, 0) : t;
    vcni_element_pair *pair = &first->pair;
    pair->gap = vcni_gap_on_the_way(&search->approach, pair->elements, t);
    pair->gap.distance += nudge_along(&search->approach, pair->gap.normal, t);
    pair->gap.points[1] = vcni_sub(pair->gap.points[0], vcni_times(pair->gap.normal, pair->gap.distance));
    return (vcn_impact){.state = first->state, .t = t, .proximity = vcni_describe_pair(pair)};
}

vcn_impact vcni_find_impact(const vcn_motion *motion, const vcni_obstacles *obstacles,
                            const vcn_motion *target, float skin) {
    impact_search search = {.visit.meet = meet_target, .shape = &motion->shape};
    vcni_trajectory *paths = search.approach.trajectories;
    paths[0] = vcni_trajectory_of(motion);
    if (target)
        paths[1] = vcni_trajectory_of(target);
    search.rounding = find_rounding(motion, target, paths);
    search.skin = search.approach.level = vcni_greater(skin, search.rounding);
    search.approach.tolerance = search.rounding / 4;
    search.first.pair.gap.distance = INFINITY;

    vcni_obstacles at_start = *obstacles;
    at_start.revise = revise_at_start;
    at_start.context = &search;
    vcni_element_pair nearest =
        vcni_nearest_elements(search.shape, ZERO, &at_start, search.skin + 2 * search.rounding);
    if (nearest.gap.distance < INFINITY && !allow_contact(&search, &at_start, target, &nearest))
        return (vcn_impact){.state = VCN_IMPACT_INSIDE, .proximity = vcni_describe_pair(&nearest)};
    vcn_shape enclosure;
    uint32_t id = vcni_find_enclosure(search.shape, vcni_times(paths[1].nudge, -1), obstacles, &enclosure);
    if (id != VCN_NO_ID) {
        vcn_impact inside = {.state = VCN_IMPACT_INSIDE,
                             .proximity = vcni_signed_distance(search.shape, &enclosure, 0)};
        inside.proximity.id = id;
        if (inside.proximity.distance < -NUDGE * search.rounding)
            return inside;
    }
    if (target) {
        meet_target(&search.visit, (vcn_hit){0, 0}, &target->shape);
    } else {
        vcn_box_cast path = path_of(&search, motion);
        vcni_visit_shapes(obstacles->scene, vcni_size(paths[0].shift) > 0 ? VCNI_SHAPE_CAST : VCNI_SHAPE_BOX,
                          &path, &search.visit);
    }
    return describe(&search);
}
