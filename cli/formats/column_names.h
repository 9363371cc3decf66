// Matches the names in a header with the columns that a command asks for.
#ifndef CLI_FORMATS_COLUMN_NAMES_H
#define CLI_FORMATS_COLUMN_NAMES_H

#include "formats/table_header.h"

/// Two points for each known column, and one for each that is mistyped.
size_t header_score(const csv_row *row, const table_schema *schema);

bool names_column(const csv_row *row, const column_spec *column);

/// Fills the header's positions. Two names for one column are an error.
bool assign_columns(table_header *header);

/// The schemas of the two have the same columns.
void warn_of_other_units(const table_header *header, const table_header *other);

/// Gives the nearest name in the header, and returns false.
bool report_missing_column(const table_header *header, size_t column);

/// Warns of each ignored column that is one letter away from a missing one.
void warn_of_mistyped_columns(const table_header *header);

#endif
