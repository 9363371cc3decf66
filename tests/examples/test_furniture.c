// Compounds under the example's solver, as a proof that their manifolds are steady enough to stand on.
#include <stdlib.h>

#include "../../examples/solver/solver.h"
#include "support/collision/compound_sample.h"

enum { STEPS_PER_SECOND = 60, LEVELS = 5 };

static float length_of(vec a) {
    return sqrtf(dot(a, a));
}

static float draw(rng *random, float reach) {
    return (float)random_between(random, -reach, reach);
}

// Each of these is 1 m tall, around its origin.

static vcn_compound *create_table(void) {
    vcn_shape children[5] = {box_at(0, 0.45F, 0, 0.9F, 0.05F, 0.9F)};
    for (int i = 0; i < 4; i++)
        children[1 + i] = box_at(i & 1 ? 0.5F : -0.5F, -0.05F, i & 2 ? 0.5F : -0.5F, 0.06F, 0.45F, 0.06F);
    return create_compound(children, 5);
}

static vcn_compound *create_corner(void) {
    return create_compound(
        (vcn_shape[]){box_at(0.25F, 0, -0.2F, 1, 0.5F, 0.45F), box_at(-0.3F, 0, 0.75F, 0.45F, 0.5F, 0.5F)},
        2);
}

// Seven planks across seven others, so that two of these touch in more places than a pair has manifolds.
static vcn_compound *create_pallet(void) {
    vcn_shape planks[14];
    for (int i = 0; i < 7; i++) {
        planks[i] = box_at(0.3F * (float)(i - 3), 0.25F, 0, 0.08F, 0.25F, 1);
        planks[7 + i] = box_at(0, -0.25F, 0.3F * (float)(i - 3), 1, 0.25F, 0.08F);
    }
    return create_compound(planks, 14);
}

// Nine blocks that abut.
static vcn_compound *create_block(void) {
    vcn_shape blocks[9];
    for (int i = 0; i < 9; i++) {
        int column = i % 3 - 1, row = i / 3 - 1;
        blocks[i] = box_at(0.5F * (float)column, 0, 0.5F * (float)row, 0.25F, 0.5F, 0.25F);
    }
    return create_compound(blocks, 9);
}

static void require_stack_rests(vcn_shape ground, const vcn_compound *compound, rng *random) {
    simulation sim = create_simulation();
    add_body(&sim, ground, 0, (vec){0, 0, 0}, UPRIGHT);
    vec starts[LEVELS];
    for (int level = 0; level < LEVELS; level++) {
        starts[level].x = draw(random, 0.05F);
        starts[level].y = 0.51F + 1.01F * (float)level;
        starts[level].z = draw(random, 0.05F);
        float half_turn = draw(random, random_one_in(random, 2) ? 0.01F : 0.2F);
        add_body(&sim, vcn_shape_compound(compound, NULL), 1, starts[level],
                 (float[]){0, sinf(half_turn), 0, cosf(half_turn)});
    }
    for (int step = 0; step < 5 * STEPS_PER_SECOND; step++) {
        take_step(&sim);
        for (int level = 0; step >= 4 * STEPS_PER_SECOND && level < LEVELS; level++) {
            const body *one = &sim.bodies[1 + level];
            vec home = {starts[level].x, 0.5F + (float)level, starts[level].z};
            float speed = length_of(one->velocity) + length_of(one->spin);
            float drift = length_of(plus(one->position, -1, home));
            if (speed > 0.002F || drift > 0.01F)
                fail_test("In step %d, level %d has a speed of %g and is %g off.", step, level, speed, drift);
        }
    }
    destroy_simulation(&sim);
}

static vcn_compound *create_floor(void) {
    vcn_shape *tiles = make_tiles(30, 0.7F);
    vcn_compound *floor = create_compound(tiles, 900);
    free(tiles);
    return floor;
}

static void stack_furniture(uint64_t seed) {
    rng random = {seed};
    vcn_compound *floor = create_floor();
    vcn_compound *(*const makers[])(void) = {create_table, create_corner, create_pallet, create_block};
    for (size_t kind = 0; kind < COUNT_OF(makers); kind++) {
        set_context(CONTEXT_SUBJECT, "furniture of kind %zu", kind);
        vcn_compound *compound = makers[kind]();
        require_stack_rests(seed % 2 ? vcn_shape_plane(NULL) : vcn_shape_compound(floor, NULL), compound,
                            &random);
        vcn_compound_destroy(compound);
    }
    vcn_compound_destroy(floor);
}

TEST(stacks_of_compounds_come_to_rest) {
    run_rounds(4, stack_furniture);
}

TEST(nothing_catches_on_the_seams_of_a_floor) {
    vcn_compound *floor = create_floor(), *table = create_table(), *block = create_block();
    const vcn_shape sliders[] = {vcn_shape_compound(table, NULL), vcn_shape_compound(block, NULL),
                                 box_at(0, 0, 0, 0.5F, 0.5F, 0.5F), vcn_shape_ball(NULL, 0.5F)};
    for (size_t kind = 0; kind < COUNT_OF(sliders); kind++) {
        simulation sim = create_simulation();
        sim.friction = 0;
        add_body(&sim, vcn_shape_compound(floor, NULL), 0, (vec){0, 0, 0}, UPRIGHT);
        body *slider = add_body(&sim, sliders[kind], 1, (vec){-8, 0.5F, -3}, UPRIGHT);
        const vec velocity = slider->velocity = (vec){3, 0, 1.1F};
        for (int step = 0; step < 5 * STEPS_PER_SECOND; step++) {
            take_step(&sim);
            float change = length_of(plus(slider->velocity, -1, velocity));
            if (step > 5 && change > 0.01F)
                fail_test("In step %d, the velocity of slider %zu is off by %g.", step, kind, change);
        }
        destroy_simulation(&sim);
    }
    vcn_compound_destroy(floor);
    vcn_compound_destroy(table);
    vcn_compound_destroy(block);
}

// A car in 2D: a body and two wheels, on a chain that is the child of a compound.
TEST(a_flat_compound_rests_on_a_chain) {
    vcn_chain *chain;
    require_ok(vcn_chain_create((float[]){9, 0, 0.9F, 0, -1, 0, -9, 0}, 0, 4, NULL, &chain, NULL));
    vcn_transform rear = vcn_transform_2d(-1, -0.25F, 1, 0), front = vcn_transform_2d(1, -0.25F, 1, 0);
    vcn_transform aside = vcn_transform_2d(20, 0, 1, 0);
    vcn_compound *road =
        create_compound((vcn_shape[]){vcn_shape_circle(1, &aside), vcn_shape_chain(chain, NULL)}, 2);
    vcn_compound *car =
        create_compound((vcn_shape[]){vcn_shape_rectangle(1.5F, 0.25F, NULL), vcn_shape_circle(0.25F, &rear),
                                      vcn_shape_circle(0.25F, &front)},
                        3);
    simulation sim = create_simulation();
    add_body(&sim, vcn_shape_compound(road, NULL), 0, (vec){0, 0, 0}, UPRIGHT);
    const body *lower = add_body(&sim, vcn_shape_compound(car, NULL), 1, (vec){0, 0.6F, 0}, UPRIGHT);
    const body *upper = add_body(&sim, vcn_shape_compound(car, NULL), 1, (vec){0.2F, 1.5F, 0}, UPRIGHT);
    for (int step = 0; step < 2 * STEPS_PER_SECOND; step++)
        take_step(&sim);
    require(fabsf(lower->position.y - 0.5F) < 0.005F && fabsf(upper->position.y - 1.25F) < 0.005F);
    require(lower->position.z == 0 && upper->position.z == 0);
    vcn_manifolds found = vcn_scene_pair_manifolds(sim.scene, 0, 1);
    require(found.count == 2 && found.items[1].children[0] == 1 && found.items[1].children[1] == 2 &&
            found.items[1].triangles[0] == 0);
    destroy_simulation(&sim);
    vcn_compound_destroy(car);
    vcn_compound_destroy(road);
    vcn_chain_destroy(chain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stacks_of_compounds_come_to_rest),
        cmocka_unit_test(nothing_catches_on_the_seams_of_a_floor),
        cmocka_unit_test(a_flat_compound_rests_on_a_chain),
    };
    return RUN_TESTS(tests);
}
