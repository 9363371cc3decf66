// Reads points from a table, or from the vertices of a model.
#ifndef CLI_SEARCH_POINT_FILE_H
#define CLI_SEARCH_POINT_FILE_H

#include "formats/row_list.h"
#include "models/load.h"
#include "search/typed_columns.h"

/// Starts as all zeros, and is not moved once open.
typedef struct point_file {
    place where; ///< Of the header.
    size_t dimensions;
    size_t axes[VCN_KD_TREE_MAX_DIMENSIONS]; ///< For each, its column of the table or its axis of the model.

    table_reader *table;
    column_spec columns[VCN_KD_TREE_MAX_DIMENSIONS + 1];
    table_schema schema;
    size_t id_column;

    model scene;
    size_t part, vertex;
} point_file;

/// With no `columns`, the points are x,y[,z]. It may fork, like `model_load`. Close it either way.
bool point_file_open(point_file *file, const char *path, const typed_columns *columns, table_options table,
                     model_options as_model);
void point_file_close(point_file *file);

/// Fails if one of the `count` columns from `first` on states another unit than the model does.
bool check_unit_of_model(const table_reader *table, size_t first, size_t count, const model *scene);

/// Each item is a `double` for each dimension.
row_source point_file_rows(point_file *file);

#endif
