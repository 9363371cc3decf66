// `vicinal range`: the rows of a table whose numbers and dates meet all the given conditions.
#include "commands/commands.h"

#include "formats/kept_rows.h"
#include "search/lookup.h"
#include "search/row_points.h"
#include "shell/memory.h"
#include "shell/progress.h"

#include <stdlib.h>

static const char DESCRIPTION[] =
    "Prints the header of TABLE and the rows that meet all the conditions, in the file's order.\n"
    "A condition is a column, one of < <= > >= =, and a number or a date. Put it in quotes:\n"
    "\n"
    "  'salary>3000'  'salary<=4000'  'date of birth<1960-01-01'\n"
    "\n"
    "Dates are YYYY-MM-DD or DD.MM.YYYY, with or without a time; others, such as 31/01/1960 or\n"
    "31 Jan 1960, are read if the column leaves no doubt. An empty cell meets no condition, and\n"
    "one that is not a number or a date is an error. TABLE may be gzipped, or - for standard input.";

static const char EXAMPLE[] = "printf 'name,salary,born\\nAda,3500,1955-04-02\\nBen,3900,1971-11-30\\n' | "
                              "vicinal range - 'salary>3000' 'born<1960-01-01'";

typedef struct range_run {
    result_options output;
    table_options table_settings;
    uint64_t thread_count;
    conditions wanted;

    table_schema schema;
    table_reader *table;
    kept_rows rows;
    row_points points;

    vcn_pool *pool;
    vcn_kd_tree *tree;
    uint32_t *matches;
    size_t match_count;
} range_run;

static bool open_table(range_run *run, const char *path) {
    const typed_columns *columns = &run->wanted.columns;
    run->schema = (table_schema){columns->specs, columns->count, columns->list};
    run->table_settings.typed_column_count = columns->count;
    run->table = table_open_path(path, &run->table_settings, &run->schema);
    return run->table && table_require_all(run->table, 0, columns->count);
}

static bool read_rows(range_run *run) {
    read_result result;
    while ((result = table_next_row(run->table)) == READ_OK) {
        if (!row_points_add(&run->points, run->table))
            return false;
        kept_rows_add(&run->rows, table_cells(run->table));
    }
    return result == READ_END && row_points_finish(&run->points);
}

static bool can_be_met(const conditions *wanted, const char *file) {
    for (size_t column = 0; column < wanted->columns.count; column++) {
        const vcn_range *range = &wanted->ranges[column];
        if (range->min > range->max ||
            (range->min == range->max && (range->excludes_min || range->excludes_max))) {
            report_warning_at((place){.file = file}, "no value of %s can meet all its conditions",
                              quote(wanted->columns.specs[column].name).text);
            return false;
        }
    }
    return true;
}

static bool find_matches(range_run *run) {
    const char *name = table_row_place(run->table).file;
    const row_points *points = &run->points;
    if (!can_be_met(&run->wanted, name))
        return true;
    if (!start_threads(run->thread_count, &run->pool))
        return false;
    vcn_kd_tree_options options = {.dimensions = (unsigned)run->wanted.columns.count,
                                   .precision = VCN_PRECISION_DOUBLE,
                                   .tasks = vcn_pool_tasks(run->pool)};
    vcn_error error;
    if (!check_status(vcn_kd_tree_create(&options, &run->tree, &error), &error, name) ||
        !check_status(vcn_kd_tree_add(run->tree, points->rows, points->values, 0, points->count, &error),
                      &error, name))
        return false;
    run->matches = allocate(points->count, sizeof *run->matches);
    vcn_status status = vcn_kd_tree_overlap_range(run->tree, run->wanted.ranges, NULL, run->matches,
                                                  points->count, &run->match_count);
    return status == VCN_OK || report_error("%s", vcn_status_name(status));
}

static bool search(range_run *run, const char *path) {
    if (!open_table(run, path) || !read_rows(run) || !find_matches(run) ||
        !kept_rows_print(&run->rows, table_names(run->table), run->matches, run->match_count, &run->output))
        return false;
    report_summary("%zu of %zu row%s, %.2f s", run->match_count, run->rows.count, plural(run->rows.count),
                   seconds_since_start());
    return true;
}

static bool parse_conditions(const command_line *line, conditions *wanted) {
    for (size_t i = 1; i < line->operand_count; i++)
        if (!conditions_add(wanted, line->operands[i]))
            return false;
    return true;
}

exit_status run_range(int count, char **arguments) {
    range_run run = {.table_settings.are_columns_unrelated = true, .points.wanted = &run.wanted};
    command_line line = {"range",  "TABLE CONDITION...",       2,
                         SIZE_MAX, .description = DESCRIPTION, .example = EXAMPLE};
    add_dates_option(&line, &run.wanted.order);
    add_option(&line, (option_spec){"skip-invalid",
                                    .help = "leave out rows with a cell such as 'n/a', with a warning",
                                    .flag = &run.points.skips_invalid});
    add_result_options(&line, &run.output);
    add_table_options(&line, &run.table_settings);
    add_threads_option(&line, &run.thread_count);
    exit_status status;
    if (command_line_parse(&line, count, arguments, &status) && parse_conditions(&line, &run.wanted))
        status = search(&run, line.operands[0]) ? STATUS_DONE : STATUS_FAILED;
    free(run.matches);
    vcn_kd_tree_destroy(run.tree);
    vcn_pool_destroy(run.pool);
    row_points_release(&run.points);
    kept_rows_release(&run.rows);
    table_close(run.table);
    conditions_release(&run.wanted);
    return status;
}
