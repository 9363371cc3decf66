// The shortcut for a box or a hull that lies lightly on gentle slopes with no rim near.
//
// Seen from above, such a surface is a height field, and it is nearest to the shape's lowest face at a corner
// of that face, at a vertex of the mesh, or where an edge of each crosses. So there is nothing to search for.
#include "collision/manifold/kernels/soup.h"

#include "collision/shape/hull.h"

// As shares of the shape's size: the deepest that it may be sunk, and depths that count as equal.
static const float MAX_DEPTH = 0.5F;
static const float SLOP = 0x1p-14F;

// Triangles in a frame whose z points up from the slopes. They go counter-clockwise.
typedef struct slope8 {
    v8 corners[3], face;
} slope8;

typedef struct view {
    soup *near;
    vec3 frame[3];
    float steepest_cosine;
    slope8 slopes[SOUP_BLOCKS];

    // The shape's face, counter-clockwise too. The first corner comes again at the end.
    size_t count;
    vec3 corners[VCNI_FACE_CORNERS + 1];
    uint32_t names[VCNI_FACE_CORNERS + 1];
    vec3 area;
    float thickness;

    float gaps[VCNI_FACE_CORNERS + 1]; // Straight down from each corner. INFINITY if the ground is far.
    f8 least_gap;
} view;

VCNI_ALWAYS_INLINE vec3 to_frame(const view *seen, vec3 a) {
    return (vec3){vec3_dot(seen->frame[0], a), vec3_dot(seen->frame[1], a), vec3_dot(seen->frame[2], a)};
}

VCNI_ALWAYS_INLINE vec3 from_frame(const view *seen, vec3 a) {
    return vec3_along(vec3_along(vec3_times(seen->frame[0], a.x), seen->frame[1], a.y), seen->frame[2], a.z);
}

VCNI_ALWAYS_INLINE f8 cross_of(v8 a, v8 b) {
    return f8_sub(f8_mul(a.x, b.y), f8_mul(a.y, b.x));
}

// Whether each edge near the shape has a twin that goes the other way. A hash of an edge's ends that changes
// its sign with the direction then sums to zero.
static bool has_no_rim(const soup *near) {
    v8 low = v8_set(near->query->box.min);
    v8 high = v8_set(near->query->box.max);
    i8 sum = i8_set(0);
    for (size_t at = 0; at < near->block_count; at++) {
        v8 corners[3];
        i8 names[3];
        i8 others[3];
        for (size_t i = 0; i < 3; i++) {
            const float(*rows)[SOUP_TRIANGLES + 16] = near->raw.rows + 3 * i;
            corners[i] =
                v8_add((v8){f8_load(rows[0] + 8 * at), f8_load(rows[1] + 8 * at), f8_load(rows[2] + 8 * at)},
                       v8_zero());
            i8 mixed = i8_add(i8_mul(i8_xor(i8_bits(corners[i].x), i8_shift_right(i8_bits(corners[i].x), 16)),
                                     i8_set(0x2545f491U)),
                              i8_bits(corners[i].y));
            names[i] = scatter(i8_add(scatter(mixed, 0x68e31da4U), i8_bits(corners[i].z)), 0xb5297a4dU);
            others[i] = i8_mul(i8_shift_right(names[i], 7), i8_set(0x1b56c4e9U));
        }
        for (int i = 0; i < 3; i++) {
            int next = (i + 1) % 3;
            m8 is_near = m8_and(
                v8_overlap(v8_min(corners[i], corners[next]), v8_max(corners[i], corners[next]), low, high),
                m8_of(near->blocks[at].lanes));
            i8 term = i8_sub(i8_mul(names[i], others[next]), i8_mul(names[next], others[i]));
            sum = i8_add(sum, i8_select(is_near, term, i8_set(0)));
        }
    }
    return m8_bits(i8_equal(i8_last(i8_running_sum(sum)), i8_set(0)));
}

// The middle of the normals' bounds, which does not depend on their order.
static vec3 middle_normal(const soup *near) {
    v8 low = near->blocks[0].face;
    v8 high = low;
    for (size_t at = 1; at < near->block_count; at++) {
        low = v8_min(near->blocks[at].face, low);
        high = v8_max(near->blocks[at].face, high);
    }
    return vec3_unit((vec3){f8_lowest(low.x) + f8_highest(high.x) + 0,
                            f8_lowest(low.y) + f8_highest(high.y) + 0,
                            f8_lowest(low.z) + f8_highest(high.z) + 0});
}

// `inside` is a point of the shape, which must be clearly on one side of all the triangles.
static bool look_down(view *seen, vec3 up, vec3 inside) {
    const soup *near = seen->near;
    f8 lowest = f8_set(INFINITY);
    f8 highest = f8_set(-INFINITY);
    f8 steepest = f8_set(1);
    for (const triangle8 *block = near->blocks; block < near->blocks + near->block_count; block++) {
        f8 height = v8_dot(v8_sub(v8_of(inside), block->corners[0]), block->face);
        lowest = f8_min(height, lowest);
        highest = f8_max(height, highest);
        steepest = f8_min(steepest, v8_dot(block->face, v8_of(up)));
    }
    if (m8_bits(f8_at_most(f8_set(VCNI_MIN_SLOPE_COSINE), steepest)) != ALL_LANES)
        return false;
    seen->steepest_cosine = f8_lowest(steepest);
    bool is_behind = f8_highest(highest) < -near->crack;
    if (!is_behind && !(f8_lowest(lowest) > near->crack))
        return false;
    v8 frame[3];
    frame_around(v8_of(vec3_times(up, is_behind ? -1.0F : 1.0F)), frame);
    for (int i = 0; i < 3; i++)
        seen->frame[i] = vec3_at(&frame[i], 0);
    for (size_t at = 0; at < near->block_count; at++) {
        slope8 *slope = &seen->slopes[at];
        for (int i = 0; i < 3; i++)
            slope->corners[is_behind ? 2 - i : i] = v8_project(frame, near->blocks[at].corners[i]);
        slope->face = v8_times(v8_project(frame, near->blocks[at].face), f8_set(is_behind ? -1.0F : 1.0F));
    }
    return true;
}

static void face_of_box(view *seen, const vec3 axes[3]) {
    vec3 halves[3];
    int best = 0;
    float most = -1;
    for (int i = 0; i < 3; i++) {
        halves[i] = to_frame(seen, axes[i]);
        float facing = halves[i].z * halves[i].z / vec3_dot(halves[i], halves[i]);
        best = facing > most ? i : best;
        most = vcni_max(facing, most);
    }
    int next = (best + 1) % 3;
    int last = (best + 2) % 3;
    bool is_positive = halves[best].z <= 0;
    vec3 middle = vec3_times(halves[best], is_positive ? 1.0F : -1.0F);
    seen->count = 4;
    seen->thickness = 0;
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t on_next = i == 0 || i == 3;
        uint32_t on_last = i < 2;
        seen->corners[i] = vec3_along(vec3_along(middle, halves[next], on_next ? 1.0F : -1.0F), halves[last],
                                      on_last ? 1.0F : -1.0F);
        seen->names[i] = (uint32_t)is_positive << best | on_next << next | on_last << last;
    }
}

VCNI_ALWAYS_INLINE vec3 place_corner(const vec3 axes[3], const float corner[3]) {
    return vec3_along(vec3_along(vec3_times(axes[0], corner[0]), axes[1], corner[1]), axes[2], corner[2]);
}

VCNI_ALWAYS_INLINE const float *corner_towards(const vcni_polytope *polytope, const vec3 axes[3],
                                               vec3 direction) {
    return farthest_corner(polytope, v8_of((vec3){vec3_dot(axes[0], direction), vec3_dot(axes[1], direction),
                                                  vec3_dot(axes[2], direction)}));
}

static void face_of_hull(view *seen, const vcni_polytope *polytope, const vec3 axes[3]) {
    const vec3 turned[3] = {to_frame(seen, axes[0]), to_frame(seen, axes[1]), to_frame(seen, axes[2])};
    const float down[3] = {-turned[0].z, -turned[1].z, -turned[2].z};
    const vcni_face *face =
        VCNI_KERNEL(face_towards)(polytope, down, farthest_corner(polytope, v8_set(down)));
    seen->count = face->count;
    seen->thickness = 2 * face->thickness * (fabsf(down[0]) + fabsf(down[1]) + fabsf(down[2]));
    for (size_t i = 0; i < face->count; i++) {
        seen->names[i] = polytope->face_corners[face->first + i];
        seen->corners[i] = place_corner(turned, polytope->corners[seen->names[i]]);
    }
}

// Returns false if the face is seen too nearly edge-on.
static bool wind_face(view *seen) {
    vec3 *corners = seen->corners;
    seen->area = (vec3){0, 0, 0};
    for (size_t i = 2; i < seen->count; i++)
        seen->area = vec3_along(
            seen->area,
            vec3_cross(vec3_along(corners[i - 1], corners[0], -1), vec3_along(corners[i], corners[0], -1)),
            1);
    for (size_t i = 1, j = seen->count - 1; seen->area.z < 0 && i < j; i++, j--) {
        vec3 corner = corners[i];
        uint32_t name = seen->names[i];
        corners[i] = corners[j];
        corners[j] = corner;
        seen->names[i] = seen->names[j];
        seen->names[j] = name;
    }
    for (size_t i = 0; i < seen->count; i++)
        seen->names[i] = corner_name(seen->names[i]);
    corners[seen->count] = corners[0];
    seen->names[seen->count] = seen->names[0];
    float area = fabsf(seen->area.z);
    seen->area = vec3_unit(vec3_times(seen->area, copysignf(1, seen->area.z)));
    return area > 0x1p-12F && seen->area.z > 0.2F;
}

// Whether no corner off the face could be nearer to a slope than the face is. Sets which slopes are in reach.
static bool is_face_lowest(const view *seen, const vcni_polytope *polytope, const vec3 axes[3],
                           m8 *in_reach) {
    const soup *near = seen->near;
    const v8 turned[3] = {v8_of(to_frame(seen, axes[0])), v8_of(to_frame(seen, axes[1])),
                          v8_of(to_frame(seen, axes[2]))};
    for (const slope8 *slope = seen->slopes; slope < seen->slopes + near->block_count; slope++, in_reach++) {
        f8 on_face = f8_set(INFINITY);
        for (size_t i = 0; i < seen->count; i++)
            on_face = f8_min(v8_dot(v8_of(seen->corners[i]), slope->face), on_face);
        v8 local = v8_project(turned, slope->face);
        f8 lowest = f8_set(INFINITY);
        for (size_t i = 0; i < polytope->corner_count; i++)
            lowest = f8_min(v8_dot(v8_set(polytope->corners[i]), local), lowest);
        f8 distance = f8_sub(lowest, v8_dot(slope->corners[0], slope->face));
        *in_reach = f8_at_most(distance, f8_set(near->query->reach * near->scale));
        if (m8_bits(m8_and(f8_less(f8_add(lowest, f8_set(SLOP * near->size / 2)), on_face), *in_reach)))
            return false;
    }
    return true;
}

VCNI_ALWAYS_INLINE bool rises_from_every_slope(const view *seen, vec3 step, const m8 *in_reach) {
    for (size_t at = 0; at < seen->near->block_count; at++)
        if (m8_bits(m8_and(
                f8_less(v8_dot(v8_of(step), seen->slopes[at].face), f8_set(-SLOP * seen->near->size / 2)),
                in_reach[at])))
            return false;
    return true;
}

// The normal at a fold lies between those of the slopes. A corner of a hull may be the lowest along it,
// unless it is above one and the same corner of the face for them all. That always holds in a box.
static bool is_face_lowest_at_folds(const view *seen, const vcni_polytope *polytope, const vec3 axes[3],
                                    const m8 *in_reach) {
    const vec3 turned[3] = {to_frame(seen, axes[0]), to_frame(seen, axes[1]), to_frame(seen, axes[2])};
    for (size_t i = 0; i < polytope->corner_count; i++) {
        vec3 corner = place_corner(turned, polytope->corners[i]);
        size_t k = 0;
        while (k < seen->count &&
               !rises_from_every_slope(seen, vec3_along(corner, seen->corners[k], -1), in_reach))
            k++;
        if (k == seen->count)
            return false;
    }
    return true;
}

// Returns false for a corner whose distance is not quite that from the plane beneath it.
static bool touch_with_corners(view *seen) {
    soup *near = seen->near;
    for (uint32_t i = 0; i < seen->count; i++) {
        f8 least = f8_set(INFINITY);
        unsigned is_doubtful = 0;
        for (size_t at = 0; at < near->block_count; at++) {
            const slope8 *slope = &seen->slopes[at];
            f8 distance = v8_dot(v8_sub(v8_of(seen->corners[i]), slope->corners[0]), slope->face);
            f8 inside = f8_set(INFINITY);
            f8 foot_inside = inside;
            for (int j = 0; j < 3; j++) {
                v8 edge = v8_sub(slope->corners[(j + 1) % 3], slope->corners[j]);
                f8 side = f8_add(cross_of(edge, v8_sub(v8_of(seen->corners[i]), slope->corners[j])),
                                 f8_scale(f8_add(f8_abs(edge.x), f8_abs(edge.y)), near->doubt));
                inside = f8_min(side, inside);
                foot_inside =
                    f8_min(f8_sub(side, f8_mul(distance, cross_of(edge, slope->face))), foot_inside);
            }
            m8 is_under = f8_at_most(f8_set(0), inside);
            f8 gap = f8_div(distance, slope->face.z);
            least = f8_min(f8_select(is_under, gap, f8_set(INFINITY)), least);
            unsigned feet = m8_bits(f8_at_most(f8_set(0), foot_inside));
            unsigned lanes = (m8_bits(is_under) | feet) & near->blocks[at].lanes &
                             m8_bits(f8_at_most(distance, f8_set(near->margin)));
            is_doubtful |=
                lanes & ~feet & m8_bits(f8_less(f8_set(SLOP * near->size), f8_abs(f8_sub(gap, distance))));
            while (lanes && near->query->wants_points) {
                unsigned lane = take_lane(&lanes);
                VCNI_KERNEL(add_contact)
                (near, from_frame(seen, seen->corners[i]), from_frame(seen, vec3_at(&slope->face, lane)),
                 f8_lane(&distance, lane), (uint32_t)number_at(&near->blocks[at].ids, lane), seen->names[i],
                 (uint64_t)i << 32 | number_at(&near->blocks[at].ids, lane), true);
            }
        }
        if (is_doubtful)
            return false;
        seen->gaps[i] = f8_lowest(least);
        seen->least_gap = f8_min(least, seen->least_gap);
    }
    seen->gaps[seen->count] = seen->gaps[0];
    return true;
}

// `point` is on the face, `gap` above an edge or a vertex of the mesh. `normal` is that of the two features.
static void touch_fold(const view *seen, vec3 point, float gap, vec3 normal, uint32_t triangle,
                       uint32_t feature, uint32_t order) {
    soup *near = seen->near;
    uint64_t key = (uint64_t)order << 32 | triangle;
    normal = from_frame(seen, normal);
    point = from_frame(seen, point);
    if (!near->query->wants_points ||
        !VCNI_KERNEL(settle_normal)(near, vec3_along(point, seen->frame[2], -gap), &normal, &triangle))
        return;
    float distance = gap * vec3_dot(normal, seen->frame[2]);
    if (distance <= near->margin)
        VCNI_KERNEL(add_contact)(near, point, normal, distance, triangle, feature, key, false);
}

// Each edge of the mesh is met in two triangles, and counts in the one that the face's edge enters. Only one
// that is nearer than the corners imply is a ridge.
static void touch_ridges(view *seen, size_t at, uint32_t i, const f8 insides[3]) {
    const soup *near = seen->near;
    const slope8 *slope = &seen->slopes[at];
    vec3 along = vec3_along(seen->corners[i + 1], seen->corners[i], -1);
    for (uint32_t j = 0; j < 3; j++) {
        uint32_t next = (j + 1) % 3;
        m8 crosses = m8_and(f8_at_most(f8_set(0), insides[j]), f8_less(insides[next], f8_set(0)));
        v8 edge = v8_sub(slope->corners[next], slope->corners[j]);
        v8 offset =
            v8_sub(v8_along(slope->corners[j], edge, f8_div(insides[j], f8_sub(insides[j], insides[next]))),
                   v8_of(seen->corners[i]));
        f8 share = f8_scale(f8_add(f8_scale(offset.x, along.x), f8_scale(offset.y, along.y)),
                            1 / (along.x * along.x + along.y * along.y));
        crosses = m8_and(crosses, m8_and(f8_less(f8_set(0), share), f8_less(share, f8_set(1))));
        f8 gap = f8_select(crosses, f8_sub(f8_scale(share, along.z), offset.z), f8_set(INFINITY));
        seen->least_gap = f8_min(gap, seen->least_gap);
        f8 chord =
            f8_add(f8_scale(f8_sub(f8_set(1), share), seen->gaps[i]), f8_scale(share, seen->gaps[i + 1]));
        m8 counts = m8_and(f8_less(f8_add(gap, f8_set(SLOP * near->size / 2)), chord),
                           f8_at_most(f8_scale(gap, seen->steepest_cosine), f8_set(near->margin)));
        for (unsigned lanes = m8_bits(counts) & near->blocks[at].lanes; lanes;) {
            unsigned lane = take_lane(&lanes);
            touch_fold(seen, vec3_along(seen->corners[i], along, f8_lane(&share, lane)), f8_lane(&gap, lane),
                       vec3_unit(vec3_cross(vec3_at(&edge, lane), along)),
                       (uint32_t)number_at(&near->blocks[at].ids, lane),
                       seen->names[i] + seen->names[i + 1] + j, 1U << 16 | i << 2 | j);
        }
    }
}

// Each vertex counts in the one triangle around it that holds the direction of x.
static void touch_peaks(view *seen, size_t at, const f8 insides[3]) {
    const soup *near = seen->near;
    const slope8 *slope = &seen->slopes[at];
    for (uint32_t j = 0; j < 3; j++) {
        const v8 *vertex = &slope->corners[j];
        m8 counts = m8_and(f8_at_most(f8_set(0), insides[j]),
                           m8_and(f8_at_most(slope->corners[(j + 1) % 3].y, vertex->y),
                                  f8_less(vertex->y, slope->corners[(j + 2) % 3].y)));
        f8 gap =
            f8_scale(v8_dot(v8_sub(v8_of(seen->corners[0]), *vertex), v8_of(seen->area)), 1 / seen->area.z);
        gap = f8_select(counts, gap, f8_set(INFINITY));
        seen->least_gap = f8_min(gap, seen->least_gap);
        unsigned lanes = m8_bits(f8_at_most(f8_scale(gap, seen->steepest_cosine), f8_set(near->margin)));
        for (lanes &= near->blocks[at].lanes; lanes;) {
            unsigned lane = take_lane(&lanes);
            vec3 point = vec3_at(vertex, lane);
            point.z += f8_lane(&gap, lane);
            touch_fold(seen, point, f8_lane(&gap, lane), seen->area,
                       (uint32_t)number_at(&near->blocks[at].ids, lane), j + 1, 2U << 16 | j);
        }
    }
}

static void touch_folds(view *seen) {
    for (size_t at = 0; at < seen->near->block_count; at++) {
        f8 least[3] = {f8_set(INFINITY), f8_set(INFINITY), f8_set(INFINITY)};
        for (uint32_t i = 0; i < seen->count; i++) {
            v8 edge = v8_of(vec3_along(seen->corners[i + 1], seen->corners[i], -1));
            f8 insides[3];
            for (int j = 0; j < 3; j++) {
                insides[j] = cross_of(edge, v8_sub(seen->slopes[at].corners[j], v8_of(seen->corners[i])));
                least[j] = f8_min(insides[j], least[j]);
            }
            touch_ridges(seen, at, i, insides);
        }
        touch_peaks(seen, at, least);
    }
}

// On level ground only the corners count.
static bool is_level(const view *seen) {
    f8 low = f8_set(INFINITY);
    f8 high = f8_set(-INFINITY);
    for (const slope8 *slope = seen->slopes; slope < seen->slopes + seen->near->block_count; slope++) {
        for (int i = 0; i < 3; i++) {
            low = f8_min(slope->corners[i].z, low);
            high = f8_max(slope->corners[i].z, high);
        }
    }
    return f8_highest(high) - f8_lowest(low) <= SLOP * seen->near->size / 2;
}

bool VCNI_KERNEL(collide_with_slopes)(soup *near) {
    const vcni_convex *convex = near->query->convex;
    const vcni_polytope *polytope = convex->core == VCNI_CORE_HULL ? &convex->hull->polytope : NULL;
    const vec3 axes[3] = {vec3_of(convex->vectors[0], near->scale), vec3_of(convex->vectors[1], near->scale),
                          vec3_of(convex->vectors[2], near->scale)};
    view seen;
    seen.near = near;
    if ((polytope && !polytope->corner_lanes) || !(near->raw.has_no_rim || has_no_rim(near)))
        return false;
    vec3 up = middle_normal(near);
    if (!(error_along(near, up) <= SLOP * near->size))
        return false;
    vec3 inside = {0, 0, 0};
    for (int side = 0; polytope && side < 2; side++)
        inside = vec3_along(
            inside, place_corner(axes, corner_towards(polytope, axes, vec3_times(up, side ? 1.0F : -1.0F))),
            0.5F);
    if (!look_down(&seen, up, inside))
        return false;
    if (polytope)
        face_of_hull(&seen, polytope, axes);
    else
        face_of_box(&seen, axes);
    m8 in_reach[SOUP_BLOCKS];
    if (seen.thickness > SLOP * near->size / 2 || !wind_face(&seen) ||
        !is_face_lowest(&seen, polytope ? polytope : &vcni_unit_cube, axes, in_reach))
        return false;
    seen.least_gap = f8_set(INFINITY);
    if (!touch_with_corners(&seen))
        return false;
    if (!is_level(&seen)) {
        if (polytope && !is_face_lowest_at_folds(&seen, polytope, axes, in_reach))
            return false;
        touch_folds(&seen);
    }

    // The distance lies between the least gap and its share along the steepest normal.
    float gap = f8_lowest(seen.least_gap);
    float least = vcni_min(gap, near->query->reach * near->scale) * seen.steepest_cosine;
    near->result->nearest = least > near->margin ? least : gap;
    if (is_borderline(near, near->result->nearest) || gap < -MAX_DEPTH * near->size)
        return false;
    if (least > near->margin)
        return near->result->count == 0;
    return gap < near->margin &&
           (!near->query->wants_points || has_contact_at(near, vcni_max(gap, least) + SLOP * near->size));
}
