// The shortcut for a ball or a capsule whose core is clear of a mesh.
//
// A ball touches where the surface is nearest, and then wherever else it is nearest above the planes of the
// contacts so far. A capsule is a ball at each end, and between them touches only edges.
#include "collision/manifold/kernels/soup.h"

// The nearest point of each triangle to one end of the core.
typedef struct end_links {
    vec3 center;
    float least; // Of the squared distances.
    v8 ways[SOUP_BLOCKS];
    f8 squares[SOUP_BLOCKS];
    unsigned on_faces[SOUP_BLOCKS];

    // The plane of its nearest contact. Nothing is beneath it if there is none.
    vec3 normal;
    float level;
} end_links;

// The nearest point of each edge to a capsule's core.
typedef struct edge_links {
    link8 links[SOUP_BLOCKS][3];
    f8 places[SOUP_BLOCKS][3];
    float least;
} edge_links;

// Returns false if the core goes through a triangle.
VCNI_ALWAYS_INLINE bool measure(const soup *near, end_links *ends, int end_count, edge_links *edges) {
    f8 least[3] = {f8_set(INFINITY), f8_set(INFINITY), f8_set(INFINITY)};
    for (size_t at = 0; at < near->block_count; at++) {
        const triangle8 *block = &near->blocks[at];
        v8 halves[3], middles[3], inwards[3];
        for (int i = 0; i < 3; i++) {
            halves[i] = v8_times(v8_sub(block->corners[(i + 1) % 3], block->corners[i]), f8_set(0.5F));
            middles[i] = v8_add(block->corners[i], halves[i]);
            inwards[i] = v8_cross(block->face, halves[i]);
        }
        f8 heights[2];
        for (int end = 0; end < end_count; end++) {
            v8 center = v8_of(ends[end].center);
            link8 best = link_from_point(center, middles[0], halves[0]);
            for (int i = 1; i < 3; i++)
                best = shorter(best, link_from_point(center, middles[i], halves[i]));
            heights[end] = v8_dot(v8_sub(block->corners[0], center), block->face);
            m8 is_over = is_over_triangle(center, block->corners, inwards);
            ends[end].ways[at] = v8_select(is_over, v8_times(block->face, heights[end]), best.way);
            ends[end].squares[at] = f8_select(is_over, f8_mul(heights[end], heights[end]), best.squared);
            ends[end].on_faces[at] = m8_bits(is_over);
            least[end] = f8_min(ends[end].squares[at], least[end]);
        }
        if (end_count == 1)
            continue;
        v8 half = v8_of(ends[0].center);
        m8 crosses = f8_less(f8_mul(heights[0], heights[1]), f8_set(0));
        if (m8_bits(crosses)) {
            v8 point = v8_times(half, f8_div(f8_add(heights[1], heights[0]), f8_sub(heights[1], heights[0])));
            if (m8_bits(m8_and(crosses, is_over_triangle(point, block->corners, inwards))))
                return false;
        }
        for (int i = 0; i < 3; i++) {
            edges->links[at][i] =
                link_from_segment(v8_zero(), half, middles[i], halves[i], &edges->places[at][i]);
            least[2] = f8_min(edges->links[at][i].squared, least[2]);
        }
    }
    for (int end = 0; end < end_count; end++)
        ends[end].least = f8_lowest(least[end]);
    edges->least = end_count == 1 ? INFINITY : f8_lowest(least[2]);
    return true;
}

// A link that is little longer than its rounding points anywhere.
VCNI_ALWAYS_INLINE bool is_accurate(const soup *near, vec3 normal, float length) {
    float error = error_along(near, normal);
    return 256 * error < length && error <= 0x1p-14F * near->size;
}

// The position of the triangle with the lowest id among those at the squared distance `least`.
VCNI_ALWAYS_INLINE size_t find_nearest(const soup *near, const end_links *end, float least) {
    size_t found = 0;
    size_t lowest = SIZE_MAX;
    for (size_t at = 0; at < near->block_count; at++) {
        for (unsigned lanes = m8_bits(f8_at_most(end->squares[at], f8_set(least))) & near->blocks[at].lanes;
             lanes;) {
            unsigned lane = take_lane(&lanes);
            size_t id = number_at(&near->blocks[at].ids, lane);
            found = id < lowest ? 8 * at + lane : found;
            lowest = vcni_min_size(id, lowest);
        }
    }
    return found;
}

// Whether a point of an end's ball lies so far inside the capsule that it would be off its surface.
VCNI_ALWAYS_INLINE bool is_sunk(const soup *near, vec3 center, vec3 normal, float distance) {
    float along = vec3_dot(center, normal);
    float allowed = 0x1p-14F * near->size + 0.25F * fabsf(distance);
    return along > 0 && near->radius * along * along >
                            (2 - vcni_min(allowed / near->radius, 1)) * allowed * vec3_dot(center, center);
}

static bool touch_with_end(soup *near, end_links *end, uint32_t number) {
    float reach = near->radius + near->margin;
    end->normal = (vec3){0, 0, 0};
    end->level = -INFINITY;
    uint32_t count = 0;
    for (float least = end->least; least <= reach * reach; count++) {
        size_t found = find_nearest(near, end, least);
        const triangle8 *block = &near->blocks[found / 8];
        unsigned lane = found % 8;
        vec3 way = vec3_at(&end->ways[found / 8], lane);
        float length = sqrtf(least);
        bool is_on_face = end->on_faces[found / 8] >> lane & 1;
        vec3 face = vec3_at(&block->face, lane);
        vec3 own = is_on_face ? vec3_times(face, copysignf(1, -vec3_dot(face, way)))
                              : (vec3){-way.x / length, -way.y / length, -way.z / length};
        if (!is_accurate(near, own, length))
            return false;
        vec3 normal = own;
        const uint32_t id = (uint32_t)number_at(&block->ids, lane);
        uint32_t triangle = id;
        bool is_real = is_on_face ||
                       VCNI_KERNEL(settle_normal)(near, vec3_along(end->center, way, 1), &normal, &triangle);
        if (!is_real && count == 0)
            return false;
        float distance = length - near->radius;
        if (is_real && !is_sunk(near, end->center, normal, distance))
            VCNI_KERNEL(add_contact)
        (near, vec3_along(end->center, normal, -near->radius), normal, distance, triangle,
         near->query->convex->core == VCNI_CORE_POINT ? 0 : corner_name(number),
         (uint64_t)(number << 16 | count) << 32, true);
        float level = vec3_dot(way, normal) + near->crack;
        if (count == 0) {
            end->normal = normal;
            end->level = level + vec3_dot(end->center, normal);
        }
        f8 lowest = f8_set(INFINITY);
        for (size_t at = 0; at < near->block_count; at++) {
            m8 goes = i8_equal(near->blocks[at].ids, i8_set(id));
            if (is_real)
                goes = m8_or(goes, f8_at_most(v8_dot(end->ways[at], v8_of(normal)), f8_set(level)));
            end->squares[at] = f8_select(goes, f8_set(INFINITY), end->squares[at]);
            lowest = f8_min(end->squares[at], lowest);
        }
        least = f8_lowest(lowest);
    }
    return true;
}

// An edge adds nothing if it lies beneath the planes of both ends, and is no nearer than they imply.
static bool touch_edges(soup *near, const end_links ends[2], const edge_links *edges) {
    float reach = near->radius + near->margin;
    float lengths[2] = {sqrtf(ends[0].least), sqrtf(ends[1].least)};
    f8 middle = f8_set((lengths[0] + lengths[1]) / 2 - 0x1p-15F * near->size);
    f8 slope = f8_set((lengths[0] - lengths[1]) / 2);
    for (size_t at = 0; at < near->block_count; at++) {
        const triangle8 *block = &near->blocks[at];
        for (uint32_t i = 0; i < 3; i++) {
            const link8 *link = &edges->links[at][i];
            f8 place = edges->places[at][i];
            unsigned lanes = block->lanes & m8_bits(m8_and(f8_at_most(link->squared, f8_set(reach * reach)),
                                                           f8_less(f8_abs(place), f8_set(1))));
            if (!lanes)
                continue;
            v8 points = v8_add(link->start, link->way);
            f8 length = f8_sqrt(link->squared);
            m8 is_idle = f8_at_most(f8_add(middle, f8_mul(slope, place)), length);
            for (int end = 0; end < 2; end++)
                is_idle = m8_and(
                    is_idle, f8_at_most(v8_dot(points, v8_of(ends[end].normal)), f8_set(ends[end].level)));
            // Most ghosts show in their own triangle.
            v8 onward = v8_sub(block->corners[(i + 2) % 3], points);
            is_idle = m8_or(is_idle, f8_less(f8_scale(f8_mul(length, v8_sum(v8_abs(onward))), 0.1F),
                                             f8_negate(v8_dot(onward, link->way))));
            for (lanes &= ~m8_bits(is_idle); lanes;) {
                unsigned lane = take_lane(&lanes);
                vec3 way = vec3_at(&link->way, lane);
                vec3 normal = vec3_times(way, -1 / f8_lane(&length, lane));
                if (!is_accurate(near, normal, f8_lane(&length, lane)))
                    return false;
                const uint32_t id = (uint32_t)number_at(&block->ids, lane);
                uint32_t triangle = id;
                if (!VCNI_KERNEL(settle_normal)(near, vec3_at(&points, lane), &normal, &triangle))
                    continue;
                // Along another normal, another point of the core lies over the edge.
                vec3 point = vec3_at(&points, lane);
                vec3 level = vec3_along(ends[0].center, normal, -vec3_dot(ends[0].center, normal));
                float share = vcni_max(vcni_min(vec3_dot(point, level) / vec3_dot(level, level), 1), -1);
                vec3 start = vec3_times(ends[0].center, share);
                float distance = vcni_max(vec3_dot(vec3_along(start, point, -1), normal) - near->radius,
                                          near->result->nearest);
                if (distance <= near->margin && !is_sunk(near, ends[0].center, normal, distance) &&
                    !is_sunk(near, ends[1].center, normal, distance))
                    VCNI_KERNEL(add_contact)
                (near, vec3_along(start, normal, -near->radius), normal, distance, triangle, i + 1,
                 (uint64_t)(2U << 16 | i) << 32 | id, false);
            }
        }
    }
    return true;
}

bool VCNI_KERNEL(collide_round)(soup *near) {
    const vcni_convex *convex = near->query->convex;
    bool is_ball = convex->core == VCNI_CORE_POINT;
    end_links ends[2];
    edge_links edges;
    ends[0].center = vec3_of(convex->vectors[0], near->scale);
    ends[1].center = vec3_times(ends[0].center, -1);
    ends[1].least = INFINITY;
    if (!(is_ball ? measure(near, ends, 1, &edges) : measure(near, ends, 2, &edges)))
        return false;
    float nearest = sqrtf(vcni_min(vcni_min(ends[0].least, ends[1].least), edges.least)) - near->radius;
    near->result->nearest = nearest;
    if (is_borderline(near, nearest))
        return false;
    if (nearest > near->margin || !near->query->wants_points)
        return true;
    if (!touch_with_end(near, &ends[0], 0) ||
        (!is_ball && !(touch_with_end(near, &ends[1], 1) && touch_edges(near, ends, &edges))))
        return false;
    return has_contact_at(near, nearest + 0x1p-14F * near->size);
}
