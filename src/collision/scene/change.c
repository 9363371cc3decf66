// The calls that add, move, change and remove shapes. Each checks its whole batch, then fills the queue.
#include "base/error.h"
#include "base/float_guard.h"
#include "collision/scene/scene.h"

// New shapes, or else new transforms for the shapes that are there.
typedef struct shape_batch {
    const vcn_scene *scene;
    const uint32_t *ids;
    const vcn_shape *shapes;
    const vcn_transform *transforms;
    size_t count;
} shape_batch;

static vcn_shape shape_at(const shape_batch *batch, size_t i, const vcni_packed_shape *latest) {
    if (batch->shapes)
        return batch->shapes[i];
    vcn_shape shape = vcni_unpack_shape(latest);
    shape.transform = batch->transforms[i];
    return shape;
}

static bool is_valid(const void *context, size_t i, const void *latest) {
    vcn_shape shape = shape_at(context, i, latest);
    const char *fault;
    return vcni_shape_check(&shape, &fault) == VCN_OK;
}

static vcn_status find_fault(const shape_batch *batch, bool are_new, vcn_error *error) {
    for (size_t i = 0; i < batch->count; i++) {
        uint32_t id = batch->ids ? batch->ids[i] : (uint32_t)i;
        const vcni_packed_shape *latest = are_new ? NULL : vcni_world_latest_payload(batch->scene->world, id);
        if (!are_new && !latest)
            return vcni_fail(error, VCN_ERROR_ID, i, "Id %lu (item %zu) is not in the scene.",
                             (unsigned long)id, i);
        vcn_shape shape = are_new ? batch->shapes[i] : shape_at(batch, i, latest);
        const char *fault;
        vcn_status status = vcni_shape_check(&shape, &fault);
        if (status != VCN_OK)
            return vcni_fail(error, status, i, "Shape %lu (item %zu) %s.", (unsigned long)id, i, fault);
    }
    return VCN_OK;
}

// Each shape of a pair takes half the margin, and enough more to cover the rounding of distance and box.
static vcn_box box_with_margin(const vcn_shape *shape, float margin) {
    vcn_box box = vcni_shape_bounds(shape);
    float half = margin * (0.5F + 0x1p-20F) + FLT_TRUE_MIN;
    for (int axis = 0; margin > 0 && axis < 3; axis++) {
        box.min[axis] -= half + fabsf(box.min[axis]) * 0x1p-22F;
        box.max[axis] += half + fabsf(box.max[axis]) * 0x1p-22F;
    }
    return box;
}

static void write_shape(const void *context, size_t i, const void *latest, vcn_box *box, void *payload) {
    const shape_batch *batch = context;
    vcn_shape shape = shape_at(batch, i, latest);
    *box = box_with_margin(&shape, batch->scene->margin);
    *(vcni_packed_shape *)payload = vcni_pack_shape(&shape);
}

static bool queue_batch(const shape_batch *batch, bool is_checked) {
    return vcni_world_move_payloads(
        batch->scene->world,
        &(vcni_payload_moves){batch->ids, batch->count, batch, is_checked ? NULL : is_valid, write_shape});
}

static vcn_status add(shape_batch batch, const vcn_body_options *options, bool options_are_each,
                      vcn_error *error) {
    if (!batch.scene || (!batch.shapes && batch.count))
        return vcni_fail_null(error, batch.scene ? "shapes" : "scene");
    vcn_status status = find_fault(&batch, true, error);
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
    return add((shape_batch){scene, ids, shapes, NULL, count}, options, false, error);
}

vcn_status vcn_scene_add_each(vcn_scene *scene, const uint32_t *ids, const vcn_shape *shapes, size_t count,
                              const vcn_body_options *options, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_scene_add_each(scene, ids, shapes, count, options, error));
    return add((shape_batch){scene, ids, shapes, NULL, count}, options, true, error);
}

static vcn_status replace(shape_batch batch, vcn_error *error) {
    return queue_batch(&batch, false) ? VCN_OK : find_fault(&batch, false, error);
}

vcn_status vcn_scene_move(vcn_scene *scene, const uint32_t *ids, const vcn_transform *transforms,
                          size_t count, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_scene_move(scene, ids, transforms, count, error));
    if (!scene || (!transforms && count))
        return vcni_fail_null(error, scene ? "transforms" : "scene");
    return replace((shape_batch){scene, ids, NULL, transforms, count}, error);
}

vcn_status vcn_scene_set_shapes(vcn_scene *scene, const uint32_t *ids, const vcn_shape *shapes, size_t count,
                                vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_scene_set_shapes(scene, ids, shapes, count, error));
    if (!scene || (!shapes && count))
        return vcni_fail_null(error, scene ? "shapes" : "scene");
    return replace((shape_batch){scene, ids, shapes, NULL, count}, error);
}

vcn_status vcn_scene_set_body_options(vcn_scene *scene, const uint32_t *ids, size_t count,
                                      const vcn_body_options *options, vcn_error *error) {
    return scene ? vcn_world_set_body_options(scene->world, ids, count, options, error)
                 : vcni_fail_null(error, "scene");
}

vcn_status vcn_scene_remove(vcn_scene *scene, const uint32_t *ids, size_t count, vcn_error *error) {
    return scene ? vcn_world_remove(scene->world, ids, count, error) : vcni_fail_null(error, "scene");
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
