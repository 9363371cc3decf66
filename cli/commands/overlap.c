// `vicinal overlap`: the intervals of one file that overlap each interval of another.
#include "commands/commands.h"

#include "search/genome.h"
#include "search/interval_tables.h"
#include "search/lookup.h"

#include <string.h>

static const char DESCRIPTION[] =
    "Prints the intervals that overlap each query, as query,id, in the order of the files.\n"
    "INTERVALS and QUERIES are tables whose header names the columns:\n"
    "\n"
    "  start,end  numbers or dates. Both ends count, so 1,2 overlaps 2,3, and 2,2 is a point\n"
    "  id         optional: any text; without it, rows count from 0\n"
    "\n"
    "Or both are BED, named .bed or .bed.gz, and the pairs are those of 'bedtools intersect':\n"
    "chromosomes must match, and the end does not count. Features count from 0, without the\n"
    "track, browser and comment lines. A file may be gzipped, or - for standard input.";

static const char EXAMPLE[] = "printf 'id,start,end\\nearly,6,14\\nlate,14,22\\n' > shifts.csv && "
                              "printf 'start,end\\n13,15\\n' | vicinal overlap shifts.csv -";

typedef struct overlap_run {
    lookup_settings settings;
    bool is_bed;
    const char *name; // Of the intervals' file.

    interval_tables tables;
    text_input *feature_input, *query_input;
    genome layout;

    row_list intervals;
    vcn_interval_tree *tree;
    vcn_pool *pool;
} overlap_run;

static bool read_tables(overlap_run *run, char *const *paths, row_source *queries) {
    *queries = interval_tables_queries(&run->tables);
    return interval_tables_read(&run->tables, paths, &run->settings, &run->intervals);
}

static bool open_bed(const char *path, const table_options *options, text_input **input) {
    byte_input *source = byte_input_open(path);
    *input = source ? text_input_open(source, options->encoding) : NULL;
    return *input;
}

static bool read_beds(overlap_run *run, char *const *paths, row_source *queries) {
    if (!open_bed(paths[0], &run->settings.table, &run->feature_input) ||
        !open_bed(paths[1], &run->settings.query_table, &run->query_input) ||
        !genome_read_features(&run->layout, run->feature_input, &run->intervals))
        return false;
    *queries = genome_queries(&run->layout, run->query_input);
    return true;
}

static vcn_status find_overlaps(void *tree, const void *ranges, size_t count, vcn_batch *batch,
                                vcn_error *error) {
    return vcn_interval_tree_overlap_range_batch(tree, ranges, count, NULL, 0, batch, error);
}

static bool search(overlap_run *run, char *const *paths) {
    run->name = input_name(paths[0]);
    row_source queries;
    vcn_error error;
    if (!(run->is_bed ? read_beds : read_tables)(run, paths, &queries) ||
        !check_status(vcn_interval_tree_create(NULL, &run->tree, &error), &error, run->name) ||
        !check_status(
            vcn_interval_tree_add(run->tree, NULL, run->intervals.items, run->intervals.count, &error),
            &error, run->name) ||
        !start_threads(run->settings.thread_count, &run->pool))
        return false;
    lookup job = {queries,   ANSWER_IDS,    &run->intervals, run->intervals.count,
                  run->name, find_overlaps, run->tree};
    return run_lookup(&job, &run->settings.output, run->pool);
}

static bool is_bed_path(const char *path) {
    return has_ending(path, ".bed") || has_ending(path, ".bed.gz");
}

// Standard input and pipes have no extension, and follow the other file.
static bool has_extension(const char *path) {
    const char *slash = strrchr(path, '/');
    return strchr(slash ? slash : path, '.');
}

static bool choose_format(overlap_run *run, char *const *paths) {
    for (size_t i = 0; i < 2 && !run->is_bed; i++) {
        const char *other = paths[1 - i];
        run->is_bed = is_bed_path(paths[i]);
        if (run->is_bed && !is_bed_path(other) && has_extension(other))
            return report_error(
                "%s is BED but %s is not named so, and a table has other rules; if both are BED, give --bed",
                quote(paths[i]).text, quote(other).text);
    }
    if (run->is_bed && run->settings.query_table.header)
        return report_error("the columns of BED are fixed, so it takes no header");
    return run->is_bed || !run->layout.uses_names ||
           report_error("--names is for BED; a table has its names in the column 'id'");
}

exit_status run_overlap(int count, char **arguments) {
    overlap_run run = {0};
    command_line line = {"overlap", "INTERVALS QUERIES",        2,
                         2,         .description = DESCRIPTION, .example = EXAMPLE};
    add_option(&line, (option_spec){"bed", .help = "read both files as BED, whatever they are named",
                                    .flag = &run.is_bed});
    add_option(&line,
               (option_spec){"names", .help = "print the names in BED's fourth column instead of row numbers",
                             .flag = &run.layout.uses_names});
    add_dates_option(&line, &run.tables.date_order);
    exit_status status;
    if (parse_two_tables(&line, count, arguments, &run.settings, &status) &&
        choose_format(&run, line.operands))
        status = search(&run, line.operands) ? STATUS_DONE : STATUS_FAILED;
    vcn_pool_destroy(run.pool);
    vcn_interval_tree_destroy(run.tree);
    row_list_release(&run.intervals);
    genome_release(&run.layout);
    interval_tables_close(&run.tables);
    text_input_close(run.feature_input);
    text_input_close(run.query_input);
    return status;
}
