// The liquid of ../lennard_jones.c on any number of ranks: a crystal melts in a periodic box.
//
// Usage: mpiexec -n RANKS mpi_lennard_jones [CELLS [STEPS]]. The crystal has 4 * CELLS^3 atoms. The energies
// are the same on any number of ranks, up to the order in which forces are added.
#include <vicinal/mpi.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double DENSITY = 0.8442, TEMPERATURE = 1.44, CUTOFF = 2.5, SKIN = 0.3, TIME_STEP = 0.005;

enum { MAX_CELLS = 2000, STEPS_PER_REPORT = 50, STEPS_PER_MIGRATION = 100 };

typedef struct atom {
    uint64_t id;
    double position[3], velocity[3];
} atom;

// One rank's part.
typedef struct liquid {
    atom *atoms;
    size_t count;
    double world_count;
    vcn_cell cell;
    vcn_mpi_domain *domain;
    vcn_mpi_field *forces;
    double potential_energy;
} liquid;

static int rank, rank_count;
static vcn_error error;

// For what all ranks learn together.
static void give_up(const char *message) {
    if (rank == 0)
        fprintf(stderr, "%s\n", message);
    MPI_Finalize();
    exit(EXIT_FAILURE);
}

static void check(vcn_status status) {
    if (status != VCN_OK)
        give_up(error.message);
}

static double sum_over_ranks(double value) {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return value;
}

static void set_count(liquid *self, size_t count) {
    free(self->atoms);
    self->atoms = calloc(count + 1, sizeof(atom));
    self->count = count;
    if (sum_over_ranks(!self->atoms) > 0 || !self->atoms)
        give_up("Out of memory.");
}

static vcn_mpi_bodies bodies_of(const liquid *self) {
    return (vcn_mpi_bodies){.count = self->count,
                            .ids = &self->atoms->id,
                            .id_stride = sizeof(atom),
                            .positions = self->atoms->position,
                            .position_stride = sizeof(atom),
                            .cell = &self->cell};
}

// The first call cuts the box into regions. Later ones hand on the atoms that have left theirs.
static void migrate(liquid *self) {
    vcn_mpi_bodies bodies = bodies_of(self);
    vcn_mpi_migration migration = {.payload = self->atoms, .payload_size = sizeof(atom)};
    vcn_mpi_share share;
    check(vcn_mpi_domain_migrate(self->domain, &bodies, &migration, &share, &error));
    set_count(self, share.bodies.count);
    memcpy(self->atoms, share.payload, self->count * sizeof(atom));
}

// Each pair is on one rank, which pushes both atoms. What a ghost gets is then added to its owner.
static void compute_forces(liquid *self) {
    vcn_mpi_bodies bodies = bodies_of(self);
    check(vcn_mpi_domain_update(self->domain, &bodies, &error));
    vcn_mpi_locals locals = vcn_mpi_domain_locals(self->domain);
    vcn_neighbor_rows rows = vcn_mpi_domain_rows(self->domain);
    double(*forces)[3] = vcn_mpi_field_items(self->forces);
    memset(forces, 0, (locals.owned_count + locals.ghost_count) * sizeof *forces);

    double energy_at_cutoff = 4 * (pow(CUTOFF, -12) - pow(CUTOFF, -6));
    self->potential_energy = 0;
    for (size_t a = 0; a < rows.row_count; a++) {
        for (size_t i = rows.offsets[a]; i < rows.offsets[a + 1]; i++) {
            size_t b = rows.neighbors[i];
            double to_b[3];
            for (size_t axis = 0; axis < 3; axis++)
                to_b[axis] = locals.positions[3 * b + axis] - locals.positions[3 * a + axis];
            double inverse = 1 / (to_b[0] * to_b[0] + to_b[1] * to_b[1] + to_b[2] * to_b[2]);
            double sixth = inverse * inverse * inverse, push = 24 * sixth * (2 * sixth - 1) * inverse;
            self->potential_energy += 4 * sixth * (sixth - 1) - energy_at_cutoff;
            for (int axis = 0; axis < 3; axis++) {
                forces[a][axis] -= push * to_b[axis];
                forces[b][axis] += push * to_b[axis];
            }
        }
    }
    check(vcn_mpi_field_sum_doubles(self->forces, &error));
}

static void advance(liquid *self, double velocity_time, double position_time) {
    double(*forces)[3] = vcn_mpi_field_items(self->forces);
    for (size_t i = 0; i < self->count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            self->atoms[i].velocity[axis] += velocity_time * forces[i][axis];
            self->atoms[i].position[axis] += position_time * self->atoms[i].velocity[axis];
        }
    }
}

static double kinetic_energy(const liquid *self) {
    double sum = 0;
    for (const atom *each = self->atoms; each < self->atoms + self->count; each++)
        for (int axis = 0; axis < 3; axis++)
            sum += each->velocity[axis] * each->velocity[axis];
    return sum_over_ranks(sum) / 2;
}

static double temperature(const liquid *self) {
    return 2 * kinetic_energy(self) / (3 * self->world_count - 3);
}

// Number `index` of the random sequence in ../lennard_jones.c, reached by squaring its step.
static double random_at(uint64_t index) {
    uint32_t random = 1, factor = 1664525, term = 1013904223;
    for (uint64_t steps = index + 1; steps > 0; steps /= 2, term *= factor + 1, factor *= factor)
        if (steps % 2)
            random = random * factor + term;
    return random / 4294967296.0 - 0.5;
}

// Each rank makes a run of the atoms of a face-centred cubic crystal, with opposite velocities two by two.
static void make_crystal(liquid *self, uint64_t cells) {
    uint64_t total = 4 * cells * cells * cells, first = total * (uint64_t)rank / (uint64_t)rank_count;
    set_count(self, (size_t)(total * (uint64_t)(rank + 1) / (uint64_t)rank_count - first));
    self->world_count = (double)total;
    double spacing = cbrt(4 / DENSITY);
    for (uint64_t axis = 0, period = 4; axis < 3; axis++, period *= cells) {
        self->cell.vectors[axis][axis] = spacing * (double)cells;
        self->cell.is_periodic[axis] = true;
        for (size_t i = 0; i < self->count; i++) {
            uint64_t id = self->atoms[i].id = first + i;
            uint64_t half_steps = 2 * (id / period % cells) + (id % 4 != 3 && id % 4 != axis);
            self->atoms[i].position[axis] = spacing * (double)half_steps / 2;
            self->atoms[i].velocity[axis] = (id % 2 ? -1 : 1) * random_at(id / 2 * 3 + axis);
        }
    }
    double heating = sqrt(TEMPERATURE / temperature(self));
    for (atom *each = self->atoms; each < self->atoms + self->count; each++)
        for (int axis = 0; axis < 3; axis++)
            each->velocity[axis] *= heating;
}

static void report(const liquid *self, long step) {
    double potential = sum_over_ranks(self->potential_energy) / self->world_count;
    double kinetic = kinetic_energy(self) / self->world_count;
    double heat = temperature(self);
    if (rank == 0)
        printf("%s%ld,%.4f,%.7f,%.7f\n", step ? "" : "step,temperature,potential_energy,total_energy\n", step,
               heat, potential, potential + kinetic);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
    long cells = argc > 1 ? strtol(argv[1], NULL, 10) : 10;
    long step_count = argc > 2 ? strtol(argv[2], NULL, 10) : 250;
    if (cells < 1 || cells > MAX_CELLS || step_count < 0)
        give_up("Usage: mpi_lennard_jones [CELLS [STEPS]], with 1 to 2000 cells");

    liquid self = {0};
    vcn_mpi_domain_options options = {.kind = VCN_MPI_PARTICLES, .cutoff = CUTOFF, .skin = SKIN};
    check(vcn_mpi_domain_create(MPI_COMM_WORLD, &options, &self.domain, &error));
    check(vcn_mpi_field_create(self.domain, sizeof(double[3]), &self.forces, &error));
    make_crystal(&self, (uint64_t)cells);
    migrate(&self);
    compute_forces(&self);
    report(&self, 0);
    // Velocity Verlet. Atoms migrate while they have no forces, which would not go with them.
    for (long step = 1; step <= step_count; step++) {
        advance(&self, TIME_STEP / 2, TIME_STEP);
        if (step % STEPS_PER_MIGRATION == 0)
            migrate(&self);
        compute_forces(&self);
        advance(&self, TIME_STEP / 2, 0);
        if (step % STEPS_PER_REPORT == 0 || step == step_count)
            report(&self, step);
    }
    vcn_mpi_domain_destroy(self.domain);
    free(self.atoms);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
