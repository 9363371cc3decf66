// `vicinal overlap`: the intervals of one file that overlap each interval of another.
#include "commands/commands.h"

#include "formats/numbers.h"
#include "search/date_column.h"
#include "search/genome.h"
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

enum { START, END, ID, CHROMOSOME };

static const column_spec COLUMNS[] = {
    [START] = {"start", {"begin", "from", "min", "start_time", "start_date"}},
    [END] = {"end", {"stop", "to", "max", "end_time", "end_date"}},
    [ID] = {"id", {NULL}},
    [CHROMOSOME] = {"chromosome", {"chrom", "chr"}}};

static const table_schema SCHEMA = {COLUMNS, sizeof COLUMNS / sizeof *COLUMNS, "start,end"};

typedef struct overlap_run {
    lookup_settings settings;
    bool is_bed;
    const char *name; // Of the intervals' file.

    table_reader *interval_table, *query_table;
    int date_order;
    date_witness first_cell; // It decides whether both tables hold dates or numbers.
    bool holds_dates;
    date_column dates[2]; // Of the intervals and of the queries.
    text_input *feature_input, *query_input;
    genome layout;

    row_list intervals;
    vcn_interval_tree *tree;
    vcn_pool *pool;
} overlap_run;

// An end with no time of day includes all of its day.
static bool read_date(overlap_run *run, table_reader *table, size_t column, double *value) {
    const char *text = table_text(table, column).text;
    place where = table_cell_place(table, column);
    parsed_date date;
    const char *fault = parse_date(text, (date_order)run->date_order, &date);
    if (fault)
        return report_error_at(where, "%s %s", quote(text).text, fault);
    if (!date_column_read(&run->dates[table == run->query_table], &date, run->date_order, text, where, value))
        return false;
    *value += column == END && !date.has_time ? SECONDS_PER_DAY - 1 + LAST_FRACTION : 0;
    return true;
}

static bool read_bound(overlap_run *run, table_reader *table, size_t column, double *value) {
    const char *text = table_text(table, column).text;
    parsed_number number;
    bool is_number = !run->holds_dates && parse_number(text, &number);
    if (run->first_cell.where.line == 0) {
        run->holds_dates = run->date_order != ORDER_UNKNOWN || (!is_number && looks_like_date(text));
        run->first_cell = (date_witness){table_cell_place(table, column), quote(text)};
    }
    if (run->holds_dates)
        return read_date(run, table, column, value);
    if (is_number)
        return table_take_number(table, column, &number, value);
    if (looks_like_date(text))
        return report_error_at(
            table_cell_place(table, column),
            "%s is a date, but %s on line %zu of %s is read as a number; if all are dates, give "
            "--dates dmy or --dates mdy",
            quote(text).text, run->first_cell.text.text, run->first_cell.where.line,
            run->first_cell.where.file);
    return table_number(table, column, value);
}

static read_result read_row(overlap_run *run, table_reader *table, vcn_interval *interval, text_span *id) {
    read_result result = table_next_row(table);
    if (result != READ_OK)
        return result;
    if (!read_bound(run, table, START, &interval->min) || !read_bound(run, table, END, &interval->max))
        return READ_FAILED;
    if (interval->min > interval->max)
        return read_ok_if(report_error_at(table_cell_place(table, START), "%s is above end, which is %s",
                                          quote(table_text(table, START).text).text,
                                          quote(table_text(table, END).text).text));
    return read_ok_if(table_id(table, ID, "interval", id));
}

static read_result read_interval(void *context, void *item, text_span *id) {
    overlap_run *run = context;
    return read_row(run, run->interval_table, item, id);
}

static read_result read_range(void *context, void *item, text_span *id) {
    overlap_run *run = context;
    vcn_interval interval = {0};
    read_result result = read_row(run, run->query_table, &interval, id);
    *(vcn_range *)item = (vcn_range){.min = interval.min, .max = interval.max};
    return result;
}

static bool open_table(const char *path, const table_options *options, table_reader **table) {
    *table = table_open_path(path, options, &SCHEMA);
    if (!*table || !table_require(*table, START) || !table_require(*table, END))
        return false;
    if (table_has(*table, CHROMOSOME))
        report_warning_at(table_cell_place(*table, CHROMOSOME),
                          "the column is ignored, and both ends count; for the rules of BED, give --bed");
    return true;
}

static bool read_tables(overlap_run *run, char *const *paths, row_source *queries) {
    if (!open_table(paths[0], &run->settings.table, &run->interval_table) ||
        !open_table(paths[1], &run->settings.query_table, &run->query_table))
        return false;
    table_compare_units(run->query_table, run->interval_table);
    *queries = (row_source){read_range, run, sizeof(vcn_range)};
    row_source source = {read_interval, run, sizeof(vcn_interval)};
    return row_list_read_all(&run->intervals, &source, run->name);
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
    if (!run_lookup(&job, &run->settings.output, run->pool))
        return false;
    genome_warn_of_names(&run->layout, run->name);
    return true;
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
    add_dates_option(&line, &run.date_order);
    exit_status status;
    if (parse_two_tables(&line, count, arguments, &run.settings, &status) &&
        choose_format(&run, line.operands))
        status = search(&run, line.operands) ? STATUS_DONE : STATUS_FAILED;
    vcn_pool_destroy(run.pool);
    vcn_interval_tree_destroy(run.tree);
    row_list_release(&run.intervals);
    genome_release(&run.layout);
    date_column_release(&run.dates[0]);
    date_column_release(&run.dates[1]);
    text_input_close(run.feature_input);
    text_input_close(run.query_input);
    table_close(run.interval_table);
    table_close(run.query_table);
    return status;
}
