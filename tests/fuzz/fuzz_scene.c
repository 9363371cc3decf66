// A saved scene. Its lists and manifolds may lie, but it must go on working as its shapes move and go.
#include "fuzz/saved_input.h"
#include "support/collision/scene_sample.h"
#include "world/validate.h"

#include <math.h>
#include <stdlib.h>

static void update(vcn_scene *scene, shape_store *store) {
    require_ok(vcn_scene_update(scene, NULL));
    const char *fault = vcni_world_validate(vcn_scene_world(scene));
    if (fault)
        fail_test("%s", fault);
    vcn_surface_hit hit;
    size_t count;
    vcn_ray ray = {.origin = {0, 9, 0}, .direction = {0, -1, 0}, .max_t = INFINITY};
    require_ok(vcn_scene_cast_ray(scene, &ray, NULL, &hit, 1, &count));
    free(save_scene(scene, store).bytes);
}

static void use(vcn_scene *scene, shape_store *store, byte_array saved) {
    require_round_trip(saved, save_scene(scene, store));
    uint32_t *ids = allocate_array(saved.size, sizeof *ids);
    size_t count;
    require_ok(vcn_world_bodies(vcn_scene_world(scene), ids, saved.size, &count));
    update(scene, store);
    for (size_t i = 0; i < count; i++) {
        vcn_shape placed;
        require_ok(vcn_scene_get_body(scene, ids[i], &placed, NULL));
        require_ok(vcn_scene_move(scene, &ids[i], &placed.transform, 1, NULL));
    }
    update(scene, store);
    require_ok(vcn_scene_remove(scene, ids, count / 2, NULL));
    update(scene, store);
    require_ok(vcn_scene_remove(scene, ids + count / 2, count - count / 2, NULL));
    update(scene, store);
    require(vcn_scene_pairs(scene).count == 0 && vcn_scene_manifolds(scene).count == 0);
    free(ids);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    byte_array saved = copy_repaired(data, size);
    shape_store store = make_sample_store();
    vcn_geometry_names names = names_in(&store);
    vcn_scene_options options = {.simd = chosen_simd(data, size)};
    vcn_scene *scene;
    vcn_error error = {0};
    vcn_status status = vcn_scene_load(saved.bytes, size, &names, &options, &scene, &error);
    if (status != VCN_ERROR_ID && is_accepted(status, &error))
        use(scene, &store, saved);
    vcn_scene_destroy(scene);
    shape_store_free(&store);
    free(saved.bytes);
    return 0;
}
