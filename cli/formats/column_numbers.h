// What a table's numbers show only together: whether the mark in 1.234 sets off decimals or thousands, and
// whether a row named "Total" sums up the others. What stays in doubt is an error.
#ifndef CLI_FORMATS_COLUMN_NUMBERS_H
#define CLI_FORMATS_COLUMN_NUMBERS_H

#include "formats/csv_row.h"
#include "formats/numbers.h"

typedef struct column_numbers {
    double sum, sum_at_label;
    bool has_whole, has_doubt;
} column_numbers;

typedef struct mark_use {
    bool marks_decimals, marks_thousands; ///< In some number that can be read only one way.
    place doubt;                          ///< The first number that can be read both ways; line 0 for none.
    excerpt text;
    bool was_read_as_thousands;
} mark_use;

/// Starts as all zeros, but for the first three fields.
typedef struct table_numbers {
    char separator, decimal_mark; ///< The mark is 0 unless the user has given it.
    bool keeps_totals;

    mark_use marks[2]; ///< The point, then the comma.
    bool mixes_whole_and_doubt;
    const char *label; ///< Of the current row, if it is a word such as "Total".
    size_t rows_since_label;
    place lone_total; ///< Of the current row, if it repeats the only row above; else line 0.
} table_numbers;

void numbers_start_row(table_numbers *all, const csv_row *row);

/// Corrects `number`, which was parsed from `text`, where its mark is known to set off thousands.
bool numbers_add(table_numbers *all, column_numbers *column, const char *text, const place *where,
                 parsed_number *number);

bool numbers_finish(const table_numbers *all);

#endif
