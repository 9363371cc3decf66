// Chooses the normals of a shape on its ground, deepest first. Each gives a plane, and a piece beneath one
// has no normal of its own.
#include "collision/manifold/ground.h"

// A convex target that lies lower than this share of the shape's size, and the margin, is no part of a floor.
static const double MAX_STEP = 0x1p-5;

// Whether moving out along the plane's normal frees the shape from the piece too.
static bool is_beneath(const vcni_ground *ground, const vcni_ground_plane *plane,
                       const vcni_ground_piece *piece) {
    double crack = ground->crack + piece->doubt + plane->source.doubt;
    double height = vcni_piece_level(ground, piece, plane->normal) - plane->level;
    if (height > crack)
        return false;
    if (piece->triangle == VCN_NO_ID && height < -(MAX_STEP * ground->size + ground->collider->margin))
        return false;
    bool is_mended = vcni_state_of(piece) == VCNI_PIECE_MENDED;
    // A mended contact may be less deep than its plane, and then a deeper one has to take its place.
    if (is_mended && vcni_is_same_normal(plane->normal, piece->normal))
        return plane->source.distance <= piece->distance + crack;
    return plane->source.distance <= (is_mended ? piece->seam_distance : piece->distance) + crack ||
           vcni_is_same_normal(plane->normal, piece->face);
}

// One of another normal comes first, as it takes that of the piece away.
const vcni_ground_plane *vcni_plane_above(const vcni_ground *ground, const vcni_ground_piece *piece) {
    const vcni_ground_plane *best = NULL;
    double best_match = -INFINITY;
    for (const vcni_ground_plane *plane = ground->planes; plane < ground->planes + ground->plane_count;
         plane++) {
        if (!is_beneath(ground, plane, piece))
            continue;
        double match = vcni_greater(vcni_dot(plane->normal, vcni_vec_of(piece->normal)),
                                    vcni_dot(plane->normal, vcni_vec_of(piece->face)));
        best = match > best_match ? plane : best;
        best_match = vcni_greater(match, best_match);
    }
    return best;
}

// A wall between two tiles may come before the floor above it, which then replaces it.
static void add_plane(vcni_ground *ground, const vcni_ground_piece *piece) {
    vcni_ground_plane added = {*piece, vcni_vec_of(piece->normal), 0};
    added.level = vcni_piece_level(ground, piece, added.normal);
    size_t kept = 0;
    for (size_t i = 0; i < ground->plane_count; i++) {
        const vcni_ground_plane *plane = &ground->planes[i];
        if ((vcni_state_of(&plane->source) != VCNI_PIECE_MENDED &&
             vcni_is_same_normal(added.normal, plane->source.normal)) ||
            !is_beneath(ground, &added, &plane->source))
            ground->planes[kept++] = *plane;
    }
    if (kept < VCN_MAX_MANIFOLDS)
        ground->planes[kept++] = added;
    ground->plane_count = kept;
}

bool vcni_needs_mending(const vcni_ground *ground, const vcni_ground_piece *piece) {
    return piece->triangle == VCN_NO_ID || piece->distance + ground->convex.radius <= ground->crack;
}

// Real pieces take their turns from the deepest on. Then come the mended seams from the least deep on, since
// the way out of one may be far longer than one that frees it too.
static vcni_ground_piece *next_turn(vcni_ground *ground, bool mends) {
    vcni_ground_piece *deepest = NULL;
    vcni_ground_piece *seam = NULL;
    for (vcni_ground_piece *piece = ground->pieces; piece < ground->pieces + ground->piece_count; piece++) {
        vcni_piece_state state = vcni_state_of(piece);
        bool is_seam = state >= VCNI_PIECE_MENDED;
        if (piece->state & VCNI_PIECE_TAKEN ||
            (is_seam && (!mends || (state == VCNI_PIECE_SEAM && !vcni_needs_mending(ground, piece)))) ||
            (!is_seam && deepest && piece->distance >= deepest->distance) || vcni_plane_above(ground, piece))
            continue;
        if (!is_seam)
            deepest = piece;
        else if (!seam || (vcni_state_of(seam) == VCNI_PIECE_MENDED &&
                           (state == VCNI_PIECE_SEAM || piece->distance > seam->distance)))
            seam = piece;
    }
    return deepest ? deepest : seam;
}

void vcni_choose_planes(vcni_ground *ground, bool mends) {
    for (vcni_ground_piece *piece; (piece = next_turn(ground, mends)) != NULL;) {
        if (vcni_state_of(piece) == VCNI_PIECE_SEAM) {
            vcni_mend_seam(ground, piece);
            continue;
        }
        if (vcni_state_of(piece) == VCNI_PIECE_UNJUDGED)
            vcni_judge_piece(ground, piece);
        if (vcni_state_of(piece) != VCNI_PIECE_SEAM) {
            piece->state |= VCNI_PIECE_TAKEN;
            add_plane(ground, piece);
        }
    }
}
