// Finds and measures the pieces of the ground that are near a shape.
#include "collision/manifold/ground.h"

#include "collision/manifold/plane.h"
#include "collision/shape/hull.h"
#include "mesh/query/hits.h"

// Pieces are joined across this share of the shape's size, and this share of their coordinates.
static const double CRACK = 0x1p-14;
static const double ROUNDING = 0x1p-21;

// Normals with a smaller squared sine between them are the same but for rounding.
static const float SAME_DIRECTION = 0x1p-24F;

static double largest_part(vcni_vec a) {
    return vcni_greater(vcni_greater(fabs(a.x), fabs(a.y)), fabs(a.z));
}

static double half_width(const vcni_vec axes[3], const vcn_box *bounds) {
    double width = 0;
    for (int axis = 0; axis < 3; axis++)
        width =
            vcni_greater(width, largest_part(axes[axis]) * ((double)bounds->max[axis] - bounds->min[axis]));
    return width / 2;
}

void vcni_ground_begin(vcni_ground *ground) {
    static const vcn_box UNIT = {{-1, -1, -1}, {1, 1, 1}};
    vcn_shape shape = vcni_unpack_shape(ground->shape);
    ground->convex = vcni_convex_of_shape(&shape);
    ground->position = ground->convex.origin;
    ground->convex.origin = (vcni_vec){0, 0, 0};
    double size =
        ground->convex.radius + half_width(ground->convex.vectors, shape.hull ? &shape.hull->bounds : &UNIT);
    double own_size = size;
    double coordinates = 0;
    for (size_t i = 0; i < ground->target_count; i++) {
        const vcni_packed_shape *target = ground->targets[i];
        vcni_vec columns[4];
        for (int axis = 0; axis < 4; axis++)
            columns[axis] = vcni_transform_column(&target->transform, axis);
        coordinates = vcni_greater(coordinates, vcni_size(vcni_sub(ground->position, columns[3])));
        if (ground->target_count == 1 && vcni_is_surface(target->kind) &&
            vcni_packed_mesh(target)->triangle_count)
            size = vcni_lesser(size, half_width(columns, &vcni_packed_mesh(target)->tree.bounds));
    }
    ground->size = (float)size;
    ground->is_size_own = size == own_size;
    // Several shapes were each placed with a rounding. One mesh is only as rough as its own coordinates.
    ground->crack = CRACK * size +
                    ROUNDING * (coordinates + (ground->target_count > 1 ? vcni_size(ground->position) : 0));
    ground->nearest = ground->collider->margin + 2 * VCNI_CARRY_SHARE * ground->size;
    ground->doubt = 0;
    ground->plane_count = 0;
}

vcni_convex vcni_convex_of_piece(const vcni_ground *ground, const vcni_ground_piece *piece) {
    if (piece->triangle != VCN_NO_ID)
        return (vcni_convex){.core = VCNI_CORE_TRIANGLE,
                             .vectors = {vcni_vec_of(piece->corners[0]), vcni_vec_of(piece->corners[1]),
                                         vcni_vec_of(piece->corners[2])}};
    vcn_shape shape = vcni_unpack_shape(ground->targets[piece->target]);
    vcni_convex convex = vcni_convex_of_shape(&shape);
    convex.origin = vcni_sub(convex.origin, ground->position);
    return vcni_is_plane(shape.kind) ? vcni_box_under(&convex, &ground->convex, ground->size) : convex;
}

static double level_of(const vcni_convex *convex, vcni_vec normal) {
    return vcni_dot(vcni_add(convex->origin, vcni_convex_support(convex, normal)), normal) + convex->radius;
}

double vcni_piece_level(const vcni_ground *ground, const vcni_ground_piece *piece, vcni_vec normal) {
    if (piece->triangle == VCN_NO_ID) {
        vcni_convex convex = vcni_convex_of_piece(ground, piece);
        return level_of(&convex, normal);
    }
    return vcni_greater(vcni_greater(vcni_dot(vcni_vec_of(piece->corners[0]), normal),
                                     vcni_dot(vcni_vec_of(piece->corners[1]), normal)),
                        vcni_dot(vcni_vec_of(piece->corners[2]), normal));
}

double vcni_shape_level(const vcni_ground *ground, vcni_vec normal) {
    return -level_of(&ground->convex, vcni_times(normal, -1));
}

bool vcni_skips_side(const vcni_ground *ground, const vcni_ground_piece *piece, double facing) {
    if (!ground->filter || ground->filter->filter->skip_side == VCN_SIDE_NONE || piece->triangle == VCN_NO_ID)
        return false;
    const vcni_packed_shape *mesh = ground->targets[piece->target];
    facing = vcni_transform_determinant(&mesh->transform) < 0 ? -facing : facing;
    return vcni_mesh_side(vcni_packed_mesh(mesh), (facing > 0) - (facing < 0)) ==
           ground->filter->filter->skip_side;
}

void vcni_cursor_begin(vcni_piece_cursor *cursor, const vcni_vec *point, double reach) {
    cursor->point = point;
    cursor->reach = reach;
    cursor->target = cursor->next_triangle = 0;
    cursor->count = cursor->used = 0;
}

static bool only_moves(const vcn_transform *transform) {
    const float(*rows)[4] = transform->rows;
    return (rows[0][0] == 1) & (rows[1][1] == 1) & (rows[2][2] == 1) &
           (fabsf(rows[0][1]) + fabsf(rows[0][2]) + fabsf(rows[1][0]) + fabsf(rows[1][2]) +
                fabsf(rows[2][0]) + fabsf(rows[2][1]) ==
            0);
}

// How far a core with its origin at zero reaches along a direction, at most.
static double extent_along(const vcni_convex *convex, vcni_vec direction) {
    const vcni_vec *vectors = convex->vectors;
    if (convex->core <= VCNI_CORE_SEGMENT)
        return fabs(vcni_dot(vectors[0], direction));
    vcni_vec along = {vcni_dot(vectors[0], direction), vcni_dot(vectors[1], direction),
                      vcni_dot(vectors[2], direction)};
    if (convex->core == VCNI_CORE_BOX)
        return vcni_size(along);
    if (convex->core == VCNI_CORE_CURVED)
        return vcni_greater(vcni_dot(along, convex->curved->support(along)),
                            -vcni_dot(along, convex->curved->support(vcni_times(along, -1))));
    const vcni_polytope *polytope = &convex->hull->polytope;
    double in_box = vcni_dot(along, vcni_vec_of(polytope->center)) +
                    vcni_dot(vcni_abs(along), vcni_vec_of(polytope->half_size));
    return vcni_lesser(in_box, vcni_length(along) * polytope->reach) +
           0x1p-20 * vcni_size(along) * polytope->reach;
}

// Around all within `distance` of the shape, or of `point` if that is given. `*center` is where that is.
VCNI_ALWAYS_INLINE vcn_box box_in_mesh(const vcni_ground *ground, const vcni_vec *point, double distance,
                                       const vcn_transform *transform, bool is_plain, vcni_vec *center) {
    vcni_inverse inverse =
        is_plain ? (vcni_inverse){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}} : vcni_transform_invert(transform);
    vcni_vec offset = vcni_sub(ground->position, vcni_transform_column(transform, 3));
    offset = point ? vcni_add(offset, *point) : offset;
    *center = is_plain ? offset
                       : (vcni_vec){vcni_dot(inverse.rows[0], offset), vcni_dot(inverse.rows[1], offset),
                                    vcni_dot(inverse.rows[2], offset)};
    vcn_box box;
    for (int axis = 0; axis < 3; axis++) {
        vcni_vec row = inverse.rows[axis];
        double middle = vcni_dot(row, offset);
        double reach = (distance + (point ? 0 : ground->convex.radius)) * (is_plain ? 1 : vcni_length(row));
        double above = reach + (point ? 0 : extent_along(&ground->convex, row));
        double below = ground->convex.core == VCNI_CORE_HULL && !point
                           ? reach + extent_along(&ground->convex, vcni_times(row, -1))
                           : above;
        double rounding =
            0x1p-22 * (vcni_dot(vcni_abs(row), vcni_abs(offset)) + fabs(above) + fabs(below)) + FLT_TRUE_MIN;
        box.min[axis] = (float)vcni_greater(middle - below - rounding, -FLT_MAX);
        box.max[axis] = (float)vcni_lesser(middle + above + rounding, FLT_MAX);
    }
    return box;
}

bool vcni_take_shortcut(vcni_ground *ground, vcni_shortcut *found) {
    const vcni_packed_shape *target = ground->targets[0];
    const vcni_targets *targets = ground->filter;
    if (ground->target_count > 1 || !vcni_is_surface(target->kind) || !ground->is_size_own ||
        (ground->convex.core > VCNI_CORE_SEGMENT && ground->convex.radius > 0) ||
        ground->convex.core == VCNI_CORE_CURVED ||
        (targets && (targets->filter->skip_side != VCN_SIDE_NONE ||
                     (targets->accepts_triangles && targets->filter->accept))))
        return false;
    const vcni_convex *convex = &ground->convex;
    vcni_shortcut_query query = {.convex = convex,
                                 .mesh = vcni_packed_mesh(target),
                                 .transform = only_moves(&target->transform) ? NULL : &target->transform,
                                 .size = ground->size,
                                 .margin = ground->collider->margin,
                                 .reach = convex->core <= VCNI_CORE_SEGMENT
                                              ? ground->nearest
                                              : ground->nearest / VCNI_MIN_SLOPE_COSINE,
                                 .crack = (float)ground->crack,
                                 .wants_points = ground->collider->wants_points};
    for (int axis = 0; convex->core == VCNI_CORE_HULL && axis < 3; axis++)
        query.offset += (float)vcni_size(convex->vectors[axis]) * fabsf(convex->hull->polytope.center[axis]);
    query.box = query.transform
                    ? box_in_mesh(ground, NULL, query.reach, query.transform, false, &query.center)
                    : box_in_mesh(ground, NULL, query.reach, &target->transform, true, &query.center);
    if (!ground->collider->kernels->take_shortcut(&query, found))
        return false;
    ground->nearest = vcni_min(found->nearest, ground->nearest);
    ground->doubt = found->doubt;
    return true;
}

static void place_triangle(const vcni_ground *ground, const vcni_packed_shape *target,
                           vcni_ground_piece *piece) {
    vcni_triangle triangle = vcni_mesh_triangle(vcni_packed_mesh(target), piece->triangle);
    vcni_vec offset = vcni_sub(vcni_transform_column(&target->transform, 3), ground->position);
    bool is_plain = only_moves(&target->transform);
    for (int i = 0; i < 3; i++) {
        vcni_vec corner = vcni_vec_of(triangle.corners[i]);
        vcni_vec_store(
            piece->corners[i],
            vcni_add(is_plain ? corner : vcni_transform_direction(&target->transform, corner), offset));
    }
}

bool vcni_next_piece(const vcni_ground *ground, vcni_piece_cursor *cursor, vcni_ground_piece *piece) {
    while (cursor->target < ground->target_count) {
        const vcni_packed_shape *target = ground->targets[cursor->target];
        piece->target = cursor->target;
        piece->state = VCNI_PIECE_UNJUDGED;
        if (!vcni_is_surface(target->kind)) {
            piece->triangle = VCN_NO_ID;
            cursor->target++;
            return true;
        }
        if (cursor->used < cursor->count) {
            piece->triangle = cursor->ids[cursor->used++];
            if (ground->filter &&
                !vcni_accepts_triangle(ground->filter,
                                       vcni_part_of(ground->first_parts[piece->target], piece->triangle)))
                continue;
            place_triangle(ground, target, piece);
            return true;
        }
        if (cursor->next_triangle == VCNI_NONE) {
            cursor->target++;
            cursor->next_triangle = 0;
            continue;
        }
        vcn_box box = box_in_mesh(ground, cursor->point, cursor->reach, &target->transform,
                                  only_moves(&target->transform), &(vcni_vec){0});
        cursor->used = 0;
        cursor->count = ground->collider->kernels->gather_triangles(
            vcni_packed_mesh(target), &box, cursor->next_triangle, cursor->ids,
            sizeof cursor->ids / sizeof *cursor->ids - 16, &cursor->next_triangle);
    }
    return false;
}

// Its point is the middle of the deepest ones.
static void measure_convex(const vcni_ground *ground, vcni_ground_piece *piece) {
    vcni_collision collision;
    vcni_collide_solids(ground->collider, ground->targets[piece->target], ground->shape, &collision);
    *piece = (vcni_ground_piece){
        .distance = INFINITY, .target = piece->target, .triangle = VCN_NO_ID, .has_point = true};
    if (!collision.is_within)
        return;
    // A plane has no rim, and so no seam.
    piece->state = vcni_is_plane(ground->targets[piece->target]->kind) ? VCNI_PIECE_REAL : piece->state;
    const vcni_fresh_manifold *manifold = &collision.manifold;
    for (uint32_t i = 0; i < manifold->point_count; i++)
        piece->distance = vcni_min(piece->distance, -manifold->points[i][3]);
    vcni_vec sum = {0, 0, 0};
    double count = 0;
    for (uint32_t i = 0; i < manifold->point_count; i++) {
        if (-manifold->points[i][3] <= piece->distance + CRACK * ground->size) {
            sum = vcni_add(sum, vcni_sub(vcni_vec_of(manifold->points[i]), ground->position));
            count++;
        }
    }
    vcni_vec_store(piece->point, vcni_times(sum, 1 / count));
    memcpy(piece->normal, manifold->normal, sizeof piece->normal);
    piece->doubt = (float)(ROUNDING * (vcni_size(ground->position) + vcni_size(vcni_vec_of(piece->point))));
}

static bool is_on_face(const vcni_ground *ground, const vcni_ground_piece *piece) {
    const float *n = piece->normal;
    const float *f = piece->face;
    float cross[3] = {n[1] * f[2] - n[2] * f[1], n[2] * f[0] - n[0] * f[2], n[0] * f[1] - n[1] * f[0]};
    float slop = (float)CRACK / 2 * ground->size;
    if (n[0] * f[0] + n[1] * f[1] + n[2] * f[2] > 0.5F &&
        cross[0] * cross[0] + cross[1] * cross[1] + cross[2] * cross[2] <= SAME_DIRECTION)
        return true;
    // Where the cores touch, many directions may part them as well.
    return piece->distance + ground->convex.radius <= slop &&
           piece->face_distance >= piece->distance - slop && fabsf(f[0]) + fabsf(f[1]) + fabsf(f[2]) > 0;
}

// Whether a measured piece counts.
static bool keeps_triangle(vcni_ground *ground, vcni_ground_piece *piece) {
    const vcni_collider *collider = ground->collider;
    if (piece->distance > collider->margin + piece->doubt || !collider->wants_points)
        return false;
    // One whose side of the margin is in doubt is measured again.
    if (piece->distance > collider->margin - piece->doubt) {
        collider->kernels->measure_pieces(ground->shape, ground->targets, collider->margin, ground->size,
                                          true, piece, 1);
        if (piece->distance > collider->margin + (ground->filter ? 0 : piece->doubt))
            return false;
    }
    if (is_on_face(ground, piece)) {
        piece->state = VCNI_PIECE_REAL | VCNI_PIECE_ON_FACE;
        memcpy(piece->normal, piece->face, sizeof piece->normal);
    }
    if (!ground->filter)
        return true;
    // A normal in the triangle's plane has no side, so that of the shape counts.
    double facing = vcni_dot(vcni_vec_of(piece->normal), vcni_vec_of(piece->face));
    return !vcni_skips_side(ground, piece,
                            piece->face_sign *
                                (fabs(facing) > 0x1p-12 ? facing : vcni_size(vcni_vec_of(piece->face))));
}

static void keep_near(vcni_ground *ground, size_t count) {
    vcni_ground_piece *fresh = ground->pieces + ground->piece_count;
    for (size_t i = 0; i < count; i++) {
        vcni_ground_piece *piece = &fresh[i];
        ground->nearest = vcni_min(piece->distance, ground->nearest);
        ground->doubt = vcni_max(piece->doubt, ground->doubt);
        if (piece->triangle == VCN_NO_ID ? piece->distance < INFINITY : keeps_triangle(ground, piece))
            ground->pieces[ground->piece_count++] = *piece;
    }
}

bool vcni_load_pieces(vcni_ground *ground, vcni_piece_cursor *cursor) {
    ground->piece_count = 0;
    for (bool has_more = true; has_more;) {
        if (ground->piece_count >= VCNI_GROUND_PIECES)
            return true;
        vcni_ground_piece *fresh = ground->pieces + ground->piece_count;
        size_t count = 0;
        while (count < 8 && (has_more = vcni_next_piece(ground, cursor, &fresh[count])) &&
               fresh[count].triangle != VCN_NO_ID)
            count++;
        if (count)
            ground->collider->kernels->measure_pieces(
                ground->shape, ground->targets, ground->collider->margin, ground->size, false, fresh, count);
        if (count < 8 && has_more)
            measure_convex(ground, &fresh[count++]);
        keep_near(ground, count);
        if (!ground->collider->wants_points && ground->nearest + ground->doubt < ground->collider->margin)
            break;
    }
    return false;
}
