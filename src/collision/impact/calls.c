// The public calls for times of impact, singly and in batches.
#include "base/error.h"
#include "base/float_guard.h"
#include "batch/batch.h"
#include "collision/impact/trajectory.h"
#include "collision/scene/queries.h"

typedef struct impact_queries {
    vcni_inputs motions;
    const vcn_scene *scene; // Or else the targets.
    const vcn_motion *targets;
    size_t target_count;
    float skin;
    vcn_impact *impacts;
} impact_queries;

static const vcn_motion *target_at(const impact_queries *queries, size_t query) {
    return queries->scene ? NULL : &queries->targets[queries->target_count > 1 ? query : 0];
}

static vcn_status check_queries(const impact_queries *queries, vcn_error *error) {
    if (queries->motions.count && !queries->impacts)
        return vcni_fail_null(error, "impacts");
    if (!(queries->skin >= 0 && queries->skin <= VCN_MAX_COORDINATE))
        return vcni_fail(error, VCN_ERROR_GEOMETRY, 0,
                         "The skin is %g; it must be from 0 to VCN_MAX_COORDINATE, 1e18.",
                         (double)queries->skin);
    for (size_t i = 0; i < queries->motions.count; i++) {
        const vcn_motion *motion = vcni_input_at(&queries->motions, i);
        const vcn_motion *target = target_at(queries, i);
        const char *fault;
        vcn_status status = vcni_check_motion(motion, &fault);
        if (status != VCN_OK)
            return vcni_fail(error, status, i, "Query %zu %s.", i, fault);
        status = i < queries->target_count ? vcni_check_motion(target, &fault) : VCN_OK;
        if (status != VCN_OK)
            return vcni_fail(error, status, i, "Target %zu %s.", i, fault);
        status = vcni_check_planes(&motion->shape, target ? &target->shape : NULL, i, error);
        if (status != VCN_OK)
            return status;
    }
    return VCN_OK;
}

static size_t answer(const void *context, size_t query, void *results, size_t capacity) {
    (void)results, (void)capacity;
    const impact_queries *queries = context;
    const vcn_motion *target = target_at(queries, query);
    vcni_obstacles obstacles = {.shape = target ? &target->shape : NULL,
                                .scene = {queries->scene, vcni_filter_at(&queries->motions, query), query}};
    queries->impacts[query] =
        vcni_find_impact(vcni_input_at(&queries->motions, query), &obstacles, target, queries->skin);
    return 0;
}

static vcn_status run_single(impact_queries query, vcn_impact *impact) {
    query.impacts = impact;
    vcn_status status = check_queries(&query, NULL);
    if (status == VCN_OK)
        answer(&query, 0, NULL, 0);
    return status;
}

static vcn_status run_batch(impact_queries queries, vcn_impact *impacts, vcn_batch *batch, vcn_error *error) {
    queries.impacts = impacts;
    vcn_status status = check_queries(&queries, error);
    vcni_batch_request request = {.count = queries.motions.count, .context = &queries, .answer = answer};
    return status == VCN_OK ? vcni_batch_run_unlisted(batch, &request, error) : status;
}

vcn_status vcn_shape_time_of_impact(const vcn_motion *motion, const vcn_motion *target, float skin,
                                    vcn_impact *impact) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_shape_time_of_impact(motion, target, skin, impact));
    if (!motion || !target)
        return VCN_ERROR_ARGUMENT;
    return run_single((impact_queries){{motion, sizeof *motion, 1, NULL, 0}, NULL, target, 1, skin, NULL},
                      impact);
}

vcn_status vcn_scene_time_of_impact(const vcn_scene *scene, const vcn_motion *motion, float skin,
                                    const vcn_filter *filter, vcn_impact *impact) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_scene_time_of_impact(scene, motion, skin, filter, impact));
    if (!scene || !motion || vcni_filter_fault(filter))
        return VCN_ERROR_ARGUMENT;
    vcni_inputs input = {motion, sizeof *motion, 1, filter, filter != NULL};
    return run_single((impact_queries){input, scene, NULL, 0, skin, NULL}, impact);
}

vcn_status vcn_shape_time_of_impact_batch(const vcn_motion *motions, size_t count, const vcn_motion *targets,
                                          size_t target_count, float skin, vcn_impact *impacts,
                                          vcn_batch *batch, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_shape_time_of_impact_batch(motions, count, targets, target_count, skin,
                                                                 impacts, batch, error));
    impact_queries queries = {
        {motions, sizeof *motions, count, NULL, 0}, NULL, targets, target_count, skin, NULL};
    vcn_status status = vcni_check_pair_arrays(&queries.motions, targets ? &targets->shape : NULL,
                                               target_count, batch, error);
    return status == VCN_OK ? run_batch(queries, impacts, batch, error) : status;
}

vcn_status vcn_scene_time_of_impact_batch(const vcn_scene *scene, const vcn_motion *motions, size_t count,
                                          float skin, const vcn_filter *filters, size_t filter_count,
                                          vcn_impact *impacts, vcn_batch *batch, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_scene_time_of_impact_batch(scene, motions, count, skin, filters,
                                                                 filter_count, impacts, batch, error));
    if (!scene || (count && !motions))
        return vcni_fail_null(error, scene ? "motions" : "scene");
    impact_queries queries = {
        {motions, sizeof *motions, count, filters, filter_count}, scene, NULL, 0, skin, NULL};
    vcn_status status = vcni_inputs_check(&queries.motions, NULL, batch, error);
    return status == VCN_OK ? run_batch(queries, impacts, batch, error) : status;
}
