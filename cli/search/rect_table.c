// Gives boxes and points the one form of a rectangle, and reads ids without a detour through double.
#include "search/rect_table.h"

#include "formats/numbers.h"
#include "formats/shape_columns.h"
#include "search/lookup.h"
#include "shell/memory.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const column_spec COLUMNS[] = {SHAPE_COLUMNS};

// These end before the radius.
static const table_schema SCHEMA = {COLUMNS, RADIUS, "min_x,min_y[,min_z],max_x,max_y[,max_z] or x,y[,z]"};
static const table_schema POINT_SCHEMA = {COLUMNS, RADIUS, "x,y[,z]"};

static const char SIZE_NAMES[] = RADIUS_NAMES ",width,bbox_width,box_width,w,size,size_x,x_size,extent,"
                                              "extent_x,half_width,half_size,half_x,half_extent_x";

bool rect_table_open(rect_table *rects, const char *path, const table_options *options, bool wants_points) {
    table_reader *table = rects->table =
        table_open_path(path, options, wants_points ? &POINT_SCHEMA : &SCHEMA);
    if (!table)
        return false;
    rects->holds_points =
        wants_points || (count_box_columns(table) == 0 && (table_has(table, X) || table_has(table, Y)));
    bool has_z = false;
    if (!(rects->holds_points ? require_point_columns : require_box_columns)(table, &has_z))
        return false;
    rects->dimensions = 2u + has_z;
    return !rects->holds_points ||
           table_refuse(table, SIZE_NAMES,
                        wants_points ? "gives a size, but each row is read as a point; delete it"
                                     : "gives a size, but each row is read as a point; give boxes as "
                                       "min_x,min_y,max_x,max_y");
}

void rect_table_close(rect_table *rects) {
    table_close(rects->table);
}

bool rect_table_has_ids(const rect_table *rects) {
    return table_has(rects->table, ID);
}

bool rect_table_fits(const rect_table *rects, const vcn_r_tree *tree, const char *index_name) {
    unsigned dimensions = vcn_r_tree_get_options(tree).dimensions;
    return rects->dimensions == dimensions ||
           report_error_at(table_row_place(rects->table), "the table is in %uD but %s is in %uD; %s %s",
                           rects->dimensions, index_name, dimensions, dimensions == 3 ? "add" : "remove",
                           rects->holds_points ? "the column z" : "the columns min_z and max_z");
}

static read_result read_rect(rect_table *rects, double limit, vcn_rect *rect) {
    read_result result = table_next_row(rects->table);
    exact_box box = {0};
    if (result != READ_OK)
        return result;
    if (!rects->holds_points && !read_box_cells(rects->table, rects->dimensions, limit, &box))
        return READ_FAILED;
    for (size_t axis = 0; rects->holds_points && axis < rects->dimensions; axis++) {
        if (!table_number_within(rects->table, X + axis, limit, &box.min[axis]))
            return READ_FAILED;
        box.max[axis] = box.min[axis];
    }
    memcpy(rect->min, box.min, sizeof rect->min);
    memcpy(rect->max, box.max, sizeof rect->max);
    return READ_OK;
}

static read_result read_query(rect_table *rects, double limit, vcn_rect *rect, text_span *id) {
    read_result result = read_rect(rects, limit, rect);
    return result == READ_OK ? read_ok_if(table_id(rects->table, ID, "query", id)) : result;
}

static read_result read_window(void *rects, void *item, text_span *id) {
    return read_query(rects, INFINITY, item, id);
}

static read_result read_point(void *rects, void *item, text_span *id) {
    return read_query(rects, VCN_INDEX_MAX_COORDINATE, item, id);
}

row_source rect_table_windows(rect_table *rects) {
    return (row_source){read_window, rects, sizeof(vcn_rect)};
}

row_source rect_table_points(rect_table *rects) {
    return (row_source){read_point, rects, sizeof(vcn_rect)};
}

// Spreadsheets and data frames may write 7 as 7.0, which loses nothing. 1.2E+17 has lost digits.
static bool read_id(const table_reader *table, uint64_t *id) {
    text_span cell = table_text(table, ID), digits = {cell.text, strcspn(cell.text, ".,")};
    const char *decimals = cell.text + digits.size + (digits.size < cell.size);
    size_t zero_count = strspn(decimals, "0");
    if (cell.size == 0)
        return report_error_at(table_cell_place(table, ID), "the cell is empty; it needs a whole number");
    return (parse_whole(digits, id) && !decimals[zero_count] && zero_count != 3) || // 7,000 may be thousands.
           report_error_at(table_cell_place(table, ID),
                           "%s is not a whole number from 0 to %" PRIu64 ", in plain digits",
                           quote(cell.text).text, UINT64_MAX);
}

bool rect_table_read_entries(rect_table *rects, entry_list *entries) {
    if (!table_refuse(rects->table, FRAME_NAMES, FRAME_CAUSE))
        return false;
    vcn_rect rect;
    read_result result;
    while ((result = read_rect(rects, VCN_INDEX_MAX_COORDINATE, &rect)) == READ_OK) {
        place where = table_row_place(rects->table);
        uint64_t id = entries->count;
        if (rect_table_has_ids(rects) && !read_id(rects->table, &id))
            return false;
        if (entries->count == VCN_R_TREE_MAX_BATCH)
            return report_error_at(where, "one change takes at most %d rows", VCN_R_TREE_MAX_BATCH);
        size_t position = entries->count++;
        entries->ids = reserve(entries->ids, &entries->id_capacity, entries->count, sizeof id);
        entries->rects = reserve(entries->rects, &entries->rect_capacity, entries->count, sizeof rect);
        entries->lines = reserve(entries->lines, &entries->line_capacity, entries->count, sizeof where.line);
        entries->ids[position] = id;
        entries->rects[position] = rect;
        entries->lines[position] = where.line;
    }
    return result == READ_END;
}

void entry_list_release(entry_list *entries) {
    free(entries->ids);
    free(entries->rects);
    free(entries->lines);
}
