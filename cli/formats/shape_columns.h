// The columns that give a box, a ball or a point, spelled alike in every table that has them.
#ifndef CLI_FORMATS_SHAPE_COLUMNS_H
#define CLI_FORMATS_SHAPE_COLUMNS_H

#include "bodies/body.h"
#include "formats/table.h"

/// Such a table starts its schema with these. Each run of axes is in the order x, y, z.
enum { MIN_X, MIN_Y, MIN_Z, MAX_X, MAX_Y, MAX_Z, X, Y, Z, ID, RADIUS, SHAPE_COLUMN_COUNT };
#define SHAPE_COLUMNS                                                                                        \
    [MIN_X] = {"min_x", {"x_min"}}, [MIN_Y] = {"min_y", {"y_min"}}, [MIN_Z] = {"min_z", {"z_min"}},          \
    [MAX_X] = {"max_x", {"x_max"}}, [MAX_Y] = {"max_y", {"y_max"}}, [MAX_Z] = {"max_z", {"z_max"}},          \
    [X] = {"x", {POINT_NAMES("x")}}, [Y] = {"y", {POINT_NAMES("y")}}, [Z] = {"z", {POINT_NAMES("z")}},       \
    [RADIUS] = {"radius", {"r"}}, [ID] = {"id", {NULL}}

/// For `table_refuse`, where each row is read as a point.
#define RADIUS_NAMES "radius,r,diameter"

/// Of the four that a box in 2D needs.
int count_box_columns(const table_reader *table);

bool require_box_columns(const table_reader *table, bool *has_z);
bool require_point_columns(const table_reader *table, bool *has_z);

/// No coordinate's magnitude is above `limit`.
bool read_box_cells(table_reader *table, size_t axis_count, double limit, exact_box *box);

#endif
