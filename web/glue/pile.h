// The scene of the Physics view: shapes of each convex kind above a basin of terrain.
#ifndef WEB_PILE_H
#define WEB_PILE_H

#include "solver/solver.h"

enum { TERRAIN_ID = 0, BASIN_RADIUS = 6 };

/// The terrain, and `count` bodies that are about to fall on it. The same count gives the same pile.
simulation create_pile(uint32_t count);

/// With the mesh painter. The body `picked` stands out.
void paint_pile(const simulation *sim, uint32_t picked);

#endif
