// Casts a convex shape against targets: judges each piece alone, and keeps the contact that comes first.
//
// The same walk learns how near the shape starts. Only one that starts within its skin and is stopped needs a
// second walk, in which it may slide at that clearance.
#include "collision/shape_cast/graze.h"
#include "collision/shape_cast/walk.h"

typedef struct stop {
    float t;
    double gap; // At t.
    bool is_inside;
    vcni_vec normal, point;
    vcni_piece piece;
} stop;

typedef struct stop_search {
    vcni_piece_walk walk;
    vcn_side skip_side;
    vcni_footing footing;
    double least_gap; // At the start, up to the skin.
    bool is_stopped;
    stop first;
    double rival_gap; // For the search of rivals only: the widest gap that one may have.
} stop_search;

// A t that falls short of a `float` only by the noise of `double` keeps that value.
static float round_down(double t) {
    float rounded = (float)t;
    return rounded > t * (1 + 0x1p-44) ? nextafterf(rounded, 0) : rounded;
}

static bool has_lower_ids(const stop *a, const stop *b) {
    return a->piece.id != b->piece.id ? a->piece.id < b->piece.id : a->piece.triangle < b->piece.triangle;
}

static bool comes_before(const stop *a, const stop *b) {
    if (a->is_inside != b->is_inside)
        return a->is_inside;
    if (a->t != b->t)
        return a->t < b->t;
    return a->gap != b->gap ? a->gap < b->gap : has_lower_ids(a, b);
}

static bool blocks_more(const stop *a, const stop *b, vcni_vec motion) {
    float rates[2] = {(float)vcni_dot(a->normal, motion), (float)vcni_dot(b->normal, motion)};
    return rates[0] != rates[1] ? rates[0] < rates[1] : comes_before(a, b);
}

static stop stop_of(const vcni_move *move, const vcni_piece *piece, const vcni_approach *approach) {
    return (stop){.t = round_down(approach->t),
                  .gap = approach->t > 0 ? move->skin : approach->distance,
                  .normal = approach->normal,
                  .point = approach->point,
                  .piece = *piece};
}

static void offer(stop_search *search, const vcni_piece *piece, const vcni_approach *approach,
                  bool is_inside) {
    stop found = stop_of(search->walk.move, piece, approach);
    found.is_inside = is_inside;
    if (search->is_stopped && !comes_before(&found, &search->first))
        return;
    search->is_stopped = true;
    search->first = found;
    // Every t that rounds to the same `float` must still be found.
    double limit = found.t * (1 + 0x1p-22) + FLT_TRUE_MIN;
    search->walk.limit = limit < 1 ? limit : 1;
}

static bool is_stopped_by(stop_search *search, const vcni_piece *piece, vcni_approach *approach) {
    const vcni_move *move = search->walk.move;
    return move->speed > 0 && vcni_approach_stop(move, piece, search->walk.limit, approach) &&
           !vcni_is_skipped(move, piece, approach, search->skip_side) &&
           !(approach->is_crossing && vcni_grazes(&search->footing, move, piece, approach->crossing_t));
}

static void judge_piece(vcni_piece_walk *walk, const vcni_piece *piece) {
    stop_search *search = (stop_search *)walk;
    const vcni_move *move = walk->move;
    vcni_approach approach;
    if (!vcni_approach_start(move, piece, &approach))
        return;
    if (approach.distance < move->skin && !vcni_is_skipped(move, piece, &approach, search->skip_side)) {
        double tolerance = vcni_tolerance(move, piece, approach.normal);
        if (approach.distance < move->skin - tolerance / 2 && approach.distance < search->least_gap)
            search->least_gap = approach.distance;
        if (approach.distance < -tolerance) {
            offer(search, piece, &approach, true);
            return;
        }
    }
    if (!search->first.is_inside && is_stopped_by(search, piece, &approach))
        offer(search, piece, &approach, false);
}

static stop_search find_stop(const vcni_move *move, const vcni_targets *targets) {
    stop_search search = {.walk = {move, 1, judge_piece},
                          .skip_side = targets->filter->skip_side,
                          .footing = vcni_no_footing(targets),
                          .least_gap = move->skin};
    vcni_walk_pieces(targets, &search.walk);
    return search;
}

static void judge_rival(vcni_piece_walk *walk, const vcni_piece *piece) {
    stop_search *search = (stop_search *)walk;
    vcni_approach approach;
    if (!vcni_approach_start(walk->move, piece, &approach) || !is_stopped_by(search, piece, &approach))
        return;
    stop rival = stop_of(walk->move, piece, &approach);
    if (rival.gap <= search->rival_gap && blocks_more(&rival, &search->first, walk->move->motion))
        search->first = rival;
}

// A sharp edge that lands on the rim of a box may as well have met its side. If the box is a tile, the next
// one is met at the same moment, and faces the motion more.
static void prefer_rivals(stop_search *search, const vcni_targets *targets) {
    const vcni_move *move = search->walk.move;
    const stop first = search->first;
    if ((first.piece.convex.core < VCNI_CORE_BOX && vcni_size(first.piece.plane) == 0) ||
        !vcni_are_cores_touching(move, &first.piece, first.gap, first.normal))
        return;
    double slack = vcni_tolerance(move, &first.piece, first.normal);
    double limit = first.t * (1 + VCNI_CONTACT_SHARE) + slack / move->speed;
    search->walk = (vcni_piece_walk){move, limit < 1 ? limit : 1, judge_rival};
    search->rival_gap = first.gap + slack;
    vcni_walk_pieces(targets, &search->walk);
    search->first.t = first.t;
}

static vcni_move move_of(const vcn_sweep *sweep) {
    vcni_move move = {.shape = vcni_convex_of_shape(&sweep->shape),
                      .motion = vcni_vec_of(sweep->motion),
                      .skin = sweep->skin,
                      .clearance = sweep->skin};
    move.speed = vcni_length(move.motion);
    vcni_vec sizes = vcni_convex_magnitudes(&move.shape);
    double level = sizes.x > sizes.y ? sizes.x : sizes.y;
    move.magnitude = (level > sizes.z ? level : sizes.z) + move.skin;
    return move;
}

// The shortest way out of the deepest piece may only cross a seam. The shape's deepest contact never does.
static void depenetrate(const vcn_sweep *sweep, const vcni_targets *targets, vcn_contact *contact) {
    vcn_contact deepest;
    if (vcni_find_contacts(&sweep->shape, targets, 0, &deepest, 1) && deepest.depth > 0)
        *contact = deepest;
}

static bool cast_convex(const vcn_sweep *sweep, const vcni_targets *targets, vcn_contact *contact) {
    vcni_move move = move_of(sweep);
    stop_search search = find_stop(&move, targets);
    if (search.is_stopped && !search.first.is_inside && move.skin > 0 && search.least_gap < move.skin) {
        move.clearance = search.least_gap > 0 ? search.least_gap : 0;
        search = find_stop(&move, targets);
    }
    if (!search.is_stopped)
        return false;
    const stop *first = &search.first;
    if (!first->is_inside)
        prefer_rivals(&search, targets);
    *contact = (vcn_contact){.id = first->piece.id, .triangle = first->piece.triangle, .t = first->t};
    contact->depth = first->is_inside ? vcni_max((float)-first->gap, FLT_TRUE_MIN) : 0;
    vcni_vec_store(contact->point, first->point);
    vcni_vec_store(contact->normal, first->normal);
    // While the cores are apart, the deepest piece holds the nearest point of the whole surface.
    if (first->is_inside && vcni_are_cores_touching(&move, &first->piece, first->gap, first->normal))
        depenetrate(sweep, targets, contact);
    return true;
}

// Of two children that are stopped at once, the deeper counts, and then the one that meets more head-on.
static bool stops_sooner(const vcn_contact *a, const vcn_contact *b, const float motion[3]) {
    if (a->t != b->t || a->depth != b->depth)
        return a->t != b->t ? a->t < b->t : a->depth > b->depth;
    float rates[2] = {(float)vcni_dot(vcni_vec_of(a->normal), vcni_vec_of(motion)),
                      (float)vcni_dot(vcni_vec_of(b->normal), vcni_vec_of(motion))};
    return rates[0] != rates[1] ? rates[0] < rates[1]
           : a->id != b->id     ? a->id < b->id
                                : a->triangle < b->triangle;
}

bool vcni_cast_shape(const vcn_sweep *sweep, const vcni_targets *targets, vcn_contact *contact) {
    if (!vcni_is_compound(sweep->shape.kind))
        return cast_convex(sweep, targets, contact);
    bool is_stopped = false;
    vcn_sweep of_child = *sweep;
    for (uint32_t child = 0; child < sweep->shape.compound->child_count; child++) {
        of_child.shape = vcni_child_shape(&sweep->shape, child);
        vcn_contact found;
        if (cast_convex(&of_child, targets, &found) &&
            (!is_stopped || stops_sooner(&found, contact, sweep->motion))) {
            *contact = found;
            is_stopped = true;
        }
    }
    return is_stopped;
}
