// The work on one hull or one pair of polytopes, with vectors across their corners, facets and edges.
#ifndef VICINAL_COLLISION_MANIFOLD_KERNELS_POLYTOPES_H
#define VICINAL_COLLISION_MANIFOLD_KERNELS_POLYTOPES_H

#include "base/simd/simd.h"
#include "collision/shape/polytope.h"

// Its point p is at `origin + p[0] * axes[0] + p[1] * axes[1] + p[2] * axes[2]`. The axes may scale, shear
// and mirror. The pair's lengths are scaled to be about 1 at most.
typedef struct vcni_placed_polytope {
    const vcni_polytope *polytope;
    float axes[3][3], origin[3];
} vcni_placed_polytope;

typedef struct vcni_sat_axis {
    float normal[3];    // Of length 1, from the first to the second.
    float separation;   // Along the normal, measured on the corners. Negative for an overlap.
    float points[2][3]; // Of each polytope, on the facet, edge or corner that gave the axis.
} vcni_sat_axis;

// The separating axis test, for polytopes that overlap or touch: the shortest way out, to within `tolerance`.
// Within that, a facet of the second comes before one of the first, and that before two edges. Returns false
// if `float` cannot vouch for the result, or the polytopes are too large for it to be quick.
bool VCNI_KERNEL(separate_polytopes)(const vcni_placed_polytope *first, const vcni_placed_polytope *second,
                                     float tolerance, vcni_sat_axis *axis);

// Among the faces at `point`, which lies on the surface to within rounding, the one that faces `normal` most.
// Both are in the polytope's own space, where the normal may have any length but 0.
const vcni_face *VCNI_KERNEL(face_towards)(const vcni_polytope *polytope, const float normal[3],
                                           const float point[3]);

#endif
