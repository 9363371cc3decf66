// A single shape as a target, and the checks of the shapes that are tested against targets.
#include "collision/targets.h"

#include "bvh/inputs.h"
#include "collision/shape/shape.h"

typedef struct child_relay {
    vcni_child_walk walk;
    const vcni_targets *targets;
    vcni_target_visit *receiver;
    const vcn_compound *compound;
    uint32_t id;
} child_relay;

static void relay_child(vcni_child_walk *walk, uint32_t child, const vcn_shape *placed) {
    const child_relay *relay = (const child_relay *)walk;
    vcni_target_visit *visit = relay->receiver;
    visit->first_part = relay->compound->children[child].first_part;
    if (!vcni_is_convex(placed->kind) || vcni_accepts_triangle(relay->targets, visit->first_part))
        visit->meet(visit, relay->id, placed);
    walk->path.max_t = visit->path.max_t;
}

void vcni_meet_target(const vcni_targets *targets, vcni_target_visit *visit, uint32_t id,
                      const vcn_shape *target) {
    if (vcni_is_compound(target->kind)) {
        child_relay relay = {{visit->path, 0, relay_child}, targets, visit, target->compound, id};
        vcni_walk_children(target, &relay.walk);
    } else {
        visit->first_part = VCN_NO_ID;
        visit->meet(visit, id, target);
    }
}

static void visit_single(const vcni_targets *targets, vcni_target_visit *visit) {
    vcni_meet_target(targets, visit, 0, targets->owner);
}

vcni_targets vcni_single_target(const vcn_shape *target, const vcn_filter *filter, size_t query) {
    return (vcni_targets){visit_single, target, filter ? filter : &vcni_no_filter,
                          query,        true,   VCN_SIMD_BEST};
}

vcn_status vcni_convex_check(const vcn_shape *shape, const char **fault) {
    if (!shape || !vcni_is_known_kind(shape->kind) || vcni_is_convex(shape->kind))
        return vcni_shape_check(shape, fault);
    if (vcni_is_compound(shape->kind)) {
        if (!shape->compound || shape->compound->is_all_convex)
            return vcni_shape_check(shape, fault);
        *fault = "is a compound with a child that is not convex, where convex ones are needed";
        return VCN_ERROR_ARGUMENT;
    }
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
