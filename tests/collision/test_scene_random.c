// Random changes and queries to scenes against a plain model: on each instruction set, with threads, through
// copies, and with every allocation failing in turn.
#include "support/collision/scene_script.h"
#include "support/counting_allocator.h"
#include "support/test.h"
#include "support/threads.h"

enum { SCENE_COUNT = 3, STEPS = 40, FAILING_SCENE = 0 };

typedef struct trial {
    scene_script script;
    scene_questions questions;
    vcn_scene *scenes[SCENE_COUNT], *saved;
    counting_allocator *allocator; // Of the failing scene.
} trial;

// What a failed call did allocate stays, so the same refusal is tried again only every other time.
static void take_step_failing(trial *run, const scene_step *taken, const scene_model *before) {
    vcn_scene *scene = run->scenes[FAILING_SCENE];
    for (size_t attempt = 0;; attempt++) {
        counting_allocator_refuse_after(run->allocator, attempt < 200 ? attempt % 2 : attempt - 200);
        vcn_error error;
        vcn_status status = take_scene_step(scene, taken, run->saved, &error);
        counting_allocator_refuse_none(run->allocator);
        if (status == VCN_OK)
            return;
        require_error(status, &error, VCN_ERROR_MEMORY, 0);
        require_scene_equals(scene, before);
        if (attempt == 0)
            require_single_answers(scene, &run->questions);
    }
}

static void ask_on_thread(void *argument, size_t thread) {
    const trial *run = argument;
    require_ok(vcn_scene_flush(run->scenes[thread % 2], NULL));
    require_single_answers(run->scenes[thread % 2], &run->questions);
}

static void play_step(trial *run, scene_action chosen, vcn_batch *batch) {
    scene_model before = run->script.model;
    scene_step drawn = draw_scene_step(&run->script, chosen);
    take_step_failing(run, &drawn, &before);
    for (size_t i = FAILING_SCENE + 1; i < SCENE_COUNT; i++)
        require_ok(take_scene_step(run->scenes[i], &drawn, run->saved, NULL));
    bool is_applied = chosen >= SCENE_FLUSH && chosen <= SCENE_COPY;
    if (is_applied)
        run->questions = draw_script_questions(&run->script);
    for (size_t i = 0; i < SCENE_COUNT; i++)
        require_scene_equals(run->scenes[i], &run->script.model);
    for (size_t i = 0; is_applied && i < SCENE_COUNT; i++)
        require_single_answers(run->scenes[i], &run->questions);
    require_batch_answers(run->scenes[random_below(&run->script.random, SCENE_COUNT)], &run->questions,
                          batch);
    if (random_one_in(&run->script.random, 3)) {
        require_ok(vcn_scene_copy(run->saved, run->scenes[1], NULL));
        run->script.saved_model = run->script.model;
    }
}

static void play_round(uint64_t seed) {
    scene_layout layout = {.placing = (transform_kind)(seed % TRANSFORM_KIND_COUNT)};
    trial run = {.script = start_scene_script(layout, seed), .allocator = counting_allocator_create()};
    run.questions = draw_script_questions(&run.script);
    vcn_pool *pool;
    vcn_batch *batch;
    require_ok(vcn_pool_create(2, &pool, NULL));
    require_ok(vcn_batch_create(NULL, &batch, NULL));
    require_ok(vcn_scene_create(&(vcn_scene_options){.margin = run.script.model.margin}, &run.saved, NULL));
    for (size_t i = 0; i < SCENE_COUNT; i++) {
        vcn_scene_options options = {.margin = run.script.model.margin,
                                     .simd = (vcn_simd)(VCN_SIMD_SCALAR + (i + seed) % 3),
                                     .tasks = i == 1 ? vcn_pool_tasks(pool) : NULL,
                                     .allocator = i == FAILING_SCENE ? &run.allocator->interface : NULL};
        require_ok(vcn_scene_create(&options, &run.scenes[i], NULL));
    }
    for (size_t i = 0; i < STEPS; i++) {
        scene_action chosen = i % 8 == 0 ? SCENE_ADD
                              : i % 4 == 3
                                  ? SCENE_UPDATE
                                  : (scene_action)random_below(&run.script.random, SCENE_FULL_ACTION_COUNT);
        set_context(CONTEXT_STEP, "step %zu, action %d", i, (int)chosen);
        play_step(&run, chosen, batch);
    }
    run_on_threads(4, ask_on_thread, &run);
    for (size_t i = 0; i < SCENE_COUNT; i++)
        vcn_scene_destroy(run.scenes[i]);
    vcn_scene_destroy(run.saved);
    vcn_batch_destroy(batch);
    vcn_pool_destroy(pool);
    counting_allocator_destroy(run.allocator);
    shape_store_free(&run.script.store);
}

TEST(scenes_follow_the_model) {
    run_rounds(10, play_round);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(scenes_follow_the_model)};
    return RUN_TESTS(tests);
}
