// Collects what the hash, the trees and the store find, from several threads, and sorts pairs.
//
// Tasks never allocate. A search is a row of units, and a job whose buffer overflows takes back the unit that
// it was on; the calling thread then grows the buffer and lets the job go on.
#ifndef VICINAL_WORLD_PAIRS_SEARCH_H
#define VICINAL_WORLD_PAIRS_SEARCH_H

#include "base/jobs.h"
#include "world/bodies/proxies.h"
#include "world/pairs/sorted.h"
#include "world/settings.h"

// Which of the overlaps that are offered count. The first two give keys to sort, and the others joined slots.
typedef enum vcni_search_scope {
    VCNI_ALL_PAIRS,
    VCNI_CHANGED_PAIRS, // Those in which a body changed.
    VCNI_ALL_OVERLAPS,

    // Those whose fat boxes of the last update do not overlap. Each moved proxy offers its own, itself first,
    // so some come twice.
    VCNI_NEW_CANDIDATES
} vcni_search_scope;

static inline uint64_t vcni_join_slots(uint32_t first, uint32_t second) {
    return (uint64_t)first << 32 | second;
}

static inline uint32_t vcni_first_slot(uint64_t joined) {
    return (uint32_t)(joined >> 32);
}

static inline uint32_t vcni_second_slot(uint64_t joined) {
    return (uint32_t)joined;
}

// A key is a pair's two ids in as few bits as keep their order: without the lowest id, and without the
// longest stretch of bits that no id uses, as between an index and its generation.
typedef struct vcni_key_format {
    uint32_t lowest, low_mask;
    unsigned gap, id_bits;
} vcni_key_format;

vcni_key_format vcni_key_format_of(const vcni_bodies *bodies);

static inline uint32_t vcni_squeeze_id(vcni_key_format format, uint32_t id) {
    return ((id & format.low_mask) | (id >> format.gap & ~format.low_mask)) - format.lowest;
}

static inline uint32_t vcni_restore_id(vcni_key_format format, uint32_t squeezed) {
    uint32_t id = squeezed + format.lowest;
    return (id & format.low_mask) | (id & ~format.low_mask) << format.gap;
}

// How many of the overlaps that filters rejected a job notes when it gives up.
enum { VCNI_REJECTION_SAMPLES = 128 };

// One job's share of the results.
typedef struct vcni_pair_sink {
    _Alignas(64) const struct vcni_search *search;
    vcni_u64_array keys;      // `count` runs on past the capacity in a unit that overflows.
    size_t allowed, rejected; // Overlaps, by the bodies' filters alone.
    size_t most_rejected;     // Beyond what the allowed ones make up for.
    uint32_t *samples;        // Pairs of filter classes; NULL if the job never gives up for rejections.
    size_t sample_count;
    size_t next_unit, end_unit;
    size_t wanted_capacity; // After an overflow.
    size_t most_keys;       // That the buffer should have room for.
    bool gave_up;
} vcni_pair_sink;

// Why a search gave up.
typedef enum vcni_setback {
    VCNI_NO_SETBACK,
    VCNI_FILTERS_REJECT, // Most overlaps were of bodies that cannot pair.
    VCNI_GROUPS_CROWD,   // The cells were crowded, perhaps by a group.
    VCNI_CELLS_FAIL      // The cells of the hash are too crowded or too narrow.
} vcni_setback;

typedef struct vcni_search {
    vcni_settings *settings;
    const vcni_bodies *bodies;
    const vcni_proxies *proxies;

    vcni_search_scope scope;
    size_t limit;
    size_t most_rejected;  // Shared among the jobs of each run. SIZE_MAX never gives up.
    bool may_sweep_groups; // The hash may tell groups apart itself, which counts no rejections,
    bool sweeps_groups;    // and does so now.
    vcni_setback setback;
    vcni_key_format format;

    size_t sink_count;
    bool has_grown;
    vcni_u32_array bucket_counts, samples;
    vcni_pair_sink sinks[VCNI_MAX_JOBS];
} vcni_search;

static inline const uint64_t *vcni_sink_end(const vcni_pair_sink *sink) {
    return sink->keys.count ? sink->keys.items + sink->keys.count : sink->keys.items;
}

// Does one unit. May set `sink->gave_up` to end the job.
typedef void vcni_unit_fn(void *context, size_t job, size_t unit, vcni_pair_sink *sink);

// Forgets the results so far. More than `limit` new ones make the search fail.
void vcni_search_begin(vcni_search *search, vcni_search_scope scope, size_t limit);

// Runs the units from `job_starts[j]` to `job_starts[j + 1]` in job j. Fails with VCN_ERROR_MEMORY or
// VCN_ERROR_LIMIT; the latter also with a setback.
vcn_status vcni_search_run(vcni_search *search, vcni_unit_fn *unit, void *context, const size_t *job_starts,
                           size_t job_count);

// The same for units that are alike, of which a job should get `grain` at least.
vcn_status vcni_search_run_evenly(vcni_search *search, vcni_unit_fn *unit, void *context, size_t unit_count,
                                  size_t grain);

// Offers pairs of overlapping slots. Returns false if the unit should end.
bool vcni_sink_offer(vcni_pair_sink *sink, const uint32_t *first, const uint32_t *second, size_t count);

// Take pairs of slots as keys, and numbers of any meaning, without a test.
void vcni_sink_add_pairs(vcni_pair_sink *sink, const uint32_t *first, const uint32_t *second, size_t count);
void vcni_sink_add_numbers(vcni_pair_sink *sink, const uint64_t *numbers, size_t count);

size_t vcni_search_count(const vcni_search *search);

// Once the results are read: fits the buffers to them, and forgets them. False if memory ran out.
bool vcni_search_refit(vcni_search *search);

// Replaces the content of `pairs` with the keys that were found, as sorted ids. False if memory ran out.
bool vcni_search_sort(vcni_search *search, vcni_pair_array *pairs);

// Turns keys into sorted pairs, where they lie. Needs neither memory nor tasks.
void vcni_sort_keys_in_place(const vcni_settings *settings, vcni_key_format format, uint64_t *keys,
                             size_t count);

void vcni_search_free(vcni_search *search);

#endif
