// What the tests of manifolds share: getting them in each way, and the rules that every one keeps.
#ifndef TESTS_SUPPORT_COLLISION_MANIFOLD_CHECK_H
#define TESTS_SUPPORT_COLLISION_MANIFOLD_CHECK_H

#include <vicinal/collision_scene.h>

#include "support/collision/gap_oracle.h"

typedef struct manifold_list {
    vcn_manifold items[VCN_MAX_MANIFOLDS];
    size_t count;
} manifold_list;

/// With no cache. Checks the form of each manifold.
manifold_list manifolds_of(const vcn_shape *a, const vcn_shape *b, float margin);

/// Checks that a scene of the two gives the same bytes on every instruction set.
void require_same_in_scenes(const vcn_shape *a, const vcn_shape *b, float margin,
                            const manifold_list *expected);

/// A unit normal, one to four points within the margin with distinct features, and zeros after them.
void require_well_formed(const vcn_manifold *manifold, float margin);

bool are_same_manifolds(const manifold_list *list, const vcn_manifold *items, size_t count);
double deepest_of(const vcn_manifold *manifold);

/// On a for side 0, and on b for side 1.
vcni_vec point_on(const vcn_manifold *manifold, size_t point, int side);

/// The greatest width, radius included.
double body_size(const convex_body *body);

/// What a few roundings to `float` do to its coordinates.
double body_rounding(const convex_body *body);

/// A rounded shape's points may lie off its surface by their depth, and a hull's by the thickness of a face.
void require_on_surface(const vcn_shape *placed, const vcn_manifold *manifold, int side, double slack);

void shift_shape(vcn_shape *placed, vcni_vec step);

/// Applies `outer` after the shape's own transform.
void transform_shape(vcn_shape *placed, const vcn_transform *outer);

/// A turn by about `angle` around a random axis.
vcn_transform draw_tilt(double angle, rng *random);

/// Adds the two triangles of a quadrilateral, with corners of their own.
void add_loose_quad(shape *made, vcni_vec a, vcni_vec b, vcni_vec c, vcni_vec d);

/// A line of (x, y) points, drawn out along z from -`reach` to `reach` in steps of 1. Its front is on its
/// left.
shape extrude_profile(const double (*points)[2], size_t count, int reach);

/// In y = 0 and facing up, with `cells` squares on each side, from (x, z) on.
void add_level_grid(shape *made, double x, double z, double cell, int cells);

#endif
