// Contact manifolds: the few points that stand for all that two shapes share along one normal, in the form
// that a solver needs. A scene keeps them from frame to frame; the calls here make them for two shapes alone.
#ifndef VICINAL_COLLISION_MANIFOLD_H
#define VICINAL_COLLISION_MANIFOLD_H

#include <vicinal/collision_shape.h>

/// The most manifolds of one pair. Where a shape meets a mesh along more normals, the deepest are kept.
#define VCN_MAX_MANIFOLDS 16

#ifdef __cplusplus
extern "C" {
#endif

typedef struct vcn_manifold_point {
    float point[3];   ///< On the surface of a. That of b is at `point - depth * normal`.
    float depth;      ///< Negative across a gap within the margin.
    uint32_t feature; ///< The same while the same parts of the shapes touch.
    float carried[3]; ///< The caller's, for impulses: kept while the point lasts, and zero in a new one.
} vcn_manifold_point;

/// Two convex shapes have one. A shape and a mesh have one for each distinct normal, and two meshes none.
typedef struct vcn_manifold {
    uint32_t a, b;        ///< In a scene the ids, with a < b.
    float normal[3];      ///< Of length 1, from a to b.
    uint32_t point_count; ///< 1 to 4. The other points are all zeros.
    vcn_manifold_point points[4];
    uint32_t children[2];  ///< Of a and of b; VCN_NO_ID for a shape that has none.
    uint32_t triangles[2]; ///< Of a and of b, under the deepest point; VCN_NO_ID for a shape that is no mesh.
    uint32_t reserved[2];
} vcn_manifold;

typedef struct vcn_manifolds {
    vcn_manifold *items;
    size_t count;
} vcn_manifolds;

#ifdef __cplusplus
}
#endif

#endif
