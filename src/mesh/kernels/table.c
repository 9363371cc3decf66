// The mesh's table of kernels for one instruction set.
#include "mesh/kernels/entries.h"

const vcni_mesh_kernels VCNI_KERNEL(mesh_kernels) = {
    .fill_leaf = VCNI_KERNEL(fill_leaf),
    .are_valid_rays = VCNI_KERNEL(are_valid_rays),
    .walk_ray = VCNI_KERNEL(walk_ray),
    .walk_rays = VCNI_KERNEL(walk_rays),
    .walk_packet = VCNI_KERNEL(walk_packet),
    .test_ray = VCNI_KERNEL(test_ray),
    .test_packet = VCNI_KERNEL(test_packet),
    .gather_moments = VCNI_KERNEL(gather_moments),
    .search_near = VCNI_KERNEL(search_near),
    .sum_angles = VCNI_KERNEL(sum_angles),
};

const vcni_mesh_kernels VCNI_KERNEL(grid_kernels) = {
    .walk_ray = VCNI_KERNEL(walk_grid_ray),
    .search_near = VCNI_KERNEL(search_near_grid),
};
