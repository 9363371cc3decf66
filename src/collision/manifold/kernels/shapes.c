// Loads shapes into lanes, puts pairs in their frames, and finds their farthest points.
#include "collision/manifold/kernels/lanes.h"

#include "collision/shape/hull.h"

// What the few roundings of a coordinate add up to, as a share of it.
static const float ROUNDING = 0x1p-22F;

// A box whose axes are farther from square than this, or a disc that is less round, is left to `double`.
static const float MAX_SKEW = 0x1p-18F;

// The power of two that is at most `value`, within what can be inverted, and its inverse.
VCNI_ALWAYS_INLINE f8 power_below(f8 value, f8 *inverse) {
    i8 exponent = i8_and(i8_bits(f8_clamp(value, f8_set(0x1p-120F), f8_set(0x1p120F))), i8_set(0x7f800000));
    *inverse = f8_from_bits(i8_sub(i8_set(0x7f000000), exponent));
    return f8_from_bits(exponent);
}

// A transform's columns may be too long or too short to square.
VCNI_ALWAYS_INLINE f8 length_of(v8 column) {
    f8 inverse;
    f8 unit = power_below(v8_sum(v8_abs(column)), &inverse);
    column = v8_times(column, inverse);
    return f8_mul(f8_sqrt(v8_dot(column, column)), unit);
}

static void load_box(convex8 *box, const v8 columns[3], const f8 lengths[3], v8 half) {
    const f8 given[3] = {half.x, half.y, half.z};
    f8 halves[3];
    f8 skews[3];
    for (int axis = 0; axis < 3; axis++) {
        v8 column = columns[axis];
        box->vectors[axis] = (v8){f8_div(column.x, lengths[axis]), f8_div(column.y, lengths[axis]),
                                  f8_div(column.z, lengths[axis])};
        halves[axis] = f8_mul(given[axis], lengths[axis]);
    }
    for (int axis = 0; axis < 3; axis++)
        skews[axis] = f8_abs(v8_dot(box->vectors[(axis + 1) % 3], box->vectors[(axis + 2) % 3]));
    box->extent = v8_zero();
    for (int axis = 0; axis < 3; axis++) {
        int next = (axis + 1) % 3;
        int last = (axis + 2) % 3;
        f8 shear = f8_add(f8_mul(skews[last], halves[next]), f8_mul(skews[next], halves[last]));
        shear = f8_min(f8_scale(shear, 1 / ROUNDING), f8_scale(f8_max(halves[next], halves[last]), 32));
        box->extent = v8_along(box->extent, v8_abs(box->vectors[axis]), f8_add(halves[axis], shear));
    }
    box->half_size = (v8){halves[0], halves[1], halves[2]};
    box->size = v8_highest(box->half_size);
    box->misfits |= m8_bits(f8_less(f8_set(MAX_SKEW), v8_sum((v8){skews[0], skews[1], skews[2]})));
}

static void load_hull(convex8 *hull, const v8 columns[3], const f8 lengths[3],
                      const vcni_packed_shape *const shapes[8]) {
    const float *rows[8];
    for (unsigned lane = 0; lane < 8; lane++) {
        const vcn_hull *own = vcni_packed_hull(shapes[lane]);
        hull->polytopes[lane] = &own->polytope;
        hull->misfits |= (unsigned)!own->polytope.corner_lanes << lane;
        rows[lane] = (const float *)&own->bounds;
    }
    f8 bounds[6];
    f8_load_columns(rows, bounds);
    hull->extent = v8_zero();
    for (int axis = 0; axis < 3; axis++) {
        hull->vectors[axis] = columns[axis];
        hull->extent =
            v8_along(hull->extent, v8_abs(columns[axis]), f8_max(f8_negate(bounds[axis]), bounds[axis + 3]));
        f8 half = f8_scale(f8_sub(bounds[axis + 3], bounds[axis]), 0.5F);
        hull->size = f8_max(hull->size, f8_mul(half, lengths[axis]));
    }
}

void VCNI_KERNEL(load_convex)(const vcni_packed_shape *const shapes[8], convex8 *convex) {
    static const vcni_core CORES[] = {
        [VCN_SHAPE_BALL] = VCNI_CORE_POINT,      [VCN_SHAPE_CAPSULE] = VCNI_CORE_SEGMENT,
        [VCN_SHAPE_BOX] = VCNI_CORE_BOX,         [VCN_SHAPE_HULL] = VCNI_CORE_HULL,
        [VCN_SHAPE_CYLINDER] = VCNI_CORE_CURVED, [VCN_SHAPE_CONE] = VCNI_CORE_CURVED};
    f8 numbers[16];
    load_packed_numbers(shapes, numbers);
    v8 columns[3];
    f8 lengths[3];
    for (int axis = 0; axis < 3; axis++) {
        columns[axis] = (v8){numbers[axis], numbers[axis + 4], numbers[axis + 8]};
        lengths[axis] = length_of(columns[axis]);
    }
    convex->core = CORES[shapes[0]->kind];
    convex->misfits = 0;
    convex->origin = (v8){numbers[3], numbers[7], numbers[11]};
    convex->radius = f8_mul(
        numbers[15], f8_clamp(lengths[2], f8_min(lengths[0], lengths[1]), f8_max(lengths[0], lengths[1])));
    convex->size = f8_set(0);
    convex->extent = v8_zero();
    v8 half = {numbers[12], numbers[13], numbers[14]};
    if (convex->core == VCNI_CORE_SEGMENT) {
        convex->vectors[0] = v8_combine(columns, half);
        const v8 sizes[3] = {v8_abs(columns[0]), v8_abs(columns[1]), v8_abs(columns[2])};
        convex->extent = v8_combine(sizes, v8_abs(half));
        convex->size = v8_highest(v8_abs(convex->vectors[0]));
    } else if (convex->core == VCNI_CORE_BOX) {
        load_box(convex, columns, lengths, half);
    } else if (convex->core == VCNI_CORE_HULL) {
        load_hull(convex, columns, lengths, shapes);
    } else if (convex->core == VCNI_CORE_CURVED) {
        load_box(convex, columns, lengths, half);
        convex->top = shapes[0]->kind == VCN_SHAPE_CYLINDER ? 1.0F : 0.0F;
        half = convex->half_size;
        convex->misfits |= m8_bits(f8_less(f8_scale(half.x, MAX_SKEW), f8_abs(f8_sub(half.x, half.z))));
    }
    convex->size = f8_add(convex->size, convex->radius);
    convex->extent = v8_add(convex->extent, (v8){convex->radius, convex->radius, convex->radius});
}

VCNI_ALWAYS_INLINE void move_to_frame(convex8 *convex, v8 origin, f8 scale) {
    convex->origin = v8_times(v8_sub(convex->origin, origin), scale);
    convex->radius = f8_mul(convex->radius, scale);
    if (convex->core == VCNI_CORE_BOX || convex->core == VCNI_CORE_CURVED)
        convex->half_size = v8_times(convex->half_size, scale);
    else if (convex->core != VCNI_CORE_POINT)
        for (int i = 0; i < (convex->core == VCNI_CORE_SEGMENT ? 1 : 3); i++)
            convex->vectors[i] = v8_times(convex->vectors[i], scale);
}

void VCNI_KERNEL(frame_pair)(pair8 *pair, float margin) {
    convex8 *first = &pair->first;
    convex8 *second = &pair->second;
    v8 extent = v8_add(v8_add(first->extent, second->extent), v8_abs(v8_sub(first->origin, second->origin)));
    f8 whole = v8_sum(extent);
    first->misfits |= second->misfits | m8_bits(f8_less(whole, f8_set(0x1p-90F)));
    pair->unit = power_below(whole, &pair->scale);
    pair->origin = v8_select(f8_less(second->size, first->size), second->origin, first->origin);
    pair->size = f8_mul(f8_min(first->size, second->size), pair->scale);
    pair->error = v8_times(extent, f8_scale(pair->scale, ROUNDING));
    pair->doubt = f8_scale(v8_sum(pair->error), 4);
    move_to_frame(first, pair->origin, pair->scale);
    move_to_frame(second, pair->origin, pair->scale);
    // No distance in the frame is as large as the cap.
    pair->reach =
        f8_add(f8_min(f8_scale(pair->scale, margin), f8_set(8)), f8_add(first->radius, second->radius));
}

static v8 support_of_hull(const convex8 *hull, v8 direction, unsigned lanes) {
    v8 local = v8_project(hull->vectors, direction);
    f8 corners[8];
    for (int lane = 0; lane < 8; lane++)
        corners[lane] = f8_set(0);
    while (lanes) {
        unsigned lane = take_lane(&lanes);
        const vcni_polytope *polytope = hull->polytopes[lane];
        float towards[3];
        v8_lane(&local, lane, towards);
        const float *corner =
            polytope->corner_lanes
                ? farthest_corner(polytope, v8_set(towards))
                : polytope->corners[vcni_hull_farthest(vcni_hull_of(polytope), vcni_vec_of(towards))];
        memcpy(&corners[lane], corner, sizeof(float[3]));
    }
    f8_transpose(corners);
    return v8_combine(hull->vectors, (v8){corners[0], corners[1], corners[2]});
}

v8 VCNI_KERNEL(support)(const convex8 *convex, v8 direction, unsigned lanes) {
    const v8 *vectors = convex->vectors;
    if (convex->core == VCNI_CORE_POINT)
        return convex->origin;
    if (convex->core == VCNI_CORE_SEGMENT)
        return v8_along(convex->origin, vectors[0], f8_side(v8_dot(vectors[0], direction)));
    if (convex->core == VCNI_CORE_HULL)
        return v8_add(convex->origin, support_of_hull(convex, direction, lanes));
    if (convex->core == VCNI_CORE_CURVED)
        return VCNI_KERNEL(support_of_curved)(convex, direction);
    v8 along = v8_project(vectors, direction);
    if (convex->core == VCNI_CORE_TRIANGLE)
        return v8_select(f8_less(f8_max(along.x, along.y), along.z), vectors[2],
                         v8_select(f8_less(along.x, along.y), vectors[1], vectors[0]));
    v8 half = convex->half_size;
    return v8_add(convex->origin,
                  v8_combine(vectors, (v8){f8_mul(half.x, f8_side(along.x)), f8_mul(half.y, f8_side(along.y)),
                                           f8_mul(half.z, f8_side(along.z))}));
}
