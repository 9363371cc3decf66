// Culls the caller's arrays of boxes and balls, in parts that threads can share.
#include <vicinal/view_cull.h>

#include "base/error.h"
#include "base/float_guard.h"
#include "base/jobs.h"
#include "bvh/inputs.h"
#include "view/cull/kernels.h"

// Fewer items are culled sooner than a thread wakes.
enum { ITEMS_PER_JOB = 16384 };

typedef struct item_array {
    const void *items;
    size_t stride, count;
    bool has_balls;
} item_array;

typedef struct array_jobs {
    void (*cull)(vcni_cull_range *range);
    vcni_cull_range ranges[VCNI_MAX_JOBS];
} array_jobs;

static void run_job(void *argument, size_t job) {
    array_jobs *jobs = argument;
    // A copy, as neighbouring ranges share a cache line.
    vcni_cull_range range = jobs->ranges[job];
    jobs->cull(&range);
    jobs->ranges[job] = range;
}

static vcn_status check_array(item_array *array, const uint32_t *kept, vcn_error *error) {
    if (array->count && !array->items)
        return vcni_fail_null(error, array->has_balls ? "balls" : "boxes");
    if (array->count && !kept)
        return vcni_fail_null(error, "kept");
    if (array->count > UINT32_MAX)
        return vcni_fail(error, VCN_ERROR_LIMIT, 0, "Positions have 32 bits, too few for %zu items.",
                         array->count);
    return vcni_check_stride(&array->stride, array->has_balls ? sizeof(vcn_ball) : sizeof(vcn_box), error);
}

static vcn_status check_settings(const vcn_frustum *frustum, const vcn_cull_options *options,
                                 vcn_tasks *tasks, vcn_error *error) {
    if (!frustum)
        return vcni_fail_null(error, "frustum");
    if (vcni_check_simd(options->simd, error))
        return VCN_ERROR_ARGUMENT;
    if (vcni_check_reserved(options->reserved, sizeof options->reserved, "vcn_cull_options", error) ||
        vcni_tasks_init(tasks, options->tasks, error))
        return VCN_ERROR_ARGUMENT;
    const char *fault = vcni_frustum_fault(frustum);
    return fault ? vcni_fail(error, VCN_ERROR_GEOMETRY, 0, "The frustum %s.", fault) : VCN_OK;
}

static vcn_status refuse_item(const item_array *array, size_t index, vcn_error *error) {
    const void *item = (const char *)array->items + index * array->stride;
    return vcni_fail(error, VCN_ERROR_GEOMETRY, index, "%s %zu %s.", array->has_balls ? "Ball" : "Box", index,
                     array->has_balls ? vcni_ball_fault(item, FLT_MAX) : vcni_box_fault(item));
}

static vcn_status cull_array(const vcn_frustum *frustum, item_array array, const vcn_cull_options *options,
                             uint32_t *kept, size_t *kept_count, vcn_error *error) {
    if (!kept_count)
        return vcni_fail_null(error, "kept_count");
    *kept_count = 0;
    vcn_cull_options given = options ? *options : (vcn_cull_options){0};
    vcn_tasks tasks;
    vcn_status status = check_settings(frustum, &given, &tasks, error);
    if (status == VCN_OK)
        status = check_array(&array, kept, error);
    if (status != VCN_OK || !array.count)
        return status;

    vcni_culler culler;
    vcni_culler_init(&culler, frustum->planes, frustum->plane_count);
    vcn_simd simd = vcn_simd_choose(given.simd);
    const vcni_cull_kernels *kernels = VCNI_KERNELS_WITH_AVX512(cull_kernels, simd);
    array_jobs jobs;
    jobs.cull = array.has_balls ? kernels->cull_balls : kernels->cull_boxes;
    size_t job_count = vcni_job_count(&tasks, array.count, ITEMS_PER_JOB);
    for (size_t job = 0; job < job_count; job++) {
        size_t first = vcni_job_start(array.count, job, job_count);
        size_t end = vcni_job_start(array.count, job + 1, job_count);
        jobs.ranges[job] = (vcni_cull_range){&culler, array.items, array.stride, first, end, kept + first, 0};
    }
    vcni_run_jobs(&tasks, run_job, &jobs, job_count);

    size_t total = 0;
    for (const vcni_cull_range *range = jobs.ranges; range < jobs.ranges + job_count; range++) {
        if (range->next < range->end)
            return refuse_item(&array, range->next, error);
        memmove(kept + total, range->kept, range->kept_count * sizeof *kept);
        total += range->kept_count;
    }
    *kept_count = total;
    return VCN_OK;
}

vcn_status vcn_frustum_cull_boxes(const vcn_frustum *frustum, const vcn_box *boxes, size_t stride,
                                  size_t count, const vcn_cull_options *options, uint32_t *kept,
                                  size_t *kept_count, vcn_error *error) {
    VCNI_GUARD_FLOATS(
        vcn_status, vcn_frustum_cull_boxes(frustum, boxes, stride, count, options, kept, kept_count, error));
    return cull_array(frustum, (item_array){boxes, stride, count, false}, options, kept, kept_count, error);
}

vcn_status vcn_frustum_cull_balls(const vcn_frustum *frustum, const vcn_ball *balls, size_t stride,
                                  size_t count, const vcn_cull_options *options, uint32_t *kept,
                                  size_t *kept_count, vcn_error *error) {
    VCNI_GUARD_FLOATS(
        vcn_status, vcn_frustum_cull_balls(frustum, balls, stride, count, options, kept, kept_count, error));
    return cull_array(frustum, (item_array){balls, stride, count, true}, options, kept, kept_count, error);
}
