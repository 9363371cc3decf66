// The queries to a scene, once their arguments are checked.
#ifndef VICINAL_COLLISION_SCENE_QUERIES_H
#define VICINAL_COLLISION_SCENE_QUERIES_H

#include "collision/scene/scene.h"
#include "collision/targets.h"
#include "mesh/query/hits.h"
#include "mesh/query/nearest_hits.h"

typedef struct vcni_scene_query {
    const vcn_scene *scene;
    const vcn_filter *filter; // Never NULL.
    size_t index;             // The position that the filter's callbacks get.
} vcni_scene_query;

size_t vcni_scene_cast_ray(vcni_scene_query query, const vcn_ray *ray, vcn_surface_hit *hits,
                           size_t max_hits);
bool vcni_scene_blocks_ray(vcni_scene_query query, const vcn_ray *ray);
size_t vcni_scene_nearest(vcni_scene_query query, const vcn_ball *reach, vcn_surface_hit *hits,
                          size_t max_hits);

// Returns how many shapes overlap, and writes their ids, sorted, if they fit.
size_t vcni_scene_overlap(vcni_scene_query query, const vcn_shape *shape, uint32_t *ids, size_t capacity);

vcni_targets vcni_scene_targets(vcni_scene_query query);

// A pass over the shapes that the filter lets through and whose boxes are in range, roughly nearest first.
typedef struct vcni_shape_visit {
    vcni_item_visit boxes;

    // Gets the id and the exact distance of the shape's box. Returns how far the visit must still look.
    float (*meet)(struct vcni_shape_visit *visit, vcn_hit box, const vcn_shape *shape);
} vcni_shape_visit;

// Only `meet` need be set. `range` is as in a `vcni_query`.
void vcni_visit_shapes(vcni_scene_query query, vcni_shape kind, const vcn_box_cast *range,
                       vcni_shape_visit *visit);

// Whether a hit in the scene's space passes `skip_side` and `accept_hit`.
static inline bool vcni_scene_accepts_hit(vcni_scene_query query, const vcn_surface_hit *hit) {
    const vcn_filter *filter = query.filter;
    return (filter->skip_side == VCN_SIDE_NONE || hit->side != filter->skip_side) &&
           (!filter->accept_hit || filter->accept_hit(filter->context, query.index, hit));
}

// Takes a mesh's normal into the scene's space. It stays on its side of the surface, under a mirror too.
static inline void vcni_place_normal(const vcn_transform *transform, float normal[3]) {
    vcni_inverse inverse = vcni_transform_invert(transform);
    vcni_vec placed = {0, 0, 0};
    for (int axis = 0; axis < 3; axis++)
        placed = vcni_add(placed, vcni_times(inverse.rows[axis], normal[axis]));
    // One that is as near to length 1 as rounding leaves it keeps its bits.
    vcni_vec_store(normal, fabs(vcni_dot(placed, placed) - 1) <= 0x1p-22 ? placed : vcni_unit(placed));
}

// Whether rounding to `float` loses nothing, and gives a point that a mesh can be asked about.
static inline bool vcni_is_float_point(vcni_vec point, float limit) {
    return (float)point.x == point.x && (float)point.y == point.y && (float)point.z == point.z &&
           fabs(point.x) <= limit && fabs(point.y) <= limit && fabs(point.z) <= limit;
}

#endif
