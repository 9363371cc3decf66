// Makes systems of particles that are hard in different ways, and gives them to a list.
#include "support/particles/system.h"

#include <math.h>
#include <string.h>

typedef enum layout { EVEN, GRID, ON_FACES, DROPLETS, PILES, THINNING, LAYOUT_COUNT } layout;

static void choose_cell(particle_system *system, rng *random, bool is_whole) {
    int dimensions = system->options.dimensions == 2 ? 2 : 3;
    bool is_tilted = random_one_in(random, 2);
    bool is_open = random_one_in(random, 6);
    for (int i = 0; i < 3; i++) {
        system->base[i][i] = is_whole ? 8 : random_between(random, 5, 11);
        system->base[i][i] *= random_one_in(random, 8) ? -1 : 1;
        system->tilts[i][i] = 1;
        system->cell.is_periodic[i] = i < dimensions && !is_open && !random_one_in(random, 5);
        system->cell.origin[i] =
            i < dimensions && random_one_in(random, 2) ? random_between(random, -20, 20) : 0;
        for (int c = 0; c < dimensions && i < dimensions && is_tilted; c++)
            if (c < i || (c > i && !is_whole))
                system->base[i][c] =
                    is_whole ? (double)random_below(random, 5) : random_between(random, -2, 2);
    }
    for (size_t steps = random_one_in(random, 3) ? 4 : 0; steps > 0; steps--) {
        size_t to = random_below(random, 3);
        size_t from = (to + 1 + random_below(random, 2)) % 3;
        int times = (int)random_below(random, 25) - 12;
        for (int c = 0; c < 3 && system->cell.is_periodic[to] && system->cell.is_periodic[from]; c++)
            system->tilts[to][c] += times * system->tilts[from][c];
    }
}

// One coordinate of particle `index`, as a part of the cell.
static double place(rng *random, layout kind, size_t index, uint64_t salt) {
    double anywhere = random_between(random, 0, 1);
    double of_group = (double)(scramble(salt, index % 3) % 4) / 4;
    switch (kind) {
    case GRID:
        return floor(anywhere * 8) / 8;
    case ON_FACES:
        return random_one_in(random, 2) ? (double)random_below(random, 2) : anywhere;
    case DROPLETS:
        return of_group + (anywhere - 0.5) / 8;
    case PILES:
        return index % 2 ? of_group : anywhere;
    case THINNING:
        return ldexp(anywhere, -(int)(index % 24));
    default:
        return anywhere;
    }
}

static void scale_system(particle_system *system, double cell_scale, double scale) {
    system->options.cutoff *= scale;
    for (int i = 0; i < 3; i++) {
        system->cell.origin[i] *= scale;
        for (int c = 0; c < 3; c++)
            system->base[i][c] *= cell_scale * scale;
    }
    for (size_t i = 0; i < system->counts[0] + system->counts[1]; i++) {
        system->particles[i].radius *= scale;
        for (int c = 0; c < 3; c++)
            system->particles[i].position[c] *= scale;
    }
}

static void scatter(particle_system *system, rng *random, layout kind, double vastness) {
    uint64_t salt = random_bits(random);
    double cells_away = random_one_in(random, 3) && vastness == 1 ? 40 : 0;
    double size_ratio = random_one_in(random, 2) ? 100 : 3;
    double largest = random_between(random, 0.2, 3);
    for (size_t i = 0; i < system->counts[0] + system->counts[1]; i++) {
        particle *item = &system->particles[i];
        for (int axis = 0; axis < (system->options.dimensions == 2 ? 2 : 3); axis++) {
            double part = place(random, kind, i, salt + (uint64_t)axis);
            if (system->cell.is_periodic[axis])
                part += round(random_between(random, -cells_away, cells_away));
            if (vastness > 1)
                part += vastness * (double)(scramble(salt, i % 2 + 2 * (size_t)axis) % 3) / 2;
            for (int c = 0; c < 3; c++)
                item->position[c] += part * system->base[axis][c];
        }
        double share = random_between(random, 0, 1);
        item->radius = kind == GRID ? floor(share * 3) / 2 : largest / (1 + (size_ratio - 1) * sqrt(share));
    }
}

particle_system random_particle_system(rng *random, size_t most_particles) {
    particle_system system = {.options.dimensions = random_one_in(random, 4) ? 2 : 3};
    system.options.is_full = random_one_in(random, 3);
    system.options.is_unsorted = random_one_in(random, 3);
    system.is_between = random_one_in(random, 4);
    system.is_float = random_one_in(random, 4);
    bool is_small = random_one_in(random, 4);
    for (int side = 0; side < 1 + system.is_between; side++) {
        system.counts[side] = random_below(random, is_small ? 24 : most_particles + 1);
        system.has_radii[side] = random_one_in(random, 2);
    }
    system.particles = allocate_array(system.counts[0] + system.counts[1] + 1, sizeof(particle));
    layout kind = (layout)random_below(random, LAYOUT_COUNT);
    system.options.cutoff = random_between(random, 0, is_small ? 22 : 2.5);
    if (kind == GRID || random_one_in(random, 8))
        system.options.cutoff = sqrt(floor(system.options.cutoff * system.options.cutoff));
    choose_cell(&system, random, kind == GRID);
    double vastness = random_one_in(random, 5) ? ldexp(1, 4 + (int)random_below(random, 26)) : 1;
    scatter(&system, random, kind, vastness);
    int most_bits = system.is_float ? 60 : 250;
    int bits = random_one_in(random, 3) ? (int)random_below(random, 2 * (size_t)most_bits) - most_bits : 0;
    scale_system(&system, vastness, ldexp(1, bits));
    settle_particle_system(&system);
    return system;
}

particle_system even_particle_system(rng *random, size_t count, double cutoff) {
    particle_system system = {.options.cutoff = cutoff, .counts = {count}};
    system.particles = allocate_array(count + 1, sizeof(particle));
    for (int c = 0; c < 3; c++) {
        system.base[c][c] = cbrt((double)count);
        system.tilts[c][c] = 1;
        system.cell.is_periodic[c] = true;
        for (size_t i = 0; i < count; i++)
            system.particles[i].position[c] = random_between(random, 0, system.base[c][c]);
    }
    settle_particle_system(&system);
    return system;
}

void settle_particle_system(particle_system *system) {
    memset(system->cell.vectors, 0, sizeof system->cell.vectors);
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3 && system->cell.is_periodic[i]; j++)
            for (int c = 0; c < 3; c++)
                system->cell.vectors[i][c] += system->tilts[i][j] * system->base[j][c];
    for (size_t i = 0; i < system->counts[0] + system->counts[1] && system->is_float; i++) {
        particle *item = &system->particles[i];
        item->radius = item->float_radius = (float)item->radius;
        for (int c = 0; c < 3; c++)
            item->position[c] = item->float_position[c] = (float)item->position[c];
    }
}

vcn_status update_from_system(vcn_neighbor_list *list, const particle_system *system, vcn_error *error) {
    vcn_particles sets[2];
    for (int side = 0; side < 2; side++) {
        const particle *first = system->particles + (side ? system->counts[0] : 0);
        sets[side] = (vcn_particles){
            .count = system->counts[side], .stride = sizeof *first, .radius_stride = sizeof *first};
        if (system->is_float) {
            sets[side].float_positions = first->float_position;
            sets[side].float_radii = system->has_radii[side] ? &first->float_radius : NULL;
        } else {
            sets[side].positions = first->position;
            sets[side].radii = system->has_radii[side] ? &first->radius : NULL;
        }
    }
    const bool *is_periodic = system->cell.is_periodic;
    const vcn_cell *cell = is_periodic[0] || is_periodic[1] || is_periodic[2] ? &system->cell : NULL;
    return system->is_between ? vcn_neighbor_list_update_between(list, &sets[0], &sets[1], cell, error)
                              : vcn_neighbor_list_update(list, &sets[0], cell, error);
}
