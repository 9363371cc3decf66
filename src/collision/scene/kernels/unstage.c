// Reads manifolds back from the stage and copies them to their places, in whole vectors.
#include "base/numbers.h"
#include "base/simd/simd.h"
#include "collision/scene/stage.h"

_Static_assert(sizeof(vcn_manifold_point) == sizeof(uint32_t[8]), "A point is stored as one vector.");

// For a point that is there: its place and depth, and its feature. Those of one that is not follow.
#define THERE                                                                                                \
    {                                                                                                        \
        {~0U, ~0U, ~0U, ~0U}, {                                                                              \
            0, 0, 0, 0, ~0U                                                                                  \
        }                                                                                                    \
    }
static const uint32_t MASKS[8][2][8] = {THERE, THERE, THERE, THERE};

VCNI_ALWAYS_INLINE void unstage_one(const uint32_t *words, vcn_manifold *manifold) {
    static const uint32_t NO_NAMES[6] = {VCN_NO_ID, VCN_NO_ID, VCN_NO_ID, VCN_NO_ID};
    static const uint32_t NORMAL[8] = {~0U, ~0U, ~0U};
    const size_t count = words[3] & 0xff, side = words[3] >> 8;
    const uint32_t *features = words + VCNI_STAGED_HEAD + 4 * count, *end = features + count;
    // Adding 0 turns -0 into 0.
    f8_store((float *)(void *)((char *)manifold + offsetof(vcn_manifold, normal)),
             f8_add(f8_from_bits(i8_and(i8_load(words), i8_load(NORMAL))), f8_set(0)));
    manifold->point_count = (uint32_t)count;
    for (size_t k = 0; k < 4; k++) {
        const uint32_t(*masks)[8] = MASKS[4 - count + k];
        f8 point = f8_from_bits(i8_and(i8_load(words + VCNI_STAGED_HEAD + 4 * k), i8_load(masks[0])));
        i8_store((uint32_t *)(void *)&manifold->points[k],
                 i8_or(i8_bits(f8_add(point, f8_set(0))), i8_and(i8_set(features[k]), i8_load(masks[1]))));
    }
    char *names = (char *)manifold + offsetof(vcn_manifold, children);
    memcpy(names, NO_NAMES, sizeof NO_NAMES);
    if (side == VCNI_STAGED_CHILDREN)
        memcpy(names, end, VCNI_STAGED_LONGEST_END * sizeof *end);
    else if (side)
        manifold->triangles[side - 1] = *end;
}

static void unstage(const vcni_stage *stage, const uint32_t *positions, size_t count,
                    vcn_manifold *manifolds) {
    const uint32_t *words = stage->words.items;
    for (size_t i = 0; i < count; i++)
        unstage_one(words + positions[i], &manifolds[i]);
}

static void copy(const vcn_manifold *const *from, vcn_manifold *const *to, size_t count) {
    enum { LAST = sizeof(vcn_manifold) - sizeof(uint32_t[8]) };
    for (size_t i = 0; i < count; i++) {
        const char *source = (const char *)from[i];
        char *target = (char *)to[i];
        for (size_t part = 0; part * sizeof(uint32_t[8]) < sizeof(vcn_manifold); part++) {
            size_t offset = vcni_min_size(part * sizeof(uint32_t[8]), LAST);
            i8_store((uint32_t *)(void *)(target + offset),
                     i8_load((const uint32_t *)(const void *)(source + offset)));
        }
    }
}

const vcni_stage_kernels VCNI_KERNEL(stage_kernels) = {unstage, copy};
