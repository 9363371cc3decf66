// A plan for sending arrays of items between ranks, and answers back.
#ifndef VICINAL_MPI_ROUTE_H
#define VICINAL_MPI_ROUTE_H

#include "team.h"

// The items for rank r are those from `out[r]` up to `out[r + 1]`, and those from it arrive likewise at `in`.
// A route of zeros carries nothing.
typedef struct route {
    size_t *out, *in;
    size_t out_count, in_count;
} route;

// Returns a zero for each rank, to count the items for it in.
uint64_t *vcni_mpi_start_counting(rank_team *team);

// Collective, also after a fault. Tells each rank its count. The route may be used after the next agreement.
route vcni_mpi_open_route(rank_team *team, arena *owner);

// Where the next item for `rank` goes among those that the route opened last sends.
static inline size_t next_place(rank_team *team, int rank) {
    return (size_t)team->counts_out[rank]++;
}

// Only ranks that have items for each other talk.
void vcni_mpi_send(rank_team *team, const route *plan, const void *sent, void *received, size_t item_size);

// Sends an item for each received one to where that came from.
void vcni_mpi_send_back(rank_team *team, const route *plan, const void *sent, void *received,
                        size_t item_size);

// The rank that the received item at `place` came from.
int vcni_mpi_sender(const route *plan, size_t place);

#endif
