// A mesh that is a grid of heights. It stores no triangles and no boxes, and makes the nodes and leaves of
// its tree when a walk asks for them, so the walks of meshes serve it too.
//
// A leaf is two by two cells. A node is four by two blocks of the level below, or on every other level two by
// four. Each node's lowest and highest height is kept, as in a min-max mipmap.
#ifndef VICINAL_MESH_GRID_H
#define VICINAL_MESH_GRID_H

#include "base/bytes.h"
#include "mesh/mesh.h"

// The leaves are level 0. Nine more cover the largest grid.
enum { VCNI_GRID_LEVELS = 10, VCNI_GRID_MAX_CELLS = 1 << 14 };

// A height is a float without this many of its lowest bits. They pay for the holes and the tree.
enum { VCNI_DROPPED_BITS = 4 };

// Of the cells that are no holes. With none, `low` is above `high`.
typedef struct vcni_height_range {
    float low, high;
} vcni_height_range;

typedef struct vcni_grid_level {
    uint32_t first, columns; // Of its ranges.
} vcni_grid_level;

typedef struct vcni_grid {
    uint32_t columns, rows; // Of cells. There is one more of samples.
    float cell_size[2];
    uint32_t root_level;
    vcni_grid_level levels[VCNI_GRID_LEVELS];
    size_t range_count;
    vcni_height_range *ranges;
    uint8_t *heights; // 28 bits a sample, row by row.
    uint8_t *holes;   // A bit a cell.
} vcni_grid;

// From the first up to the last, which is left out.
typedef struct vcni_cell_span {
    uint32_t first[2], end[2]; // Column, then row.
} vcni_cell_span;

static inline float vcni_grid_place(const vcni_grid *grid, int side, uint32_t line) {
    return (float)(int32_t)line * grid->cell_size[side];
}

static inline uint32_t vcni_grid_sample(const vcni_grid *grid, uint32_t column, uint32_t row) {
    return row * (grid->columns + 1) + column;
}

static inline float vcni_grid_height(const vcni_grid *grid, uint32_t sample) {
    const uint8_t *bytes = grid->heights + sample * 7 / 2;
    return vcni_float_from_bits(vcni_get_u32(&bytes) >> sample % 2 * 4 << VCNI_DROPPED_BITS);
}

// The bits of at least 25 cells, from this one on.
static inline uint32_t vcni_grid_holes(const vcni_grid *grid, uint32_t column, uint32_t row) {
    uint32_t cell = row * grid->columns + column;
    const uint8_t *bytes = grid->holes + cell / 8;
    return vcni_get_u32(&bytes) >> cell % 8;
}

// The cells from `*first` up to `*end` reach into the interval. There are none for NaN.
static inline void vcni_grid_lines_in(const vcni_grid *grid, int side, float low, float high, uint32_t *first,
                                      uint32_t *end) {
    uint32_t count = side ? grid->rows : grid->columns;
    *first = *end = 0;
    if (!(high >= 0 && low <= vcni_grid_place(grid, side, count)))
        return;
    // A quotient is off by less than one, so only the lines next to it need a look.
    *first = (uint32_t)(int32_t)vcni_min(vcni_max(low / grid->cell_size[side], 0), (float)(count - 1));
    *first -= *first > 0 && vcni_grid_place(grid, side, *first) >= low;
    *first += vcni_grid_place(grid, side, *first + 1) < low;
    *end = (uint32_t)(int32_t)vcni_min(high / grid->cell_size[side], (float)(count - 1)) + 1;
    *end += *end < count && vcni_grid_place(grid, side, *end) <= high;
    *end -= vcni_grid_place(grid, side, *end - 1) > high;
}

// The cells that overlap a box as seen from above, holes included.
static inline vcni_cell_span vcni_grid_cells_in(const vcni_grid *grid, const vcn_box *box) {
    vcni_cell_span span;
    vcni_grid_lines_in(grid, 0, box->min[0], box->max[0], &span.first[0], &span.end[0]);
    vcni_grid_lines_in(grid, 1, box->min[2], box->max[2], &span.first[1], &span.end[1]);
    return span;
}

// Makes an empty `mesh`, whose memory is set, a grid of that many cells, with no holes. Its heights are to be
// set, and then fitted. Returns false if memory ran out; it must be released either way.
bool vcni_grid_allocate(vcn_mesh *mesh, vcni_grid *grid, uint32_t columns, uint32_t rows,
                        const float cell_size[2]);
void vcni_grid_release(vcn_mesh *mesh);

// Rounds a height that is within VCN_MAX_COORDINATE.
void vcni_grid_set_height(vcni_grid *grid, uint32_t sample, float height);
void vcni_grid_set_hole(vcn_mesh *mesh, uint32_t column, uint32_t row, bool is_hole);

// Brings the ranges and the mesh's bounds up to date, after the cells of `span` have changed.
void vcni_grid_fit(vcn_mesh *mesh, vcni_cell_span span);

#endif
