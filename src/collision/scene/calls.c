// A scene's public queries, single and in batches. Each kind of query is a check and an answer.
#include "base/error.h"
#include "base/float_guard.h"
#include "batch/batch.h"
#include "collision/scene/kernels.h"

// Fewer shapes stay in the cache whatever the order of the queries.
enum { MIN_ORDERED_SHAPES = 4096 };

typedef struct query_list query_list;

typedef struct query_kind {
    size_t size; // Of one input.
    vcni_result_kind result;
    vcn_status (*check)(const void *input, const char **fault);
    size_t (*answer)(const query_list *list, size_t index, void *results, size_t capacity);
    bool begins_with_point;
} query_kind;

struct query_list {
    const query_kind *kind;
    const vcn_scene *scene;
    vcni_inputs inputs;
    size_t max_results; // For each query.
    float margin;
    bool *is_blocked;
};

static vcni_scene_query query_at(const query_list *list, size_t index) {
    return (vcni_scene_query){list->scene, vcni_filter_at(&list->inputs, index), index};
}

static vcn_status check_ray(const void *ray, const char **fault) {
    *fault = vcni_ray_fault(ray, VCN_MAX_COORDINATE);
    return *fault ? VCN_ERROR_GEOMETRY : VCN_OK;
}

static vcn_status check_ball(const void *ball, const char **fault) {
    *fault = vcni_ball_fault(ball, VCN_MAX_COORDINATE);
    return *fault ? VCN_ERROR_GEOMETRY : VCN_OK;
}

static size_t cast_ray(const query_list *list, size_t index, void *hits, size_t capacity) {
    return vcni_scene_cast_ray(query_at(list, index), vcni_input_at(&list->inputs, index), hits, capacity);
}

static size_t block_ray(const query_list *list, size_t index, void *results, size_t capacity) {
    (void)results;
    list->is_blocked[index] =
        vcni_scene_blocks_ray(query_at(list, index), vcni_input_at(&list->inputs, index));
    return capacity;
}

static size_t find_nearest(const query_list *list, size_t index, void *hits, size_t capacity) {
    return vcni_scene_nearest(query_at(list, index), vcni_input_at(&list->inputs, index), hits, capacity);
}

static size_t find_overlaps(const query_list *list, size_t index, void *ids, size_t capacity) {
    return vcni_scene_overlap(query_at(list, index), vcni_input_at(&list->inputs, index), ids, capacity);
}

static size_t find_contacts(const query_list *list, size_t index, void *contacts, size_t capacity) {
    vcni_targets targets = vcni_scene_targets(query_at(list, index));
    return vcni_find_contacts(vcni_input_at(&list->inputs, index), &targets, list->margin, contacts,
                              capacity);
}

static size_t sweep_shape(const query_list *list, size_t index, void *contact, size_t capacity) {
    vcni_targets targets = vcni_scene_targets(query_at(list, index));
    return capacity && vcni_cast_shape(vcni_input_at(&list->inputs, index), &targets, contact);
}

static const query_kind RAYS = {sizeof(vcn_ray), VCNI_RESULT_SURFACE_HIT, check_ray, cast_ray, true};
static const query_kind SIGHT_LINES = {sizeof(vcn_ray), VCNI_RESULT_SURFACE_HIT, check_ray, block_ray, true};
static const query_kind NEAREST = {sizeof(vcn_ball), VCNI_RESULT_SURFACE_HIT, check_ball, find_nearest, true};
static const query_kind OVERLAPS = {sizeof(vcn_shape), VCNI_RESULT_ID, vcni_check_any_input, find_overlaps,
                                    false};
static const query_kind CONTACTS = {sizeof(vcn_shape), VCNI_RESULT_CONTACT, vcni_check_convex_input,
                                    find_contacts, false};
static const query_kind SWEEPS = {sizeof(vcn_sweep), VCNI_RESULT_CONTACT, vcni_check_sweep_input, sweep_shape,
                                  false};

static query_list list_of(const query_kind *kind, const vcn_scene *scene, const void *inputs, size_t count,
                          const vcn_filter *filters, size_t filter_count, size_t max_results) {
    return (query_list){kind,        scene, {inputs, kind->size, count, filters, filter_count},
                        max_results, 0,     NULL};
}

static query_list single(const query_kind *kind, const vcn_scene *scene, const void *input,
                         const vcn_filter *filter, size_t max_results) {
    return list_of(kind, scene, input, 1, filter, filter != NULL, max_results);
}

static bool is_valid_margin(float margin) {
    return margin >= 0;
}

VCNI_ALWAYS_INLINE vcn_status run_single(query_list list, void *results, size_t *count) {
    if (count)
        *count = 0;
    if (!list.scene || !list.inputs.items || (!results && list.max_results) || !count ||
        vcni_filter_fault(list.inputs.filters))
        return VCN_ERROR_ARGUMENT;
    const char *fault;
    vcn_status status =
        is_valid_margin(list.margin) ? list.kind->check(list.inputs.items, &fault) : VCN_ERROR_GEOMETRY;
    if (status != VCN_OK)
        return status;
    *count = list.kind->answer(&list, 0, results, list.max_results);
    return *count > list.max_results ? VCN_ERROR_BUFFER : VCN_OK;
}

static vcn_status check_list(const query_list *list, const vcn_batch *batch, vcn_error *error) {
    if (!list->scene)
        return vcni_fail_null(error, "scene");
    if (!list->inputs.items && list->inputs.count)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0, "The array of queries is NULL.");
    if (!is_valid_margin(list->margin))
        return vcni_fail(error, VCN_ERROR_GEOMETRY, 0, "The margin is %g; it must not be negative or NaN.",
                         (double)list->margin);
    vcn_status status = vcni_inputs_check(&list->inputs, NULL, batch, error);
    for (size_t i = 0; status == VCN_OK && i < list->inputs.count; i++) {
        const char *fault;
        status = list->kind->check(vcni_input_at(&list->inputs, i), &fault);
        if (status != VCN_OK)
            return vcni_fail(error, status, i, "Query %zu %s.", i, fault);
    }
    return status;
}

static size_t answer(const void *context, size_t index, void *results, size_t capacity) {
    const query_list *list = context;
    return list->kind->answer(list, index, results, vcni_min_size(list->max_results, capacity));
}

static const float *locate(const void *context, size_t index) {
    const query_list *list = context;
    return vcni_input_at(&list->inputs, index);
}

static vcn_status run_batch(query_list list, vcn_batch *batch, vcn_error *error) {
    vcn_status status = check_list(&list, batch, error);
    if (status != VCN_OK)
        return status;
    vcni_batch_request request = {
        .count = list.inputs.count, .kind = list.kind->result, .context = &list, .answer = answer};
    if (list.kind->begins_with_point &&
        vcni_world_target.get_bulk(list.scene->world, &request.region) >= MIN_ORDERED_SHAPES)
        request.locate = locate;
    return list.kind == &SIGHT_LINES ? vcni_batch_run_unlisted(batch, &request, error)
                                     : vcni_batch_run(batch, &request, error);
}

vcn_status vcn_scene_cast_ray(const vcn_scene *scene, const vcn_ray *ray, const vcn_filter *filter,
                              vcn_surface_hit *hits, size_t max_hits, size_t *count) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_scene_cast_ray(scene, ray, filter, hits, max_hits, count));
    return run_single(single(&RAYS, scene, ray, filter, max_hits), hits, count);
}

vcn_status vcn_scene_blocks_ray(const vcn_scene *scene, const vcn_ray *ray, const vcn_filter *filter,
                                bool *is_blocked) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_scene_blocks_ray(scene, ray, filter, is_blocked));
    if (!is_blocked)
        return VCN_ERROR_ARGUMENT;
    *is_blocked = false;
    query_list list = single(&SIGHT_LINES, scene, ray, filter, 0);
    list.is_blocked = is_blocked;
    size_t count;
    return run_single(list, NULL, &count);
}

vcn_status vcn_scene_nearest(const vcn_scene *scene, const vcn_ball *reach, const vcn_filter *filter,
                             vcn_surface_hit *hits, size_t max_hits, size_t *count) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_scene_nearest(scene, reach, filter, hits, max_hits, count));
    return run_single(single(&NEAREST, scene, reach, filter, max_hits), hits, count);
}

vcn_status vcn_scene_overlap(const vcn_scene *scene, const vcn_shape *shape, const vcn_filter *filter,
                             uint32_t *ids, size_t capacity, size_t *count) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_scene_overlap(scene, shape, filter, ids, capacity, count));
    return run_single(single(&OVERLAPS, scene, shape, filter, capacity), ids, count);
}

vcn_status vcn_scene_contacts(const vcn_scene *scene, const vcn_shape *shape, float margin,
                              const vcn_filter *filter, vcn_contact *contacts, size_t max_contacts,
                              size_t *count) {
    VCNI_GUARD_FLOATS(vcn_status,
                      vcn_scene_contacts(scene, shape, margin, filter, contacts, max_contacts, count));
    query_list list = single(&CONTACTS, scene, shape, filter, max_contacts);
    list.margin = margin;
    return run_single(list, contacts, count);
}

vcn_status vcn_scene_sweep(const vcn_scene *scene, const vcn_sweep *sweep, const vcn_filter *filter,
                           vcn_contact *contact, bool *is_stopped) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_scene_sweep(scene, sweep, filter, contact, is_stopped));
    if (!is_stopped)
        return VCN_ERROR_ARGUMENT;
    size_t count;
    vcn_status status = run_single(single(&SWEEPS, scene, sweep, filter, 1), contact, &count);
    *is_stopped = count != 0;
    return status;
}

vcn_status vcn_scene_cast_ray_batch(const vcn_scene *scene, const vcn_ray *rays, size_t count,
                                    const vcn_filter *filters, size_t filter_count, size_t max_hits,
                                    vcn_batch *batch, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_scene_cast_ray_batch(scene, rays, count, filters, filter_count,
                                                           max_hits, batch, error));
    return run_batch(list_of(&RAYS, scene, rays, count, filters, filter_count, max_hits), batch, error);
}

vcn_status vcn_scene_blocks_ray_batch(const vcn_scene *scene, const vcn_ray *rays, size_t count,
                                      const vcn_filter *filters, size_t filter_count, bool *is_blocked,
                                      vcn_batch *batch, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_scene_blocks_ray_batch(scene, rays, count, filters, filter_count,
                                                             is_blocked, batch, error));
    if (!is_blocked && count)
        return vcni_fail_null(error, "is_blocked");
    query_list list = list_of(&SIGHT_LINES, scene, rays, count, filters, filter_count, 0);
    list.is_blocked = is_blocked;
    return run_batch(list, batch, error);
}

vcn_status vcn_scene_nearest_batch(const vcn_scene *scene, const vcn_ball *reaches, size_t count,
                                   const vcn_filter *filters, size_t filter_count, size_t max_hits,
                                   vcn_batch *batch, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_scene_nearest_batch(scene, reaches, count, filters, filter_count,
                                                          max_hits, batch, error));
    return run_batch(list_of(&NEAREST, scene, reaches, count, filters, filter_count, max_hits), batch, error);
}

vcn_status vcn_scene_overlap_batch(const vcn_scene *scene, const vcn_shape *shapes, size_t count,
                                   const vcn_filter *filters, size_t filter_count, vcn_batch *batch,
                                   vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status,
                      vcn_scene_overlap_batch(scene, shapes, count, filters, filter_count, batch, error));
    return run_batch(list_of(&OVERLAPS, scene, shapes, count, filters, filter_count, SIZE_MAX), batch, error);
}

vcn_status vcn_scene_contacts_batch(const vcn_scene *scene, const vcn_shape *shapes, size_t count,
                                    float margin, const vcn_filter *filters, size_t filter_count,
                                    size_t max_contacts, vcn_batch *batch, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_scene_contacts_batch(scene, shapes, count, margin, filters,
                                                           filter_count, max_contacts, batch, error));
    query_list list = list_of(&CONTACTS, scene, shapes, count, filters, filter_count, max_contacts);
    list.margin = margin;
    return run_batch(list, batch, error);
}

vcn_status vcn_scene_sweep_batch(const vcn_scene *scene, const vcn_sweep *sweeps, size_t count,
                                 const vcn_filter *filters, size_t filter_count, vcn_batch *batch,
                                 vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status,
                      vcn_scene_sweep_batch(scene, sweeps, count, filters, filter_count, batch, error));
    return run_batch(list_of(&SWEEPS, scene, sweeps, count, filters, filter_count, 1), batch, error);
}
