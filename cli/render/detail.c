// meshoptimizer halves each mesh again and again, and the library chooses among the levels.
//
// Corners are welded first, as meshoptimizer takes a doubled vertex for a seam, which it keeps.
#include "render/detail.h"

#include "shell/memory.h"

#include <meshoptimizer.h>
#include <stdlib.h>
#include <string.h>
#include <vicinal/view_detail.h>

// A level must have at most this share of the last one's triangles.
static const double MAX_KEPT_SHARE = 0.9;

typedef struct welded_vertex {
    float position[3]; // In radii, from the centre.
    float uv[2];
} welded_vertex;

typedef struct mesh_levels {
    vector center;
    double radius;
    welded_vertex *vertices;
    uint32_t *sources; // For each welded vertex, the mesh's own.
    size_t vertex_count;
    unsigned *indices[VCN_DETAIL_MAX_LEVELS];
    size_t index_counts[VCN_DETAIL_MAX_LEVELS];
    size_t meshes[VCN_DETAIL_MAX_LEVELS]; // In the model; 0 until a part uses the level.
} mesh_levels;

static void find_ball(const model *scene, size_t mesh, mesh_levels *levels) {
    model_part unplaced = {.mesh = mesh, .where = IN_PLACE};
    model alone = model_of_parts(scene, &unplaced, 1);
    exact_box bounds = model_bounds(&alone);
    vector size = difference(bounds.max, bounds.min);
    levels->center = advance(bounds.min, 0.5, size.at);
    levels->radius = dot(size.at, unit_vector(size.at).at) / 2; // Its square could underflow.
}

static void weld(const model_mesh *mesh, mesh_levels *levels) {
    size_t count = 3 * mesh->triangle_count;
    welded_vertex *corners = allocate(count, sizeof *corners);
    for (size_t i = 0; i < count; i++) {
        const double *position = mesh->positions[mesh->triangles[i / 3][i % 3]];
        vector offset = divide(difference(position, levels->center.at), levels->radius);
        for (int axis = 0; axis < 3; axis++) // Bytes are compared, and adding 0 turns -0 into 0.
            corners[i].position[axis] = (float)offset.at[axis] + 0.0F;
        if (mesh->uvs)
            memcpy(corners[i].uv, mesh->uvs[i / 3][i % 3], sizeof corners[i].uv);
    }
    unsigned *indices = allocate(count, sizeof *indices);
    levels->vertex_count = meshopt_generateVertexRemap(indices, NULL, count, corners, count, sizeof *corners);
    levels->vertices = allocate(levels->vertex_count, sizeof *levels->vertices);
    levels->sources = allocate(levels->vertex_count, sizeof *levels->sources);
    for (size_t i = 0; i < count; i++) {
        levels->vertices[indices[i]] = corners[i];
        levels->sources[indices[i]] = mesh->triangles[i / 3][i % 3];
    }
    levels->indices[0] = indices;
    levels->index_counts[0] = count;
    free(corners);
}

// Each level is made from the last, so their errors add up.
static void simplify(mesh_levels *levels, vcn_detail_levels *errors) {
    const float *positions = levels->vertices->position;
    float extent = meshopt_simplifyScale(positions, levels->vertex_count, sizeof(welded_vertex));
    for (uint32_t level = 1; level < VCN_DETAIL_MAX_LEVELS; level = ++errors->count) {
        size_t last_count = levels->index_counts[level - 1];
        float error = 0;
        levels->indices[level] = allocate(last_count, sizeof **levels->indices);
        size_t count =
            meshopt_simplify(levels->indices[level], levels->indices[level - 1], last_count, positions,
                             levels->vertex_count, sizeof(welded_vertex), last_count / 6 * 3, 1, 0, &error);
        if (count == 0 || (double)count > MAX_KEPT_SHARE * (double)last_count)
            return;
        levels->index_counts[level] = count;
        errors->values[level] = nextafterf(errors->values[level - 1] + error * extent, INFINITY);
    }
}

static void release_levels(mesh_levels *levels) {
    free(levels->vertices);
    free(levels->sources);
    for (int level = 0; level < VCN_DETAIL_MAX_LEVELS; level++)
        free(levels->indices[level]);
}

static model_mesh mesh_of_level(const model_mesh *source, const mesh_levels *levels, size_t level) {
    model_mesh mesh = {.vertex_count = levels->index_counts[level],
                       .triangle_count = levels->index_counts[level] / 3};
    mesh.positions = allocate(mesh.vertex_count, sizeof *mesh.positions);
    mesh.triangles = allocate(mesh.triangle_count, sizeof *mesh.triangles);
    mesh.uvs = source->uvs ? allocate(mesh.triangle_count, sizeof *mesh.uvs) : NULL;
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        unsigned vertex = levels->indices[level][i];
        memcpy(mesh.positions[i], source->positions[levels->sources[vertex]], sizeof *mesh.positions);
        mesh.triangles[i / 3][i % 3] = i;
        if (mesh.uvs)
            memcpy(mesh.uvs[i / 3][i % 3], levels->vertices[vertex].uv, sizeof **mesh.uvs);
    }
    return mesh;
}

// No length is scaled by more than this, by Gershgorin's bound. It is exact for a turn and a scale.
static double most_stretch(const placement *where) {
    double most = 0;
    for (int row = 0; row < 3; row++) {
        double sum = 0;
        for (int other = 0; other < 3; other++)
            sum += fabs(dot(where->rows[row], where->rows[other]));
        most = fmax(most, sum);
    }
    return sqrt(most);
}

static vcn_ball place_ball(const mesh_levels *levels, const placement *where, const float_space *space) {
    double center[3];
    place_point(where, levels->center.at, center);
    vcn_ball ball = {.radius = float_space_length(space, levels->radius * most_stretch(where))};
    float_space_point(space, center, ball.center);
    return ball;
}

static bool choose_levels(model *scene, mesh_levels *levels, const vcn_detail_levels *errors,
                          const render_camera *aimed, int height) {
    size_t empty = model_add_mesh(scene, (model_mesh){0});
    for (size_t i = 0; i < scene->part_count; i++) {
        model_part *part = &scene->parts[i];
        mesh_levels *own = &levels[part->mesh];
        vcn_ball ball = place_ball(own, &part->where, &aimed->space);
        vcn_detail_options options = {.screen_height = (float)height, .hysteresis = -1};
        uint8_t level = VCN_DETAIL_UNKNOWN;
        vcn_error error;
        if (vcn_camera_choose_levels(&aimed->camera, &ball, 0, NULL, 1, &errors[part->mesh], 1, &options,
                                     &level, &error) != VCN_OK)
            return report_error_at((place){.file = scene->file}, "part %zu has no level of detail: %s", i,
                                   error.message);
        if (level == VCN_DETAIL_HIDDEN) {
            part->mesh = empty;
        } else if (level > 0) {
            if (own->meshes[level] == 0)
                own->meshes[level] =
                    model_add_mesh(scene, mesh_of_level(&scene->meshes[part->mesh], own, level));
            part->mesh = own->meshes[level];
        }
    }
    return true;
}

static void *allocate_bytes(size_t size) {
    return allocate(size, 1);
}

bool reduce_detail(model *scene, const render_camera *aimed, int height) {
    meshopt_setAllocator(allocate_bytes, free); // Its own throws when memory runs out.
    size_t mesh_count = scene->mesh_count;
    mesh_levels *levels = allocate(mesh_count, sizeof *levels);
    vcn_detail_levels *errors = allocate(mesh_count, sizeof *errors);
    for (size_t i = 0; i < mesh_count; i++) {
        errors[i].count = 1;
        if (scene->meshes[i].triangle_count == 0)
            continue;
        find_ball(scene, i, &levels[i]);
        weld(&scene->meshes[i], &levels[i]);
        simplify(&levels[i], &errors[i]);
    }
    bool succeeded = choose_levels(scene, levels, errors, aimed, height);
    for (size_t i = 0; i < mesh_count; i++)
        release_levels(&levels[i]);
    free(levels);
    free(errors);
    return succeeded;
}
