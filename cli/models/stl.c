// Reads STL. A binary file is one part; in a text file each solid that has facets is one.
#include "models/readers.h"

#include "models/binary.h"
#include "models/mesh_draft.h"
#include "models/scanner.h"

#include <ctype.h>
#include <math.h>

enum { COUNT_OFFSET = 80, HEADER_BYTES = 84, FACET_BYTES = 50, POINT_BYTES = 12 };

static uint64_t stated_facet_count(text_span bytes) {
    return (uint64_t)decode_number(bytes.text + COUNT_OFFSET, (number_type){NUMBER_UNSIGNED, 4}, false);
}

bool has_binary_stl_size(text_span bytes) {
    return bytes.size >= HEADER_BYTES && bytes.size - HEADER_BYTES == stated_facet_count(bytes) * FACET_BYTES;
}

static bool add_corner(mesh_draft *draft, const double position[3], place where) {
    draft_add_corner(draft, (uint32_t)draft->vertex_count);
    return draft_add_vertex(draft, position, where);
}

// Padding is one byte over and over, or text, or numbers that no model has.
static bool could_be_facet(const char *record) {
    bool is_text = true, is_point = true;
    for (size_t i = 0; i < FACET_BYTES; i++)
        is_text &= isprint((unsigned char)record[i]) || isspace((unsigned char)record[i]);
    for (size_t i = POINT_BYTES; i < FACET_BYTES - 2; i += sizeof(float)) {
        double size = fabs(decode_number(record + i, (number_type){NUMBER_REAL, sizeof(float)}, false));
        if (size != 0 && !(size > 1e-25 && size < 1e12))
            return false;
        is_point &= memcmp(record + i, record + POINT_BYTES + i % POINT_BYTES, sizeof(float)) == 0;
    }
    return !is_text && !is_point;
}

// Writers that cannot seek leave the count at 0, and some pad the file to a block's size or sign it.
static bool count_facets(text_span bytes, place where, size_t *count) {
    size_t stated = (size_t)stated_facet_count(bytes), room = (bytes.size - HEADER_BYTES) / FACET_BYTES;
    if (stated > room)
        return report_error_at(
            where,
            "the header of this binary STL counts %zu triangle%s, but the file has room for %zu; it "
            "is cut short, damaged, or text in UTF-16",
            stated, plural(stated), room);
    *count = room;
    while (*count > stated && !could_be_facet(bytes.text + HEADER_BYTES + (*count - 1) * FACET_BYTES))
        --*count;
    if (stated > 0)
        return *count == stated || report_error_at(where,
                                                   "the header of this binary STL counts %zu triangle%s, but "
                                                   "there seem to be %zu; export it again",
                                                   stated, plural(stated), *count);
    size_t likely_count = 0; // The others may be triangles with no area.
    for (size_t i = 0; i < *count; i++)
        likely_count += could_be_facet(bytes.text + HEADER_BYTES + i * FACET_BYTES);
    if (likely_count < *count - *count / 10)
        return report_error_at(where,
                               "as a binary STL it has no count, and its bytes do not look like triangles; "
                               "it is damaged, or of another format");
    const char *rest = bytes.text + HEADER_BYTES + *count * FACET_BYTES;
    for (const char *next = rest; next < bytes.text + bytes.size; next++)
        if (*next != *rest && !isprint((unsigned char)*next) && !isspace((unsigned char)*next))
            return report_error_at(
                where,
                "this binary STL has no count, and ends within a triangle; it is cut short or damaged");
    return true;
}

static bool read_binary(text_span bytes, mesh_draft *draft, model *scene) {
    place where = {.file = scene->file};
    size_t count = 0;
    if (bytes.size < HEADER_BYTES)
        return report_error_at(where, "the file is not text, and is too short for a binary STL");
    if (!count_facets(bytes, where, &count))
        return false;
    for (size_t facet = 0; facet < count; facet++) {
        const char *next = bytes.text + HEADER_BYTES + facet * FACET_BYTES + POINT_BYTES; // After the normal.
        for (int corner = 0; corner < 3; corner++) {
            double position[3];
            for (int axis = 0; axis < 3; axis++, next += sizeof(float))
                position[axis] = decode_number(next, (number_type){NUMBER_REAL, sizeof(float)}, false);
            if (!add_corner(draft, position, where))
                return false;
        }
        if (!draft_end_face(draft, where))
            return false;
    }
    return draft_finish_part(draft, scene, (text_span){"", 0});
}

// Reads up to and including the line with "endsolid". Normals are passed over, as the corners give them.
static bool read_facets(scanner *input, mesh_draft *draft) {
    do {
        while (scan_word(input)) {
            double position[3];
            bool is_in_face = draft->corner_count > draft->face_start;
            if (word_is(input, "vertex")) {
                if (!scan_position(input, position) || !add_corner(draft, position, input->where))
                    return false;
            } else if (word_is(input, "endloop")) {
                if (!draft_end_face(draft, input->where))
                    return false;
            } else if (is_in_face) {
                return report_unexpected(input, "'vertex' or 'endloop'");
            } else if (word_is(input, "endsolid") || word_is(input, "end")) { // Some write "end solid".
                return true;
            } else if (word_is(input, "normal") || word_is(input, "color")) {
                for (int axis = 0; axis < 3; axis++)
                    scan_word(input);
            } else if (!word_is(input, "facet") && !word_is(input, "outer") && !word_is(input, "loop") &&
                       !word_is(input, "endfacet")) {
                return report_unexpected(input, "'facet', 'vertex' or 'endsolid'");
            }
        }
    } while (scan_line(input));
    return report_error_at(input->where, "the file ends without 'endsolid', so it may be cut short");
}

static bool read_text(scanner *input, mesh_draft *draft, model *scene) {
    while (scan_line(input) && input->next[strspn(input->next, "\x1A\r\n")]) { // DOS pads with 0x1A.
        if (!scan_word(input) || !word_is(input, "solid"))
            return report_unexpected(input, "'solid'");
        text_span name = scan_name(input);
        if (!read_facets(input, draft) || (draft->face_count > 0 && !draft_finish_part(draft, scene, name)))
            return false;
    }
    return true;
}

bool read_stl(model_file *file, model *scene) {
    text_span unpadded = file->bytes;
    while (unpadded.size > 0 && unpadded.text[unpadded.size - 1] == '\0')
        unpadded.size--;
    scanner input = scanner_start(unpadded, scene->file);
    mesh_draft draft = {0};
    // A binary file may start with "solid" too, but the size or the NULs in its count give it away.
    file->holds_floats = has_binary_stl_size(file->bytes) || memchr(unpadded.text, '\0', unpadded.size);
    bool succeeded =
        file->holds_floats ? read_binary(file->bytes, &draft, scene) : read_text(&input, &draft, scene);
    draft_release(&draft);
    return succeeded;
}
