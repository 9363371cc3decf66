// One ray on its way through a scene, and the rules by which a hit on a shape counts there.
//
// The world's trees prune by boxes, with errors that depend on the trees and the instruction set. So that no
// result does, a hit counts only if the ray meets its shape's box by one test in `double`, and never lies
// before that box.
#ifndef VICINAL_COLLISION_SCENE_CAST_H
#define VICINAL_COLLISION_SCENE_CAST_H

#include "collision/scene/queries.h"
#include "mesh/query/rays.h"

// A crossing that may turn out to be the first, and is described only if it does.
typedef struct vcni_first_crossing {
    uint32_t slot; // VCNI_NONE if there is none, or the hit is written already.
    uint32_t triangle;
    unsigned lane;
    const vcni_triangle_leaf *leaf; // NULL for a heightfield, whose leaves do not last.
    vcni_crossing crossing;         // With t in the scene.
} vcni_first_crossing;

typedef struct vcni_cast {
    vcni_scene_query query;
    vcni_world_view view;
    const vcn_ray *ray;
    float max_t;               // Finite; -1 ends the cast.
    vcni_nearest_hits nearest; // Without `hits`, any hit will do.
    bool is_plain;             // One hit is enough, and no callback needs to see it.
    vcni_first_crossing first;

    // The shape that the ray is at.
    uint32_t slot, id;
    const vcni_packed_shape *child; // In its place, within a compound; else NULL,
    uint32_t first_part;            // and VCN_NO_ID.
    const vcn_mesh *mesh;
    vcn_ray local_ray;
    double start, pace;        // A local t is `start + t * pace` in the scene.
    double speed;              // 1 / pace.
    vcni_ray_borders *borders; // Only if more than one hit is wanted.
} vcni_cast;

void vcni_cast_at_convex(vcni_cast *cast, const vcni_packed_shape *shape);
void vcni_cast_at_children(vcni_cast *cast, const vcni_packed_shape *shape);

// For a flat mesh. Returns false, and does nothing, unless it serves as 2D and the ray lies in its plane.
bool vcni_cast_in_plane(vcni_cast *cast, const vcn_transform *transform);

// The test for a search in a mesh whose context is a cast that is not plain.
vcni_ray_test_fn vcni_cast_collect;

// Where the ray enters the box of the shape that it is at, or infinity if it misses it within its range. Errs
// towards the hit by more than its own roundings, and by less than the tests of the trees.
VCNI_ALWAYS_INLINE float vcni_cast_box_entry(const vcni_cast *cast) {
    const vcn_box *box = &cast->view.boxes[cast->slot];
    const vcn_ray *ray = cast->ray;
    double enter = 0;
    double leave = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        double slope = 1 / (double)ray->direction[axis];
        const float *sides[2] = {box->min, box->max};
        double first = ((double)sides[slope < 0][axis] - ray->origin[axis]) * slope;
        double last = ((double)sides[slope > 0][axis] - ray->origin[axis]) * slope;
        // A ray in the plane of a side gives 0 * inf here; this operand order drops the NaN.
        enter = first > enter ? first : enter;
        leave = last < leave ? last : leave;
    }
    enter *= 1 - 0x1p-49;
    leave *= 1 + 0x1p-49;
    return enter <= leave && (float)leave >= ray->min_t ? (float)enter : INFINITY;
}

// The t in the scene of a crossing in the mesh; infinite if it does not count.
VCNI_ALWAYS_INLINE float vcni_cast_scene_t(const vcni_cast *cast, float local_t) {
    float t = (float)(cast->start + local_t * cast->pace);
    return t >= cast->ray->min_t ? vcni_max(t, vcni_cast_box_entry(cast)) : INFINITY;
}

// No local t that rounds to the cast's `max_t` or less is beyond this. -1 if there is none.
VCNI_ALWAYS_INLINE float vcni_cast_local_max_t(const vcni_cast *cast) {
    double span = cast->max_t * (1 + 0x1p-22) + FLT_TRUE_MIN - cast->start;
    return span < 0 ? -1 : vcni_min((float)(span * cast->speed), FLT_MAX);
}

// Whether a plain cast takes a hit on the shape that it is at. If so, nothing behind it counts any more.
VCNI_ALWAYS_INLINE bool vcni_cast_takes(vcni_cast *cast, float t, uint32_t triangle) {
    uint64_t rank = vcni_hit_rank(t, cast->id);
    const vcni_first_crossing *first = &cast->first;
    if (rank > cast->nearest.limit ||
        (rank == cast->nearest.limit && (first->slot == VCNI_NONE || triangle >= first->triangle)))
        return false;
    cast->nearest.limit = rank;
    cast->nearest.count = 1;
    cast->max_t = cast->nearest.hits ? t : -1;
    return true;
}

#endif
