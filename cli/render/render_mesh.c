// Lays the parts' triangles end to end, in the order of the joined mesh.
#include "render/render_mesh.h"

#include "shell/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool has_uvs(const model_mesh *mesh, size_t triangle) {
    for (int i = 0; mesh->uvs && i < 6; i++)
        if (!isfinite(mesh->uvs[triangle][i / 2][i % 2]))
            return false;
    return mesh->uvs != NULL;
}

static void stage_part(const model *scene, size_t part, render_mesh *drawn) {
    const model_mesh *mesh = model_part_mesh(scene, part);
    bool is_turned = is_mirrored(&scene->parts[part].where);
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        size_t at = drawn->triangle_count++;
        exact_triangle placed = model_triangle(scene, part, i);
        drawn->parts[at] = (uint32_t)part;
        drawn->is_textured[at] = has_uvs(mesh, i);
        for (int corner = 0; corner < 3; corner++) {
            float_space_point(&drawn->joined.space, placed.corners[corner], drawn->corners[at][corner]);
            if (drawn->is_textured[at])
                memcpy(drawn->uvs[at][corner], mesh->uvs[i][is_turned ? 2 - corner : corner],
                       sizeof **drawn->uvs);
        }
    }
}

bool render_mesh_create(const model *scene, const float_space *space, const vcn_tasks *tasks,
                        render_mesh *drawn) {
    size_t count = (size_t)model_triangle_count(scene);
    *drawn = (render_mesh){.corners = allocate(count, sizeof *drawn->corners),
                           .uvs = allocate(count, sizeof *drawn->uvs),
                           .is_textured = allocate(count, sizeof *drawn->is_textured),
                           .parts = allocate(count, sizeof *drawn->parts)};
    if (!float_mesh_join(scene, space, tasks, &drawn->joined))
        return false;
    for (size_t part = 0; part < scene->part_count; part++)
        stage_part(scene, part, drawn);
    return true;
}

void render_mesh_release(render_mesh *drawn) {
    vcn_mesh_destroy(drawn->joined.mesh);
    free(drawn->corners);
    free(drawn->uvs);
    free(drawn->is_textured);
    free(drawn->parts);
}
