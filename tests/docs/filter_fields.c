// Prints each call that takes a filter, with the fields that can hide something from it.
//
// Every structure holds one thing, which every query finds: a triangle in front of the origin, or its box.
#include <vicinal/vicinal.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { GROUP = 7, ROOM = 8, FIELD_COUNT = 6 };

static const float CORNERS[] = {-2, -2, -5, 2, -2, -5, 0, 2, -5};
static const float POINT[] = {0, 0, -5};
static const vcn_box BOX = {{-1, -1, -6}, {1, 1, -4}};
static const vcn_ball BALL = {{0, 0, -4.5F}, 1};
static const vcn_ray RAY = {.direction = {0, 0, -1}, .max_t = 10};
static const vcn_box_cast BOX_CAST = {.direction = {0, 0, -1}, .max_t = 10};
static const vcn_range RANGES[] = {{.min = -9, .max = 9}, {.min = -9, .max = 9}, {.min = -9, .max = 9}};

static bool refuse_id(void *context, size_t query, uint32_t id) {
    (void)context, (void)query, (void)id;
    return false;
}

static bool refuse_box(void *context, size_t query, vcn_hit *hit, float *max_distance) {
    (void)context, (void)query, (void)hit;
    *max_distance = -1;
    return false;
}

static bool refuse_hit(void *context, size_t query, const vcn_surface_hit *hit) {
    (void)context, (void)query, (void)hit;
    return false;
}

static const struct {
    const char *name;
    vcn_filter filter;
} FIELDS[FIELD_COUNT + 1] = {{"none", {0}},
                             {"layers", {.layers = 2}},
                             {"skip_group", {.skip_group = GROUP}},
                             {"skip_side", {.skip_side = VCN_SIDE_FRONT}},
                             {"accept", {.accept = refuse_id}},
                             {"refine", {.refine = refuse_box}},
                             {"accept_hit", {.accept_hit = refuse_hit}}};

// Where the calls put their results.
static uint32_t ids[ROOM];
static vcn_hit hit;
static vcn_surface_hit surface_hit;
static vcn_contact contact;
static vcn_neighbor neighbor;
static size_t count;
static bool is_found;

static void check(vcn_status status) {
    if (status != VCN_OK) {
        fprintf(stderr, "%s\n", vcn_status_name(status));
        exit(EXIT_FAILURE);
    }
}

static void report(const char *call, int field, vcn_status status) {
    check(status);
    if (count == 0 && !is_found)
        printf("%s %s\n", call, FIELDS[field].name);
    count = 0;
    is_found = false;
}

#define TRY(call, ...) report(#call, field, call(__VA_ARGS__))

static void try_boxes(int field, const vcn_frustum *frustum) {
    const vcn_filter *filter = &FIELDS[field].filter;
    vcn_world *world;
    check(vcn_world_create(NULL, &world, NULL));
    check(vcn_world_add(world, NULL, (vcn_box[]){BOX, BOX}, 2, &(vcn_body_options){.group = GROUP}, NULL));
    check(vcn_world_update(world, NULL));
    TRY(vcn_world_overlap_box, world, &BOX, filter, ids, ROOM, &count);
    TRY(vcn_world_overlap_ball, world, &BALL, filter, ids, ROOM, &count);
    TRY(vcn_world_overlap_point, world, POINT, filter, ids, ROOM, &count);
    TRY(vcn_world_overlap_body, world, 0, filter, ids, ROOM, &count);
    TRY(vcn_world_cull, world, frustum, filter, ids, ROOM, &count);
    TRY(vcn_world_cast_ray, world, &RAY, filter, &hit, 1, &count);
    TRY(vcn_world_cast_box, world, &BOX_CAST, filter, &hit, 1, &count);
    TRY(vcn_world_nearest, world, &BALL, filter, &hit, 1, &count);
    vcn_world_destroy(world);

    vcn_bvh *bvh;
    check(vcn_bvh_create(&BOX, 0, 1, NULL, &bvh, NULL));
    TRY(vcn_bvh_overlap_box, bvh, &BOX, filter, ids, ROOM, &count);
    TRY(vcn_bvh_overlap_ball, bvh, &BALL, filter, ids, ROOM, &count);
    TRY(vcn_bvh_cull, bvh, frustum, filter, ids, ROOM, &count);
    TRY(vcn_bvh_cast_ray, bvh, &RAY, filter, &hit, 1, &count);
    TRY(vcn_bvh_cast_box, bvh, &BOX_CAST, filter, &hit, 1, &count);
    TRY(vcn_bvh_nearest, bvh, &BALL, filter, &hit, 1, &count);
    vcn_bvh_destroy(bvh);
}

static void try_triangles(int field, const vcn_frustum *frustum, const vcn_mesh *mesh) {
    const vcn_filter *filter = &FIELDS[field].filter;
    TRY(vcn_mesh_cast_ray, mesh, &RAY, filter, &surface_hit, 1, &count);
    TRY(vcn_mesh_blocks_ray, mesh, &RAY, filter, &is_found);
    TRY(vcn_mesh_nearest, mesh, &BALL, filter, &surface_hit, 1, &count);
    TRY(vcn_mesh_overlap_box, mesh, &BOX, filter, ids, ROOM, &count);
    TRY(vcn_mesh_overlap_ball, mesh, &BALL, filter, ids, ROOM, &count);
    TRY(vcn_mesh_cull, &(vcn_mesh_view){.mesh = mesh}, frustum, filter, ids, ROOM, &count);

    vcn_bsp *bsp;
    vcn_bsp_data data = {.polygons = {.positions = CORNERS, .vertex_count = 3, .polygon_count = 1}};
    check(vcn_bsp_create(&data, NULL, &bsp, NULL));
    TRY(vcn_bsp_order, bsp, frustum, VCN_ORDER_BACK_TO_FRONT, filter, ids, ROOM, &count);
    vcn_bsp_destroy(bsp);
}

static void try_shapes(int field, const vcn_frustum *frustum, const vcn_mesh *mesh) {
    const vcn_filter *filter = &FIELDS[field].filter;
    const vcn_shape target = vcn_shape_mesh(mesh, NULL), ball = vcn_shape_ball(BALL.center, BALL.radius);
    const vcn_sweep sweep = {.shape = vcn_shape_ball(RAY.origin, 1), .motion = {0, 0, -10}};
    TRY(vcn_shape_contacts, &ball, &target, 0, filter, &contact, 1, &count);
    TRY(vcn_shape_sweep, &sweep, &target, filter, &contact, &is_found);

    vcn_scene *scene;
    check(vcn_scene_create(NULL, &scene, NULL));
    check(vcn_scene_add(scene, NULL, &target, 1, &(vcn_body_options){.group = GROUP}, NULL));
    check(vcn_scene_update(scene, NULL));
    TRY(vcn_scene_overlap, scene, &ball, filter, ids, ROOM, &count);
    TRY(vcn_scene_cull, scene, frustum, filter, ids, ROOM, &count);
    TRY(vcn_scene_cast_ray, scene, &RAY, filter, &surface_hit, 1, &count);
    TRY(vcn_scene_blocks_ray, scene, &RAY, filter, &is_found);
    TRY(vcn_scene_nearest, scene, &BALL, filter, &surface_hit, 1, &count);
    TRY(vcn_scene_contacts, scene, &ball, 0, filter, &contact, 1, &count);
    TRY(vcn_scene_sweep, scene, &sweep, filter, &contact, &is_found);
    vcn_impact impact;
    vcn_motion motion = {.shape = sweep.shape, .shift = {sweep.motion[0], sweep.motion[1], sweep.motion[2]}};
    TRY(vcn_scene_signed_distance, scene, &ball, INFINITY, filter, &impact.proximity, 1, &count);
    vcn_status status = vcn_scene_time_of_impact(scene, &motion, 0, filter, &impact);
    is_found = impact.state != VCN_IMPACT_FREE;
    report("vcn_scene_time_of_impact", field, status);
    vcn_character character = vcn_character_make(&sweep.shape, NULL, NULL);
    status = vcn_character_move(&character, scene, sweep.motion, filter, NULL);
    count = character.report.hit_count;
    report("vcn_character_move", field, status);
    vcn_scene_destroy(scene);
}

static void try_indexes(int field) {
    const vcn_filter *filter = &FIELDS[field].filter;
    vcn_kd_tree *points;
    vcn_kd_cursor *cursor;
    check(vcn_kd_tree_create(&(vcn_kd_tree_options){.dimensions = 3}, &points, NULL));
    check(vcn_kd_tree_add(points, NULL, POINT, 0, 1, NULL));
    TRY(vcn_kd_tree_nearest, points, POINT, INFINITY, filter, &neighbor, 1, &count);
    TRY(vcn_kd_tree_overlap_ball, points, POINT, 1, filter, ids, ROOM, &count);
    TRY(vcn_kd_tree_overlap_range, points, RANGES, filter, ids, ROOM, &count);
    TRY(vcn_kd_tree_count_range, points, RANGES, filter, &count);
    check(vcn_kd_cursor_create(NULL, &cursor, NULL));
    check(vcn_kd_cursor_start(cursor, points, POINT, INFINITY, filter, NULL));
    report("vcn_kd_cursor_start", field, vcn_kd_cursor_next(cursor, &neighbor, &is_found, NULL));
    vcn_kd_cursor_destroy(cursor);
    vcn_kd_tree_destroy(points);

    vcn_interval_tree *intervals;
    check(vcn_interval_tree_create(NULL, &intervals, NULL));
    check(vcn_interval_tree_add(intervals, NULL, &(vcn_interval){-1, 1}, 1, NULL));
    TRY(vcn_interval_tree_overlap_point, intervals, 0, filter, ids, ROOM, &count);
    TRY(vcn_interval_tree_overlap_range, intervals, RANGES, filter, ids, ROOM, &count);
    TRY(vcn_interval_tree_count_range, intervals, RANGES, filter, &count);
    vcn_interval_tree_destroy(intervals);
}

int main(void) {
    vcn_frustum frustum;
    vcn_mesh *mesh;
    check(vcn_frustum_from_camera(&(vcn_camera){.target = {0, 0, -1}}, &frustum, NULL));
    check(vcn_mesh_create(&(vcn_mesh_data){.positions = CORNERS, .vertex_count = 3, .triangle_count = 1},
                          NULL, &mesh, NULL));
    for (int field = 0; field <= FIELD_COUNT; field++) {
        try_boxes(field, &frustum);
        try_triangles(field, &frustum, mesh);
        try_shapes(field, &frustum, mesh);
        try_indexes(field);
    }
    vcn_mesh_destroy(mesh);
}
