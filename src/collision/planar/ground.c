// Gives a shape on flat ground the normals of the ground's outline, and none of its seams.
//
// Each piece, a segment, a triangle or a tile, is measured alone. Its way out is a ghost if another piece
// goes on from there along its normal. The piece then takes the shortest way that is real. As in space,
// pieces are joined by position, so two chains that meet, or a chain and a tile, need nothing more.
#include "collision/planar/ground.h"

// Of a polygon with more edges, only the first give ways out of a seam.
enum { MAX_WAYS = 64 };

// Most shapes touch no more pieces than this.
enum { KEPT_PIECES = 6 };

// A piece goes on along a normal from this slope.
static const double MIN_RISE = 0x1p-12;

// A piece's own way out of a seam may be longer than its ghost by this share of the shape's size.
static const double MAX_DETOUR = 0.5;

typedef struct piece {
    vcni_outline outline;
    uint32_t target, triangle;
    vcni_xy front; // Zero unless it is a segment of a chain.
} piece;

// A direction in which the shape can leave a piece. Its distance is -INFINITY if there is none.
typedef struct way_out {
    vcni_xy normal;
    double distance;
    double level; // Of the piece along the normal.
    bool is_mended;
    uint32_t target;
} way_out;

// A piece that gives contacts.
typedef struct near_piece {
    piece own;
    vcni_planar_gap gap;
    way_out way;
} near_piece;

typedef struct flat_ground {
    vcni_ground *ground;
    vcni_vec normal;
    vcni_plane_frame frame; // Its origin is the middle of the shape.
    vcni_outline shape;
    size_t target_count;
    uint32_t targets[VCNI_GROUND_TARGETS];
    way_out anchor;       // The deepest real way, or else the shortest that was mended.
    vcni_xy anchor_point; // On the shape.
    size_t near_count;    // If they do not all fit, they are found again.
    near_piece near[KEPT_PIECES];
} flat_ground;

static const way_out NO_WAY = {.distance = -INFINITY, .is_mended = true};

// Goes through the pieces of one target that may reach a shape.
typedef struct piece_cursor {
    uint32_t target;
    bool is_convex, is_done;
    vcni_part_cursor parts;
} piece_cursor;

static void begin_pieces(const flat_ground *flat, uint32_t target, const vcni_convex *around,
                         piece_cursor *cursor) {
    cursor->target = target;
    cursor->is_convex = !vcni_is_surface(flat->ground->targets[target]->kind);
    cursor->is_done = false;
    if (!cursor->is_convex)
        vcni_begin_parts(&cursor->parts, flat->ground, target, around);
}

static bool next_piece(const flat_ground *flat, piece_cursor *cursor, piece *found) {
    const vcni_packed_shape *target = flat->ground->targets[cursor->target];
    *found = (piece){.target = cursor->target, .triangle = VCN_NO_ID};
    if (cursor->is_done || (!cursor->is_convex && !vcni_next_part(&cursor->parts, &found->triangle)))
        return false;
    vcni_convex convex;
    if (cursor->is_convex) {
        vcn_shape shape = vcni_unpack_shape(target);
        convex = vcni_convex_of_shape(&shape);
        cursor->is_done = true;
    } else {
        vcni_triangle triangle = vcni_mesh_triangle(cursor->parts.mesh, found->triangle);
        convex = vcni_convex_of_triangle(&target->transform, &triangle);
    }
    found->outline = vcni_outline_of(&convex, &flat->frame);
    if (target->kind == VCN_SHAPE_CHAIN)
        found->front = vcni_flatten_direction(
            &flat->frame, vcni_segment_front(vcni_packed_mesh(target), &target->transform, found->triangle));
    return true;
}

static bool goes_on(const flat_ground *flat, const piece *other, vcni_xy point, vcni_xy normal) {
    const vcni_outline *outline = &other->outline;
    vcni_xy onward = vcni_xy_sub(vcni_outline_corner(outline, vcni_farthest_corner(outline, normal)), point);
    const vcni_outline dot = {.count = 1, .origin = point, .turn = 1};
    double crack = flat->ground->crack;
    return vcni_xy_dot(onward, normal) + outline->radius > crack + MIN_RISE * vcni_xy_length(onward) &&
           vcni_outline_gap(&dot, outline, 0).nearest.distance <= crack;
}

// The corner of the piece that lies farthest along the normal. Of an edge, the middle of the part that the
// shape is over.
static vcni_xy foot_of(const flat_ground *flat, const piece *own, vcni_xy normal) {
    const vcni_outline *outline = &own->outline;
    size_t corner = vcni_farthest_corner(outline, normal);
    vcni_xy foot = vcni_outline_corner(outline, corner), tangent = vcni_xy_left(normal);
    for (size_t side = 0; side < 2 && outline->count > 1; side++) {
        vcni_xy step = vcni_xy_sub(
            vcni_outline_corner(outline, (corner + (side ? 1 : outline->count - 1)) % outline->count), foot);
        double width = vcni_xy_dot(step, tangent), start = vcni_xy_dot(foot, tangent);
        if (fabs(vcni_xy_dot(step, normal)) >= MIN_RISE * fabs(width))
            continue;
        double shares = 0;
        for (int end = 0; end < 2; end++) {
            vcni_xy way = end ? tangent : vcni_xy_negate(tangent);
            double place = (vcni_outline_level(&flat->shape, way) - flat->shape.radius) * (end ? 1 : -1);
            shares += vcni_lesser(vcni_greater((place - start) / width, 0), 1);
        }
        foot = vcni_xy_along(foot, step, shares / 2);
        break;
    }
    return vcni_xy_along(foot, normal, outline->radius);
}

static bool is_real(const flat_ground *flat, const piece *own, vcni_xy normal) {
    double facing = vcni_xy_dot(own->front, normal);
    if (fabs(facing) > 1 - MIN_RISE * MIN_RISE)
        return facing > 0;
    // A normal may point behind a segment only at a sharp tip, where it is in front of the next.
    bool is_in_front = facing >= -MIN_RISE;
    vcni_xy foot = foot_of(flat, own, normal);
    vcni_convex around = {.origin = vcni_lift_point(&flat->frame, foot), .radius = 4 * flat->ground->crack};
    for (size_t i = 0; i < flat->target_count; i++) {
        piece_cursor cursor;
        begin_pieces(flat, flat->targets[i], &around, &cursor);
        for (piece other; next_piece(flat, &cursor, &other);) {
            if (other.target == own->target && other.triangle == own->triangle)
                continue;
            if (goes_on(flat, &other, foot, normal))
                return false;
            is_in_front = is_in_front || (vcni_xy_dot(other.front, normal) > 0 &&
                                          goes_on(flat, &other, foot, vcni_xy_negate(own->front)));
        }
    }
    return is_in_front;
}

static way_out way_along(const flat_ground *flat, const piece *own, vcni_xy normal) {
    double level = vcni_outline_level(&own->outline, normal);
    return (way_out){normal, -vcni_outline_level(&flat->shape, vcni_xy_negate(normal)) - level, level, true,
                     own->target};
}

// The shortest real way along the normal of an edge of either.
static way_out mend(const flat_ground *flat, const piece *own) {
    way_out best = NO_WAY;
    for (int is_shape = 0; is_shape < 2; is_shape++) {
        const vcni_outline *outline = is_shape ? &flat->shape : &own->outline;
        for (size_t edge = 0; edge < vcni_min_size(vcni_edge_count(outline), MAX_WAYS); edge++) {
            vcni_xy normal = vcni_edge_normal(outline, edge);
            way_out way = way_along(flat, own, is_shape ? vcni_xy_negate(normal) : normal);
            if (vcni_xy_dot(normal, normal) > 0 &&
                way.distance > best.distance + (is_shape ? VCNI_EDGE_BIAS * flat->shape.size : 0) &&
                is_real(flat, own, way.normal))
                best = way;
        }
    }
    return best;
}

// Whether the piece gives contacts. Its gap has the piece first, whose edges so win ties.
static bool measure(const flat_ground *flat, const piece *own, vcni_planar_gap *gap) {
    const vcni_ground *ground = flat->ground;
    *gap = vcni_outline_gap(&own->outline, &flat->shape, VCNI_EDGE_BIAS);
    bool is_hidden = vcni_xy_dot(own->front, vcni_outline_corner(&own->outline, 0)) > 0 ||
                     (ground->filter && ground->filter->filter->skip_side == VCN_SIDE_FRONT &&
                      vcni_xy_dot(own->front, own->front) > 0);
    return !is_hidden && (float)gap->nearest.distance <= ground->collider->margin;
}

static void begin_near_shape(const flat_ground *flat, uint32_t target, piece_cursor *cursor) {
    const vcni_ground *ground = flat->ground;
    vcni_convex around = ground->convex;
    around.origin = ground->position;
    around.radius += ground->collider->margin + 2 * VCNI_CARRY_SHARE * ground->size + ground->crack;
    begin_pieces(flat, target, &around, cursor);
}

static bool is_short(const flat_ground *flat, way_out way, const vcni_planar_gap *gap) {
    return way.distance >= vcni_lesser(gap->nearest.distance, 0) - MAX_DETOUR * flat->shape.size;
}

// Whether another piece is level with this one along its mended way, or abuts it along its ghost's.
static bool is_tile(const flat_ground *flat, const piece *own, way_out way, vcni_xy ghost) {
    double side = vcni_outline_level(&own->outline, ghost), crack = flat->ground->crack;
    for (size_t i = 0; i < flat->target_count; i++) {
        if (flat->targets[i] == own->target)
            continue;
        piece_cursor cursor;
        begin_near_shape(flat, flat->targets[i], &cursor);
        for (piece other; next_piece(flat, &cursor, &other);)
            if (fabs(vcni_outline_level(&other.outline, way.normal) - way.level) <= crack ||
                fabs(vcni_outline_level(&other.outline, vcni_xy_negate(ghost)) + side) <= crack)
                return true;
    }
    return false;
}

// A shape may be buried among tiles. In the crease between shapes that just overlap, a long way is a wrong
// one.
static way_out way_of(const flat_ground *flat, const piece *own, const vcni_planar_gap *gap) {
    if (is_real(flat, own, gap->normal))
        return (way_out){gap->normal, gap->nearest.distance, vcni_outline_level(&own->outline, gap->normal),
                         false, own->target};
    way_out way = mend(flat, own);
    return own->triangle != VCN_NO_ID || way.distance == -INFINITY || is_short(flat, way, gap) ||
                   is_tile(flat, own, way, gap->normal)
               ? way
               : NO_WAY;
}

static bool next_near(const flat_ground *flat, piece_cursor *cursor, near_piece *near) {
    vcni_ground *ground = flat->ground;
    while (next_piece(flat, cursor, &near->own)) {
        bool counts = measure(flat, &near->own, &near->gap) && ground->collider->wants_points;
        ground->nearest = vcni_min((float)near->gap.nearest.distance, ground->nearest);
        if (counts) {
            near->way = way_of(flat, &near->own, &near->gap);
            return true;
        }
    }
    return false;
}

// Finds the near pieces and the anchor.
static void survey(flat_ground *flat) {
    way_out *anchor = &flat->anchor;
    *anchor = NO_WAY;
    flat->anchor_point = (vcni_xy){0, 0};
    flat->near_count = 0;
    for (size_t i = 0; i < flat->target_count; i++) {
        piece_cursor cursor;
        begin_near_shape(flat, flat->targets[i], &cursor);
        for (near_piece near; next_near(flat, &cursor, &near); flat->near_count++) {
            if (near.way.is_mended ? anchor->is_mended && near.way.distance > anchor->distance
                                   : anchor->is_mended || near.way.distance < anchor->distance) {
                *anchor = near.way;
                flat->anchor_point =
                    vcni_xy_along(near.gap.nearest.point, near.gap.normal, near.gap.nearest.distance);
            }
            flat->near[flat->near_count % KEPT_PIECES] = near;
        }
    }
    flat->ground->doubt = vcni_max((float)flat->ground->crack, flat->ground->doubt);
}

// A ghost's own way may lead out of the far side of the ground. Then it takes the anchor's, if that frees it.
static way_out choose_way(const flat_ground *flat, const near_piece *near) {
    const piece *own = &near->own;
    way_out way = near->way;
    const way_out *anchor = &flat->anchor;
    if (anchor->distance == -INFINITY)
        return way;
    way_out shared = way_along(flat, own, anchor->normal);
    // Nothing covers the side of a tile that is flush with a chain, or with a tile across a gap.
    if (!way.is_mended)
        return own->outline.count > 2 && fabs(shared.level - anchor->level) <= flat->ground->crack &&
                       fabs(vcni_xy_dot(way.normal, anchor->normal)) < 0.5 && own->target != anchor->target
                   ? shared
                   : way;
    if (shared.level <= anchor->level + flat->ground->crack &&
        shared.distance >= anchor->distance - flat->ground->crack &&
        (way.distance < shared.distance || own->outline.count > 2))
        return shared;
    return is_short(flat, way, &near->gap) ? way : NO_WAY;
}

// `found` is on the piece. The corners of pieces are named within each.
static void add_point(const flat_ground *flat, const piece *own, vcni_xy normal, vcni_planar_point found,
                      vcni_contact_rows *rows) {
    uint32_t feature = found.feature ^ (VCNI_FIRST_CORNERS | VCNI_SECOND_CORNERS);
    if (found.feature & VCNI_FIRST_CORNERS && own->triangle != VCN_NO_ID)
        feature = VCNI_SECOND_CORNERS | (3 * own->triangle + (found.feature & 3)) % VCNI_SECOND_CORNERS;
    vcni_flat_contact contact = {
        vcni_lift_point(&flat->frame, vcni_xy_along(found.point, normal, found.distance)),
        vcni_lift_direction(&flat->frame, vcni_xy_negate(normal)), found.distance, feature, own->triangle};
    vcni_add_to_rows(rows, flat->ground, contact, vcni_lift_direction(&flat->frame, vcni_xy_left(normal)));
}

// A target that is near has a manifold, also if it has only ghosts. It then repeats the anchor's contact,
// which adds nothing to what holds the shape. In the crease between two pieces that overlap, that may be less
// deep than the piece, which then keeps its own.
static void add_stand_in(const flat_ground *flat, const near_piece *near, vcni_contact_rows *rows) {
    const way_out *anchor = &flat->anchor;
    if (anchor->distance == -INFINITY ||
        near->gap.nearest.distance < anchor->distance - flat->ground->crack) {
        add_point(flat, &near->own, near->gap.normal, near->gap.nearest, rows);
        return;
    }
    double distance = vcni_greater(near->gap.nearest.distance, anchor->distance);
    vcni_xy point = vcni_xy_along(flat->anchor_point, anchor->normal, -distance);
    add_point(flat, &near->own, anchor->normal, (vcni_planar_point){point, distance, VCNI_SECOND_CORNERS},
              rows);
}

// As for the two alone, unless that has another normal, as it may where two corners just touch.
static bool give_own_manifold(const flat_ground *flat, uint32_t target, vcni_xy normal) {
    vcni_ground *ground = flat->ground;
    vcni_collision collision;
    vcni_collide_convex(ground->collider, &ground->shape, &ground->targets[target], 1, &collision);
    if (!collision.is_within || -vcni_dot(vcni_vec_of(collision.manifold.normal),
                                          vcni_lift_direction(&flat->frame, normal)) < VCNI_SAME_NORMAL)
        return false;
    ground->take(ground, &(vcni_ground_manifold){.manifold = collision.manifold,
                                                 .target = target,
                                                 .triangles = {VCN_NO_ID, VCN_NO_ID, VCN_NO_ID, VCN_NO_ID}});
    return true;
}

// What one target gives.
typedef struct harvest {
    vcni_contact_rows rows;
    near_piece deepest; // Its distance is INFINITY if the target needs no stand-in.
} harvest;

static void collect_piece(const flat_ground *flat, near_piece near, harvest *all) {
    const piece *own = &near.own;
    way_out way = choose_way(flat, &near);
    if (own->triangle == VCN_NO_ID && !way.is_mended && give_own_manifold(flat, own->target, way.normal))
        return;
    if (near.gap.nearest.distance < all->deepest.gap.nearest.distance)
        all->deepest = near;
    float margin = flat->ground->collider->margin;
    vcni_planar_point points[2];
    size_t count = 0;
    if (!way.is_mended)
        count = vcni_points_of_gap(&own->outline, &flat->shape, &near.gap, margin, points);
    else if (way.distance > -INFINITY)
        count = vcni_clip_outlines(&own->outline, &flat->shape, way.normal, points);
    for (size_t i = 0; i < count; i++)
        if (!way.is_mended || points[i].distance <= margin)
            add_point(flat, own, way.normal, points[i], &all->rows);
}

static void collect_target(const flat_ground *flat, uint32_t target) {
    harvest all;
    all.rows.count = 0;
    all.deepest = (near_piece){.gap.nearest.distance = INFINITY};
    if (flat->near_count > KEPT_PIECES) {
        piece_cursor cursor;
        begin_near_shape(flat, target, &cursor);
        for (near_piece near; next_near(flat, &cursor, &near);)
            collect_piece(flat, near, &all);
    } else {
        for (size_t i = 0; i < flat->near_count; i++)
            if (flat->near[i].own.target == target)
                collect_piece(flat, flat->near[i], &all);
    }
    if (all.rows.count == 0 && all.deepest.gap.nearest.distance < INFINITY)
        add_stand_in(flat, &all.deepest, &all.rows);
    vcni_give_rows(&all.rows, flat->ground, target);
}

static bool is_round(const vcni_packed_shape *shape) {
    return shape->kind <= VCN_SHAPE_CAPSULE && shape->radius > 0;
}

// Balls and capsules have no flat side to share with a neighbour, so among themselves they are no ground.
static bool may_be_flat_ground(const vcni_ground *ground, const vcni_packed_shape *target) {
    if (target->kind == VCN_SHAPE_CHAIN)
        return true;
    return ground->collider->planar_kernels && vcni_may_be_flat(ground->shape) &&
           (vcni_is_flat_mesh(target) ||
            (vcni_may_be_flat(target) && !(is_round(ground->shape) && is_round(target))));
}

static bool lies_in_plane(const vcni_ground *ground, const vcni_packed_shape *target, vcni_vec *normal) {
    vcni_convex shape = ground->convex;
    shape.origin = ground->position;
    if (vcni_is_surface(target->kind))
        return vcni_lies_in_mesh(&shape, vcni_packed_mesh(target), &target->transform, normal);
    vcn_shape unpacked = vcni_unpack_shape(target);
    vcni_convex other = vcni_convex_of_shape(&unpacked);
    return vcni_collide_in_plane(&shape, &other, normal);
}

// The targets that are left over form a ground of their own.
typedef struct other_ground {
    vcni_ground ground;
    vcni_ground *owner;
    const vcni_packed_shape *targets[VCNI_GROUND_TARGETS];
    uint32_t positions[VCNI_GROUND_TARGETS];
} other_ground;

static void pass_on(vcni_ground *ground, const vcni_ground_manifold *manifold) {
    other_ground *other = (other_ground *)ground;
    vcni_ground_manifold renamed = *manifold;
    renamed.target = other->positions[manifold->target];
    other->owner->take(other->owner, &renamed);
}

// `is_taken` has an item for each target.
static void collide_with_others(vcni_ground *owner, const bool *is_taken) {
    other_ground other = {.ground = *owner, .owner = owner};
    other.ground.targets = other.targets;
    other.ground.target_count = 0;
    other.ground.take = pass_on;
    for (uint32_t i = 0; i < owner->target_count; i++) {
        other.targets[other.ground.target_count] = owner->targets[i];
        other.positions[other.ground.target_count] = i;
        other.ground.target_count += !is_taken[i];
    }
    vcni_collide_with_ground(&other.ground);
}

// Takes the targets that lie in the first plane that any shares with the shape.
static void collide_in_one_plane(vcni_ground *ground, bool *is_taken) {
    flat_ground flat;
    flat.ground = ground;
    flat.target_count = 0;
    for (uint32_t i = 0; i < ground->target_count; i++) {
        vcni_vec normal;
        if (is_taken[i] || !may_be_flat_ground(ground, ground->targets[i]) ||
            !lies_in_plane(ground, ground->targets[i], &normal))
            continue;
        flat.normal = flat.target_count ? flat.normal : normal;
        is_taken[i] = fabs(vcni_dot(normal, flat.normal)) > 1 - 0x1p-30;
        flat.targets[flat.target_count] = i;
        flat.target_count += is_taken[i];
    }
    if (flat.target_count == 0)
        return;
    vcni_convex shape = ground->convex;
    shape.origin = ground->position;
    flat.frame = vcni_frame_in_plane(vcni_convex_middle(&shape), flat.normal);
    flat.shape = vcni_outline_of(&shape, &flat.frame);
    vcni_xy corners[VCNI_LANE_CORNERS];
    vcni_place_corners(&flat.shape, corners, VCNI_LANE_CORNERS);
    survey(&flat);
    for (size_t i = 0; i < flat.target_count && flat.near_count; i++)
        collect_target(&flat, flat.targets[i]);
}

bool vcni_collide_with_flat_ground(vcni_ground *ground) {
    size_t first = 0;
    while (first < ground->target_count && !may_be_flat_ground(ground, ground->targets[first]))
        first++;
    if (first == ground->target_count)
        return false;
    bool is_taken[VCNI_GROUND_TARGETS] = {false};
    collide_in_one_plane(ground, is_taken);
    size_t taken_count = 0;
    for (uint32_t i = 0; i < ground->target_count; i++) {
        if (!is_taken[i] && ground->targets[i]->kind == VCN_SHAPE_CHAIN) {
            vcni_collide_with_chain_in_space(ground, i);
            is_taken[i] = true;
        }
        taken_count += is_taken[i];
    }
    if (taken_count > 0 && taken_count < ground->target_count)
        collide_with_others(ground, is_taken);
    return taken_count > 0;
}
