// Solid space, from how often the uncut polygons wind around a point.
//
// The tree's cells cannot say: a plane that is no polygon's leaves cells with no side to be on, and solids
// that overlap have polygons inside them.
#include <vicinal/mesh_query.h>

#include "base/error.h"
#include "base/float_guard.h"
#include "batch/batch.h"
#include "bvh/inputs.h"
#include "view/bsp/bsp.h"

static const char *point_fault(const void *point) {
    return vcni_point_fault(point, VCN_MAX_COORDINATE);
}

// The point is valid, so the queries cannot fail.
static bool is_solid_at(const vcn_bsp *bsp, const float point[3]) {
    float winding_number = 0;
    (void)vcn_mesh_winding_number(bsp->surface, point, &winding_number);
    if (winding_number >= (bsp->is_solid_far_away ? -0.5F : 0.5F))
        return true;
    vcn_ball spot = {{point[0], point[1], point[2]}, 0};
    size_t touched = 0;
    (void)vcn_mesh_overlap_ball(bsp->surface, &spot, NULL, NULL, 0, &touched);
    return touched > 0;
}

vcn_status vcn_bsp_contains(const vcn_bsp *bsp, const float point[3], bool *is_solid) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_bsp_contains(bsp, point, is_solid));
    if (!bsp || !point || !is_solid)
        return VCN_ERROR_ARGUMENT;
    if (point_fault(point))
        return VCN_ERROR_GEOMETRY;
    *is_solid = is_solid_at(bsp, point);
    return VCN_OK;
}

typedef struct solid_queries {
    const vcn_bsp *bsp;
    vcni_inputs points;
    bool *is_solid;
} solid_queries;

static size_t answer(const void *context, size_t query, void *results, size_t capacity) {
    (void)results;
    (void)capacity;
    const solid_queries *queries = context;
    queries->is_solid[query] = is_solid_at(queries->bsp, vcni_input_at(&queries->points, query));
    return 0;
}

vcn_status vcn_bsp_contains_batch(const vcn_bsp *bsp, const float *points, size_t stride, size_t count,
                                  bool *is_solid, vcn_batch *batch, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_bsp_contains_batch(bsp, points, stride, count, is_solid, batch, error));
    if (!bsp)
        return vcni_fail_null(error, "bsp");
    if (!is_solid && count)
        return vcni_fail_null(error, "is_solid");
    solid_queries queries = {.bsp = bsp, .points = {.items = points, .stride = stride, .count = count}};
    queries.is_solid = is_solid;
    vcn_status status = vcni_check_stride(&queries.points.stride, 3 * sizeof *points, error);
    if (status == VCN_OK)
        status = vcni_inputs_check(&queries.points, point_fault, batch, error);
    vcni_batch_request request = {.count = count, .context = &queries, .answer = answer};
    return status == VCN_OK ? vcni_batch_run_unlisted(batch, &request, error) : status;
}
