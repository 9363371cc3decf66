// The primitive references that the builders sort: centres for median splits, and boxes for the surface-area
// heuristic (SAH).
#ifndef VICINAL_BVH_PRIMITIVES_H
#define VICINAL_BVH_PRIMITIVES_H

#include "geometry/box.h"

// Stands for box number `index`, at half the size of a copy of it.
typedef struct vcni_build_point {
    float center[3];
    uint32_t index;
} vcni_build_point;

static inline vcni_build_point vcni_build_point_of(const vcn_box *box, uint32_t index) {
    return (vcni_build_point){{vcni_box_center(box, 0), vcni_box_center(box, 1), vcni_box_center(box, 2)},
                              index};
}

// Holds half of each coordinate, so that no sum or difference overflows, and the upper ones negated, so that
// a union is a minimum in every lane.
typedef struct vcni_build_box {
    float low[3], minus_high[3];
    uint32_t item, unused;
} vcni_build_box;

static inline vcni_build_box vcni_build_box_of(const vcn_box *box, uint32_t item) {
    vcni_build_box halved = {.item = item};
    for (int axis = 0; axis < 3; axis++) {
        halved.low[axis] = box->min[axis] * 0.5F;
        halved.minus_high[axis] = box->max[axis] * -0.5F;
    }
    return halved;
}

static inline float vcni_build_box_center(const vcni_build_box *box, int axis) {
    return box->low[axis] - box->minus_high[axis];
}

// Half of the edge.
static inline float vcni_build_box_edge(const vcni_build_box *box, int axis) {
    return -(box->low[axis] + box->minus_high[axis]);
}

// Edges count as longer by this share of the longest, so that boxes along a line still differ in area.
#define VCNI_EDGE_PADDING 0x1p-10F

#endif
