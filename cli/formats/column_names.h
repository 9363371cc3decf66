// Matches the names in a header with the columns that a command asks for. What is false has been reported.
#ifndef CLI_FORMATS_COLUMN_NAMES_H
#define CLI_FORMATS_COLUMN_NAMES_H

#include "formats/table_header.h"

/// The end of a name such as "x (mm)" or "x_mm", or "".
const char *find_unit(const char *name);

/// Two points for each known column, and one for each that is mistyped.
size_t header_score(const table_header *header);

/// Fills the header's positions. Two names for one column are an error, and so are mixed units.
bool assign_columns(table_header *header);

/// The schemas of the two have the same columns.
bool check_same_units(const table_header *header, const table_header *other);

/// A column named "unit" states the same one in every row.
bool check_row_unit(table_header *header, const csv_row *row);

/// Gives the nearest name in the header.
bool report_missing_column(const table_header *header, size_t column);

/// No unused column has one of `names`, which commas separate. `cause` follows the name in the message.
bool refuse_unused(const table_header *header, const char *names, const char *cause);

/// No unused column may stand for one that is missing.
bool check_unused_columns(const table_header *header);

#endif
