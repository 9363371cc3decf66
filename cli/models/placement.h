// Where a part puts its mesh in the scene.
#ifndef CLI_MODELS_PLACEMENT_H
#define CLI_MODELS_PLACEMENT_H

#include <stdbool.h>

/// Takes a point p of a mesh to `rows * (p, 1)`. It may scale, shear and mirror.
typedef struct placement {
    double rows[3][4];
} placement;

extern const placement IN_PLACE;

void place_point(const placement *where, const double point[3], double placed[3]);

/// First `inner`, then `outer`.
placement place_within(const placement *outer, const placement *inner);

/// For blending. `sum` starts as all zeros.
void add_weighted_placement(placement *sum, double weight, const placement *added);

bool is_in_place(const placement *where);
bool is_mirrored(const placement *where);

/// No length is scaled by less than this.
double least_stretch(const placement *where);

/// The way back, for a placement that does not flatten.
void unplace_point(const placement *where, const double placed[3], double point[3]);

#endif
