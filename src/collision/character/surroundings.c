// Measures a character against the pieces near it, which are gathered once for many questions.
//
// The gap to a convex piece is a convex function of the place. So each plane that was ever found between the
// two bounds it from below everywhere, and most pieces are dismissed by one dot product. Newton's steps along
// a motion never pass a contact (van den Bergen, 2004).
#include "collision/character/surroundings.h"

#include "collision/planar/plane.h"

// In skins: how far beyond the shape a question may look.
static const double LOOK_OUT = 2.5;

// A graze halves the distance left with each step, and anything else is much faster.
enum { MAX_NEWTON_STEPS = 48 };

typedef struct piece_visit {
    vcni_piece_walk walk;
    vcni_surroundings *around;
    void (*meet)(struct piece_visit *visit, vcni_near_piece *near);
} piece_visit;

// The gap along `normal` at the place zero.
static double separation(const vcni_surroundings *around, const vcni_convex *piece, vcni_vec normal) {
    const vcni_convex *shape = &around->shape;
    vcni_vec corners =
        vcni_sub(vcni_convex_support(shape, vcni_times(normal, -1)), vcni_convex_support(piece, normal));
    return vcni_dot(normal, vcni_add(vcni_sub(shape->origin, piece->origin), corners)) -
           (shape->radius + piece->radius);
}

static double bound_at(const vcni_near_piece *near, vcni_vec place) {
    return vcni_dot(near->normal, place) + near->offset;
}

// A triangle's first plane is its own, seen from `place`.
static void take_piece(const vcni_surroundings *around, const vcni_piece *piece, vcni_vec place,
                       vcni_near_piece *near) {
    near->piece = *piece;
    near->is_measured = false;
    near->normal = piece->front;
    near->offset = -DBL_MAX;
    if (vcni_size(piece->front) == 0)
        return;
    vcni_vec corner = vcni_add(piece->convex.origin, piece->convex.vectors[0]);
    if (vcni_dot(piece->front, vcni_sub(vcni_add(around->shape.origin, place), corner)) < 0)
        near->normal = vcni_times(piece->front, -1);
    near->offset = separation(around, &piece->convex, near->normal);
}

// `plane` is that of a piece in 2D, or zero.
static vcni_gap gap_to(const vcni_surroundings *around, vcni_vec place, const vcni_convex *piece,
                       vcni_vec plane, double limit) {
    vcni_convex shape = around->shape;
    shape.origin = vcni_add(shape.origin, place);
    return vcni_size(plane) > 0 && vcni_moves_in_plane(place, plane) ? vcni_gap_in_plane(&shape, piece, plane)
                                                                     : vcni_convex_gap(&shape, piece, limit);
}

double vcni_gap_at(const vcni_surroundings *around, vcni_vec place, const vcni_convex *piece) {
    return gap_to(around, place, piece, (vcni_vec){0, 0, 0}, 2 * around->skin).distance;
}

// Of a gap above `limit`, it may give only a bound above that.
static const vcni_touch *measure(const vcni_surroundings *around, vcni_near_piece *near, vcni_vec place,
                                 double limit) {
    if (near->is_measured && vcni_size(vcni_sub(near->measured_at, place)) == 0)
        return &near->touch;
    vcni_gap gap = gap_to(around, place, &near->piece.convex, near->piece.plane, limit);
    near->touch = (vcni_touch){gap.normal, gap.points[1], gap.distance, near->piece.id, near->piece.triangle};
    near->is_measured = gap.distance <= limit;
    near->measured_at = place;
    near->normal = gap.normal;
    near->offset = gap.distance - vcni_dot(gap.normal, place);
    return &near->touch;
}

static vcni_move move_from(const vcni_surroundings *around, vcni_vec place, vcni_vec motion, double reach) {
    vcni_move move = {.shape = around->shape, .motion = motion, .speed = vcni_length(motion)};
    move.shape.origin = vcni_add(move.shape.origin, place);
    move.skin = move.clearance = reach + LOOK_OUT * around->skin;
    move.magnitude = around->magnitude + vcni_size(place) + move.skin;
    return move;
}

static void keep_piece(vcni_piece_walk *walk, const vcni_piece *piece) {
    vcni_surroundings *around = ((piece_visit *)walk)->around;
    if (around->count++ < VCNI_MAX_NEAR_PIECES)
        take_piece(around, piece, around->center, &around->pieces[around->count - 1]);
}

static bool is_within_reach(const vcni_surroundings *around, vcni_vec place, double margin) {
    vcni_vec offset = vcni_sub(place, around->center);
    double room = around->reach - margin;
    return room >= 0 && vcni_dot(offset, offset) <= room * room;
}

void vcni_gather_pieces(vcni_surroundings *around, vcni_vec place, double reach) {
    if (is_within_reach(around, place, reach))
        return;
    around->center = place;
    around->reach = 1.25 * reach + around->tolerance; // Room for the rise of a slope.
    around->count = 0;
    vcni_move move = move_from(around, place, (vcni_vec){0, 0, 0}, around->reach);
    piece_visit visit = {.walk = {&move, 1, keep_piece}, .around = around};
    vcni_walk_pieces(around->targets, &visit.walk);
}

static bool is_served(const vcni_surroundings *around, vcni_vec place) {
    return around->count <= VCNI_MAX_NEAR_PIECES && is_within_reach(around, place, 0);
}

static void visit_gathered(piece_visit *visit) {
    vcni_surroundings *around = visit->around;
    for (size_t i = 0; i < around->count; i++)
        if (around->pieces[i].piece.id != around->ignored_id)
            visit->meet(visit, &around->pieces[i]);
}

static void pass_piece_on(vcni_piece_walk *walk, const vcni_piece *piece) {
    piece_visit *visit = (piece_visit *)walk;
    if (piece->id == visit->around->ignored_id)
        return;
    vcni_near_piece near;
    take_piece(visit->around, piece, vcni_sub(walk->move->shape.origin, visit->around->shape.origin), &near);
    visit->meet(visit, &near);
}

static void visit_scene(piece_visit *visit, vcni_vec place, vcni_vec motion, double limit) {
    vcni_move move = move_from(visit->around, place, motion, 0);
    visit->walk = (vcni_piece_walk){&move, limit, pass_piece_on};
    vcni_walk_pieces(visit->around->targets, &visit->walk);
    visit->walk.move = NULL;
}

static void visit_place(piece_visit *visit, vcni_vec place) {
    if (is_served(visit->around, place))
        visit_gathered(visit);
    else
        visit_scene(visit, place, (vcni_vec){0, 0, 0}, 1);
}

// A piece with one side lets the shape through from the other, and does not hurry it on its way.
static bool is_passable(const vcni_surroundings *around, const vcni_piece *piece, const vcni_touch *touch) {
    vcn_side side = around->targets->filter->skip_side;
    if (piece->is_one_sided && side == VCN_SIDE_FRONT)
        return true;
    side = piece->is_one_sided ? VCN_SIDE_BACK : side;
    if (side == VCN_SIDE_NONE || vcni_size(piece->front) == 0)
        return false;
    vcni_vec solid = vcni_times(piece->front, side == VCN_SIDE_BACK ? 1 : -1);
    if (vcni_dot(touch->normal, solid) < VCNI_CONTACT_SHARE)
        return true;
    return touch->gap < 0 &&
           ((-touch->gap > around->size && !piece->is_one_sided) || vcni_dot(around->heading, solid) > 0);
}

// An order with no ties but between equals.
static bool is_nearer(const vcni_touch *a, const vcni_touch *b) {
    if (a->gap != b->gap)
        return a->gap < b->gap;
    if (a->id != b->id || a->triangle != b->triangle)
        return a->id != b->id ? a->id < b->id : a->triangle < b->triangle;
    const double keys[2][6] = {{a->point.x, a->point.y, a->point.z, a->normal.x, a->normal.y, a->normal.z},
                               {b->point.x, b->point.y, b->point.z, b->normal.x, b->normal.y, b->normal.z}};
    for (int i = 0; i < 6; i++)
        if (keys[0][i] != keys[1][i])
            return keys[0][i] < keys[1][i];
    return false;
}

// Whether a piece stays behind the plane of a touch at `place`, all along a motion from there.
static bool is_behind(const vcni_surroundings *around, const vcni_convex *piece, const vcni_touch *touch,
                      vcni_vec place, vcni_vec motion) {
    if (piece->core == VCNI_CORE_HALF_SPACE)
        return false;
    double gap = separation(around, piece, touch->normal) + vcni_dot(touch->normal, place) +
                 vcni_lesser(vcni_dot(touch->normal, motion), 0);
    return gap >= vcni_lesser(touch->gap, around->skin) - around->tolerance;
}

static bool is_hidden(const vcni_surroundings *around, const vcni_convex *piece, const vcni_touches *touches,
                      vcni_vec place, vcni_vec motion) {
    for (size_t i = 0; touches && i < touches->count; i++)
        if (is_behind(around, piece, &touches->items[i], place, motion))
            return true;
    return false;
}

typedef struct touch_search {
    piece_visit visit;
    vcni_vec place;
    vcni_touches *touches;
    size_t found_count; // Of the pieces that may come next. The nearest waits after the last touch.
} touch_search;

static void offer_touch(piece_visit *visit, vcni_near_piece *near) {
    touch_search *search = (touch_search *)visit;
    const vcni_surroundings *around = visit->around;
    vcni_touches *touches = search->touches;
    if (bound_at(near, search->place) > around->skin + 2 * around->tolerance)
        return;
    const vcni_touch *touch = measure(around, near, search->place, 2 * around->skin);
    if (touch->gap > around->skin + around->tolerance ||
        (touches->count && !is_nearer(&touches->items[touches->count - 1], touch)) ||
        is_passable(around, &near->piece, touch) ||
        is_hidden(around, &near->piece.convex, touches, search->place, (vcni_vec){0, 0, 0}))
        return;
    if (search->found_count++ == 0 || is_nearer(touch, &touches->items[touches->count])) {
        touches->items[touches->count] = *touch;
        touches->pieces[touches->count] = near->piece.convex;
    }
}

void vcni_find_touches(vcni_surroundings *around, vcni_vec place, vcni_touches *touches) {
    touch_search search = {{.around = around, .meet = offer_touch}, place, touches, 0};
    touches->count = 0;
    do {
        search.found_count = 0;
        visit_place(&search.visit, place);
        touches->count += search.found_count > 0;
    } while (search.found_count > 1 && touches->count < VCNI_MAX_TOUCHES);
}

typedef struct stop_search {
    piece_visit visit;
    const vcni_advance *advance;
    double share;
    vcni_touch stop;
} stop_search;

// A piece stops the motion where the skin meets it, but only if the motion goes on into the skin by more than
// the tolerance. Returns the share at that place, or 1. `touch` comes as measured at the start.
static double find_stop(const stop_search *search, vcni_near_piece *near, vcni_touch *touch) {
    const vcni_surroundings *around = search->visit.around;
    const vcni_advance *advance = search->advance;
    double lowest = vcni_lesser(touch->gap, around->skin) - around->tolerance;
    vcni_touch now = *touch;
    double t = 0;
    double met = 1;
    for (int step = 0; step < MAX_NEWTON_STEPS; step++) {
        if (met == 1) {
            *touch = now;
            met = now.gap <= around->skin + around->tolerance / 8 ? t : 1;
        }
        if (now.gap < lowest)
            return met;
        double closing = -vcni_dot(now.normal, advance->motion);
        if (now.gap - closing * (1 - t) >= lowest)
            return 1;
        double aim = met < 1 ? lowest - around->tolerance / 2 : around->skin;
        t = vcni_lesser(t + (now.gap - aim) / closing, 1);
        if (met == 1 && t > search->share)
            return 1;
        now = *measure(around, near, vcni_add(advance->from, vcni_times(advance->motion, t)), INFINITY);
    }
    return vcni_lesser(met, t);
}

static void offer_stop(piece_visit *visit, vcni_near_piece *near) {
    stop_search *search = (stop_search *)visit;
    const vcni_surroundings *around = visit->around;
    const vcni_advance *advance = search->advance;
    double start = bound_at(near, advance->from);
    double change = vcni_lesser(vcni_dot(near->normal, advance->motion), 0);
    if (start + change >= around->skin - around->tolerance / 2 ||
        start + change * search->share > around->skin + around->tolerance ||
        is_hidden(around, &near->piece.convex, advance->touches, advance->from, advance->motion))
        return;
    vcni_touch touch = *measure(around, near, advance->from, INFINITY);
    if (advance->passes_overlaps && touch.gap < 0)
        return;
    double share = find_stop(search, near, &touch);
    if (share == 1 || share > search->share || is_passable(around, &near->piece, &touch) ||
        (share == search->share && !is_nearer(&touch, &search->stop)))
        return;
    search->share = visit->walk.limit = share;
    search->stop = touch;
}

double vcni_free_share(vcni_surroundings *around, const vcni_advance *advance, vcni_touch *stop) {
    stop_search search = {.visit = {.around = around, .meet = offer_stop}, .advance = advance, .share = 1};
    bool is_start_served = is_served(around, advance->from);
    if (is_start_served)
        visit_gathered(&search.visit);
    vcni_vec end = vcni_add(advance->from, vcni_times(advance->motion, search.share));
    if (!is_start_served || !is_served(around, end))
        visit_scene(&search.visit, advance->from, advance->motion, search.share);
    *stop = search.stop;
    return search.share;
}

typedef struct ball_search {
    piece_visit visit;
    vcni_vec place;
    vcni_convex ball;
    bool is_clear;
} ball_search;

static void test_ball(piece_visit *visit, vcni_near_piece *near) {
    ball_search *search = (ball_search *)visit;
    if (search->is_clear && bound_at(near, search->place) <= LOOK_OUT * visit->around->skin)
        search->is_clear = vcni_convex_distance(&search->ball, &near->piece.convex, 0).distance > 0;
}

bool vcni_is_ball_clear(vcni_surroundings *around, vcni_vec place, vcni_vec center, double radius) {
    ball_search search = {{.around = around, .meet = test_ball},
                          place,
                          {.core = VCNI_CORE_POINT, .radius = radius, .origin = center},
                          true};
    visit_place(&search.visit, place);
    return search.is_clear;
}
