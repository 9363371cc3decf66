// Gathers the points of a ground's pieces under the chosen normals, and makes each target's manifolds.
#include "collision/manifold/ground.h"

#include "collision/manifold/plane.h"
#include "collision/planar/ground.h"

// The cosine from which two normals differ only by rounding.
static const double EQUAL_NORMAL = 1 - 0x1p-21;

// The points of one target along one normal. Each has its triangle beside it.
typedef struct cluster {
    float normal[3], distance; // Those of its deepest point.
    size_t count;
    vcni_clip_point points[VCNI_MAX_REDUCED_POINTS];
    uint32_t triangles[VCNI_MAX_REDUCED_POINTS];
} cluster;

typedef struct collector {
    vcni_ground *ground;
    uint32_t target;
    vcni_ground_piece deepest; // Of the target's pieces, as it was measured.
    vcni_ground_piece above;   // That whose normal it has in the ground.
    bool is_deepest_beneath;
    size_t request_count, cluster_count;
    vcni_clip_request requests[8];
    cluster clusters[VCN_MAX_MANIFOLDS];
} collector;

// Keeps the deepest point, and the farthest in each of twelve directions.
static void thin_out(cluster *group, float size) {
    static const double SINES[12] = {0.17,  0.64,  0.94,  0.98,  0.77,  0.34,
                                     -0.17, -0.64, -0.94, -0.98, -0.77, -0.34};
    vcni_vec u = vcni_square_to(vcni_vec_of(group->normal));
    vcni_vec v = vcni_cross(vcni_vec_of(group->normal), u);
    uint32_t kept = 0;
    for (int way = 0; way <= 12; way++) {
        vcni_vec direction = vcni_add(vcni_times(u, SINES[way % 12]), vcni_times(v, SINES[(way + 3) % 12]));
        size_t best = 0;
        double most = -INFINITY;
        for (size_t i = 0; i < group->count; i++) {
            const vcni_clip_point *point = &group->points[i];
            double reach =
                way == 12 ? -point->distance
                          : vcni_dot(vcni_vec_of(point->point), direction) + point->is_corner * 0x1p-9 * size;
            best = reach > most ? i : best;
            most = vcni_greater(reach, most);
        }
        kept |= 1U << best;
    }
    size_t count = 0;
    for (; kept; kept &= kept - 1, count++) {
        group->points[count] = group->points[vcni_lowest_bit(kept)];
        group->triangles[count] = group->triangles[vcni_lowest_bit(kept)];
    }
    group->count = count;
}

// Where there are too many normals, the least deep gives way. Returns NULL if that is the new one.
static cluster *cluster_along(collector *all, const float normal[3], float distance) {
    cluster *shallowest = all->clusters;
    for (cluster *group = all->clusters; group < all->clusters + all->cluster_count; group++) {
        if (vcni_is_same_normal(vcni_vec_of(normal), group->normal))
            return group;
        shallowest = group->distance > shallowest->distance ? group : shallowest;
    }
    if (all->cluster_count == VCN_MAX_MANIFOLDS && shallowest->distance <= distance)
        return NULL;
    cluster *group =
        all->cluster_count < VCN_MAX_MANIFOLDS ? &all->clusters[all->cluster_count++] : shallowest;
    group->distance = INFINITY;
    group->count = 0;
    return group;
}

static void add_point(collector *all, const float normal[3], const vcni_clip_point *point,
                      uint32_t triangle) {
    cluster *group = cluster_along(all, normal, point->distance);
    if (!group)
        return;
    if (point->distance < group->distance - 0x1p-16F * all->ground->size) {
        memcpy(group->normal, normal, sizeof group->normal);
        group->distance = point->distance;
    }
    if (group->count == VCNI_MAX_REDUCED_POINTS)
        thin_out(group, all->ground->size);
    group->points[group->count] = *point;
    group->triangles[group->count++] = triangle;
}

static void add_own_point(collector *all, const vcni_ground_piece *piece) {
    vcni_clip_point point = {.distance = piece->distance};
    memcpy(point.point, piece->point, sizeof point.point);
    add_point(all, piece->normal, &point, piece->triangle);
}

static void run_requests(collector *all) {
    const vcni_ground *ground = all->ground;
    if (all->request_count == 0)
        return;
    const vcni_packed_shape *target = ground->targets[all->target];
    vcni_clip_point points[VCNI_MAX_CLIP_POINTS];
    size_t count = ground->collider->kernels->clip_pieces(
        ground->shape, vcni_is_surface(target->kind) ? NULL : target, ground->collider->margin, ground->size,
        all->requests, all->request_count, points);
    for (size_t i = 0; i < count; i++) {
        const vcni_clip_request *request = &all->requests[points[i].request];
        add_point(all, request->normal, &points[i], request->piece->triangle);
    }
    all->request_count = 0;
}

static void request(collector *all, vcni_clip_request wanted) {
    // A ball has only the one point.
    if (all->ground->convex.core == VCNI_CORE_POINT && wanted.piece->triangle != VCN_NO_ID) {
        if (wanted.is_contact)
            add_own_point(all, wanted.piece);
        return;
    }
    if (wanted.distance > all->ground->collider->margin && !wanted.is_contact)
        return;
    all->requests[all->request_count++] = wanted;
    if (all->request_count == 8)
        run_requests(all);
}

// The deepest point may be at a seam, and then has only nearly the ground's normal.
static vcni_vec shared_normal(const vcni_ground *ground, const cluster *group) {
    for (size_t i = 0; i < ground->plane_count; i++)
        if (vcni_is_same_normal(ground->planes[i].normal, group->normal))
            return ground->planes[i].normal;
    return vcni_vec_of(group->normal);
}

// Whether all the points can stay. A capsule has two at most.
static bool are_few_and_apart(const cluster *group, const vcni_ground *ground, uint32_t chosen[4]) {
    if (group->count > (ground->convex.core == VCNI_CORE_SEGMENT ? 2U : 4U))
        return false;
    bool are_apart = true;
    for (uint32_t i = 0; i < group->count; i++) {
        chosen[i] = i;
        for (size_t j = 0; j < i; j++)
            are_apart &= vcni_size(vcni_sub(vcni_vec_of(group->points[i].point),
                                            vcni_vec_of(group->points[j].point))) > 0x1p-7 * ground->size;
    }
    return are_apart;
}

static void give_manifold(collector *all, const cluster *group) {
    vcni_ground *ground = all->ground;
    uint32_t chosen[4] = {0};
    size_t count = 1;
    float least = group->points[0].distance;
    for (size_t i = 1; i < group->count; i++) {
        chosen[0] = group->points[i].distance < least ? (uint32_t)i : chosen[0];
        least = vcni_min(group->points[i].distance, least);
    }
    if (group->count > 1 && ground->convex.core != VCNI_CORE_POINT)
        count = are_few_and_apart(group, ground, chosen)
                    ? group->count
                    : ground->collider->kernels->reduce_points(group->points, group->count, group->normal,
                                                               ground->size, chosen);
    vcni_ground_manifold made = {.manifold.point_count = (uint32_t)count, .target = all->target};
    vcni_vec normal = shared_normal(ground, group);
    vcni_vec_store(made.manifold.normal, vcni_times(normal, -1));
    float kept_least = INFINITY;
    for (size_t i = 0; i < count; i++)
        kept_least = vcni_min(group->points[chosen[i]].distance, kept_least);
    for (size_t i = 0; i < count; i++) {
        const vcni_clip_point *point = &group->points[chosen[i]];
        float distance =
            vcni_min(point->distance == kept_least ? least : point->distance, ground->collider->margin);
        vcni_vec_store(
            made.manifold.points[i],
            vcni_add(vcni_add(vcni_vec_of(point->point), vcni_times(normal, distance)), ground->position));
        made.manifold.points[i][3] = 0 - distance;
        made.triangles[i] = group->triangles[chosen[i]];
        // The corners of triangles are named within each.
        uint32_t feature =
            point->feature + (point->is_corner || !point->feature ? 0 : made.triangles[i] * 0x9e3779b1U);
        for (size_t other = 0; other < i; other++)
            if (made.manifold.features[other] == feature)
                feature++, other = SIZE_MAX;
        made.manifold.features[i] = feature;
    }
    ground->take(ground, &made);
}

// Just beside a round side's line of contact, a seam is as deep but for rounding, and has a point with no
// feature. That would kick a rolling wheel, as its normal misses the axle.
static void drop_stand_ins(cluster *group, float size) {
    float least = INFINITY;
    for (size_t i = 0; i < group->count; i++)
        least = group->points[i].feature ? vcni_min(group->points[i].distance, least) : least;
    size_t count = 0;
    for (size_t i = 0; i < group->count; i++) {
        group->points[count] = group->points[i];
        group->triangles[count] = group->triangles[i];
        count += group->points[i].feature || group->points[i].distance < least - 0x1p-14F * size;
    }
    group->count = count;
}

// A target that is near has a manifold, and its deepest piece is never lost: the neighbour that made it a
// seam may have given nothing, as across a crack.
static void finish_target(collector *all) {
    vcni_ground *ground = all->ground;
    vcni_ground_piece *deepest = &all->deepest;
    run_requests(all);
    if (deepest->distance == INFINITY)
        return;
    float least = INFINITY;
    for (size_t i = 0; i < all->cluster_count; i++)
        least = vcni_min(all->clusters[i].distance, least);
    bool is_explained = all->is_deepest_beneath &&
                        (ground->target_count > 1 || least <= deepest->distance + 4 * ground->crack);
    if (all->cluster_count == 0 && is_explained) {
        // The shape is beside it, and rests on the plane that they share. Any point but one of that contact
        // might hold up an end that hangs over a ledge.
        vcni_vec normal = vcni_vec_of(all->above.normal);
        if (!all->above.has_point)
            ground->collider->kernels->measure_pieces(
                ground->shape, ground->targets, ground->collider->margin, ground->size, true, &all->above, 1);
        vcni_vec rest = vcni_vec_of(all->above.point);
        double level = vcni_piece_level(ground, deepest, normal);
        vcni_vec_store(deepest->point, vcni_add(rest, vcni_times(normal, level - vcni_dot(rest, normal))));
        vcni_vec_store(deepest->normal, normal);
        deepest->distance = (float)(vcni_shape_level(ground, normal) - level);
        add_own_point(all, deepest);
    } else if (!is_explained && least > deepest->distance + 0x1p-14F * ground->size + deepest->doubt) {
        if (!deepest->has_point)
            ground->collider->kernels->measure_pieces(
                ground->shape, ground->targets, ground->collider->margin, ground->size, true, deepest, 1);
        // Where the shape just touches a rim, that may have found any of many normals.
        if (deepest->state & VCNI_PIECE_ON_FACE)
            memcpy(deepest->normal, deepest->face, sizeof deepest->normal);
        if (all->is_deepest_beneath && vcni_needs_mending(ground, deepest))
            vcni_mend_seam(ground, deepest);
        add_own_point(all, deepest);
    }
    for (size_t i = 0; i < all->cluster_count; i++) {
        if (ground->convex.core == VCNI_CORE_CURVED)
            drop_stand_ins(&all->clusters[i], ground->size);
        give_manifold(all, &all->clusters[i]);
    }
    all->cluster_count = 0;
    deepest->distance = INFINITY;
}

static void collect_convex(collector *all, vcni_ground_piece *piece, const vcni_ground_plane *plane) {
    vcni_ground *ground = all->ground;
    bool keeps_normal = !plane || vcni_is_plane(ground->targets[piece->target]->kind) ||
                        vcni_dot(plane->normal, vcni_vec_of(piece->normal)) >= EQUAL_NORMAL;
    if (keeps_normal && vcni_state_of(piece) != VCNI_PIECE_MENDED) {
        vcni_collision collision;
        vcni_collide_solids(ground->collider, ground->shape, ground->targets[piece->target], &collision);
        // The piece was judged in the other order, which may break a tie between two normals the other way.
        if (!vcni_is_same_normal(vcni_times(vcni_vec_of(piece->normal), -1), collision.manifold.normal)) {
            vcni_collide_solids(ground->collider, ground->targets[piece->target], ground->shape, &collision);
            collision.manifold = vcni_reverse_manifold(collision.manifold);
        }
        ground->take(ground,
                     &(vcni_ground_manifold){.manifold = collision.manifold,
                                             .target = piece->target,
                                             .triangles = {VCN_NO_ID, VCN_NO_ID, VCN_NO_ID, VCN_NO_ID}});
        all->deepest.distance = INFINITY;
        return;
    }
    all->is_deepest_beneath = true;
    all->above = keeps_normal ? *piece : plane->source;
    vcni_vec normal = vcni_vec_of(all->above.normal);
    float distance = (float)(vcni_shape_level(ground, normal) - vcni_piece_level(ground, piece, normal));
    request(all, (vcni_clip_request){piece, all->above.normal, distance, false, false});
}

static void collect_piece(collector *all, vcni_ground_piece *piece) {
    vcni_ground *ground = all->ground;
    if (piece->target != all->target)
        finish_target(all);
    all->target = piece->target;
    const vcni_ground_plane *plane = vcni_plane_above(ground, piece);
    vcni_piece_state state = vcni_state_of(piece);
    double along_face = plane ? vcni_dot(plane->normal, vcni_vec_of(piece->face)) : 0;
    double along_own = plane ? vcni_dot(plane->normal, vcni_vec_of(piece->normal)) : state != VCNI_PIECE_SEAM;
    if (piece->distance < all->deepest.distance &&
        (state != VCNI_PIECE_MENDED || along_own >= VCNI_SAME_NORMAL)) {
        all->deepest = *piece;
        all->is_deepest_beneath = plane && along_own < VCNI_SAME_NORMAL;
        if (all->is_deepest_beneath)
            all->above = plane->source;
    }
    if (piece->triangle == VCN_NO_ID) {
        all->deepest = *piece;
        collect_convex(all, piece, plane);
    } else if (along_own >= VCNI_SAME_NORMAL &&
               (along_own > along_face || piece->state & VCNI_PIECE_ON_FACE || state == VCNI_PIECE_MENDED ||
                state == VCNI_PIECE_REAL)) {
        request(all, (vcni_clip_request){piece, piece->normal, piece->distance, true, false});
    } else if (along_face >= VCNI_SAME_NORMAL) {
        request(all, (vcni_clip_request){piece, piece->face, piece->face_distance, false, false});
    } else if (!plane && piece->face_distance >= piece->distance - ground->size &&
               vcni_size(vcni_vec_of(piece->face)) > 0) {
        // In a hollow, a corner of the shape may be over a triangle that is nearest at its seam.
        request(all, (vcni_clip_request){piece, piece->face, vcni_max(piece->distance, piece->face_distance),
                                         false, true});
    }
}

static bool collide_by_shortcut(collector *all) {
    vcni_shortcut found;
    if (!vcni_take_shortcut(all->ground, &found))
        return false;
    all->target = 0;
    for (const vcni_shortcut_contact *contact = found.contacts; contact < found.contacts + found.count;
         contact++)
        add_point(all, contact->normal, &contact->point, contact->triangle);
    for (size_t i = 0; i < all->cluster_count; i++)
        give_manifold(all, &all->clusters[i]);
    return true;
}

void vcni_collide_with_ground(vcni_ground *ground) {
    vcni_ground_begin(ground);
    collector all;
    all.ground = ground;
    all.request_count = all.cluster_count = 0;
    if (vcni_collide_with_flat_ground(ground) || collide_by_shortcut(&all))
        return;
    double reach = ground->nearest;
    vcni_piece_cursor cursor;
    vcni_cursor_begin(&cursor, NULL, reach);
    bool has_more = vcni_load_pieces(ground, &cursor);
    ground->has_all = !has_more;
    if (ground->piece_count == 0)
        return;
    // The real contacts of all pieces must be known before any seam is mended.
    if (has_more) {
        vcni_choose_planes(ground, false);
        while (has_more) {
            has_more = vcni_load_pieces(ground, &cursor);
            vcni_choose_planes(ground, false);
        }
        vcni_cursor_begin(&cursor, NULL, reach);
        has_more = vcni_load_pieces(ground, &cursor);
    }
    all.target = ground->pieces[0].target;
    all.deepest = (vcni_ground_piece){.distance = INFINITY};
    all.is_deepest_beneath = false;
    for (;; has_more = vcni_load_pieces(ground, &cursor)) {
        vcni_choose_planes(ground, true);
        for (size_t i = 0; i < ground->piece_count; i++)
            collect_piece(&all, &ground->pieces[i]);
        run_requests(&all);
        if (!has_more)
            break;
    }
    finish_target(&all);
}
