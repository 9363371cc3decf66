// Runs the fragments of docs/terrain.md.
#include "support/test.h"

static void require_ended(const vcn_scene *scene, uint32_t id) {
    vcn_pairs ended = vcn_scene_ended(scene);
    require(ended.count == 1 && ended.items[0].b == id);
}

TEST(balls_lose_their_ground_to_a_crater_and_to_a_hole) {
    const uint32_t ground_id = 0;
    vcn_heightfield *field;
    require_ok(vcn_heightfield_create(
        &(vcn_heightfield_data){.column_count = 40, .row_count = 40, .cell_size = {1, 1}}, NULL, &field,
        NULL));
    const vcn_shape shapes[] = {vcn_shape_heightfield(field, NULL),
                                vcn_shape_ball((float[]){20, 0.5F, 20}, 0.5F),
                                vcn_shape_ball((float[]){30, 0.5F, 30}, 0.5F)};
    const vcn_body_options options[3] = {{.is_static = true}};
    vcn_scene *scene;
    require_ok(
        vcn_scene_create(&(vcn_scene_options){.margin = 0.02F, .keeps_manifolds = true}, &scene, NULL));
    require_ok(vcn_scene_add_each(scene, NULL, shapes, 3, options, NULL));
    require_ok(vcn_scene_update(scene, NULL));
#include "terrain/dig-while-the-game-runs.inc"
    require_ended(scene, 1);
#include "terrain/cut-a-hole-for-a-cave.inc"
    require_ended(scene, 2);
    vcn_scene_destroy(scene);
    vcn_heightfield_destroy(field);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(balls_lose_their_ground_to_a_crater_and_to_a_hole)};
    return RUN_TESTS(tests);
}
