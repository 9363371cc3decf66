// The gap between a cylinder or cone and any core, and the face that it turns to a normal.
//
// The separating axis test tries the normals that have a closed form. That settles most resting contacts. The
// others are found by GJK, with the shapes drawn a little apart along the best axis so far: seen from there,
// the nearest points have a normal that is no deeper. A deep overlap may have several such normals, and is
// left to EPA.
#include "collision/manifold/kernels/links.h"

enum { MAX_SLIDES = 5, CAP_CORNERS = 8 };

// All as shares of the smaller shape's size.
static const float AXIS_BIAS = 0x1p-16F;   // How much better a later axis must be.
static const float SLIDE_HEIGHT = 0x1p-8F; // How far apart GJK sees the cores.
static const float MAX_STRAY = 0x1p-12F;   // How far sideways its points may then be from each other.
static const float MAX_DEPTH = 0x1p-5F;
static const float LEVEL_CAP = 0x1p-12F; // A cap that rises less keeps its corners where they are.

// How far the core reaches along a normal of length 1.
VCNI_ALWAYS_INLINE f8 level_of(const convex8 *convex, v8 normal, unsigned lanes) {
    if (convex->core != VCNI_CORE_CURVED && convex->core != VCNI_CORE_BOX)
        return v8_dot(VCNI_KERNEL(support)(convex, normal, lanes), normal);
    v8 along = v8_project(convex->vectors, normal), half = convex->half_size;
    f8 middle = v8_dot(convex->origin, normal);
    if (convex->core == VCNI_CORE_BOX)
        return f8_add(middle, v8_dot(v8_abs(along), half));
    f8 outwards = f8_mul(f8_sqrt(f8_add(f8_mul(along.x, along.x), f8_mul(along.z, along.z))), half.x);
    f8 up = f8_mul(along.y, half.y);
    return f8_add(middle, f8_max(f8_sub(outwards, up), f8_add(f8_scale(outwards, convex->top), up)));
}

typedef struct axis_search {
    const pair8 *pair;
    unsigned lanes;
    v8 normal; // From the first core to the second.
    f8 separation;
} axis_search;

// Takes a normal of length 1, or NaN. Returns the lanes in which it is the best.
static unsigned offer(axis_search *search, v8 normal) {
    const pair8 *pair = search->pair;
    f8 separation = f8_negate(f8_add(level_of(&pair->first, normal, search->lanes),
                                     level_of(&pair->second, v8_negate(normal), search->lanes)));
    f8 needed = f8_add(search->separation, f8_scale(pair->size, AXIS_BIAS));
    m8 is_better = m8_and(f8_less(needed, separation), m8_of(search->lanes));
    search->normal = v8_select(is_better, normal, search->normal);
    search->separation = f8_select(is_better, separation, search->separation);
    return m8_bits(is_better);
}

// The lanes that are too deep for just any axis to do.
VCNI_ALWAYS_INLINE unsigned overlaps_of(const axis_search *search) {
    return m8_bits(f8_less(search->separation, f8_scale(search->pair->size, -0x1p-14F)));
}

static void offer_both_ways(axis_search *search, v8 normal) {
    offer(search, normal);
    offer(search, v8_negate(normal));
}

// NaN where it is too short to have a direction.
VCNI_ALWAYS_INLINE v8 unit_of(v8 a) {
    f8 squared = v8_dot(a, a);
    return v8_times(
        a, f8_select(f8_less(f8_set(0x1p-100F), squared), f8_div(f8_set(1), f8_sqrt(squared)), f8_set(NAN)));
}

// The unit vector square to the axis that is nearest to `direction`; the first axis where any would do.
VCNI_ALWAYS_INLINE v8 away_from_axis(const convex8 *own, v8 direction) {
    f8 x = v8_dot(direction, own->vectors[0]), z = v8_dot(direction, own->vectors[2]);
    v8 away = unit_of(v8_along(v8_times(own->vectors[0], x), own->vectors[2], z));
    return v8_select(f8_at_most(away.x, away.x), away, own->vectors[0]);
}

// The cylinder or cone of a pair, and the normals of its side: `away * cosine + axis * sine`.
typedef struct curved_side {
    const convex8 *own, *other;
    f8 sign; // Turns its outward normals into the pair's.
    f8 cosine, sine;
} curved_side;

static curved_side side_of(const pair8 *pair, bool is_first) {
    const convex8 *own = is_first ? &pair->first : &pair->second;
    v8 slope =
        unit_of((v8){f8_scale(own->half_size.y, 2), f8_scale(own->half_size.x, 1 - own->top), f8_set(0)});
    m8 is_flat = f8_at_most(own->half_size.y, f8_set(0)); // A disc has a side as well.
    m8 is_upright =
        own->top == 1 ? m8_of(ALL_LANES) : m8_or(is_flat, m8_of(~m8_bits(f8_at_most(slope.x, slope.x))));
    return (curved_side){own, is_first ? &pair->second : &pair->first, f8_set(is_first ? 1.0F : -1.0F),
                         f8_select(is_upright, f8_set(1), slope.x),
                         f8_select(is_upright, f8_set(0), slope.y)};
}

static void offer_side(axis_search *search, const curved_side *side, v8 away) {
    offer(search,
          v8_times(v8_along(v8_times(away, side->cosine), side->own->vectors[1], side->sine), side->sign));
}

// The two normals of the side that are square to an edge.
static void offer_across(axis_search *search, const curved_side *side, v8 edge) {
    v8 axis = side->own->vectors[1], away = away_from_axis(side->own, edge);
    f8 share =
        f8_div(f8_negate(f8_mul(side->sine, v8_dot(edge, axis))), f8_mul(side->cosine, v8_dot(edge, away)));
    f8 rest = f8_sqrt(f8_sub(f8_set(1), f8_mul(share, share)));
    v8 across = v8_cross(axis, away);
    offer_side(search, side, v8_along(v8_times(away, share), across, rest));
    offer_side(search, side, v8_along(v8_times(away, share), across, f8_negate(rest)));
}

// From the side and from each rim to a point.
static void offer_towards(axis_search *search, const curved_side *side, v8 point) {
    const convex8 *own = side->own;
    v8 offset = v8_sub(point, own->origin), away = away_from_axis(own, offset);
    offer_side(search, side, away);
    for (int end = 0; end < 2; end++) {
        v8 rim = v8_along(v8_times(own->vectors[1], f8_scale(own->half_size.y, end ? 1.0F : -1.0F)), away,
                          f8_scale(own->half_size.x, end ? own->top : 1));
        offer(search, v8_times(unit_of(v8_sub(offset, rim)), side->sign));
    }
}

// The other core's axis or segment, where it is nearest to this one's axis.
static void offer_between_axes(axis_search *search, const curved_side *side, v8 half) {
    const convex8 *own = side->own;
    f8 place;
    link8 link = link_from_segment(own->origin, v8_times(own->vectors[1], own->half_size.y),
                                   side->other->origin, half, &place);
    offer_side(search, side, away_from_axis(own, link.way));
}

// The direction of the rim where it is farthest along `direction`.
VCNI_ALWAYS_INLINE v8 tangent_of(const convex8 *own, v8 direction) {
    return v8_cross(own->vectors[1], away_from_axis(own, direction));
}

// Near a point, a rim is as good as a straight edge. Returns the lanes that have found a better axis so.
static unsigned offer_rim_at(axis_search *search, const curved_side *side, v8 point) {
    const convex8 *other = side->other;
    const v8 *vectors = other->vectors;
    f8 before = search->separation;
    v8 tangent = tangent_of(side->own, v8_sub(point, side->own->origin));
    if (other->core == VCNI_CORE_CURVED) {
        curved_side facing = side_of(search->pair, other == &search->pair->first);
        offer_across(search, &facing, tangent);
        offer_both_ways(search, unit_of(v8_cross(tangent, tangent_of(other, v8_sub(point, other->origin)))));
    }
    int edge_count = other->core == VCNI_CORE_SEGMENT ? 1 : other->core <= VCNI_CORE_BOX ? 3 : 0;
    for (int i = 0; i < edge_count; i++) {
        v8 edge = other->core == VCNI_CORE_TRIANGLE ? v8_sub(vectors[(i + 1) % 3], vectors[i]) : vectors[i];
        offer_both_ways(search, unit_of(v8_cross(tangent, edge)));
    }
    return m8_bits(f8_less(before, search->separation));
}

static unsigned offer_rims_at(axis_search *search, v8 point) {
    unsigned better = 0;
    for (int i = 0; i < 2; i++) {
        if ((i ? &search->pair->second : &search->pair->first)->core == VCNI_CORE_CURVED) {
            curved_side side = side_of(search->pair, i == 0);
            better |= offer_rim_at(search, &side, point);
        }
    }
    return better;
}

static void offer_curved_axes(axis_search *search, const curved_side *side) {
    const convex8 *other = side->other;
    const v8 *vectors = other->vectors;
    offer_both_ways(search, side->own->vectors[1]);
    if (other->core == VCNI_CORE_SEGMENT || other->core == VCNI_CORE_CURVED) {
        bool is_curved = other->core == VCNI_CORE_CURVED;
        offer_between_axes(search, side, is_curved ? v8_times(vectors[1], other->half_size.y) : vectors[0]);
        offer_across(search, side, vectors[is_curved]);
    }
    for (int i = 0; i < 3 && other->core == VCNI_CORE_BOX; i++)
        offer_across(search, side, vectors[i]);
    for (int i = 0; i < 3 && other->core == VCNI_CORE_TRIANGLE; i++) {
        offer_across(search, side, v8_sub(vectors[(i + 1) % 3], vectors[i]));
        offer_side(search, side, away_from_axis(side->own, v8_sub(vectors[i], side->own->origin)));
    }
    v8 inwards = v8_times(search->normal, f8_negate(side->sign));
    offer_towards(search, side, VCNI_KERNEL(support)(other, inwards, search->lanes));
}

// Faces come first, and so win ties.
static axis_search best_axis(const pair8 *pair, unsigned lanes) {
    axis_search search = {pair, lanes, {f8_set(0), f8_set(1), f8_set(0)}, f8_set(-INFINITY)};
    const convex8 *both[2] = {&pair->first, &pair->second};
    for (int i = 0; i < 2; i++) {
        for (int axis = 0; axis < 3 && both[i]->core == VCNI_CORE_BOX; axis++)
            offer_both_ways(&search, both[i]->vectors[axis]);
        if (both[i]->core == VCNI_CORE_TRIANGLE)
            offer_both_ways(&search, unit_of(both[i]->face));
    }
    for (int i = 0; i < 2; i++) {
        if (both[i]->core == VCNI_CORE_CURVED) {
            curved_side side = side_of(pair, i == 0);
            offer_curved_axes(&search, &side);
        }
    }
    return search;
}

// A point that is clearly outside takes its normal from the profile, which no tie between axes can bend.
static void aim_at_point(axis_search *search) {
    const pair8 *pair = search->pair;
    const convex8 *own = &pair->second;
    v8 offset = v8_sub(pair->first.origin, own->origin), away = away_from_axis(own, offset);
    const f8 zero = f8_set(0), radius = own->half_size.x, height = own->half_size.y;
    v8 point = {v8_dot(offset, away), v8_dot(offset, own->vectors[1]), zero};
    link8 link = link_from_point(point, (v8){f8_scale(radius, (1 + own->top) / 2), zero, zero},
                                 (v8){f8_scale(radius, (own->top - 1) / 2), height, zero});
    for (int end = 0; end < 2; end++) {
        v8 on_cap = {f8_min(point.x, f8_scale(radius, end ? own->top : 1)),
                     f8_scale(height, end ? 1.0F : -1.0F), zero};
        link = shorter(link, link_of(point, v8_sub(on_cap, point)));
    }
    f8 distance = f8_sqrt(link.squared);
    m8 is_clear = f8_less(f8_scale(pair->doubt, 256), search->separation);
    v8 normal =
        v8_along(v8_times(away, f8_div(link.way.x, distance)), own->vectors[1], f8_div(link.way.y, distance));
    search->normal = v8_select(is_clear, normal, search->normal);
    search->separation = f8_select(is_clear, distance, search->separation);
}

// A shallow overlap ends when the cylinder or cone shrinks a little, and GJK then gives about its normal.
static void offer_shrunken(axis_search *search) {
    pair8 pair = *search->pair;
    convex8 *own = &pair.second;
    f8 inset = f8_scale(pair.size, 3 * MAX_DEPTH);
    own->half_size = v8_max(v8_sub(own->half_size, (v8){inset, inset, inset}), v8_zero());
    pair.reach = f8_set(INFINITY);
    pair.size = f8_scale(pair.size, 256); // It need not be exact.
    gap8 gap;
    VCNI_KERNEL(gjk)(&pair, search->lanes, true, &search->normal, &gap);
    offer(search, v8_select(m8_of(gap.witnesses), gap.normal, search->normal));
}

// Returns the lanes that have their normal and their points.
static unsigned slide(axis_search *search, unsigned lanes, gap8 *gap) {
    const pair8 *pair = search->pair;
    pair8 parted = *pair;
    parted.reach = f8_set(INFINITY);
    f8 radii = f8_add(pair->first.radius, pair->second.radius);
    // A rounded surface forgives a point that is a little to the side.
    f8 share = f8_clamp(f8_div(pair->first.radius, radii), f8_set(0), f8_set(1));
    f8 most = f8_add(f8_scale(pair->size, MAX_STRAY), f8_scale(radii, 0x1p-7F));
    unsigned found = 0;
    for (int step = 0; lanes && step < MAX_SLIDES; step++) {
        v8 before = search->normal;
        f8 lift = f8_max(f8_sub(f8_scale(pair->size, SLIDE_HEIGHT), search->separation), f8_set(0));
        parted.first.origin = v8_along(pair->first.origin, before, f8_negate(lift));
        gap8 seen;
        VCNI_KERNEL(gjk)(&parted, lanes, true, &before, &seen);
        search->lanes = lanes &= seen.witnesses;
        offer(search, seen.normal);
        v8 point = v8_along(seen.points[0], before, lift);
        v8 stray = v8_sub(seen.points[1], v8_along(point, search->normal, search->separation));
        gap->points[0] = v8_select(m8_of(lanes), v8_along(point, stray, share), gap->points[0]);
        f8 allowed = f8_add(most, f8_scale(f8_abs(f8_sub(search->separation, radii)), 0x1p-5F));
        unsigned done = lanes & m8_bits(f8_at_most(v8_dot(stray, stray), f8_mul(allowed, allowed)));
        search->lanes = done & overlaps_of(search);
        if (search->lanes)
            done &= ~(offer_rims_at(search, point) | offer_rims_at(search, seen.points[1]));
        found |= done;
        lanes &= ~done;
    }
    return found;
}

// How deep a point lies in a cylinder or cone.
static f8 depth_in_curved(const curved_side *side, v8 point) {
    const convex8 *own = side->own;
    v8 offset = v8_sub(point, own->origin);
    f8 out = v8_dot(offset, away_from_axis(own, offset)), up = v8_dot(offset, own->vectors[1]);
    f8 within_side = f8_sub(f8_mul(f8_sub(own->half_size.x, out), side->cosine),
                            f8_mul(f8_add(up, own->half_size.y), side->sine));
    return f8_min(within_side, f8_sub(own->half_size.y, f8_abs(up)));
}

// The same for the hull of one lane, by its facets.
static float depth_in_hull(const convex8 *hull, unsigned lane, const v8 *point) {
    float numbers[3];
    v8 axes[3];
    for (int axis = 0; axis < 3; axis++) {
        v8_lane(&hull->vectors[axis], lane, numbers);
        axes[axis] = v8_set(numbers);
    }
    v8 offsets = v8_sub(*point, hull->origin);
    v8_lane(&offsets, lane, numbers);
    f8 shrink = f8_div(f8_set(1), v8_sum(v8_abs(axes[0])));
    const v8 units[3] = {v8_times(axes[0], shrink), v8_times(axes[1], shrink), v8_times(axes[2], shrink)};
    const v8 duals[3] = {v8_cross(units[1], units[2]), v8_cross(units[2], units[0]),
                         v8_cross(units[0], units[1])};
    f8 inverse = f8_div(shrink, v8_dot(units[0], duals[0]));
    const vcni_polytope *polytope = hull->polytopes[lane];
    f8 height = f8_set(polytope->facet_count ? -INFINITY : INFINITY);
    for (uint32_t first = 0; first < polytope->facet_count; first += 8) {
        const float(*facets)[8] = polytope->facet_lanes[first / 8];
        v8 normal = v8_times(v8_combine(duals, v8_load(facets)), inverse);
        f8 above = f8_div(f8_sub(v8_dot(normal, v8_set(numbers)), f8_load(facets[3])),
                          f8_sqrt(v8_dot(normal, normal)));
        height = f8_max(height, f8_min(above, f8_set(INFINITY)));
    }
    return -f8_highest(height);
}

// The test does not try the axes of a hull. So a depth counts only if one shape's point is as deep in the
// other.
static unsigned unproved_depths(const pair8 *pair, unsigned lanes, const gap8 *gap) {
    if (pair->first.core != VCNI_CORE_HULL || !lanes)
        return 0;
    f8 needed = f8_sub(f8_negate(gap->distance), f8_scale(pair->size, 0x1p-14F));
    curved_side side = side_of(pair, false);
    unsigned unproved = lanes & ~m8_bits(f8_at_most(needed, depth_in_curved(&side, gap->points[0])));
    for (unsigned rest = unproved; rest;) {
        unsigned lane = take_lane(&rest);
        if (depth_in_hull(&pair->first, lane, &gap->points[1]) >= f8_lane(&needed, lane))
            unproved &= ~(1U << lane);
    }
    return unproved;
}

// Two points that are nearer than the reach prove that the cores are. A deeper overlap needs proof of its
// own.
static unsigned unproved_overlaps(const pair8 *pair, unsigned lanes, const gap8 *gap) {
    f8 doubt = f8_add(pair->doubt, f8_scale(pair->size, 0x1p-9F));
    lanes &= m8_bits(f8_less(f8_sub(gap->distance, doubt), f8_negate(pair->reach))) &
             m8_bits(f8_less(gap->distance, f8_set(0)));
    if (!lanes)
        return 0;
    gap8 plain;
    VCNI_KERNEL(gjk)(pair, lanes, false, NULL, &plain);
    return lanes & ~plain.certain;
}

void VCNI_KERNEL(find_curved_gaps)(const pair8 *pair, unsigned lanes, bool is_quick, gap8 *gap) {
    axis_search search = best_axis(pair, lanes);
    *gap = (gap8){.points = {pair->first.origin}};
    f8 far = f8_add(pair->reach, f8_add(pair->doubt, f8_scale(pair->size, 0x1p-13F)));
    unsigned near = lanes & m8_bits(f8_at_most(search.separation, far));
    if (pair->first.core == VCNI_CORE_POINT) { // The test has tried all that can be nearest to a point.
        aim_at_point(&search);
        gap->witnesses = near;
        near = 0;
    } else if (is_quick) {
        search.lanes = near & overlaps_of(&search);
        if (search.lanes) {
            v8 deepest = VCNI_KERNEL(support)(&pair->first, search.normal, search.lanes);
            offer_rims_at(&search,
                          VCNI_KERNEL(support)(&pair->second, v8_negate(search.normal), search.lanes));
            offer_rims_at(&search, deepest);
        }
    } else {
        search.lanes = near & overlaps_of(&search);
        if (search.lanes && pair->first.core >= VCNI_CORE_HULL && pair->second.core == VCNI_CORE_CURVED)
            offer_shrunken(&search);
        gap->witnesses = slide(&search, near, gap);
        gap->failures = near & ~gap->witnesses;
    }
    gap->normal = search.normal;
    gap->distance = search.separation;
    gap->points[1] = v8_along(gap->points[0], gap->normal, gap->distance);
    gap->failures |= near & m8_bits(f8_less(gap->distance, f8_scale(pair->size, -MAX_DEPTH)));
    gap->failures |= unproved_depths(pair, near & ~gap->failures & overlaps_of(&search), gap);
    gap->failures |= unproved_overlaps(pair, near & ~gap->failures, gap);
}

VCNI_ALWAYS_INLINE v8 on_disc(const convex8 *own, f8 x, f8 z) {
    return v8_along(v8_times(own->vectors[0], f8_mul(x, own->half_size.x)), own->vectors[2],
                    f8_mul(z, own->half_size.z));
}

// The unit circle's point that goes to the disc's farthest along a direction, given along the axes.
VCNI_ALWAYS_INLINE v8 farthest_on_circle(const convex8 *own, v8 along) {
    f8 widest = f8_max(own->half_size.x, own->half_size.z);
    v8 way = unit_of((v8){f8_mul(along.x, f8_div(own->half_size.x, widest)), f8_set(0),
                          f8_mul(along.z, f8_div(own->half_size.z, widest))});
    return v8_select(f8_at_most(way.x, way.x), way, (v8){f8_set(1), f8_set(0), f8_set(0)});
}

// The ends of the line of the side that faces `direction`, from the base up.
VCNI_ALWAYS_INLINE v8 find_generator(const convex8 *own, v8 direction, v8 ends[2]) {
    v8 way = farthest_on_circle(own, v8_project(own->vectors, direction));
    v8 out = on_disc(own, way.x, way.z), up = v8_times(own->vectors[1], own->half_size.y);
    ends[0] = v8_add(v8_sub(own->origin, up), out);
    ends[1] = v8_along(v8_add(own->origin, up), out, f8_set(own->top));
    return way;
}

v8 VCNI_KERNEL(support_of_curved)(const convex8 *convex, v8 direction) {
    v8 ends[2];
    find_generator(convex, direction, ends);
    return v8_select(f8_less(v8_dot(v8_sub(ends[1], ends[0]), direction), f8_set(0)), ends[0], ends[1]);
}

// A cap's corners are fixed in the shape, so that it stands still. Only where it is tilted does one of them
// move to the lowest point.
size_t VCNI_KERNEL(face_of_curved)(const convex8 *convex, v8 normal, f8 size, unsigned lanes, v8 *corners,
                                   i8 *names, m8 *is_line) {
    static const float COSINES[CAP_CORNERS] = {1,  0.70710678F,  0, -0.70710678F,
                                               -1, -0.70710678F, 0, 0.70710678F};
    v8 ends[2];
    v8 way = find_generator(convex, normal, ends);
    v8 line = v8_sub(ends[1], ends[0]), out = on_disc(convex, way.x, way.z);
    f8 climb = v8_dot(line, normal), rise = v8_dot(out, normal);
    m8 is_top = m8_and(f8_less(f8_set(0), climb), f8_less(f8_set(0), f8_set(convex->top)));
    // The cap's slope against the side's. A disc has no side to speak of.
    m8 is_cap = f8_at_most(f8_mul(rise, f8_sqrt(v8_dot(line, line))),
                           f8_mul(f8_abs(climb), f8_sqrt(v8_dot(out, out))));
    is_cap = m8_and(is_cap, m8_or(is_top, m8_or(f8_at_most(climb, f8_set(0)),
                                                f8_at_most(convex->half_size.y, f8_set(0)))));
    *is_line = m8_of(~m8_bits(is_cap));
    size_t count = m8_bits(is_cap) & lanes ? CAP_CORNERS : 2;
    v8 middle = v8_along(convex->origin, convex->vectors[1],
                         f8_select(is_top, convex->half_size.y, f8_negate(convex->half_size.y)));
    unsigned unmoved = m8_bits(f8_less(f8_scale(size, LEVEL_CAP), rise));
    for (uint32_t i = 0; i < count; i++) {
        f8 x = f8_set(COSINES[i]), z = f8_set(COSINES[(i + 6) % CAP_CORNERS]);
        unsigned nearest =
            unmoved & m8_bits(f8_less(f8_set(0.9238F), f8_add(f8_mul(x, way.x), f8_mul(z, way.z))));
        unmoved &= ~nearest;
        v8 corner = v8_add(middle, v8_select(m8_of(nearest), out, on_disc(convex, x, z)));
        corners[i] = v8_select(is_cap, corner, ends[i > 0]);
        names[i] =
            i8_select(is_cap, i8_select(is_top, i8_set(2 + CAP_CORNERS + i), i8_set(2 + i)), i8_set(i > 0));
    }
    return count;
}
