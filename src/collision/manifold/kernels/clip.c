// From a normal to the points of a manifold: looks along it, clips the faces that the cores turn to each
// other, and keeps four points that span much of what they share.
//
// Each corner of that overlap is where an edge of one face starts within the other, so clipping the edges of
// both as intervals (Cyrus and Beck, 1978) finds them all, with no list that grows.
#include "collision/manifold/kernels/lanes.h"

// As shares of the smaller shape's size: depths and places that count as equal, and points that count as one.
static const float SLOP = 0x1p-14F;
static const float SAME_PLACE = 0x1p-9F;

// The cosine below which a face is too steep for the height of a point over it to be trusted.
static const float MIN_FACING = 0.1F;

// A later point must be this much better to be chosen, so that ties, which are common, do not flicker.
static const float LEAD = 1.04F;

// A lane with fewer corners repeats its last.
typedef struct polygon8 {
    size_t count;
    v8 corners[VCNI_FACE_CORNERS + 1]; // The first comes again at the end. They end up in the patch's frame.
    i8 names[VCNI_FACE_CORNERS + 1];
    f8 inward[VCNI_FACE_CORNERS][2];
    f8 lengths[VCNI_FACE_CORNERS];
    f8 slopes[2], facing, thickness;
    m8 has_area;
    m8 is_line; // A capsule's axis, or a line along a round side.
} polygon8;

static void face_of_box(const convex8 *box, v8 normal, polygon8 *face) {
    v8 along = v8_project(box->vectors, normal);
    v8 sizes = v8_abs(along);
    m8 is_z = f8_less(f8_max(sizes.x, sizes.y), sizes.z);
    m8 is_y = f8_less(sizes.x, sizes.y);
    const v8 halves[3] = {v8_times(box->vectors[0], box->half_size.x),
                          v8_times(box->vectors[1], box->half_size.y),
                          v8_times(box->vectors[2], box->half_size.z)};
    v8 turned[3];
    i8 bits[3];
    for (int i = 0; i < 3; i++) {
        turned[i] = v8_select(is_z, halves[(i + 2) % 3], v8_select(is_y, halves[(i + 1) % 3], halves[i]));
        bits[i] = i8_select(is_z, i8_set(1U << (i + 2) % 3),
                            i8_select(is_y, i8_set(1U << (i + 1) % 3), i8_set(1U << i)));
    }
    f8 side = f8_side(f8_select(is_z, along.z, f8_select(is_y, along.y, along.x)));
    v8 middle = v8_along(box->origin, turned[0], side);
    i8 base = i8_select(f8_less(side, f8_set(0)), i8_set(0), bits[0]);
    v8 sum = v8_add(turned[1], turned[2]);
    v8 difference = v8_sub(turned[1], turned[2]);
    face->count = 4;
    face->corners[0] = v8_add(middle, sum);
    face->corners[1] = v8_sub(middle, difference);
    face->corners[2] = v8_sub(middle, sum);
    face->corners[3] = v8_add(middle, difference);
    face->names[0] = i8_or(base, i8_or(bits[1], bits[2]));
    face->names[1] = i8_or(base, bits[2]);
    face->names[2] = base;
    face->names[3] = i8_or(base, bits[1]);
}

static void face_of_hull(const convex8 *hull, v8 normal, v8 point, unsigned lanes, polygon8 *face) {
    const v8 *axes = hull->vectors;
    // The axes are scaled like the pair, so their products could leave the range of `float`.
    f8 shrink = f8_div(f8_set(1), v8_sum(v8_abs(axes[0])));
    const v8 units[3] = {v8_times(axes[0], shrink), v8_times(axes[1], shrink), v8_times(axes[2], shrink)};
    const v8 duals[3] = {v8_cross(units[1], units[2]), v8_cross(units[2], units[0]),
                         v8_cross(units[0], units[1])};
    v8 local_normal = v8_project(units, normal);
    v8 local_point =
        v8_times(v8_project(duals, v8_sub(point, hull->origin)), f8_div(shrink, v8_dot(units[0], duals[0])));
    const vcni_face *faces[8];
    face->count = 1;
    for (unsigned rest = lanes; rest;) {
        unsigned lane = take_lane(&rest);
        float towards[3];
        float at[3];
        v8_lane(&local_normal, lane, towards);
        v8_lane(&local_point, lane, at);
        faces[lane] = VCNI_KERNEL(face_towards)(hull->polytopes[lane], towards, at);
        face->count = vcni_max_size(face->count, faces[lane]->count);
        f8_set_lane(&face->thickness, lane, faces[lane]->thickness);
    }
    face->thickness = f8_mul(face->thickness, v8_sum(v8_abs(v8_project(axes, normal))));
    for (size_t i = 0; i < face->count; i++) {
        v8 corner = v8_zero();
        uint32_t names[8] = {0};
        for (unsigned rest = lanes; rest;) {
            unsigned lane = take_lane(&rest);
            const vcni_polytope *polytope = hull->polytopes[lane];
            names[lane] =
                polytope->face_corners[faces[lane]->first + vcni_min_size(i, faces[lane]->count - 1)];
            v8_set_lane(&corner, lane, polytope->corners[names[lane]]);
        }
        face->corners[i] = corner;
        face->names[i] = i8_load(names);
    }
    for (size_t i = 0; i < face->count; i++)
        face->corners[i] = v8_add(hull->origin, v8_combine(axes, face->corners[i]));
}

static void find_face(const convex8 *convex, v8 normal, v8 point, f8 size, unsigned lanes, polygon8 *face) {
    face->thickness = f8_set(0);
    face->is_line = m8_of(convex->core == VCNI_CORE_SEGMENT ? ALL_LANES : 0);
    if (convex->core == VCNI_CORE_CURVED) {
        face->count = VCNI_KERNEL(face_of_curved)(convex, normal, size, lanes, face->corners, face->names,
                                                  &face->is_line);
    } else if (convex->core == VCNI_CORE_BOX) {
        face_of_box(convex, normal, face);
    } else if (convex->core == VCNI_CORE_HULL) {
        face_of_hull(convex, normal, point, lanes, face);
    } else {
        face->count = (size_t)(convex->core - VCNI_CORE_POINT) + 1;
        for (size_t i = 0; i < face->count; i++) {
            face->corners[i] = convex->core == VCNI_CORE_TRIANGLE ? convex->vectors[i]
                               : convex->core == VCNI_CORE_POINT
                                   ? convex->origin
                                   : v8_along(convex->origin, convex->vectors[0], f8_set(i ? -1.0F : 1.0F));
            face->names[i] = i8_set((uint32_t)i);
        }
    }
}

static void flatten(polygon8 *face, const v8 frame[3], uint32_t salt) {
    v8 *corners = face->corners;
    for (size_t i = 0; i < face->count; i++) {
        corners[i] = v8_project(frame, corners[i]);
        face->names[i] = scatter(face->names[i], salt);
    }
    v8 area = v8_zero();
    for (size_t i = 2; i < face->count; i++)
        area = v8_add(area, v8_cross(v8_sub(corners[i - 1], corners[0]), v8_sub(corners[i], corners[0])));
    // Both faces must go round the same way, or they would both find some corners, and neither the others.
    m8 is_clockwise = f8_less(area.z, f8_set(0));
    for (size_t i = 1, j = face->count - 1; i < j; i++, j--) {
        v8 corner = corners[i];
        i8 name = face->names[i];
        corners[i] = v8_select(is_clockwise, corners[j], corner);
        corners[j] = v8_select(is_clockwise, corner, corners[j]);
        face->names[i] = i8_select(is_clockwise, face->names[j], name);
        face->names[j] = i8_select(is_clockwise, name, face->names[j]);
    }
    corners[face->count] = corners[0];
    face->names[face->count] = face->names[0];
    f8 longest = f8_set(0);
    f8 rise = f8_set(0);
    for (size_t i = 0; i < face->count; i++) {
        v8 edge = v8_sub(corners[i + 1], corners[i]);
        face->lengths[i] = f8_sqrt(f8_add(f8_mul(edge.x, edge.x), f8_mul(edge.y, edge.y)));
        f8 inverse =
            f8_select(f8_less(f8_set(0), face->lengths[i]), f8_div(f8_set(1), face->lengths[i]), f8_set(0));
        face->inward[i][0] = f8_mul(f8_negate(edge.y), inverse);
        face->inward[i][1] = f8_mul(edge.x, inverse);
        longest = f8_max(face->lengths[i], longest);
        rise = f8_max(f8_abs(edge.z), rise);
    }
    f8 inverse = f8_div(f8_set(-1), area.z);
    face->slopes[0] = f8_mul(area.x, inverse);
    face->slopes[1] = f8_mul(area.y, inverse);
    m8 is_broad = f8_less(f8_scale(f8_mul(longest, longest), 0x1p-14F), f8_abs(area.z));
    f8 steepness = f8_div(rise, longest);
    steepness = f8_select(
        is_broad, f8_add(f8_mul(face->slopes[0], face->slopes[0]), f8_mul(face->slopes[1], face->slopes[1])),
        f8_max(f8_mul(steepness, steepness), f8_set(0)));
    face->facing = f8_div(f8_set(1), f8_sqrt(f8_add(f8_set(1), steepness)));
    face->has_area = m8_and(is_broad, f8_less(f8_set(MIN_FACING), face->facing));
}

VCNI_ALWAYS_INLINE f8 inside_of(const polygon8 *face, size_t side, v8 point) {
    return f8_add(f8_mul(f8_sub(point.x, face->corners[side].x), face->inward[side][0]),
                  f8_mul(f8_sub(point.y, face->corners[side].y), face->inward[side][1]));
}

// Adds, for each edge of `own`, the point at which it starts within `other`.
static void clip_edges(const polygon8 *own, const polygon8 *other, bool is_first, f8 slop, patch8 *patch) {
    f8 outside = f8_negate(slop);
    f8 starts[VCNI_FACE_CORNERS];
    for (size_t side = 0; side < other->count; side++)
        starts[side] = inside_of(other, side, own->corners[0]);
    for (size_t i = 0; i < own->count; i++) {
        f8 entry = f8_set(0);
        f8 exit = f8_set(1);
        i8 crossed = i8_set(0);
        for (size_t side = 0; side < other->count; side++) {
            f8 start = starts[side];
            f8 end = starts[side] = inside_of(other, side, own->corners[i + 1]);
            f8 share = f8_div(start, f8_sub(start, end));
            m8 enters = m8_and(f8_less(start, outside), f8_less(entry, share));
            entry = f8_select(enters, share, entry);
            crossed = i8_select(enters, i8_add(other->names[side], other->names[side + 1]), crossed);
            exit = f8_select(f8_less(end, outside), f8_min(share, exit), exit);
        }
        v8 point = v8_along(own->corners[i], v8_sub(own->corners[i + 1], own->corners[i]), entry);
        v8 offset = v8_sub(point, other->corners[0]);
        f8 level = f8_add(other->corners[0].z,
                          f8_add(f8_mul(offset.x, other->slopes[0]), f8_mul(offset.y, other->slopes[1])));
        // A repeated corner starts no edge. The corner of a polygon that is all one point does, once.
        m8 is_edge = i == 0 ? f8_at_most(slop, slop) : f8_less(f8_set(0), own->lengths[i]);
        // So does the far end of a segment that is seen end-on, however often other lanes make it repeat.
        if (i > 0 && i + 1 == own->count) {
            m8 is_segment = f8_at_most(v8_sum(v8_abs(v8_sub(own->corners[i], own->corners[1]))), f8_set(0));
            f8 length = v8_sum(v8_abs(v8_sub(own->corners[1], own->corners[0])));
            is_edge = m8_or(is_edge, m8_and(is_segment, f8_less(f8_set(0), length)));
        }
        m8 is_valid = m8_and(m8_and(f8_at_most(entry, exit), other->has_area), is_edge);
        m8 is_corner = f8_at_most(entry, f8_set(0));
        if (is_first)
            patch->corners[i] = m8_bits(is_corner);
        f8 gap = is_first ? f8_sub(level, point.z) : f8_sub(point.z, level);
        patch->items[patch->count++] = (candidate8){
            point.x, point.y, is_first ? point.z : level,
            f8_select(is_valid, f8_min(gap, f8_set(INFINITY)), f8_set(INFINITY)),
            i8_select(is_corner, own->names[i],
                      i8_add(i8_add(crossed, i8_set(is_first)), i8_add(own->names[i], own->names[i + 1])))};
    }
}

// A cylinder's side falls away only slowly beside its line, so logs that are not quite parallel still touch
// at both ends. Returns that fall at the end of `link`, and raises the squared distance that is `*allowed`
// there.
static f8 fall_of_side(const pair8 *pair, v8 link, v8 line, f8 inverse_square, f8 *allowed) {
    f8 exact = f8_scale(f8_mul(pair->size, pair->size), 0x1p-23F);
    *allowed = f8_max(*allowed, exact);
    if (pair->second.core != VCNI_CORE_CURVED || pair->second.top != 1)
        return f8_set(0);
    f8 along = f8_add(f8_mul(link.x, line.x), f8_mul(link.y, line.y));
    f8 across = f8_sub(f8_mul(link.x, line.y), f8_mul(link.y, line.x));
    f8 radius = f8_add(pair->second.half_size.x, f8_add(pair->first.radius, pair->second.radius));
    f8 reach = f8_scale(f8_mul(radius, f8_min(radius, pair->size)), 0x1p-6F);
    m8 is_beside =
        m8_and(f8_at_most(f8_mul(f8_mul(along, along), inverse_square), exact), f8_less(*allowed, reach));
    *allowed = f8_select(is_beside, reach, *allowed);
    return f8_select(is_beside, f8_div(f8_mul(f8_mul(across, across), inverse_square), f8_scale(radius, 2)),
                     f8_set(0));
}

// Two capsules or round sides rest on each other at the ends of the stretch that they share, where that lies
// along the normal.
static void clip_segments(const polygon8 *first, const polygon8 *second, const pair8 *pair, patch8 *patch) {
    v8 own = v8_sub(first->corners[1], first->corners[0]);
    v8 other = v8_sub(second->corners[1], second->corners[0]);
    f8 inverses[2] = {f8_div(f8_set(1), f8_mul(first->lengths[0], first->lengths[0])),
                      f8_div(f8_set(1), f8_mul(second->lengths[0], second->lengths[0]))};
    for (size_t i = 0; i < 2; i++) {
        v8 offset = v8_sub(first->corners[i], second->corners[0]);
        f8 along = f8_mul(f8_add(f8_mul(offset.x, other.x), f8_mul(offset.y, other.y)), inverses[1]);
        v8 end = v8_along(second->corners[0], other, f8_clamp(along, f8_set(0), f8_set(1)));
        offset = v8_sub(end, first->corners[0]);
        along = f8_mul(f8_add(f8_mul(offset.x, own.x), f8_mul(offset.y, own.y)), inverses[0]);
        v8 start = v8_along(first->corners[0], own, f8_clamp(along, f8_set(0), f8_set(1)));
        v8 link = v8_sub(end, start);
        f8 aside = f8_add(f8_mul(link.x, link.x), f8_mul(link.y, link.y));
        f8 allowed = f8_scale(f8_mul(pair->size, link.z), SLOP);
        if (pair->second.core == VCNI_CORE_CURVED || pair->first.core == VCNI_CORE_CURVED)
            link.z = f8_add(link.z, fall_of_side(pair, link, other, inverses[1], &allowed));
        m8 is_valid = m8_and(f8_at_most(aside, allowed), m8_and(first->is_line, second->is_line));
        // The surfaces meet where the radii divide the link.
        f8 share = f8_clamp(f8_div(pair->first.radius, f8_add(pair->first.radius, pair->second.radius)),
                            f8_set(0), f8_set(1));
        v8 place = v8_along(start, link, share);
        patch->corners[patch->count] = ALL_LANES;
        patch->items[patch->count++] = (candidate8){
            place.x, place.y, start.z, f8_select(is_valid, link.z, f8_set(INFINITY)), first->names[i]};
    }
}

void VCNI_KERNEL(clip_faces)(const pair8 *pair, v8 normal, const v8 points[2], unsigned lanes,
                             patch8 *patch) {
    polygon8 first;
    polygon8 second;
    frame_around(normal, patch->frame);
    find_face(&pair->first, normal, points[0], pair->size, lanes, &first);
    find_face(&pair->second, v8_negate(normal), points[1], pair->size, lanes, &second);
    flatten(&first, patch->frame, 1);
    flatten(&second, patch->frame, 1U << 30);
    patch->thickness = f8_scale(f8_add(first.thickness, second.thickness), 2);
    patch->sink = f8_add(f8_mul(pair->first.radius, f8_sub(f8_set(1), first.facing)),
                         f8_mul(pair->second.radius, f8_sub(f8_set(1), second.facing)));
    patch->count = 0;
    f8 slop = f8_scale(pair->size, SLOP);
    unsigned lines = m8_bits(m8_and(first.is_line, second.is_line)) & lanes;
    if (lines != lanes)
        clip_edges(&first, &second, true, slop, patch);
    if (lines)
        clip_segments(&first, &second, pair, patch);
    patch->first_count = patch->count;
    if (m8_bits(first.has_area) & lanes)
        clip_edges(&second, &first, false, slop, patch);
}

unsigned VCNI_KERNEL(fit_patch)(const pair8 *pair, const gap8 *gap, patch8 *patch) {
    f8 least = f8_set(INFINITY);
    for (size_t i = 0; i < patch->count; i++)
        least = f8_min(patch->items[i].gap, least);
    f8 slop = f8_scale(pair->size, SLOP);
    f8 allowance =
        f8_add(f8_add(f8_scale(slop, 0.5F), patch->thickness), v8_dot(v8_abs(gap->normal), pair->error));
    f8 shift = f8_sub(gap->distance, least);
    m8 is_attained = f8_at_most(f8_negate(allowance), shift);
    // The faces may lie a little off the true surface, or have been rounded, but all by about as much.
    shift = f8_select(is_attained, f8_min(shift, allowance), f8_set(0));
    f8 radii = f8_add(pair->first.radius, pair->second.radius);
    for (size_t i = 0; i < patch->count; i++) {
        f8 own = f8_max(f8_add(patch->items[i].gap, shift), gap->distance);
        m8 is_near =
            m8_and(f8_at_most(own, pair->reach),
                   f8_at_most(patch->sink, f8_add(slop, f8_scale(f8_abs(f8_sub(own, radii)), 0.25F))));
        m8 is_deepest = m8_and(is_attained, f8_at_most(patch->items[i].gap, least));
        patch->items[i].gap = f8_select(is_deepest, gap->distance, f8_select(is_near, own, f8_set(INFINITY)));
    }
    unsigned attained = m8_bits(is_attained);
    unsigned lacking = gap->witnesses & ~attained;
    if (lacking) {
        v8 point = v8_project(patch->frame, gap->points[0]);
        patch->items[patch->count++] = (candidate8){
            point.x, point.y, point.z, f8_select(m8_of(lacking), gap->distance, f8_set(INFINITY)), i8_set(0)};
    }
    return attained | lacking;
}

VCNI_ALWAYS_INLINE void take_if(m8 condition, const candidate8 *item, candidate8 *chosen) {
    *chosen =
        (candidate8){f8_select(condition, item->x, chosen->x), f8_select(condition, item->y, chosen->y),
                     f8_select(condition, item->z, chosen->z), f8_select(condition, item->gap, chosen->gap),
                     i8_select(condition, item->feature, chosen->feature)};
}

VCNI_ALWAYS_INLINE m8 is_there(const candidate8 *item) {
    return f8_less(item->gap, f8_set(INFINITY));
}

// Takes the item if it gains more than `*needed`, which then rises.
VCNI_ALWAYS_INLINE void take_if_better(const candidate8 *item, f8 gain, f8 *needed, candidate8 *chosen) {
    m8 is_better = m8_and(is_there(item), f8_less(*needed, gain));
    *needed = f8_select(is_better, f8_scale(gain, LEAD), *needed);
    take_if(is_better, item, chosen);
}

VCNI_ALWAYS_INLINE f8 squared_between(const candidate8 *a, const candidate8 *b) {
    f8 x = f8_sub(a->x, b->x);
    f8 y = f8_sub(a->y, b->y);
    return f8_add(f8_mul(x, x), f8_mul(y, y));
}

// Twice the area, positive if the three go counter-clockwise.
VCNI_ALWAYS_INLINE f8 area_of(const candidate8 *a, const candidate8 *b, const candidate8 *c) {
    return f8_sub(f8_mul(f8_sub(b->x, a->x), f8_sub(c->y, a->y)),
                  f8_mul(f8_sub(b->y, a->y), f8_sub(c->x, a->x)));
}

// The deepest point takes a free place, or else that of the point nearest to it.
static void include_deepest(const candidate8 *deepest, m8 is_missing, f8 same_place, candidate8 chosen[4]) {
    f8 distances[4];
    f8 least = f8_set(INFINITY);
    for (int i = 0; i < 4; i++) {
        distances[i] = f8_select(is_there(&chosen[i]), squared_between(&chosen[i], deepest),
                                 f8_scale(f8_mul(same_place, same_place), 4));
        least = f8_min(distances[i], least);
    }
    unsigned lanes = m8_bits(is_missing);
    for (int i = 0; i < 4; i++) {
        unsigned here = lanes & m8_bits(f8_at_most(distances[i], least));
        take_if(m8_of(here), deepest, &chosen[i]);
        lanes &= ~here;
    }
}

// The points go by their places alone, which change slowly, and not by their depths, which may all be alike.
void VCNI_KERNEL(reduce_patch)(const candidate8 *candidates, size_t count, f8 size, candidate8 chosen[4]) {
    const candidate8 none = {f8_set(0), f8_set(0), f8_set(0), f8_set(INFINITY), i8_set(0)};
    const candidate8 *end = candidates + count;
    f8 least_gap = f8_set(INFINITY);
    candidate8 anchor = none;
    for (const candidate8 *item = candidates; item < end; item++) {
        least_gap = f8_min(item->gap, least_gap);
        m8 is_first = m8_and(is_there(item), f8_at_most(f8_set(INFINITY), anchor.gap));
        take_if(is_first, item, &anchor);
    }
    candidate8 first = anchor;
    candidate8 second = none;
    candidate8 third = none;
    candidate8 fourth = none;
    f8 same_place = f8_scale(size, SAME_PLACE);
    f8 needed = f8_mul(same_place, same_place);
    for (const candidate8 *item = candidates; item < end; item++)
        take_if_better(item, squared_between(item, &anchor), &needed, &first);
    needed = f8_mul(same_place, same_place);
    for (const candidate8 *item = candidates; item < end; item++)
        take_if_better(item, squared_between(item, &first), &needed, &second);
    if (count > 2) {
        f8 least_area = f8_mul(same_place, f8_sqrt(squared_between(&first, &second)));
        needed = f8_select(is_there(&second), least_area, f8_set(INFINITY));
        for (const candidate8 *item = candidates; item < end; item++)
            take_if_better(item, f8_abs(area_of(&first, &second, item)), &needed, &third);
        f8 outward = f8_negate(f8_side(area_of(&first, &second, &third)));
        needed = f8_select(is_there(&third), least_area, f8_set(INFINITY));
        for (const candidate8 *item = candidates; item < end && m8_bits(is_there(&third)); item++) {
            f8 gain = f8_max(f8_mul(area_of(&second, &third, item), outward),
                             f8_mul(area_of(&third, &first, item), outward));
            take_if_better(item, f8_max(f8_mul(area_of(&first, &second, item), outward), gain), &needed,
                           &fourth);
        }
    }
    chosen[0] = first;
    chosen[1] = second;
    chosen[2] = third;
    chosen[3] = fourth;
    f8 least = f8_min(f8_min(first.gap, second.gap), f8_min(third.gap, fourth.gap));
    m8 is_missing = f8_less(f8_add(least_gap, f8_scale(size, SLOP)), least);
    if (m8_bits(is_missing)) {
        candidate8 deepest = none;
        for (const candidate8 *item = candidates; item < end; item++)
            take_if(f8_less(item->gap, deepest.gap), item, &deepest);
        include_deepest(&deepest, is_missing, same_place, chosen);
    }
    // One that is as deep but for the slop stands in for it.
    least = f8_select(is_missing, least_gap, least);
    for (int i = 0; i < 4; i++)
        chosen[i].gap = f8_select(m8_and(is_there(&chosen[i]), f8_at_most(chosen[i].gap, least)), least_gap,
                                  chosen[i].gap);
}
