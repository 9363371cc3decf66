// Reads the surfaces of a text DXF: 3DFACE, MESH, and POLYLINE as polyface or polygon mesh. Each layer of the
// model space is a part, and so is each INSERT of a block.
//
// A DXF is a list of pairs of lines: a code, and a value whose meaning the code gives. Code 0 starts an
// entity.
#include "models/readers.h"

#include "formats/numbers.h"
#include "models/blocks.h"
#include "models/mesh_draft.h"
#include "models/scanner.h"
#include "models/vector.h"
#include "shell/memory.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

enum { NAME = 2, LAYER = 8, VARIABLE = 9, POINT = 10, THICKNESS = 39, SCALE = 41, SPACING = 44, ANGLE = 50 };
enum { IS_ON_PAPER = 67, FLAGS = 70, SMOOTHING = 75, MESH_ITEM = 90, MESH_LEVEL, MESH_VERTICES, MESH_FACES };
enum { NORMAL = 210, CODE_COUNT = 231 };
enum {
    CLOSED_IN_M = 1,
    EXTERNAL = 4,
    IN_3D = 8,
    GRID = 16,
    CLOSED_IN_N = 32,
    POLYFACE = 64,
    OF_POLYFACE = 128
};

// By the value of $INSUNITS. The last is the US survey foot.
static const double UNITS[] = {0,    INCH, 12 * INCH, 63360 * INCH, 1e3,       1e4,
                               1e6,  1e9,  0.0254,    25.4,         36 * INCH, 1e-4,
                               1e-3, 1,    1e5,       1e7,          1e8,       [21] = 1200e6 / 3937};

// Entities that have no surface, unless they are given a thickness.
static const char DRAWING[] = " 3DLINE ARC ARC_DIMENSION ATTDEF ATTRIB ACAD_TABLE CIRCLE DGNUNDERLAY "
                              "DIMENSION DWFUNDERLAY ELLIPSE HATCH HELIX "
                              "IMAGE LARGE_RADIAL_DIMENSION LEADER LIGHT LINE LWPOLYLINE MLEADER MLINE "
                              "MPOLYGON MTEXT MULTILEADER OLE2FRAME "
                              "OLEFRAME PDFUNDERLAY POINT POLYLINE RAY SECTIONOBJECT SEQEND SHAPE SOLID "
                              "SPLINE SUN TEXT TOLERANCE TRACE VERTEX "
                              "VIEWPORT WIPEOUT XLINE ";

typedef struct dxf_input {
    const char *next, *end;
    place where;
    int code;
    char value[MAX_WORD_BYTES + 1];
} dxf_input;

typedef struct entity {
    char type[MAX_WORD_BYTES + 1], name[MAX_WORD_BYTES + 1], layer[MAX_WORD_BYTES + 1];
    double numbers[CODE_COUNT]; // The first value of each code.
    bool has[CODE_COUNT];
    dxf_input start;
} entity;

typedef struct dxf_reader {
    dxf_input input;
    model *scene;
    block_set blocks;   // The first is the model space. Each of its layers is one too.
    mesh_draft *drafts; // For each block.
    size_t draft_capacity;
    size_t block; // The one that entities go into.
    bool has_entities;

    // The POLYLINE that the VERTEX entities belong to.
    entity line;
    size_t line_block, line_start;
    bool is_in_line;
} dxf_reader;

static bool read_line(dxf_input *input) {
    if (input->next == input->end)
        return report_error_at(input->where, "the file ends without EOF, so it may be cut short");
    const char *start = input->next + strspn(input->next, " \t");
    size_t size = strcspn(start, "\r\n");
    input->next = start + size + (start[size] == '\r');
    input->next += *input->next == '\n';
    while (size > 0 && isblank((unsigned char)start[size - 1]))
        size--;
    size = size < MAX_WORD_BYTES ? size : MAX_WORD_BYTES;
    memcpy(input->value, start, size);
    input->value[size] = '\0';
    input->where.line++;
    return true;
}

static bool read_pair(dxf_input *input) {
    uint64_t code = 0;
    if (!read_line(input))
        return false;
    if (!parse_whole((text_span){input->value, strlen(input->value)}, &code) || code > INT16_MAX)
        return report_error_at(input->where, "expected a DXF group code, but found %s",
                               quote(input->value).text);
    input->code = (int)code;
    return read_line(input);
}

static bool read_number(const dxf_input *input, double *value) {
    parsed_number number;
    if (!parse_number(input->value, &number) || !isfinite(number.value))
        return report_error_at(input->where, "expected a finite number, but found %s",
                               quote(input->value).text);
    *value = number.value;
    return true;
}

// From its pair with code 0 up to the next such pair.
static bool read_entity(dxf_reader *reader, entity *item) {
    dxf_input *input = &reader->input;
    *item = (entity){.layer = "0", .start = *input};
    memcpy(item->type, input->value, sizeof item->type);
    for (bool is_unit = false; read_pair(input);) {
        int code = input->code;
        if (code == 0)
            return true;
        if (code == LAYER || (code == NAME && !*item->name))
            memcpy(code == NAME ? item->name : item->layer, input->value, sizeof input->value);
        bool is_number = (code >= POINT && code < 100) || (code >= NORMAL && code < CODE_COUNT);
        double value = 0;
        if (is_number && (is_unit || !item->has[code]) && *input->value && !read_number(input, &value))
            return false;
        if (is_unit && code == FLAGS && value >= 0 && value < (double)(sizeof UNITS) / sizeof(double))
            reader->scene->frame.unit = UNITS[(size_t)value];
        is_unit = code == VARIABLE && strcmp(input->value, "$INSUNITS") == 0;
        if (is_number && !item->has[code]) {
            item->numbers[code] = value;
            item->has[code] = true;
        }
    }
    return false;
}

static bool is_type(const entity *item, const char *type) {
    return strcasecmp(item->type, type) == 0;
}

static vector point_of(const entity *item, int code) {
    return (vector){{item->numbers[code], item->numbers[code + 10], item->numbers[code + 20]}};
}

static size_t count_of(const entity *item, int code) {
    return (size_t)fmin(fabs(item->numbers[code]), INT32_MAX);
}

// The kind keeps layers apart from blocks. Letter case does not matter in either.
static size_t find_block(dxf_reader *reader, char kind, const char *name, bool *is_new) {
    char key[MAX_WORD_BYTES + 2] = {kind};
    for (size_t i = 0; name[i]; i++)
        key[i + 1] = (char)toupper((unsigned char)name[i]);
    size_t count = reader->blocks.keys.count, number = blocks_find(&reader->blocks, key);
    *is_new = number == count;
    if (*is_new) {
        reader->drafts = reserve(reader->drafts, &reader->draft_capacity, count + 1, sizeof(mesh_draft));
        reader->drafts[number] = (mesh_draft){0};
        replace_text(&reader->blocks.blocks[number].name, name);
    }
    return number;
}

static size_t block_for_faces(dxf_reader *reader, const entity *item) {
    bool is_new = false;
    size_t number = reader->block > 0 ? reader->block : find_block(reader, 'L', item->layer, &is_new);
    if (is_new)
        block_add_item(reader->blocks.blocks, (block_item){false, number, IN_PLACE});
    return number;
}

static bool note_fault(dxf_reader *reader, size_t number, const entity *item, const char *what) {
    char text[512];
    snprintf(text, sizeof text, "%s at line %zu %s; export the drawing as meshes, such as in STL or OBJ",
             quote(item->type).text, item->start.where.line, what);
    if (!reader->blocks.blocks[number].fault)
        replace_text(&reader->blocks.blocks[number].fault, text);
    return true;
}

static bool add_points(dxf_reader *reader, const entity *item, int count, bool is_face) {
    size_t number = block_for_faces(reader, item);
    mesh_draft *draft = &reader->drafts[number];
    for (int i = 0; i < count; i++) {
        if (is_face)
            draft_add_corner(draft, (uint32_t)draft->vertex_count);
        if (!draft_add_vertex(draft, point_of(item, POINT + i).at, item->start.where))
            return false;
    }
    return !is_face || draft_end_face(draft, item->start.where);
}

// A triangle repeats its last corner.
static bool add_face(dxf_reader *reader, const entity *item) {
    vector step = difference(point_of(item, POINT + 3).at, point_of(item, POINT + 2).at);
    return add_points(reader, item, item->has[POINT + 3] && largest_magnitude(step.at) > 0 ? 4 : 3, true);
}

static bool add_corner(mesh_draft *draft, size_t first, double vertex, place where) {
    if (!draft_add_checked_corner(draft, vertex, draft->vertex_count - first, where))
        return false;
    draft->corners[draft->corner_count - 1] += (uint32_t)first;
    return true;
}

// The vertices follow their count, and so do the faces, each as its size and its corners.
static bool add_mesh(dxf_reader *reader, const entity *item) {
    size_t number = block_for_faces(reader, item), corners_left = 0;
    mesh_draft *draft = &reader->drafts[number];
    size_t first = draft->vertex_count;
    double position[3] = {0}, value = 0;
    int list = 0;
    for (dxf_input input = item->start; read_pair(&input) && input.code != 0 && list <= MESH_FACES;) {
        int code = input.code;
        bool is_coordinate = list == MESH_VERTICES && code % 10 == 0 && code <= 30;
        bool is_item = list == MESH_FACES && code == MESH_ITEM;
        list = code > MESH_ITEM && code < 100 && input.value[0] && (list > 0 || code == MESH_LEVEL) ? code
                                                                                                    : list;
        if ((is_coordinate || is_item) && !read_number(&input, is_item ? &value : &position[code / 10 - 1]))
            return false;
        if (is_coordinate && code == 30 && !draft_add_vertex(draft, position, input.where))
            return false;
        if (is_item && corners_left == 0)
            corners_left = (size_t)fmax(1, fmin(value, INT32_MAX));
        else if (is_item && (!add_corner(draft, first, value, input.where) ||
                             (--corners_left == 0 && !draft_end_face(draft, input.where))))
            return false;
    }
    return (corners_left == 0 && list >= MESH_FACES) ||
           report_error_at(item->start.where, "the faces of this MESH are missing or cut short");
}

// Of a polyface, it may be a face, whose corners count from 1 and are negative at hidden edges.
static bool add_line_vertex(dxf_reader *reader, const entity *item) {
    mesh_draft *draft = &reader->drafts[reader->line_block];
    size_t flags = count_of(item, FLAGS);
    bool is_face = (flags & OF_POLYFACE) ? !(flags & POLYFACE) : item->has[FLAGS + 1];
    if (!(count_of(&reader->line, FLAGS) & POLYFACE) || !is_face)
        return draft_add_vertex(draft, point_of(item, POINT).at, item->start.where);
    int count = 0;
    while (count < 4 && item->numbers[FLAGS + 1 + count] != 0)
        count++;
    count -= count == 4 && count_of(item, FLAGS + 4) == count_of(item, FLAGS + 3);
    for (int i = 0; count >= 3 && i < count; i++)
        if (!add_corner(draft, reader->line_start, fabs(item->numbers[FLAGS + 1 + i]) - 1, item->start.where))
            return false;
    return count < 3 || draft_end_face(draft, item->start.where);
}

static bool end_line(dxf_reader *reader) {
    const entity *line = &reader->line;
    mesh_draft *draft = &reader->drafts[reader->line_block];
    size_t flags = count_of(line, FLAGS), m = count_of(line, FLAGS + 1), n = count_of(line, FLAGS + 2);
    reader->is_in_line = false;
    if (!(flags & GRID) || (flags & POLYFACE))
        return true;
    if (line->numbers[SMOOTHING] != 0)
        return note_fault(reader, reader->line_block, line, "is smoothed, which is not read");
    if (m < 2 || n < 2 || (uint64_t)m * n != draft->vertex_count - reader->line_start)
        return report_error_at(line->start.where, "this mesh of %zu by %zu has %zu vertices", m, n,
                               draft->vertex_count - reader->line_start);
    for (size_t i = 0; i < m - !(flags & CLOSED_IN_M); i++) {
        for (size_t j = 0; j < n - !(flags & CLOSED_IN_N); j++) {
            for (size_t k = 0; k < 4; k++)
                draft_add_corner(draft, (uint32_t)(reader->line_start + (i + (k == 1 || k == 2)) % m * n +
                                                   (j + k / 2) % n));
            if (!draft_end_face(draft, line->start.where))
                return false;
        }
    }
    return true;
}

// The "arbitrary axis algorithm" of Autodesk's DXF reference.
static placement plane_of(const entity *item) {
    vector z = unit_vector(point_of(item, NORMAL).at);
    z.at[2] = largest_magnitude(z.at) > 0 ? z.at[2] : 1;
    bool is_level = fabs(z.at[0]) < 1.0 / 64 && fabs(z.at[1]) < 1.0 / 64;
    vector x = unit_vector(cross((double[]){0, is_level, !is_level}, z.at).at), y = cross(z.at, x.at);
    placement plane;
    for (int row = 0; row < 3; row++)
        memcpy(plane.rows[row], (double[]){x.at[row], y.at[row], z.at[row], 0}, sizeof *plane.rows);
    return plane;
}

static placement turn_of(const entity *item) {
    double degrees = fmod(item->numbers[ANGLE], 360), c = cos(degrees * M_PI / 180),
           s = sin(degrees * M_PI / 180);
    if (fmod(degrees, 90) == 0) {
        c = round(c);
        s = round(s);
    }
    vector at = point_of(item, POINT);
    return (placement){{{c, -s, 0, at.at[0]}, {s, c, 0, at.at[1]}, {0, 0, 1, at.at[2]}}};
}

// An array of copies is a row of them in a block of its own, which is repeated by doubling. So it takes
// little room until the parts have been counted.
static size_t repeat_block(dxf_reader *reader, size_t single, size_t count, int axis, double spacing) {
    size_t result = single;
    size_t bit = 1;
    while (2 * bit <= count)
        bit *= 2;
    for (size_t done = 1; bit /= 2; done = 2 * done + ((count & bit) != 0)) {
        char key[32];
        snprintf(key, sizeof key, "%zu", reader->blocks.keys.count);
        size_t number = find_block(reader, 'A', key, &(bool){false});
        block *row = &reader->blocks.blocks[number];
        replace_text(&row->name, NULL);
        for (size_t copy = 0; copy < ((count & bit) ? 3U : 2U); copy++) {
            block_item item = {false, copy < 2 ? result : single, IN_PLACE};
            item.where.rows[axis][3] = (double)(copy * done) * spacing;
            block_add_item(row, item);
        }
        result = number;
    }
    return result;
}

static bool add_insert(dxf_reader *reader, const entity *item) {
    bool is_new = false;
    size_t target = find_block(reader, 'B', item->name, &is_new);
    if (is_new)
        note_fault(reader, target, item, "places a block that the file does not have");
    placement plane = plane_of(item), turn = turn_of(item), scale = IN_PLACE;
    for (int axis = 0; axis < 3; axis++)
        scale.rows[axis][axis] = item->numbers[SCALE + axis] != 0 ? item->numbers[SCALE + axis] : 1;
    for (int axis = 0; axis < 2; axis++) // The spacing is not scaled.
        target = repeat_block(reader, target, count_of(item, FLAGS + axis), axis,
                              item->numbers[SPACING + axis] / scale.rows[axis][axis]);
    placement inner = place_within(&turn, &scale);
    block_add_item(&reader->blocks.blocks[reader->block],
                   (block_item){false, target, place_within(&plane, &inner)});
    return true;
}

static void start_block(dxf_reader *reader, const entity *item) {
    bool is_model_space =
        strcasecmp(item->name + (*item->name != '\0'), "MODEL_SPACE") == 0 && strchr("*$", *item->name);
    reader->block = is_model_space ? 0 : find_block(reader, 'B', item->name, &(bool){false});
    if (is_model_space)
        return;
    block *started = &reader->blocks.blocks[reader->block];
    replace_text(&started->fault, NULL);
    for (int axis = 0; axis < 3; axis++)
        started->within.rows[axis][3] = -point_of(item, POINT).at[axis];
    if (count_of(item, FLAGS) & EXTERNAL)
        note_fault(reader, reader->block, item, "is another drawing, which is not read");
}

static bool add_entity(dxf_reader *reader, const entity *item) {
    if (item->numbers[IS_ON_PAPER] == 1)
        return true;
    if (is_type(item, "3DFACE"))
        return add_face(reader, item);
    if (is_type(item, "INSERT"))
        return add_insert(reader, item);
    if (is_type(item, "MESH"))
        return item->numbers[MESH_LEVEL] == 0
                   ? add_mesh(reader, item)
                   : note_fault(reader, reader->block, item, "is smoothed, which is not read");
    if (is_type(item, "POLYLINE") && (count_of(item, FLAGS) & (IN_3D | GRID | POLYFACE))) {
        reader->line = *item;
        reader->line_block = block_for_faces(reader, item);
        reader->line_start = reader->drafts[reader->line_block].vertex_count;
        reader->is_in_line = true;
        return true;
    }
    char word[sizeof item->type + 2];
    snprintf(word, sizeof word, " %s ", item->type);
    if (!strstr(DRAWING, word))
        return note_fault(reader, reader->block, item, "is a kind of entity that is not read");
    if (item->numbers[THICKNESS] != 0 && !strstr(" TEXT ATTRIB ATTDEF POINT ", word))
        return note_fault(reader, reader->block, item, "has a thickness, which is not read");
    return is_type(item, "LINE") ? add_points(reader, item, 2, false)
                                 : !is_type(item, "POINT") || add_points(reader, item, 1, false);
}

static bool take_entity(dxf_reader *reader, const entity *item) {
    if (reader->is_in_line && is_type(item, "VERTEX"))
        return add_line_vertex(reader, item);
    if (reader->is_in_line && !end_line(reader))
        return false;
    if (is_type(item, "SECTION") || is_type(item, "ENDSEC") || is_type(item, "ENDBLK")) {
        reader->has_entities = is_type(item, "SECTION") && strcasecmp(item->name, "ENTITIES") == 0;
        reader->block = 0;
    } else if (is_type(item, "BLOCK")) {
        reader->has_entities = true;
        start_block(reader, item);
    } else if (reader->has_entities) {
        return add_entity(reader, item);
    }
    return true;
}

// Lines and points make a part only in a drawing that has no faces.
static bool finish_meshes(dxf_reader *reader) {
    bool has_faces = false;
    for (size_t i = 0; i < reader->blocks.keys.count; i++)
        has_faces |= reader->drafts[i].face_count > 0;
    for (size_t i = 0; i < reader->blocks.keys.count; i++) {
        if ((has_faces ? reader->drafts[i].face_count : reader->drafts[i].vertex_count) == 0)
            continue;
        block_add_item(&reader->blocks.blocks[i], (block_item){true, reader->scene->mesh_count, IN_PLACE});
        if (!draft_finish_mesh(&reader->drafts[i], reader->scene))
            return false;
    }
    return true;
}

static bool read_entities(dxf_reader *reader) {
    do {
        if (!read_pair(&reader->input))
            return false;
    } while (reader->input.code != 0);
    for (entity item; strncasecmp(reader->input.value, "EOF", 3) != 0;)
        if (!read_entity(reader, &item) || !take_entity(reader, &item))
            return false;
    return !reader->is_in_line || end_line(reader);
}

bool read_dxf(model_file *file, model *scene) {
    scanner text = scanner_start(file->bytes, scene->file);
    if (strncmp(text.next, "AutoCAD Binary DXF", strlen("AutoCAD Binary DXF")) == 0)
        return report_error_at(text.where, "binary DXF is not read; save it as ASCII DXF");
    dxf_reader reader = {{text.next, text.end, .where = text.where}, .scene = scene};
    scene->frame.axes = Z_UP;
    size_t root = find_block(&reader, 'M', "", &(bool){false});
    bool succeeded = scanner_require_text(&text) && read_entities(&reader) && finish_meshes(&reader) &&
                     blocks_unfold(&reader.blocks, root, scene);
    for (size_t i = 0; i < reader.blocks.keys.count; i++)
        draft_release(&reader.drafts[i]);
    free(reader.drafts);
    blocks_release(&reader.blocks);
    return succeeded;
}
