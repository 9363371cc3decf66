// Winding numbers, and the inside test and signed distance that follow from them (Jacobson et al., 2013).
//
// The kernel sums solid angles to a tolerance for each far lane, and bounds the error of the whole. The
// tolerance falls until that bound is small enough for the question.
#include <vicinal/mesh_query.h>

#include "base/error.h"
#include "base/float_guard.h"
#include "geometry/solid_angle.h"
#include "mesh/kernels.h"
#include "mesh/query/calls.h"
#include "mesh/query/nearest.h"

static const double FULL_ANGLE = 4 * VCNI_PI;

// The promised 0.01, less a margin for rounding in the bound itself.
static const double WINDING_ERROR = 0.0095;

// A half, less the rounding of a sum in `double`: a point in the plane of a flat opening is inside.
static const double HALF = 0.5 - 1e-9;

// Tolerances are solid angles. The first ones mostly settle their question in one pass. Below the last, few
// lanes are far, and `float` has no more to give.
static const double FIRST_WINDING_TOLERANCE = 0x1p-13;
static const double FIRST_INSIDE_TOLERANCE = 0x1p-4;
static const double LAST_TOLERANCE = 0x1p-32;

static double sum_every_angle(const vcn_mesh *mesh, const float point[3]) {
    double sum = 0;
    for (size_t index = 0; index < mesh->triangle_count; index++) {
        vcni_triangle triangle = vcni_mesh_triangle(mesh, index);
        sum += vcni_solid_angle(&triangle, point);
    }
    return sum;
}

// A smaller tolerance leaves more lanes, so the whole error goes roughly as its square root.
static double tighten(double tolerance, double error, double allowed_error) {
    double factor = 0.5 * (allowed_error / error) * (allowed_error / error);
    return tolerance * (factor > 0.25 ? 0.25 : factor > 0x1p-8 ? factor : 0x1p-8);
}

// With `is_verdict`, the result is only on the right side of a half, and 1 for a point on the surface.
static double count_turns(const vcn_mesh *mesh, const float point[3], bool is_verdict) {
    double tolerance = is_verdict ? FIRST_INSIDE_TOLERANCE : FIRST_WINDING_TOLERANCE;
    while (mesh->triangle_count && tolerance >= LAST_TOLERANCE) {
        vcni_angle_sum sum = mesh->kernels->sum_angles(mesh, point, (float)tolerance);
        if (is_verdict && sum.is_on_surface)
            return 1;
        double turns = sum.angle / FULL_ANGLE;
        double allowed_error = is_verdict ? 0.95 * fabs(fabs(turns) - HALF) : WINDING_ERROR;
        if (sum.error / FULL_ANGLE <= allowed_error)
            return turns;
        tolerance = tighten(tolerance, sum.error / FULL_ANGLE, allowed_error);
    }
    return sum_every_angle(mesh, point) / FULL_ANGLE;
}

static float winding_number_at(const vcn_mesh *mesh, const float point[3]) {
    float turns = (float)count_turns(mesh, point, false);
    return (mesh->winding == VCN_WINDING_CLOCKWISE ? -turns : turns) + 0.0F;
}

static bool contains(const vcn_mesh *mesh, const float point[3]) {
    return fabs(count_turns(mesh, point, true)) >= HALF;
}

static float signed_distance_at(const vcn_mesh *mesh, const float point[3]) {
    float distance = vcni_mesh_distance(mesh, point);
    return distance > 0 && contains(mesh, point) ? -distance : distance;
}

static vcn_status check_single(const vcn_mesh *mesh, const float point[3], const void *answer) {
    return vcni_mesh_check_query(mesh, point, vcni_mesh_point_fault, NULL, answer != NULL);
}

vcn_status vcn_mesh_winding_number(const vcn_mesh *mesh, const float point[3], float *winding_number) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_mesh_winding_number(mesh, point, winding_number));
    vcn_status status = check_single(mesh, point, winding_number);
    if (status == VCN_OK)
        *winding_number = winding_number_at(mesh, point);
    return status;
}

vcn_status vcn_mesh_contains(const vcn_mesh *mesh, const float point[3], bool *is_inside) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_mesh_contains(mesh, point, is_inside));
    vcn_status status = check_single(mesh, point, is_inside);
    if (status == VCN_OK)
        *is_inside = contains(mesh, point);
    return status;
}

vcn_status vcn_mesh_signed_distance(const vcn_mesh *mesh, const float point[3], float *distance) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_mesh_signed_distance(mesh, point, distance));
    vcn_status status = check_single(mesh, point, distance);
    if (status == VCN_OK)
        *distance = signed_distance_at(mesh, point);
    return status;
}

typedef enum question { WINDING_NUMBER, CONTAINS, SIGNED_DISTANCE } question;

typedef struct point_batch {
    vcni_mesh_batch base;
    question asked;
    void *answers;
} point_batch;

static size_t answer(const void *context, size_t query, void *results, size_t capacity) {
    (void)results;
    (void)capacity;
    const point_batch *queries = context;
    const vcn_mesh *mesh = queries->base.mesh;
    const float *point = vcni_input_at(&queries->base.inputs, query);
    if (queries->asked == CONTAINS)
        ((bool *)queries->answers)[query] = contains(mesh, point);
    else
        ((float *)queries->answers)[query] = queries->asked == WINDING_NUMBER
                                                 ? winding_number_at(mesh, point)
                                                 : signed_distance_at(mesh, point);
    return 0;
}

static vcn_status run_batch(const vcn_mesh *mesh, const float *points, size_t stride, size_t count,
                            question asked, void *answers, vcn_batch *batch, vcn_error *error) {
    static const char *const names[] = {"winding_numbers", "is_inside", "distances"};
    if (!answers && count)
        return vcni_fail_null(error, names[asked]);
    if (vcni_check_stride(&stride, 3 * sizeof *points, error))
        return VCN_ERROR_ARGUMENT;
    point_batch queries = {{.mesh = mesh,
                            .inputs = {points, stride, count, NULL, 0},
                            .fault_of = vcni_mesh_point_fault,
                            .answer = answer,
                            .is_unlisted = true},
                           asked,
                           answers};
    return vcni_mesh_run_batch(&queries.base, batch, error);
}

vcn_status vcn_mesh_winding_number_batch(const vcn_mesh *mesh, const float *points, size_t stride,
                                         size_t count, float *winding_numbers, vcn_batch *batch,
                                         vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_mesh_winding_number_batch(mesh, points, stride, count, winding_numbers,
                                                                batch, error));
    return run_batch(mesh, points, stride, count, WINDING_NUMBER, winding_numbers, batch, error);
}

vcn_status vcn_mesh_contains_batch(const vcn_mesh *mesh, const float *points, size_t stride, size_t count,
                                   bool *is_inside, vcn_batch *batch, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status,
                      vcn_mesh_contains_batch(mesh, points, stride, count, is_inside, batch, error));
    return run_batch(mesh, points, stride, count, CONTAINS, is_inside, batch, error);
}

vcn_status vcn_mesh_signed_distance_batch(const vcn_mesh *mesh, const float *points, size_t stride,
                                          size_t count, float *distances, vcn_batch *batch,
                                          vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status,
                      vcn_mesh_signed_distance_batch(mesh, points, stride, count, distances, batch, error));
    return run_batch(mesh, points, stride, count, SIGNED_DISTANCE, distances, batch, error);
}
