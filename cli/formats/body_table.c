// Gives the columns of a table of bodies their meaning, and finds where each frame ends.
#include "formats/body_table.h"

#include "formats/layer_cells.h"
#include "formats/shape_columns.h"
#include "shell/memory.h"

#include <math.h>

enum { FRAME = SHAPE_COLUMN_COUNT, STATIC, GROUP, LAYERS, IGNORED };

// How far ahead the names of pairs are fetched: enough to hide two cache misses.
enum { PREFETCH_PAIRS = 16 };

static const column_spec COLUMNS[] = {
    SHAPE_COLUMNS,
    [FRAME] = {"frame", {"timestep"}},
    [STATIC] = {"static", {"is_static"}},
    [GROUP] = {"group", {NULL}},
    [LAYERS] = {"layers", {"layer"}},
    [IGNORED] = {"ignored_layers", {"ignored_layer", "ignore_layers"}},
};

static const table_schema SCHEMA = {COLUMNS, sizeof COLUMNS / sizeof *COLUMNS,
                                    "min_x,min_y[,min_z],max_x,max_y[,max_z] or x,y[,z],radius"};
static const table_schema PARTICLE_SCHEMA = {COLUMNS, FRAME + 1, "x,y[,z]"};

struct body_table {
    table_reader *table;
    body_table_layout layout;
    size_t column_count;
    bool has_radii;
    name_set ids, groups;
    layer_reader layers;
    size_t *id_lines; // Where each id was last seen.
    size_t id_line_capacity;

    bool has_started;
    bool has_waiting_row; // The row has been read, but belongs to the next call.
    double frame, row_frame;
    size_t frame_line, frame_size;
};

void add_body_table_options(command_line *line, body_table_options *options) {
    add_option(line, (option_spec){"shape", .value_name = "auto|boxes|balls",
                                   .help = "which to read if the table has columns for both",
                                   .choice = &options->shape});
    add_table_options(line, &options->table);
}

static bool choose_shape(const table_reader *table, int asked, shape_kind *kind) {
    int box_columns = count_box_columns(table);
    int ball_columns = table_has(table, X) + table_has(table, Y) + table_has(table, RADIUS);
    if (asked != SHAPE_FROM_COLUMNS) {
        *kind = asked == SHAPE_ASKED_BOXES ? SHAPE_BOX : SHAPE_BALL;
        return true;
    }
    *kind = ball_columns == 3 || ball_columns > box_columns ? SHAPE_BALL : SHAPE_BOX;
    return box_columns < 4 || ball_columns < 3 ||
           report_error_at(table_row_place(table),
                           "there are columns for both boxes and balls; choose with --shape boxes or "
                           "--shape balls");
}

static bool find_layout(const table_reader *table, const body_table_options *options,
                        body_table_layout *layout) {
    if (!choose_shape(table, options->shape, &layout->kind))
        return false;
    layout->has_ids = table_has(table, ID);
    layout->has_frames = table_has(table, FRAME);
    if (options->follows_bodies && layout->has_frames && !layout->has_ids &&
        !table_refuse(table,
                      "name,body,body_id,particle,particle_id,object_id,entity_id,track_id,atom_id,uid",
                      "may stand for 'id', which tells the bodies apart from frame to frame; rename it"))
        return false;
    if (options->shape == SHAPE_ASKED_POINTS)
        return require_point_columns(table, &layout->has_z);
    if (options->shape == SHAPE_ASKED_GRAINS && !table_has(table, RADIUS))
        return report_error_at(table_row_place(table), "there is no column 'radius', so give --cutoff");
    if (layout->kind == SHAPE_BALL)
        return require_point_columns(table, &layout->has_z) && table_require(table, RADIUS) &&
               (!layout->has_z ||
                table_refuse(table, "height,half_height,length,half_length",
                             "may make a capsule or a cylinder, but each row is read as a ball; delete it"));
    return require_box_columns(table, &layout->has_z);
}

body_table *body_table_open(byte_input *source, const body_table_options *options) {
    const table_schema *schema = options->shape >= SHAPE_ASKED_GRAINS ? &PARTICLE_SCHEMA : &SCHEMA;
    table_reader *table = table_open(source, &options->table, schema);
    body_table_layout layout = {0};
    if (!table || !find_layout(table, options, &layout)) {
        table_close(table);
        return NULL;
    }
    body_table *bodies = allocate(1, sizeof *bodies);
    bodies->table = table;
    bodies->layout = layout;
    bodies->column_count = schema->column_count;
    bodies->has_radii = options->shape != SHAPE_ASKED_POINTS;
    bodies->layout.ids = &bodies->ids;
    bodies->layout.groups = &bodies->groups;
    bodies->layout.layers = &bodies->layers.names;
    for (size_t column = STATIC; column < schema->column_count; column++)
        bodies->layout.has_filters |= table_has(table, column);
    return bodies;
}

void body_table_close(body_table *bodies) {
    if (!bodies)
        return;
    table_close(bodies->table);
    name_set_release(&bodies->ids);
    name_set_release(&bodies->groups);
    name_set_release(&bodies->layers.names);
    free(bodies->id_lines);
    free(bodies);
}

body_table_layout body_table_get_layout(const body_table *bodies) {
    return bodies->layout;
}

place body_table_frame_place(const body_table *bodies) {
    return (place){table_row_place(bodies->table).file, bodies->frame_line, NULL};
}

void body_table_write_ids(const body_table *bodies, vcn_pairs pairs, size_t index, result_writer *results) {
    const vcn_pair *pair = &pairs.items[index];
    if (index + PREFETCH_PAIRS < pairs.count)
        name_set_prefetch_text(&bodies->ids, pair[PREFETCH_PAIRS / 2].b, pair[PREFETCH_PAIRS].b);
    results_add_text(results, name_set_text(&bodies->ids, pair->a));
    results_add_text(results, name_set_text(&bodies->ids, pair->b));
}

static bool read_ball(table_reader *table, size_t axis_count, bool has_radius, exact_ball *ball) {
    for (size_t axis = 0; axis < axis_count; axis++)
        if (!table_number(table, X + axis, &ball->center[axis]))
            return false;
    if (has_radius && !table_number(table, RADIUS, &ball->radius))
        return false;
    return ball->radius >= 0 || report_error_at(table_cell_place(table, RADIUS), "%s is negative",
                                                quote(table_text(table, RADIUS).text).text);
}

static bool read_id(body_table *bodies, uint32_t *id) {
    const table_reader *table = bodies->table;
    if (bodies->frame_size == VCN_WORLD_MAX_BODIES)
        return report_error_at(table_row_place(table), "there are more than %d bodies at once",
                               VCN_WORLD_MAX_BODIES);
    *id = (uint32_t)bodies->frame_size++;
    if (!bodies->layout.has_ids)
        return true;
    size_t known_count = bodies->ids.count;
    if (!table_name(table, ID, &bodies->ids, MAX_NAMES, id))
        return false;
    if (*id < known_count && bodies->id_lines[*id] >= bodies->frame_line)
        return report_error_at(table_cell_place(table, ID), "%s is already on line %zu%s",
                               quote(table_text(table, ID).text).text, bodies->id_lines[*id],
                               bodies->layout.has_frames ? ", in the same frame" : "");
    bodies->id_lines =
        reserve(bodies->id_lines, &bodies->id_line_capacity, bodies->ids.count, sizeof *bodies->id_lines);
    bodies->id_lines[*id] = table_row_place(table).line;
    return true;
}

static bool read_group(body_table *bodies, uint32_t *group) {
    text_span cell = table_text(bodies->table, GROUP);
    parsed_number number;
    if (cell.size == 0 || (parse_number(cell.text, &number) && number.value == 0))
        return true;
    if (!table_name(bodies->table, GROUP, &bodies->groups, MAX_NAMES, group))
        return false;
    ++*group; // 0 is no group.
    return true;
}

static bool read_body_options(body_table *bodies, body *found) {
    const table_reader *table = bodies->table;
    return table_flag(table, STATIC, &found->is_static) && read_group(bodies, &found->group) &&
           read_layers(&bodies->layers, table, LAYERS, &found->layers) &&
           read_layers(&bodies->layers, table, IGNORED, &found->ignored_layers);
}

static bool read_body(body_table *bodies, uint32_t *id, body *found) {
    table_reader *table = bodies->table;
    name_set_prefetch(&bodies->ids, table_text(table, ID));
    size_t axis_count = 2u + bodies->layout.has_z;
    *found = (body){0};
    bool has_shape = bodies->layout.kind == SHAPE_BALL
                         ? read_ball(table, axis_count, bodies->has_radii, &found->shape.ball)
                         : read_box_cells(table, axis_count, INFINITY, &found->shape.box);
    return has_shape && (!bodies->layout.has_filters || read_body_options(bodies, found)) &&
           read_id(bodies, id);
}

static bool read_row_frame(body_table *bodies) {
    table_reader *table = bodies->table;
    if (!table_number(table, FRAME, &bodies->row_frame))
        return false;
    if (fabs(bodies->row_frame) >= MAX_EXACT_WHOLE)
        return report_error_at(table_cell_place(table, FRAME),
                               "%s is too large to tell from its neighbours; frames must be below 2^53",
                               quote(table_text(table, FRAME).text).text);
    if (bodies->frame_line == 0 || bodies->row_frame >= bodies->frame)
        return true;
    char previous[NUMBER_TEXT_BYTES];
    format_number(bodies->frame, previous);
    return report_error_at(table_cell_place(table, FRAME), "%s comes after frame %s; sort the rows by frame",
                           quote(table_text(table, FRAME).text).text, previous);
}

static read_result peek_row(body_table *bodies) {
    if (bodies->has_waiting_row)
        return READ_OK;
    read_result result = table_next_row(bodies->table);
    if (result == READ_OK && bodies->layout.has_frames && !read_row_frame(bodies))
        return READ_FAILED;
    bodies->has_waiting_row = result == READ_OK;
    return result;
}

static bool has_only_frame(const body_table *bodies) {
    for (size_t column = 0; bodies->layout.has_frames && column < bodies->column_count; column++)
        if (column != FRAME && table_text(bodies->table, column).size > 0)
            return false;
    return bodies->layout.has_frames;
}

read_result body_table_next_frame(body_table *bodies, double *frame) {
    read_result result = bodies->has_started ? READ_END : READ_OK;
    bodies->has_started = true;
    if (bodies->layout.has_frames) {
        result = peek_row(bodies);
        bodies->frame_line = table_row_place(bodies->table).line;
    }
    bodies->frame_size = 0;
    *frame = bodies->frame = bodies->row_frame;
    return result;
}

read_result body_table_next_body(body_table *bodies, uint32_t *id, body *found) {
    do {
        read_result result = peek_row(bodies);
        if (result != READ_OK)
            return result;
        if (bodies->row_frame != bodies->frame)
            return READ_END;
        bodies->has_waiting_row = false;
    } while (has_only_frame(bodies));
    return read_body(bodies, id, found) ? READ_OK : READ_FAILED;
}
