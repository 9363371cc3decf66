// The seeded run of the neighbour list.
#include <stdlib.h>

#include "run.h"

enum { PARTICLES = 3000, STEPS = 4 };

static void hash_list(run *pass, const vcn_neighbor_list *list) {
    vcn_neighbor_rows rows = vcn_neighbor_list_rows(list);
    require(rows.pair_count > 0);
    int32_t *shifts = allocate_array(3 * rows.pair_count, sizeof *shifts);
    double *distances = allocate_array(rows.pair_count, sizeof *distances);
    require_ok(vcn_neighbor_list_read(list, 0, rows.row_count, shifts, NULL, distances, rows.pair_count));
    for (size_t row = 0; row <= rows.row_count; row++)
        hash_number(pass, rows.offsets[row]);
    hash_bytes(pass, rows.neighbors, rows.pair_count * sizeof *rows.neighbors);
    hash_bytes(pass, shifts, 3 * rows.pair_count * sizeof *shifts);
    hash_bytes(pass, distances, rows.pair_count * sizeof *distances);
    hash_bytes(pass, vcn_neighbor_list_order(list), rows.row_count * sizeof(uint32_t));
    hash_number(pass, vcn_neighbor_list_was_rebuilt(list));
    hash_number(pass, vcn_neighbor_list_began(list).count);
    hash_number(pass, vcn_neighbor_list_ended(list).count);
    free(shifts);
    free(distances);
}

static void play_list(run *pass, vcn_neighbor_list_options options, double thickness, bool has_radii) {
    float(*balls)[4] = allocate_array(PARTICLES, sizeof *balls);
    for (size_t i = 0; i < PARTICLES; i++) {
        draw_floats(pass, balls[i], 3, -20, 20, i % 4 == 0);
        draw_floats(pass, balls[i] + 3, 1, 0, i % 100 ? 0.5 : 5, false);
    }
    vcn_particles particles = {PARTICLES, .float_positions = *balls, .stride = sizeof *balls,
                               .float_radii = has_radii ? *balls + 3 : NULL, .radius_stride = sizeof *balls};
    vcn_cell cell = {{{40, 0, 0}, {-55, 30, 0}, {1, 2, thickness}}, .is_periodic = {true, true, true}};
    options.simd = pass->simd;
    options.tasks = pass->tasks;
    vcn_neighbor_list *list = NULL;
    require_ok(vcn_neighbor_list_create(&options, &list, NULL));
    for (int step = 0; step < STEPS; step++) {
        require_ok(vcn_neighbor_list_update(list, &particles, &cell, NULL));
        hash_list(pass, list);
        for (size_t i = 0; i < PARTICLES; i++)
            balls[i][i % 3] += (float)random_below(&pass->random, 3) / 16;
    }
    vcn_neighbor_list_destroy(list);
    free(balls);
}

void run_particles(run *pass) {
    play_list(pass, (vcn_neighbor_list_options){.cutoff = 3, .skin = 0.3, .has_events = true}, 40, false);
    play_list(pass, (vcn_neighbor_list_options){.cutoff = 1, .skin = 0.3, .is_unsorted = true}, 40, true);
    play_list(pass, (vcn_neighbor_list_options){.cutoff = 1, .is_full = true}, 1.5, false);
}
