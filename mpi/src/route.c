// Sends items along routes, by MPI's point-to-point messages.
#include "route.h"

#include <string.h>

// MPI counts in `int`, so longer messages go in pieces. The tests choose a small size.
#ifndef VCNI_MPI_PIECE_SIZE
#define VCNI_MPI_PIECE_SIZE 0x40000000
#endif

uint64_t *vcni_mpi_start_counting(rank_team *team) {
    return memset(team->counts_out, 0, (size_t)team->size * sizeof(uint64_t));
}

route vcni_mpi_open_route(rank_team *team, arena *owner) {
    if (!is_sound(team))
        vcni_mpi_start_counting(team);
    MPI_Alltoall(team->counts_out, 1, MPI_UINT64_T, team->counts_in, 1, MPI_UINT64_T, team->communicator);
    route plan = {0};
    plan.out = vcni_mpi_allocate(team, owner, (size_t)team->size + 1, sizeof *plan.out);
    plan.in = vcni_mpi_allocate(team, owner, (size_t)team->size + 1, sizeof *plan.in);
    if (!plan.out || !plan.in)
        return (route){0};
    plan.out[0] = plan.in[0] = 0;
    for (int rank = 0; rank < team->size; rank++) {
        plan.out[rank + 1] = plan.out_count += team->counts_out[rank];
        plan.in[rank + 1] = plan.in_count += team->counts_in[rank];
        team->counts_out[rank] = plan.out[rank];
    }
    return plan;
}

// The bytes in the piece that starts `done` bytes into a rank's items.
static int piece_size(const size_t *starts, int rank, size_t item_size, size_t done) {
    size_t size = (starts[rank + 1] - starts[rank]) * item_size;
    if (size <= done)
        return 0;
    return size - done < VCNI_MPI_PIECE_SIZE ? (int)(size - done) : VCNI_MPI_PIECE_SIZE;
}

// Returns whether there were any.
static bool exchange_pieces(rank_team *team, const route *plan, const char *sent, char *received,
                            size_t item_size, size_t done) {
    int request_count = 0;
    for (int rank = 0; rank < team->size; rank++) {
        int size = piece_size(plan->in, rank, item_size, done);
        if (size > 0 && rank != team->rank)
            MPI_Irecv(received + plan->in[rank] * item_size + done, size, MPI_BYTE, rank, 0,
                      team->communicator, &team->requests[request_count++]);
    }
    for (int rank = 0; rank < team->size; rank++) {
        int size = piece_size(plan->out, rank, item_size, done);
        if (size == 0 || rank == team->rank)
            continue;
        MPI_Isend(sent + plan->out[rank] * item_size + done, size, MPI_BYTE, rank, 0, team->communicator,
                  &team->requests[request_count++]);
        team->sent_bytes += (uint64_t)size;
        team->sent_messages++;
    }
    MPI_Waitall(request_count, team->requests, MPI_STATUSES_IGNORE);
    return request_count > 0;
}

void vcni_mpi_send(rank_team *team, const route *plan, const void *sent, void *received, size_t item_size) {
    if (!plan->out)
        return;
    size_t first = plan->out[team->rank];
    memcpy((char *)received + plan->in[team->rank] * item_size, (const char *)sent + first * item_size,
           (plan->out[team->rank + 1] - first) * item_size);
    for (size_t done = 0; exchange_pieces(team, plan, sent, received, item_size, done);)
        done += VCNI_MPI_PIECE_SIZE;
}

void vcni_mpi_send_back(rank_team *team, const route *plan, const void *sent, void *received,
                        size_t item_size) {
    route back = {.out = plan->in, .in = plan->out, .out_count = plan->in_count, .in_count = plan->out_count};
    vcni_mpi_send(team, &back, sent, received, item_size);
}

int vcni_mpi_sender(const route *plan, size_t place) {
    int rank = 0;
    while (plan->in[rank + 1] <= place)
        rank++;
    return rank;
}
