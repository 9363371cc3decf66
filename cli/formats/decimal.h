// Doubles to and from decimal text, by the C++ library, whose calls are several times faster than C's.
#ifndef CLI_FORMATS_DECIMAL_H
#define CLI_FORMATS_DECIMAL_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { NUMBER_TEXT_BYTES = 40 };

/// Up to here, a double holds every whole number.
#define MAX_EXACT_WHOLE 0x1p53

/// Sets the nearest double, and returns the first character that is no part of the number.
const char *read_decimal(const char *text, double *value);

/// The fewest digits that read back the same. These write at most NUMBER_TEXT_BYTES, a final NUL included,
/// and return the size without it.
size_t format_whole(uint64_t value, char *text);
size_t format_number(double value, char *text);

#ifdef __cplusplus
}
#endif

#endif
