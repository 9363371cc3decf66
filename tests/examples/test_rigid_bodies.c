// The example's solver, as a proof that the scene's manifolds are steady enough to stand on.
//
// With the path of an OBJ file as its argument, it only drops shapes on that model.
#include "support/random.h"
#include "support/test.h"

#include <string.h>

int rigid_bodies_main(int argc, char **argv);
#define main rigid_bodies_main
#include "../../examples/rigid_bodies.c" // NOLINT(bugprone-suspicious-include): the example itself is tested.
#undef main

#define PI 3.14159265F

#define require_below(value, limit)                                                                          \
    ((value) < (limit) ? (void)0 : fail_test("line %d: %s is %g", __LINE__, #value, (double)(value)))

enum { STEPS_PER_SECOND = 60 };

static const vec ORIGIN = {0, 0, 0};

static float length_of(vec a) {
    return sqrtf(dot(a, a));
}

static float draw(rng *random, float low, float high) {
    return (float)random_between(random, low, high);
}

static void run(simulation *sim, int step_count) {
    for (int step = 0; step < step_count; step++)
        take_step(sim);
}

static body *add_turned(simulation *sim, vcn_shape shape, float mass, vec position, float heading) {
    return add_body(sim, shape, mass, position, (float[]){0, sinf(heading / 2), 0, cosf(heading / 2)});
}

static void add_block(simulation *sim, vec center, vec half_size) {
    add_body(sim, vcn_shape_box((float[]){half_size.x, half_size.y, half_size.z}, NULL), 0, center, UPRIGHT);
}

static vcn_hull *create_hull(const vec *corners, size_t count) {
    vcn_hull *hull;
    require_ok(vcn_hull_create(&corners->x, 0, count, NULL, &hull, NULL));
    return hull;
}

static vcn_mesh *create_mesh(vcn_mesh_data data) {
    vcn_mesh *mesh;
    require_ok(vcn_mesh_create(&data, NULL, &mesh, NULL));
    return mesh;
}

// Ten shapes that are 1 m tall drop onto each other from 1 cm, each a little off centre and turned.
static void require_stack_rests(vcn_shape shape, rng *random) {
    simulation sim = create_simulation();
    add_block(&sim, (vec){0, -1, 0}, (vec){20, 1, 20});
    vec starts[10];
    for (int level = 0; level < 10; level++) {
        starts[level].x = draw(random, -0.05F, 0.05F);
        starts[level].y = 0.51F + 1.01F * (float)level;
        starts[level].z = draw(random, -0.05F, 0.05F);
        // Faces that all but line up are the hardest to choose steady points on.
        float widest_turn = random_one_in(random, 2) ? 0.02F : PI;
        add_turned(&sim, shape, 1, starts[level], draw(random, -widest_turn, widest_turn));
    }
    run(&sim, 4 * STEPS_PER_SECOND);
    for (int step = 0; step < STEPS_PER_SECOND; step++) {
        take_step(&sim);
        for (int level = 0; level < 10; level++) {
            const body *one = &sim.bodies[level + 1];
            vec place = {starts[level].x, 0.5F + (float)level, starts[level].z};
            require_below(length_of(one->velocity), 0.002F);
            require_below(length_of(one->spin), 0.002F);
            require_below(length_of(plus(one->position, -1, place)), 0.03F);
        }
    }
    // In a stack at rest every point lasts, and so comes back with an impulse that bears the weight.
    require_ok(vcn_scene_update(sim.scene, NULL));
    vcn_manifolds manifolds = vcn_scene_manifolds(sim.scene);
    require(manifolds.count == 10);
    for (size_t level = 0; level < 10; level++) {
        float force = 0;
        for (uint32_t i = 0; i < manifolds.items[level].point_count; i++)
            force += manifolds.items[level].points[i].carried[1] / SUBSTEP_TIME;
        require_below(fabsf(force / GRAVITY - (float)(10 - level)), 0.1F);
    }
    destroy_simulation(&sim);
}

static void stack_boxes(uint64_t seed) {
    require_stack_rests(vcn_shape_box((float[]){0.5F, 0.5F, 0.5F}, NULL), &(rng){seed});
}

static void stack_meshes(uint64_t seed) {
    vcn_mesh *cube;
    require_ok(
        vcn_mesh_create_cube(&(vcn_box){{-0.5F, -0.5F, -0.5F}, {0.5F, 0.5F, 0.5F}}, NULL, &cube, NULL));
    require_stack_rests(vcn_shape_mesh(cube, NULL), &(rng){seed});
    vcn_mesh_destroy(cube);
}

TEST(stacks_of_ten_meshes_come_to_rest) {
    run_rounds(2, stack_meshes);
}

// Like a barrel, of three uneven rings.
static void stack_hulls(uint64_t seed) {
    rng random = {seed};
    vec corners[21];
    for (int i = 0; i < 21; i++) {
        int ring = i / 7 - 1;
        float angle = 2 * PI / 7 * ((float)i + draw(&random, -0.3F, 0.3F));
        float out = draw(&random, 0.55F, 0.65F) + (ring == 0 ? 0.15F : 0);
        corners[i] = (vec){out * cosf(angle), 0.5F * (float)ring, out * sinf(angle)};
    }
    vcn_hull *hull = create_hull(corners, COUNT_OF(corners));
    require_stack_rests(vcn_shape_hull(hull, NULL), &random);
    vcn_hull_destroy(hull);
}

static void stack_prisms(uint64_t seed) {
    static const int side_counts[8] = {5, 6, 7, 8, 12, 16, 24, 32};
    int side_count = side_counts[seed % COUNT_OF(side_counts)];
    vec corners[64];
    for (int i = 0; i < 2 * side_count; i++) {
        float angle = 2 * PI * (float)(i % side_count) / (float)side_count;
        corners[i] = (vec){0.6F * cosf(angle), i < side_count ? -0.5F : 0.5F, 0.6F * sinf(angle)};
    }
    vcn_hull *hull = create_hull(corners, 2 * (size_t)side_count);
    require_stack_rests(vcn_shape_hull(hull, NULL), &(rng){seed});
    vcn_hull_destroy(hull);
}

TEST(stacks_of_ten_boxes_come_to_rest) {
    run_rounds(24, stack_boxes);
}

TEST(stacks_of_ten_hulls_come_to_rest) {
    run_rounds(24, stack_hulls);
}

TEST(stacks_of_ten_upright_prisms_come_to_rest) {
    run_rounds(24, stack_prisms);
}

static bool crosses(const vcn_mesh *mesh, vec from, vec to) {
    vcn_ray ray = {{from.x, from.y, from.z}, {to.x - from.x, to.y - from.y, to.z - from.z}, 0, 1};
    vcn_surface_hit hit;
    size_t count = 0;
    if (length_of(vec_of(ray.direction)) > 0)
        require_ok(vcn_mesh_cast_ray(mesh, &ray, NULL, &hit, 1, &count));
    return count > 0;
}

static float deepest_contact(const simulation *sim) {
    float deepest = 0;
    for (size_t i = 0; i < sim->contact_count; i++)
        deepest = fmaxf(deepest, sim->contacts[i].point->depth);
    return deepest;
}

// Of their heights and speeds. Each has a mass of 1.
static double energy_of(const body *bodies, int count) {
    double energy = 0;
    for (int i = 0; i < count; i++)
        energy += GRAVITY * bodies[i].position.y + dot(bodies[i].velocity, bodies[i].velocity) / 2;
    return energy;
}

// `sim` has its static bodies, of which `ground` is one, at the origin. No part of it is below -1.
static void require_shapes_settle(simulation *sim, const vcn_mesh *ground, float height, int seconds) {
    vcn_hull *rock = create_rock();
    const int count = (int)scaled_down(1000);
    drop_shapes(sim, rock, count, height);
    body *bodies = sim->bodies + sim->moving_ids[0], *before = allocate_array((size_t)count, sizeof *before);
    for (int step = 0; step < seconds * STEPS_PER_SECOND; step++) {
        memcpy(before, bodies, (size_t)count * sizeof *before);
        take_step(sim);
        set_context(CONTEXT_STEP, "step %d", step);
        require_below(deepest_contact(sim), 0.25F);
        // All together gain less than would toss one of them up by 10 cm.
        require_below((float)(energy_of(bodies, count) - energy_of(before, count)), 0.1F * GRAVITY);
        for (int i = 0; i < count; i++) {
            // Nothing bounces, but one that lands at up to 10 m/s may lever another up.
            require_below(bodies[i].velocity.y, step < 2 * STEPS_PER_SECOND ? 5 : 2);
            require(bodies[i].position.y > -1 && !crosses(ground, before[i].position, bodies[i].position));
        }
    }
    int moving_count = 0;
    for (int i = 0; i < count; i++) {
        moving_count += length_of(bodies[i].velocity) > 0.05F;
        require_below(length_of(bodies[i].velocity), 2);
    }
    require_below(moving_count, 1 + count / 20);
    require_below(deepest_contact(sim), 0.01F);
    free(before);
    destroy_simulation(sim);
    vcn_hull_destroy(rock);
}

TEST(a_thousand_mixed_shapes_settle_in_a_bowl) {
    vcn_mesh *bowl = create_bowl();
    simulation sim = create_simulation();
    add_body(&sim, vcn_shape_mesh(bowl, NULL), 0, ORIGIN, UPRIGHT);
    require_shapes_settle(&sim, bowl, 0.6F, 6);
    vcn_mesh_destroy(bowl);
}

// The model is laid on its back, 12 m long, in a pen whose floor leaves its upper 2.5 m showing.
static vcn_mesh *read_model(const char *path) {
    byte_array file = read_whole_file(path);
    char *text = resize_array(file.bytes, file.size + 1, 1);
    text[file.size] = '\0';
    vec *corners = allocate_array(file.size, sizeof *corners), low = {1e9F, 1e9F, 1e9F},
        high = scaled(-1, low);
    uint32_t *indices = allocate_array(file.size, 3 * sizeof *indices);
    size_t corner_count = 0, index_count = 0;
    for (char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n")) {
        char *next = line + 1;
        if (line[0] == 'v' && line[1] == ' ') {
            vec *at = &corners[corner_count++];
            at->z = strtof(next, &next), at->x = strtof(next, &next), at->y = strtof(next, &next);
            low = (vec){fminf(low.x, at->x), fminf(low.y, at->y), fminf(low.z, at->z)};
            high = (vec){fmaxf(high.x, at->x), fmaxf(high.y, at->y), fmaxf(high.z, at->z)};
        }
        for (int i = 0; i < 3 && line[0] == 'f'; i++)
            indices[index_count++] = (uint32_t)strtoul(next, &next, 10) - 1;
    }
    vec top = {(low.x + high.x) / 2, high.y, (low.z + high.z) / 2};
    for (size_t i = 0; i < corner_count; i++)
        corners[i] =
            plus((vec){0, 2.5F, 0}, 12 / fmaxf(high.x - low.x, high.z - low.z), plus(corners[i], -1, top));
    vcn_mesh *mesh = create_mesh((vcn_mesh_data){.positions = &corners->x,
                                                 .vertex_count = corner_count,
                                                 .indices = indices,
                                                 .triangle_count = index_count / 3});
    free(text);
    free(corners);
    free(indices);
    return mesh;
}

static const char *model_path;

TEST(a_thousand_mixed_shapes_settle_on_a_model) {
    vcn_mesh *model = read_model(model_path);
    simulation sim = create_simulation();
    add_body(&sim, vcn_shape_mesh(model, NULL), 0, ORIGIN, UPRIGHT);
    add_block(&sim, (vec){0, -1, 0}, (vec){8, 1, 8});
    for (int side = -1; side <= 1; side += 2) {
        add_block(&sim, (vec){7.2F * (float)side, 4, 0}, (vec){1, 5, 8});
        add_block(&sim, (vec){0, 4, 7.2F * (float)side}, (vec){8, 5, 1});
    }
    require_shapes_settle(&sim, model, 2.9F, 10);
    vcn_mesh_destroy(model);
}

// A box with no friction crosses 12 by 12 tiles of 1 m, whose tops are at 0. Nothing may deflect it.
static void require_smooth_slide(vcn_shape tile, uint64_t seed) {
    rng random = {seed};
    simulation sim = create_simulation();
    sim.friction = 0;
    for (int x = -6; x < 6; x++)
        for (int z = -6; z < 6; z++)
            add_body(&sim, tile, 0, (vec){(float)x + 0.5F, -0.5F, (float)z + 0.5F}, UPRIGHT);

    // In half of the rounds it meets the seams head on.
    bool is_square = seed % 2 == 0;
    float course = is_square ? 0 : draw(&random, -PI, PI), heading = is_square ? 0 : draw(&random, -PI, PI);
    vec ahead = {cosf(course), 0, sinf(course)}, start = {0, 0.3F, draw(&random, -0.5F, 0.5F)};
    body *box = add_turned(&sim, vcn_shape_box((float[]){0.4F, 0.3F, 0.35F}, NULL), 1, plus(start, -4, ahead),
                           heading);
    run(&sim, STEPS_PER_SECOND / 2);

    float speed = draw(&random, 1, 6), height = box->position.y;
    require_below(fabsf(height - 0.3F), 0.002F);
    const vec velocity = box->velocity = scaled(speed, ahead);
    for (int step = 0; (float)step * STEP_TIME * speed < 8; step++) {
        take_step(&sim);
        set_context(CONTEXT_STEP, "step %d, at %g %g", step, box->position.x, box->position.z);
        require_below(length_of(plus(box->velocity, -1, velocity)), 0.01F);
        require_below(length_of(box->spin), 0.02F);
        require_below(fabsf(box->position.y - height), 0.001F);
    }
    destroy_simulation(&sim);
}

// The first two triangles are its top.
static void slide_over_meshes(size_t triangle_count, uint64_t seed) {
    static const uint32_t indices[36] = {2, 6, 7, 2, 7, 3, 0, 1, 5, 0, 5, 4, 0, 4, 6, 0, 6, 2,
                                         1, 3, 7, 1, 7, 5, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    vec corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = (vec){i & 1 ? 0.5F : -0.5F, i & 2 ? 0.5F : -0.5F, i & 4 ? 0.5F : -0.5F};
    vcn_mesh *tile = create_mesh((vcn_mesh_data){
        .positions = &corners->x, .vertex_count = 8, .indices = indices, .triangle_count = triangle_count});
    require_smooth_slide(vcn_shape_mesh(tile, NULL), seed);
    vcn_mesh_destroy(tile);
}

static void slide_over_boxes(uint64_t seed) {
    require_smooth_slide(vcn_shape_box((float[]){0.5F, 0.5F, 0.5F}, NULL), seed);
}

static void slide_over_closed_meshes(uint64_t seed) {
    slide_over_meshes(12, seed);
}

static void slide_over_open_meshes(uint64_t seed) {
    slide_over_meshes(2, seed);
}

TEST(a_box_slides_over_static_boxes_without_a_bump) {
    run_rounds(8, slide_over_boxes);
}

TEST(a_box_slides_over_closed_meshes_without_a_bump) {
    run_rounds(8, slide_over_closed_meshes);
}

TEST(a_box_slides_over_open_meshes_without_a_bump) {
    run_rounds(8, slide_over_open_meshes);
}

typedef struct assets {
    vcn_mesh *bowl;
    vcn_hull *rock;
} assets;

static bool name_asset(void *context, vcn_shape_kind kind, const void *geometry, uint64_t *name) {
    (void)context, (void)kind, (void)geometry;
    *name = 1;
    return true;
}

static const void *find_asset(void *context, vcn_shape_kind kind, uint64_t name) {
    const assets *all = context;
    require(name == 1);
    return kind == VCN_SHAPE_MESH ? (const void *)all->bowl : (const void *)all->rock;
}

// Goes back to a time when some bodies fall, some tumble and some rest.
static void require_replay_repeats(bool uses_saved_bytes) {
    enum { COUNT = 350, STEP_COUNT = 30 };
    assets all = {create_bowl(), create_rock()};
    const vcn_geometry_names names = {.name = name_asset, .find = find_asset, .context = &all};
    simulation sim = create_simulation(), snapshot = create_simulation();
    add_body(&sim, vcn_shape_mesh(all.bowl, NULL), 0, ORIGIN, UPRIGHT);
    drop_shapes(&sim, all.rock, COUNT - 1, 0.6F);
    run(&sim, STEP_COUNT);

    memcpy(snapshot.bodies, sim.bodies, COUNT * sizeof(body));
    require_ok(vcn_scene_copy(snapshot.scene, sim.scene, NULL));
    size_t size = 0;
    require(vcn_scene_save(sim.scene, &names, NULL, 0, &size, NULL) == VCN_ERROR_BUFFER);
    void *bytes = allocate_array(size, 1);
    require_ok(vcn_scene_save(sim.scene, &names, bytes, size, &size, NULL));

    uint64_t hashes[STEP_COUNT];
    for (int step = 0; step < STEP_COUNT; step++) {
        take_step(&sim);
        hashes[step] = vcn_scene_hash(sim.scene, &names);
    }
    require(sim.contact_count > COUNT && hashes[0] != hashes[1]);
    body *first_outcome = allocate_array(COUNT, sizeof(body));
    memcpy(first_outcome, sim.bodies, COUNT * sizeof(body));

    memcpy(sim.bodies, snapshot.bodies, COUNT * sizeof(body));
    if (uses_saved_bytes) {
        vcn_scene_destroy(sim.scene);
        require_ok(vcn_scene_load(bytes, size, &names, NULL, &sim.scene, NULL));
    } else {
        require_ok(vcn_scene_copy(sim.scene, snapshot.scene, NULL));
    }
    for (int step = 0; step < STEP_COUNT; step++) {
        set_context(CONTEXT_STEP, "step %d of the replay", step);
        take_step(&sim);
        require(vcn_scene_hash(sim.scene, &names) == hashes[step]);
    }
    require(same_bytes(sim.bodies, first_outcome, COUNT * sizeof(body)));

    free(first_outcome);
    free(bytes);
    destroy_simulation(&sim);
    destroy_simulation(&snapshot);
    vcn_mesh_destroy(all.bowl);
    vcn_hull_destroy(all.rock);
}

TEST(a_replay_from_a_copy_is_identical) {
    require_replay_repeats(false);
}

TEST(a_replay_from_saved_bytes_is_identical) {
    require_replay_repeats(true);
}

int main(int argc, char **argv) {
    const struct CMUnitTest model_tests[] = {cmocka_unit_test(a_thousand_mixed_shapes_settle_on_a_model)};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stacks_of_ten_boxes_come_to_rest),
        cmocka_unit_test(stacks_of_ten_meshes_come_to_rest),
        cmocka_unit_test(stacks_of_ten_hulls_come_to_rest),
        cmocka_unit_test(stacks_of_ten_upright_prisms_come_to_rest),
        cmocka_unit_test(a_thousand_mixed_shapes_settle_in_a_bowl),
        cmocka_unit_test(a_box_slides_over_static_boxes_without_a_bump),
        cmocka_unit_test(a_box_slides_over_closed_meshes_without_a_bump),
        cmocka_unit_test(a_box_slides_over_open_meshes_without_a_bump),
        cmocka_unit_test(a_replay_from_a_copy_is_identical),
        cmocka_unit_test(a_replay_from_saved_bytes_is_identical),
    };
    model_path = argc > 1 ? argv[1] : NULL;
    return model_path ? RUN_TESTS(model_tests) : RUN_TESTS(tests);
}
