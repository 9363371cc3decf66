// Dates as people write them, with an optional time of day, read as microseconds since 1970.
#ifndef CLI_FORMATS_DATES_H
#define CLI_FORMATS_DATES_H

#include <stdbool.h>

#define MICROSECONDS_PER_DAY 86400e6

typedef enum date_order { ORDER_UNKNOWN, DAY_FIRST, MONTH_FIRST } date_order;

typedef struct parsed_date {
    /// For 01/02/2024, what each order makes of it, or NAN if there is no such day. Else both are the same.
    double day_first, month_first;
    bool has_time, has_zone;
    bool is_shifted; ///< Its zone is not UTC, to which it was converted.
    bool is_rounded; ///< Down, as it has digits that a double does not hold.
} parsed_date;

/// Returns NULL for a date. Else it returns the cause, to follow the quoted text in a message.
/// `order` is what the user has given. 01.02.2024 has the day first unless that says otherwise.
const char *parse_date(const char *text, date_order order, parsed_date *date);

/// Whether the text has the three parts of a date, be they right or wrong.
bool looks_like_date(const char *text);

#endif
