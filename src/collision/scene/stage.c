// Hands out room for new manifolds to jobs, and grows it between their runs.
#include "collision/scene/stage.h"

#include "base/numbers.h"
#include "collision/manifold/carry.h"

uint32_t vcni_stage_claim(vcni_stage *stage, size_t size) {
    long first;
    do {
        first = vcni_atomic_load(&stage->claimed);
    } while (
        !vcni_atomic_replace(&stage->claimed, first, (long)vcni_min_size((size_t)first + size, INT32_MAX)));
    if ((size_t)first + size <= stage->words.capacity)
        return (uint32_t)first;
    // Only the first claim to fail comes here.
    if ((size_t)first <= stage->words.capacity)
        stage->words.count = (size_t)first;
    return VCNI_NONE;
}

bool vcni_run_staging_jobs(vcni_stage *stage, vcni_memory *memory, size_t usual_count, const vcn_tasks *tasks,
                           vcn_task_fn *job, void *argument, size_t job_count) {
    for (stage->is_rerun = false;; stage->is_rerun = true) {
        vcni_atomic_store(&stage->claimed, (long)stage->words.count);
        vcni_run_jobs(tasks, job, argument, job_count);
        size_t claimed = (size_t)vcni_atomic_load(&stage->claimed);
        if (claimed <= stage->words.capacity) {
            stage->words.count = claimed;
            return true;
        }
        if (claimed >= INT32_MAX / 2)
            return false;
        // The number of tests wavers widely, but seldom beyond the number of manifolds.
        size_t roomy = vcni_min_size(claimed + claimed / 2, usual_count * VCNI_STAGED_FULL);
        if (!VCNI_RESERVE_TIGHTLY(memory, &stage->words,
                                  vcni_max_size(claimed, roomy) + 4 * (size_t)VCNI_STAGED_FULL))
            return false;
    }
}

size_t vcni_staged_ground_size(const vcni_ground_collision *collision) {
    size_t size = 0;
    for (const vcni_ground_manifold *next = collision->manifolds;
         next < collision->manifolds + collision->count; next++)
        size += vcni_staged_size(next->manifold.point_count) +
                (next->compound.is_set ? VCNI_STAGED_LONGEST_END : next->triangles[0] != VCN_NO_ID);
    return size ? size + vcni_staged_spare(collision->manifolds[collision->count - 1].manifold.point_count)
                : 0;
}

uint32_t vcni_stage_put_ground(const vcni_stage *stage, uint32_t at, const vcni_ground_manifold *ground,
                               bool is_ground_first) {
    vcni_fresh_manifold manifold =
        is_ground_first ? vcni_reverse_manifold(ground->manifold) : ground->manifold;
    uint32_t end = at + vcni_stage_put(stage->words.items + at, &manifold);
    if (ground->compound.is_set) {
        uint32_t *names = stage->words.items + end;
        stage->words.items[at + 3] |= VCNI_STAGED_CHILDREN << 8;
        names[is_ground_first] = ground->compound.children[0];
        names[!is_ground_first] = ground->compound.children[1];
        names[2 + is_ground_first] = ground->compound.triangle;
        names[2 + !is_ground_first] = vcni_deepest_triangle(ground);
        return end + VCNI_STAGED_LONGEST_END;
    }
    if (ground->triangles[0] == VCN_NO_ID)
        return end;
    stage->words.items[at + 3] |= (is_ground_first ? 1U : 2U) << 8;
    stage->words.items[end] = vcni_deepest_triangle(ground);
    return end + 1;
}
