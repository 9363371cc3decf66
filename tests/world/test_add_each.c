// Adding bodies with options of their own in one call.
#include <math.h>
#include <stdlib.h>

#include "support/world/actions.h"
#include "support/world/spelled.h"

enum { MOST_NEWCOMERS = 300 };

typedef struct newcomers {
    size_t count;
    uint32_t *ids;
    vcn_box *boxes;
    vcn_body_options *options;
} newcomers;

/// A world that is under way, with changes in its queue. Its spare has the same content.
static trial *start_with_newcomers(uint64_t seed, newcomers *batch) {
    scene stage = {.body_count = seed % 2 ? 400 : 40, .ids = seed / 2 % ID_STYLE_COUNT, .random = {seed}};
    trial *run = trial_create(
        &(trial_options){seed, 1, .settings = &(settings){.simd = varied_settings(0, seed).simd}});
    fill_scene(run, &stage);
    trial_update(run);
    // Dense newcomers take the ids of these.
    remove_bodies(run, &stage, 10);
    move_bodies(run, &stage, 10, MOTION_ERRATIC);
    continue_on_copy(run, CHANGE_COPY);

    batch->count = 20 + random_below(&stage.random, MOST_NEWCOMERS - 20);
    batch->ids = scene_new_ids(&stage, &run->oracle.given, batch->count);
    batch->boxes = scene_boxes(&stage, batch->count);
    batch->options = allocate_array(batch->count, sizeof *batch->options);
    for (size_t i = 0; i < batch->count; i++)
        batch->options[i] = random_body_options(&stage.random);
    return run;
}

static vcn_status add_to_spare(const trial *run, const newcomers *batch, vcn_error *error) {
    return vcn_world_add_each(run->subjects[0]->spare, batch->ids, batch->boxes, batch->count, batch->options,
                              error);
}

static void require_spare_alike(const trial *run) {
    require_sound(run->subjects[0]->spare);
    require_same_content(run->subjects[0]->spare, trial_world(run));
}

/// The spare has had the batch in one call.
static void finish_with_single_adds(trial *run, newcomers *batch) {
    for (size_t i = 0; i < batch->count; i++)
        trial_add(run, batch->ids[i], batch->boxes[i], &batch->options[i]);
    require_spare_alike(run);
    trial_update(run);
    require_ok(vcn_world_update(run->subjects[0]->spare, NULL));
    compare_lists(lists_of(run->subjects[0]->spare), &run->oracle);
    require_spare_alike(run);
    trial_destroy(run);
    free(batch->ids);
    free(batch->boxes);
    free(batch->options);
}

static void add_at_once(uint64_t seed) {
    newcomers batch;
    trial *run = start_with_newcomers(seed, &batch);
    require_ok(add_to_spare(run, &batch, NULL));
    finish_with_single_adds(run, &batch);
}

TEST(one_call_gives_the_same_as_single_adds) {
    run_rounds(8, add_at_once);
}

static void require_refused_at(const trial *run, const newcomers *batch, vcn_status expected, size_t index) {
    vcn_error error = {0};
    require_error(add_to_spare(run, batch, &error), &error, expected, index);
    require(add_to_spare(run, batch, NULL) == expected);
    require_spare_alike(run);
}

static void add_with_faults(uint64_t seed) {
    newcomers batch;
    trial *run = start_with_newcomers(seed, &batch);
    const size_t places[] = {0, 1, batch.count / 2, batch.count - 1};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        size_t at = places[i];
        uint32_t id = batch.ids[at];
        const uint32_t bad_ids[] = {VCN_NO_ID, run->oracle.given.items[3].id,
                                    at ? batch.ids[at / 2] : VCN_NO_ID};
        for (size_t bad = 0; bad < COUNT_OF(bad_ids); bad++) {
            batch.ids[at] = bad_ids[bad];
            require_refused_at(run, &batch, VCN_ERROR_ID, at);
        }
        batch.ids[at] = id;

        vcn_box box = batch.boxes[at];
        batch.boxes[at].max[1] = NAN;
        require_refused_at(run, &batch, VCN_ERROR_GEOMETRY, at);
        batch.boxes[at] = box;

        batch.options[at].reserved[2] = 1;
        require_refused_at(run, &batch, VCN_ERROR_ARGUMENT, at);
        batch.options[at].reserved[2] = 0;
    }
    require_ok(add_to_spare(run, &batch, NULL));
    finish_with_single_adds(run, &batch);
}

TEST(a_fault_names_its_item_and_changes_nothing) {
    run_rounds(8, add_with_faults);
}

static void add_without_memory(uint64_t seed) {
    // A failure keeps what it grew, so each try takes a new world.
    vcn_status status = VCN_ERROR_MEMORY;
    for (size_t granted = 0; status != VCN_OK; granted++) {
        newcomers batch;
        trial *run = start_with_newcomers(seed, &batch);
        vcn_error error = {0};
        counting_allocator_refuse_after(run->subjects[0]->allocator, granted);
        status = add_to_spare(run, &batch, &error);
        counting_allocator_refuse_none(run->subjects[0]->allocator);
        require(status != VCN_OK || granted > 1);
        if (status != VCN_OK) {
            require_error(status, &error, VCN_ERROR_MEMORY, 0);
            require_spare_alike(run);
            require_ok(add_to_spare(run, &batch, NULL));
        }
        finish_with_single_adds(run, &batch);
    }
}

TEST(running_out_of_memory_at_any_allocation_changes_nothing) {
    run_rounds(4, add_without_memory);
}

TEST(null_stands_for_counted_ids_and_default_options) {
    const vcn_box boxes[] = {cube_at(0, 0, 0), cube_at(1, 0, 0), cube_at(0, 1, 0)};
    const vcn_body_options options[] = {{.group = 5}, {.group = 5}, {0}};
    vcn_world *world;
    vcn_error error = {0};
    require_ok(vcn_world_create(NULL, &world, NULL));
    require_error(vcn_world_add_each(NULL, NULL, boxes, 3, options, &error), &error, VCN_ERROR_ARGUMENT, 0);
    require_error(vcn_world_add_each(world, NULL, NULL, 3, options, &error), &error, VCN_ERROR_ARGUMENT, 0);
    require_ok(vcn_world_add_each(world, NULL, NULL, 0, NULL, NULL));
    require_ok(vcn_world_add_each(world, NULL, boxes, 3, options, NULL));
    require_ok(vcn_world_add_each(world, (uint32_t[]){9}, boxes, 1, NULL, NULL));
    require_ok(vcn_world_update(world, NULL));
    expect_pairs(vcn_world_pairs(world), "0-2 0-9 1-2 1-9 2-9");
    vcn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_call_gives_the_same_as_single_adds),
        cmocka_unit_test(a_fault_names_its_item_and_changes_nothing),
        cmocka_unit_test(running_out_of_memory_at_any_allocation_changes_nothing),
        cmocka_unit_test(null_stands_for_counted_ids_and_default_options),
    };
    return RUN_TESTS(tests);
}
