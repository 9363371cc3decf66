// Checks each row against the header, and gives its cells their types.
#include "formats/table.h"

#include "formats/column_names.h"
#include "formats/totals.h"
#include "shell/memory.h"

#include <math.h>
#include <string.h>
#include <strings.h>

// The first lines with a decimal mark, and with one that might separate thousands instead; 0 for none.
typedef struct mark_use {
    size_t line, doubtful_line;
    bool is_surely_decimal;
} mark_use;

struct table_reader {
    text_input *input;
    table_header header;
    csv_row *row;
    bool keeps_totals, has_started;
    bool has_warned_of_short_row, has_warned_of_total, has_warned_of_label, has_warned_of_rounding;
    column_sum *sums;
    mark_use points, commas;
};

void add_table_options(command_line *line, table_options *options) {
    add_option(line, (option_spec){"header", .value_name = "A,B,...",
                                   .help = "name the columns of a file that has no header",
                                   .text = &options->header});
    add_option(line, (option_spec){"encoding", .value_name = "NAME",
                                   .help = "such as windows-1252 or UTF-16 (default: UTF-8)",
                                   .accepts = check_encoding, .text = &options->encoding});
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
    table->keeps_totals = options->keeps_totals;
    table->row = csv_row_create();
    table->sums = allocate(schema->column_count, sizeof *table->sums);
    if (!table_header_read(&table->header, input, schema, options)) {
        table_close(table);
        return NULL;
    }
    table->row->where = table->header.names->where;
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
    free(table->sums);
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

// A cell too many or too few may have shifted the others into the wrong columns.
static bool check_cell_count(table_reader *table) {
    const csv_row *row = table->row, *names = table->header.names;
    if (row->filled_count > names->count)
        return report_error_at(
            row->where,
            "the row has %zu cells but the header has %zu; a cell that holds the separator "
            "needs quotes",
            row->filled_count, names->count);
    if (row->count < names->filled_count && row->filled_count > 1 && !table->has_warned_of_short_row) {
        report_warning_at(row->where,
                          "the row has %zu cells but the header has %zu; in short rows, the last cells count "
                          "as empty",
                          row->count, names->filled_count);
        table->has_warned_of_short_row = true;
    }
    return true;
}

static bool skips_total(table_reader *table) {
    const csv_row *row = table->row;
    const text_span *label = find_total_label(row);
    if (!label)
        return false;
    if (take_as_total(row, label, &table->header, table->sums)) {
        if (!table->has_warned_of_total)
            report_warning_at(row->where,
                              "the row %s only sums up others, so it and any like it are left out; "
                              "--keep-totals keeps them",
                              quote(label->text).text);
        table->has_warned_of_total = true;
        return true;
    }
    if (label == row->cells && !table->has_warned_of_label) {
        report_warning_at(row->where,
                          "the row %s does not hold the sums of those above, so it is read as data",
                          quote(label->text).text);
        table->has_warned_of_label = true;
    }
    return false;
}

// In a table with semicolons, every point may mark thousands if none is surely a decimal one.
static void warn_of_thousands(table_reader *table) {
    if (table->header.separator == ';' && table->points.doubtful_line > 0 && !table->points.is_surely_decimal)
        report_warning_at(
            (place){table->row->where.file, table->points.doubtful_line, NULL},
            "numbers such as 1.234 are read with a decimal point; if it marks thousands, remove it");
    table->points.doubtful_line = 0;
}

read_result table_next_row(table_reader *table) {
    // Not before now, so that a column that the command requires gets only its error.
    if (!table->has_started)
        warn_of_mistyped_columns(&table->header);
    table->has_started = true;
    read_result result;
    do
        result = csv_row_read(table->row, table->input, table->header.separator, table->header.names->count);
    while (result == READ_OK && !table->keeps_totals && skips_total(table));
    if (result == READ_END)
        warn_of_thousands(table);
    return result == READ_OK && !check_cell_count(table) ? READ_FAILED : result;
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

// "1,234" is 1.234 to some people and 1234 to others, so it is read only where the file leaves no doubt.
static bool check_decimal_mark(table_reader *table, size_t column, const parsed_number *number) {
    bool is_comma = number->decimal_mark == ',';
    mark_use *own = is_comma ? &table->commas : &table->points;
    const mark_use *other = is_comma ? &table->points : &table->commas;
    if (is_comma && number->could_mark_thousands && table->header.separator != ';' && own->line == 0)
        return report_error_at(
            table_cell_place(table, column),
            "the comma in %s could mark decimals or thousands; write decimal points and no "
            "thousands separators, or separate the cells with semicolons",
            quote(table_text(table, column).text).text);
    own->is_surely_decimal |= !number->could_mark_thousands;
    if (own->line == 0)
        own->line = table->row->where.line;
    if (own->doubtful_line == 0 && number->could_mark_thousands)
        own->doubtful_line = table->row->where.line;
    if (other->line == 0 || (own->doubtful_line == 0 && other->doubtful_line == 0))
        return true;
    return report_error_at(table_cell_place(table, column),
                           "%s has a %s but line %zu has a %s, so one may mark thousands; write one decimal "
                           "mark and no thousands separators",
                           quote(table_text(table, column).text).text, is_comma ? "comma" : "point",
                           other->doubtful_line ? other->doubtful_line : other->line,
                           is_comma ? "point" : "comma");
}

bool table_take_number(table_reader *table, size_t column, const parsed_number *number, double *value) {
    if (!isfinite(number->value))
        return report_error_at(table_cell_place(table, column), "%s is too large; the limit is about 1.8e308",
                               quote(table_text(table, column).text).text);
    if (number->is_rounded_whole && !table->has_warned_of_rounding) {
        report_warning_at(table_cell_place(table, column), "%s " ROUNDED_WHOLE,
                          quote(table_text(table, column).text).text);
        table->has_warned_of_rounding = true;
    }
    *value = number->value;
    table->sums[column].all += number->value;
    table->sums[column].has_numbers = true;
    return !number->decimal_mark || check_decimal_mark(table, column, number);
}

bool table_number(table_reader *table, size_t column, double *value) {
    text_span cell = table_text(table, column);
    parsed_number number;
    if (table->header.positions[column] >= table->row->count)
        return report_error_at(table_cell_place(table, column), "the row ends before this column, after %s",
                               quote(table->row->cells[table->row->count - 1].text).text);
    if (cell.size == 0)
        return report_error_at(table_cell_place(table, column), "the cell is empty; it needs a number");
    if (!parse_number(cell.text, &number))
        return report_error_at(table_cell_place(table, column),
                               "%s is not a finite number; write it like -1234.5 or 1.2e3, with no unit or "
                               "thousands separator",
                               quote(cell.text).text);
    return table_take_number(table, column, &number, value);
}

bool table_number_within(table_reader *table, size_t column, double limit, double *value) {
    return table_number(table, column, value) &&
           (fabs(*value) <= limit ||
            report_error_at(table_cell_place(table, column), "%s is beyond the limit of 1e%.0f",
                            quote(table_text(table, column).text).text, log10(limit)));
}

void table_compare_units(const table_reader *table, const table_reader *other) {
    warn_of_other_units(&table->header, &other->header);
}

bool table_id(const table_reader *table, size_t column, const char *noun, text_span *id) {
    *id = table_has(table, column) ? table_text(table, column) : (text_span){0};
    return !id->text || id->size > 0 ||
           report_error_at(table_cell_place(table, column), "the cell is empty; it needs the %s's name",
                           noun);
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
