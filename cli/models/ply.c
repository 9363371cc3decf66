// Reads the elements of a PLY file, text or binary, into one part.
#include "models/readers.h"

#include "formats/numbers.h"
#include "models/mesh_draft.h"
#include "models/ply_header.h"
#include "models/references.h"
#include "shell/memory.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

typedef struct uv_list {
    float (*items)[2];
    size_t count, capacity;
} uv_list;

typedef struct ply_reader {
    scanner input;
    ply_header header;
    text_span unread; // Of a binary file.
    mesh_draft draft;

    const ply_element *element;
    uint32_t done_count;
    double strip[3]; // The last corners of a strip of triangles.
    size_t strip_size;
    uv_list vertex_uvs, corner_uvs; // Either may be empty. NaN stands for a corner with none.
} ply_reader;

static bool report_early_end(const ply_reader *reader) {
    return report_error_at(reader->input.where, "the file ends after %u of the %u items of element %s",
                           reader->done_count, reader->element->count, reader->element->name.text);
}

static bool read_value(ply_reader *reader, number_type type, bool is_needed, double *value) {
    if (reader->header.encoding != PLY_TEXT) {
        if (reader->unread.size < type.size)
            return report_early_end(reader);
        *value = decode_number(reader->unread.text, type, reader->header.encoding == PLY_BIG_ENDIAN);
        reader->unread = (text_span){reader->unread.text + type.size, reader->unread.size - type.size};
        return true;
    }
    parsed_number number = {0};
    if (!scan_word(&reader->input) || (is_needed && !parse_number(reader->input.word, &number)))
        return report_unexpected(&reader->input, "a finite number");
    *value = number.value;
    return true;
}

static bool add_corner(ply_reader *reader, double vertex) {
    return draft_add_checked_corner(&reader->draft, vertex, reader->header.vertex_count, reader->input.where);
}

// -1 starts a new strip. Every other triangle of one goes round the other way.
static bool extend_strip(ply_reader *reader, double vertex) {
    double *strip = reader->strip;
    strip[0] = strip[1];
    strip[1] = strip[2];
    strip[2] = vertex;
    reader->strip_size = vertex == -1 ? 0 : reader->strip_size + 1;
    size_t odd = reader->strip_size % 2;
    return reader->strip_size < 3 ||
           (add_corner(reader, strip[1 - odd]) && add_corner(reader, strip[odd]) &&
            add_corner(reader, vertex) && draft_end_face(&reader->draft, reader->input.where));
}

static void append_uv(uv_list *uvs, double u, double v) {
    bool is_finite = fabs(u) <= FLT_MAX && fabs(v) <= FLT_MAX;
    uvs->items = reserve(uvs->items, &uvs->capacity, uvs->count + 1, sizeof *uvs->items);
    uvs->items[uvs->count][0] = is_finite ? (float)u : NAN;
    uvs->items[uvs->count++][1] = is_finite ? (float)v : NAN;
}

static bool read_corner_uvs(ply_reader *reader, number_type type, uint32_t count) {
    double uv[2] = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (!read_value(reader, type, true, &uv[i % 2]))
            return false;
        if (i % 2 == 1)
            append_uv(&reader->corner_uvs, uv[0], uv[1]);
    }
    return true;
}

// Call it after each item that may have corners, of which there were `first_corner` before.
static bool match_uvs_to_corners(ply_reader *reader, size_t first_corner) {
    uv_list *uvs = &reader->corner_uvs;
    if (uvs->count > first_corner && uvs->count != reader->draft.corner_count)
        return report_error_at(reader->input.where,
                               "face %u has %zu corners, but texture coordinates for %zu", reader->done_count,
                               reader->draft.corner_count - first_corner, uvs->count - first_corner);
    while (uvs->count < reader->draft.corner_count)
        append_uv(uvs, NAN, NAN);
    return true;
}

// A corner with no coordinates of its own takes those of its vertex, which may have come after the faces.
static void move_uvs_to_draft(ply_reader *reader) {
    uv_list *uvs = &reader->corner_uvs;
    for (size_t i = 0; i < uvs->count && reader->vertex_uvs.count > 0; i++)
        if (isnan(uvs->items[i][0]))
            memcpy(uvs->items[i], reader->vertex_uvs.items[reader->draft.corners[i]], sizeof *uvs->items);
    reader->draft.uvs = uvs->items;
    *uvs = (uv_list){0};
}

static bool read_list(ply_reader *reader, const ply_property *property) {
    double count = 0, value = 0;
    if (!read_value(reader, property->count_type, true, &count))
        return false;
    if (!(count >= 0 && count <= UINT32_MAX && count == floor(count)))
        return report_error_at(reader->input.where, "a list in item %u of element %s has the length %g",
                               reader->done_count, reader->element->name.text, count);
    if (property->role == PLY_CORNER_UVS)
        return read_corner_uvs(reader, property->type, (uint32_t)count);
    bool has_corners = property->role == PLY_CORNERS, is_strip = reader->element->kind == PLY_STRIPS;
    reader->strip_size = 0;
    for (uint32_t i = 0; i < (uint32_t)count; i++)
        if (!read_value(reader, property->type, has_corners, &value) ||
            (has_corners && !(is_strip ? extend_strip(reader, value) : add_corner(reader, value))))
            return false;
    return !has_corners || is_strip || draft_end_face(&reader->draft, reader->input.where);
}

static bool read_item(ply_reader *reader, size_t property_count) {
    if (reader->header.encoding == PLY_TEXT && !scan_line(&reader->input))
        return report_early_end(reader);
    double values[PLY_UNUSED + 1] = {0}; // By role, so a vertex's position comes first.
    size_t first_corner = reader->draft.corner_count;
    for (size_t i = 0; i < property_count; i++) {
        const ply_property *property = &reader->header.properties[reader->element->first_property + i];
        if (property->count_type.size > 0
                ? !read_list(reader, property)
                : !read_value(reader, property->type, property->role != PLY_UNUSED, &values[property->role]))
            return false;
    }
    if (reader->element->kind != PLY_VERTICES)
        return !reader->header.keeps_uvs || match_uvs_to_corners(reader, first_corner);
    const unsigned both = 1U << PLY_U | 1U << PLY_V;
    if ((reader->element->roles & both) == both)
        append_uv(&reader->vertex_uvs, values[PLY_U], values[PLY_V]);
    return draft_add_vertex(&reader->draft, values, reader->input.where);
}

static bool read_element(ply_reader *reader, const ply_element *element) {
    // In text, a line can be left after its last property of use. Some writers leave out the others.
    size_t property_count = element->property_count;
    while (reader->header.encoding == PLY_TEXT && property_count > 0 &&
           reader->header.properties[element->first_property + property_count - 1].role == PLY_UNUSED)
        property_count--;
    reader->element = element;
    for (reader->done_count = 0; element->property_count > 0 && reader->done_count < element->count;
         reader->done_count++)
        if (!read_item(reader, property_count))
            return false;
    return true;
}

// Bytes that are lost in the middle turn the rest into nonsense, so this is the better cause to name.
static bool check_binary_size(const ply_reader *reader) {
    uint64_t least_size = 0;
    for (size_t i = 0; i < reader->header.element_count; i++) {
        const ply_element *element = &reader->header.elements[i];
        const ply_property *property = &reader->header.properties[element->first_property];
        for (size_t left = element->property_count; left > 0; left--, property++)
            least_size += (uint64_t)element->count *
                          (property->count_type.size > 0 ? property->count_type : property->type).size;
    }
    return least_size <= reader->unread.size ||
           report_error_at(reader->input.where,
                           "the header calls for at least %" PRIu64
                           " bytes of data, but %zu follow; the file is cut short, "
                           "or was damaged by being copied as text",
                           least_size, reader->unread.size);
}

static bool read_elements(ply_reader *reader) {
    bool is_text = reader->header.encoding == PLY_TEXT;
    if (!is_text) {
        reader->unread = scan_remainder(&reader->input);
        reader->input.where.line = 0;
    }
    if (is_text ? !scanner_require_text(&reader->input) : !check_binary_size(reader))
        return false;
    for (size_t i = 0; i < reader->header.element_count; i++)
        if (!read_element(reader, &reader->header.elements[i]))
            return false;
    if (is_text ? scan_line(&reader->input) : strspn(reader->unread.text, "\r\n") < reader->unread.size)
        return report_error_at(
            reader->input.where,
            "there is more data than the header counts; correct its counts, or export it again");
    move_uvs_to_draft(reader);
    return true;
}

// MeshLab and others name a texture in a comment.
static bool protect_textures(scanner input, const model *scene) {
    bool succeeded = true;
    while (succeeded && scan_line(&input) && scan_word(&input) && !word_is(&input, "end_header")) {
        if (!word_is(&input, "comment") || !scan_word(&input) || !word_is(&input, "TextureFile"))
            continue;
        char *name = copy_span(scan_name(&input));
        succeeded = protect_reference(scene, name);
        free(name);
    }
    return succeeded;
}

bool read_ply(model_file *file, model *scene) {
    ply_reader reader = {.input = scanner_start(file->bytes, scene->file),
                         .header.keeps_uvs = file->keeps_uvs};
    bool succeeded = ply_header_read(&reader.header, &reader.input) &&
                     protect_textures(scanner_start(file->bytes, scene->file), scene) &&
                     read_elements(&reader) && draft_finish_part(&reader.draft, scene, (text_span){"", 0});
    file->holds_floats = reader.header.encoding != PLY_TEXT && reader.header.has_float_positions;
    draft_release(&reader.draft);
    free(reader.vertex_uvs.items);
    free(reader.corner_uvs.items);
    return succeeded;
}
