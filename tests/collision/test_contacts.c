// Contacts: manifolds, seams, real edges, filters, and brute force.
#include "collision/convex/mesh_walk.h"
#include "support/collision/gap_oracle.h"
#include "support/collision/placed.h"
#include "support/test.h"

enum { MAX_CONTACTS = 2000 };

static vcn_contact contacts[MAX_CONTACTS];

static size_t find(const vcn_shape *placed, const vcn_shape *target, float margin, const vcn_filter *filter) {
    size_t count;
    require_ok(vcn_shape_contacts(placed, target, margin, filter, contacts, MAX_CONTACTS, &count));
    for (size_t i = 0; i < count; i++) {
        const vcn_contact *at = &contacts[i];
        require(at->depth >= -margin && fabs(vcni_length(vcni_vec_of(at->normal)) - 1) < 1e-6);
        require(i == 0 || at[-1].depth > at->depth ||
                (at[-1].depth == at->depth && at[-1].triangle <= at->triangle));
    }
    return count;
}

static vcn_transform at_place(float x, float y, float z) {
    return vcn_transform_make((float[]){x, y, z}, NULL, NULL);
}

static vcn_shape box_at(float half, float x, float y, float z) {
    vcn_transform transform = at_place(x, y, z);
    return vcn_shape_box((float[]){half, half, half}, &transform);
}

// From -6 to 6 in x and y, facing up, unwelded, and falling by `bend` times the squared distance.
static vcn_shape make_floor(shape_store *store, int cells, double bend) {
    shape made = {0};
    for (int cell = 0; cell < cells * cells; cell++) {
        uint32_t corners[4];
        for (int i = 0; i < 4; i++) {
            int column = cell % cells + i % 2;
            int row = cell / cells + i / 2;
            double x = 12.0 * column / cells - 6;
            double y = 12.0 * row / cells - 6;
            corners[i] = shape_add_vertex(&made, x, y, -bend * (x * x + y * y));
        }
        shape_add_triangle(&made, corners[0], corners[1], corners[3]);
        shape_add_triangle(&made, corners[0], corners[3], corners[2]);
    }
    vcn_shape placed = vcn_shape_mesh(store_mesh(store, &made), NULL);
    shape_free(&made);
    return placed;
}

static void require_level(size_t count, size_t expected, float depth) {
    require(count == expected);
    for (size_t i = 0; i < count; i++)
        require(contacts[i].depth == depth && contacts[i].normal[2] == 1 && contacts[i].point[2] == 0);
}

TEST(resting_faces_and_edges_give_their_corners) {
    shape_store store = {0};
    vcn_shape ground = box_at(4, 0, 0, -4);
    vcn_shape box = box_at(1, 3.5F, 0, 1);
    require_level(find(&box, &ground, 0, NULL), 4, 0);
    for (size_t i = 0; i < 4; i++)
        require(contacts[i].point[0] == (i < 2 ? 2.5F : 4) && contacts[i].point[1] == (i % 2 ? 1 : -1));
    box = box_at(4, 0, 0, 3.75F);
    require_level(find(&box, &ground, 0, NULL), 4, 0.25F);

    vcn_shape capsule = vcn_shape_capsule((float[]){0, 0, 0.75F}, (float[]){1, 0, 0}, 0.5F);
    require_level(find(&capsule, &ground, 0.25F, NULL), 2, -0.25F);
    require(contacts[0].point[0] == -1 && contacts[1].point[0] == 1 &&
            find(&capsule, &ground, 0.2F, NULL) == 0);
    vcn_shape log = vcn_shape_capsule((float[]){1, 0, -0.5F}, (float[]){1, 0, 0}, 0.5F);
    require_level(find(&capsule, &log, 1, NULL), 2, -0.25F);
    log = vcn_shape_capsule((float[]){0, 0, -0.5F}, (float[]){0, 1, 0}, 0.5F);
    require_level(find(&capsule, &log, 1, NULL), 1, -0.25F);

    shape drum = {0};
    for (int i = 0; i < 200; i++)
        shape_add_vertex(&drum, cos(i % 100 * 0.0628), sin(i % 100 * 0.0628), i < 100 ? 0 : 1);
    vcn_transform mirror = vcn_transform_make(NULL, NULL, (float[]){-1, 1, 2});
    vcn_shape hull = vcn_shape_hull(store_hull(&store, &drum), &mirror);
    require_level(find(&hull, &ground, 0, NULL), 4, 0);
    for (size_t i = 0; i < 4; i++)
        for (size_t j = 0; j < i; j++)
            require(vcni_length(vcni_sub(vcni_vec_of(contacts[i].point), vcni_vec_of(contacts[j].point))) >
                    1.1);
    shape_free(&drum);
    shape_store_free(&store);
}

static void play_floor(uint64_t seed) {
    rng random = {seed};
    shape_store store = {0};
    double bend = (double[]){0, 0, 0.004, -0.004}[seed % 4];
    vcn_shape ground = make_floor(&store, seed % 3 ? 12 : 24, bend);
    vcn_shape placed =
        with_small_hull(draw_convex(&store, (transform_kind)(seed / 4 % 2), 1.5, &random), &store, &random);
    convex_body body = body_of(&placed, 0);
    convex_body origin = point_body((vcni_vec){0, 0, 0});
    double low = separation_along(&body, &origin, (vcni_vec){0, 0, 1});
    double height = -separation_along(&origin, &body, (vcni_vec){0, 0, 1}) - low;
    double sunk = height * (double[]){0, 0.02, 0.1, 0.3}[random_below(&random, 4)];
    placed.transform.rows[2][3] -= (float)(low + sunk);
    size_t count = find(&placed, &ground, 0.125F, NULL);
    require(count > 0);
    for (size_t i = 0; i < count; i++) {
        set_context(CONTEXT_QUERY, "kind %d sunk %g of %g: contact %zu has depth %g and rises %g",
                    placed.kind, sunk, height, i, contacts[i].depth, contacts[i].normal[2]);
        // A shape with no height may leave downwards as well.
        float rise = height < 0.2 ? fabsf(contacts[i].normal[2]) : contacts[i].normal[2];
        require(rise > (bend == 0 ? 0.999999 : 0.99));
    }
    // A leaning shape's lowest corner may lie under a triangle that it does not touch.
    bool touches_above_lowest = false;
    for (size_t i = 0; i < body.corner_count; i++) {
        convex_body above = point_body(vcni_add(body.corners[i], (vcni_vec){0, 0, sunk - body.radius}));
        touches_above_lowest |=
            body.corners[i].z - body.radius <= low && signed_distance(&above, &body) < -1e-5;
    }
    if (bend == 0)
        require(contacts[0].depth < sunk + 1e-5 &&
                contacts[0].depth > (touches_above_lowest ? sunk : 0) - 1e-5);
    shape_store_free(&store);
}

TEST(floors_of_many_triangles_give_no_sideways_normal) {
    run_rounds(300, play_floor);
}

// Two tiles that are cut differently meet in T-junctions, which their rounded places open into cracks.
static void play_tiles(uint64_t seed) {
    rng random = {seed};
    shape_store store = {0};
    vcn_transform frame = draw_transform(TRANSFORM_RIGID, seed % 2 ? 1000 : 1, &random);
    vcn_shape shapes[3] = {make_floor(&store, 7, 0), make_floor(&store, 10, 0),
                           seed % 3 ? box_at(0.5F, 0, 0, 0) : vcn_shape_ball(NULL, 0.5F)};
    float places[3][3] = {{-6, 0, 0}, {6, 0, 0}, {0, 0, 0.4F}};
    for (int axis = 0; axis < 2; axis++)
        places[2][axis] = (float)random_between(&random, -0.6, 0.6);
    for (int i = 0; i < 3; i++) {
        double place[3];
        place_point(&frame, places[i], place);
        shapes[i].transform = frame;
        for (int axis = 0; axis < 3; axis++)
            shapes[i].transform.rows[axis][3] = (float)place[axis];
    }
    vcn_scene *scene;
    size_t count;
    require_ok(vcn_scene_create(NULL, &scene, NULL));
    require_ok(vcn_scene_add(scene, (uint32_t[]){4, 9}, shapes, 2, NULL, NULL));
    require_ok(vcn_scene_flush(scene, NULL));
    require_ok(vcn_scene_contacts(scene, &shapes[2], 0.1F, NULL, contacts, MAX_CONTACTS, &count));
    require(count > 0 && fabs(contacts[0].depth - 0.1) < 1e-3);
    vcni_vec up = {frame.rows[0][2], frame.rows[1][2], frame.rows[2][2]};
    for (size_t i = 0; i < count; i++)
        require(vcni_dot(vcni_vec_of(contacts[i].normal), up) > 0.9999);
    vcn_scene_destroy(scene);
    shape_store_free(&store);
}

TEST(the_seams_between_turned_meshes_of_a_scene_give_none_either) {
    run_rounds(200, play_tiles);
}

TEST(real_edges_and_corners_give_their_own_normals) {
    shape_store store = {0};
    shape cube = make_cube();
    vcn_shape target = vcn_shape_mesh(store_mesh(&store, &cube), NULL);
    const float centres[2][3] = {{1.25F, 0.5F, 1.25F}, {1.25F, 1.25F, 1.25F}};
    for (int i = 0; i < 2; i++) {
        vcn_shape ball = vcn_shape_ball(centres[i], 0.5F);
        size_t count = find(&ball, &target, 0.5F, NULL);
        require(count > 0);
        for (size_t j = 0; j < count; j++)
            require(fabs(contacts[j].normal[0] - 1 / sqrt(2 + i)) < 1e-6 &&
                    fabs(contacts[j].depth - (0.5 - 0.25 * sqrt(2 + i))) < 1e-6);
    }
    // Tilted inwards over the ledge, so that the wall below it is met at a seam.
    vcn_transform tilt = vcn_transform_make((float[]){1, 0.5F, 1.24F}, (float[]){0, -0.01F, 0, 1}, NULL);
    vcn_shape box = vcn_shape_box((float[]){0.25F, 0.25F, 0.25F}, &tilt);
    require(find(&box, &target, 0, NULL) >= 4 && contacts[0].depth < 0.016 && contacts[0].normal[2] == 1);
    shape_free(&cube);
    shape_store_free(&store);
}

static void play_ledge(uint64_t seed) {
    rng random = {seed};
    shape_store store = {0};
    shape cube = make_cube();
    vcn_shape target = vcn_shape_mesh(store_mesh(&store, &cube), NULL);
    float sunk = (float[]){0, 0.002F, 0.02F}[seed % 3];
    float angle = seed % 5 ? (float)random_between(&random, 0, 3) : 0;
    float place[3] = {(float)random_between(&random, 0.8, 1.05), (float)random_between(&random, 0, 1),
                      1.125F - sunk};
    vcn_transform turned = vcn_transform_make(place, (float[]){0, 0, sinf(angle), cosf(angle)}, NULL);
    vcn_shape box = vcn_shape_box((float[]){0.125F, 0.125F, 0.125F}, &turned);
    vcn_filter filter = {.skip_side = seed % 2 ? VCN_SIDE_BACK : VCN_SIDE_NONE};
    size_t count = find(&box, &target, 0.01F, &filter);
    require(count > 0 && contacts[0].depth < sunk + 1e-6);
    // Nothing pushes inwards or down.
    for (size_t i = 0; i < count; i++)
        require(contacts[i].normal[2] > 0.5F || (contacts[i].normal[0] > 0.99F && contacts[i].depth < sunk));
    shape_free(&cube);
    shape_store_free(&store);
}

TEST(a_box_on_a_ledge_is_not_pushed_by_the_wall_below) {
    run_rounds(1500, play_ledge);
}

static void play_blocks(uint64_t seed) {
    rng random = {seed};
    shape_store store = {0};
    shape cube = make_cube();
    const vcn_mesh *mesh = store_mesh(&store, &cube);
    vcn_scene *scene;
    require_ok(vcn_scene_create(NULL, &scene, NULL));
    for (uint32_t id = 0; id < 4; id++) {
        vcn_transform place = at_place(id % 2 ? -1 : 0, id < 2 ? -1 : 0, -1);
        vcn_shape block = vcn_shape_mesh(mesh, &place);
        require_ok(vcn_scene_add(scene, &id, &block, 1, NULL, NULL));
    }
    require_ok(vcn_scene_flush(scene, NULL));
    // In every fifth round, a corner of the box reaches over that of the tiles by less than it is sunk.
    float place[2];
    for (int axis = 0; axis < 2; axis++)
        place[axis] =
            (float)(seed % 5 ? random_between(&random, -0.3, 0.3)
                             : random_between(&random, 0.12, 0.125) * (random_one_in(&random, 2) ? 1 : -1));
    vcn_shape box = box_at(0.125F, place[0], place[1], seed % 3 ? 0.12F : 0.125F);
    vcn_filter filter = {.skip_side = seed % 2 ? VCN_SIDE_BACK : VCN_SIDE_NONE};
    size_t count;
    require_ok(vcn_scene_contacts(scene, &box, 0.01F, &filter, contacts, MAX_CONTACTS, &count));
    require(count >= 4);
    for (size_t i = 0; i < count; i++)
        require(contacts[i].normal[2] > 0.9999F);
    vcn_scene_destroy(scene);
    shape_free(&cube);
    shape_store_free(&store);
}

TEST(nor_by_the_walls_between_closed_tiles) {
    run_rounds(400, play_blocks);
}

static void play_room(uint64_t seed) {
    rng random = {seed};
    shape_store store = {0};
    shape cube = make_cube();
    vcn_shape room = vcn_shape_mesh(store_mesh(&store, &cube), NULL);
    vcn_transform turned = draw_transform(TRANSFORM_RIGID, 1, &random);
    float most = 0;
    for (int axis = 0; axis < 3; axis++) {
        float *row = turned.rows[axis];
        float sunk = (float)random_between(&random, 0, 0.04);
        row[3] = 0.1F * (fabsf(row[0]) + fabsf(row[1]) + fabsf(row[2])) - sunk;
        most = fmaxf(most, sunk);
    }
    vcn_shape box = vcn_shape_box((float[]){0.1F, 0.1F, 0.1F}, &turned);
    require(find(&box, &room, 0, NULL) > 0 && contacts[0].depth < most + 1e-5);
    shape_free(&cube);
    shape_store_free(&store);
}

TEST(a_box_in_a_hollow_corner_is_no_deeper_than_in_its_walls) {
    run_rounds(1000, play_room);
}

static void play_steps(uint64_t seed) {
    rng random = {seed};
    shape_store store = {0};
    shape solid = make_shape(seed % 2 ? SHAPE_LATTICE_SOLID : SHAPE_HEIGHT_FIELD, 100, &random);
    vcn_shape target = vcn_shape_mesh(store_mesh(&store, &solid), NULL);
    const float *corner = shape_corner(&solid, random_below(&random, solid.triangle_count), 0);
    float center[3], half_axis[3];
    for (int axis = 0; axis < 3; axis++) {
        center[axis] = corner[axis] + (float)random_between(&random, -1.5, 1.5);
        half_axis[axis] = (float)random_between(&random, -1, 1);
    }
    vcn_shape capsule = vcn_shape_capsule(center, half_axis, 0);
    vcn_separation gap;
    require_ok(vcn_shape_distance(&capsule, &target, INFINITY, &gap));
    capsule.radius = gap.distance + 0.5F;
    if (gap.distance > 0)
        require(find(&capsule, &target, 0, NULL) > 0 && fabs(contacts[0].depth - 0.5) < 1e-5);
    shape_free(&solid);
    shape_store_free(&store);
}

TEST(a_capsule_whose_axis_is_clear_of_steps_is_as_deep_as_its_distance_says) {
    run_rounds(300, play_steps);
}

static bool accept_odd(void *context, size_t query, uint32_t triangle) {
    (void)context, (void)query;
    return triangle % 2;
}

TEST(filters_hide_triangles_and_sides_and_a_mirrored_mesh_keeps_its_front) {
    shape_store store = {0};
    vcn_shape ground = make_floor(&store, 1, 0);
    vcn_shape ball = vcn_shape_ball((float[]){0.25F, 0, 0.25F}, 0.5F);
    require(find(&ball, &ground, 0, NULL) == 1 && contacts[0].triangle == 0);
    require(find(&ball, &ground, 0, &(vcn_filter){.accept = accept_odd}) == 1);
    require(contacts[0].triangle == 1 && contacts[0].normal[0] > 0.3);
    for (int axis = 0; axis < 3; axis++) {
        ground.transform = at_place(0, 0, 0);
        ground.transform.rows[axis][axis] = -1;
        require(find(&ball, &ground, 0, &(vcn_filter){.skip_side = VCN_SIDE_BACK}) == (axis != 2));
        require(find(&ball, &ground, 0, &(vcn_filter){.skip_side = VCN_SIDE_FRONT}) == (axis == 2));
    }
    shape_store_free(&store);
}

static void play_any(uint64_t seed) {
    rng random = {seed};
    shape_store store = {0};
    transform_kind placing = (transform_kind)(seed % TRANSFORM_KIND_COUNT);
    vcn_shape placed = with_small_hull(draw_convex(&store, placing, 1, &random), &store, &random);
    vcn_shape target = with_small_hull(draw_any_placed(&store, placing, 1, &random), &store, &random);
    convex_body body = body_of(&placed, 0);
    double deepest = -INFINITY;
    for (size_t i = 0; i < body_count(&target); i++) {
        convex_body other = body_of(&target, i);
        deepest = fmax(deepest, -signed_distance(&body, &other));
    }
    size_t count = find(&placed, &target, 0.3F, NULL);
    set_context(CONTEXT_QUERY, "kinds %d and %d: %zu contacts, depth %g, by brute force %g", placed.kind,
                target.kind, count, contacts[0].depth, deepest);
    require(count ? contacts[0].depth > deepest - 3e-5 : deepest < -0.3 + 1e-5);
    if (count && (target.kind != VCN_SHAPE_MESH || deepest < body.radius - 1e-5))
        require(contacts[0].depth < deepest + 1e-5);
    for (size_t i = 0; i < count; i++) {
        // Each point is on the target, and on the shape once that has moved by the depth. Edges that rest
        // on each other need only be nearly parallel.
        vcni_vec point = vcni_vec_of(contacts[i].point);
        convex_body other = body_of(&target, contacts[i].triangle);
        convex_body probe = point_body(point);
        require(signed_distance(&probe, &other) < 2e-4);
        probe = point_body(vcni_sub(point, vcni_times(vcni_vec_of(contacts[i].normal), contacts[i].depth)));
        require(signed_distance(&probe, &body) < (i == 0 ? 2e-4 : 0.02));
    }
    vcn_contact first[3];
    size_t few;
    require_ok(vcn_shape_contacts(&placed, &target, 0.3F, NULL, first, 3, &few));
    require(few == (count < 3 ? count : 3) && same_bytes(first, contacts, few * sizeof *first));
    shape_store_free(&store);
}

TEST(the_deepest_contact_is_never_lost_and_all_lie_on_both_shapes) {
    run_rounds(400, play_any);
}

typedef struct counting_walk {
    vcni_convex_walk walk;
    vcni_convex convex;
    size_t count;
} counting_walk;

static void count_triangle(vcni_convex_walk *walk, uint32_t id, const vcni_convex *triangle) {
    (void)id;
    counting_walk *counter = (counting_walk *)walk;
    counter->count++;
    walk->reach = fmin(walk->reach, vcni_convex_distance(&counter->convex, triangle, walk->reach).distance);
}

TEST(a_walk_from_far_away_meets_few_triangles_under_any_transform) {
    rng random = {3};
    shape_store store = {0};
    vcn_shape dome = make_floor(&store, 70, 0.1);
    size_t total = 0;
    for (int round = 0; round < 100; round++) {
        transform_kind placing = (transform_kind)(round % TRANSFORM_KIND_COUNT);
        dome.transform = draw_transform(placing, 1, &random);
        vcn_transform far = draw_transform(TRANSFORM_RIGID, 1000, &random);
        vcn_shape beam = vcn_shape_box((float[]){100, 1, 1}, &far);
        counting_walk counter = {{INFINITY, count_triangle}, vcni_convex_of_shape(&beam), 0};
        vcni_walk_near_convex(&counter.convex, &dome, &counter.walk);
        require(counter.count > 0 && counter.count < body_count(&dome) / 4);
        total += counter.count;
    }
    require(total / 100 < body_count(&dome) / 25);
    shape_store_free(&store);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(resting_faces_and_edges_give_their_corners),
        cmocka_unit_test(floors_of_many_triangles_give_no_sideways_normal),
        cmocka_unit_test(the_seams_between_turned_meshes_of_a_scene_give_none_either),
        cmocka_unit_test(real_edges_and_corners_give_their_own_normals),
        cmocka_unit_test(a_box_on_a_ledge_is_not_pushed_by_the_wall_below),
        cmocka_unit_test(nor_by_the_walls_between_closed_tiles),
        cmocka_unit_test(a_box_in_a_hollow_corner_is_no_deeper_than_in_its_walls),
        cmocka_unit_test(a_capsule_whose_axis_is_clear_of_steps_is_as_deep_as_its_distance_says),
        cmocka_unit_test(filters_hide_triangles_and_sides_and_a_mirrored_mesh_keeps_its_front),
        cmocka_unit_test(the_deepest_contact_is_never_lost_and_all_lie_on_both_shapes),
        cmocka_unit_test(a_walk_from_far_away_meets_few_triangles_under_any_transform),
    };
    return RUN_TESTS(tests);
}
