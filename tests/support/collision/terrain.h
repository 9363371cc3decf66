// A heightfield with a plain model of it, and the mesh of the same triangles as its oracle.
#ifndef TESTS_SUPPORT_COLLISION_TERRAIN_H
#define TESTS_SUPPORT_COLLISION_TERRAIN_H

#include <vicinal/collision_heightfield.h>

#include "support/random.h"

typedef struct terrain {
    size_t columns, rows; ///< Of samples.
    float cell_size[2];
    double relief;  ///< About how far heights are from 0.
    float *heights; ///< Rounded, without the library.
    bool *holes;
    vcn_heightfield *field;

    vcn_mesh *mesh;    ///< Of the cells that are no holes.
    uint32_t *numbers; ///< The heightfield's, for each triangle of the mesh.
} terrain;

/// To 20 significant bits.
float rounded_height(float height);

/// Level, rolling, rough or terraced, with cells of about `scale`. The first and the last cell are never
/// holes, so the mesh has the same bounds.
terrain draw_terrain(size_t columns, size_t rows, double scale, vcn_simd simd, rng *random);

/// Changes the heights or the holes of a small region, which it returns. Heights may leave their old range.
vcn_heightfield_region edit_terrain(terrain *land, rng *random);

/// Makes `mesh` and `numbers` anew from the model.
void mesh_terrain(terrain *land);

void sample_position(const terrain *land, size_t column, size_t row, float position[3]);
void terrain_free(terrain *land);

#endif
