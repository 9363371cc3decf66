// The kernels that go into the tree's table. bvh/kernels.h says what each does.
#ifndef VICINAL_BVH_KERNELS_ENTRIES_H
#define VICINAL_BVH_KERNELS_ENTRIES_H

#include "base/simd/simd.h"
#include "bvh/kernels.h"

void VCNI_KERNEL(split_median)(vcni_build_point *points, size_t count, size_t front_count);
size_t VCNI_KERNEL(split_sah)(vcni_build_box *boxes, size_t count, const vcni_build_box *bounds,
                              vcni_build_box halves[2]);
bool VCNI_KERNEL(probe_boxes)(const vcni_probe *probe, size_t count);
bool VCNI_KERNEL(probe_leaves)(const vcni_probe *probe, uint32_t begin, uint32_t end);
void VCNI_KERNEL(visit_box)(const vcni_node *nodes, uint32_t root, const vcn_box *box, vcni_visit *visit);
void VCNI_KERNEL(visit_near)(const vcni_node *nodes, uint32_t root, const float point[3], vcni_visit *visit);
void VCNI_KERNEL(visit_cast)(const vcni_node *nodes, uint32_t root, const vcn_box_cast *cast,
                             vcni_visit *visit);

#endif
