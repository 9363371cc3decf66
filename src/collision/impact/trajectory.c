// Checks a motion, finds its pose at any time, and aims it at an end pose.
#include "collision/impact/trajectory.h"

#include "base/error.h"
#include "base/float_guard.h"
#include "geometry/turn.h"

// How far from a rotation the step between two poses may be.
static const double MAX_STRAIN = 1e-3;

static vcni_vec placed_pivot(const vcn_motion *motion, const vcn_transform *transform) {
    return vcni_transform_point(transform, vcni_vec_of(motion->pivot));
}

static bool is_in_range(vcni_vec point) {
    return fabs(point.x) <= VCN_MAX_COORDINATE && fabs(point.y) <= VCN_MAX_COORDINATE &&
           fabs(point.z) <= VCN_MAX_COORDINATE;
}

vcn_status vcni_check_motion(const vcn_motion *motion, const char **fault) {
    vcn_status status = vcni_shape_check(motion ? &motion->shape : NULL, fault);
    if (!motion || status != VCN_OK)
        return status;
    if (motion->reserved[0] | motion->reserved[1] | motion->reserved[2]) {
        *fault = "has reserved words that are not zero";
        return VCN_ERROR_ARGUMENT;
    }
    vcni_vec turn = vcni_vec_of(motion->turn);
    *fault = NULL;
    if (!vcni_is_within(motion->shift, VCN_MAX_COORDINATE))
        *fault = "has a shift that is NaN or beyond VCN_MAX_COORDINATE, 1e18";
    else if (!(vcni_dot(turn, turn) <= (double)VCN_MAX_TURN * VCN_MAX_TURN))
        *fault = "has a turn that is NaN or longer than VCN_MAX_TURN, 1000 radians";
    else if (!is_in_range(placed_pivot(motion, &motion->shape.transform)))
        *fault = "has a pivot that is NaN or placed beyond VCN_MAX_COORDINATE, 1e18";
    return *fault ? VCN_ERROR_GEOMETRY : VCN_OK;
}

vcni_trajectory vcni_trajectory_of(const vcn_motion *motion) {
    vcni_vec turn = vcni_vec_of(motion->turn);
    double angle = vcni_length(turn);
    // Without a turn, a pivot that lies far off would only cost precision.
    return (vcni_trajectory){.pivot = angle > 0 ? placed_pivot(motion, &motion->shape.transform)
                                                : vcni_transform_column(&motion->shape.transform, 3),
                             .shift = vcni_vec_of(motion->shift),
                             .turn = turn,
                             .axis = vcni_times(turn, angle > 0 ? 1 / angle : 0),
                             .angle = angle};
}

vcni_rigid vcni_trajectory_at(const vcni_trajectory *trajectory, double t) {
    vcni_rigid move = vcni_rigid_shift(vcni_add(trajectory->pivot, vcni_times(trajectory->shift, t)));
    move.from = vcni_sub(trajectory->pivot, trajectory->nudge);
    move.turns = trajectory->angle * t > 0;
    if (!move.turns)
        return move;
    vcni_angle half = vcni_angle_of_radians(trajectory->angle * t / 2);
    vcni_vec v = vcni_times(trajectory->axis, half.sine);
    double w = half.cosine;
    move.rows[0] =
        (vcni_vec){1 - 2 * (v.y * v.y + v.z * v.z), 2 * (v.x * v.y - v.z * w), 2 * (v.x * v.z + v.y * w)};
    move.rows[1] =
        (vcni_vec){2 * (v.x * v.y + v.z * w), 1 - 2 * (v.x * v.x + v.z * v.z), 2 * (v.y * v.z - v.x * w)};
    move.rows[2] =
        (vcni_vec){2 * (v.x * v.z - v.y * w), 2 * (v.y * v.z + v.x * w), 1 - 2 * (v.x * v.x + v.y * v.y)};
    return move;
}

vcn_status vcn_motion_check(const vcn_motion *motion, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_motion_check(motion, error));
    const char *fault;
    vcn_status status = vcni_check_motion(motion, &fault);
    return status == VCN_OK ? status : vcni_fail(error, status, 0, "The motion %s.", fault);
}

vcn_status vcn_motion_transform(const vcn_motion *motion, float t, vcn_transform *transform) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_motion_transform(motion, t, transform));
    vcn_status status = transform ? vcn_motion_check(motion, NULL) : VCN_ERROR_ARGUMENT;
    if (status != VCN_OK)
        return status;
    if (!(t >= 0 && t <= 1))
        return VCN_ERROR_GEOMETRY;
    vcni_trajectory trajectory = vcni_trajectory_of(motion);
    vcni_rigid move = vcni_trajectory_at(&trajectory, t);
    *transform = t > 0 ? vcni_rigid_transform(&move, &motion->shape.transform) : motion->shape.transform;
    return VCN_OK;
}

static bool is_rotation(const vcni_vec rows[3]) {
    for (int i = 0; i < 3; i++)
        if (!(fabs(vcni_dot(rows[i], rows[i]) - 1) <= 2 * MAX_STRAIN &&
              fabs(vcni_dot(rows[i], rows[(i + 1) % 3])) <= 2 * MAX_STRAIN))
            return false;
    return vcni_dot(rows[0], vcni_cross(rows[1], rows[2])) > 0;
}

// Through the rotation's quaternion q: each row below is q times one of its parts, and the largest is exact.
static vcni_vec turn_of(const vcni_vec rows[3]) {
    vcni_vec x = rows[0], y = rows[1], z = rows[2];
    const double products[4][4] = {{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, z.y - y.z},
                                   {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, x.z - z.x},
                                   {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, y.x - x.y},
                                   {z.y - y.z, x.z - z.x, y.x - x.y, 1 + x.x + y.y + z.z}};
    int largest = 3;
    for (int i = 0; i < 3; i++)
        largest = products[i][i] > products[largest][largest] ? i : largest;
    const double *q = products[largest];
    vcni_vec along = vcni_times((vcni_vec){q[0], q[1], q[2]}, q[3] < 0 ? -1 : 1);
    return vcni_times(vcni_unit(along), 2 * vcni_radians_of_slope(vcni_length(along), fabs(q[3])));
}

vcn_status vcn_motion_aim(vcn_motion *motion, const vcn_transform *end, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_motion_aim(motion, end, error));
    if (!motion || !end)
        return vcni_fail_null(error, motion ? "end" : "motion");
    vcn_motion aimed = *motion;
    memset(aimed.shift, 0, sizeof aimed.shift);
    memset(aimed.turn, 0, sizeof aimed.turn);
    vcn_status status = vcn_motion_check(&aimed, error);
    if (status != VCN_OK)
        return status;
    const vcn_transform *start = &motion->shape.transform;
    vcni_inverse inverse = vcni_transform_invert(start);
    vcni_vec rows[3];
    bool turns = false;
    for (int row = 0; row < 3; row++) {
        rows[row] = vcni_combine(inverse.rows, vcni_transform_row(end, row));
        turns |= vcni_size(vcni_sub(vcni_transform_row(end, row), vcni_transform_row(start, row))) > 0;
    }
    if (!is_rotation(rows))
        return vcni_fail(
            error, VCN_ERROR_GEOMETRY, 0,
            "The end has NaN, or scales, shears or mirrors otherwise than the shape's transform.");
    vcni_vec shift = vcni_sub(placed_pivot(motion, end), placed_pivot(motion, start));
    if (!is_in_range(shift))
        return vcni_fail(error, VCN_ERROR_GEOMETRY, 0,
                         "The end has NaN, or is farther away than VCN_MAX_COORDINATE, 1e18.");
    vcni_vec_store(aimed.shift, shift);
    if (turns)
        vcni_vec_store(aimed.turn, turn_of(rows));
    *motion = aimed;
    return VCN_OK;
}
