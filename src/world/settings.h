// What a world was created with, checked and with the defaults filled in, and the memory that it holds.
#ifndef VICINAL_WORLD_SETTINGS_H
#define VICINAL_WORLD_SETTINGS_H

#include <vicinal/world.h>

#include "base/memory.h"

// A world of up to this many slots tests all its pairs, unless it is told a method.
enum { VCNI_SMALL_WORLD = 256 };

// About as many boxes as stay in the second-level cache. Beyond that, they are fetched ahead.
enum { VCNI_CACHED_BOXES = 16384 };

typedef struct vcni_settings {
    vcn_method method;
    vcn_simd simd;
    float cell_size, padding; // 0 chooses.
    size_t max_pairs;
    vcn_narrow_phase_fn *narrow_phase;
    void *narrow_phase_context;
    vcn_tasks tasks;
    const struct vcni_bvh_kernels *bvh;
    const struct vcni_world_kernels *kernels;
    vcni_memory memory;
} vcni_settings;

#endif
