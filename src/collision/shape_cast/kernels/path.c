// Finds the triangles that a moving shape may touch, the soonest box first.
//
// Along any direction, the shape cannot touch a thing while their shadows are apart. That bounds the stretch
// of the path on which it can, however poorly the direction was computed. The way from the shape's long axis
// to the thing makes the bound a step of Newton's method. All is in `float`, and only prunes.
#include "collision/shape_cast/kernels.h"
#include "mesh/kernels/leaf.h"
#include "mesh/kernels/points.h"

// More than all the roundings of 2^-24 in a bound.
static const float SLACK = 0x1p-20F;

// More than the errors of underflow. Its square is still a normal number.
static const float TINY = 0x1p-50F;

enum { STACK_SIZE = (VCNI_LANES - 1) * VCNI_MAX_HEIGHT + VCNI_LANES };

// Points are relative to the start.
typedef struct wide_path {
    f8 scale;
    v8 back; // From the start to the origin.
    v8 direction;
    v8 half_edges[3];
    f8 radius;
    f8 axis_square, axis_inverse; // The squared length of the first half edge, and one over it.
    bool is_capsule;

    // For the slabs of a box: which of its sides comes first, and how the shape passes them.
    size_t near_sides[3];
    float near_offsets[3], far_offsets[3], near_slopes[3], far_slopes[3];
} wide_path;

// The stretch of the path on which each lane may be touched.
typedef struct stretch {
    f8 enter, leave;
} stretch;

VCNI_ALWAYS_INLINE m8 is_open(stretch span) {
    return f8_at_most(span.enter, span.leave);
}

VCNI_ALWAYS_INLINE f8 negated(f8 a) {
    return f8_sub(f8_set(0), a);
}

VCNI_ALWAYS_INLINE f8 clamped(f8 a, float low, float high) {
    return f8_min(f8_max(a, f8_set(low)), f8_set(high)); // This operand order drops a NaN.
}

VCNI_ALWAYS_INLINE v8 offsets_to(const wide_path *path, const float rows[3][VCNI_LANES]) {
    return v8_rough_mul_add(v8_load(rows), path->scale, path->back);
}

// `lowest` is the least product of `way` with a point of the thing, and `slack` covers its roundings.
VCNI_ALWAYS_INLINE stretch narrow(const wide_path *path, stretch span, v8 way, f8 lowest, f8 slack) {
    f8 length = f8_sqrt(f8_add(v8_rough_dot(way, way), f8_set(TINY * TINY)));
    f8 reach =
        f8_rough_mul_add(length, f8_add(path->radius, slack), f8_abs(v8_rough_dot(way, path->half_edges[0])));
    if (!path->is_capsule)
        reach = f8_add(reach, f8_add(f8_abs(v8_rough_dot(way, path->half_edges[1])),
                                     f8_abs(v8_rough_dot(way, path->half_edges[2]))));
    f8 closing = f8_rough_mul_add(length, f8_set(SLACK), v8_rough_dot(way, path->direction));
    f8 crossing = f8_div(f8_sub(lowest, reach), closing);
    // A closing of zero is +0, and the NaN of 0 / 0 is dropped.
    m8 recedes = f8_less(closing, f8_set(0));
    span.enter = f8_select(recedes, span.enter, f8_max(crossing, span.enter));
    span.leave = f8_select(recedes, f8_min(crossing, span.leave), span.leave);
    return span;
}

// The point of the shape's long axis that is nearest to `point`, with the shape's centre at `center`.
VCNI_ALWAYS_INLINE v8 on_long_axis(const wide_path *path, v8 center, v8 point) {
    f8 along = f8_mul(v8_rough_dot(v8_sub(point, center), path->half_edges[0]), path->axis_inverse);
    return v8_rough_mul_add(path->half_edges[0], clamped(along, -1, 1), center);
}

VCNI_ALWAYS_INLINE stretch cross_slabs(const wide_path *path, const vcni_node *node, float length) {
    stretch span = {f8_set(0), f8_set(length)};
    for (size_t axis = 0; axis < 3; axis++) {
        const float *sides[2] = {node->min[axis], node->max[axis]};
        size_t first = path->near_sides[axis];
        f8 near = f8_rough_mul_add(f8_load(sides[first]), path->scale, f8_set(path->near_offsets[axis]));
        f8 far = f8_rough_mul_add(f8_load(sides[!first]), path->scale, f8_set(path->far_offsets[axis]));
        span.enter = f8_max(f8_mul(near, f8_set(path->near_slopes[axis])), span.enter);
        span.leave = f8_min(f8_mul(far, f8_set(path->far_slopes[axis])), span.leave);
    }
    return span;
}

VCNI_ALWAYS_INLINE v8 within_box(v8 point, v8 low, v8 high) {
    return (v8){f8_min(f8_max(point.x, low.x), high.x), f8_min(f8_max(point.y, low.y), high.y),
                f8_min(f8_max(point.z, low.z), high.z)};
}

// The lanes of the boxes that may be touched, and from where on.
VCNI_ALWAYS_INLINE m8 reach_boxes(const wide_path *path, const vcni_node *node, float length, f8 *enter) {
    stretch span = cross_slabs(path, node, length);
    m8 open = m8_and(is_open(span), i8_less(i8_set_lanes(0xff), i8_set(node->count)));
    *enter = span.enter;
    if (!m8_bits(open))
        return open;
    v8 low = offsets_to(path, node->min);
    v8 high = offsets_to(path, node->max);
    v8 middle = v8_times(v8_add(low, high), f8_set(0.5F));
    v8 half = v8_sub(high, middle);
    f8 slack = f8_mul(v8_highest(v8_add(v8_abs(middle), half)), f8_set(2 * SLACK));
    v8 center = v8_times(path->direction, span.enter);
    v8 from = on_long_axis(path, center, middle);
    v8 way = v8_sub(within_box(from, low, high), from);
    span = narrow(path, span, way, f8_sub(v8_rough_dot(way, middle), v8_rough_dot(v8_abs(way), half)), slack);
    *enter = span.enter;
    return m8_and(open, is_open(span));
}

typedef struct triangles {
    v8 corners[3];
    f8 slack;
} triangles;

VCNI_ALWAYS_INLINE stretch narrow_by(const wide_path *path, stretch span, const triangles *leaf, v8 way) {
    f8 lowest = f8_min(f8_min(v8_rough_dot(way, leaf->corners[0]), v8_rough_dot(way, leaf->corners[1])),
                       v8_rough_dot(way, leaf->corners[2]));
    return narrow(path, span, way, lowest, leaf->slack);
}

// The shortest way from the shape's long axis to an edge, with the axis around the origin.
VCNI_ALWAYS_INLINE v8 way_to_edge(const wide_path *path, v8 start, v8 edge) {
    f8 square = v8_rough_dot(edge, edge);
    f8 shared = v8_rough_dot(edge, path->half_edges[0]);
    f8 on_edge = v8_rough_dot(edge, start);
    f8 on_axis = v8_rough_dot(path->half_edges[0], start);
    f8 along = f8_div(f8_sub(f8_mul(on_axis, square), f8_mul(on_edge, shared)),
                      f8_sub(f8_mul(path->axis_square, square), f8_mul(shared, shared)));
    f8 share = f8_div(f8_sub(f8_mul(clamped(along, -1, 1), shared), on_edge), square);
    share = clamped(share, 0, 1);
    along = clamped(f8_mul(f8_rough_mul_add(share, shared, on_axis), path->axis_inverse), -1, 1);
    return v8_rough_mul_add(path->half_edges[0], negated(along), v8_rough_mul_add(edge, share, start));
}

VCNI_ALWAYS_INLINE v8 way_to_rim(const wide_path *path, const triangles *leaf, f8 travelled) {
    v8 center = v8_times(path->direction, travelled);
    v8 way = center;
    f8 least = f8_set(INFINITY);
    for (int corner = 0; corner < 3; corner++) {
        v8 start = leaf->corners[corner];
        v8 found = way_to_edge(path, v8_sub(start, center), v8_sub(leaf->corners[(corner + 1) % 3], start));
        f8 square = v8_rough_dot(found, found);
        way = v8_select(f8_less(square, least), found, way);
        least = f8_min(square, least);
    }
    return way;
}

// Cheap directions first: most leaves end after one of them.
VCNI_ALWAYS_INLINE unsigned reach_triangles(const wide_path *path, const vcni_triangle_leaf *source,
                                            stretch *span) {
    triangles leaf;
    f8 size = f8_set(0);
    for (int corner = 0; corner < 3; corner++) {
        leaf.corners[corner] = offsets_to(path, source->corners[corner]);
        size = f8_max(size, v8_highest(v8_abs(leaf.corners[corner])));
    }
    leaf.slack = f8_mul(size, f8_set(2 * SLACK));
    v8 middle = v8_times(v8_add(v8_add(leaf.corners[0], leaf.corners[1]), leaf.corners[2]), f8_set(1.0F / 3));
    v8 from = on_long_axis(path, v8_times(path->direction, span->enter), middle);
    *span = narrow_by(path, *span, &leaf, v8_sub(middle, from));
    v8 normal = v8_cross(v8_sub(leaf.corners[1], leaf.corners[0]), v8_sub(leaf.corners[2], leaf.corners[0]));
    *span = narrow_by(path, *span, &leaf, normal);
    *span = narrow_by(path, *span, &leaf, v8_times(normal, f8_set(-1)));
    unsigned lanes = m8_bits(m8_and(is_open(*span), used_lanes(source)));
    for (int step = 0; step < 2 && lanes; step++) {
        *span = narrow_by(path, *span, &leaf, way_to_rim(path, &leaf, f8_min(span->enter, span->leave)));
        lanes &= m8_bits(is_open(*span));
    }
    return lanes;
}

VCNI_ALWAYS_INLINE void meet_triangles(const wide_path *path, const vcni_triangle_leaf *leaf, float enter,
                                       vcni_path_search *search) {
    stretch span = {f8_set(enter), f8_set(search->length)};
    unsigned lanes = reach_triangles(path, leaf, &span);
    float enters[VCNI_LANES];
    f8_store(enters, span.enter);
    while (lanes) {
        // The likely winner goes first, and spares most of the others.
        unsigned first = vcni_lowest_bit(lanes);
        for (unsigned rest = lanes & (lanes - 1); rest; rest &= rest - 1)
            first = enters[vcni_lowest_bit(rest)] < enters[first] ? vcni_lowest_bit(rest) : first;
        search->meet(search, leaf, first);
        lanes &= m8_bits(f8_at_most(span.enter, f8_set(search->length))) & ~(1U << first);
    }
}

static wide_path prepare_path(const vcni_path_search *search) {
    wide_path path = {.scale = f8_set(search->scale),
                      .back = v8_times(v8_set(search->start), f8_set(-1)),
                      .direction = v8_set(search->direction),
                      .radius = f8_set(search->radius),
                      .is_capsule = search->is_capsule};
    for (int axis = 0; axis < 3; axis++) {
        path.half_edges[axis] = v8_set(search->half_edges[axis]);
        // A path that is flatter on this axis is tilted, which moves it by less than the shape has grown.
        float side = copysignf(1, search->direction[axis]);
        float slope = side / vcni_max(fabsf(search->direction[axis]), 0x1p-80F);
        float half_size = side * (search->half_size[axis] + 0x1p-38F);
        path.near_sides[axis] = side < 0;
        path.near_offsets[axis] = -search->start[axis] - half_size;
        path.far_offsets[axis] = -search->start[axis] + half_size;
        path.near_slopes[axis] = slope * (1 - SLACK);
        path.far_slopes[axis] = slope * (1 + SLACK);
    }
    path.axis_square = v8_rough_dot(path.half_edges[0], path.half_edges[0]);
    path.axis_inverse = f8_div(f8_set(1), f8_add(path.axis_square, f8_set(TINY * TINY)));
    return path;
}

static void search_path(const vcn_mesh *mesh, vcni_path_search *search) {
    const wide_path path = prepare_path(search);
    uint32_t refs[STACK_SIZE];
    float enters[STACK_SIZE];
    refs[0] = 0;
    enters[0] = 0;
    for (size_t depth = 1; depth-- > 0;) {
        // Sorting changed the last bits.
        float from = vcni_max(enters[depth] * (1 - 2 * SLACK) - TINY, 0);
        if (from > search->length)
            continue;
        if (refs[depth] & VCNI_LEAF) {
            vcni_triangle_leaf scratch;
            meet_triangles(&path, vcni_mesh_leaf(mesh, refs[depth], &scratch), from, search);
            continue;
        }
        vcni_node scratch;
        const vcni_node *node = vcni_mesh_node(mesh, refs[depth], &scratch);
        f8 enter;
        m8 reached = reach_boxes(&path, node, search->length, &enter);
        unsigned lanes = m8_bits(reached);
        if (!lanes)
            continue;
        store_descending(enters + depth, refs + depth, f8_add(enter, f8_set(TINY)), node->refs, reached);
        depth += lane_count(lanes);
        for (; lanes && !mesh->grid; lanes &= lanes - 1)
            prefetch_child(mesh, node->refs[vcni_lowest_bit(lanes)]);
    }
}

const vcni_shape_cast_kernels VCNI_KERNEL(shape_cast_kernels) = {search_path};
