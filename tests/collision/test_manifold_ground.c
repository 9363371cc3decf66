// Shapes that are sunk a little into meshes, and shapes on level floors made of many pieces.
#include "support/collision/manifold_check.h"
#include "support/test.h"

static const float MARGIN = 0.02F;
static const vcni_vec UP = {0, 1, 0};

enum { MAX_CONTACTS = 256 };

typedef enum ground_kind { FLOOR, STAIRS, LEDGE, CHAMFER, RIDGE, VALLEY, HOLLOW_CORNER, TERRAIN } ground_kind;

static shape make_terrain(rng *random) {
    enum { SIDE = 17 };
    shape made = {0};
    double bumps = random_one_in(random, 2) ? 0.2 : 0.02;
    for (int i = 0; i < SIDE; i++) {
        for (int j = 0; j < SIDE; j++) {
            uint32_t last =
                shape_add_vertex(&made, 0.5 * i - 4, random_between(random, -bumps, bumps), 0.5 * j - 4);
            if (i > 0 && j > 0) {
                shape_add_triangle(&made, last - SIDE - 1, last - SIDE, last);
                shape_add_triangle(&made, last - SIDE - 1, last, last - 1);
            }
        }
    }
    return made;
}

// None overhangs, and each has what makes it special around the origin.
static shape make_ground(ground_kind kind, rng *random) {
    if (kind == TERRAIN)
        return make_terrain(random);
    double slope = pow(10, random_between(random, -1.5, 0.7));
    const struct {
        size_t count;
        double points[10][2];
    } profiles[] = {
        [FLOOR] = {5, {{-6, 0}, {-0.5, 0}, {0, 0}, {0.1, 0}, {6, 0}}},
        [STAIRS] = {10,
                    {{-6, -0.4},
                     {-0.6, -0.4},
                     {-0.6, -0.2},
                     {-0.3, -0.2},
                     {-0.3, 0},
                     {0, 0},
                     {0, 0.2},
                     {0.3, 0.2},
                     {0.3, 0.4},
                     {6, 0.4}}},
        [LEDGE] = {4, {{-6, 0}, {0, 0}, {0, -3}, {6, -3}}},
        [CHAMFER] = {5, {{-6, 0}, {0, 0}, {0.05, -0.05}, {0.05, -3}, {6, -3}}},
        [RIDGE] = {3, {{-6, -6 * slope}, {0, 0}, {6, -6 * slope}}},
        [VALLEY] = {3, {{-6, 6 * fmin(slope, 1)}, {0, 0}, {6, 6 * fmin(slope, 1)}}},
        [HOLLOW_CORNER] = {3, {{-6, 0}, {1, 0}, {1, 9}}},
    };
    shape made = extrude_profile(profiles[kind].points, profiles[kind].count, 6);
    if (kind == HOLLOW_CORNER)
        add_loose_quad(&made, (vcni_vec){-6, 0, 1}, (vcni_vec){-6, 9, 1}, (vcni_vec){1, 9, 1},
                       (vcni_vec){1, 0, 1});
    return made;
}

// At the origin: turned anyhow, or lying nearly flat. It reaches less than 1.2 from there.
static vcn_shape draw_solid(shape_store *store, rng *random) {
    float half[3];
    for (int axis = 0; axis < 3; axis++)
        half[axis] = (float)(random_one_in(random, 4) ? 0.05 : random_between(random, 0.1, 0.65));
    vcn_shape made = vcn_shape_box(half, NULL);
    size_t choice = random_below(random, 8);
    if (choice == 0) {
        made = vcn_shape_ball(NULL, half[0]);
    } else if (choice == 1) {
        made = vcn_shape_capsule(NULL, (float[]){half[0], 0, 0}, half[1] / 2);
    } else if (choice < 4) {
        shape cloud = make_cloud(choice == 2 ? CLOUD_SPHERE : CLOUD_CYLINDER, 14, random);
        shape_scale(&cloud, -1);
        made = vcn_shape_hull(store_hull(store, &cloud), NULL);
        shape_free(&cloud);
    }
    vcn_transform turn = draw_transform(TRANSFORM_RIGID, 0, random);
    if (random_one_in(random, 2)) {
        float heading = random_one_in(random, 3) ? 0 : (float)random_between(random, -1, 1);
        made.transform = vcn_transform_make(NULL, (float[]){0, heading, 0, 1}, NULL);
        double angle = random_one_in(random, 3) ? 0 : pow(10, random_between(random, -5, -1));
        turn = draw_tilt(angle, random);
    }
    transform_shape(&made, &turn);
    return made;
}

// Moves the shape until it meets the ground. Returns false if it does not.
static bool push(vcn_shape *solid, const vcn_shape *ground, vcni_vec motion) {
    vcn_sweep sweep = {.shape = *solid, .skin = 1e-5F};
    vcni_vec_store(sweep.motion, motion);
    vcn_contact contact;
    bool is_stopped;
    require_ok(vcn_shape_sweep(&sweep, ground, NULL, &contact, &is_stopped));
    shift_shape(solid, vcni_times(motion, is_stopped ? contact.t : 0));
    return is_stopped;
}

static bool is_free_after(vcn_shape solid, const vcn_shape *ground, vcni_vec step) {
    shift_shape(&solid, step);
    bool overlaps;
    require_ok(vcn_shape_overlap(&solid, ground, &overlaps));
    return !overlaps;
}

// To within a fifth, among some 60 directions, given one way out that is `known` long.
static double shortest_way_out(const vcn_shape *solid, const vcn_shape *ground, double known) {
    for (int i = 0; i < 75; i++) {
        const int steps[3] = {i % 5 - 2, i / 25, i / 5 % 5 - 2};
        vcni_vec direction = vcni_unit((vcni_vec){steps[0], steps[1], steps[2]});
        while (known > 1e-5 && is_free_after(*solid, ground, vcni_times(direction, 0.8 * known)))
            known *= 0.8;
    }
    return known;
}

// No way out of the mesh is shorter than that out of one triangle. A shape that grazed an edge may be in
// none.
static double deepest_in_a_triangle(const vcn_shape *solid, const vcn_shape *ground) {
    convex_body body = body_of(solid, 0);
    double deepest = -INFINITY;
    for (size_t i = 0; i < body_count(ground); i++) {
        convex_body triangle = body_of(ground, i);
        bool is_apart = false;
        for (int k = 0; k < 6 && !is_apart; k++)
            is_apart = separation_along(
                           &body, &triangle,
                           vcni_times((vcni_vec){k / 2 == 0, k / 2 == 1, k / 2 == 2}, k % 2 ? 1 : -1)) > 0;
        deepest = is_apart ? deepest : fmax(deepest, -signed_distance(&body, &triangle));
    }
    return deepest > 0 ? deepest : -INFINITY;
}

typedef struct depth_range {
    double least, most;
} depth_range;

static void require_plausible(const char *source, depth_range range, const vcn_contact *contacts,
                              size_t count) {
    double deepest = -INFINITY;
    for (const vcn_contact *contact = contacts; contact < contacts + count; contact++) {
        deepest = fmax(deepest, contact->depth);
        if (contact->depth > range.most || contact->normal[1] < -0.05F)
            fail_test("%s: a depth of %g, of at most %g, along (%g, %g, %g).", source, contact->depth,
                      range.most, contact->normal[0], contact->normal[1], contact->normal[2]);
    }
    if (deepest < range.least)
        fail_test("%s: a depth of %g, of at least %g.", source, deepest, range.least);
}

static void require_plausible_manifolds(const vcn_shape *solid, const vcn_shape *ground, depth_range range) {
    manifold_list found = manifolds_of(ground, solid, MARGIN);
    vcn_contact deepest[VCN_MAX_MANIFOLDS] = {{0}};
    for (size_t i = 0; i < found.count; i++) {
        deepest[i].depth = (float)deepest_of(&found.items[i]);
        vcni_vec_store(deepest[i].normal, vcni_vec_of(found.items[i].normal));
    }
    require_plausible("Manifolds", range, deepest, found.count);
    for (const vcn_manifold *manifold = found.items; manifold < found.items + found.count; manifold++) {
        require_on_surface(solid, manifold, 1, 1e-3);
        for (size_t i = 0; i < manifold->point_count; i++) {
            vcn_shape point = vcn_shape_ball(manifold->points[i].point, 0);
            vcn_separation nearest;
            require_ok(vcn_shape_distance(&point, ground, INFINITY, &nearest));
            require(nearest.distance <= fabsf(manifold->points[i].depth) + 1e-3F);
        }
    }
}

// Lets the shape come down on the ground, and sinks it by up to 1 cm. Returns how far.
static double sink(vcn_shape *solid, const vcn_shape *ground, ground_kind kind, rng *random) {
    double aim[3];
    draw_direction(random, aim);
    double lean[3];
    draw_direction(random, lean);
    vcni_vec back = vcni_unit((vcni_vec){0.4 * lean[0], 1, 0.4 * lean[2]});
    if (kind == HOLLOW_CORNER) {
        shift_shape(solid, (vcni_vec){-1, 2, -1});
        require(push(solid, ground, (vcni_vec){0, -9, 0}) && push(solid, ground, (vcni_vec){9, 0, 0}));
        require(random_one_in(random, 2) || push(solid, ground, (vcni_vec){0, 0, 9}));
        back = vcni_unit((vcni_vec){-fabs(lean[0]), fabs(lean[1]), -fabs(lean[2])});
    } else {
        shift_shape(solid, vcni_add((vcni_vec){0.7 * aim[0], 0, aim[2]}, vcni_times(back, 5)));
        if (!push(solid, ground, vcni_times(back, -9))) { // Beside a steep ridge.
            back = UP;
            require(push(solid, ground, vcni_times(back, -60)));
        }
    }
    double depth = random_one_in(random, 2) ? 0.01 : pow(10, random_between(random, -3.3, -2));
    shift_shape(solid, vcni_times(back, -depth));
    return depth;
}

static ground_kind ground_of(uint64_t seed) {
    return (ground_kind)(seed % (TERRAIN + 1));
}

static void play_sunk(uint64_t seed) {
    rng random = {seed};
    shape_store store = {0};
    shape made = make_ground(ground_of(seed), &random);
    vcn_shape ground = vcn_shape_mesh(store_mesh(&store, &made), NULL);
    vcn_shape solid = draw_solid(&store, &random);
    double sunk = sink(&solid, &ground, ground_of(seed), &random);
    double slack = 2e-4;
    depth_range range = {deepest_in_a_triangle(&solid, &ground) - slack,
                         2 * shortest_way_out(&solid, &ground, sunk) + slack};
    set_context(CONTEXT_SUBJECT, "a shape of kind %d, sunk %g into ground %d", solid.kind, sunk,
                ground_of(seed));
    require_plausible_manifolds(&solid, &ground, range);

    vcn_contact contacts[MAX_CONTACTS];
    size_t count;
    require_ok(vcn_shape_contacts(&solid, &ground, MARGIN, NULL, contacts, MAX_CONTACTS, &count));
    require_plausible("Contacts", range, contacts, count);
    bool is_stopped;
    require_ok(vcn_shape_sweep(&(vcn_sweep){.shape = solid, .motion = {0.1F}}, &ground, NULL, contacts,
                               &is_stopped));
    if (range.least > 0)
        require_plausible("A sweep", range, contacts, is_stopped);
    shape_free(&made);
    shape_store_free(&store);
}

TEST(a_sunk_shape_is_about_as_deep_as_its_way_out_and_is_never_pushed_down) {
    run_rounds(2000, play_sunk);
    play_sunk(7563); // A ridge meets a hull beside its lowest face.
}

static void play_builders(uint64_t seed) {
    rng random = {seed};
    shape_store store = {0};
    shape made = make_ground(ground_of(seed), &random);
    vcn_shape ground = vcn_shape_mesh(store_mesh(&store, &made), NULL);
    vcn_shape solid = draw_solid(&store, &random);
    sink(&solid, &ground, ground_of(seed), &random);
    manifold_list expected = manifolds_of(&solid, &ground, MARGIN);
    vcn_mesh_data data = shape_data(&made);
    vcn_mesh *other;
    require_ok(vcn_mesh_create(&data,
                               &(vcn_bvh_options){.builder = VCN_BUILDER_MEDIAN,
                                                  .simd = seed / 8 % 2 ? VCN_SIMD_SCALAR : VCN_SIMD_BEST},
                               &other, NULL));
    ground.mesh = other;
    require_same_in_scenes(&solid, &ground, MARGIN, &expected);
    vcn_mesh_destroy(other);
    shape_free(&made);
    shape_store_free(&store);
}

TEST(neither_the_builder_nor_the_instruction_set_changes_a_byte) {
    run_rounds(400, play_builders);
}

// Across a gap there is one right answer, however the terrain is placed.
static void play_hovering(uint64_t seed) {
    rng random = {seed};
    shape_store store = {0};
    shape made = make_terrain(&random);
    vcn_shape ground = vcn_shape_mesh(store_mesh(&store, &made), NULL);
    vcn_shape solid = draw_solid(&store, &random);
    double sunk = sink(&solid, &ground, TERRAIN, &random);
    shift_shape(&solid, vcni_times(UP, sunk + random_between(&random, 0.001, 0.03)));
    vcn_transform place = draw_transform(seed % 2 ? TRANSFORM_LATTICE : TRANSFORM_RIGID, 3, &random);
    transform_shape(&solid, &place);
    transform_shape(&ground, &place);
    vcn_separation exact;
    require_ok(vcn_shape_distance(&solid, &ground, INFINITY, &exact));
    manifold_list found = manifolds_of(&solid, &ground, MARGIN);
    set_context(CONTEXT_SUBJECT, "a shape of kind %d, %g from the ground", solid.kind, exact.distance);
    require((found.count > 0) == (exact.distance <= MARGIN));
    double deepest = -INFINITY;
    for (size_t i = 0; i < found.count; i++) {
        deepest = fmax(deepest, deepest_of(&found.items[i]));
        require_on_surface(&solid, &found.items[i], 0, 1e-3);
    }
    convex_body body = body_of(&solid, 0);
    if (found.count && exact.distance > 0 && fabs(deepest + exact.distance) > 1e-4 * body_size(&body) + 4e-6)
        fail_test("The depth is %g.", deepest);
    shape_free(&made);
    shape_store_free(&store);
}

TEST(a_shape_above_terrain_has_its_true_distance) {
    run_rounds(2000, play_hovering);
}

typedef enum floor_kind {
    UNWELDED,
    T_JUNCTIONS,
    SEPARATE_MESHES,
    TILES_IN_ONE_MESH,
    MESH_TILES,
    BOX_TILES,
    HULL_TILES
} floor_kind;

enum { TILES = 6, TILE_COUNT = TILES * TILES, SLIDER = TILE_COUNT };

static void add_static(vcn_scene *scene, uint32_t id, vcn_shape part, const vcn_transform *place) {
    transform_shape(&part, place);
    require_ok(vcn_scene_add(scene, &id, &part, 1, &(vcn_body_options){.is_static = true}, NULL));
}

// The block under the square of side 1 from (x, z) on.
static void add_block(shape *made, double x, double z) {
    shape cube = make_cube();
    uint32_t first = (uint32_t)made->vertex_count;
    for (size_t i = 0; i < cube.vertex_count; i++)
        shape_add_vertex(made, x + cube.positions[i][0], cube.positions[i][1] - 1, z + cube.positions[i][2]);
    for (size_t i = 0; i < cube.triangle_count; i++)
        shape_add_triangle(made, first + cube.indices[i][0], first + cube.indices[i][1],
                           first + cube.indices[i][2]);
    shape_free(&cube);
}

// Its top is y = 0, from -3 to 3 in x and z, until it is placed.
static void lay_floor(vcn_scene *scene, shape_store *store, floor_kind kind, const vcn_transform *place) {
    shape made = {0};
    bool is_one_mesh = kind == UNWELDED || kind == T_JUNCTIONS || kind == TILES_IN_ONE_MESH;
    for (uint32_t i = 0; i < TILE_COUNT; i++) {
        uint32_t row = i / TILES;
        float corner[3] = {(float)(i % TILES) - 3, 0, (float)row - 3};
        int cells = kind == UNWELDED ? 1 : 1 + (int)((i + row) % 3);
        if (kind <= SEPARATE_MESHES)
            add_level_grid(&made, is_one_mesh ? corner[0] : 0, is_one_mesh ? corner[2] : 0, 1.0 / cells,
                           cells);
        else
            add_block(&made, is_one_mesh ? corner[0] : 0, is_one_mesh ? corner[2] : 0);
        if (is_one_mesh)
            continue;
        vcn_transform own = vcn_transform_make(corner, NULL, NULL);
        vcn_box box = {{corner[0], -1, corner[2]}, {corner[0] + 1, 0, corner[2] + 1}};
        add_static(scene, i,
                   kind == BOX_TILES    ? vcn_shape_from_box(&box)
                   : kind == HULL_TILES ? vcn_shape_hull(store_hull(store, &made), &own)
                                        : vcn_shape_mesh(store_mesh(store, &made), &own),
                   place);
        made.vertex_count = made.triangle_count = 0;
    }
    if (is_one_mesh)
        add_static(scene, 0, vcn_shape_mesh(store_mesh(store, &made), NULL), place);
    shape_free(&made);
}

static void require_upright(const char *source, const float normal[3], vcni_vec up, double depth) {
    if (vcni_dot(vcni_vec_of(normal), up) < 0.9999)
        fail_test("%s: a normal with a cosine of %g, at a depth of %g.", source,
                  vcni_dot(vcni_vec_of(normal), up), depth);
}

static void require_level(vcn_scene *scene, const vcn_shape *solid, vcni_vec up, double depth, double slack) {
    vcn_manifolds found = vcn_scene_manifolds(scene);
    double deepest = -INFINITY;
    for (const vcn_manifold *manifold = found.items; manifold < found.items + found.count; manifold++) {
        require_upright("Manifolds", manifold->normal, up, deepest_of(manifold));
        deepest = fmax(deepest, deepest_of(manifold));
    }
    if (fabs(deepest - depth) > slack)
        fail_test("Manifolds: a depth of %g for %g.", deepest, depth);

    vcn_contact contacts[MAX_CONTACTS];
    size_t count;
    require_ok(vcn_scene_contacts(scene, solid, MARGIN, &(vcn_filter){.skip_group = 1}, contacts,
                                  MAX_CONTACTS, &count));
    for (size_t i = 0; i < count; i++)
        require_upright("Contacts", contacts[i].normal, up, contacts[i].depth);
    require(count > 0 && fabs(contacts[0].depth - depth) <= 2e-4);
}

// In steps so short that points are carried along, and so long that they are not.
static void play_slide(uint64_t seed) {
    rng random = {seed};
    shape_store store = {0};
    vcn_scene *scene;
    require_ok(
        vcn_scene_create(&(vcn_scene_options){.margin = MARGIN, .keeps_manifolds = true}, &scene, NULL));
    floor_kind kind = (floor_kind)(seed % (HULL_TILES + 1));
    vcn_transform place =
        draw_transform(random_one_in(&random, 2) ? TRANSFORM_LATTICE : TRANSFORM_RIGID, 10, &random);
    vcni_vec up = {place.rows[0][1], place.rows[1][1], place.rows[2][1]};
    lay_floor(scene, &store, kind, &place);

    vcn_shape solid = draw_solid(&store, &random);
    convex_body body = body_of(&solid, 0);
    convex_body origin = point_body((vcni_vec){0, 0, 0});
    double depth = random_one_in(&random, 4) ? 0 : random_between(&random, -0.015, 0.01);
    shift_shape(&solid, vcni_times(UP, -depth - separation_along(&body, &origin, UP)));
    double heading = random_one_in(&random, 3) ? 0 : random_between(&random, 0, 7);
    uint32_t id = SLIDER;
    require_ok(vcn_scene_add(scene, &id, &solid, 1, &(vcn_body_options){.group = 1}, NULL));
    for (int step = 0; step < 24; step++) {
        set_context(CONTEXT_STEP, "step %d of a shape of kind %d, %g deep in floor %d", step, solid.kind,
                    depth, kind);
        vcn_shape placed = solid;
        transform_shape(&placed, &place);
        require_ok(vcn_scene_move(scene, &id, &placed.transform, 1, NULL));
        require_ok(vcn_scene_update(scene, NULL));
        require_level(scene, &placed, up, depth, step ? 2e-3 : 2e-4);
        double length = random_one_in(&random, 3) ? 1e-4 : random_between(&random, 0, 0.07);
        shift_shape(&solid, (vcni_vec){length * cos(heading), 0, length * sin(heading)});
    }
    vcn_scene_destroy(scene);
    shape_store_free(&store);
}

TEST(a_shape_that_slides_over_seams_gets_only_the_normal_of_the_floor) {
    run_rounds(700, play_slide);
}

static double deepest_among(const manifold_list *found) {
    double deepest = -INFINITY;
    for (size_t i = 0; i < found->count; i++)
        deepest = fmax(deepest, deepest_of(&found->items[i]));
    return deepest;
}

// From a pose in which it just touches, the shape is pressed in along the normal, which is thus a way out.
static void play_pressed(uint64_t seed) {
    rng random = {seed};
    shape_store store = {0};
    shape made = make_terrain(&random);
    vcn_shape ground = vcn_shape_mesh(store_mesh(&store, &made), NULL);
    float radius = (float)random_between(&random, 0.15, 1), height = (float)random_between(&random, 0.15, 1);
    vcn_shape solid =
        seed % 2 ? vcn_shape_cylinder(height, radius, NULL) : vcn_shape_cone(height, radius, NULL);
    solid.transform = draw_transform(TRANSFORM_RIGID, 0, &random);
    for (int i = 0; i < 16; i++) {
        vcn_shape placed = solid;
        shift_shape(&placed,
                    (vcni_vec){-7, random_between(&random, -0.1, 0.1), random_between(&random, -3, 3)});
        require(push(&placed, &ground, (vcni_vec){11, 0, 0}) || radius < 0.3F || height < 0.3F);
        vcn_proximity touch;
        require_ok(vcn_shape_signed_distance(&placed, &ground, INFINITY, &touch));
        shift_shape(&placed, vcni_times(vcni_vec_of(touch.normal), -0.015 - touch.distance));
        manifold_list found = manifolds_of(&placed, &ground, MARGIN);
        double deepest = deepest_among(&found);
        // A tip may have gone right through.
        if (deepest > 0.04 || (deepest < 0 && !is_free_after(placed, &ground, (vcni_vec){0, 0, 0})))
            fail_test("A shape that is pressed in by 0.015 has a depth of %g.", deepest);
    }
    shape_free(&made);
    shape_store_free(&store);
}

TEST(a_round_shape_that_is_pressed_on_the_rim_of_terrain_is_not_thrown_over_it) {
    run_rounds(150, play_pressed);
}

TEST(a_hull_of_two_points_leaves_a_corner_across_its_edge) {
    shape_store store = {0};
    vcn_mesh *cube;
    require_ok(vcn_mesh_create_cube(&(vcn_box){{-1.5F, -1.25F, 0}, {0, 0, 1.3F}}, NULL, &cube, NULL));
    shape ends = {0};
    shape_add_vertex(&ends, -0.2742, 1.322, -0.5265);
    shape_add_vertex(&ends, 0.1008, -0.553, 0.2235);
    vcn_shape needle = vcn_shape_hull(store_hull(&store, &ends), NULL);
    // A mirror image has the diagonals of its faces the other way.
    for (int is_mirrored = 0; is_mirrored < 2; is_mirrored++) {
        vcn_transform place = vcn_transform_make((float[]){0, is_mirrored ? -1.25F : 0, 0}, NULL,
                                                 (float[]){1, is_mirrored ? -1.0F : 1.0F, 1});
        vcn_shape block = vcn_shape_mesh(cube, &place);
        manifold_list found = manifolds_of(&needle, &block, MARGIN);
        // The way across the edge is 0.0096 long, and that along a face five times as much.
        require(deepest_among(&found) > 0.008 && deepest_among(&found) < 0.0097);
    }
    vcn_mesh_destroy(cube);
    shape_free(&ends);
    shape_store_free(&store);
}

// The floor ends at x = -3 and 3, and has a seam at z = 0.
TEST(a_tile_beside_a_plank_does_not_hold_up_the_end_that_hangs_over_a_ledge) {
    for (int kind = 0; kind <= HULL_TILES; kind++) {
        for (int side = -1; side <= 1; side += 2) {
            set_context(CONTEXT_SUBJECT, "floor %d, side %d", kind, side);
            shape_store store = {0};
            vcn_scene *scene;
            require_ok(vcn_scene_create(&(vcn_scene_options){.margin = MARGIN, .keeps_manifolds = true},
                                        &scene, NULL));
            vcn_transform place = vcn_transform_make(NULL, NULL, NULL);
            lay_floor(scene, &store, (floor_kind)kind, &place);
            vcn_shape plank = vcn_shape_box((float[]){1, 0.1F, 0.25F}, NULL);
            shift_shape(&plank, (vcni_vec){3.5 * side, 0.095, -0.26});
            require_ok(vcn_scene_add(scene, (uint32_t[]){SLIDER}, &plank, 1, NULL, NULL));
            require_ok(vcn_scene_update(scene, NULL));
            vcn_manifolds found = vcn_scene_manifolds(scene);
            require(found.count > 0);
            for (const vcn_manifold *manifold = found.items; manifold < found.items + found.count; manifold++)
                for (uint32_t i = 0; i < manifold->point_count; i++)
                    require(fabsf(manifold->points[i].point[0]) < 3.001F);
            vcn_scene_destroy(scene);
            shape_store_free(&store);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sunk_shape_is_about_as_deep_as_its_way_out_and_is_never_pushed_down),
        cmocka_unit_test(a_shape_above_terrain_has_its_true_distance),
        cmocka_unit_test(neither_the_builder_nor_the_instruction_set_changes_a_byte),
        cmocka_unit_test(a_shape_that_slides_over_seams_gets_only_the_normal_of_the_floor),
        cmocka_unit_test(a_round_shape_that_is_pressed_on_the_rim_of_terrain_is_not_thrown_over_it),
        cmocka_unit_test(a_hull_of_two_points_leaves_a_corner_across_its_edge),
        cmocka_unit_test(a_tile_beside_a_plank_does_not_hold_up_the_end_that_hangs_over_a_ledge),
    };
    return RUN_TESTS(tests);
}
