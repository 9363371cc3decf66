// Finds the triangles of a heightfield that overlap a small box, straight from the cells beneath it.
#include "collision/manifold/kernels/soup.h"

// Each cell takes two lanes, one for each triangle.
enum { CELLS_AT_ONCE = 4 };
static const uint32_t LANE_CELLS[8] = {0, 0, 1, 1, 2, 2, 3, 3}, LANE_HALVES[8] = {0, 1, 0, 1, 0, 1, 0, 1};

// The heights at each lane's cell, and at the one after it. Beyond `count` cells they mean nothing.
VCNI_ALWAYS_INLINE void load_row(const vcni_grid *grid, uint32_t column, uint32_t row, uint32_t count,
                                 f8 heights[2]) {
    uint32_t first = vcni_grid_sample(grid, column, row);
    heights[0] = heights[1] = f8_set(vcni_grid_height(grid, first));
    for (uint32_t step = 1; step <= CELLS_AT_ONCE; step++) {
        f8 height = f8_set(vcni_grid_height(grid, first + (step < count ? step : count)));
        heights[0] = f8_select(i8_equal(i8_load(LANE_CELLS), i8_set(step)), height, heights[0]);
        heights[1] = f8_select(i8_equal(i8_load(LANE_CELLS), i8_set(step - 1)), height, heights[1]);
    }
}

// Both lanes of each of four cells whose bit is set.
VCNI_ALWAYS_INLINE unsigned lanes_of_cells(unsigned cells) {
    return ((cells & 1) | (cells & 2) << 1 | (cells & 4) << 2 | (cells & 8) << 3) * 3;
}

// Goes through the rows of `span` with up to four of its columns. Returns the bits of the holes met.
VCNI_ALWAYS_INLINE unsigned copy_strip(const vcni_grid *grid, vcni_cell_span span, uint32_t column,
                                       const vcn_box *box, raw_triangles *raw) {
    uint32_t count = span.end[0] - column < CELLS_AT_ONCE ? span.end[0] - column : CELLS_AT_ONCE;
    m8 is_second = i8_equal(i8_load(LANE_HALVES), i8_set(1));
    i8 columns = i8_add(i8_set(column), i8_load(LANE_CELLS));
    f8 left = f8_scale(f8_from_i8(columns), grid->cell_size[0]);
    f8 right = f8_scale(f8_from_i8(i8_add(columns, i8_set(1))), grid->cell_size[0]);
    f8 near[2], far[2];
    load_row(grid, column, span.first[1], count, far);
    unsigned all_holes = 0;
    for (uint32_t row = span.first[1]; row < span.end[1] && raw->count <= SOUP_TRIANGLES; row++) {
        near[0] = far[0];
        near[1] = far[1];
        load_row(grid, column, row + 1, count, far);
        f8 front = f8_set(vcni_grid_place(grid, 1, row)), back = f8_set(vcni_grid_place(grid, 1, row + 1));
        i8 ids = i8_add(i8_shift_left(i8_add(columns, i8_set(row * grid->columns)), 1), i8_load(LANE_HALVES));
        const f8 rows[10] = {left,
                             near[0],
                             front,
                             f8_select(is_second, right, left),
                             f8_select(is_second, far[1], far[0]),
                             back,
                             right,
                             f8_select(is_second, near[1], far[1]),
                             f8_select(is_second, front, back),
                             f8_from_bits(ids)};
        m8 overlaps = m8_and(f8_at_most(f8_min(f8_min(rows[1], rows[4]), rows[7]), f8_set(box->max[1])),
                             f8_at_most(f8_set(box->min[1]), f8_max(f8_max(rows[1], rows[4]), rows[7])));
        unsigned holes = vcni_grid_holes(grid, column, row) & first_lanes(count);
        unsigned lanes = m8_bits(overlaps) & lanes_of_cells(first_lanes(count) & ~holes);
        size_t at = raw->count;
        for (int i = 0; i < 10; i++)
            copy_set_lanes(raw->rows[i] + at, &rows[i], lanes);
        raw->count = at + lane_count(lanes);
        all_holes |= holes;
    }
    return all_holes;
}

void VCNI_KERNEL(copy_cells)(const vcni_grid *grid, vcni_cell_span span, const vcn_box *box,
                             raw_triangles *raw) {
    raw->count = 0;
    unsigned holes = 0;
    for (uint32_t column = span.first[0]; column < span.end[0] && span.first[1] < span.end[1];
         column += CELLS_AT_ONCE)
        holes |= copy_strip(grid, span, column, box, raw);
    raw->has_no_rim = !holes && box->min[0] > 0 && box->max[0] < vcni_grid_place(grid, 0, grid->columns) &&
                      box->min[2] > 0 && box->max[2] < vcni_grid_place(grid, 1, grid->rows);
}
