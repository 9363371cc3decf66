// Runs LAMMPS on a system, and reads from its log how long it takes to build a neighbour list.
#ifndef BENCH_PARTICLES_LAMMPS_H
#define BENCH_PARTICLES_LAMMPS_H

#include "common/timings.h"
#include "particles/systems.h"

#include <string>

namespace bench {

struct LammpsResult {
    std::string name; ///< Its version and its settings, such as "LAMMPS 2025 multi-3".
    size_t pair_count = 0;
    Timings builds;
};

/// One result for each program, and for grains with each way to bin them.
std::vector<LammpsResult> run_lammps(const std::vector<std::string> &programs, const System &system,
                                     size_t repeat_count);

} // namespace bench

#endif
