// Drops mixed shapes into a bowl, with the small rigid-body solver in solver/.
//
//     rigid_bodies [BODIES [STEPS]]
#include "solver/solver.h"

#include <stdio.h>
#include <stdlib.h>

// Bumpy, 24 m wide, with a rim that rises from 6 m out.
static vcn_mesh *create_bowl(void) {
    enum { CELLS = 32, ROW = CELLS + 1 };
    static vec corners[ROW * ROW];
    static uint32_t indices[CELLS * CELLS * 6];
    uint32_t *next = indices;
    for (uint32_t i = 0; i < ROW * ROW; i++) {
        uint32_t column = i % ROW, row = i / ROW;
        float x = 24.0F / CELLS * (float)column - 12, z = 24.0F / CELLS * (float)row - 12;
        float rim = fmaxf(0, fmaxf(fabsf(x), fabsf(z)) - 6);
        corners[i] = (vec){x, rim + 0.15F * sinf(1.3F * x) * cosf(1.1F * z), z};
        const uint32_t cell[6] = {i, i + ROW, i + 1, i + 1, i + ROW, i + ROW + 1};
        for (int k = 0; k < 6 && column < CELLS && row < CELLS; k++)
            *next++ = cell[k];
    }
    vcn_mesh_data data = {.positions = &corners[0].x,
                          .vertex_count = sizeof corners / sizeof corners[0],
                          .indices = indices,
                          .triangle_count = (size_t)(next - indices) / 3};
    vcn_mesh *bowl;
    check(vcn_mesh_create(&data, NULL, &bowl, NULL));
    return bowl;
}

// 20 corners on a spiral around a ball.
static vcn_hull *create_rock(void) {
    vec corners[20];
    for (int i = 0; i < 20; i++) {
        float y = 0.1F * (float)i - 0.95F, out = sqrtf(1 - y * y), angle = 2.4F * (float)i;
        corners[i] = scaled(0.33F, (vec){out * cosf(angle), y, out * sinf(angle)});
    }
    vcn_hull *rock;
    check(vcn_hull_create(&corners[0].x, 0, 20, NULL, &rock, NULL));
    return rock;
}

// In layers of 17 by 17, from `height` up, each turned its own way.
static void drop_shapes(simulation *sim, const vcn_hull *rock, int count, float height) {
    const float origin[3] = {0, 0, 0};
    const vcn_shape shapes[] = {
        vcn_shape_ball(origin, 0.25F), vcn_shape_capsule(origin, (float[]){0, 0.15F, 0}, 0.18F),
        vcn_shape_box((float[]){0.22F, 0.16F, 0.19F}, NULL), vcn_shape_hull(rock, NULL)};
    for (int i = 0; i < count; i++) {
        int column = i % 17 - 8, row = i / 17 % 17 - 8, layer = i / 17 / 17;
        vec position = plus((vec){0, height, 0}, 0.7F, (vec){(float)column, (float)layer, (float)row});
        float angle = (float)i, sine = sinf(0.7F * angle);
        float rotation[4] = {sine * cosf(angle), 0, sine * sinf(angle), cosf(0.7F * angle)};
        add_body(sim, shapes[i % 4], 1, position, rotation);
    }
}

int main(int argc, char **argv) {
    long count = argc > 1 ? strtol(argv[1], NULL, 10) : 1000;
    long steps = argc > 2 ? strtol(argv[2], NULL, 10) : 300;
    if (argc > 3 || count < 1 || count > 2000 || steps < 1) {
        fputs("usage: rigid_bodies [BODIES [STEPS]], with 1 to 2000 bodies and at least one step\n", stderr);
        return EXIT_FAILURE;
    }
    vcn_mesh *bowl = create_bowl();
    vcn_hull *rock = create_rock();
    simulation sim = create_simulation();
    add_body(&sim, vcn_shape_mesh(bowl, NULL), 0, (vec){0, 0, 0}, UPRIGHT);
    drop_shapes(&sim, rock, (int)count, 0.6F);
    for (long step = 1; step <= steps; step++) {
        take_step(&sim);
        int resting_count = 0;
        for (uint32_t i = 1; i < sim.body_count; i++)
            resting_count += dot(sim.bodies[i].velocity, sim.bodies[i].velocity) < 0.01F * 0.01F;
        if (step % 30 == 0)
            printf("step %ld: %zu contact points, %d bodies at rest\n", step, sim.contact_count,
                   resting_count);
    }
    destroy_simulation(&sim);
    vcn_hull_destroy(rock);
    vcn_mesh_destroy(bowl);
    return EXIT_SUCCESS;
}
