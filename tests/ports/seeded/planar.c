// The seeded run of 2D: a scene of flat shapes on a chain, with its manifolds, sweeps and rays.
#include "run.h"

enum { BODIES = 300, CHAIN_POINTS = 41 };

static vcn_transform draw_pose(run *pass, bool is_whole) {
    float numbers[4];
    draw_floats(pass, numbers, 4, -8, 8, is_whole);
    return vcn_transform_2d(numbers[0], numbers[1] / 4, is_whole ? 1 : numbers[2], is_whole ? 0 : numbers[3]);
}

static void ask_scene(run *pass, const vcn_scene *scene, const vcn_shape *bodies) {
    vcn_sweep sweeps[QUERIES] = {0};
    vcn_ray rays[QUERIES] = {0};
    for (size_t i = 0; i < QUERIES; i++) {
        sweeps[i].shape = bodies[i];
        sweeps[i].shape.transform.rows[1][3] += 4;
        draw_floats(pass, sweeps[i].motion, 2, -6, 6, i % 4 == 0);
        draw_floats(pass, rays[i].origin, 2, -9, 9, i % 4 == 0);
        draw_floats(pass, rays[i].direction, 2, -3, 3, i % 4 == 0);
        rays[i].max_t = 20;
    }
    hash_batch(pass, vcn_scene_sweep_batch(scene, sweeps, QUERIES, NULL, 0, pass->batch, NULL));
    hash_batch(pass, vcn_scene_cast_ray_batch(scene, rays, QUERIES, NULL, 0, 40, pass->batch, NULL));
    hash_batch(pass, vcn_scene_contacts_batch(scene, bodies, QUERIES, 0.1F, NULL, 0, 8, pass->batch, NULL));
}

void run_planar(run *pass) {
    float points[CHAIN_POINTS][2];
    draw_floats(pass, points[0], 2 * (size_t)CHAIN_POINTS, -0.6, 0.6, false);
    vcn_hull *hulls[2];
    require_ok(vcn_hull_create_2d(points[0], 0, 6, NULL, &hulls[0], NULL));
    require_ok(vcn_hull_create_2d(points[0], 0, CHAIN_POINTS, NULL, &hulls[1], NULL));
    for (int i = 0; i < CHAIN_POINTS; i++)
        points[i][0] = 10 - (float)i / 2;
    vcn_chain *chain;
    require_ok(vcn_chain_create(points[0], 0, CHAIN_POINTS, NULL, &chain, NULL));

    const vcn_shape kinds[] = {vcn_shape_circle(0.5F, NULL),
                               vcn_shape_segment(points[20], points[21], 0.25F, NULL),
                               vcn_shape_rectangle(0.5F, 0.25F, NULL), vcn_shape_hull(hulls[0], NULL),
                               vcn_shape_hull(hulls[1], NULL)};
    vcn_shape shapes[BODIES + 1] = {[BODIES] = vcn_shape_chain(chain, NULL)};
    for (size_t i = 0; i < BODIES; i++) {
        shapes[i] = kinds[i % COUNT_OF(kinds)];
        shapes[i].radius += i % 3 ? 0 : 0.125F;
    }
    vcn_scene_options options = {
        .margin = 0.04F, .simd = pass->simd, .tasks = pass->tasks, .keeps_manifolds = true};
    vcn_scene *scene;
    require_ok(vcn_scene_create(&options, &scene, NULL));
    for (size_t i = 0; i < BODIES; i++)
        shapes[i].transform = draw_pose(pass, i % 4 == 0);
    require_ok(vcn_scene_add(scene, NULL, shapes, BODIES + 1, NULL, NULL));
    for (int frame = 0; frame < 3; frame++) {
        for (uint32_t id = 0; id < BODIES; id++) {
            shapes[id].transform.rows[id % 2][3] += 0.2F / (float)(1 << id % 13);
            require_ok(vcn_scene_move(scene, &id, &shapes[id].transform, 1, NULL));
        }
        require_ok(vcn_scene_update(scene, NULL));
        vcn_manifolds found = vcn_scene_manifolds(scene);
        hash_bytes(pass, found.items, found.count * sizeof *found.items);
    }
    ask_scene(pass, scene, shapes);
    vcn_scene_destroy(scene);
    vcn_chain_destroy(chain);
    vcn_hull_destroy(hulls[0]);
    vcn_hull_destroy(hulls[1]);
}
