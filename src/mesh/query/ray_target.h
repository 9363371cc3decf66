// Decides about a triangle that a ray comes close to: the exact test, then the filter.
#ifndef VICINAL_MESH_QUERY_RAY_TARGET_H
#define VICINAL_MESH_QUERY_RAY_TARGET_H

#include "bvh/inputs.h"
#include "geometry/ray_triangle.h"
#include "mesh/kernels.h"
#include "mesh/query/hits.h"

typedef struct vcni_ray_target {
    uint32_t id;
    vcni_triangle triangle;
    vcni_sight sight;
} vcni_ray_target;

VCNI_ALWAYS_INLINE void vcni_aim(vcni_ray_target *target, const vcn_ray *ray, const vcni_triangle_leaf *leaf,
                                 unsigned lane) {
    target->id = leaf->triangles[lane];
    target->triangle = vcni_leaf_triangle(leaf, lane);
    target->sight = vcni_sight_of(ray->origin, &target->triangle);
}

// Who asks. `index` is the position that the filter's callbacks get.
typedef struct vcni_ray_query {
    const vcn_mesh *mesh;
    const vcn_filter *filter;
    size_t index;
} vcni_ray_query;

// Rays that follow each other in memory. A search ends with its `triangle` set if the ray has a hit.
typedef struct vcni_ray_run {
    const vcn_mesh *mesh;
    const vcn_ray *rays;
    size_t first_index;
    const vcn_filter *filters;
    size_t filter_step;
    vcn_surface_hit *hits; // One for each ray; NULL if any hit will do.
} vcni_ray_run;

static inline vcni_ray_search vcni_search_along(const vcn_ray *ray, void *context) {
    return (vcni_ray_search){ray, vcni_min(ray->max_t + 0.0F, FLT_MAX), VCNI_NONE, context};
}

// `facet` may be NULL.
VCNI_ALWAYS_INLINE void vcni_describe_crossing(const vcn_mesh *mesh, const vcni_ray_target *target,
                                               const vcni_facet *facet, const vcni_crossing *crossing,
                                               vcn_surface_hit *hit) {
    vcni_facet own;
    if (!facet)
        own = vcni_facet_of(mesh, &target->triangle);
    hit->id = hit->triangle = target->id;
    hit->distance = crossing->t;
    hit->side = vcni_mesh_side(mesh, crossing->orientation);
    vcni_describe_hit(mesh, facet ? facet : &own, crossing->u, crossing->v, hit);
}

bool vcni_filter_accepts_crossing(vcni_ray_query query, vcni_ray_target target, vcni_crossing crossing);

// Whether the ray has a hit on `target` that comes before the search's limit and passes the filter.
VCNI_ALWAYS_INLINE bool vcni_find_crossing(vcni_ray_query query, const vcni_ray_search *search,
                                           const vcni_ray_target *target, vcni_crossing *crossing) {
    const vcn_filter *filter = query.filter;
    return vcni_ray_crosses(search->ray, search->max_t, &target->triangle, &target->sight, crossing) &&
           (crossing->t < search->max_t || target->id < search->triangle) &&
           (filter == &vcni_no_filter ||
            (vcni_mesh_side(query.mesh, crossing->orientation) != filter->skip_side &&
             (!(filter->accept || filter->accept_hit) ||
              vcni_filter_accepts_crossing(query, *target, *crossing))));
}

#endif
