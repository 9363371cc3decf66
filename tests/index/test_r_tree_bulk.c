// Large removals and moves, and compaction, in memory and in a file.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/index/r_tree_files.h"

static r_tree_model model_of(uint64_t seed, size_t count) {
    rect_style style = (rect_style)(seed / 2 % RECT_STYLE_COUNT);
    vcn_r_tree_options options = {.dimensions = 2 + scramble(seed, 0) % 2, .page_size = SMALL_PAGE};
    vcn_r_tree *tree = NULL;
    unlink(tree_path);
    require_ok(seed % 2 ? try_open(tree_path, VCN_OPEN_CREATE, options, &tree, NULL)
                        : vcn_r_tree_create(&options, &tree, NULL));
    r_tree_model model = r_model_create(tree, NULL, style, seed);
    model.id_mask = random_one_in(&model.random, 2) ? 7 : UINT64_MAX;
    r_model_change(&model, CHANGE_ADD, count);
    require_ok(vcn_r_tree_commit(tree, NULL));
    return model;
}

// Sorted in a file, and packed.
static const size_t COUNTS[] = {150, 700};

static void play_large_changes(uint64_t seed) {
    r_tree_model model = model_of(seed, 2000);
    for (size_t step = 0; step < 6; step++) {
        set_context(CONTEXT_STEP, "step %zu", step);
        r_model_change(&model, (r_change_kind)(step % 3), COUNTS[step % 2]);
        r_model_require_content(&model);
        r_model_require_answers(&model);
    }
    r_model_change(&model, CHANGE_REMOVE, model.entries.count);
    r_model_require_content(&model);
    r_model_destroy(&model);
}

TEST(large_changes_match_the_list) {
    run_rounds(2 * RECT_STYLE_COUNT, play_large_changes);
}

static void require_refusal(r_tree_model *model, r_change *change, size_t index) {
    vcn_error error;
    require_error(r_change_try(change, model->tree, &error), &error, VCN_ERROR_ID, index);
    r_model_end_change(model, change, false);
    r_model_require_content(model);
}

TEST(a_large_change_names_the_first_entry_that_is_missing_at_its_turn) {
    for (size_t i = 0; i < 2 * COUNT_OF(COUNTS); i++) {
        size_t count = COUNTS[i / 2];
        r_tree_model model = model_of(i % 2, 2000);
        r_change twice = r_model_draw_change(&model, CHANGE_REMOVE, count);
        twice.from.ids[90] = twice.from.ids[20];
        twice.from.rects[90] = twice.from.rects[20];
        twice.from.ids[120] += 8;
        require_refusal(&model, &twice, 90);

        r_change too_early = r_model_draw_change(&model, CHANGE_MOVE, count);
        too_early.from.ids[0] = too_early.from.ids[100];
        too_early.from.rects[0] = too_early.to[100];
        require_refusal(&model, &too_early, 0);
        r_model_destroy(&model);
    }
}

TEST(removing_more_entries_than_there_are_is_refused) {
    for (uint64_t seed = 0; seed < 2; seed++) {
        r_tree_model model = model_of(seed, 200);
        r_change change = r_model_draw_change(&model, CHANGE_REMOVE, 201);
        change.from.count++;
        require_refusal(&model, &change, 200);
        r_model_destroy(&model);
    }
}

static size_t size_of_file(void) {
    byte_array content = read_bytes(tree_path);
    free(content.bytes);
    return content.size;
}

TEST(no_large_change_writes_much_more_than_building_does) {
    enum { COUNT = 20000 };
    size_t usual_pages = writer_pages;
    writer_pages = 100;
    for (size_t count = COUNT / 5; count <= COUNT; count *= 5) {
        for (r_change_kind kind = CHANGE_ADD; kind <= CHANGE_REMOVE; kind++) {
            r_tree_model model = r_model_in_file(COUNT, 1);
            size_t built = size_of_file();
            the_disk.is_logging = true;
            r_model_change(&model, kind, count);
            require_ok(vcn_r_tree_commit(model.tree, NULL));
            size_t written = 0;
            for (size_t i = 0; i < the_disk.log_count; i++)
                written += the_disk.log[i].data.size;
            clear_disk_log();
            set_context(CONTEXT_STEP, "kind %d, count %zu: %zu bytes against %zu", (int)kind, count, written,
                        built);
            require(written < 3 * built);
            require(model.entries.count > 0 || size_of_file() == built);
            r_model_destroy(&model);
        }
    }
    writer_pages = usual_pages;
}

TEST(a_compacted_file_is_as_small_as_a_new_one_and_other_handles_follow) {
    for (size_t kept = 0; kept <= 1000; kept += 500) {
        r_tree_model model = r_model_in_file(kept, 1);
        size_t new_size = size_of_file();
        r_model_destroy(&model);
        model = r_model_in_file(3000, 2);
        r_model_change(&model, CHANGE_REMOVE, 3000 - kept);
        require_ok(vcn_r_tree_commit(model.tree, NULL));
        require(size_of_file() > 2 * new_size);
#if defined(IS_POSIX) // Elsewhere a file that a reader has open may not be replaceable.
        r_model_require_content(&model);
#endif
        vcn_r_tree *other = open_tree(tree_path, VCN_OPEN_WRITE);
        require_ok(vcn_r_tree_compact(other, NULL));
        vcn_r_tree_destroy(other);
        require(size_of_file() == new_size);
        r_model_require_content(&model);
        r_model_change(&model, CHANGE_ADD, 10);
        require_ok(vcn_r_tree_commit(model.tree, NULL));
        require(sum_of_file(tree_path) == sum_of_entries(&model.entries));
        r_model_destroy(&model);
    }
}

TEST(a_file_of_version_1_keeps_its_entries_when_compacted) {
    byte_array content = read_test_data("r-tree-format-1.bin");
    write_bytes(tree_path, content);
    free(content.bytes);
    uint64_t sum = sum_of_file(tree_path);
    vcn_r_tree *tree = NULL;
    require_ok(vcn_r_tree_open(tree_path, VCN_OPEN_WRITE, NULL, &tree, NULL));
    require_ok(vcn_r_tree_compact(tree, NULL));
    vcn_r_tree_destroy(tree);
    require(sum != 0 && sum_of_file(tree_path) == sum);
}

TEST(compacting_gives_memory_back) {
    r_tree_model model = model_of(0, 4000);
    r_model_change(&model, CHANGE_REMOVE, 900);
    size_t before = stats_of(model.reader).memory_bytes;
    require_ok(vcn_r_tree_compact(model.tree, NULL));
    require(stats_of(model.reader).memory_bytes < before * 9 / 10);
    r_model_require_content(&model);
    r_model_destroy(&model);
}

TEST(compacting_needs_a_writable_file_with_no_changes) {
    vcn_error error;
    require_error(vcn_r_tree_compact(NULL, &error), &error, VCN_ERROR_ARGUMENT, 0);
    r_tree_model model = r_model_in_file(100, 1);
    vcn_r_tree *other = open_tree(tree_path, VCN_OPEN_READ);
    require_error(vcn_r_tree_compact(other, &error), &error, VCN_ERROR_ARGUMENT, 0);
    vcn_r_tree_destroy(other);
    r_model_change(&model, CHANGE_ADD, 1);
    require_error(vcn_r_tree_compact(model.tree, &error), &error, VCN_ERROR_ARGUMENT, 0);
#if !defined(__wasi__)
    require_ok(try_open(tree_path, VCN_OPEN_WRITE, (vcn_r_tree_options){.never_waits = true}, &other, NULL));
    require_error(vcn_r_tree_compact(other, &error), &error, VCN_ERROR_BUSY, 0);
    vcn_r_tree_destroy(other);
#endif
    require_ok(vcn_r_tree_commit(model.tree, NULL));
    require(sum_of_file(tree_path) == sum_of_entries(&model.entries));
    r_model_destroy(&model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(large_changes_match_the_list),
        cmocka_unit_test(a_large_change_names_the_first_entry_that_is_missing_at_its_turn),
        cmocka_unit_test(removing_more_entries_than_there_are_is_refused),
        cmocka_unit_test(no_large_change_writes_much_more_than_building_does),
        cmocka_unit_test(a_compacted_file_is_as_small_as_a_new_one_and_other_handles_follow),
        cmocka_unit_test(a_file_of_version_1_keeps_its_entries_when_compacted),
        cmocka_unit_test(compacting_gives_memory_back),
        cmocka_unit_test(compacting_needs_a_writable_file_with_no_changes),
    };
    return RUN_FILE_TESTS(tests);
}
