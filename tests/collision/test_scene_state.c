// Saving, loading and hashing scenes, with their sensors, excluded pairs and manifolds.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/bvh/saved.h"
#include "support/collision/scene_sample.h"
#include "support/collision/scene_script.h"
#include "support/counting_allocator.h"
#include "support/manual_tasks.h"

enum { STEPS = 60 };

// The original only takes the steps. Its twin is replaced again and again by what it has saved.
typedef struct twins {
    scene_script script;
    vcn_scene *original, *twin, *saved;
    vcn_scene_options twin_options;
    counting_allocator *allocator;
} twins;

static bool are_same_manifolds(vcn_manifolds a, vcn_manifolds b) {
    return a.count == b.count && same_bytes(a.items, b.items, a.count * sizeof(vcn_manifold));
}

static void require_alike(twins *run) {
    require_scene_equals(run->original, &run->script.model);
    require_scene_equals(run->twin, &run->script.model);
    require(are_same_manifolds(vcn_scene_manifolds(run->original), vcn_scene_manifolds(run->twin)));
    vcn_pairs pairs = vcn_scene_pairs(run->original);
    for (size_t i = 0; i < pairs.count; i++)
        require(
            are_same_manifolds(vcn_scene_pair_manifolds(run->original, pairs.items[i].a, pairs.items[i].b),
                               vcn_scene_pair_manifolds(run->twin, pairs.items[i].a, pairs.items[i].b)));
    byte_array saved[2] = {save_scene(run->original, &run->script.store),
                           save_scene(run->twin, &run->script.store)};
    require(saved[0].size == saved[1].size && same_bytes(saved[0].bytes, saved[1].bytes, saved[0].size));
    free(saved[0].bytes);
    free(saved[1].bytes);
    require(vcn_scene_hash(run->original, NULL) == vcn_scene_hash(run->twin, NULL));
}

static void reload_twin(twins *run, bool fails_allocations) {
    vcn_geometry_names names = names_in(&run->script.store);
    size_t size;
    require(vcn_scene_save(run->twin, &names, NULL, 0, &size, NULL) == VCN_ERROR_BUFFER);
    size_t shift = random_below(&run->script.random, 8);
    unsigned char *block = allocate_array(size + shift, 1);
    size_t requests = run->allocator->request_count;
    require_ok(vcn_scene_save(run->twin, &names, block + shift, size, &size, NULL));
    require(run->allocator->request_count == requests);
    vcn_scene_destroy(run->twin);
    for (size_t granted = 0;; granted++) {
        if (fails_allocations)
            counting_allocator_refuse_after(run->allocator, granted);
        vcn_error error;
        vcn_status status =
            vcn_scene_load(block + shift, size, &names, &run->twin_options, &run->twin, &error);
        counting_allocator_refuse_none(run->allocator);
        if (status == VCN_OK)
            break;
        require_error(status, &error, VCN_ERROR_MEMORY, 0);
        require(!run->twin && run->allocator->live_bytes == 0);
    }
    free(block);
}

// Moves that are small enough for points to be carried along.
static scene_step draw_nudges(scene_script *script) {
    scene_step step = {.action = SCENE_MOVE};
    for (size_t i = 0; i < MODEL_SHAPES; i++) {
        model_shape *body = &script->model.latest[i];
        if (!body->is_present || random_one_in(&script->random, 2))
            continue;
        double reach = pow(10, random_between(&script->random, -6, -2));
        body->shape.transform.rows[i % 3][3] += (float)random_between(&script->random, -reach, reach);
        step.ids[step.count] = script->model.ids[i];
        step.transforms[step.count++] = body->shape.transform;
    }
    return step;
}

static void write_carried_values(vcn_scene *scene, size_t step) {
    vcn_manifolds manifolds = vcn_scene_manifolds(scene);
    for (size_t i = 0; i < manifolds.count; i++)
        for (uint32_t j = 0; j < manifolds.items[i].point_count; j++)
            manifolds.items[i].points[j].carried[step % 3] += (float)(step + i + j);
}

static void require_manifolds_but_for_sensors(twins *run, bool keeps_manifolds) {
    const scene_model *model = &run->script.model;
    for (size_t a = 0; a < MODEL_SHAPES; a++) {
        for (size_t b = a + 1; b < MODEL_SHAPES; b++) {
            const model_shape *first = &model->latest[a], *second = &model->latest[b];
            bool has_some =
                keeps_manifolds && model->is_paired[a][b] && !first->is_sensor && !second->is_sensor;
            require((vcn_scene_pair_manifolds(run->twin, model->ids[a], model->ids[b]).count > 0) ==
                    has_some);
        }
    }
}

static void play_step(twins *run, size_t number, bool keeps_manifolds) {
    rng *random = &run->script.random;
    scene_action action = number % 12 == 0  ? SCENE_ADD
                          : number % 4 == 3 ? SCENE_UPDATE
                                            : (scene_action)random_below(random, SCENE_FULL_ACTION_COUNT);
    bool nudges = number % 4 == 1 && !random_one_in(random, 4);
    action = nudges ? SCENE_MOVE : number % 8 == 2 ? SCENE_FLUSH : action;
    set_context(CONTEXT_STEP, "step %zu, action %d", number, (int)action);
    scene_step step = nudges ? draw_nudges(&run->script) : draw_scene_step(&run->script, action);
    uint64_t hash = vcn_scene_hash(run->original, NULL);
    require_ok(take_scene_step(run->original, &step, run->saved, NULL));
    require_ok(take_scene_step(run->twin, &step, run->saved, NULL));
    require(action != SCENE_FLUSH || vcn_scene_hash(run->original, NULL) == hash);
    if (action == SCENE_UPDATE) {
        require_manifolds_but_for_sensors(run, keeps_manifolds);
        write_carried_values(run->original, number);
        write_carried_values(run->twin, number);
    }
    if (random_one_in(random, 2))
        reload_twin(run, random_one_in(random, 10));
    require_alike(run);
    if (random_one_in(random, 10)) {
        scene_questions questions = draw_script_questions(&run->script);
        require_single_answers(run->twin, &questions);
    }
    if (random_one_in(random, 3)) {
        require_ok(vcn_scene_copy(run->saved, run->twin, NULL));
        run->script.saved_model = run->script.model;
    }
}

static void play_round(uint64_t seed) {
    scene_layout layout = {.placing = (transform_kind)(seed % TRANSFORM_KIND_COUNT)};
    twins run = {.script = start_scene_script(layout, seed), .allocator = counting_allocator_create()};
    manual_tasks *tasks = manual_tasks_create(3, BACKGROUND_ABSENT, seed);
    vcn_scene_options options = {.margin = run.script.model.margin, .keeps_manifolds = seed % 7 != 3};
    require_ok(vcn_scene_create(&options, &run.original, NULL));
    require_ok(vcn_scene_create(&options, &run.twin, NULL));
    require_ok(vcn_scene_create(&options, &run.saved, NULL));
    run.twin_options = (vcn_scene_options){.simd = (vcn_simd)(VCN_SIMD_SCALAR + seed / 3 % 3),
                                           .tasks = &tasks->interface,
                                           .allocator = &run.allocator->interface};
    for (size_t i = 0; i < STEPS; i++)
        play_step(&run, i, options.keeps_manifolds);
    vcn_scene_destroy(run.original);
    vcn_scene_destroy(run.twin);
    vcn_scene_destroy(run.saved);
    manual_tasks_destroy(tasks);
    counting_allocator_destroy(run.allocator);
    shape_store_free(&run.script.store);
}

TEST(a_loaded_scene_goes_on_as_the_original) {
    run_rounds(14, play_round);
}

static void require_carried(vcn_scene *scene, uint32_t id) {
    vcn_manifolds manifolds = vcn_scene_pair_manifolds(scene, SAMPLE_FLOOR, id);
    require(manifolds.count == 1 && fabsf(manifolds.items->normal[1] - 1) < 1e-5F);
    bool is_kept = false;
    for (uint32_t i = 0; i < manifolds.items->point_count; i++)
        is_kept |= manifolds.items->points[i].carried[0] == (float)id;
    require(is_kept);
}

TEST(a_file_of_format_1_still_loads) {
    shape_store store = make_sample_store();
    vcn_geometry_names names = names_in(&store);
    byte_array file = read_test_data("scene-format-1.bin");
    vcn_scene *scene;
    require_ok(vcn_scene_load(file.bytes, file.size, &names, NULL, &scene, NULL));
    byte_array again = save_scene(scene, &store);
    require(again.size == file.size && same_bytes(again.bytes, file.bytes, file.size));

    vcn_shape crate, rock;
    vcn_body_options options;
    require_ok(vcn_scene_get_body(scene, SAMPLE_CRATE, &crate, &options));
    require_ok(vcn_scene_get_body(scene, SAMPLE_ROCK, &rock, NULL));
    require(crate.kind == VCN_SHAPE_BOX && crate.transform.rows[0][3] == 0x3p-16F &&
            rock.hull == store.hulls[0]);
    require(options.layers == 6 && options.group == 9);
    require(vcn_scene_is_sensor(scene, SAMPLE_SENSOR) &&
            vcn_scene_is_excluded(scene, SAMPLE_CRATE, SAMPLE_BALL));
    require(vcn_scene_pairs(scene).count == 4 && vcn_scene_manifolds(scene).count == 1);
    require_carried(scene, SAMPLE_GONE);
    require_ok(vcn_scene_update(scene, NULL));
    require(vcn_scene_pairs(scene).count == 3 && vcn_scene_ended(scene).items->b == SAMPLE_GONE);
    require_carried(scene, SAMPLE_CRATE);
    require_carried(scene, SAMPLE_ROCK);
    vcn_scene_destroy(scene);
    free(again.bytes);
    free(file.bytes);
    shape_store_free(&store);
}

TEST(damaged_bytes_are_refused) {
    shape_store store = make_sample_store();
    vcn_geometry_names names = names_in(&store);
    vcn_scene *sample = make_sample_scene(&store), *scene;
    byte_array saved = save_scene(sample, &store);
    for (size_t at = 0; at < saved.size; at++) {
        require(vcn_scene_load(saved.bytes, at, &names, NULL, &scene, NULL) == VCN_ERROR_FORMAT && !scene);
        for (int bit = 0; bit < 8; bit += 7) {
            saved.bytes[at] ^= (unsigned char)(1 << bit);
            require(vcn_scene_load(saved.bytes, saved.size, &names, NULL, &scene, NULL) == VCN_ERROR_FORMAT);

            // With a sound checksum it is refused, or is some other scene that works.
            repair_checksum(saved);
            vcn_status status = vcn_scene_load(saved.bytes, saved.size, &names, NULL, &scene, NULL);
            require(status == VCN_OK ? vcn_scene_update(scene, NULL) == VCN_OK
                                     : status == VCN_ERROR_FORMAT || status == VCN_ERROR_ID);
            vcn_scene_destroy(scene);
            saved.bytes[at] ^= (unsigned char)(1 << bit);
            repair_checksum(saved);
        }
    }
    free(saved.bytes);
    vcn_scene_destroy(sample);
    shape_store_free(&store);
}

TEST(hulls_and_meshes_need_names) {
    shape_store store = make_sample_store(), without_hull = store;
    without_hull.hull_count = 0;
    vcn_geometry_names names = names_in(&without_hull);
    vcn_scene *sample = make_sample_scene(&store), *scene;
    byte_array saved = save_scene(sample, &store);
    vcn_error error;
    vcn_status status = vcn_scene_load(saved.bytes, saved.size, &names, NULL, &scene, &error);
    require(strstr(error.message, "Shape 5 has the hull named 0"));
    require_error(status, &error, VCN_ERROR_ID, 0);
    require_error(vcn_scene_load(saved.bytes, saved.size, NULL, NULL, &scene, &error), &error, VCN_ERROR_ID,
                  0);
    size_t size;
    status = vcn_scene_save(sample, &names, saved.bytes, saved.size, &size, &error);
    require(strstr(error.message, "The hull of shape 5"));
    require_error(status, &error, VCN_ERROR_ID, 0);
    require_error(vcn_scene_save(sample, NULL, saved.bytes, saved.size, &size, &error), &error, VCN_ERROR_ID,
                  0);
    names.reserved[2] = 1;
    require_error(vcn_scene_save(sample, &names, NULL, 0, &size, &error), &error, VCN_ERROR_ARGUMENT, 0);
    free(saved.bytes);
    vcn_scene_destroy(sample);
    shape_store_free(&store);
}

static void change_one_thing(vcn_scene *scene, int way) {
    vcn_shape ball;
    require_ok(vcn_scene_get_body(scene, SAMPLE_BALL, &ball, NULL));
    // The ball turns about, and its box stays the same.
    ball.transform.rows[0][0] = ball.transform.rows[1][1] = -1;
    if (way == 0)
        require_ok(vcn_scene_move(scene, &(uint32_t){SAMPLE_BALL}, &ball.transform, 1, NULL));
    else if (way == 1)
        require_ok(vcn_scene_set_sensors(scene, &(uint32_t){SAMPLE_BALL}, 1, true, NULL));
    else if (way == 2)
        require_ok(vcn_scene_exclude_pairs(scene, &(vcn_pair){SAMPLE_BALL, SAMPLE_ROCK}, 1, NULL));
    else
        vcn_scene_pair_manifolds(scene, SAMPLE_FLOOR, way == 3 ? SAMPLE_ROCK : SAMPLE_CRATE)
            .items->points->carried[2] = 1;
}

TEST(the_hash_covers_the_content_and_no_address) {
    shape_store stores[2] = {make_sample_store(), make_sample_store()};
    vcn_geometry_names names[2] = {names_in(&stores[0]), names_in(&stores[1])};
    vcn_scene *sample = make_sample_scene(&stores[0]);
    for (int way = 0; way < 5; way++) {
        vcn_scene *other = make_sample_scene(&stores[1]);
        require(vcn_scene_hash(other, NULL) == vcn_scene_hash(sample, NULL));
        require(vcn_scene_hash(other, &names[1]) == vcn_scene_hash(sample, &names[0]));
        change_one_thing(other, way);
        require(vcn_scene_hash(other, &names[1]) != vcn_scene_hash(sample, &names[0]));
        vcn_scene_destroy(other);
    }
    require(vcn_scene_hash(sample, NULL) != vcn_scene_hash(sample, &names[0]));
    vcn_scene_destroy(sample);
    shape_store_free(&stores[0]);
    shape_store_free(&stores[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_loaded_scene_goes_on_as_the_original),
                                       cmocka_unit_test(a_file_of_format_1_still_loads),
                                       cmocka_unit_test(damaged_bytes_are_refused),
                                       cmocka_unit_test(hulls_and_meshes_need_names),
                                       cmocka_unit_test(the_hash_covers_the_content_and_no_address)};
    return RUN_TESTS(tests);
}
