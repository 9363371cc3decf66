// Welds the vertices and counts the edges in double, and sums area and volume from the file's doubles.
#include "surface/measures.h"

#include "formats/name_set.h"
#include "shell/memory.h"
#include "shell/messages.h"
#include "solids/float_mesh.h"
#include "surface/triangle.h"

#include <float.h>
#include <stdlib.h>
#include <vicinal/mesh_tools.h>

// Float tells the ends of an edge apart if it is this many steps long.
static const double SAFE_FLOAT_STEPS = 16;

typedef struct welding {
    name_set positions; // The bytes of each.
    uint64_t *edges;    // The lower end in the upper half, then the other end, and a bit for the direction.
    size_t edge_count;
} welding;

// `number` is 0 until it is known, and then 1 more.
static uint32_t weld_vertex(welding *job, const model *scene, size_t part, size_t vertex, uint32_t *number) {
    if (*number == 0) {
        double placed[3];
        place_point(&scene->parts[part].where, model_part_mesh(scene, part)->positions[vertex], placed);
        for (int axis = 0; axis < 3; axis++)
            placed[axis] += 0.0; // Makes -0 into 0.
        *number = 1 + name_set_add(&job->positions, (text_span){(const char *)placed, sizeof placed});
    }
    return *number - 1;
}

static void weld_part(welding *job, const model *scene, size_t part, bool is_cloud) {
    const model_mesh *mesh = model_part_mesh(scene, part);
    uint32_t *numbers = allocate(mesh->vertex_count, sizeof *numbers);
    bool is_turned = is_mirrored(&scene->parts[part].where);
    for (size_t i = 0; is_cloud && i < mesh->vertex_count; i++)
        weld_vertex(job, scene, part, i, &numbers[i]);
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        uint64_t ends[3];
        for (int k = 0; k < 3; k++)
            ends[k] = weld_vertex(job, scene, part, mesh->triangles[i][k], &numbers[mesh->triangles[i][k]]);
        if (ends[0] == ends[1] || ends[1] == ends[2] || ends[2] == ends[0])
            continue;
        for (int k = 0; k < 3; k++) {
            uint64_t from = ends[k], to = ends[(k + 1) % 3];
            job->edges[job->edge_count++] =
                (from < to ? from << 32 | to << 1 : to << 32 | from << 1) | ((from < to) != is_turned);
        }
    }
    free(numbers);
}

static int compare_edges(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static void count_edges(welding *job, model_measures *measures) {
    qsort(job->edges, job->edge_count, sizeof *job->edges, compare_edges);
    for (size_t start = 0, end = 0; start < job->edge_count; start = end) {
        size_t forward_count = 0;
        for (; end < job->edge_count && job->edges[end] / 2 == job->edges[start] / 2; end++)
            forward_count += job->edges[end] % 2;
        measures->open_edge_count += (end - start) % 2;
        measures->miswound_edge_count += (end - start) % 2 == 0 && 2 * forward_count != end - start;
    }
    measures->vertex_count = job->positions.count;
    measures->is_closed = job->edge_count > 0 && measures->open_edge_count == 0;
}

// Whether float keeps every edge, and joins any two positions.
static bool has_seams_to_join(const welding *job, const exact_box *bounds, const float_space *space) {
    double least = SAFE_FLOAT_STEPS * FLT_EPSILON * farthest_offset(bounds, space->origin), ends[2][3];
    for (size_t i = 0; i < job->edge_count; i++) {
        memcpy(ends[0], name_set_text(&job->positions, (uint32_t)(job->edges[i] >> 32)).text, sizeof *ends);
        memcpy(ends[1], name_set_text(&job->positions, (uint32_t)job->edges[i] >> 1).text, sizeof *ends);
        if (largest_magnitude(difference(ends[0], ends[1]).at) < least)
            return false;
    }
    name_set rounded = {0};
    for (uint32_t i = 0; i < job->positions.count; i++) {
        float mapped[3];
        memcpy(ends[0], name_set_text(&job->positions, i).text, sizeof *ends);
        float_space_point(space, ends[0], mapped);
        name_set_add(&rounded, (text_span){(const char *)mapped, sizeof mapped});
    }
    bool joins = rounded.count < job->positions.count;
    name_set_release(&rounded);
    return joins;
}

// Rounding leaves cracks, as between two parts that meet at 0.1 + 0.2 and at 0.3. Welding in float closes
// them.
static bool close_seams(const model *scene, const float_space *space, const vcn_tasks *tasks,
                        model_measures *measures) {
    float_mesh joined;
    vcn_error error;
    vcn_mesh_measures found = {0};
    bool succeeded = float_mesh_join(scene, space, tasks, &joined) &&
                     check_status(vcn_mesh_measure(joined.mesh, &found, &error), &error, scene->file);
    vcn_mesh_destroy(joined.mesh);
    measures->open_edge_count = found.open_edge_count;
    measures->miswound_edge_count = found.miswound_edge_count;
    measures->is_closed = found.is_closed;
    return succeeded;
}

static void sum_triangles(const model *scene, model_measures *measures) {
    for (size_t part = 0; part < scene->part_count; part++) {
        for (size_t i = 0; i < model_part_mesh(scene, part)->triangle_count; i++) {
            exact_triangle triangle = model_triangle(scene, part, i);
            vector normal = triangle_area_normal(&triangle);
            measures->area += length_of(normal.at);
            measures->volume += dot(normal.at, difference(triangle.corners[0], measures->bounds.min).at);
        }
    }
    measures->area /= 2;
    measures->volume /= 6;
}

bool measure_model(const model *scene, const vcn_tasks *tasks, model_measures *measures) {
    *measures = (model_measures){.triangle_count = (size_t)model_triangle_count(scene)};
    if (model_vertex_count(scene) == 0)
        return true;
    measures->bounds = model_bounds(scene);
    float_space space = float_space_around(&measures->bounds);
    welding job = {.edges = allocate(3 * measures->triangle_count, sizeof *job.edges)};
    for (size_t part = 0; part < scene->part_count; part++)
        weld_part(&job, scene, part, measures->triangle_count == 0);
    count_edges(&job, measures);
    bool has_seams = measures->open_edge_count > 0 && has_seams_to_join(&job, &measures->bounds, &space);
    name_set_release(&job.positions);
    free(job.edges);
    sum_triangles(scene, measures);
    return !has_seams || close_seams(scene, &space, tasks, measures);
}
