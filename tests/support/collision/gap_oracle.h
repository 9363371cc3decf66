// The signed distance of two shapes by brute force: the best of the axes that any two features give.
#ifndef TESTS_SUPPORT_COLLISION_GAP_ORACLE_H
#define TESTS_SUPPORT_COLLISION_GAP_ORACLE_H

#include <vicinal/collision_shape.h>

#include "geometry/vector.h"
#include "support/collision/placed.h"

enum { BODY_MAX_CORNERS = 40 };

/// A convex shape or one triangle, in its place.
typedef struct convex_body {
    vcni_vec corners[BODY_MAX_CORNERS];
    uint8_t edges[3 * BODY_MAX_CORNERS][2];
    size_t corner_count, edge_count;
    double radius;
} convex_body;

/// Replaces a hull with one that has few enough corners for a body.
vcn_shape with_small_hull(vcn_shape placed, shape_store *store, rng *random);

/// The triangles of a mesh, or else 1.
size_t body_count(const vcn_shape *placed);
convex_body body_of(const vcn_shape *placed, size_t index);
convex_body point_body(vcni_vec point);

/// How far `a` lies beyond `b` along a normal of length 1.
double separation_along(const convex_body *a, const convex_body *b, vcni_vec normal);

/// Minus the depth if they overlap.
double signed_distance(const convex_body *a, const convex_body *b);

#endif
