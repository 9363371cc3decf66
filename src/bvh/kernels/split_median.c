// Splits points at the median of their widest axis, by quickselect (Hoare, 1961).
//
// Ties may fall on either side, and the last few points are ranked in vectors. The kd-tree and the R-tree
// must order ties by id, so they share only the partition with this.
#include "base/partition.h"
#include "bvh/kernels/entries.h"

// Enough points to tell the longest axis; few enough that one far body seldom decides it.
enum { AXIS_SAMPLES = 32 };

// Up to this many points are put in order by counting, which beats further rounds of partitioning.
enum { RANK_LIMIT = 32 };

// A vector holds two points. Their indices ride along in lanes that are never read.
static int widest_axis(const vcni_build_point *points, size_t count) {
    f8 lowest = f8_load((const float *)&points[count - 2]);
    f8 highest = lowest;
    // An odd step does not fall in with the rows of a lattice whose sides are powers of two.
    size_t step = count <= AXIS_SAMPLES ? 2 : (2 * count / AXIS_SAMPLES) | 1;
    for (size_t i = 0; i + 2 < count; i += step) {
        lowest = f8_min(lowest, f8_load((const float *)&points[i]));
        highest = f8_max(highest, f8_load((const float *)&points[i]));
    }
    float low[8];
    float high[8];
    f8_store(low, lowest);
    f8_store(high, highest);
    vcn_box spread;
    for (int axis = 0; axis < 3; axis++) {
        spread.min[axis] = vcni_min(low[axis], low[axis + 4]);
        spread.max[axis] = vcni_max(high[axis], high[axis + 4]);
    }
    return vcni_box_longest_axis(&spread);
}

static void sort_by_rank(vcni_build_point *points, size_t count, int axis) {
    vcni_build_point copy[RANK_LIMIT];
    uint32_t keys[RANK_LIMIT];
    for (size_t i = 0; i < RANK_LIMIT; i += 8)
        i8_store(keys + i, i8_set(INT32_MAX));
    for (size_t i = 0; i < count; i++) {
        copy[i] = points[i];
        // The position replaces the lowest bits, so that no two keys are equal.
        keys[i] =
            ((vcni_float_order(points[i].center[axis]) ^ 0x80000000U) & ~(RANK_LIMIT - 1U)) | (uint32_t)i;
    }
    for (size_t i = 0; i < count; i++) {
        m8 lower[4];
        for (size_t j = 0; j < 4; j++)
            lower[j] = i8_less(i8_load(keys + 8 * j), i8_set(keys[i]));
        points[vcni_count_bits(m8_bits_of_four(lower))] = copy[i];
    }
}

// Of three points at random, the one whose rank is nearest to that of the `wanted` point.
static float choose_pivot(const vcni_build_point *points, size_t count, size_t wanted, int axis,
                          uint64_t seed) {
    float values[3];
    uint64_t random = vcni_mix(seed + count);
    for (int i = 0; i < 3; i++)
        values[i] = points[(((random >> 21 * i) & 0x1fffff) * count) >> 21].center[axis];
    float low = vcni_min(values[0], values[1]);
    float high = vcni_max(values[0], values[1]);
    if (wanted < count / 4)
        return vcni_min(low, values[2]);
    if (wanted > count - count / 4)
        return vcni_max(high, values[2]);
    return vcni_max(low, vcni_min(high, values[2]));
}

typedef struct split_plane {
    int axis;
    float at;
} split_plane;

static inline bool is_below(const void *point, const void *pivot) {
    const split_plane *plane = pivot;
    return ((const vcni_build_point *)point)->center[plane->axis] < plane->at;
}

static inline bool is_not_above(const void *point, const void *pivot) {
    const split_plane *plane = pivot;
    return ((const vcni_build_point *)point)->center[plane->axis] <= plane->at;
}

void VCNI_KERNEL(split_median)(vcni_build_point *points, size_t count, size_t front_count) {
    int axis = widest_axis(points, count);
    for (uint64_t round = 0; count > RANK_LIMIT && front_count > 0 && front_count < count; round++) {
        split_plane pivot = {axis, choose_pivot(points, count, front_count, axis, round << 32)};
        size_t below = vcni_partition(points, count, sizeof *points, is_below, &pivot);
        if (below == 0) {
            // The pivot is the least value. Its copies may be split anywhere.
            below = vcni_partition(points, count, sizeof *points, is_not_above, &pivot);
            if (below >= front_count)
                return;
        }
        if (below > front_count) {
            count = below;
        } else {
            points += below;
            count -= below;
            front_count -= below;
        }
    }
    if (front_count > 0 && front_count < count)
        sort_by_rank(points, count, axis);
}
