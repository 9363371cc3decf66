// The vector code of meshes, as a table for each instruction set.
#ifndef VICINAL_MESH_KERNELS_H
#define VICINAL_MESH_KERNELS_H

#include "base/simd/dispatch.h"
#include "mesh/mesh.h"
#include "mesh/ray_search.h"

// A search around a point. `meet` gets each triangle within `reach` once, and a few that are just beyond. It
// may lower the reach.
typedef struct vcni_near_search {
    float reach;
    void (*meet)(struct vcni_near_search *search, const vcni_triangle_leaf *leaf, unsigned lane);
} vcni_near_search;

// The solid angle of a mesh around a point, with counter-clockwise as the front.
typedef struct vcni_angle_sum {
    double angle, error;
    bool is_on_surface; // Exact.
} vcni_angle_sum;

typedef struct vcni_mesh_kernels {
    // Copies a leaf's triangles from the mesh's arrays, and sets its moments.
    vcni_fit_leaf_fn *fill_leaf;

    // Whether `vcni_ray_fault` passes them all. One by one, that would take a tenth of a camera's batch.
    bool (*are_valid_rays)(const vcn_ray *rays, size_t count);

    // The mesh must not be empty. The second takes up to VCNI_RAY_GROUP rays.
    void (*walk_ray)(const vcn_mesh *mesh, vcni_ray_search *search, vcni_ray_test_fn *test);
    void (*walk_rays)(const vcn_mesh *mesh, vcni_ray_search *searches, size_t count, vcni_ray_test_fn *test);

    // Like `walk_rays`, and faster. Does nothing and returns false unless the rays, which must follow each
    // other in memory, form a narrow bundle.
    bool (*walk_packet)(const vcn_mesh *mesh, vcni_ray_search *searches, size_t count,
                        vcni_packet_test_fn *test);

    // The tests for a search whose context is a `vcni_ray_run`.
    vcni_ray_test_fn *test_ray;
    vcni_packet_test_fn *test_packet;

    // Sets the moments above the leaves, once those and all boxes are set.
    void (*gather_moments)(vcn_mesh *mesh);

    // These two need a mesh with triangles. `tolerance` is the error that one far lane may add to the angle.
    void (*search_near)(const vcn_mesh *mesh, const float point[3], vcni_near_search *search);
    vcni_angle_sum (*sum_angles)(const vcn_mesh *mesh, const float point[3], float tolerance);
} vcni_mesh_kernels;

VCNI_DECLARE_KERNELS(vcni_mesh_kernels, mesh_kernels);

// For a grid. It has only `walk_ray` and `search_near`.
VCNI_DECLARE_KERNELS(vcni_mesh_kernels, grid_kernels);

#endif
