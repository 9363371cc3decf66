// Fills in shapes, checks them, and bounds them.
#include "collision/shape/shape.h"

#include "base/error.h"
#include "base/float_guard.h"
#include "collision/shape/kind.h"

// How far a rounded shape's axes may be from equal and square, as a share of their squared length.
static const double UNEVENNESS = 2e-3;

// A transform is flat if its unit cube has less than this share of the volume that its edges could span.
static const double FLATNESS = 0x1p-20;

static vcn_shape placed_by(vcn_shape shape, const vcn_transform *transform) {
    shape.transform = transform ? *transform : (vcn_transform){{{1}, {0, 1}, {0, 0, 1}}};
    return shape;
}

static vcn_shape sized(vcn_shape shape, const float half_size[3]) {
    if (half_size)
        memcpy(shape.half_size, half_size, sizeof shape.half_size);
    return shape;
}

vcn_shape vcn_shape_ball(const float center[3], float radius) {
    vcn_shape ball = {.kind = VCN_SHAPE_BALL, .radius = radius, .transform = {{{1}, {0, 1}, {0, 0, 1}}}};
    for (int axis = 0; center && axis < 3; axis++)
        ball.transform.rows[axis][3] = center[axis];
    return ball;
}

vcn_shape vcn_shape_capsule(const float center[3], const float half_axis[3], float radius) {
    vcn_shape capsule = sized(vcn_shape_ball(center, radius), half_axis);
    capsule.kind = VCN_SHAPE_CAPSULE;
    return capsule;
}

vcn_shape vcn_shape_box(const float half_size[3], const vcn_transform *transform) {
    return placed_by(sized((vcn_shape){.kind = VCN_SHAPE_BOX}, half_size), transform);
}

vcn_shape vcn_shape_from_box(const vcn_box *box) {
    VCNI_GUARD_FLOATS(vcn_shape, vcn_shape_from_box(box));
    vcn_shape shape = vcn_shape_box(NULL, NULL);
    for (int axis = 0; box && axis < 3; axis++) {
        shape.half_size[axis] = (float)(((double)box->max[axis] - box->min[axis]) / 2);
        shape.transform.rows[axis][3] = (float)(((double)box->max[axis] + box->min[axis]) / 2);
    }
    return shape;
}

vcn_shape vcn_shape_cylinder(float half_height, float disc_radius, const vcn_transform *transform) {
    vcn_shape shape = {.kind = VCN_SHAPE_CYLINDER, .half_size = {disc_radius, half_height, disc_radius}};
    return placed_by(shape, transform);
}

vcn_shape vcn_shape_cone(float half_height, float disc_radius, const vcn_transform *transform) {
    vcn_shape cone = vcn_shape_cylinder(half_height, disc_radius, transform);
    cone.kind = VCN_SHAPE_CONE;
    return cone;
}

vcn_shape vcn_shape_plane(const vcn_transform *transform) {
    return placed_by((vcn_shape){.kind = VCN_SHAPE_PLANE}, transform);
}

vcn_shape vcn_shape_hull(const vcn_hull *hull, const vcn_transform *transform) {
    return placed_by((vcn_shape){.kind = VCN_SHAPE_HULL, .hull = hull}, transform);
}

vcn_shape vcn_shape_mesh(const vcn_mesh *mesh, const vcn_transform *transform) {
    return placed_by((vcn_shape){.kind = VCN_SHAPE_MESH, .mesh = mesh}, transform);
}

static double squared_scale(const vcn_transform *transform, int axis) {
    return vcni_dot(vcni_transform_column(transform, axis), vcni_transform_column(transform, axis));
}

// The middle one of the three scales, which is exactly 1 for as many rotations as can be.
double vcni_shape_radius(const vcn_shape *shape) {
    if (shape->radius == 0)
        return 0;
    double x = squared_scale(&shape->transform, 0);
    double y = squared_scale(&shape->transform, 1);
    double z = squared_scale(&shape->transform, 2);
    double middle = x < y ? (y < z ? y : x < z ? z : x) : (x < z ? x : y < z ? z : y);
    return shape->radius * (double)(float)sqrt(middle);
}

vcn_box vcni_shape_local_bounds(const vcn_shape *shape) {
    return vcni_kinds[shape->kind].functions->local_bounds(shape);
}

// At least one step outwards, which also covers the roundings in `double`.
static float round_outwards(double value, double magnitude, float side) {
    return (float)(value + side * (fabs(value) * 0x1p-23 + magnitude * 0x1p-40 + FLT_TRUE_MIN));
}

static vcn_box bounds_of_curved(const vcn_shape *shape, const vcni_kind_functions *functions) {
    const float *half = shape->half_size;
    double radius = vcni_shape_radius(shape);
    vcn_box bounds;
    for (int axis = 0; axis < 3; axis++) {
        const float *row = shape->transform.rows[axis];
        vcni_vec along = {(double)row[0] * half[0], (double)row[1] * half[1], (double)row[2] * half[2]};
        double magnitude = fabsf(row[3]) + radius + vcni_size(along);
        double low = vcni_dot(along, functions->support(vcni_times(along, -1))) - radius;
        double high = vcni_dot(along, functions->support(along)) + radius;
        bounds.min[axis] = round_outwards(row[3] + low, magnitude, -1);
        bounds.max[axis] = round_outwards(row[3] + high, magnitude, 1);
    }
    return bounds;
}

vcn_box vcni_shape_bounds(const vcn_shape *shape) {
    const vcni_kind_functions *functions = vcni_kinds[shape->kind].functions;
    if (functions->bounds)
        return functions->bounds(shape);
    if (functions->support)
        return bounds_of_curved(shape, functions);
    bool is_capsule = shape->kind == VCN_SHAPE_CAPSULE; // Its axis bounds it more tightly.
    vcn_box local = is_capsule ? (vcn_box){0} : functions->local_bounds(shape);
    double radius = vcni_shape_radius(shape);
    vcn_box bounds;
    for (int axis = 0; axis < 3; axis++) {
        const float *row = shape->transform.rows[axis];
        double reach = radius;
        if (is_capsule)
            reach += fabs(vcni_dot(vcni_vec_of(row), vcni_vec_of(shape->half_size)));
        double low = row[3] - reach;
        double high = row[3] + reach;
        double magnitude = fabsf(row[3]) + reach;
        for (int i = 0; i < 3; i++) {
            double from = (double)row[i] * local.min[i];
            double to = (double)row[i] * local.max[i];
            low += from < to ? from : to;
            high += from < to ? to : from;
            magnitude += fabs(from) + fabs(to);
        }
        bounds.min[axis] = round_outwards(low, magnitude, -1);
        bounds.max[axis] = round_outwards(high, magnitude, 1);
    }
    return bounds;
}

const char *vcni_transform_fault(const vcn_transform *transform, bool must_be_even) {
    for (int axis = 0; axis < 3; axis++)
        if (!vcni_is_within(transform->rows[axis], FLT_MAX) || !isfinite(transform->rows[axis][3]))
            return "has a transform with NaN or infinity in it";
    double squares[3] = {squared_scale(transform, 0), squared_scale(transform, 1),
                         squared_scale(transform, 2)};
    double volume = vcni_transform_determinant(transform);
    if (volume * volume <= FLATNESS * FLATNESS * squares[0] * squares[1] * squares[2])
        return "has a transform that flattens space, as one of all zeros does";
    for (int axis = 0; must_be_even && axis < 3; axis++) {
        int next = (axis + 1) % 3;
        double skew =
            vcni_dot(vcni_transform_column(transform, axis), vcni_transform_column(transform, next));
        if (fabs(squares[axis] - squares[next]) > UNEVENNESS * squares[axis] ||
            fabs(skew) > UNEVENNESS * squares[axis])
            return "has a radius, and a transform that scales it unevenly";
    }
    return NULL;
}

static const char *fault_of_arguments(const vcn_shape *shape) {
    if (!shape)
        return "is NULL";
    if (!vcni_is_known_kind(shape->kind))
        return "is of no known kind";
    const vcni_kind *kind = &vcni_kinds[shape->kind];
    if (shape->reserved[0] || (shape->unused && kind->address_offset != offsetof(vcn_shape, unused)))
        return "has reserved words that are not zero";
    if (kind->address_offset && !vcni_shape_address(shape))
        return kind->lacks_address;
    if (kind->form != VCNI_FORM_CONVEX && shape->radius != 0)
        return shape->kind == VCN_SHAPE_MESH ? "is a mesh with a radius"
                                             : "has a radius, which only a convex kind may";
    return NULL;
}

static const char *fault_of_geometry(const vcn_shape *shape) {
    const float *half = shape->half_size;
    if (!(shape->radius >= 0 && shape->radius <= FLT_MAX))
        return "has a radius that is negative, NaN or infinite";
    if (!vcni_is_within(half, FLT_MAX))
        return "has a size that is NaN or infinite";
    const vcni_kind_functions *functions = vcni_kinds[shape->kind].functions;
    const char *fault = vcni_transform_fault(&shape->transform, shape->radius > 0);
    if (fault && shape->kind == VCN_SHAPE_PLANE && !(squared_scale(&shape->transform, 1) > 0))
        return "is a plane whose normal is zero, NaN or infinite";
    if (!fault && functions->fault)
        fault = functions->fault(shape);
    if (fault)
        return fault;
    // The bounds are a few steps wider than the shape.
    const float limit = VCN_MAX_COORDINATE * (1 + 0x1p-21F);
    vcn_box bounds = vcni_shape_bounds(shape);
    return vcni_is_within(bounds.min, limit) && vcni_is_within(bounds.max, limit)
               ? NULL
               : "reaches beyond VCN_MAX_COORDINATE, 1e18";
}

vcn_status vcni_shape_check(const vcn_shape *shape, const char **fault) {
    *fault = fault_of_arguments(shape);
    if (*fault)
        return VCN_ERROR_ARGUMENT;
    *fault = fault_of_geometry(shape);
    return *fault ? VCN_ERROR_GEOMETRY : VCN_OK;
}

vcn_status vcni_check_pair_arrays(const vcni_inputs *queries, const vcn_shape *targets, size_t target_count,
                                  const vcn_batch *batch, vcn_error *error) {
    size_t count = queries->count;
    vcn_status status = vcni_inputs_check(queries, NULL, batch, error);
    if (status != VCN_OK)
        return status;
    if (!queries->items && count)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0, "The array of queries is NULL.");
    if (target_count != 1 && target_count != count)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0,
                         "There are %zu targets for %zu queries; give one, or one each.", target_count,
                         count);
    return !targets && count ? vcni_fail_null(error, "targets") : VCN_OK;
}

vcn_status vcn_shape_check(const vcn_shape *shape, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_shape_check(shape, error));
    const char *fault;
    vcn_status status = vcni_shape_check(shape, &fault);
    return status == VCN_OK ? status : vcni_fail(error, status, 0, "The shape %s.", fault);
}

vcn_status vcn_shape_bounds(const vcn_shape *shape, vcn_box *bounds) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_shape_bounds(shape, bounds));
    const char *fault;
    vcn_status status = bounds ? vcni_shape_check(shape, &fault) : VCN_ERROR_ARGUMENT;
    if (status == VCN_OK)
        *bounds = vcni_shape_bounds(shape);
    return status;
}
