// A model made ready to draw: all its triangles in one mesh of the library, with how each one looks.
#ifndef CLI_RENDER_RENDER_MESH_H
#define CLI_RENDER_RENDER_MESH_H

#include "solids/float_mesh.h"

/// The arrays have an item for each triangle.
typedef struct render_mesh {
    float_mesh joined;
    size_t triangle_count;
    float (*corners)[3][3];
    float (*uvs)[3][2]; ///< Zeros for a triangle that is not textured.
    bool *is_textured;
    uint32_t *parts;
} render_mesh;

/// Release it either way.
bool render_mesh_create(const model *scene, const float_space *space, const vcn_tasks *tasks,
                        render_mesh *drawn);
void render_mesh_release(render_mesh *drawn);

/// Whether all three corners have finite texture coordinates.
bool has_uvs(const model_mesh *mesh, size_t triangle);

#endif
