// Reads a whole file, hands it to the reader of its format, and checks what holds for every format.
#include "models/load.h"

#include "models/format.h"
#include "models/references.h"
#include "shell/memory.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <vicinal/mesh.h>

enum { CHUNK_BYTES = 1 << 20 };

void add_model_options(command_line *line, model_options *options) {
    add_option(line, (option_spec){"format", .value_name = "EXTENSION",
                                   .help = "of the model, such as obj (default: from its name or content)",
                                   .accepts = check_model_format, .text = &options->format});
    static const char *last_folder;
    add_option(line, (option_spec){"allow-folder", .value_name = "FOLDER",
                                   .help = "let a model read files in it too, beside those in its own",
                                   .accepts = allow_folder, .text = &last_folder});
}

bool is_model(const byte_input *input, const model_options *options, const table_options *table) {
    return options->format || (!table->header && !table->encoding && *find_model_format(input, NULL).name);
}

static bool check_size(const byte_input *input, uint64_t size) {
    place where = {.file = byte_input_name(input)};
    uint64_t stored_size = byte_input_file_size(input);
    if (size > MAX_MODEL_BYTES)
        return report_error_at(where, "the model is larger than the limit of %.0f GB", MAX_MODEL_BYTES / 1e9);
    return stored_size == 0 || size <= SPARE_GZIP_BYTES + MAX_GZIP_GROWTH * stored_size ||
           report_error_at(where, "it unpacks to over %d times its size; if it is a model, unpack it first",
                           MAX_GZIP_GROWTH);
}

static bool read_all(byte_input *input, char **bytes, size_t *size) {
    if (!check_size(input, byte_input_file_size(input)))
        return false;
    // Enough for a plain file, which so takes no more than its size.
    size_t capacity = (size_t)byte_input_file_size(input) + CHUNK_BYTES + 1;
    *bytes = allocate(capacity, 1);
    for (size_t count = CHUNK_BYTES; count == CHUNK_BYTES;) {
        *bytes = reserve(*bytes, &capacity, *size + CHUNK_BYTES + 1, 1);
        if (!byte_input_read(input, *bytes + *size, CHUNK_BYTES, &count))
            return false;
        *size += count;
        (*bytes)[*size] = '\0';
        if (!check_size(input, *size))
            return false;
    }
    return *size > 0 || report_error_at((place){.file = byte_input_name(input)}, "the file is empty");
}

static bool check_counts(const model *scene) {
    place where = {.file = scene->file};
    uint64_t vertex_count = model_vertex_count(scene);
    if (vertex_count > VCN_MESH_MAX_VERTICES || model_triangle_count(scene) > VCN_BVH_MAX_ITEMS)
        return report_error_at(where, "the parts together have more than %d triangles or %d vertices",
                               VCN_BVH_MAX_ITEMS, VCN_MESH_MAX_VERTICES);
    return vertex_count > 0 || report_error_at(where, "the model has no vertices");
}

bool model_check_placements(const model *scene) {
    for (size_t i = 0; i < scene->part_count; i++) {
        const model_mesh *mesh = model_part_mesh(scene, i);
        for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
            double placed[3];
            place_point(&scene->parts[i].where, mesh->positions[vertex], placed);
            for (int axis = 0; axis < 3; axis++)
                if (!(fabs(placed[axis]) <= MAX_MODEL_COORDINATE))
                    return report_error_at(
                        (place){.file = scene->file},
                        "part %zu, %s, is placed at %g; coordinates must be finite and within 1e18", i,
                        quote(scene->parts[i].name).text, placed[axis]);
        }
    }
    return true;
}

static bool check_extent(const model *scene, bool holds_floats) {
    place where = {.file = scene->file};
    exact_box bounds = model_bounds(scene);
    double distance = farthest_coordinate(&bounds), size = longest_side(&bounds);
    if (size > 0 && size < MIN_MODEL_SIZE && model_triangle_count(scene) > 0)
        return report_error_at(where,
                               "it is only %g across, so its areas would underflow; scale it to at least %g",
                               size, MIN_MODEL_SIZE);
    if (holds_floats && distance > MAX_FLOAT_DISTANCE * size && model_vertex_count(scene) > 1)
        report_warning_at(
            where,
            "precision is lost in the file, which stores float, with steps of %.2g as far out as %.7g; "
            "export it near the origin, or as text OBJ, OFF, PLY or STL",
            ldexp(FLT_EPSILON, ilogb(distance)), distance);
    return true;
}

bool model_read(byte_input *input, const model_options *options, model *scene) {
    *scene = (model){.file = byte_input_name(input)};
    model_format format = find_model_format(input, options->format);
    char *bytes = NULL;
    size_t size = 0;
    bool succeeded = read_all(input, &bytes, &size);
    byte_input_close(input);
    model_file file = {{bytes, size},
                       .format = format.name,
                       .keeps_uvs = options->keeps_uvs,
                       .wants_only_vertices = options->wants_only_vertices,
                       .protect_materials = protect_materials};
    succeeded = succeeded && choose_model_reader(&file)(&file, scene) && check_counts(scene) &&
                model_check_placements(scene);
    free(bytes);
    return succeeded && check_extent(scene, file.holds_floats);
}

bool model_load(const char *path, const model_options *options, model *scene) {
    *scene = (model){0};
    byte_input *input = byte_input_open(path);
    return input && model_read(input, options, scene);
}

bool model_require_triangles(const model *scene, const char *command) {
    uint64_t count = model_vertex_count(scene);
    return model_triangle_count(scene) > 0 ||
           report_error_at((place){.file = scene->file},
                           "the model has %" PRIu64
                           " %s but no triangles, like a point cloud; %s needs a surface",
                           count, count == 1 ? "vertex" : "vertices", command);
}
