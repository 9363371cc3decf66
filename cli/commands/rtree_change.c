// `vicinal rtree build`, `add`, `remove` and `compact`. Each reads its whole table first, and commits once.
#include "commands/rtree.h"

#include "search/lookup.h"
#include "search/rect_table.h"
#include "shell/progress.h"

#include <inttypes.h>
#include <math.h>
#include <vicinal/index_r_tree_query.h>

#define BOXES_HELP(first_id)                                                                                 \
    "BOXES is a table whose header names the columns:\n\n" RTREE_SHAPES_HELP                                 \
    "  id                                       a whole number below 2^64; without it, rows count " first_id \
    "\n\n"                                                                                                   \
    "It may be gzipped, or - for standard input. The change happens whole or not at all."

typedef struct change {
    const char *name, *description, *example;
    const char *done; // For the summary.
    vcn_open_mode mode;
    vcn_status (*apply)(vcn_r_tree *tree, const uint64_t *ids, const vcn_rect *rects, size_t count,
                        vcn_error *error);
} change;

static const change BUILD = {"rtree build",
                             "Makes the file INDEX, in 2D or 3D as the table is. It replaces an older index, "
                             "but no other file.\n" BOXES_HELP("from 0"),
                             RTREE_BUILD_EXAMPLE,
                             "indexed",
                             VCN_OPEN_CREATE,
                             vcn_r_tree_add};

static const change ADD = {"rtree add",
                           "Adds an entry to INDEX for each row. An id may have several, as for the pieces "
                           "of one feature.\n" BOXES_HELP(
                               "on\n                                           from the highest id in INDEX"),
                           RTREE_BUILD_EXAMPLE " && printf 'id,x,y\\n9,3,3\\n' | vicinal rtree add map.idx -",
                           "added",
                           VCN_OPEN_WRITE,
                           vcn_r_tree_add};

static const change REMOVE = {
    "rtree remove",
    "Removes an entry from INDEX for each row, which gives the id and the box that it was added "
    "with.\n" BOXES_HELP("from 0"),
    RTREE_BUILD_EXAMPLE
    " && printf 'id,min_x,min_y,max_x,max_y\\n7,0,0,2,2\\n' | vicinal rtree remove map.idx -",
    "removed",
    VCN_OPEN_WRITE,
    vcn_r_tree_remove};

typedef struct change_run {
    const change *action;
    const char *index_name;
    rect_table input;
    entry_list entries;
    vcn_r_tree *tree;
} change_run;

static bool open_index(change_run *run, unsigned dimensions) {
    vcn_r_tree_options options = {.dimensions = dimensions};
    vcn_error error;
    return check_status(vcn_r_tree_open(run->index_name, run->action->mode, &options, &run->tree, &error),
                        &error, run->index_name);
}

// The entries whose ids are at least `least`.
typedef struct id_census {
    uint64_t least, count, highest;
} id_census;

static bool count_id(void *context, size_t query, uint64_t id, const vcn_rect *rect) {
    (void)query;
    (void)rect;
    id_census *census = context;
    census->count += id >= census->least;
    census->highest = id > census->highest ? id : census->highest;
    return false;
}

static bool take_census(const change_run *run, id_census *census) {
    const vcn_rect everywhere = {{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}};
    vcn_r_filter visitor = {.accept = count_id, .context = census};
    vcn_r_reader *reader = NULL;
    vcn_error error;
    size_t count = 0;
    vcn_status status = vcn_r_reader_create(run->tree, NULL, &reader, &error);
    if (status == VCN_OK)
        status = vcn_r_reader_window(reader, &everywhere, VCN_RELATION_INTERSECTS, &visitor, NULL, 0, &count,
                                     &error);
    vcn_r_reader_destroy(reader);
    return check_status(status, &error, run->index_name);
}

static bool apply_entries(change_run *run) {
    const entry_list *entries = &run->entries;
    vcn_error error;
    vcn_status status = run->action->apply(run->tree, entries->ids, entries->rects, entries->count, &error);
    if (status == VCN_ERROR_ID)
        return report_error_at(
            (place){table_row_place(run->input.table).file, entries->lines[error.index], NULL},
            "%s has no entry with the id %" PRIu64
            " and exactly this %s, or an earlier row takes it; nothing was removed",
            run->index_name, entries->ids[error.index], run->input.holds_points ? "point" : "box");
    return check_status(status, &error, run->index_name);
}

// Other writers wait only from the change on, so the ids are counted again after it.
static bool add_with_new_ids(change_run *run) {
    entry_list *entries = &run->entries;
    place where = {.file = table_row_place(run->input.table).file};
    id_census before = {0};
    if (!take_census(run, &before))
        return false;
    if (before.highest > UINT64_MAX - entries->count)
        return report_error_at(where,
                               "there is no column 'id', and too few ids are left above the highest in %s; "
                               "give each row an id",
                               run->index_name);
    id_census after = {.least = before.highest + (before.count > 0)};
    for (size_t i = 0; i < entries->count; i++)
        entries->ids[i] += after.least;
    if (!apply_entries(run) || !take_census(run, &after))
        return false;
    if (after.count != entries->count)
        return report_error("another process took the new ids in %s; nothing was added, so try again",
                            run->index_name);
    report_warning_at(where, "there is no column 'id', so the rows count from %" PRIu64, after.least);
    return true;
}

// A script that took an unsynced change for a failed one would make it twice.
static exit_status report_commit(vcn_status status, const vcn_error *error, const char *index_name) {
    if (check_status(status, error, index_name))
        return STATUS_DONE;
    if (status == VCN_ERROR_UNSYNCED) // Whose message says that the change is in.
        return STATUS_UNSYNCED;
    report_error_at((place){.file = index_name}, "nothing was changed");
    return STATUS_FAILED;
}

// An index that exists is opened early, to fail early. A new one waits until the table has proved sound.
static exit_status make_change(change_run *run, const char *path, const table_options *options) {
    bool is_new = run->action->mode == VCN_OPEN_CREATE;
    if ((!is_new && !open_index(run, 0)) || !rect_table_open(&run->input, path, options, false) ||
        (!is_new && !rect_table_fits(&run->input, run->tree, run->index_name)) ||
        !rect_table_read_entries(&run->input, &run->entries) ||
        (is_new && !open_index(run, run->input.dimensions)))
        return STATUS_FAILED;
    bool needs_ids = run->action == &ADD && !rect_table_has_ids(&run->input) && run->entries.count > 0;
    if (!(needs_ids ? add_with_new_ids : apply_entries)(run))
        return STATUS_FAILED;
    vcn_error error;
    exit_status status = report_commit(vcn_r_tree_commit(run->tree, &error), &error, run->index_name);
    if (status == STATUS_DONE)
        report_summary("%zu row%s %s in %uD, %.2f s", run->entries.count, plural(run->entries.count),
                       run->action->done, run->input.dimensions, seconds_since_start());
    return status;
}

static exit_status run_change(const change *action, int count, char **arguments) {
    command_line line = {
        action->name, "INDEX BOXES", 2, 2, .description = action->description, .example = action->example};
    table_options options = {0};
    add_table_options(&line, &options);
    add_unused_threads_option(&line);
    exit_status status;
    if (!parse_index_line(&line, count, arguments, &status))
        return status;
    change_run run = {action, .index_name = line.operands[0]};
    status = make_change(&run, line.operands[1], &options);
    vcn_r_tree_destroy(run.tree);
    entry_list_release(&run.entries);
    rect_table_close(&run.input);
    return status;
}

exit_status run_rtree_build(int count, char **arguments) {
    return run_change(&BUILD, count, arguments);
}

exit_status run_rtree_add(int count, char **arguments) {
    return run_change(&ADD, count, arguments);
}

exit_status run_rtree_remove(int count, char **arguments) {
    return run_change(&REMOVE, count, arguments);
}

exit_status run_rtree_compact(int count, char **arguments) {
    command_line line = {
        "rtree compact",
        "INDEX",
        1,
        1,
        .description =
            "Packs the entries of INDEX into full pages, and gives back the room that removals left.\n"
            "It writes a new file beside the old one, and replaces that whole or not at all.",
        .example = RTREE_BUILD_EXAMPLE " && vicinal rtree compact map.idx"};
    add_unused_threads_option(&line);
    exit_status status;
    if (!parse_index_line(&line, count, arguments, &status))
        return status;
    const char *name = line.operands[0];
    vcn_r_tree *tree = NULL;
    vcn_error error;
    if (!check_status(vcn_r_tree_open(name, VCN_OPEN_WRITE, NULL, &tree, &error), &error, name))
        return STATUS_FAILED;
    status = report_commit(vcn_r_tree_compact(tree, &error), &error, name);
    vcn_r_tree_destroy(tree);
    return status;
}
