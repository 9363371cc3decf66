// The seeded run of manifolds: a scene that keeps them through a save, and pairs of shapes alone.
#include <stdlib.h>

#include "run.h"

enum { BODIES = 400, TILES = 16, SHAPES = 1 + TILES + BODIES };

typedef struct pile {
    vcn_hull *hull;
    vcn_mesh *mesh;
    vcn_shape shapes[SHAPES]; // The mesh, a floor of tiles through it, and the bodies.
    float poses[BODIES][7], speeds[BODIES][7];
} pile;

static bool name_geometry(void *context, vcn_shape_kind kind, const void *geometry, uint64_t *name) {
    (void)context, (void)geometry;
    *name = kind;
    return true;
}

static const void *find_geometry(void *context, vcn_shape_kind kind, uint64_t name) {
    const pile *all = context;
    return name != kind ? NULL : kind == VCN_SHAPE_HULL ? (const void *)all->hull : all->mesh;
}

// Every other body stands upright on the floor. Their speeds go from a creep to a leap.
static void draw_pile(run *pass, pile *all) {
    float points[3 * 20];
    draw_floats(pass, points, COUNT_OF(points), -0.7, 0.7, false);
    require_ok(vcn_hull_create(points, 0, 20, NULL, &all->hull, NULL));
    all->mesh = draw_bumpy_sphere(pass, 5, 12, VCN_BUILDER_SAH);
    all->shapes[0] = vcn_shape_mesh(all->mesh, NULL);
    for (int tile = 0; tile < TILES; tile++) {
        int row = tile / 4;
        float middle[3] = {(float)(4 * row - 6), -1, (float)(tile % 4 * 4 - 6)};
        vcn_transform place = vcn_transform_make(middle, NULL, NULL);
        all->shapes[1 + tile] = vcn_shape_box((const float[]){2, 1, 2}, &place);
    }
    const vcn_shape kinds[] = {vcn_shape_box((const float[]){0.5F, 0.5F, 0.4F}, NULL),
                               vcn_shape_ball(NULL, 0.5F),
                               vcn_shape_capsule(NULL, (const float[]){0.4F, 0, 0}, 0.5F),
                               vcn_shape_hull(all->hull, NULL),
                               vcn_shape_cylinder(0.5F, 0.4F, NULL),
                               vcn_shape_cone(0.5F, 0.6F, NULL)};
    for (size_t i = 0; i < BODIES; i++) {
        float *pose = all->poses[i];
        draw_floats(pass, pose, 7, -8, 8, false);
        draw_floats(pass, all->speeds[i], 7, -0.2 / (1 << i % 17), 0.2 / (1 << i % 17), false);
        pose[1] = i % 2 ? 1 + pose[1] / 8 : 0.49F;
        if (i % 2 == 0)
            pose[3] = pose[5] = 0;
        all->shapes[1 + TILES + i] = kinds[i / 2 % COUNT_OF(kinds)];
    }
}

static void move_pile(pile *all) {
    for (size_t i = 0; i < BODIES; i++) {
        for (int k = 0; k < 7; k++)
            all->poses[i][k] += all->speeds[i][k];
        all->shapes[1 + TILES + i].transform = vcn_transform_make(all->poses[i], all->poses[i] + 3, NULL);
    }
}

// Adding to each point's carried value shows for how long it has lasted.
static void hash_and_age(run *pass, vcn_manifolds manifolds) {
    hash_bytes(pass, manifolds.items, manifolds.count * sizeof *manifolds.items);
    for (size_t i = 0; i < manifolds.count; i++)
        for (uint32_t k = 0; k < manifolds.items[i].point_count; k++)
            manifolds.items[i].points[k].carried[0]++;
}

// The last `sleeper_count` bodies are left alone.
static void play_frame(run *pass, pile *all, vcn_scene *scene, size_t sleeper_count) {
    move_pile(all);
    for (uint32_t id = 1 + TILES; id < SHAPES - sleeper_count; id++)
        require_ok(vcn_scene_move(scene, &id, &all->shapes[id].transform, 1, NULL));
    require_ok(vcn_scene_update(scene, NULL));
    require(vcn_scene_manifolds(scene).count > BODIES);
    hash_and_age(pass, vcn_scene_manifolds(scene));
    hash_pairs(pass, vcn_scene_began(scene));
}

static void play_scene(run *pass, pile *all) {
    vcn_scene_options options = {
        .margin = 0.04F, .simd = pass->simd, .tasks = pass->tasks, .keeps_manifolds = true};
    vcn_scene *scene = NULL;
    require_ok(vcn_scene_create(&options, &scene, NULL));
    for (uint32_t id = 0; id < SHAPES; id++)
        require_ok(vcn_scene_add(scene, &id, &all->shapes[id], 1,
                                 &(vcn_body_options){.is_static = id <= TILES}, NULL));
    for (size_t frame = 0; frame < 4; frame++)
        play_frame(pass, all, scene, frame / 3 * BODIES / 4);

    vcn_geometry_names names = {name_geometry, find_geometry, .context = all};
    byte_array saved = saving_buffer();
    require_ok(vcn_scene_save(scene, &names, saved.bytes, saved.size, &saved.size, NULL));
    vcn_scene_destroy(scene);
    pass_through_file(pass, "scene", &saved);
    require_ok(vcn_scene_load(saved.bytes, saved.size, &names, &options, &scene, NULL));
    for (size_t frame = 0; frame < 3; frame++)
        play_frame(pass, all, scene, 0);
    hash_number(pass, vcn_scene_hash(scene, &names));
    vcn_scene_destroy(scene);
    free(saved.bytes);
}

// Each body against a slab that covers the floor.
static void play_pairs(run *pass, pile *all) {
    const vcn_shape *bodies = all->shapes + 1 + TILES;
    vcn_transform place = vcn_transform_make((const float[]){0, -1, 0}, NULL, NULL);
    vcn_shape slab = vcn_shape_box((const float[]){9, 1, 9}, &place);
    require_ok(vcn_shape_manifolds_batch(bodies, BODIES, &slab, 1, 0.04F, pass->batch, NULL));
    vcn_manifold_lists lists = vcn_batch_manifolds(pass->batch);
    hash_bytes(pass, lists.items, lists.offsets[BODIES] * sizeof *lists.items);

    vcn_manifold_cache *caches = allocate_array(BODIES, sizeof *caches);
    vcn_manifold *manifolds = allocate_array(BODIES, sizeof *manifolds);
    for (int frame = 0; frame < 3; frame++) {
        move_pile(all);
        for (size_t i = 0; i < BODIES; i++) {
            size_t count;
            require_ok(
                vcn_shape_manifolds(&bodies[i], &slab, 0.04F, &caches[i], &manifolds[i], 1, &count, NULL));
            hash_and_age(pass, (vcn_manifolds){&manifolds[i], count});
        }
    }
    free(caches);
    free(manifolds);
}

void run_manifolds(run *pass) {
    pile *all = allocate_array(1, sizeof *all);
    draw_pile(pass, all);
    play_scene(pass, all);
    play_pairs(pass, all);
    vcn_hull_destroy(all->hull);
    vcn_mesh_destroy(all->mesh);
    free(all);
}
