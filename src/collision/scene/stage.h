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
#include "collision/manifold/collide.h"

typedef struct vcni_stage {
    vcni_u32_array words;
    vcni_atomic claimed; // Counts on beyond the capacity.
} vcni_stage;

// A manifold is its normal; its point count, below the side of its mesh if it has one; each point with its
// depth and feature; and then a mesh's triangle. With a compound the side is VCNI_STAGED_CHILDREN, and the
// end is both children and both triangles.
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

// Returns the position after it. The spare points go first and are overwritten, which saves a branch.
static inline uint32_t vcni_stage_put(const vcni_stage *stage, uint32_t at,
                                      const vcni_fresh_manifold *manifold) {
    uint32_t *words = stage->words.items + at;
    uint32_t count = manifold->point_count;
    memcpy(words, manifold, VCNI_STAGED_HEAD * sizeof *words);
    for (uint32_t k = 4; k-- > 0;) {
        uint32_t *point = words + vcni_staged_size(k < count ? k : 0);
        memcpy(point, manifold->points[k], sizeof manifold->points[k]);
        point[4] = manifold->features[k];
    }
    return at + vcni_staged_size(count);
}

size_t vcni_staged_ground_size(const vcni_ground_collision *collision);

// The same for a manifold with a ground, which is the pair's a if `is_ground_first`.
uint32_t vcni_stage_put_ground(const vcni_stage *stage, uint32_t at, const vcni_ground_manifold *ground,
                               bool is_ground_first);

// Reads one back with zeros for its carried values, and returns the position after it.
static inline uint32_t vcni_stage_get(const vcni_stage *stage, uint32_t at, vcn_pair pair,
                                      vcn_manifold *manifold) {
    static const uint32_t no_point[VCNI_STAGED_POINT] = {0};
    const uint32_t *words = stage->words.items + at;
    uint32_t count = words[3] & 0xff, side = words[3] >> 8;
    manifold->a = pair.a;
    manifold->b = pair.b;
    float numbers[4];
    memcpy(numbers, words, sizeof numbers);
    // Adding 0 turns -0 into 0.
    for (int axis = 0; axis < 3; axis++)
        manifold->normal[axis] = numbers[axis] + 0;
    manifold->point_count = count;
    for (uint32_t k = 0; k < 4; k++) {
        const uint32_t *sources[2] = {no_point, words + vcni_staged_size(k < count ? k : 0)};
        const uint32_t kept[4] = {sources[k < count][4]};
        memcpy(numbers, sources[k < count], sizeof numbers);
        for (int i = 0; i < 4; i++)
            numbers[i] += 0;
        memcpy(&manifold->points[k], numbers, sizeof numbers);
        memcpy((char *)&manifold->points[k] + sizeof numbers, kept, sizeof kept);
    }
    for (uint32_t i = 0; i < 2; i++) {
        manifold->children[i] = VCN_NO_ID;
        manifold->triangles[i] = side == i + 1 ? words[vcni_staged_size(count)] : VCN_NO_ID;
        manifold->reserved[i] = 0;
    }
    if (side != VCNI_STAGED_CHILDREN)
        return at + vcni_staged_size(count) + (side != 0);
    memcpy(manifold->children, words + vcni_staged_size(count), sizeof manifold->children);
    memcpy(manifold->triangles, words + vcni_staged_size(count) + 2, sizeof manifold->triangles);
    return at + vcni_staged_size(count) + VCNI_STAGED_LONGEST_END;
}

#endif
