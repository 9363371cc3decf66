// Flat shapes made by the calls for space: which collide within their plane, and which keep their answer.
#include <math.h>
#include <stdlib.h>

#include "support/test.h"

typedef enum make { AS_BOX, AS_HULL, AS_TOP_CAPSULE, AS_TOP_HULL, AS_MESH, AS_WIRE_MESH, MAKE_COUNT } make;

// The axes that serve as x and y, and the place on the third.
typedef struct plane {
    int x, y;
    float level;
} plane;

static const plane PLANES[] = {{0, 1, 0}, {0, 1, 7.3F}, {0, 2, 0}, {2, 0, -3}, {1, 2, 0.1F}};

typedef struct made {
    vcn_shape shape;
    vcn_hull *hull;
    vcn_mesh *mesh;
} made;

static void set_point(plane in, float x, float y, float level, float point[3]) {
    point[in.x] = x;
    point[in.y] = y;
    point[3 - in.x - in.y] = level;
}

// A rectangle around (0, y), or only its top.
static made make_rectangle(make how, plane in, float y, float half_width, float half_height) {
    float corners[4][3], center[3], half[3];
    for (int i = 0; i < 4; i++)
        set_point(in, i == 0 || i == 3 ? half_width : -half_width, y + (i < 2 ? half_height : -half_height),
                  in.level, corners[i]);
    set_point(in, 0, how == AS_BOX ? y : y + half_height, in.level, center);
    set_point(in, half_width, how == AS_BOX ? half_height : 0, 0, half);
    vcn_transform place = vcn_transform_make(center, NULL, NULL);
    made result = {.shape = how == AS_BOX ? vcn_shape_box(half, &place) : vcn_shape_capsule(center, half, 0)};
    if (how == AS_HULL || how == AS_TOP_HULL) {
        require_ok(vcn_hull_create(corners[0], 0, how == AS_HULL ? 4 : 2, NULL, &result.hull, NULL));
        result.shape = vcn_shape_hull(result.hull, NULL);
    } else if (how >= AS_MESH) {
        static const uint32_t FILLED[] = {0, 1, 2, 0, 2, 3}, WIRE[] = {0, 1, 1, 1, 2, 1, 2, 2, 3, 3, 0, 0};
        vcn_mesh_data data = {.positions = corners[0],
                              .vertex_count = 4,
                              .indices = how == AS_MESH ? FILLED : WIRE,
                              .triangle_count = how == AS_MESH ? 2 : 4};
        require_ok(vcn_mesh_create(&data, NULL, &result.mesh, NULL));
        result.shape = vcn_shape_mesh(result.mesh, NULL);
    }
    return result;
}

static void release(made *shape) {
    vcn_hull_destroy(shape->hull);
    vcn_mesh_destroy(shape->mesh);
}

static vcn_scene *scene_of(const vcn_shape *shapes, size_t count, float margin) {
    vcn_scene *scene;
    require_ok(
        vcn_scene_create(&(vcn_scene_options){.margin = margin, .keeps_manifolds = true}, &scene, NULL));
    require_ok(vcn_scene_add(scene, NULL, shapes, count, NULL, NULL));
    require_ok(vcn_scene_update(scene, NULL));
    return scene;
}

static void require_stopped(plane in, make how, const made *ground) {
    made square = make_rectangle(how, in, 2.5F, 0.5F, 0.5F);
    vcn_sweep sweep = {.shape = square.shape};
    sweep.motion[in.y] = -4;
    vcn_contact contact;
    bool is_stopped;
    require_ok(vcn_shape_sweep(&sweep, &ground->shape, NULL, &contact, &is_stopped));
    require(is_stopped && contact.t == 0.5F && contact.normal[in.y] == 1);
    release(&square);
}

static void require_sunk(plane in, make how, const made *ground) {
    made square = make_rectangle(how, in, 0.4F, 0.5F, 0.5F);
    vcn_contact contacts[4];
    size_t count;
    require_ok(vcn_shape_contacts(&square.shape, &ground->shape, 0, NULL, contacts, 4, &count));
    require(count == 2 && fabsf(contacts[0].point[in.x] - contacts[1].point[in.x]) == 1);
    for (size_t i = 0; i < count; i++)
        require(fabsf(contacts[i].depth - 0.1F) < 1e-6F && contacts[i].normal[in.y] == 1);
    vcn_scene *scene = scene_of((vcn_shape[]){ground->shape, square.shape}, 2, 0);
    vcn_manifolds found = vcn_scene_manifolds(scene);
    require(found.count == 1 && found.items->point_count == 2 && found.items->normal[in.y] == 1);
    require(fabsf(found.items->points[0].depth - 0.1F) < 1e-6F);
    vcn_scene_destroy(scene);
    release(&square);
}

static void require_hit(plane in, make how, const made *ground) {
    vcn_ray ray = {.max_t = INFINITY};
    set_point(in, 1, 3, in.level, ray.origin);
    set_point(in, 0.5F, -1, 0, ray.direction);
    vcn_scene *scene = scene_of(&ground->shape, 1, 0);
    vcn_surface_hit hit;
    size_t count;
    require_ok(vcn_scene_cast_ray(scene, &ray, NULL, &hit, 1, &count));
    require(count == 1 && hit.distance == 3 && fabsf(hit.normal[in.y]) == 1 && hit.point[in.x] == 2.5F);
    vcn_scene_destroy(scene);
    if (how != AS_WIRE_MESH)
        return;
    bool is_blocked[2];
    vcn_batch *batch;
    require_ok(vcn_batch_create(NULL, &batch, NULL));
    require_ok(vcn_mesh_cast_ray(ground->mesh, &ray, NULL, &hit, 1, &count));
    require_ok(vcn_mesh_blocks_ray(ground->mesh, &ray, NULL, &is_blocked[0]));
    require_ok(vcn_mesh_blocks_ray_batch(ground->mesh, &ray, 1, NULL, 0, &is_blocked[1], batch, NULL));
    require_ok(vcn_mesh_cast_ray_batch(ground->mesh, &ray, 1, NULL, 0, 1, batch, NULL));
    vcn_surface_hit_lists lists = vcn_batch_surface_hits(batch);
    require(count == 1 && hit.distance == 3 && is_blocked[0] && is_blocked[1]);
    require(lists.offsets[1] == 1 && same_bytes(lists.items, &hit, sizeof hit));
    vcn_batch_destroy(batch);
}

TEST(a_square_and_a_ray_meet_the_ground_however_it_is_made) {
    for (const plane *in = PLANES; in < PLANES + COUNT_OF(PLANES); in++) {
        for (make how = 0; how < MAKE_COUNT; how++) {
            set_context(CONTEXT_ROUND, "plane %d, ground %d", (int)(in - PLANES), (int)how);
            if (how == AS_MESH && in->x + in->y != 1)
                continue;
            made ground = make_rectangle(how, *in, -1, 5, 1);
            for (make square = AS_BOX; square <= AS_HULL; square++) {
                require_stopped(*in, square, &ground);
                require_sunk(*in, square, &ground);
            }
            require_hit(*in, how, &ground);
            release(&ground);
        }
    }
}

static vcn_manifold manifold_of(vcn_shape a, vcn_shape b) {
    vcn_manifold manifolds[VCN_MAX_MANIFOLDS];
    size_t count;
    require_ok(vcn_shape_manifolds(&a, &b, 0, NULL, manifolds, VCN_MAX_MANIFOLDS, &count, NULL));
    require(count == 1);
    return manifolds[0];
}

TEST(capsules_that_cross_part_within_a_plane_of_constant_z_and_across_any_other) {
    for (const plane *in = PLANES; in < PLANES + COUNT_OF(PLANES); in++) {
        float centers[2][3], axes[2][3];
        set_point(*in, 0, 0, in->level, centers[0]);
        set_point(*in, 0, 0.75F, in->level, centers[1]);
        set_point(*in, 2, 0, 0, axes[0]);
        set_point(*in, 0, 1, 0, axes[1]);
        vcn_manifold found = manifold_of(vcn_shape_capsule(centers[0], axes[0], 0.25F),
                                         vcn_shape_capsule(centers[1], axes[1], 0.25F));
        if (in->x + in->y == 1)
            require(found.normal[1] == 1 && found.points[0].depth == 0.75F);
        else
            require(fabsf(found.normal[3 - in->x - in->y]) == 1 && found.points[0].depth == 0.5F);
    }
}

TEST(a_circle_on_the_axis_of_a_capsule_leaves_within_the_plane) {
    vcn_manifold found = manifold_of(vcn_shape_segment((float[]){0, -1}, (float[]){0, 1}, 0.5F, NULL),
                                     vcn_shape_circle(1, NULL));
    require(fabsf(found.normal[0]) == 1 && found.points[0].depth == 1.5F);
}

TEST(a_card_or_a_ball_in_the_plane_of_a_floor_stays_on_it) {
    for (make how = AS_BOX; how <= AS_MESH; how += how == AS_HULL ? 3 : 1) {
        made floor = make_rectangle(how, PLANES[2], 0, 5, 5),
             card = make_rectangle(AS_BOX, PLANES[2], 1, 1, 1);
        vcn_manifold found = manifold_of(floor.shape, card.shape);
        require(fabsf(found.normal[1]) == 1 && found.points[0].depth == 0);
        found = manifold_of(floor.shape, vcn_shape_ball((float[]){1, 0, 2}, 0.5F));
        require(fabsf(found.normal[1]) == 1 && found.points[0].depth == 0.5F);
        vcn_contact contact;
        bool is_stopped;
        require_ok(vcn_shape_sweep(&(vcn_sweep){.shape = card.shape, .motion = {9, 0, 0}}, &floor.shape, NULL,
                                   &contact, &is_stopped));
        require(!is_stopped);
        release(&floor);
    }
}

static void require_face_on(const vcn_manifold *manifolds, size_t count, float height, float margin) {
    require(count == (height <= margin));
    require(count == 0 || (manifolds->normal[2] == 1 && fabsf(manifolds->points[0].depth + height) < 1e-6F));
}

// It falls, lands exactly in the plane, and slides on.
static void drop_card(const made *floor, float margin) {
    static const float PATH[][3] = {{0, 1, 1},    {0, 1, 0.05F}, {0, 1, 0},
                                    {0.5F, 1, 0}, {1, 1, 0},     {4.5F, 1, 0}};
    vcn_transform place = vcn_transform_make(PATH[0], NULL, NULL);
    vcn_shape card = vcn_shape_rectangle(1, 1, &place);
    vcn_scene *scene = scene_of((vcn_shape[]){floor->shape, card}, 2, margin);
    vcn_manifold_cache cache = {0};
    vcn_manifold manifolds[VCN_MAX_MANIFOLDS];
    for (size_t i = 0; i < COUNT_OF(PATH); i++) {
        set_context(CONTEXT_STEP, "margin %g, step %zu", (double)margin, i);
        card.transform = vcn_transform_make(PATH[i], NULL, NULL);
        require_ok(vcn_scene_move(scene, &(uint32_t){1}, &card.transform, 1, NULL));
        require_ok(vcn_scene_update(scene, NULL));
        vcn_manifolds found = vcn_scene_pair_manifolds(scene, 0, 1);
        require_face_on(found.items, found.count, PATH[i][2], margin);
        size_t count;
        require_ok(vcn_shape_manifolds(&floor->shape, &card, margin, &cache, manifolds, VCN_MAX_MANIFOLDS,
                                       &count, NULL));
        require_face_on(manifolds, count, PATH[i][2], margin);
    }
    vcn_scene_destroy(scene);
}

TEST(a_card_that_lands_on_a_floor_of_constant_z_is_not_thrown_off) {
    for (make how = AS_BOX; how <= AS_MESH; how += how == AS_HULL ? 3 : 1) {
        set_context(CONTEXT_ROUND, "floor %d", (int)how);
        made floor = make_rectangle(how, PLANES[0], 0, 5, 5);
        drop_card(&floor, 0);
        drop_card(&floor, 0.1F);
        vcn_transform above = vcn_transform_make((float[]){0, 0, 1}, NULL, NULL);
        vcn_sweep sweep = {.shape = vcn_shape_rectangle(1, 1, &above), .motion = {1, 0, -2}};
        vcn_contact contact;
        bool is_stopped;
        require_ok(vcn_shape_sweep(&sweep, &floor.shape, NULL, &contact, &is_stopped));
        require(is_stopped && contact.t == 0.5F && contact.normal[2] == 1);
        release(&floor);
    }
}

TEST(a_square_deep_inside_a_rectangle_leaves_by_the_nearest_side_but_rests_on_a_mesh) {
    for (make how = AS_BOX; how <= AS_MESH; how += how == AS_HULL ? 3 : 1) {
        made wall = make_rectangle(how, PLANES[0], 0, 9, 5),
             square = make_rectangle(AS_BOX, PLANES[0], 3, 1, 1);
        vcn_manifold found = manifold_of(wall.shape, square.shape);
        require(how == AS_MESH ? found.normal[2] == 1 && found.points[0].depth == 0
                               : found.normal[1] == 1 && found.points[0].depth == 3);
        release(&wall);
    }
}

TEST(polygons_of_rounded_points_in_a_slanted_plane_collide_within_it) {
    vcn_hull *hulls[2];
    for (int i = 0; i < 2; i++) {
        float points[7][3];
        for (int k = 0; k < 7; k++) {
            double x = cos(k * 0.8976) + 1.7 * i, y = sin(k * 0.8976);
            points[k][0] = (float)(0.6 * x);
            points[k][1] = (float)(0.8 * y - 0.48 * x);
            points[k][2] = (float)(0.6 * y + 0.64 * x);
        }
        require_ok(vcn_hull_create(points[0], 0, 7, NULL, &hulls[i], NULL));
    }
    vcn_manifold found = manifold_of(vcn_shape_hull(hulls[0], NULL), vcn_shape_hull(hulls[1], NULL));
    require(fabsf(found.normal[0] - 0.6F) < 1e-3F && fabsf(found.points[0].depth - 0.201F) < 1e-3F);
    vcn_hull_destroy(hulls[0]);
    vcn_hull_destroy(hulls[1]);
}

TEST(two_polygons_of_thousands_of_corners_meet_like_circles) {
    enum { COUNT = 5000 };
    float(*points)[2] = allocate_array(COUNT, sizeof *points);
    for (int i = 0; i < COUNT; i++) {
        points[i][0] = (float)cos(i * 6.283185307 / COUNT);
        points[i][1] = (float)sin(i * 6.283185307 / COUNT);
    }
    vcn_hull *hull;
    require_ok(vcn_hull_create_2d(points[0], 0, COUNT, NULL, &hull, NULL));
    for (int i = 0; i < 100; i++) {
        vcn_transform place = vcn_transform_2d(0.9F, 1.2F, 1, (float)i);
        vcn_manifold found = manifold_of(vcn_shape_hull(hull, NULL), vcn_shape_hull(hull, &place));
        require(fabsf(found.normal[1] - 0.8F) < 0.01F && fabsf(found.points[0].depth - 0.5F) < 1e-4F);
    }
    vcn_hull_destroy(hull);
    free(points);
}

TEST(a_segment_is_placed_by_its_transform_with_its_offset) {
    vcn_transform place = vcn_transform_2d(5, 0, 0, 2);
    vcn_shape capsule = vcn_shape_segment((float[]){0, 0}, (float[]){0, 2}, 0.25F, &place);
    vcn_box box;
    require_ok(vcn_shape_bounds(&capsule, &box));
    require(fabsf(box.min[0] - 2.75F) < 1e-5F && fabsf(box.max[0] - 5.25F) < 1e-5F &&
            fabsf(box.max[1] - 0.25F) < 1e-5F);
}

TEST(a_polygon_gives_its_outline_counter_clockwise) {
    static const float POINTS[][2] = {{1, 1}, {-1, -1}, {0, 0}, {-1, 1}, {0, 2}, {0, -1}, {1, -1}};
    for (uint64_t limit = 0; limit <= 4; limit += 4) {
        vcn_hull *hull;
        require_ok(vcn_hull_create_2d(POINTS[0], 0, COUNT_OF(POINTS),
                                      &(vcn_hull_options){.max_corners = limit}, &hull, NULL));
        size_t count;
        const uint32_t *order = vcn_hull_get_outline(hull, &count);
        const float *positions = vcn_hull_get_data(hull).positions;
        require(count == (limit ? limit : 5));
        for (size_t i = 0; i < count; i++) {
            const float *from = positions + 3 * (size_t)order[i],
                        *to = positions + 3 * (size_t)order[(i + 1) % count];
            for (size_t k = 2; k < count; k++) {
                const float *other = positions + 3 * (size_t)order[(i + k) % count];
                require((to[0] - from[0]) * (other[1] - from[1]) > (to[1] - from[1]) * (other[0] - from[0]));
            }
        }
        vcn_hull_destroy(hull);
    }
    vcn_hull *solid;
    size_t count = 1;
    require_ok(vcn_hull_create((float[]){0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1}, 0, 4, NULL, &solid, NULL));
    require(!vcn_hull_get_outline(solid, &count) && count == 0 && !vcn_hull_get_outline(NULL, NULL));
    vcn_hull_destroy(solid);
}

static vcn_shape circle_at(float x, float y, float radius) {
    return vcn_shape_ball((float[]){x, y, 0}, radius);
}

static vcn_shape polygon_of(const float *points, size_t count, vcn_hull **hull) {
    require_ok(vcn_hull_create_2d(points, 0, count, NULL, hull, NULL));
    return vcn_shape_hull(*hull, NULL);
}

static float depth_among(vcn_shape shape, const vcn_shape *targets, size_t count) {
    vcn_compound *compound;
    require_ok(vcn_compound_create(targets, count, NULL, &compound, NULL));
    vcn_shape target = vcn_shape_compound(compound, NULL);
    vcn_contact deepest;
    require_ok(vcn_shape_contacts(&shape, &target, 0.02F, NULL, &deepest, 1, &count));
    require(count == 1);
    vcn_compound_destroy(compound);
    return deepest.depth;
}

// Each contact's point lies inside the other shape, as that of a ghost does.
TEST(a_corner_in_the_crease_of_two_shapes_keeps_its_depth_beside_a_third) {
    vcn_hull *hulls[2];
    vcn_shape shape =
        polygon_of((float[]){0.3125F, -0.6875F, -0.625F, -1.9375F, -0.3125F, -0.375F, 0, -1.3125F}, 4, hulls);
    const vcn_shape targets[] = {
        polygon_of((float[]){-1.512F, 1.369F, 0.738F, -0.881F, 0.738F, 0.619F, -0.762F, -0.131F}, 4,
                   hulls + 1),
        circle_at(-1.012F, -0.131F, 0.75F),
        vcn_shape_segment((float[]){-1.012F, 0.369F}, (float[]){-0.012F, 0.369F}, 0.75F, NULL)};
    require(fabs(depth_among(shape, targets, 3) - (0.75 - hypot(0.6995, 0.244))) < 1e-5);
    vcn_hull_destroy(hulls[0]);
    vcn_hull_destroy(hulls[1]);
}

TEST(a_point_in_such_a_crease_is_not_sent_out_of_the_far_side) {
    vcn_transform place = vcn_transform_2d(0.5F, 0.5F, 1, 0);
    const vcn_shape targets[] = {vcn_shape_rectangle(1, 1, &place),
                                 vcn_shape_segment((float[]){0, -0.5F}, (float[]){-1, 1}, 0.75F, NULL)};
    vcn_hull *hull;
    require(fabsf(depth_among(polygon_of((float[]){0.737F, -0.485F}, 1, &hull), targets, 2) - 0.015F) <
            1e-5F);
    vcn_hull_destroy(hull);
}

TEST(a_circle_among_circles_leaves_within_the_plane) {
    vcn_shape raft[25];
    for (int i = 0; i < 25; i++) {
        int row = i / 5;
        raft[i] = circle_at((float)(i % 5 - 2), (float)(row - 2), 0.75F);
    }
    vcn_compound *compound;
    require_ok(vcn_compound_create(raft, 25, NULL, &compound, NULL));
    vcn_shape target = vcn_shape_compound(compound, NULL), shape = circle_at(0.5F, 0.25F, 0.5F);
    vcn_proximity found;
    require_ok(vcn_shape_signed_distance(&shape, &target, 0, &found));
    require(found.normal[2] == 0 && found.distance < -2.6F && found.distance > -3.5F);
    vcn_impact impact;
    require_ok(vcn_shape_time_of_impact(&(vcn_motion){.shape = shape, .shift = {1}},
                                        &(vcn_motion){.shape = target}, 0, &impact));
    require(impact.state == VCN_IMPACT_INSIDE && impact.proximity.normal[2] == 0);
    vcn_hull *hull;
    vcn_proximity as_hull;
    shape = polygon_of((float[]){0.5F, 0.25F}, 1, &hull);
    shape.radius = 0.5F;
    require_ok(vcn_shape_signed_distance(&shape, &target, 0, &as_hull));
    require(as_hull.normal[2] == 0 && fabsf(as_hull.distance - found.distance) < 1e-3F);
    vcn_hull_destroy(hull);
    vcn_compound_destroy(compound);
}

TEST(the_distance_from_a_half_plane_has_a_normal_within_the_plane) {
    for (int i = 0; i < 100; i++) {
        float slope = 0.037F * (float)i - 2;
        vcn_shape wall = vcn_shape_plane_through((float[]){0.3F, slope, 0}, (float[]){slope, 0.7F, 0});
        vcn_shape shape = i % 2 ? circle_at(0.1F, 0.2F, 0.5F) : vcn_shape_rectangle(0.3F, 0.4F, NULL);
        vcn_proximity found;
        require_ok(vcn_shape_signed_distance(&shape, &wall, INFINITY, &found));
        require(found.normal[2] == 0 && fabsf(found.normal[1] - 0.7F / hypotf(slope, 0.7F)) < 1e-6F);
    }
}

static bool are_a_pair(const vcn_shape shapes[2]) {
    vcn_scene *scene;
    require_ok(vcn_scene_create(NULL, &scene, NULL));
    require_ok(vcn_scene_add(scene, NULL, shapes, 2, NULL, NULL));
    require_ok(vcn_scene_update(scene, NULL));
    bool is_pair = vcn_scene_pairs(scene).count == 1;
    vcn_scene_destroy(scene);
    return is_pair;
}

TEST(a_gap_in_a_slanted_plane_that_rounds_to_0_makes_a_pair) {
    const float least = 0x1p-149F;
    const vcn_transform places[2] = {{{{-1, 0, 0, -4 * least}, {0, 0, -1, 2 * least}, {0, -1, 0, 0}}},
                                     {{{0, 0, -1, -2 * least}, {1, 0, 0, 0}, {0, 1, 0, -2 * least}}}};
    const vcn_shape shapes[2] = {{.kind = VCN_SHAPE_BOX, .half_size = {0, least, 0}, .transform = places[0]},
                                 {.kind = VCN_SHAPE_CAPSULE,
                                  .radius = least,
                                  .half_size = {least, least, least},
                                  .transform = places[1]}};
    vcn_separation gap;
    require_ok(vcn_shape_distance(&shapes[0], &shapes[1], 1, &gap));
    require(gap.distance == 0 && are_a_pair(shapes));
}

TEST(a_point_over_a_card_stays_apart_from_it_far_from_the_origin) {
    vcn_hull *point;
    require_ok(vcn_hull_create((float[]){0.5F, 0.25F, 0.5F}, 0, 1, NULL, &point, NULL));
    vcn_transform place = vcn_transform_make((float[]){1e17F, 1e17F, 1e17F}, NULL, NULL);
    const vcn_shape shapes[2] = {vcn_shape_hull(point, &place), vcn_shape_box((float[]){1, 0, 1}, &place)};
    vcn_separation gap;
    require_ok(vcn_shape_distance(&shapes[0], &shapes[1], 1, &gap));
    require(gap.distance == 0.25F && !are_a_pair(shapes));
    vcn_hull_destroy(point);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_square_and_a_ray_meet_the_ground_however_it_is_made),
        cmocka_unit_test(capsules_that_cross_part_within_a_plane_of_constant_z_and_across_any_other),
        cmocka_unit_test(a_circle_on_the_axis_of_a_capsule_leaves_within_the_plane),
        cmocka_unit_test(a_card_or_a_ball_in_the_plane_of_a_floor_stays_on_it),
        cmocka_unit_test(a_card_that_lands_on_a_floor_of_constant_z_is_not_thrown_off),
        cmocka_unit_test(a_square_deep_inside_a_rectangle_leaves_by_the_nearest_side_but_rests_on_a_mesh),
        cmocka_unit_test(polygons_of_rounded_points_in_a_slanted_plane_collide_within_it),
        cmocka_unit_test(two_polygons_of_thousands_of_corners_meet_like_circles),
        cmocka_unit_test(a_segment_is_placed_by_its_transform_with_its_offset),
        cmocka_unit_test(a_polygon_gives_its_outline_counter_clockwise),
        cmocka_unit_test(a_corner_in_the_crease_of_two_shapes_keeps_its_depth_beside_a_third),
        cmocka_unit_test(a_point_in_such_a_crease_is_not_sent_out_of_the_far_side),
        cmocka_unit_test(a_circle_among_circles_leaves_within_the_plane),
        cmocka_unit_test(the_distance_from_a_half_plane_has_a_normal_within_the_plane),
        cmocka_unit_test(a_gap_in_a_slanted_plane_that_rounds_to_0_makes_a_pair),
        cmocka_unit_test(a_point_over_a_card_stays_apart_from_it_far_from_the_origin),
    };
    return RUN_TESTS(tests);
}
