// Times the calls in which a domain's update waits, through MPI's profiling interface.
#include "distributed/waiting.h"

#include "common/timings.h"

#include <mpi.h>

namespace {

double waited_ms = 0;

template <typename... Arguments> int wait_in(int (*call)(Arguments...), Arguments... arguments) {
    const double start = bench::thread_ms();
    const int status = call(arguments...);
    waited_ms += bench::thread_ms() - start;
    return status;
}

} // namespace

double bench::working_ms() {
    return thread_ms() - waited_ms;
}

int MPI_Waitall(int count, MPI_Request array_of_requests[], MPI_Status *array_of_statuses) {
    return wait_in(PMPI_Waitall, count, array_of_requests, array_of_statuses);
}

int MPI_Allreduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                  MPI_Comm comm) {
    return wait_in(PMPI_Allreduce, sendbuf, recvbuf, count, datatype, op, comm);
}

int MPI_Alltoall(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
                 MPI_Datatype recvtype, MPI_Comm comm) {
    return wait_in(PMPI_Alltoall, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm);
}

int MPI_Allgather(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
                  MPI_Datatype recvtype, MPI_Comm comm) {
    return wait_in(PMPI_Allgather, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm);
}
