// Tells a table of points from a model, and gives the points of either one at a time.
#include "search/point_file.h"

#include "formats/column_names.h"
#include "formats/shape_columns.h"
#include "models/format.h"
#include "shell/spelling.h"

#include <string.h>

static const column_spec SHAPES[] = {SHAPE_COLUMNS};

static bool open_xyz_table(point_file *file, byte_input *source, const table_options *options) {
    enum { ID_COLUMN = 3 };
    memcpy(file->columns, &SHAPES[X], 3 * sizeof *SHAPES);
    file->columns[ID_COLUMN] = SHAPES[ID];
    file->id_column = ID_COLUMN;
    file->schema = (table_schema){file->columns, ID_COLUMN + 1, "x,y[,z] or those named with --columns"};
    file->table = table_open(source, options, &file->schema);
    file->dimensions = file->table && table_has(file->table, 2) ? 3 : 2;
    return file->table && table_refuse(file->table, RADIUS_NAMES,
                                       "gives a size, but each row is read as a point; delete it");
}

static bool open_typed_table(point_file *file, byte_input *source, const typed_columns *columns,
                             table_options options) {
    options.typed_column_count = file->dimensions = file->id_column = columns->count;
    memcpy(file->columns, columns->specs, sizeof file->columns);
    file->columns[file->id_column] = SHAPES[ID];
    file->schema = (table_schema){file->columns, columns->count + 1, columns->list};
    file->table = table_open(source, &options, &file->schema);
    return file->table;
}

static bool open_model(point_file *file, byte_input *source, const typed_columns *columns,
                       model_options options) {
    options.wants_only_vertices = true;
    if (!model_read(source, &options, &file->scene))
        return false;
    file->dimensions = columns->count > 0 ? columns->count : 3;
    for (size_t i = 0; i < columns->count; i++) {
        plain_name name = make_plain(columns->specs[i].name);
        if (name.size != 1 || !strchr("xyz", *name.text))
            return report_error_at(file->where, "there is no column %s; a model has x, y and z",
                                   quote(columns->specs[i].name).text);
        file->axes[i] = (size_t)(*name.text - 'x');
    }
    return true;
}

// The table options may be meant for the command's other file, so they decide only for what could be either.
static bool holds_model(const byte_input *source, const table_options *table, const model_options *options) {
    bool is_xyz = strcmp(model_format_of_path(byte_input_name(source)).name, "xyz") == 0;
    return is_model(source, options, is_xyz ? table : &(table_options){0});
}

bool point_file_open(point_file *file, const char *path, const typed_columns *columns, table_options table,
                     model_options as_model) {
    byte_input *source = byte_input_open(path);
    if (!source)
        return false;
    file->where.file = byte_input_name(source);
    for (size_t i = 0; i < VCN_KD_TREE_MAX_DIMENSIONS; i++)
        file->axes[i] = i;
    if (holds_model(source, &table, &as_model))
        return open_model(file, source, columns, as_model);
    if (!(columns->count > 0 ? open_typed_table(file, source, columns, table)
                             : open_xyz_table(file, source, &table)))
        return false;
    file->where.line = table_row_place(file->table).line;
    return table_require_all(file->table, 0, file->dimensions);
}

void point_file_close(point_file *file) {
    table_close(file->table);
    model_release(&file->scene);
}

bool check_unit_of_model(const table_reader *table, size_t first, size_t count, const model *scene) {
    for (size_t column = first; column < first + count && scene->frame.unit > 0; column++) {
        place where = table_cell_place(table, column);
        double unit = where.column ? unit_named(make_plain(find_unit(where.column)).text) : 0;
        if (unit > 0 && unit != scene->frame.unit)
            return report_error_at(where,
                                   "the unit differs from that of %s, which is %g m; convert the table",
                                   scene->file, scene->frame.unit / METRE);
    }
    return true;
}

static read_result read_row(void *context, void *item, text_span *id) {
    point_file *file = context;
    read_result result = table_next_row(file->table);
    if (result != READ_OK)
        return result;
    for (size_t i = 0; i < file->dimensions; i++)
        if (!table_number_within(file->table, i, VCN_INDEX_MAX_COORDINATE, (double *)item + i))
            return READ_FAILED;
    return read_ok_if(table_id(file->table, file->id_column, "point", id));
}

static read_result read_vertex(void *context, void *item, text_span *id) {
    (void)id;
    point_file *file = context;
    const model *scene = &file->scene;
    for (; file->part < scene->part_count; file->part++, file->vertex = 0) {
        const model_mesh *mesh = model_part_mesh(scene, file->part);
        if (file->vertex == mesh->vertex_count)
            continue;
        double placed[3];
        place_point(&scene->parts[file->part].where, mesh->positions[file->vertex++], placed);
        for (size_t i = 0; i < file->dimensions; i++)
            ((double *)item)[i] = placed[file->axes[i]];
        return READ_OK;
    }
    return READ_END;
}

row_source point_file_rows(point_file *file) {
    return (row_source){file->table ? read_row : read_vertex, file, file->dimensions * sizeof(double)};
}
