// A single shape as a target, and the checks of the shapes that are tested against targets.
#include "collision/targets.h"

#include "bvh/inputs.h"
#include "collision/shape/shape.h"

static void visit_single(const vcni_targets *targets, vcni_target_visit *visit) {
    visit->meet(visit, 0, targets->owner);
}

vcni_targets vcni_single_target(const vcn_shape *target, const vcn_filter *filter, size_t query) {
    return (vcni_targets){visit_single, target, filter ? filter : &vcni_no_filter,
                          query,        true,   VCN_SIMD_BEST};
}

vcn_status vcni_convex_check(const vcn_shape *shape, const char **fault) {
    if (!shape || !vcni_is_known_kind(shape->kind) || vcni_is_convex(shape->kind))
        return vcni_shape_check(shape, fault);
    *fault = shape->kind == VCN_SHAPE_MESH ? "is a mesh, where a convex shape is needed"
                                           : "is not convex, where a convex shape is needed";
    return VCN_ERROR_ARGUMENT;
}

vcn_status vcni_sweep_check(const vcn_sweep *sweep, const char **fault) {
    vcn_status status = vcni_convex_check(sweep ? &sweep->shape : NULL, fault);
    if (!sweep || status != VCN_OK)
        return status;
    if (sweep->reserved[0] | sweep->reserved[1]) {
        *fault = "has reserved words that are not zero";
        return VCN_ERROR_ARGUMENT;
    }
    if (!vcni_is_within(sweep->motion, VCN_MAX_COORDINATE))
        *fault = "has a motion that is NaN or beyond VCN_MAX_COORDINATE, 1e18";
    else if (!(sweep->skin >= 0 && sweep->skin <= VCN_MAX_COORDINATE))
        *fault = "has a skin that is negative, NaN or beyond VCN_MAX_COORDINATE, 1e18";
    return *fault ? VCN_ERROR_GEOMETRY : VCN_OK;
}

vcn_status vcni_check_any_input(const void *shape, const char **fault) {
    return vcni_shape_check(shape, fault);
}

vcn_status vcni_check_convex_input(const void *shape, const char **fault) {
    return vcni_convex_check(shape, fault);
}

vcn_status vcni_check_sweep_input(const void *sweep, const char **fault) {
    return vcni_sweep_check(sweep, fault);
}
