// Checks a list of polygons and cuts each by the simplest method that suits it.
//
// All checks and allocations come first, so a call that fails has written nothing.
#include <float.h>

#include <vicinal/mesh_tools.h>

#include "base/error.h"
#include "base/float_guard.h"
#include "base/numbers.h"
#include "mesh/create.h"
#include "mesh/tools/polygon.h"

// Returns false if the normal is so short that rounding may have turned it round.
static bool follow_normal(vcni_polygon *polygon) {
    vcni_vec origin = vcni_vec_of(polygon->points[0]);
    vcni_vec from = vcni_sub(vcni_vec_of(polygon->points[1]), origin);
    vcni_vec sum = {0, 0, 0};
    double magnitude = 0;
    for (uint32_t i = 2; i < polygon->count; i++) {
        vcni_vec to = vcni_sub(vcni_vec_of(polygon->points[i]), origin);
        sum = vcni_add(sum, vcni_cross(from, to));
        magnitude += vcni_size(from) * vcni_size(to);
        from = to;
    }
    const double normal[3] = {sum.x, sum.y, sum.z};
    polygon->axis = 2;
    for (int axis = 0; axis < 2; axis++)
        if (fabs(normal[axis]) > fabs(normal[polygon->axis]))
            polygon->axis = axis;
    polygon->sign = normal[polygon->axis] < 0 ? -1 : 1;
    return fabs(normal[polygon->axis]) > (VCNI_DETERMINANT_ERROR + polygon->count * DBL_EPSILON) * magnitude;
}

// The first corner from `corner` on, in strides of `stride`, that lies elsewhere; `corner` if none does.
static uint32_t distinct_neighbour(const vcni_polygon *polygon, uint32_t corner, uint32_t stride) {
    uint32_t at = (corner + stride) % polygon->count;
    while (at != corner && vcni_polygon_place(polygon, at) == vcni_polygon_place(polygon, corner))
        at = (at + stride) % polygon->count;
    return at;
}

// A simple polygon is convex at its outermost corner.
static int outermost_turn(const vcni_polygon *polygon) {
    uint32_t outermost = 0;
    for (uint32_t i = 1; i < polygon->count; i++)
        if (vcni_polygon_place(polygon, i) < vcni_polygon_place(polygon, outermost))
            outermost = i;
    return vcni_polygon_turn(polygon, distinct_neighbour(polygon, outermost, polygon->count - 1), outermost,
                             distinct_neighbour(polygon, outermost, 1));
}

// Sets `axis` and `sign` for the plane across the largest component of Newell's normal.
static void choose_plane(vcni_polygon *polygon) {
    if (follow_normal(polygon))
        return;
    // After three tries the axis is the normal's again.
    for (int tries = 0; tries < 3; tries++) {
        int turn = outermost_turn(polygon);
        if (turn) {
            polygon->sign *= turn;
            return;
        }
        polygon->axis = (polygon->axis + 1) % 3;
    }
}

// Polygons of up to this many corners need no scratch memory.
enum { QUAD = 4 };

typedef struct triangulation {
    vcn_polygon_data data; // With the stride filled in.
    uint32_t *indices, *corners;
    vcni_polygon polygon;
    vcni_sweep_line_scratch sweep;
} triangulation;

static size_t vertex_at(const vcn_polygon_data *data, size_t corner) {
    return data->indices ? data->indices[corner] : corner;
}

static vcn_status check_corner_counts(const vcn_polygon_data *data, size_t *largest, vcn_error *error) {
    uint64_t total = 0;
    for (size_t i = 0; i < data->polygon_count; i++) {
        size_t count = data->corner_counts[i];
        if (count < 3)
            return vcni_fail(error, VCN_ERROR_ARGUMENT, i, "Polygon %zu needs at least 3 corners, not %zu.",
                             i, count);
        if (count > VCN_POLYGON_MAX_CORNERS)
            return vcni_fail(error, VCN_ERROR_LIMIT, i, "Polygon %zu has %zu corners; the limit is %d.", i,
                             count, VCN_POLYGON_MAX_CORNERS);
        total += count;
        if (total > UINT32_MAX)
            return vcni_fail(error, VCN_ERROR_LIMIT, i,
                             "With polygon %zu there are more corners than 32 bits can count.", i);
        *largest = vcni_max_size(*largest, count);
    }
    return VCN_OK;
}

static vcn_status check_indices(const vcn_polygon_data *data, vcn_error *error) {
    size_t corner = 0;
    for (size_t i = 0; i < data->polygon_count; i++)
        for (size_t end = corner + data->corner_counts[i]; corner < end; corner++)
            if (vertex_at(data, corner) >= data->vertex_count)
                return vcni_fail(error, VCN_ERROR_ID, i,
                                 "Polygon %zu refers to vertex %zu, but there are %zu vertices.", i,
                                 vertex_at(data, corner), data->vertex_count);
    return VCN_OK;
}

static vcn_status check_polygons(vcn_polygon_data *data, size_t *largest, vcn_error *error) {
    if (!data->corner_counts && data->polygon_count)
        return vcni_fail_null(error, "corner_counts");
    vcn_status status = vcni_check_reserved(data->reserved, sizeof data->reserved, "vcn_polygon_data", error);
    if (status == VCN_OK)
        status = check_corner_counts(data, largest, error);
    if (status == VCN_OK)
        status = vcni_check_positions(data->positions, &data->position_stride, data->vertex_count, error);
    return status == VCN_OK ? check_indices(data, error) : status;
}

// The worse of the turns of the two triangles beside the diagonal from corner `from`, 0 or 1.
static int rate_diagonal(const vcni_polygon *quad, uint32_t from) {
    int one = vcni_polygon_turn(quad, from, from + 1, from + 2);
    int other = vcni_polygon_turn(quad, from, from + 2, (from + 3) % QUAD);
    return one < other ? one : other;
}

static void cut_quad(vcni_polygon *quad) {
    int usual = rate_diagonal(quad, 0);
    uint32_t from = usual < 1 && rate_diagonal(quad, 1) > usual;
    vcni_polygon_add_triangle(quad, from, from + 1, from + 2);
    vcni_polygon_add_triangle(quad, from, from + 2, (from + 3) % QUAD);
}

// Ear clipping: cuts off every other corner, round after round. A fan would be all long slivers, which are
// slow to query. Returns false, with no triangles, if one of them would be flat or flipped.
static bool cut_convex(vcni_polygon *polygon) {
    uint32_t count = polygon->count;
    for (uint32_t stride = 1; 2 * stride < count; stride *= 2) {
        for (uint32_t tip = stride; tip < count; tip += 2 * stride) {
            uint32_t next = tip + stride < count ? tip + stride : 0;
            if (vcni_polygon_turn(polygon, tip - stride, tip, next) <= 0) {
                polygon->triangle_count = 0;
                return false;
            }
            vcni_polygon_add_triangle(polygon, tip - stride, tip, next);
        }
    }
    return true;
}

// Cuts the polygon whose corners start at `first`.
static void cut_polygon(triangulation *job, size_t first) {
    vcni_polygon *polygon = &job->polygon;
    polygon->triangle_count = 0;
    if (polygon->count < QUAD) {
        vcni_polygon_add_triangle(polygon, 0, 1, 2);
        return;
    }
    for (size_t i = 0; i < polygon->count; i++) {
        size_t offset = vertex_at(&job->data, first + i) * job->data.position_stride;
        memcpy(polygon->points[i], (const char *)job->data.positions + offset, sizeof polygon->points[i]);
    }
    choose_plane(polygon);
    if (polygon->count == QUAD)
        cut_quad(polygon);
    else if (!cut_convex(polygon))
        vcni_sweep_line_triangulate(polygon, &job->sweep);
}

static void cut_polygons(triangulation *job) {
    size_t first = 0;
    size_t written = 0;
    for (size_t i = 0; i < job->data.polygon_count; i++) {
        job->polygon.count = job->data.corner_counts[i];
        cut_polygon(job, first);
        for (size_t triangle = 0; triangle < job->polygon.triangle_count; triangle++) {
            for (int k = 0; k < 3; k++, written++) {
                size_t corner = first + job->polygon.triangles[triangle][k];
                if (job->indices)
                    job->indices[written] = (uint32_t)vertex_at(&job->data, corner);
                if (job->corners)
                    job->corners[written] = (uint32_t)corner;
            }
        }
        first += job->polygon.count;
    }
}

static void cut_small_polygons(triangulation job) {
    float points[QUAD][3];
    uint32_t triangles[QUAD - 2][3];
    job.polygon = (vcni_polygon){.points = points, .triangles = triangles};
    cut_polygons(&job);
}

static bool cut_large_polygons(triangulation job, vcni_memory *memory, size_t largest) {
    bool has_memory = vcni_sweep_line_allocate(&job.sweep, memory, largest) &&
                      VCNI_ALLOCATE(memory, &job.polygon.points, largest) &&
                      VCNI_ALLOCATE(memory, &job.polygon.triangles, largest - 2);
    if (has_memory)
        cut_polygons(&job);
    vcni_sweep_line_release(&job.sweep, memory);
    VCNI_RELEASE(memory, job.polygon.points, largest);
    VCNI_RELEASE(memory, job.polygon.triangles, largest - 2);
    return has_memory;
}

vcn_status vcn_polygons_triangulate(const vcn_polygon_data *polygons, const vcn_triangulate_options *options,
                                    uint32_t *indices, uint32_t *corners, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_polygons_triangulate(polygons, options, indices, corners, error));
    if (!polygons)
        return vcni_fail_null(error, "polygons");
    triangulation job = {.data = *polygons};
    job.indices = indices;
    job.corners = corners;
    vcni_memory memory;
    size_t largest = 0;
    vcn_status status = VCNI_MEMORY_FROM_OPTIONS(&memory, options, "vcn_triangulate_options", error);
    if (status == VCN_OK)
        status = check_polygons(&job.data, &largest, error);
    if (status != VCN_OK)
        return status;

    if (largest <= QUAD)
        cut_small_polygons(job);
    else if (!cut_large_polygons(job, &memory, largest))
        return vcni_fail_memory(error);
    return VCN_OK;
}
