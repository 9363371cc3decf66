// Checks a caller's shape, and finds its box and its placed triangles.
#ifndef VICINAL_COLLISION_SHAPE_SHAPE_H
#define VICINAL_COLLISION_SHAPE_SHAPE_H

#include <vicinal/collision_shape.h>

#include "bvh/inputs.h"
#include "collision/shape/kind.h"
#include "geometry/transform.h"
#include "mesh/mesh.h"

// On a fault, `*fault` ends a sentence about the shape. `shape` may be NULL, which is one.
vcn_status vcni_shape_check(const vcn_shape *shape, const char **fault);

// The part of that check that is about the transform. NULL if it passes.
const char *vcni_transform_fault(const vcn_transform *transform, bool must_be_even);

// Checks all of a batch of pairs but its shapes: the batch, the counts, the arrays and the filters.
vcn_status vcni_check_pair_arrays(const vcni_inputs *queries, const vcn_shape *targets, size_t target_count,
                                  const vcn_batch *batch, vcn_error *error);

// The rest take shapes that passed the check.

// The triangles of a mesh, or of a heightfield or a chain, which begin with a mesh and share one pointer.
static inline const vcn_mesh *vcni_shape_surface(const vcn_shape *shape) {
    return shape->kind == VCN_SHAPE_MESH ? shape->mesh : (const vcn_mesh *)shape->heightfield;
}

// Also holds a mesh's vertices as placed and rounded.
vcn_box vcni_shape_bounds(const vcn_shape *shape);

// Before its transform, and without its radius.
vcn_box vcni_shape_local_bounds(const vcn_shape *shape);

// Times the transform's scale.
double vcni_shape_radius(const vcn_shape *shape);

// A triangle of a mesh as placed and rounded: what two meshes are tested on. The corners keep their order.
static inline vcni_triangle vcni_place_triangle(const vcn_transform *transform,
                                                const vcni_triangle *triangle) {
    vcni_triangle placed;
    for (int corner = 0; corner < 3; corner++)
        vcni_vec_store(placed.corners[corner],
                       vcni_transform_point(transform, vcni_vec_of(triangle->corners[corner])));
    return placed;
}

#endif
