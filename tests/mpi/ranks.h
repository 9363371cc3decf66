// Runs a file's tests on every rank at once. The first failure on any rank ends them all.
#ifndef TESTS_MPI_RANKS_H
#define TESTS_MPI_RANKS_H

#include "support/test.h"

#include <vicinal/mpi.h>

extern int own_rank, rank_count;

#define RUN_ON_RANKS(tests) run_on_ranks(__FILE__, tests, COUNT_OF(tests))
int run_on_ranks(const char *name, const struct CMUnitTest *tests, size_t count);

uint64_t sum_of_ranks(uint64_t value);
uint64_t most_of_ranks(uint64_t value);

/// Checks that a call failed alike on all ranks, with a message that blames `rank` and holds `words`.
void require_shared_error(vcn_status status, vcn_error *error, vcn_status expected, int rank, size_t index,
                          const char *words);

/// A file in a folder that all ranks share, which must be empty when the tests end.
const char *scratch_path(void);

#endif
