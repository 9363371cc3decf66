// The one reader of tables: rows one at a time, and cells as text, numbers or yes and no.
//
// A `column` is an index into the schema. Whatever fails has reported an error that names the place.
#ifndef CLI_FORMATS_TABLE_H
#define CLI_FORMATS_TABLE_H

#include "formats/name_set.h"
#include "formats/numbers.h"
#include "formats/table_header.h"
#include "shell/options.h"

typedef struct table_reader table_reader;

void add_table_options(command_line *line, table_options *options);

/// Takes over `source` and reads the header; NULL on failure. `schema` must outlive the table.
table_reader *table_open(byte_input *source, const table_options *options, const table_schema *schema);

/// The same for a file, or for "-".
table_reader *table_open_path(const char *path, const table_options *options, const table_schema *schema);

/// Accepts NULL.
void table_close(table_reader *table);

bool table_has(const table_reader *table, size_t column);
bool table_require(const table_reader *table, size_t column);
bool table_require_all(const table_reader *table, size_t first, size_t end);

/// Fails if an unused column has one of `names`, which commas separate. `cause` says why it matters, and what
/// to do.
bool table_refuse(const table_reader *table, const char *names, const char *cause);

/// Goes to the next row that is not empty. Some faults show only at the end, so read up to READ_END.
read_result table_next_row(table_reader *table);

/// All the cells of the header, and of the current row.
const csv_row *table_names(const table_reader *table);
const csv_row *table_cells(const table_reader *table);

/// The current row, or before the first the header.
place table_row_place(const table_reader *table);
place table_cell_place(const table_reader *table, size_t column);

/// Followed by a NUL, and empty if the table or the row lacks the column. Valid until the next row.
text_span table_text(const table_reader *table, size_t column);

/// The number is finite. An empty cell is an error.
bool table_number(table_reader *table, size_t column, double *value);

/// The same, for a number whose magnitude is at most `limit`, a power of ten.
bool table_number_within(table_reader *table, size_t column, double limit, double *value);

/// `table_number` for a caller that sees to it that lost digits change no answer.
bool table_nearest_double(table_reader *table, size_t column, double *value);

/// Fails if two tables with like schemas state different units.
bool table_compare_units(const table_reader *table, const table_reader *other);

/// Not empty if the table has the column; else its text is NULL. `noun` says what a row is.
bool table_id(const table_reader *table, size_t column, const char *noun, text_span *id);

/// The number of the cell's text among `names`, which may grow to `limit`. An empty cell is an error.
bool table_name(const table_reader *table, size_t column, name_set *names, size_t limit, uint32_t *number);

/// An empty cell is false.
bool table_flag(const table_reader *table, size_t column, bool *value);

#endif
