// The seeded run of characters: a crowd among boxes on a turning rock, across a shift of the origin.
#include "run.h"

enum { CROWD = 24, BLOCKS = 30, FRAMES = 12 };

static void hash_character(run *pass, const vcn_character *character) {
    const vcn_character_report *report = &character->report;
    HASH_ARRAY(pass, character->position);
    HASH_ARRAY(pass, report->carried);
    HASH_ARRAY(pass, report->pushed);
    HASH_ARRAY(pass, report->turn);
    hash_number(pass, (uint64_t)report->footing << 3 | (uint64_t)report->hit_wall << 2 |
                          (uint64_t)report->hit_ceiling << 1 | report->is_stuck);
    hash_bytes(pass, &report->ground, sizeof report->ground);
    hash_bytes(pass, report->hits, report->hit_count * sizeof *report->hits);
}

static vcn_transform draw_place(run *pass, double reach, double low, double high) {
    float position[3];
    float rotation[4];
    draw_floats(pass, position, 3, -reach, reach, false);
    draw_floats(pass, position + 1, 1, low, high, false);
    draw_floats(pass, rotation, 4, -1, 1, false);
    return vcn_transform_make(position, rotation, NULL);
}

void run_characters(run *pass) {
    vcn_mesh *rock = draw_bumpy_sphere(pass, 8, 24, (vcn_builder)0);
    vcn_shape shapes[1 + BLOCKS] = {vcn_shape_mesh(rock, NULL)};
    for (size_t i = 1; i <= BLOCKS; i++) {
        vcn_transform place = draw_place(pass, 5, 6, 8);
        shapes[i] = vcn_shape_box((const float[]){0.9F, 0.2F, 0.6F}, &place);
    }
    vcn_scene *scene;
    require_ok(vcn_scene_create(&(vcn_scene_options){.simd = pass->simd}, &scene, NULL));
    require_ok(vcn_scene_add(scene, NULL, shapes, COUNT_OF(shapes), NULL, NULL));

    const vcn_shape bodies[] = {vcn_shape_capsule(NULL, (const float[]){0, 0.6F, 0}, 0.3F),
                                vcn_shape_box((const float[]){0.3F, 0.9F, 0.3F}, NULL),
                                vcn_shape_cylinder(0.9F, 0.3F, NULL)};
    static vcn_character crowd[CROWD];
    for (size_t i = 0; i < CROWD; i++) {
        vcn_transform place = draw_place(pass, 3, 9, 10);
        const float position[3] = {place.rows[0][3], place.rows[1][3], place.rows[2][3]};
        crowd[i] = vcn_character_make(&bodies[i % COUNT_OF(bodies)], position, NULL);
    }
    float origin[3] = {0, 0, 0};
    for (int frame = 0; frame < FRAMES; frame++) {
        if (frame == FRAMES / 2) {
            draw_floats(pass, origin, 3, -9, 9, false);
            require_ok(vcn_scene_shift_origin(scene, origin, NULL));
            for (size_t i = 0; i < CROWD; i++)
                vcn_character_shift_origin(&crowd[i], origin);
        }
        vcn_transform turned = vcn_transform_make((const float[]){-origin[0], -origin[1], -origin[2]},
                                                  (const float[]){0, (float)frame / 128, 0, 1}, NULL);
        require_ok(vcn_scene_move(scene, NULL, &turned, 1, NULL));
        require_ok(vcn_scene_flush(scene, NULL));
        float motions[3 * CROWD];
        draw_floats(pass, motions, COUNT_OF(motions), -0.5, 0.5, false);
        for (size_t i = 0; i < CROWD; i++)
            motions[3 * i + 1] -= 0.4F;
        require_ok(vcn_character_move_batch(crowd, CROWD, scene, motions, NULL, 0, pass->batch, NULL));
        for (size_t i = 0; i < CROWD; i++)
            hash_character(pass, &crowd[i]);
    }
    vcn_scene_destroy(scene);
    vcn_mesh_destroy(rock);
}
