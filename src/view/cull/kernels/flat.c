// Culls an array of boxes or balls, and checks them in the same pass.
//
// A block of items is turned into columns, so that each plane is loaded once for all of them. A bad item gets
// an infinite margin, which sends it down the slow path with the close cases.
#include "bvh/inputs.h"
#include "view/cull/kernels/heights.h"

enum { GROUPS = 4, BLOCK_SIZE = GROUPS * VCNI_LANES, COLUMNS_SIZE = 6 * VCNI_LANES };

// In items: far enough to hide the wait for memory.
enum { PREFETCH_DISTANCE = 4 * BLOCK_SIZE };

// These two fill the columns of eight items, and return their margins.

VCNI_ALWAYS_INLINE f8 read_boxes(const char *items, size_t stride, float *columns) {
    const float *rows[VCNI_LANES];
    for (size_t lane = 0; lane < VCNI_LANES; lane++)
        rows[lane] = (const float *)(items + lane * stride);
    f8 sides[6];
    f8_load_columns(rows, sides);
    for (size_t side = 0; side < 6; side++)
        f8_store(columns + side * VCNI_LANES, sides[side]);
    m8 is_ordered = m8_and(m8_and(f8_at_most(sides[0], sides[3]), f8_at_most(sides[1], sides[4])),
                           f8_at_most(sides[2], sides[5]));
    return f8_select(is_ordered, box_margin(columns), f8_set(INFINITY));
}

VCNI_ALWAYS_INLINE f8 read_balls(const char *items, size_t stride, float *columns) {
    for (size_t lane = 0; lane < VCNI_LANES; lane++)
        for (size_t field = 0; field < 4; field++)
            columns[field * VCNI_LANES + lane] = ((const float *)(items + lane * stride))[field];
    f8 radius = f8_load(columns + 24);
    f8 extent = radius;
    // A sum, unlike a maximum, keeps NaN.
    for (size_t axis = 0; axis < 3; axis++)
        extent = f8_add(extent, f8_abs(f8_load(columns + axis * VCNI_LANES)));
    return f8_select(f8_at_most(f8_set(0), radius), margin_for(extent), f8_set(INFINITY));
}

VCNI_ALWAYS_INLINE f8 foremost_height(const vcni_rough_plane *plane, const float *columns, bool is_ball) {
    if (!is_ball)
        return corner_height(plane, columns, plane->front_sides);
    return f8_rough_mul_add(f8_set(plane->length), f8_load(columns + 24),
                            height_of(plane, columns, columns + 8, columns + 16));
}

// Decides the items up to `end` one by one. Returns false at a bad one.
static bool cull_singly(vcni_cull_range *range, size_t end, verdict known, bool is_ball) {
    for (; range->next < end; range->next++, known.kept >>= 1, known.unsure >>= 1) {
        const void *item = range->items + range->next * range->stride;
        bool is_kept = known.kept & 1;
        if (known.unsure & 1) {
            if (is_ball ? vcni_ball_fault(item, FLT_MAX) != NULL : !vcni_box_is_valid(item))
                return false;
            is_kept = is_ball ? vcni_culler_keeps_ball(range->culler, item)
                              : vcni_culler_keeps_box(range->culler, vcni_all_planes(range->culler), item);
        }
        if (is_kept)
            range->kept[range->kept_count++] = (uint32_t)range->next;
    }
    return true;
}

VCNI_ALWAYS_INLINE verdict judge_block(const vcni_culler *culler, const char *items, size_t stride,
                                       bool is_ball) {
    _Alignas(32) float columns[GROUPS][COLUMNS_SIZE];
    f8 margins[GROUPS];
    f8 lowest[GROUPS];
    for (size_t group = 0; group < GROUPS; group++) {
        const char *first = items + group * VCNI_LANES * stride;
        margins[group] =
            is_ball ? read_balls(first, stride, columns[group]) : read_boxes(first, stride, columns[group]);
        lowest[group] = f8_set(FLT_MAX);
    }
    for (size_t i = 0; i < culler->count; i++)
        for (size_t group = 0; group < GROUPS; group++)
            lowest[group] =
                f8_min(lowest[group], foremost_height(&culler->rough[i], columns[group], is_ball));
    m8 is_kept[GROUPS];
    m8 is_sure[GROUPS];
    for (size_t group = 0; group < GROUPS; group++) {
        is_kept[group] = f8_less(margins[group], lowest[group]);
        is_sure[group] = f8_less(margins[group], f8_abs(lowest[group]));
    }
    return (verdict){m8_bits_of_four(is_kept), ~m8_bits_of_four(is_sure)};
}

VCNI_ALWAYS_INLINE void keep_block(vcni_cull_range *range, uint32_t kept) {
    uint32_t *to = range->kept + range->kept_count;
    for (size_t first = 0; first < BLOCK_SIZE; first += VCNI_LANES) {
        unsigned lanes = kept >> first & UINT8_MAX;
        i8_store(to, i8_add(i8_set((uint32_t)(range->next + first)), i8_set_lanes(lanes)));
        to += lane_count(lanes);
    }
    range->kept_count = (size_t)(to - range->kept);
    range->next += BLOCK_SIZE;
}

VCNI_ALWAYS_INLINE void cull_range(vcni_cull_range *range, size_t stride, bool is_ball) {
    while (range->end - range->next >= BLOCK_SIZE) {
        const char *items = range->items + range->next * stride;
        if (range->end - range->next >= PREFETCH_DISTANCE + BLOCK_SIZE)
            for (size_t i = 0; i < BLOCK_SIZE; i += 2)
                vcni_prefetch(items + (PREFETCH_DISTANCE + i) * stride);
        verdict block = judge_block(range->culler, items, stride, is_ball);
        if (!block.unsure)
            keep_block(range, block.kept);
        else if (!cull_singly(range, range->next + BLOCK_SIZE, block, is_ball))
            return;
    }
    cull_singly(range, range->end, (verdict){0, UINT32_MAX}, is_ball);
}

void VCNI_KERNEL(cull_boxes)(vcni_cull_range *range) {
    // A constant stride saves the arithmetic on addresses.
    if (range->stride == sizeof(vcn_box))
        cull_range(range, sizeof(vcn_box), false);
    else
        cull_range(range, range->stride, false);
}

void VCNI_KERNEL(cull_balls)(vcni_cull_range *range) {
    cull_range(range, range->stride, true);
}
