// Checks planes, and places boxes and polygons against them in `double`.
#include "view/planes.h"

#include <vicinal/view_bsp.h>

#include "base/float_guard.h"
#include "bvh/inputs.h"

// Products with any `float` stay finite below this.
static const double LARGEST = 1e200;

static const double MARGIN = 0x1p-48;

static bool are_within(const double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!(fabs(values[i]) <= LARGEST))
            return false;
    return true;
}

const char *vcni_plane_fault(const vcn_plane *plane) {
    return are_within(plane->normal, 3) && are_within(&plane->offset, 1)
               ? NULL
               : "has a plane with NaN or a number beyond 1e200";
}

const char *vcni_frustum_fault(const vcn_frustum *frustum) {
    if (frustum->reserved[0] | frustum->reserved[1])
        return "has reserved words that are not zero";
    if (frustum->plane_count > VCN_FRUSTUM_MAX_PLANES)
        return "has more than VCN_FRUSTUM_MAX_PLANES planes";
    for (size_t i = 0; i < frustum->plane_count; i++)
        if (vcni_plane_fault(&frustum->planes[i]))
            return vcni_plane_fault(&frustum->planes[i]);
    return are_within(frustum->eye, 4) ? NULL : "has an eye with NaN or a number beyond 1e200";
}

const char *vcni_frustum_input_fault(const void *frustum) {
    return vcni_frustum_fault(frustum);
}

// Each term grows with the box, and so does their sum.
static double raised(double value) {
    return value * (value > 0 ? 1 + MARGIN : 1 - MARGIN);
}

bool vcni_box_is_behind(const vcn_plane *plane, const vcn_box *box) {
    double height = raised(plane->offset);
    for (int axis = 0; axis < 3; axis++)
        height += raised(plane->normal[axis] * (plane->normal[axis] > 0 ? box->max[axis] : box->min[axis]));
    return height < 0;
}

bool vcni_frustum_keeps_box(const vcn_frustum *frustum, const vcn_box *box) {
    for (size_t i = 0; i < frustum->plane_count; i++)
        if (vcni_box_is_behind(&frustum->planes[i], box))
            return false;
    return true;
}

vcn_status vcn_plane_classify(const vcn_plane *plane, const float *corners, size_t count, float tolerance,
                              vcn_placement *placement) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_plane_classify(plane, corners, count, tolerance, placement));
    if (!plane || !placement || (!corners && count) || !(tolerance >= 0))
        return VCN_ERROR_ARGUMENT;
    double largest = fmax(fabs(plane->normal[0]), fmax(fabs(plane->normal[1]), fabs(plane->normal[2])));
    if (vcni_plane_fault(plane) || largest == 0)
        return VCN_ERROR_GEOMETRY;

    // Scaled first, since the square of the normal's length may be out of range.
    vcni_vec scaled = {plane->normal[0] / largest, plane->normal[1] / largest, plane->normal[2] / largest};
    double reach = tolerance * vcni_length(scaled) * largest;
    unsigned sides = VCN_PLACEMENT_COINCIDENT;
    for (size_t i = 0; i < count; i++) {
        if (vcni_point_fault(corners + 3 * i, VCN_MAX_COORDINATE))
            return VCN_ERROR_GEOMETRY;
        double height = vcni_height_over(plane, vcni_vec_of(corners + 3 * i));
        if (fabs(height) > reach)
            sides |= height > 0 ? VCN_PLACEMENT_FRONT : VCN_PLACEMENT_BEHIND;
    }
    *placement = (vcn_placement)sides;
    return VCN_OK;
}
