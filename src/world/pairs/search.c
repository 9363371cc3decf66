// Filters the overlaps that a search offers and keeps them in one buffer for each job.
#include "world/pairs/search.h"

#include "base/numbers.h"
#include "world/kernels.h"

// Each pair that is found makes up for this many overlaps that filters reject.
enum { REJECTIONS_PER_PAIR = 2 };

enum { FILTER_BATCH = 256, MAX_UNEVENNESS = 2, SPARE_KEYS = 512 };

vcni_key_format vcni_key_format_of(const vcni_bodies *bodies) {
    uint32_t used = bodies->id_bits_used;
    unsigned gap = 0;
    unsigned gap_start = 0;
    for (unsigned bit = 0, run = 0; !vcni_slots_are_ids(bodies) && bit < vcni_bit_width(used); bit++) {
        run = used >> bit & 1 ? 0 : run + 1;
        gap_start = run > gap ? bit + 1 - run : gap_start;
        gap = run > gap ? run : gap;
    }
    vcni_key_format format = {0, (1U << gap_start) - 1, gap, 0};
    format.lowest = vcni_squeeze_id(format, bodies->lowest_id);
    format.id_bits = vcni_bit_width(vcni_squeeze_id(format, bodies->highest_id));
    return format;
}

void vcni_search_begin(vcni_search *search, vcni_search_scope scope, size_t limit) {
    search->scope = scope;
    search->limit = limit;
    search->most_rejected = SIZE_MAX;
    search->may_sweep_groups = false;
    search->setback = VCNI_NO_SETBACK;
    search->format = vcni_key_format_of(search->bodies);
    for (size_t i = 0; i < search->sink_count; i++)
        search->sinks[i].keys.count = search->sinks[i].wanted_capacity = 0;
    search->sink_count = 0;
}

// NULL if there is nothing to write, or no room for it.
static uint64_t *claim_room(vcni_pair_sink *sink, size_t count) {
    sink->keys.count += count;
    return count && sink->keys.count <= sink->keys.capacity ? sink->keys.items + sink->keys.count - count
                                                            : NULL;
}

void vcni_sink_add_pairs(vcni_pair_sink *sink, const uint32_t *first, const uint32_t *second, size_t count) {
    const vcni_search *search = sink->search;
    uint64_t *keys = claim_room(sink, count);
    if (keys && search->scope < VCNI_ALL_OVERLAPS)
        search->settings->kernels->make_keys(keys, first, second, count, search->bodies, search->format);
    else if (keys)
        search->settings->kernels->join_slots(keys, first, second, count);
}

void vcni_sink_add_numbers(vcni_pair_sink *sink, const uint64_t *numbers, size_t count) {
    uint64_t *room = claim_room(sink, count);
    if (room)
        memcpy(room, numbers, count * sizeof *numbers);
}

typedef struct slot_pairs {
    const uint32_t *first, *second;
    size_t count;
} slot_pairs;

// The filters below write to `room`, from which they may also read.
typedef struct filter_room {
    uint32_t first[FILTER_BATCH + 1], second[FILTER_BATCH + 1];
} filter_room;

static bool rejects_too_many(const vcni_pair_sink *sink) {
    return sink->samples && sink->rejected > sink->most_rejected + REJECTIONS_PER_PAIR * sink->allowed;
}

static void take_samples(vcni_pair_sink *sink, slot_pairs pairs) {
    const vcni_bodies *bodies = sink->search->bodies;
    for (size_t i = 0; i < pairs.count && sink->sample_count < VCNI_REJECTION_SAMPLES; i++) {
        uint32_t *sample = sink->samples + 2 * sink->sample_count;
        sample[0] = bodies->classes[pairs.first[i]];
        sample[1] = bodies->classes[pairs.second[i]];
        sink->sample_count += !vcni_classes_may_pair(vcni_class_of(bodies, pairs.first[i]),
                                                     vcni_class_of(bodies, pairs.second[i]));
    }
    sink->gave_up = sink->sample_count == VCNI_REJECTION_SAMPLES;
}

VCNI_ALWAYS_INLINE size_t copy_allowed(const vcni_bodies *bodies, slot_pairs pairs, filter_room *room,
                                       bool by_groups_alone) {
    const vcni_class *table = bodies->class_table.table.items;
    const uint32_t *classes = bodies->classes;
    size_t kept = 0;
    for (size_t i = 0; i < pairs.count; i++) {
        uint32_t a = pairs.first[i];
        uint32_t b = pairs.second[i];
        room->first[kept] = a;
        room->second[kept] = b;
        const vcni_class *of_a = &table[classes[a]];
        const vcni_class *of_b = &table[classes[b]];
        kept += by_groups_alone ? vcni_groups_may_pair(of_a, of_b) : vcni_classes_may_pair(of_a, of_b);
    }
    return kept;
}

static slot_pairs keep_allowed(vcni_pair_sink *sink, slot_pairs pairs, filter_room *room) {
    const vcni_bodies *bodies = sink->search->bodies;
    size_t kept = bodies->class_table.ignoring_count ? copy_allowed(bodies, pairs, room, false)
                                                     : copy_allowed(bodies, pairs, room, true);
    sink->rejected += pairs.count - kept;
    if (!sink->gave_up && rejects_too_many(sink))
        take_samples(sink, pairs);
    return (slot_pairs){room->first, room->second, kept};
}

static slot_pairs keep_changed(const vcni_bodies *bodies, slot_pairs pairs, filter_room *room) {
    size_t kept = 0;
    for (size_t i = 0; i < pairs.count; i++) {
        uint32_t a = room->first[kept] = pairs.first[i];
        uint32_t b = room->second[kept] = pairs.second[i];
        kept += (unsigned)vcni_is(bodies, VCNI_CHANGED, a) | (unsigned)vcni_is(bodies, VCNI_CHANGED, b);
    }
    return (slot_pairs){room->first, room->second, kept};
}

static void take_batch(vcni_pair_sink *sink, slot_pairs pairs) {
    const vcni_search *search = sink->search;
    filter_room room;
    const vcni_classes *classes = &search->bodies->class_table;
    if (search->sweeps_groups ? classes->ignoring_count : classes->excluding_count)
        pairs = keep_allowed(sink, pairs, &room);
    sink->allowed += pairs.count;
    if (search->scope == VCNI_NEW_CANDIDATES)
        pairs = (slot_pairs){room.first, room.second,
                             search->settings->kernels->keep_new_candidates(search->proxies, pairs.first,
                                                                            pairs.second, pairs.count,
                                                                            room.first, room.second)};
    if (search->scope == VCNI_CHANGED_PAIRS)
        pairs = keep_changed(search->bodies, pairs, &room);
    vcni_sink_add_pairs(sink, pairs.first, pairs.second, pairs.count);
}

bool vcni_sink_offer(vcni_pair_sink *sink, const uint32_t *first, const uint32_t *second, size_t count) {
    for (size_t i = 0; i < count; i += FILTER_BATCH)
        take_batch(sink, (slot_pairs){first + i, second + i, vcni_min_size(count - i, FILTER_BATCH)});
    return sink->keys.count <= sink->search->limit && !sink->gave_up;
}

typedef struct unit_run {
    vcni_search *search;
    vcni_unit_fn *unit;
    void *context;
} unit_run;

static void run_units_job(void *argument, size_t job) {
    const unit_run *run = argument;
    vcni_pair_sink *sink = &run->search->sinks[job];
    for (; sink->next_unit < sink->end_unit && !sink->gave_up; sink->next_unit++) {
        size_t before = sink->keys.count;
        run->unit(run->context, job, sink->next_unit, sink);
        if (sink->keys.count > sink->keys.capacity || sink->keys.count > run->search->limit) {
            sink->wanted_capacity = sink->keys.count;
            sink->keys.count = before;
            return;
        }
    }
}

size_t vcni_search_count(const vcni_search *search) {
    size_t count = 0;
    for (size_t i = 0; i < search->sink_count; i++)
        count += vcni_max_size(search->sinks[i].keys.count, search->sinks[i].wanted_capacity);
    return count;
}

static bool grow(vcni_search *search, vcni_pair_sink *sink) {
    size_t capacity = sink->wanted_capacity + sink->wanted_capacity / 4 + FILTER_BATCH;
    sink->wanted_capacity = 0;
    search->has_grown = true;
    return VCNI_RESERVE(&search->settings->memory, &sink->keys, capacity);
}

static bool open_sinks(vcni_search *search, const size_t *job_starts, size_t job_count) {
    bool takes_samples = search->most_rejected != SIZE_MAX && search->bodies->class_table.excluding_count;
    if (takes_samples &&
        !VCNI_RESERVE(&search->settings->memory, &search->samples, job_count * 2 * VCNI_REJECTION_SAMPLES))
        return false;
    search->sink_count = vcni_max_size(search->sink_count, job_count);
    for (size_t job = 0; job < search->sink_count; job++)
        search->sinks[job].sample_count = 0;
    for (size_t job = 0; job < job_count; job++) {
        vcni_pair_sink *sink = &search->sinks[job];
        sink->search = search;
        sink->next_unit = job_starts[job];
        sink->end_unit = job_starts[job + 1];
        sink->allowed = sink->rejected = 0;
        sink->gave_up = false;
        sink->most_rejected = search->most_rejected / job_count + 16 * VCNI_REJECTION_SAMPLES;
        sink->samples = takes_samples ? search->samples.items + job * 2 * VCNI_REJECTION_SAMPLES : NULL;
    }
    return true;
}

// The work falls differently on the jobs from frame to frame, so each should have room for the busiest one's
// share, within reason. And a later search may be cut into more jobs, each with a smaller share.
static void note_needs(vcni_search *search) {
    size_t count = search->sink_count;
    size_t even = vcni_divide_up(vcni_search_count(search), count);
    size_t share = 0;
    for (size_t i = 0; i < count; i++)
        share = vcni_max_size(share, vcni_min_size(search->sinks[i].keys.count, MAX_UNEVENNESS * even));
    size_t most_jobs = count > 1 ? vcni_job_count(&search->settings->tasks, SIZE_MAX, 1) : 1;
    for (size_t i = 0; i < most_jobs; i++) {
        vcni_pair_sink *sink = &search->sinks[i];
        size_t wanted = i < count ? vcni_max_size(sink->keys.count, share) : share * count / (i + 1);
        sink->most_keys = vcni_max_size(sink->most_keys, wanted);
    }
}

vcn_status vcni_search_run(vcni_search *search, vcni_unit_fn *unit, void *context, const size_t *job_starts,
                           size_t job_count) {
    if (!open_sinks(search, job_starts, job_count))
        return VCN_ERROR_MEMORY;
    unit_run run = {search, unit, context};
    for (bool is_done = false; !is_done;) {
        vcni_run_jobs(&search->settings->tasks, run_units_job, &run, job_count);
        for (size_t job = 0; job < job_count; job++)
            if (search->sinks[job].gave_up && search->setback != VCNI_FILTERS_REJECT)
                search->setback = search->sinks[job].sample_count ? VCNI_FILTERS_REJECT : VCNI_CELLS_FAIL;
        if (search->setback || vcni_search_count(search) > search->limit)
            return VCN_ERROR_LIMIT;
        is_done = true;
        for (size_t job = 0; job < job_count; job++) {
            if (!search->sinks[job].wanted_capacity)
                continue;
            is_done = false;
            if (!grow(search, &search->sinks[job]))
                return VCN_ERROR_MEMORY;
        }
    }
    note_needs(search);
    return VCN_OK;
}

vcn_status vcni_search_run_evenly(vcni_search *search, vcni_unit_fn *unit, void *context, size_t unit_count,
                                  size_t grain) {
    if (unit_count == 0)
        return VCN_OK;
    size_t job_count = vcni_job_count(&search->settings->tasks, unit_count, grain);
    size_t job_starts[VCNI_MAX_JOBS + 1];
    for (size_t job = 0; job <= job_count; job++)
        job_starts[job] = vcni_job_start(unit_count, job, job_count);
    return vcni_search_run(search, unit, context, job_starts, job_count);
}

// A buffer that grew step by step may be far too large, or only just large enough.
bool vcni_search_refit(vcni_search *search) {
    for (size_t i = 0; search->has_grown && i < VCNI_MAX_JOBS; i++) {
        vcni_pair_sink *sink = &search->sinks[i];
        VCNI_FREE(&search->settings->memory, &sink->keys);
        if (!VCNI_RESERVE(&search->settings->memory, &sink->keys,
                          sink->most_keys + vcni_min_size(sink->most_keys, SPARE_KEYS)))
            return false;
    }
    search->has_grown = false;
    return true;
}

void vcni_search_free(vcni_search *search) {
    vcni_memory *memory = &search->settings->memory;
    for (size_t i = 0; i < VCNI_MAX_JOBS; i++) {
        VCNI_FREE(memory, &search->sinks[i].keys);
        search->sinks[i].most_keys = search->sinks[i].wanted_capacity = 0;
    }
    VCNI_FREE(memory, &search->bucket_counts);
    VCNI_FREE(memory, &search->samples);
}
