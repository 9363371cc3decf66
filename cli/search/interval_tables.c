// Rounding keeps the order of values, so it can mislead only where a start comes out equal to an end. Such a
// tie is an error if either has lost digits.
#include "search/interval_tables.h"

#include "formats/numbers.h"
#include "shell/memory.h"

#include <math.h>
#include <stdlib.h>

enum { START, END, ID };
enum { INTERVALS, QUERIES };

static const column_spec COLUMNS[] = {
    [START] = {"start", {"begin", "from", "min", "start_time", "start_date"}},
    [END] = {"end", {"stop", "to", "max", "end_time", "end_date"}},
    [ID] = {"id", {NULL}}};

static const table_schema SCHEMA = {COLUMNS, sizeof COLUMNS / sizeof *COLUMNS, "start,end"};

typedef struct bound {
    double value;
    bool is_rounded;
} bound;

// An end with no time of day includes all of its day.
static bool read_date(interval_tables *input, size_t file, size_t column, bound *found) {
    const char *text = table_text(input->tables[file], column).text;
    place where = table_cell_place(input->tables[file], column);
    parsed_date date;
    const char *fault = parse_date(text, (date_order)input->date_order, &date);
    if (fault)
        return report_error_at(where, "%s %s", quote(text).text, fault);
    if (!time_zones_add(&input->zones, &date, text, where) ||
        !date_column_read(&input->dates[file], &date, input->date_order, text, where, &found->value))
        return false;
    found->is_rounded = date.is_rounded;
    if (column == END && !date.has_time)
        found->value = nextafter(found->value + MICROSECONDS_PER_DAY, -INFINITY);
    return true;
}

static bool is_date(const char *text) {
    parsed_number number;
    return looks_like_date(text) && !parse_any_number(text, &number);
}

static bool read_bound(interval_tables *input, size_t file, size_t column, bound *found) {
    table_reader *table = input->tables[file];
    const char *text = table_text(table, column).text;
    date_witness *first = &input->first_cell;
    if (first->where.line == 0) {
        input->holds_dates = input->date_order != ORDER_UNKNOWN || is_date(text);
        *first = (date_witness){table_cell_place(table, column), quote(text)};
    }
    if (input->holds_dates)
        return read_date(input, file, column, found);
    if (is_date(text))
        return report_error_at(
            table_cell_place(table, column),
            "%s is a date, but %s on line %zu of %s is read as a number; if all are dates, "
            "give --dates dmy or --dates mdy",
            quote(text).text, first->text.text, first->where.line, first->where.file);
    if (!table_nearest_double(table, column, &found->value))
        return false;
    found->is_rounded = has_lost_digits(text, found->value);
    return true;
}

static read_result read_row(interval_tables *input, size_t file, bound bounds[2], text_span *id) {
    table_reader *table = input->tables[file];
    read_result result = table_next_row(table);
    if (result != READ_OK)
        return result;
    if (!read_bound(input, file, START, &bounds[START]) || !read_bound(input, file, END, &bounds[END]))
        return READ_FAILED;
    if (bounds[START].value > bounds[END].value)
        return read_ok_if(report_error_at(table_cell_place(table, START), "%s is above end, which is %s",
                                          quote(table_text(table, START).text).text,
                                          quote(table_text(table, END).text).text));
    return read_ok_if(table_id(table, ID, "interval", id));
}

static void append(value_list *list, double value) {
    list->values = reserve(list->values, &list->capacity, list->count + 1, sizeof value);
    list->values[list->count++] = value;
}

static int compare_values(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static void sort(value_list *list) {
    if (list->count > 0)
        qsort(list->values, list->count, sizeof *list->values, compare_values);
}

static read_result read_interval(void *context, void *item, text_span *id) {
    interval_tables *input = context;
    bound bounds[2] = {{0}};
    read_result result = read_row(input, INTERVALS, bounds, id);
    for (size_t side = START; side <= END; side++)
        if (bounds[side].is_rounded)
            append(&input->rounded[side], bounds[side].value);
    *(vcn_interval *)item = (vcn_interval){bounds[START].value, bounds[END].value};
    return result;
}

static const value_list *all_values(interval_tables *input, size_t side) {
    value_list *list = &input->all[side];
    const vcn_interval *intervals = input->intervals->items;
    if (list->count == 0) {
        for (size_t i = 0; i < input->intervals->count; i++)
            append(list, side == START ? intervals[i].min : intervals[i].max);
        sort(list);
    }
    return list;
}

static bool check_tie(interval_tables *input, size_t column, bound query) {
    size_t side = column == START ? END : START;
    const value_list *list = query.is_rounded ? all_values(input, side) : &input->rounded[side];
    if (list->count == 0 ||
        !bsearch(&query.value, list->values, list->count, sizeof query.value, compare_values))
        return true;
    const table_reader *table = input->tables[QUERIES];
    return report_error_at(table_cell_place(table, column),
                           "%s cannot be told from an interval's %s in %s, as they have more digits than a "
                           "double holds; %s",
                           quote(table_text(table, column).text).text, COLUMNS[side].name,
                           table_row_place(input->tables[INTERVALS]).file,
                           input->holds_dates ? "round them to microseconds"
                                              : "subtract a common offset, or round them");
}

static read_result read_query(void *input, void *item, text_span *id) {
    bound bounds[2] = {{0}};
    read_result result = read_row(input, QUERIES, bounds, id);
    *(vcn_range *)item = (vcn_range){.min = bounds[START].value, .max = bounds[END].value};
    return result == READ_OK
               ? read_ok_if(check_tie(input, START, bounds[START]) && check_tie(input, END, bounds[END]))
               : result;
}

static bool open_table(const char *path, const table_options *options, table_reader **table) {
    *table = table_open_path(path, options, &SCHEMA);
    return *table && table_require(*table, START) && table_require(*table, END) &&
           table_refuse(
               *table,
               "chromosome,chrom,chr,chr_name,chromosome_name,seqname,seqnames,seqid,contig,scaffold,"
               "chrom_name,chrom_id,chr_id,chromosome_scaffold_name,sequence_name,geno_name,rname",
               "names a chromosome, but a table's intervals lie on one axis; save it as BED and give "
               "--bed") &&
           table_refuse(*table, "start_time,start_date,end_time,end_date,date,day",
                        "may hold a part of the start or the end; join the date and the time in one column");
}

bool interval_tables_read(interval_tables *input, char *const *paths, const lookup_settings *settings,
                          row_list *intervals) {
    input->intervals = intervals;
    row_source source = {read_interval, input, sizeof(vcn_interval)};
    if (!open_table(paths[0], &settings->table, &input->tables[INTERVALS]) ||
        !open_table(paths[1], &settings->query_table, &input->tables[QUERIES]) ||
        !table_refuse(input->tables[INTERVALS], FRAME_NAMES, FRAME_CAUSE) ||
        !table_compare_units(input->tables[QUERIES], input->tables[INTERVALS]) ||
        !row_list_read_all(intervals, &source, input_name(paths[0])))
        return false;
    sort(&input->rounded[START]);
    sort(&input->rounded[END]);
    return true;
}

void interval_tables_close(interval_tables *input) {
    for (size_t i = 0; i < 2; i++) {
        table_close(input->tables[i]);
        date_column_release(&input->dates[i]);
        free(input->rounded[i].values);
        free(input->all[i].values);
    }
}

row_source interval_tables_queries(interval_tables *input) {
    return (row_source){read_query, input, sizeof(vcn_range)};
}
