// The seeded run of compounds: clumps that sink into each other and into a floor of many tiles.
#include "run.h"

enum { CHILDREN = 12, ACROSS = 40, TILES = ACROSS * ACROSS, CLUMPS = 60 };

static vcn_compound *draw_clump(run *pass) {
    const vcn_shape kinds[] = {
        vcn_shape_box((const float[]){0.9F, 0.5F, 0.7F}, NULL), vcn_shape_ball(NULL, 0.6F),
        vcn_shape_capsule(NULL, (const float[]){0.6F, 0, 0}, 0.4F), vcn_shape_cylinder(0.5F, 0.6F, NULL)};
    vcn_shape children[CHILDREN];
    for (size_t i = 0; i < CHILDREN; i++) {
        float pose[7];
        draw_floats(pass, pose, COUNT_OF(pose), -1.5, 1.5, false);
        children[i] = kinds[i % COUNT_OF(kinds)];
        children[i].transform = vcn_transform_make(pose, pose + 3, NULL);
    }
    vcn_compound *clump;
    require_ok(vcn_compound_create(children, CHILDREN, NULL, &clump, NULL));
    return clump;
}

static vcn_compound *make_floor(const vcn_mesh *boulder) {
    static vcn_shape children[TILES + 1];
    for (size_t i = 0; i < TILES; i++) {
        size_t column = i % ACROSS, row = i / ACROSS;
        vcn_transform place =
            vcn_transform_make((const float[]){(float)column / 2 - 10, -1, (float)row / 2 - 10}, NULL, NULL);
        children[i] = vcn_shape_box((const float[]){0.25F, 1, 0.25F}, &place);
    }
    children[TILES] = vcn_shape_mesh(boulder, NULL);
    vcn_compound *floor;
    require_ok(vcn_compound_create(children, COUNT_OF(children), NULL, &floor, NULL));
    return floor;
}

static void hash_frames(run *pass, vcn_scene *scene, const vcn_compound *clump) {
    float poses[CLUMPS][7];
    for (uint32_t id = 1; id <= CLUMPS; id++) {
        float *pose = poses[id - 1];
        draw_floats(pass, pose, 7, -9, 9, false);
        pose[1] = 2 + pose[1] / 32;
        vcn_shape shape = vcn_shape_compound(clump, NULL);
        require_ok(vcn_scene_add(scene, &id, &shape, 1, NULL, NULL));
    }
    for (int frame = 0; frame < 3; frame++) {
        for (uint32_t id = 1; id <= CLUMPS; id++) {
            poses[id - 1][0] += id % 2 ? 0x1p-16F : 0x1p-6F;
            vcn_transform place = vcn_transform_make(poses[id - 1], poses[id - 1] + 3, NULL);
            require_ok(vcn_scene_move(scene, &id, &place, 1, NULL));
        }
        require_ok(vcn_scene_update(scene, NULL));
        vcn_manifolds found = vcn_scene_manifolds(scene);
        hash_pairs(pass, vcn_scene_pairs(scene));
        hash_bytes(pass, found.items, found.count * sizeof *found.items);
    }
}

void run_compounds(run *pass) {
    vcn_mesh *boulder = draw_bumpy_sphere(pass, 2, 8, VCN_BUILDER_SAH);
    vcn_compound *clump = draw_clump(pass), *floor = make_floor(boulder);
    vcn_shape ground = vcn_shape_compound(floor, NULL);
    vcn_scene *scene;
    require_ok(vcn_scene_create(
        &(vcn_scene_options){
            .margin = 0.02F, .simd = pass->simd, .tasks = pass->tasks, .keeps_manifolds = true},
        &scene, NULL));
    require_ok(vcn_scene_add(scene, NULL, &ground, 1, &(vcn_body_options){.is_static = true}, NULL));
    hash_frames(pass, scene, clump);

    places at = draw_places(pass);
    hash_batch(pass, vcn_scene_cast_ray_batch(scene, at.rays, QUERIES, NULL, 0, 3, pass->batch, NULL));
    hash_batch(pass, vcn_scene_nearest_batch(scene, at.balls, QUERIES, NULL, 0, 2, pass->batch, NULL));
    vcn_sweep drops[10];
    for (size_t i = 0; i < COUNT_OF(drops); i++) {
        vcn_transform place = vcn_transform_make((const float[]){(float)i - 5, 9, 1}, NULL, NULL);
        drops[i] =
            (vcn_sweep){.shape = vcn_shape_compound(clump, &place), .motion = {1, -16, 2}, .skin = 0.01F};
    }
    hash_batch(pass, vcn_scene_sweep_batch(scene, drops, COUNT_OF(drops), NULL, 0, pass->batch, NULL));
    vcn_scene_destroy(scene);
    vcn_compound_destroy(floor);
    vcn_compound_destroy(clump);
    vcn_mesh_destroy(boulder);
}
