// Molecular dynamics of a Lennard-Jones liquid: a crystal melts in a periodic box, at constant energy.
//
// Usage: lennard_jones [CELLS [STEPS]]. The crystal has 4 * CELLS^3 atoms. Units are the potential's own.
#include <vicinal/particles.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const double DENSITY = 0.8442, TEMPERATURE = 1.44, CUTOFF = 2.5, SKIN = 0.3, TIME_STEP = 0.005;

enum { MAX_CELLS = 200, MAX_NEIGHBORS = 256, STEPS_PER_REPORT = 50 };

typedef struct atom {
    double position[3], velocity[3], force[3];
} atom;

typedef struct liquid {
    atom *atoms;
    size_t count;
    vcn_cell cell;
    vcn_neighbor_list *list;
    double potential_energy;
    int rebuild_count;
} liquid;

static void give_up(const char *message) {
    fprintf(stderr, "%s\n", message);
    exit(EXIT_FAILURE);
}

// Adds the forces between a and the atoms of its row. The list has each pair once, so both get their share.
static void add_row_forces(liquid *self, const vcn_neighbor_rows *rows, size_t a) {
    double vectors[MAX_NEIGHBORS][3];
    if (vcn_neighbor_list_read(self->list, a, 1, NULL, *vectors, NULL, MAX_NEIGHBORS) != VCN_OK)
        give_up("An atom has too many neighbours.");
    // The potential is shifted to 0 at the cutoff, so that a pair which leaves takes no energy along.
    double sixth_at_cutoff = 1 / (CUTOFF * CUTOFF * CUTOFF * CUTOFF * CUTOFF * CUTOFF);
    double energy_at_cutoff = 4 * sixth_at_cutoff * (sixth_at_cutoff - 1);
    for (size_t i = rows->offsets[a]; i < rows->offsets[a + 1]; i++) {
        const double *to_b = vectors[i - rows->offsets[a]];
        double squared = to_b[0] * to_b[0] + to_b[1] * to_b[1] + to_b[2] * to_b[2];
        if (squared > CUTOFF * CUTOFF) // It is in the skin.
            continue;
        double inverse = 1 / squared, sixth = inverse * inverse * inverse;
        double push = 24 * sixth * (2 * sixth - 1) * inverse;
        self->potential_energy += 4 * sixth * (sixth - 1) - energy_at_cutoff;
        for (int axis = 0; axis < 3; axis++) {
            self->atoms[a].force[axis] -= push * to_b[axis];
            self->atoms[rows->neighbors[i]].force[axis] += push * to_b[axis];
        }
    }
}

// The atoms are never wrapped back into the box; the list finds their nearest images wherever they are.
static void compute_forces(liquid *self) {
    vcn_particles particles = {
        .count = self->count, .positions = self->atoms->position, .stride = sizeof(atom)};
    vcn_error error;
    if (vcn_neighbor_list_update(self->list, &particles, &self->cell, &error) != VCN_OK)
        give_up(error.message);
    self->rebuild_count += vcn_neighbor_list_was_rebuilt(self->list);

    self->potential_energy = 0;
    for (size_t i = 0; i < self->count; i++)
        for (int axis = 0; axis < 3; axis++)
            self->atoms[i].force[axis] = 0;
    vcn_neighbor_rows rows = vcn_neighbor_list_rows(self->list);
    for (size_t a = 0; a < rows.row_count; a++)
        add_row_forces(self, &rows, a);
}

static void advance(liquid *self, double velocity_time, double position_time) {
    for (atom *each = self->atoms; each < self->atoms + self->count; each++) {
        for (int axis = 0; axis < 3; axis++) {
            each->velocity[axis] += velocity_time * each->force[axis];
            each->position[axis] += position_time * each->velocity[axis];
        }
    }
}

// Velocity Verlet.
static void step(liquid *self) {
    advance(self, TIME_STEP / 2, TIME_STEP);
    compute_forces(self);
    advance(self, TIME_STEP / 2, 0);
}

static double kinetic_energy(const liquid *self) {
    double sum = 0;
    for (size_t i = 0; i < self->count; i++)
        for (int axis = 0; axis < 3; axis++)
            sum += self->atoms[i].velocity[axis] * self->atoms[i].velocity[axis] / 2;
    return sum;
}

// Three degrees of freedom are those of the whole, which is at rest.
static double temperature(const liquid *self) {
    return 2 * kinetic_energy(self) / (3 * (double)self->count - 3);
}

// Atoms get opposite velocities two by two, so that the whole is at rest.
static void heat(liquid *self) {
    uint32_t random = 1;
    for (size_t i = 0; i < self->count; i += 2) {
        for (int axis = 0; axis < 3; axis++) {
            random = random * 1664525 + 1013904223;
            self->atoms[i].velocity[axis] = random / 4294967296.0 - 0.5;
            self->atoms[i + 1].velocity[axis] = -self->atoms[i].velocity[axis];
        }
    }
    double factor = sqrt(TEMPERATURE / temperature(self));
    for (size_t i = 0; i < self->count; i++)
        for (int axis = 0; axis < 3; axis++)
            self->atoms[i].velocity[axis] *= factor;
}

// A face-centred cubic crystal.
static liquid create_liquid(size_t cells) {
    liquid self = {.count = 4 * cells * cells * cells};
    self.atoms = calloc(self.count, sizeof(atom));
    if (!self.atoms)
        give_up("Out of memory.");
    double spacing = cbrt(4 / DENSITY);
    for (size_t axis = 0, period = 4; axis < 3; axis++, period *= cells) {
        self.cell.vectors[axis][axis] = spacing * (double)cells;
        self.cell.is_periodic[axis] = true;
        for (size_t i = 0; i < self.count; i++) {
            size_t half_steps = 2 * (i / period % cells) + (i % 4 != 3 && i % 4 != axis);
            self.atoms[i].position[axis] = spacing * (double)half_steps / 2;
        }
    }
    heat(&self);
    vcn_neighbor_list_options options = {.cutoff = CUTOFF, .skin = SKIN, .is_unsorted = true};
    vcn_error error;
    if (vcn_neighbor_list_create(&options, &self.list, &error) != VCN_OK)
        give_up(error.message);
    compute_forces(&self);
    return self;
}

static void destroy_liquid(liquid *self) {
    vcn_neighbor_list_destroy(self->list);
    free(self->atoms);
}

int main(int argc, char **argv) {
    long cells = argc > 1 ? strtol(argv[1], NULL, 10) : 10,
         step_count = argc > 2 ? strtol(argv[2], NULL, 10) : 250;
    if (cells < 1 || cells > MAX_CELLS || step_count < 0)
        give_up("Usage: lennard_jones [CELLS [STEPS]], with 1 to 200 cells");
    liquid self = create_liquid((size_t)cells);
    double count = (double)self.count;
    printf("step,temperature,potential_energy,total_energy,rebuilds\n");
    for (long done = 0; done <= step_count; done++) {
        if (done > 0)
            step(&self);
        if (done % STEPS_PER_REPORT == 0 || done == step_count)
            printf("%ld,%.4f,%.7f,%.7f,%d\n", done, temperature(&self), self.potential_energy / count,
                   (self.potential_energy + kinetic_energy(&self)) / count, self.rebuild_count);
    }
    destroy_liquid(&self);
    return EXIT_SUCCESS;
}
