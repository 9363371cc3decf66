// Finds how shapes moved, and takes their pairs' slacks and manifolds along, eight at a time.
#include "collision/manifold/carry.h"

#include <float.h>

#include "collision/compound/compound.h"
#include "collision/manifold/kernels/lanes.h"

// A motion counts as rigid if it changes no squared length by much more than this share.
static const float MAX_STRAIN = 0x1p-17F;

// Of the rotation less the identity: a turn by 75 degrees. Every reflection has a lower trace.
static const float MIN_TRACE = -1.5F;

// A point with a new feature continues an old one within this share of the smaller shape's bounding radius.
static const float NEARBY = 1.0F / 16;

_Static_assert(sizeof(vcni_motion) == 12 * sizeof(float), "A motion is loaded as twice six columns.");
_Static_assert(sizeof(vcn_manifold_point) == sizeof(float[8]), "A point is loaded as one vector.");

typedef struct motion8 {
    v8 turn;
    f8 cosine;
    v8 shift, center;
    f8 radius, error;
} motion8;

VCNI_ALWAYS_INLINE void load_six(const void *const items[8], size_t offset, f8 columns[6]) {
    const float *rows[8];
    for (int lane = 0; lane < 8; lane++)
        rows[lane] = (const float *)(const void *)((const char *)items[lane] + offset);
    f8_load_columns(rows, columns);
}

// Takes a pointer from each of up to eight items. Spare lanes repeat the first.
VCNI_ALWAYS_INLINE void pick_pointers(const void *first, size_t stride, size_t count, const void *lanes[8]) {
    if (count >= 8) {
        for (size_t lane = 0; lane < 8; lane++)
            memcpy((void *)&lanes[lane], (const char *)first + lane * stride, sizeof *lanes);
        return;
    }
    for (size_t lane = 0; lane < 8; lane++)
        memcpy((void *)&lanes[lane], (const char *)first + (lane < count ? lane * stride : 0), sizeof *lanes);
}

VCNI_ALWAYS_INLINE motion8 load_motions(const vcni_motion *const *first, size_t stride, size_t count) {
    const void *motions[8];
    pick_pointers((const void *)first, stride, count, motions);
    f8 low[6], high[6];
    load_six(motions, 0, low);
    load_six(motions, sizeof(float[6]), high);
    return (motion8){{low[0], low[1], low[2]},    low[3],  {low[4], low[5], high[0]},
                     {high[1], high[2], high[3]}, high[4], high[5]};
}

// What a turn adds to a vector.
VCNI_ALWAYS_INLINE v8 spin(v8 turn, f8 cosine, v8 vector) {
    v8 across = v8_cross(turn, vector);
    return v8_along(v8_times(across, cosine), v8_cross(turn, across), f8_set(0.5F));
}

// How far what was at `point` has moved.
VCNI_ALWAYS_INLINE v8 displacement(const motion8 *motion, v8 point) {
    return v8_add(motion->shift, spin(motion->turn, motion->cosine, v8_sub(point, motion->center)));
}

// A bound on the coordinates of `a` that can be inverted. Dividing by it keeps squares in range.
VCNI_ALWAYS_INLINE f8 magnitude_of(v8 a) {
    return f8_max(v8_sum(v8_abs(a)), f8_set(FLT_MIN));
}

VCNI_ALWAYS_INLINE void load_axes(const void *const shapes[8], v8 axes[4]) {
    f8 numbers[12];
    load_six(shapes, 0, numbers);
    load_six(shapes, sizeof(float[6]), numbers + 6);
    for (int axis = 0; axis < 4; axis++)
        axes[axis] = (v8){numbers[axis], numbers[axis + 4], numbers[axis + 8]};
}

// Half the diagonal of the box that the three vectors span each way, at most.
VCNI_ALWAYS_INLINE f8 half_diagonal(v8 x, v8 y, v8 z) {
    f8 unit = magnitude_of(v8_add(v8_add(v8_abs(x), v8_abs(y)), v8_abs(z)));
    f8 scale = f8_div(f8_set(1), unit);
    x = v8_times(x, scale), y = v8_times(y, scale), z = v8_times(z, scale);
    f8 shear = v8_sum(v8_abs((v8){v8_dot(x, y), v8_dot(y, z), v8_dot(z, x)}));
    return f8_mul(
        f8_sqrt(f8_add(v8_sum((v8){v8_dot(x, x), v8_dot(y, y), v8_dot(z, z)}), f8_add(shear, shear))), unit);
}

// The most by which the axes lengthen a vector.
VCNI_ALWAYS_INLINE f8 stretch_of(const v8 axes[3]) {
    f8 unit = magnitude_of(v8_add(v8_add(v8_abs(axes[0]), v8_abs(axes[1])), v8_abs(axes[2])));
    f8 scale = f8_div(f8_set(1), unit);
    v8 x = v8_times(axes[0], scale), y = v8_times(axes[1], scale), z = v8_times(axes[2], scale);
    f8 shear = v8_sum(v8_abs((v8){v8_dot(x, y), v8_dot(y, z), v8_dot(z, x)}));
    return f8_mul(f8_sqrt(f8_add(v8_highest((v8){v8_dot(x, x), v8_dot(y, y), v8_dot(z, z)}), shear)), unit);
}

VCNI_ALWAYS_INLINE m8 are_curved(i8 kinds) {
    return m8_or(i8_equal(kinds, i8_set(VCN_SHAPE_CYLINDER)), i8_equal(kinds, i8_set(VCN_SHAPE_CONE)));
}

// The radius of a ball around each shape, and its centre before the transform. `sizes` are the fields that
// follow the transform.
VCNI_ALWAYS_INLINE f8 bound_shapes(const void *const shapes[8], const v8 axes[3], const f8 sizes[6],
                                   v8 *center) {
    i8 kinds = i8_bits(sizes[4]);
    m8 has_size =
        m8_or(m8_or(i8_equal(kinds, i8_set(VCN_SHAPE_BOX)), i8_equal(kinds, i8_set(VCN_SHAPE_CAPSULE))),
              are_curved(kinds));
    // A compound is bounded as a hull is.
    m8 is_hull = m8_or(i8_equal(kinds, i8_set(VCN_SHAPE_HULL)), i8_equal(kinds, i8_set(VCN_SHAPE_COMPOUND)));
    v8 half = v8_select(has_size, (v8){sizes[0], sizes[1], sizes[2]}, v8_zero());
    f8 stretch = stretch_of(axes), most = f8_set(INFINITY);
    *center = v8_zero();
    if (m8_bits(is_hull)) {
        static const vcni_polytope none = {0};
        const void *polytopes[8];
        for (unsigned lane = 0; lane < 8; lane++)
            polytopes[lane] = m8_bits(is_hull) >> lane & 1 ? vcni_envelope_of(shapes[lane]) : &none;
        f8 box[6];
        float reaches[8];
        load_six(polytopes, offsetof(vcni_polytope, center), box);
        for (int lane = 0; lane < 8; lane++)
            reaches[lane] = ((const vcni_polytope *)polytopes[lane])->reach;
        *center = (v8){box[0], box[1], box[2]};
        half = v8_select(is_hull, (v8){box[3], box[4], box[5]}, half);
        // A round hull is much smaller than its box.
        most = f8_select(is_hull, f8_mul(f8_add(f8_load(reaches), v8_sum(v8_abs(*center))), stretch), most);
    }
    f8 core = half_diagonal(v8_times(axes[0], half.x), v8_times(axes[1], half.y), v8_times(axes[2], half.z));
    return f8_add(f8_min(core, most), f8_mul(sizes[3], stretch));
}

// The change of the axes, times the inverse of the old ones. Returns a factor on its rounding errors.
VCNI_ALWAYS_INLINE f8 find_spin(const v8 old[3], const v8 changes[3], v8 columns[3]) {
    v8 units[3], steps[3], rows[3];
    for (int axis = 0; axis < 3; axis++) {
        f8 scale = f8_div(f8_set(1), magnitude_of(old[axis]));
        units[axis] = v8_times(old[axis], scale);
        steps[axis] = v8_times(changes[axis], scale);
    }
    for (int axis = 0; axis < 3; axis++)
        rows[axis] = v8_cross(units[(axis + 1) % 3], units[(axis + 2) % 3]);
    f8 inverse = f8_div(f8_set(1), v8_dot(units[0], rows[0]));
    columns[0] = v8_times(v8_combine(steps, (v8){rows[0].x, rows[1].x, rows[2].x}), inverse);
    columns[1] = v8_times(v8_combine(steps, (v8){rows[0].y, rows[1].y, rows[2].y}), inverse);
    columns[2] = v8_times(v8_combine(steps, (v8){rows[0].z, rows[1].z, rows[2].z}), inverse);
    return f8_abs(inverse);
}

// How far the columns of the identity plus `s` are from unit length and from right angles. NaN if they have
// one.
VCNI_ALWAYS_INLINE f8 strain_of(const v8 s[3]) {
    v8 squares = {v8_dot(s[0], s[0]), v8_dot(s[1], s[1]), v8_dot(s[2], s[2])};
    v8 lengths = v8_along(squares, (v8){s[0].x, s[1].y, s[2].z}, f8_set(2));
    v8 angles = v8_add((v8){f8_add(s[0].y, s[1].x), f8_add(s[1].z, s[2].y), f8_add(s[2].x, s[0].z)},
                       (v8){v8_dot(s[0], s[1]), v8_dot(s[1], s[2]), v8_dot(s[2], s[0])});
    return f8_add(v8_highest(v8_add(v8_abs(lengths), v8_abs(angles))), f8_scale(v8_sum(squares), 0x1p-24F));
}

static void store_motions(const motion8 *motion, size_t count, vcni_motion *motions) {
    f8 low[8] = {motion->turn.x,  motion->turn.y,  motion->turn.z,  motion->cosine,
                 motion->shift.x, motion->shift.y, motion->shift.z, motion->center.x};
    f8 high[8] = {motion->shift.x,  motion->shift.y,  motion->shift.z, motion->center.x,
                  motion->center.y, motion->center.z, motion->radius,  motion->error};
    f8_transpose(low);
    f8_transpose(high);
    for (size_t lane = 0; lane < count && lane < 8; lane++) {
        f8_store((float *)(void *)&motions[lane], low[lane]);
        f8_store((float *)(void *)&motions[lane] + 4, high[lane]);
    }
}

// Those that hold no mesh, which could have been refitted.
VCNI_ALWAYS_INLINE m8 are_fixed_compounds(const void *const shapes[8], i8 kinds) {
    unsigned fixed = 0;
    for (unsigned rest = m8_bits(i8_equal(kinds, i8_set(VCN_SHAPE_COMPOUND))); rest;) {
        unsigned lane = take_lane(&rest);
        fixed |= (unsigned)vcni_packed_compound(shapes[lane])->is_all_convex << lane;
    }
    return m8_of(fixed);
}

static void find_eight_motions(const void *const befores[8], const void *const afters[8], float margin,
                               motion8 *motion) {
    v8 old[4], now[4], changes[4], s[3], middle;
    f8 old_sizes[6], sizes[6];
    load_axes(befores, old);
    load_axes(afters, now);
    load_six(befores, offsetof(vcni_packed_shape, half_size), old_sizes);
    load_six(afters, offsetof(vcni_packed_shape, half_size), sizes);
    for (int axis = 0; axis < 4; axis++)
        changes[axis] = v8_sub(now[axis], old[axis]);
    f8 roughness = find_spin(old, changes, s);
    f8 strain = strain_of(s), trace = v8_sum((v8){s[0].x, s[1].y, s[2].z});
    m8 is_rigid = m8_and(f8_at_most(strain, f8_set(MAX_STRAIN)), f8_less(f8_set(MIN_TRACE), trace));
    m8 is_convex = m8_or(i8_less(i8_bits(sizes[4]), i8_set(VCN_SHAPE_MESH)), are_curved(i8_bits(sizes[4])));
    is_convex = m8_or(is_convex, are_fixed_compounds(afters, i8_bits(sizes[4])));
    m8 is_known = m8_and(is_rigid, is_convex);
    for (int i = 0; i < 6; i++)
        is_known = m8_and(is_known, i8_equal(i8_bits(old_sizes[i]), i8_bits(sizes[i])));

    f8 radius = bound_shapes(afters, now, sizes, &middle);
    motion->cosine = f8_select(is_rigid, f8_sqrt(f8_add(f8_set(1), f8_scale(trace, 0.25F))), f8_set(1));
    v8 twist = {f8_sub(s[1].z, s[2].y), f8_sub(s[2].x, s[0].z), f8_sub(s[0].y, s[1].x)};
    motion->turn = v8_select(is_rigid, v8_times(twist, f8_div(f8_set(0.5F), motion->cosine)), v8_zero());
    motion->center = v8_select(is_rigid, v8_add(old[3], v8_combine(old, middle)), v8_zero());
    motion->shift = v8_select(is_rigid, v8_add(changes[3], v8_combine(changes, middle)), v8_zero());
    motion->radius = f8_select(is_convex, radius, f8_set(FLT_MAX));

    // The rounding of a carried point, that of the motion itself, and the change of gaps and radii.
    f8 turn = v8_sum(v8_abs(motion->turn));
    f8 place = f8_add(v8_sum(v8_abs(motion->center)), radius);
    f8 levers = f8_add(f8_add(place, v8_sum(v8_abs(old[3]))), f8_mul(roughness, radius));
    f8 rounding = f8_add(f8_scale(f8_add(place, radius), 0x1p-24F),
                         f8_scale(f8_add(v8_sum(v8_abs(motion->shift)), f8_mul(turn, levers)), 0x1p-22F));
    f8 error = f8_add(f8_add(rounding, f8_mul(strain, f8_scale(f8_add(radius, f8_set(margin)), 4))),
                      f8_set(FLT_MIN));
    motion->error = f8_select(is_known, error, f8_set(INFINITY));
}

static void find_motions(const vcni_packed_shape *const *befores, const vcni_packed_shape *const *afters,
                         size_t count, float margin, vcni_motion *motions) {
    for (size_t first = 0; first < count; first += 8) {
        const void *old[8], *now[8];
        pick_pointers((const void *)(befores + first), sizeof(void *), count - first, old);
        pick_pointers((const void *)(afters + first), sizeof(void *), count - first, now);
        motion8 motion;
        find_eight_motions(old, now, margin, &motion);
        store_motions(&motion, count - first, motions + first);
    }
}

static void spend_slacks(const vcni_pair_motion *pairs, size_t count, float *slacks) {
    for (size_t first = 0; first < count; first += 8) {
        motion8 a = load_motions(&pairs[first].a, sizeof *pairs, count - first);
        motion8 b = load_motions(&pairs[first].b, sizeof *pairs, count - first);
        m8 is_a_small = f8_at_most(a.radius, b.radius);
        v8 arm = v8_sub(a.center, b.center);
        v8 drift = v8_sub(v8_sub(a.shift, b.shift), spin(v8_select(is_a_small, b.turn, a.turn),
                                                         f8_select(is_a_small, b.cosine, a.cosine), arm));
        // Two rotations take a unit vector at most twice as far apart as their quaternions are.
        v8 turn = v8_sub(a.turn, b.turn);
        f8 bend = f8_scale(f8_sub(a.cosine, b.cosine), 2);
        f8 swing =
            f8_mul(f8_sqrt(f8_add(v8_dot(turn, turn), f8_mul(bend, bend))), f8_min(a.radius, b.radius));
        // As a share of the slack, the drift can be squared. The share that is always lost covers the
        // rounding here, and bounds the age of a manifold.
        f8 slack = f8_load(slacks + first);
        drift = v8_times(drift, f8_div(f8_set(1), slack));
        f8 left = f8_sub(f8_mul(slack, f8_sub(f8_set(1 - 0x1p-9F), f8_sqrt(v8_dot(drift, drift)))),
                         f8_add(f8_add(a.error, b.error), swing));
        f8_store(slacks + first, f8_max(left, f8_set(0)));
    }
}

// The normal and the number of points.
VCNI_ALWAYS_INLINE v8 load_heads(const void *const manifolds[8], i8 *counts) {
    f8 head[6];
    load_six(manifolds, 0, head);
    *counts = i8_bits(head[5]);
    return (v8){head[2], head[3], head[4]};
}

// x, y, z, the depth and the feature.
VCNI_ALWAYS_INLINE void load_points(const void *const manifolds[8], size_t index, f8 columns[6]) {
    load_six(manifolds, offsetof(vcn_manifold, points) + index * sizeof(vcn_manifold_point), columns);
}

// Stores four columns at one offset of each manifold, and the other four at another.
VCNI_ALWAYS_INLINE void store_fours(const void *const manifolds[8], f8 columns[8], size_t low, size_t high) {
    f8_transpose(columns);
    for (int lane = 0; lane < 8; lane++) {
        float numbers[8];
        f8_store(numbers, columns[lane]);
        memcpy((char *)manifolds[lane] + low, numbers, sizeof(float[4]));
        memcpy((char *)manifolds[lane] + high, numbers + 4, sizeof(float[4]));
    }
}

// The change of a depth is affine in its point: `rise`, plus `slope` times the way from a's centre.
typedef struct depth_change {
    v8 slope;
    f8 rise;
} depth_change;

VCNI_ALWAYS_INLINE void carry_points(const void *const manifolds[8], uint32_t index, i8 counts,
                                     const motion8 *a, const depth_change *change, f8 moved[4]) {
    f8 old[6];
    load_points(manifolds, index, old);
    v8 point = {old[0], old[1], old[2]}, arm = v8_sub(point, a->center);
    m8 is_there = i8_less(i8_set(index), counts);
    point = v8_select(is_there, v8_add(point, v8_add(a->shift, spin(a->turn, a->cosine, arm))), v8_zero());
    moved[0] = point.x, moved[1] = point.y, moved[2] = point.z;
    moved[3] =
        f8_select(is_there, f8_add(old[3], f8_add(change->rise, v8_dot(change->slope, arm))), f8_set(0));
}

static void carry(const vcni_moved_manifold *items, size_t count) {
    enum { POINTS = offsetof(vcn_manifold, points), POINT = sizeof(vcn_manifold_point) };
    for (size_t first = 0; first < count; first += 8) {
        const void *manifolds[8];
        pick_pointers((const void *)&items[first].manifold, sizeof *items, count - first, manifolds);
        motion8 a = load_motions(&items[first].motions.a, sizeof *items, count - first);
        motion8 b = load_motions(&items[first].motions.b, sizeof *items, count - first);
        i8 counts;
        v8 normal = load_heads(manifolds, &counts);
        m8 is_a_small = f8_at_most(a.radius, b.radius);
        normal = v8_add(normal, spin(v8_select(is_a_small, b.turn, a.turn),
                                     f8_select(is_a_small, b.cosine, a.cosine), normal));
        // One step of Newton's method is enough for a length so near to 1.
        normal = v8_along(v8_zero(), normal, f8_sub(f8_set(1.5F), f8_scale(v8_dot(normal, normal), 0.5F)));
        depth_change change = {
            v8_sub(spin(a.turn, f8_negate(a.cosine), normal), spin(b.turn, f8_negate(b.cosine), normal)),
            v8_dot(v8_sub(a.shift, displacement(&b, a.center)), normal)};

        f8 moved[8] = {normal.x, normal.y, normal.z, f8_from_bits(counts)};
        carry_points(manifolds, 0, counts, &a, &change, moved + 4);
        store_fours(manifolds, moved, offsetof(vcn_manifold, normal), POINTS);
        if (!m8_bits(i8_less(i8_set(1), counts)))
            continue;
        carry_points(manifolds, 1, counts, &a, &change, moved);
        carry_points(manifolds, 2, counts, &a, &change, moved + 4);
        store_fours(manifolds, moved, POINTS + POINT, POINTS + 2 * POINT);
        if (!m8_bits(i8_less(i8_set(3), counts)))
            continue;
        carry_points(manifolds, 3, counts, &a, &change, moved);
        for (int i = 0; i < 4; i++)
            moved[4 + i] = moved[i];
        store_fours(manifolds, moved, POINTS + 3 * POINT, POINTS + 3 * POINT);
    }
}

// The points of eight manifolds. One is open while it is there and has no partner.
typedef struct points8 {
    v8 places[4];
    i8 features[4];
    m8 is_open[4];
} points8;

// New points and old ones. No manifold has more than `size`, which is a constant wherever this is inlined.
typedef struct matching8 {
    uint32_t size;
    points8 fresh, old;
    i8 partners[4];
} matching8;

enum { NO_PARTNER = 4 };

// Gives point k the old point `partner`, in the lanes where that is one.
VCNI_ALWAYS_INLINE void close_points(matching8 *all, uint32_t k, i8 partner) {
    all->fresh.is_open[k] = m8_and(all->fresh.is_open[k], i8_equal(partner, i8_set(NO_PARTNER)));
    for (uint32_t j = 0; j < all->size; j++)
        all->old.is_open[j] = m8_and(all->old.is_open[j], i8_less(i8_set(0), i8_xor(partner, i8_set(j))));
}

VCNI_ALWAYS_INLINE m8 has_open(const points8 *points, uint32_t size) {
    m8 any = points->is_open[0];
    for (uint32_t k = 1; k < size; k++)
        any = m8_or(any, points->is_open[k]);
    return any;
}

VCNI_ALWAYS_INLINE void match_by_feature(matching8 *all) {
    for (uint32_t k = 0; k < all->size; k++) {
        i8 partner = i8_set(NO_PARTNER);
        for (uint32_t j = all->size; j-- > 0;)
            partner = i8_select(m8_and(m8_and(all->fresh.is_open[k], all->old.is_open[j]),
                                       i8_equal(all->fresh.features[k], all->old.features[j])),
                                i8_set(j), partner);
        all->partners[k] = partner;
        close_points(all, k, partner);
    }
}

// Measures from where either shape has taken the old point. Returns the lanes of slow pairs.
VCNI_ALWAYS_INLINE m8 match_by_place(const vcni_moved_manifold *items, size_t count, matching8 *all) {
    const points8 *fresh = &all->fresh, *old = &all->old;
    motion8 a = load_motions(&items->motions.a, sizeof *items, count);
    motion8 b = load_motions(&items->motions.b, sizeof *items, count);
    f8 scale = f8_div(f8_set(1 / NEARBY), f8_min(a.radius, b.radius));
    v8 moves[4][2];
    f8 slip = f8_set(0);
    for (uint32_t j = 0; j < all->size; j++) {
        moves[j][0] = v8_times(displacement(&a, old->places[j]), scale);
        moves[j][1] = v8_times(displacement(&b, old->places[j]), scale);
        slip = f8_max(slip, v8_highest(v8_abs(v8_sub(moves[j][0], moves[j][1]))));
    }
    for (uint32_t k = 0; k < all->size; k++) {
        if (all->size > 2 && !m8_bits(m8_and(fresh->is_open[k], has_open(old, all->size))))
            continue;
        f8 least = f8_set(1);
        i8 partner = i8_set(NO_PARTNER);
        for (uint32_t j = 0; j < all->size; j++) {
            v8 step = v8_times(v8_sub(fresh->places[k], old->places[j]), scale);
            v8 from_a = v8_sub(step, moves[j][0]), from_b = v8_sub(step, moves[j][1]);
            f8 squared = f8_min(v8_dot(from_a, from_a), v8_dot(from_b, from_b));
            m8 is_nearer = m8_and(m8_and(fresh->is_open[k], old->is_open[j]), f8_less(squared, least));
            least = f8_select(is_nearer, squared, least);
            partner = i8_select(is_nearer, i8_set(j), partner);
        }
        all->partners[k] = i8_min(all->partners[k], partner);
        close_points(all, k, partner);
    }
    return f8_less(slip, f8_set(VCNI_STRAY_SHARE / NEARBY));
}

VCNI_ALWAYS_INLINE void load_open_points(const void *const manifolds[8], i8 counts, uint32_t size,
                                         points8 *points) {
    for (uint32_t k = 0; k < size; k++) {
        f8 columns[6];
        load_points(manifolds, k, columns);
        points->places[k] = (v8){columns[0], columns[1], columns[2]};
        points->features[k] = i8_bits(columns[4]);
        points->is_open[k] = i8_less(i8_set(k), counts);
    }
}

VCNI_ALWAYS_INLINE void inherit(const vcni_moved_manifold *items, size_t count, const matching8 *all) {
    enum { KEPT = offsetof(vcn_manifold_point, feature), KEPT_SIZE = sizeof(vcn_manifold_point) - KEPT };
    uint32_t chosen[4][8];
    for (uint32_t k = 0; k < all->size; k++)
        i8_store(chosen[k], all->partners[k]);
    for (size_t lane = 0; lane < count && lane < 8; lane++) {
        vcn_manifold_point *points = items[lane].manifold->points;
        const vcn_manifold_point *old = items[lane].old->points;
        for (uint32_t k = 0; k < all->size; k++) {
            // A point with no partner inherits from itself, which saves a branch.
            const vcn_manifold_point *sources[2] = {old + chosen[k][lane], points + k};
            char kept[KEPT_SIZE];
            memcpy(kept, (const char *)sources[chosen[k][lane] / NO_PARTNER] + KEPT, sizeof kept);
            memcpy((char *)&points[k] + KEPT, kept, sizeof kept);
        }
    }
}

// Eight new manifolds and their old ones.
typedef struct successors8 {
    const void *manifolds[8], *olds[8];
    i8 counts, old_counts; // The first is 0 where the normal has turned too far.
} successors8;

// Returns the lanes of slow pairs that had four points and have exchanged some.
VCNI_ALWAYS_INLINE unsigned match_eight(const vcni_moved_manifold *items, size_t count,
                                        const successors8 *heads, uint32_t size) {
    matching8 all;
    all.size = size;
    load_open_points(heads->manifolds, heads->counts, size, &all.fresh);
    load_open_points(heads->olds, heads->old_counts, size, &all.old);
    match_by_feature(&all);
    unsigned unsteady = 0;
    if (m8_bits(m8_and(has_open(&all.fresh, size), has_open(&all.old, size)))) {
        m8 is_slow = match_by_place(items, count, &all);
        m8 are_full = i8_equal(i8_add(heads->counts, heads->old_counts), i8_set(8));
        if (size == 4)
            unsteady = m8_bits(m8_and(m8_and(is_slow, are_full), has_open(&all.fresh, size)));
    }
    inherit(items, count, &all);
    return unsteady & first_lanes(vcni_min_size(count, 8));
}

static size_t match(vcni_moved_manifold *items, size_t count) {
    size_t unsteady_count = 0;
    for (size_t first = 0; first < count; first += 8) {
        successors8 heads;
        pick_pointers((const void *)&items[first].manifold, sizeof *items, count - first, heads.manifolds);
        pick_pointers((const void *)&items[first].old, sizeof *items, count - first, heads.olds);
        f8 cosine =
            v8_dot(load_heads(heads.manifolds, &heads.counts), load_heads(heads.olds, &heads.old_counts));
        heads.counts = i8_select(f8_less(f8_set(VCNI_MATCH_COSINE), cosine), heads.counts, i8_set(0));
        // Round shapes and flat ones have at most two points.
        unsigned unsteady = m8_bits(i8_less(i8_set(2), i8_max(heads.counts, heads.old_counts)))
                                ? match_eight(items + first, count - first, &heads, 4)
                                : match_eight(items + first, count - first, &heads, 2);
        while (unsteady)
            items[unsteady_count++] = items[first + take_lane(&unsteady)];
    }
    return unsteady_count;
}

const vcni_carry_kernels VCNI_KERNEL(carry_kernels) = {find_motions, spend_slacks, carry, match};
