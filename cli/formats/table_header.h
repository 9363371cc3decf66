// Finds a table's header and separator.
#ifndef CLI_FORMATS_TABLE_HEADER_H
#define CLI_FORMATS_TABLE_HEADER_H

#include "formats/column_names.h"

/// Reads up to the first row of data. Release the header whether this fails or not.
bool table_header_read(table_header *header, text_input *input, const table_schema *schema,
                       const table_options *options);
void table_header_release(table_header *header);

#endif
