// Eight pairs of convex shapes, one in each lane, and the steps from them to their manifolds.
//
// A pair is worked on in its own frame: the world's axes, the origin at its smaller shape, and lengths scaled
// by a power of two to about 1. No lane's result depends on the others.
#ifndef VICINAL_COLLISION_MANIFOLD_KERNELS_LANES_H
#define VICINAL_COLLISION_MANIFOLD_KERNELS_LANES_H

#include "collision/manifold/kernels.h"
#include "collision/manifold/kernels/polytopes.h"
#include "mesh/kernels/points.h"

enum { ALL_LANES = 255 };

// The lanes of the set bits.
VCNI_ALWAYS_INLINE m8 m8_of(unsigned bits) {
    static const uint32_t LANE_BITS[8] = {1, 2, 4, 8, 16, 32, 64, 128};
    return i8_less(i8_set(0), i8_and(i8_set(bits), i8_load(LANE_BITS)));
}

VCNI_ALWAYS_INLINE unsigned take_lane(unsigned *bits) {
    unsigned lane = vcni_lowest_bit(*bits);
    *bits &= *bits - 1;
    return lane;
}

VCNI_ALWAYS_INLINE float f8_lane(const f8 *vector, unsigned lane) {
    float value;
    memcpy(&value, (const char *)vector + lane * sizeof value, sizeof value);
    return value;
}

VCNI_ALWAYS_INLINE void f8_set_lane(f8 *vector, unsigned lane, float value) {
    memcpy((char *)vector + lane * sizeof value, &value, sizeof value);
}

VCNI_ALWAYS_INLINE void v8_lane(const v8 *vector, unsigned lane, float point[3]) {
    point[0] = f8_lane(&vector->x, lane);
    point[1] = f8_lane(&vector->y, lane);
    point[2] = f8_lane(&vector->z, lane);
}

VCNI_ALWAYS_INLINE void v8_set_lane(v8 *vector, unsigned lane, const float point[3]) {
    f8_set_lane(&vector->x, lane, point[0]);
    f8_set_lane(&vector->y, lane, point[1]);
    f8_set_lane(&vector->z, lane, point[2]);
}

VCNI_ALWAYS_INLINE f8 f8_scale(f8 a, float factor) {
    return f8_mul(a, f8_set(factor));
}

VCNI_ALWAYS_INLINE f8 f8_negate(f8 a) {
    return f8_sub(f8_set(0), a);
}

// -1 below zero, else 1.
VCNI_ALWAYS_INLINE f8 f8_side(f8 a) {
    return f8_select(f8_less(a, f8_set(0)), f8_set(-1), f8_set(1));
}

// NaN gives `low`.
VCNI_ALWAYS_INLINE f8 f8_clamp(f8 a, f8 low, f8 high) {
    return f8_min(f8_max(a, low), high);
}

// The twelve numbers of each transform, the half size and the radius.
VCNI_ALWAYS_INLINE void load_packed_numbers(const vcni_packed_shape *const shapes[8], f8 numbers[16]) {
    for (int lane = 0; lane < 8; lane++) {
        numbers[lane] = f8_load((const float *)shapes[lane]);
        numbers[lane + 8] = f8_load((const float *)shapes[lane] + 8);
    }
    f8_transpose(numbers);
    f8_transpose(numbers + 8);
}

VCNI_ALWAYS_INLINE i8 i8_select(m8 condition, i8 if_true, i8 if_false) {
    return i8_bits(f8_select(condition, f8_from_bits(if_true), f8_from_bits(if_false)));
}

VCNI_ALWAYS_INLINE v8 v8_zero(void) {
    return (v8){f8_set(0), f8_set(0), f8_set(0)};
}

VCNI_ALWAYS_INLINE v8 v8_negate(v8 a) {
    return v8_sub(v8_zero(), a);
}

VCNI_ALWAYS_INLINE f8 v8_sum(v8 a) {
    return f8_add(f8_add(a.x, a.y), a.z);
}

VCNI_ALWAYS_INLINE v8 v8_along(v8 start, v8 direction, f8 length) {
    return v8_add(start, v8_times(direction, length));
}

VCNI_ALWAYS_INLINE v8 v8_combine(const v8 vectors[3], v8 weights) {
    return v8_along(v8_along(v8_times(vectors[0], weights.x), vectors[1], weights.y), vectors[2], weights.z);
}

VCNI_ALWAYS_INLINE v8 v8_project(const v8 vectors[3], v8 a) {
    return (v8){v8_dot(vectors[0], a), v8_dot(vectors[1], a), v8_dot(vectors[2], a)};
}

VCNI_ALWAYS_INLINE v8 v8_min(v8 a, v8 b) {
    return (v8){f8_min(a.x, b.x), f8_min(a.y, b.y), f8_min(a.z, b.z)};
}

VCNI_ALWAYS_INLINE v8 v8_max(v8 a, v8 b) {
    return (v8){f8_max(a.x, b.x), f8_max(a.y, b.y), f8_max(a.z, b.z)};
}

VCNI_ALWAYS_INLINE m8 v8_overlap(v8 low, v8 high, v8 other_low, v8 other_high) {
    return m8_and(m8_and(m8_and(f8_at_most(low.x, other_high.x), f8_at_most(other_low.x, high.x)),
                         m8_and(f8_at_most(low.y, other_high.y), f8_at_most(other_low.y, high.y))),
                  m8_and(f8_at_most(low.z, other_high.z), f8_at_most(other_low.z, high.z)));
}

// The polytope has `corner_lanes`.
VCNI_ALWAYS_INLINE const float *farthest_corner(const vcni_polytope *polytope, v8 direction) {
    f8 top = v8_dot(v8_load(polytope->corner_lanes[0]), direction);
    i8 firsts = i8_set(0);
    for (uint32_t first = 8; first < polytope->corner_count; first += 8) {
        f8 heights = v8_dot(v8_load(polytope->corner_lanes[first / 8]), direction);
        firsts = i8_select(f8_less(top, heights), i8_set(first), firsts);
        top = f8_max(heights, top);
    }
    unsigned lane = vcni_lowest_bit(m8_bits(f8_at_most(f8_set(f8_highest(top)), top)) | 256U);
    uint32_t starts[8];
    i8_store(starts, firsts);
    uint32_t corner = starts[lane % 8] + lane;
    return polytope->corners[lane < 8 && corner < polytope->corner_count ? corner : 0];
}

// Scatters the numbers of corners, so that the sums that name edges and crossings differ.
VCNI_ALWAYS_INLINE i8 scatter(i8 name, uint32_t salt) {
    name = i8_mul(i8_add(name, i8_set(salt)), i8_set(0x9e3779b1U));
    name = i8_mul(i8_xor(name, i8_shift_right(name, 15)), i8_set(0x85ebca77U));
    return i8_xor(name, i8_shift_right(name, 13));
}

// The feature of a corner of the first shape, as `scatter` gives it with a salt of 1.
VCNI_ALWAYS_INLINE uint32_t corner_name(uint32_t number) {
    uint32_t name = (number + 1) * 0x9e3779b1U;
    name = (name ^ name >> 15) * 0x85ebca77U;
    return name ^ name >> 13;
}

// As a `vcni_convex`: a core, grown by a radius.
typedef struct convex8 {
    vcni_core core;
    unsigned misfits; // The lanes that `float` cannot serve.
    v8 origin;

    // Half of a segment; a triangle's corners; a box's axes, of length 1; or where a hull's axes go.
    v8 vectors[3];
    v8 half_size; // Of a box. A cylinder or cone has the axes and the half size of the box around it.
    float top;    // Its radius at the top, as a share of that at its base.
    v8 face;      // Of a triangle: its normal, or zero for a sliver.
    f8 radius;
    f8 size;   // About half its greatest width.
    v8 extent; // Bounds its coordinates, and for a box stands for its shear too.
    const vcni_polytope *polytopes[8];
} convex8;

typedef struct pair8 {
    convex8 first, second;
    v8 origin;      // Of the frame, in the world.
    f8 scale, unit; // From the world's lengths to the frame's, and back.
    f8 size;        // Of the smaller shape.
    f8 reach;       // The cores are within the margin up to this distance.
    v8 error;       // What rounding may do to a length along each axis.
    f8 doubt;       // What it may do to a distance, at the very most.
} pair8;

// How the cores lie to each other.
typedef struct gap8 {
    v8 normal;   // From the first to the second.
    f8 distance; // Negative for an overlap. Beyond the reach, only a lower bound.
    v8 points[2];
    unsigned witnesses; // The lanes whose first point is a true contact. In others both are only on features.
    unsigned overlaps;  // Those whose cores overlap, or nearly, and whose depth is still to be found,
    unsigned certain;   // and among these, those that surely overlap.
    unsigned failures;  // Those that need `double`.
} gap8;

// Points that may become part of a manifold, in a frame whose z is the normal.
typedef struct candidate8 {
    f8 x, y, z; // On the first core.
    f8 gap;     // To the second core. INFINITY in a lane that lacks this point.
    i8 feature;
} candidate8;

typedef struct patch8 {
    v8 frame[3];
    size_t count, first_count; // The first shape's edges give the first candidates.
    f8 thickness;              // Of the two faces together.
    f8 sink;                   // How far inside a rounded shape a point may lie, as its face is tilted.
    unsigned corners[VCNI_FACE_CORNERS]; // The lanes in which one of the first candidates is a corner.
    candidate8 items[2 * VCNI_FACE_CORNERS + 1];
} patch8;

// shapes.c

// In the world's frame. The shapes are of one kind.
void VCNI_KERNEL(load_convex)(const vcni_packed_shape *const shapes[8], convex8 *convex);

// Takes both shapes from the world's frame to the pair's.
void VCNI_KERNEL(frame_pair)(pair8 *pair, float margin);

// A point of the core that lies farthest along `direction`, in the lanes that are asked for.
v8 VCNI_KERNEL(support)(const convex8 *convex, v8 direction, unsigned lanes);

// gaps.c and gjk.c

// In closed form, for a first core that is a point or a segment and a second that is no hull.
void VCNI_KERNEL(find_round_gaps)(const pair8 *pair, gap8 *gap);

// The separating axis test for a box and a box or a triangle. Across a gap it gives only a lower bound.
void VCNI_KERNEL(separate_boxes)(const pair8 *pair, gap8 *gap);

// For any cores. Unless it `wants_distance`, a lane stops as soon as it is surely within the reach.
// `guess` is a normal to start from, or NULL.
void VCNI_KERNEL(gjk)(const pair8 *pair, unsigned lanes, bool wants_distance, const v8 *guess, gap8 *gap);

// Finds the depths of the `overlaps`, or makes failures of them.
void VCNI_KERNEL(find_depths)(const pair8 *pair, gap8 *gap);

// Adds to the failures those of `lanes` in which rounding may have spoilt the distance.
void VCNI_KERNEL(check_accuracy)(const pair8 *pair, unsigned lanes, gap8 *gap);

// Replaces one lane with the result in `double` for its shapes.
void VCNI_KERNEL(find_gap_exactly)(const pair8 *pair, unsigned lane, const vcni_convex *first,
                                   const vcni_convex *second, gap8 *gap);

// cylinders.c

// For a pair with a cylinder or cone. A quick search gives only a lower bound, which the faces may attain.
void VCNI_KERNEL(find_curved_gaps)(const pair8 *pair, unsigned lanes, bool is_quick, gap8 *gap);

v8 VCNI_KERNEL(support_of_curved)(const convex8 *convex, v8 direction);

// A polygon within the cap that faces `normal`, or the line of the side that does. Returns the corner count.
size_t VCNI_KERNEL(face_of_curved)(const convex8 *convex, v8 normal, f8 size, unsigned lanes, v8 *corners,
                                   i8 *names, m8 *is_line);

// balls.c: the first attempt for two balls. Returns the lanes that need the next.
unsigned VCNI_KERNEL(collide_balls)(const vcni_collider *collider, const vcni_lane_pairs *pairs);

// clip.c

// Clips the faces that the cores turn to each other along `normal`. `points` lie on those of hulls.
void VCNI_KERNEL(clip_faces)(const pair8 *pair, v8 normal, const v8 points[2], unsigned lanes, patch8 *patch);

// Makes the patch agree with the gap and the margin. Returns the lanes in which it has the deepest point.
unsigned VCNI_KERNEL(fit_patch)(const pair8 *pair, const gap8 *gap, patch8 *patch);

// Chooses up to four of the candidates. The lanes of `chosen` fill up from the front.
void VCNI_KERNEL(reduce_patch)(const candidate8 *candidates, size_t count, f8 size, candidate8 chosen[4]);

// Two directions that make a right-handed frame with `normal` (Duff and others, 2017).
VCNI_ALWAYS_INLINE void frame_around(v8 normal, v8 frame[3]) {
    f8 side = f8_side(normal.z);
    f8 a = f8_div(f8_set(-1), f8_add(side, normal.z));
    f8 ax = f8_mul(a, normal.x);
    f8 b = f8_mul(ax, normal.y);
    frame[0] = (v8){f8_add(f8_set(1), f8_mul(side, f8_mul(ax, normal.x))), f8_mul(side, b),
                    f8_negate(f8_mul(side, normal.x))};
    frame[1] = (v8){b, f8_add(side, f8_mul(f8_mul(a, normal.y), normal.y)), f8_negate(normal.y)};
    frame[2] = normal;
}

// The entries of the table.
vcni_collide_fn VCNI_KERNEL(collide_lanes);
vcni_ball_arrays_fn VCNI_KERNEL(collide_ball_arrays);
vcni_gather_fn VCNI_KERNEL(gather_triangles);
vcni_measure_fn VCNI_KERNEL(measure_pieces);
vcni_clip_fn VCNI_KERNEL(clip_pieces);
vcni_reduce_fn VCNI_KERNEL(reduce_points);
vcni_shortcut_fn VCNI_KERNEL(take_shortcut);

#endif
