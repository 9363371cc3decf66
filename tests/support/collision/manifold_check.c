#include "support/collision/manifold_check.h"

#include "support/test.h"

void require_well_formed(const vcn_manifold *manifold, float margin) {
    require(fabs(vcni_length(vcni_vec_of(manifold->normal)) - 1) < 1e-5);
    require(manifold->point_count >= 1 && manifold->point_count <= 4);
    for (size_t i = 0; i < manifold->point_count; i++) {
        require(manifold->points[i].depth >= -margin);
        for (size_t j = 0; j < i; j++)
            if (manifold->points[i].feature == manifold->points[j].feature)
                fail_test("Points %zu and %zu, %g apart, share the feature %#x.", j, i,
                          vcni_length(vcni_sub(point_on(manifold, i, 0), point_on(manifold, j, 0))),
                          manifold->points[i].feature);
    }
    for (size_t i = manifold->point_count; i < 4; i++)
        require(same_bytes(&manifold->points[i], &(vcn_manifold_point){0}, sizeof manifold->points[i]));
}

manifold_list manifolds_of(const vcn_shape *a, const vcn_shape *b, float margin) {
    manifold_list list;
    set_context(CONTEXT_QUERY, "the manifolds of kinds %d and %d, with a margin of %g", a->kind, b->kind,
                margin);
    require_ok(vcn_shape_manifolds(a, b, margin, NULL, list.items, VCN_MAX_MANIFOLDS, &list.count, NULL));
    for (size_t i = 0; i < list.count; i++)
        require_well_formed(&list.items[i], margin);
    return list;
}

bool are_same_manifolds(const manifold_list *list, const vcn_manifold *items, size_t count) {
    return list->count == count && same_bytes(list->items, items, count * sizeof *items);
}

void require_same_in_scenes(const vcn_shape *a, const vcn_shape *b, float margin,
                            const manifold_list *expected) {
    for (vcn_simd simd = VCN_SIMD_BEST; simd < VCN_SIMD_AVX512; simd++) {
        // The first scene keeps no manifolds, and must still agree on the pair.
        bool keeps_manifolds = simd != VCN_SIMD_BEST;
        if (keeps_manifolds && vcn_simd_choose(simd) != simd)
            continue;
        vcn_scene *scene;
        require_ok(vcn_scene_create(
            &(vcn_scene_options){.margin = margin, .simd = simd, .keeps_manifolds = keeps_manifolds}, &scene,
            NULL));
        require_ok(vcn_scene_add(scene, NULL, (vcn_shape[]){*a, *b}, 2, NULL, NULL));
        require_ok(vcn_scene_update(scene, NULL));
        require(vcn_scene_pairs(scene).count == (expected->count > 0));
        vcn_manifolds found = vcn_scene_manifolds(scene);
        require(!keeps_manifolds || are_same_manifolds(expected, found.items, found.count));
        vcn_scene_destroy(scene);
    }
}

double deepest_of(const vcn_manifold *manifold) {
    double deepest = -INFINITY;
    for (size_t i = 0; i < manifold->point_count; i++)
        deepest = fmax(deepest, manifold->points[i].depth);
    return deepest;
}

vcni_vec point_on(const vcn_manifold *manifold, size_t point, int side) {
    const vcn_manifold_point *own = &manifold->points[point];
    return vcni_sub(vcni_vec_of(own->point),
                    vcni_times(vcni_vec_of(manifold->normal), side ? own->depth : 0));
}

double body_size(const convex_body *body) {
    double size = 0;
    for (size_t i = 0; i < body->corner_count; i++)
        for (size_t j = 0; j < i; j++)
            size = fmax(size, vcni_length(vcni_sub(body->corners[i], body->corners[j])));
    return size + 2 * body->radius;
}

double body_rounding(const convex_body *body) {
    double largest = 0;
    for (size_t i = 0; i < body->corner_count; i++)
        largest = fmax(largest, vcni_length(body->corners[i]));
    return 0x1p-21 * (largest + body->radius);
}

void require_on_surface(const vcn_shape *placed, const vcn_manifold *manifold, int side, double slack) {
    convex_body body = body_of(placed, 0);
    slack += placed->kind == VCN_SHAPE_HULL ? 0x1p-11 * body_size(&body) : 0;
    for (size_t i = 0; i < manifold->point_count; i++) {
        convex_body point = point_body(point_on(manifold, i, side));
        double distance = signed_distance(&point, &body);
        double depth = fabsf(manifold->points[i].depth);
        // Normals within a degree of each other are merged, which moves a point aside.
        if (fabs(distance) > slack + body_rounding(&point) + (body.radius > 0 ? depth : 0.02 * depth))
            fail_test("Point %zu of %u, with a depth of %g, is %g off the surface of shape %d.", i,
                      manifold->point_count, manifold->points[i].depth, distance, side);
    }
}

void shift_shape(vcn_shape *placed, vcni_vec step) {
    float(*rows)[4] = placed->transform.rows;
    rows[0][3] = (float)(rows[0][3] + step.x);
    rows[1][3] = (float)(rows[1][3] + step.y);
    rows[2][3] = (float)(rows[2][3] + step.z);
}

void transform_shape(vcn_shape *placed, const vcn_transform *outer) {
    placed->transform = vcn_transform_combine(outer, &placed->transform);
}

vcn_transform draw_tilt(double angle, rng *random) {
    double axis[3];
    draw_direction(random, axis);
    float rotation[4] = {0, 0, 0, 1};
    for (int i = 0; i < 3; i++)
        rotation[i] = (float)(axis[i] * angle / 2);
    return vcn_transform_make(NULL, rotation, NULL);
}

void add_loose_quad(shape *made, vcni_vec a, vcni_vec b, vcni_vec c, vcni_vec d) {
    const vcni_vec corners[4] = {a, b, c, d};
    uint32_t first = (uint32_t)made->vertex_count;
    for (int i = 0; i < 4; i++)
        shape_add_vertex(made, corners[i].x, corners[i].y, corners[i].z);
    shape_add_triangle(made, first, first + 1, first + 2);
    shape_add_triangle(made, first, first + 2, first + 3);
}

shape extrude_profile(const double (*points)[2], size_t count, int reach) {
    shape made = {0};
    for (int z = -reach; z <= reach; z++) {
        for (size_t i = 0; i < count; i++) {
            uint32_t last = shape_add_vertex(&made, points[i][0], points[i][1], z);
            uint32_t behind = last - (uint32_t)count;
            if (z > -reach && i > 0) {
                shape_add_triangle(&made, behind - 1, last - 1, last);
                shape_add_triangle(&made, behind - 1, last, behind);
            }
        }
    }
    return made;
}

void add_level_grid(shape *made, double x, double z, double cell, int cells) {
    for (int i = 0; i < cells; i++) {
        for (int j = 0; j < cells; j++) {
            double xs[2] = {x + i * cell, x + (i + 1) * cell};
            double zs[2] = {z + j * cell, z + (j + 1) * cell};
            add_loose_quad(made, (vcni_vec){xs[0], 0, zs[0]}, (vcni_vec){xs[0], 0, zs[1]},
                           (vcni_vec){xs[1], 0, zs[1]}, (vcni_vec){xs[1], 0, zs[0]});
        }
    }
}
