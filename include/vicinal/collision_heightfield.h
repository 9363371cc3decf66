// A heightfield: terrain as a grid of heights, in under 4 bytes a sample. It may have holes, and be edited.
//
// The sample in `column` and `row` lies at (column * cell_size[0], height, row * cell_size[1]), before the
// shape's transform. Four samples bound a cell, which has the column and row of its first sample. A cell is
// two triangles that face up, numbered `2 * (row * (column_count - 1) + column)` and one more; edits and
// holes never change a number. As a shape, a heightfield is the mesh of these triangles: what other headers
// say of a mesh shape holds for it, except in the clash calls. So by default it is only its surface, with two
// sides, and is not solid beneath.
//
// Heights are rounded to 20 significant bits, which changes each by at most a millionth of itself. Any number
// of threads may use a `const vcn_heightfield *` at once, but none while it is edited.
#ifndef VICINAL_COLLISION_HEIGHTFIELD_H
#define VICINAL_COLLISION_HEIGHTFIELD_H

#include <vicinal/collision_scene.h>

/// The most samples in a row, and the most rows.
#define VCN_HEIGHTFIELD_MAX_SIDE 16385

#ifdef __cplusplus
extern "C" {
#endif

typedef struct vcn_heightfield_data {
    size_t column_count, row_count; ///< Of samples, along x and along z. At least 2 each.
    float cell_size[2];             ///< Along x and along z. Above 0.
    const float *heights;           ///< Row by row, within VCN_MAX_COORDINATE. NULL: all are 0.
    size_t row_stride;              ///< The bytes from one row of heights to the next; 0 means packed.
    const bool *holes;              ///< Row by row, true for each cell that has no triangles. NULL: none.
    size_t hole_row_stride;         ///< As `row_stride`, for the holes.
    uint64_t reserved[4];
} vcn_heightfield_data;

typedef struct vcn_heightfield_options {
    vcn_simd simd;                  ///< The best instruction set allowed.
    const vcn_allocator *allocator; ///< NULL: the C library's. The struct is copied.
    uint64_t reserved[4];
} vcn_heightfield_options;

/// Copies the data. A bad height is VCN_ERROR_GEOMETRY with `row * column_count + column` as the index in
/// `error`, and so is a bad cell size, with 0 or 1. `options` may be NULL.
VCN_API vcn_status vcn_heightfield_create(const vcn_heightfield_data *data,
                                          const vcn_heightfield_options *options,
                                          vcn_heightfield **heightfield, vcn_error *error);

/// Accepts NULL.
VCN_API void vcn_heightfield_destroy(vcn_heightfield *heightfield);

/// Checks nothing, and does not copy the heightfield. A NULL `transform` is the identity.
VCN_API vcn_shape vcn_shape_heightfield(const vcn_heightfield *heightfield, const vcn_transform *transform);

typedef struct vcn_heightfield_info {
    size_t column_count, row_count; ///< Of samples.
    float cell_size[2];
    size_t hole_count;
    size_t bytes; ///< All that it holds from its allocator.
    uint64_t reserved[4];
} vcn_heightfield_info;

/// All zeros for NULL.
VCN_API vcn_heightfield_info vcn_heightfield_get_info(const vcn_heightfield *heightfield);

/// A rectangle of samples where it is about heights, and of cells where it is about holes. It may be empty.
/// One that leaves the grid is VCN_ERROR_ARGUMENT, and NULL stands for the whole grid.
typedef struct vcn_heightfield_region {
    size_t column, row; ///< The first.
    size_t column_count, row_count;
} vcn_heightfield_region;

// The arrays of the next four calls hold the region row by row, `row_stride` bytes apart; 0 means packed. The
// calls take time in proportion to the region, and allocate nothing. After an edit, call
// `vcn_scene_refresh_heightfield` for each shape that uses the heightfield in a scene, and zero each
// `vcn_manifold_cache` that it was used with. For a compound that has it as a child, call
// `vcn_compound_refit` and then `vcn_scene_move`.

/// Any height within VCN_MAX_COORDINATE may replace any other. A bad one is VCN_ERROR_GEOMETRY with its
/// position in the region as the index in `error`, and then nothing changes.
VCN_API vcn_status vcn_heightfield_set_heights(vcn_heightfield *heightfield,
                                               const vcn_heightfield_region *region, const float *heights,
                                               size_t row_stride, vcn_error *error);

/// The heights as they were rounded: those of the surface.
VCN_API vcn_status vcn_heightfield_get_heights(const vcn_heightfield *heightfield,
                                               const vcn_heightfield_region *region, float *heights,
                                               size_t row_stride, vcn_error *error);

/// Opens and closes holes. The samples around a hole keep their heights.
VCN_API vcn_status vcn_heightfield_set_holes(vcn_heightfield *heightfield,
                                             const vcn_heightfield_region *region, const bool *holes,
                                             size_t row_stride, vcn_error *error);

VCN_API vcn_status vcn_heightfield_get_holes(const vcn_heightfield *heightfield,
                                             const vcn_heightfield_region *region, bool *holes,
                                             size_t row_stride, vcn_error *error);

/// Tells a scene that the heightfield of the shape `id` was edited in `region`, of samples or of cells. Then
/// update or flush, before any query. The update tests the shapes near the region again, also those at rest,
/// and lets the others rest. If the edit changed the lowest or highest height, it tests all the shapes that
/// reach the heightfield's box. Allocates nothing.
VCN_API vcn_status vcn_scene_refresh_heightfield(vcn_scene *scene, uint32_t id,
                                                 const vcn_heightfield_region *region, vcn_error *error);

typedef struct vcn_heightfield_triangle {
    uint32_t column, row; ///< Of its cell.
    float corners[3][3];  ///< Exactly, before the transform. Counter-clockwise from above.
} vcn_heightfield_triangle;

/// Looks up the triangle that a hit, contact or manifold names. Returns false, and leaves `*triangle` alone,
/// for a number in a hole or beyond the last.
VCN_API bool vcn_heightfield_get_triangle(const vcn_heightfield *heightfield, uint32_t number,
                                          vcn_heightfield_triangle *triangle);

/// The height of the surface at `x` and `z`, before the transform, and the number of the triangle there.
/// Either output may be NULL. Returns false, and leaves them alone, within a hole and beside the grid.
VCN_API bool vcn_heightfield_height_at(const vcn_heightfield *heightfield, float x, float z, float *height,
                                       uint32_t *triangle);

/// Writes the heightfield and sets `*size`. If `capacity` is too small, the status is VCN_ERROR_BUFFER and
/// only `*size` is valid; `bytes` may be NULL with 0.
VCN_API vcn_status vcn_heightfield_save(const vcn_heightfield *heightfield, void *bytes, size_t capacity,
                                        size_t *size);

/// Creates a heightfield from saved bytes, which need no alignment. Damaged bytes are VCN_ERROR_FORMAT.
VCN_API vcn_status vcn_heightfield_load(const void *bytes, size_t size,
                                        const vcn_heightfield_options *options, vcn_heightfield **heightfield,
                                        vcn_error *error);

#ifdef __cplusplus
}
#endif

#endif
