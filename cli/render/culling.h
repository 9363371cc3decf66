// Finds the triangles that can show in a picture.
#ifndef CLI_RENDER_CULLING_H
#define CLI_RENDER_CULLING_H

#include "render/camera.h"
#include "render/render_mesh.h"

typedef struct kept_triangles {
    bool *is_kept; ///< For each triangle of the mesh. Release it with `free`, after a failure too.
    size_t outside_count, back_count;
} kept_triangles;

kept_triangles keep_all_triangles(const render_mesh *drawn);

/// Drops what is outside the frustum, and of the rest the back faces that a front must hide.
bool cull_triangles(const model *scene, const render_mesh *drawn, const render_camera *aimed,
                    kept_triangles *kept);

#endif
