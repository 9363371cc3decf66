// R-trees in scratch files, on a file system that skips syncs, fails on demand and logs what it is asked.
#ifndef TESTS_SUPPORT_INDEX_R_TREE_FILES_H
#define TESTS_SUPPORT_INDEX_R_TREE_FILES_H

#include "support/index/r_tree_model.h"

enum { SMALL_PAGE = 512 };

#if !defined(_WIN32) && !defined(__wasi__)
#define IS_POSIX 1
#endif

typedef enum disk_action { DISK_WRITE, DISK_RESIZE, DISK_SYNC, DISK_RENAME, DISK_SYNC_FOLDER } disk_action;

typedef struct disk_event {
    disk_action action;
    size_t offset; ///< Of a write, or the new size.
    byte_array data;
} disk_event;

typedef struct test_disk {
    size_t calls_to_failure; ///< If not 0, that call fails among those that change the disk.
    size_t further_failures; ///< So many of the calls after it fail too.
    size_t failure_count;
    bool tears_nothing; ///< A write that fails gets all the way, instead of half.
    bool is_logging;
    disk_event *log;
    size_t log_count;
} test_disk;

extern test_disk the_disk;

void clear_disk_log(void);

/// Two paths in a folder that `RUN_FILE_TESTS` makes. It fails if the tests leave any other file there.
extern char tree_path[], other_path[];

#define RUN_FILE_TESTS(tests) run_file_tests(__FILE__, tests, COUNT_OF(tests))
int run_file_tests(const char *name, const struct CMUnitTest *tests, size_t count);

/// For another process, instead of `RUN_FILE_TESTS`.
void join_file_tests(const char *folder);

/// What a writer keeps in memory. At first so few that most changes reach the file before their commit.
extern size_t writer_pages;

vcn_status try_open(const char *path, vcn_open_mode mode, vcn_r_tree_options options, vcn_r_tree **tree,
                    vcn_error *error);
vcn_r_tree *open_tree(const char *path, vcn_open_mode mode);

/// `count` committed entries at `tree_path`, in small pages.
r_tree_model r_model_in_file(size_t count, uint64_t seed);

/// On Windows it first renews the model's reader, as an open file may not be replaceable there.
vcn_status r_model_compact(r_tree_model *model);

/// Sums over all entries, which tell states apart.
uint64_t sum_of_entries(const entry_list *entries);
vcn_status try_sum(vcn_r_reader *reader, uint64_t *sum, vcn_error *error);
vcn_status try_sum_of_file(const char *path, bool checks, uint64_t *sum, vcn_error *error);
uint64_t sum_of_file(const char *path); ///< Which must pass its check.

vcn_r_tree_stats stats_of(vcn_r_reader *reader);

byte_array read_bytes(const char *path);
void write_bytes(const char *path, byte_array content);

#endif
