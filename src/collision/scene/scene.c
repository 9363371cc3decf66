// Creates, updates and copies a scene, and gives its pairs and manifolds.
#include "collision/scene/scene.h"

#include <vicinal/world_state.h>

#include "base/error.h"
#include "base/float_guard.h"
#include "collision/scene/kernels.h"
#include "collision/shape/plane.h"

_Static_assert(sizeof(vcni_packed_shape) % 8 == 0, "A body must be able to carry a shape.");

vcn_status vcn_scene_create(const vcn_scene_options *options, vcn_scene **scene, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_scene_create(options, scene, error));
    if (!scene)
        return vcni_fail_null(error, "scene");
    *scene = NULL;
    vcn_scene_options given = options ? *options : (vcn_scene_options){0};
    if (!(given.margin >= 0 && given.margin <= VCN_MAX_COORDINATE))
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0,
                         "The margin is %g; it must be from 0 to VCN_MAX_COORDINATE, 1e18.",
                         (double)given.margin);
    uint64_t last_word = 0;
    memcpy(&last_word, given.reserved_bytes, sizeof given.reserved_bytes);
    if (vcni_check_reserved(given.reserved, sizeof given.reserved, "vcn_scene_options", error) ||
        vcni_check_reserved(&last_word, sizeof last_word, "vcn_scene_options", error))
        return VCN_ERROR_ARGUMENT;
    vcn_world_options world_options = {
        .tasks = given.tasks, .allocator = given.allocator, .simd = given.simd, .max_pairs = given.max_pairs};
    vcn_world *world;
    vcn_status status = vcn_world_create(&world_options, &world, error);
    if (status != VCN_OK)
        return status;
    vcni_settings *settings = vcni_world_settings(world);
    *scene = vcni_allocate(&settings->memory, sizeof **scene);
    if (!*scene) {
        vcn_world_destroy(world);
        return vcni_fail_memory(error);
    }
    **scene = (vcn_scene){world, VCNI_KERNELS(scene_kernels, settings->simd), .margin = given.margin};
    vcni_narrow_phase_init(&(*scene)->narrow, *scene, given.keeps_manifolds);
    vcni_world_set_payload_size(world, sizeof(vcni_packed_shape));
    return VCN_OK;
}

void vcn_scene_destroy(vcn_scene *scene) {
    if (!scene)
        return;
    vcn_world *world = scene->world;
    vcni_narrow_phase_free(&scene->narrow);
    vcni_exclusions_free(&scene->exclusions, &vcni_world_settings(world)->memory);
    vcni_release(&vcni_world_settings(world)->memory, scene, sizeof *scene);
    vcn_world_destroy(world);
}

// Planes are left out. With their boxes it would be so large that rays had to widen every box by several
// units.
static float extent_without_planes(const vcni_world_view *view, const vcni_tree *tree, uint32_t ref) {
    const vcni_node *node = &tree->nodes.items[ref];
    float extent = 0;
    for (unsigned lane = 0; lane < node->count; lane++) {
        float own = 0;
        for (int axis = 0; axis < 3; axis++)
            own = vcni_max(own, vcni_max(-node->min[axis][lane], node->max[axis][lane]));
        if (own >= VCN_MAX_COORDINATE && node->height)
            own = extent_without_planes(view, tree, node->refs[lane]);
        else if (own >= VCN_MAX_COORDINATE && vcni_is_plane(vcni_visible_shape(view, node->refs[lane])->kind))
            own = 0;
        extent = vcni_max(extent, own);
    }
    return extent;
}

void vcni_scene_measure_extent(vcn_scene *scene) {
    const vcn_world *world = scene->world;
    float extent = 0;
    vcni_world_view view = vcni_world_view_of(world);
    for (const vcni_tree *tree = view.trees; tree < view.trees + view.tree_count; tree++)
        if (tree->item_count)
            extent = vcni_max(extent, extent_without_planes(&view, tree, tree->root));
    scene->extent = extent;
}

static vcn_status apply_queue(vcn_scene *scene, vcn_status (*apply)(vcn_world *world, vcn_error *error),
                              vcn_error *error) {
    if (!scene)
        return vcni_fail_null(error, "scene");
    // A flush with nothing to do may run beside queries, so it must not write.
    bool changes_boxes = vcni_world_needs_flush(scene->world);
    vcn_status status = apply(scene->world, error);
    if (status == VCN_OK && changes_boxes)
        vcni_scene_measure_extent(scene);
    return status;
}

vcn_status vcn_scene_update(vcn_scene *scene, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_scene_update(scene, error));
    return apply_queue(scene, vcn_world_update, error);
}

vcn_status vcn_scene_flush(vcn_scene *scene, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_scene_flush(scene, error));
    if (scene && !vcni_narrow_phase_note_flush(&scene->narrow))
        return vcni_fail_memory(error);
    return apply_queue(scene, vcn_world_flush, error);
}

vcn_status vcn_scene_copy(vcn_scene *scene, const vcn_scene *source, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_scene_copy(scene, source, error));
    if (!scene || !source)
        return vcni_fail_null(error, scene ? "source" : "scene");
    if (scene->margin != source->margin)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0,
                         "The scene's margin is %g and the source's %g; they must be the same.",
                         (double)scene->margin, (double)source->margin);
    if (scene->narrow.collider.wants_points != source->narrow.collider.wants_points)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0,
                         "The %s keeps manifolds and the %s does not; both or neither must.",
                         scene->narrow.collider.wants_points ? "scene" : "source",
                         scene->narrow.collider.wants_points ? "source" : "scene");
    if (scene == source)
        return VCN_OK;
    if (!vcni_exclusions_reserve_copy(&scene->exclusions, &vcni_world_settings(scene->world)->memory,
                                      &source->exclusions) ||
        !vcni_narrow_phase_reserve_copy(&scene->narrow, &source->narrow))
        return vcni_fail_memory(error);
    vcn_status status = vcn_world_copy(scene->world, source->world, error);
    if (status != VCN_OK)
        return status;
    vcni_exclusions_copy(&scene->exclusions, &source->exclusions);
    vcni_narrow_phase_copy(&scene->narrow, &source->narrow);
    scene->extent = source->extent;
    return VCN_OK;
}

const vcn_world *vcn_scene_world(const vcn_scene *scene) {
    return scene ? scene->world : NULL;
}

vcn_pairs vcn_scene_pairs(const vcn_scene *scene) {
    return vcn_world_pairs(vcn_scene_world(scene));
}

vcn_pairs vcn_scene_began(const vcn_scene *scene) {
    return vcn_world_began(vcn_scene_world(scene));
}

vcn_pairs vcn_scene_ended(const vcn_scene *scene) {
    return vcn_world_ended(vcn_scene_world(scene));
}

vcn_manifolds vcn_scene_manifolds(vcn_scene *scene) {
    if (!scene || !scene->narrow.manifolds.count)
        return (vcn_manifolds){0};
    return (vcn_manifolds){scene->narrow.manifolds.items, scene->narrow.manifolds.count};
}

vcn_manifolds vcn_scene_pair_manifolds(vcn_scene *scene, uint32_t a, uint32_t b) {
    return scene ? vcni_manifolds_of_pair(&scene->narrow, (vcn_pair){a < b ? a : b, a < b ? b : a})
                 : (vcn_manifolds){0};
}
