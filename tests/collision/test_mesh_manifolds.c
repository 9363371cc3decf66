// The manifolds of two meshes: where their points lie, what their depths promise, and that they last.
#include <math.h>

#include "geometry/vector.h"
#include "support/collision/assorted.h"
#include "support/collision/gap_oracle.h"
#include "support/test.h"

static const float HALF[3] = {0.5F, 0.5F, 0.5F};
static const float MARGIN = 0.02F;

typedef struct found_manifolds {
    vcn_manifold items[VCN_MAX_MANIFOLDS];
    size_t count;
} found_manifolds;

static found_manifolds collide(vcn_shape a, vcn_shape b) {
    found_manifolds found;
    require_ok(vcn_shape_manifolds(&a, &b, MARGIN, NULL, found.items, VCN_MAX_MANIFOLDS, &found.count, NULL));
    return found;
}

static double distance_between(vcn_shape a, vcn_shape b) {
    vcn_separation found;
    require_ok(vcn_shape_distance(&a, &b, INFINITY, &found));
    return found.distance;
}

static const vcn_manifold_point *deepest_of(const vcn_manifold *manifold) {
    const vcn_manifold_point *deepest = manifold->points;
    for (uint32_t k = 1; k < manifold->point_count; k++)
        deepest = manifold->points[k].depth > deepest->depth ? &manifold->points[k] : deepest;
    return deepest;
}

static vcn_shape moved_along(vcn_shape placed, const float normal[3], double length) {
    return moved_by(placed, normal[0] * length, normal[1] * length, normal[2] * length);
}

// The second starts where it touches the first, and is then sunk in or lifted a little.
static void play_pair(uint64_t seed) {
    rng random = {seed};
    shape_store store = {0};
    transform_kind placing = (transform_kind)(seed % TRANSFORM_KIND_COUNT);
    vcn_shape a = draw_placed(&store, VCN_SHAPE_MESH, placing, 1, &random);
    vcn_shape b = draw_placed(&store, VCN_SHAPE_MESH, placing, 3, &random);
    vcn_proximity gap;
    require_ok(vcn_shape_signed_distance(&b, &a, INFINITY, &gap));
    if (seed % 4)
        b = moved_along(b, gap.normal, random_between(&random, -0.05, 0.03) - gap.distance);
    found_manifolds found = collide(a, b);
    require((found.count > 0) == (distance_between(a, b) <= MARGIN));
    for (const vcn_manifold *manifold = found.items; manifold < found.items + found.count; manifold++) {
        require(manifold->point_count >= 1 && manifold->point_count <= 4);
        require(fabs(vcni_length(vcni_vec_of(manifold->normal)) - 1) < 1e-6);
        // In a corner or deep in, the move that parts them need not go along the normal.
        bool is_simple = found.count == 1 && deepest_of(manifold)->depth < 0.06F;
        for (uint32_t k = 0; k < manifold->point_count; k++) {
            const vcn_manifold_point *point = &manifold->points[k];
            vcn_shape speck = vcn_shape_ball(point->point, 0);
            require(point->depth >= -MARGIN && distance_between(speck, a) < 2e-5);
            require(!is_simple ||
                    distance_between(moved_along(speck, manifold->normal, -point->depth), b) < 1e-3);
        }
        vcn_shape parted = moved_along(b, manifold->normal, deepest_of(manifold)->depth);
        convex_body own = body_of(&a, manifold->triangles[0]),
                    other = body_of(&parted, manifold->triangles[1]);
        require(separation_along(&other, &own, vcni_vec_of(manifold->normal)) > -1e-3);
        if (is_simple && deepest_of(manifold)->depth > 1e-4)
            require(distance_between(a, moved_along(parted, manifold->normal, 1e-3)) > 0);
    }
    shape_store_free(&store);
}

TEST(points_lie_on_the_meshes_and_their_depths_part_them) {
    run_rounds(600, play_pair);
}

static void require_corners(const vcn_manifold *manifold, int axis, float sign, float depth) {
    require(manifold->normal[axis] * sign > 0.99999F && manifold->point_count == 4);
    for (int k = 0; k < 4; k++) {
        require(fabsf(manifold->points[k].depth - depth) < 1e-5F);
        for (int other = 0; other < k; other++)
            require(vcni_length(vcni_sub(vcni_vec_of(manifold->points[k].point),
                                         vcni_vec_of(manifold->points[other].point))) > 0.98);
    }
}

TEST(a_cube_on_a_floor_has_its_four_corners_and_no_ghost_normal) {
    assortment owner = {0};
    rng random = {1};
    vcn_shape floors[] = {mesh_floor(&owner, 4, 1), mesh_floor(&owner, 4, 40),
                          mesh_box(&owner, (float[]){4, 1, 4}, 8, (float[]){0, -1, 0})};
    vcn_shape cubes[] = {mesh_box(&owner, HALF, 1, HALF), mesh_box(&owner, HALF, 5, HALF)};
    const float depths[] = {-0.01F, 0, 0.005F, 0.2F};
    for (size_t i = 0; i < 120; i++) {
        set_context(CONTEXT_STEP, "pose %zu", i);
        float depth = depths[i / 6 % 4], heading = i < 24 ? 0 : (float)random_between(&random, -1, 1);
        float x = i < 24 ? 0.501F : (float)random_between(&random, -2, 2);
        vcn_shape cube = cubes[i % 2];
        cube.transform =
            vcn_transform_make((float[]){x, 0.5F - depth, 0.5F}, (float[]){0, heading, 0, 1}, NULL);
        found_manifolds found = collide(floors[i % 3], cube);
        require(found.count == 1);
        require_corners(found.items, 1, 1, depth);
        found = collide(cube, floors[i % 3]);
        require(found.count == 1);
        require_corners(found.items, 1, -1, depth);
    }
    found_manifolds stacked = collide(cubes[0], moved_by(cubes[0], 0, 0.99, 0));
    require(stacked.count == 1);
    require_corners(stacked.items, 1, 1, 0.01F);
    assortment_free(&owner);
}

TEST(a_cube_in_a_corner_has_a_manifold_for_each_wall) {
    assortment owner = {0};
    vcn_shape room = mesh_box(&owner, (float[]){-3, -3, -3}, 4, (float[]){3, 3, 3});
    const float depths[3] = {0.01F, 0.004F, -0.008F};
    found_manifolds found = collide(
        room, mesh_box(&owner, HALF, 2, (float[]){0.5F - depths[0], 0.5F - depths[1], 0.5F - depths[2]}));
    require(found.count == 3);
    for (int axis = 0; axis < 3; axis++) {
        size_t i = 0;
        while (i < 2 && found.items[i].normal[axis] < 0.5F)
            i++;
        require_corners(&found.items[i], axis, 1, depths[axis]);
    }
    assortment_free(&owner);
}

static bool name_mesh(void *context, vcn_shape_kind kind, const void *mesh, uint64_t *name) {
    *name = ((const vcn_shape *)context)->mesh != mesh;
    return kind == VCN_SHAPE_MESH;
}

static const void *find_mesh(void *context, vcn_shape_kind kind, uint64_t name) {
    return kind == VCN_SHAPE_MESH ? ((const vcn_shape *)context)[name].mesh : NULL;
}

static void require_loads_as_saved(vcn_scene *scene, void *meshes) {
    vcn_geometry_names names = {.name = name_mesh, .find = find_mesh, .context = meshes};
    unsigned char bytes[4096];
    size_t size;
    vcn_scene *loaded;
    require_ok(vcn_scene_save(scene, &names, bytes, sizeof bytes, &size, NULL));
    require_ok(vcn_scene_load(bytes, size, &names, NULL, &loaded, NULL));
    vcn_manifolds found = vcn_scene_pair_manifolds(loaded, 0, 1);
    require(found.count == 1 &&
            same_bytes(found.items, vcn_scene_manifolds(scene).items, sizeof *found.items));
    vcn_scene_destroy(loaded);
}

TEST(a_scene_carries_the_impulses_of_a_mesh_that_slides_on_a_mesh_or_a_heightfield) {
    assortment owner = {0};
    vcn_heightfield *field;
    vcn_heightfield_data flat = {.column_count = 30, .row_count = 30, .cell_size = {0.3F, 0.3F}};
    require_ok(vcn_heightfield_create(&flat, NULL, &field, NULL));
    vcn_shape cube = mesh_box(&owner, HALF, 2, (float[]){0, 0, 0});
    vcn_compound *wrapped;
    require_ok(vcn_compound_create(&cube, 1, NULL, &wrapped, NULL));
    for (int variant = 0; variant < 3; variant++) {
        vcn_shape shapes[2] = {variant ? mesh_floor(&owner, 6, 30) : vcn_shape_heightfield(field, NULL),
                               variant < 2 ? cube : vcn_shape_compound(wrapped, NULL)};
        vcn_scene *scene;
        require_ok(
            vcn_scene_create(&(vcn_scene_options){.margin = MARGIN, .keeps_manifolds = true}, &scene, NULL));
        require_ok(vcn_scene_add(scene, NULL, shapes, 2, NULL, NULL));
        for (int frame = 0; frame < 60; frame++) {
            set_context(CONTEXT_STEP, "variant %d, frame %d", variant, frame);
            float time = (float)frame;
            vcn_transform pose = vcn_transform_make((float[]){2 + 0.011F * time, 0.497F, 2},
                                                    (float[]){1e-4F * sinf(time), 0.002F * time, 0, 1}, NULL);
            require_ok(vcn_scene_move(scene, &(uint32_t){1}, &pose, 1, NULL));
            require_ok(vcn_scene_update(scene, NULL));
            vcn_manifolds found = vcn_scene_manifolds(scene);
            require(found.count == 1 && found.items->point_count == 4 && found.items->normal[1] > 0.999F);
            require(found.items->triangles[0] != VCN_NO_ID && found.items->triangles[1] != VCN_NO_ID);
            for (int k = 0; k < 4; k++)
                require(found.items->points[k].carried[0]++ == time);
        }
        if (variant == 1)
            require_loads_as_saved(scene, shapes);
        vcn_scene_destroy(scene);
    }
    vcn_compound_destroy(wrapped);
    vcn_heightfield_destroy(field);
    assortment_free(&owner);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_lie_on_the_meshes_and_their_depths_part_them),
        cmocka_unit_test(a_cube_on_a_floor_has_its_four_corners_and_no_ghost_normal),
        cmocka_unit_test(a_cube_in_a_corner_has_a_manifold_for_each_wall),
        cmocka_unit_test(a_scene_carries_the_impulses_of_a_mesh_that_slides_on_a_mesh_or_a_heightfield),
    };
    return RUN_TESTS(tests);
}
