// Planes among the other shapes of a scene: pairs, carried points, seams, rays, saving and culling.
#include <math.h>
#include <stdlib.h>

#include "collision/scene/scene.h"
#include "support/collision/manifold_check.h"
#include "support/collision/scene_sample.h"

enum { BODIES = 600, PLANE = BODIES };

static const float MARGIN = 0.05F;
static const vcn_body_options STATIC = {.is_static = true};

static void require_pairs_with_plane(vcn_scene *scene, const vcn_shape *shapes) {
    for (uint32_t id = 0; id < BODIES; id++) {
        manifold_list fresh = manifolds_of(&shapes[id], &shapes[PLANE], MARGIN);
        vcn_manifolds kept = vcn_scene_pair_manifolds(scene, id, PLANE);
        require(kept.count == fresh.count);
        require(!kept.count || fabs(deepest_of(kept.items) - deepest_of(fresh.items)) < 5e-3);
    }
}

static void require_same_after_loading(const vcn_scene *scene, shape_store *store) {
    byte_array saved = save_scene(scene, store);
    vcn_geometry_names names = names_in(store);
    vcn_scene *loaded;
    require_ok(vcn_scene_load(saved.bytes, saved.size, &names, NULL, &loaded, NULL));
    require(vcn_scene_hash(loaded, &names) == vcn_scene_hash(scene, &names));
    vcn_scene_destroy(loaded);
    free(saved.bytes);
}

// Steps from far below the slack to far above it, with a plane that is level or tilted, and static or not.
static void move_a_crowd(uint64_t seed) {
    static vcn_shape shapes[BODIES + 1];
    rng random = {seed};
    shape_store store = {0};
    for (size_t i = 0; i < BODIES; i++) {
        shapes[i] = draw_any_placed(&store, TRANSFORM_RIGID, 2, &random);
        shift_shape(&shapes[i], (vcni_vec){(double)(i % 25) * 6, 0, floor((double)i / 25) * 6});
    }
    shapes[PLANE] = vcn_shape_plane_through(NULL, (float[]){seed % 2 ? 0.02F : 0, 1, 0});
    vcn_scene *scene;
    require_ok(
        vcn_scene_create(&(vcn_scene_options){.margin = MARGIN, .keeps_manifolds = true}, &scene, NULL));
    require_ok(vcn_scene_add(scene, NULL, shapes, BODIES, NULL, NULL));
    require_ok(
        vcn_scene_add(scene, (uint32_t[]){PLANE}, &shapes[PLANE], 1, seed / 2 % 2 ? &STATIC : NULL, NULL));
    for (int frame = 0; frame < 24; frame++) {
        set_context(CONTEXT_STEP, "frame %d", frame);
        for (uint32_t id = 0; id <= BODIES; id++) {
            if (id == PLANE ? frame % 8 != 7 : id % 5 == 4)
                continue;
            double step = pow(10, -(double)(id % 5 + 1));
            shift_shape(&shapes[id], (vcni_vec){step, step * random_between(&random, -2, 1), 0});
            require_ok(vcn_scene_move(scene, &id, &shapes[id].transform, 1, NULL));
        }
        if (frame % 8 == 7) {
            require_ok(vcn_scene_flush(scene, NULL));
            require_same_after_loading(scene, &store);
        }
        require_ok(vcn_scene_update(scene, NULL));
        require_pairs_with_plane(scene, shapes);
    }
    vcn_scene_destroy(scene);
    shape_store_free(&store);
}

TEST(a_crowd_has_the_pairs_and_depths_that_each_body_has_alone) {
    run_rounds(4, move_a_crowd);
}

static vcn_scene *scene_of(const vcn_shape *grounds, uint32_t count) {
    vcn_scene *scene;
    require_ok(
        vcn_scene_create(&(vcn_scene_options){.margin = MARGIN, .keeps_manifolds = true}, &scene, NULL));
    require_ok(vcn_scene_add(scene, NULL, grounds, count, &STATIC, NULL));
    require_ok(vcn_scene_update(scene, NULL));
    return scene;
}

TEST(a_crate_slides_onto_a_flush_tile_with_its_carried_values_and_no_ghost_normal) {
    const vcn_shape grounds[] = {vcn_shape_plane(NULL),
                                 vcn_shape_from_box(&(vcn_box){{2, -1, -3}, {5, 0, 3}}),
                                 vcn_shape_plane_through((float[]){0, 0, -9}, (float[]){0, 0, 1})};
    vcn_scene *scene = scene_of(grounds, COUNT_OF(grounds));
    const uint32_t id = 9;
    vcn_shape crate = vcn_shape_from_box(&(vcn_box){{0, -0.01F, 0}, {1, 0.99F, 1}});
    require_ok(vcn_scene_add(scene, &id, &crate, 1, NULL, NULL));
    for (int frame = 0; frame < 600; frame++) {
        shift_shape(&crate, (vcni_vec){frame % 2 ? 0.007 : 1e-5, 0, 0});
        require_ok(vcn_scene_move(scene, &id, &crate.transform, 1, NULL));
        require_ok(vcn_scene_update(scene, NULL));
        vcn_manifolds all = vcn_scene_manifolds(scene);
        for (size_t i = 0; i < all.count; i++)
            require(all.items[i].normal[1] > 0.9999F);
        require(all.count > 0 && all.items->a == 0 && all.items->point_count == 4);
        for (int k = 0; k < 4; k++)
            require(all.items->points[k].carried[0]++ == (float)frame);

        vcn_contact contacts[16];
        size_t count;
        require_ok(vcn_scene_contacts(scene, &crate, MARGIN, &(vcn_filter){0}, contacts, 16, &count));
        for (size_t i = 0; i < count; i++)
            require(contacts[i].id == id || contacts[i].normal[1] > 0.9999F || contacts[i].depth > 0.5F);
    }
    require(vcn_scene_pair_manifolds(scene, 1, id).count == 1);
    vcn_scene_destroy(scene);
}

TEST(a_ball_in_a_corner_of_planes_and_a_wall_gets_each_normal) {
    const vcn_shape grounds[] = {vcn_shape_plane(NULL), vcn_shape_plane_through(NULL, (float[]){1, 0, 0}),
                                 vcn_shape_from_box(&(vcn_box){{-5, 0, -1}, {5, 5, 0}})};
    vcn_scene *scene = scene_of(grounds, COUNT_OF(grounds));
    vcn_shape ball = vcn_shape_ball((float[]){0.9F, 0.8F, 0.95F}, 1);
    vcn_contact contacts[8];
    size_t count;
    require_ok(vcn_scene_contacts(scene, &ball, 0, NULL, contacts, 8, &count));
    require(count == 3 && contacts[0].normal[1] == 1 && contacts[1].normal[0] == 1 &&
            contacts[2].normal[2] == 1);
    uint32_t ids[3];
    require_ok(vcn_scene_overlap(scene, &grounds[0], NULL, ids, 3, &count));
    require(count == 3);

    // Two planes are a pair with no manifolds.
    require_ok(vcn_scene_add(scene, (uint32_t[]){5}, grounds, 1, NULL, NULL));
    require_ok(vcn_scene_update(scene, NULL));
    require(vcn_scene_pairs(scene).count == 3 && vcn_scene_manifolds(scene).count == 1);
    vcn_scene_destroy(scene);
}

TEST(a_character_walks_up_a_gentle_plane_and_stops_at_a_steep_one) {
    const vcn_shape grounds[] = {vcn_shape_plane(NULL),
                                 vcn_shape_plane_through((float[]){2, 0, 0}, (float[]){-1, 2, 0}),
                                 vcn_shape_plane_through((float[]){6, 2, 0}, (float[]){-4, 1, 0})};
    vcn_scene *scene = scene_of(grounds, COUNT_OF(grounds));
    const vcn_shape bodies[] = {vcn_shape_capsule((float[]){0, 0.9F, 0}, (float[]){0, 0.6F, 0}, 0.3F),
                                vcn_shape_from_box(&(vcn_box){{-0.3F, 0, -0.3F}, {0.3F, 1.8F, 0.3F}})};
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        vcn_character walker = vcn_character_make(&bodies[i], (float[]){0, -0.2F, 0}, NULL);
        for (int step = 0; step < 200; step++)
            require_ok(vcn_character_move(&walker, scene, (float[]){0.05F, -0.01F, 0}, NULL, NULL));
        set_context(CONTEXT_SUBJECT, "body %zu is at %g, %g", i, (double)walker.position[0],
                    (double)walker.position[1]);
        require(walker.report.footing == VCN_FOOTING_GROUND && walker.report.hit_wall);
        require(fabsf(walker.position[0] - 5.75F) < 0.1F && fabsf(walker.position[1] - 2) < 0.1F);
    }
    vcn_scene_destroy(scene);
}

// Rays widen every box by a share of the scene's extent.
TEST(a_plane_does_not_widen_the_boxes_for_rays) {
    vcn_shape grounds[40];
    for (int i = 0; i < 40; i++)
        grounds[i] = vcn_shape_ball((float[]){(float)i, 3, 0}, 1);
    grounds[20] = vcn_shape_plane(NULL);
    vcn_scene *scene = scene_of(grounds, COUNT_OF(grounds));
    require(scene->extent >= 40 && scene->extent < 50);
    vcn_ray grazing = {.origin = {0, 1, 0}, .direction = {1, -1e-15F, 0}, .max_t = INFINITY};
    vcn_surface_hit hit;
    size_t count;
    require_ok(vcn_scene_cast_ray(scene, &grazing, NULL, &hit, 1, &count));
    require(count == 1 && hit.id == 20 && fabsf(hit.distance - 1e15F) < 1e9F && hit.point[1] == 0);
    vcn_scene_destroy(scene);
}

TEST(a_plane_is_culled_only_where_it_cannot_be_seen) {
    vcn_shape grounds[] = {vcn_shape_plane(&(vcn_transform){{{1e-20F}, {0, 1e-20F}, {0, 0, 1e-20F}}}),
                           vcn_shape_plane_through(NULL, (float[]){1, 1, 0})};
    vcn_scene *scene = scene_of(grounds, COUNT_OF(grounds));
    const vcn_box boxes[] = {{{-9e6F, -1, 0}, {-8e6F, 1, 1}}, {{-9, 1, 0}, {-8, 2, 1}}};
    for (size_t i = 0; i < 2; i++) {
        vcn_frustum frustum = {.plane_count = 6, .eye = {0, 0, 0, 1}};
        vcn_planes_from_box(&boxes[i], frustum.planes);
        uint32_t ids[2];
        size_t count;
        require_ok(vcn_scene_cull(scene, &frustum, NULL, ids, 2, &count));
        require(count == 2 - i && ids[count - 1] == 1);
    }
    vcn_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crowd_has_the_pairs_and_depths_that_each_body_has_alone),
        cmocka_unit_test(a_crate_slides_onto_a_flush_tile_with_its_carried_values_and_no_ghost_normal),
        cmocka_unit_test(a_ball_in_a_corner_of_planes_and_a_wall_gets_each_normal),
        cmocka_unit_test(a_character_walks_up_a_gentle_plane_and_stops_at_a_steep_one),
        cmocka_unit_test(a_plane_does_not_widen_the_boxes_for_rays),
        cmocka_unit_test(a_plane_is_culled_only_where_it_cannot_be_seen),
    };
    return RUN_TESTS(tests);
}
