// Shifts the origin of a scene, as a move of every shape. Manifolds follow their shapes as in any other move.
#include "base/error.h"
#include "base/float_guard.h"
#include "collision/scene/scene.h"

typedef struct shifted_run {
    size_t word, count;
    uint32_t ids[VCNI_LIVE_RUN];
    const void *shapes[VCNI_LIVE_RUN];
    vcn_transform transforms[VCNI_LIVE_RUN];
} shifted_run;

static bool shift_next_run(const vcn_scene *scene, const float origin[3], shifted_run *run) {
    run->count = vcni_world_list_live(scene->world, &run->word, run->ids);
    for (size_t i = 0; i < run->count; i++) {
        const vcni_packed_shape *shape = vcni_world_latest_payload(scene->world, run->ids[i]);
        run->shapes[i] = shape;
        run->transforms[i] = shape->transform;
        for (int axis = 0; axis < 3; axis++)
            run->transforms[i].rows[axis][3] -= origin[axis];
    }
    return run->count > 0;
}

static vcn_status check_run(const vcn_scene *scene, const shifted_run *run, vcn_error *error) {
    if (vcni_scene_shape_kernels(scene)->check_moves(run->shapes, run->transforms, run->count))
        return VCN_OK;
    for (size_t i = 0; i < run->count; i++) {
        vcn_shape shape = vcni_unpack_shape(run->shapes[i]);
        shape.transform = run->transforms[i];
        const char *fault;
        vcn_status status = vcni_shape_check(&shape, &fault);
        if (status != VCN_OK)
            return vcni_fail(error, status, 0, "After the shift, shape %lu %s.", (unsigned long)run->ids[i],
                             fault);
    }
    return VCN_OK;
}

vcn_status vcn_scene_shift_origin(vcn_scene *scene, const float origin[3], vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_scene_shift_origin(scene, origin, error));
    vcn_status status = scene ? vcni_check_origin(origin, error) : vcni_fail_null(error, "scene");
    shifted_run run;
    for (run.word = 0; status == VCN_OK && shift_next_run(scene, origin, &run);)
        status = check_run(scene, &run, error);
    for (run.word = 0; status == VCN_OK && shift_next_run(scene, origin, &run);)
        status = vcn_scene_move(scene, run.ids, run.transforms, run.count, error);
    return status;
}
