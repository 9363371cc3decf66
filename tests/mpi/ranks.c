#include "mpi/ranks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int own_rank, rank_count;

static char folder[] = "mpi-test-XXXXXX";

int run_on_ranks(const char *name, const struct CMUnitTest *tests, size_t count) {
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &own_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
    // A rank that went on to the next test would leave the others waiting.
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    require(own_rank == 0 ? mkdtemp(folder) != NULL : freopen("/dev/null", "w", stdout) != NULL);
    MPI_Bcast(folder, sizeof folder, MPI_CHAR, 0, MPI_COMM_WORLD);
    int status = run_test_file(name, tests, count);
    MPI_Barrier(MPI_COMM_WORLD);
    if (own_rank == 0) {
        (void)remove(scratch_path());
        require(rmdir(folder) == 0);
    }
    MPI_Finalize();
    return status;
}

uint64_t sum_of_ranks(uint64_t value) {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    return value;
}

uint64_t most_of_ranks(uint64_t value) {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_UINT64_T, MPI_MAX, MPI_COMM_WORLD);
    return value;
}

void require_shared_error(vcn_status status, vcn_error *error, vcn_status expected, int rank, size_t index,
                          const char *words) {
    vcn_error seen = *error;
    require_error(status, error, expected, index);
    char start[32];
    snprintf(start, sizeof start, "Rank %d: ", rank);
    if (strncmp(seen.message, start, strlen(start)) != 0 || !strstr(seen.message, words))
        fail_test("expected '%s...%s', not: %s", start, words, seen.message);
    vcn_error of_first = seen;
    MPI_Bcast(&of_first, sizeof of_first, MPI_BYTE, 0, MPI_COMM_WORLD);
    require(strcmp(of_first.message, seen.message) == 0);
}

const char *scratch_path(void) {
    static char path[64];
    snprintf(path, sizeof path, "%s/checkpoint", folder);
    return path;
}
