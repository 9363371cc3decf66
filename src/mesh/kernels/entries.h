// The kernels that go into the mesh's table. mesh/kernels.h says what each does.
#ifndef VICINAL_MESH_KERNELS_ENTRIES_H
#define VICINAL_MESH_KERNELS_ENTRIES_H

#include "base/simd/simd.h"
#include "mesh/kernels.h"

vcni_fit_leaf_fn VCNI_KERNEL(fill_leaf);
vcni_ray_test_fn VCNI_KERNEL(test_ray);
vcni_packet_test_fn VCNI_KERNEL(test_packet);
bool VCNI_KERNEL(are_valid_rays)(const vcn_ray *rays, size_t count);
void VCNI_KERNEL(walk_ray)(const vcn_mesh *mesh, vcni_ray_search *search, vcni_ray_test_fn *test);
bool VCNI_KERNEL(walk_packet)(const vcn_mesh *mesh, vcni_ray_search *searches, size_t count,
                              vcni_packet_test_fn *test);
void VCNI_KERNEL(walk_rays)(const vcn_mesh *mesh, vcni_ray_search *searches, size_t count,
                            vcni_ray_test_fn *test);
void VCNI_KERNEL(gather_moments)(vcn_mesh *mesh);
void VCNI_KERNEL(search_near)(const vcn_mesh *mesh, const float point[3], vcni_near_search *search);
void VCNI_KERNEL(search_near_grid)(const vcn_mesh *mesh, const float point[3], vcni_near_search *search);
void VCNI_KERNEL(walk_grid_ray)(const vcn_mesh *mesh, vcni_ray_search *search, vcni_ray_test_fn *test);
vcni_angle_sum VCNI_KERNEL(sum_angles)(const vcn_mesh *mesh, const float point[3], float tolerance);

#endif
