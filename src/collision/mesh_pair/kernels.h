// The walks of two meshes' trees, compiled once for each instruction set, and what they start from.
#ifndef VICINAL_COLLISION_MESH_PAIR_KERNELS_H
#define VICINAL_COLLISION_MESH_PAIR_KERNELS_H

#include "base/simd/dispatch.h"
#include "collision/mesh_pair/mesh_pair.h"

// More than all the roundings of 2^-24 in a bound, as a share of the magnitudes that went into it.
#define VCNI_PAIR_SLACK 0x1p-20F

// More than the errors of underflow. Its square is still a normal number.
#define VCNI_PAIR_TINY 0x1p-50F

// The normals of the faces of the first mesh's boxes, then of the second's.
enum { VCNI_PAIR_AXES = 6 };

// One mesh in the working space: the world less the first mesh's origin, times a power of two. A box enters
// as the sum and the difference of its corners, since halving a tiny number would round it.
typedef struct vcni_pair_side {
    const vcn_shape *shape;
    const vcn_mesh *mesh;
    float columns[3][3]; // Half of where each of the mesh's axes goes.
    float origin[3];
    float lengths[3];                 // Of the columns.
    float shadows[VCNI_PAIR_AXES][3]; // Along each axis, the length of each column.

    // How far rounding may move a point: by each unit of a box's coordinates, and besides.
    float slack_per_unit[3], slack;

    // Times the sum of the squared gaps along this mesh's three axes, at most the squared distance. 1 unless
    // the mesh is sheared.
    float squareness;
} vcni_pair_side;

typedef struct vcni_pair_frame {
    vcni_pair_side sides[2];
    float axes[VCNI_PAIR_AXES][3];
    float center[3]; // The first mesh's origin, scaled.
    float scale; // Brings all coordinates below 2^27, where the fourth power of a length does not overflow.
} vcni_pair_frame;

// All need meshes with triangles. `last_id` may be NULL.
typedef struct vcni_mesh_pair_kernels {
    void (*walk_pair)(const vcni_pair_frame *frame, const uint32_t *last_id, vcni_pair_walk *walk);
    void (*walk_nearest_first)(const vcni_pair_frame *frame, vcni_pair_walk *walk);
    void (*walk_self)(const vcni_pair_frame *frame, vcni_pair_walk *walk); // Both sides are one shape.
} vcni_mesh_pair_kernels;

VCNI_DECLARE_KERNELS(vcni_mesh_pair_kernels, mesh_pair_kernels);

#endif
