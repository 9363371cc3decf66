// The way out for shapes that are not both convex: a short translation that parts them.
#ifndef VICINAL_COLLISION_PROXIMITY_PARTING_H
#define VICINAL_COLLISION_PROXIMITY_PARTING_H

#include "collision/proximity/elements.h"

typedef struct vcni_parting_query {
    const vcn_shape *shape;
    const vcni_obstacles *obstacles;
    bool is_solid;    // Closed meshes count as solid.
    double clearance; // Above 0. Shallower overlaps count as touching.
} vcni_parting_query;

// Above the rounding of the smaller shape, and far above that of `double` in the larger.
static inline double vcni_clearance_for(const vcn_shape *a, const vcn_shape *b) {
    double one = vcni_rounding_of(a), other = vcni_rounding_of(b);
    double larger = vcni_greater(one, other);
    return vcni_lesser(one, other) + (larger < INFINITY ? 0x1p-16 * larger : 0);
}

typedef struct vcni_parting {
    vcni_vec clear; // Leaves about the clearance between the shapes, and never under a third of it.
    vcni_vec tight; // Leaves them touching.
} vcni_parting;

typedef enum vcni_parting_outcome {
    VCNI_PARTED,
    VCNI_TIGHT_FIT // They only touch, but on opposite sides, like a peg in its hole. Both moves are zero.
} vcni_parting_outcome;

// `deepest` is what `vcni_nearest_elements` gives. It is within the clearance, or one shape encloses the
// other.
vcni_parting_outcome vcni_find_parting(const vcni_parting_query *query, const vcni_element_pair *deepest,
                                       vcni_parting *parting);

// The pair that touches last on the way out, with the whole depth and the points from before the move.
vcni_element_pair vcni_way_out(const vcni_parting_query *query, const vcni_element_pair *deepest);

// As `vcn_shape_signed_distance`, with the arguments checked.
vcn_proximity vcni_signed_distance(const vcn_shape *shape, const vcn_shape *target, float max_distance);

#endif
