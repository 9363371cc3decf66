// The public calls that cast rays at a mesh, singly and in batches.
#include "base/error.h"
#include "base/float_guard.h"
#include "base/jobs.h"
#include "mesh/kernels.h"
#include "mesh/query/calls.h"
#include "mesh/query/rays.h"

enum { RAYS_PER_JOB = 256 };

static inline const char *fault_of_ray(const void *ray) {
    return vcni_ray_fault(ray, VCN_MAX_COORDINATE);
}

vcn_status vcn_mesh_cast_ray(const vcn_mesh *mesh, const vcn_ray *ray, const vcn_filter *filter,
                             vcn_surface_hit *hits, size_t max_hits, size_t *count) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_mesh_cast_ray(mesh, ray, filter, hits, max_hits, count));
    vcn_status status = vcni_mesh_begin_list(mesh, ray, fault_of_ray, filter, hits || !max_hits, count);
    if (status == VCN_OK)
        *count = vcni_mesh_cast_ray(mesh, ray, filter ? filter : &vcni_no_filter, 0, hits, max_hits);
    return status;
}

vcn_status vcn_mesh_blocks_ray(const vcn_mesh *mesh, const vcn_ray *ray, const vcn_filter *filter,
                               bool *is_blocked) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_mesh_blocks_ray(mesh, ray, filter, is_blocked));
    vcn_status status = vcni_mesh_check_query(mesh, ray, fault_of_ray, filter, is_blocked != NULL);
    if (is_blocked)
        *is_blocked = !status && vcni_mesh_blocks_ray(mesh, ray, filter ? filter : &vcni_no_filter, 0);
    return status;
}

typedef struct ray_list {
    const vcn_mesh *mesh;
    vcni_inputs rays;
    size_t max_hits;
    bool *is_blocked;
    size_t job_count;
} ray_list;

static vcn_status check_list(const ray_list *list, const vcn_batch *batch, vcn_error *error) {
    if (!list->mesh)
        return vcni_fail_null(error, "mesh");
    bool is_sound = list->rays.items && list->rays.count <= VCNI_MAX_QUERIES &&
                    list->mesh->kernels->are_valid_rays(list->rays.items, list->rays.count);
    return vcni_inputs_check(&list->rays, is_sound ? NULL : fault_of_ray, batch, error);
}

static size_t answer(const void *context, size_t query, void *results, size_t capacity) {
    const ray_list *list = context;
    return vcni_mesh_cast_ray(list->mesh, vcni_input_at(&list->rays, query),
                              vcni_filter_at(&list->rays, query), query, results,
                              vcni_min_size(list->max_hits, capacity));
}

static void answer_range(const void *context, size_t first, size_t count, void *results, size_t *ends) {
    const ray_list *list = context;
    vcni_mesh_cast_rays(list->mesh, &list->rays, first, count, results, ends);
}

vcn_status vcn_mesh_cast_ray_batch(const vcn_mesh *mesh, const vcn_ray *rays, size_t count,
                                   const vcn_filter *filters, size_t filter_count, size_t max_hits,
                                   vcn_batch *batch, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_mesh_cast_ray_batch(mesh, rays, count, filters, filter_count, max_hits,
                                                          batch, error));
    ray_list list = {mesh, {rays, sizeof *rays, count, filters, filter_count}, .max_hits = max_hits};
    vcn_status status = check_list(&list, batch, error);
    if (status != VCN_OK)
        return status;
    vcni_batch_request request = {.count = count,
                                  .kind = VCNI_RESULT_SURFACE_HIT,
                                  .context = &list,
                                  .answer = answer,
                                  .answer_range = max_hits == 1 ? answer_range : NULL};
    return vcni_batch_run(batch, &request, error);
}

static void blocks_job(void *argument, size_t job) {
    const ray_list *list = argument;
    size_t first = vcni_job_start(list->rays.count, job, list->job_count);
    size_t end = vcni_job_start(list->rays.count, job + 1, list->job_count);
    vcni_mesh_blocks_rays(list->mesh, &list->rays, first, end - first, list->is_blocked + first);
}

vcn_status vcn_mesh_blocks_ray_batch(const vcn_mesh *mesh, const vcn_ray *rays, size_t count,
                                     const vcn_filter *filters, size_t filter_count, bool *is_blocked,
                                     vcn_batch *batch, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_mesh_blocks_ray_batch(mesh, rays, count, filters, filter_count,
                                                            is_blocked, batch, error));
    ray_list list = {.mesh = mesh, .rays = {rays, sizeof *rays, count, filters, filter_count}};
    vcn_status status =
        is_blocked || !count ? check_list(&list, batch, error) : vcni_fail_null(error, "is_blocked");
    if (status != VCN_OK || count == 0)
        return status;
    list.is_blocked = is_blocked;
    list.job_count = vcni_job_count(vcni_batch_tasks(batch), count, RAYS_PER_JOB);
    vcni_run_jobs(vcni_batch_tasks(batch), blocks_job, &list, list.job_count);
    return VCN_OK;
}
