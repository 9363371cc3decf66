// Conditions such as "salary>3000", merged into one range for each column that they name.
#ifndef CLI_SEARCH_CONDITIONS_H
#define CLI_SEARCH_CONDITIONS_H

#include "search/date_column.h"
#include "search/typed_columns.h"

/// The value of a condition, as typed and as read.
typedef struct condition_bound {
    size_t column;
    char *text;
    double value;
    bool is_rounded;
} condition_bound;

/// Starts as all zeros, but for the order.
typedef struct conditions {
    int order; ///< The `date_order` that the user has given.
    typed_columns columns;
    vcn_range ranges[VCN_KD_TREE_MAX_DIMENSIONS]; ///< Inverted where conditions contradict each other.
    bool holds_dates[VCN_KD_TREE_MAX_DIMENSIONS];
    time_zones zones[VCN_KD_TREE_MAX_DIMENSIONS];
    condition_bound *bounds;
    size_t bound_count, bound_capacity;
} conditions;

void conditions_release(conditions *all);

bool conditions_add(conditions *all, const char *text);

/// Rounding keeps the order of values, so it can mislead only where a cell comes out equal to a bound. That
/// is an error. `date` is NULL for a number.
bool conditions_check_tie(const conditions *all, size_t column, const char *text, place where, double value,
                          const parsed_date *date);

#endif
