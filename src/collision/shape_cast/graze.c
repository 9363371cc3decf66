// A triangle alone cannot say whether a point that passes through its edge goes through the surface. But a
// shape that lies in a face counts as being at its front, so it passes over whatever is behind that face.
#include "collision/shape_cast/graze.h"

// The cosine above which two normals are one.
static const double SAME_NORMAL = 1 - 0x1p-30;

// The cosine below which two faces shut a shape in between them, as a floor and the bottom of a crate do.
static const double OPPOSED = -0.99;

typedef struct footing_walk {
    vcni_piece_walk walk;
    const vcni_move *move;
    vcni_footing *footing;
} footing_walk;

static double slack_of(const vcni_move *move, const vcni_piece *piece, vcni_vec normal, double t) {
    return vcni_tolerance(move, piece, normal) + VCNI_CONTACT_SHARE * move->speed * t;
}

static double height_over(const vcni_move *move, const vcni_piece *piece, vcni_vec normal, double t) {
    return vcni_separation(move, piece, normal) + t * vcni_dot(normal, move->motion);
}

static bool stays_clear(const vcni_move *move, const vcni_piece *piece, vcni_vec normal, double t) {
    return vcni_size(normal) > 0 && height_over(move, piece, normal, t) >= -slack_of(move, piece, normal, t);
}

static bool slides_on(const footing_walk *search, const vcni_piece *piece, vcni_vec normal) {
    const vcni_move *move = search->move;
    if (!stays_clear(move, piece, normal, 0) || !stays_clear(move, piece, normal, 1))
        return false;
    double slack = slack_of(move, piece, normal, search->footing->t);
    return height_over(move, piece, normal, 0) <= slack &&
           vcni_convex_distance(&search->walk.move->shape, &piece->convex, 2 * slack).distance <= 2 * slack;
}

static void add_normal(vcni_footing *footing, vcni_vec normal) {
    for (size_t i = 0; i < footing->count && i < VCNI_MAX_FOOTINGS; i++)
        if (vcni_dot(footing->normals[i], normal) > SAME_NORMAL)
            return;
    if (footing->count < VCNI_MAX_FOOTINGS)
        footing->normals[footing->count] = normal;
    footing->count++;
}

static void meet_footing(vcni_piece_walk *walk, const vcni_piece *piece) {
    const footing_walk *search = (const footing_walk *)walk;
    int side_count = piece->convex.core == VCNI_CORE_TRIANGLE ? 1 : 2;
    for (size_t face = 0; face < vcni_face_count(piece); face++) {
        vcni_vec normal = vcni_face_normal(piece, face);
        for (int side = 0; side < side_count; side++, normal = vcni_times(normal, -1))
            if (slides_on(search, piece, normal))
                add_normal(search->footing, normal);
    }
}

static void find_footing(vcni_footing *footing, const vcni_move *move, float t) {
    vcni_move standing = {.shape = move->shape, .magnitude = move->magnitude + move->speed * t};
    // A slanted face's tolerance is up to 1.8 times that of the shape, and a footing may be two of them away.
    standing.skin = 2 * VCNI_CONTACT_SHARE * standing.magnitude;
    standing.shape.origin = vcni_add(move->shape.origin, vcni_times(move->motion, t));
    footing->t = t;
    footing->count = 0;
    footing_walk search = {{&standing, 1, meet_footing}, move, footing};
    vcni_walk_pieces(footing->targets, &search.walk);
}

// The common case, which needs no search.
static bool pierces_triangle(const vcni_move *move, const vcni_piece *piece, double t) {
    if (move->shape.core != VCNI_CORE_POINT || piece->convex.core != VCNI_CORE_TRIANGLE)
        return false;
    const vcni_vec *corners = piece->convex.vectors;
    for (int i = 0; i < 3; i++) {
        vcni_vec aside = vcni_unit(vcni_cross(vcni_sub(corners[(i + 1) % 3], corners[i]), move->motion));
        if (stays_clear(move, piece, aside, t) || stays_clear(move, piece, vcni_times(aside, -1), t))
            return false;
    }
    return true;
}

bool vcni_grazes(vcni_footing *footing, const vcni_move *move, const vcni_piece *piece, double t) {
    if (pierces_triangle(move, piece, t))
        return false;
    if (footing->t != (float)t)
        find_footing(footing, move, (float)t);
    size_t count = footing->count <= VCNI_MAX_FOOTINGS ? footing->count : 0;
    for (size_t i = 0; i < count; i++) {
        bool is_free = stays_clear(move, piece, footing->normals[i], t);
        for (size_t j = 0; j < count; j++)
            is_free = is_free && vcni_dot(footing->normals[i], footing->normals[j]) > OPPOSED;
        if (is_free)
            return true;
    }
    return false;
}
