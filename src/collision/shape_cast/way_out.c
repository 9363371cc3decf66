// A narrow shape that is sunk deep into a floor leaves each piece soonest sideways, but only to cross a seam.
// Such a way is known by where it leads, and is replaced by one through a face.
#include "collision/shape_cast/way_out.h"

#include "collision/shape_cast/walk.h"

// The cosine from which two directions are along the same line.
static const double PARALLEL = 0.999;

// Each try walks the targets, so a hull's many faces cannot all have one.
enum { MAX_TRIES = 6 };

typedef struct trial {
    vcni_piece_walk walk; // With the shape at the end of the way.
    const vcni_move *start;
    double start_depth; // In the deepest piece.
    vcn_side skip_side;
    bool is_futile;
} trial;

static bool is_through_face(const vcni_piece *piece, vcni_vec normal) {
    return fabs(vcni_dot(normal, piece->front)) >= PARALLEL;
}

// Across a seam the shape goes deeper into a piece, and along one it stays about as deep in a piece's rim.
static void compare_depths(vcni_piece_walk *walk, const vcni_piece *piece) {
    trial *self = (trial *)walk;
    vcni_approach after;
    if (self->is_futile || !vcni_approach_start(walk->move, piece, &after))
        return;
    double gap = after.distance + 2 * vcni_tolerance(walk->move, piece, after.normal);
    if (gap >= 0 || vcni_is_skipped(walk->move, piece, &after, self->skip_side))
        return;
    self->is_futile = (-gap > self->start_depth / 2 && !is_through_face(piece, after.normal)) ||
                      gap < vcni_convex_gap(&self->start->shape, &piece->convex, 0).distance;
}

static bool is_futile(const vcni_move *move, const vcni_targets *targets, double start_depth,
                      vcni_way_out way) {
    vcni_move moved = {.shape = move->shape, .magnitude = move->magnitude + way.depth};
    moved.shape.origin = vcni_add(moved.shape.origin, vcni_times(way.normal, way.depth));
    trial attempt = {{&moved, 0, compare_depths}, move, start_depth, targets->filter->skip_side, false};
    vcni_walk_pieces(targets, &attempt.walk);
    return attempt.is_futile;
}

// Along `normal` or against it, whichever is shorter.
static vcni_way_out way_along(const vcni_move *move, const vcni_piece *piece, vcni_vec normal) {
    vcni_vec back = vcni_times(normal, -1);
    double depths[2] = {-vcni_separation(move, piece, normal), -vcni_separation(move, piece, back)};
    return depths[1] < depths[0] ? (vcni_way_out){back, depths[1]} : (vcni_way_out){normal, depths[0]};
}

// The shortest way through a face, along no line that was tried. Its depth is INFINITY if there is none.
static vcni_way_out next_way(const vcni_move *move, const vcni_piece *piece, const vcni_vec *tried,
                             int count) {
    vcni_way_out best = {.depth = INFINITY};
    for (size_t face = 0; face < vcni_face_count(piece); face++) {
        vcni_vec normal = vcni_face_normal(piece, face);
        bool is_new = vcni_size(normal) > 0;
        for (int i = 0; i < count; i++)
            is_new = is_new && fabs(vcni_dot(normal, tried[i])) < PARALLEL;
        vcni_way_out way = is_new ? way_along(move, piece, normal) : best;
        // A way that is longer than the shape leaves by some far end of the piece.
        if (way.depth < best.depth && way.depth <= vcni_convex_width(&move->shape, way.normal))
            best = way;
    }
    return best;
}

vcni_way_out vcni_find_way_out(const vcni_move *move, const vcni_targets *targets, const vcni_piece *piece,
                               vcni_way_out shortest) {
    // Rounding may have made the deepest piece one whose rim is just beside the deepest point.
    vcni_approach face = vcni_nearest_face(move, piece, shortest.normal);
    if (vcni_size(face.normal) > 0 &&
        -face.separation <= shortest.depth + vcni_tolerance(move, piece, face.normal))
        shortest = (vcni_way_out){face.normal, -face.separation};
    // While the cores are apart, the deepest piece holds the nearest point of the whole surface.
    if (!vcni_are_cores_touching(move, piece, -shortest.depth, shortest.normal))
        return shortest;
    if (vcni_size(piece->front) > 0) {
        bool is_sideways = !is_through_face(piece, shortest.normal);
        return is_sideways && is_futile(move, targets, shortest.depth, shortest)
                   ? way_along(move, piece, piece->front)
                   : shortest;
    }
    if (piece->convex.core != VCNI_CORE_BOX && piece->convex.core != VCNI_CORE_HULL)
        return shortest;
    vcni_vec tried[MAX_TRIES];
    vcni_way_out way = shortest;
    for (int count = 0; count < MAX_TRIES && way.depth < INFINITY; count++) {
        if (!is_futile(move, targets, shortest.depth, way))
            return way;
        tried[count] = way.normal;
        way = next_way(move, piece, tried, count + 1);
    }
    return shortest;
}
