// Checks each row against the header, and gives its cells their types.
#include "formats/table.h"

#include "formats/column_names.h"
#include "formats/column_numbers.h"
#include "shell/memory.h"

#include <math.h>
#include <string.h>
#include <strings.h>

// From here on, plain digits that a double loses are no mere noise: they tell times or ids apart.
static const double LARGE_NUMBER = 1e9;

struct table_reader {
    text_input *input;
    table_header header;
    csv_row *row;
    bool has_started;
    table_numbers numbers;
    column_numbers *columns;
};

void add_table_options(command_line *line, table_options *options) {
    add_option(line, (option_spec){"header", .value_name = "A,B,...",
                                   .help = "name the columns of a file that has no header",
                                   .text = &options->header});
    add_option(line, (option_spec){"encoding", .value_name = "NAME",
                                   .help = "such as windows-1252 or UTF-16 (default: UTF-8)",
                                   .accepts = check_encoding, .text = &options->encoding});
    add_option(line, (option_spec){"decimal", .value_name = "auto|point|comma",
                                   .help = "the decimal mark; the other then sets off thousands",
                                   .choice = &options->decimal_mark});
    add_option(line, (option_spec){"ignore", .value_name = "A,B,...", .help = "do not use these columns",
                                   .text = &options->ignored});
    add_option(line, (option_spec){"keep-totals",
                                   .help = "read a row named Total or Sum as data, whatever it holds",
                                   .flag = &options->keeps_totals});
}

// Else the message would be about the encoding.
static bool check_not_workbook(const byte_input *source) {
    const char *head = byte_input_head(source).text;
    return (strncmp(head, "PK\3\4", 4) != 0 && strncmp(head, "\xD0\xCF\x11\xE0", 4) != 0) ||
           report_error_at((place){.file = byte_input_name(source)},
                           "this is a workbook or a zip file, not text; save the sheet as CSV, or unzip it");
}

table_reader *table_open(byte_input *source, const table_options *options, const table_schema *schema) {
    if (!check_not_workbook(source)) {
        byte_input_close(source);
        return NULL;
    }
    text_input *input = text_input_open(source, options->encoding);
    if (!input)
        return NULL;
    table_reader *table = allocate(1, sizeof *table);
    table->input = input;
    table->row = csv_row_create();
    table->columns = allocate(schema->column_count, sizeof *table->columns);
    if (!table_header_read(&table->header, input, schema, options)) {
        table_close(table);
        return NULL;
    }
    table->row->where = table->header.names->where;
    table->numbers = (table_numbers){table->header.separator, "\0.,"[options->decimal_mark],
                                     .keeps_totals = options->keeps_totals};
    return table;
}

table_reader *table_open_path(const char *path, const table_options *options, const table_schema *schema) {
    byte_input *source = byte_input_open(path);
    return source ? table_open(source, options, schema) : NULL;
}

void table_close(table_reader *table) {
    if (!table)
        return;
    csv_row_destroy(table->row);
    table_header_release(&table->header);
    text_input_close(table->input);
    free(table->columns);
    free(table);
}

bool table_has(const table_reader *table, size_t column) {
    return table->header.positions[column] != NO_POSITION;
}

bool table_require(const table_reader *table, size_t column) {
    return table_has(table, column) || report_missing_column(&table->header, column);
}

bool table_require_all(const table_reader *table, size_t first, size_t end) {
    while (first < end && table_require(table, first))
        first++;
    return first == end;
}

bool table_refuse(const table_reader *table, const char *names, const char *cause) {
    return refuse_unused(&table->header, names, cause);
}

// A cell too many or too few may have shifted the others into the wrong columns.
static bool check_cell_count(const csv_row *row, const csv_row *names) {
    bool is_long = row->filled_count > names->count;
    return (!is_long && (row->count >= names->filled_count || row->filled_count == 1)) ||
           report_error_at(row->where, "the row has %zu cells but the header has %zu; %s",
                           is_long ? row->filled_count : row->count, names->filled_count,
                           is_long ? "a cell that holds the separator needs quotes"
                                   : "an empty cell needs its separator too");
}

read_result table_next_row(table_reader *table) {
    // Not before now, so that a column that the command requires gets its own error.
    if (!table->has_started && !check_unused_columns(&table->header))
        return READ_FAILED;
    table->has_started = true;
    const csv_row *names = table->header.names;
    read_result result = csv_row_read(table->row, table->input, table->header.separator, names->count);
    if (result != READ_OK)
        return result == READ_END && numbers_finish(&table->numbers) ? READ_END : READ_FAILED;
    numbers_start_row(&table->numbers, table->row);
    return read_ok_if(check_cell_count(table->row, names) && check_row_unit(&table->header, table->row));
}

const csv_row *table_names(const table_reader *table) {
    return table->header.names;
}

const csv_row *table_cells(const table_reader *table) {
    return table->row;
}

place table_row_place(const table_reader *table) {
    return table->row->where;
}

place table_cell_place(const table_reader *table, size_t column) {
    place where = table->row->where;
    if (table_has(table, column))
        where.column = table->header.names->cells[table->header.positions[column]].text;
    return where;
}

text_span table_text(const table_reader *table, size_t column) {
    size_t position = table->header.positions[column];
    return position < table->row->count ? table->row->cells[position] : (text_span){"", 0};
}

bool table_nearest_double(table_reader *table, size_t column, double *value) {
    const char *text = table_text(table, column).text;
    place where = table_cell_place(table, column);
    parsed_number number;
    if (table->header.positions[column] >= table->row->count)
        return report_error_at(where, "the row ends before this column, after %s",
                               quote(table->row->cells[table->row->count - 1].text).text);
    if (!*text)
        return report_error_at(where, "the cell is empty; it needs a number");
    if (!parse_any_number(text, &number))
        return report_error_at(where,
                               "%s is not a finite number; write it like -1234.5 or 1.2e3, with no unit",
                               quote(text).text);
    if (!isfinite(number.value))
        return report_error_at(where, "%s is too large; the limit is about 1.8e308", quote(text).text);
    bool succeeded = numbers_add(&table->numbers, &table->columns[column], text, &where, &number);
    *value = number.value;
    return succeeded;
}

bool table_number(table_reader *table, size_t column, double *value) {
    const char *text = table_text(table, column).text;
    return table_nearest_double(table, column, value) &&
           (fabs(*value) < LARGE_NUMBER || strpbrk(text, "eE") || !has_lost_digits(text, *value) ||
            report_error_at(table_cell_place(table, column),
                            "%s has more digits than a double holds; subtract a common offset, or round it",
                            quote(text).text));
}

bool table_number_within(table_reader *table, size_t column, double limit, double *value) {
    return table_number(table, column, value) &&
           (fabs(*value) <= limit ||
            report_error_at(table_cell_place(table, column), "%s is beyond the limit of 1e%.0f",
                            quote(table_text(table, column).text).text, log10(limit)));
}

bool table_compare_units(const table_reader *table, const table_reader *other) {
    return check_same_units(&table->header, &other->header);
}

bool table_id(const table_reader *table, size_t column, const char *noun, text_span *id) {
    *id = table_has(table, column) ? table_text(table, column) : (text_span){0};
    return !id->text || id->size > 0 ||
           report_error_at(table_cell_place(table, column), "the cell is empty; it needs the %s's name",
                           noun);
}

bool table_name(const table_reader *table, size_t column, name_set *names, size_t limit, uint32_t *number) {
    text_span name = table_text(table, column);
    if (name.size == 0)
        return report_error_at(table_cell_place(table, column), "the cell is empty, but needs a name");
    *number = name_set_add(names, name);
    return names->count <= limit ||
           report_error_at(table_cell_place(table, column), "there are more than %zu different names", limit);
}

bool table_flag(const table_reader *table, size_t column, bool *value) {
    const char *text = table_text(table, column).text;
    parsed_number number = {0};
    if (!*text || (parse_number(text, &number) && (number.value == 0 || number.value == 1))) {
        *value = number.value == 1;
        return true;
    }
    *value = strcasecmp(text, "true") == 0 || strcasecmp(text, "yes") == 0;
    if (*value || strcasecmp(text, "false") == 0 || strcasecmp(text, "no") == 0)
        return true;
    return report_error_at(table_cell_place(table, column), "%s is not true, false, 1 or 0",
                           quote(text).text);
}
