// One table, through each reader of tables. The first byte stands for --encoding, --header and --decimal.
#include "formats/body_table.h"
#include "formats/portal_table.h"
#include "fuzz/tool_input.h"
#include "search/point_file.h"
#include "search/rect_table.h"
#include "search/row_points.h"

#include <locale.h>
#include <math.h>

static void read_bodies(table_options options) {
    byte_input *source = byte_input_open("-");
    body_table *bodies = source ? body_table_open(source, &(body_table_options){.table = options}) : NULL;
    read_result result = bodies ? READ_END : READ_FAILED;
    for (double frame; result == READ_END && body_table_next_frame(bodies, &frame) == READ_OK;) {
        require(isfinite(frame));
        uint32_t id;
        body found;
        do
            result = body_table_next_body(bodies, &id, &found);
        while (result == READ_OK);
    }
    body_table_close(bodies);
}

static void read_portals(table_options options) {
    portal_table level = {0};
    if (portal_table_read(&level, "-", &options)) {
        for (size_t i = 0; i < level.corner_count; i++) {
            require(level.corners[i].portal < level.portal_names.count);
            const listed_portal *portal = &level.portals[level.corners[i].portal];
            require(portal->rooms[0] < level.room_names.count && portal->rooms[1] < level.room_names.count);
        }
    }
    portal_table_release(&level);
}

static void read_rects(table_options options) {
    rect_table rects = {0};
    entry_list entries = {0};
    if (rect_table_open(&rects, "-", &options, false) && rect_table_read_entries(&rects, &entries))
        for (size_t i = 0; i < entries.count; i++)
            for (unsigned axis = 0; axis < rects.dimensions; axis++)
                require(entries.rects[i].min[axis] <= entries.rects[i].max[axis]);
    entry_list_release(&entries);
    rect_table_close(&rects);
}

static void read_points(table_options options) {
    point_file file = {0};
    row_list rows = {0};
    if (point_file_open(&file, "-", &(typed_columns){0}, options, (model_options){0})) {
        row_source source = point_file_rows(&file);
        if (row_list_read_all(&rows, &source, "the input"))
            for (size_t i = 0; i < rows.count * file.dimensions; i++)
                require(isfinite(((const double *)rows.items)[i]));
    }
    row_list_release(&rows);
    point_file_close(&file);
}

// As `vicinal range` does, with a column of numbers and one of dates.
static void read_typed_columns(table_options options, bool skips_invalid) {
    conditions wanted = {0};
    require(conditions_add(&wanted, "x>0") && conditions_add(&wanted, "date<2000-01-01"));
    table_schema schema = {wanted.columns.specs, wanted.columns.count, wanted.columns.list};
    options.typed_column_count = schema.column_count;
    table_reader *table = table_open_path("-", &options, &schema);
    row_points points = {.wanted = &wanted, .skips_invalid = skips_invalid};
    read_result result = read_ok_if(table && table_require(table, 0) && table_require(table, 1));
    while (result == READ_OK && (result = table_next_row(table)) == READ_OK)
        result = read_ok_if(row_points_add(&points, table));
    if (result == READ_END && row_points_finish(&points))
        for (size_t i = 0; i < points.count * schema.column_count; i++)
            require(isfinite(points.values[i]));
    row_points_release(&points);
    table_close(table);
    conditions_release(&wanted);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0)
        return 0;
    setlocale(LC_CTYPE, "C.UTF-8"); // As the command does.
    // An encoding is always named, which also keeps the reader of points from taking the table for a model.
    table_options options = {.encoding = chosen_encoding(data[0]),
                             .header = data[0] & 4 ? "id,x,y,z,radius,date,room_a,room_b" : NULL,
                             .may_have_own_header = data[0] & 8,
                             .decimal_mark = (data[0] >> 5) % 3};
    void (*const readers[])(table_options) = {read_bodies, read_portals, read_rects, read_points};
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        feed_standard_input(data + 1, size - 1);
        readers[i](options);
    }
    feed_standard_input(data + 1, size - 1);
    read_typed_columns(options, data[0] & 16);
    return 0;
}
