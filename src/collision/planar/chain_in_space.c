// A chain and a shape that does not lie in its plane, such as a box with some thickness.
//
// Each segment is tested in space, as a wire. A normal along which the next segment goes on is a ghost, and
// is left out: that segment holds the shape.
#include "collision/planar/ground.h"
#include "collision/planar/pairs.h"

// A segment goes on along a normal from this slope.
static const double MIN_RISE = 0x1p-10;

// The segment as a capsule, with the shape's position as the origin.
static vcni_packed_shape wire_of(const vcni_convex *segment, vcni_vec position) {
    vcni_packed_shape wire = {.transform = {{{1}, {0, 1}, {0, 0, 1}}}, .kind = VCN_SHAPE_CAPSULE};
    vcni_vec half = vcni_times(vcni_sub(segment->vectors[1], segment->vectors[0]), 0.5);
    float middle[3];
    vcni_vec_store(middle,
                   vcni_add(vcni_sub(segment->origin, position), vcni_add(segment->vectors[0], half)));
    vcni_vec_store(wire.half_size, half);
    for (int axis = 0; axis < 3; axis++)
        wire.transform.rows[axis][3] = middle[axis];
    return wire;
}

static vcni_convex segment_of(const vcni_packed_shape *chain, uint32_t index) {
    vcni_triangle ends = vcni_mesh_triangle(vcni_packed_mesh(chain), index);
    return vcni_convex_of_triangle(&chain->transform, &ends);
}

// `normal` points to the shape.
static bool is_ghost(const vcni_packed_shape *chain, uint32_t index, vcni_vec along, vcni_vec normal) {
    const vcn_mesh *mesh = vcni_packed_mesh(chain);
    size_t count = mesh->triangle_count;
    double lean = vcni_dot(along, normal);
    bool is_open_end = mesh->vertex_count > count && index == (lean > 0 ? count - 1 : 0);
    if (fabs(lean) <= MIN_RISE || is_open_end)
        return false;
    vcni_convex next = segment_of(chain, (uint32_t)((index + (lean > 0 ? 1 : count - 1)) % count));
    return vcni_dot(vcni_unit(vcni_sub(next.vectors[1], next.vectors[0])), normal) * (lean > 0 ? 1 : -1) >
           MIN_RISE;
}

static void meet_segment(vcni_ground *ground, const vcni_packed_shape *chain, uint32_t index,
                         vcni_contact_rows *rows) {
    vcni_convex segment = segment_of(chain, index);
    vcni_packed_shape shape = *ground->shape, wire = wire_of(&segment, ground->position);
    for (int axis = 0; axis < 3; axis++)
        shape.transform.rows[axis][3] = 0;
    const vcni_packed_shape *pair[2] = {&shape, &wire};
    vcni_collider collider = vcni_collider_in_space(ground->collider);
    collider.wants_points = true;
    vcni_collision found;
    vcni_collide_convex(&collider, &pair[0], &pair[1], 1, &found);
    if (!found.is_within)
        return;
    vcni_vec front = vcni_segment_front(vcni_packed_mesh(chain), &chain->transform, index);
    vcni_vec along = vcni_unit(vcni_vec_of(wire.half_size)), normal = vcni_vec_of(found.manifold.normal);
    double level = vcni_dot(vcni_transform_column(&wire.transform, 3), front);
    if (vcni_dot(vcni_convex_middle(&ground->convex), front) < level || vcni_dot(normal, front) > MIN_RISE ||
        is_ghost(chain, index, along, vcni_times(normal, -1)))
        return;
    for (uint32_t i = 0; i < found.manifold.point_count; i++) {
        const float *point = found.manifold.points[i];
        vcni_add_to_rows(rows, ground,
                         (vcni_flat_contact){vcni_add(vcni_vec_of(point), ground->position), normal,
                                             -point[3], found.manifold.features[i] + index * 0x9e3779b1U,
                                             index},
                         along);
    }
}

void vcni_collide_with_chain_in_space(vcni_ground *ground, uint32_t target) {
    // This leaves it to the caller to find whether they are within the margin, and gives no slack.
    ground->doubt = INFINITY;
    if (!ground->collider->wants_points ||
        (ground->filter && ground->filter->filter->skip_side == VCN_SIDE_FRONT))
        return;
    vcni_convex around = ground->convex;
    around.origin = ground->position;
    around.radius += ground->collider->margin + ground->crack;
    vcni_part_cursor cursor;
    vcni_begin_parts(&cursor, ground, target, &around);
    vcni_contact_rows rows;
    rows.count = 0;
    for (uint32_t index; vcni_next_part(&cursor, &index);)
        meet_segment(ground, ground->targets[target], index, &rows);
    vcni_give_rows(&rows, ground, target);
}
