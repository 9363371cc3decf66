// Runs the fragments of docs/world.md.
#include <math.h>
#include <stdio.h>

#include "support/test.h"

typedef vcn_ball ball;

static bool balls_touch(const ball *a, const ball *b) {
    return hypotf(a->center[0] - b->center[0], a->center[1] - b->center[1]) <= a->radius + b->radius;
}

// Only shape 2 is met, half a unit into its box.
static bool ray_hits_shape(const vcn_ray *ray, uint32_t id, float *distance) {
    *distance += 0.5F / ray->direction[0];
    return id == 2;
}

#include "world/a-narrow-phase-of-your-own.functions.inc"
#include "world/queries.functions.inc"

static vcn_box box_at(float x) {
    return (vcn_box){{x, 0, 0}, {x + 2, 2, 0}};
}

// Body i starts at x = 10 i.
static vcn_world *create_row(uint32_t count, const vcn_world_options *options) {
    vcn_world *world;
    require_ok(vcn_world_create(options, &world, NULL));
    for (uint32_t id = 0; id < count; id++) {
        vcn_box box = box_at(10 * (float)id);
        require_ok(vcn_world_add(world, &id, &box, 1, NULL, NULL));
    }
    require_ok(vcn_world_update(world, NULL));
    return world;
}

TEST(a_frame_gives_the_events_of_all_its_changes) {
    vcn_world *world = create_row(3, NULL);
    require_ok(vcn_world_move(world, NULL, (vcn_box[]){box_at(11)}, 1, NULL));
    require_ok(vcn_world_update(world, NULL));
    const uint32_t dead_ids[] = {0}, new_ids[] = {7};
    const vcn_box new_boxes[] = {box_at(50)};
    const struct {
        uint32_t id;
        vcn_box box;
    } units[] = {{1, box_at(30)}, {2, box_at(51)}};
    const size_t dead_count = 1, new_count = 1, unit_count = 2;
#include "world/a-frame.inc"
    require(ended.count == 1 && ended.items[0].a == 0 && ended.items[0].b == 1);
    require(began.count == 1 && began.items[0].a == 2 && began.items[0].b == 7);
    vcn_world_destroy(world);
}

TEST(a_bullet_meets_neither_bullets_nor_its_shooter) {
    const uint32_t shooter_id = 0;
#include "world/which-bodies-pair.inc"
    const vcn_body_options all[] = {shooter, {.layers = WALLS}, bullet, bullet};
    vcn_world *world = create_row(0, NULL);
    for (uint32_t id = 0; id < COUNT_OF(all); id++)
        require_ok(vcn_world_add(world, &id, &(vcn_box){0}, 1, &all[id], NULL));
    require_ok(vcn_world_update(world, NULL));
    const vcn_pair expected[] = {{0, 1}, {1, 2}, {1, 3}};
    vcn_pairs pairs = vcn_world_pairs(world);
    require(pairs.count == COUNT_OF(expected) && same_bytes(pairs.items, expected, sizeof expected));
    vcn_world_destroy(world);
}

TEST(a_narrow_phase_keeps_the_balls_that_touch) {
    ball balls[] = {{{0, 0, 0}, 1}, {{1.5F, 1.5F, 0}, 1}, {{-2, 0, 0}, 1}};
#include "world/a-narrow-phase-of-your-own.inc"
    vcn_world *world = create_row(0, &options);
    require_ok(vcn_world_add(world, NULL, (vcn_box[]){box_at(-1), box_at(0.5F), box_at(-3)}, 3, NULL, NULL));
    require_ok(vcn_world_update(world, NULL));
    require(vcn_world_pairs(world).count == 1 && vcn_world_pairs(world).items[0].b == 2);
    vcn_world_destroy(world);
}

TEST(a_shot_passes_the_boxes_whose_shapes_it_misses) {
    vcn_world *world = create_row(4, NULL);
#include "world/queries.inc"
    require(count == 1 && first.id == 2 && first.distance == 20.5F);
    vcn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_gives_the_events_of_all_its_changes),
        cmocka_unit_test(a_bullet_meets_neither_bullets_nor_its_shooter),
        cmocka_unit_test(a_narrow_phase_keeps_the_balls_that_touch),
        cmocka_unit_test(a_shot_passes_the_boxes_whose_shapes_it_misses),
    };
    return RUN_TESTS(tests);
}
