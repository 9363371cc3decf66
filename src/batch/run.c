// Runs a batch. Each job fills its own buffer, and the results are then copied into the order of the queries.
#include "base/compiler.h"
#include "base/error.h"
#include "base/numbers.h"
#include "batch/object.h"
#include "batch/order.h"

enum { QUERIES_PER_JOB = 256, FETCH_AHEAD = 4 };

// Packets that do not pay count up, and those that do count down. Beyond the first number, each is followed
// by single queries, twice as many for each step up to the second.
enum { TOLERATED_FAILURES = 2, MAX_FAILURES = 8 };

// A job stops for more memory when it has room for fewer results, so that few queries run twice.
enum { MIN_ROOM = 64 };

typedef struct batch_run {
    vcn_batch *batch;
    const vcni_batch_request *request;
    const uint64_t *order; // The query is in the low half; NULL for the caller's order.
    size_t job_count, item_words;
} batch_run;

static size_t query_at(const batch_run *run, size_t position) {
    return run->order ? (uint32_t)run->order[position] : position;
}

static size_t job_start(const batch_run *run, size_t job) {
    return vcni_job_start(run->request->count, job, run->job_count);
}

static size_t room_of(const batch_run *run, const vcni_job_results *results) {
    return (results->words.capacity - results->words.count) / run->item_words;
}

static void fetch_query(const batch_run *run, size_t position) {
    if (run->order && run->request->locate && position < run->request->count)
        vcni_prefetch(run->request->locate(run->request->context, query_at(run, position)));
}

static void keep_answer(const batch_run *run, vcni_job_results *results, size_t count) {
    run->batch->counts.items[query_at(run, results->next++)] = (uint32_t)count;
    results->words.count += count * run->item_words;
    results->overflowed = 0;
}

// Returns false if the job needs more room.
static bool answer_singly(const batch_run *run, vcni_job_results *results, size_t end) {
    while (results->next < end) {
        size_t room = room_of(run, results);
        if (room < MIN_ROOM)
            return false;
        fetch_query(run, results->next + FETCH_AHEAD);
        size_t count = run->request->answer(run->request->context, query_at(run, results->next),
                                            results->words.items + results->words.count, room);
        if (count >= room) {
            results->overflowed = count;
            return false;
        }
        keep_answer(run, results, count);
    }
    return true;
}

static vcni_packet_outcome answer_packet(const batch_run *run, vcni_job_results *results, size_t end) {
    size_t room = room_of(run, results);
    if (end - results->next < VCNI_PACKET_QUERIES || room < MIN_ROOM)
        return VCNI_PACKET_DECLINED;
    size_t queries[VCNI_PACKET_QUERIES];
    size_t counts[VCNI_PACKET_QUERIES];
    for (size_t i = 0; i < VCNI_PACKET_QUERIES; i++) {
        fetch_query(run, results->next + VCNI_PACKET_QUERIES + i);
        queries[i] = query_at(run, results->next + i);
    }
    vcni_packet_outcome outcome = run->request->answer_packet(
        run->request->context, queries, results->words.items + results->words.count, room, counts);
    for (size_t i = 0; i < VCNI_PACKET_QUERIES && outcome != VCNI_PACKET_DECLINED; i++)
        keep_answer(run, results, counts[i]);
    return outcome;
}

static void answer_in_packets(const batch_run *run, vcni_job_results *results, size_t end) {
    for (unsigned failures = 0; results->next < end;) {
        vcni_packet_outcome outcome = answer_packet(run, results, end);
        if (outcome == VCNI_PACKET_QUICK) {
            failures -= failures > 0;
            continue;
        }
        failures += failures < MAX_FAILURES;
        size_t pause = outcome == VCNI_PACKET_DECLINED ? VCNI_PACKET_QUERIES : 0;
        if (failures > TOLERATED_FAILURES)
            pause = (size_t)VCNI_PACKET_QUERIES << (failures - TOLERATED_FAILURES);
        if (!answer_singly(run, results, vcni_min_size(results->next + pause, end)))
            return;
    }
}

static void answer_many(const batch_run *run, vcni_job_results *results, size_t end) {
    while (results->next < end && room_of(run, results) >= MIN_ROOM) {
        uint32_t *counts = run->batch->counts.items + results->next;
        size_t answered = run->request->answer_many(run->request->context, results->next, end - results->next,
                                                    results->words.items + results->words.count,
                                                    room_of(run, results), counts);
        if (answered == VCNI_QUERY_FAILED) {
            results->overflowed = answered;
            return;
        }
        size_t found = 0;
        for (size_t i = 0; i < answered; i++)
            found += counts[i];
        results->words.count += found * run->item_words;
        results->next += answered;
    }
}

static void answer_job(void *argument, size_t job) {
    const batch_run *run = argument;
    if (run->request->answer_many)
        answer_many(run, &run->batch->jobs[job], job_start(run, job + 1));
    else if (run->request->answer_packet)
        answer_in_packets(run, &run->batch->jobs[job], job_start(run, job + 1));
    else
        answer_singly(run, &run->batch->jobs[job], job_start(run, job + 1));
}

static void gather_job(void *argument, size_t job) {
    const batch_run *run = argument;
    const vcn_batch *batch = run->batch;
    const uint32_t *from = batch->jobs[job].words.items;
    if (!from)
        return;
    if (!run->order) {
        memcpy(batch->words.items + batch->offsets.items[job_start(run, job)] * run->item_words, from,
               batch->jobs[job].words.count * sizeof *from);
        return;
    }
    for (size_t position = job_start(run, job), end = job_start(run, job + 1); position < end; position++) {
        // The order jumps about in the output: first the offsets are fetched, then where they lead.
        if (position + 4 * FETCH_AHEAD < end) {
            vcni_prefetch(batch->offsets.items + query_at(run, position + 4 * FETCH_AHEAD));
            vcni_prefetch(batch->words.items +
                          batch->offsets.items[query_at(run, position + 2 * FETCH_AHEAD)] * run->item_words);
        }
        const size_t *offsets = batch->offsets.items + query_at(run, position);
        size_t word_count = (offsets[1] - offsets[0]) * run->item_words;
        memcpy(batch->words.items + offsets[0] * run->item_words, from, word_count * sizeof *from);
        from += word_count;
    }
}

static vcn_status answer_all(batch_run *run, size_t *total) {
    vcn_batch *batch = run->batch;
    for (size_t job = 0; job < run->job_count; job++) {
        batch->jobs[job].words.count = batch->jobs[job].overflowed = 0;
        batch->jobs[job].next = job_start(run, job);
    }
    for (bool is_done = false; !is_done;) {
        vcni_run_jobs(&batch->tasks, answer_job, run, run->job_count);
        *total = 0;
        for (size_t job = 0; job < run->job_count; job++) {
            if (batch->jobs[job].overflowed == VCNI_QUERY_FAILED)
                return VCN_ERROR_LIMIT;
            *total += batch->jobs[job].words.count / run->item_words + batch->jobs[job].overflowed;
        }
        if (*total > batch->max_results)
            return VCN_ERROR_LIMIT;
        is_done = true;
        for (size_t job = 0; job < run->job_count; job++) {
            vcni_job_results *results = &batch->jobs[job];
            if (results->next == job_start(run, job + 1))
                continue;
            is_done = false;
            // A file can hold more results than a 32-bit address space.
            if (results->overflowed > SIZE_MAX / 2 / sizeof(uint32_t) / run->item_words)
                return VCN_ERROR_MEMORY;
            size_t needed = results->words.count + (results->overflowed + MIN_ROOM) * run->item_words;
            if (!VCNI_RESERVE(&batch->memory, &results->words, needed + needed / 2))
                return VCN_ERROR_MEMORY;
        }
    }
    return VCN_OK;
}

static void answer_range_job(void *argument, size_t job) {
    const batch_run *run = argument;
    size_t first = job_start(run, job);
    run->request->answer_range(run->request->context, first, job_start(run, job + 1) - first,
                               run->batch->words.items + first * run->item_words,
                               run->batch->offsets.items + first + 1);
}

// Each job writes straight into its own stretch of the output. The stretches are then moved together.
static vcn_status run_in_ranges(batch_run *run, vcn_error *error) {
    vcn_batch *batch = run->batch;
    size_t count = run->request->count;
    if (!VCNI_RESERVE(&batch->memory, &batch->offsets, count + 1) ||
        !VCNI_RESERVE(&batch->memory, &batch->words, count * run->item_words + 1))
        return vcni_fail_memory(error);
    size_t *offsets = batch->offsets.items;
    offsets[0] = 0;
    vcni_run_jobs(&batch->tasks, answer_range_job, run, run->job_count);
    for (size_t job = 1; job < run->job_count; job++) {
        size_t first = job_start(run, job);
        size_t end = job_start(run, job + 1);
        memmove(batch->words.items + offsets[first] * run->item_words,
                batch->words.items + first * run->item_words,
                offsets[end] * run->item_words * sizeof(uint32_t));
        for (size_t query = first; query < end; query++)
            offsets[query + 1] += offsets[first];
    }
    batch->kind = run->request->kind;
    batch->offsets.count = count + 1;
    batch->words.count = offsets[count] * run->item_words;
    return VCN_OK;
}

static batch_run plan(vcn_batch *batch, const vcni_batch_request *request) {
    static const size_t sizes[] = {
        sizeof(uint32_t),     sizeof(vcn_hit),  sizeof(vcn_surface_hit),   sizeof(vcn_contact),
        sizeof(vcn_neighbor), sizeof(uint64_t), VCNI_MANIFOLD_RESULT_SIZE, VCNI_PROXIMITY_RESULT_SIZE};
    size_t job_count = request->is_serial ? 1
                                          : vcni_job_count(&batch->tasks, request->count,
                                                           request->is_heavy ? 1 : QUERIES_PER_JOB);
    return (batch_run){batch, request, NULL, job_count, sizes[request->kind] / sizeof(uint32_t)};
}

static bool choose_order(batch_run *run) {
    if ((!run->request->locate && !run->request->locate_copy) ||
        run->request->count < VCNI_MIN_ORDERED_QUERIES)
        return true;
    if (!VCNI_RESERVE(&run->batch->memory, &run->batch->keys, 2 * run->request->count))
        return false;
    run->order = vcni_order_queries(run->request, run->batch->keys.items);
    return true;
}

static void answer_unlisted_job(void *argument, size_t job) {
    const batch_run *run = argument;
    for (size_t position = job_start(run, job), end = job_start(run, job + 1); position < end; position++)
        run->request->answer(run->request->context, query_at(run, position), NULL, 0);
}

vcn_status vcni_batch_run_unlisted(vcn_batch *batch, const vcni_batch_request *request, vcn_error *error) {
    batch_run run = plan(batch, request);
    if (!choose_order(&run))
        return vcni_fail_memory(error);
    vcni_run_jobs(&batch->tasks, answer_unlisted_job, &run, run.job_count);
    return VCN_OK;
}

vcn_status vcni_batch_run(vcn_batch *batch, const vcni_batch_request *request, vcn_error *error) {
    vcni_memory *memory = &batch->memory;
    size_t count = request->count;
    batch_run run = plan(batch, request);
    if (request->answer_range && count <= batch->max_results)
        return run_in_ranges(&run, error);
    if (!VCNI_RESERVE(memory, &batch->counts, count) || !choose_order(&run))
        return vcni_fail_memory(error);

    size_t total = 0;
    vcn_status status = answer_all(&run, &total);
    if (status == VCN_ERROR_LIMIT)
        return vcni_fail(error, status, 0,
                         "The batch finds more than %zu results, the limit that max_results sets.",
                         batch->max_results);
    // The results of one job are the output as they lie, so the two buffers change places. Both must be roomy
    // enough for that job, or the same batch would allocate again.
    bool swaps = request->answer_many && run.job_count == 1;
    size_t word_count = swaps ? (total + MIN_ROOM) * run.item_words : total * run.item_words + 1;
    if (status != VCN_OK || !VCNI_RESERVE(memory, &batch->offsets, count + 1) ||
        (swaps && !VCNI_RESERVE(memory, &batch->jobs[0].words, word_count)) ||
        !VCNI_RESIZE(memory, &batch->words, word_count))
        return vcni_fail_memory(error);

    batch->kind = request->kind;
    batch->offsets.count = count + 1;
    size_t *offsets = batch->offsets.items;
    offsets[0] = 0;
    for (size_t query = 0, end = 0; query < count; query++)
        offsets[query + 1] = end += batch->counts.items[query];
    if (swaps) {
        vcni_u32_array spare = batch->words;
        batch->words = batch->jobs[0].words;
        batch->jobs[0].words = spare;
    } else {
        vcni_run_jobs(&batch->tasks, gather_job, &run, run.job_count);
    }
    return VCN_OK;
}
