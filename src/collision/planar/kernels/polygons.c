// Eight pairs of rounded polygons, or of a circle and one, from their poses to their manifolds.
//
// The method is that of outline.c, in `float` and measured from the first shape's position. A lane in which
// rounding could change whether the shapes are within the margin, or spoil a normal, is handed back.
#include "collision/manifold/kernels/lanes.h"
#include "collision/planar/pairs.h"

// What rounding may do to a distance, as a share of the pair's extent.
static const float ROUNDING = 0x1p-21F;

// A pair's extent may be this many times the size of its smaller shape. Its squares stay in range.
static const float MAX_RATIO = 256, MIN_SIZE = 0x1p-30F, MAX_EXTENT = 0x1p30F;

// As in outline.c.
static const float SAME_POINT = 0x1p-10F;

typedef struct xy8 {
    f8 x, y;
} xy8;

VCNI_ALWAYS_INLINE xy8 xy8_add(xy8 a, xy8 b) {
    return (xy8){f8_add(a.x, b.x), f8_add(a.y, b.y)};
}

VCNI_ALWAYS_INLINE xy8 xy8_sub(xy8 a, xy8 b) {
    return (xy8){f8_sub(a.x, b.x), f8_sub(a.y, b.y)};
}

VCNI_ALWAYS_INLINE xy8 xy8_times(xy8 a, f8 factor) {
    return (xy8){f8_mul(a.x, factor), f8_mul(a.y, factor)};
}

VCNI_ALWAYS_INLINE xy8 xy8_along(xy8 start, xy8 direction, f8 length) {
    return (xy8){f8_add(start.x, f8_mul(direction.x, length)), f8_add(start.y, f8_mul(direction.y, length))};
}

VCNI_ALWAYS_INLINE f8 xy8_dot(xy8 a, xy8 b) {
    return f8_add(f8_mul(a.x, b.x), f8_mul(a.y, b.y));
}

VCNI_ALWAYS_INLINE f8 xy8_size(xy8 a) {
    return f8_add(f8_abs(a.x), f8_abs(a.y));
}

VCNI_ALWAYS_INLINE xy8 xy8_select(m8 condition, xy8 if_true, xy8 if_false) {
    return (xy8){f8_select(condition, if_true.x, if_false.x), f8_select(condition, if_true.y, if_false.y)};
}

typedef struct pose8 {
    xy8 axes[2], position;
    f8 z, radius;
} pose8;

// Beyond a lane's own corners come copies of its first, whose edges have NaN for a normal and so never win.
typedef struct polygon8 {
    uint32_t count;
    i8 own_counts;
    xy8 corners[VCNI_LANE_CORNERS + 1], normals[VCNI_LANE_CORNERS];
    f8 size, extent; // The latter bounds the terms of its coordinates.
} polygon8;

VCNI_ALWAYS_INLINE pose8 load_poses(const vcni_packed_shape *const shapes[8]) {
    f8 numbers[16];
    load_packed_numbers(shapes, numbers);
    f8 squares[3];
    for (int axis = 0; axis < 3; axis++) {
        v8 column = {numbers[axis], numbers[axis + 4], numbers[axis + 8]};
        squares[axis] = v8_dot(column, column);
    }
    f8 middle = f8_clamp(squares[2], f8_min(squares[0], squares[1]), f8_max(squares[0], squares[1]));
    // NaN hands back a lane whose scale is too small to square.
    middle = f8_select(f8_less(middle, f8_set(0x1p-100F)), f8_set(NAN), middle);
    pose8 pose = {{{numbers[0], numbers[4]}, {numbers[1], numbers[5]}},
                  {numbers[3], numbers[7]},
                  numbers[11],
                  f8_mul(numbers[15], f8_sqrt(middle))};
    for (int axis = 0; shapes[0]->kind != VCN_SHAPE_HULL && axis < 2; axis++)
        pose.axes[axis] = xy8_times(pose.axes[axis], numbers[12 + axis]);
    return pose;
}

// NaN for an edge that is too short to square, which counts as having no length.
VCNI_ALWAYS_INLINE xy8 normal_of(xy8 edge, f8 turn) {
    f8 squared = xy8_dot(edge, edge);
    f8 length = f8_mul(f8_sqrt(f8_select(f8_less(squared, f8_set(0x1p-110F)), f8_set(NAN), squared)), turn);
    return (xy8){f8_div(edge.y, length), f8_div(f8_negate(edge.x), length)};
}

// Sets the box around the corners, before the transform.
VCNI_ALWAYS_INLINE void load_hulls(const vcni_packed_shape *const shapes[8], const xy8 axes[2], xy8 offset,
                                   f8 turn, polygon8 *polygon, xy8 box[2]) {
    f8 xs[9], ys[9];
    uint32_t counts[8], count = 0;
    for (int lane = 0; lane < 8; lane++) {
        const vcni_lane_polygon *source = &vcni_packed_hull(shapes[lane])->rim.polygon;
        xs[lane] = f8_load(source->x);
        ys[lane] = f8_load(source->y);
        counts[lane] = source->count;
        count = counts[lane] > count ? counts[lane] : count;
    }
    f8_transpose(xs);
    f8_transpose(ys);
    xs[8] = xs[0], ys[8] = ys[0];
    xy8 low = {xs[0], ys[0]}, high = low;
    for (uint32_t i = 0; i < count; i++) {
        polygon->corners[i] = xy8_along(xy8_along(offset, axes[0], xs[i]), axes[1], ys[i]);
        polygon->normals[i] = normal_of(
            xy8_along(xy8_times(axes[0], f8_sub(xs[i + 1], xs[i])), axes[1], f8_sub(ys[i + 1], ys[i])), turn);
        low = (xy8){f8_min(low.x, xs[i]), f8_min(low.y, ys[i])};
        high = (xy8){f8_max(high.x, xs[i]), f8_max(high.y, ys[i])};
    }
    polygon->count = count;
    polygon->own_counts = i8_load(counts);
    box[0] = low, box[1] = high;
}

// A rectangle has the corners (1, 1), (-1, 1) and their opposites, and a capsule's segment is its diagonal.
VCNI_ALWAYS_INLINE void load_symmetric(uint32_t half_count, const xy8 axes[2], xy8 offset, f8 turn,
                                       polygon8 *polygon) {
    const f8 minus_one = f8_set(-1), minus_two = f8_set(-2);
    const xy8 right = xy8_add(offset, axes[0]), left = xy8_sub(offset, axes[0]);
    const xy8 edges[2] = {xy8_times(axes[0], minus_two), xy8_times(axes[1], minus_two)};
    for (uint32_t i = 0; i < half_count; i++) {
        polygon->corners[i] = xy8_add(i ? left : right, axes[1]);
        polygon->corners[i + half_count] = xy8_sub(i ? right : left, axes[1]);
        polygon->normals[i] = normal_of(half_count == 2 ? edges[i] : xy8_add(edges[0], edges[1]), turn);
        polygon->normals[i + half_count] = xy8_times(polygon->normals[i], minus_one);
    }
    polygon->count = 2 * half_count;
    polygon->own_counts = i8_set(2 * half_count);
}

static void load_polygons(const vcni_packed_shape *const shapes[8], const pose8 *pose, xy8 offset,
                          polygon8 *polygon) {
    const xy8 axes[2] = {pose->axes[0], pose->axes[1]};
    f8 turn = f8_side(f8_sub(f8_mul(axes[0].x, axes[1].y), f8_mul(axes[0].y, axes[1].x)));
    xy8 box[2] = {{f8_set(-1), f8_set(-1)}, {f8_set(1), f8_set(1)}};
    if (shapes[0]->kind == VCN_SHAPE_HULL)
        load_hulls(shapes, axes, offset, turn, polygon, box);
    else if (shapes[0]->kind == VCN_SHAPE_BOX)
        load_symmetric(2, axes, offset, turn, polygon);
    else
        load_symmetric(1, axes, offset, turn, polygon);
    polygon->corners[polygon->count] = polygon->corners[0];
    xy8 scales = {f8_max(f8_abs(axes[0].x), f8_abs(axes[0].y)), f8_max(f8_abs(axes[1].x), f8_abs(axes[1].y))};
    xy8 widths = xy8_sub(box[1], box[0]);
    polygon->size =
        f8_add(f8_scale(f8_max(f8_mul(widths.x, scales.x), f8_mul(widths.y, scales.y)), 0.5F), pose->radius);
    xy8 reach = {f8_max(f8_negate(box[0].x), box[1].x), f8_max(f8_negate(box[0].y), box[1].y)};
    polygon->extent = f8_add(f8_add(xy8_dot(reach, scales), xy8_size(offset)), pose->radius);
}

typedef struct edge8 {
    f8 score;
    xy8 normal, ends[2];
    i8 corners[2];
} edge8;

// `best` is the highest of the scores of the polygon's edges. The first edge that has it is taken.
VCNI_ALWAYS_INLINE edge8 pick_edge(const polygon8 *polygon, const f8 *scores, f8 best) {
    edge8 edge = {
        best, polygon->normals[0], {polygon->corners[0], polygon->corners[1]}, {i8_set(0), i8_set(0)}};
    for (uint32_t i = polygon->count; i-- > 0;) {
        m8 is_best = f8_at_most(best, scores[i]);
        edge.normal = xy8_select(is_best, polygon->normals[i], edge.normal);
        edge.ends[0] = xy8_select(is_best, polygon->corners[i], edge.ends[0]);
        edge.ends[1] = xy8_select(is_best, polygon->corners[i + 1], edge.ends[1]);
        edge.corners[0] = i8_select(is_best, i8_set(i), edge.corners[0]);
    }
    i8 next = i8_add(edge.corners[0], i8_set(1));
    edge.corners[1] = i8_select(i8_less(next, polygon->own_counts), next, i8_set(0));
    return edge;
}

VCNI_ALWAYS_INLINE f8 separate_from(const polygon8 *polygon, const xy8 *points, uint32_t count,
                                    f8 *separations) {
    f8 best = f8_set(-INFINITY);
    for (uint32_t i = 0; i < polygon->count; i++) {
        xy8 normal = polygon->normals[i];
        f8 lowest = xy8_dot(normal, points[0]);
        for (uint32_t j = 1; j < count; j++)
            lowest = f8_min(xy8_dot(normal, points[j]), lowest);
        separations[i] = f8_sub(lowest, xy8_dot(normal, polygon->corners[i]));
        best = f8_max(separations[i], best);
    }
    return best;
}

// Sets how far the other lies beyond each edge, and returns the most. The usual counts get loops of their
// own.
static f8 separate(const polygon8 *polygon, const polygon8 *other, f8 *separations) {
    if (other->count == 4)
        return separate_from(polygon, other->corners, 4, separations);
    if (other->count == VCNI_LANE_CORNERS)
        return separate_from(polygon, other->corners, VCNI_LANE_CORNERS, separations);
    return separate_from(polygon, other->corners, other->count, separations);
}

// In the lanes where the polygon does not give the normal, its scores become how squarely its edges face it.
VCNI_ALWAYS_INLINE f8 face_normal(const polygon8 *polygon, m8 gives_normal, xy8 normal, f8 *scores) {
    f8 best = f8_set(-INFINITY);
    for (uint32_t i = 0; i < polygon->count; i++) {
        scores[i] = f8_select(gives_normal, scores[i], f8_negate(xy8_dot(polygon->normals[i], normal)));
        best = f8_max(scores[i], best);
    }
    return best;
}

VCNI_ALWAYS_INLINE xy8 best_normal(const polygon8 *polygon, const f8 *scores, f8 best) {
    xy8 normal = polygon->normals[0];
    for (uint32_t i = polygon->count; i-- > 0;)
        normal = xy8_select(f8_at_most(best, scores[i]), polygon->normals[i], normal);
    return normal;
}

// How the cores lie to each other.
typedef struct contact8 {
    xy8 normal;    // From the first to the second.
    f8 distance;   // Negative for an overlap.
    xy8 points[2]; // On the first core.
    f8 gaps[2];    // The second is INFINITY if there is only one point.
    i8 features[2];
    m8 is_corner; // The normal is that between two corners.
    m8 is_unsure;
} contact8;

static void meet_circles(const polygon8 *polygon, contact8 *contact) {
    const xy8 center = {f8_set(0), f8_set(0)};
    f8 scores[VCNI_LANE_CORNERS];
    edge8 edge = pick_edge(polygon, scores, separate_from(polygon, &center, 1, scores));
    xy8 along = xy8_sub(edge.ends[1], edge.ends[0]);
    m8 is_beyond = f8_less(xy8_dot(edge.ends[1], along), f8_set(0));
    m8 is_beside = m8_or(is_beyond, f8_less(f8_set(0), xy8_dot(edge.ends[0], along)));
    // A segment has no inside, though rounding may put a centre on its line behind both of its edges.
    m8 is_outside = m8_or(f8_at_most(f8_set(0), edge.score), i8_less(polygon->own_counts, i8_set(3)));
    xy8 corner = xy8_select(is_beyond, edge.ends[1], edge.ends[0]);
    f8 length = f8_sqrt(xy8_dot(corner, corner));
    contact->is_corner = m8_and(is_beside, is_outside);
    contact->is_unsure =
        m8_or(f8_at_most(edge.score, f8_set(-INFINITY)),
              m8_and(is_beside, f8_less(f8_abs(edge.score), f8_scale(polygon->extent, ROUNDING))));
    contact->normal =
        xy8_select(contact->is_corner, (xy8){f8_div(corner.x, length), f8_div(corner.y, length)},
                   xy8_sub(center, edge.normal));
    contact->gaps[0] = contact->distance = f8_select(contact->is_corner, length, edge.score);
    contact->gaps[1] = f8_set(INFINITY);
    contact->points[0] = contact->points[1] = center;
    contact->features[0] = contact->features[1] = i8_set(VCNI_FIRST_CORNERS);
}

// An edge as seen along the normal, with its ends in the order of their places along the tangent.
typedef struct side8 {
    f8 places[2], heights[2];
    i8 features[2];
} side8;

VCNI_ALWAYS_INLINE side8 side_of(const edge8 *edge, xy8 normal, bool is_first) {
    uint32_t name = is_first ? VCNI_FIRST_CORNERS : VCNI_SECOND_CORNERS;
    xy8 tangent = {f8_negate(normal.y), normal.x};
    f8 places[2] = {xy8_dot(edge->ends[0], tangent), xy8_dot(edge->ends[1], tangent)};
    f8 heights[2] = {xy8_dot(edge->ends[0], normal), xy8_dot(edge->ends[1], normal)};
    // A segment that stands on its end has only that.
    m8 stands = f8_less(f8_abs(f8_sub(places[1], places[0])),
                        f8_scale(f8_abs(f8_sub(heights[1], heights[0])), 0x1p-20F));
    f8 order = f8_sub(places[0], places[1]), lead = f8_sub(heights[is_first], heights[!is_first]);
    side8 side;
    for (int end = 0; end < 2; end++) {
        m8 is_swapped = f8_less(f8_set(0), f8_select(stands, end ? f8_negate(lead) : lead, order));
        side.places[end] = f8_select(is_swapped, places[!end], places[end]);
        side.heights[end] = f8_select(is_swapped, heights[!end], heights[end]);
        side.features[end] =
            i8_or(i8_select(is_swapped, edge->corners[!end], edge->corners[end]), i8_set(name));
    }
    return side;
}

VCNI_ALWAYS_INLINE f8 height_at(const side8 *side, f8 at) {
    f8 share = f8_div(f8_sub(at, side->places[0]), f8_sub(side->places[1], side->places[0]));
    share = f8_clamp(share, f8_set(0), f8_set(1));
    return f8_add(side->heights[0], f8_mul(share, f8_sub(side->heights[1], side->heights[0])));
}

VCNI_ALWAYS_INLINE xy8 point_at(xy8 normal, f8 at, f8 height) {
    return xy8_along(xy8_times(normal, height), (xy8){f8_negate(normal.y), normal.x}, at);
}

// Returns the width of what the sides share.
VCNI_ALWAYS_INLINE f8 clip_sides(const side8 *own, const side8 *other, contact8 *contact) {
    f8 places[2];
    for (int end = 0; end < 2; end++) {
        m8 is_own =
            end ? f8_at_most(own->places[1], other->places[1]) : f8_at_most(other->places[0], own->places[0]);
        places[end] = f8_select(is_own, own->places[end], other->places[end]);
        f8 height = height_at(own, places[end]);
        contact->points[end] = point_at(contact->normal, places[end], height);
        contact->gaps[end] = f8_sub(height_at(other, places[end]), height);
        contact->features[end] = i8_select(is_own, own->features[end], other->features[end]);
    }
    return f8_sub(places[1], places[0]);
}

// Where the ends of the sides that face each other are nearer than any clipped point, they are the contact.
VCNI_ALWAYS_INLINE void meet_corners(const side8 *own, const side8 *other, m8 is_second, f8 width, f8 doubt,
                                     contact8 *contact) {
    f8 least = f8_set(INFINITY);
    xy8 step = {least, least}, start = step;
    i8 feature = i8_set(0);
    for (int i = 0; i < 4; i++) {
        xy8 from = {own->places[i / 2], own->heights[i / 2]};
        xy8 way = xy8_sub((xy8){other->places[i % 2], other->heights[i % 2]}, from);
        f8 squared = xy8_dot(way, way);
        m8 is_nearer = f8_less(squared, least);
        least = f8_min(squared, least);
        step = xy8_select(is_nearer, way, step);
        start = xy8_select(is_nearer, from, start);
        feature =
            i8_select(is_nearer, i8_select(is_second, own->features[i / 2], other->features[i % 2]), feature);
    }
    f8 length = f8_sqrt(least);
    m8 is_beside = f8_less(width, f8_set(0));
    m8 is_apart = f8_less(f8_set(0), contact->distance);
    f8 clipped = f8_min(contact->gaps[0], contact->gaps[1]);
    m8 is_corner = m8_or(is_beside, m8_and(is_apart, f8_less(f8_add(length, doubt), clipped)));
    contact->distance = f8_select(is_corner, length, clipped);
    contact->is_corner = is_corner;
    contact->points[0] =
        xy8_select(is_corner, point_at(contact->normal, start.x, start.y), contact->points[0]);
    contact->gaps[0] = f8_select(is_corner, length, contact->gaps[0]);
    contact->gaps[1] = f8_select(is_corner, f8_set(INFINITY), contact->gaps[1]);
    contact->features[0] = i8_select(is_corner, feature, contact->features[0]);
    contact->normal =
        xy8_select(is_corner, point_at(contact->normal, f8_div(step.x, length), f8_div(step.y, length)),
                   contact->normal);
}

static void meet_polygons(const polygon8 *first, const polygon8 *second, f8 size, f8 doubt,
                          contact8 *contact) {
    f8 own_scores[VCNI_LANE_CORNERS], other_scores[VCNI_LANE_CORNERS];
    f8 own_best = separate(first, second, own_scores);
    f8 other_best = separate(second, first, other_scores);
    f8 bar = f8_add(own_best, f8_scale(size, VCNI_EDGE_BIAS));
    m8 is_second = f8_less(bar, other_best), is_first = f8_at_most(other_best, bar);
    f8 separation = f8_select(is_second, other_best, own_best);
    m8 has_no_edge = f8_at_most(f8_min(own_best, other_best), f8_set(-INFINITY));
    xy8 outward = xy8_select(is_second, best_normal(second, other_scores, other_best),
                             best_normal(first, own_scores, own_best));
    edge8 own_edge = pick_edge(first, own_scores, face_normal(first, is_first, outward, own_scores));
    edge8 other_edge = pick_edge(second, other_scores, face_normal(second, is_second, outward, other_scores));
    contact->normal = xy8_select(is_second, xy8_times(outward, f8_set(-1)), outward);
    contact->distance = separation;
    side8 own = side_of(&own_edge, contact->normal, true);
    side8 other = side_of(&other_edge, contact->normal, false);
    f8 width = clip_sides(&own, &other, contact);
    m8 is_narrow = f8_at_most(width, f8_scale(size, SAME_POINT));
    m8 is_second_deeper = m8_and(is_narrow, f8_less(contact->gaps[1], contact->gaps[0]));
    contact->points[0] = xy8_select(is_second_deeper, contact->points[1], contact->points[0]);
    contact->features[0] = i8_select(is_second_deeper, contact->features[1], contact->features[0]);
    contact->gaps[0] = f8_select(is_second_deeper, contact->gaps[1], contact->gaps[0]);
    contact->gaps[1] = f8_select(is_narrow, f8_set(INFINITY), contact->gaps[1]);
    meet_corners(&own, &other, is_second, width, doubt, contact);

    // A clipped point that is not as near as the axis says is right only if a corner beside it is nearer.
    f8 excess =
        f8_sub(contact->distance, f8_add(separation, f8_add(doubt, f8_scale(size, 2 * VCNI_EDGE_BIAS))));
    m8 is_astray =
        f8_less(f8_set(0), f8_select(contact->is_corner, f8_sub(f8_negate(doubt), separation), excess));
    contact->is_unsure = m8_or(has_no_edge, is_astray);
}

VCNI_ALWAYS_INLINE void write_results(const vcni_lane_pairs *pairs, const pose8 poses[2],
                                      const contact8 *contact, f8 reach, float margin) {
    const f8 zero = f8_set(0);
    m8 is_reversed = m8_of(pairs->reversed);
    f8 radii = f8_add(poses[0].radius, poses[1].radius);
    m8 has_two = f8_at_most(f8_max(contact->gaps[0], contact->gaps[1]), reach);
    m8 skips_first = f8_less(f8_max(contact->gaps[1], reach), contact->gaps[0]);
    xy8 shown = xy8_times(contact->normal, f8_select(is_reversed, f8_set(-1), f8_set(1)));
    f8 rows[16] = {f8_add(shown.x, zero), f8_add(shown.y, zero), zero,
                   f8_from_bits(i8_select(has_two, i8_set(2), i8_set(1)))};
    for (int i = 0; i < 2; i++) {
        f8 gap = i ? contact->gaps[1] : f8_select(skips_first, contact->gaps[1], contact->gaps[0]);
        xy8 point = i ? contact->points[1] : xy8_select(skips_first, contact->points[1], contact->points[0]);
        i8 feature =
            i ? contact->features[1] : i8_select(skips_first, contact->features[1], contact->features[0]);
        point = xy8_along(point, contact->normal,
                          f8_select(is_reversed, f8_sub(gap, poses[1].radius), poses[0].radius));
        const f8 values[5] = {f8_add(point.x, poses[0].position.x), f8_add(point.y, poses[0].position.y),
                              poses[0].z, f8_max(f8_sub(radii, gap), f8_set(-margin)), f8_from_bits(feature)};
        for (int k = 0; k < 4; k++)
            rows[4 + 4 * i + k] = f8_add(i ? f8_select(has_two, values[k], zero) : values[k], zero);
        rows[12 + i] = i ? f8_select(has_two, values[4], zero) : values[4];
    }
    rows[14] = rows[15] = zero;
    f8_transpose(rows);
    f8_transpose(rows + 8);
    // The second point and the features are the halves of one vector, and zeros go between them. What spare
    // lanes write, the first overwrites.
    for (int lane = 7; lane >= 0; lane--) {
        float *numbers = (float *)&pairs->results[lane]->manifold;
        f8_store(numbers + 16, rows[8 + lane]);
        f8_store(numbers + 8, rows[8 + lane]);
        f8_store(numbers + 12, zero);
        f8_store(numbers, rows[lane]);
    }
}

static unsigned collide_polygons(const vcni_collider *collider, const vcni_lane_pairs *lanes) {
    const pose8 poses[2] = {load_poses(lanes->firsts), load_poses(lanes->seconds)};
    bool has_circles = lanes->firsts[0]->kind == VCN_SHAPE_BALL;
    polygon8 first, second;
    first.size = first.extent = poses[0].radius;
    if (!has_circles)
        load_polygons(lanes->firsts, &poses[0], (xy8){f8_set(0), f8_set(0)}, &first);
    load_polygons(lanes->seconds, &poses[1], xy8_sub(poses[1].position, poses[0].position), &second);
    f8 size = f8_min(first.size, second.size), extent = f8_add(first.extent, second.extent);
    f8 doubt = f8_scale(extent, ROUNDING);
    contact8 contact;
    if (has_circles)
        meet_circles(&second, &contact);
    else
        meet_polygons(&first, &second, size, doubt, &contact);

    f8 reach = f8_add(f8_add(poses[0].radius, poses[1].radius), f8_set(collider->margin));
    f8 room = f8_sub(f8_abs(f8_sub(contact.distance, reach)),
                     f8_add(f8_scale(doubt, 2), f8_scale(size, 4 * VCNI_EDGE_BIAS)));
    m8 is_within = f8_at_most(contact.distance, reach);
    m8 is_rough = m8_or(f8_less(f8_scale(size, MAX_RATIO), extent),
                        m8_and(contact.is_corner, f8_less(contact.distance, f8_scale(doubt, 0x1p10F))));
    m8 is_sure = m8_and(f8_less(f8_set(0), room),
                        m8_and(f8_at_most(f8_set(MIN_SIZE), size), f8_at_most(extent, f8_set(MAX_EXTENT))));
    f8 slack = f8_set(0);
    if (collider->wants_points) {
        write_results(lanes, poses, &contact, reach, collider->margin);
        slack = f8_select(is_within, f8_min(room, f8_scale(size, VCNI_CARRY_SHARE)), room);
    }
    unsigned within = m8_bits(is_within);
    unsigned sunk = m8_bits(f8_less(contact.distance, f8_scale(size, -VCNI_SUNK_SHARE)));
    for (unsigned lane = 8; lane-- > 0;) {
        vcni_collision *result = lanes->results[lane];
        result->is_within = within >> lane & 1;
        result->is_sunk_in_plane = sunk >> lane & 1;
        result->slack = f8_lane(&slack, lane);
    }
    return first_lanes(lanes->count) &
           (~m8_bits(is_sure) | m8_bits(m8_or(contact.is_unsure, m8_and(is_rough, is_within))));
}

const vcni_planar_kernels VCNI_KERNEL(planar_kernels) = {collide_polygons};
