// Tells a real edge or corner of the ground from a seam, and finds the way out for a shape that is sunk into
// one.
//
// A contact is real if the surface ends at its point, as seen along its normal. If another piece at that
// point goes on along the normal, it is a seam.
#include "collision/manifold/ground.h"

#include "collision/shape/hull.h"
#include "geometry/closest.h"

// A piece goes on along a normal from this slope.
static const double MIN_RISE = 0x1p-12;

// Each way out that is tried takes a search among the neighbours.
enum { MAX_WAYS = 12, MAX_LOWERINGS = 16 };

static bool goes_on(const vcni_ground *ground, const vcni_ground_piece *other, vcni_vec point,
                    vcni_vec normal, double crack) {
    if (other->triangle == VCN_NO_ID) {
        vcni_convex convex = vcni_convex_of_piece(ground, other);
        vcni_vec onward = vcni_sub(vcni_add(convex.origin, vcni_convex_support(&convex, normal)), point);
        return vcni_dot(onward, normal) + convex.radius > crack + MIN_RISE * vcni_size(onward) &&
               vcni_convex_distance(&(vcni_convex){.origin = point}, &convex, crack).distance <= crack;
    }
    vcni_vec corners[3];
    bool rises = false;
    for (int i = 0; i < 3; i++) {
        corners[i] = vcni_sub(vcni_vec_of(other->corners[i]), point);
        rises |= vcni_dot(corners[i], normal) > crack + MIN_RISE * vcni_size(corners[i]);
    }
    if (!rises || vcni_closest_on_corners(corners, (vcni_vec){0, 0, 0}).squared_distance > crack * crack)
        return false;
    if (!ground->filter)
        return true;
    vcni_vec face = vcni_unit(vcni_cross(vcni_sub(corners[1], corners[0]), vcni_sub(corners[2], corners[0])));
    double level = vcni_dot(vcni_vec_of(other->corners[0]), face);
    double facing =
        vcni_shape_level(ground, face) - vcni_shape_level(ground, vcni_times(face, -1)) - 2 * level;
    return !vcni_skips_side(ground, other, facing);
}

static bool is_same_piece(const vcni_ground_piece *a, const vcni_ground_piece *b) {
    return a->target == b->target && a->triangle == b->triangle;
}

// A piece that goes on from the point, or NULL. One that is not among `pieces` is copied to `*room`.
static const vcni_ground_piece *find_onward(const vcni_ground *ground, const vcni_ground_piece *piece,
                                            vcni_vec point, vcni_vec normal, bool looks_beyond,
                                            vcni_ground_piece *room) {
    double crack = ground->crack + piece->doubt;
    for (const vcni_ground_piece *other = ground->pieces; other < ground->pieces + ground->piece_count;
         other++)
        if (other != piece && goes_on(ground, other, point, normal, crack))
            return other;
    if (ground->has_all && !looks_beyond)
        return NULL;
    vcni_piece_cursor cursor;
    vcni_cursor_begin(&cursor, &point, crack);
    *room = (vcni_ground_piece){.distance = INFINITY};
    while (vcni_next_piece(ground, &cursor, room))
        if (!is_same_piece(room, piece) && goes_on(ground, room, point, normal, crack))
            return room;
    return NULL;
}

// Where parts of the two rest on each other, the middle of those tells more than an end.
static bool find_middle(const vcni_ground *ground, const vcni_ground_piece *piece, vcni_vec *middle) {
    vcni_clip_point points[VCNI_MAX_CLIP_POINTS / 8];
    vcni_clip_request request = {piece, piece->normal, piece->distance, true, false};
    size_t count = ground->collider->kernels->clip_pieces(ground->shape, NULL, ground->collider->margin,
                                                          ground->size, &request, 1, points);
    vcni_vec sum = {0, 0, 0};
    double weight = 0;
    for (size_t i = 0; i < count; i++) {
        if (points[i].distance <= piece->distance + 0x1p-14F * ground->size + piece->doubt) {
            sum = vcni_add(sum, vcni_vec_of(points[i].point));
            weight++;
        }
    }
    *middle = vcni_times(sum, weight > 0 ? 1 / weight : 0);
    return weight > 0;
}

void vcni_judge_piece(vcni_ground *ground, vcni_ground_piece *piece) {
    vcni_vec point = vcni_vec_of(piece->point);
    bool is_middle =
        !piece->has_point || piece->triangle == VCN_NO_ID || ground->convex.core == VCNI_CORE_POINT;
    if (!piece->has_point) {
        if (find_middle(ground, piece, &point))
            vcni_vec_store(piece->point, point);
        else
            ground->collider->kernels->measure_pieces(ground->shape, ground->targets,
                                                      ground->collider->margin, ground->size, true, piece, 1);
        piece->has_point = true;
        point = vcni_vec_of(piece->point);
    }
    vcni_vec normal = vcni_vec_of(piece->normal);
    vcni_ground_piece room;
    // A deep contact's point may be at a neighbour that is not within the margin.
    bool looks_beyond = ground->crack - piece->distance > ground->collider->margin;
    const vcni_ground_piece *onward = find_onward(ground, piece, point, normal, looks_beyond, &room);
    if (onward && !is_middle && onward->distance >= piece->distance - ground->crack &&
        find_middle(ground, piece, &point) &&
        vcni_size(vcni_sub(point, vcni_vec_of(piece->point))) > ground->crack)
        onward = find_onward(ground, piece, point, normal, looks_beyond, &room);
    piece->state = onward ? VCNI_PIECE_SEAM : VCNI_PIECE_REAL;
}

typedef struct way_out {
    vcni_vec normal, point; // The latter is on the part of the piece that lies farthest along it.
    double distance;
} way_out;

// The shortest ways out of a piece, from the shortest on.
typedef struct way_list {
    const vcni_ground *ground;
    const vcni_ground_piece *piece;
    double least, most; // Of their distances.
    size_t count;
    way_out ways[MAX_WAYS];
} way_list;

// The point of a triangle's farthest corner or edge that is nearest to its contact.
static vcni_vec point_towards(const way_list *list, vcni_vec normal, double level) {
    const vcni_ground_piece *piece = list->piece;
    vcni_vec contact = vcni_vec_of(piece->point);
    if (piece->triangle == VCN_NO_ID)
        return vcni_add(contact, vcni_times(normal, level - vcni_dot(contact, normal)));
    vcni_vec ends[3] = {contact, contact, contact};
    int count = 0;
    for (int i = 0; i < 3; i++)
        if (vcni_dot(vcni_vec_of(piece->corners[i]), normal) >= level - piece->doubt)
            ends[count++] = vcni_vec_of(piece->corners[i]);
    if (count != 2)
        return count == 1 ? ends[0] : contact;
    vcni_vec edge = vcni_sub(ends[1], ends[0]);
    return vcni_add(ends[0], vcni_times(edge, vcni_closest_on_segment(edge, vcni_sub(contact, ends[0]))));
}

// `corner` is the shape's lowest along the normal if the way is one of a face or an edge at it.
static void offer_way(way_list *list, vcni_vec normal, const vcni_vec *corner) {
    const vcni_ground *ground = list->ground;
    double level = vcni_piece_level(ground, list->piece, normal);
    double guess = corner ? vcni_dot(*corner, normal) - ground->convex.radius - level : 0;
    if (corner && !(guess > list->least && guess <= list->most))
        return;
    double distance = vcni_shape_level(ground, normal) - level;
    if (!(distance > list->least) || (corner && distance < guess - ground->crack))
        return;
    size_t at = 0;
    while (at < list->count && list->ways[at].distance >= distance)
        at++;
    for (size_t i = 0; i < list->count; i++)
        if (vcni_dot(list->ways[i].normal, normal) > 1 - 0x1p-40)
            return;
    if (at == MAX_WAYS)
        return;
    list->count += list->count < MAX_WAYS;
    memmove(list->ways + at + 1, list->ways + at, (list->count - 1 - at) * sizeof *list->ways);
    list->ways[at] = (way_out){normal, point_towards(list, normal, level), distance};
}

static void offer_both_ways(way_list *list, vcni_vec direction, const vcni_vec *corner) {
    vcni_vec normal = vcni_unit(direction);
    if (vcni_size(normal) > 0) {
        offer_way(list, normal, corner);
        offer_way(list, vcni_times(normal, -1), corner);
    }
}

static void offer_crossings(way_list *list, vcni_vec edge, const vcni_vec *corner) {
    const float(*corners)[3] = list->piece->corners;
    for (int i = 0; i < 3; i++)
        offer_both_ways(
            list, vcni_cross(edge, vcni_sub(vcni_vec_of(corners[(i + 1) % 3]), vcni_vec_of(corners[i]))),
            corner);
}

// The normals of a core's faces, and for the shape against a triangle also those across an edge of each.
static void offer_axes(way_list *list, const vcni_convex *convex, bool is_shape) {
    const vcni_vec *vectors = convex->vectors;
    for (int i = 0; i < (convex->core == VCNI_CORE_BOX ? 3 : convex->core == VCNI_CORE_SEGMENT); i++) {
        if (convex->core == VCNI_CORE_BOX)
            offer_both_ways(list, vcni_cross(vectors[(i + 1) % 3], vectors[(i + 2) % 3]), NULL);
        if (is_shape)
            offer_crossings(list, vectors[i], NULL);
    }
    if (convex->core == VCNI_CORE_CURVED) {
        offer_both_ways(list, vcni_cross(vectors[2], vectors[0]), NULL);
        if (is_shape)
            offer_crossings(list, vectors[1], NULL);
    }
    if (is_shape && convex->core == VCNI_CORE_HULL && convex->hull->corner_count == 2) {
        vcni_vec edge =
            vcni_sub(vcni_vec_of(convex->hull->corners[1]), vcni_vec_of(convex->hull->corners[0]));
        offer_crossings(list, vcni_combine(vectors, edge), NULL);
    }
    for (size_t i = 0; convex->core == VCNI_CORE_HULL && i < convex->hull->triangle_count; i++) {
        const uint32_t *indices = convex->hull->triangles[i];
        vcni_vec corners[3];
        for (int at = 0; at < 3; at++)
            corners[at] = vcni_combine(vectors, vcni_vec_of(convex->hull->corners[indices[at]]));
        offer_both_ways(list, vcni_cross(vcni_sub(corners[1], corners[0]), vcni_sub(corners[2], corners[0])),
                        is_shape ? corners : NULL);
        for (int at = 0; is_shape && at < 3; at++)
            if (indices[at] < indices[(at + 1) % 3])
                offer_crossings(list, vcni_sub(corners[(at + 1) % 3], corners[at]), &corners[at]);
    }
}

// Lifts the shape clear of the piece along `normal`, and lowers it by Newton's steps until they touch.
static way_out lower_along(const vcni_ground *ground, const vcni_ground_piece *piece, vcni_vec normal) {
    vcni_convex other = vcni_convex_of_piece(ground, piece);
    vcni_convex lifted = ground->convex;
    double lift = vcni_piece_level(ground, piece, normal) - vcni_shape_level(ground, normal);
    vcni_gap gap;
    for (int step = 0; step < MAX_LOWERINGS; step++) {
        lifted.origin = vcni_times(normal, lift);
        gap = vcni_convex_distance(&lifted, &other, INFINITY);
        double rate = vcni_dot(gap.normal, normal);
        if (gap.distance <= 0x1p-20 * ground->size || rate <= 0 || lift <= -piece->distance)
            break;
        lift = vcni_greater(lift - gap.distance / rate, -piece->distance);
    }
    return (way_out){normal, gap.points[1], -lift};
}

static void take_way(const vcni_ground *ground, vcni_ground_piece *piece, way_out way) {
    vcni_vec_store(piece->normal, way.normal);
    vcni_vec_store(piece->point, way.point);
    piece->seam_distance = piece->distance;
    piece->distance = (float)way.distance;
    vcni_vec_store(piece->shape_point,
                   vcni_add(way.point, vcni_times(way.normal, way.distance + ground->convex.radius)));
    piece->has_point = true;
    piece->state = VCNI_PIECE_MENDED;
}

static const way_out *first_real_way(const way_list *list) {
    vcni_ground_piece room;
    for (const way_out *way = list->ways; way < list->ways + list->count; way++)
        if (!find_onward(list->ground, list->piece, way->point, way->normal, true, &room))
            return way;
    return NULL;
}

// Whether a piece that abuts pushes the opposite way, so that the shape is buried in the seam between them.
static bool is_buried(const vcni_ground *ground, const vcni_ground_piece *piece) {
    vcni_vec normal = vcni_vec_of(piece->normal);
    for (const vcni_ground_piece *other = ground->pieces; other < ground->pieces + ground->piece_count;
         other++) {
        if (other != piece && other->triangle == VCN_NO_ID &&
            (vcni_state_of(other) == VCNI_PIECE_MENDED ||
             vcni_dot(normal, vcni_vec_of(other->normal)) < -VCNI_SAME_NORMAL) &&
            fabs(vcni_piece_level(ground, piece, normal) +
                 vcni_piece_level(ground, other, vcni_times(normal, -1))) <= ground->crack)
            return true;
    }
    return false;
}

// Shapes may also just overlap, and then each keeps its normal. So the way must be one that a neighbour
// shares, or be little longer than that out of the deepest piece.
static void mend_convex(vcni_ground *ground, vcni_ground_piece *piece) {
    way_list list = {ground,   piece, is_buried(ground, piece) ? -INFINITY : -2.0 * ground->size,
                     INFINITY, 0,     {{.distance = 0}}};
    vcni_convex convex = vcni_convex_of_piece(ground, piece);
    offer_axes(&list, &convex, false);
    const way_out *way = first_real_way(&list);
    bool is_fair = way && way->distance >= 2 * vcni_lesser(ground->nearest, 0) - ground->crack;
    for (size_t i = 0; way && !is_fair && i < ground->piece_count; i++)
        is_fair =
            &ground->pieces[i] != piece && fabs(vcni_piece_level(ground, &ground->pieces[i], way->normal) -
                                                vcni_dot(way->point, way->normal)) <= ground->crack;
    if (is_fair)
        take_way(ground, piece, *way);
    else
        piece->state = VCNI_PIECE_REAL;
}

// Whether the shape is clear of the whole ground after a move along a normal of length 1.
static bool is_free_after(const vcni_ground *ground, vcni_vec normal, double length) {
    vcni_convex moved = ground->convex;
    moved.origin = vcni_times(normal, length);
    vcni_piece_cursor cursor;
    vcni_cursor_begin(&cursor, NULL, length + ground->crack);
    vcni_ground_piece other;
    while (vcni_next_piece(ground, &cursor, &other)) {
        vcni_convex convex = vcni_convex_of_piece(ground, &other);
        if (vcni_convex_distance(&moved, &convex, ground->crack).distance <= ground->crack)
            return false;
    }
    return true;
}

// Near a corner of a rim, each piece may be nearest at a seam, and the ways across faces and edges all be
// long. A normal along which half of the `best` way frees the shape from everything is no ghost.
static way_out shorten_way(const vcni_ground *ground, const vcni_ground_piece *piece, way_out best) {
    double length = -best.distance / 2;
    // No way out of the ground is shorter than that out of its deepest piece.
    if (!(length > ground->crack - ground->nearest && length < INFINITY))
        return best;
    size_t tries = 0;
    for (size_t i = 0; i < ground->piece_count && tries < MAX_WAYS; i++) {
        const vcni_ground_piece *other = &ground->pieces[i];
        if (other->distance > ground->crack || other->distance < -length)
            continue;
        tries++;
        vcni_vec normal = vcni_vec_of(other->normal);
        if (!is_free_after(ground, normal, length))
            continue;
        way_out way = lower_along(ground, piece, normal);
        best = way.distance > best.distance ? way : best;
    }
    return best;
}

void vcni_mend_seam(vcni_ground *ground, vcni_ground_piece *piece) {
    if (piece->triangle == VCN_NO_ID) {
        mend_convex(ground, piece);
        return;
    }
    vcni_vec face = vcni_vec_of(piece->face);
    way_out best = {.distance = -INFINITY};
    if (vcni_size(face) > 0)
        best = lower_along(ground, piece, face);
    way_list list = {ground,
                     piece,
                     best.distance + ground->crack,
                     piece->distance + ground->crack + piece->doubt,
                     0,
                     {{.distance = 0}}};
    for (size_t i = 0; i < ground->plane_count; i++)
        offer_way(&list, ground->planes[i].normal, NULL);
    offer_axes(&list, &ground->convex, true);
    const way_out *way = first_real_way(&list);
    if (way)
        best = lower_along(ground, piece, way->normal);
    best = shorten_way(ground, piece, best);
    if (best.distance > -INFINITY)
        take_way(ground, piece, best);
    else
        piece->state |= VCNI_PIECE_TAKEN;
}
