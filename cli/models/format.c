// Knows the formats' extensions and first bytes.
#include "models/format.h"

#include "formats/numbers.h"
#include "models/archive.h"
#include "models/scanner.h"
#include "shell/memory.h"

#include <assimp/cimport.h>
#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static const struct {
    const char *extension;
    model_reader *read;
} OWN_READERS[] = {{"obj", read_obj},   {"stl", read_stl}, {"ply", read_ply},   {"off", read_off},
                   {"xyz", read_xyz},   {"pwn", read_xyz}, {"gltf", read_gltf}, {"glb", read_gltf},
                   {"vrm", read_gltf},  {"3mf", read_3mf}, {"dxf", read_dxf},   {"ifc", read_ifc},
                   {"ifczip", read_ifc}};

static model_reader *find_own_reader(const char *extension) {
    for (size_t i = 0; i < sizeof OWN_READERS / sizeof *OWN_READERS; i++)
        if (strcmp(extension, OWN_READERS[i].extension) == 0)
            return OWN_READERS[i].read;
    return NULL;
}

static bool is_known_to_assimp(const char *extension) {
    aiBool answer = aiIsExtensionSupported(extension);
    if (answer < 0) // An exception, which comes back as an aiReturn.
        exit_out_of_memory();
    return answer;
}

// Empty unless a reader knows the extension.
static model_format format_named(const char *extension, size_t size) {
    model_format format = {{0}};
    if (size == 0 || size >= sizeof format.name)
        return format;
    for (size_t i = 0; i < size; i++)
        format.name[i] = (char)tolower((unsigned char)extension[i]);
    return find_own_reader(format.name) || is_known_to_assimp(format.name) ? format : (model_format){{0}};
}

bool check_model_format(const char *name) {
    return *format_named(name, strlen(name)).name ||
           report_error("--format: %s is unknown; give an extension such as obj, stl, ply, off, xyz or glb",
                        quote(name).text);
}

model_format model_format_of_path(const char *path) {
    size_t end = strlen(path);
    if (end > 3 && strcasecmp(path + end - 3, ".gz") == 0)
        end -= 3;
    size_t start = end;
    while (start > 0 && path[start - 1] != '.')
        start--;
    return format_named(path + start, start > 0 ? end - start : 0);
}

// A triangle of a binary STL ends in two zeros. Text has those only in UTF-32, and then never four in a row.
static bool starts_as_binary_stl(text_span head) {
    enum { COUNT_END = 83, FIRST_END = 132 };
    if (head.size < FIRST_END + 2 || head.text[FIRST_END] || head.text[FIRST_END + 1] || head.text[COUNT_END])
        return false;
    for (size_t i = 0; i + 4 <= head.size; i++)
        if (memcmp(head.text + i, "\0\0\0", 4) == 0)
            return true;
    return has_binary_stl_size(head);
}

static bool starts_as_obj(scanner input) {
    input.continues_lines = true;
    parsed_number number;
    do {
        if (word_is(&input, "v"))
            return scan_word(&input) && parse_number(input.word, &number);
        if (!word_is(&input, "o") && !word_is(&input, "g") && !word_is(&input, "s") &&
            !word_is(&input, "mtllib") && !word_is(&input, "usemtl") && !word_is(&input, "vn") &&
            !word_is(&input, "vt"))
            return false;
    } while (scan_line(&input) && scan_word(&input));
    return false;
}

static bool has_text(text_span bytes, const char *text) {
    for (size_t i = 0, size = strlen(text); i + size <= bytes.size; i++)
        if (memcmp(bytes.text + i, text, size) == 0)
            return true;
    return false;
}

static bool starts_as_dxf(scanner input) {
    while (word_is(&input, "999") && scan_line(&input) && scan_line(&input)) // A comment.
        scan_word(&input);
    return word_is(&input, "0") && scan_line(&input) && scan_word(&input) && word_is(&input, "SECTION");
}

static const char *format_from_head(text_span head) {
    if (strncmp(head.text, "glTF", 4) == 0)
        return "glb";
    scanner input = scanner_start(head, NULL);
    scan_line(&input);
    scan_word(&input);
    size_t keyword_size = off_keyword_size(input.word);
    if (strcmp(input.word, "ply") == 0)
        return "ply";
    if (keyword_size > 0 && (!input.word[keyword_size] || isdigit((unsigned char)input.word[keyword_size])))
        return "off";
    if (*input.word == '{')
        return "gltf";
    if (word_is(&input, "ISO-10303-21;") && strstr(head.text, "'IFC"))
        return "ifc";
    if (word_is(&input, "solid") && (strstr(head.text, "vertex") || strstr(head.text, "VERTEX")))
        return "stl";
    if (starts_as_dxf(input))
        return "dxf";
    if (starts_as_obj(input))
        return "obj";
    return starts_as_binary_stl(head) ? "stl" : "";
}

model_format find_model_format(const byte_input *input, const char *asked) {
    model_format format =
        asked ? format_named(asked, strlen(asked)) : model_format_of_path(byte_input_name(input));
    if (!*format.name)
        snprintf(format.name, sizeof format.name, "%s", format_from_head(byte_input_head(input)));
    return format;
}

model_reader *choose_model_reader(const model_file *file) {
    model_reader *own = find_own_reader(file->format);
    if (strcmp(file->format, "stp") == 0 || strcmp(file->format, "step") == 0) // assimp takes these for IFC.
        return has_text(file->bytes, "'IFC") ? read_ifc : read_with_assimp;
    if (own || *file->format)
        return own ? own : read_with_assimp;
    if (is_archive(file->bytes) && has_text(file->bytes, ".model"))
        return read_3mf;
    if (is_archive(file->bytes) && has_text(file->bytes, ".ifc"))
        return read_ifc;
    if (has_binary_stl_size(file->bytes))
        return read_stl;
    scanner input = scanner_start(file->bytes, NULL);
    parsed_number number;
    scan_line(&input);
    if (scan_word(&input) && parse_number(input.word, &number) && scan_word(&input))
        return read_xyz;
    return starts_as_obj(input) ? read_obj : read_with_assimp;
}
