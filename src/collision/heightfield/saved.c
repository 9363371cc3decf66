// Saves and loads a heightfield, in the format that docs/formats.md describes.
#include "base/float_guard.h"
#include "base/frame.h"
#include "collision/heightfield/heightfield.h"

enum { HEADER_SIZE = 16 };

static const vcni_format format = {"VCNFIELD", "heightfield", 1, HEADER_SIZE, vcni_wide_checksum};

// Each array is padded with zeros to a multiple of 8 bytes.
typedef struct array_sizes {
    uint64_t heights, holes;
} array_sizes;

static array_sizes sizes_of(uint64_t columns, uint64_t rows) {
    return (array_sizes){((columns + 1) * (rows + 1) + 1) / 2 * 8, (columns * rows + 63) / 64 * 8};
}

vcn_status vcn_heightfield_save(const vcn_heightfield *heightfield, void *bytes, size_t capacity,
                                size_t *size) {
    if (size)
        *size = 0;
    if (!heightfield || !size)
        return VCN_ERROR_ARGUMENT;
    const vcni_grid *grid = &heightfield->grid;
    array_sizes sizes = sizes_of(grid->columns, grid->rows);
    uint8_t *cursor;
    vcn_status status = vcni_frame_begin(&format, HEADER_SIZE + (size_t)(sizes.heights + sizes.holes), bytes,
                                         capacity, size, &cursor);
    if (status != VCN_OK)
        return status;
    vcni_put_u32(&cursor, grid->columns + 1);
    vcni_put_u32(&cursor, grid->rows + 1);
    vcni_put_words(&cursor, grid->cell_size, 2);
    uint32_t sample_count = (grid->columns + 1) * (grid->rows + 1);
    for (uint32_t sample = 0; sample < sizes.heights / 4; sample++)
        vcni_put_u32(&cursor, sample < sample_count ? vcni_float_bits(vcni_grid_height(grid, sample)) : 0);
    memset(cursor, 0, (size_t)sizes.holes);
    memcpy(cursor, grid->holes, vcni_divide_up((size_t)grid->columns * grid->rows, 8));
    vcni_frame_seal(&format, bytes, *size);
    return VCN_OK;
}

static vcn_status restore(vcn_heightfield *heightfield, const uint8_t *cursor, vcn_error *error) {
    vcni_grid *grid = &heightfield->grid;
    array_sizes sizes = sizes_of(grid->columns, grid->rows);
    uint32_t sample_count = (grid->columns + 1) * (grid->rows + 1);
    for (uint32_t sample = 0; sample < sample_count; sample++) {
        float height = vcni_get_float(&cursor);
        if (fabsf(height) <= VCN_MAX_COORDINATE)
            vcni_grid_set_height(grid, sample, height);
        if (vcni_float_bits(vcni_grid_height(grid, sample)) != vcni_float_bits(height))
            return vcni_fail_damaged(error, &format, sample, "a height is NaN, too large or not rounded");
    }
    if (sample_count % 2 && vcni_get_u32(&cursor) != 0)
        return vcni_fail_damaged(error, &format, 0, "its padding is not zero");
    for (uint32_t cell = 0; cell < 8 * sizes.holes; cell++) {
        if (!(cursor[cell / 8] >> cell % 8 & 1))
            continue;
        if (cell / grid->columns >= grid->rows)
            return vcni_fail_damaged(error, &format, 0, "its padding is not zero");
        vcni_grid_set_hole(&heightfield->surface, cell % grid->columns, cell / grid->columns, true);
    }
    vcni_heightfield_fit_all(heightfield);
    return VCN_OK;
}

static bool is_side(size_t count) {
    return count >= 2 && count <= VCN_HEIGHTFIELD_MAX_SIDE;
}

vcn_status vcn_heightfield_load(const void *bytes, size_t size, const vcn_heightfield_options *options,
                                vcn_heightfield **heightfield, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_heightfield_load(bytes, size, options, heightfield, error));
    if (!heightfield)
        return vcni_fail_null(error, "heightfield");
    *heightfield = NULL;
    vcni_reader content;
    vcn_status status = vcni_frame_open(&format, bytes, size, &content, error);
    if (status != VCN_OK)
        return status;
    vcn_heightfield_data layout = {0};
    layout.column_count = vcni_get_u32(&content.cursor);
    layout.row_count = vcni_get_u32(&content.cursor);
    for (int side = 0; side < 2; side++)
        layout.cell_size[side] = vcni_get_float(&content.cursor);
    if (!is_side(layout.column_count) || !is_side(layout.row_count))
        return vcni_fail_damaged(error, &format, 0, "it counts too few or too many samples");
    array_sizes sizes = sizes_of(layout.column_count - 1, layout.row_count - 1);
    if (sizes.heights + sizes.holes != (uint64_t)(content.end - content.cursor))
        return vcni_fail_damaged(error, &format, 0, "its size does not match its counts");
    vcn_heightfield *loaded;
    status = vcni_heightfield_allocate(&layout, options, &loaded, error);
    if (status == VCN_ERROR_GEOMETRY)
        return vcni_fail_damaged(error, &format, 0, "a cell size is out of range");
    if (status != VCN_OK)
        return status;
    status = restore(loaded, content.cursor, error);
    if (status == VCN_OK)
        *heightfield = loaded;
    else
        vcn_heightfield_destroy(loaded);
    return status;
}
