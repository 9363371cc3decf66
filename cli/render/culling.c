// A back face is hidden if it belongs to a closed shell that faces outwards, and the eye is outside it. All
// other triangles are two-sided to the library.
#include "render/culling.h"

#include "shell/memory.h"
#include "surface/triangle.h"

#include <stdlib.h>
#include <string.h>
#include <vicinal/mesh_tools.h>
#include <vicinal/view_cull.h>

static uint32_t find_shell(uint32_t *links, uint32_t vertex) {
    while (links[vertex] != vertex) {
        links[vertex] = links[links[vertex]];
        vertex = links[vertex];
    }
    return vertex;
}

// `shells` comes with the welded number of each vertex, and gets one that all of its shell share.
static void join_shells(const model_mesh *mesh, uint32_t *shells) {
    uint32_t *links = allocate(mesh->vertex_count, sizeof *links);
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        links[i] = i;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        uint32_t first = find_shell(links, shells[mesh->triangles[i][0]]);
        for (int corner = 1; corner < 3; corner++)
            links[find_shell(links, shells[mesh->triangles[i][corner]])] = first;
    }
    for (size_t i = 0; i < mesh->vertex_count; i++)
        shells[i] = find_shell(links, shells[i]);
    free(links);
}

static void mark_outward_shells(const model_mesh *mesh, const uint32_t *shells, bool *is_one_sided) {
    double *volumes = allocate(mesh->vertex_count, sizeof *volumes);
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        vector corners[3];
        for (int corner = 0; corner < 3; corner++)
            corners[corner] = difference(mesh->positions[mesh->triangles[i][corner]],
                                         mesh->positions[mesh->triangles[0][0]]);
        volumes[shells[mesh->triangles[i][0]]] += dot(corners[0].at, cross(corners[1].at, corners[2].at).at);
    }
    for (size_t i = 0; i < mesh->triangle_count; i++)
        is_one_sided[i] = volumes[shells[mesh->triangles[i][0]]] > 0;
    free(volumes);
}

static bool find_one_sided(const model *scene, size_t mesh, bool *is_one_sided) {
    float_mesh shared;
    if (!float_mesh_share(scene, mesh, NULL, &shared))
        return false;
    vcn_mesh_data data = vcn_mesh_get_data(shared.mesh);
    uint32_t *shells = allocate(data.vertex_count, sizeof *shells);
    vcn_mesh_measures measures;
    vcn_error error;
    size_t welded_count = 0;
    vcn_status status = vcn_mesh_measure(shared.mesh, &measures, &error);
    bool is_solid = status == VCN_OK && measures.is_closed && measures.is_consistently_wound;
    if (is_solid)
        status = vcn_vertices_weld(data.positions, 0, data.vertex_count, NULL, shells, NULL, &welded_count,
                                   &error);
    if (is_solid && status == VCN_OK) {
        join_shells(&scene->meshes[mesh], shells);
        mark_outward_shells(&scene->meshes[mesh], shells, is_one_sided);
    }
    free(shells);
    vcn_mesh_destroy(shared.mesh);
    return check_status(status, &error, scene->file);
}

static bool may_hold_eye(const model *scene, size_t part, const render_camera *aimed) {
    model alone = model_of_part(scene, part);
    exact_box around = grow_box(model_bounds(&alone), aimed->near_reach);
    return largest_magnitude(difference(clamp_to_box(aimed->eye, &around).at, aimed->eye).at) == 0;
}

static bool find_two_sided(const model *scene, const render_camera *aimed, bool *is_two_sided) {
    bool **one_sided = (bool **)allocate(scene->mesh_count, sizeof *one_sided); // For each mesh, once used.
    bool succeeded = true;
    for (size_t part = 0; succeeded && part < scene->part_count; part++) {
        size_t mesh = scene->parts[part].mesh, count = scene->meshes[mesh].triangle_count;
        if (count == 0)
            continue;
        if (!one_sided[mesh]) {
            one_sided[mesh] = allocate(count, sizeof **one_sided);
            succeeded = find_one_sided(scene, mesh, one_sided[mesh]);
        }
        bool is_around_eye = may_hold_eye(scene, part, aimed);
        for (size_t i = 0; i < count; i++)
            *is_two_sided++ = is_around_eye || !one_sided[mesh][i];
    }
    for (size_t i = 0; i < scene->mesh_count; i++)
        free(one_sided[i]);
    free((void *)one_sided);
    return succeeded;
}

kept_triangles keep_all_triangles(const render_mesh *drawn) {
    kept_triangles kept = {.is_kept = allocate(drawn->triangle_count, sizeof *kept.is_kept)};
    memset(kept.is_kept, true, drawn->triangle_count);
    return kept;
}

static bool ask_library(const render_mesh *drawn, const vcn_frustum *frustum, const bool *is_two_sided,
                        kept_triangles *kept) {
    size_t count = drawn->triangle_count, inside_count = 0, kept_count = 0;
    uint32_t *triangles = allocate(count, sizeof *triangles);
    vcn_mesh_view placed = {drawn->joined.mesh, .is_two_sided = is_two_sided};
    vcn_status status = vcn_mesh_cull(&placed, frustum, NULL, triangles, count, &inside_count);
    if (status == VCN_OK)
        status = vcn_mesh_cull(&placed, frustum, &(vcn_filter){.skip_side = VCN_SIDE_BACK}, triangles, count,
                               &kept_count);
    for (size_t i = 0; status == VCN_OK && i < kept_count; i++)
        kept->is_kept[triangles[i]] = true;
    kept->outside_count = count - inside_count;
    kept->back_count = inside_count - kept_count;
    free(triangles);
    return status == VCN_OK || report_error("cannot cull the model: %s", vcn_status_name(status));
}

bool cull_triangles(const model *scene, const render_mesh *drawn, const render_camera *aimed,
                    kept_triangles *kept) {
    *kept = (kept_triangles){.is_kept = allocate(drawn->triangle_count, sizeof *kept->is_kept)};
    bool *is_two_sided = allocate(drawn->triangle_count, sizeof *is_two_sided);
    bool succeeded =
        find_two_sided(scene, aimed, is_two_sided) && ask_library(drawn, &aimed->frustum, is_two_sided, kept);
    free(is_two_sided);
    return succeeded;
}
