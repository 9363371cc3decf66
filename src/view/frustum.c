// Makes a frustum from a camera, or from the rows of a matrix (Gribb and Hartmann, 2001).
#include "base/float_guard.h"
#include "view/camera.h"

#include <string.h>

#include "base/error.h"

// A camera's planes move outwards by this share of their terms, which is more than their rounding.
static const double WIDENING = 0x1p-46;

static void add_plane(vcn_frustum *frustum, vcni_vec normal, double offset) {
    frustum->planes[frustum->plane_count++] = (vcn_plane){{normal.x, normal.y, normal.z}, offset};
}

// The eye is `height` in front of it.
static void add_plane_at(vcn_frustum *frustum, vcni_vec eye, vcni_vec normal, double height) {
    double rounding = (vcni_size(normal) * vcni_size(eye) + fabs(height)) * WIDENING;
    add_plane(frustum, normal, height - vcni_dot(normal, eye) + rounding);
}

// Padding is zeroed too, so that equal frusta have equal bytes.
static void begin(vcn_frustum *frustum, vcni_vec eye, double weight, bool is_left_handed) {
    memset(frustum, 0, sizeof *frustum);
    memcpy(frustum->eye, (double[]){eye.x, eye.y, eye.z, weight}, sizeof frustum->eye);
    frustum->is_left_handed = is_left_handed;
}

vcn_status vcn_frustum_from_camera(const vcn_camera *camera, vcn_frustum *frustum, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_frustum_from_camera(camera, frustum, error));
    vcni_camera view;
    vcn_status status = frustum ? vcni_camera_read(camera, &view, error) : vcni_fail_null(error, "frustum");
    if (status != VCN_OK)
        return status;
    bool is_parallel = camera->parallel_height > 0;
    vcni_vec backward = vcni_times(view.forward, -1);
    begin(frustum, is_parallel ? backward : view.eye, !is_parallel, camera->is_left_handed);
    for (int side = 0; side < 4; side++) {
        vcni_vec inwards = vcni_times(side < 2 ? view.side : view.up, side % 2 ? -1 : 1);
        double stretch = side < 2 ? view.aspect : 1;
        if (!is_parallel)
            inwards = vcni_unit(vcni_add(vcni_times(inwards, view.half_angle.cosine),
                                         vcni_times(view.forward, view.half_angle.sine * stretch)));
        add_plane_at(frustum, view.eye, inwards, stretch * camera->parallel_height / 2);
    }
    add_plane_at(frustum, view.eye, view.forward, -(double)camera->near_distance);
    if (camera->far_distance > 0 && camera->far_distance < INFINITY)
        add_plane_at(frustum, view.eye, backward, camera->far_distance);
    return VCN_OK;
}

void vcn_planes_from_box(const vcn_box *box, vcn_plane planes[6]) {
    VCNI_GUARD_FLOATS_VOID(vcn_planes_from_box(box, planes));
    for (size_t axis = 0; box && planes && axis < 3; axis++) {
        planes[2 * axis] = (vcn_plane){.offset = -(double)box->min[axis]};
        planes[2 * axis].normal[axis] = 1;
        planes[2 * axis + 1] = (vcn_plane){.offset = box->max[axis]};
        planes[2 * axis + 1].normal[axis] = -1;
    }
}

// What gives one coordinate in clip space.
typedef struct clip_row {
    vcni_vec normal;
    double offset;
} clip_row;

static clip_row row_of(const float matrix[16], size_t index, bool is_transposed) {
    const float *first = matrix + (is_transposed ? 4 * index : index);
    size_t step = is_transposed ? 1 : 4;
    return (clip_row){{first[0], first[step], first[2 * step]}, first[3 * step]};
}

// An infinite far plane has no normal, and is left out.
static void add_sum(vcn_frustum *frustum, clip_row a, double sign, clip_row b) {
    vcni_vec normal = vcni_add(a.normal, vcni_times(b.normal, sign));
    double offset = a.offset + sign * b.offset;
    if (vcni_size(normal) > 0 || offset < 0)
        add_plane(frustum, normal, offset);
}

static vcn_status check_matrix(const float matrix[16], const vcn_matrix_options *options, vcn_error *error) {
    if (!matrix)
        return vcni_fail_null(error, "matrix");
    if ((unsigned)options->clip_space > VCN_CLIP_VULKAN)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0, "There is no clip space %d.",
                         (int)options->clip_space);
    for (size_t i = 0; i < 16; i++)
        if (!isfinite(matrix[i]))
            return vcni_fail(error, VCN_ERROR_GEOMETRY, i, "Item %zu of the matrix is NaN or infinite.", i);
    return vcni_check_reserved(options->reserved, sizeof options->reserved, "vcn_matrix_options", error);
}

vcn_status vcn_frustum_from_matrix(const float matrix[16], const vcn_matrix_options *options,
                                   vcn_frustum *frustum, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_frustum_from_matrix(matrix, options, frustum, error));
    vcn_matrix_options given = options ? *options : (vcn_matrix_options){0};
    vcn_status status = frustum ? check_matrix(matrix, &given, error) : vcni_fail_null(error, "frustum");
    if (status != VCN_OK)
        return status;
    clip_row x = row_of(matrix, 0, given.is_transposed);
    clip_row y = row_of(matrix, 1, given.is_transposed);
    clip_row z = row_of(matrix, 2, given.is_transposed);
    clip_row w = row_of(matrix, 3, given.is_transposed);
    vcni_vec across = vcni_cross(x.normal, y.normal);
    double volume = vcni_dot(across, w.normal);
    bool is_parallel = vcni_size(w.normal) == 0;
    if (is_parallel ? vcni_size(across) == 0 || w.offset <= 0 : volume == 0)
        return vcni_fail(error, VCN_ERROR_GEOMETRY, 0,
                         "The matrix is no projection: it shows nothing, or only a line.");

    if (is_parallel) {
        // Depth may run either way, so the screen's axes tell where the viewer is. Vulkan's y points down.
        bool is_flipped = (given.clip_space == VCN_CLIP_VULKAN) != given.is_left_handed;
        begin(frustum, vcni_times(vcni_unit(across), is_flipped ? -1 : 1), 0, given.is_left_handed);
    } else {
        // The one point at which x, y and w are all zero.
        vcni_vec sum = vcni_add(vcni_add(vcni_times(vcni_cross(y.normal, w.normal), x.offset),
                                         vcni_times(vcni_cross(w.normal, x.normal), y.offset)),
                                vcni_times(across, w.offset));
        begin(frustum, vcni_times(sum, -1 / volume), 1, given.is_left_handed);
    }
    add_sum(frustum, w, 1, x);
    add_sum(frustum, w, -1, x);
    add_sum(frustum, w, 1, y);
    add_sum(frustum, w, -1, y);
    add_sum(frustum, z, given.clip_space == VCN_CLIP_OPENGL, w);
    add_sum(frustum, w, -1, z);
    return VCN_OK;
}
