// Most parts are rounded in the one space of the assembly, where equal coordinates stay equal.
#include "solids/assembly.h"

#include "models/vector.h"
#include "shell/memory.h"
#include "shell/messages.h"
#include "shell/progress.h"

#include <stdlib.h>
#include <string.h>

static void list_parts(const model *models, size_t count, assembly *whole) {
    size_t part_count = 0, mesh_count = 0;
    for (size_t i = 0; i < count; i++) {
        part_count += models[i].part_count;
        mesh_count += models[i].mesh_count;
    }
    *whole = (assembly){.parts = allocate(part_count, sizeof *whole->parts),
                        .bounds = NO_BOUNDS,
                        .meshes = allocate(part_count + mesh_count, sizeof *whole->meshes)};
    for (const model *scene = models; scene < models + count; scene++) {
        for (size_t i = 0; i < scene->part_count; i++) {
            assembly_part *part = &whole->parts[whole->part_count++];
            part->source = model_of_part(scene, i);
            part->is_as_read = is_in_place(&scene->parts[i].where);
            if (model_triangle_count(&part->source) == 0)
                continue;
            part->bounds = model_bounds(&part->source);
            include_box(&whole->bounds, &part->bounds);
        }
    }
    whole->space = float_space_around(&whole->bounds);
}

static float_space choose_space(const assembly *whole, const exact_box *bounds) {
    double distance = largest_magnitude(difference(bounds->min, whole->space.origin).at);
    float_space space = whole->space;
    for (int axis = 0; distance > MAX_FLOAT_DISTANCE * longest_side(bounds) && axis < 3; axis++)
        space.origin[axis] = bounds->min[axis];
    return space;
}

static bool measure(const assembly_part *part, measured_mesh *mesh) {
    const vcn_mesh_measures *measures = &mesh->measures;
    size_t count = (size_t)model_triangle_count(&part->source);
    vcn_error error;
    if (!check_status(vcn_mesh_measure(mesh->rounded.mesh, &mesh->measures, &error), &error,
                      part->source.file))
        return false;
    mesh->repair = (vcn_repair_report){.solid_count = count};
    if (is_plain_solid(measures))
        return true;
    uint32_t *sources = mesh->open_triangles = allocate(count, sizeof *sources);
    if (!check_status(
            vcn_mesh_repair(mesh->rounded.mesh, NULL, &mesh->repaired, sources, &mesh->repair, &error),
            &error, part->source.file))
        return false;
    memmove(sources, sources + mesh->repair.solid_count, mesh->repair.open_count * sizeof *sources);
    return true;
}

// `shared` is NULL for a mesh that only this part uses.
static bool give_mesh(assembly *whole, assembly_part *part, measured_mesh *shared, const vcn_tasks *tasks) {
    const model_part *source = part->source.parts;
    part->space = choose_space(whole, &part->bounds);
    if (shared) {
        if (!shared->rounded.mesh &&
            !(float_mesh_share(&part->source, source->mesh, tasks, &shared->rounded) &&
              measure(part, shared)))
            return false;
        part->mesh = shared;
        part->where = &source->where;
        vcn_shape shape = float_mesh_place(&shared->rounded, part->where, &part->space);
        if (vcn_shape_check(&shape, NULL) == VCN_OK)
            return true;
    }
    measured_mesh *own = &whole->meshes[whole->mesh_count++];
    part->mesh = own;
    part->where = &IN_PLACE;
    return float_mesh_join(&part->source, &part->space, tasks, &own->rounded) && measure(part, own);
}

static bool give_meshes(assembly *whole, const model *scene, size_t first_part, const vcn_tasks *tasks) {
    size_t *uses = model_mesh_uses(scene);
    measured_mesh *shared = &whole->meshes[whole->mesh_count];
    whole->mesh_count += scene->mesh_count;
    bool succeeded = true;
    for (size_t i = 0; succeeded && i < scene->part_count; i++) {
        size_t mesh = scene->parts[i].mesh;
        if (scene->meshes[mesh].triangle_count > 0)
            succeeded =
                give_mesh(whole, &whole->parts[first_part + i], uses[mesh] > 1 ? &shared[mesh] : NULL, tasks);
        progress_show(first_part + i, 2 * whole->part_count); // The search is the other half.
    }
    free(uses);
    return succeeded;
}

bool assembly_create(const model *models, size_t count, const vcn_tasks *tasks, assembly *whole) {
    list_parts(models, count, whole);
    for (size_t i = 0, first_part = 0; i < count; first_part += models[i++].part_count)
        if (!give_meshes(whole, &models[i], first_part, tasks))
            return false;
    return true;
}

void assembly_release(assembly *whole) {
    for (size_t i = 0; i < whole->mesh_count; i++) {
        vcn_mesh_destroy(whole->meshes[i].rounded.mesh);
        vcn_mesh_destroy(whole->meshes[i].repaired);
        free(whole->meshes[i].open_triangles);
    }
    free(whole->meshes);
    free(whole->parts);
}
