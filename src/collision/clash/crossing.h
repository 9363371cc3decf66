// Whether two open surfaces pass through each other. They do where, going round a line on which they meet,
// one comes to each of them twice in turn.
#ifndef VICINAL_COLLISION_CLASH_CROSSING_H
#define VICINAL_COLLISION_CLASH_CROSSING_H

#include "collision/clash/part.h"

// Exactly.
bool vcni_surfaces_cross(vcni_part parts[2]);

#endif
