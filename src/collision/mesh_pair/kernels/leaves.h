// Lower bounds on the distances between the triangles of two leaves, as placed and rounded.
#ifndef VICINAL_COLLISION_MESH_PAIR_KERNELS_LEAVES_H
#define VICINAL_COLLISION_MESH_PAIR_KERNELS_LEAVES_H

#include "collision/mesh_pair/kernels/boxes.h"
#include "mesh/kernels/leaf.h"

typedef struct placed_leaf {
    vcni_triangle_leaf world;
    v8 corners[3], min, max; // Scaled, but not moved: that would round them.
    uint32_t ref;
    unsigned lanes;
} placed_leaf;

VCNI_ALWAYS_INLINE f8 lowest_of(f8 a, f8 b, f8 c) {
    return f8_min(f8_min(a, b), c);
}

VCNI_ALWAYS_INLINE f8 highest_of(f8 a, f8 b, f8 c) {
    return f8_max(f8_max(a, b), c);
}

// Rounds as `vcni_place_triangle` does, in a loop that compilers turn into vector code.
static inline void place_corners(const vcn_transform *transform, const float (*restrict from)[VCNI_LANES],
                                 float (*restrict to)[VCNI_LANES]) {
    vcn_transform copy = *transform;
    for (int lane = 0; lane < VCNI_LANES; lane++) {
        float point[3];
        vcni_vec_store(point,
                       vcni_transform_point(&copy, (vcni_vec){from[0][lane], from[1][lane], from[2][lane]}));
        to[0][lane] = point[0];
        to[1][lane] = point[1];
        to[2][lane] = point[2];
    }
}

static inline void place_leaf(placed_leaf *placed, const vcn_shape *shape, uint32_t ref, float scale) {
    vcni_triangle_leaf scratch;
    const vcni_triangle_leaf *leaf = vcni_mesh_leaf(vcni_shape_surface(shape), ref, &scratch);
    const vcni_triangle_leaf *world = &placed->world;
    v8 *c = placed->corners;
    for (int corner = 0; corner < 3; corner++) {
        place_corners(&shape->transform, leaf->corners[corner], placed->world.corners[corner]);
        c[corner] = v8_times(v8_load(world->corners[corner]), f8_set(scale));
    }
    placed->min = (v8){lowest_of(c[0].x, c[1].x, c[2].x), lowest_of(c[0].y, c[1].y, c[2].y),
                       lowest_of(c[0].z, c[1].z, c[2].z)};
    placed->max = (v8){highest_of(c[0].x, c[1].x, c[2].x), highest_of(c[0].y, c[1].y, c[2].y),
                       highest_of(c[0].z, c[1].z, c[2].z)};
    memcpy(placed->world.triangles, leaf->triangles, sizeof leaf->triangles);
    placed->ref = ref;
    placed->lanes = m8_bits(used_lanes(leaf));
}

VCNI_ALWAYS_INLINE v8 spread_lane(const v8 *points, unsigned lane) {
    return (v8){f8_set(lane_of(&points->x, lane)), f8_set(lane_of(&points->y, lane)),
                f8_set(lane_of(&points->z, lane))};
}

typedef struct shadow {
    f8 low, high;
} shadow;

VCNI_ALWAYS_INLINE shadow shadow_of(const v8 corners[3], v8 direction) {
    f8 along[3] = {v8_rough_dot(corners[0], direction), v8_rough_dot(corners[1], direction),
                   v8_rough_dot(corners[2], direction)};
    return (shadow){lowest_of(along[0], along[1], along[2]), highest_of(along[0], along[1], along[2])};
}

VCNI_ALWAYS_INLINE f8 gap_along(const v8 a[3], const v8 b[3], v8 direction) {
    shadow of_a = shadow_of(a, direction);
    shadow of_b = shadow_of(b, direction);
    return f8_div(f8_max(f8_sub(of_a.low, of_b.high), f8_sub(of_b.low, of_a.high)), safe_length(direction));
}

VCNI_ALWAYS_INLINE v8 normal_of(const v8 corners[3]) {
    return v8_cross(v8_sub(corners[1], corners[0]), v8_sub(corners[2], corners[0]));
}

VCNI_ALWAYS_INLINE v8 sum_of(const v8 corners[3]) {
    return v8_add(v8_add(corners[0], corners[1]), corners[2]);
}

// Between the box of one triangle of `a` and those of all of `b`, along the axis that parts them most.
VCNI_ALWAYS_INLINE f8 triangle_box_bounds(const placed_leaf *a, unsigned lane, const placed_leaf *b) {
    return f8_max(v8_highest(v8_sub(spread_lane(&a->min, lane), b->max)),
                  v8_highest(v8_sub(b->min, spread_lane(&a->max, lane))));
}

// Between the triangles themselves: along both normals, and the line between their centres.
VCNI_ALWAYS_INLINE f8 triangle_bounds(const placed_leaf *a, unsigned lane, const placed_leaf *b) {
    v8 origin = spread_lane(&a->corners[0], lane);
    v8 one[3];
    v8 others[3];
    for (int corner = 0; corner < 3; corner++) {
        one[corner] = v8_sub(spread_lane(&a->corners[corner], lane), origin);
        others[corner] = v8_sub(b->corners[corner], origin);
    }
    f8 bounds = highest_of(gap_along(one, others, normal_of(one)), gap_along(one, others, normal_of(others)),
                           gap_along(one, others, v8_sub(sum_of(others), sum_of(one))));
    v8 span = v8_add(v8_sub(spread_lane(&a->max, lane), spread_lane(&a->min, lane)),
                     v8_add(v8_abs(others[0]), v8_sub(b->max, b->min)));
    return f8_rough_mul_add(f8_add(f8_add(span.x, span.y), span.z), f8_set(-VCNI_PAIR_SLACK), bounds);
}

// Between the triangles and a box of the mesh `box_side`: along their normals, and outwards from their edges.
static inline f8 triangle_to_box_bounds(const vcni_pair_frame *frame, const placed_leaf *leaf,
                                        float leaf_slack, int box_side, const part *box) {
    v8 corners[3];
    for (int corner = 0; corner < 3; corner++)
        corners[corner] = v8_sub(v8_sub(leaf->corners[corner], v8_set(frame->center)), v8_set(box->center));
    v8 normal = rough_unit(normal_of(corners));
    f8 bounds = f8_set(-FLT_MAX);
    for (int i = 0; i < 4; i++) {
        v8 direction =
            i == 3 ? normal : rough_unit(v8_cross(normal, v8_sub(corners[(i + 1) % 3], corners[i])));
        shadow along = shadow_of(corners, direction);
        f8 gap = f8_max(along.low, f8_sub(f8_set(0), along.high));
        bounds =
            f8_max(bounds, f8_sub(gap, box_shadow(&frame->sides[box_side], v8_set(box->size), direction)));
    }
    return f8_sub(bounds, f8_set(leaf_slack + box->slack));
}

// Sets the lanes of each leaf that come within `reach` of the other, judging along one direction.
VCNI_ALWAYS_INLINE void find_facing_lanes(const placed_leaf leaves[2], const part *a, const part *b,
                                          float reach, unsigned lanes[2]) {
    v8 between = v8_sub(v8_set(b->center), v8_set(a->center));
    v8 direction = rough_unit(between);
    v8 origin = spread_lane(&leaves[0].corners[0], 0);
    v8 corners[2][3];
    for (int corner = 0; corner < 3; corner++) {
        corners[0][corner] = v8_sub(leaves[0].corners[corner], origin);
        corners[1][corner] = v8_sub(leaves[1].corners[corner], origin);
    }
    f8 fronts[2] = {shadow_of(corners[0], direction).high, shadow_of(corners[1], direction).low};
    f8 limit = f8_set(reach + a->slack + b->slack);
    lanes[0] &= m8_bits(f8_at_most(f8_sub(f8_set(f8_lowest(fronts[1])), fronts[0]), limit));
    lanes[1] &= m8_bits(f8_at_most(f8_sub(fronts[1], f8_set(f8_highest(fronts[0]))), limit));
}

#endif
