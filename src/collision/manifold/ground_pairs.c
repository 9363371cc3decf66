// Tests a shape against a mesh or several grounds for a pair's result, which has room for only so many
// manifolds.
#include "collision/manifold/ground.h"
#include "collision/manifold/plane.h"
#include "collision/pair.h"
#include "collision/proximity/surface_pair.h"

typedef struct ground_run {
    vcni_ground ground;
    vcni_ground_collision *result;
} ground_run;

static float depth_of(const vcni_fresh_manifold *manifold) {
    float depth = -INFINITY;
    for (uint32_t i = 0; i < manifold->point_count; i++)
        depth = vcni_max(manifold->points[i][3], depth);
    return depth;
}

// When there is no room, the least deep of those that are not the only one of their target gives way.
static void keep_manifold(vcni_ground *ground, const vcni_ground_manifold *manifold) {
    vcni_ground_collision *result = ((ground_run *)ground)->result;
    vcni_ground_manifold *items = result->manifolds;
    if (result->count == VCN_MAX_MANIFOLDS) {
        size_t last = VCN_MAX_MANIFOLDS - 1;
        size_t dropped = VCN_MAX_MANIFOLDS;
        float least = items[last].target == manifold->target ? depth_of(&manifold->manifold) : INFINITY;
        for (size_t i = 0; i <= last; i++) {
            bool has_sibling = (i > 0 && items[i - 1].target == items[i].target) ||
                               (i < last ? items[i + 1].target : manifold->target) == items[i].target;
            if (has_sibling && depth_of(&items[i].manifold) < least) {
                least = depth_of(&items[i].manifold);
                dropped = i;
            }
        }
        if (dropped == VCN_MAX_MANIFOLDS)
            return;
        memmove(items + dropped, items + dropped + 1, (--result->count - dropped) * sizeof *items);
    }
    items[result->count++] = *manifold;
}

static void run_on_ground(ground_run *run, const vcni_collider *collider, const vcni_packed_shape *shape,
                          const vcni_packed_shape *const *targets, size_t target_count,
                          vcni_ground_collision *result) {
    run->ground.collider = collider;
    run->ground.shape = shape;
    run->ground.targets = targets;
    run->ground.target_count = target_count;
    run->ground.filter = NULL;
    run->ground.take = keep_manifold;
    run->result = result;
    result->count = 0;
    vcni_collide_with_ground(&run->ground);
}

void vcni_collide_mesh(const vcni_collider *collider, const vcni_packed_shape *shape,
                       const vcni_packed_shape *mesh, vcni_ground_collision *result) {
    if (vcni_is_plane(shape->kind) || vcni_is_plane(mesh->kind)) {
        vcni_collide_plane_as_ground(collider, shape, mesh, result);
        return;
    }
    if (vcni_is_surface(shape->kind)) {
        vcni_collide_surfaces(collider, shape, mesh, result);
        return;
    }
    ground_run run;
    run_on_ground(&run, collider, shape, &mesh, 1, result);
    const vcni_ground *ground = &run.ground;
    // If one is vast for the other, a gap may count as touching.
    double scale = 0;
    for (int axis = 0; axis < 3; axis++)
        scale += vcni_size(vcni_transform_column(&mesh->transform, axis));
    float noise =
        (float)(0x1p-44 * (vcni_core_size(&ground->convex) + scale * vcni_packed_mesh(mesh)->extent));
    float room =
        fabsf(ground->nearest - collider->margin) - (ground->doubt + 0x1p-14F * ground->size + noise);
    result->is_within = ground->nearest <= collider->margin;
    if (!(room > 0)) {
        vcn_shape shapes[2] = {vcni_unpack_shape(shape), vcni_unpack_shape(mesh)};
        result->is_within = vcni_shapes_within(&shapes[0], &shapes[1], collider->margin);
    }
    result->count = result->is_within ? result->count : 0;
    result->slack = vcni_min(vcni_max(room, 0), VCNI_CARRY_SHARE * ground->size);
    // Slack would say that a shape behind a chain is no pair with it.
    result->slack = result->is_within && result->count == 0 ? 0 : result->slack;
}

void vcni_collide_ground(const vcni_collider *collider, const vcni_packed_shape *shape,
                         const vcni_packed_shape *const *targets, size_t target_count,
                         vcni_ground_collision *result) {
    ground_run run;
    run_on_ground(&run, collider, shape, targets, target_count, result);
    // Flat ground comes first.
    for (size_t i = 1; i < result->count; i++) {
        for (size_t at = i; at > 0 && result->manifolds[at - 1].target > result->manifolds[at].target; at--) {
            vcni_ground_manifold later = result->manifolds[at - 1];
            result->manifolds[at - 1] = result->manifolds[at];
            result->manifolds[at] = later;
        }
    }
    result->is_within = true;
    result->slack = 0;
}
