// The vector code that checks and bounds many shapes at once, as a table for each instruction set.
#ifndef VICINAL_COLLISION_SHAPE_KERNELS_H
#define VICINAL_COLLISION_SHAPE_KERNELS_H

#include "base/simd/dispatch.h"
#include "collision/shape/packed.h"

typedef struct vcni_shape_kernels {
    // Whether `vcni_shape_check` accepts all the shapes. If so they are in `packed`, unless that is NULL.
    bool (*check_and_pack)(const vcn_shape *shapes, size_t count, vcni_packed_shape *packed);

    // The same for checked shapes with new transforms. Each pointer is to a `vcni_packed_shape`.
    bool (*check_moves)(const void *const *shapes, const vcn_transform *transforms, size_t count);

    // Boxes around checked shapes, which overlap if the shapes are within `margin` of each other. A box
    // depends on nothing but its shape and the margin.
    void (*bound)(void *const *shapes, size_t count, float margin, vcn_box *const *boxes);
} vcni_shape_kernels;

VCNI_DECLARE_KERNELS(vcni_shape_kernels, shape_kernels);

#endif
