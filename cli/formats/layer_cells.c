// Turns masks and names of layers into the bits that the world takes.
#include "formats/layer_cells.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <strings.h>

enum { LAYER_COUNT = 64 };

static const char NAME_SEPARATORS[] = "|,; \t\n";
static const char DEFAULT_LAYER[] = "default";

static bool starts_like_number(const char *text) {
    return isdigit((unsigned char)*text) || *text == '-' || *text == '+';
}

static bool parse_mask(const char *text, uint64_t *mask) {
    bool is_hexadecimal = text[0] == '0' && tolower((unsigned char)text[1]) == 'x';
    char *end = NULL;
    errno = 0;
    *mask = strtoull(text, &end, is_hexadecimal ? 16 : 10);
    if (*text != '-' && errno == 0 && !*end)
        return true;
    // Data frames write "5.0" in a column that has gaps. "1,0" could be a list, and "1E+18" has lost bits.
    parsed_number number;
    if (!parse_number(text, &number) || number.decimal_mark == ',' || number.could_mark_thousands ||
        number.value < 0 || number.value >= MAX_EXACT_WHOLE || number.value != floor(number.value))
        return false;
    *mask = (uint64_t)number.value;
    return true;
}

static bool report_bad_layers(place where, const char *text) {
    return report_error_at(
        where, "%s is neither a mask of 64 bits, such as 5 or 0x5, nor names, such as player|enemy",
        quote(text).text);
}

static bool parse_names(layer_reader *reader, place where, const char *text, uint64_t *layers) {
    if (reader->names.count == 0)
        name_set_add(&reader->names, (text_span){DEFAULT_LAYER, sizeof DEFAULT_LAYER - 1});
    for (const char *name = text + strspn(text, NAME_SEPARATORS); *name;) {
        if (starts_like_number(name) || *name == '#') // A spreadsheet's errors start with #.
            return report_bad_layers(where, text);
        size_t size = strcspn(name, NAME_SEPARATORS);
        bool is_default = size == strlen(DEFAULT_LAYER) && strncasecmp(name, DEFAULT_LAYER, size) == 0;
        uint32_t bit = is_default ? 0 : name_set_add(&reader->names, (text_span){name, size});
        if (bit >= LAYER_COUNT)
            return report_error_at(where, "%s goes beyond the limit of %d layers, '%s' included",
                                   quote(text).text, LAYER_COUNT, DEFAULT_LAYER);
        *layers |= (uint64_t)1 << bit;
        name += size + strspn(name + size, NAME_SEPARATORS);
    }
    return true;
}

bool read_layers(layer_reader *reader, const table_reader *table, size_t column, uint64_t *layers) {
    *layers = 0;
    const char *text = table_text(table, column).text;
    if (!*text)
        return true;
    place where = table_cell_place(table, column);
    bool is_mask = starts_like_number(text);
    if (is_mask && !parse_mask(text, layers))
        return report_bad_layers(where, text);
    if (!is_mask && !parse_names(reader, where, text, layers))
        return false;

    size_t *first_line = is_mask ? &reader->first_mask_line : &reader->first_name_line;
    if (*layers != 0 && *first_line == 0)
        *first_line = where.line;
    if (reader->first_mask_line == 0 || reader->first_name_line == 0)
        return true;
    return report_error_at(where,
                           "line %zu gives layers as a mask and line %zu by name; use one or the other",
                           reader->first_mask_line, reader->first_name_line);
}
