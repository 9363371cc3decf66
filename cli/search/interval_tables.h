// Reads a table of intervals and a table of queries, which hold numbers or dates alike.
#ifndef CLI_SEARCH_INTERVAL_TABLES_H
#define CLI_SEARCH_INTERVAL_TABLES_H

#include "search/date_column.h"
#include "search/lookup.h"

#include <vicinal/index_interval_tree.h>

typedef struct value_list {
    double *values;
    size_t count, capacity;
} value_list;

/// Starts as all zeros, but for the order.
typedef struct interval_tables {
    int date_order; ///< The `date_order` that the user has given.

    table_reader *tables[2]; ///< The intervals, then the queries.
    date_column dates[2];
    date_witness first_cell; ///< It decides whether both tables hold dates or numbers.
    bool holds_dates;
    time_zones zones;

    const row_list *intervals;
    value_list rounded[2], all[2]; ///< The intervals' starts, then their ends. `all` is filled on first use.
} interval_tables;

/// Opens both files and reads the first. Each item of `intervals` becomes a `vcn_interval`.
bool interval_tables_read(interval_tables *input, char *const *paths, const lookup_settings *settings,
                          row_list *intervals);
void interval_tables_close(interval_tables *input);

/// Each item is a `vcn_range`.
row_source interval_tables_queries(interval_tables *input);

#endif
