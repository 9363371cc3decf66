// A convex shape that moves against one convex piece: a triangle, or a target that is no mesh.
#ifndef VICINAL_COLLISION_SHAPE_CAST_PIECE_H
#define VICINAL_COLLISION_SHAPE_CAST_PIECE_H

#include "collision/convex/convex.h"

// The share of the coordinates that counts as contact: a few roundings to `float`.
#define VCNI_CONTACT_SHARE 1e-6

typedef struct vcni_move {
    vcni_convex shape;
    vcni_vec motion;
    double speed, skin;
    double magnitude; // The largest coordinate of the shape and its skin at the start.
    double clearance; // The gap that the shape may keep while it slides: the skin, unless it starts nearer.
} vcni_move;

typedef struct vcni_piece {
    vcni_convex convex;
    uint32_t id, triangle;
    vcni_vec front;      // Of length 1 for a triangle with area, else zero.
    vcni_vec magnitudes; // On each axis, of the numbers that place it.
    vcni_vec plane;      // The normal of a plane in which it meets the shape throughout the move, else zero.
    bool is_one_sided;   // A segment of a chain, which has a `front` too.
} vcni_piece;

// What is known of the gap at one moment of the move.
typedef struct vcni_approach {
    double t;
    vcni_vec normal;   // The best separating direction so far; zero if there is none yet.
    double separation; // Along the normal, at the start of the move.
    double distance;   // INFINITY until it has been measured.
    vcni_vec point;    // On the piece.

    // Of a stop: the shape is too thin to go into the piece, and would only pass through it at `crossing_t`.
    bool is_crossing;
    double crossing_t;
} vcni_approach;

// The faces that may be part of a floor or wall. Opposite ones count once, but for a hull's.
size_t vcni_face_count(const vcni_piece *piece);

// Of length 1, in either direction. Zero for a face with no area.
vcni_vec vcni_face_normal(const vcni_piece *piece, size_t face);

// The gap along a direction of length 1, at the start. It is never above the true gap.
double vcni_separation(const vcni_move *move, const vcni_piece *piece, vcni_vec normal);

// The depth along `normal` that still counts as contact.
double vcni_tolerance(const vcni_move *move, const vcni_piece *piece, vcni_vec normal);

// Whether a gap along `normal` leaves the cores in contact or deeper, where their rims have no one normal.
bool vcni_are_cores_touching(const vcni_move *move, const vcni_piece *piece, double gap, vcni_vec normal);

// Along the side of a triangle that the shape starts on, or the face of a box that is nearest to `normal`.
// The normal is zero if the piece has no such face.
vcni_approach vcni_nearest_face(const vcni_move *move, const vcni_piece *piece, vcni_vec normal);

// Measures the distance only if the shape may start within its skin. Returns false if the piece neither is
// nearer than the skin nor can stop the move.
bool vcni_approach_start(const vcni_move *move, const vcni_piece *piece, vcni_approach *approach);

// Whether the piece stops a shape that does not start inside it, at a t up to `limit`. If so, takes
// `approach` from the start to the contact. The limit has no effect on the contact.
bool vcni_approach_stop(const vcni_move *move, const vcni_piece *piece, double limit,
                        vcni_approach *approach);

// Whether the approach is on the given side of a triangle.
bool vcni_is_skipped(const vcni_move *move, const vcni_piece *piece, const vcni_approach *approach,
                     vcn_side side);

#endif
