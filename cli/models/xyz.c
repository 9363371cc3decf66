// Reads a point cloud with a line for each point. What follows x, y and z is passed over.
//
// Chemistry has another format of this name: a count, a comment, and for each atom its element, x, y and z.
#include "models/readers.h"

#include "formats/numbers.h"
#include "models/mesh_draft.h"
#include "models/scanner.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { LAST_ELEMENT = 118 };

// A comma separates, unless it is the decimal mark of a number that stands alone.
static char find_separator(scanner line) {
    text_span text = scan_name(&line);
    if (memchr(text.text, ';', text.size))
        return ';';
    line.next = text.text;
    parsed_number number;
    for (int i = 0; i < 3; i++)
        if (!scan_word(&line) || !parse_number(line.word, &number) || *line.word == ',' ||
            line.next[-1] == ',')
            return ',';
    return '\0';
}

static bool names_columns(scanner line) {
    line.separator = find_separator(line);
    scan_word(&line);
    return (word_is(&line, "x") || word_is(&line, "//x")) && scan_word(&line) && word_is(&line, "y");
}

static bool is_count(scanner line, uint64_t *count) {
    line.separator = find_separator(line);
    return scan_word(&line) && parse_whole((text_span){line.word, strlen(line.word)}, count) &&
           !scan_word(&line);
}

static bool starts_with_position(scanner line) {
    parsed_number number;
    line.separator = find_separator(line);
    for (int axis = 0; axis < 3; axis++)
        if (!scan_word(&line) || !parse_number(line.word, &number))
            return false;
    return true;
}

static bool is_atom(scanner line) {
    uint64_t element = 0;
    return scan_word(&line) &&
           (isalpha((unsigned char)*line.word) ||
            (parse_whole((text_span){line.word, strlen(line.word)}, &element) && element <= LAST_ELEMENT)) &&
           starts_with_position(line);
}

// `input` is on the line with the count. A cloud may start with one too, but then has its first point where a
// molecule has its comment, so it has one line less. For a molecule, `input` moves on to the comment's line.
static bool pass_molecule_comment(scanner *input, uint64_t count) {
    scanner ahead = *input, comment = *input;
    size_t comment_line = input->where.line + 1, atom_count = 0;
    bool has_line = scan_line(&ahead), has_point = false;
    if (has_line && ahead.where.line == comment_line) {
        comment = ahead;
        has_point = starts_with_position(ahead);
        has_line = scan_line(&ahead);
    }
    for (; has_line && atom_count < count && is_atom(ahead); has_line = scan_line(&ahead))
        atom_count++;
    bool is_molecule = atom_count > 0 && (atom_count == count || (!has_point && !has_line));
    if (is_molecule)
        *input = comment;
    return is_molecule;
}

// Extended XYZ lists its columns in the comment.
static bool check_properties(scanner comment) {
    char *text = copy_span(scan_name(&comment));
    const char *list = strstr(text, "Properties="), *second = list;
    for (int i = 0; second && i < 3; i++)
        second = strchr(second + 1, ':');
    bool is_usual =
        !list || (second && second[-1] == '1' && strncmp(second, ":pos:R:3", strlen(":pos:R:3")) == 0);
    free(text);
    return is_usual ||
           report_error_at(comment.where, "'pos' must be the second of the Properties, after the element");
}

// Else an empty cell would shift those after it.
static bool check_cells(const scanner *input, const char *start) {
    int separator_count = 0;
    for (; start < input->next; start++)
        separator_count += *start == input->separator;
    return separator_count <= 2 || report_error_at(input->where, "x, y or z is empty");
}

bool read_xyz(model_file *file, model *scene) {
    scanner input = scanner_start(file->bytes, scene->file);
    if (!scanner_require_text(&input))
        return false;
    bool has_line = scan_line(&input), succeeded = true;
    uint64_t count = 0;
    bool has_count = has_line && is_count(input, &count),
         is_molecule = has_count && pass_molecule_comment(&input, count);
    if (is_molecule && !check_properties(input))
        return false;
    if (has_count || (has_line && names_columns(input)))
        has_line = scan_line(&input);
    if (has_count && has_line && names_columns(input))
        has_line = scan_line(&input);
    char separator = (char)(is_molecule ? '\0' : find_separator(input));
    mesh_draft draft = {0};
    for (; succeeded && has_line; has_line = scan_line(&input)) {
        if (has_count && draft.vertex_count == count)
            break;
        if (is_molecule)
            scan_word(&input);
        const char *start = input.next;
        double position[3];
        input.separator = separator;
        succeeded = scan_position(&input, position) && check_cells(&input, start) &&
                    draft_add_vertex(&draft, position, input.where);
        input.separator = '\0';
    }
    if (succeeded && has_count && (has_line || draft.vertex_count < count))
        succeeded = report_error_at(
            input.where, "the first line counts %" PRIu64 " point%s, but %s", count, plural(count),
            has_line ? "more lines follow; correct the count, or give one frame at a time"
                     : "fewer follow, so the file may be cut short");
    succeeded = succeeded && draft_finish_part(&draft, scene, (text_span){"", 0});
    draft_release(&draft);
    return succeeded;
}
