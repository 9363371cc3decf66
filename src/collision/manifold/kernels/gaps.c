// The gaps that need no search: closed forms for balls and capsules, and the separating axis test for boxes.
// Also the ways out for what `float` or GJK leaves open.
#include "collision/manifold/kernels/links.h"

// Of the smaller shape's size: how much better a later axis must be, so that a face wins a tie and stays.
static const float AXIS_BIAS = 0x1p-16F;

// The share of the smaller shape's size that a distance may be off by, beyond the rounding of its position.
static const float ACCURACY = 0x1p-14F;

// Edges whose angle has a smaller squared sine give no axis that a face does not.
static const float MIN_CROSSING = 0x1p-30F;

// From a point or a segment to the segment `middle` plus or minus `half`.
VCNI_ALWAYS_INLINE link8 link_to_segment(const convex8 *round, v8 middle, v8 half) {
    f8 place;
    return round->core == VCNI_CORE_POINT
               ? link_from_point(round->origin, middle, half)
               : link_from_segment(round->origin, round->vectors[0], middle, half, &place);
}

VCNI_ALWAYS_INLINE v8 beyond_box(v8 point, v8 half) {
    return (v8){f8_sub(point.x, f8_clamp(point.x, f8_negate(half.x), half.x)),
                f8_sub(point.y, f8_clamp(point.y, f8_negate(half.y), half.y)),
                f8_sub(point.z, f8_clamp(point.z, f8_negate(half.z), half.z))};
}

// The squared distance from a box is convex along a segment, and its slope is linear between the places where
// the segment crosses the box's planes. So the two places around the slope's zero give that exactly.
static f8 nearest_to_box(v8 middle, v8 along, v8 half) {
    const f8 starts[3] = {middle.x, middle.y, middle.z};
    const f8 rates[3] = {along.x, along.y, along.z};
    const f8 halves[3] = {half.x, half.y, half.z};
    f8 places[2] = {f8_set(-1), f8_set(1)};
    f8 slopes[2] = {v8_dot(along, beyond_box(v8_sub(middle, along), half)),
                    v8_dot(along, beyond_box(v8_add(middle, along), half))};
    for (int i = 0; i < 6; i++) {
        f8 plane = i % 2 ? halves[i / 2] : f8_negate(halves[i / 2]);
        f8 place = f8_clamp(f8_div(f8_sub(plane, starts[i / 2]), rates[i / 2]), f8_set(-1), f8_set(1));
        f8 slope = v8_dot(along, beyond_box(v8_along(middle, along, place), half));
        const m8 narrows[2] = {m8_and(f8_less(slope, f8_set(0)), f8_less(places[0], place)),
                               m8_and(f8_at_most(f8_set(0), slope), f8_less(place, places[1]))};
        for (int side = 0; side < 2; side++) {
            places[side] = f8_select(narrows[side], place, places[side]);
            slopes[side] = f8_select(narrows[side], slope, slopes[side]);
        }
    }
    f8 share = f8_clamp(f8_div(slopes[0], f8_sub(slopes[0], slopes[1])), f8_set(0), f8_set(1));
    share = f8_select(f8_at_most(f8_set(0), slopes[0]), f8_set(0),
                      f8_select(f8_less(slopes[1], f8_set(0)), f8_set(1), share));
    return f8_add(places[0], f8_mul(f8_sub(places[1], places[0]), share));
}

static link8 link_to_box(const convex8 *round, const convex8 *box) {
    v8 start = round->origin;
    v8 local = v8_project(box->vectors, v8_sub(start, box->origin));
    if (round->core == VCNI_CORE_SEGMENT) {
        v8 along = v8_project(box->vectors, round->vectors[0]);
        f8 place = nearest_to_box(local, along, box->half_size);
        start = v8_along(start, round->vectors[0], place);
        local = v8_along(local, along, place);
    }
    return link_of(start, v8_negate(v8_combine(box->vectors, beyond_box(local, box->half_size))));
}

static link8 link_to_triangle(const convex8 *round, const convex8 *triangle) {
    const v8 *corners = triangle->vectors;
    v8 halves[3];
    link8 best = {v8_zero(), v8_zero(), f8_set(INFINITY)};
    for (int i = 0; i < 3; i++) {
        halves[i] = v8_times(v8_sub(corners[(i + 1) % 3], corners[i]), f8_set(0.5F));
        best = shorter(best, link_to_segment(round, v8_add(corners[i], halves[i]), halves[i]));
    }
    v8 normal = triangle->face;
    const v8 inwards[3] = {v8_cross(normal, halves[0]), v8_cross(normal, halves[1]),
                           v8_cross(normal, halves[2])};
    v8 point = round->origin;
    f8 height = v8_dot(v8_sub(point, corners[0]), normal);
    if (round->core == VCNI_CORE_SEGMENT) {
        // Its point that is nearest to the plane: an end, or where it goes through.
        f8 rate = v8_dot(round->vectors[0], normal);
        f8 place = f8_clamp(f8_div(f8_negate(height), rate), f8_set(-1), f8_set(1));
        point = v8_along(point, round->vectors[0], place);
        height = f8_add(height, f8_mul(rate, place));
    }
    m8 is_over = is_over_triangle(point, corners, inwards);
    return (link8){v8_select(is_over, point, best.start),
                   v8_select(is_over, v8_times(normal, f8_negate(height)), best.way),
                   f8_select(is_over, f8_mul(height, height), best.squared)};
}

void VCNI_KERNEL(find_round_gaps)(const pair8 *pair, gap8 *gap) {
    const convex8 *first = &pair->first;
    const convex8 *second = &pair->second;
    link8 link =
        second->core == VCNI_CORE_POINT     ? link_of(first->origin, v8_sub(second->origin, first->origin))
        : second->core == VCNI_CORE_SEGMENT ? link_to_segment(first, second->origin, second->vectors[0])
        : second->core == VCNI_CORE_BOX     ? link_to_box(first, second)
                                            : link_to_triangle(first, second);
    gap->distance = f8_sqrt(link.squared);
    gap->normal = (v8){f8_div(link.way.x, gap->distance), f8_div(link.way.y, gap->distance),
                       f8_div(link.way.z, gap->distance)};
    gap->points[0] = link.start;
    gap->points[1] = v8_add(link.start, link.way);
    // A link that is little longer than its rounding points anywhere.
    f8 least = f8_scale(v8_dot(v8_abs(gap->normal), pair->error), 256);
    gap->witnesses = m8_bits(f8_less(least, gap->distance));
    gap->overlaps = ALL_LANES & ~gap->witnesses;
    gap->certain = gap->overlaps & m8_bits(f8_less(f8_scale(pair->doubt, 128), pair->reach));
    gap->failures = 0;
}

typedef struct axis8 {
    v8 normal;
    f8 separation, bias;
} axis8;

VCNI_ALWAYS_INLINE void offer(axis8 *best, v8 normal, f8 separation) {
    m8 is_better = f8_less(f8_add(best->separation, best->bias), separation);
    best->normal = v8_select(is_better, normal, best->normal);
    best->separation = f8_select(is_better, separation, best->separation);
}

// In the frame of a box, in which the second core is the three `vectors` around `middle`: the half edges of a
// box, or the corners of a triangle.
VCNI_ALWAYS_INLINE void try_axis(axis8 *best, v8 normal, v8 half, v8 middle, const v8 vectors[3],
                                 bool is_box) {
    v8 along = v8_project(vectors, normal);
    f8 center;
    f8 width;
    if (is_box) {
        center = v8_dot(middle, normal);
        width = v8_sum(v8_abs(along));
    } else {
        f8 low = f8_min(f8_min(along.x, along.y), along.z);
        center = f8_scale(f8_add(v8_highest(along), low), 0.5F);
        width = f8_scale(f8_sub(v8_highest(along), low), 0.5F);
    }
    offer(best, v8_times(normal, f8_side(center)),
          f8_sub(f8_abs(center), f8_add(width, v8_dot(v8_abs(normal), half))));
}

// Each axis is measured on the shapes as it came out, so one that rounding has bent is only a poor one.
VCNI_ALWAYS_INLINE axis8 best_axis(const pair8 *pair, bool is_box) {
    const convex8 *box = &pair->first;
    const convex8 *other = &pair->second;
    v8 half = is_box ? other->half_size : v8_zero();
    const f8 halves[3] = {half.x, half.y, half.z};
    v8 middle = v8_project(box->vectors, v8_sub(other->origin, box->origin));
    v8 vectors[3];
    v8 edges[3];
    for (int i = 0; i < 3; i++) {
        edges[i] =
            v8_project(box->vectors, is_box ? other->vectors[i] : v8_sub(other->vectors[i], box->origin));
        vectors[i] = is_box ? v8_times(edges[i], halves[i]) : edges[i];
    }
    for (int i = 0; !is_box && i < 3; i++)
        edges[i] = v8_sub(vectors[(i + 1) % 3], vectors[i]);
    axis8 best = {v8_zero(), f8_set(-INFINITY), f8_scale(pair->size, AXIS_BIAS)};
    for (int i = 0; i < (is_box ? 3 : 1); i++)
        try_axis(&best, is_box ? edges[i] : v8_project(box->vectors, other->face), box->half_size, middle,
                 vectors, is_box);
    const f8 zero = f8_set(0);
    const f8 one = f8_set(1);
    const v8 axes[3] = {{one, zero, zero}, {zero, one, zero}, {zero, zero, one}};
    for (int i = 0; i < 3; i++)
        try_axis(&best, axes[i], box->half_size, middle, vectors, is_box);
    for (int i = 0; i < 3; i++) {
        v8 edge = edges[i];
        f8 least = f8_scale(v8_dot(edge, edge), MIN_CROSSING);
        const v8 crosses[3] = {{zero, f8_negate(edge.z), edge.y},
                               {edge.z, zero, f8_negate(edge.x)},
                               {f8_negate(edge.y), edge.x, zero}};
        for (int j = 0; j < 3; j++) {
            f8 squared = v8_dot(crosses[j], crosses[j]);
            f8 inverse = f8_select(f8_less(least, squared), f8_div(one, f8_sqrt(squared)), f8_set(NAN));
            try_axis(&best, v8_times(crosses[j], inverse), box->half_size, middle, vectors, is_box);
        }
    }
    best.normal = v8_combine(box->vectors, best.normal);
    return best;
}

void VCNI_KERNEL(separate_boxes)(const pair8 *pair, gap8 *gap) {
    axis8 best = pair->second.core == VCNI_CORE_BOX ? best_axis(pair, true) : best_axis(pair, false);
    gap->normal = best.normal;
    gap->distance = best.separation;
    gap->points[0] = gap->points[1] = v8_zero();
    gap->witnesses = gap->overlaps = gap->failures = 0;
    gap->certain = m8_bits(f8_less(f8_add(best.separation, f8_add(best.bias, pair->doubt)), f8_set(0)));
}

static vcni_placed_polytope polytope_in(const convex8 *convex, unsigned lane) {
    vcni_placed_polytope placed = {.polytope = &vcni_unit_cube};
    v8_lane(convex->core == VCNI_CORE_TRIANGLE ? &convex->vectors[0] : &convex->origin, lane, placed.origin);
    float other[3];
    if (convex->core != VCNI_CORE_HULL)
        v8_lane(convex->core == VCNI_CORE_BOX ? &convex->half_size : &convex->face, lane, other);
    for (int i = 0; i < 3; i++)
        v8_lane(&convex->vectors[convex->core == VCNI_CORE_TRIANGLE ? (i + 1) % 3 : i], lane, placed.axes[i]);
    if (convex->core == VCNI_CORE_HULL) {
        placed.polytope = convex->polytopes[lane];
    } else if (convex->core == VCNI_CORE_BOX) {
        for (int i = 0; i < 9; i++)
            placed.axes[i / 3][i % 3] *= other[i / 3];
    } else {
        placed.polytope = &vcni_unit_triangle;
        for (int axis = 0; axis < 3; axis++) {
            placed.axes[0][axis] -= placed.origin[axis];
            placed.axes[1][axis] -= placed.origin[axis];
            placed.axes[2][axis] = other[axis];
        }
    }
    return placed;
}

void VCNI_KERNEL(find_depths)(const pair8 *pair, gap8 *gap) {
    unsigned lanes = gap->overlaps & ~gap->failures & ~pair->first.misfits;
    gap->failures |= gap->overlaps;
    gap->overlaps = 0;
    if (pair->first.core <= VCNI_CORE_SEGMENT || !lanes)
        return;
    f8 tolerance = f8_scale(pair->size, AXIS_BIAS);
    f8 most = f8_add(tolerance, pair->doubt); // Across a wider gap, no axis of the test need be the normal.
    if (pair->first.core == VCNI_CORE_BOX && pair->second.core != VCNI_CORE_HULL) {
        gap8 axes;
        VCNI_KERNEL(separate_boxes)(pair, &axes);
        lanes &= m8_bits(f8_at_most(axes.distance, most));
        gap->normal = v8_select(m8_of(lanes), axes.normal, gap->normal);
        gap->distance = f8_select(m8_of(lanes), axes.distance, gap->distance);
        gap->certain |= axes.certain & lanes;
        gap->failures &= ~lanes;
        return;
    }
    while (lanes) {
        unsigned lane = take_lane(&lanes);
        vcni_placed_polytope first = polytope_in(&pair->first, lane);
        vcni_placed_polytope second = polytope_in(&pair->second, lane);
        vcni_sat_axis axis;
        if (!VCNI_KERNEL(separate_polytopes)(&first, &second, f8_lane(&tolerance, lane), &axis) ||
            !(axis.separation <= f8_lane(&most, lane)))
            continue;
        v8_set_lane(&gap->normal, lane, axis.normal);
        f8_set_lane(&gap->distance, lane, axis.separation);
        v8_set_lane(&gap->points[0], lane, axis.points[0]);
        v8_set_lane(&gap->points[1], lane, axis.points[1]);
        gap->certain |= (unsigned)(axis.separation < -4 * f8_lane(&most, lane)) << lane;
        gap->failures &= ~(1U << lane);
    }
}

void VCNI_KERNEL(check_accuracy)(const pair8 *pair, unsigned lanes, gap8 *gap) {
    v8 normal = v8_abs(gap->normal);
    f8 position = f8_mul(v8_dot(normal, v8_abs(pair->origin)), pair->scale);
    f8 allowed = f8_add(f8_scale(pair->size, ACCURACY), f8_scale(position, 0x1p-22F));
    gap->failures |= lanes & ~m8_bits(f8_at_most(v8_dot(normal, pair->error), allowed));
}

void VCNI_KERNEL(find_gap_exactly)(const pair8 *pair, unsigned lane, const vcni_convex *first,
                                   const vcni_convex *second, gap8 *gap) {
    float numbers[3];
    v8_lane(&pair->origin, lane, numbers);
    vcni_convex cores[2] = {*first, *second};
    for (int i = 0; i < 2; i++) {
        cores[i].origin = vcni_sub(cores[i].origin, vcni_vec_of(numbers));
        cores[i].radius = 0;
    }
    vcni_gap exact = vcni_convex_gap(&cores[0], &cores[1], INFINITY);
    double scale = f8_lane(&pair->scale, lane);
    vcni_vec_store(numbers, vcni_size(exact.normal) > 0 ? vcni_times(exact.normal, -1) : (vcni_vec){0, 1, 0});
    v8_set_lane(&gap->normal, lane, numbers);
    f8_set_lane(&gap->distance, lane, (float)(exact.distance * scale));
    for (int i = 0; i < 2; i++) {
        vcni_vec_store(numbers, vcni_times(exact.points[i], scale));
        v8_set_lane(&gap->points[i], lane, numbers);
    }
    gap->witnesses |= 1U << lane;
}
