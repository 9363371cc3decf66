// `vcn_mesh_repair`: turns the findings of a repair into a mesh and a report.
#include <vicinal/mesh_tools.h>

#include "base/error.h"
#include "base/float_guard.h"
#include "mesh/tools/repair/repair.h"

// The solid ones first. Returns how many there are in all.
static size_t list_kept(const vcni_repair *repair, uint32_t *kept, vcn_repair_report *report) {
    size_t count = 0;
    for (int role = VCNI_ROLE_SOLID; role >= VCNI_ROLE_OPEN; role--) {
        report->solid_count = count;
        for (uint32_t triangle = 0; triangle < repair->count; triangle++)
            if (repair->roles[triangle] == role) {
                kept[count++] = triangle;
                report->flipped_count += vcni_source_corner(repair, triangle, 1) != 1;
            }
    }
    report->open_count = count - report->solid_count;
    report->dropped_count = repair->count - count;
    report->shell_count = repair->shell_count;
    report->cavity_count = repair->cavity_count;
    report->may_overlap = repair->may_overlap;
    report->has_cracks = repair->has_cracks;
    return count;
}

static vcn_status create_mesh(const vcni_repair *repair, const uint32_t *kept, size_t count,
                              const vcn_bvh_options *options, vcn_mesh **made, vcn_error *error) {
    const vcn_mesh *mesh = repair->mesh;
    uint32_t(*indices)[3] = vcni_scratch_take(repair->scratch, count, sizeof *indices);
    float(*uvs)[3][2] = vcni_scratch_take(repair->scratch, mesh->uvs ? count : 0, sizeof *uvs);
    if (!uvs)
        return vcni_fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        vcni_repaired_vertices(repair, kept[i], indices[i]);
        for (uint32_t corner = 0; mesh->uvs && corner < 3; corner++) {
            uint32_t source = vcni_source_corner(repair, kept[i], corner);
            uint32_t uv = mesh->has_corner_uvs ? 3 * kept[i] + source : mesh->indices[kept[i]][source];
            memcpy(uvs[i][corner], mesh->uvs[uv], sizeof *mesh->uvs);
        }
    }
    vcn_mesh_data data = vcn_mesh_get_data(mesh);
    data.indices = indices;
    data.triangle_count = count;
    data.uvs = mesh->uvs ? (const float *)uvs : NULL;
    data.has_corner_uvs = mesh->uvs;
    return vcn_mesh_create(&data, options, made, error);
}

vcn_status vcn_mesh_repair(const vcn_mesh *mesh, const vcn_repair_options *options, vcn_mesh **repaired,
                           uint32_t *sources, vcn_repair_report *report, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_mesh_repair(mesh, options, repaired, sources, report, error));
    if (repaired)
        *repaired = NULL;
    if (!mesh)
        return vcni_fail_null(error, "mesh");
    vcni_hierarchy checked;
    const vcn_repair_options given = options ? *options : (vcn_repair_options){0};
    if (vcni_check_reserved(given.reserved, sizeof given.reserved, "vcn_repair_options", error) ||
        vcni_hierarchy_init(&checked, given.tree, error))
        return VCN_ERROR_ARGUMENT;
    vcni_scratch scratch = {.memory = checked.memory};
    vcni_repair repair;
    vcn_repair_report found = {0};
    uint32_t *kept = vcni_scratch_take(&scratch, mesh->triangle_count, sizeof *kept);
    vcn_status status =
        vcni_repair_mesh(&scratch, mesh, given.objects, &repair) ? VCN_OK : vcni_fail_memory(error);
    size_t count = status == VCN_OK ? list_kept(&repair, kept, &found) : 0;
    if (status == VCN_OK && repaired)
        status = create_mesh(&repair, kept, count, given.tree, repaired, error);
    if (status == VCN_OK && sources)
        memcpy(sources, kept, count * sizeof *kept);
    if (status == VCN_OK && report)
        *report = found;
    vcni_scratch_rewind(&scratch, NULL);
    return status;
}
