// The library finds the triangles that may be closest, in float; the doubles then choose among them.
#include "surface/surface.h"

#include "shell/memory.h"
#include "shell/messages.h"
#include "surface/triangle.h"

#include <stdlib.h>

enum { POINTS_PER_TASK = 64 };

// Of the range in which the boundary is searched, until that spans the model.
enum { DOUBLINGS = 8 };

typedef struct point_job {
    surface *target;
    const vector *points;
    size_t count;
    vcn_ball *balls;
    bool *are_buried; // Their closest points.
} point_job;

// Sees every triangle that float cannot tell from the nearest, and keeps the nearest in double.
static bool keep_if_closer(void *context, size_t query, const vcn_surface_hit *hit) {
    const point_job *job = context;
    surface_point found = {.query = query};
    exact_triangle triangle = surface_triangle(job->target, hit->id, hit->triangle, &found);
    found.point = triangle_closest_point(&triangle, job->points[query].at);
    found.distance = length_of(difference(job->points[query].at, found.point.at).at);
    if (compare_surface_points(&found, &job->target->found[query]) < 0)
        job->target->found[query] = found;
    return false;
}

static vcn_status find_nearest(point_job *job, vcn_error *error) {
    surface *target = job->target;
    const placed_model *placed = &target->placed;
    for (size_t i = 0; i < job->count; i++) {
        job->balls[i].radius = INFINITY;
        float_space_point(&placed->space, job->points[i].at, job->balls[i].center);
        target->found[i] = (surface_point){.distance = INFINITY};
    }
    vcn_status status =
        vcn_scene_nearest_batch(placed->scene, job->balls, job->count, NULL, 0, 1, target->batch, error);
    if (status != VCN_OK)
        return status;
    const vcn_surface_hit *nearest = vcn_batch_surface_hits(target->batch).items;
    for (size_t i = 0; i < job->count; i++)
        job->balls[i].radius =
            (float)(nearest[i].distance +
                    2 * ROUNDING * (nearest[i].distance + placed->reach * placed->space.scale));
    vcn_filter filter = {.accept_hit = keep_if_closer, .context = job};
    return vcn_scene_nearest_batch(placed->scene, job->balls, job->count, &filter, 1, 1, target->batch,
                                   error);
}

// The triangle is probed a little way in from its edge, where its neighbours would get in the way.
static bool is_closest_buried(const placed_model *placed, const surface_point *closest) {
    exact_triangle triangle = model_triangle(placed->source, closest->part, closest->triangle);
    vector inwards = {{0}};
    for (int corner = 0; corner < 3; corner++)
        inwards = advance(inwards.at, 1.0 / 3, difference(triangle.corners[corner], closest->point.at).at);
    double share = fmin(1, 4 * least_gap(placed) / length_of(inwards.at));
    return is_buried(placed, advance(closest->point.at, share, inwards.at), triangle_normal(&triangle));
}

static void give_signs(void *context, size_t task) {
    const point_job *job = context;
    double clearance = ROUNDING * job->target->placed.reach;
    for (size_t i = task * POINTS_PER_TASK; i < job->count && i < (task + 1) * POINTS_PER_TASK; i++) {
        surface_point *closest = &job->target->found[i];
        vector point = job->points[i];
        // Rounding could carry a point this near across the surface, so it is first moved away from it.
        if (closest->distance > 0 && closest->distance < clearance)
            point = advance(closest->point.at, clearance / closest->distance,
                            difference(point.at, closest->point.at).at);
        if (closest->distance > 0 && placed_model_contains(&job->target->placed, point.at))
            closest->distance = -closest->distance;
        job->are_buried[i] =
            closest->distance < clearance && is_closest_buried(&job->target->placed, closest);
    }
}

static bool find_unsigned(surface *target, const vector *points, size_t count) {
    target->found = reserve(target->found, &target->found_capacity, count, sizeof *target->found);
    point_job job = {target, points, count, .balls = allocate(count, sizeof *job.balls)};
    vcn_error error;
    vcn_status status = find_nearest(&job, &error);
    free(job.balls);
    return check_status(status, &error, NULL);
}

static bool renew_outer(surface *target) {
    surface_destroy(target->outer);
    target->outer = NULL;
    if (!boundary_gather(&target->boundary))
        return false;
    if (model_triangle_count(&target->boundary.pieces) == 0)
        return true;
    target->outer = surface_create(&target->boundary.pieces, SURFACE_FOR_DISTANCES, target->tasks);
    return target->outer;
}

// Finds ever more of the boundary around the points, but none beyond the nearest piece so far.
static bool search_boundary(surface *target, const vector *points, size_t count) {
    model_boundary *boundary = &target->boundary;
    bool succeeded = boundary->runs || boundary_create(&target->placed, target->tasks, boundary);
    double *reaches = allocate(count, sizeof *reaches);
    succeeded = succeeded && (!target->outer || find_unsigned(target->outer, points, count));
    for (int doublings = 0; succeeded && doublings <= DOUBLINGS; doublings++) {
        double range = ldexp(2 * longest_side(&target->placed.bounds), doublings - DOUBLINGS);
        for (size_t i = 0; i < count; i++)
            reaches[i] = target->outer ? fmin(range, target->outer->found[i].distance) : range;
        if (boundary_extend(boundary, points, reaches, count, target->tasks))
            succeeded =
                renew_outer(target) && (!target->outer || find_unsigned(target->outer, points, count));
    }
    free(reaches);
    return succeeded;
}

static bool measure_to_boundary(const point_job *job) {
    surface *target = job->target;
    vector *points = allocate(job->count, sizeof *points);
    size_t count = 0;
    for (size_t i = 0; i < job->count; i++)
        if (job->are_buried[i])
            points[count++] = job->points[i];
    bool succeeded = count == 0 || search_boundary(target, points, count);
    free(points);
    for (size_t i = 0, next = 0; succeeded && target->outer && i < job->count; i++) {
        if (!job->are_buried[i])
            continue;
        const surface_point *outer = &target->outer->found[next++];
        triangle_id source = target->boundary.sources[outer->triangle];
        // Where the two differ only by rounding, the first has the better sign.
        if (outer->distance > fabs(target->found[i].distance) + least_gap(&target->placed))
            target->found[i] =
                (surface_point){i, source.part, source.triangle, -outer->distance, .point = outer->point};
    }
    return succeeded;
}

bool surface_find_closest(surface *target, const vector *points, size_t count, surface_points *closest) {
    bool succeeded = find_unsigned(target, points, count);
    if (succeeded && target->is_signed) {
        point_job job = {target, points, count, .are_buried = allocate(count, sizeof *job.are_buried)};
        target->tasks->run(target->tasks->context, give_signs, &job,
                           (count + POINTS_PER_TASK - 1) / POINTS_PER_TASK);
        succeeded = measure_to_boundary(&job);
        free(job.are_buried);
    }
    *closest = (surface_points){target->found, count};
    return succeeded;
}
