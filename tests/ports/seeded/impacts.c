// The seeded run of times of impact, signed distances and the manifolds of two meshes.
#include "run.h"

enum { SHAPES = 40 };

static vcn_motion draw_motion(run *pass, vcn_shape shape) {
    vcn_motion motion = {.shape = shape};
    motion.shape.transform = draw_transform(pass);
    draw_floats(pass, motion.shift, 3, -12, 12, false);
    draw_floats(pass, motion.turn, 3, -4, 4, false);
    draw_floats(pass, motion.pivot, 3, -1, 1, false);
    return motion;
}

static void hash_pair(run *pass, vcn_motion motion, const vcn_motion *target) {
    require_ok(vcn_motion_aim(&motion, &target->shape.transform, NULL));
    vcn_impact impact;
    require_ok(vcn_shape_time_of_impact(&motion, &(vcn_motion){.shape = target->shape}, 0, &impact));
    hash_bytes(pass, &impact, sizeof impact);
    vcn_shape sunk = motion.shape;
    require_ok(vcn_motion_transform(&motion, impact.t + (1 - impact.t) / 8, &sunk.transform));
    require_ok(vcn_shape_signed_distance(&sunk, &target->shape, 100, &impact.proximity));
    hash_bytes(pass, &impact, sizeof impact);
    vcn_manifold manifolds[VCN_MAX_MANIFOLDS];
    size_t count;
    require_ok(vcn_shape_manifolds(&sunk, &target->shape, 0.02F, NULL, manifolds, COUNT_OF(manifolds), &count,
                                   NULL));
    hash_bytes(pass, manifolds, count * sizeof *manifolds);
}

void run_impacts(run *pass) {
    vcn_mesh *mesh = draw_bumpy_sphere(pass, 1.5F, 8, VCN_BUILDER_SAH);
    const vcn_shape kinds[] = {
        vcn_shape_mesh(mesh, NULL), vcn_shape_box((const float[]){1, 0.5F, 0.1F}, NULL),
        vcn_shape_capsule(NULL, (const float[]){1, 0, 0}, 0.3F), vcn_shape_cylinder(1, 0.6F, NULL)};
    static vcn_motion motions[SHAPES], targets[SHAPES];
    static vcn_shape still[SHAPES], moving[SHAPES];
    for (size_t i = 0; i < SHAPES; i++) {
        motions[i] = draw_motion(pass, kinds[i % 4]);
        targets[i] = draw_motion(pass, kinds[i / 4 % 4]);
        moving[i] = motions[i].shape;
        still[i] = targets[i].shape;
        hash_pair(pass, motions[i], &targets[i]);
    }
    static vcn_impact impacts[SHAPES];
    require_ok(
        vcn_shape_time_of_impact_batch(motions, SHAPES, targets, SHAPES, 2, impacts, pass->batch, NULL));
    HASH_ARRAY(pass, impacts);

    vcn_scene *scene;
    require_ok(vcn_scene_create(&(vcn_scene_options){.simd = pass->simd}, &scene, NULL));
    require_ok(vcn_scene_add(scene, NULL, still, SHAPES, NULL, NULL));
    require_ok(vcn_scene_flush(scene, NULL));
    require_ok(
        vcn_scene_time_of_impact_batch(scene, motions, SHAPES, 0.01F, NULL, 0, impacts, pass->batch, NULL));
    HASH_ARRAY(pass, impacts);
    require_ok(vcn_scene_signed_distance_batch(scene, moving, SHAPES, 5, NULL, 0, 3, pass->batch, NULL));
    vcn_proximity_lists nearest = vcn_batch_proximities(pass->batch);
    hash_bytes(pass, nearest.items, nearest.offsets[SHAPES] * sizeof *nearest.items);
    vcn_scene_destroy(scene);
    vcn_mesh_destroy(mesh);
}
