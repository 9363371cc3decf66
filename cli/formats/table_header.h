// Finds a table's header and separator.
#ifndef CLI_FORMATS_TABLE_HEADER_H
#define CLI_FORMATS_TABLE_HEADER_H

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

/// Reads up to the first row of data. Release the header whether this fails or not.
bool table_header_read(table_header *header, text_input *input, const table_schema *schema,
                       const table_options *options);
void table_header_release(table_header *header);

#endif
