// The vector code that finds the children that may touch, as a table for each instruction set. All sets find
// the same ones in the same order.
#ifndef VICINAL_COLLISION_COMPOUND_KERNELS_H
#define VICINAL_COLLISION_COMPOUND_KERNELS_H

#include "base/simd/dispatch.h"
#include "collision/compound/compound.h"

// Takes a box from one shape's space into another's, and widens it.
typedef struct vcni_box_map {
    vcn_transform transform;
    float padding[3];
} vcni_box_map;

typedef struct vcni_child_search {
    // Gets a child of the first compound, or VCN_NO_ID if there is only one, and the children of the second
    // that its box reaches. All calls about one child of the first come in a row.
    void (*found)(struct vcni_child_search *search, uint32_t first, const uint32_t *seconds, size_t count);
} vcni_child_search;

typedef struct vcni_compound_kernels {
    // `box` is in the space that `map` leads from.
    void (*find_children)(const vcn_box *box, const vcni_box_map *map, const vcn_compound *compound,
                          vcni_child_search *search);

    // The first map leads from the first compound to the second, and the other back.
    void (*find_child_pairs)(const vcn_compound *first, const vcn_compound *second,
                             const vcni_box_map maps[2], vcni_child_search *search);
} vcni_compound_kernels;

VCNI_DECLARE_KERNELS(vcni_compound_kernels, compound_kernels);

#endif
