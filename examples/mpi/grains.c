// Grains of mixed size are poured into a periodic box with a floor, and push each other with a spring and a
// dashpot. Rank 0 pours them all, and the ranks rebalance whenever one has too many.
//
// Usage: mpiexec -n RANKS mpi_grains [LAYERS [STEPS]]. Each line has the contacts and all events so far, and
// the fullest rank's grains over the mean.
#include <vicinal/mpi.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double GRAVITY = 10, STIFFNESS = 5000, DAMPING = 20, TIME_STEP = 0.004;
static const double POURING_HEIGHT = 12, POURING_SPEED = 8, MOST_IMBALANCE = 1.15;

enum { SIDE = 12, STEPS_PER_LAYER = 40, STEPS_PER_REPORT = 200 };

// Each has a mass of 1.
typedef struct grain {
    uint64_t id;
    double position[3], velocity[3], radius;
} grain;

static struct {
    grain *grains;
    size_t count;
    vcn_mpi_domain *domain;
    vcn_mpi_field *velocities, *forces;
    uint64_t began_count, ended_count;
    int rank, rank_count, rebalance_count;
    vcn_error error;
} heap;

static void check(vcn_status status) {
    if (status != VCN_OK) {
        fprintf(stderr, "%s\n", heap.error.message);
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
}

static void resize(size_t count) {
    heap.grains = realloc(heap.grains, (count + 1) * sizeof(grain));
    heap.count = count;
    if (!heap.grains) {
        fprintf(stderr, "Out of memory.\n");
        abort();
    }
}

static vcn_mpi_bodies own_bodies(void) {
    static const vcn_cell cell = {.vectors = {{SIDE, 0, 0}, {0, SIDE, 0}}, .is_periodic = {true, true}};
    vcn_mpi_bodies bodies = {.count = heap.count, .cell = &cell};
    bodies.ids = &heap.grains->id;
    bodies.positions = heap.grains->position;
    bodies.radii = &heap.grains->radius;
    bodies.id_stride = bodies.position_stride = bodies.radius_stride = sizeof(grain);
    return bodies;
}

static double random_share(void) {
    static uint64_t state;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (double)(state >> 11) * 0x1p-53;
}

static void pour_layer(long layer) {
    size_t first = heap.count;
    resize(first + SIDE * SIDE);
    for (size_t i = 0; i < SIDE * SIDE; i++) {
        grain *next = &heap.grains[first + i];
        size_t column = i % SIDE, row = i / SIDE;
        *next = (grain){.id = (uint64_t)layer * SIDE * SIDE + i,
                        .position = {(double)column, (double)row, POURING_HEIGHT},
                        .velocity = {0, 0, -POURING_SPEED},
                        .radius = 0.3 + 0.2 * random_share()};
        for (int axis = 0; axis < 2; axis++)
            next->velocity[axis] = random_share() - 0.5;
    }
}

static double imbalance(void) {
    double most = (double)heap.count, total = most;
    MPI_Allreduce(MPI_IN_PLACE, &most, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return most * heap.rank_count / total;
}

static void migrate(bool rebalances) {
    vcn_mpi_bodies bodies = own_bodies();
    vcn_mpi_migration migration = {
        .payload = heap.grains, .payload_size = sizeof(grain), .rebalances = rebalances};
    vcn_mpi_share share;
    check(vcn_mpi_domain_migrate(heap.domain, &bodies, &migration, &share, &heap.error));
    resize(share.bodies.count);
    memcpy(heap.grains, share.payload, heap.count * sizeof(grain));
    heap.rebalance_count += rebalances;
}

// A contact pushes, and never pulls.
static double push_for(double depth, double closing_speed) {
    return depth > 0 ? fmax(STIFFNESS * depth + DAMPING * closing_speed, 0) : 0;
}

// The dashpot needs the velocities of the ghosts too.
static void add_contact_forces(void) {
    vcn_mpi_locals locals = vcn_mpi_domain_locals(heap.domain);
    vcn_neighbor_rows rows = vcn_mpi_domain_rows(heap.domain);
    double(*velocities)[3] = vcn_mpi_field_items(heap.velocities);
    double(*forces)[3] = vcn_mpi_field_items(heap.forces);
    for (size_t i = 0; i < heap.count; i++)
        memcpy(velocities[i], heap.grains[i].velocity, sizeof velocities[i]);
    check(vcn_mpi_field_send_to_ghosts(heap.velocities, &heap.error));
    memset(forces, 0, (locals.owned_count + locals.ghost_count) * sizeof *forces);
    for (size_t a = 0; a < rows.row_count; a++) {
        for (const uint32_t *b = rows.neighbors + rows.offsets[a]; b < rows.neighbors + rows.offsets[a + 1];
             b++) {
            double apart[3], square = 0, closing = 0;
            for (size_t axis = 0; axis < 3; axis++) {
                apart[axis] = locals.positions[3 * a + axis] - locals.positions[3 * *b + axis];
                square += apart[axis] * apart[axis];
                closing += apart[axis] * (velocities[*b][axis] - velocities[a][axis]);
            }
            double distance = sqrt(square);
            double push = push_for(locals.radii[a] + locals.radii[*b] - distance, closing / distance);
            for (int axis = 0; axis < 3; axis++) {
                forces[a][axis] += push * apart[axis] / distance;
                forces[*b][axis] -= push * apart[axis] / distance;
            }
        }
    }
    check(vcn_mpi_field_sum_doubles(heap.forces, &heap.error));
}

static void step(void) {
    vcn_mpi_bodies bodies = own_bodies();
    check(vcn_mpi_domain_update(heap.domain, &bodies, &heap.error));
    heap.began_count += vcn_mpi_domain_began(heap.domain).count;
    heap.ended_count += vcn_mpi_domain_ended(heap.domain).count;
    add_contact_forces();
    double(*forces)[3] = vcn_mpi_field_items(heap.forces);
    for (size_t i = 0; i < heap.count; i++) {
        grain *each = &heap.grains[i];
        forces[i][2] += push_for(each->radius - each->position[2], -each->velocity[2]) - GRAVITY;
        for (int axis = 0; axis < 3; axis++) {
            each->velocity[axis] += TIME_STEP * forces[i][axis];
            each->position[axis] += TIME_STEP * each->velocity[axis];
        }
    }
}

static void report(long done) {
    unsigned long long sums[] = {heap.count, vcn_mpi_domain_rows(heap.domain).pair_count, heap.began_count,
                                 heap.ended_count};
    MPI_Allreduce(MPI_IN_PLACE, sums, 4, MPI_UNSIGNED_LONG_LONG, MPI_SUM, MPI_COMM_WORLD);
    double fullest = imbalance();
    if (heap.rank == 0)
        printf("%ld,%llu,%llu,%llu,%llu,%.2f,%d\n", done, sums[0], sums[1], sums[2], sums[3], fullest,
               heap.rebalance_count);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &heap.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &heap.rank_count);
    long layer_count = argc > 1 ? strtol(argv[1], NULL, 10) : 15;
    long step_count = argc > 2 ? strtol(argv[2], NULL, 10) : 1200;
    if (layer_count < 1 || layer_count > 20 || step_count < 1) {
        if (heap.rank == 0)
            fprintf(stderr, "Usage: mpi_grains [LAYERS [STEPS]], with 1 to 20 layers\n");
        MPI_Finalize();
        return EXIT_FAILURE;
    }
    vcn_mpi_domain_options options = {.kind = VCN_MPI_PARTICLES, .skin = 0.6, .has_events = true};
    check(vcn_mpi_domain_create(MPI_COMM_WORLD, &options, &heap.domain, &heap.error));
    check(vcn_mpi_field_create(heap.domain, sizeof(double[3]), &heap.velocities, &heap.error));
    check(vcn_mpi_field_create(heap.domain, sizeof(double[3]), &heap.forces, &heap.error));
    resize(0);
    if (heap.rank == 0)
        printf("step,grains,contacts,began,ended,imbalance,rebalances\n");
    for (long done = 0; done < step_count;) {
        if (done % STEPS_PER_LAYER == 0) {
            if (heap.rank == 0 && done / STEPS_PER_LAYER < layer_count)
                pour_layer(done / STEPS_PER_LAYER);
            migrate(false);
            if (imbalance() > MOST_IMBALANCE)
                migrate(true);
        }
        step();
        if (++done % STEPS_PER_REPORT == 0 || done == step_count)
            report(done);
    }
    vcn_mpi_domain_destroy(heap.domain);
    free(heap.grains);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
