// Builds the sample scene, and saves scenes whose hulls and meshes are in a store.
#include "support/collision/scene_sample.h"

static const void *find_in_store(void *context, vcn_shape_kind kind, uint64_t name) {
    const shape_store *store = context;
    if (kind == VCN_SHAPE_HULL)
        return name < store->hull_count ? store->hulls[name] : NULL;
    return kind == VCN_SHAPE_MESH && name < store->mesh_count ? store->meshes[name] : NULL;
}

static bool name_in_store(void *context, vcn_shape_kind kind, const void *geometry, uint64_t *name) {
    const void *found;
    for (*name = 0; (found = find_in_store(context, kind, *name)) && found != geometry;)
        ++*name;
    return found != NULL;
}

vcn_geometry_names names_in(shape_store *store) {
    return (vcn_geometry_names){name_in_store, find_in_store, .context = store};
}

shape_store make_sample_store(void) {
    shape_store store = {0};
    shape made = {0};
    for (int corner = 0; corner < 4; corner++)
        shape_add_vertex(&made, corner & 1 ? 1 : -1, 0, corner & 2 ? 1 : -1);
    shape_add_triangle(&made, 0, 2, 3);
    shape_add_triangle(&made, 0, 3, 1);
    store_mesh(&store, &made);
    shape_add_vertex(&made, 0, 1, 0);
    store_hull(&store, &made);
    shape_free(&made);
    return store;
}

static vcn_transform moved_to(float x, float y) {
    return vcn_transform_make((const float[]){x, y, 0}, NULL, NULL);
}

static void move_crate(vcn_scene *scene, float x) {
    vcn_transform transform = moved_to(x, 0.5F);
    require_ok(vcn_scene_move(scene, &(uint32_t){SAMPLE_CRATE}, &transform, 1, NULL));
}

vcn_scene *make_sample_scene(const shape_store *store) {
    vcn_transform wide = vcn_transform_make(NULL, NULL, (const float[]){8, 8, 8});
    vcn_transform places[2] = {moved_to(0, 0.5F), moved_to(4, 0)};
    const uint32_t ids[] = {SAMPLE_FLOOR, SAMPLE_CRATE, SAMPLE_ROCK, SAMPLE_BALL, SAMPLE_SENSOR, SAMPLE_GONE};
    const vcn_shape shapes[] = {vcn_shape_mesh(store->meshes[0], &wide),
                                vcn_shape_box((const float[]){0.5F, 0.5F, 0.5F}, &places[0]),
                                vcn_shape_hull(store->hulls[0], &places[1]),
                                vcn_shape_ball((const float[]){0, 1, 0}, 0.25F),
                                vcn_shape_capsule((const float[]){4, 1, 0}, (const float[]){1, 0, 0}, 0.25F),
                                vcn_shape_ball((const float[]){-4, 1, 0}, 1)};
    const vcn_body_options options[COUNT_OF(ids)] = {{.is_static = true}, {.layers = 6, .group = 9}};
    vcn_scene *scene;
    require_ok(
        vcn_scene_create(&(vcn_scene_options){.margin = 0.125F, .keeps_manifolds = true}, &scene, NULL));
    require_ok(vcn_scene_add_each(scene, ids, shapes, COUNT_OF(ids), options, NULL));
    require_ok(vcn_scene_set_sensors(scene, &(uint32_t){SAMPLE_SENSOR}, 1, true, NULL));
    require_ok(vcn_scene_exclude_pairs(scene, &(vcn_pair){SAMPLE_BALL, SAMPLE_CRATE}, 1, NULL));
    require_ok(vcn_scene_update(scene, NULL));
    vcn_manifolds manifolds = vcn_scene_manifolds(scene);
    for (vcn_manifold *manifold = manifolds.items; manifold < manifolds.items + manifolds.count; manifold++)
        for (uint32_t i = 0; i < manifold->point_count; i++)
            manifold->points[i].carried[0] = (float)manifold->b;
    move_crate(scene, 0x1p-16F);
    require_ok(vcn_scene_update(scene, NULL));
    move_crate(scene, 0x2p-16F);
    require_ok(vcn_scene_flush(scene, NULL));
    move_crate(scene, 0x3p-16F);
    require_ok(vcn_scene_remove(scene, &(uint32_t){SAMPLE_GONE}, 1, NULL));
    return scene;
}

byte_array save_scene(const vcn_scene *scene, shape_store *store) {
    vcn_geometry_names names = names_in(store);
    byte_array saved;
    require(vcn_scene_save(scene, &names, NULL, 0, &saved.size, NULL) == VCN_ERROR_BUFFER);
    saved.bytes = allocate_array(saved.size, 1);
    size_t size;
    require_ok(vcn_scene_save(scene, &names, saved.bytes, saved.size, &size, NULL));
    require(size == saved.size);
    return saved;
}
