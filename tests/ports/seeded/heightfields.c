// The seeded run of heightfields: one that is edited and saved, under solids, rays and points.
#include <stdlib.h>

#include "run.h"

enum { COLUMNS = 45, ROWS = 38, CELLS = (COLUMNS - 1) * (ROWS - 1) };

static vcn_heightfield *draw_heightfield(run *pass) {
    static float heights[ROWS * COLUMNS];
    static bool holes[CELLS];
    draw_floats(pass, heights, COUNT_OF(heights), -0.2, 0.2, false);
    for (size_t cell = 0; cell < CELLS; cell++)
        holes[cell] = random_one_in(&pass->random, 30);
    const vcn_heightfield_options options = {.simd = pass->simd};
    const vcn_heightfield_data data = {.column_count = COLUMNS,
                                       .row_count = ROWS,
                                       .cell_size = {0.9F, 1.1F},
                                       .heights = heights,
                                       .holes = holes};
    vcn_heightfield *field;
    require_ok(vcn_heightfield_create(&data, &options, &field, NULL));
    draw_floats(pass, heights, 99, -6, 6, false);
    require_ok(vcn_heightfield_set_heights(field, &(vcn_heightfield_region){7, 12, 9, 11}, heights, 0, NULL));

    byte_array saved = saving_buffer();
    require_ok(vcn_heightfield_save(field, saved.bytes, saved.size, &saved.size));
    vcn_heightfield_destroy(field);
    pass_through_file(pass, "heightfield", &saved);
    require_ok(vcn_heightfield_load(saved.bytes, saved.size, &options, &field, NULL));
    free(saved.bytes);
    return field;
}

static void hash_solids(run *pass, const vcn_shape *ground, const places *at) {
    const vcn_shape kinds[] = {vcn_shape_box((const float[]){0.5F, 0.5F, 0.4F}, NULL),
                               vcn_shape_ball(NULL, 0.5F),
                               vcn_shape_capsule(NULL, (const float[]){0.4F, 0, 0}, 0.5F)};
    static vcn_sweep drops[QUERIES];
    for (size_t i = 0; i < QUERIES; i++) {
        vcn_shape solid = kinds[i % COUNT_OF(kinds)];
        solid.transform = vcn_transform_make(at->balls[i].center, NULL, NULL);
        solid.transform.rows[1][3] = 0.55F;
        vcn_manifold manifolds[VCN_MAX_MANIFOLDS];
        size_t count;
        require_ok(
            vcn_shape_manifolds(&solid, ground, 0.05F, NULL, manifolds, COUNT_OF(manifolds), &count, NULL));
        hash_bytes(pass, manifolds, count * sizeof *manifolds);
        solid.transform.rows[1][3] = 8;
        vcn_separation separation;
        require_ok(vcn_shape_distance(&solid, ground, 100, &separation));
        hash_bytes(pass, &separation, sizeof separation);
        drops[i] = (vcn_sweep){.shape = solid, .motion = {1, -16, 2}, .skin = 0.01F};
    }
    hash_batch(pass, vcn_shape_sweep_batch(drops, QUERIES, ground, 1, NULL, 0, pass->batch, NULL));
}

void run_heightfields(run *pass) {
    vcn_heightfield *field = draw_heightfield(pass);
    vcn_transform centered = vcn_transform_make((const float[]){-20, 0, -20}, NULL, NULL);
    vcn_shape ground = vcn_shape_heightfield(field, &centered);
    places at = draw_places(pass);
    hash_solids(pass, &ground, &at);

    vcn_scene *scene;
    require_ok(vcn_scene_create(&(vcn_scene_options){.simd = pass->simd}, &scene, NULL));
    require_ok(vcn_scene_add(scene, NULL, &ground, 1, NULL, NULL));
    require_ok(vcn_scene_flush(scene, NULL));
    hash_batch(pass, vcn_scene_cast_ray_batch(scene, at.rays, QUERIES, NULL, 0, 3, pass->batch, NULL));
    hash_batch(pass, vcn_scene_nearest_batch(scene, at.balls, QUERIES, NULL, 0, 1, pass->batch, NULL));
    vcn_scene_destroy(scene);
    vcn_heightfield_destroy(field);
}
