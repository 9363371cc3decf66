// The distance from a point to a mesh.
#ifndef VICINAL_MESH_QUERY_NEAREST_H
#define VICINAL_MESH_QUERY_NEAREST_H

#include "mesh/mesh.h"

// INFINITY for an empty mesh.
float vcni_mesh_distance(const vcn_mesh *mesh, const float point[3]);

// The same, but 0 for up to `least`, which takes less time to find.
float vcni_mesh_distance_beyond(const vcn_mesh *mesh, const float point[3], float least);

#endif
