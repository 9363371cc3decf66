// Cuts a line of BED at its tabs, or at spaces if it has none. The format has no quotes.
#include "formats/bed.h"

#include "formats/numbers.h"
#include "shell/spelling.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { CHROMOSOME, START, END, NAME, FIELD_COUNT };

// Fields that the line lacks are empty.
static void cut_fields(text_span line, text_span fields[FIELD_COUNT]) {
    const char *first_tab = memchr(line.text, '\t', line.size);
    bool has_tabs = first_tab && first_tab[strspn(first_tab, " \t")] != '\n';
    const char *next = line.text;
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        next += strspn(next, " ");
        size_t size = strcspn(next, has_tabs ? "\t\n" : " \t\n");
        fields[i] = (text_span){next, size};
        while (fields[i].size > 0 && next[fields[i].size - 1] == ' ')
            fields[i].size--;
        next += size + (next[size] != '\n');
    }
}

static excerpt field_text(text_span field) {
    excerpt copy;
    snprintf(copy.text, sizeof copy.text, "%.*s", (int)field.size, field.text);
    return copy;
}

// R writes 100000 as 1e+05, and data frames may write it as 100000.0.
static bool parse_position(text_span field, uint64_t *position) {
    if (parse_whole(field, position))
        return *position <= MAX_BED_POSITION;
    excerpt copy = field_text(field);
    parsed_number number;
    if (field.size >= sizeof copy.text || !parse_number(copy.text, &number) || number.could_mark_thousands ||
        !(number.value >= 0 && number.value <= MAX_BED_POSITION))
        return false;
    *position = (uint64_t)number.value;
    return number.value == floor(number.value) && !has_lost_digits(copy.text, number.value);
}

static bool holds_no_feature(const text_span fields[FIELD_COUNT]) {
    uint64_t position = 0;
    if (parse_position(fields[START], &position))
        return false;
    return is_among(field_text(fields[CHROMOSOME]).text, "track,browser") ||
           (strstr(make_plain(field_text(fields[START]).text).text, "start") &&
            strstr(make_plain(field_text(fields[END]).text).text, "end"));
}

static bool read_position(text_span field, place where, const char *column, uint64_t *position) {
    where.column = column;
    return parse_position(field, position) ||
           report_error_at(where, "%s is not a position; write a whole number from 0 to 1e15, in digits",
                           quote(field_text(field).text).text);
}

static bool read_feature(const text_span fields[FIELD_COUNT], place where, bed_feature *feature) {
    if (fields[CHROMOSOME].size == 0 || (fields[END].size == 0 && fields[NAME].size == 0))
        return report_error_at(where,
                               "a line of BED needs a chromosome, a start and an end, separated by tabs");
    *feature = (bed_feature){.chromosome = fields[CHROMOSOME], .name = fields[NAME]};
    if (!read_position(fields[START], where, "start", &feature->start) ||
        !read_position(fields[END], where, "end", &feature->end))
        return false;
    where.column = "start";
    return feature->start <= feature->end ||
           report_error_at(where, "%s is above end, which is %s", quote(field_text(fields[START]).text).text,
                           quote(field_text(fields[END]).text).text);
}

read_result bed_read(text_input *input, bed_feature *feature) {
    text_span line, fields[FIELD_COUNT];
    read_result result;
    while ((result = text_input_read_line(input, &line)) == READ_OK) {
        if (strchr("#\n", line.text[strspn(line.text, " \t")]))
            continue;
        cut_fields(line, fields);
        if (!holds_no_feature(fields))
            return read_ok_if(read_feature(fields, text_input_place(input), feature));
    }
    return result;
}
