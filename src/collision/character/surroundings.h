// The convex pieces around a character: which of them it touches, and how far it can go among them.
//
// Places are offsets from where the shape began its move. Each answer depends on the place alone, and not on
// the order of the pieces or on what was asked before, so a move gives the same bytes everywhere.
#ifndef VICINAL_COLLISION_CHARACTER_SURROUNDINGS_H
#define VICINAL_COLLISION_CHARACTER_SURROUNDINGS_H

#include "collision/shape_cast/walk.h"

enum { VCNI_MAX_NEAR_PIECES = 64, VCNI_MAX_TOUCHES = 8 };

// The gap to one piece.
typedef struct vcni_touch {
    vcni_vec normal, point; // From the piece to the shape; on the piece.
    double gap;
    uint32_t id, triangle;
} vcni_touch;

// The pieces within the skin, nearest first, without those that lie behind the plane of a nearer one. So the
// seams of a floor or wall give no normals of their own.
typedef struct vcni_touches {
    size_t count;
    vcni_touch items[VCNI_MAX_TOUCHES];
    vcni_convex pieces[VCNI_MAX_TOUCHES];
} vcni_touches;

typedef struct vcni_near_piece {
    vcni_piece piece;

    // The gap at a place is at least its product with `normal`, plus `offset`.
    vcni_vec normal;
    double offset;

    bool is_measured;
    vcni_vec measured_at;
    vcni_touch touch;
} vcni_near_piece;

typedef struct vcni_surroundings {
    const vcni_targets *targets;
    vcni_convex shape;
    double magnitude;
    double skin, tolerance; // A gap within the tolerance of the skin is a touch.
    double size;            // Half the shape's width, or its height if that is less.
    vcni_vec heading;       // The motion of the whole move.
    uint32_t ignored_id;    // VCN_NO_ID for none.

    // Unless there are too many, `pieces` holds all that matters to places within `reach` of `center`.
    vcni_vec center;
    double reach;
    size_t count;
    vcni_near_piece pieces[VCNI_MAX_NEAR_PIECES];
} vcni_surroundings;

// Makes sure that places within `reach` of `place` are served without a search of the scene, if it can.
void vcni_gather_pieces(vcni_surroundings *around, vcni_vec place, double reach);

void vcni_find_touches(vcni_surroundings *around, vcni_vec place, vcni_touches *touches);

// The gap between the shape and one piece. Of one above two skins, perhaps only a bound above that.
double vcni_gap_at(const vcni_surroundings *around, vcni_vec place, const vcni_convex *piece);

typedef struct vcni_advance {
    vcni_vec from, motion;
    const vcni_touches *touches; // Optional: those at `from`. What lies behind their planes is passed.
    bool passes_overlaps;        // What the shape overlaps at `from` does not stop it.
} vcni_advance;

// The share of the motion that is free. If it is below 1, `stop` is the piece that the skin meets there.
double vcni_free_share(vcni_surroundings *around, const vcni_advance *advance, vcni_touch *stop);

// Whether a ball meets no piece. It lies within two skins of the shape at `place`.
bool vcni_is_ball_clear(vcni_surroundings *around, vcni_vec place, vcni_vec center, double radius);

#endif
