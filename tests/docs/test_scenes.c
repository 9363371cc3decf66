// Runs the fragments of docs/scenes.md.
#include <stdlib.h>

#include "support/test.h"

TEST(sensors_and_excluded_pairs_give_no_manifolds) {
    const uint32_t upper_arm = 0, forearm = 1, hand = 2, door_id = 3;
    const vcn_shape doorway = vcn_shape_ball(NULL, 1), limbs[] = {doorway, doorway, doorway};
    vcn_scene *scene;
    require_ok(vcn_scene_create(&(vcn_scene_options){.keeps_manifolds = true}, &scene, NULL));
    require_ok(vcn_scene_add(scene, NULL, limbs, 3, NULL, NULL));
#include "scenes/excluded-pairs.inc"
#include "scenes/sensors.inc"
    require_ok(vcn_scene_update(scene, NULL));
    vcn_manifolds manifolds = vcn_scene_manifolds(scene);
    require(vcn_scene_pairs(scene).count == 4);
    require(manifolds.count == 1 && manifolds.items->a == upper_arm && manifolds.items->b == hand);
    vcn_scene_destroy(scene);
}

static bool name_of_asset(void *assets, vcn_shape_kind kind, const void *geometry, uint64_t *name) {
    *name = 42;
    return kind == VCN_SHAPE_MESH && geometry == assets;
}

static const void *find_asset(void *assets, vcn_shape_kind kind, uint64_t name) {
    return kind == VCN_SHAPE_MESH && name == 42 ? assets : NULL;
}

TEST(a_scene_is_saved_and_loaded) {
    vcn_mesh *assets;
    require_ok(vcn_mesh_create_cube(NULL, NULL, &assets, NULL));
    const vcn_shape cube = vcn_shape_mesh(assets, NULL);
    vcn_scene *scene;
    require_ok(vcn_scene_create(NULL, &scene, NULL));
    require_ok(vcn_scene_add(scene, NULL, &cube, 1, NULL, NULL));
#include "scenes/saving-and-rollback.inc"
    require(vcn_scene_hash(loaded, &names) == vcn_scene_hash(scene, &names));
    vcn_scene_destroy(loaded);
    vcn_scene_destroy(scene);
    vcn_mesh_destroy(assets);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sensors_and_excluded_pairs_give_no_manifolds),
        cmocka_unit_test(a_scene_is_saved_and_loaded),
    };
    return RUN_TESTS(tests);
}
