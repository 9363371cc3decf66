// Reads Geomview's OFF: counts, then a line for each vertex and each face. Colours and normals are passed
// over.
#include "models/readers.h"

#include "models/mesh_draft.h"
#include "models/scanner.h"

#include <string.h>
#include <strings.h>

size_t off_keyword_size(const char *word) {
    size_t prefix = strspn(word, "STCN");
    return strncasecmp(word + prefix, "OFF", 3) == 0 ? prefix + 3 : 0;
}

// The keyword is optional, and some writers put the counts right behind it.
static bool read_counts(scanner *input, uint32_t *vertex_count, uint32_t *face_count) {
    scan_line(input);
    input->next += off_keyword_size(input->next);
    scanner ahead = *input;
    if (!scan_word(&ahead))
        scan_line(input);
    return scan_whole(input, "the number of vertices of a text OFF in 3D", vertex_count) &&
           scan_whole(input, "the number of faces", face_count);
}

static bool read_face(scanner *input, mesh_draft *draft) {
    uint32_t size = 0, vertex = 0;
    if (!scan_whole(input, "the face's number of corners", &size))
        return false;
    for (uint32_t i = 0; i < size; i++)
        if (!scan_whole(input, "the number of a vertex", &vertex) ||
            !draft_add_checked_corner(draft, vertex, draft->vertex_count, input->where))
            return false;
    return draft_end_face(draft, input->where);
}

static bool read_lines(scanner *input, mesh_draft *draft) {
    uint32_t vertex_count = 0, face_count = 0;
    if (!scanner_require_text(input) || !read_counts(input, &vertex_count, &face_count))
        return false;
    for (uint32_t i = 0; i < vertex_count; i++) {
        double position[3];
        if (!scan_line(input))
            return report_error_at(input->where, "the file ends after %u of its %u vertices", i,
                                   vertex_count);
        if (!scan_position(input, position) || !draft_add_vertex(draft, position, input->where))
            return false;
    }
    for (uint32_t i = 0; i < face_count; i++) {
        if (!scan_line(input))
            return report_error_at(input->where, "the file ends after %u of its %u faces", i, face_count);
        if (!read_face(input, draft))
            return false;
    }
    return !scan_line(input) ||
           report_error_at(
               input->where,
               "the header counts %u face%s, but more lines follow; correct its counts, or remove them",
               face_count, plural(face_count));
}

bool read_off(model_file *file, model *scene) {
    scanner input = scanner_start(file->bytes, scene->file);
    mesh_draft draft = {0};
    bool succeeded = read_lines(&input, &draft) && draft_finish_part(&draft, scene, (text_span){"", 0});
    draft_release(&draft);
    return succeeded;
}
