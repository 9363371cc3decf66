// A commit is whole or absent when a write fails, the power goes, or the writer is killed.
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "support/index/r_tree_files.h"

static uint64_t visible_sum(void) {
    uint64_t sum;
    require_ok(try_sum_of_file(tree_path, false, &sum, NULL));
    return sum;
}

// Returns whether the disk had failed, and makes it sound.
static bool mend_disk(void) {
    bool has_failed = the_disk.failure_count > 0;
    the_disk.calls_to_failure = 0;
    return has_failed;
}

static size_t unsynced_count;

// Acts on the status alone, as a caller must. Returns whether the changes are in.
static bool commit_on_failing_disk(vcn_r_tree *tree, uint64_t old_sum, uint64_t new_sum) {
    vcn_error error;
    vcn_status status = vcn_r_tree_commit(tree, &error);
    require(status == VCN_OK || strstr(error.message, tree_path));
    require(visible_sum() == (status == VCN_ERROR_FILE ? old_sum : new_sum));
    if (status == VCN_ERROR_UNSYNCED) {
        unsynced_count++;
        require(strstr(error.message, "The change is in"));
        if (the_disk.further_failures > 100)
            require(vcn_r_tree_commit(tree, NULL) == VCN_ERROR_UNSYNCED && visible_sum() == new_sum);
        mend_disk();
        the_disk.is_logging = true;
        require_ok(vcn_r_tree_commit(tree, NULL));
        require(the_disk.log_count > 0 && the_disk.log[the_disk.log_count - 1].action == DISK_SYNC_FOLDER);
    }
    mend_disk();
    if (status != VCN_ERROR_FILE || vcn_r_tree_commit(tree, &error) == VCN_OK)
        return true;
    require(strstr(error.message, "roll back"));
    require_ok(vcn_r_tree_rollback(tree, NULL));
    require(visible_sum() == old_sum);
    return false;
}

// Returns whether the disk failed.
static bool change_on_failing_disk(vcn_open_mode mode, test_disk disk) {
    r_tree_model model = r_model_in_file(200, 1);
    uint64_t old_sum = sum_of_entries(&model.entries);
    if (mode == VCN_OPEN_CREATE) {
        r_model_destroy(&model);
        model = r_model_create(open_tree(tree_path, mode), NULL, RECTS_SCATTERED, 2);
    }
    r_model_change(&model, CHANGE_ADD, 5);
    r_change change = r_model_draw_change(&model, mode == VCN_OPEN_CREATE ? CHANGE_ADD : CHANGE_MOVE,
                                          mode == VCN_OPEN_CREATE ? 300 : 15);
    uint64_t new_sum = sum_of_entries(&change.outcome);
    the_disk = disk;
    vcn_error error;
    if (r_change_try(&change, model.tree, &error) != VCN_OK) {
        require(error.status == VCN_ERROR_FILE && strstr(error.message, tree_path) && mend_disk());
        r_model_require_content(&model);
        require_ok(r_change_try(&change, model.tree, NULL));
    }
    r_model_end_change(&model, &change, true);
    if (!commit_on_failing_disk(model.tree, old_sum, new_sum))
        new_sum = mode == VCN_OPEN_CREATE ? 0 : old_sum;
    r_change next = r_model_draw_change(&model, CHANGE_ADD, 3);
    require_ok(r_change_try(&next, model.tree, NULL));
    require_ok(vcn_r_tree_commit(model.tree, NULL));
    require(sum_of_file(tree_path) == new_sum + sum_of_entries(&next.from));
    r_model_end_change(&model, &next, false);
    bool has_failed = mend_disk();
    clear_disk_log();
    r_model_destroy(&model);
    return has_failed;
}

TEST(the_status_of_a_commit_tells_whether_it_is_in_whichever_writes_and_syncs_fail) {
    const test_disk disks[] = {{0},
                               {.further_failures = 1},
                               {.further_failures = SIZE_MAX},
                               {.tears_nothing = true},
                               {.further_failures = SIZE_MAX, .tears_nothing = true}};
    for (size_t i = 0; i < COUNT_OF(disks); i++) {
        for (vcn_open_mode mode = VCN_OPEN_WRITE; mode <= VCN_OPEN_CREATE; mode++) {
            test_disk disk = disks[i];
            unsynced_count = 0;
            do
                set_context(CONTEXT_STEP, "disk %zu, mode %d, call %zu", i, (int)mode,
                            ++disk.calls_to_failure);
            while (change_on_failing_disk(mode, disk));
            require(disk.calls_to_failure > 8);
            // In place, a single failure is made good at once.
            require((unsynced_count > 0) == (mode == VCN_OPEN_CREATE || disk.further_failures > 0));
        }
    }
}

TEST(a_compaction_keeps_all_entries_whichever_write_or_sync_fails) {
    size_t call = 0;
    for (bool has_failed = true; has_failed;) {
        set_context(CONTEXT_STEP, "call %zu", ++call);
        r_tree_model model = r_model_in_file(600, 1);
        r_model_change(&model, CHANGE_REMOVE, 100);
        require_ok(vcn_r_tree_commit(model.tree, NULL));
        the_disk = (test_disk){.calls_to_failure = call, .further_failures = SIZE_MAX};
        vcn_status status = vcn_r_tree_compact(model.tree, NULL);
        has_failed = mend_disk();
        clear_disk_log();
        require((status != VCN_OK) == has_failed);
        require((stats_of(model.reader).free_page_count > 0) == (status == VCN_ERROR_FILE));
        r_model_require_content(&model);
        r_model_change(&model, CHANGE_ADD, 3);
        require_ok(vcn_r_tree_commit(model.tree, NULL));
        require(sum_of_file(tree_path) == sum_of_entries(&model.entries));
        r_model_destroy(&model);
    }
    require(call > 8);
}

static void resize_image(byte_array *image, size_t size) {
    image->bytes = resize_array(image->bytes, size, 1);
    if (size > image->size)
        memset(image->bytes + image->size, 0, size - image->size);
    image->size = size;
}

// With `tearing`, only the start or the end of a write arrives.
static void replay(byte_array *image, const disk_event *event, rng *tearing) {
    size_t size = event->data.size;
    if (event->action == DISK_RESIZE || event->offset + size > image->size)
        resize_image(image, event->offset + size);
    size_t cut = tearing ? random_below(tearing, size) : size;
    size_t first = tearing && random_one_in(tearing, 2) ? cut : 0;
    memcpy(image->bytes + event->offset + first, event->data.bytes + first, (first ? size : cut) - first);
}

// The file if the power goes during the last of `count` events. Those since the last sync come in any order,
// and each may be lost or torn.
static byte_array after_power_loss(byte_array before, size_t count, rng *random) {
    byte_array image = {allocate_array(before.size, 1), before.size};
    memcpy(image.bytes, before.bytes, before.size);
    size_t synced = count;
    while (synced > 0 && the_disk.log[synced - 1].action != DISK_SYNC)
        synced--;
    for (size_t i = 0; i < synced; i++)
        replay(&image, &the_disk.log[i], NULL);
    uint32_t *order = random_order(random, count - synced);
    for (size_t i = 0; i < count - synced; i++) {
        bool is_torn = synced + order[i] == count - 1 ? !random_one_in(random, 4) : random_one_in(random, 4);
        if (!random_one_in(random, 4))
            replay(&image, &the_disk.log[synced + order[i]], is_torn ? random : NULL);
    }
    free(order);
    return image;
}

// Each commit starts from what a crash near the end of the one before has left.
static void play_power_losses(uint64_t seed) {
    r_tree_model model = r_model_in_file(150, seed);
    for (int commit = 0; commit < 6; commit++) {
        byte_array before = read_bytes(tree_path);
        uint64_t old_sum = sum_of_entries(&model.entries);
        r_change change = r_model_draw_change(&model, (r_change_kind)(commit % 3), 25);
        uint64_t new_sum = sum_of_entries(&change.outcome);
        the_disk.is_logging = true;
        require_ok(r_change_try(&change, model.tree, NULL));
        require_ok(vcn_r_tree_commit(model.tree, NULL));
        size_t last = the_disk.log_count;
        size_t chosen = last - random_below(&model.random, 5);
        bool was_made = false;
        for (size_t count = 1; count <= last; count++) {
            set_context(CONTEXT_STEP, "commit %d, event %zu of %zu", commit, count, last);
            byte_array image = after_power_loss(before, count, &model.random);
            const char *path = count == chosen ? tree_path : other_path;
            write_bytes(path, image);
            free(image.bytes);
            uint64_t sum;
            require_ok(try_sum_of_file(path, count == last, &sum, NULL));
            require(sum == new_sum || (sum == old_sum && count < last));
            was_made |= count == chosen && sum == new_sum;
        }
        clear_disk_log();
        free(before.bytes);
        r_model_end_change(&model, &change, was_made);
    }
    r_model_destroy(&model);
}

TEST(lost_torn_and_reordered_writes_leave_one_commit) {
    run_rounds(8, play_power_losses);
}

TEST(a_new_file_is_synced_before_it_gets_its_name_and_its_folder_after) {
    the_disk.is_logging = true;
    r_tree_model model = r_model_in_file(1000, 1);
    const disk_event *end = the_disk.log + the_disk.log_count;
    require(end[-3].action == DISK_SYNC && end[-2].action == DISK_RENAME &&
            end[-1].action == DISK_SYNC_FOLDER);
    require(the_disk.log_count < stats_of(model.reader).page_count / 4);
    clear_disk_log();
    r_model_destroy(&model);
}

#if defined(IS_POSIX)
#include <signal.h>
#include <sys/wait.h>

// Before each commit it tells the sum that the file will have.
static _Noreturn void write_until_killed(int pipe_end, uint64_t seed) {
    for (;; seed++) {
        r_tree_model model =
            r_model_create(open_tree(tree_path, VCN_OPEN_CREATE), NULL, RECTS_SCATTERED, seed);
        for (int commit = 0; commit < 6; commit++) {
            r_model_change(&model, (r_change_kind)(commit % 3), commit ? 20 : 300);
            uint64_t sum = sum_of_entries(&model.entries);
            if (write(pipe_end, &sum, sizeof sum) != sizeof sum ||
                vcn_r_tree_commit(model.tree, NULL) != VCN_OK ||
                (commit % 2 && vcn_r_tree_compact(model.tree, NULL) != VCN_OK))
                _exit(1);
        }
        r_model_destroy(&model);
    }
}

static void play_kill(uint64_t seed) {
    r_tree_model model = r_model_in_file(100, seed);
    uint64_t sums[2] = {sum_of_entries(&model.entries)};
    int ends[2];
    require(pipe(ends) == 0);
    pid_t writer = fork();
    require(writer >= 0);
    if (writer == 0) {
        close(ends[0]);
        write_until_killed(ends[1], seed + 1);
    }
    close(ends[1]);
    require(read(ends[0], &sums[1], sizeof *sums) == sizeof *sums);
    nanosleep(&(struct timespec){.tv_nsec = (long)random_below(&model.random, 3000000)}, NULL);
    int outcome;
    require(kill(writer, SIGKILL) == 0 && waitpid(writer, &outcome, 0) == writer && WIFSIGNALED(outcome));
    for (uint64_t sum; read(ends[0], &sum, sizeof sum) == sizeof sum; sums[1] = sum)
        sums[0] = sums[1];
    close(ends[0]);
    uint64_t sum = sum_of_file(tree_path);
    require(sum == sums[0] || sum == sums[1]);
    r_change change = r_model_draw_change(&model, CHANGE_ADD, 10);
    require_ok(r_change_try(&change, model.tree, NULL));
    require_ok(vcn_r_tree_commit(model.tree, NULL));
    require(sum_of_file(tree_path) == sum + sum_of_entries(&change.from));
    r_model_end_change(&model, &change, false);
    r_model_destroy(&model);

    model = r_model_in_file(10, seed); // Takes over a draft that was left.
    require(sum_of_file(tree_path) == sum_of_entries(&model.entries));
    r_model_destroy(&model);
}

TEST(a_killed_writer_leaves_one_commit) {
    run_rounds(25, play_kill);
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_status_of_a_commit_tells_whether_it_is_in_whichever_writes_and_syncs_fail),
        cmocka_unit_test(a_compaction_keeps_all_entries_whichever_write_or_sync_fails),
        cmocka_unit_test(lost_torn_and_reordered_writes_leave_one_commit),
        cmocka_unit_test(a_new_file_is_synced_before_it_gets_its_name_and_its_folder_after),
#if defined(IS_POSIX)
        cmocka_unit_test(a_killed_writer_leaves_one_commit),
#endif
    };
    return RUN_FILE_TESTS(tests);
}
