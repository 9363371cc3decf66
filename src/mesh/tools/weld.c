// Merges vertices by position, through a hash of the kept ones by grid cell.
//
// Kept vertices are more than the tolerance apart, so a cell of a few tolerances holds a bounded number of
// them, however many vertices fall into it. Cells are numbered in `double`, which no ratio of a coordinate to
// a tolerance overflows.
#include <vicinal/mesh_tools.h>

#include "base/error.h"
#include "base/float_guard.h"
#include "base/numbers.h"
#include "mesh/create.h"

// In tolerances; above 2, so that a vertex reaches into two cells at most on each axis. Wider cells mean
// fewer to look up, and more vertices in each.
#define CELL_WIDTH 3.0

// In tolerances: a little over 1, to cover the rounding of a distance.
#define REACH 1.001

// No two vertices are this far apart.
#define WIDEST_TOLERANCE (4 * VCN_MAX_COORDINATE)

typedef struct kept_vertex {
    float position[3];
    uint32_t next; // In the same bucket.
} kept_vertex;

typedef struct weld_grid {
    double tolerance;
    double cells_per_unit;
    uint32_t *buckets;
    size_t bucket_count;
    kept_vertex *kept;
    uint32_t kept_count;
} weld_grid;

// Without a tolerance each value is a cell. With one, 0 is the middle of a cell, since flat models lie there.
static uint64_t cell_of(const weld_grid *grid, double coordinate) {
    double cell = grid->tolerance > 0 ? floor(coordinate * grid->cells_per_unit + 0.5) : coordinate + 0.0;
    return vcni_double_bits(cell);
}

static uint32_t *bucket_of(const weld_grid *grid, uint64_t x, uint64_t y, uint64_t z) {
    uint64_t hash = vcni_hash_word(vcni_hash_word(vcni_mix(x), y), z);
    return &grid->buckets[(hash >> 32) * grid->bucket_count >> 32];
}

// Sets the coordinate's own cell, then the other one within reach if there is one. Returns their number.
static int cells_in_reach(const weld_grid *grid, double coordinate, uint64_t cells[2]) {
    cells[0] = cell_of(grid, coordinate);
    uint64_t below = cell_of(grid, coordinate - REACH * grid->tolerance);
    cells[1] = below != cells[0] ? below : cell_of(grid, coordinate + REACH * grid->tolerance);
    return cells[1] != cells[0] ? 2 : 1;
}

// The lowest of `first` and the bucket's vertices that are near `position`.
static uint32_t first_near(const weld_grid *grid, const uint32_t *bucket, const float position[3],
                           uint32_t first) {
    for (uint32_t at = *bucket; at != VCNI_NONE; at = grid->kept[at].next) {
        vcni_vec gap = vcni_sub(vcni_vec_of(grid->kept[at].position), vcni_vec_of(position));
        if (at < first && vcni_dot(gap, gap) <= grid->tolerance * grid->tolerance)
            first = at;
    }
    return first;
}

static uint32_t join_or_keep(weld_grid *grid, const float position[3]) {
    uint64_t cells[3][2];
    int counts[3];
    for (int axis = 0; axis < 3; axis++)
        counts[axis] = cells_in_reach(grid, position[axis], cells[axis]);
    uint32_t first = VCNI_NONE;
    for (int x = 0; x < counts[0]; x++)
        for (int y = 0; y < counts[1]; y++)
            for (int z = 0; z < counts[2]; z++)
                first =
                    first_near(grid, bucket_of(grid, cells[0][x], cells[1][y], cells[2][z]), position, first);
    if (first != VCNI_NONE)
        return first;

    uint32_t *bucket = bucket_of(grid, cells[0][0], cells[1][0], cells[2][0]);
    grid->kept[grid->kept_count] = (kept_vertex){{position[0], position[1], position[2]}, *bucket};
    *bucket = grid->kept_count;
    return grid->kept_count++;
}

static void weld(weld_grid *grid, const float *positions, size_t stride, size_t count, uint32_t *remap,
                 float *welded) {
    for (size_t i = 0; i < grid->bucket_count; i++)
        grid->buckets[i] = VCNI_NONE;
    for (size_t i = 0; i < count; i++) {
        float position[3];
        memcpy(position, (const char *)positions + i * stride, sizeof position);
        remap[i] = join_or_keep(grid, position);
    }
    for (size_t i = 0; welded && i < grid->kept_count; i++)
        memcpy((char *)welded + i * sizeof(float[3]), grid->kept[i].position, sizeof(float[3]));
}

vcn_status vcn_vertices_weld(const float *positions, size_t stride, size_t count,
                             const vcn_weld_options *options, uint32_t *remap, float *welded,
                             size_t *welded_count, vcn_error *error) {
    VCNI_GUARD_FLOATS(
        vcn_status, vcn_vertices_weld(positions, stride, count, options, remap, welded, welded_count, error));
    vcn_weld_options given = options ? *options : (vcn_weld_options){0};
    if (!welded_count)
        return vcni_fail_null(error, "welded_count");
    if (!remap && count)
        return vcni_fail_null(error, "remap");
    if (count > VCN_MESH_MAX_VERTICES)
        return vcni_fail(error, VCN_ERROR_LIMIT, 0, "At most %d vertices can be welded, not %zu.",
                         VCN_MESH_MAX_VERTICES, count);
    if (!(given.tolerance >= 0))
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0, "The tolerance is negative or NaN.");
    vcni_memory memory;
    if (vcni_check_reserved(given.reserved, sizeof given.reserved, "vcn_weld_options", error) ||
        vcni_memory_init(&memory, given.allocator, error))
        return VCN_ERROR_ARGUMENT;
    vcn_status status = vcni_check_positions(positions, &stride, count, error);
    if (status != VCN_OK)
        return status;

    weld_grid grid = {.tolerance = vcni_min(given.tolerance, WIDEST_TOLERANCE), .bucket_count = 2 * count};
    grid.cells_per_unit = grid.tolerance > 0 ? 1 / (CELL_WIDTH * grid.tolerance) : 0;
    if (VCNI_ALLOCATE(&memory, &grid.buckets, grid.bucket_count) &&
        VCNI_ALLOCATE(&memory, &grid.kept, count)) {
        weld(&grid, positions, stride, count, remap, welded);
        *welded_count = grid.kept_count;
    } else {
        status = vcni_fail_memory(error);
    }
    VCNI_RELEASE(&memory, grid.buckets, grid.bucket_count);
    VCNI_RELEASE(&memory, grid.kept, count);
    return status;
}
