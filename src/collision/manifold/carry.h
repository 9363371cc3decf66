// What a manifold keeps from frame to frame. Between tests its points are carried along with the shapes, as
// in Jolt's body-pair cache; after a test, the new points take over the values of those that they continue.
#ifndef VICINAL_COLLISION_MANIFOLD_CARRY_H
#define VICINAL_COLLISION_MANIFOLD_CARRY_H

#include "collision/manifold/collide.h"
#include "collision/manifold/motion.h"

// Moves the points with a and updates their depths. The normal turns with the larger shape. For a pair that
// has slack left after these motions.
VCNI_ALWAYS_INLINE void vcni_carry_manifold(vcn_manifold *manifold, const vcni_motion *a,
                                            const vcni_motion *b) {
    float normal[4] = {manifold->normal[0], manifold->normal[1], manifold->normal[2], 0};
    vcni_add_spin((a->radius <= b->radius ? b : a)->spin, normal, normal, normal);
    // One step of Newton's method is enough for a length so near to 1.
    float scale = 1.5F - 0.5F * (normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
    for (int i = 0; i < 4; i++)
        normal[i] = normal[i] * scale + 0;
    memcpy(manifold->normal, normal, sizeof manifold->normal);

    // A point and its depth are one vector, whose change is affine in the point.
    float rates[4][4], drift[4];
    vcni_displacement(b, a->center, drift);
    for (int i = 0; i < 4; i++) {
        for (int axis = 0; axis < 3; axis++)
            rates[axis][i] = (a->spin[axis][i] - b->spin[axis][i]) * normal[i];
        rates[3][i] = (a->shift[i] - drift[i]) * normal[i];
    }
    vcni_motion whole = *a;
    for (int axis = 0; axis < 3; axis++)
        whole.spin[axis][3] = rates[axis][0] + rates[axis][1] + rates[axis][2];
    whole.shift[3] = rates[3][0] + rates[3][1] + rates[3][2];
    for (uint32_t k = 0; k < manifold->point_count; k++) {
        float point[4], change[4];
        memcpy(point, &manifold->points[k], sizeof point);
        vcni_displacement(&whole, point, change);
        for (int i = 0; i < 4; i++)
            point[i] += change[i];
        memcpy(&manifold->points[k], point, sizeof point);
    }
}

// A manifold with zeros for its carried values. `triangles` are those of a and of b.
void vcni_fill_manifold(vcn_manifold *manifold, uint32_t a, uint32_t b, const vcni_fresh_manifold *fresh,
                        const uint32_t triangles[2]);

// The triangle under the deepest point.
uint32_t vcni_deepest_triangle(const vcni_ground_manifold *ground);

// Two shapes as they are now, and how they moved since they had their old manifolds.
typedef struct vcni_moved_pair {
    const vcni_packed_shape *shapes[2];
    const vcni_motion *motions[2];
} vcni_moved_pair;

// Gives each new point the feature and the carried values of the old point that it continues, if any. No old
// point is continued twice.
void vcni_match_manifolds(vcn_manifold *manifolds, size_t count, const vcn_manifold *old, size_t old_count,
                          const vcni_moved_pair *pair);

#endif
