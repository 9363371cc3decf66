// What assimp does to the coordinates of each format, and what it gets wrong.
#ifndef CLI_MODELS_ASSIMP_FORMATS_H
#define CLI_MODELS_ASSIMP_FORMATS_H

#include "models/readers.h"

#include <assimp/scene.h>

#define ASSIMP_WAY_OUT "export it as glTF, 3MF, OBJ or STL"

typedef struct assimp_format {
    model_frame frame;
    placement root;     ///< In place of the root node's own transform. It gives the file's coordinates.
    bool has_bones;     ///< The bones place the vertices of a skinned mesh.
    bool stores_floats; ///< So reading it as float loses nothing.
} assimp_format;

/// `root` starts as the root node's transform. Reports an error for what assimp is known to misread.
bool describe_assimp_format(const struct aiScene *source, text_span bytes, place where,
                            assimp_format *format);

#endif
