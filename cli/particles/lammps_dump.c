// Reads the text that LAMMPS's `dump atom` and `dump custom` write.
//
// A frame is a run of items, each a line such as "ITEM: TIMESTEP" and its values. The atoms come last.
#include "particles/readers.h"

#include "formats/decimal.h"

#include <math.h>

#define NO_COLUMN SIZE_MAX

// Scaled coordinates have six digits by default, so those of a plane miss it by this share of the box.
static const double FLATNESS = 1e-6;

typedef struct dump_header {
    bool has_step, has_count, has_box;
    uint64_t count;
    double origin[3];
} dump_header;

typedef struct dump_columns {
    size_t count, id, axes[3], size;
    const char *axis_names[3];
    bool are_scaled, has_diameters;
} dump_columns;

// Whether the line starts with "ITEM:" and these words, of which the second may be NULL.
static bool is_item(const word_input *reader, const char *first, const char *second) {
    return reader->count >= (second ? 3u : 2u) && strcmp(reader->words[0], "ITEM:") == 0 &&
           strcmp(reader->words[1], first) == 0 && (!second || strcmp(reader->words[2], second) == 0);
}

static size_t find_word(const word_input *reader, const char *word) {
    for (size_t i = 2; i < reader->count; i++)
        if (strcmp(reader->words[i], word) == 0)
            return i - 2;
    return NO_COLUMN;
}

static bool expect_values(word_input *reader, const char *what, size_t count) {
    return expect_words(reader, what) &&
           (reader->count == count ||
            report_error_at(word_place(reader, NULL), "%s should be %zu value%s, not %s", what, count,
                            plural(count), quote(reader->line).text));
}

static bool read_whole(word_input *reader, const char *what, uint64_t *value) {
    return expect_values(reader, what, 1) && word_as_whole(reader, reader->words[0], NULL, value);
}

static bool read_step(word_input *reader, particle_frame *frame) {
    uint64_t step = 0;
    if (!read_whole(reader, "the time step", &step))
        return false;
    frame->number = (double)step;
    return frame->number < MAX_EXACT_WHOLE ||
           report_error_at(word_place(reader, NULL), "time steps must be below 2^53");
}

// The item's last three words, such as "pp pp fm". Dumps of before 2011 have none.
static bool read_boundaries(const word_input *reader, size_t first, particle_frame *frame) {
    frame->hides_bounds = reader->count == first;
    bool is_valid = frame->hides_bounds || reader->count == first + 3;
    for (size_t axis = 0; is_valid && first + axis < reader->count; axis++) {
        const char *word = reader->words[first + axis];
        frame->cell.is_periodic[axis] = strcmp(word, "pp") == 0;
        is_valid = frame->cell.is_periodic[axis] || (strlen(word) == 2 && strspn(word, "fsm") == 2);
    }
    return is_valid ||
           report_error_at(word_place(reader, NULL), "%s should end in three boundaries, such as pp pp ff",
                           quote(reader->line).text);
}

// Each row has the two ends of the bounding box around the tilted cell, then a tilt or 0.
static bool unpack_bounds(double rows[3][4], dump_header *header, particle_cell *cell) {
    double xy = rows[0][2], xz = rows[1][2], yz = rows[2][2];
    double below[3] = {fmin(fmin(0, xy), fmin(xz, xy + xz)), fmin(0, yz), 0};
    double above[3] = {fmax(fmax(0, xy), fmax(xz, xy + xz)), fmax(0, yz), 0};
    bool is_valid = true;
    for (int axis = 0; axis < 3; axis++) {
        header->origin[axis] = rows[axis][0] - below[axis];
        double length = (rows[axis][1] - above[axis]) - header->origin[axis];
        cell->vectors[axis][axis] = length;
        is_valid &= length >= 0 && isfinite(length);
    }
    cell->vectors[1][0] = xy;
    cell->vectors[2][0] = xz;
    cell->vectors[2][1] = yz;
    return is_valid;
}

static bool read_box(word_input *reader, dump_header *header, particle_frame *frame) {
    bool is_tilted = find_word(reader, "xy") != NO_COLUMN, is_general = find_word(reader, "abc") != NO_COLUMN;
    size_t width = is_general ? 4 : 2u + is_tilted;
    if (!read_boundaries(reader, is_general ? 5 : 3u + 3u * is_tilted, frame))
        return false;
    double rows[3][4] = {{0}};
    for (int axis = 0; axis < 3; axis++) {
        if (!expect_values(reader, "a line of the box", width))
            return false;
        for (size_t i = 0; i < width; i++)
            if (!word_as_number(reader, reader->words[i], NULL, &rows[axis][i]))
                return false;
    }
    if (!is_general)
        return unpack_bounds(rows, header, &frame->cell) ||
               report_error_at(word_place(reader, NULL), "the box has a side of negative or infinite length");
    for (int axis = 0; axis < 3; axis++) {
        memcpy(frame->cell.vectors[axis], rows[axis], sizeof frame->cell.vectors[axis]);
        header->origin[axis] = rows[axis][3];
    }
    return true;
}

static bool read_item(word_input *reader, dump_header *header, particle_frame *frame) {
    if (is_item(reader, "UNITS", NULL) || is_item(reader, "TIME", NULL))
        return expect_words(reader, "the item's value");
    if (is_item(reader, "TIMESTEP", NULL) && !header->has_step)
        return header->has_step = read_step(reader, frame);
    if (is_item(reader, "NUMBER", "OF") && find_word(reader, "ATOMS") == NO_COLUMN)
        return report_error_at(word_place(reader, NULL),
                               "this dump does not list atoms; write one with 'dump atom' or 'dump custom'");
    if (is_item(reader, "NUMBER", "OF") && !header->has_count)
        return header->has_count = read_whole(reader, "the number of atoms", &header->count);
    if (is_item(reader, "BOX", "BOUNDS") && !header->has_box)
        return header->has_box = read_box(reader, header, frame);
    bool may_be_atom = !header->has_step && frame->where.line > 1 && strcmp(reader->words[0], "ITEM:") != 0;
    return report_error_at(word_place(reader, NULL), "%s stands where 'ITEM: %s' should%s",
                           quote(reader->line).text,
                           !header->has_step    ? "TIMESTEP"
                           : !header->has_count ? "NUMBER OF ATOMS"
                           : !header->has_box   ? "BOX BOUNDS"
                                                : "ATOMS",
                           may_be_atom ? "; has the frame above more atoms than it says?" : "");
}

// Returns how many axes it found. Wrapped coordinates come first, as more of their digits count.
static int find_axes(const word_input *reader, bool are_scaled, dump_columns *columns) {
    static const char *const NAMES[2][3][2] = {{{"x", "xu"}, {"y", "yu"}, {"z", "zu"}},
                                               {{"xs", "xsu"}, {"ys", "ysu"}, {"zs", "zsu"}}};
    int count = 0;
    columns->are_scaled = are_scaled;
    for (int axis = 0; axis < 3; axis++) {
        const char *const *names = NAMES[are_scaled][axis];
        columns->axis_names[axis] = names[find_word(reader, names[0]) == NO_COLUMN];
        columns->axes[axis] = find_word(reader, columns->axis_names[axis]);
        count += columns->axes[axis] != NO_COLUMN;
    }
    return count;
}

static bool find_columns(const word_input *reader, particle_needs needs, dump_columns *columns) {
    dump_columns scaled = {0};
    int plain_count = find_axes(reader, false, columns), scaled_count = find_axes(reader, true, &scaled);
    bool has_z = columns->axes[2] != NO_COLUMN || scaled.axes[2] != NO_COLUMN;
    if (scaled_count > plain_count)
        *columns = scaled;
    place where = word_place(reader, NULL);
    if (columns->axes[0] == NO_COLUMN || columns->axes[1] == NO_COLUMN ||
        (has_z && columns->axes[2] == NO_COLUMN))
        return report_error_at(where, "%s lacks the positions: x y z, xu yu zu, xs ys zs or xsu ysu zsu",
                               quote(reader->line).text);
    columns->count = reader->count - 2;
    columns->id = find_word(reader, "id");
    if (needs.identities && columns->id == NO_COLUMN)
        return report_error_at(where, "LAMMPS reorders its atoms, so --events needs the column 'id'");
    columns->has_diameters = find_word(reader, "radius") == NO_COLUMN;
    columns->size =
        needs.radii ? find_word(reader, columns->has_diameters ? "diameter" : "radius") : NO_COLUMN;
    return !needs.radii || columns->size != NO_COLUMN ||
           report_error_at(where, "there is no column 'radius' or 'diameter', so give --cutoff");
}

static bool unscale(const dump_header *header, const particle_cell *cell, double position[3]) {
    double shares[3] = {position[0], position[1], position[2]};
    for (int axis = 0; axis < 3; axis++)
        position[axis] = shares[0] * cell->vectors[0][axis] + shares[1] * cell->vectors[1][axis] +
                         shares[2] * cell->vectors[2][axis] + header->origin[axis];
    return isfinite(position[0]) && isfinite(position[1]) && isfinite(position[2]);
}

static bool read_atom(const word_input *reader, const dump_header *header, const dump_columns *columns,
                      particle_frame *frame) {
    particle *atom = frame_add(frame, word_place(reader, NULL).line);
    char **words = reader->words;
    if (columns->id != NO_COLUMN && !word_as_whole(reader, words[columns->id], "id", &atom->id))
        return false;
    for (int axis = 0; axis < 3 - frame->is_flat; axis++)
        if (!word_as_number(reader, words[columns->axes[axis]], columns->axis_names[axis],
                            &atom->position[axis]))
            return false;
    if (columns->are_scaled && !unscale(header, &frame->cell, atom->position))
        return report_error_at(word_place(reader, NULL), "the position is too large once it is unscaled");
    if (columns->size == NO_COLUMN)
        return true;
    if (!word_as_length(reader, words[columns->size], columns->has_diameters ? "diameter" : "radius",
                        &atom->radius))
        return false;
    atom->radius /= columns->has_diameters ? 2 : 1;
    return true;
}

// A dump does not state its dimensions. In 2D all atoms have z = 0, in a thin periodic box around that.
static bool seems_flat(const dump_header *header, const particle_frame *frame) {
    double thickness = frame->cell.vectors[2][2];
    for (size_t i = 0; i < frame->count; i++)
        if (fabs(frame->particles[i].position[2]) > FLATNESS * thickness)
            return false;
    return frame->count > 0 && frame->cell.is_periodic[2] && header->origin[2] < 0 &&
           header->origin[2] + thickness > 0;
}

static bool read_atoms(word_input *reader, const dump_header *header, particle_needs needs,
                       particle_frame *frame) {
    dump_columns columns = {0};
    if (!find_columns(reader, needs, &columns))
        return false;
    frame->is_flat = columns.axes[2] == NO_COLUMN;
    for (uint64_t i = 0; i < header->count; i++)
        if (!expect_particle(reader, i, header->count, columns.count, columns.count) ||
            !read_atom(reader, header, &columns, frame))
            return false;
    frame->seems_flat = !frame->is_flat && seems_flat(header, frame);
    return true;
}

read_result read_lammps_frame(word_input *reader, particle_needs needs, particle_frame *frame) {
    read_result result = read_words(reader);
    if (result != READ_OK)
        return result;
    frame->where = word_place(reader, NULL);
    dump_header header = {0};
    while (!(header.has_step && header.has_count && header.has_box && is_item(reader, "ATOMS", NULL)))
        if (!read_item(reader, &header, frame) || !expect_words(reader, "the frame's atoms"))
            return READ_FAILED;
    return read_ok_if(read_atoms(reader, &header, needs, frame));
}
