// The batch behind the public handle.
#ifndef VICINAL_BVH_BATCH_OBJECT_H
#define VICINAL_BVH_BATCH_OBJECT_H

#include "base/jobs.h"
#include "base/memory.h"
#include "batch/batch.h"

// Results are kept as 32-bit words.
typedef struct vcni_job_results {
    _Alignas(64) vcni_u32_array words;
    size_t next;       // Position in the order of the next query.
    size_t overflowed; // Results that this query is known to have.
} vcni_job_results;

struct vcn_batch {
    vcni_memory memory;
    vcn_tasks tasks;
    size_t max_results;

    VCNI_ARRAY(size_t) offsets;
    vcni_u32_array words;
    vcni_result_kind kind;

    vcni_u64_array keys;
    vcni_u32_array counts;
    vcni_job_results jobs[VCNI_MAX_JOBS];
};

#endif
