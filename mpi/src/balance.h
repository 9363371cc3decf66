// Cuts space into a region for each rank, by Zoltan's recursive coordinate bisection (RCB).
#ifndef VICINAL_MPI_BALANCE_H
#define VICINAL_MPI_BALANCE_H

#include "bodies.h"

struct Zoltan_Struct;

// Collective. `weights` may be NULL. `*cuts` stays NULL if there is nothing to cut: one rank, or no bodies.
// Destroy it after a failure too.
bool vcni_mpi_cut_space(rank_team *team, const body_input *input, const double *weights,
                        struct Zoltan_Struct **cuts);

// The rank whose region holds a body.
int vcni_mpi_rank_for(rank_team *team, struct Zoltan_Struct *cuts, const body_input *input, size_t index);

// Collective. Accepts NULL.
void vcni_mpi_destroy_cuts(struct Zoltan_Struct *cuts);

#endif
