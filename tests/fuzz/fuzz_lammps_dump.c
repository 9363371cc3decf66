// Text dumps of LAMMPS, as `vicinal neighbors` reads them.
#include "fuzz/trajectory_input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    try_trajectory(TRAJECTORY_LAMMPS, data, size);
    return 0;
}
