// How two meshes clash: checks the arguments, measures the gap, and surveys parts that may share space.
#include "base/error.h"
#include "base/float_guard.h"
#include "collision/clash/pieces.h"
#include "collision/clash/survey.h"
#include "collision/mesh_pair/mesh_pair.h"

// No two points of valid shapes are this far apart.
static const double FARTHEST = 4.0 * VCN_MAX_COORDINATE;

// From this slenderness of both meshes on, their own trees of AABBs prune too little to find the gap.
static const double TOO_SLENDER = 64;

typedef struct pair {
    const vcn_shape *shapes[2];
    const vcn_clash_options *options;
    vcn_box bounds[2];
    double extent, reach;
    vcni_scratch scratch;
    vcni_part parts[2];
    bool is_placed;
} pair;

static vcn_status check_shapes(const vcn_shape *const shapes[2], vcn_error *error) {
    for (size_t i = 0; i < 2; i++) {
        const char *fault;
        vcn_status status = vcni_shape_check(shapes[i], &fault);
        if (status != VCN_OK)
            return vcni_fail(error, status, i, "The shape `%c` %s.", "ab"[i], fault);
        if (shapes[i]->kind != VCN_SHAPE_MESH)
            return vcni_fail(error, VCN_ERROR_ARGUMENT, i, "The shape `%c` is not a mesh.", "ab"[i]);
    }
    return VCN_OK;
}

static vcn_status check_options(const vcn_clash_options *options, const vcn_shape *const shapes[2],
                                vcn_error *error) {
    for (size_t i = 0; i < 2; i++) {
        const vcn_repair_report *report = options->repairs[i];
        size_t count = shapes[i]->mesh->triangle_count;
        if (report && (report->solid_count > count || report->open_count != count - report->solid_count))
            return vcni_fail(error, VCN_ERROR_ARGUMENT, i, "The repair of `%c` is that of another mesh.",
                             "ab"[i]);
    }
    if (!(options->clearance >= 0))
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0, "The clearance is negative or NaN.");
    if (!(options->tolerance >= 0 && options->tolerance <= FLT_MAX))
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0, "The tolerance is negative, NaN or infinite.");
    return vcni_check_reserved(options->reserved, sizeof options->reserved, "vcn_clash_options", error);
}

static void measure_pair(pair *both) {
    for (int i = 0; i < 2; i++) {
        both->parts[i].scratch = &both->scratch;
        both->bounds[i] = vcni_shape_bounds(both->shapes[i]);
        for (int axis = 0; axis < 3; axis++)
            both->extent =
                fmax(both->extent, vcni_max(-both->bounds[i].min[axis], both->bounds[i].max[axis]));
    }
    // A little more than the tolerance, so that no rounding leaves out what is exactly that far away.
    float tolerance = both->options->tolerance;
    both->reach = tolerance > 0 ? fmin(tolerance * (1 + 0x1p-22) + both->extent * 0x1p-44, FARTHEST) : 0;
}

static bool place_parts(pair *both) {
    for (int i = 0; i < 2 && !both->is_placed; i++)
        vcni_part_place(&both->parts[i], both->shapes[i], both->options, i, both->reach, both->extent);
    both->is_placed = true;
    return !both->scratch.has_failed;
}

static vcn_separation find_gap(pair *both) {
    float max_distance = vcni_max(both->options->clearance, both->options->tolerance);
    bool are_close = true;
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < 2; i++)
            are_close &= (double)both->bounds[i].min[axis] - both->bounds[1 - i].max[axis] <= max_distance;
    if (are_close && vcni_slenderness(both->shapes[0]->mesh) >= TOO_SLENDER &&
        vcni_slenderness(both->shapes[1]->mesh) >= TOO_SLENDER && place_parts(both))
        return vcni_parts_distance(both->parts, max_distance);
    return vcni_meshes_distance(both->shapes[0], both->shapes[1], max_distance);
}

static vcn_clash find_shared_space(pair *both, bool surfaces_meet) {
    bool may_share =
        surfaces_meet || (vcni_boxes_overlap(&both->bounds[0], &both->bounds[1]) &&
                          (vcni_has_piece_within(both->shapes[1], &both->bounds[0], &both->scratch) ||
                           vcni_has_piece_within(both->shapes[0], &both->bounds[1], &both->scratch)));
    return may_share && place_parts(both) ? vcni_survey_parts(both->parts, both->reach)
                                          : (vcn_clash){.kind = VCN_CLASH_NONE};
}

vcn_status vcn_shape_clash(const vcn_shape *a, const vcn_shape *b, const vcn_clash_options *options,
                           vcn_clash *clash, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_shape_clash(a, b, options, clash, error));
    static const vcn_clash_options DEFAULTS = {0};
    options = options ? options : &DEFAULTS;
    pair both = {.shapes = {a, b}, .options = options};
    vcn_status status = clash ? check_shapes(both.shapes, error) : vcni_fail_null(error, "clash");
    if (status == VCN_OK)
        status = check_options(options, both.shapes, error);
    if (status == VCN_OK)
        status = vcni_memory_init(&both.scratch.memory, options->allocator, error);
    if (status != VCN_OK)
        return status;

    measure_pair(&both);
    vcn_separation gap = find_gap(&both);
    bool surfaces_meet = gap.distance <= options->tolerance;
    vcn_clash found = find_shared_space(&both, surfaces_meet);
    for (int i = 0; i < 2; i++)
        vcni_part_release(&both.parts[i]);
    vcni_scratch_rewind(&both.scratch, NULL);
    if (both.scratch.has_failed)
        return vcni_fail_memory(error);

    // Field by field, so that the padding is the same every time.
    memset(clash, 0, sizeof *clash);
    clash->kind = found.kind;
    clash->a_is_inner = found.a_is_inner;
    if (found.kind == VCN_CLASH_NONE) {
        clash->distance = gap.distance;
        clash->kind = surfaces_meet             ? VCN_CLASH_TOUCH
                      : gap.distance < INFINITY ? VCN_CLASH_NEAR
                                                : VCN_CLASH_NONE;
    }
    bool is_at_gap = found.kind == VCN_CLASH_NONE || (found.kind == VCN_CLASH_OVERLAP && surfaces_meet);
    if (clash->kind != VCN_CLASH_NONE)
        memcpy(clash->point, is_at_gap ? gap.points[0] : found.point, sizeof clash->point);
    return VCN_OK;
}

const char *vcn_clash_kind_name(vcn_clash_kind kind) {
    static const char *const NAMES[] = {"none", "near", "touch", "overlap", "contains", "duplicate"};
    return (unsigned)kind <= VCN_CLASH_DUPLICATE ? NAMES[kind] : "unknown";
}
