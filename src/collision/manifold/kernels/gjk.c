// GJK (Gilbert, Johnson and Keerthi, 1988) for eight pairs at once, with no branch on the simplex.
//
// The simplex always has three corners, of which some may repeat. Each step tries all edges and faces at the
// new corner and keeps the nearest. A lane is done when a true axis and two true points agree.
#include "collision/manifold/kernels/lanes.h"

enum { MAX_STEPS = 24 };

// A face whose angle has a smaller squared sine has no normal to speak of.
static const float MIN_FACE = 0x1p-24F;

// A face wins a tie with its edges, as its normal is the more accurate.
static const float FACE_BIAS = 1 - 0x1p-12F;

typedef struct simplex8 {
    v8 corners[3], on_first[3]; // Points of the second core less points of the first; and the latter.
    f8 weights[2];              // Of the last two corners, in the point nearest the origin.
    f8 squared_distance;
    v8 direction; // To that point.
} simplex8;

// Whether the tetrahedron holds the origin, and in `*surely` whether it does so by more than rounding.
VCNI_ALWAYS_INLINE unsigned holds_origin(const v8 edges[3], const v8 normals[3], const f8 heights[3],
                                         f8 noise, unsigned *surely) {
    f8 volume = v8_dot(edges[0], normals[0]);
    f8 side = f8_negate(f8_side(volume));
    f8 rest = f8_abs(volume);
    f8 least = rest;
    for (int i = 0; i < 3; i++) {
        f8 share = f8_mul(heights[i], side);
        rest = f8_sub(rest, share);
        least = f8_min(least, share);
    }
    least = f8_min(least, rest);
    *surely = m8_bits(f8_less(noise, least));
    return m8_bits(f8_less(f8_set(0), least));
}

static unsigned add_corner(simplex8 *simplex, v8 corner, v8 on_first, f8 doubt, unsigned *surely) {
    v8 edges[3];
    v8 moments[3];
    f8 squares[3];
    f8 best = f8_set(INFINITY);
    f8 weights[2] = {f8_set(0), f8_set(0)};
    f8 kept[2] = {f8_set(3), f8_set(3)}; // Which old corners stay; 3 is the new one again.
    v8 direction = corner;
    for (int i = 0; i < 3; i++) {
        edges[i] = v8_sub(simplex->corners[i], corner);
        moments[i] = v8_cross(edges[i], corner);
        squares[i] = v8_dot(edges[i], edges[i]);
        f8 inverse = f8_div(f8_set(1), squares[i]);
        f8 along = f8_clamp(f8_mul(f8_negate(v8_dot(corner, edges[i])), inverse), f8_set(0), f8_set(1));
        v8 point = v8_along(corner, edges[i], along);
        f8 squared = v8_dot(point, point);
        m8 is_better = f8_less(squared, best);
        m8 is_inner = m8_and(f8_less(f8_set(0), along), f8_less(along, f8_set(1)));
        point = v8_select(is_inner, v8_times(v8_cross(moments[i], edges[i]), inverse), point);
        best = f8_min(squared, best);
        direction = v8_select(is_better, point, direction);
        weights[0] = f8_select(is_better, along, weights[0]);
        kept[0] = f8_select(is_better, f8_set((float)i), kept[0]);
    }
    v8 normals[3];
    f8 heights[3];
    for (int k = 0; k < 3; k++) {
        int i = (k + 1) % 3;
        int j = (k + 2) % 3;
        normals[k] = v8_cross(edges[i], edges[j]);
        heights[k] = v8_dot(normals[k], corner);
        f8 area = v8_dot(normals[k], normals[k]);
        f8 inverse = f8_div(f8_set(1), area);
        f8 u = f8_mul(v8_dot(moments[j], normals[k]), inverse);
        f8 v = f8_mul(f8_negate(v8_dot(moments[i], normals[k])), inverse);
        f8 share = f8_mul(heights[k], inverse);
        f8 squared = f8_scale(f8_mul(share, heights[k]), FACE_BIAS);
        m8 is_better =
            m8_and(m8_and(f8_at_most(f8_set(0), f8_min(u, v)), f8_at_most(f8_add(u, v), f8_set(1))),
                   m8_and(f8_less(f8_scale(f8_mul(squares[i], squares[j]), MIN_FACE), area),
                          f8_less(squared, best)));
        best = f8_select(is_better, squared, best);
        direction = v8_select(is_better, v8_times(normals[k], share), direction);
        weights[0] = f8_select(is_better, u, weights[0]);
        weights[1] = f8_select(is_better, v, weights[1]);
        kept[0] = f8_select(is_better, f8_set((float)i), kept[0]);
        kept[1] = f8_select(is_better, f8_set((float)j), kept[1]);
    }
    v8 corners[2];
    v8 firsts[2];
    for (int place = 0; place < 2; place++) {
        corners[place] = corner;
        firsts[place] = on_first;
        for (int i = 0; i < 3; i++) {
            m8 is_it = i8_equal(i8_bits(kept[place]), i8_bits(f8_set((float)i)));
            corners[place] = v8_select(is_it, simplex->corners[i], corners[place]);
            firsts[place] = v8_select(is_it, simplex->on_first[i], firsts[place]);
        }
    }
    *simplex = (simplex8){{corner, corners[0], corners[1]},
                          {on_first, firsts[0], firsts[1]},
                          {weights[0], weights[1]},
                          best,
                          direction};
    f8 longest = f8_max(f8_max(squares[0], squares[1]), squares[2]);
    return holds_origin(edges, normals, heights, f8_mul(doubt, f8_scale(longest, 4)), surely);
}

VCNI_ALWAYS_INLINE v8 weighted(const v8 points[3], const f8 weights[2]) {
    return v8_along(v8_along(points[0], v8_sub(points[1], points[0]), weights[0]),
                    v8_sub(points[2], points[0]), weights[1]);
}

static v8 guess_direction(const pair8 *pair) {
    const v8 *corners = pair->second.vectors;
    v8 middle = pair->second.core == VCNI_CORE_TRIANGLE
                    ? v8_times(v8_add(v8_add(corners[0], corners[1]), corners[2]), f8_set(1.0F / 3))
                    : pair->second.origin;
    v8 guess = v8_sub(middle, pair->first.origin);
    return v8_select(f8_less(f8_set(0x1p-80F), v8_dot(guess, guess)), guess,
                     (v8){f8_set(0), f8_set(1), f8_set(0)});
}

void VCNI_KERNEL(gjk)(const pair8 *pair, unsigned lanes, bool wants_distance, const v8 *guess, gap8 *gap) {
    *gap = (gap8){.normal = v8_zero(), .distance = f8_set(0), .points = {v8_zero(), v8_zero()}};
    simplex8 simplex = {.direction = guess ? *guess : guess_direction(pair),
                        .squared_distance = f8_set(INFINITY)};
    for (int step = 0; lanes && step < MAX_STEPS; step++) {
        f8 length = f8_sqrt(v8_dot(simplex.direction, simplex.direction));
        v8 normal = v8_times(simplex.direction, f8_div(f8_set(1), length));
        v8 on_first = VCNI_KERNEL(support)(&pair->first, simplex.direction, lanes);
        v8 corner =
            v8_sub(VCNI_KERNEL(support)(&pair->second, v8_negate(simplex.direction), lanes), on_first);
        f8 separation = v8_dot(corner, normal);
        f8 tolerance = f8_add(f8_scale(pair->size, 0x1p-17F), v8_dot(v8_abs(normal), pair->error));
        unsigned apart = lanes & m8_bits(f8_less(f8_add(pair->reach, pair->doubt), separation));
        unsigned found =
            step ? lanes & ~apart & m8_bits(f8_at_most(f8_sub(length, separation), tolerance)) : 0;
        if (!wants_distance && step)
            found |= lanes & m8_bits(f8_less(f8_add(length, f8_scale(pair->doubt, 16)), pair->reach));
        if (apart | found) {
            m8 is_done = m8_of(apart | found);
            v8 point = weighted(simplex.on_first, simplex.weights);
            // Rounding in a sliver can give a plane that is nearer than its points.
            v8 link = weighted(simplex.corners, simplex.weights);
            f8 most = f8_add(length, pair->doubt);
            gap->failures |= found & m8_bits(f8_less(f8_mul(most, most), v8_dot(link, link)));
            gap->normal = v8_select(is_done, normal, gap->normal);
            gap->distance = f8_select(is_done, f8_select(m8_of(apart), separation, length), gap->distance);
            gap->points[0] = v8_select(is_done, point, gap->points[0]);
            gap->witnesses |= found;
            lanes &= ~(apart | found);
        }
        if (step == 0) {
            simplex =
                (simplex8){.corners = {corner, corner, corner}, .on_first = {on_first, on_first, on_first}};
            simplex.direction = corner;
            simplex.squared_distance = v8_dot(corner, corner);
        } else if (lanes) {
            unsigned surely;
            unsigned inside = lanes & add_corner(&simplex, corner, on_first, pair->doubt, &surely);
            gap->overlaps |= inside;
            gap->certain |= inside & surely;
            lanes &= ~inside;
        }
        unsigned touching = lanes & ~m8_bits(f8_less(f8_mul(tolerance, tolerance), simplex.squared_distance));
        gap->overlaps |= touching;
        lanes &= ~touching;
    }
    gap->failures |= lanes;
    gap->points[1] = v8_along(gap->points[0], gap->normal, gap->distance);
}
