// A four-wheeled cart drives round a course on hilly terrain with a barrel in its tray, on the solver in
// solver/. The ground is a heightfield, the chassis a compound of boxes, and the wheels are cylinders.
//
//     cart [SECONDS]
#include "solver/solver.h"

#include <stdio.h>
#include <stdlib.h>

#define CELL_SIZE 0.5F
#define WHEEL_RADIUS 0.35F
#define SPEED 4.0F        // Metres a second.
#define MAX_STEERING 0.5F // In radians.

enum { SIDE = 129, FLAG_COUNT = 4 };

// Where the course turns. The terrain reaches from 0 to 64 m along x and z.
static const vec FLAGS[FLAG_COUNT] = {{50, 0, 14}, {50, 0, 50}, {14, 0, 50}, {14, 0, 14}};

// It faces along its own x.
typedef struct cart {
    vcn_compound *tray;
    body *chassis;
    wheel *wheels[4]; // The front ones first.
    float steering;
    int flags_passed;
} cart;

// Hills with slopes of up to about 20 degrees, and bumps of a few centimetres.
static vcn_heightfield *create_hills(void) {
    static float heights[SIDE][SIDE];
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            float x = CELL_SIZE * (float)column, z = CELL_SIZE * (float)row;
            heights[row][column] =
                1.5F * sinf(0.2F * x) * cosf(0.17F * z) + 0.03F * sinf(2.3F * x) * sinf(1.9F * z);
        }
    }
    vcn_heightfield_data data = {.column_count = SIDE,
                                 .row_count = SIDE,
                                 .cell_size = {CELL_SIZE, CELL_SIZE},
                                 .heights = (const float *)heights};
    vcn_heightfield *hills;
    check(vcn_heightfield_create(&data, NULL, &hills, NULL));
    return hills;
}

// A floor and four walls. The floor is heavy, so the origin, which is the centre of mass, lies in it.
static vcn_compound *create_tray(void) {
    const vcn_box boards[] = {{{-1, -0.1F, -0.55F}, {1, 0.1F, 0.55F}},
                              {{-1, 0.1F, -0.55F}, {-0.9F, 0.5F, 0.55F}},
                              {{0.9F, 0.1F, -0.55F}, {1, 0.5F, 0.55F}},
                              {{-0.9F, 0.1F, -0.55F}, {0.9F, 0.5F, -0.45F}},
                              {{-0.9F, 0.1F, 0.45F}, {0.9F, 0.5F, 0.55F}}};
    vcn_shape shapes[5];
    for (int i = 0; i < 5; i++)
        shapes[i] = vcn_shape_from_box(&boards[i]);
    vcn_compound *tray;
    check(vcn_compound_create(shapes, 5, NULL, &tray, NULL));
    return tray;
}

// It drops onto the ground from a little above.
static cart add_cart(simulation *sim, const vcn_heightfield *ground, float x, float z) {
    vec center = {x, 0, z};
    check(vcn_heightfield_height_at(ground, x, z, &center.y, NULL) ? VCN_OK : VCN_ERROR_ARGUMENT);
    center.y += 1;
    cart made = {.tray = create_tray()};
    made.chassis = add_body(sim, vcn_shape_compound(made.tray, NULL), 120, center, UPRIGHT);
    // A cylinder's axis is its y. This turn lays that along -z, so a positive spin rolls it ahead.
    const float on_its_side[4] = {-sqrtf(0.5F), 0, 0, sqrtf(0.5F)};
    for (int i = 0; i < 4; i++) {
        vec mount = {i < 2 ? 0.8F : -0.8F, -0.25F, i % 2 ? 0.7F : -0.7F};
        body *tire = add_body(sim, vcn_shape_cylinder(0.1F, WHEEL_RADIUS, NULL), 12, plus(center, 1, mount),
                              on_its_side);
        made.wheels[i] = add_wheel(sim, made.chassis, tire, 25);
        made.wheels[i]->torque = 80;
    }
    return made;
}

// Steers for the next flag, and turns the wheel no faster than a driver would.
static void drive(cart *driven) {
    const body *chassis = driven->chassis;
    vec way = plus(FLAGS[driven->flags_passed % FLAG_COUNT], -1, chassis->position);
    way.y = 0;
    driven->flags_passed += dot(way, way) < 3 * 3;
    way = rotated(chassis->rotation, -1, way);
    float wanted = fmaxf(-MAX_STEERING, fminf(atan2f(way.z, way.x), MAX_STEERING));
    driven->steering += fmaxf(-STEP_TIME, fminf(wanted - driven->steering, STEP_TIME));
    for (int i = 0; i < 4; i++) {
        float angle = i < 2 ? driven->steering : 0;
        driven->wheels[i]->axle = (vec){sinf(angle), 0, -cosf(angle)};
        driven->wheels[i]->spin = SPEED / WHEEL_RADIUS;
    }
}

static body *load_barrel(simulation *sim, const cart *loaded) {
    vec above = plus(loaded->chassis->position, 1, (vec){0, 0.36F, 0});
    return add_body(sim, vcn_shape_cylinder(0.25F, 0.25F, NULL), 15, above, UPRIGHT);
}

int main(int argc, char **argv) {
    long seconds = argc > 1 ? strtol(argv[1], NULL, 10) : 40;
    if (argc > 2 || seconds < 1 || seconds > 86400) {
        fputs("usage: cart [SECONDS], with 1 to 86400 seconds\n", stderr);
        return EXIT_FAILURE;
    }
    vcn_heightfield *hills = create_hills();
    simulation sim = create_simulation();
    sim.friction = 1;
    sim.spin_drag = 0.1F;
    add_body(&sim, vcn_shape_heightfield(hills, NULL), 0, (vec){0, 0, 0}, UPRIGHT);
    cart driven = add_cart(&sim, hills, 14, 14);
    load_barrel(&sim, &driven);
    for (long step = 1; step <= 60 * seconds; step++) {
        drive(&driven);
        take_step(&sim);
        vec at = driven.chassis->position, velocity = driven.chassis->velocity;
        if (step % 120 == 0)
            printf("%ld s: at %.1f %.1f %.1f, %.1f m/s, %d flags passed\n", step / 60, at.x, at.y, at.z,
                   sqrtf(dot(velocity, velocity)), driven.flags_passed);
    }
    destroy_simulation(&sim);
    vcn_compound_destroy(driven.tray);
    vcn_heightfield_destroy(hills);
    return EXIT_SUCCESS;
}
