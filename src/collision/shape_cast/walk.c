// Hands on convex targets as they are, and takes the move into the space of each mesh to search its tree.
#include "collision/shape_cast/walk.h"

#include "collision/planar/plane.h"
#include "collision/shape/hull.h"
#include "collision/shape_cast/kernels.h"

// Shares of a size that cover its roundings in `float`, and in `double` with the noise of an approach.
static const double FLOAT_SLACK = 0x1p-20;
static const double DOUBLE_SLACK = 0x1p-40;

// A slanted box with rounded edges that holds a convex shape.
typedef struct envelope {
    vcni_vec center, half_edges[3];
    double radius;
} envelope;

typedef struct target_walk {
    vcni_target_visit visit;
    const vcni_targets *targets;
    vcni_piece_walk *pieces;
    envelope envelope; // Of the shape and all that counts as within its skin.
} target_walk;

typedef struct mesh_walk {
    vcni_path_search search;
    const target_walk *owner;
    const vcn_shape *target;
    uint32_t id;
    double facing;         // 1 if the placed corners go counter-clockwise from the front, else -1.
    double first_t, speed; // Where the search starts, and its length for a t of 1.
    vcni_vec plane;        // As for a piece.
} mesh_walk;

static double on_axis(vcni_vec a, int axis) {
    return axis == 0 ? a.x : axis == 1 ? a.y : a.z;
}

static envelope envelope_of(const vcni_convex *convex) {
    envelope result = {.center = convex->origin, .radius = convex->radius};
    for (int axis = 0; axis < (convex->core == VCNI_CORE_SEGMENT ? 1 : 3); axis++) {
        result.half_edges[axis] = convex->vectors[axis];
        if (convex->core != VCNI_CORE_HULL)
            continue;
        double low = convex->hull->bounds.min[axis];
        double high = convex->hull->bounds.max[axis];
        result.center = vcni_add(result.center, vcni_times(convex->vectors[axis], (low + high) / 2));
        result.half_edges[axis] = vcni_times(convex->vectors[axis], (high - low) / 2);
    }
    return result;
}

// `radii` is how far the rounding reaches on each axis.
static vcni_vec half_size_of(const envelope *box, vcni_vec radii) {
    for (int edge = 0; edge < 3; edge++)
        radii = vcni_add(radii, vcni_abs(box->half_edges[edge]));
    return radii;
}

static vcni_vec even(double value) {
    return (vcni_vec){value, value, value};
}

vcni_vec vcni_convex_magnitudes(const vcni_convex *convex) {
    if (convex->core == VCNI_CORE_HALF_SPACE)
        return vcni_abs(convex->origin);
    envelope box = envelope_of(convex);
    vcni_vec center = vcni_add(vcni_abs(convex->origin), vcni_abs(vcni_sub(box.center, convex->origin)));
    return vcni_add(center, half_size_of(&box, even(box.radius)));
}

// Of a point within `local` on each axis, once it is placed.
static vcni_vec placed_magnitudes(const vcn_transform *transform, vcni_vec local) {
    vcni_vec sum = vcni_abs(vcni_transform_column(transform, 3));
    for (int axis = 0; axis < 3; axis++)
        sum =
            vcni_add(sum, vcni_times(vcni_abs(vcni_transform_column(transform, axis)), on_axis(local, axis)));
    return sum;
}

static float length_left(const mesh_walk *walk) {
    double length = (walk->owner->pieces->limit * (1 + DOUBLE_SLACK) - walk->first_t) * walk->speed;
    return length < 0x1p40 ? (float)(length * (1 + FLOAT_SLACK)) : 0x1p40F;
}

static void meet_triangle(vcni_path_search *search, const vcni_triangle_leaf *leaf, unsigned lane) {
    const mesh_walk *walk = (const mesh_walk *)search;
    uint32_t index = vcni_part_of(walk->owner->visit.first_part, leaf->triangles[lane]);
    if (!vcni_accepts_triangle(walk->owner->targets, index))
        return;
    vcni_triangle triangle = vcni_leaf_triangle(leaf, lane);
    vcn_box box = vcni_triangle_box(&triangle);
    float local[3];
    for (int axis = 0; axis < 3; axis++)
        local[axis] = vcni_max(-box.min[axis], box.max[axis]);
    vcni_piece piece = {.convex = vcni_convex_of_triangle(&walk->target->transform, &triangle),
                        .id = walk->id,
                        .triangle = index,
                        .magnitudes = placed_magnitudes(&walk->target->transform, vcni_vec_of(local))};
    const vcni_vec *corners = piece.convex.vectors;
    vcni_vec normal = vcni_cross(vcni_sub(corners[1], corners[0]), vcni_sub(corners[2], corners[0]));
    piece.front = vcni_unit(vcni_times(normal, walk->facing));
    piece.plane = walk->plane;
    piece.is_one_sided = walk->target->kind == VCN_SHAPE_CHAIN;
    if (piece.is_one_sided)
        piece.front = vcni_segment_front(vcni_shape_surface(walk->target), &walk->target->transform,
                                         leaf->triangles[lane]);
    else if (vcni_size(piece.plane) > 0)
        piece.front = (vcni_vec){0, 0, 0};
    walk->owner->pieces->meet(walk->owner->pieces, &piece);
    search->length = length_left(walk);
}

// No direction grows by more than this. It is exact for a rotation with an even scale.
static double greatest_stretch(const vcni_inverse *inverse) {
    double greatest = 0;
    for (int row = 0; row < 3; row++) {
        double sum = vcni_size(vcni_inverse_apply(inverse, inverse->rows[row]));
        greatest = sum > greatest ? sum : greatest;
    }
    return sqrt(greatest);
}

// The first t at which a box that moves from `center` may meet `bounds`; above 1 if it moves away.
static double entry_into(const vcn_box *bounds, vcni_vec center, vcni_vec half_size, vcni_vec motion) {
    double entry = 0;
    for (int axis = 0; axis < 3; axis++) {
        double below = bounds->min[axis] - on_axis(center, axis);
        double above = on_axis(center, axis) - bounds->max[axis];
        double gap = (below > above ? below : above) * (1 - DOUBLE_SLACK) - on_axis(half_size, axis);
        double closing = below > above ? on_axis(motion, axis) : -on_axis(motion, axis);
        if (gap > 0 && gap > entry * closing)
            entry = closing > 0 ? gap / closing : 2;
    }
    return entry;
}

// Rounds an envelope in the mesh's space, whose bounds reach `half_size` from its centre. Returns the scale.
static double set_body(vcni_path_search *search, const envelope *box, vcni_vec half_size, float extent) {
    double size = vcni_size(box->center) + vcni_size(half_size);
    int exponent;
    frexp(size + box->radius + extent + 0x1p-100, &exponent);
    double scale = ldexp(1, 26 - exponent);
    // Where the scale is too small for `float`, so is the whole mesh beside the slack.
    search->scale = (float)scale;
    double slack = (size + box->radius) * FLOAT_SLACK + 0x1p-40 / scale;
    vcni_vec_store(search->start, vcni_times(box->center, scale));
    vcni_vec_store(search->half_size, vcni_times(vcni_add(half_size, even(size * FLOAT_SLACK)), scale));
    search->radius = (float)((box->radius + slack) * scale);
    int longest = 0;
    for (int edge = 1; edge < 3; edge++)
        longest = vcni_size(box->half_edges[edge]) > vcni_size(box->half_edges[longest]) ? edge : longest;
    for (int edge = 0; edge < 3; edge++)
        vcni_vec_store(search->half_edges[edge], vcni_times(box->half_edges[(longest + edge) % 3], scale));
    search->is_capsule = vcni_size(box->half_edges[1]) + vcni_size(box->half_edges[2]) == 0;
    return scale;
}

static void walk_mesh(const target_walk *owner, uint32_t id, const vcn_shape *target) {
    const vcn_mesh *mesh = vcni_shape_surface(target);
    const vcn_transform *transform = &target->transform;
    vcni_inverse inverse = vcni_transform_invert(transform);
    const envelope *placed = &owner->envelope;
    double radius =
        placed->radius + DOUBLE_SLACK * vcni_size(placed_magnitudes(transform, even(mesh->extent)));
    envelope local = {
        .center = vcni_inverse_apply(&inverse, vcni_sub(placed->center, vcni_transform_column(transform, 3))),
        .radius = radius * greatest_stretch(&inverse)};
    for (int edge = 0; edge < 3; edge++)
        local.half_edges[edge] = vcni_inverse_apply(&inverse, placed->half_edges[edge]);
    vcni_vec stretches = {vcni_length(inverse.rows[0]), vcni_length(inverse.rows[1]),
                          vcni_length(inverse.rows[2])};
    vcni_vec half_size = half_size_of(&local, vcni_times(stretches, radius));
    vcni_vec motion = vcni_inverse_apply(&inverse, owner->pieces->move->motion);

    // The search starts at the mesh's box, so that its roundings are no larger than the mesh's own.
    mesh_walk walk = {.search.meet = meet_triangle, .owner = owner, .target = target, .id = id};
    walk.first_t = entry_into(&mesh->tree.bounds, local.center, half_size, motion);
    if (walk.first_t > owner->pieces->limit)
        return;
    local.center = vcni_add(local.center, vcni_times(motion, walk.first_t));
    walk.speed = vcni_length(motion) * set_body(&walk.search, &local, half_size, mesh->extent);
    vcni_vec_store(walk.search.direction, vcni_unit(motion));
    walk.search.length = length_left(&walk);
    const vcni_move *move = owner->pieces->move;
    vcni_vec plane;
    if (mesh->flat_axes && vcni_lies_in_mesh(&move->shape, mesh, transform, &plane) &&
        vcni_moves_in_plane(move->motion, plane))
        walk.plane = plane;
    bool is_mirrored = vcni_transform_determinant(transform) < 0;
    walk.facing = is_mirrored == (mesh->winding == VCN_WINDING_CLOCKWISE) ? 1 : -1;
    VCNI_KERNELS(shape_cast_kernels, mesh->tree.simd)->search_path(mesh, &walk.search);
}

static float max_t_of(const vcni_piece_walk *walk) {
    return (float)(walk->limit * (1 + FLOAT_SLACK)) + FLT_TRUE_MIN;
}

static void meet_target(vcni_target_visit *visit, uint32_t id, const vcn_shape *target) {
    const target_walk *walk = (const target_walk *)visit;
    if (!vcni_is_surface(target->kind)) {
        vcni_piece piece = {.convex = vcni_convex_of_shape(target), .id = id, .triangle = visit->first_part};
        piece.magnitudes = vcni_convex_magnitudes(&piece.convex);
        const vcni_move *move = walk->pieces->move;
        vcni_vec plane;
        if (vcni_collide_in_plane(&move->shape, &piece.convex, &plane) &&
            vcni_moves_in_plane(move->motion, plane))
            piece.plane = plane;
        walk->pieces->meet(walk->pieces, &piece);
    } else if (vcni_shape_surface(target)->triangle_count) {
        walk_mesh(walk, id, target);
    }
    visit->path.max_t = max_t_of(walk->pieces);
}

void vcni_walk_pieces(const vcni_targets *targets, vcni_piece_walk *walk) {
    const vcni_move *move = walk->move;
    target_walk outer = {{.meet = meet_target}, targets, walk, envelope_of(&move->shape)};
    outer.envelope.radius += move->skin + 2 * VCNI_CONTACT_SHARE * move->magnitude;
    vcni_vec half_size = half_size_of(&outer.envelope, even(outer.envelope.radius + FLT_TRUE_MIN));
    vcn_box_cast *path = &outer.visit.path;
    vcni_vec_store(path->box.min, vcni_sub(outer.envelope.center, half_size));
    vcni_vec_store(path->box.max, vcni_add(outer.envelope.center, half_size));
    vcni_vec_store(path->direction, move->motion);
    path->max_t = max_t_of(walk);
    targets->visit(targets, &outer.visit);
}
