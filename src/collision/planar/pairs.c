// Picks out the pairs that lie in one plane. Small polygons at constant z go to the kernel, and all others to
// the code in `double`.
#include "collision/planar/pairs.h"

#include <float.h>

#include "collision/pair.h"

// An approach is face-on if more than this share of it goes across the plane. In 2D none of it does.
static const double FACE_ON = 0x1p-6;

// Whether the kernel takes it: it lies at the z of its position, and has few corners.
static inline bool is_level(const vcni_packed_shape *shape, vcn_shape_kind kind) {
    if (kind == VCN_SHAPE_BALL)
        return true;
    const float *row = shape->transform.rows[2];
    if ((vcni_float_bits(row[0]) | vcni_float_bits(row[1])) << 1)
        return false;
    if (kind == VCN_SHAPE_HULL)
        return vcni_packed_hull(shape)->rim.polygon.count > 0;
    return kind < VCN_SHAPE_HULL && !(vcni_float_bits(shape->half_size[2]) << 1);
}

static vcni_fresh_manifold manifold_of(const vcni_plane_frame *frame, const vcni_outline outlines[2],
                                       const vcni_planar_gap *gap, float margin) {
    vcni_planar_point points[2];
    vcni_fresh_manifold manifold = {
        .point_count = (uint32_t)vcni_points_of_gap(&outlines[0], &outlines[1], gap, margin, points)};
    vcni_vec_store(manifold.normal, vcni_lift_direction(frame, gap->normal));
    for (uint32_t i = 0; i < manifold.point_count; i++) {
        vcni_vec_store(manifold.points[i], vcni_lift_point(frame, points[i].point));
        manifold.points[i][3] = 0 - (float)vcni_lesser(points[i].distance, margin);
        manifold.features[i] = points[i].feature;
    }
    return manifold;
}

// Returns false if they do not collide in a plane. As in the kernel, the simpler kind comes first.
static bool collide_in_double(const vcni_collider *collider, const vcni_packed_shape *first,
                              const vcni_packed_shape *second, vcni_collision *result) {
    bool is_reversed = first->kind > second->kind;
    vcn_shape shapes[2] = {vcni_unpack_shape(is_reversed ? second : first),
                           vcni_unpack_shape(is_reversed ? first : second)};
    vcni_convex a = vcni_convex_of_shape(&shapes[0]), b = vcni_convex_of_shape(&shapes[1]);
    vcni_vec normal;
    if (!vcni_collide_in_plane(&a, &b, &normal))
        return false;
    vcni_plane_frame frame = vcni_frame_in_plane(vcni_convex_middle(&a), normal);
    vcni_outline outlines[2] = {vcni_outline_of(&a, &frame), vcni_outline_of(&b, &frame)};
    vcni_planar_gap gap = vcni_outline_gap(&outlines[0], &outlines[1], VCNI_EDGE_BIAS);
    double size = vcni_lesser(outlines[0].size, outlines[1].size);
    double coordinates = vcni_size(vcni_sub(a.origin, b.origin)) + vcni_core_size(&a) + vcni_core_size(&b) +
                         (vcni_is_level(normal) ? 0 : vcni_size(a.origin));
    // A distance is rounded to `float` before it meets the margin.
    double room = fabs(gap.nearest.distance - collider->margin) - 2 * VCNI_EDGE_BIAS * size -
                  2 * VCNI_PLANE_TOLERANCE * (coordinates + collider->margin) - FLT_TRUE_MIN;
    *result = (vcni_collision){.is_within =
                                   room > 0 ? gap.nearest.distance < collider->margin
                                            : vcni_shapes_within(&shapes[0], &shapes[1], collider->margin)};
    if (!collider->wants_points)
        return true;
    result->is_sunk_in_plane = gap.nearest.distance + a.radius + b.radius < -VCNI_SUNK_SHARE * size;
    result->slack =
        (float)vcni_greater(result->is_within ? vcni_lesser(room, VCNI_CARRY_SHARE * size) : room, 0);
    if (result->is_within) {
        result->manifold = manifold_of(&frame, outlines, &gap, collider->margin);
        result->manifold = is_reversed ? vcni_reverse_manifold(result->manifold) : result->manifold;
    }
    return true;
}

static void run_kernel(const vcni_collider *collider, vcni_lane_pairs *lanes, unsigned count,
                       unsigned reversed) {
    lanes->count = count;
    lanes->reversed = reversed;
    for (unsigned lane = count; lane < 8; lane++) {
        lanes->firsts[lane] = lanes->firsts[0];
        lanes->seconds[lane] = lanes->seconds[0];
        lanes->results[lane] = lanes->results[0];
    }
    for (unsigned rest = collider->planar_kernels->collide_polygons(collider, lanes); rest;
         rest &= rest - 1) {
        unsigned lane = vcni_lowest_bit(rest);
        const vcni_packed_shape *shapes[2] = {lanes->firsts[lane], lanes->seconds[lane]};
        unsigned is_reversed = lanes->reversed >> lane & 1;
        if (!collide_in_double(collider, shapes[is_reversed], shapes[!is_reversed], lanes->results[lane])) {
            // Both have shrunk to points.
            vcni_collider in_space = vcni_collider_in_space(collider);
            vcni_collide_convex(&in_space, &shapes[is_reversed], &shapes[!is_reversed], 1,
                                lanes->results[lane]);
        }
    }
}

// Balls and capsules are common in space too. There they collide in no plane but one of constant z.
static inline bool are_round_in_space(const vcni_packed_shape *first, const vcni_packed_shape *second) {
    return second->kind <= VCN_SHAPE_CAPSULE && first->radius > 0 && second->radius > 0 &&
           first->transform.rows[2][3] != second->transform.rows[2][3];
}

size_t vcni_collide_flat_pairs(const vcni_collider *collider, const vcni_packed_shape *const *const shapes[2],
                               uint16_t *items, size_t count, vcni_collision *results) {
    const vcni_packed_shape *const *as = shapes[0], *const *bs = shapes[1];
    const vcn_shape_kind a_kind = as[items[0]]->kind, b_kind = bs[items[0]]->kind;
    const vcn_shape_kind low = a_kind < b_kind ? a_kind : b_kind, high = a_kind < b_kind ? b_kind : a_kind;
    if (high > VCN_SHAPE_HULL)
        return count;
    vcni_lane_pairs lanes;
    unsigned lane = 0, reversed = 0;
    size_t left = 0;
    for (size_t i = 0; i < count; i++) {
        size_t item = items[i];
        // Indexed, since a branch on the order would be a coin toss.
        const vcni_packed_shape *both[2] = {as[item], bs[item]};
        unsigned is_reversed = both[0]->kind != low;
        const vcni_packed_shape *first = both[is_reversed], *second = both[is_reversed ^ 1];
        if (!is_level(second, high) || !is_level(first, low) ||
            first->transform.rows[2][3] != second->transform.rows[2][3]) {
            items[left] = (uint16_t)item;
            left += !vcni_may_be_flat(second) || !vcni_may_be_flat(first) ||
                    are_round_in_space(first, second) ||
                    !collide_in_double(collider, both[0], both[1], &results[item]);
            continue;
        }
        lanes.firsts[lane] = first;
        lanes.seconds[lane] = second;
        lanes.results[lane] = &results[item];
        reversed |= is_reversed << lane;
        if (++lane == 8) {
            run_kernel(collider, &lanes, lane, reversed);
            lane = reversed = 0;
        }
    }
    if (lane)
        run_kernel(collider, &lanes, lane, reversed);
    return left;
}

// A shape that only turns in a slanted plane shifts by its rounding, in any direction.
vcni_vec vcni_approach_of(const vcn_manifold *last, vcni_pair_motion motions) {
    if (last)
        return vcni_vec_of(last->normal);
    vcni_vec shift = vcni_sub(vcni_vec_of(motions.a->shift), vcni_vec_of(motions.b->shift));
    double error = (double)motions.a->error + motions.b->error;
    return error < INFINITY && FACE_ON * vcni_size(shift) <= 2 * error ? (vcni_vec){0, 0, 0} : shift;
}

static bool is_face_on(vcni_vec approach, vcni_vec normal) {
    return fabs(vcni_dot(approach, normal)) > FACE_ON * vcni_length(approach);
}

void vcni_keep_face_on(const vcni_collider *collider, const vcni_packed_shape *first,
                       const vcni_packed_shape *second, vcni_vec approach, vcni_collision *result) {
    if (approach.z == 0 && is_level(first, first->kind) && is_level(second, second->kind))
        return;
    vcn_shape shapes[2] = {vcni_unpack_shape(first), vcni_unpack_shape(second)};
    vcni_convex a = vcni_convex_of_shape(&shapes[0]), b = vcni_convex_of_shape(&shapes[1]);
    vcni_vec normal;
    if (!vcni_share_plane(&a, &b, &normal) || !is_face_on(approach, normal))
        return;
    vcni_collider in_space = vcni_collider_in_space(collider);
    vcni_collide_convex(&in_space, &first, &second, 1, result);
    vcni_fresh_manifold *manifold = &result->manifold;
    vcni_vec found = vcni_vec_of(manifold->normal);
    if (!result->is_within || vcni_dot(found, normal) * vcni_dot(approach, normal) >= 0)
        return;
    // Both ways out are as short, and each is the mirror image of the other.
    vcni_vec middle = vcni_convex_middle(&a);
    vcni_vec_store(manifold->normal, vcni_sub(found, vcni_times(normal, 2 * vcni_dot(found, normal))));
    for (uint32_t i = 0; i < manifold->point_count; i++) {
        vcni_vec point = vcni_vec_of(manifold->points[i]);
        vcni_vec_store(manifold->points[i],
                       vcni_sub(point, vcni_times(normal, 2 * vcni_dot(vcni_sub(point, middle), normal))));
    }
}

// A mesh with area serves as 2D only at constant z.
vcni_collider vcni_collider_for_mesh(const vcni_collider *collider, const vcni_packed_shape *mesh,
                                     vcni_vec approach) {
    return vcni_is_flat_mesh(mesh) && !vcni_packed_mesh(mesh)->is_wire &&
                   is_face_on(approach, (vcni_vec){0, 0, 1})
               ? vcni_collider_in_space(collider)
               : *collider;
}
