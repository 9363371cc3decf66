// Sorts the pairs that a search found.
//
// One pass deals the keys of all jobs into buckets by their top bits, which also joins the jobs' buffers.
// Each bucket is then small enough to be radix-sorted in the processor's cache, by any thread.
#include "world/pairs/search.h"

#include "base/numbers.h"
#include "base/partition.h"
#include "base/sort.h"
#include "world/kernels.h"

enum { KEYS_PER_BUCKET_BITS = 11, MAX_BUCKET_BITS = 11, KEYS_PER_JOB = 2048 };

// The scratch of a sort in place.
enum { STACK_KEYS = 3072 };

typedef struct sort_jobs {
    vcni_search *search;
    uint64_t *keys; // The output's memory, which holds keys until each bucket is turned into pairs.
    unsigned shift;
    size_t bucket_count;
    size_t job_starts[VCNI_MAX_JOBS + 1];
} sort_jobs;

// Counts at first, then where the sink's next key goes, and so in the end where its keys stop.
static uint32_t *cursors_of(const sort_jobs *sorting, size_t sink) {
    return sorting->search->bucket_counts.items + sink * sorting->bucket_count;
}

static size_t bucket_start(const sort_jobs *sorting, size_t bucket) {
    return bucket ? cursors_of(sorting, sorting->search->sink_count - 1)[bucket - 1] : 0;
}

static void count_job(void *argument, size_t sink) {
    const sort_jobs *sorting = argument;
    vcni_u64_array keys = sorting->search->sinks[sink].keys;
    uint32_t *counts = cursors_of(sorting, sink);
    if (sorting->bucket_count == 1) {
        counts[0] = (uint32_t)keys.count;
        return;
    }
    memset(counts, 0, sorting->bucket_count * sizeof *counts);
    sorting->search->settings->kernels->count_keys(keys.items, keys.count, sorting->shift, counts);
}

static void deal_job(void *argument, size_t sink) {
    const sort_jobs *sorting = argument;
    vcni_u64_array keys = sorting->search->sinks[sink].keys;
    uint32_t *cursors = cursors_of(sorting, sink);
    if (sorting->bucket_count > 1) {
        sorting->search->settings->kernels->deal_keys(keys.items, keys.count, sorting->shift, cursors,
                                                      sorting->keys);
    } else if (keys.count) {
        memcpy(sorting->keys + cursors[0], keys.items, keys.count * sizeof *keys.items);
        cursors[0] += (uint32_t)keys.count;
    }
}

static void sort_buckets_job(void *argument, size_t job) {
    const sort_jobs *sorting = argument;
    uint64_t *scratch = sorting->search->sinks[job].keys.items;
    for (size_t bucket = sorting->job_starts[job]; bucket < sorting->job_starts[job + 1]; bucket++) {
        uint64_t *keys = sorting->keys + bucket_start(sorting, bucket);
        size_t count = bucket_start(sorting, bucket + 1) - bucket_start(sorting, bucket);
        sorting->search->settings->kernels->sort_bucket(keys, scratch, count, sorting->shift,
                                                        sorting->search->format);
    }
}

// The sinks are free by now, and serve as scratch.
static bool sort_buckets(sort_jobs *sorting, size_t total, size_t job_count) {
    vcni_search *search = sorting->search;
    size_t bucket = 0;
    for (size_t job = 0; job < job_count; job++) {
        size_t largest = 0;
        size_t share_end = vcni_job_start(total, job + 1, job_count);
        for (; bucket < sorting->bucket_count && bucket_start(sorting, bucket) < share_end; bucket++)
            largest =
                vcni_max_size(largest, bucket_start(sorting, bucket + 1) - bucket_start(sorting, bucket));
        sorting->job_starts[job + 1] = bucket;
        search->sinks[job].keys.count = 0;
        search->sinks[job].most_keys = vcni_max_size(search->sinks[job].most_keys, largest);
        if (!VCNI_RESERVE(&search->settings->memory, &search->sinks[job].keys, largest))
            return false;
    }
    vcni_run_jobs(&search->settings->tasks, sort_buckets_job, sorting, job_count);
    return true;
}

static void run_on_sinks(sort_jobs *sorting, vcn_task_fn *job, bool in_parallel) {
    if (in_parallel)
        vcni_run_jobs(&sorting->search->settings->tasks, job, sorting, sorting->search->sink_count);
    for (size_t sink = 0; !in_parallel && sink < sorting->search->sink_count; sink++)
        job(sorting, sink);
}

bool vcni_search_sort(vcni_search *search, vcni_pair_array *pairs) {
    vcni_memory *memory = &search->settings->memory;
    size_t total = vcni_search_count(search);
    pairs->count = 0;
    if (total == 0)
        return true;
    unsigned key_bits = 2 * search->format.id_bits;

    size_t bucket_bits = vcni_min_size(vcni_bit_width(total >> KEYS_PER_BUCKET_BITS), MAX_BUCKET_BITS);
    sort_jobs sorting = {.search = search,
                         .shift = key_bits - (unsigned)vcni_min_size(bucket_bits, key_bits),
                         .bucket_count = (size_t)1 << bucket_bits};
    if (!VCNI_RESIZE(memory, pairs, total) ||
        !VCNI_RESERVE(memory, &search->bucket_counts, search->sink_count * sorting.bucket_count))
        return false;
    sorting.keys = (void *)pairs->items;

    size_t job_count = vcni_job_count(&search->settings->tasks, total, KEYS_PER_JOB);
    run_on_sinks(&sorting, count_job, job_count > 1);
    vcni_counts_to_starts(search->bucket_counts.items, sorting.bucket_count, search->sink_count);
    run_on_sinks(&sorting, deal_job, job_count > 1);
    return vcni_search_refit(search) && sort_buckets(&sorting, total, job_count);
}

// Splits by one bit at a time, so the recursion is at most 64 deep. All keys agree from `bits` up.
static void sort_span(const vcni_settings *settings, vcni_key_format format, uint64_t *keys, size_t count,
                      unsigned bits, uint64_t *scratch) {
    for (; count > STACK_KEYS; bits--) {
        uint64_t top_bit = (uint64_t)1 << (bits - 1);
        size_t low_count = vcni_partition_u64(keys, count, (keys[0] & ~top_bit) | (top_bit - 1));
        sort_span(settings, format, keys, low_count, bits - 1, scratch);
        keys += low_count;
        count -= low_count;
    }
    settings->kernels->sort_bucket(keys, scratch, count, bits, format);
}

void vcni_sort_keys_in_place(const vcni_settings *settings, vcni_key_format format, uint64_t *keys,
                             size_t count) {
    uint64_t scratch[STACK_KEYS];
    if (count)
        sort_span(settings, format, keys, count, 2 * format.id_bits, scratch);
}
