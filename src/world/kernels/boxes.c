// Passes over arrays of bodies: slack, containment, overlap with a few, and finding their cells.
#include "world/kernels/entries.h"
#include "world/store/slack.h"

// How far ahead of a pass its boxes are fetched. The processor's own guess stops at the end of each page.
enum { FETCH_AHEAD = 64 };

uint64_t VCNI_KERNEL(contained_boxes)(const vcn_box *outer, const vcn_box *inner, uint64_t wanted) {
    uint64_t contained = 0;
    while (wanted) {
        uint32_t i = vcni_bit_take(&wanted, 0);
        contained |= (uint64_t)both_at_most_xyz(outer[i].min, inner[i].min, inner[i].max, outer[i].max) << i;
    }
    return contained;
}

uint64_t VCNI_KERNEL(within_slack)(const vcni_references *references, const vcn_box *boxes, uint64_t wanted) {
    uint64_t calm = 0;
    for (unsigned first = 0; first < 64; first += 8) {
        if (!(wanted >> first & UINT8_MAX))
            continue;
        f8 now[6];
        load_consecutive_boxes(boxes + first, now);
        for (int side = 0; side < 6; side++)
            now[side] = f8_abs(f8_sub(now[side], f8_load(references->boxes[first / 8][side])));
        f8 farthest = f8_max(f8_max(f8_max(now[0], now[1]), f8_max(now[2], now[3])), f8_max(now[4], now[5]));
        calm |= (uint64_t)m8_bits(
                    f8_at_most(f8_mul(farthest, f8_set(VCNI_ROUND_UP)), f8_load(references->slacks + first)))
                << first;
    }
    return calm;
}

void VCNI_KERNEL(overlap_few)(const vcn_box *boxes, const vcn_box *few, size_t count, uint64_t *overlapping) {
    f8 columns[8][6];
    for (size_t eighth = 0; eighth < 8; eighth++)
        load_consecutive_boxes(boxes + 8 * eighth, columns[eighth]);
    for (size_t i = 0; i < count; i++) {
        f8 own[6];
        for (int axis = 0; axis < 3; axis++) {
            own[axis] = f8_set(few[i].min[axis]);
            own[axis + 3] = f8_set(few[i].max[axis]);
        }
        uint64_t bits = 0;
        for (size_t eighth = 0; eighth < 8; eighth++) {
            const f8 *other = columns[eighth];
            m8 passed = m8_and(f8_at_most(own[0], other[3]), f8_at_most(other[0], own[3]));
            for (int axis = 1; axis < 3; axis++)
                passed = m8_and(passed, m8_and(f8_at_most(own[axis], other[axis + 3]),
                                               f8_at_most(other[axis], own[axis + 3])));
            bits |= (uint64_t)m8_bits(passed) << 8 * eighth;
        }
        overlapping[i] = bits;
    }
}

VCNI_ALWAYS_INLINE i8 cells_of(const vcni_grid *grid, int axis, f8 coordinates) {
    f8 cells = f8_mul(f8_sub(coordinates, f8_set(grid->origin[axis])), f8_set(grid->cells_per_unit));
    return i8_truncate(f8_min(f8_max(cells, f8_set(grid->first[axis])), f8_set(grid->last[axis])));
}

uint64_t VCNI_KERNEL(code_boxes)(const vcni_grid *shared_grid, const vcn_box *boxes, uint32_t *codes,
                                 uint64_t *wide_boxes) {
    vcni_grid grid = *shared_grid;
    uint64_t small = 0;
    uint64_t wide = 0;
    for (size_t first = 0; first < 64; first += 8) {
        for (size_t line = 0; line < 3; line++)
            vcni_prefetch((const char *)(boxes + first + FETCH_AHEAD) + 64 * line);
        f8 columns[6];
        load_consecutive_boxes(boxes + first, columns);
        f8 longest = f8_max(f8_max(f8_sub(columns[3], columns[0]), f8_sub(columns[4], columns[1])),
                            f8_sub(columns[5], columns[2]));
        small |= (uint64_t)m8_bits(f8_at_most(longest, f8_set(grid.large_size))) << first;

        i8 u = cells_of(&grid, 0, columns[grid.axes[0]]);
        i8 v = cells_of(&grid, 1, columns[grid.axes[1]]);
        i8 across_u = i8_sub(cells_of(&grid, 0, columns[grid.axes[0] + 3]), u);
        i8 across_v = i8_sub(cells_of(&grid, 1, columns[grid.axes[1] + 3]), v);
        wide |= (uint64_t)m8_bits(i8_less(i8_set(1), i8_or(across_u, across_v))) << first;
        i8 bin = i8_or(i8_xor(across_u, across_v), i8_shift_left(across_v, 1));
        i8 key = i8_add(u, i8_mul(v, i8_set(grid.row_stride)));
        i8_store(codes + first, i8_or(i8_shift_left(key, VCNI_BIN_BITS), bin));
    }
    *wide_boxes = wide;
    return ~small;
}
