// A mesh: its copy of the caller's data, and the triangles again in the order and form that queries read.
#ifndef VICINAL_MESH_MESH_H
#define VICINAL_MESH_MESH_H

#include <vicinal/mesh.h>

#include "bvh/hierarchy/hierarchy.h"
#include "geometry/triangle.h"
#include "mesh/moments.h"

// The triangles of one leaf, in five cache lines. Spare lanes repeat the first triangle, under VCNI_NONE.
typedef struct vcni_triangle_leaf {
    float corners[3][3][VCNI_LANES]; // By corner, then axis.
    uint32_t triangles[VCNI_LANES];
} vcni_triangle_leaf;

struct vcn_mesh {
    vcni_hierarchy tree;
    const struct vcni_mesh_kernels *kernels;
    struct vcni_grid *grid; // Only for a heightfield, which has none of the arrays. Its ids skip its holes.
    vcni_triangle_leaf *leaves;
    vcni_moments *moments; // One for each node.
    float extent;          // The largest magnitude of a coordinate in the triangles.
    uint8_t flat_axes;     // A bit for each axis on which all those coordinates are the same.
    bool is_wire;          // It is flat, and no triangle has area.

    size_t vertex_count, triangle_count;
    float (*positions)[3];
    uint32_t (*indices)[3];
    float (*uvs)[2]; // NULL if there are none.
    bool has_corner_uvs;
    vcn_winding winding;
};

static inline size_t vcni_mesh_uv_count(const vcn_mesh *mesh) {
    return mesh->has_corner_uvs ? 3 * mesh->triangle_count : mesh->vertex_count;
}

static inline vcni_triangle vcni_leaf_triangle(const vcni_triangle_leaf *leaf, unsigned lane) {
    vcni_triangle triangle;
    for (int corner = 0; corner < 3; corner++)
        for (int axis = 0; axis < 3; axis++)
            triangle.corners[corner][axis] = leaf->corners[corner][axis][lane];
    return triangle;
}

// grid.c
vcni_triangle vcni_grid_triangle(const struct vcni_grid *grid, uint32_t triangle);
const vcni_node *vcni_grid_node(const struct vcni_grid *grid, uint32_t ref, vcni_node *node);
const vcni_triangle_leaf *vcni_grid_leaf(const struct vcni_grid *grid, uint32_t ref,
                                         vcni_triangle_leaf *leaf);

// A walk that reads a mesh only through the next three serves heightfields too, whose nodes and leaves are
// made in `scratch`. The root of a mesh with triangles is 0.

static inline const vcni_node *vcni_mesh_node(const vcn_mesh *mesh, uint32_t ref, vcni_node *scratch) {
    return mesh->grid ? vcni_grid_node(mesh->grid, ref, scratch) : &mesh->tree.nodes[ref];
}

static inline const vcni_triangle_leaf *vcni_mesh_leaf(const vcn_mesh *mesh, uint32_t ref,
                                                       vcni_triangle_leaf *scratch) {
    return mesh->grid ? vcni_grid_leaf(mesh->grid, ref, scratch) : &mesh->leaves[ref & ~VCNI_LEAF];
}

static inline vcni_triangle vcni_mesh_triangle(const vcn_mesh *mesh, size_t index) {
    if (mesh->grid)
        return vcni_grid_triangle(mesh->grid, (uint32_t)index);
    vcni_triangle triangle;
    for (int corner = 0; corner < 3; corner++)
        memcpy(triangle.corners[corner], mesh->positions[mesh->indices[index][corner]], 3 * sizeof(float));
    return triangle;
}

#endif
