// The calls that add, move, change and remove shapes. Each checks its whole batch, then fills the queue.
#include "base/error.h"
#include "base/float_guard.h"
#include "collision/scene/scene.h"

// New shapes, or new transforms for the shapes that are there, or with neither only new flags.
typedef struct shape_batch {
    const vcn_scene *scene;
    const uint32_t *ids;
    size_t count;
    const vcn_shape *shapes;
    const vcn_transform *transforms;
    uint32_t cleared_flags, set_flags;
} shape_batch;

static vcn_shape shape_at(const shape_batch *batch, size_t i, const vcni_packed_shape *latest) {
    if (batch->shapes)
        return batch->shapes[i];
    vcn_shape shape = vcni_unpack_shape(latest);
    if (batch->transforms)
        shape.transform = batch->transforms[i];
    return shape;
}

static bool are_valid(const void *context, size_t first, size_t count, const void *const *latest) {
    const shape_batch *batch = context;
    const vcni_shape_kernels *kernels = vcni_scene_shape_kernels(batch->scene);
    return batch->shapes ? kernels->check_and_pack(batch->shapes + first, count, NULL)
                         : kernels->check_moves(latest, batch->transforms + first, count);
}

static vcn_status fail_id(uint32_t id, size_t i, vcn_error *error) {
    return vcni_fail(error, VCN_ERROR_ID, i, "Id %lu (item %zu) is not in the scene.", (unsigned long)id, i);
}

static vcn_status find_fault(const shape_batch *batch, bool are_new, vcn_error *error) {
    for (size_t i = 0; i < batch->count; i++) {
        uint32_t id = batch->ids ? batch->ids[i] : (uint32_t)i;
        const vcni_packed_shape *latest = are_new ? NULL : vcni_world_latest_payload(batch->scene->world, id);
        if (!are_new && !latest)
            return fail_id(id, i, error);
        vcn_shape shape = are_new ? batch->shapes[i] : shape_at(batch, i, latest);
        const char *fault;
        vcn_status status = vcni_shape_check(&shape, &fault);
        if (status != VCN_OK)
            return vcni_fail(error, status, i, "Shape %lu (item %zu) %s.", (unsigned long)id, i, fault);
    }
    return VCN_OK;
}

static void write_shapes(const void *context, const vcni_payload_writes *writes) {
    const shape_batch batch = *(const shape_batch *)context;
    const vcni_payload_writes at = *writes;
    for (size_t i = 0; i < at.count; i++) {
        const vcni_packed_shape *latest = at.latest[i];
        vcni_packed_shape *shape = at.payloads[i];
        size_t item = at.first + at.items[i];
        if (batch.transforms) {
            char rest[sizeof *shape - sizeof shape->transform];
            memcpy(rest, (const char *)latest + sizeof shape->transform, sizeof rest);
            shape->transform = batch.transforms[item];
            memcpy((char *)shape + sizeof shape->transform, rest, sizeof rest);
            continue;
        }
        // A new body has no payload to read.
        uint32_t kept_flags = batch.cleared_flags == UINT32_MAX ? 0 : latest->flags & ~batch.cleared_flags;
        *shape = batch.shapes ? vcni_pack_shape(&batch.shapes[item]) : *latest;
        shape->flags = kept_flags | batch.set_flags;
    }
    vcni_scene_shape_kernels(batch.scene)->bound(at.payloads, at.count, batch.scene->margin, at.boxes);
}

static bool queue_batch(const shape_batch *batch, bool is_checked) {
    return vcni_world_move_payloads(
        batch->scene->world,
        &(vcni_payload_moves){batch->ids, batch->count, batch, is_checked ? NULL : are_valid, write_shapes});
}

static vcn_status add(shape_batch batch, const vcn_body_options *options, bool options_are_each,
                      vcn_error *error) {
    if (!batch.scene || (!batch.shapes && batch.count))
        return vcni_fail_null(error, batch.scene ? "shapes" : "scene");
    batch.cleared_flags = UINT32_MAX;
    bool is_valid = vcni_scene_shape_kernels(batch.scene)->check_and_pack(batch.shapes, batch.count, NULL);
    vcn_status status = is_valid ? VCN_OK : find_fault(&batch, true, error);
    if (status == VCN_OK)
        status = vcni_world_add_unplaced(batch.scene->world, batch.ids, batch.count, options,
                                         options_are_each, error);
    if (status == VCN_OK)
        queue_batch(&batch, true);
    return status;
}

vcn_status vcn_scene_add(vcn_scene *scene, const uint32_t *ids, const vcn_shape *shapes, size_t count,
                         const vcn_body_options *options, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_scene_add(scene, ids, shapes, count, options, error));
    return add((shape_batch){scene, ids, count, .shapes = shapes}, options, false, error);
}

vcn_status vcn_scene_add_each(vcn_scene *scene, const uint32_t *ids, const vcn_shape *shapes, size_t count,
                              const vcn_body_options *options, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_scene_add_each(scene, ids, shapes, count, options, error));
    return add((shape_batch){scene, ids, count, .shapes = shapes}, options, true, error);
}

static vcn_status replace(shape_batch batch, vcn_error *error) {
    return queue_batch(&batch, false) ? VCN_OK : find_fault(&batch, false, error);
}

vcn_status vcn_scene_move(vcn_scene *scene, const uint32_t *ids, const vcn_transform *transforms,
                          size_t count, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_scene_move(scene, ids, transforms, count, error));
    if (!scene || (!transforms && count))
        return vcni_fail_null(error, scene ? "transforms" : "scene");
    return replace((shape_batch){scene, ids, count, .transforms = transforms}, error);
}

vcn_status vcn_scene_set_shapes(vcn_scene *scene, const uint32_t *ids, const vcn_shape *shapes, size_t count,
                                vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_scene_set_shapes(scene, ids, shapes, count, error));
    if (!scene || (!shapes && count))
        return vcni_fail_null(error, scene ? "shapes" : "scene");
    return replace((shape_batch){scene, ids, count, .shapes = shapes}, error);
}

vcn_status vcn_scene_set_body_options(vcn_scene *scene, const uint32_t *ids, size_t count,
                                      const vcn_body_options *options, vcn_error *error) {
    return scene ? vcn_world_set_body_options(scene->world, ids, count, options, error)
                 : vcni_fail_null(error, "scene");
}

vcn_status vcn_scene_set_sensors(vcn_scene *scene, const uint32_t *ids, size_t count, bool are_sensors,
                                 vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_scene_set_sensors(scene, ids, count, are_sensors, error));
    if (!scene)
        return vcni_fail_null(error, "scene");
    shape_batch batch = {scene, ids, count, .cleared_flags = VCNI_SHAPE_IS_SENSOR,
                         .set_flags = are_sensors ? VCNI_SHAPE_IS_SENSOR : 0};
    return queue_batch(&batch, true) ? VCN_OK : find_fault(&batch, false, error);
}

bool vcn_scene_is_sensor(const vcn_scene *scene, uint32_t id) {
    const vcni_packed_shape *shape = scene ? vcni_world_latest_payload(scene->world, id) : NULL;
    return shape && (shape->flags & VCNI_SHAPE_IS_SENSOR);
}

// Also counts the pairs that are not excluded.
static vcn_status check_pairs(const vcn_scene *scene, const vcn_pair *pairs, size_t count, size_t *new_count,
                              vcn_error *error) {
    if (!scene || (!pairs && count))
        return vcni_fail_null(error, scene ? "pairs" : "scene");
    for (size_t i = 0; i < count; i++) {
        for (int side = 0; side < 2; side++)
            if (!vcni_world_latest_payload(scene->world, side ? pairs[i].b : pairs[i].a))
                return fail_id(side ? pairs[i].b : pairs[i].a, i, error);
        if (pairs[i].a == pairs[i].b)
            return vcni_fail(error, VCN_ERROR_ID, i, "Pair %zu names id %lu twice.", i,
                             (unsigned long)pairs[i].a);
        *new_count += !vcni_is_excluded(&scene->exclusions, pairs[i].a, pairs[i].b);
    }
    return VCN_OK;
}

// An update tests a pair again only if one of its shapes changed. A static one may have very many pairs.
static void queue_retest(vcn_scene *scene, vcn_pair pair) {
    uint32_t lower = pair.a < pair.b ? pair.a : pair.b;
    uint32_t higher = pair.a < pair.b ? pair.b : pair.a;
    vcn_body_options options;
    vcn_world_get_body(scene->world, higher, NULL, &options);
    vcni_forget_slack(&scene->narrow, (vcn_pair){lower, higher});
    vcni_world_touch(scene->world, options.is_static ? lower : higher);
}

vcn_status vcn_scene_exclude_pairs(vcn_scene *scene, const vcn_pair *pairs, size_t count, vcn_error *error) {
    size_t new_count = 0;
    vcn_status status = check_pairs(scene, pairs, count, &new_count, error);
    if (status != VCN_OK)
        return status;
    if (new_count > VCNI_MAX_EXCLUSIONS - scene->exclusions.count)
        return vcni_fail(error, VCN_ERROR_LIMIT, 0,
                         "A scene excludes at most %d pairs; it has %zu and gets %zu.", VCNI_MAX_EXCLUSIONS,
                         scene->exclusions.count, new_count);
    if (!vcni_exclusions_reserve(&scene->exclusions, &vcni_world_settings(scene->world)->memory, new_count))
        return vcni_fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        if (vcni_is_excluded(&scene->exclusions, pairs[i].a, pairs[i].b))
            continue;
        vcni_exclusions_add(&scene->exclusions, pairs[i].a, pairs[i].b);
        queue_retest(scene, pairs[i]);
    }
    return VCN_OK;
}

vcn_status vcn_scene_include_pairs(vcn_scene *scene, const vcn_pair *pairs, size_t count, vcn_error *error) {
    size_t included_count = 0;
    vcn_status status = check_pairs(scene, pairs, count, &included_count, error);
    for (size_t i = 0; status == VCN_OK && i < count; i++) {
        if (!vcni_is_excluded(&scene->exclusions, pairs[i].a, pairs[i].b))
            continue;
        vcni_exclusions_remove(&scene->exclusions, pairs[i].a, pairs[i].b);
        queue_retest(scene, pairs[i]);
    }
    return status;
}

bool vcn_scene_is_excluded(const vcn_scene *scene, uint32_t a, uint32_t b) {
    return scene && vcni_is_excluded(&scene->exclusions, a, b);
}

vcn_status vcn_scene_remove(vcn_scene *scene, const uint32_t *ids, size_t count, vcn_error *error) {
    if (!scene)
        return vcni_fail_null(error, "scene");
    vcn_status status = vcn_world_remove(scene->world, ids, count, error);
    for (size_t i = 0; status == VCN_OK && scene->exclusions.count && i < count; i++)
        vcni_exclusions_remove_all_of(&scene->exclusions, ids ? ids[i] : (uint32_t)i);
    return status;
}

vcn_status vcn_scene_get_body(const vcn_scene *scene, uint32_t id, vcn_shape *shape,
                              vcn_body_options *options) {
    if (!scene)
        return VCN_ERROR_ARGUMENT;
    vcn_status status = vcn_world_get_body(scene->world, id, NULL, options);
    if (status == VCN_OK && shape)
        *shape = vcni_unpack_shape(vcni_world_latest_payload(scene->world, id));
    return status;
}
