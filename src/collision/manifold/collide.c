// Makes manifolds from the contacts of two shapes.
#include "collision/manifold/collide.h"

#include "collision/pair.h"
#include "collision/targets.h"

vcni_collider vcni_collider_of(vcn_simd simd, float margin, bool wants_points) {
    (void)simd;
    return (vcni_collider){NULL, margin, wants_points};
}

static vcni_collision collide(const vcni_collider *collider, const vcni_packed_shape *first,
                              const vcni_packed_shape *second) {
    vcn_shape a = vcni_unpack_shape(first), b = vcni_unpack_shape(second);
    vcni_collision result = {.is_within = vcni_shapes_within(&a, &b, collider->margin)};
    if (!result.is_within || !collider->wants_points)
        return result;
    vcn_contact contacts[4] = {{.normal = {0, 1, 0}}};
    vcni_targets targets = vcni_single_target(&b, NULL, 0);
    size_t count = vcni_find_contacts(&a, &targets, collider->margin, contacts, 4);
    result.manifold.point_count = count ? (uint32_t)count : 1;
    memcpy(result.manifold.normal, contacts[0].normal, sizeof contacts[0].normal);
    for (uint32_t i = 0; i < result.manifold.point_count; i++) {
        memcpy(result.manifold.points[i], contacts[i].point, sizeof contacts[i].point);
        result.manifold.points[i][3] = contacts[i].depth;
        result.manifold.features[i] = i;
    }
    result.manifold = vcni_reverse_manifold(result.manifold);
    float room = collider->margin + contacts[0].depth;
    result.slack = room < 2e-4F ? 0 : 1e-4F;
    return result;
}

void vcni_collide_convex(const vcni_collider *collider, const vcni_packed_shape *const *firsts,
                         const vcni_packed_shape *const *seconds, size_t count, vcni_collision *results) {
    for (size_t i = 0; i < count; i++)
        results[i] = collide(collider, firsts[i], seconds[i]);
}

void vcni_collide_mesh(const vcni_collider *collider, const vcni_packed_shape *shape,
                       const vcni_packed_shape *mesh, vcni_ground_collision *result) {
    vcni_collision one = collide(collider, shape, mesh);
    result->manifolds[0] = (vcni_ground_manifold){.manifold = one.manifold};
    result->count = one.is_within && collider->wants_points;
    result->slack = one.slack;
    result->is_within = one.is_within;
}

void vcni_collide_ground(const vcni_collider *collider, const vcni_packed_shape *shape,
                         const vcni_packed_shape *const *targets, size_t target_count,
                         vcni_ground_collision *result) {
    for (uint32_t i = 0; i < target_count; i++)
        result->manifolds[i] = (vcni_ground_manifold){collide(collider, shape, targets[i]).manifold, i, {0}};
    result->count = target_count;
    result->slack = 0;
    result->is_within = true;
}
