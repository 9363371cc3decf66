// The example's cart, as a proof that cylinders roll on a heightfield without bumps that are not there.
#include "support/random.h"
#include "support/test.h"

int cart_main(int argc, char **argv);
#define main cart_main
#include "../../examples/cart.c" // NOLINT(bugprone-suspicious-include): the example itself is tested.
#undef main

#define require_below(value, limit)                                                                          \
    ((value) < (limit) ? (void)0 : fail_test("line %d: %s is %g", __LINE__, #value, (double)(value)))

enum { STEPS_PER_SECOND = 60 };

typedef struct outing {
    vcn_heightfield *ground;
    simulation sim;
    cart driven;
} outing;

static outing begin_outing(vcn_heightfield *ground, float x, float z) {
    outing made = {.ground = ground, .sim = create_simulation()};
    made.sim.friction = 1;
    made.sim.spin_drag = 0.1F;
    add_body(&made.sim, vcn_shape_heightfield(ground, NULL), 0, (vec){0, 0, 0}, UPRIGHT);
    made.driven = add_cart(&made.sim, ground, x, z);
    return made;
}

static void end_outing(outing *done) {
    destroy_simulation(&done->sim);
    vcn_compound_destroy(done->driven.tray);
    vcn_heightfield_destroy(done->ground);
}

static void run(outing *out, int seconds) {
    for (int step = 0; step < seconds * STEPS_PER_SECOND; step++)
        take_step(&out->sim);
}

static vcn_heightfield *create_level(void) {
    vcn_heightfield_data data = {
        .column_count = SIDE, .row_count = SIDE, .cell_size = {CELL_SIZE, CELL_SIZE}};
    vcn_heightfield *level;
    require_ok(vcn_heightfield_create(&data, NULL, &level, NULL));
    return level;
}

static float clearance_of(const outing *out, const body *one) {
    float height;
    require(vcn_heightfield_height_at(out->ground, one->position.x, one->position.z, &height, NULL));
    return one->position.y - height;
}

static void drive_a_lap(uint64_t seed) {
    rng random = {seed};
    float x = (float)random_between(&random, 12, 16), z = (float)random_between(&random, 12, 16);
    outing out = begin_outing(create_hills(), x, z);
    const body *chassis = out.driven.chassis, *barrel = load_barrel(&out.sim, &out.driven);
    for (int step = 0; out.driven.flags_passed < FLAG_COUNT; step++) {
        set_context(CONTEXT_STEP, "step %d", step);
        require_below(step, 42 * STEPS_PER_SECOND);
        drive(&out.driven);
        take_step(&out.sim);
        require(rotated(chassis->rotation, 1, (vec){0, 1, 0}).y > 0.85F);
        vec cargo = rotated(chassis->rotation, -1, plus(barrel->position, -1, chassis->position));
        require(fabsf(cargo.x) < 0.9F && fabsf(cargo.z) < 0.45F && cargo.y > 0.3F && cargo.y < 0.7F);
        for (int i = 0; i < 4 && step > STEPS_PER_SECOND; i++) {
            const wheel *joint = out.driven.wheels[i];
            require_below(WHEEL_RADIUS - clearance_of(&out, joint->bodies.b), 0.02F);
            require_below(clearance_of(&out, joint->bodies.b) - WHEEL_RADIUS, 0.15F);
            for (int k = WHEEL_AHEAD; k < WHEEL_ROLL; k++)
                require_below(fabsf(joint->errors[k]), k < WHEEL_YAW ? 0.01F : 0.05F);
        }
    }
    end_outing(&out);
}

TEST(it_drives_a_lap_over_the_hills_and_keeps_its_wheels_and_its_barrel) {
    run_rounds(4, drive_a_lap);
}

static void set_motors(outing *out, float speed) {
    for (int i = 0; i < 4; i++)
        out->driven.wheels[i]->spin = speed / WHEEL_RADIUS;
}

// In every other round the wheels run along lines of the grid.
static void roll_on_the_level(uint64_t seed) {
    rng random = {seed};
    outing out = begin_outing(create_level(), 5, seed % 2 ? 20.6F : (float)random_between(&random, 20, 21));
    float speed = (float)random_between(&random, 1, 6);
    set_motors(&out, speed);
    run(&out, 4);
    const body *chassis = out.driven.chassis;
    for (int step = 0; step < 4 * STEPS_PER_SECOND; step++) {
        take_step(&out.sim);
        require_below(fabsf(chassis->velocity.x / speed - 1), 0.01F);
        require_below(fabsf(chassis->velocity.z), 0.02F);
        for (int i = 0; i < 4; i++) {
            const body *tire = out.driven.wheels[i]->bodies.b;
            require_below(fabsf(tire->position.y - WHEEL_RADIUS), 0.002F);
            require_below(fabsf(tire->velocity.y), 0.001F);
        }
    }
    end_outing(&out);
}

TEST(on_level_ground_the_wheels_roll_across_the_cells_without_a_bump) {
    run_rounds(8, roll_on_the_level);
}

TEST(it_parks_on_a_slope_and_falls_when_a_hole_opens_beneath_it) {
    outing out = begin_outing(create_hills(), 16, 18);
    run(&out, 4);
    const body *chassis = out.driven.chassis;
    vec parked = chassis->position;
    run(&out, 2);
    vec drift = plus(chassis->position, -1, parked);
    require(rotated(chassis->rotation, 1, (vec){0, 1, 0}).y < 0.98F);
    require_below(sqrtf(dot(drift, drift)), 0.01F);

    bool holes[12 * 12];
    for (size_t i = 0; i < COUNT_OF(holes); i++)
        holes[i] = true;
    vcn_heightfield_region pit = {(size_t)(parked.x / CELL_SIZE) - 6, (size_t)(parked.z / CELL_SIZE) - 6, 12,
                                  12};
    require_ok(vcn_heightfield_set_holes(out.ground, &pit, holes, 0, NULL));
    require_ok(vcn_scene_refresh_heightfield(out.sim.scene, 0, &pit, NULL));
    run(&out, 1);
    require_below(fabsf(parked.y - chassis->position.y - GRAVITY / 2), 0.1F);
    end_outing(&out);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_drives_a_lap_over_the_hills_and_keeps_its_wheels_and_its_barrel),
        cmocka_unit_test(on_level_ground_the_wheels_roll_across_the_cells_without_a_bump),
        cmocka_unit_test(it_parks_on_a_slope_and_falls_when_a_hole_opens_beneath_it),
    };
    return RUN_TESTS(tests);
}
