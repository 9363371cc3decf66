// The header is the first line that names two known columns under some separator. Lines above it are titles.
#include "formats/table_header.h"

#include "formats/dates.h"
#include "formats/numbers.h"
#include "shell/memory.h"

#include <string.h>

enum { MAX_TITLE_LINES = 100 };

// The rarest in ordinary text comes first, and wins a tie.
static const char SEPARATORS[] = "\t;,";

// Sets the separator if `line` is the header.
static bool recognise_header(table_header *header, text_span line) {
    size_t needed_score = header->options.typed_column_count == 1 ? 2 : 3, best_score = 0;
    bool is_uncut = false;
    for (const char *separator = SEPARATORS; *separator; separator++) {
        csv_row_try(header->names, line, *separator);
        size_t score = header_score(header);
        // Punctuation does not count in a name, so ",age" also matches under a separator that it lacks.
        if (score > best_score || (score == best_score && is_uncut && header->names->count > 1)) {
            best_score = score;
            is_uncut = header->names->count == 1;
            header->separator = *separator;
        }
    }
    return best_score >= needed_score;
}

static read_result read_filled_line(text_input *input, text_span *line) {
    read_result result;
    do
        result = text_input_read_line(input, line);
    while (result == READ_OK && strspn(line->text, " \t") + 1 == line->size);
    return result;
}

static void take_line(table_header *header, const char *text, char separator, place where) {
    header->separator = separator;
    csv_row_try(header->names, (text_span){text, strlen(text)}, separator);
    header->names->where = where;
}

// A line with one name is the header of a single column, unless the next line shows it to be a title.
static bool read_header_row(table_header *header, text_input *input, text_span line) {
    csv_row_try(header->names, line, header->separator);
    if (header->names->filled_count == 1) {
        char *first = copy_span(line), separator = header->separator;
        place where = text_input_place(input);
        read_result result = read_filled_line(input, &line);
        bool is_title = result == READ_OK && recognise_header(header, line);
        if (!is_title)
            take_line(header, first, separator, where);
        free(first);
        if (!is_title && result == READ_OK)
            text_input_repeat_line(input);
        if (!is_title)
            return result != READ_FAILED;
    }
    text_input_repeat_line(input);
    return csv_row_read(header->names, input, header->separator, 0) == READ_OK;
}

typedef struct title {
    char *text;
    place where;
} title;

static size_t count_numbers(csv_row *row, const title *line, char separator) {
    csv_row_try(row, (text_span){line->text, strlen(line->text)}, separator);
    size_t count = 0;
    parsed_number number;
    for (size_t i = 0; i < row->filled_count; i++)
        count += parse_any_number(row->cells[i].text, &number) || looks_like_date(row->cells[i].text);
    return count;
}

// Sorting a file may leave rows above its header.
static bool check_titles(const table_header *header, const title *titles, size_t count) {
    csv_row *row = csv_row_create();
    size_t i = 0;
    for (; i < count; i++) {
        size_t number_count = count_numbers(row, &titles[i], header->separator);
        if (number_count > 2 || (number_count > 0 && row->filled_count == header->names->filled_count))
            break;
    }
    csv_row_destroy(row);
    return i == count || report_error_at(titles[i].where,
                                         "this looks like data, but stands above the header on line %zu; "
                                         "move it below, or delete it",
                                         header->names->where.line);
}

// The line with the most words helps a user who has named a column that no line has.
static bool report_missing_header(table_header *header, const title *titles, size_t count) {
    size_t most_words = 0, best = 0;
    for (size_t i = 0; i < 3 * count && header->options.typed_column_count > 0; i++) {
        size_t number_count = count_numbers(header->names, &titles[i / 3], SEPARATORS[i % 3]);
        if (header->names->filled_count > most_words + number_count) {
            most_words = header->names->filled_count - number_count;
            best = i;
        }
    }
    take_line(header, titles[best / 3].text, SEPARATORS[best % 3], titles[best / 3].where);
    if (most_words > 0 && !assign_columns(header))
        return false;
    for (size_t column = 0; most_words > 0 && column < header->options.typed_column_count; column++)
        if (header->positions[column] == NO_POSITION)
            return report_missing_column(header, column);
    return report_error_at(titles->where,
                           "found no header with the columns %s, separated by commas, semicolons or tabs; if "
                           "the file has none, name its columns with --header",
                           header->schema->needed);
}

static bool find_header(table_header *header, text_input *input, title *titles, size_t *count) {
    text_span line;
    read_result result = READ_OK;
    while (*count <= MAX_TITLE_LINES && (result = read_filled_line(input, &line)) == READ_OK) {
        if (recognise_header(header, line))
            return read_header_row(header, input, line) && check_titles(header, titles, *count);
        titles[(*count)++] = (title){copy_span(line), text_input_place(input)};
    }
    if (result != READ_FAILED && *count == 0)
        return report_error_at((place){.file = text_input_place(input).file},
                               "the file is empty; it needs a header with %s", header->schema->needed);
    return result != READ_FAILED && report_missing_header(header, titles, *count);
}

// The separator that cuts `line` into the number of cells nearest to `name_count`.
static char choose_separator(csv_row *row, text_span line, size_t name_count) {
    char best = ',';
    size_t best_gap = SIZE_MAX;
    for (const char *separator = SEPARATORS; *separator; separator++) {
        csv_row_try(row, line, *separator);
        size_t gap = row->count > name_count ? row->count - name_count : name_count - row->count;
        if (row->count > 1 && gap < best_gap) {
            best_gap = gap;
            best = *separator;
        }
    }
    return best;
}

static bool take_given_names(table_header *header, text_input *input, const table_options *options) {
    text_span names = {options->header, strnlen(options->header, MAX_LINE_BYTES)}, line;
    read_result result = read_filled_line(input, &line);
    if (result == READ_OK && options->may_have_own_header && recognise_header(header, line))
        return read_header_row(header, input, line);
    header->separator = ',';
    if (result == READ_OK) {
        csv_row_try(header->names, names, ',');
        header->separator = choose_separator(header->names, line, header->names->count);
        text_input_repeat_line(input);
    }
    csv_row_try(header->names, names, ',');
    header->names->where = (place){.file = "--header"};
    return result != READ_FAILED;
}

bool table_header_read(table_header *header, text_input *input, const table_schema *schema,
                       const table_options *options) {
    header->schema = schema;
    header->options = *options;
    header->names = csv_row_create();
    header->positions = allocate(schema->column_count, sizeof *header->positions);
    for (size_t column = 0; column < schema->column_count; column++)
        header->positions[column] = NO_POSITION;
    title titles[MAX_TITLE_LINES + 1] = {{0}};
    size_t count = 0;
    bool is_found = options->header ? take_given_names(header, input, options)
                                    : find_header(header, input, titles, &count);
    while (count > 0)
        free(titles[--count].text);
    return is_found && assign_columns(header);
}

void table_header_release(table_header *header) {
    csv_row_destroy(header->names);
    free(header->positions);
}
