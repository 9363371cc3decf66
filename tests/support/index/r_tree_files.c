// R-trees in scratch files, on a file system that skips syncs, fails on demand and logs what it is asked.
#include "support/index/r_tree_files.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "index/r_tree/file/file_store.h"

test_disk the_disk;
size_t writer_pages = 12;
char tree_path[64], other_path[64];
static vcni_file_system test_files;

void clear_disk_log(void) {
    for (size_t i = 0; i < the_disk.log_count; i++)
        free(the_disk.log[i].data.bytes);
    free(the_disk.log);
    the_disk = (test_disk){0};
}

static int note(disk_action action, uint64_t offset, const void *bytes, size_t size) {
    if (the_disk.calls_to_failure && --the_disk.calls_to_failure == 0) {
        the_disk.calls_to_failure = the_disk.further_failures > 0;
        the_disk.further_failures -= the_disk.calls_to_failure;
        the_disk.failure_count++;
        return ENOSPC;
    }
    if (!the_disk.is_logging)
        return 0;
    disk_event event = {action, (size_t)offset, {allocate_array(size, 1), size}};
    memcpy(event.data.bytes, bytes, size);
    the_disk.log = resize_array(the_disk.log, the_disk.log_count + 1, sizeof event);
    the_disk.log[the_disk.log_count++] = event;
    return 0;
}

static int test_write(vcni_file file, uint64_t offset, const void *bytes, size_t size) {
    int code = note(DISK_WRITE, offset, bytes, size);
    require(vcni_system_files.write(file, offset, bytes, code && !the_disk.tears_nothing ? size / 2 : size) ==
            0);
    return code;
}

static int test_resize(vcni_file file, uint64_t size) {
    int code = note(DISK_RESIZE, size, "", 0);
    return code ? code : vcni_system_files.resize(file, size);
}

static int test_sync(__attribute__((unused)) vcni_file file) {
    return note(DISK_SYNC, 0, "", 0);
}

static int test_rename(const char *from, const char *to) {
    int code = note(DISK_RENAME, 0, "", 0);
    return code ? code : vcni_system_files.rename(from, to);
}

static int test_sync_folder(__attribute__((unused)) const char *path) {
    return note(DISK_SYNC_FOLDER, 0, "", 0);
}

void join_file_tests(const char *folder) {
    test_files = vcni_system_files;
    test_files.write = test_write;
    test_files.resize = test_resize;
    test_files.sync = test_sync;
    test_files.rename = test_rename;
    test_files.sync_folder_of = test_sync_folder;
    (void)snprintf(tree_path, sizeof tree_path, "%s/tree", folder);
    (void)snprintf(other_path, sizeof other_path, "%s/other", folder);
}

static bool make_folder(const char *path) {
#if defined(_WIN32)
    return mkdir(path) == 0;
#else
    return mkdir(path, 0700) == 0;
#endif
}

int run_file_tests(const char *name, const struct CMUnitTest *tests, size_t count) {
    char folder[32];
    unsigned number = 0;
    do
        (void)snprintf(folder, sizeof folder, "r-file-%u", number++);
    while (!make_folder(folder) && errno == EEXIST);
    join_file_tests(folder);
    int failures = run_test_file(name, tests, count);
    unlink(tree_path);
    unlink(other_path);
    if (rmdir(folder) == 0)
        return failures;
    perror(folder);
    return 1;
}

vcn_status try_open(const char *path, vcn_open_mode mode, vcn_r_tree_options options, vcn_r_tree **tree,
                    vcn_error *error) {
    return vcni_r_file_open(&(r_file_settings){&test_files, writer_pages * SMALL_PAGE}, path, mode, &options,
                            tree, error);
}

vcn_r_tree *open_tree(const char *path, vcn_open_mode mode) {
    vcn_r_tree *tree = NULL;
    vcn_error error;
    if (try_open(path, mode, (vcn_r_tree_options){.page_size = SMALL_PAGE}, &tree, &error) != VCN_OK)
        fail_test("%s", error.message);
    return tree;
}

r_tree_model r_model_in_file(size_t count, uint64_t seed) {
    unlink(tree_path);
    r_tree_model model = r_model_create(open_tree(tree_path, VCN_OPEN_CREATE), NULL, RECTS_SCATTERED, seed);
    r_model_change(&model, CHANGE_ADD, count);
    require_ok(vcn_r_tree_commit(model.tree, NULL));
    return model;
}

vcn_status r_model_compact(r_tree_model *model) {
#if defined(_WIN32)
    vcn_r_reader_destroy(model->reader);
    require_ok(vcn_r_reader_create(model->tree, NULL, &model->reader, NULL));
#endif
    return vcn_r_tree_compact(model->tree, NULL);
}

static bool add_entry(void *sum, __attribute__((unused)) size_t query, uint64_t id, const vcn_rect *rect) {
    const double corners[] = {rect->min[0], rect->min[1], rect->max[0], rect->max[1]};
    uint64_t bits[COUNT_OF(corners)];
    memcpy(bits, corners, sizeof bits);
    *(uint64_t *)sum += scramble(id, bits[0] + 3 * bits[1] + 5 * bits[2] + 7 * bits[3]);
    return false;
}

uint64_t sum_of_entries(const entry_list *entries) {
    uint64_t sum = 0;
    for (size_t i = 0; i < entries->count; i++)
        add_entry(&sum, 0, entries->ids[i], &entries->rects[i]);
    return sum;
}

vcn_status try_sum(vcn_r_reader *reader, uint64_t *sum, vcn_error *error) {
    const vcn_rect all = {{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}};
    size_t count;
    *sum = 0;
    return vcn_r_reader_window(reader, &all, VCN_RELATION_INTERSECTS,
                               &(vcn_r_filter){.accept = add_entry, .context = sum}, NULL, 0, &count, error);
}

vcn_status try_sum_of_file(const char *path, bool checks, uint64_t *sum, vcn_error *error) {
    vcn_r_tree *tree = NULL;
    vcn_r_reader *reader = NULL;
    vcn_status status = vcn_r_tree_open(path, VCN_OPEN_READ, NULL, &tree, error);
    if (status == VCN_OK)
        status = vcn_r_reader_create(tree, NULL, &reader, error);
    if (status == VCN_OK && checks)
        status = vcn_r_reader_check(reader, error);
    if (status == VCN_OK)
        status = try_sum(reader, sum, error);
    vcn_r_reader_destroy(reader);
    vcn_r_tree_destroy(tree);
    return status;
}

uint64_t sum_of_file(const char *path) {
    uint64_t sum;
    vcn_error error;
    if (try_sum_of_file(path, true, &sum, &error) != VCN_OK)
        fail_test("%s", error.message);
    return sum;
}

vcn_r_tree_stats stats_of(vcn_r_reader *reader) {
    vcn_r_tree_stats stats;
    require_ok(vcn_r_reader_get_stats(reader, &stats, NULL));
    return stats;
}

byte_array read_bytes(const char *path) {
    vcni_file file = VCNI_NO_FILE;
    vcni_file_info info;
    require(!vcni_system_files.open(path, VCNI_ACCESS_READ, &file) &&
            !vcni_system_files.describe(file, &info));
    byte_array content = {allocate_array((size_t)info.size, 1), 0};
    require(!vcni_system_files.read(file, 0, content.bytes, (size_t)info.size, &content.size));
    vcni_system_files.close(file);
    return content;
}

void write_bytes(const char *path, byte_array content) {
    vcni_file file = VCNI_NO_FILE;
    require(!vcni_system_files.open(path, VCNI_ACCESS_CREATE, &file));
    require(!vcni_system_files.write(file, 0, content.bytes, content.size));
    require(!vcni_system_files.resize(file, content.size));
    vcni_system_files.close(file);
}
