// The public calls for signed distances, and the search for the nearest shapes of a scene.
#include "base/error.h"
#include "base/float_guard.h"
#include "base/heap.h"
#include "batch/batch.h"
#include "collision/proximity/parting.h"
#include "collision/scene/queries.h"

_Static_assert(sizeof(vcn_proximity) == VCNI_PROXIMITY_RESULT_SIZE, "A batch holds them.");

typedef struct scene_search {
    vcni_shape_visit visit;
    const vcn_shape *shape;
    float max_distance; // Falls once the heap is full.
    double radius;      // Of the shape, around the point from which the boxes are measured.
    vcn_proximity *heap;
    size_t count, capacity;
} scene_search;

static bool is_nearer(const void *first, const void *second) {
    const vcn_proximity *a = first, *b = second;
    return a->distance != b->distance ? a->distance < b->distance : a->id < b->id;
}

static const vcni_heap_order ORDER = {sizeof(vcn_proximity), is_nearer};

static float farthest_box(const scene_search *search) {
    return (float)vcni_lesser((search->max_distance + search->radius) * (1 + 0x1p-20) + FLT_TRUE_MIN,
                              FLT_MAX);
}

static float meet_shape(vcni_shape_visit *visit, vcn_hit box, const vcn_shape *target) {
    scene_search *search = (scene_search *)visit;
    vcn_proximity found = vcni_signed_distance(search->shape, target, search->max_distance);
    found.id = box.id;
    if (found.distance < INFINITY && search->count < search->capacity)
        vcni_heap_push(ORDER, search->heap, search->count++, &found);
    else if (found.distance < INFINITY && is_nearer(&found, &search->heap[0]))
        vcni_heap_replace(ORDER, search->heap, search->count, 0, &found);
    if (search->count == search->capacity)
        search->max_distance = vcni_max(search->heap[0].distance, 0);
    return farthest_box(search);
}

static size_t find_nearest(vcni_scene_query query, const vcn_shape *shape, float max_distance,
                           vcn_proximity *nearest, size_t max_count) {
    if (max_count == 0)
        return 0;
    vcni_convex around = vcni_convex_around(shape);
    float center[3];
    vcni_vec_store(center, around.origin);
    double radius = vcni_core_reach(&around, vcni_vec_of(center), (vcni_vec){0, 0, 0}) + around.radius;
    scene_search search = {{.meet = meet_shape}, shape, max_distance, radius, nearest, 0, max_count};
    vcn_box_cast range = {.box = vcni_box_of_point(center), .max_t = farthest_box(&search)};
    vcni_visit_shapes(query, VCNI_SHAPE_BALL, &range, &search.visit);
    vcn_proximity spare;
    vcni_heap_sort(ORDER, nearest, search.count, &spare);
    return search.count;
}

typedef struct distance_queries {
    vcni_inputs shapes;
    const vcn_scene *scene; // Or else the targets.
    const vcn_shape *targets;
    size_t target_count;
    float max_distance;
    size_t max_count;
    vcn_proximity *proximities;
} distance_queries;

static vcn_status check_queries(const distance_queries *queries, vcn_error *error) {
    if (!(queries->max_distance >= 0))
        return vcni_fail(error, VCN_ERROR_GEOMETRY, 0, "The argument `max_distance` is negative or NaN.");
    for (size_t i = 0; i < queries->shapes.count; i++) {
        const vcn_shape *shape = vcni_input_at(&queries->shapes, i);
        const vcn_shape *target =
            queries->scene ? NULL : &queries->targets[queries->target_count > 1 ? i : 0];
        const char *fault;
        vcn_status status = vcni_shape_check(shape, &fault);
        if (status != VCN_OK)
            return vcni_fail(error, status, i, "Query %zu %s.", i, fault);
        status = i < queries->target_count ? vcni_shape_check(target, &fault) : VCN_OK;
        if (status != VCN_OK)
            return vcni_fail(error, status, i, "Target %zu %s.", i, fault);
        status = vcni_check_planes(shape, target, i, error);
        if (status != VCN_OK)
            return status;
    }
    return VCN_OK;
}

vcn_status vcni_check_planes(const vcn_shape *shape, const vcn_shape *target, size_t query,
                             vcn_error *error) {
    if (shape->kind != VCN_SHAPE_PLANE || (target && target->kind != VCN_SHAPE_PLANE))
        return VCN_OK;
    return vcni_fail(error, VCN_ERROR_ARGUMENT, query,
                     "Query %zu is a plane, which has no end and cannot be measured against %s.", query,
                     target ? "another" : "a scene");
}

vcn_status vcn_shape_signed_distance(const vcn_shape *shape, const vcn_shape *target, float max_distance,
                                     vcn_proximity *proximity) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_shape_signed_distance(shape, target, max_distance, proximity));
    if (!shape || !target || !proximity)
        return VCN_ERROR_ARGUMENT;
    distance_queries query = {
        .shapes = {shape, sizeof *shape, 1, NULL, 0}, .targets = target, .target_count = 1};
    query.max_distance = max_distance;
    vcn_status status = check_queries(&query, NULL);
    if (status == VCN_OK)
        *proximity = vcni_signed_distance(shape, target, max_distance);
    return status;
}

static size_t answer_in_scene(const void *context, size_t query, void *results, size_t capacity) {
    const distance_queries *queries = context;
    return find_nearest((vcni_scene_query){queries->scene, vcni_filter_at(&queries->shapes, query), query},
                        vcni_input_at(&queries->shapes, query), queries->max_distance, results,
                        vcni_min_size(queries->max_count, capacity));
}

vcn_status vcn_scene_signed_distance(const vcn_scene *scene, const vcn_shape *shape, float max_distance,
                                     const vcn_filter *filter, vcn_proximity *nearest, size_t max_count,
                                     size_t *count) {
    VCNI_GUARD_FLOATS(
        vcn_status, vcn_scene_signed_distance(scene, shape, max_distance, filter, nearest, max_count, count));
    if (count)
        *count = 0;
    if (!scene || !shape || !count || (!nearest && max_count) || vcni_filter_fault(filter))
        return VCN_ERROR_ARGUMENT;
    distance_queries query = {.shapes = {shape, sizeof *shape, 1, filter, filter != NULL},
                              .scene = scene,
                              .max_distance = max_distance,
                              .max_count = max_count};
    vcn_status status = check_queries(&query, NULL);
    if (status == VCN_OK)
        *count = answer_in_scene(&query, 0, nearest, max_count);
    return status;
}

static size_t answer_pair(const void *context, size_t query, void *results, size_t capacity) {
    (void)results, (void)capacity;
    const distance_queries *queries = context;
    queries->proximities[query] =
        vcni_signed_distance(vcni_input_at(&queries->shapes, query),
                             &queries->targets[queries->target_count > 1 ? query : 0], queries->max_distance);
    return 0;
}

vcn_status vcn_shape_signed_distance_batch(const vcn_shape *shapes, size_t count, const vcn_shape *targets,
                                           size_t target_count, float max_distance,
                                           vcn_proximity *proximities, vcn_batch *batch, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_shape_signed_distance_batch(shapes, count, targets, target_count,
                                                                  max_distance, proximities, batch, error));
    if (count && !proximities)
        return vcni_fail_null(error, "proximities");
    distance_queries queries = {.shapes = {shapes, sizeof *shapes, count, NULL, 0},
                                .targets = targets,
                                .target_count = target_count,
                                .max_distance = max_distance};
    queries.proximities = proximities;
    vcn_status status = vcni_check_pair_arrays(&queries.shapes, targets, target_count, batch, error);
    status = status == VCN_OK ? check_queries(&queries, error) : status;
    if (status != VCN_OK)
        return status;
    vcni_batch_request request = {.count = count, .context = &queries, .answer = answer_pair};
    return vcni_batch_run_unlisted(batch, &request, error);
}

vcn_status vcn_scene_signed_distance_batch(const vcn_scene *scene, const vcn_shape *shapes, size_t count,
                                           float max_distance, const vcn_filter *filters, size_t filter_count,
                                           size_t max_count, vcn_batch *batch, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_scene_signed_distance_batch(scene, shapes, count, max_distance, filters,
                                                                  filter_count, max_count, batch, error));
    if (!scene || (count && !shapes))
        return vcni_fail_null(error, scene ? "shapes" : "scene");
    distance_queries queries = {.shapes = {shapes, sizeof *shapes, count, filters, filter_count},
                                .scene = scene,
                                .max_distance = max_distance,
                                .max_count = max_count};
    vcn_status status = vcni_inputs_check(&queries.shapes, NULL, batch, error);
    status = status == VCN_OK ? check_queries(&queries, error) : status;
    if (status != VCN_OK)
        return status;
    vcni_batch_request request = {
        .count = count, .kind = VCNI_RESULT_PROXIMITY, .context = &queries, .answer = answer_in_scene};
    return vcni_batch_run(batch, &request, error);
}

vcn_proximity_lists vcn_batch_proximities(const vcn_batch *batch) {
    vcn_id_lists lists = vcni_batch_lists(batch, VCNI_RESULT_PROXIMITY);
    return (vcn_proximity_lists){(const void *)lists.items, lists.offsets, lists.query_count};
}
