// Creates heightfields, and reads and edits them.
#include "collision/heightfield/heightfield.h"

#include "base/float_guard.h"
#include "collision/shape/kind.h"
#include "mesh/kernels.h"

_Static_assert(VCN_HEIGHTFIELD_MAX_SIDE == VCNI_GRID_MAX_CELLS + 1, "A reference has room for no more.");

static vcn_box bounds_of_heightfield(const vcn_shape *shape) {
    return shape->heightfield->surface.tree.bounds;
}

// Those in holes count too, since they have numbers.
static size_t triangles_of_heightfield(const void *heightfield) {
    const vcni_grid *grid = &((const vcn_heightfield *)heightfield)->grid;
    return (size_t)2 * grid->columns * grid->rows;
}

const vcni_kind_functions vcni_heightfield_functions = {.local_bounds = bounds_of_heightfield,
                                                        .part_count = triangles_of_heightfield};

vcn_shape vcn_shape_heightfield(const vcn_heightfield *heightfield, const vcn_transform *transform) {
    vcn_shape shape = vcn_shape_mesh(NULL, transform);
    shape.kind = VCN_SHAPE_HEIGHTFIELD;
    shape.heightfield = heightfield;
    return shape;
}

static vcn_status check_side(size_t count, float cell_size, size_t side, vcn_error *error) {
    const char *lines = side ? "rows" : "columns";
    if (count < 2 || count > VCN_HEIGHTFIELD_MAX_SIDE)
        return vcni_fail(error, count < 2 ? VCN_ERROR_ARGUMENT : VCN_ERROR_LIMIT, side,
                         "A heightfield has from 2 to %d %s of samples, not %zu.", VCN_HEIGHTFIELD_MAX_SIDE,
                         lines, count);
    if (!(cell_size > 0 && (float)(count - 1) * cell_size <= VCN_MAX_COORDINATE))
        return vcni_fail(error, VCN_ERROR_GEOMETRY, side,
                         "`cell_size[%zu]` is %g; it must be above 0, and keep all %zu %s within "
                         "VCN_MAX_COORDINATE, 1e18.",
                         side, (double)cell_size, count, lines);
    return VCN_OK;
}

vcn_status vcni_heightfield_allocate(const vcn_heightfield_data *data, const vcn_heightfield_options *options,
                                     vcn_heightfield **heightfield, vcn_error *error) {
    vcn_mesh surface = {0};
    vcn_simd simd = options ? options->simd : VCN_SIMD_BEST;
    if (vcni_check_simd(simd, error) ||
        VCNI_MEMORY_FROM_OPTIONS(&surface.tree.memory, options, "vcn_heightfield_options", error))
        return VCN_ERROR_ARGUMENT;
    vcn_status status = check_side(data->column_count, data->cell_size[0], 0, error);
    status = status == VCN_OK ? check_side(data->row_count, data->cell_size[1], 1, error) : status;
    if (status != VCN_OK)
        return status;
    surface.tree.simd = vcn_simd_choose(simd);
    surface.kernels = VCNI_KERNELS_WITH_AVX512(grid_kernels, surface.tree.simd);
    vcn_heightfield *made = vcni_allocate(&surface.tree.memory, sizeof *made);
    if (!made)
        return vcni_fail_memory(error);
    made->surface = surface;
    if (!vcni_grid_allocate(&made->surface, &made->grid, (uint32_t)data->column_count - 1,
                            (uint32_t)data->row_count - 1, data->cell_size)) {
        vcn_heightfield_destroy(made);
        return vcni_fail_memory(error);
    }
    *heightfield = made;
    return VCN_OK;
}

void vcn_heightfield_destroy(vcn_heightfield *heightfield) {
    if (!heightfield)
        return;
    vcni_grid_release(&heightfield->surface);
    vcni_release(&heightfield->surface.tree.memory, heightfield, sizeof *heightfield);
}

vcn_status vcn_heightfield_create(const vcn_heightfield_data *data, const vcn_heightfield_options *options,
                                  vcn_heightfield **heightfield, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_heightfield_create(data, options, heightfield, error));
    if (!heightfield)
        return vcni_fail_null(error, "heightfield");
    *heightfield = NULL;
    if (!data)
        return vcni_fail_null(error, "data");
    if (vcni_check_reserved(data->reserved, sizeof data->reserved, "vcn_heightfield_data", error))
        return VCN_ERROR_ARGUMENT;
    vcn_heightfield *made;
    vcn_status status = vcni_heightfield_allocate(data, options, &made, error);
    if (status != VCN_OK)
        return status;
    if (data->heights)
        status = vcn_heightfield_set_heights(made, NULL, data->heights, data->row_stride, error);
    else
        vcni_heightfield_fit_all(made);
    if (status == VCN_OK && data->holes)
        status = vcn_heightfield_set_holes(made, NULL, data->holes, data->hole_row_stride, error);
    if (status == VCN_OK)
        *heightfield = made;
    else
        vcn_heightfield_destroy(made);
    return status;
}

vcn_heightfield_info vcn_heightfield_get_info(const vcn_heightfield *heightfield) {
    vcn_heightfield_info info = {0};
    if (!heightfield)
        return info;
    const vcni_grid *grid = &heightfield->grid;
    info.column_count = (size_t)grid->columns + 1;
    info.row_count = (size_t)grid->rows + 1;
    memcpy(info.cell_size, grid->cell_size, sizeof info.cell_size);
    info.hole_count = (size_t)grid->columns * grid->rows - heightfield->surface.triangle_count / 2;
    info.bytes = heightfield->surface.tree.memory.bytes;
    return info;
}

vcn_status vcni_span_of_region(const vcni_grid *grid, const vcn_heightfield_region *region,
                               bool is_of_samples, vcni_cell_span *span, vcn_error *error) {
    *span = (vcni_cell_span){{0, 0}, {grid->columns + is_of_samples, grid->rows + is_of_samples}};
    for (size_t side = 0; region && side < 2; side++) {
        size_t first = side ? region->row : region->column;
        size_t count = side ? region->row_count : region->column_count, all = span->end[side];
        if (first > all || count > all - first)
            return vcni_fail(error, VCN_ERROR_ARGUMENT, side,
                             "The region has %zu %s from %zu on, and the heightfield only %zu of %s.", count,
                             side ? "rows" : "columns", first, all, is_of_samples ? "samples" : "cells");
        span->first[side] = (uint32_t)first;
        span->end[side] = (uint32_t)(first + count);
    }
    return VCN_OK;
}

vcni_cell_span vcni_cells_around(const vcni_grid *grid, vcni_cell_span samples) {
    for (int side = 0; side < 2; side++) {
        samples.first[side] -= samples.first[side] > 0;
        samples.end[side] -= samples.end[side] > (side ? grid->rows : grid->columns);
    }
    return samples;
}

// Of the heights, or else of the holes. A stride of 0 is replaced.
static vcn_status check_access(const vcn_heightfield *heightfield, const vcn_heightfield_region *region,
                               bool is_of_heights, const void *items, size_t *row_stride,
                               vcni_cell_span *span, vcn_error *error) {
    if (!heightfield)
        return vcni_fail_null(error, "heightfield");
    if (vcni_span_of_region(&heightfield->grid, region, is_of_heights, span, error))
        return VCN_ERROR_ARGUMENT;
    if (vcni_span_is_empty(*span)) {
        *span = (vcni_cell_span){{0, 0}, {0, 0}};
        return VCN_OK;
    }
    const char *name = is_of_heights ? "heights" : "holes";
    if (!items)
        return vcni_fail_null(error, name);
    size_t row_size = (span->end[0] - span->first[0]) * (is_of_heights ? sizeof(float) : sizeof(bool));
    *row_stride = *row_stride ? *row_stride : row_size;
    if (*row_stride < row_size)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0,
                         "The `row_stride` of the %s is %zu bytes, and a row takes %zu.", name, *row_stride,
                         row_size);
    return VCN_OK;
}

static size_t offset_in(vcni_cell_span span, size_t row_stride, uint32_t column, uint32_t row) {
    return (row - span.first[1]) * row_stride + (column - span.first[0]) * sizeof(float);
}

static float height_in(const float *heights, size_t offset) {
    float height;
    memcpy(&height, (const char *)heights + offset, sizeof height);
    return height;
}

static vcn_status check_heights(vcni_cell_span span, const float *heights, size_t row_stride,
                                vcn_error *error) {
    size_t index = 0;
    for (uint32_t row = span.first[1]; row < span.end[1]; row++) {
        for (uint32_t column = span.first[0]; column < span.end[0]; column++, index++) {
            float height = height_in(heights, offset_in(span, row_stride, column, row));
            if (!(fabsf(height) <= VCN_MAX_COORDINATE))
                return vcni_fail(error, VCN_ERROR_GEOMETRY, index,
                                 "The height for column %lu, row %lu (item %zu) is %s.",
                                 (unsigned long)column, (unsigned long)row, index,
                                 isnan(height) ? "NaN" : "beyond VCN_MAX_COORDINATE, 1e18");
        }
    }
    return VCN_OK;
}

vcn_status vcn_heightfield_set_heights(vcn_heightfield *heightfield, const vcn_heightfield_region *region,
                                       const float *heights, size_t row_stride, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status,
                      vcn_heightfield_set_heights(heightfield, region, heights, row_stride, error));
    vcni_cell_span span;
    vcn_status status = check_access(heightfield, region, true, heights, &row_stride, &span, error);
    status = status == VCN_OK ? check_heights(span, heights, row_stride, error) : status;
    if (status != VCN_OK || vcni_span_is_empty(span))
        return status;
    vcni_grid *grid = &heightfield->grid;
    for (uint32_t row = span.first[1]; row < span.end[1]; row++)
        for (uint32_t column = span.first[0]; column < span.end[0]; column++)
            vcni_grid_set_height(grid, vcni_grid_sample(grid, column, row),
                                 height_in(heights, offset_in(span, row_stride, column, row)));
    vcni_grid_fit(&heightfield->surface, vcni_cells_around(grid, span));
    return VCN_OK;
}

vcn_status vcn_heightfield_get_heights(const vcn_heightfield *heightfield,
                                       const vcn_heightfield_region *region, float *heights,
                                       size_t row_stride, vcn_error *error) {
    vcni_cell_span span;
    vcn_status status = check_access(heightfield, region, true, heights, &row_stride, &span, error);
    if (status != VCN_OK)
        return status;
    const vcni_grid *grid = &heightfield->grid;
    for (uint32_t row = span.first[1]; row < span.end[1]; row++) {
        for (uint32_t column = span.first[0]; column < span.end[0]; column++) {
            float height = vcni_grid_height(grid, vcni_grid_sample(grid, column, row));
            memcpy((char *)heights + offset_in(span, row_stride, column, row), &height, sizeof height);
        }
    }
    return VCN_OK;
}

vcn_status vcn_heightfield_set_holes(vcn_heightfield *heightfield, const vcn_heightfield_region *region,
                                     const bool *holes, size_t row_stride, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_heightfield_set_holes(heightfield, region, holes, row_stride, error));
    vcni_cell_span span;
    vcn_status status = check_access(heightfield, region, false, holes, &row_stride, &span, error);
    if (status != VCN_OK || vcni_span_is_empty(span))
        return status;
    for (uint32_t row = span.first[1]; row < span.end[1]; row++) {
        // Read as bytes, so that a mask of 0 and 255 from an image serves too.
        const unsigned char *next = (const unsigned char *)holes + (row - span.first[1]) * row_stride;
        for (uint32_t column = span.first[0]; column < span.end[0]; column++)
            vcni_grid_set_hole(&heightfield->surface, column, row, *next++ != 0);
    }
    vcni_grid_fit(&heightfield->surface, span);
    return VCN_OK;
}

vcn_status vcn_heightfield_get_holes(const vcn_heightfield *heightfield, const vcn_heightfield_region *region,
                                     bool *holes, size_t row_stride, vcn_error *error) {
    vcni_cell_span span;
    vcn_status status = check_access(heightfield, region, false, holes, &row_stride, &span, error);
    if (status != VCN_OK)
        return status;
    for (uint32_t row = span.first[1]; row < span.end[1]; row++)
        for (uint32_t column = span.first[0]; column < span.end[0]; column++)
            holes[(row - span.first[1]) * row_stride + (column - span.first[0])] =
                vcni_grid_holes(&heightfield->grid, column, row) & 1;
    return VCN_OK;
}

bool vcn_heightfield_get_triangle(const vcn_heightfield *heightfield, uint32_t number,
                                  vcn_heightfield_triangle *triangle) {
    VCNI_GUARD_FLOATS(bool, vcn_heightfield_get_triangle(heightfield, number, triangle));
    if (!heightfield || !triangle)
        return false;
    const vcni_grid *grid = &heightfield->grid;
    uint32_t column = number / 2 % grid->columns, row = number / 2 / grid->columns;
    if (row >= grid->rows || vcni_grid_holes(grid, column, row) & 1)
        return false;
    vcni_triangle found = vcni_grid_triangle(grid, number);
    triangle->column = column;
    triangle->row = row;
    memcpy(triangle->corners, found.corners, sizeof triangle->corners);
    return true;
}

static double share_of_cell(const vcni_grid *grid, int side, uint32_t line, float place) {
    double first = vcni_grid_place(grid, side, line);
    return (place - first) / (vcni_grid_place(grid, side, line + 1) - first);
}

static float height_in_cell(const vcni_grid *grid, uint32_t column, uint32_t row, float x, float z,
                            uint32_t *triangle) {
    double u = share_of_cell(grid, 0, column, x), v = share_of_cell(grid, 1, row, z);
    uint32_t half = u > v;
    double start = vcni_grid_height(grid, vcni_grid_sample(grid, column, row));
    double middle = vcni_grid_height(grid, vcni_grid_sample(grid, column + half, row + 1 - half));
    double end = vcni_grid_height(grid, vcni_grid_sample(grid, column + 1, row + 1));
    double more = vcni_greater(u, v), less = vcni_lesser(u, v);
    *triangle = 2 * (row * grid->columns + column) + half;
    return (float)(start * (1 - more) + middle * (more - less) + end * less);
}

// On a line of the grid, any cell that has it as an edge will do.
bool vcn_heightfield_height_at(const vcn_heightfield *heightfield, float x, float z, float *height,
                               uint32_t *triangle) {
    VCNI_GUARD_FLOATS(bool, vcn_heightfield_height_at(heightfield, x, z, height, triangle));
    if (!heightfield)
        return false;
    const vcni_grid *grid = &heightfield->grid;
    vcni_cell_span span = vcni_grid_cells_in(grid, &(vcn_box){{x, 0, z}, {x, 0, z}});
    for (uint32_t row = span.first[1]; row < span.end[1]; row++) {
        for (uint32_t column = span.first[0]; column < span.end[0]; column++) {
            if (vcni_grid_holes(grid, column, row) & 1)
                continue;
            float found = height_in_cell(grid, column, row, x, z, triangle ? triangle : &(uint32_t){0});
            if (height)
                *height = found;
            return true;
        }
    }
    return false;
}
