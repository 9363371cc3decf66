// Checks that a table has the columns of a shape, and reads a box from them.
#include "formats/shape_columns.h"

static const column_spec COLUMNS[] = {SHAPE_COLUMNS};

int count_box_columns(const table_reader *table) {
    return table_has(table, MIN_X) + table_has(table, MIN_Y) + table_has(table, MAX_X) +
           table_has(table, MAX_Y);
}

// A height in the columns of the other shape would be passed over.
static bool check_flat(const table_reader *table, size_t column, const char *advice) {
    return !table_has(table, column) ||
           report_error_at(table_cell_place(table, column),
                           "the shapes are read in 2D; give %s, or leave this column out with --ignore",
                           advice);
}

bool require_box_columns(const table_reader *table, bool *has_z) {
    *has_z = table_has(table, MIN_Z) || table_has(table, MAX_Z);
    for (size_t axis = 0; axis < 2u + *has_z; axis++)
        if (!table_require(table, MIN_X + axis) || !table_require(table, MAX_X + axis))
            return false;
    return *has_z || check_flat(table, Z, "min_z and max_z");
}

bool require_point_columns(const table_reader *table, bool *has_z) {
    *has_z = table_has(table, Z);
    return table_require(table, X) && table_require(table, Y) &&
           (*has_z || (check_flat(table, MIN_Z, "z") && check_flat(table, MAX_Z, "z")));
}

bool read_box_cells(table_reader *table, size_t axis_count, double limit, exact_box *box) {
    for (size_t axis = 0; axis < axis_count; axis++) {
        if (!table_number_within(table, MIN_X + axis, limit, &box->min[axis]) ||
            !table_number_within(table, MAX_X + axis, limit, &box->max[axis]))
            return false;
        if (box->min[axis] > box->max[axis])
            return report_error_at(table_cell_place(table, MIN_X + axis), "%s is above %s, which is %s",
                                   quote(table_text(table, MIN_X + axis).text).text,
                                   COLUMNS[MAX_X + axis].name,
                                   quote(table_text(table, MAX_X + axis).text).text);
    }
    return true;
}
