// The calls that add, move, change and remove shapes. Each checks its whole batch, then fills the queue.
#include "base/error.h"
#include "base/float_guard.h"
#include "collision/scene/scene.h"

// New shapes, or else new transforms for the shapes that are there.
typedef struct shape_batch {
    const uint32_t *ids;
    const vcn_shape *shapes;
    const vcn_transform *transforms;
    size_t count;
} shape_batch;

static uint32_t id_at(const shape_batch *batch, size_t i) {
    return batch->ids ? batch->ids[i] : (uint32_t)i;
}

static vcn_shape shape_at(const vcni_bodies *bodies, const shape_batch *batch, size_t i) {
    if (batch->shapes)
        return batch->shapes[i];
    vcn_shape shape = vcni_latest_shape(bodies, vcni_slot_of(bodies, id_at(batch, i)));
    shape.transform = batch->transforms[i];
    return shape;
}

static vcn_status check_batch(const vcni_bodies *bodies, const shape_batch *batch, bool are_new,
                              vcn_error *error) {
    for (size_t i = 0; i < batch->count; i++) {
        uint32_t id = id_at(batch, i);
        if (!are_new && vcni_find_slot_with(bodies, id, VCNI_LIVE) == VCNI_NONE)
            return vcni_fail(error, VCN_ERROR_ID, i, "Id %lu (item %zu) is not in the scene.",
                             (unsigned long)id, i);
        vcn_shape shape = shape_at(bodies, batch, i);
        const char *fault;
        vcn_status status = vcni_shape_check(&shape, &fault);
        if (status != VCN_OK)
            return vcni_fail(error, status, i, "Shape %lu (item %zu) %s.", (unsigned long)id, i, fault);
    }
    return VCN_OK;
}

static vcni_packed_shape pack(const vcn_shape *shape) {
    vcni_packed_shape packed = {.transform = shape->transform, .radius = shape->radius, .kind = shape->kind};
    if (shape->kind == VCN_SHAPE_MESH)
        packed.mesh = shape->mesh;
    else if (shape->kind == VCN_SHAPE_HULL)
        packed.hull = shape->hull;
    else
        memcpy(packed.half_size, shape->half_size, sizeof packed.half_size);
    return packed;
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

static void queue_batch(vcn_scene *scene, const shape_batch *batch) {
    vcni_bodies *bodies = &scene->world->bodies;
    for (size_t i = 0; i < batch->count; i++) {
        uint32_t slot = vcni_slot_of(bodies, id_at(batch, i));
        vcn_shape shape = shape_at(bodies, batch, i);
        vcn_box box = box_with_margin(&shape, scene->margin);
        ((vcni_packed_shape *)bodies->queued_cargo)[slot] = pack(&shape);
        vcni_queue_box(bodies, slot, &box);
    }
}

vcn_status vcn_scene_add(vcn_scene *scene, const uint32_t *ids, const vcn_shape *shapes, size_t count,
                         const vcn_body_options *options, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_scene_add(scene, ids, shapes, count, options, error));
    if (!scene || (!shapes && count))
        return vcni_fail_null(error, scene ? "shapes" : "scene");
    shape_batch batch = {ids, shapes, NULL, count};
    vcn_status status = check_batch(&scene->world->bodies, &batch, true, error);
    if (status == VCN_OK)
        status = vcni_world_add_unplaced(scene->world, ids, count, options, error);
    if (status == VCN_OK)
        queue_batch(scene, &batch);
    return status;
}

static vcn_status replace(vcn_scene *scene, shape_batch batch, vcn_error *error) {
    vcn_status status = check_batch(&scene->world->bodies, &batch, false, error);
    if (status == VCN_OK)
        queue_batch(scene, &batch);
    return status;
}

vcn_status vcn_scene_move(vcn_scene *scene, const uint32_t *ids, const vcn_transform *transforms,
                          size_t count, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_scene_move(scene, ids, transforms, count, error));
    if (!scene || (!transforms && count))
        return vcni_fail_null(error, scene ? "transforms" : "scene");
    return replace(scene, (shape_batch){ids, NULL, transforms, count}, error);
}

vcn_status vcn_scene_set_shapes(vcn_scene *scene, const uint32_t *ids, const vcn_shape *shapes, size_t count,
                                vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_scene_set_shapes(scene, ids, shapes, count, error));
    if (!scene || (!shapes && count))
        return vcni_fail_null(error, scene ? "shapes" : "scene");
    return replace(scene, (shape_batch){ids, shapes, NULL, count}, error);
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
        *shape = vcni_latest_shape(&scene->world->bodies, vcni_slot_of(&scene->world->bodies, id));
    return status;
}
