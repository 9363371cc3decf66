// Rays against a mesh, once their arguments are checked.
#ifndef VICINAL_MESH_QUERY_RAYS_H
#define VICINAL_MESH_QUERY_RAYS_H

#include "mesh/query/ray_target.h"

// `query` is the position that the filter's callbacks get. `filter` is never NULL.

size_t vcni_mesh_cast_ray(const vcn_mesh *mesh, const vcn_ray *ray, const vcn_filter *filter, size_t query,
                          vcn_surface_hit *hits, size_t max_hits);

bool vcni_mesh_blocks_ray(const vcn_mesh *mesh, const vcn_ray *ray, const vcn_filter *filter, size_t query);

// These take `count` of the rays from `first` on. `hits` has room for one each, and `ends[i]` gets how many
// there are up to ray `first + i`.
void vcni_mesh_cast_rays(const vcn_mesh *mesh, const vcni_inputs *rays, size_t first, size_t count,
                         vcn_surface_hit *hits, size_t *ends);
void vcni_mesh_blocks_rays(const vcn_mesh *mesh, const vcni_inputs *rays, size_t first, size_t count,
                           bool *is_blocked);

// Several hits of one ray, of which those on one edge or corner count once.

// The triangles around several corners can come mixed, and a corner that is forgotten costs a search.
enum { VCNI_KNOWN_BORDERS = 32 };

// An edge or corner that the ray passes through, as seen from one side.
typedef struct vcni_ray_border {
    vcni_ray_query query;
    float t;
    int orientation;
    uint32_t lowest_triangle;
} vcni_ray_border;

typedef struct vcni_ray_borders {
    size_t count;                              // Start it at 0 for each ray and mesh.
    vcni_ray_border items[VCNI_KNOWN_BORDERS]; // A ring of the latest ones.
} vcni_ray_borders;

// For a crossing on a border that passed the filter: whether no lower triangle gives the same hit.
bool vcni_stands_for_its_border(vcni_ray_borders *known, vcni_ray_query query, const vcn_ray *ray,
                                uint32_t triangle, const vcni_crossing *crossing);

#endif
