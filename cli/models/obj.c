// Reads Wavefront OBJ. Each object, and each group within one, that has faces is a part.
#include "models/readers.h"

#include "formats/name_set.h"
#include "formats/numbers.h"
#include "models/mesh_draft.h"
#include "models/scanner.h"
#include "shell/memory.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

typedef struct obj_part {
    text_span name;
    size_t object;
    mesh_draft faces; // Their corners count among all vertices of the file.
} obj_part;

typedef struct obj_reader {
    scanner input;
    mesh_draft vertices;
    obj_part *parts;
    size_t part_count, part_capacity;

    text_span object, group;
    name_set groups;       // Those of the current object, whose parts are the last ones.
    mesh_draft *faces;     // Where the next face goes; NULL until it is looked up.
    size_t highest_vertex; // Counted from 1. A face may come before its vertices.
    place highest_place;
    const model_file *file;
    const model *scene;

    float (*uvs)[2];
    size_t uv_count, uv_capacity;
} obj_reader;

// Statements that have no bearing on the surface. The last are those of curves, and an old mark for the end.
static const char *const IGNORED[] = {
    "vt",     "vn",   "s",     "usemtl",   "mtllib",   "l",          "p",         "vp",    "mg",     "usemap",
    "maplib", "lod",  "bevel", "c_interp", "d_interp", "shadow_obj", "trace_obj", "vc",    "cstype", "deg",
    "bmat",   "step", "curv",  "curv2",    "parm",     "sp",         "end",       "ctech", "stech",  "\x1A"};

static mesh_draft *find_current_faces(obj_reader *reader) {
    size_t first = reader->part_count - reader->groups.count;
    size_t part = first + name_set_add(&reader->groups, reader->group);
    if (part == reader->part_count) {
        reader->parts =
            reserve(reader->parts, &reader->part_capacity, ++reader->part_count, sizeof(obj_part));
        reader->parts[part] =
            (obj_part){.name = reader->group.size > 0 ? reader->group : reader->object, .object = first + 1};
    }
    return &reader->parts[part].faces;
}

// The second number is optional.
static bool read_uv(obj_reader *reader) {
    reader->uvs = reserve(reader->uvs, &reader->uv_capacity, reader->uv_count + 1, sizeof *reader->uvs);
    for (int i = 0; i < 2; i++) {
        parsed_number number = {0};
        bool is_given = scan_word(&reader->input) || i == 0;
        if (is_given && (!parse_number(reader->input.word, &number) || fabs(number.value) > FLT_MAX))
            return report_unexpected(&reader->input, "a finite texture coordinate");
        reader->uvs[reader->uv_count][i] = (float)number.value;
    }
    reader->uv_count++;
    return true;
}

// `rest` is what follows the corner's vertex.
static bool read_corner_uv(obj_reader *reader, const char *rest) {
    if (!rest[0] || !rest[1] || rest[1] == '/') {
        draft_set_uv(reader->faces, (float[]){NAN, NAN});
        return true;
    }
    char *end = NULL;
    long long number = strtoll(rest + 1, &end, 10), known = (long long)reader->uv_count;
    if ((*end && *end != '/') || number == 0)
        return report_unexpected(&reader->input, "the number of a texture vertex, counted from 1");
    if (number < -known || number > known)
        return report_error_at(reader->input.where,
                               "the face uses texture vertex %lld, but only %lld come before it", number,
                               known);
    draft_set_uv(reader->faces, reader->uvs[number < 0 ? known + number : number - 1]);
    return true;
}

// A corner is "vertex/texture/normal", and a negative number counts back from the latest vertex.
static bool read_corner(obj_reader *reader) {
    const scanner *input = &reader->input;
    char *end = NULL;
    long long number = strtoll(input->word, &end, 10), known = (long long)reader->vertices.vertex_count;
    if (end == input->word || (*end && *end != '/') || number == 0 || number > UINT32_MAX)
        return report_unexpected(input, "the number of a vertex, counted from 1");
    if (number < -known)
        return report_error_at(input->where, "the face uses vertex %lld, but only %lld come before it",
                               number, known);
    size_t vertex = (size_t)(number < 0 ? known + number + 1 : number);
    if (vertex > reader->highest_vertex) {
        reader->highest_vertex = vertex;
        reader->highest_place = input->where;
    }
    draft_add_corner(reader->faces, (uint32_t)(vertex - 1));
    return !reader->file->keeps_uvs || read_corner_uv(reader, end);
}

static bool read_face(obj_reader *reader) {
    if (!reader->faces)
        reader->faces = find_current_faces(reader);
    while (scan_word(&reader->input))
        if (!read_corner(reader))
            return false;
    return draft_end_face(reader->faces, reader->input.where);
}

static void start_group(obj_reader *reader, bool is_object) {
    reader->faces = NULL;
    reader->group = scan_name(&reader->input);
    if (!is_object)
        return;
    reader->object = reader->group;
    reader->group.size = 0;
    name_set_release(&reader->groups);
    reader->groups = (name_set){0};
}

static bool pass_statement(const scanner *input) {
    for (size_t i = 0; i < sizeof IGNORED / sizeof *IGNORED; i++)
        if (word_is(input, IGNORED[i]))
            return true;
    if (word_is(input, "surf"))
        return report_error_at(
            input->where, "'surf' is a free-form surface, which is not read; export the model as polygons");
    return report_error_at(
        input->where, "the statement %s is not read; if it adds nothing to the surface, put a # before it",
        quote(input->word).text);
}

static bool read_statement(obj_reader *reader) {
    scanner *input = &reader->input;
    // Files that were joined have their marks in the middle.
    input->next = skip_byte_order_mark((text_span){input->next, (size_t)(input->end - input->next)}).text;
    if (!scan_word(input))
        return true;
    double position[3];
    if (word_is(input, "v"))
        return scan_position(input, position) && draft_add_vertex(&reader->vertices, position, input->where);
    if (reader->file->keeps_uvs && word_is(input, "vt"))
        return read_uv(reader);
    if (word_is(input, "f") || word_is(input, "fo"))
        return read_face(reader);
    if (word_is(input, "mtllib") && reader->file->protect_materials)
        return reader->file->protect_materials(reader->scene, scan_name(input));
    if (!word_is(input, "o") && !word_is(input, "g"))
        return pass_statement(input);
    start_group(reader, word_is(input, "o"));
    return true;
}

// Gives the part the vertices that it uses. `numbers` is scratch: zero for each vertex, before and after.
static bool finish_part(const obj_reader *reader, obj_part *part, uint32_t *numbers, model *scene) {
    mesh_draft *faces = &part->faces;
    uint32_t *used = allocate(faces->corner_count, sizeof *used);
    bool succeeded = true;
    for (size_t i = 0; succeeded && i < faces->corner_count; i++) {
        uint32_t vertex = faces->corners[i];
        if (numbers[vertex] == 0) {
            used[faces->vertex_count] = vertex;
            succeeded = draft_add_vertex(faces, reader->vertices.positions[vertex], reader->input.where);
            numbers[vertex] = (uint32_t)faces->vertex_count;
        }
        faces->corners[i] = numbers[vertex] - 1;
    }
    for (size_t i = 0; i < faces->vertex_count; i++)
        numbers[used[i]] = 0;
    free(used);
    if (!succeeded || !draft_finish_part(faces, scene, part->name))
        return false;
    scene->parts[scene->part_count - 1].object = part->object;
    return true;
}

static bool finish_parts(obj_reader *reader, bool wants_only_vertices, model *scene) {
    if (reader->highest_vertex > reader->vertices.vertex_count)
        return report_error_at(reader->highest_place, "the face uses vertex %zu, but the file has only %zu",
                               reader->highest_vertex, reader->vertices.vertex_count);
    if (reader->part_count == 0 || wants_only_vertices)
        return draft_finish_part(&reader->vertices, scene, reader->object);
    uint32_t *numbers = allocate(reader->vertices.vertex_count, sizeof *numbers);
    bool succeeded = true;
    for (size_t i = 0; succeeded && i < reader->part_count; i++)
        succeeded = finish_part(reader, &reader->parts[i], numbers, scene);
    free(numbers);
    return succeeded;
}

bool read_obj(model_file *file, model *scene) {
    obj_reader reader = {scanner_start(file->bytes, scene->file), .object = {"", 0}, .group = {"", 0},
                         .file = file, .scene = scene};
    reader.input.continues_lines = true;
    bool succeeded = scanner_require_text(&reader.input);
    while (succeeded && scan_line(&reader.input))
        succeeded = read_statement(&reader);
    succeeded = succeeded && finish_parts(&reader, file->wants_only_vertices, scene);
    for (size_t i = 0; i < reader.part_count; i++)
        draft_release(&reader.parts[i].faces);
    free(reader.parts);
    free(reader.uvs);
    draft_release(&reader.vertices);
    name_set_release(&reader.groups);
    return succeeded;
}
