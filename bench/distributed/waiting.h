// The processor time of a rank outside the MPI calls in which it waits for others.
#ifndef BENCH_DISTRIBUTED_WAITING_H
#define BENCH_DISTRIBUTED_WAITING_H

namespace bench {

double working_ms();

} // namespace bench

#endif
