// Reads manifolds back from the stage and copies them to their places, in whole vectors.
#include "base/numbers.h"
#include "base/simd/simd.h"
#include "collision/manifold/carry.h"
#include "collision/scene/stage.h"

_Static_assert(sizeof(vcn_manifold_point) == sizeof(uint32_t[8]), "A point is stored as one vector.");

// The parts of a point. Those of the points of a manifold begin at 4 less their number, so that spare ones
// get zeros.
typedef struct point_masks {
    uint32_t place[8], feature[8], kept[8];
} point_masks;

#define THERE                                                                                                \
    {                                                                                                        \
        {~0U, ~0U, ~0U, ~0U}, {0, 0, 0, 0, ~0U}, {                                                           \
            0, 0, 0, 0, ~0U, ~0U, ~0U, ~0U                                                                   \
        }                                                                                                    \
    }
static const point_masks MASKS[8] = {THERE, THERE, THERE, THERE};

VCNI_ALWAYS_INLINE i8 load_point(const vcn_manifold *manifold, size_t k) {
    return i8_load((const uint32_t *)(const void *)&manifold->points[k]);
}

// Whether `match` would give each point the old one at its own position.
VCNI_ALWAYS_INLINE bool goes_on_from(const uint32_t *words, const vcn_manifold *old, size_t size) {
    const uint32_t count = words[3] & 0xff, *features = words + VCNI_STAGED_HEAD + (size_t)4 * count;
    uint32_t changes = count ^ old->point_count;
    const point_masks *masks = &MASKS[4 - count];
    for (size_t k = 0; k < size; k++)
        changes |= (features[k] ^ old->points[k].feature) & masks[k].place[0];
    float normal[3];
    memcpy(normal, words, sizeof normal);
    return !changes && normal[0] * old->normal[0] + normal[1] * old->normal[1] + normal[2] * old->normal[2] >
                           VCNI_MATCH_COSINE;
}

// It has at most `size` points. If `old` is given, the features and carried values are its.
VCNI_ALWAYS_INLINE void unstage_one(const uint32_t *words, const vcn_manifold *old, size_t size,
                                    vcn_manifold *manifold) {
    static const uint32_t NO_NAMES[6] = {VCN_NO_ID, VCN_NO_ID, VCN_NO_ID, VCN_NO_ID};
    static const uint32_t NORMAL[8] = {~0U, ~0U, ~0U};
    const size_t count = words[3] & 0xff, side = words[3] >> 8;
    const uint32_t *features = words + VCNI_STAGED_HEAD + 4 * count;
    const point_masks *masks = &MASKS[4 - count];
    // Adding 0 turns -0 into 0.
    f8_store((float *)(void *)((char *)manifold + offsetof(vcn_manifold, normal)),
             f8_add(f8_from_bits(i8_and(i8_load(words), i8_load(NORMAL))), f8_set(0)));
    manifold->point_count = (uint32_t)count;
    for (size_t k = size; k < 4; k++)
        i8_store((uint32_t *)(void *)&manifold->points[k], i8_set(0));
    for (size_t k = 0; k < size; k++) {
        f8 place = f8_from_bits(i8_and(i8_load(words + VCNI_STAGED_HEAD + 4 * k), i8_load(masks[k].place)));
        i8 kept = old ? i8_and(load_point(old, k), i8_load(masks[k].kept))
                      : i8_and(i8_set(features[k]), i8_load(masks[k].feature));
        i8_store((uint32_t *)(void *)&manifold->points[k], i8_or(i8_bits(f8_add(place, f8_set(0))), kept));
    }
    char *names = (char *)manifold + offsetof(vcn_manifold, children);
    memcpy(names, NO_NAMES, sizeof NO_NAMES);
    if (side == VCNI_STAGED_CHILDREN)
        memcpy(names, features + count, VCNI_STAGED_LONGEST_END * sizeof *features);
    else if (side)
        manifold->triangles[side - 1] = features[count];
}

VCNI_ALWAYS_INLINE size_t unstage_all(const uint32_t *words, const vcni_staged_manifold *items, size_t count,
                                      size_t size, vcn_manifold *manifolds, uint32_t *unmatched) {
    size_t unmatched_count = 0;
    for (size_t i = 0; i < count; i++) {
        const vcni_staged_manifold item = items[i];
        if (item.old && goes_on_from(words + item.at, item.old, size)) {
            unstage_one(words + item.at, item.old, size, &manifolds[i]);
            continue;
        }
        unstage_one(words + item.at, NULL, size, &manifolds[i]);
        if (item.old)
            unmatched[unmatched_count++] = (uint32_t)i;
    }
    return unmatched_count;
}

static size_t unstage(const vcni_stage *stage, const vcni_staged_manifold *items, size_t count,
                      vcn_manifold *manifolds, uint32_t *unmatched) {
    const uint32_t *words = stage->words.items;
    // Round shapes and flat ones have at most two points.
    for (size_t i = 0; i < count; i++)
        if ((words[items[i].at + 3] & 0xff) > 2)
            return unstage_all(words, items, count, 4, manifolds, unmatched);
    return unstage_all(words, items, count, 2, manifolds, unmatched);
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
