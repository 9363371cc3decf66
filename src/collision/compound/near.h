// Finds the pairs of children, one of each of two shapes, that may lie within a reach of each other.
#ifndef VICINAL_COLLISION_COMPOUND_NEAR_H
#define VICINAL_COLLISION_COMPOUND_NEAR_H

#include "collision/compound/compound.h"

typedef struct vcni_near_children {
    // The number for a shape that is no compound means nothing. Returns false to end the search.
    bool (*found)(struct vcni_near_children *receiver, uint32_t first, uint32_t second);
} vcni_near_children;

// `second` is a compound, and `first` is no plane. `simd` comes from `vcn_simd_choose`.
void vcni_find_near_children(const vcni_packed_shape *first, const vcni_packed_shape *second, double reach,
                             vcn_simd simd, vcni_near_children *receiver);

#endif
