// Keeps a model's lists, and puts its vertices and triangles in their places.
#include "models/model.h"

#include "shell/memory.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

void model_release(model *scene) {
    for (size_t i = 0; i < scene->mesh_count; i++) {
        free(scene->meshes[i].positions);
        free(scene->meshes[i].triangles);
        free(scene->meshes[i].uvs);
    }
    for (size_t i = 0; i < scene->part_count; i++)
        free(scene->parts[i].name);
    free(scene->meshes);
    free(scene->parts);
    *scene = (model){0};
}

size_t model_add_mesh(model *scene, model_mesh mesh) {
    scene->meshes = reserve(scene->meshes, &scene->mesh_capacity, scene->mesh_count + 1, sizeof mesh);
    scene->meshes[scene->mesh_count] = mesh;
    return scene->mesh_count++;
}

char *copy_as_utf8(text_span text) {
    iconv_t checker = iconv_open("UTF-8", "UTF-8");
    if ((intptr_t)checker == -1)
        exit_out_of_memory();
    char *copy = allocate(text.size + 1, 1), *from = (char *)text.text, *to = copy;
    for (size_t room = text.size;
         text.size > 0 && iconv(checker, &from, &text.size, &to, &room) == (size_t)-1;) {
        *to++ = '?';
        from++;
        text.size--;
        room--;
    }
    iconv_close(checker);
    return copy;
}

void model_add_part(model *scene, text_span name, size_t mesh, const placement *where) {
    scene->parts = reserve(scene->parts, &scene->part_capacity, scene->part_count + 1, sizeof *scene->parts);
    scene->parts[scene->part_count++] = (model_part){copy_as_utf8(name), mesh, *where, 0};
}

model model_of_parts(const model *scene, model_part *parts, size_t count) {
    model view = *scene;
    view.parts = parts;
    view.part_count = count;
    return view;
}

model model_of_part(const model *scene, size_t part) {
    return model_of_parts(scene, &scene->parts[part], 1);
}

size_t *model_mesh_uses(const model *scene) {
    size_t *uses = allocate(scene->mesh_count, sizeof *uses);
    for (size_t part = 0; part < scene->part_count; part++)
        uses[scene->parts[part].mesh]++;
    return uses;
}

const model_mesh *model_part_mesh(const model *scene, size_t part) {
    return &scene->meshes[scene->parts[part].mesh];
}

uint64_t model_vertex_count(const model *scene) {
    uint64_t count = 0;
    for (size_t part = 0; part < scene->part_count; part++)
        count += model_part_mesh(scene, part)->vertex_count;
    return count;
}

uint64_t model_triangle_count(const model *scene) {
    uint64_t count = 0;
    for (size_t part = 0; part < scene->part_count; part++)
        count += model_part_mesh(scene, part)->triangle_count;
    return count;
}

static bool *find_corners(const model_mesh *mesh) {
    bool *is_corner = allocate(mesh->vertex_count, sizeof *is_corner);
    for (size_t i = 0; i < mesh->triangle_count; i++)
        for (int corner = 0; corner < 3; corner++)
            is_corner[mesh->triangles[i][corner]] = true;
    return is_corner;
}

exact_box model_bounds(const model *scene) {
    bool is_cloud = model_triangle_count(scene) == 0, *is_corner = NULL;
    exact_box bounds = NO_BOUNDS;
    for (size_t part = 0; part < scene->part_count; part++) {
        const model_mesh *mesh = model_part_mesh(scene, part);
        if (part == 0 || mesh != model_part_mesh(scene, part - 1)) {
            free(is_corner);
            is_corner = find_corners(mesh);
        }
        for (size_t i = 0; i < mesh->vertex_count; i++) {
            double point[3];
            place_point(&scene->parts[part].where, mesh->positions[i], point);
            if (is_cloud || is_corner[i])
                include_point(&bounds, point);
        }
    }
    free(is_corner);
    return bounds;
}

exact_triangle model_triangle(const model *scene, size_t part, size_t triangle) {
    const model_mesh *mesh = model_part_mesh(scene, part);
    const placement *where = &scene->parts[part].where;
    bool is_turned = is_mirrored(where);
    exact_triangle placed;
    for (int corner = 0; corner < 3; corner++)
        place_point(where, mesh->positions[mesh->triangles[triangle][is_turned ? 2 - corner : corner]],
                    placed.corners[corner]);
    return placed;
}

exact_box triangle_bounds(const exact_triangle *triangle) {
    exact_box bounds = NO_BOUNDS;
    for (int corner = 0; corner < 3; corner++)
        include_point(&bounds, triangle->corners[corner]);
    return bounds;
}
