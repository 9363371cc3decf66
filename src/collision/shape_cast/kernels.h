// The vector code of shape casts, as a table for each instruction set.
#ifndef VICINAL_COLLISION_SHAPE_CAST_KERNELS_H
#define VICINAL_COLLISION_SHAPE_CAST_KERNELS_H

#include "base/simd/dispatch.h"
#include "mesh/mesh.h"

// A rounded, slanted box that goes along a line through a mesh. All is in the mesh's space times `scale`,
// which keeps coordinates below 2^27. The sizes cover the roundings of the start and of the box itself.
typedef struct vcni_path_search {
    float scale;
    float start[3];
    float direction[3]; // Of length 1, or zero.
    float length;       // `meet` may lower it.

    float half_edges[3][3]; // The longest first.
    bool is_capsule;        // The other two are zero.
    float radius;
    float half_size[3]; // Along the axes, radius included.

    // Gets once each triangle that is touched within the length, and a few others.
    void (*meet)(struct vcni_path_search *search, const vcni_triangle_leaf *leaf, unsigned lane);
} vcni_path_search;

typedef struct vcni_shape_cast_kernels {
    void (*search_path)(const vcn_mesh *mesh, vcni_path_search *search); // The mesh must not be empty.
} vcni_shape_cast_kernels;

VCNI_DECLARE_KERNELS(vcni_shape_cast_kernels, shape_cast_kernels);

#endif
