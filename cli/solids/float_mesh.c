// Places vertices in double and rounds them once, so that those which coincide in the file still do.
#include "solids/float_mesh.h"

#include "models/vector.h"
#include "shell/memory.h"
#include "shell/messages.h"

#include <float.h>
#include <stdlib.h>

// A triangle that is fewer steps of float across than this has lost its shape.
static const double MIN_FLOAT_STEPS = 4;

// This many such triangles in a row may be a whole object. Fewer are specks in a larger surface, which they
// move no more than the rounding of its other triangles does.
enum { MIN_BLURRED_RUN = 4 };

float_space float_space_around(const exact_box *bounds) {
    float_space space = {.scale = 1};
    float_space_adapt(&space, bounds, 1);
    return space;
}

static bool is_rounded(const float_space *space, const double point[3]) {
    float mapped[3];
    float_space_point(space, point, mapped);
    bool differs = false;
    for (int axis = 0; axis < 3; axis++)
        differs |= mapped[axis] / space->scale + space->origin[axis] != point[axis];
    return differs;
}

static void copy_parts(const model *parts, float_mesh *joined, float (*positions)[3],
                       uint32_t (*triangles)[3]) {
    size_t vertex_count = 0, triangle_count = 0;
    for (size_t part = 0; part < parts->part_count; part++) {
        const model_mesh *mesh = model_part_mesh(parts, part);
        const placement *where = &parts->parts[part].where;
        bool is_turned = is_mirrored(where);
        for (size_t i = 0; i < mesh->triangle_count; i++, triangle_count++)
            for (int corner = 0; corner < 3; corner++)
                triangles[triangle_count][corner] =
                    (uint32_t)vertex_count + mesh->triangles[i][is_turned ? 2 - corner : corner];
        for (size_t i = 0; i < mesh->vertex_count; i++) {
            double placed[3];
            place_point(where, mesh->positions[i], placed);
            float_space_point(&joined->space, placed, positions[vertex_count++]);
            joined->is_exact = joined->is_exact && !is_rounded(&joined->space, placed);
        }
    }
}

bool float_mesh_join(const model *parts, const float_space *space, const vcn_tasks *tasks,
                     float_mesh *joined) {
    *joined = (float_mesh){.space = *space, .is_exact = true};
    vcn_mesh_data data = {.vertex_count = (size_t)model_vertex_count(parts),
                          .triangle_count = (size_t)model_triangle_count(parts)};
    float(*positions)[3] = allocate(data.vertex_count, sizeof *positions);
    uint32_t(*triangles)[3] = allocate(data.triangle_count, sizeof *triangles);
    copy_parts(parts, joined, positions, triangles);
    data.positions = *positions;
    data.indices = triangles;
    vcn_error error;
    vcn_status status = vcn_mesh_create(&data, &(vcn_bvh_options){.tasks = tasks}, &joined->mesh, &error);
    free(positions);
    free(triangles);
    if (status != VCN_OK)
        return report_error_at((place){.file = parts->file}, "%s", error.message);
    vcn_box bounds = {0};
    vcn_mesh_bounds(joined->mesh, &bounds);
    for (int axis = 0; axis < 3; axis++)
        joined->reach[axis] = fmaxf(-bounds.min[axis], bounds.max[axis]) / space->scale;
    return true;
}

bool float_mesh_share(const model *scene, size_t mesh, const vcn_tasks *tasks, float_mesh *shared) {
    model_part unplaced = {.mesh = mesh, .where = IN_PLACE};
    model view = model_of_parts(scene, &unplaced, 1);
    exact_box bounds = model_bounds(&view);
    float_space space = float_space_around(&bounds);
    return float_mesh_join(&view, &space, tasks, shared);
}

static vector placed_origin(const float_mesh *source, const placement *where, const float_space *space) {
    double origin[3];
    place_point(where, source->space.origin, origin);
    return difference(origin, space->origin);
}

// Too large a value becomes one that the library refuses.
static float to_float(double value) {
    return fabs(value) <= FLT_MAX ? (float)value : INFINITY;
}

vcn_shape float_mesh_place(const float_mesh *source, const placement *where, const float_space *space) {
    vector origin = placed_origin(source, where, space);
    vcn_transform transform;
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < 3; i++)
            transform.rows[axis][i] = to_float(where->rows[axis][i] * (space->scale / source->space.scale));
        transform.rows[axis][3] = to_float(origin.at[axis] * space->scale);
    }
    return vcn_shape_mesh(source->mesh, &transform);
}

double float_mesh_magnitude(const float_mesh *source, const placement *where, const float_space *space) {
    vector terms = placed_origin(source, where, space);
    for (int axis = 0; axis < 3; axis++) {
        terms.at[axis] = fabs(terms.at[axis]);
        for (int i = 0; i < 3; i++)
            terms.at[axis] += fabs(where->rows[axis][i]) * source->reach[i];
    }
    return largest_magnitude(terms.at);
}

bool is_plain_solid(const vcn_mesh_measures *measures) {
    return measures->is_closed && measures->is_consistently_wound && measures->component_count == 1 &&
           measures->branching_edge_count == 0 &&
           fabs(measures->volume) > 1e-4 * measures->area * sqrt(measures->area);
}

static bool is_blurred(const float_space *space, const exact_triangle *triangle) {
    exact_box bounds = triangle_bounds(triangle);
    double size = longest_side(&bounds);
    for (int corner = 0; size > 0 && corner < 3; corner++) {
        vector offset = difference(triangle->corners[corner], space->origin);
        if (size >= MIN_FLOAT_STEPS * FLT_EPSILON * largest_magnitude(offset.at))
            return false;
        if (is_rounded(space, triangle->corners[corner]))
            return true;
    }
    return false;
}

// Of the triangles that have a size. Never 0.
static double least_triangle_size(const model *scene, size_t mesh) {
    model_part unplaced = {.mesh = mesh, .where = IN_PLACE};
    model view = model_of_parts(scene, &unplaced, 1);
    double least = DBL_MAX;
    for (size_t i = 0; i < scene->meshes[mesh].triangle_count; i++) {
        exact_triangle triangle = model_triangle(&view, 0, i);
        exact_box bounds = triangle_bounds(&triangle);
        double size = longest_side(&bounds);
        least = size > 0 && size < least ? size : least;
    }
    return least;
}

static bool has_blurred_run(const model *scene, size_t part, const float_space *space) {
    size_t count = model_part_mesh(scene, part)->triangle_count, run = 0;
    for (size_t i = 0; i < count && run < MIN_BLURRED_RUN; i++) {
        exact_triangle triangle = model_triangle(scene, part, i);
        run = is_blurred(space, &triangle) ? run + 1 : 0;
    }
    return run == MIN_BLURRED_RUN || (run > 0 && run == count);
}

bool require_sharp_parts(const model *scene, const exact_box *bounds, const float_space *space) {
    double sharp_size = MIN_FLOAT_STEPS * FLT_EPSILON * farthest_offset(bounds, space->origin);
    double *least_sizes = allocate(scene->mesh_count, sizeof *least_sizes);
    size_t part = 0;
    for (; part < scene->part_count; part++) {
        // Most uses of a repeated mesh are cleared without placing its triangles again.
        size_t mesh = scene->parts[part].mesh;
        if (least_sizes[mesh] == 0)
            least_sizes[mesh] = least_triangle_size(scene, mesh);
        if (least_sizes[mesh] * least_stretch(&scene->parts[part].where) / sqrt(3) < sharp_size &&
            has_blurred_run(scene, part, space))
            break;
    }
    free(least_sizes);
    return part == scene->part_count ||
           report_error_at(
               (place){.file = scene->file},
               "float cannot hold the shape of the small triangles of part %zu in a model %.3g across; "
               "split the model, or leave out the parts that lie far away",
               part, longest_side(bounds));
}
