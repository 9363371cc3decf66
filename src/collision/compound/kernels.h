// The vector code that finds the children that may touch, as a table for each instruction set. All sets find
// the same ones in the same order.
#ifndef VICINAL_COLLISION_COMPOUND_KERNELS_H
#define VICINAL_COLLISION_COMPOUND_KERNELS_H

#include "base/simd/dispatch.h"
#include "collision/compound/near.h"

// One of the two shapes of a search.
typedef struct vcni_search_side {
    const vcn_compound *compound; // NULL for a plain shape, which only the first may be.
    const vcni_child *children;   // A plain shape is its own.
    vcn_transform to_common;      // Into a space in which all lies within 1 of the origin,
    float stretch;                // and the most that this does to a radius.
} vcni_search_side;

typedef struct vcni_near_query {
    vcni_search_side sides[2];
    vcn_transform to_second; // From the first's space into the second's,
    float padding[3];        // where each box is widened by this.
    float reach;             // In the common space.
} vcni_near_query;

typedef struct vcni_compound_kernels {
    // A plain shape has the number 0.
    void (*find_near_children)(const vcni_near_query *query, vcni_near_children *receiver);
} vcni_compound_kernels;

VCNI_DECLARE_KERNELS(vcni_compound_kernels, compound_kernels);

#endif
