// Lays a grid over a scene.
#include "world/hash/hash.h"

// The cells over the bulk of the scene are numbered directly while there are this many bodies to each.
enum { MIN_BODIES_PER_CELL = 16, SPARE_CELLS = 64 };

// 2^29 over the golden ratio: two cells with the same key lie at least 15,000 cells apart. They would only be
// swept together, which is harmless.
enum { SPARSE_ROW_STRIDE = 331804471 };
static const float FARTHEST_CELL = 0x1p23F;

// A sparse grid is good while its cells are within this factor of the best size, and the crowd is within so
// many cells of its origin.
static const float CELL_TOLERANCE = 1.25F;
static const float FARTHEST_ORIGIN = 0x1p16F;

vcni_grid vcni_plan_grid(const vcni_scale *scale, float chosen_cell_size, size_t *cell_count) {
    int sweep_axis = vcni_box_longest_axis(&scale->bulk);
    float cell_size = chosen_cell_size > 0 ? vcni_max(chosen_cell_size, FLT_MIN) : scale->cell_size;
    vcni_grid grid = {.axes = {(sweep_axis + 1) % 3, (sweep_axis + 2) % 3, sweep_axis},
                      .cell_size = cell_size,
                      .cells_per_unit = 1 / cell_size,
                      .large_size = vcni_min(cell_size * VCNI_LARGE_CELLS, FLT_MAX)};
    double extents[3];
    for (int axis = 0; axis < 3; axis++)
        extents[axis] = (double)scale->bulk.max[axis] - scale->bulk.min[axis];
    // Rows run along the thinner axis, so that the row before is still in the cache.
    if (extents[grid.axes[0]] > extents[grid.axes[1]]) {
        grid.axes[0] = (sweep_axis + 2) % 3;
        grid.axes[1] = (sweep_axis + 1) % 3;
    }
    double counts[2];
    for (int i = 0; i < 2; i++)
        counts[i] = floor(extents[grid.axes[i]] / cell_size) + 1;
    size_t most_cells = scale->body_count / MIN_BODIES_PER_CELL + SPARE_CELLS;
    grid.is_sparse = counts[0] * counts[1] > (double)most_cells;
    // Where the distance from the origin overflows, it must give the next cell, or a body there spans
    // millions.
    float farthest = vcni_min(floorf(FLT_MAX * grid.cells_per_unit), FARTHEST_CELL);
    for (int i = 0; i < 2; i++) {
        int axis = grid.axes[i];
        float start =
            (float)(vcni_box_center(&scale->bulk, axis) - (counts[i] * cell_size + scale->typical_size) / 2);
        grid.origin[i] = grid.is_sparse ? scale->middle[axis] : vcni_max(start, -FLT_MAX);
        bool is_open = grid.is_sparse && counts[i] > 1;
        grid.first[i] = is_open ? -farthest : 0;
        grid.last[i] = is_open ? farthest : vcni_min((float)(counts[i] - 1), farthest);
    }
    grid.row_stride = grid.is_sparse ? SPARSE_ROW_STRIDE : (uint32_t)counts[0];
    *cell_count = grid.is_sparse ? 0 : (size_t)(counts[0] * counts[1]);
    return grid;
}

bool vcni_grid_is_as_good(const vcni_grid *old, const vcni_grid *planned) {
    bool is_good = old->is_sparse && old->cell_size <= planned->cell_size * CELL_TOLERANCE &&
                   planned->cell_size <= old->cell_size * CELL_TOLERANCE;
    for (int i = 0; i < 2; i++)
        is_good &= old->axes[i] == planned->axes[i] && (old->first[i] < 0) == (planned->first[i] < 0) &&
                   fabsf(old->origin[i] - planned->origin[i]) * old->cells_per_unit < FARTHEST_ORIGIN;
    return is_good;
}
