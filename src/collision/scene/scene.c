// Creates, updates and copies a scene, and tests the pairs that its world proposes.
#include "collision/scene/scene.h"

#include <vicinal/world_state.h>

#include "base/error.h"
#include "base/float_guard.h"
#include "base/jobs.h"
#include "collision/pair.h"
#include "collision/scene/kernels.h"

// Fewer pairs of convex shapes take less time than waking a thread.
enum { PAIRS_PER_JOB = 32 };

_Static_assert(sizeof(vcni_packed_shape) % 8 == 0, "A body must be able to carry a shape.");

typedef struct pair_tests {
    const vcn_scene *scene;
    const vcn_pair *pairs;
    bool *keep;
    size_t count, job_count;
} pair_tests;

static void test_pairs_job(void *argument, size_t job) {
    const pair_tests *tests = argument;
    const vcn_world *world = tests->scene->world;
    size_t end = vcni_job_start(tests->count, job + 1, tests->job_count);
    for (size_t i = vcni_job_start(tests->count, job, tests->job_count); i < end; i++) {
        vcn_shape a = vcni_unpack_shape(vcni_world_latest_payload(world, tests->pairs[i].a));
        vcn_shape b = vcni_unpack_shape(vcni_world_latest_payload(world, tests->pairs[i].b));
        tests->keep[i] = !vcni_is_excluded(&tests->scene->exclusions, tests->pairs[i].a, tests->pairs[i].b) &&
                         vcni_shapes_within(&a, &b, tests->scene->margin);
    }
}

static void test_pairs(void *context, const vcn_pair *pairs, size_t count, bool *keep) {
    const vcn_scene *scene = context;
    const vcn_tasks *tasks = &vcni_world_settings(scene->world)->tasks;
    pair_tests tests = {scene, pairs, NULL, count, vcni_job_count(tasks, count, PAIRS_PER_JOB)};
    tests.keep = keep;
    vcni_run_jobs(tasks, test_pairs_job, &tests, tests.job_count);
}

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
    if (vcni_check_reserved(given.reserved, sizeof given.reserved, "vcn_scene_options", error))
        return VCN_ERROR_ARGUMENT;
    vcn_world_options world_options = {.tasks = given.tasks,
                                       .allocator = given.allocator,
                                       .simd = given.simd,
                                       .max_pairs = given.max_pairs,
                                       .narrow_phase = test_pairs};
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
    settings->narrow_phase_context = *scene;
    vcni_world_set_payload_size(world, sizeof(vcni_packed_shape));
    return VCN_OK;
}

void vcn_scene_destroy(vcn_scene *scene) {
    if (!scene)
        return;
    vcn_world *world = scene->world;
    vcni_exclusions_free(&scene->exclusions, &vcni_world_settings(world)->memory);
    vcni_release(&vcni_world_settings(world)->memory, scene, sizeof *scene);
    vcn_world_destroy(world);
}

static float measure_extent(const vcn_world *world) {
    float extent = 0;
    vcni_world_view view = vcni_world_view_of(world);
    for (const vcni_tree *tree = view.trees; tree < view.trees + view.tree_count; tree++) {
        if (!tree->item_count)
            continue;
        vcn_box bounds = vcni_world_settings(world)->bvh->bounds(&tree->nodes.items[tree->root]);
        for (int axis = 0; axis < 3; axis++)
            extent = vcni_max(extent, vcni_max(-bounds.min[axis], bounds.max[axis]));
    }
    return extent;
}

static vcn_status apply_queue(vcn_scene *scene, vcn_status (*apply)(vcn_world *world, vcn_error *error),
                              vcn_error *error) {
    if (!scene)
        return vcni_fail_null(error, "scene");
    // A flush with nothing to do may run beside queries, so it must not write.
    bool changes_boxes = vcni_world_needs_flush(scene->world);
    vcn_status status = apply(scene->world, error);
    if (status == VCN_OK && changes_boxes)
        scene->extent = measure_extent(scene->world);
    return status;
}

vcn_status vcn_scene_update(vcn_scene *scene, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_scene_update(scene, error));
    return apply_queue(scene, vcn_world_update, error);
}

vcn_status vcn_scene_flush(vcn_scene *scene, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_scene_flush(scene, error));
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
    if (scene == source)
        return VCN_OK;
    if (!vcni_exclusions_reserve_copy(&scene->exclusions, &vcni_world_settings(scene->world)->memory,
                                      &source->exclusions))
        return vcni_fail_memory(error);
    vcn_status status = vcn_world_copy(scene->world, source->world, error);
    if (status != VCN_OK)
        return status;
    vcni_exclusions_copy(&scene->exclusions, &source->exclusions);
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
