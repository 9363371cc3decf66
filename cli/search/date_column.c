// A date with two readings is taken day first, and its other reading is kept until the column has ended.
#include "search/date_column.h"

#include "shell/memory.h"

#include <math.h>
#include <stdlib.h>

typedef struct other_reading {
    size_t slot;
    double month_first;
} other_reading;

void add_dates_option(command_line *line, int *order) {
    add_option(line,
               (option_spec){"dates", .value_name = "auto|dmy|mdy",
                             .help = "whether 01/02/2024 has the day or the month first", .choice = order});
}

const char *parse_lone_date(const char *text, date_order order, parsed_date *date) {
    const char *fault = parse_date(text, order, date);
    if (fault)
        return fault;
    if (isnan(date->day_first) || (order == MONTH_FIRST && !isnan(date->month_first)))
        date->day_first = date->month_first;
    if (isnan(date->month_first) || order == DAY_FIRST)
        date->month_first = date->day_first;
    return date->day_first == date->month_first
               ? NULL
               : "could have the day or the month first; write it like 1960-01-31";
}

bool time_zones_add(time_zones *zones, const parsed_date *date, const char *text, place where) {
    excerpt *first = date->is_shifted ? &zones->shifted : &zones->bare;
    if ((date->is_shifted || !date->has_zone) && !*first->text)
        *first = quote(text);
    return !*zones->shifted.text || !*zones->bare.text ||
           report_error_at(where,
                           "%s has a time zone but %s has none; give every date a time and a zone, as in "
                           "2024-01-31T00:00+02:00",
                           zones->shifted.text, zones->bare.text);
}

void date_column_release(date_column *column) {
    free(column->others);
}

static void note(date_witness *witness, const char *text, place where) {
    if (witness->where.line == 0)
        *witness = (date_witness){where, quote(text)};
}

bool date_column_add(date_column *column, const parsed_date *date, int order, const char *text, place where,
                     double *values, size_t slot) {
    if (order != ORDER_UNKNOWN) {
        values[slot] = order == DAY_FIRST ? date->day_first : date->month_first;
        return !isnan(values[slot]) ||
               report_error_at(where, "%s is not a day of the calendar with --dates %s", quote(text).text,
                               order == DAY_FIRST ? "dmy" : "mdy");
    }
    values[slot] = isnan(date->day_first) ? date->month_first : date->day_first;
    if (isnan(date->day_first) || isnan(date->month_first)) {
        note(isnan(date->day_first) ? &column->month_first : &column->day_first, text, where);
    } else if (date->day_first != date->month_first) {
        note(&column->either, text, where);
        column->others =
            reserve(column->others, &column->other_capacity, column->other_count + 1, sizeof *column->others);
        column->others[column->other_count++] = (other_reading){slot, date->month_first};
    }
    return true;
}

static bool settle(const date_column *column, const char *scope, double *values) {
    size_t day_line = column->day_first.where.line, month_line = column->month_first.where.line;
    if (day_line > 0 && month_line > 0)
        return report_error_at(
            column->month_first.where,
            "%s has the month first, but %s on line %zu has the day first; write all dates one way",
            column->month_first.text.text, column->day_first.text.text, day_line);
    if (column->other_count > 0 && day_line == 0 && month_line == 0)
        return report_error_at(column->either.where,
                               "%s could have the day or the month first, and no date %s shows "
                               "which; give --dates dmy or --dates mdy",
                               column->either.text.text, scope);
    for (size_t i = 0; month_line > 0 && i < column->other_count; i++)
        values[column->others[i].slot] = column->others[i].month_first;
    return true;
}

bool date_column_settle(const date_column *column, double *values) {
    return settle(column, "in the column", values);
}

bool date_column_read(date_column *column, const parsed_date *date, int order, const char *text, place where,
                      double *value) {
    column->other_count = 0;
    return date_column_add(column, date, order, text, where, value, 0) && settle(column, "before it", value);
}
