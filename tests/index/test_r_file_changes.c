// An R-tree in a file against brute force, and what its queries and commits cost.
#include <stdlib.h>
#include <unistd.h>

#include "support/counting_allocator.h"
#include "support/index/r_tree_files.h"

static void fail_a_batch_at_its_end(r_tree_model *model) {
    r_change change = r_model_draw_change(model, CHANGE_MOVE, 1 + random_below(&model->random, 40));
    if (change.from.count) {
        change.from.ids[change.from.count - 1]++;
        require(r_change_try(&change, model->tree, NULL) == VCN_ERROR_ID);
    }
    r_model_end_change(model, &change, false);
}

static void play_random_changes(uint64_t seed) {
    vcn_r_tree_options options = {.dimensions = 2 + seed % 2,
                                  .page_size = (size_t)SMALL_PAGE << (seed % 3 * 2)};
    options.page_size = seed % 4 ? SMALL_PAGE : options.page_size;
    vcn_r_tree *tree = NULL;
    unlink(tree_path);
    require_ok(try_open(tree_path, VCN_OPEN_CREATE, options, &tree, NULL));
    vcn_r_reader_options reader_options = {.cache_bytes = seed % 3 ? 1 : 0};
    r_tree_model model = r_model_create(tree, &reader_options, RECTS_SCATTERED, seed);
    entry_list committed = {0};
    for (int step = 0; step < 50; step++) {
        set_context(CONTEXT_STEP, "step %d", step);
        size_t choice = random_below(&model.random, 8);
        if (choice < 4) {
            size_t count = 1 + random_below(&model.random, random_one_in(&model.random, 4) ? 600 : 10);
            r_model_change(&model, (r_change_kind)(choice % 3), count);
        } else if (choice == 4) {
            fail_a_batch_at_its_end(&model);
        } else if (choice == 5) {
            require_ok(vcn_r_tree_rollback(tree, NULL));
            free_entries(&model.entries);
            model.entries = copy_entries(&committed);
        } else {
            require_ok(vcn_r_tree_commit(tree, NULL));
            free_entries(&committed);
            committed = copy_entries(&model.entries);
            if (random_one_in(&model.random, 3))
                require_ok(r_model_compact(&model));
        }
        r_model_require_answers(&model);
        r_model_require_content(&model);
        if (committed.count)
            require(sum_of_file(tree_path) == sum_of_entries(&committed));
    }
    free_entries(&committed);
    r_model_destroy(&model);
}

TEST(random_changes_commits_and_rollbacks_match_brute_force) {
    run_rounds(8, play_random_changes);
}

// Returns the bytes that the commit and its change wrote.
static size_t move_and_commit(r_tree_model *model, size_t count) {
    the_disk.is_logging = true;
    r_model_change(model, CHANGE_MOVE, count);
    require_ok(vcn_r_tree_commit(model->tree, NULL));
    size_t bytes = 0;
    for (size_t i = 0; i < the_disk.log_count; i++)
        bytes += the_disk.log[i].data.size;
    clear_disk_log();
    return bytes;
}

TEST(steady_churn_reuses_pages) {
    r_tree_model model = r_model_in_file(1500, 1);
    for (int i = 0; i < 200; i++) {
        move_and_commit(&model, 20);
        vcn_r_tree_stats stats = stats_of(model.reader);
        require(stats.free_page_count < 120 && stats.page_count < 450);
    }
    r_model_require_content(&model);
    r_model_destroy(&model);
}

TEST(small_windows_and_commits_touch_few_pages_of_a_large_file) {
    r_tree_model model = r_model_in_file(100, 2);
    r_model_change(&model, CHANGE_ADD, 180000); // The page table grows from one level to three.
    require(stats_of(model.reader).memory_bytes < 180000 * 10);
    require_ok(vcn_r_tree_commit(model.tree, NULL));
    vcn_r_tree_stats before = stats_of(model.reader);
    require(before.page_count > 122 * 122);
    const vcn_rect window = {{-100, -100}, {-99, -99}};
    uint64_t ids[100];
    size_t count;
    uint64_t pages_read[2];
    for (int i = 0; i < 2; i++) {
        require_ok(vcn_r_reader_window(model.reader, &window, VCN_RELATION_INTERSECTS, NULL, ids, 100, &count,
                                       NULL));
        pages_read[i] = stats_of(model.reader).pages_read - before.pages_read;
    }
    require(count > 0 && pages_read[0] > 0 && pages_read[0] < 30 && pages_read[1] == pages_read[0]);
    require(move_and_commit(&model, 1) < 50 * SMALL_PAGE);
    r_model_require_content(&model);
    r_model_destroy(&model);
}

TEST(a_reader_keeps_within_its_cache) {
    r_tree_model model = r_model_in_file(5000, 3);
    counting_allocator *allocator = counting_allocator_create();
    vcn_r_reader *reader = NULL;
    require_ok(vcn_r_reader_create(
        model.tree, &(vcn_r_reader_options){.cache_bytes = 20000, .allocator = &allocator->interface},
        &reader, NULL));
    uint64_t sum;
    require_ok(try_sum(reader, &sum, NULL));
    require(sum == sum_of_entries(&model.entries) && allocator->live_bytes < 40000);
    vcn_r_reader_destroy(reader);
    counting_allocator_destroy(allocator);
    r_model_destroy(&model);
}

// The allocator refuses once, so the call must work the second time.
#define REQUIRE_OK_AT_LAST(call)                                                                             \
    for (int tries = 0, status; (status = (int)(call)) != VCN_OK; tries++)                                   \
    require(status == VCN_ERROR_MEMORY && tries == 0)

static void change_with_retry(r_tree_model *model, r_change_kind kind, size_t count) {
    r_change change = r_model_draw_change(model, kind, count);
    REQUIRE_OK_AT_LAST(r_change_try(&change, model->tree, NULL));
    r_model_end_change(model, &change, true);
}

TEST(each_allocation_may_fail) {
    bool was_refused = true;
    for (size_t granted = 0; was_refused; granted++) {
        set_context(CONTEXT_STEP, "refusal after %zu", granted);
        counting_allocator *allocator = counting_allocator_create();
        counting_allocator_refuse_after(allocator, granted);
        vcn_r_tree_options options = {.page_size = SMALL_PAGE, .allocator = &allocator->interface};
        r_tree_model model = {.dimensions = 2, .id_mask = UINT64_MAX};
        unlink(tree_path);
        REQUIRE_OK_AT_LAST(try_open(tree_path, VCN_OPEN_CREATE, options, &model.tree, NULL));
        REQUIRE_OK_AT_LAST(vcn_r_reader_create(
            model.tree, &(vcn_r_reader_options){.allocator = options.allocator}, &model.reader, NULL));
        change_with_retry(&model, CHANGE_ADD, 150);
        REQUIRE_OK_AT_LAST(vcn_r_tree_commit(model.tree, NULL));
        change_with_retry(&model, CHANGE_MOVE, 3);
        change_with_retry(&model, CHANGE_REMOVE, 40);
        REQUIRE_OK_AT_LAST(vcn_r_tree_commit(model.tree, NULL));
        change_with_retry(&model, CHANGE_MOVE, 130);
        REQUIRE_OK_AT_LAST(vcn_r_tree_commit(model.tree, NULL));
        REQUIRE_OK_AT_LAST(vcn_r_tree_compact(model.tree, NULL));
        REQUIRE_OK_AT_LAST(vcn_r_reader_check(model.reader, NULL));
        require(sum_of_file(tree_path) == sum_of_entries(&model.entries));
        r_model_destroy(&model);
        was_refused = allocator->refusal_count > 0;
        counting_allocator_destroy(allocator);
    }
}

TEST(each_allocation_of_a_large_commit_may_fail) {
    bool was_refused = true;
    for (size_t granted = 0; was_refused; granted++) {
        counting_allocator *allocator = counting_allocator_create();
        vcn_r_tree_options options = {.page_size = SMALL_PAGE, .allocator = &allocator->interface};
        vcn_r_tree *tree;
        unlink(tree_path);
        require_ok(try_open(tree_path, VCN_OPEN_CREATE, options, &tree, NULL));
        r_tree_model model = r_model_create(tree, NULL, RECTS_SCATTERED, 0);
        r_model_change(&model, CHANGE_ADD, 2000);
        counting_allocator_refuse_after(allocator, granted);
        REQUIRE_OK_AT_LAST(vcn_r_tree_commit(tree, NULL));
        require(sum_of_file(tree_path) == sum_of_entries(&model.entries));
        r_model_destroy(&model);
        was_refused = allocator->refusal_count > 0;
        counting_allocator_destroy(allocator);
    }
}

typedef enum reading {
    READ_WINDOW,
    READ_NEAREST,
    READ_ONWARDS,
    READ_STATS,
    READ_BATCH,
    READING_COUNT
} reading;

// Each way finds all entries.
static vcn_status count_entries(vcn_r_reader *reader, reading way, vcn_batch *batch, size_t *count) {
    static const vcn_rect all = {{-1000, -1000}, {1000, 1000}};
    static vcn_neighbor neighbors[500];
    static uint64_t ids[500];
    if (way == READ_WINDOW)
        return vcn_r_reader_window(reader, &all, VCN_RELATION_WITHIN, NULL, ids, COUNT_OF(ids), count, NULL);
    if (way == READ_NEAREST)
        return vcn_r_reader_nearest(reader, all.min, 1e6, NULL, neighbors, COUNT_OF(neighbors), count, NULL);
    vcn_status status;
    if (way == READ_STATS) {
        vcn_r_tree_stats stats = {0};
        status = vcn_r_reader_get_stats(reader, &stats, NULL);
        *count = (size_t)stats.entry_count;
    } else if (way == READ_BATCH) {
        status = vcn_r_reader_window_batch(reader, &all, 1, VCN_RELATION_WITHIN, NULL, 0, batch, NULL);
        *count = status == VCN_OK ? vcn_batch_wide_ids(batch).offsets[1] : 0;
    } else {
        status = vcn_r_reader_start(reader, all.min, 1e6, NULL, NULL);
        *count = 0;
        for (bool is_found = true; status == VCN_OK && is_found; *count += is_found)
            status = vcn_r_reader_next(reader, neighbors, &is_found, NULL);
    }
    return status;
}

TEST(each_allocation_of_opening_a_file_and_of_its_first_query_may_fail) {
    r_tree_model model = r_model_in_file(400, 0);
    vcn_batch *batch;
    require_ok(vcn_batch_create(NULL, &batch, NULL));
    for (reading way = 0; way < READING_COUNT; way++) {
        bool was_refused = true;
        for (size_t granted = 0; was_refused; granted++) {
            set_context(CONTEXT_STEP, "way %d, refusal after %zu", (int)way, granted);
            counting_allocator *allocator = counting_allocator_create();
            const vcn_allocator *interface = &allocator->interface;
            counting_allocator_refuse_after(allocator, granted);
            vcn_r_tree *tree;
            vcn_r_reader *reader;
            size_t count;
            REQUIRE_OK_AT_LAST(vcn_r_tree_open(tree_path, VCN_OPEN_READ,
                                               &(vcn_r_tree_options){.allocator = interface}, &tree, NULL));
            REQUIRE_OK_AT_LAST(
                vcn_r_reader_create(tree, &(vcn_r_reader_options){.allocator = interface}, &reader, NULL));
            REQUIRE_OK_AT_LAST(count_entries(reader, way, batch, &count));
            require(count == model.entries.count);
            vcn_r_reader_destroy(reader);
            vcn_r_tree_destroy(tree);
            was_refused = allocator->refusal_count > 0;
            counting_allocator_destroy(allocator);
        }
    }
    vcn_batch_destroy(batch);
    r_model_destroy(&model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_changes_commits_and_rollbacks_match_brute_force),
        cmocka_unit_test(steady_churn_reuses_pages),
        cmocka_unit_test(small_windows_and_commits_touch_few_pages_of_a_large_file),
        cmocka_unit_test(a_reader_keeps_within_its_cache),
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(each_allocation_of_a_large_commit_may_fail),
        cmocka_unit_test(each_allocation_of_opening_a_file_and_of_its_first_query_may_fail),
    };
    return RUN_FILE_TESTS(tests);
}
