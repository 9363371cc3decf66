// Compares two sorted lists of pairs. A job stops when its output is full, and goes on once that has grown.
#include "world/pairs/diff.h"

#include "base/numbers.h"
#include "world/kernels.h"

enum { PAIRS_PER_JOB = 4096 };

typedef struct diff_jobs {
    const vcni_world_kernels *kernels;
    vcni_events *events, *parts;
    vcn_pairs before, after;
    size_t job_count;
    bool has_begun;
    struct {
        vcn_pairs before, after;         // What the job has left.
        size_t first_began, first_ended; // Where its part goes.
    } shares[VCNI_MAX_JOBS];
} diff_jobs;

static void move_rest(vcni_pair_array *to, vcn_pairs *rest) {
    size_t count = vcni_min_size(rest->count, to->capacity - to->count);
    if (count)
        memcpy(to->items + to->count, rest->items, count * sizeof(vcn_pair));
    to->count += count;
    *rest = vcni_pairs_slice(*rest, count, rest->count);
}

// Where a job begins in `list`. Both lists are cut at the pairs that divide the longer one evenly.
static size_t start_in(const diff_jobs *diff, vcn_pairs list, size_t job) {
    if (job == 0 || job == diff->job_count)
        return job ? list.count : 0;
    vcn_pairs longer = diff->before.count > diff->after.count ? diff->before : diff->after;
    size_t start = vcni_job_start(longer.count, job, diff->job_count);
    return list.items == longer.items ? start : vcni_pairs_lower_bound(list, longer.items[start]);
}

static vcn_pairs share_of(const diff_jobs *diff, vcn_pairs list, size_t job) {
    return vcni_pairs_slice(list, start_in(diff, list, job), start_in(diff, list, job + 1));
}

static void compare_job(void *argument, size_t job) {
    diff_jobs *diff = argument;
    // Copies, as the jobs' own lie in the same cache lines.
    vcni_events events = diff->parts[job];
    vcn_pairs before = diff->has_begun ? diff->shares[job].before : share_of(diff, diff->before, job);
    vcn_pairs after = diff->has_begun ? diff->shares[job].after : share_of(diff, diff->after, job);
    if (!diff->has_begun)
        events.began.count = events.ended.count = 0;
    diff->kernels->compare_pairs(&before, &after, &events.ended, &events.began);
    if (before.count == 0)
        move_rest(&events.began, &after);
    if (after.count == 0)
        move_rest(&events.ended, &before);
    diff->parts[job] = events;
    diff->shares[job].before = before;
    diff->shares[job].after = after;
}

static bool grow_if_full(vcni_memory *memory, vcni_pair_array *array, size_t own_left, size_t other_left) {
    if (array->count < array->capacity)
        return true;
    // So many must come, whatever matches. Beyond that the size doubles.
    size_t certain = own_left - vcni_min_size(own_left, other_left);
    size_t extra = vcni_max_size(certain, vcni_min_size(own_left, array->count));
    return VCNI_RESERVE(memory, array, array->count + extra + 1);
}

static bool compare(diff_jobs *diff, vcni_settings *settings, size_t job_count) {
    for (bool is_done = false; !is_done;) {
        vcni_run_jobs(&settings->tasks, compare_job, diff, job_count);
        is_done = diff->has_begun = true;
        for (size_t job = 0; job < job_count; job++) {
            size_t before_left = diff->shares[job].before.count;
            size_t after_left = diff->shares[job].after.count;
            if (before_left + after_left == 0)
                continue;
            is_done = false;
            if (!grow_if_full(&settings->memory, &diff->parts[job].began, after_left, before_left) ||
                !grow_if_full(&settings->memory, &diff->parts[job].ended, before_left, after_left))
                return false;
        }
    }
    return true;
}

static void copy_part(const vcni_pair_array *to, size_t first, const vcni_pair_array *part) {
    if (part->count)
        memcpy(to->items + first, part->items, part->count * sizeof(vcn_pair));
}

static void join_job(void *argument, size_t job) {
    const diff_jobs *diff = argument;
    copy_part(&diff->events->began, diff->shares[job].first_began, &diff->parts[job].began);
    copy_part(&diff->events->ended, diff->shares[job].first_ended, &diff->parts[job].ended);
}

static bool join(diff_jobs *diff, vcni_settings *settings, size_t job_count) {
    size_t began = 0;
    size_t ended = 0;
    for (size_t job = 0; job < job_count; job++) {
        diff->shares[job].first_began = began;
        diff->shares[job].first_ended = ended;
        began += diff->parts[job].began.count;
        ended += diff->parts[job].ended.count;
    }
    diff->events->began.count = diff->events->ended.count = 0;
    if (!VCNI_RESIZE(&settings->memory, &diff->events->began, began) ||
        !VCNI_RESIZE(&settings->memory, &diff->events->ended, ended))
        return false;
    vcni_run_jobs(&settings->tasks, join_job, diff, job_count);
    return true;
}

bool vcni_diff(vcni_events *events, vcni_events *parts, vcni_settings *settings, vcn_pairs before,
               vcn_pairs after) {
    size_t job_count =
        parts ? vcni_job_count(&settings->tasks, vcni_max_size(before.count, after.count), PAIRS_PER_JOB) : 1;
    diff_jobs diff;
    diff.kernels = settings->kernels;
    diff.events = events;
    diff.parts = job_count > 1 ? parts : events;
    diff.before = before;
    diff.after = after;
    diff.job_count = job_count;
    diff.has_begun = false;
    return compare(&diff, settings, job_count) && (job_count == 1 || join(&diff, settings, job_count));
}

void vcni_events_free(vcni_events *events, vcni_memory *memory) {
    VCNI_FREE(memory, &events->began);
    VCNI_FREE(memory, &events->ended);
}
