// Finds the triangles that may lie within reach of a point, the nearest box first.
//
// All distances here are `float` lower bounds, in units of the working scale. They only prune.
#include "mesh/grid.h"
#include "mesh/kernels/entries.h"
#include "mesh/kernels/leaf.h"
#include "mesh/kernels/points.h"

// More than all the roundings of 2^-24 in a bound, and that of the true distance to `float`.
static const float SLACK = 0x1p-20F;

// More than the errors of underflow. Its square is still a normal number.
static const float TINY = 0x1p-50F;

// Beyond any distance. Its square is finite.
static const float VAST = 0x1p50F;

typedef struct near_walk {
    f8 scale;
    v8 back; // From the point to the origin.
} near_walk;

// From the point to eight others.
VCNI_ALWAYS_INLINE v8 offsets_to(const near_walk *walk, const float rows[3][VCNI_LANES]) {
    return v8_rough_mul_add(v8_load(rows), walk->scale, walk->back);
}

VCNI_ALWAYS_INLINE f8 squared_gap(f8 to_min, f8 to_max, f8 sum) {
    f8 gap = f8_min(f8_max(to_min, f8_set(0)), to_max);
    return f8_rough_mul_add(gap, gap, sum);
}

// The squared distance of each lane's box, with the lane in the lowest bits. Unused lanes are beyond VAST.
VCNI_ALWAYS_INLINE f8 box_keys(const near_walk *walk, const vcni_node *node) {
    v8 to_min = offsets_to(walk, node->min);
    v8 to_max = offsets_to(walk, node->max);
    f8 sum = squared_gap(to_min.x, to_max.x, f8_set(TINY * TINY));
    sum = squared_gap(to_min.z, to_max.z, squared_gap(to_min.y, to_max.y, sum));
    i8 bits = i8_bits(f8_min(sum, f8_set(FLT_MAX)));
    return f8_from_bits(i8_or(i8_and(bits, i8_set(~(VCNI_LANES - 1U))), i8_set_lanes(0xff)));
}

// From the point to the closest point of an edge. This operand order drops the NaN of an edge of no length.
VCNI_ALWAYS_INLINE v8 offset_to_edge(v8 start, v8 backwards, f8 squared_length) {
    f8 along = f8_div(v8_rough_dot(start, backwards), squared_length);
    along = f8_min(f8_max(along, f8_set(0)), f8_set(1));
    return v8_rough_mul_add(backwards, f8_sub(f8_set(0), along), start);
}

// Along any direction, a triangle is at least as far off as its nearest corner. That holds however poorly the
// direction was computed, and it is the true distance for the normal or for the way to the nearest edge.
VCNI_ALWAYS_INLINE f8 triangle_bounds(const near_walk *walk, const vcni_triangle_leaf *leaf) {
    v8 a = offsets_to(walk, leaf->corners[0]);
    v8 b = offsets_to(walk, leaf->corners[1]);
    v8 c = offsets_to(walk, leaf->corners[2]);
    v8 ba = v8_sub(a, b);
    v8 cb = v8_sub(b, c);
    v8 ac = v8_sub(c, a);
    f8 lengths[3] = {v8_rough_dot(ba, ba), v8_rough_dot(cb, cb), v8_rough_dot(ac, ac)};

    v8 way = offset_to_edge(a, ba, lengths[0]);
    v8 second = offset_to_edge(b, cb, lengths[1]);
    v8 third = offset_to_edge(c, ac, lengths[2]);
    f8 gaps[3] = {v8_rough_dot(way, way), v8_rough_dot(second, second), v8_rough_dot(third, third)};
    way = v8_select(f8_less(gaps[1], gaps[0]), second, way);
    f8 gap = f8_min(gaps[1], gaps[0]);
    way = v8_select(f8_less(gaps[2], gap), third, way);
    gap = f8_min(gaps[2], gap);
    f8 to_edge = f8_min(f8_min(v8_rough_dot(a, way), v8_rough_dot(b, way)), v8_rough_dot(c, way));
    to_edge = f8_div(to_edge, f8_sqrt(f8_add(gap, f8_set(TINY * TINY))));

    v8 normal = v8_cross(ba, cb);
    f8 heights[3] = {v8_rough_dot(a, normal), v8_rough_dot(b, normal), v8_rough_dot(c, normal)};
    f8 to_plane = f8_max(f8_min(f8_min(heights[0], heights[1]), heights[2]),
                         f8_sub(f8_set(0), f8_max(f8_max(heights[0], heights[1]), heights[2])));
    to_plane = f8_div(to_plane, f8_sqrt(f8_add(v8_rough_dot(normal, normal), f8_set(TINY * TINY))));

    f8 size = f8_sqrt(f8_add(f8_add(lengths[0], lengths[1]), f8_add(lengths[2], gap)));
    return f8_rough_mul_add(size, f8_set(-SLACK), f8_max(to_edge, to_plane));
}

// A distance in the denormal range is rounded by more than SLACK covers.
VCNI_ALWAYS_INLINE float scaled_reach(const vcni_near_search *search, float scale) {
    return vcni_min((search->reach + FLT_TRUE_MIN) * scale + 2 * TINY, VAST);
}

// Returns the scaled reach that is left.
VCNI_ALWAYS_INLINE float meet_triangles(const near_walk *walk, const vcni_triangle_leaf *leaf, float scale,
                                        float reach, vcni_near_search *search) {
    f8 bounds = triangle_bounds(walk, leaf);
    unsigned lanes = m8_bits(f8_at_most(bounds, f8_set(reach)));
    if (!lanes)
        return reach;
    bounds = f8_select(used_lanes(leaf), bounds, f8_set(INFINITY));
    // The likely winner goes first, and spares most of the others.
    unsigned lane = vcni_lowest_bit(m8_bits(f8_at_most(bounds, f8_set(f8_lowest(bounds)))));
    for (;; lane = vcni_lowest_bit(lanes)) {
        search->meet(search, leaf, lane);
        reach = scaled_reach(search, scale);
        lanes &= m8_bits(f8_at_most(bounds, f8_set(reach))) & ~(1U << lane);
        if (!lanes)
            return reach;
    }
}

// Room for the nodes on the way down a grid, and for a leaf.
typedef struct grid_parts {
    vcni_node nodes[VCNI_GRID_LEVELS];
    vcni_triangle_leaf leaf;
} grid_parts;

// `made` is NULL unless the mesh is a grid.
VCNI_ALWAYS_INLINE void walk_near(const vcn_mesh *mesh, grid_parts *made, const float point[3],
                                  vcni_near_search *search) {
    float scale = working_scale(mesh->extent, point);
    near_walk walk = {f8_set(scale), v8_times(v8_set(point), f8_set(-scale))};
    float reach = scaled_reach(search, scale);

    // The nodes on the way down, each with the keys of the lanes that it has left.
    const vcni_node *path[VCNI_MAX_HEIGHT + 1];
    f8 waiting[VCNI_MAX_HEIGHT + 1];
    size_t depth = 0;
    const vcni_node *node = made ? vcni_grid_node(mesh->grid, 0, made->nodes) : mesh->tree.nodes;
    f8 keys = box_keys(&walk, node);
    for (;;) {
        float key = f8_lowest(keys);
        if (key > reach * reach * (1 + 2 * SLACK)) {
            if (depth == 0)
                return;
            node = path[--depth];
            keys = waiting[depth];
            continue;
        }
        keys = f8_select(f8_at_most(keys, f8_set(key)), f8_set(FLT_MAX), keys);
        uint32_t ref = node->refs[vcni_float_bits(key) % VCNI_LANES];
        if (ref & VCNI_LEAF) {
            const vcni_triangle_leaf *leaf =
                made ? vcni_grid_leaf(mesh->grid, ref, &made->leaf) : &mesh->leaves[ref & ~VCNI_LEAF];
            reach = meet_triangles(&walk, leaf, scale, reach, search);
            continue;
        }
        path[depth] = node;
        waiting[depth++] = keys;
        node = made ? vcni_grid_node(mesh->grid, ref, &made->nodes[depth]) : &mesh->tree.nodes[ref];
        keys = box_keys(&walk, node);
        // Most lanes within reach get their turn. On a large mesh, waiting for each would take half the time.
        for (unsigned lanes = m8_bits(f8_at_most(keys, f8_set(reach * reach))); lanes && !made;
             lanes &= lanes - 1)
            prefetch_child(mesh, node->refs[vcni_lowest_bit(lanes)]);
    }
}

void VCNI_KERNEL(search_near)(const vcn_mesh *mesh, const float point[3], vcni_near_search *search) {
    walk_near(mesh, NULL, point, search);
}

void VCNI_KERNEL(search_near_grid)(const vcn_mesh *mesh, const float point[3], vcni_near_search *search) {
    grid_parts made;
    walk_near(mesh, &made, point, search);
}
