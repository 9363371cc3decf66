// Reads each cell as the kind that its condition has. A cell that is left out stays NAN until the finish.
#include "search/row_points.h"

#include "formats/numbers.h"
#include "shell/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SKIP_HINT "; --skip-invalid leaves out such rows"

void row_points_release(row_points *points) {
    for (size_t column = 0; column < VCN_KD_TREE_MAX_DIMENSIONS; column++)
        date_column_release(&points->dates[column]);
    free(points->values);
    free(points->rows);
}

static bool leave_out(left_out *cells, const char *text, place where) {
    if (cells->count++ == 0)
        *cells = (left_out){1, where, quote(text)};
    return true;
}

// NULL if the cell is of its column's kind.
static const char *find_fault(const char *text, bool wants_date, int order, parsed_date *date) {
    parsed_number number;
    if (wants_date)
        return parse_date(text, (date_order)order, date);
    if (parse_any_number(text, &number))
        return NULL;
    return looks_like_date(text)
               ? "is a date, but the condition has a number; write its value like 1960-01-31"
               : "is not a number; write it like -1234.5 or 1.2e3, with no unit";
}

static bool read_cell(row_points *points, table_reader *table, size_t column, size_t slot) {
    const char *text = table_text(table, column).text;
    place where = table_cell_place(table, column);
    points->values[slot] = NAN;
    if (!*text)
        return leave_out(&points->empty[column], text, where);
    bool is_date = points->wanted->holds_dates[column];
    parsed_date date;
    const char *fault = find_fault(text, is_date, points->wanted->order, &date);
    if (fault && points->skips_invalid)
        return leave_out(&points->invalid[column], text, where);
    if (fault)
        return report_error_at(where, "%s %s%s", quote(text).text, fault,
                               looks_like_date(text) ? "" : SKIP_HINT);
    conditions *wanted = points->wanted;
    double *value = &points->values[slot];
    if (is_date)
        return time_zones_add(&wanted->zones[column], &date, text, where) &&
               conditions_check_tie(wanted, column, text, where, date.day_first, &date) &&
               conditions_check_tie(wanted, column, text, where, date.month_first, &date) &&
               date_column_add(&points->dates[column], &date, wanted->order, text, where, points->values,
                               slot);
    return table_nearest_double(table, column, value) &&
           conditions_check_tie(wanted, column, text, where, *value, NULL) &&
           (fabs(*value) <= VCN_INDEX_MAX_COORDINATE ||
            report_error_at(where, "%s is beyond the limit of 1e150", quote(text).text));
}

bool row_points_add(row_points *points, table_reader *table) {
    if (points->count == VCN_KD_TREE_MAX_POINTS)
        return report_error_at(table_row_place(table), "there are more than %d rows", VCN_KD_TREE_MAX_POINTS);
    size_t width = points->wanted->columns.count;
    points->values = reserve(points->values, &points->capacity, points->count + 1, width * sizeof(double));
    for (size_t column = 0; column < width; column++)
        if (!read_cell(points, table, column, points->count * width + column))
            return false;
    points->count++;
    return true;
}

static void warn_of_left_out(const left_out *empty, const left_out *invalid, const char *kind) {
    if (empty->count == 1)
        report_warning_at(empty->first, "the cell is empty, so its row does not match");
    if (empty->count > 1)
        report_warning_at(empty->first, "this cell and %zu more below are empty, so their rows do not match",
                          empty->count - 1);
    if (invalid->count == 1)
        report_warning_at(invalid->first, "%s is not a %s, so its row is left out", invalid->text.text, kind);
    if (invalid->count > 1)
        report_warning_at(invalid->first, "%s and %zu more below are not %ss, so their rows are left out",
                          invalid->text.text, invalid->count - 1, kind);
}

static void drop_incomplete(row_points *points, size_t width) {
    size_t row_count = points->count;
    points->rows = allocate(row_count, sizeof *points->rows);
    points->count = 0;
    for (size_t row = 0; row < row_count; row++) {
        const double *point = points->values + row * width;
        bool is_complete = true;
        for (size_t column = 0; column < width; column++)
            is_complete &= !isnan(point[column]);
        if (is_complete) {
            memmove(points->values + points->count * width, point, width * sizeof *point);
            points->rows[points->count++] = (uint32_t)row;
        }
    }
}

bool row_points_finish(row_points *points) {
    size_t width = points->wanted->columns.count;
    for (size_t column = 0; column < width; column++) {
        if (!date_column_settle(&points->dates[column], points->values))
            return false;
        warn_of_left_out(&points->empty[column], &points->invalid[column],
                         points->wanted->holds_dates[column] ? "date" : "number");
    }
    drop_incomplete(points, width);
    return true;
}
