// Finds the solid that a dirty mesh stands for. repair.c lists the steps.
#ifndef VICINAL_MESH_TOOLS_REPAIR_REPAIR_H
#define VICINAL_MESH_TOOLS_REPAIR_REPAIR_H

#include "mesh/mesh.h"
#include "mesh/tools/topology.h"

typedef enum vcni_role {
    VCNI_ROLE_OPEN = 0, // Bounds no solid, as far as is known.
    VCNI_ROLE_SOLID,
    VCNI_ROLE_DROPPED,  // A double, or a wall within a solid.
    VCNI_ROLE_COLLAPSED // Two of its corners are one.
} vcni_role;

// What becomes of a triangle.
typedef struct vcni_repair_facet {
    uint32_t shell; // Of a solid one: the number of some triangle of its shell.
    int8_t sign;    // 1 if its winding stays, -1 if it is reversed.
    int8_t vote;    // How it and its duplicates were wound: 1 as it is, -1 the other way, 0 both ways.
    bool is_tied;   // Triangles that are not duplicates lie on each other at one of its edges.
    bool is_even;   // It stands for an even number of copies.
} vcni_repair_facet;

typedef struct vcni_repair {
    vcni_scratch *scratch;
    const vcn_mesh *mesh;
    const uint32_t *objects; // As in the options.
    uint32_t count;          // Of triangles.
    uint32_t *vertices; // Three for each triangle, welded, and counter-clockwise around the front that it was
                        // given.
    uint8_t *roles;
    vcni_repair_facet *facets;
    size_t shell_count, cavity_count;
    bool has_cracks;  // Some shell is not quite closed.
    bool may_overlap; // It has shells that may pass through each other.
} vcni_repair;

// The arrays come from the scratch memory. Returns false if that ran out.
bool vcni_repair_mesh(vcni_scratch *scratch, const vcn_mesh *mesh, const uint32_t *objects,
                      vcni_repair *repair);

// The corner of the mesh's triangle that becomes `corner` of the repaired one.
static inline uint32_t vcni_source_corner(const vcni_repair *repair, uint32_t triangle, uint32_t corner) {
    return repair->facets[triangle].sign > 0 ? corner : (3 - corner) % 3;
}

vcni_triangle vcni_repaired_triangle(const vcni_repair *repair, uint32_t triangle);
void vcni_repaired_vertices(const vcni_repair *repair, uint32_t triangle, uint32_t vertices[3]);

// The rest is for the steps. Each leaves what it takes from the scratch memory for the caller to release.

// Sums over triangles, each wound by its sign.
typedef struct vcni_surface_sums {
    double volume; // Six times that of the pyramids from the middle of the mesh.
    double noise;  // How much of that may be due to the rounding of the vertices.
    double area;
    double votes; // The area that was wound this way, less that wound the other way.
    vcni_vec normal;
} vcni_surface_sums;

void vcni_add_to_sums(const vcni_repair *repair, uint32_t triangle, vcni_surface_sums *sums);

// 1 or -1 if nearly all of it was wound along or against its signs, else 0.
int vcni_plain_vote(const vcni_surface_sums *sums);

// Triangles that hang together by manifold edges.
typedef struct vcni_patch {
    uint32_t first, end; // In `members`.
    bool is_twisted;     // As a Moebius strip is: no winding suits all of it.
    vcni_surface_sums sums;
} vcni_patch;

typedef struct vcni_patches {
    vcni_edges edges;
    uint32_t *patch_of; // Each triangle.
    uint32_t *members;
    vcni_patch *items;
    uint32_t count;
} vcni_patches;

// Of the open triangles, whose signs it makes agree within each patch. With `ends_at_folds`, a patch does not
// go on where the surface folds back onto itself.
bool vcni_find_patches(vcni_repair *repair, bool ends_at_folds, vcni_patches *patches);

// As seen from a corner of its own. It is positive if the back of a bent patch is its hollow side.
double vcni_own_volume(const vcni_repair *repair, const vcni_patches *patches, const vcni_patch *patch);

void vcni_flip_patch(vcni_repair *repair, const vcni_patches *patches, vcni_patch *patch);

// Adds a patch to the shell that is named after `first`.
void vcni_make_solid(vcni_repair *repair, const vcni_patches *patches, vcni_patch *patch, bool flips,
                     const vcni_patch *first);

static inline vcni_vec vcni_repair_point(const vcni_repair *repair, uint32_t half) {
    return vcni_vec_of(repair->mesh->positions[repair->vertices[half]]);
}

void vcni_drop_duplicates(vcni_repair *repair);
void vcni_drop_duplicate_polygons(vcni_repair *repair);
void vcni_find_enclosed_cells(vcni_repair *repair);
void vcni_find_cracked_shells(vcni_repair *repair);
void vcni_undo_false_seams(vcni_repair *repair);
void vcni_find_cavities(vcni_repair *repair);

#endif
