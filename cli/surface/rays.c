// The library finds the triangles that a ray meets, in float; the numbers then come from the doubles.
//
// Repeated parts are each rounded on their own, so their rims may overlap or gape by a step of float. Hits in
// an overlap are merged. Against gaps, three probes are cast around each ray, and what they meet is tested in
// double.
#include "surface/surface.h"

#include "shell/memory.h"
#include "shell/messages.h"
#include "surface/triangle.h"

#include <stdlib.h>

enum { PROBE_COUNT = 3 };

// A third of a turn apart, so that one lies on each side of any seam, and along no axis or diagonal.
static const double PROBES[PROBE_COUNT][2] = {{0.96, 0.28}, {-0.72, 0.69}, {-0.24, -0.97}};

// The share of the coordinates by which double may misplace a point.
static const double DOUBLE_ROUNDING = 64 * DBL_EPSILON;

// The library's ray starts at `start_t` of the exact one, and a unit of its t is `t_unit` there.
typedef struct ray_mapping {
    double start_t, t_unit;
} ray_mapping;

typedef struct ray_job {
    const surface *target;
    const exact_ray *rays;
    ray_mapping *mappings;
    bool has_rims; // Some parts are repeated.
} ray_job;

// It has no end: a shallow hit may lie well beyond `max_t` in float and still within it in double.
static vcn_ray map_ray(const surface *target, const exact_ray *ray, ray_mapping *mapping) {
    const float_space *space = &target->placed.space;
    double unit = ldexp(1, -ilogb(largest_magnitude(ray->direction)));
    vector direction = advance((double[3]){0}, unit, ray->direction),
           ahead = difference(space->origin, ray->origin);
    double lead = 0;
    if (largest_magnitude(ahead.at) > FAR_REACHES * target->placed.reach) {
        // Whole steps of a power of two keep a ray that is exact in few digits exact.
        double step = ldexp(1, ilogb(fmax(target->placed.reach, DBL_MIN)) + 1);
        double nearest = dot(ahead.at, direction.at) / dot(direction.at, direction.at);
        lead = fmax(0, nearest - fmod(nearest, step) - 2 * step);
    }
    *mapping = (ray_mapping){lead * unit, unit / space->scale};
    vcn_ray mapped = {.max_t = INFINITY};
    float_space_point(space, advance(ray->origin, lead, direction.at).at, mapped.origin);
    for (int axis = 0; axis < 3; axis++)
        mapped.direction[axis] = (float)direction.at[axis];
    return mapped;
}

static bool is_on_edge(const vcn_surface_hit *hit) {
    const float *weights = hit->barycentric;
    return weights[0] == 0 || weights[1] == 0 || weights[0] + weights[1] >= 1 - FLT_EPSILON;
}

// Where the ray is so shallow that it meets the plane in double away from the triangle, float's t stands.
static surface_point refine_hit(const ray_job *job, size_t query, const vcn_surface_hit *hit) {
    const exact_ray *ray = &job->rays[query];
    surface_point found = {.query = query, .is_on_edge = is_on_edge(hit)};
    exact_triangle triangle = surface_triangle(job->target, hit->id, hit->triangle, &found);
    exact_box bounds = triangle_bounds(&triangle);
    found.distance = triangle_plane_crossing(&triangle, ray->origin, ray->direction);
    vector point = advance(ray->origin, found.distance, ray->direction);
    found.point = clamp_to_box(point.at, &bounds);
    if (!(length_of(difference(point.at, found.point.at).at) <=
          FAR_REACHES * ROUNDING * job->target->placed.reach)) {
        found.distance = job->mappings[query].start_t + hit->distance * job->mappings[query].t_unit;
        found.point = clamp_to_box(advance(ray->origin, found.distance, ray->direction).at, &bounds);
    }
    found.normal = triangle_normal(&triangle);
    return found;
}

// A start just off the surface may round onto it.
static bool is_ahead(void *context, size_t query, const vcn_surface_hit *hit) {
    return refine_hit(context, query, hit).distance >= 0;
}

// The distance from the hit, in double, to the nearest side of its triangle; negative outside.
static double depth_in_triangle(const ray_job *job, const surface_point *hit) {
    const exact_ray *ray = &job->rays[hit->query];
    exact_triangle triangle = model_triangle(job->target->placed.source, hit->part, hit->triangle);
    vector point =
        advance(ray->origin, triangle_plane_crossing(&triangle, ray->origin, ray->direction), ray->direction);
    double least = INFINITY;
    for (int i = 0; i < 3; i++) {
        vector side = difference(triangle.corners[(i + 1) % 3], triangle.corners[i]);
        double depth = dot(unit_vector(cross(hit->normal.at, side.at).at).at,
                           difference(point.at, triangle.corners[i]).at);
        least = depth < least || isnan(depth) ? depth : least;
    }
    return least;
}

static double double_slack(const ray_job *job, size_t query) {
    return DOUBLE_ROUNDING *
           (farthest_coordinate(&job->target->placed.bounds) + largest_magnitude(job->rays[query].origin));
}

static bool is_met_in_double(void *context, size_t query, const vcn_surface_hit *hit) {
    surface_point found = refine_hit(context, query, hit);
    return found.distance >= 0 && depth_in_triangle(context, &found) >= -double_slack(context, query);
}

static bool is_level_with(const ray_job *job, const surface_point *a, const surface_point *b, double slack) {
    const double *direction = job->rays[a->query].direction;
    return fabs(a->distance - b->distance) * largest_magnitude(direction) <= slack &&
           (dot(a->normal.at, direction) < 0) == (dot(b->normal.at, direction) < 0);
}

static bool is_on_rim(const ray_job *job, const surface_point *hit) {
    return hit->is_on_edge || (job->has_rims && depth_in_triangle(job, hit) <= double_slack(job, hit->query));
}

// A seam within a mesh gives one hit, that of the first triangle. This does the same for one between shapes.
static size_t merge_seams(const ray_job *job, surface_point *hits, size_t count) {
    double slack = job->has_rims && count > 0 ? double_slack(job, hits->query) : 0;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        double size = largest_magnitude(job->rays[hits[i].query].direction);
        bool is_repeat = false;
        for (size_t j = kept;
             !is_repeat && j-- > 0 && (hits[i].distance - hits[j].distance) * size <= slack;) {
            if (!is_on_rim(job, &hits[i]))
                break;
            is_repeat = is_level_with(job, &hits[i], &hits[j], slack) && is_on_rim(job, &hits[j]);
        }
        if (!is_repeat)
            hits[kept++] = hits[i];
    }
    return kept;
}

// The hits of all rays, in order.
typedef struct hit_list {
    surface_point *items;
    size_t count, capacity;
} hit_list;

// Whether one of the hits, which are in order, is that crossing already.
static bool has_crossing(const ray_job *job, const surface_point *hits, size_t count,
                         const surface_point *hit) {
    double slack = ROUNDING * job->target->placed.reach + double_slack(job, hit->query);
    double reach = slack / largest_magnitude(job->rays[hit->query].direction);
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (hits[middle].distance < hit->distance - reach)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < count && hits[low].distance <= hit->distance + reach; low++)
        if (is_level_with(job, &hits[low], hit, slack))
            return true;
    return false;
}

// Adds what the last batch has found to the `earlier` hits, unless they have it.
static hit_list collect_hits(const ray_job *job, hit_list earlier, bool wants_all) {
    vcn_surface_hit_lists lists = vcn_batch_surface_hits(job->target->batch);
    hit_list all = {0};
    all.items =
        reserve(NULL, &all.capacity, earlier.count + lists.offsets[lists.query_count], sizeof *all.items);
    for (size_t query = 0, next = 0; query < lists.query_count; query++) {
        surface_point *hits = all.items + all.count;
        size_t known = 0;
        while (next < earlier.count && earlier.items[next].query == query)
            hits[known++] = earlier.items[next++];
        size_t count = known;
        for (size_t i = lists.offsets[query]; i < lists.offsets[query + 1]; i++) {
            hits[count] = refine_hit(job, query, &lists.items[i]);
            count += hits[count].distance <= job->rays[query].max_t &&
                     !(known > 0 && has_crossing(job, hits, known, &hits[count]));
        }
        if (count > known) {
            qsort(hits, count, sizeof *hits, compare_surface_points);
            count = wants_all ? merge_seams(job, hits, count) : 1;
        }
        all.count += count;
    }
    free(earlier.items);
    return all;
}

static vcn_ray map_probe(const ray_job *job, size_t query, int probe) {
    const placed_model *placed = &job->target->placed;
    vcn_ray mapped = map_ray(job->target, &job->rays[query], &job->mappings[query]);
    vector ahead = unit_vector(job->rays[query].direction);
    vector right =
        unit_vector(cross(ahead.at, fabs(ahead.at[0]) < 0.9 ? (double[]){1, 0, 0} : (double[]){0, 1, 0}).at);
    vector up = cross(ahead.at, right.at);
    double start = largest_magnitude((double[]){mapped.origin[0], mapped.origin[1], mapped.origin[2]});
    double step = 2 * ROUNDING * (placed->reach * placed->space.scale + start);
    for (int axis = 0; axis < 3; axis++)
        mapped.origin[axis] +=
            (float)(step * (PROBES[probe][0] * right.at[axis] + PROBES[probe][1] * up.at[axis]));
    return mapped;
}

bool surface_cast_rays(surface *target, const exact_ray *rays, size_t count, bool wants_all,
                       surface_points *hits) {
    const placed_model *placed = &target->placed;
    ray_job job = {target, rays, allocate(count, sizeof *job.mappings),
                   placed->joined_count < placed->source->part_count};
    vcn_ray *mapped = allocate(count, sizeof *mapped);
    hit_list found = {target->found, 0, target->found_capacity};
    vcn_error error;
    vcn_status status = VCN_OK;
    for (int round = 0; status == VCN_OK && count > 0 && round <= (job.has_rims ? PROBE_COUNT : 0); round++) {
        for (size_t i = 0; i < count; i++)
            mapped[i] =
                round == 0 ? map_ray(target, &rays[i], &job.mappings[i]) : map_probe(&job, i, round - 1);
        vcn_filter filter = {.accept_hit = round == 0 ? is_ahead : is_met_in_double, .context = &job};
        status = vcn_scene_cast_ray_batch(placed->scene, mapped, count, &filter, 1, wants_all ? SIZE_MAX : 1,
                                          target->batch, &error);
        if (status == VCN_OK)
            found = collect_hits(&job, found, wants_all);
    }
    target->found = found.items;
    target->found_capacity = found.capacity;
    *hits = (surface_points){found.items, found.count};
    free(mapped);
    free(job.mappings);
    return check_status(status, &error, NULL);
}
