// `vcn_mesh_repair` and its steps: weld, drop duplicates, find the closed shells, wind what is left, and find
// cavities.
#include "mesh/tools/repair/repair.h"

#include <vicinal/mesh_tools.h>

#include "base/error.h"
#include "base/float_guard.h"

// A crack is closed if it is thinner than both these shares: of the largest coordinate, and of the mesh.
static const float CRACK_BY_COORDINATE = 0x1p-21F, CRACK_BY_SIZE = 0x1p-12F;

// Taking a shell away can close another that shared its edges. More rounds are left to the search for cells.
enum { MAX_SHELL_ROUNDS = 3 };

// Open triangles surround something if their normals cancel to less than this share of their area.
static const double NEARLY_CLOSED = 0.5;

static bool find_edges(const vcni_repair *repair, const uint8_t *skipped, vcni_edges *edges) {
    return vcni_find_edges(repair->scratch, repair->vertices, repair->count, repair->mesh->vertex_count,
                           skipped, edges);
}

static void mark_collapsed(vcni_repair *repair) {
    for (size_t i = 0; i < repair->count; i++) {
        const uint32_t *own = &repair->vertices[3 * i];
        if (own[0] == own[1] || own[1] == own[2] || own[2] == own[0])
            repair->roles[i] = VCNI_ROLE_COLLAPSED;
    }
}

// Maps between the mesh's order of corners and the counter-clockwise one, either way.
static uint32_t mesh_corner(const vcn_mesh *mesh, uint32_t corner) {
    return mesh->winding == VCN_WINDING_CLOCKWISE ? (3 - corner) % 3 : corner;
}

static void weld(vcni_repair *repair) {
    const vcn_mesh *mesh = repair->mesh;
    const uint32_t *welded =
        vcni_weld_to_first(repair->scratch, (const float *)mesh->positions, mesh->vertex_count, 0);
    for (uint32_t half = 0; welded && half < 3 * repair->count; half++) {
        repair->vertices[half] = welded[mesh->indices[half / 3][mesh_corner(mesh, half % 3)]];
        repair->facets[half / 3] = (vcni_repair_facet){.sign = 1, .vote = 1};
    }
    mark_collapsed(repair);
}

// Welds the vertices of open edges that differ only by rounding, as at the seam of a revolved surface.
static void close_cracks(vcni_repair *repair) {
    const vcn_mesh *mesh = repair->mesh;
    uint32_t *place_of = vcni_scratch_take(repair->scratch, mesh->vertex_count, sizeof *place_of);
    vcni_edges edges;
    if (!find_edges(repair, repair->roles, &edges))
        return;
    uint32_t count = 0;
    for (uint32_t edge = 0; edge < edges.count; edge++) {
        uint32_t half = edges.uses[edges.starts[edge]];
        for (int end = 0; end < 2 && vcni_edge_degree(&edges, edge) == 1; end++) {
            uint32_t *place = &place_of[repair->vertices[end ? vcni_next_half(half) : half]];
            *place = *place ? *place : ++count;
        }
    }
    if (count == 0)
        return;
    uint32_t *vertices = vcni_scratch_take(repair->scratch, count, sizeof *vertices);
    float(*positions)[3] = vcni_scratch_take(repair->scratch, count, sizeof *positions);
    for (uint32_t vertex = 0; positions && vertex < mesh->vertex_count; vertex++)
        if (place_of[vertex]) {
            vertices[place_of[vertex] - 1] = vertex;
            memcpy(positions[place_of[vertex] - 1], mesh->positions[vertex], sizeof *positions);
        }
    float width = vcni_min(CRACK_BY_COORDINATE * mesh->extent,
                           CRACK_BY_SIZE * vcni_box_longest_edge(&mesh->tree.bounds));
    const uint32_t *welded = vcni_weld_to_first(repair->scratch, (const float *)positions, count, width);
    for (uint32_t half = 0; welded && half < 3 * repair->count; half++)
        if (place_of[repair->vertices[half]])
            repair->vertices[half] = vertices[welded[place_of[repair->vertices[half]] - 1]];
    mark_collapsed(repair);
}

// Whether the patch passes each of its edges as often in one direction as in the other. `balances` is all
// zeros, before and after.
static bool is_closed(const vcni_repair *repair, const vcni_patches *patches, const vcni_patch *patch,
                      int32_t *balances) {
    bool is_balanced = true;
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t at = 3 * patch->first; at < 3 * patch->end; at++) {
            uint32_t half = 3 * patches->members[at / 3] + at % 3;
            int32_t *balance = &balances[patches->edges.edge_of[half]];
            is_balanced &= pass == 0 || *balance == 0;
            *balance =
                pass ? 0
                     : *balance + repair->facets[half / 3].sign * vcni_half_direction(&patches->edges, half);
        }
    return is_balanced;
}

// A patch that is closed by itself is a shell, whatever passes through it or shares its edges.
static void take_closed_patches(vcni_repair *repair) {
    vcni_patches patches;
    if (!vcni_find_patches(repair, false, &patches))
        return;
    int32_t *balances = vcni_scratch_take(repair->scratch, patches.edges.count, sizeof *balances);
    for (uint32_t number = 0; balances && number < patches.count; number++) {
        vcni_patch *patch = &patches.items[number];
        if (fabs(patch->sums.volume) > patch->sums.noise && is_closed(repair, &patches, patch, balances))
            vcni_make_solid(repair, &patches, patch, patch->sums.volume < 0, patch);
    }
}

typedef struct component {
    double given_volume, found_volume, noise;
    bool is_unbalanced, has_open, has_ties;
} component;

// Shells that both share edges and pass through each other have no true order around those edges, so the
// search for cells can lose some of them. If they are closed as they were wound, they are taken as they came.
static void restore_closed_components(vcni_repair *repair) {
    vcni_edges edges;
    uint32_t *names = find_edges(repair, NULL, &edges)
                          ? vcni_find_components(repair->scratch, &edges, repair->count)
                          : NULL;
    component *components = vcni_scratch_take(repair->scratch, repair->count, sizeof *components);
    if (!names || !components)
        return;
    for (uint32_t edge = 0; edge < edges.count; edge++) {
        int balance = 0;
        for (uint32_t use = edges.starts[edge]; use < edges.starts[edge + 1]; use++)
            balance += vcni_half_direction(&edges, edges.uses[use]);
        components[vcni_find_set(names, edges.uses[edges.starts[edge]] / 3)].is_unbalanced |= balance != 0;
    }
    for (uint32_t triangle = 0; triangle < repair->count; triangle++) {
        component *own = &components[vcni_find_set(names, triangle)];
        const vcni_repair_facet *facet = &repair->facets[triangle];
        vcni_surface_sums sums = {0};
        vcni_add_to_sums(repair, triangle, &sums);
        own->given_volume += sums.volume * facet->sign;
        own->found_volume += repair->roles[triangle] == VCNI_ROLE_SOLID ? sums.volume : 0;
        own->noise += sums.noise;
        own->has_open |= repair->roles[triangle] == VCNI_ROLE_OPEN && facet->vote;
        own->has_ties |= facet->is_tied;
    }
    for (uint32_t triangle = 0; triangle < repair->count; triangle++) {
        uint32_t name = vcni_find_set(names, triangle);
        const component *own = &components[name];
        double gain = fabs(own->given_volume) - own->found_volume;
        if (own->is_unbalanced || !(own->has_open || own->has_ties) || gain < -own->noise ||
            fabs(own->given_volume) <= own->noise || repair->roles[triangle] == VCNI_ROLE_COLLAPSED)
            continue;
        repair->may_overlap = true;
        repair->roles[triangle] = VCNI_ROLE_SOLID;
        repair->facets[triangle] =
            (vcni_repair_facet){.shell = name, .sign = own->given_volume > 0 ? 1 : -1, .vote = 1};
    }
}

static bool is_inside_out(const vcni_surface_sums *sums) {
    return vcni_length(sums->normal) < NEARLY_CLOSED * sums->area && sums->volume < -sums->noise;
}

// Each patch keeps the winding of most of it. Patches that surround something together then face away from
// it.
static void wind_open_patches(vcni_repair *repair) {
    vcni_patches patches;
    if (!vcni_find_patches(repair, false, &patches))
        return;
    vcni_surface_sums all = {0};
    for (vcni_patch *patch = patches.items; patch < patches.items + patches.count; patch++) {
        if (patch->sums.votes < 0)
            vcni_flip_patch(repair, &patches, patch);
        vcni_surface_sums own = patch->sums;
        own.volume = vcni_own_volume(repair, &patches, patch);
        if (!vcni_plain_vote(&own) && is_inside_out(&own))
            vcni_flip_patch(repair, &patches, patch);
        for (uint32_t at = patch->first; at < patch->end; at++)
            vcni_add_to_sums(repair, patches.members[at], &all);
    }
    for (uint32_t number = 0; is_inside_out(&all) && number < patches.count; number++)
        vcni_flip_patch(repair, &patches, &patches.items[number]);
}

static uint32_t count_open(const vcni_repair *repair) {
    uint32_t count = 0;
    for (uint32_t triangle = 0; triangle < repair->count; triangle++)
        count += repair->roles[triangle] == VCNI_ROLE_OPEN;
    return count;
}

static void run_step(vcni_repair *repair, void (*step)(vcni_repair *repair)) {
    const struct vcni_scratch_block *mark = repair->scratch->top;
    if (!repair->scratch->has_failed)
        step(repair);
    vcni_scratch_rewind(repair->scratch, mark);
}

// Returns whether it settled any.
static bool run_on_open(vcni_repair *repair, void (*step)(vcni_repair *repair)) {
    uint32_t before = count_open(repair);
    if (before > 0)
        run_step(repair, step);
    return count_open(repair) < before;
}

bool vcni_repair_mesh(vcni_scratch *scratch, const vcn_mesh *mesh, const uint32_t *objects,
                      vcni_repair *repair) {
    *repair = (vcni_repair){
        .scratch = scratch, .mesh = mesh, .objects = objects, .count = (uint32_t)mesh->triangle_count};
    repair->vertices = vcni_scratch_take(scratch, 3 * mesh->triangle_count, sizeof *repair->vertices);
    repair->roles = vcni_scratch_take(scratch, repair->count, sizeof *repair->roles);
    repair->facets = vcni_scratch_take(scratch, repair->count, sizeof *repair->facets);
    if (!repair->facets)
        return false;
    run_on_open(repair, weld);
    run_on_open(repair, vcni_drop_duplicates);
    run_on_open(repair, vcni_drop_duplicate_polygons);
    run_on_open(repair, take_closed_patches);
    run_on_open(repair, close_cracks);
    for (int round = 0; round < MAX_SHELL_ROUNDS && run_on_open(repair, take_closed_patches);)
        round++;
    if (count_open(repair) > 0) {
        run_step(repair, vcni_find_enclosed_cells);
        run_step(repair, restore_closed_components);
    }
    if (count_open(repair) > 0) {
        run_step(repair, vcni_find_cracked_shells);
        run_on_open(repair, wind_open_patches);
        run_step(repair, vcni_undo_false_seams);
    }
    run_step(repair, vcni_find_cavities);
    repair->may_overlap |= repair->shell_count > 1;
    return !scratch->has_failed;
}

// Only closing a shell is worth moving a vertex.
void vcni_repaired_vertices(const vcni_repair *repair, uint32_t triangle, uint32_t vertices[3]) {
    const vcn_mesh *mesh = repair->mesh;
    for (uint32_t corner = 0; corner < 3; corner++) {
        uint32_t source = vcni_source_corner(repair, triangle, corner);
        uint32_t given = mesh->indices[triangle][source],
                 welded = repair->vertices[3 * triangle + mesh_corner(mesh, source)];
        bool has_moved = vcni_size(vcni_sub(vcni_vec_of(mesh->positions[given]),
                                            vcni_vec_of(mesh->positions[welded]))) > 0;
        vertices[corner] = has_moved && repair->roles[triangle] != VCNI_ROLE_OPEN ? welded : given;
    }
}

vcni_triangle vcni_repaired_triangle(const vcni_repair *repair, uint32_t triangle) {
    uint32_t vertices[3];
    vcni_repaired_vertices(repair, triangle, vertices);
    vcni_triangle repaired;
    for (int corner = 0; corner < 3; corner++)
        memcpy(repaired.corners[corner], repair->mesh->positions[vertices[corner]], sizeof *repaired.corners);
    return repaired;
}

// The findings become a mesh and a report.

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
