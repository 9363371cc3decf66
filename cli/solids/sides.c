// Finds the solids as `clash` does, on a copy of the model, and puts their repairs into one mesh.
#include "solids/sides.h"

#include "shell/memory.h"
#include "shell/messages.h"
#include "solids/groups.h"

#include <stdlib.h>
#include <string.h>

typedef struct mesh_sum {
    float (*positions)[3];
    uint32_t (*triangles)[3];
    size_t vertex_count, triangle_count, solid_count, vertex_capacity, triangle_capacity;
} mesh_sum;

bool repair_parts(const model *parts, const vcn_mesh *joined, const vcn_tasks *tasks, vcn_mesh **repaired,
                  vcn_repair_report *report) {
    uint32_t *objects = allocate((size_t)model_triangle_count(parts), sizeof *objects);
    for (size_t part = 0, at = 0; part < parts->part_count; part++)
        for (size_t i = 0; i < model_part_mesh(parts, part)->triangle_count; i++)
            objects[at++] = (uint32_t)part;
    vcn_repair_options options = {objects, .tree = &(vcn_bvh_options){.tasks = tasks}};
    vcn_error error;
    vcn_status status = vcn_mesh_repair(joined, &options, repaired, NULL, report, &error);
    free(objects);
    return check_status(status, &error, parts->file);
}

static bool add_repair(const model *parts, const float_space *space, const vcn_tasks *tasks, mesh_sum *sum) {
    float_mesh joined;
    vcn_mesh *repaired = NULL;
    vcn_repair_report report = {0};
    bool succeeded = float_mesh_join(parts, space, tasks, &joined) &&
                     repair_parts(parts, joined.mesh, tasks, &repaired, &report);
    vcn_mesh_destroy(joined.mesh);
    if (!succeeded)
        return false;
    vcn_mesh_data data = vcn_mesh_get_data(repaired);
    sum->positions = reserve(sum->positions, &sum->vertex_capacity, sum->vertex_count + data.vertex_count,
                             sizeof *sum->positions);
    sum->triangles = reserve(sum->triangles, &sum->triangle_capacity,
                             sum->triangle_count + data.triangle_count, sizeof *sum->triangles);
    memcpy(sum->positions + sum->vertex_count, data.positions, data.vertex_count * sizeof *sum->positions);
    for (size_t i = 0; i < data.triangle_count; i++) {
        // A solid triangle takes the place of the first open one, which goes to the end.
        size_t end = sum->triangle_count++, at = i < report.solid_count ? sum->solid_count++ : end;
        memmove(sum->triangles[end], sum->triangles[at], sizeof *sum->triangles);
        for (size_t corner = 0; corner < 3; corner++)
            sum->triangles[at][corner] =
                (uint32_t)sum->vertex_count + ((const uint32_t *)data.indices)[3 * i + corner];
    }
    sum->vertex_count += data.vertex_count;
    vcn_mesh_destroy(repaired);
    return true;
}

static bool repair_assembly(const model *scene, const assembly *whole, const float_space *space,
                            const vcn_tasks *tasks, vcn_mesh **repaired, size_t *solid_count) {
    model rest = model_of_parts(scene, allocate(scene->part_count, sizeof *rest.parts), 0);
    mesh_sum sum = {0};
    bool succeeded = true;
    for (size_t i = 0; succeeded && i < whole->part_count; i++) {
        const measured_mesh *mesh = whole->parts[i].mesh;
        if (mesh && mesh->repair.has_cracks)
            succeeded = add_repair(&whole->parts[i].source, space, tasks, &sum);
        else if (mesh)
            rest.parts[rest.part_count++] = scene->parts[i];
    }
    if (succeeded && sum.triangle_count > 0) {
        succeeded = rest.part_count == 0 || add_repair(&rest, space, tasks, &sum);
        vcn_mesh_data data = {.positions = *sum.positions,
                              .vertex_count = sum.vertex_count,
                              .indices = sum.triangles,
                              .triangle_count = sum.triangle_count};
        vcn_error error;
        succeeded = succeeded &&
                    check_status(vcn_mesh_create(&data, &(vcn_bvh_options){.tasks = tasks}, repaired, &error),
                                 &error, scene->file);
    }
    *solid_count = sum.solid_count;
    free(rest.parts);
    free(sum.positions);
    free(sum.triangles);
    return succeeded;
}

bool repair_cracked_solids_apart(const model *parts, const float_space *space, const vcn_tasks *tasks,
                                 vcn_mesh **repaired, size_t *solid_count) {
    // Joining groups adds meshes and changes parts, but leaves the arrays of the old meshes alone.
    model copy = {.file = parts->file};
    for (size_t i = 0; i < parts->mesh_count; i++)
        model_add_mesh(&copy, parts->meshes[i]);
    for (size_t i = 0; i < parts->part_count; i++) {
        model_add_part(&copy, (text_span){"", 0}, parts->parts[i].mesh, &parts->parts[i].where);
        copy.parts[i].object = parts->parts[i].object;
    }
    assembly whole;
    bool succeeded = assemble_solids(&copy, 1, tasks, &whole, &(size_t){0}) &&
                     repair_assembly(&copy, &whole, space, tasks, repaired, solid_count);
    assembly_release(&whole);
    for (size_t i = 0; i < parts->mesh_count; i++)
        copy.meshes[i] = (model_mesh){0};
    model_release(&copy);
    return succeeded;
}
