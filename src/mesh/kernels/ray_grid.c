// Takes one ray down the tree of a grid, the nearest block first.
#include "mesh/grid.h"
#include "mesh/kernels/entries.h"
#include "mesh/kernels/ray.h"

void VCNI_KERNEL(walk_grid_ray)(const vcn_mesh *mesh, vcni_ray_search *search, vcni_ray_test_fn *test) {
    ray_estimator ray;
    if (!prepare_ray(mesh->extent, search, &ray))
        return;
    uint32_t refs[VCNI_LANES * VCNI_GRID_LEVELS];
    float distances[VCNI_LANES * VCNI_GRID_LEVELS];
    refs[0] = 0;
    distances[0] = 0;
    for (size_t depth = 1; depth-- > 0 && search->max_t >= 0;) {
        if (distances[depth] > ray.ceiling)
            continue;
        if (refs[depth] & VCNI_LEAF) {
            vcni_triangle_leaf leaf;
            unsigned lanes = crossed_triangles(vcni_grid_leaf(mesh->grid, refs[depth], &leaf), &ray);
            if (lanes)
                test(search, &leaf, lanes);
            ray.ceiling = ceiling_of(search->max_t, ray.speed);
            continue;
        }
        vcni_node node;
        f8 enter;
        m8 crossed = crossed_boxes(vcni_grid_node(mesh->grid, refs[depth], &node), &ray, &enter);
        store_descending(distances + depth, refs + depth, enter, node.refs, crossed);
        depth += lane_count(m8_bits(crossed));
    }
}
