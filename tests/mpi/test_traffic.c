// What a rank says and holds, seen through MPI's profiling interface and a counting allocator.
#include "mpi/ranks.h"
#include "support/counting_allocator.h"
#include "support/random.h"

#include <math.h>
#include <stdlib.h>

static struct {
    uint64_t peers; // A bit for each rank.
    uint64_t bytes, messages;
    int reductions, reduced_count, other_collectives;
} seen;

int MPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
              MPI_Request *request) {
    seen.peers |= UINT64_C(1) << dest;
    seen.bytes += (uint64_t)count;
    seen.messages++;
    return PMPI_Isend(buf, count, datatype, dest, tag, comm, request);
}

int MPI_Allreduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                  MPI_Comm comm) {
    seen.reductions++;
    seen.reduced_count += count;
    return PMPI_Allreduce(sendbuf, recvbuf, count, datatype, op, comm);
}

int MPI_Alltoall(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
                 MPI_Datatype recvtype, MPI_Comm comm) {
    seen.other_collectives++;
    return PMPI_Alltoall(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm);
}

int MPI_Allgather(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
                  MPI_Datatype recvtype, MPI_Comm comm) {
    seen.other_collectives++;
    return PMPI_Allgather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm);
}

enum { COUNT = 2000, SIDE = 12 };

// A row of cubes along x, one for each rank, with COUNT bodies each.
typedef struct row_of_cubes {
    uint64_t ids[COUNT];
    double positions[COUNT][3];
    vcn_box boxes[COUNT];
} row_of_cubes;

static row_of_cubes *fill_cube(void) {
    row_of_cubes *cube = allocate_array(1, sizeof *cube);
    rng random = {(uint64_t)own_rank};
    for (size_t i = 0; i < COUNT; i++) {
        cube->ids[i] = (uint64_t)own_rank * COUNT + i;
        for (int c = 0; c < 3; c++) {
            // Some lie just across the seam.
            double at = random_between(&random, -0.2, SIDE) + (c == 0 ? own_rank * SIDE : 0);
            cube->positions[i][c] = c == 0 && at < 0 ? at + rank_count * SIDE : at;
            cube->boxes[i].min[c] = (float)at;
            cube->boxes[i].max[c] = (float)at + 0.5F;
        }
    }
    return cube;
}

TEST(a_steady_step_talks_to_neighbors_and_reduces_once) {
    row_of_cubes *cube = fill_cube();
    counting_allocator *allocator = counting_allocator_create();
    vcn_mpi_domain_options options = {.kind = VCN_MPI_PARTICLES,
                                      .cutoff = 1,
                                      .skin = 0.3,
                                      .has_events = true,
                                      .allocator = &allocator->interface};
    vcn_cell cell = {.vectors = {{SIDE * rank_count}}, .is_periodic = {true}};
    vcn_mpi_bodies bodies = {.count = COUNT, .ids = cube->ids, .positions = *cube->positions, .cell = &cell};
    vcn_mpi_domain *domain;
    vcn_mpi_field *forces;
    require_ok(vcn_mpi_domain_create(MPI_COMM_WORLD, &options, &domain, NULL));
    require_ok(vcn_mpi_field_create(domain, sizeof(double[3]), &forces, NULL));
    require_ok(vcn_mpi_domain_update(domain, &bodies, NULL));
    require(seen.other_collectives > 0 && vcn_mpi_domain_locals(domain).ghost_count < COUNT / 3);

    vcn_mpi_stats before = vcn_mpi_domain_get_stats(domain);
    size_t request_count = allocator->request_count;
    seen.peers = seen.bytes = seen.messages = 0;
    seen.reductions = seen.reduced_count = seen.other_collectives = 0;
    for (size_t i = 0; i < COUNT; i += 2)
        cube->positions[i][0] += 0.13;
    // The cell stretches, and its far end moves by more than the skin.
    cell.vectors[0][0] *= 1.02;
    for (size_t i = 0; i < COUNT; i++)
        cube->positions[i][0] *= 1.02;
    require_ok(vcn_mpi_domain_update(domain, &bodies, NULL));
    require_ok(vcn_mpi_field_send_to_ghosts(forces, NULL));
    require_ok(vcn_mpi_field_sum_doubles(forces, NULL));

    vcn_mpi_stats after = vcn_mpi_domain_get_stats(domain);
    require(!after.was_rebuilt && vcn_mpi_domain_began(domain).count > 0 &&
            allocator->request_count == request_count);
    require(seen.reductions == 1 && seen.reduced_count <= 4 && seen.other_collectives == 0);
    uint64_t neighbors =
        UINT64_C(1) << (own_rank + 1) % rank_count | UINT64_C(1) << (own_rank + rank_count - 1) % rank_count;
    require(seen.peers == (neighbors & ~(UINT64_C(1) << own_rank)));
    require(after.neighbor_count == (size_t)(rank_count < 3 ? rank_count - 1 : 2));
    require(seen.messages == 3 * after.neighbor_count &&
            seen.messages == after.sent_messages - before.sent_messages);
    require(after.most_bodies == COUNT && after.failed_rank == -1);
    require(seen.bytes == after.sent_bytes - before.sent_bytes);
    vcn_mpi_domain_destroy(domain);
    counting_allocator_destroy(allocator);
    free(cube);
}

// The most bytes that a rank holds for its cube, while rank 0 has a floor that touches every body.
static uint64_t bytes_beside_a_floor(MPI_Comm ranks) {
    row_of_cubes *cube = fill_cube();
    if (own_rank == 0)
        cube->boxes[0] = (vcn_box){{-1, -1, -1}, {1e6F, 1e6F, 1e6F}};
    counting_allocator *allocator = counting_allocator_create();
    vcn_mpi_domain_options options = {.has_events = true, .allocator = &allocator->interface};
    vcn_mpi_domain *domain;
    require_ok(vcn_mpi_domain_create(ranks, &options, &domain, NULL));
    vcn_mpi_bodies bodies = {.count = COUNT, .ids = cube->ids, .boxes = cube->boxes};
    require_ok(vcn_mpi_domain_update(domain, &bodies, NULL));
    require(vcn_mpi_domain_locals(domain).ghost_count < COUNT / 4);
    uint64_t bytes = most_of_ranks(allocator->live_bytes);
    vcn_mpi_domain_destroy(domain);
    counting_allocator_destroy(allocator);
    free(cube);
    return bytes;
}

TEST(a_body_that_spans_every_rank_makes_none_hold_the_world) {
    uint64_t alone = bytes_beside_a_floor(MPI_COMM_SELF);
    require(bytes_beside_a_floor(MPI_COMM_WORLD) < alone + alone / 4);
}

TEST(a_rank_that_gives_its_bodies_away_frees_their_memory) {
    row_of_cubes *cube = fill_cube();
    counting_allocator *allocator = counting_allocator_create();
    vcn_mpi_domain_options options = {
        .kind = VCN_MPI_PARTICLES, .cutoff = 1, .allocator = &allocator->interface};
    vcn_mpi_domain *domain;
    require_ok(vcn_mpi_domain_create(MPI_COMM_WORLD, &options, &domain, NULL));
    vcn_mpi_bodies bodies = {.count = COUNT, .ids = cube->ids, .positions = *cube->positions};
    require_ok(vcn_mpi_domain_update(domain, &bodies, NULL));
    size_t full_bytes = allocator->live_bytes;
    bodies.count = COUNT / 100;
    require_ok(vcn_mpi_domain_update(domain, &bodies, NULL));
    require(allocator->live_bytes < full_bytes / 10);
    vcn_mpi_domain_destroy(domain);
    counting_allocator_destroy(allocator);
    free(cube);
}

static double weight_at(const double position[3]) {
    return position[1] < 0.2 ? 5 : 1;
}

static double weight_of(const vcn_mpi_bodies *bodies) {
    double sum = 0;
    for (size_t i = 0; i < bodies->count; i++)
        sum += weight_at(bodies->positions + 3 * i);
    return sum;
}

// There are more bodies than Zoltan's sample, crowded into a corner, and all start on one rank.
TEST(rebalancing_evens_out_the_weights_and_the_cuts_then_stay) {
    size_t count = own_rank == 0 ? 50000 * (size_t)rank_count : 0;
    uint64_t *ids = allocate_array(count, sizeof *ids);
    double(*positions)[3] = allocate_array(count, sizeof *positions);
    double *weights = allocate_array(count, sizeof *weights);
    rng random = {1};
    for (size_t i = 0; i < count; i++) {
        ids[i] = i;
        for (int c = 0; c < 3; c++)
            positions[i][c] = pow(random_between(&random, 0, 1), 3);
        weights[i] = weight_at(positions[i]);
    }
    vcn_mpi_domain *domain;
    require_ok(vcn_mpi_domain_create(MPI_COMM_WORLD, &(vcn_mpi_domain_options){.kind = VCN_MPI_PARTICLES},
                                     &domain, NULL));
    vcn_mpi_bodies bodies = {.count = count, .ids = ids, .positions = *positions};
    vcn_mpi_share share;
    require_ok(
        vcn_mpi_domain_migrate(domain, &bodies, &(vcn_mpi_migration){.weights = weights}, &share, NULL));
    uint64_t weight = (uint64_t)weight_of(&share.bodies);
    uint64_t mean = sum_of_ranks(weight) / (uint64_t)rank_count;
    require(weight < mean + mean / 20);

    uint64_t sent_bytes = vcn_mpi_domain_get_stats(domain).sent_bytes;
    require_ok(vcn_mpi_domain_migrate(domain, &share.bodies, NULL, &share, NULL));
    require(vcn_mpi_domain_get_stats(domain).sent_bytes == sent_bytes &&
            (uint64_t)weight_of(&share.bodies) == weight);
    vcn_mpi_domain_destroy(domain);
    free(ids);
    free(positions);
    free(weights);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_steady_step_talks_to_neighbors_and_reduces_once),
        cmocka_unit_test(a_body_that_spans_every_rank_makes_none_hold_the_world),
        cmocka_unit_test(a_rank_that_gives_its_bodies_away_frees_their_memory),
        cmocka_unit_test(rebalancing_evens_out_the_weights_and_the_cuts_then_stay),
    };
    return RUN_ON_RANKS(tests);
}
