// A step changes a random share of the shapes that it can apply to.
#include "support/collision/scene_script.h"

scene_script start_scene_script(scene_layout layout, uint64_t seed) {
    scene_script script = {.random = {seed}, .layout = layout};
    // Beside much larger shapes, a margin would be lost in the rounding of their distances.
    if (layout.spread != SPREAD_OVER_SCALES)
        script.model.margin = layout_length(&layout, (float)(seed % 2) / 2);
    // Dense ids, ids that become dense once enough are there, and sparse ones.
    uint32_t spacing = (const uint32_t[]){1, 27, 100000007}[seed % 3];
    for (uint32_t i = 0; i < MODEL_SHAPES; i++)
        script.model.ids[i] = i * spacing;
    script.saved_model = script.model;
    return script;
}

static void change_model(scene_script *script, scene_step *step, size_t i) {
    model_shape *body = &script->model.latest[i];
    if (step->action == SCENE_ADD || step->action == SCENE_SET_SHAPES) {
        body->shape = draw_any_placed(&script->store, script->layout.placing, 4, &script->random);
        lay_out_shape(&script->layout, &body->shape, &script->random);
    }
    if (step->action == SCENE_ADD || step->action == SCENE_SET_OPTIONS)
        body->options = step->options;
    if (step->action == SCENE_MOVE)
        move_within_layout(&script->layout, &body->shape, &script->random);
    if (step->action == SCENE_SET_SENSORS || step->action == SCENE_REMOVE)
        body->is_sensor = step->are_sensors;
    for (size_t other = 0; step->action == SCENE_REMOVE && other < MODEL_SHAPES; other++)
        script->model.is_excluded[i][other] = script->model.is_excluded[other][i] = false;
    body->is_present = step->action != SCENE_REMOVE;
    script->model.was_removed[i] |= step->action == SCENE_REMOVE;
    step->ids[step->count] = script->model.ids[i];
    step->shapes[step->count] = body->shape;
    step->transforms[step->count++] = body->shape.transform;
}

// Mostly pairs for which it makes a difference, in either order, and some twice.
static void draw_pairs(scene_script *script, scene_step *step) {
    scene_model *model = &script->model;
    for (size_t attempt = 0; attempt < 400 && step->count < MODEL_SHAPES; attempt++) {
        size_t first = random_below(&script->random, MODEL_SHAPES);
        size_t second = random_below(&script->random, MODEL_SHAPES);
        size_t a = first < second ? first : second;
        size_t b = first < second ? second : first;
        if (a == b || !model->latest[a].is_present || !model->latest[b].is_present ||
            !(model->is_paired[a][b] || model->is_excluded[a][b] || random_one_in(&script->random, 20)))
            continue;
        model->is_excluded[a][b] = step->action == SCENE_EXCLUDE;
        step->pairs[step->count++] = (vcn_pair){model->ids[first], model->ids[second]};
    }
}

scene_step draw_scene_step(scene_script *script, scene_action action) {
    rng *random = &script->random;
    scene_step step = {.action = action};
    step.options.is_static = random_one_in(random, 4);
    step.options.group = random_one_in(random, 5);
    step.options.layers = 1 + random_below(random, 7);
    step.options.ignored_layers = random_below(random, 2);
    size_t odds = 1 + random_below(random, action == SCENE_ADD ? 2 : 6);
    step.are_sensors = action == SCENE_SET_SENSORS && !random_one_in(random, 3);
    if (action == SCENE_EXCLUDE || action == SCENE_INCLUDE)
        draw_pairs(script, &step);
    for (size_t i = MODEL_SHAPES; (action < SCENE_FLUSH || action == SCENE_SET_SENSORS) && i-- > 0;)
        if (script->model.latest[i].is_present == (action != SCENE_ADD) && random_one_in(random, odds))
            change_model(script, &step, i);
    if (action == SCENE_FLUSH)
        scene_model_flush(&script->model);
    if (action == SCENE_UPDATE)
        scene_model_update(&script->model);
    if (action == SCENE_COPY)
        script->model = script->saved_model;
    return step;
}

vcn_status take_scene_step(vcn_scene *scene, const scene_step *step, const vcn_scene *saved,
                           vcn_error *error) {
    switch (step->action) {
    case SCENE_ADD:
        return vcn_scene_add(scene, step->ids, step->shapes, step->count, &step->options, error);
    case SCENE_MOVE:
        return vcn_scene_move(scene, step->ids, step->transforms, step->count, error);
    case SCENE_SET_SHAPES:
        return vcn_scene_set_shapes(scene, step->ids, step->shapes, step->count, error);
    case SCENE_SET_OPTIONS:
        return vcn_scene_set_body_options(scene, step->ids, step->count, &step->options, error);
    case SCENE_REMOVE:
        return vcn_scene_remove(scene, step->ids, step->count, error);
    case SCENE_SET_SENSORS:
        return vcn_scene_set_sensors(scene, step->ids, step->count, step->are_sensors, error);
    case SCENE_EXCLUDE:
        return vcn_scene_exclude_pairs(scene, step->pairs, step->count, error);
    case SCENE_INCLUDE:
        return vcn_scene_include_pairs(scene, step->pairs, step->count, error);
    case SCENE_FLUSH:
        return vcn_scene_flush(scene, error);
    case SCENE_UPDATE:
        return vcn_scene_update(scene, error);
    default:
        return vcn_scene_copy(scene, saved, error);
    }
}

scene_questions draw_script_questions(scene_script *script) {
    return draw_scene_questions(&script->model, &script->store, &script->layout, &script->random);
}
