// The columns that the user has named as the axes of a kd-tree.
#ifndef CLI_SEARCH_TYPED_COLUMNS_H
#define CLI_SEARCH_TYPED_COLUMNS_H

#include "formats/table_header.h"

#include <vicinal/index_kd_tree.h>

/// Starts as all zeros.
typedef struct typed_columns {
    column_spec specs[VCN_KD_TREE_MAX_DIMENSIONS + 1]; ///< With room for an id after the last.
    size_t count;
    char *list; ///< The names with commas between them, for messages.
} typed_columns;

/// Typed text without the spaces around it. Release it with `free`.
char *copy_trimmed(text_span text);

void typed_columns_release(typed_columns *columns);

/// Finds the name however it is spelled, or adds it. Reports an error if it is empty or one too many.
bool typed_columns_add(typed_columns *columns, text_span name, size_t *column);

#endif
