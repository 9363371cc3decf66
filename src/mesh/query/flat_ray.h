// A ray that lies in the plane of a flat mesh, and so can hit only its outline.
#ifndef VICINAL_MESH_QUERY_FLAT_RAY_H
#define VICINAL_MESH_QUERY_FLAT_RAY_H

#include "bvh/inputs.h"
#include "mesh/query/hits.h"

typedef struct vcni_flat_ray {
    const vcn_mesh *mesh;
    int axis; // Across the plane.
    vcni_vec origin, direction;
    double max_t; // `meet` may lower it.

    // Gets, in no fixed order, each hit from t = 0 on. That on a triangle with area is at the front where the
    // ray enters the mesh, and at the back where it leaves. One with no area is a segment, whose front is on
    // the right of its first edge that has a length. Where triangles share the point, the lowest gives the
    // hit.
    void (*meet)(struct vcni_flat_ray *ray, vcn_surface_hit *hit);

    // Optional: whether a triangle is there at all.
    bool (*accepts)(struct vcni_flat_ray *ray, uint32_t triangle);
} vcni_flat_ray;

void vcni_cast_flat_ray(vcni_flat_ray *ray);

// As `vcni_mesh_cast_ray`, for a mesh that `is_wire` and a `max_hits` of at least 1.
size_t vcni_cast_ray_at_wire(const vcn_mesh *mesh, const vcn_ray *ray, const vcn_filter *filter, size_t query,
                             vcn_surface_hit *hits, size_t max_hits);

#endif
