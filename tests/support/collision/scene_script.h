// Draws random steps for scenes, and keeps the model that they must then equal.
#ifndef TESTS_SUPPORT_COLLISION_SCENE_SCRIPT_H
#define TESTS_SUPPORT_COLLISION_SCENE_SCRIPT_H

#include "support/collision/scene_model.h"

typedef enum scene_action {
    SCENE_ADD,
    SCENE_MOVE,
    SCENE_SET_SHAPES,
    SCENE_SET_OPTIONS,
    SCENE_REMOVE,
    SCENE_FLUSH,
    SCENE_UPDATE,
    SCENE_COPY,
    SCENE_ACTION_COUNT,

    // Only for the tests that ask for them.
    SCENE_SET_SENSORS = SCENE_ACTION_COUNT,
    SCENE_EXCLUDE,
    SCENE_INCLUDE,
    SCENE_FULL_ACTION_COUNT
} scene_action;

typedef struct scene_step {
    scene_action action;
    size_t count;
    uint32_t ids[MODEL_SHAPES];
    vcn_shape shapes[MODEL_SHAPES];
    vcn_transform transforms[MODEL_SHAPES];
    vcn_body_options options;
    bool are_sensors;
    vcn_pair pairs[MODEL_SHAPES];
} scene_step;

/// The caller frees `store`.
typedef struct scene_script {
    rng random;
    scene_layout layout;
    shape_store store;
    scene_model model;
    scene_model saved_model; ///< What SCENE_COPY goes back to.
} scene_script;

/// The seed also chooses the margin and the ids.
scene_script start_scene_script(scene_layout layout, uint64_t seed);

/// Also takes the step in the model.
scene_step draw_scene_step(scene_script *script, scene_action action);

/// `saved` is the source of SCENE_COPY.
vcn_status take_scene_step(vcn_scene *scene, const scene_step *step, const vcn_scene *saved,
                           vcn_error *error);

scene_questions draw_script_questions(scene_script *script);

#endif
