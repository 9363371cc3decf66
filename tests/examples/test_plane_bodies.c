// The example solver, on a plane: shapes of every convex kind must come to rest, and round ones roll
// straight.
#include "../../examples/solver/solver.h"
#include "support/random.h"
#include "support/test.h"

static simulation on_a_plane(void) {
    simulation sim = create_simulation();
    add_body(&sim, vcn_shape_plane(NULL), 0, (vec){0, 0, 0}, UPRIGHT);
    return sim;
}

static float length_of(vec a) {
    return sqrtf(dot(a, a));
}

TEST(dropped_shapes_come_to_rest_on_the_surface) {
    rng random = {1};
    float points[60][3];
    for (size_t i = 0; i < 3 * COUNT_OF(points); i++)
        points[i / 3][i % 3] = (float)random_between(&random, -0.5, 0.5);
    vcn_hull *rock;
    require_ok(vcn_hull_create(points[0], 0, COUNT_OF(points), NULL, &rock, NULL));
    const vcn_shape shapes[] = {vcn_shape_box((float[]){0.5F, 0.01F, 0.3F}, NULL),
                                vcn_shape_cylinder(0.5F, 0.4F, NULL), vcn_shape_cylinder(0.02F, 0.5F, NULL),
                                vcn_shape_cone(0.3F, 0.6F, NULL), vcn_shape_hull(rock, NULL)};
    simulation sim = on_a_plane();
    for (size_t i = 0; i < 6 * COUNT_OF(shapes); i++) {
        float tilt = 0.05F * (float)(i - i % COUNT_OF(shapes)) / 5;
        const float rotation[4] = {0.6F * tilt, 0, 0.8F * tilt, sqrtf(1 - tilt * tilt)};
        add_body(&sim, shapes[i % COUNT_OF(shapes)], 1, (vec){8 * (float)i, 0.9F, 0}, rotation);
    }
    for (int step = 0; step < 900; step++)
        take_step(&sim);
    for (uint32_t id = 1; id < sim.body_count; id++) {
        const body *dropped = &sim.bodies[id];
        set_context(CONTEXT_SUBJECT, "body %u spins at %g", id, (double)length_of(dropped->spin));
        require(length_of(dropped->velocity) < 2e-3F && length_of(dropped->spin) < 5e-3F);
        vcn_manifolds held = vcn_scene_pair_manifolds(sim.scene, 0, id);
        require(held.count == 1);
        for (uint32_t k = 0; k < held.items->point_count; k++)
            require(held.items->points[k].depth < 2e-3F);
    }
    destroy_simulation(&sim);
    vcn_hull_destroy(rock);
}

TEST(a_cylinder_rolls_level_and_straight) {
    simulation sim = on_a_plane();
    sim.spin_drag = 0;
    const float lying[4] = {sqrtf(0.5F), 0, 0, sqrtf(0.5F)};
    body *roller = add_body(&sim, vcn_shape_cylinder(0.3F, 0.5F, NULL), 1, (vec){0, 0.5F, 0}, lying);
    roller->velocity.x = 2;
    roller->spin.z = -4;
    for (int step = 0; step < 600; step++) {
        take_step(&sim);
        require(fabsf(roller->position.y - 0.5F) < 2e-3F && fabsf(roller->position.z) < 0.01F);
    }
    require(roller->position.x > 19);
    destroy_simulation(&sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dropped_shapes_come_to_rest_on_the_surface),
        cmocka_unit_test(a_cylinder_rolls_level_and_straight),
    };
    return RUN_TESTS(tests);
}
