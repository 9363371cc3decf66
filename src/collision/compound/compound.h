// A compound: its children, none of them a compound, and a walk through those near a box or on its path.
//
// A child in its place is an ordinary shape, whose transform is the two combined and rounded to `float`.
// Every query gives what it would for those shapes, and the tree only proposes them.
#ifndef VICINAL_COLLISION_COMPOUND_COMPOUND_H
#define VICINAL_COLLISION_COMPOUND_COMPOUND_H

#include <vicinal/collision_compound.h>

#include "bvh/boxes/bvh.h"
#include "collision/shape/hull.h"
#include "collision/shape/packed.h"
#include "geometry/transform.h"

// A slanted box with rounded edges that holds a child. It is exact for a ball, a capsule and a box.
typedef struct vcni_sleeve {
    float center[3], radius;
    float half_edges[3][3];
} vcni_sleeve;

typedef struct vcni_child {
    vcni_packed_shape shape;
    vcni_sleeve sleeve;
    vcn_box box; // With room for the rounding of its placed transform.
    uint32_t first_part, source;
} vcni_child;

struct vcn_compound {
    vcni_memory memory;
    vcni_child *children;
    size_t child_count;
    uint32_t part_count;
    unsigned depth;
    vcn_bvh *tree; // The same on every machine, so the order of a walk may decide a result.

    vcni_polytope envelope; // Only its centre, half size and reach are set.
    double magnitude;       // No sum of the terms that place a point of a child is larger.
    bool has_radius;        // Some child has.
    bool is_all_convex;     // Then nothing in it can ever change.

    // Of the children's transforms: the lengths of their columns, and the least share that a volume has of
    // their product.
    double least_scale, most_scale, least_volume;
};

extern const vcni_kind_functions vcni_compound_functions;

static inline bool vcni_is_compound(vcn_shape_kind kind) {
    return vcni_form_of(kind) == VCNI_FORM_COMPOUND;
}

static inline const vcn_compound *vcni_packed_compound(const vcni_packed_shape *packed) {
    return vcni_packed_address(packed);
}

// The bounds of a hull or a compound, or else NULL.
static inline const vcni_polytope *vcni_envelope_of(const vcni_packed_shape *shape) {
    return shape->kind == VCN_SHAPE_HULL   ? &vcni_packed_hull(shape)->polytope
           : vcni_is_compound(shape->kind) ? &vcni_packed_compound(shape)->envelope
                                           : NULL;
}

// A child of a compound at `transform`. It has the bits that `vcn_transform_combine` gives.
static inline vcni_packed_shape vcni_place_child(const vcn_compound *compound, uint32_t child,
                                                 const vcn_transform *transform) {
    vcni_packed_shape placed = compound->children[child].shape;
    const vcn_transform inner = placed.transform;
    for (int row = 0; row < 3; row++) {
        const float *outer = transform->rows[row];
        // Adding -0 changes no number.
        const double shift[4] = {-0.0, -0.0, -0.0, outer[3]};
        for (int i = 0; i < 4; i++)
            placed.transform.rows[row][i] =
                (float)((double)outer[0] * inner.rows[0][i] + (double)outer[1] * inner.rows[1][i] +
                        (double)outer[2] * inner.rows[2][i] + shift[i]);
    }
    return placed;
}

// The same for a shape that is a compound.
static inline vcn_shape vcni_child_shape(const vcn_shape *compound, uint32_t child) {
    vcni_packed_shape placed = vcni_place_child(compound->compound, child, &compound->transform);
    return vcni_unpack_shape(&placed);
}

// What a result has as its `triangle`. `first_part` is that of a child, or VCN_NO_ID outside of a compound.
static inline uint32_t vcni_part_of(uint32_t first_part, uint32_t triangle) {
    return first_part == VCN_NO_ID ? triangle : first_part + (triangle == VCN_NO_ID ? 0 : triangle);
}

// How far rounding may take a point of a placed child from where the transforms would put it.
static inline double vcni_placing_error(const vcn_compound *compound, const vcn_transform *transform) {
    double stretch = 0;
    for (int axis = 0; axis < 3; axis++)
        stretch += vcni_size(vcni_transform_row(transform, axis));
    return 0x1p-23 * (vcni_size(vcni_transform_column(transform, 3)) + stretch * compound->magnitude) +
           4.0 * FLT_TRUE_MIN * (1 + stretch);
}

// At least the most by which a transform lengthens a vector, by Gershgorin's theorem.
static inline double vcni_greatest_stretch(const vcn_transform *transform) {
    double longest = 0, skew = 0;
    for (int axis = 0; axis < 3; axis++) {
        vcni_vec row = vcni_transform_row(transform, axis);
        longest = vcni_greater(vcni_dot(row, row), longest);
        skew += fabs(vcni_dot(row, vcni_transform_row(transform, (axis + 1) % 3)));
    }
    return sqrt(longest + skew);
}

// Sets the box and the sleeve from the shape. Returns a bound as `magnitude` is one.
double vcni_bound_child(vcni_child *child);

typedef struct vcni_child_walk {
    vcn_box_cast path; // In the world, perhaps with no direction. `min_t` is ignored.
    double reach;      // Around the box; it may be INFINITY if there is no direction.

    // Gets once each child whose box comes within the reach, and some others, roughly the first or nearest
    // first. It may lower `max_t` and `reach`, and a negative one ends the walk.
    void (*meet)(struct vcni_child_walk *walk, uint32_t child, const vcn_shape *placed);
} vcni_child_walk;

// walk.c
void vcni_walk_children(const vcn_shape *compound, vcni_child_walk *walk);

#endif
