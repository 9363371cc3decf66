// Where new manifolds wait until an update can no longer fail. Each takes only the words that its points
// need.
//
// Jobs claim room as they go. What finds none stays to be done, and is done again after the stage has grown.
#ifndef VICINAL_COLLISION_SCENE_STAGE_H
#define VICINAL_COLLISION_SCENE_STAGE_H

#include <vicinal/world.h>

#include "base/atomic.h"
#include "base/jobs.h"
#include "base/memory.h"
#include "base/simd/dispatch.h"
#include "collision/manifold/collide.h"

typedef struct vcni_stage {
    vcni_u32_array words;
    vcni_atomic claimed; // Counts on beyond the capacity.
    bool is_rerun;       // It has grown, and the jobs are running again.
} vcni_stage;

// A manifold is its normal; its point count, below the side of its mesh if it has one; each point with its
// depth; their features; and then a mesh's triangle. With a compound the side is VCNI_STAGED_CHILDREN, and
// the end is both children and both triangles. Four points are always copied, which saves branches. So a
// claim has room for that many in its last.
enum {
    VCNI_STAGED_CHILDREN = 3,
    VCNI_STAGED_LONGEST_END = 4,
    VCNI_STAGED_HEAD = 4,
    VCNI_STAGED_POINT = 5,
    VCNI_STAGED_FULL = VCNI_STAGED_HEAD + 4 * VCNI_STAGED_POINT
};

// Runs jobs that claim room, until all have found it. `usual_count` is about how many manifolds the scene
// has. False if memory ran out.
bool vcni_run_staging_jobs(vcni_stage *stage, vcni_memory *memory, size_t usual_count, const vcn_tasks *tasks,
                           vcn_task_fn *job, void *argument, size_t job_count);

// The position of room for `size` words, or VCNI_NONE.
uint32_t vcni_stage_claim(vcni_stage *stage, size_t size);

static inline uint32_t vcni_staged_size(uint32_t point_count) {
    return VCNI_STAGED_HEAD + VCNI_STAGED_POINT * point_count;
}

// What a claim needs beyond its last manifold.
static inline uint32_t vcni_staged_spare(uint32_t point_count) {
    return VCNI_STAGED_FULL - vcni_staged_size(point_count);
}

// Returns its size.
static inline uint32_t vcni_stage_put(uint32_t *words, const vcni_fresh_manifold *manifold) {
    uint32_t count = manifold->point_count;
    memcpy(words, manifold, offsetof(vcni_fresh_manifold, features));
    memcpy(words + VCNI_STAGED_HEAD + (size_t)4 * count, manifold->features, sizeof manifold->features);
    return vcni_staged_size(count);
}

size_t vcni_staged_ground_size(const vcni_ground_collision *collision);

// For a manifold with a ground, which is the pair's a if `is_ground_first`. Returns the position after it.
uint32_t vcni_stage_put_ground(const vcni_stage *stage, uint32_t at, const vcni_ground_manifold *ground,
                               bool is_ground_first);

// The position after a manifold.
static inline uint32_t vcni_staged_end(const vcni_stage *stage, uint32_t at) {
    uint32_t count = stage->words.items[at + 3] & 0xff, side = stage->words.items[at + 3] >> 8;
    return at + vcni_staged_size(count) +
           (side == VCNI_STAGED_CHILDREN ? VCNI_STAGED_LONGEST_END : side != 0);
}

typedef struct vcni_staged_manifold {
    const vcn_manifold *old; // The one that it continues, or NULL.
    uint32_t at;
} vcni_staged_manifold;

typedef struct vcni_stage_kernels {
    // Reads manifolds back, and leaves their ids alone. Most have the features of their old ones, and take
    // over the carried values at once. It lists the others that have an old one, and returns their number.
    size_t (*unstage)(const vcni_stage *stage, const vcni_staged_manifold *items, size_t count,
                      vcn_manifold *manifolds, uint32_t *unmatched);

    // One after the other.
    void (*copy)(const vcn_manifold *const *from, vcn_manifold *const *to, size_t count);
} vcni_stage_kernels;

VCNI_DECLARE_KERNELS(vcni_stage_kernels, stage_kernels);

#endif
