// FCL's distance between two of the shapes that the arm and its workcell are made of.
#ifndef TESTS_EXAMPLES_PEERS_FCL_DISTANCE_H
#define TESTS_EXAMPLES_PEERS_FCL_DISTANCE_H

#include <vicinal/collision_shape.h>

#ifdef __cplusplus
extern "C" {
#endif

/// 0 if they collide. Neither is scaled, and a capsule lies along its own y.
double fcl_distance(const vcn_shape *a, const vcn_shape *b);

#ifdef __cplusplus
}
#endif

#endif
