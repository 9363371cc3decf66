// Numbers as people write them: with either decimal mark, and perhaps with their thousands set apart.
#ifndef CLI_FORMATS_NUMBERS_H
#define CLI_FORMATS_NUMBERS_H

#include "formats/byte_input.h"
#include "formats/decimal.h"

typedef struct parsed_number {
    double value;                      ///< Infinite if it is too large.
    char decimal_mark, thousands_mark; ///< 0 for none.
    bool could_mark_thousands;         ///< As in "1,234", which was read as 1.234.
} parsed_number;

/// Reads all of `text` as a sign, digits with a decimal point or comma, and an exponent.
bool parse_number(const char *text, parsed_number *number);

/// The same for a number with groups of thousands, such as "1,234", "1.234,5" or "1 234".
bool parse_grouped_number(const char *text, parsed_number *number);

static inline bool parse_any_number(const char *text, parsed_number *number) {
    return parse_number(text, number) || parse_grouped_number(text, number);
}

/// Whether `text` has digits that its double `value` has lost, as a time in nanoseconds does.
bool has_lost_digits(const char *text, double value);

/// Reads all of `text` as digits, exactly. False if it is anything else, or needs more than 64 bits.
bool parse_whole(text_span text, uint64_t *value);

#endif
