// A convex shape against its ground: the triangles and convex targets near it, taken as one surface.
//
// Each piece is first measured alone. That gives ghost normals at the seams between pieces, which two rules
// take out. A piece that lies beneath the plane of a deeper contact has no normal of its own; and a contact
// at a piece's rim counts only if no other piece there goes on along its normal. Pieces are joined by
// position, so unwelded meshes, T-junctions and separate shapes need nothing more.
#ifndef VICINAL_COLLISION_MANIFOLD_GROUND_H
#define VICINAL_COLLISION_MANIFOLD_GROUND_H

#include "collision/manifold/kernels.h"
#include "collision/targets.h"

// Pieces are worked on this many at a time, in the order of their targets and triangles, so no result depends
// on a mesh's tree.
enum { VCNI_GROUND_PIECES = 64 };

// The most targets of one ground.
enum { VCNI_GROUND_TARGETS = 128 };

// The cosine from which two normals make one manifold: about a degree.
#define VCNI_SAME_NORMAL 0.99985

typedef enum vcni_piece_state {
    VCNI_PIECE_UNJUDGED,
    VCNI_PIECE_REAL,   // Its normal is one of the surface,
    VCNI_PIECE_MENDED, // also after a seam's was replaced.
    VCNI_PIECE_SEAM,
    VCNI_PIECE_STATES = 3,

    // Flags.
    VCNI_PIECE_ON_FACE = 4, // Its normal is that of the triangle.
    VCNI_PIECE_TAKEN = 8    // It has had its turn to give a plane.
} vcni_piece_state;

// The plane of a contact that counts. The shape lies above it, but for its depth.
typedef struct vcni_ground_plane {
    vcni_ground_piece source;
    vcni_vec normal;
    double level;
} vcni_ground_plane;

typedef struct vcni_ground {
    // The caller sets these.
    const vcni_collider *collider;
    const vcni_packed_shape *shape;
    const vcni_packed_shape *const *targets;
    size_t target_count;
    const vcni_targets *filter;  // May be NULL.
    const uint32_t *first_parts; // Of the targets, as `vcni_part_of` takes them. Only `filter` needs them.
    void (*take)(struct vcni_ground *ground, const vcni_ground_manifold *manifold); // By target.

    vcni_convex convex; // The shape, with its origin at zero.
    vcni_vec position;
    float size;    // About half the width of the shape, or of its one mesh if that is smaller.
    double crack;  // Pieces this near are joined.
    float nearest; // A lower bound on the distance of all pieces, up to a little beyond the margin,
    float doubt;   // and what rounding may have done to that.
    bool is_size_own;
    bool has_all; // `pieces` holds every piece.
    size_t piece_count, plane_count;
    vcni_ground_piece pieces[VCNI_GROUND_PIECES + 8];
    vcni_ground_plane planes[VCN_MAX_MANIFOLDS];
} vcni_ground;

// ground.c: gives `take` the manifolds of the shape with each target.
void vcni_collide_with_ground(vcni_ground *ground);

static inline vcni_piece_state vcni_state_of(const vcni_ground_piece *piece) {
    return (vcni_piece_state)(piece->state & VCNI_PIECE_STATES);
}

static inline bool vcni_is_same_normal(vcni_vec normal, const float other[3]) {
    return vcni_dot(normal, vcni_vec_of(other)) >= VCNI_SAME_NORMAL;
}

// normals.c

// Gives each of `pieces` its turn to add a plane. Seams have one only if it `mends` them.
void vcni_choose_planes(vcni_ground *ground, bool mends);

// A plane along whose normal the shape gets free of the piece too, or NULL.
const vcni_ground_plane *vcni_plane_above(const vcni_ground *ground, const vcni_ground_piece *piece);

// Whether a seam is convex or reaches the shape's core.
bool vcni_needs_mending(const vcni_ground *ground, const vcni_ground_piece *piece);

// pieces.c

void vcni_ground_begin(vcni_ground *ground);

// Tries the kernels' shortcut for one mesh, after `vcni_ground_begin`.
bool vcni_take_shortcut(vcni_ground *ground, vcni_shortcut *found);

// Goes through the pieces whose boxes come within `reach` of the shape, or of `point` if that is given.
typedef struct vcni_piece_cursor {
    const vcni_vec *point;
    double reach;
    uint32_t target, next_triangle;
    size_t count, used;
    uint32_t ids[1024 + 8];
} vcni_piece_cursor;

void vcni_cursor_begin(vcni_piece_cursor *cursor, const vcni_vec *point, double reach);

// Sets the corners and ids of the next piece. Returns false at the end.
bool vcni_next_piece(const vcni_ground *ground, vcni_piece_cursor *cursor, vcni_ground_piece *piece);

// Replaces `pieces` with the next of those within the margin, measured. Returns whether more may follow.
bool vcni_load_pieces(vcni_ground *ground, vcni_piece_cursor *cursor);

vcni_convex vcni_convex_of_piece(const vcni_ground *ground, const vcni_ground_piece *piece);

// How far the piece reaches along a normal of length 1.
double vcni_piece_level(const vcni_ground *ground, const vcni_ground_piece *piece, vcni_vec normal);

// How low the shape reaches along it.
double vcni_shape_level(const vcni_ground *ground, vcni_vec normal);

// Whether the filter hides a triangle from a shape on the side to which `facing`, along its corners'
// counter-clockwise normal, points.
bool vcni_skips_side(const vcni_ground *ground, const vcni_ground_piece *piece, double facing);

// seams.c

// Tells whether the piece is real or a seam.
void vcni_judge_piece(vcni_ground *ground, vcni_ground_piece *piece);

// Gives a seam the shortest way out that is a normal of the surface.
void vcni_mend_seam(vcni_ground *ground, vcni_ground_piece *piece);

#endif
