// Tells the format from a file's first line, calls its reader, and settles each frame's cell.
#include "particles/trajectory.h"

#include "formats/body_table.h"
#include "particles/readers.h"
#include "shell/memory.h"

#include <math.h>
#include <stdlib.h>

enum { SNIFFED_BYTES = 256 };

struct trajectory {
    const trajectory_options *options;
    int format;
    word_input text;
    body_table *table;
    size_t frame_count;
    bool has_warned;

    particle_cell given_cell;
    size_t given_axis_count; // 0 without --cell.
};

// Returns the number of axes, or 0 if the text is no cell.
static size_t parse_cell(const char *text, particle_cell *cell) {
    double numbers[9];
    size_t count = 0;
    for (char *end = NULL; *text; text = end + strspn(end, ", "), count++) {
        double number = strtod(text, &end);
        if (end == text || !strchr(", ", *end) || !isfinite(number) || count == 9)
            return 0;
        numbers[count] = number;
    }
    size_t axis_count = count == 2 || count == 4 ? 2 : count == 3 || count == 9 ? 3 : 0;
    bool has_sides = count == axis_count;
    *cell = (particle_cell){0};
    for (size_t axis = 0; axis < axis_count; axis++) {
        if (has_sides && numbers[axis] < 0)
            return 0;
        cell->is_periodic[axis] = true;
        if (has_sides)
            cell->vectors[axis][axis] = numbers[axis];
        else
            memcpy(cell->vectors[axis], numbers + axis * axis_count, axis_count * sizeof(double));
    }
    return axis_count;
}

static bool check_cell(const char *text) {
    particle_cell cell;
    return parse_cell(text, &cell) > 0 ||
           report_error("--cell takes the 3 sides of a box or the 9 numbers of its vectors, or in 2D 2 or 4, "
                        "not %s",
                        quote(text).text);
}

static bool check_periodic_axes(const char *text) {
    return strcmp(text, "none") == 0 || strspn(text, "xyz,") == strlen(text) ||
           report_error("--periodic takes axes, such as xyz or xy, or none, not %s", quote(text).text);
}

void add_trajectory_options(command_line *line, trajectory_options *options) {
    add_option(line, (option_spec){"cell", .value_name = "X,Y,Z",
                                   .help = "a periodic box's sides, or its three vectors as 9 numbers",
                                   .accepts = check_cell, .text = &options->cell});
    add_option(line, (option_spec){"periodic", .value_name = "AXES",
                                   .help = "such as xy, or none (default: the file's, or all of --cell)",
                                   .accepts = check_periodic_axes, .text = &options->periodic_axes});
    add_option(line, (option_spec){"format", .value_name = "auto|lammps|xyz|table",
                                   .help = "of FILE (default: told from its first line)",
                                   .choice = &options->format});
    add_table_options(line, &options->table);
}

// Keeps only ASCII, which drops byte-order marks and the other halves of UTF-16.
static const char *sniff(const byte_input *source, char text[SNIFFED_BYTES]) {
    text_span head = byte_input_head(source);
    size_t size = 0;
    for (size_t i = 0; i < head.size && size + 1 < SNIFFED_BYTES; i++)
        if (head.text[i] != '\0' && (unsigned char)head.text[i] < 0x80)
            text[size++] = head.text[i];
    text[size] = '\0';
    return text + strspn(text, " \t\r\n");
}

static bool has_either_ending(const char *path, const char *plain, const char *packed) {
    return has_ending(path, plain) || has_ending(path, packed);
}

static bool choose_format(const byte_input *source, const trajectory_options *options, int *format) {
    *format = options->format;
    if (*format != TRAJECTORY_BY_CONTENT)
        return true;
    char text[SNIFFED_BYTES];
    const char *start = sniff(source, text), *name = byte_input_name(source);
    size_t digit_count = strspn(start, "0123456789");
    bool starts_with_count =
        digit_count > 0 && strchr("\r\n", start[digit_count + strspn(start + digit_count, " \t")]);
    *format = TRAJECTORY_TABLE;
    if (options->table.header || has_either_ending(name, ".csv", ".csv.gz"))
        return true;
    if (strncmp(start, "ITEM:", strlen("ITEM:")) == 0 ||
        has_either_ending(name, ".lammpstrj", ".lammpstrj.gz"))
        *format = TRAJECTORY_LAMMPS;
    else if (strstr(start, "DUMPATOM") || strstr(start, "DUMPCUSTOM") || strstr(start, "creator: LAMMPS") ||
             strstr(start, "LAMMPS data file") || strstr(start, " atom types"))
        return report_error_at((place){.file = name},
                               "this is a data file of LAMMPS, or a binary or YAML dump; write a text dump, "
                               "as 'write_dump all atom FILE.lammpstrj' does");
    else if (starts_with_count || has_either_ending(name, "xyz", "xyz.gz"))
        *format = TRAJECTORY_XYZ;
    return true;
}

static bool open_reader(trajectory *file, byte_input *source) {
    const trajectory_options *options = file->options;
    if (!choose_format(source, options, &file->format)) {
        byte_input_close(source);
        return false;
    }
    if (file->format != TRAJECTORY_TABLE) {
        file->text.input = text_input_open(source, options->table.encoding);
        return file->text.input;
    }
    file->table = body_table_open(
        source, &(body_table_options){.table = options->table,
                                      .shape = options->needs.radii ? SHAPE_ASKED_GRAINS : SHAPE_ASKED_POINTS,
                                      .follows_bodies = options->needs.identities});
    return file->table;
}

trajectory *trajectory_open(const char *path, const trajectory_options *options) {
    byte_input *source = byte_input_open(path);
    if (!source)
        return NULL;
    trajectory *file = allocate(1, sizeof *file);
    file->options = options;
    file->given_axis_count = options->cell ? parse_cell(options->cell, &file->given_cell) : 0;
    if (open_reader(file, source))
        return file;
    trajectory_close(file);
    return NULL;
}

void trajectory_close(trajectory *file) {
    if (!file)
        return;
    word_input_release(&file->text);
    body_table_close(file->table);
    free(file);
}

static read_result read_table_frame(body_table *table, particle_frame *frame) {
    read_result result = body_table_next_frame(table, &frame->number);
    if (result != READ_OK)
        return result;
    frame->where = body_table_frame_place(table);
    frame->is_flat = !body_table_get_layout(table).has_z;
    uint32_t id = 0;
    body row;
    while ((result = body_table_next_body(table, &id, &row)) == READ_OK) {
        const exact_ball *ball = &row.shape.ball;
        *frame_add(frame, 0) =
            (particle){{ball->center[0], ball->center[1], ball->center[2]}, ball->radius, .id = id};
    }
    return read_ok_if(result == READ_END);
}

static bool apply_given_cell(const trajectory *file, particle_frame *frame) {
    if (file->given_axis_count == 0)
        return true;
    if (file->given_axis_count == 2 && !frame->is_flat && !frame->seems_flat)
        return report_error_at(frame->where,
                               "the particles have a z, but --cell is in 2D; give a third side, "
                               "and --periodic xy if that does not wrap");
    if (file->given_axis_count == 3 && frame->is_flat)
        return report_error_at(frame->where,
                               "the particles have no z, but --cell is in 3D; give its 2 sides, "
                               "or the 4 numbers of its vectors");
    frame->cell = file->given_cell;
    frame->hides_bounds = false;
    return true;
}

static bool choose_periodic_axes(trajectory *file, particle_frame *frame) {
    const char *axes = file->options->periodic_axes;
    if (frame->hides_bounds && !axes)
        return report_error_at(frame->where,
                               "the dump does not say which axes are periodic; give --periodic");
    for (int axis = 0; axes && axis < 3; axis++)
        frame->cell.is_periodic[axis] = strchr(axes, 'x' + axis);
    if (frame->seems_flat && !axes && !file->has_warned) {
        report_warning_at(frame->where, "every z is 0, so this is read as a simulation in 2D; --periodic xy "
                                        "confirms that, and --periodic xyz repeats it along z");
        file->has_warned = true;
    }
    frame->is_flat |= frame->seems_flat && !(axes && frame->cell.is_periodic[2]);
    frame->cell.is_periodic[2] &= !frame->is_flat;
    return true;
}

static bool check_periodic_vectors(const particle_frame *frame) {
    for (int axis = 0; axis < 3; axis++) {
        const double *vector = frame->cell.vectors[axis];
        if (frame->cell.is_periodic[axis] && vector[0] == 0 && vector[1] == 0 && vector[2] == 0)
            return report_error_at(frame->where,
                                   "axis %c is periodic, but the cell has no length there; give --cell, or "
                                   "leave the axis out of --periodic",
                                   'x' + axis);
    }
    return true;
}

read_result trajectory_next_frame(trajectory *file, particle_frame *frame) {
    frame_clear(frame);
    frame->number = (double)file->frame_count;
    read_result result = file->table ? read_table_frame(file->table, frame)
                         : file->format == TRAJECTORY_XYZ
                             ? read_xyz_frame(&file->text, file->options->needs, frame)
                             : read_lammps_frame(&file->text, file->options->needs, frame);
    if (result == READ_END && file->frame_count == 0 && !file->table)
        return read_ok_if(report_error_at(word_place(&file->text, NULL), "the file is empty"));
    if (result != READ_OK)
        return result;
    file->frame_count++;
    return read_ok_if(frame_sort(frame) && apply_given_cell(file, frame) &&
                      choose_periodic_axes(file, frame) && check_periodic_vectors(frame));
}

void trajectory_write_id(const trajectory *file, uint64_t id, result_writer *results) {
    const name_set *names = file->table ? body_table_get_layout(file->table).ids : NULL;
    if (names && names->count > 0)
        results_add_text(results, name_set_text(names, (uint32_t)id));
    else
        results_add_whole(results, id);
}
