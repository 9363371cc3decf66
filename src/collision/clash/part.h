// A mesh as repaired, placed and rounded, with a tree of its own, and the questions that a clash asks of it.
#ifndef VICINAL_COLLISION_CLASH_PART_H
#define VICINAL_COLLISION_CLASH_PART_H

#include <vicinal/collision_clash.h>
#include <vicinal/collision_query.h>

#include "collision/clash/obb_tree.h"
#include "collision/clash/plane.h"
#include "collision/shape/shape.h"
#include "geometry/closest.h"
#include "mesh/tools/topology.h"

// Starts as zeros but for the first field.
typedef struct vcni_part {
    vcni_scratch *scratch;
    vcni_triangle
        *triangles; // First those that bound the solid, facing all out or all in; then the open ones.
    uint32_t count, solid_count;
    bool *has_area;
    bool may_have_buried_faces; // As where shells overlap.
    bool has_cracks;
    bool is_unsure; // The last point that it did not hold may only have been in line with a crack.
    vcn_box bounds;
    double extent; // The largest coordinate of both parts.
    vcni_obb_tree tree;
    vcni_edges edges;     // Once `vcni_part_find_edges` has been called.
    vcni_u32_array found; // For the questions below.
} vcni_part;

// How many times its own area the box of a triangle has, on average. Where that is high, many boxes overlap.
double vcni_slenderness(const vcn_mesh *mesh);

// `own` is its place in the options. Surfaces within `reach` coincide. Release the part whether or not memory
// ran out.
void vcni_part_place(vcni_part *part, const vcn_shape *shape, const vcn_clash_options *options, int own,
                     double reach, double extent);
void vcni_part_release(vcni_part *part);

// Returns false if memory ran out.
bool vcni_part_find_edges(vcni_part *part);

// Cuts each flat fan into other triangles, of which a line crosses few. The surface moves by about `slack` at
// most. It needs the edges, and leaves them out of date.
void vcni_balance_fans(vcni_part *part, double slack);

static inline bool vcni_part_is_solid(const vcni_part *part) {
    return part->solid_count > 0;
}

// Sets `ids` to the triangles with area that come within `reach` of the box, and some others.
void vcni_part_gather(vcni_part *part, vcni_obb box, double reach, vcni_u32_array *ids);

// Its `triangles` are those of the parts.
vcn_separation vcni_parts_distance(vcni_part parts[2], float max_distance);

vcni_closest vcni_closest_to(const vcni_triangle *triangle, vcni_vec point);
bool vcni_triangle_is_near(const vcni_triangle *triangle, vcni_vec point, double reach);

// Some triangle with area within `reach` of the point, or VCNI_NONE.
uint32_t vcni_part_find_near(vcni_part *part, vcni_vec point, double reach);

// Whether the solid holds the points just below and just above a sample, along `axis`: VCNI_BELOW and
// VCNI_ABOVE. The sample is three vertices as `vcni_nudged_side` takes them, not in line as seen along it.
// `support` is a triangle that they lie on, or NULL.
unsigned vcni_part_holds_sides(vcni_part *part, const vcni_vertex sample[3], int axis,
                               const vcni_triangle *support);

bool vcni_part_holds(vcni_part *part, vcni_vec point);

#endif
