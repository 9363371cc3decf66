// Random shapes of every kind that a query may get, and the small meshes that cases are made of.
#ifndef TESTS_SUPPORT_COLLISION_ASSORTED_H
#define TESTS_SUPPORT_COLLISION_ASSORTED_H

#include <vicinal/vicinal.h>

#include "support/collision/placed.h"

enum { ASSORTMENT_SIZE = 64 };

/// Owns what the shapes point to. Start from `{0}`.
typedef struct assortment {
    shape_store store;
    vcn_compound *compounds[ASSORTMENT_SIZE];
    vcn_heightfield *heightfields[ASSORTMENT_SIZE];
    size_t compound_count, heightfield_count;
} assortment;

void assortment_free(assortment *owner);

/// A convex shape, mesh, heightfield or compound, a few units wide, placed by `draw_transform`.
vcn_shape draw_assorted(assortment *owner, transform_kind placing, double reach, rng *random);

/// A closed mesh of a box along the axes, each of whose faces has `cells` by `cells` squares.
vcn_shape mesh_box(assortment *owner, const float half_size[3], int cells, const float center[3]);

/// Adds a rectangle of `cells` by `cells` squares, which faces along `u` x `v`.
void add_sheet(shape *made, const double corner[3], const double u[3], const double v[3], int cells);

/// Frees `made`.
vcn_shape mesh_of(assortment *owner, shape *made);

/// A square at y = 0 that faces up.
vcn_shape mesh_floor(assortment *owner, double half_size, int cells);

vcn_shape moved_by(vcn_shape placed, double x, double y, double z);

#endif
