// Runs the fragments of docs/contacts.md.
#include "support/test.h"

static const uint32_t ground = 0, crate = 1;

static float applied;

static void apply_impulse(const vcn_manifold *manifold, uint32_t point, const float impulse[3]) {
    require(manifold->a == ground && manifold->b == crate && point < 4);
    applied += impulse[1];
}

static void solve(vcn_manifolds manifolds) {
    require(manifolds.count == 1);
    for (uint32_t i = 0; i < manifolds.items[0].point_count; i++)
        manifolds.items[0].points[i].carried[1] += 1;
}

static void play_frame(vcn_scene *scene, float x) {
    const uint32_t ids[] = {crate};
    const vcn_transform transforms[] = {vcn_transform_make((float[]){x, 2, 0}, NULL, NULL)};
    const size_t count = 1;
    applied = 0;
#include "contacts/start-the-solver-from-the-last-frame-s-impulses.inc"
}

TEST(impulses_last_while_a_crate_slides_and_while_it_sleeps) {
    const vcn_shape shapes[] = {vcn_shape_box((float[]){9, 1, 9}, NULL),
                                vcn_shape_box((float[]){1, 1, 1}, NULL)};
    vcn_scene *scene;
    require_ok(
        vcn_scene_create(&(vcn_scene_options){.margin = 0.02F, .keeps_manifolds = true}, &scene, NULL));
    require_ok(vcn_scene_add(scene, NULL, shapes, 2, NULL, NULL));
    play_frame(scene, 0);
    require(applied == 0);
    play_frame(scene, 0.1F);
    require(applied == 4);
    play_frame(scene, 0.1F); // A move to where it is already counts too.
    require(applied == 8);

    require_ok(vcn_scene_update(scene, NULL));
    require(vcn_scene_manifolds(scene).count == 0);
#include "contacts/let-bodies-sleep.inc"
    require(load == 12);
    play_frame(scene, 0.2F);
    require(applied == 12);
    vcn_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(impulses_last_while_a_crate_slides_and_while_it_sleeps)};
    return RUN_TESTS(tests);
}
