// Creates a hull: finds how many dimensions the points span, wraps them, and keeps the true corners.
//
// Points in a plane are wrapped as a pyramid with one more point, and the hull is its base.
#include "collision/shape/hull.h"

#include "base/error.h"
#include "base/float_guard.h"
#include "base/map.h"
#include "collision/shape/quickhull.h"
#include "geometry/orientation.h"
#include "mesh/create.h"

// Up to this many triangles, a ray is faster to clip by all their planes than to advance in steps.
enum { FEW_TRIANGLES = 128 };

// Up to four points, each outside the span of those before it.
typedef struct simplex {
    uint32_t points[4];
    size_t count;
    vcni_triangle first; // The positions of the first three.
} simplex;

static void extend(simplex *span, const vcni_quickhull *work, uint32_t point) {
    if (span->count < 3)
        memcpy(span->first.corners[span->count], work->points[point], sizeof(float[3]));
    span->points[span->count++] = point;
}

// Of two or three points.
static bool leaves_span(const simplex *span, const float point[3]) {
    const float(*corners)[3] = span->first.corners;
    if (span->count == 3)
        return vcni_orient_3d(corners[0], corners[1], corners[2], point) != 0;
    vcni_triangle triangle = span->first;
    memcpy(triangle.corners[2], point, sizeof triangle.corners[2]);
    return vcni_triangle_has_area(&triangle);
}

// Adds the point that is farthest from the line or plane, if any is off it.
static bool extend_by_farthest(simplex *span, const vcni_quickhull *work, size_t count) {
    vcni_vec axis =
        span->count == 2 ? vcni_triangle_edge(&span->first, 1) : vcni_triangle_unit_normal(&span->first);
    uint32_t farthest = 0;
    double top = -1;
    for (uint32_t i = 0; i < count; i++) {
        const float *point = work->points[i];
        vcni_vec offset = vcni_sub(vcni_vec_of(point), vcni_vec_of(span->first.corners[0]));
        double away = span->count == 2 ? vcni_size(vcni_cross(axis, offset)) : fabs(vcni_dot(axis, offset));
        if ((away > top || (away == top && vcni_point_precedes(point, work->points[farthest]))) &&
            leaves_span(span, point)) {
            top = away;
            farthest = i;
        }
    }
    if (top >= 0)
        extend(span, work, farthest);
    return top >= 0;
}

static simplex find_simplex(const vcni_quickhull *work, size_t count) {
    uint32_t first = 0;
    uint32_t last = 0;
    for (uint32_t i = 1; i < count; i++) {
        first = vcni_point_precedes(work->points[i], work->points[first]) ? i : first;
        last = vcni_point_precedes(work->points[last], work->points[i]) ? i : last;
    }
    simplex span = {0};
    extend(&span, work, first);
    if (first != last) {
        extend(&span, work, last);
        if (extend_by_farthest(&span, work, count))
            extend_by_farthest(&span, work, count);
    }
    return span;
}

// About as far from the plane as the points are from each other, so that heights keep their precision.
static void place_tip(const simplex *span, const vcn_box *bounds, float tip[3]) {
    float normal[3];
    vcni_vec_store(normal, vcni_triangle_unit_normal(&span->first));
    int axis = fabsf(normal[1]) > fabsf(normal[0]);
    axis = fabsf(normal[2]) > fabsf(normal[axis]) ? 2 : axis;
    memcpy(tip, span->first.corners[0], sizeof(float[3]));
    tip[axis] += vcni_max(vcni_box_longest_edge(bounds), fabsf(tip[axis]) * 0x1p-20F);
}

static bool is_crease(const vcni_quickhull *work, const vcni_hull_face *face, int edge) {
    const uint32_t *own = face->corners;
    const uint32_t *other = work->faces.items[face->neighbours[edge]].corners;
    uint32_t across = other[0] ^ other[1] ^ other[2] ^ own[edge] ^ own[(edge + 1) % 3];
    return vcni_orient_3d(work->points[own[0]], work->points[own[1]], work->points[own[2]],
                          work->points[across]) != 0;
}

// A true corner has three creases or more. If some vertex has fewer, moves the true corners among the first
// `*count` points to the front, sets `*count` to their number, and returns true.
static bool drop_false_corners(vcni_quickhull *work, size_t *count) {
    uint32_t *creases = work->links;
    memset(creases, 0, (*count + 1) * sizeof *creases);
    size_t face_count = 0;
    for (size_t i = 0; i < work->faces.count; i++) {
        const vcni_hull_face *face = &work->faces.items[i];
        face_count += !face->is_removed;
        for (int edge = 0; edge < 3 && !face->is_removed; edge++) {
            if (face->neighbours[edge] > i && is_crease(work, face, edge)) {
                creases[face->corners[edge]]++;
                creases[face->corners[(edge + 1) % 3]]++;
            }
        }
    }
    size_t corner_count = 0;
    for (size_t i = 0; i <= *count; i++)
        corner_count += creases[i] >= 3;
    if (face_count == 2 * corner_count - 4) // Euler's formula.
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < *count; i++)
        if (creases[i] >= 3)
            memmove(work->points[kept++], work->points[i], sizeof(float[3]));
    *count = kept;
    return true;
}

static bool is_kept(const vcni_hull_face *face, size_t tip) {
    return !face->is_removed && face->corners[0] != tip && face->corners[1] != tip && face->corners[2] != tip;
}

// Numbers the corners as the faces come to them, which keeps neighbours close in memory.
static bool copy_faces(vcn_hull *hull, vcni_quickhull *work, size_t count, bool is_flat) {
    size_t kept = 0;
    for (size_t i = 0; i < work->faces.count; i++)
        kept += is_kept(&work->faces.items[i], count);
    hull->triangle_count = is_flat ? 2 * kept : kept;
    hull->corner_count = hull->triangle_count / 2 + 2;
    if (!VCNI_ALLOCATE(&hull->memory, &hull->corners, hull->corner_count) ||
        !VCNI_ALLOCATE(&hull->memory, &hull->triangles, hull->triangle_count))
        return false;
    uint32_t *numbers = work->links;
    memset(numbers, 0xff, count * sizeof *numbers);
    uint32_t numbered = 0;
    for (size_t i = 0, triangle = 0; i < work->faces.count; i++) {
        if (!is_kept(&work->faces.items[i], count))
            continue;
        for (int corner = 0; corner < 3; corner++) {
            uint32_t point = work->faces.items[i].corners[corner];
            if (numbers[point] == VCNI_NONE) {
                memcpy(hull->corners[numbered], work->points[point], sizeof(float[3]));
                numbers[point] = numbered++;
            }
            hull->triangles[triangle][corner] = numbers[point];
            if (is_flat)
                hull->triangles[kept + triangle][2 - corner] = numbers[point];
        }
        triangle++;
    }
    return true;
}

// The back of a flat hull has the triangles of its front in reverse, and meets it at the rim.
static void find_adjacent(const vcn_hull *hull, const vcni_quickhull *work, const uint32_t *numbers,
                          bool is_flat, uint32_t (*adjacent)[3]) {
    uint32_t back = (uint32_t)hull->triangle_count / 2;
    for (size_t i = 0; i < work->faces.count; i++) {
        uint32_t own = numbers[i];
        for (int edge = 0; edge < 3 && own != VCNI_NONE; edge++) {
            uint32_t other = numbers[work->faces.items[i].neighbours[edge]];
            adjacent[own][edge] = other == VCNI_NONE ? back + own : other;
            if (is_flat)
                adjacent[back + own][(4 - edge) % 3] = other == VCNI_NONE ? own : back + other;
        }
    }
}

// Frees the faces of `work` first, so that the peak of memory stays where it was.
static bool make_polytope(vcn_hull *hull, vcni_quickhull *work, size_t count, bool is_flat) {
    size_t face_count = work->faces.count;
    uint32_t *numbers = NULL;
    uint32_t(*adjacent)[3] = NULL;
    bool is_made = VCNI_ALLOCATE(&hull->memory, &numbers, face_count) &&
                   VCNI_ALLOCATE(&hull->memory, &adjacent, hull->triangle_count);
    if (is_made) {
        for (uint32_t i = 0, kept = 0; i < face_count; i++)
            numbers[i] = is_kept(&work->faces.items[i], count) ? kept++ : VCNI_NONE;
        find_adjacent(hull, work, numbers, is_flat, adjacent);
    }
    VCNI_RELEASE(&hull->memory, numbers, face_count);
    VCNI_FREE(work->memory, &work->faces);
    is_made = is_made && vcni_hull_make_polytope(hull, (const uint32_t(*)[3])adjacent);
    VCNI_RELEASE(&hull->memory, adjacent, hull->triangle_count);
    return is_made;
}

static bool copy_ends(vcn_hull *hull, const simplex *span) {
    hull->corner_count = span->count;
    if (!VCNI_ALLOCATE(&hull->memory, &hull->corners, span->count))
        return false;
    memcpy(hull->corners, span->first.corners, span->count * sizeof *hull->corners);
    return true;
}

// `work` has room for a tip after the points. A second pass gets only true corners, so no third is needed.
static bool wrap(vcn_hull *hull, vcni_quickhull *work, size_t count) {
    bool is_flat;
    do {
        simplex span = find_simplex(work, count);
        if (span.count < 3)
            return copy_ends(hull, &span) && vcni_hull_make_polytope(hull, NULL);
        is_flat = span.count == 3;
        if (is_flat) {
            place_tip(&span, &hull->bounds, work->points[count]);
            extend(&span, work, (uint32_t)count);
        }
        if (!vcni_quickhull_wrap(work, count, span.points))
            return false;
    } while (drop_false_corners(work, &count));
    return copy_faces(hull, work, count, is_flat) && make_polytope(hull, work, count, is_flat);
}

static bool find_normals(vcn_hull *hull) {
    if (hull->triangle_count > FEW_TRIANGLES)
        return true;
    if (!VCNI_ALLOCATE(&hull->memory, &hull->normals, hull->triangle_count))
        return false;
    for (size_t i = 0; i < hull->triangle_count; i++) {
        const uint32_t *corners = hull->triangles[i];
        double parts[3];
        for (int axis = 0; axis < 3; axis++)
            parts[axis] = vcni_exact_orient_2d(hull->corners[corners[0]], hull->corners[corners[1]],
                                               hull->corners[corners[2]], axis);
        hull->normals[i] = (vcni_vec){parts[0], parts[1], parts[2]};
    }
    return true;
}

static bool build(vcn_hull *hull, const float *positions, size_t stride, size_t count) {
    vcni_quickhull work = {.memory = &hull->memory};
    bool is_built = VCNI_ALLOCATE(work.memory, &work.points, count + 1) &&
                    VCNI_ALLOCATE(work.memory, &work.links, count + 1);
    for (size_t i = 0; is_built && i < count; i++) {
        float point[3];
        memcpy(point, (const char *)positions + i * stride, sizeof point);
        vcni_vec_store(work.points[i], vcni_vec_of(point));
        vcn_box box = vcni_box_of_point(work.points[i]);
        vcni_box_include(&hull->bounds, &box);
    }
    is_built = is_built && wrap(hull, &work, count);
    vcni_quickhull_release(&work);
    VCNI_RELEASE(work.memory, work.points, count + 1);
    VCNI_RELEASE(work.memory, work.links, count + 1);
    return is_built && find_normals(hull) && vcni_hull_prepare_climbing(hull) && vcni_hull_find_rim(hull);
}

// These two return NULL if memory runs out.

static vcn_hull *make_hull(vcni_memory memory, const float *positions, size_t stride, size_t count) {
    vcn_hull *made = vcni_allocate(&memory, sizeof *made);
    if (!made)
        return NULL;
    *made = (vcn_hull){.memory = memory, .bounds = VCNI_EMPTY_BOX};
    if (build(made, positions, stride, count))
        return made;
    vcn_hull_destroy(made);
    return NULL;
}

static vcn_hull *make_simpler_hull(vcni_memory memory, const vcn_hull *full, size_t count) {
    vcni_memory scratch = memory;
    float(*corners)[3] = NULL;
    float deviation;
    vcn_hull *made = NULL;
    if (VCNI_ALLOCATE(&scratch, &corners, count) &&
        vcni_hull_choose_corners(full, &scratch, corners, count, &deviation) &&
        (made = make_hull(memory, (const float *)corners, sizeof *corners, count)) != NULL)
        made->deviation = deviation;
    VCNI_RELEASE(&scratch, corners, count);
    return made;
}

vcn_status vcn_hull_create(const float *positions, size_t stride, size_t count,
                           const vcn_hull_options *options, vcn_hull **hull, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_hull_create(positions, stride, count, options, hull, error));
    if (!hull)
        return vcni_fail_null(error, "hull");
    *hull = NULL;
    vcn_hull_options given = options ? *options : (vcn_hull_options){0};
    vcni_memory memory;
    if (vcni_check_reserved(given.reserved, sizeof given.reserved, "vcn_hull_options", error) ||
        vcni_memory_init(&memory, given.allocator, error))
        return VCN_ERROR_ARGUMENT;
    if (count == 0)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0, "A hull needs at least one point.");
    if (count > VCN_HULL_MAX_POINTS)
        return vcni_fail(error, VCN_ERROR_LIMIT, 0, "A hull is made from at most %d points, not %zu.",
                         VCN_HULL_MAX_POINTS, count);
    if (given.max_corners && (given.max_corners < 4 || given.max_corners > VCN_HULL_MAX_KEPT_CORNERS)) {
        vcn_status fault = given.max_corners < 4 ? VCN_ERROR_ARGUMENT : VCN_ERROR_LIMIT;
        return vcni_fail(error, fault, 0,
                         "`max_corners` is %llu; it must be from 4 to %d, or 0 for no limit.",
                         (unsigned long long)given.max_corners, VCN_HULL_MAX_KEPT_CORNERS);
    }
    vcn_status status = vcni_check_positions(positions, &stride, count, error);
    if (status != VCN_OK)
        return status;

    *hull = make_hull(memory, positions, stride, count);
    if (*hull && given.max_corners && (*hull)->corner_count > given.max_corners) {
        vcn_hull *full = *hull;
        *hull = make_simpler_hull(memory, full, (size_t)given.max_corners);
        vcn_hull_destroy(full);
    }
    return *hull ? VCN_OK : vcni_fail_memory(error);
}

void vcn_hull_destroy(vcn_hull *hull) {
    if (!hull)
        return;
    vcni_hull_release_climbing(hull);
    vcni_hull_release_rim(hull);
    vcni_release(&hull->memory, hull->polytope_block, hull->polytope_bytes);
    VCNI_RELEASE(&hull->memory, hull->corners, hull->corner_count);
    VCNI_RELEASE(&hull->memory, hull->triangles, hull->triangle_count);
    VCNI_RELEASE(&hull->memory, hull->normals, hull->triangle_count);
    vcni_release(&hull->memory, hull, sizeof *hull);
}

vcn_mesh_data vcn_hull_get_data(const vcn_hull *hull) {
    if (!hull)
        return (vcn_mesh_data){0};
    return (vcn_mesh_data){.positions = (const float *)hull->corners,
                           .vertex_count = hull->corner_count,
                           .indices = hull->triangles,
                           .triangle_count = hull->triangle_count};
}

float vcn_hull_deviation(const vcn_hull *hull) {
    return hull ? hull->deviation : 0;
}
