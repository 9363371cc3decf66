// Decides from a whole column whether dates such as 01/02/2024 have the day or the month first.
#ifndef CLI_SEARCH_DATE_COLUMN_H
#define CLI_SEARCH_DATE_COLUMN_H

#include "formats/dates.h"
#include "shell/options.h"

/// The first cell of a kind. Its line is 0 if there was none.
typedef struct date_witness {
    place where;
    excerpt text;
} date_witness;

/// Starts as all zeros.
typedef struct date_column {
    date_witness day_first, month_first, either;
    struct other_reading *others;
    size_t other_count, other_capacity;
} date_column;

/// Of all the dates that are compared with each other. Starts as all zeros.
typedef struct time_zones {
    excerpt shifted, bare; ///< The first with an offset from UTC, and the first with no zone.
} time_zones;

/// Fails once there are both, as a date with no zone could then be in either.
bool time_zones_add(time_zones *zones, const parsed_date *date, const char *text, place where);

/// `parse_date` for a date with no column to judge it by. It sets both readings to the one that holds.
const char *parse_lone_date(const char *text, date_order order, parsed_date *date);

/// `--dates`, which sets a `date_order`.
void add_dates_option(command_line *line, int *order);

void date_column_release(date_column *column);

/// Sets `values[slot]`, for now. `order` is the `date_order` that the user has given.
bool date_column_add(date_column *column, const parsed_date *date, int order, const char *text, place where,
                     double *values, size_t slot);

/// After the last cell: corrects the values, or reports that the column leaves the order open.
bool date_column_settle(const date_column *column, double *values);

/// Both steps at once, for rows that are not kept: only the dates so far can show the order.
bool date_column_read(date_column *column, const parsed_date *date, int order, const char *text, place where,
                      double *value);

#endif
