// A ray against the eight boxes of a node and the eight triangles of a leaf, in `float`. Both tests may pass
// what the ray narrowly misses, but never fail what it touches.
//
// Distances here run along the ray's main axis, so that they are as long as coordinates whatever the length
// of the direction. VCN_MAX_COORDINATE then keeps every product finite.
#ifndef VICINAL_MESH_KERNELS_RAY_H
#define VICINAL_MESH_KERNELS_RAY_H

#include "mesh/kernels/leaf.h"
#include "mesh/ray_search.h"

// A ray that is flatter on some axis is tilted to this, which moves it by less than the margin.
static const float STEEPEST = 0x1p60F;

// Far wider than the few roundings of 2^-24 in a distance.
static const float STRETCH = 1 + 0x1p-19F;
enum { STRETCH_ULPS = 16 };

enum { RAY_STACK_SIZE = (VCNI_LANES - 1) * VCNI_MAX_HEIGHT + VCNI_LANES };

typedef struct ray_estimator {
    // A plane at p is crossed at p * slope + offset.
    float slopes[3], near_offsets[3], far_offsets[3];
    float floor, ceiling;
    float speed;           // The distance for a t of 1.
    uint8_t near_sides[3]; // Offsets into a node, in vectors.
    uint8_t axes[3];       // The main one last.
    float origin[3];       // In that order.
    float shears[2];
} ray_estimator;

// A `max_t` of -1 gives a negative ceiling.
VCNI_ALWAYS_INLINE float ceiling_of(float max_t, float speed) {
    return vcni_min((max_t + FLT_MIN) * speed * STRETCH + copysignf(FLT_MIN, max_t), 0x1p100F);
}

// How much boxes are widened, to cover the tilt and whatever underflows.
VCNI_ALWAYS_INLINE float tilt_margin(float extent, const float origin[3]) {
    return (extent + fabsf(origin[0]) + fabsf(origin[1]) + fabsf(origin[2])) * (4 / STEEPEST) + FLT_MIN;
}

// `extent` is the largest magnitude of a coordinate in the tree. Returns false if the direction is zero.
VCNI_ALWAYS_INLINE bool prepare_ray(float extent, const vcni_ray_search *search, ray_estimator *ray) {
    const float *origin = search->ray->origin;
    const float *direction = search->ray->direction;
    float sizes[3] = {fabsf(direction[0]), fabsf(direction[1]), fabsf(direction[2])};
    ray->speed = vcni_max(vcni_max(sizes[0], sizes[1]), sizes[2]);
    float least_margin = tilt_margin(extent, origin);
    for (int axis = 0; axis < 3; axis++) {
        float steepness = vcni_min(ray->speed / sizes[axis], STEEPEST);
        float margin = (fabsf(origin[axis]) * 0x1p-21F + least_margin) * steepness;
        ray->slopes[axis] = copysignf(steepness, direction[axis]);
        ray->near_offsets[axis] = -origin[axis] * ray->slopes[axis] - margin;
        ray->far_offsets[axis] = -origin[axis] * ray->slopes[axis] + margin;
        ray->near_sides[axis] = (uint8_t)(3 * (vcni_float_bits(direction[axis]) >> 31));
    }
    // With the usual `min_t` of 0, a product of -FLT_MIN would be subnormal, which takes a hundred cycles.
    float min_t = vcni_max(search->ray->min_t - FLT_MIN, 0);
    ray->floor = vcni_max(min_t * ray->speed * (2 - STRETCH) - FLT_MIN, 0);
    ray->ceiling = ceiling_of(search->max_t, ray->speed);

    // Which axis is the main one cannot be guessed, so it selects by arithmetic.
    unsigned main_axis = (unsigned)(sizes[0] < ray->speed) << (sizes[1] < ray->speed);
    for (unsigned i = 0; i < 3; i++) {
        // The constant lists the axes 1, 2, 0, 1, 2 in two bits each.
        ray->axes[i] = 0x249 >> 2 * (main_axis + i) & 3;
        ray->origin[i] = origin[ray->axes[i]];
    }
    for (int i = 0; i < 2; i++)
        ray->shears[i] = -direction[ray->axes[i]] / direction[main_axis];
    return ray->speed > 0;
}

// `*enter` is never negative.
VCNI_ALWAYS_INLINE m8 within_slabs(const f8 near[3], const f8 far[3], f8 floor, f8 ceiling, f8 *enter) {
    *enter = f8_rough_max(f8_rough_max(near[0], near[1]), f8_rough_max(near[2], floor));
    f8 leave = f8_rough_min(f8_rough_min(far[0], far[1]), f8_rough_min(far[2], ceiling));
    return i8_less(i8_bits(*enter), i8_add(i8_bits(leave), i8_set(STRETCH_ULPS)));
}

VCNI_ALWAYS_INLINE m8 crossed_boxes(const vcni_node *node, const ray_estimator *ray, f8 *enter) {
    f8 near[3];
    f8 far[3];
    for (size_t axis = 0; axis < 3; axis++) {
        const float *sides = (const float *)node + axis * VCNI_LANES;
        size_t near_side = (size_t)ray->near_sides[axis] * VCNI_LANES;
        f8 slope = f8_set(ray->slopes[axis]);
        near[axis] = f8_rough_mul_add(f8_load(sides + near_side), slope, f8_set(ray->near_offsets[axis]));
        far[axis] = f8_rough_mul_add(f8_load(sides + 3 * VCNI_LANES - near_side), slope,
                                     f8_set(ray->far_offsets[axis]));
    }
    return within_slabs(near, far, f8_set(ray->floor), f8_set(ray->ceiling), enter);
}

VCNI_ALWAYS_INLINE f8 least_of(const f8 values[3]) {
    return f8_min(f8_min(values[0], values[1]), values[2]);
}

VCNI_ALWAYS_INLINE f8 greatest_of(const f8 values[3]) {
    return f8_max(f8_max(values[0], values[1]), values[2]);
}

VCNI_ALWAYS_INLINE m8 agree_in_sign(const f8 values[3], f8 slack) {
    return f8_at_most(f8_min(greatest_of(values), f8_sub(f8_set(0), least_of(values))), slack);
}

// Shears the corners so that the ray is the z axis (Woop, Benthin and Wald, 2013), and asks whether the
// triangle comes within the rounding errors of it. Ignores the ray's range.
VCNI_ALWAYS_INLINE unsigned crossed_triangles(const vcni_triangle_leaf *leaf, const ray_estimator *ray) {
    f8 x[3];
    f8 y[3];
    f8 depths[3];
    for (int corner = 0; corner < 3; corner++) {
        f8 offsets[3];
        for (int i = 0; i < 3; i++)
            offsets[i] = f8_sub(f8_load(leaf->corners[corner][ray->axes[i]]), f8_set(ray->origin[i]));
        x[corner] = f8_rough_mul_add(offsets[2], f8_set(ray->shears[0]), offsets[0]);
        y[corner] = f8_rough_mul_add(offsets[2], f8_set(ray->shears[1]), offsets[1]);
        depths[corner] = f8_abs(offsets[2]);
    }
    f8 areas[3];
    for (int corner = 0; corner < 3; corner++)
        areas[corner] =
            f8_sub(f8_mul(x[corner], y[(corner + 1) % 3]), f8_mul(y[corner], x[(corner + 1) % 3]));

    f8 zero = f8_set(0);
    f8 width = f8_max(f8_max(greatest_of(x), greatest_of(y)), f8_sub(zero, f8_min(least_of(x), least_of(y))));
    f8 gap = f8_max(f8_max(least_of(x), least_of(y)), f8_sub(zero, f8_min(greatest_of(x), greatest_of(y))));
    f8 slack = f8_rough_mul_add(f8_add(width, greatest_of(depths)), f8_set(0x1p-19F), f8_set(FLT_MIN));
    f8 area_slack = f8_rough_mul_add(slack, f8_add(width, slack), f8_set(FLT_MIN));
    return m8_bits(
        m8_and(m8_and(agree_in_sign(areas, area_slack), f8_at_most(gap, slack)), used_lanes(leaf)));
}

#endif
