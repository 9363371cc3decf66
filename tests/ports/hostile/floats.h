// Floating-point environments that hosts set, for x86-64 and 64-bit Arm.
//
// A program that links `hostile_floats` makes every public call in one of them, and the rest of its own work
// in the default. VICINAL_TEST_FLOATS names which: default, flush, up, down, zero, traps or all. Unset, it is
// all.
#ifndef TESTS_PORTS_HOSTILE_FLOATS_H
#define TESTS_PORTS_HOSTILE_FLOATS_H

#include <stdint.h>

/// Sets the environment, unless an outer call has.
void enter_hostile_floats(void);

/// Aborts if the environment is not as it was set, and brings the default back.
void leave_hostile_floats(const char *call);

/// For a thread that stands for one of the host's. These do not nest.
uint64_t swap_in_hostile_floats(void);
void swap_out_hostile_floats(uint64_t before, const char *call);

#endif
