// What a world was created with, checked and with the defaults filled in, and the memory that it holds.
#ifndef VICINAL_WORLD_SETTINGS_H
#define VICINAL_WORLD_SETTINGS_H

#include <vicinal/world.h>

#include "base/memory.h"

// A world of up to this many slots tests all its pairs, unless it is told a method.
enum { VCNI_SMALL_WORLD = 256 };

// About as many boxes as stay in the second-level cache. Beyond that, they are fetched ahead.
enum { VCNI_CACHED_BOXES = 16384 };

// A scene's narrow phase. It gets all the pairs at once, and learns whether the update succeeded.
typedef struct vcni_scene_hook {
    // Called once in each update, even with no pairs, while the queue is exchanged. `asked` is sorted, and
    // has the overlapping pairs in which a body changed. Sets `*keep` to a flag for each; false if memory ran
    // out.
    bool (*test)(void *context, vcn_pairs asked, const bool **keep);

    // Called when the events are published, while the bodies still have their slots and count as changed.
    void (*commit)(void *context);
    void *context;
    vcni_memory memory; // What it holds is outside the world's budget.
} vcni_scene_hook;

typedef struct vcni_settings {
    vcn_method method;
    vcn_simd simd;
    float cell_size, padding; // 0 chooses.
    size_t max_pairs;
    vcn_narrow_phase_fn *narrow_phase;
    void *narrow_phase_context;
    vcni_scene_hook *scene; // NULL in a plain world.
    vcn_tasks tasks;
    const struct vcni_bvh_kernels *bvh;
    const struct vcni_world_kernels *kernels;
    vcni_memory memory;
} vcni_settings;

static inline bool vcni_has_narrow_phase(const vcni_settings *given) {
    return given->narrow_phase || given->scene;
}

#endif
