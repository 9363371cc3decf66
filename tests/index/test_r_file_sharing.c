// Several handles, threads and processes on one file.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "support/index/r_tree_files.h"
#include "support/threads.h"

#if defined(_WIN32)
#include <process.h>
#else
#include <sys/wait.h>
#endif

enum { BATCH = 12, COMMITS = 25, WRITERS = 2, READERS = 3, FINAL_COUNT = WRITERS * COMMITS * BATCH };

static const vcn_rect UNIT = {{0, 0}, {1, 1}};

static vcn_r_tree *open_impatient(vcn_open_mode mode) {
    vcn_r_tree *tree = NULL;
    require_ok(try_open(tree_path, mode, (vcn_r_tree_options){.never_waits = true}, &tree, NULL));
    return tree;
}

#if defined(VCNI_WHOLE_FILE_LOCKS)
TEST(with_one_lock_for_the_file_readers_and_a_writer_exclude_each_other) {
    r_tree_model model = r_model_in_file(100, 1);
    r_tree_model other = r_model_create(open_impatient(VCN_OPEN_WRITE), NULL, RECTS_SCATTERED, 2);
    r_model_change(&model, CHANGE_ADD, 1);
    r_model_require_content(&model);
    require(vcn_r_tree_add(other.tree, NULL, &UNIT, 1, NULL) == VCN_ERROR_BUSY);
    require(vcn_r_reader_hold(other.reader, NULL) == VCN_ERROR_BUSY);
    require_ok(vcn_r_tree_commit(model.tree, NULL));

    require_ok(vcn_r_reader_hold(model.reader, NULL));
    require(stats_of(other.reader).entry_count == 101);
    require(vcn_r_tree_add(other.tree, NULL, &UNIT, 1, NULL) == VCN_ERROR_BUSY);
    require(vcn_r_tree_compact(other.tree, NULL) == VCN_ERROR_BUSY);
    vcn_r_reader_release(model.reader);
    require_ok(vcn_r_tree_compact(other.tree, NULL));
    r_model_destroy(&other);
    r_model_destroy(&model);
}
#else
// Some Windows file systems cannot replace a file that even an idle reader has open. The commit can then be
// repeated.
static void commit_beside(vcn_r_tree *tree, r_tree_model *idle) {
    vcn_status status = vcn_r_tree_commit(tree, NULL);
#if defined(_WIN32)
    if (status == VCN_ERROR_BUSY) {
        vcn_r_reader_destroy(idle->reader);
        require_ok(vcn_r_reader_create(idle->tree, NULL, &idle->reader, NULL));
        status = vcn_r_tree_commit(tree, NULL);
    }
#endif
    (void)idle;
    require_ok(status);
}

TEST(those_that_never_wait_are_told_that_the_file_is_busy) {
    r_tree_model model = r_model_in_file(100, 1);
    vcn_r_tree *second = open_impatient(VCN_OPEN_WRITE);
    vcn_r_tree *builder = open_impatient(VCN_OPEN_CREATE);
    r_model_change(&model, CHANGE_ADD, 1);
    require(vcn_r_tree_add(second, NULL, &UNIT, 1, NULL) == VCN_ERROR_BUSY);
    require(vcn_r_tree_add(builder, NULL, &UNIT, 1, NULL) == VCN_ERROR_BUSY);
    require_ok(vcn_r_tree_commit(model.tree, NULL));

    // A batch that fails keeps no lock.
    require(vcn_r_tree_remove(model.tree, NULL, &UNIT, 1, NULL) == VCN_ERROR_ID);
    vcn_r_tree *writers[] = {second, builder};
    for (size_t i = 0; i < 2; i++) {
        require_ok(vcn_r_reader_hold(model.reader, NULL));
        require_ok(vcn_r_tree_add(writers[i], NULL, &UNIT, 1, NULL));
        require(vcn_r_tree_commit(writers[i], NULL) == VCN_ERROR_BUSY);
        require(stats_of(model.reader).entry_count == 101 + i);
        vcn_r_reader_release(model.reader);
        commit_beside(writers[i], &model);
        vcn_r_tree_destroy(writers[i]);
    }
    // The builder's pages have the default size.
    require(vcn_r_reader_check(model.reader, NULL) == VCN_ERROR_FILE);
    r_model_destroy(&model);
}

TEST(a_new_build_replaces_the_tree_for_all_at_its_commit) {
    r_tree_model old = r_model_in_file(100, 1);
    r_tree_model new = r_model_create(open_tree(tree_path, VCN_OPEN_CREATE), NULL, RECTS_SCATTERED, 2);
    r_model_require_content(&new);
    r_model_change(&new, CHANGE_ADD, 300);
    r_model_require_content(&old);
    commit_beside(new.tree, &old);
    free_entries(&old.entries);
    old.entries = copy_entries(&new.entries);
    r_model_require_answers(&old);
    r_model_change(&old, CHANGE_REMOVE, 5);
    require_ok(vcn_r_tree_commit(old.tree, NULL));
    require(stats_of(new.reader).entry_count == 295);
    r_model_destroy(&old);
    r_model_destroy(&new);
}
#endif

TEST(a_build_without_a_commit_leaves_no_file) {
    unlink(tree_path);
    r_tree_model model = r_model_create(open_tree(tree_path, VCN_OPEN_CREATE), NULL, RECTS_SCATTERED, 1);
    r_model_change(&model, CHANGE_ADD, 300);
    r_model_destroy(&model);
    require(access(tree_path, F_OK) != 0);
}

// Each commit adds the ids 0 to BATCH - 1 in one column, in two calls.
static void add_columns(size_t writer) {
    vcn_r_tree *tree = open_tree(tree_path, VCN_OPEN_WRITE);
    for (size_t commit = 0; commit < COMMITS; commit++) {
        uint64_t ids[BATCH];
        vcn_rect rects[BATCH];
        double x = (double)(commit * WRITERS + writer);
        for (size_t i = 0; i < BATCH; i++) {
            ids[i] = i;
            rects[i] = (vcn_rect){{x, (double)i * 9}, {x, (double)i * 9}};
        }
        require_ok(vcn_r_tree_add(tree, ids, rects, 5, NULL));
        require_ok(vcn_r_tree_add(tree, ids + 5, rects + 5, BATCH - 5, NULL));
        require_ok(vcn_r_tree_commit(tree, NULL));
        if (commit % 4 == 0) {
            vcn_status status = vcn_r_tree_compact(tree, NULL);
#if defined(_WIN32)
            status = status == VCN_ERROR_BUSY ? VCN_OK : status; // Readers have the file open.
#endif
            require_ok(status);
        }
    }
    vcn_r_tree_destroy(tree);
}

static void watch_columns(const vcn_r_tree *tree) {
    vcn_r_reader *reader = NULL;
    require_ok(vcn_r_reader_create(tree, NULL, &reader, NULL));
    uint64_t ids[FINAL_COUNT];
    for (size_t count = 0, before = 0; count < FINAL_COUNT; before = count) {
        require_ok(vcn_r_reader_window(reader, &(vcn_rect){{0, 0}, {999, 999}}, VCN_RELATION_WITHIN, NULL,
                                       ids, FINAL_COUNT, &count, NULL));
        require(count % BATCH == 0 && count >= before);
        for (size_t i = 0; i < count; i++)
            require(ids[i] == i / (count / BATCH));
        if (count == before)
            vcni_system_files.sleep_a_millisecond();
    }
    require_ok(vcn_r_reader_check(reader, NULL));
    vcn_r_reader_destroy(reader);
}

static void write_or_watch(void *tree, size_t index) {
    if (index < READERS)
        watch_columns(tree);
    else
        add_columns(index - READERS);
}

TEST(threads_see_whole_commits_and_writers_lose_none) {
    r_tree_model model = r_model_in_file(0, 1);
    run_on_threads(READERS + WRITERS, write_or_watch, model.tree);
    r_model_destroy(&model);
}

enum { QUITTER = READERS + WRITERS };

static const char *program;
static const vcn_r_tree *inherited_tree;

static _Noreturn void play_role(size_t role) {
    vcn_r_tree *tree = NULL;
    if (role == QUITTER || !inherited_tree)
        require_ok(vcn_r_tree_open(tree_path, VCN_OPEN_WRITE, NULL, &tree, NULL));
    if (role == QUITTER)
        require_ok(vcn_r_tree_add(tree, NULL, &UNIT, 1, NULL));
    else
        write_or_watch(tree ? tree : (void *)inherited_tree, role);
    _exit(0);
}

static intptr_t start_process(size_t role) {
#if defined(_WIN32)
    char number[] = {(char)('0' + role), '\0'};
    char folder[64];
    (void)snprintf(folder, sizeof folder, "%.*s", (int)strcspn(tree_path, "/"), tree_path);
    intptr_t child = _spawnl(_P_NOWAIT, program, "child", folder, number, NULL);
#else
    pid_t child = fork();
    if (child == 0) {
        setenv("CMOCKA_TEST_ABORT", "1", 1); // A child that fails must not go on to the next test.
        alarm(60);
        play_role(role);
    }
#endif
    require(child != -1);
    return child;
}

static void require_success(intptr_t child) {
    int outcome;
#if defined(_WIN32)
    require(_cwait(&outcome, child, 0) == child && outcome == 0);
#else
    require(waitpid((pid_t)child, &outcome, 0) == child && outcome == 0);
#endif
}

TEST(processes_see_whole_commits_and_writers_lose_none) {
    r_tree_model model = r_model_in_file(0, 1);
    inherited_tree = model.tree;
    intptr_t children[READERS + WRITERS];
    for (size_t i = 0; i < COUNT_OF(children); i++)
        children[i] = start_process(i);
    for (size_t i = 0; i < COUNT_OF(children); i++)
        require_success(children[i]);
    inherited_tree = NULL;
    require(stats_of(model.reader).entry_count == FINAL_COUNT);
    r_model_destroy(&model);
}

TEST(a_process_that_ends_amid_its_changes_leaves_no_lock) {
    r_tree_model model = r_model_in_file(10, 1);
    require_success(start_process(QUITTER));
    r_model_change(&model, CHANGE_ADD, 5);
    require_ok(vcn_r_tree_commit(model.tree, NULL));
    require(sum_of_file(tree_path) == sum_of_entries(&model.entries));
    r_model_destroy(&model);
}

static void build_or_give_up(void *first, size_t index) {
    if (index == 0) {
        for (int i = 0; i < 20; i++)
            vcni_system_files.sleep_a_millisecond();
        vcn_r_tree_destroy(first);
        return;
    }
    vcn_r_tree *second = open_tree(tree_path, VCN_OPEN_CREATE);
    require_ok(vcn_r_tree_add(second, &(uint64_t){7}, &UNIT, 1, NULL));
    require_ok(vcn_r_tree_commit(second, NULL));
    vcn_r_tree_destroy(second);
}

// The second has the first one's draft open while that is deleted.
TEST(a_build_waits_for_one_that_gives_up) {
    unlink(tree_path);
    vcn_r_tree *first = open_tree(tree_path, VCN_OPEN_CREATE);
    require_ok(vcn_r_tree_add(first, NULL, &UNIT, 1, NULL));
    run_on_threads(2, build_or_give_up, first);
    require(sum_of_file(tree_path) ==
            sum_of_entries(&(entry_list){&(uint64_t){7}, &(vcn_rect){{0, 0}, {1, 1}}, 1}));
}

// The whole path is longer than the 260 characters to which Windows limits its plain form.
TEST(paths_are_utf_8_and_may_be_long) {
    char path[400];
    (void)snprintf(path, sizeof path, "%s-%0220d-\xc3\xa9\xe6\x9c\xa8\xf0\x9f\x8c\xb3", tree_path, 0);
    vcn_r_tree *tree = NULL;
    for (uint64_t id = 0; id < 2; id++) {
        require_ok(vcn_r_tree_open(path, VCN_OPEN_CREATE, NULL, &tree, NULL));
        require_ok(vcn_r_tree_add(tree, &id, &UNIT, 1, NULL));
        require_ok(vcn_r_tree_commit(tree, NULL));
        vcn_r_tree_destroy(tree);
        require(sum_of_file(path) == sum_of_entries(&(entry_list){&id, &(vcn_rect){{0, 0}, {1, 1}}, 1}));
    }
#if defined(_WIN32)
    wchar_t wide[400];
    (void)swprintf(wide, COUNT_OF(wide), L"%s-%0220d-\u00e9\u6728\U0001f333", tree_path, 0);
    require(_wunlink(wide) == 0);
#else
    require(unlink(path) == 0);
#endif
}

#if !defined(VCNI_WHOLE_FILE_LOCKS)
static void commit_or_read_twice(void *argument, size_t index) {
    r_tree_model *model = argument;
    if (index == 0) {
        vcn_r_tree *tree = open_tree(tree_path, VCN_OPEN_WRITE);
        require_ok(vcn_r_tree_add(tree, NULL, &UNIT, 1, NULL));
        require_ok(vcn_r_tree_commit(tree, NULL));
        vcn_r_tree_destroy(tree);
        return;
    }
    vcn_r_tree *impatient = NULL;
    vcn_r_tree_options options = {.never_waits = true};
    vcn_status status;
    while ((status = try_open(tree_path, VCN_OPEN_READ, options, &impatient, NULL)) == VCN_OK) {
        vcn_r_tree_destroy(impatient);
        vcni_system_files.sleep_a_millisecond();
    }
    require(status == VCN_ERROR_BUSY);
    require(sum_of_file(tree_path) == sum_of_entries(&model->entries));
    vcn_r_reader_release(model->reader);
}

TEST(a_thread_that_holds_one_reader_can_use_another_while_a_commit_waits) {
    r_tree_model model = r_model_in_file(10, 1);
    require_ok(vcn_r_reader_hold(model.reader, NULL));
    run_on_threads(2, commit_or_read_twice, &model);
    require(stats_of(model.reader).entry_count == 11);
    r_model_destroy(&model);
}
#endif

int main(int count, char **arguments) {
    program = arguments[0];
    if (count == 3) {
        join_file_tests(arguments[1]);
        play_role(strtoul(arguments[2], NULL, 10));
    }
    const struct CMUnitTest tests[] = {
#if defined(VCNI_WHOLE_FILE_LOCKS)
        cmocka_unit_test(with_one_lock_for_the_file_readers_and_a_writer_exclude_each_other),
#else
        cmocka_unit_test(those_that_never_wait_are_told_that_the_file_is_busy),
        cmocka_unit_test(a_new_build_replaces_the_tree_for_all_at_its_commit),
        cmocka_unit_test(a_thread_that_holds_one_reader_can_use_another_while_a_commit_waits),
#endif
        cmocka_unit_test(a_build_without_a_commit_leaves_no_file),
        cmocka_unit_test(threads_see_whole_commits_and_writers_lose_none),
        cmocka_unit_test(processes_see_whole_commits_and_writers_lose_none),
        cmocka_unit_test(a_process_that_ends_amid_its_changes_leaves_no_lock),
        cmocka_unit_test(a_build_waits_for_one_that_gives_up),
        cmocka_unit_test(paths_are_utf_8_and_may_be_long),
    };
    return RUN_FILE_TESTS(tests);
}
