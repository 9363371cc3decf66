// Reads XYZ, plain or extended as ASE, OVITO and LAMMPS write it.
//
// A frame is the number of atoms, a comment, and a line for each atom. In extended XYZ the comment is a list
// of key=value, of which Lattice, pbc and Properties matter here. Any other comment is passed over.
#include "particles/readers.h"

#include "formats/numbers.h"
#include "shell/spelling.h"

#include <strings.h>

#define NO_COLUMN SIZE_MAX

static const char SPACES[] = " \t";
static const char ARRAY_MARKS[] = " \t,[]{}\"'";

// The values of the keys, with their quotes or brackets. NULL for a key that is missing.
typedef struct xyz_keys {
    char *lattice, *pbc, *properties;
} xyz_keys;

typedef struct xyz_columns {
    size_t least, most, position, id, radius;
    size_t axis_count;
} xyz_columns;

// Goes to the first of `stops` that is outside all quotes and brackets. An apostrophe opens a quote only at
// the start, so that one in a plain word hides nothing.
static char *skip_term(char *start, const char *stops) {
    char *text = start, open_quote = '\0';
    for (size_t depth = 0; *text && (open_quote || depth > 0 || !strchr(stops, *text)); text++) {
        if (*text == '\\' && text[1])
            text++;
        else if (open_quote)
            open_quote = (char)(*text == open_quote ? '\0' : open_quote);
        else if (*text == '"' || (*text == '\'' && text == start))
            open_quote = *text;
        else if (*text == '[' || *text == '{')
            depth++;
        else if (depth > 0 && (*text == ']' || *text == '}'))
            depth--;
    }
    return text;
}

static char **find_slot(xyz_keys *keys, char *key, const char *end) {
    key += strspn(key, "\"'#");
    size_t size = strcspn(key, " \t=\"'");
    if (key + size + 1 < end)
        return NULL;
    if (size == strlen("lattice") && strncasecmp(key, "lattice", size) == 0)
        return &keys->lattice;
    if (size == strlen("pbc") && strncasecmp(key, "pbc", size) == 0)
        return &keys->pbc;
    return size == strlen("properties") && strncasecmp(key, "properties", size) == 0 ? &keys->properties
                                                                                     : NULL;
}

// Cuts the line up.
static bool find_keys(const word_input *reader, xyz_keys *keys) {
    const char *mention = strstr(reader->line, "Lattice=");
    for (char *text = reader->line; *(text += strspn(text, SPACES));) {
        char *key = text, *key_end = skip_term(key, " \t=");
        text = key_end + strspn(key_end, SPACES);
        if (*text != '=')
            continue;
        char **slot = find_slot(keys, key, key_end), *value = text + 1 + strspn(text + 1, SPACES);
        text = skip_term(value, SPACES);
        if (*text)
            *text++ = '\0';
        if (slot && *slot)
            return report_error_at(word_place(reader, NULL), "the key of %s is there twice", quote(key).text);
        if (slot)
            *slot = value;
    }
    return !mention || keys->lattice ||
           report_error_at(word_place(reader, NULL), "Lattice stands inside a quote, a bracket or a word");
}

// Keeps up to `capacity` of the parts between `marks`, and returns how many there are.
static size_t cut_array(char *text, const char *marks, char **parts, size_t capacity) {
    size_t count = 0;
    char *rest = NULL;
    for (char *part = strtok_r(text, marks, &rest); part; part = strtok_r(NULL, marks, &rest), count++)
        if (count < capacity)
            parts[count] = part;
    return count;
}

static bool read_lattice(const word_input *reader, char *text, particle_cell *cell) {
    char *parts[9];
    size_t count = cut_array(text, ARRAY_MARKS, parts, 9);
    if (count != 9)
        return report_error_at(word_place(reader, NULL),
                               "Lattice should be the 9 numbers of three vectors in quotes, but has %zu",
                               count);
    for (size_t i = 0; i < 9; i++) {
        cell->is_periodic[i / 3] = true;
        if (!word_as_number(reader, parts[i], "Lattice", &cell->vectors[i / 3][i % 3]))
            return false;
    }
    return true;
}

static bool read_pbc(const word_input *reader, char *text, particle_cell *cell) {
    excerpt given = quote(text);
    char *parts[3];
    size_t count = cut_array(text, ARRAY_MARKS, parts, 3);
    bool is_valid = count == 1 || count == 3;
    for (size_t axis = 0; is_valid && axis < 3; axis++) {
        cell->is_periodic[axis] = is_among(parts[axis % count], "t,true,1");
        is_valid = cell->is_periodic[axis] || is_among(parts[axis % count], "f,false,0");
    }
    return is_valid ||
           report_error_at(word_place(reader, NULL), "pbc should be like \"T T F\", not %s", given.text);
}

// Each property is name:type:number of columns.
static bool read_properties(const word_input *reader, char *text, xyz_columns *columns) {
    static const char MARKS[] = ":\"'";
    excerpt given = quote(text);
    *columns = (xyz_columns){.position = NO_COLUMN, .id = NO_COLUMN, .radius = NO_COLUMN};
    char *rest = NULL;
    for (char *name = strtok_r(text, MARKS, &rest); name; name = strtok_r(NULL, MARKS, &rest)) {
        const char *type = strtok_r(NULL, MARKS, &rest), *digits = type ? strtok_r(NULL, MARKS, &rest) : NULL;
        uint64_t width = 0;
        if (!digits || !parse_whole((text_span){digits, strlen(digits)}, &width) || width > MAX_LINE_BYTES)
            return report_error_at(word_place(reader, NULL),
                                   "Properties should be like species:S:1:pos:R:3, not %s", given.text);
        if (is_among(name, "pos,position,positions") && (width == 2 || width == 3)) {
            columns->position = columns->least;
            columns->axis_count = (size_t)width;
        }
        if (strcasecmp(name, "id") == 0 && width == 1)
            columns->id = columns->least;
        if (is_among(name, "radius,radii") && width == 1)
            columns->radius = columns->least;
        columns->most = columns->least += (size_t)width;
    }
    return columns->position != NO_COLUMN ||
           report_error_at(word_place(reader, NULL), "Properties lacks pos:R:3 in %s", given.text);
}

static bool read_comment(word_input *reader, particle_needs needs, xyz_columns *columns,
                         particle_cell *cell) {
    read_result result = read_any_line(reader);
    if (result == READ_END)
        report_error_at(word_place(reader, NULL), "the file is cut short; a comment line should follow");
    xyz_keys keys = {0};
    *columns =
        (xyz_columns){4, SIZE_MAX, .position = 1, .id = NO_COLUMN, .radius = NO_COLUMN, .axis_count = 3};
    if (result != READ_OK || !find_keys(reader, &keys) ||
        (keys.lattice && !read_lattice(reader, keys.lattice, cell)) ||
        (keys.pbc && !read_pbc(reader, keys.pbc, cell)) ||
        (keys.properties && !read_properties(reader, keys.properties, columns)))
        return false;
    return !needs.radii || columns->radius != NO_COLUMN ||
           report_error_at(word_place(reader, NULL), "there is no property 'radius', so give --cutoff");
}

static bool read_atom(const word_input *reader, const xyz_columns *columns, particle_needs needs,
                      particle *atom) {
    static const char *const AXES[] = {"x", "y", "z"};
    char **words = reader->words;
    for (size_t axis = 0; axis < 3; axis++)
        if (axis < columns->axis_count &&
            !word_as_number(reader, words[columns->position + axis], AXES[axis], &atom->position[axis]))
            return false;
    return (columns->id == NO_COLUMN || word_as_whole(reader, words[columns->id], "id", &atom->id)) &&
           (!needs.radii || word_as_length(reader, words[columns->radius], "radius", &atom->radius));
}

read_result read_xyz_frame(word_input *reader, particle_needs needs, particle_frame *frame) {
    read_result result = read_words(reader);
    if (result != READ_OK)
        return result;
    frame->where = word_place(reader, NULL);
    uint64_t count = 0;
    if (reader->count != 1 || !parse_whole((text_span){reader->words[0], strlen(reader->words[0])}, &count))
        return read_ok_if(report_error_at(
            frame->where, "%s stands where a frame's number of atoms should%s", quote(reader->line).text,
            frame->where.line > 2 ? "; has the frame above more atoms than it says?" : ""));
    xyz_columns columns;
    if (!read_comment(reader, needs, &columns, &frame->cell))
        return READ_FAILED;
    frame->is_flat = columns.axis_count == 2;
    for (uint64_t i = 0; i < count; i++)
        if (!expect_particle(reader, i, count, columns.least, columns.most) ||
            !read_atom(reader, &columns, needs, frame_add(frame, word_place(reader, NULL).line)))
            return READ_FAILED;
    return READ_OK;
}
