// Matches the names in a header with the columns that a command asks for. What is false has been reported.
#ifndef CLI_FORMATS_COLUMN_NAMES_H
#define CLI_FORMATS_COLUMN_NAMES_H

#include "formats/csv_row.h"
#include "shell/spelling.h"

#define NO_POSITION SIZE_MAX

enum { MAX_OTHER_NAMES = 8 };

/// Letter case, spaces and punctuation never matter, so "min_x" covers "Min X" and "minx".
typedef struct column_spec {
    const char *name;
    const char *other_names[MAX_OTHER_NAMES];
} column_spec;

/// The other names of a point's coordinate in every table, for an axis such as "x".
#define POINT_NAMES(axis) "center_" axis, "centre_" axis, "c" axis, "pos_" axis, "position_" axis, "p" axis

/// The columns that a command knows. It refers to them by their index here.
typedef struct table_schema {
    const column_spec *columns;
    size_t column_count;
    const char *needed; ///< For messages, such as "x,y,z".
} table_schema;

typedef struct table_options {
    const char *encoding;
    const char *header;       ///< If not NULL, it stands in for a header that the file lacks.
    bool may_have_own_header; ///< `header` serves several files, and yields to a header on the first line.
    const char *ignored;      ///< Names of columns, separated by commas.
    int decimal_mark;         ///< 0 if not given, 1 for the point and 2 for the comma.
    bool keeps_totals, are_columns_unrelated;
    size_t typed_column_count; ///< How many of the schema's first columns the user has named.
} table_options;

typedef struct table_header {
    const table_schema *schema;
    table_options options;
    char separator;
    bool has_colours;
    size_t unit_position;
    plain_name unit;
    csv_row *names;
    size_t *positions; ///< For each column of the schema, its cell in a row, or NO_POSITION.
} table_header;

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
