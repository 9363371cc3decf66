// The only way by which assimp gets at files.
#ifndef CLI_MODELS_ASSIMP_FILES_H
#define CLI_MODELS_ASSIMP_FILES_H

#include "models/readers.h"

#include <assimp/cfileio.h>

typedef struct assimp_files {
    struct aiFileIO system;
    const model *scene;
    text_span bytes;
    char *name;      ///< What to ask assimp for. It has no folder, and ends in the format's extension.
    bool has_failed; ///< A file was refused, and that has been reported.
} assimp_files;

/// Release `name` with `free`.
void assimp_files_start(assimp_files *files, const model_file *file, const model *scene);

#endif
