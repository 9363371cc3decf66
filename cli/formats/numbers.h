// Numbers as text: read to the nearest double, and written in the fewest digits that read back the same.
#ifndef CLI_FORMATS_NUMBERS_H
#define CLI_FORMATS_NUMBERS_H

#include "formats/byte_input.h"

#include <stdint.h>

enum { NUMBER_TEXT_BYTES = 40 };

/// Up to here, a double holds every whole number.
#define MAX_EXACT_WHOLE 0x1p53

typedef struct parsed_number {
    double value;              ///< Infinite if it is too large.
    char decimal_mark;         ///< '.', ',' or 0.
    bool could_mark_thousands; ///< As in "1,234".
    bool is_rounded_whole;     ///< Plain digits, more than a double holds, as in a time in nanoseconds.
} parsed_number;

/// Follows the quoted text of such a number in a warning.
#define ROUNDED_WHOLE "has more digits than a double holds, so it may compare equal to a number near it"

/// Reads all of `text` as a sign, digits with a decimal point or comma, and an exponent.
bool parse_number(const char *text, parsed_number *number);

/// Reads all of `text` as digits, exactly. False if it is anything else, or needs more than 64 bits.
bool parse_whole(text_span text, uint64_t *value);

/// These write at most NUMBER_TEXT_BYTES, a final NUL included, and return the size without it.
size_t format_whole(uint64_t value, char *text);
size_t format_number(double value, char *text);

#endif
