// A model made ready to draw: all its triangles in one mesh of the library, with how each one looks.
#ifndef CLI_RENDER_STAGE_H
#define CLI_RENDER_STAGE_H

#include "solids/float_mesh.h"

/// The arrays have an item for each triangle.
typedef struct stage {
    float_mesh joined;
    size_t triangle_count;
    float (*corners)[3][3];
    float (*uvs)[3][2]; ///< Zeros for a triangle that is not textured.
    bool *is_textured;
    uint32_t *parts;
} stage;

/// Release it either way.
bool stage_create(const model *scene, const float_space *space, const vcn_tasks *tasks, stage *staged);
void stage_release(stage *staged);

/// Whether all three corners have finite texture coordinates.
bool has_uvs(const model_mesh *mesh, size_t triangle);

#endif
