// Two balls, which need no frame and no search. Those of extreme sizes, or near the margin, go the general
// way.
#include "collision/manifold/kernels/lanes.h"

// Squares within these neither overflow nor lose digits.
static const float LEAST_SQUARE = 0x1p-100F, MOST_SQUARE = 0x1p100F;

typedef struct ball8 {
    v8 center;
    f8 radius;
    m8 is_ordinary;
} ball8;

// What a manifold of one point starts with: the normal, the count, the point and its depth.
typedef struct touch8 {
    f8 rows[8]; // By lane.
    f8 slack;
    unsigned within, sure;
} touch8;

VCNI_ALWAYS_INLINE m8 is_in_range(f8 square) {
    return m8_and(f8_less(f8_set(LEAST_SQUARE), square), f8_less(square, f8_set(MOST_SQUARE)));
}

VCNI_ALWAYS_INLINE ball8 load_balls(const float *transforms[8], const float radii[8]) {
    f8 numbers[12];
    f8_load_columns(transforms, numbers);
    for (int lane = 0; lane < 8; lane++)
        transforms[lane] += 6;
    f8_load_columns(transforms, numbers + 6);
    f8 squares[3];
    for (int axis = 0; axis < 3; axis++) {
        v8 column = {numbers[axis], numbers[axis + 4], numbers[axis + 8]};
        squares[axis] = v8_dot(column, column);
    }
    f8 square = f8_clamp(squares[2], f8_min(squares[0], squares[1]), f8_max(squares[0], squares[1]));
    return (ball8){
        {numbers[3], numbers[7], numbers[11]}, f8_mul(f8_load(radii), f8_sqrt(square)), is_in_range(square)};
}

VCNI_ALWAYS_INLINE void touch_balls(ball8 first, ball8 second, float margin, touch8 *touch) {
    v8 way = v8_sub(second.center, first.center);
    f8 square = v8_dot(way, way);
    f8 distance = f8_sqrt(square);
    f8 radii = f8_add(first.radius, second.radius);
    f8 size = f8_min(first.radius, second.radius);
    f8 depth = f8_sub(radii, distance);
    f8 doubt = f8_scale(f8_add(distance, radii), 0x1p-20F);
    f8 room = f8_sub(f8_abs(f8_add(depth, f8_set(margin))), doubt);
    m8 is_within = f8_at_most(f8_set(-margin), depth);
    m8 is_accurate = f8_at_most(f8_select(is_within, doubt, f8_set(0)), f8_scale(size, 0x1p-12F));
    touch->within = m8_bits(is_within);
    touch->sure = m8_bits(m8_and(m8_and(m8_and(first.is_ordinary, second.is_ordinary), is_in_range(square)),
                                 m8_and(f8_less(f8_set(0), room), is_accurate)));
    touch->slack = f8_select(is_within, f8_min(room, f8_scale(size, VCNI_CARRY_SHARE)), room);
    v8 normal =
        v8_add((v8){f8_div(way.x, distance), f8_div(way.y, distance), f8_div(way.z, distance)}, v8_zero());
    v8 point = v8_add(v8_along(first.center, normal, first.radius), v8_zero());
    const f8 rows[8] = {normal.x, normal.y, normal.z, f8_from_bits(i8_set(1)),
                        point.x,  point.y,  point.z,  depth};
    memcpy(touch->rows, rows, sizeof rows);
    f8_transpose(touch->rows);
}

VCNI_ALWAYS_INLINE ball8 load_packed_balls(const vcni_packed_shape *const shapes[8]) {
    const float *transforms[8];
    float radii[8];
    for (int lane = 0; lane < 8; lane++) {
        transforms[lane] = (const float *)&shapes[lane]->transform;
        radii[lane] = shapes[lane]->radius;
    }
    return load_balls(transforms, radii);
}

unsigned VCNI_KERNEL(collide_balls)(const vcni_collider *collider, const vcni_lane_pairs *pairs) {
    touch8 touch;
    touch_balls(load_packed_balls(pairs->firsts), load_packed_balls(pairs->seconds), collider->margin,
                &touch);
    for (unsigned lane = 0; lane < pairs->count; lane++) {
        vcni_collision *result = pairs->results[lane];
        for (size_t i = 0; i < 3; i++)
            f8_store((float *)&result->manifold + 8 * i, i ? f8_set(0) : touch.rows[lane]);
        result->slack = f8_lane(&touch.slack, lane);
        result->is_within = touch.within >> lane & 1;
    }
    return first_lanes(pairs->count) & ~touch.sure;
}

VCNI_ALWAYS_INLINE ball8 load_public_balls(const vcn_shape *shapes, size_t step) {
    const float *transforms[8];
    float radii[8];
    for (size_t lane = 0; lane < 8; lane++) {
        transforms[lane] = (const float *)&shapes[lane * step].transform;
        radii[lane] = shapes[lane * step].radius;
    }
    return load_balls(transforms, radii);
}

// In vectors, since a compiler would clear the struct with a slow string instruction.
VCNI_ALWAYS_INLINE void write_touch(vcn_manifold *manifold, f8 start) {
    _Static_assert(offsetof(vcn_manifold, children) == offsetof(vcn_manifold, normal) + 4 * sizeof(f8) + 16,
                   "The fifth vector ends past the points.");
    float *numbers = (float *)((char *)manifold + offsetof(vcn_manifold, normal));
    for (size_t i = 0; i < 5; i++)
        f8_store(numbers + 8 * i, i ? f8_set(0) : start);
    manifold->a = 0;
    manifold->b = 1;
    for (int side = 0; side < 2; side++) {
        manifold->children[side] = manifold->triangles[side] = VCN_NO_ID;
        manifold->reserved[side] = 0;
    }
}

size_t VCNI_KERNEL(collide_ball_arrays)(const vcn_shape *firsts, const vcn_shape *seconds, size_t second_step,
                                        size_t count, float margin, vcn_manifold *manifolds,
                                        uint32_t *counts) {
    size_t done = 0;
    for (; done + 8 <= count; done += 8) {

        touch8 touch;
        ball8 first = load_public_balls(firsts + done, 1);
        touch_balls(first, load_public_balls(seconds + done * second_step, second_step), margin, &touch);
        if (touch.sure != ALL_LANES)
            break;
        for (size_t lane = 0; lane < 8; lane++) {
            write_touch(manifolds, touch.rows[lane]);
            counts[done + lane] = touch.within >> lane & 1;
            manifolds += counts[done + lane];
        }
    }
    return done;
}
