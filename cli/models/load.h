// Loads a model of any format from a file or standard input.
#ifndef CLI_MODELS_LOAD_H
#define CLI_MODELS_LOAD_H

#include "formats/table.h"
#include "models/model.h"
#include "shell/options.h"

/// For the help of each command that reads a model.
#define MODEL_HELP                                                                                           \
    "MODEL is OBJ, STL, PLY, OFF, XYZ, glTF, 3MF, IFC, DXF or another format that assimp reads.\n"           \
    "It may be gzipped, or - for standard input."

typedef struct model_options {
    const char *format;
    bool keeps_uvs;           ///< Reads texture coordinates too, where the format has them.
    bool wants_only_vertices; ///< Gives an OBJ's vertices as the file numbers them, and no faces.
} model_options;

void add_model_options(command_line *line, model_options *options);

/// For a file that might be a table instead. Options that only one of the two takes decide, if given.
bool is_model(const byte_input *input, const model_options *options, const table_options *table);

/// A model that loads has vertices, all within MAX_MODEL_COORDINATE once placed. Release it either way.
/// It may fork, so load before starting threads.
bool model_load(const char *path, const model_options *options, model *scene);

/// The same, from an input that it takes over.
bool model_read(byte_input *input, const model_options *options, model *scene);

/// Reports an error if a vertex is placed beyond MAX_MODEL_COORDINATE.
bool model_check_placements(const model *scene);

/// Reports an error for a point cloud, which `command` cannot work on.
bool model_require_triangles(const model *scene, const char *command);

#endif
