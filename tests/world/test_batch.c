// Batches of queries: the layout of their results, their limit, their threads and their memory.
#include <stdlib.h>

#include "batch/batch.h"
#include "support/world/actions.h"
#include "support/world/random_query.h"

static const float four_points[] = {0.5F, 0, 0, 9, 9, 9, 1, 0, 0, 2.5F, 0, 0};

/// Bodies 0, 1 and 2 in a row, each touching the next.
static trial *start_with_row(void) {
    trial *run = trial_create(&(trial_options){.world_count = 1});
    for (uint32_t id = 0; id < 3; id++)
        trial_add(run, id, cube_at((float)id, 0, 0), NULL);
    trial_update(run);
    return run;
}

static trial *start_with_scene(scene stage, uint64_t seed, size_t world_count) {
    trial *run = trial_create(&(trial_options){.seed = seed, .world_count = world_count});
    fill_scene(run, &stage);
    trial_update(run);
    return run;
}

static void require_results_of_four_points(const vcn_batch *batch) {
    const size_t offsets[] = {0, 1, 1, 3, 4};
    const uint32_t items[] = {0, 0, 1, 2};
    vcn_id_lists lists = vcn_batch_ids(batch);
    assert_int_equal(lists.query_count, 4);
    assert_memory_equal(lists.offsets, offsets, sizeof offsets);
    assert_memory_equal(lists.items, items, sizeof items);
    assert_int_equal(vcn_batch_hits(batch).query_count, 0);
}

TEST(results_are_offsets_into_one_array) {
    trial *run = start_with_row();
    vcn_batch *batch = NULL;
    require_ok(vcn_batch_create(NULL, &batch, NULL));
    assert_int_equal(vcn_batch_ids(batch).query_count + vcn_batch_hits(batch).query_count, 0);
    require_ok(vcn_world_overlap_point_batch(trial_world(run), four_points, 0, 4, NULL, 0, batch, NULL));
    trial_destroy(run);
    require_results_of_four_points(batch);
    vcn_batch_destroy(batch);
}

TEST(null_ids_count_from_zero) {
    const uint32_t items[] = {1, 0, 2, 1};
    trial *run = start_with_row();
    vcn_batch *batch = run->subjects[0]->batch;
    require_ok(vcn_world_overlap_body_batch(trial_world(run), NULL, 3, NULL, 0, batch, NULL));
    assert_int_equal(vcn_batch_ids(batch).offsets[3], COUNT_OF(items));
    assert_memory_equal(vcn_batch_ids(batch).items, items, sizeof items);
    trial_destroy(run);
}

TEST(an_empty_batch_replaces_the_results) {
    trial *run = start_with_row();
    vcn_batch *batch = run->subjects[0]->batch;
    require_ok(vcn_world_overlap_body_batch(trial_world(run), NULL, 3, NULL, 0, batch, NULL));
    require_ok(vcn_world_overlap_box_batch(trial_world(run), NULL, 0, NULL, 0, batch, NULL));
    assert_int_equal(vcn_batch_ids(batch).query_count, 0);
    trial_destroy(run);
}

TEST(max_hits_may_be_far_more_than_there_are) {
    const vcn_ball reaches[] = {{{0, 0, 0}, 9}, {{0, 0, 0}, 1}};
    trial *run = start_with_row();
    vcn_batch *batch = run->subjects[0]->batch;
    require_ok(vcn_world_nearest_batch(trial_world(run), reaches, 2, NULL, 0, SIZE_MAX, batch, NULL));
    assert_memory_equal(vcn_batch_hits(batch).offsets, ((size_t[]){0, 3, 5}), 3 * sizeof(size_t));
    trial_destroy(run);
}

TEST(a_batch_that_fails_keeps_the_last_results) {
    const vcn_ball reaches[] = {{{0, 0, 0}, 9}, {{0, 0, 0}, 1}};
    trial *run = start_with_row();
    const vcn_world *world = trial_world(run);
    vcn_batch *batch = NULL;
    vcn_error error = {0};
    require_ok(vcn_batch_create(&(vcn_batch_options){.max_results = 4}, &batch, NULL));
    require_ok(vcn_world_overlap_point_batch(world, four_points, 0, 4, NULL, 0, batch, NULL));

    assert_int_equal(vcn_world_overlap_ball_batch(world, reaches, 2, NULL, 0, batch, NULL), VCN_ERROR_LIMIT);
    require_results_of_four_points(batch);
    assert_int_equal(vcn_world_nearest_batch(world, reaches, 2, NULL, 0, 3, batch, NULL), VCN_ERROR_LIMIT);
    require_results_of_four_points(batch);
    require_error(vcn_world_overlap_body_batch(world, NULL, 4, NULL, 0, batch, &error), &error, VCN_ERROR_ID,
                  3);
    require_results_of_four_points(batch);

    require_ok(vcn_world_nearest_batch(world, reaches, 2, NULL, 0, 2, batch, NULL));
    vcn_batch_destroy(batch);
    trial_destroy(run);
}

static size_t find_too_many(const void *context, size_t index, void *results, size_t capacity) {
    (void)context, (void)index, (void)results, (void)capacity;
    return SIZE_MAX / 2 + 1;
}

TEST(more_results_than_addresses_are_out_of_memory) {
    vcn_batch *batch = NULL;
    require_ok(vcn_batch_create(&(vcn_batch_options){.max_results = SIZE_MAX}, &batch, NULL));
    vcni_batch_request request = {.count = 1, .kind = VCNI_RESULT_WIDE_ID, .answer = find_too_many};
    require(vcni_batch_run(batch, &request, NULL) == VCN_ERROR_MEMORY);
    vcn_batch_destroy(batch);
}

TEST(bad_options_are_refused) {
    const vcn_batch_options bad[] = {
        {.reserved[4] = 1}, {.tasks = &(vcn_tasks){0}}, {.allocator = &(vcn_allocator){0}}};
    vcn_error error = {0};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        vcn_batch *batch = NULL;
        require_error(vcn_batch_create(&bad[i], &batch, &error), &error, VCN_ERROR_ARGUMENT, 0);
        assert_null(batch);
    }
    require_error(vcn_batch_create(NULL, NULL, &error), &error, VCN_ERROR_ARGUMENT, 0);
    vcn_batch_destroy(NULL);
}

static void ask_long_batches(uint64_t seed) {
    trial *run = start_with_scene(varied_scene(seed, 60), 3 * seed, 3);
    compare_random_queries(run->subjects, run->world_count, &run->oracle, &run->random,
                           seed % 2 ? 700 : 9000);
    for (size_t i = 0; i < run->world_count; i++) {
        const manual_tasks *tasks = run->subjects[i]->manual;
        assert_true(!tasks || tasks->interface.thread_count == 1 || tasks->run_count > 0);
    }
    trial_destroy(run);
}

TEST(long_batches_use_the_tasks_and_give_what_single_queries_do) {
    run_rounds(2, ask_long_batches);
}

static query_batch random_batch(trial *run, query_kind kind, size_t count) {
    query *queries = allocate_array(count, sizeof *queries);
    for (size_t i = 0; i < count; i++)
        queries[i] = random_query(kind, &run->oracle.visible, &run->random);
    return (query_batch){queries, count, .max_hits = 20};
}

/// Of a sample of the queries, which share one filter or have none.
static void require_right_results(const trial *run, const vcn_batch *batch, const query_batch *questions) {
    for (size_t i = 0; i < questions->count; i += 1 + questions->count / 40) {
        answer expected =
            ask_model(&run->oracle, &questions->queries[i], questions->filters, i, questions->max_hits);
        answer actual = read_batch(batch, questions, i);
        require_same_answer(actual, expected);
        free(expected.items);
        free(actual.items);
    }
}

static bool has_parity_of_position(void *context, size_t position, uint32_t id) {
    (void)context;
    return id % 2 == position % 2;
}

static void ask_large_world(uint64_t seed) {
    scene stage = varied_scene(seed, 9000);
    trial *run = trial_create(&(trial_options){.seed = seed, .world_count = 1});
    const subject *tested = run->subjects[0];
    add_bodies(run, &stage, stage.body_count, &static_body);
    trial_flush(run);
    for (query_kind kind = 0; kind < QUERY_KIND_COUNT; kind++) {
        query_batch questions = random_batch(run, kind, 600);
        const vcn_filter filter = {.accept = has_parity_of_position};
        questions.filters = &filter;
        questions.filter_count = 1;
        counting_allocator_refuse_after(tested->batch_allocator, kind);
        if (ask_world_batch(tested->world, &questions, tested->batch, NULL) != VCN_OK)
            require_ok(ask_world_batch(tested->world, &questions, tested->batch, NULL));
        counting_allocator_refuse_none(tested->batch_allocator);
        require_right_results(run, tested->batch, &questions);
        free((void *)questions.queries);
    }
    trial_destroy(run);
}

// Here the library answers in an order of its own, which neither the results nor the callbacks may show.
TEST(a_long_batch_on_a_large_world_keeps_each_query_in_its_position) {
    run_rounds(LAYOUT_COUNT, ask_large_world);
}

TEST(a_batch_that_is_asked_again_and_again_stops_allocating) {
    trial *run = start_with_scene((scene){.body_count = 500}, 0, 3);
    for (query_kind kind = 0; kind < QUERY_KIND_COUNT; kind++) {
        query_batch questions = random_batch(run, kind, 1000);
        for (size_t i = 0; i < run->world_count; i++) {
            const subject *tested = run->subjects[i];
            size_t requests[4];
            for (size_t repeat = 0; repeat < COUNT_OF(requests); repeat++) {
                require_ok(ask_world_batch(tested->world, &questions, tested->batch, NULL));
                requests[repeat] = tested->batch_allocator->request_count;
            }
            assert_int_equal(requests[3], requests[1]);
        }
        free((void *)questions.queries);
    }
    trial_destroy(run);
}

/// Returns whether the request came at all.
static bool refuse_request(const trial *run, size_t granted, const query_batch *first,
                           const query_batch *second) {
    const vcn_world *world = trial_world(run);
    counting_allocator *allocator = counting_allocator_create();
    manual_tasks *tasks = manual_tasks_create(3, BACKGROUND_ABSENT, granted);
    vcn_batch *batch = NULL;
    require_ok(vcn_batch_create(&(vcn_batch_options){&tasks->interface, .allocator = &allocator->interface},
                                &batch, NULL));
    require_ok(ask_world_batch(world, first, batch, NULL));

    counting_allocator_refuse_after(allocator, granted);
    vcn_error error = {0};
    vcn_status status = ask_world_batch(world, second, batch, &error);
    bool was_refused = allocator->refusal_count > 0;
    if (status != VCN_OK) {
        require(was_refused);
        require_error(status, &error, VCN_ERROR_MEMORY, 0);
        require_right_results(run, batch, first);
        require_ok(ask_world_batch(world, second, batch, NULL));
    }
    require_right_results(run, batch, second);
    vcn_batch_destroy(batch);
    manual_tasks_destroy(tasks);
    counting_allocator_destroy(allocator);
    return was_refused;
}

TEST(each_allocation_may_fail_and_the_last_results_stay) {
    trial *run = start_with_scene((scene){.body_count = 100}, 0, 1);
    for (query_kind kind = 0; kind < QUERY_KIND_COUNT; kind++) {
        query_batch first = random_batch(run, kind % 2 ? QUERY_BOX : QUERY_RAY, 5);
        query_batch second = random_batch(run, kind, 600);
        size_t granted = 0;
        while (refuse_request(run, granted, &first, &second))
            granted++;
        assert_true(granted > 0);
        free((void *)first.queries);
        free((void *)second.queries);
    }
    trial_destroy(run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_are_offsets_into_one_array),
        cmocka_unit_test(null_ids_count_from_zero),
        cmocka_unit_test(an_empty_batch_replaces_the_results),
        cmocka_unit_test(max_hits_may_be_far_more_than_there_are),
        cmocka_unit_test(a_batch_that_fails_keeps_the_last_results),
        cmocka_unit_test(more_results_than_addresses_are_out_of_memory),
        cmocka_unit_test(bad_options_are_refused),
        cmocka_unit_test(long_batches_use_the_tasks_and_give_what_single_queries_do),
        cmocka_unit_test(a_long_batch_on_a_large_world_keeps_each_query_in_its_position),
        cmocka_unit_test(a_batch_that_is_asked_again_and_again_stops_allocating),
        cmocka_unit_test(each_allocation_may_fail_and_the_last_results_stay),
    };
    return RUN_TESTS(tests);
}
