// Dates as people write them, with an optional time of day, read as seconds on the Gregorian calendar.
#ifndef CLI_FORMATS_DATES_H
#define CLI_FORMATS_DATES_H

#include <stdbool.h>

enum { SECONDS_PER_DAY = 24 * 60 * 60 };

/// Of a second. Closer to 1, the end of a day could round up into the next.
#define LAST_FRACTION 0.9999

typedef enum date_order { ORDER_UNKNOWN, DAY_FIRST, MONTH_FIRST } date_order;

typedef struct parsed_date {
    /// For 01/02/2024, what each order makes of it, or NAN if there is no such day. Else both are the same.
    double day_first, month_first;
    bool has_time;
} parsed_date;

/// Returns NULL for a date. Else it returns the cause, to follow the quoted text in a message.
/// `order` is what the user has given. 01.02.2024 has the day first unless that says otherwise.
const char *parse_date(const char *text, date_order order, parsed_date *date);

/// The same for a date with no column to judge it by. It sets both readings to the one that holds.
const char *parse_lone_date(const char *text, date_order order, parsed_date *date);

/// Whether the text has the three parts of a date, be they right or wrong.
bool looks_like_date(const char *text);

#endif
