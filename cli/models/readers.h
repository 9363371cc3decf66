// The readers of model formats. Each adds to an empty model, or reports an error.
//
// assimp rounds to float, names no lines, and passes over damage and over what it does not know. So it gets
// only the formats that have no reader here.
#ifndef CLI_MODELS_READERS_H
#define CLI_MODELS_READERS_H

#include "models/model.h"

typedef struct model_file {
    text_span bytes;    ///< All of them, followed by a NUL.
    const char *format; ///< An extension in lower case, or empty if unknown.
    bool holds_floats;  ///< The reader sets it if the file stores its coordinates as float.
    bool keeps_uvs;
    bool wants_only_vertices;

    /// Optional. It gets the material files that an OBJ names, and may report an error.
    bool (*protect_materials)(const model *scene, text_span names);
} model_file;

typedef bool model_reader(model_file *file, model *scene);

bool read_3mf(model_file *file, model *scene);
bool read_dxf(model_file *file, model *scene);
bool read_gltf(model_file *file, model *scene);
bool read_ifc(model_file *file, model *scene);
bool read_obj(model_file *file, model *scene);
bool read_off(model_file *file, model *scene);
bool read_ply(model_file *file, model *scene);
bool read_stl(model_file *file, model *scene);
bool read_xyz(model_file *file, model *scene);
bool read_with_assimp(model_file *file, model *scene);

/// Whether the size is just what the count in a binary STL's header calls for.
bool has_binary_stl_size(text_span bytes);

/// The size of the keyword that an OFF file starts with, such as "COFF", or 0.
size_t off_keyword_size(const char *word);

#endif
