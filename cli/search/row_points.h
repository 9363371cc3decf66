// Turns the rows of a table into points, with a coordinate for each column that a condition names.
#ifndef CLI_SEARCH_ROW_POINTS_H
#define CLI_SEARCH_ROW_POINTS_H

#include "formats/table.h"
#include "search/conditions.h"
#include "search/date_column.h"

/// Cells that keep their rows from matching.
typedef struct left_out {
    size_t count;
    place first;
    excerpt text;
} left_out;

/// Starts as all zeros, but for the first two fields.
typedef struct row_points {
    conditions *wanted;
    bool skips_invalid;

    double *values;
    uint32_t *rows; ///< After the finish, the row of each point. Rows with a cell left out have none.
    size_t count, capacity;

    date_column dates[VCN_KD_TREE_MAX_DIMENSIONS];
    left_out empty[VCN_KD_TREE_MAX_DIMENSIONS], invalid[VCN_KD_TREE_MAX_DIMENSIONS];
} row_points;

void row_points_release(row_points *points);

/// Adds the table's current row.
bool row_points_add(row_points *points, table_reader *table);

/// Settles the dates, and warns of what was left out.
bool row_points_finish(row_points *points);

#endif
