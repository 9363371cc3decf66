// Checks the caller's task interface, and chooses how many jobs to give it.
#include "base/jobs.h"

#include "base/error.h"
#include "base/float_guard.h"
#include "base/numbers.h"

// More jobs than threads even out a thread that starts late; each job costs scratch memory and a merge.
enum { JOBS_PER_THREAD = 4 };

vcn_status vcni_tasks_init(vcn_tasks *tasks, const vcn_tasks *given, vcn_error *error) {
    if (!given) {
        *tasks = (vcn_tasks){.thread_count = 1};
        return VCN_OK;
    }
    if (!given->run || given->thread_count == 0)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0,
                         "The tasks need `run` and a thread count of 1 or more.");
    if (given->start && !given->wait)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0, "The tasks have `start` but no `wait`.");
    *tasks = *given;
    return vcni_check_reserved(given->reserved, sizeof given->reserved, "vcn_tasks", error);
}

size_t vcni_job_count(const vcn_tasks *tasks, size_t items, size_t grain) {
    size_t threads = vcni_min_size(tasks->thread_count, VCNI_MAX_JOBS);
    size_t jobs = vcni_min_size(items / grain, vcni_min_size(threads * JOBS_PER_THREAD, VCNI_MAX_JOBS));
    if (threads == 1 || jobs < 2)
        return 1;
    return jobs > threads ? jobs - jobs % threads : jobs;
}

typedef struct guarded_job {
    vcn_task_fn *job;
    void *argument;
} guarded_job;

// Each thread has a floating-point environment of its own.
static void run_guarded(void *argument, size_t index) {
    VCNI_GUARD_FLOATS_VOID(run_guarded(argument, index));
    const guarded_job *guarded = argument;
    guarded->job(guarded->argument, index);
}

void vcni_run_jobs(const vcn_tasks *tasks, vcn_task_fn *job, void *argument, size_t job_count) {
    if (job_count == 1)
        job(argument, 0);
    else if (job_count > 1)
        tasks->run(tasks->context, run_guarded, &(guarded_job){job, argument}, job_count);
}
