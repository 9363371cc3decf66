// Queues moves, on several threads. A batch is checked whole before any of it counts.
//
// For the check, each job takes a share of the batch. For the writes, each takes a range of slots and picks
// its items from the shares that reach into it. So no two jobs write the same word, and of an id that comes
// twice the last wins.
#include "world/body_batch.h"

#include "base/float_guard.h"
#include "world/kernels.h"

// A payload takes several times as long as a box.
enum { RUN_BOXES_PER_JOB = 4096, BOXES_PER_JOB = 1024, PAYLOADS_PER_JOB = 256 };

enum { CHUNK = 256 };

// Below this, setting up the vector path costs more than it saves.
enum { MIN_VECTOR_BATCH = 9 };

typedef struct move_jobs {
    const vcni_bodies *bodies;
    const vcni_world_kernels *kernels;
    const vcni_body_batch *batch;
    const vcni_payload_moves *payloads; // NULL if the batch has the boxes.
    uint32_t *slots;                    // For each item. NULL if it is its id, or must be looked up twice.
    size_t share_count, writer_count;
    size_t first_word, word_count; // Those that hold the slots.
    struct {
        uint32_t lowest, highest;
        bool is_valid;
    } shares[VCNI_MAX_JOBS];
} move_jobs;

static void run_shares(move_jobs *jobs, const vcn_tasks *tasks, vcn_task_fn *job, size_t grain) {
    jobs->share_count = vcni_job_count(tasks, jobs->batch->count, grain);
    vcni_run_jobs(tasks, job, jobs, jobs->share_count);
}

static size_t share_start(const move_jobs *jobs, size_t share) {
    return jobs->share_count == 1 ? share * jobs->batch->count
                                  : vcni_job_start(jobs->batch->count, share, jobs->share_count);
}

static bool are_all_valid(const move_jobs *jobs) {
    for (size_t share = 0; share < jobs->share_count; share++)
        if (!jobs->shares[share].is_valid)
            return false;
    return true;
}

// Whether the slots from the first id on hold live bodies that have no box in the queue.
static bool may_be_run(const vcni_bodies *bodies, const vcni_body_batch *batch) {
    size_t first = vcni_batch_id(batch, 0);
    if (first >= bodies->slot_count || batch->count > bodies->slot_count - first ||
        vcni_batch_id(batch, batch->count - 1) != first + batch->count - 1)
        return false;
    size_t end = first + batch->count;
    for (size_t word = first / 64; word * 64 < end; word++)
        if (vcni_bits_in_range(word, first, end) &
            (~bodies->flags[word][VCNI_LIVE] | bodies->flags[word][VCNI_MOVED]))
            return false;
    return true;
}

static void copy_run_job(void *argument, size_t share) {
    move_jobs *jobs = argument;
    const vcni_body_batch *batch = jobs->batch;
    uint32_t first = vcni_batch_id(batch, 0);
    size_t begin = share_start(jobs, share);
    size_t count = share_start(jobs, share + 1) - begin;
    const vcni_world_kernels *kernels = jobs->kernels;
    uint32_t id = first + (uint32_t)begin;
    jobs->shares[share].is_valid =
        (!batch->ids ||
         kernels->are_consecutive((const void *)((const char *)batch->ids + begin * batch->id_stride),
                                  batch->id_stride, count, id)) &&
        (vcni_slots_are_ids(jobs->bodies) ||
         kernels->are_consecutive(jobs->bodies->ids + id, sizeof(uint32_t), count, id)) &&
        kernels->check_boxes(jobs->bodies->queued_boxes + id, vcni_batch_box(batch, begin), batch->box_stride,
                             count);
}

// Checks and copies in one pass. The boxes count only once their flags are set, so a fault leaves no trace.
static bool move_run(vcn_world *world, move_jobs *jobs) {
    vcni_bodies *bodies = &world->bodies;
    run_shares(jobs, &world->settings.tasks, copy_run_job, RUN_BOXES_PER_JOB);
    if (!are_all_valid(jobs))
        return false;
    size_t first = vcni_batch_id(jobs->batch, 0);
    size_t end = first + jobs->batch->count;
    for (size_t word = first / 64; word * 64 < end; word++) {
        bodies->flags[word][VCNI_MOVED] |= vcni_bits_in_range(word, first, end);
        vcni_queue_note(bodies, word);
    }
    bodies->queued_move_count += jobs->batch->count;
    return true;
}

// Callers tend to give their bodies in the same order in each frame, so `slots` comes with good guesses.
static void correct_slots(const vcni_bodies *bodies, const vcni_body_batch *batch, size_t first, size_t count,
                          uint32_t *slots) {
    uint16_t wrong[CHUNK];
    size_t wrong_count = 0;
    for (size_t i = 0; i < count; i++) {
        wrong[wrong_count] = (uint16_t)i;
        wrong_count += bodies->ids[slots[i]] != vcni_batch_id(batch, first + i);
    }
    const vcni_map *map = &bodies->displaced;
    // NOLINTBEGIN(clang-analyzer-core.UndefinedBinaryOperatorResult): it loses track of the count
    for (size_t i = 0; i < wrong_count; i++)
        vcni_prefetch(&map->entries.items[vcni_map_home(map, vcni_batch_id(batch, first + wrong[i]))]);
    for (size_t i = 0; i < wrong_count; i++)
        slots[wrong[i]] = vcni_find_slot(bodies, vcni_batch_id(batch, first + wrong[i]));
    // NOLINTEND(clang-analyzer-core.UndefinedBinaryOperatorResult)
}

// The slots of up to CHUNK items. An unknown id gives any slot that is not live, or none.
static const uint32_t *slots_of(const move_jobs *jobs, size_t first, size_t count, uint32_t *room) {
    const vcni_body_batch *batch = jobs->batch;
    if (jobs->slots)
        return jobs->slots + first;
    if (vcni_slots_are_ids(jobs->bodies) && batch->ids && batch->id_stride == sizeof *batch->ids)
        return batch->ids + first;
    if (vcni_slots_are_ids(jobs->bodies) && !batch->ids) {
        for (size_t i = 0; i < count; i++)
            room[i] = (uint32_t)(first + i);
        return room;
    }
    for (size_t i = 0; i < count; i++)
        room[i] = vcni_slot_of(jobs->bodies, vcni_batch_id(batch, first + i));
    return room;
}

// Finds the latest payloads of up to CHUNK slots.
static void find_latest_payloads(const vcni_bodies *bodies, const uint32_t *slots, size_t count,
                                 const void **latest) {
    const char *applied = bodies->payloads;
    size_t size = bodies->payload_size;
    if (bodies->queued_move_count == 0) {
        for (size_t i = 0; i < count; i++)
            latest[i] = applied + slots[i] * size;
        return;
    }
    for (size_t i = 0; i < count; i++)
        latest[i] = vcni_latest_payload(bodies, slots[i]);
}

static bool check_chunk(move_jobs *jobs, size_t share, size_t first, size_t count) {
    const vcni_bodies *bodies = jobs->bodies;
    if (jobs->slots)
        correct_slots(bodies, jobs->batch, first, count, jobs->slots + first);
    uint32_t room[CHUNK];
    const uint32_t *slots = slots_of(jobs, first, count, room);
    if (!jobs->kernels->are_live(bodies, slots, count, &jobs->shares[share].lowest,
                                 &jobs->shares[share].highest)) {
        if (jobs->slots)
            memset(jobs->slots + first, 0, count * sizeof *slots);
        return false;
    }
    const vcni_payload_moves *payloads = jobs->payloads;
    if (!payloads || !payloads->check)
        return true;
    const void *latest[CHUNK];
    find_latest_payloads(bodies, slots, count, latest);
    return payloads->check(payloads->context, first, count, latest);
}

static void check_job(void *argument, size_t share) {
    move_jobs *jobs = argument;
    size_t begin = share_start(jobs, share);
    size_t end = share_start(jobs, share + 1);
    jobs->shares[share].lowest = UINT32_MAX;
    jobs->shares[share].highest = 0;
    bool is_valid = jobs->payloads || jobs->kernels->check_boxes(NULL, vcni_batch_box(jobs->batch, begin),
                                                                 jobs->batch->box_stride, end - begin);
    for (size_t first = begin; is_valid && first < end; first += CHUNK)
        is_valid = check_chunk(jobs, share, first, vcni_min_size(end - first, CHUNK));
    jobs->shares[share].is_valid = is_valid;
}

// `items` are positions in `slots`, which begins with item `first`.
static void write_payloads(const move_jobs *jobs, size_t first, const uint32_t *slots, const uint32_t *items,
                           size_t count) {
    // A copy, which the compiler need not read again after each store.
    const vcni_bodies bodies = *jobs->bodies;
    const void *latest[CHUNK];
    void *payloads[CHUNK];
    vcn_box *boxes[CHUNK];
    for (size_t i = 0; i < count;) {
        size_t word = slots[items[i]] / 64;
        uint64_t moved = bodies.flags[word][VCNI_MOVED];
        for (uint32_t slot; i < count && (slot = slots[items[i]]) / 64 == word; i++) {
            size_t offset = slot * bodies.payload_size;
            latest[i] = (moved >> slot % 64 & 1 ? bodies.queued_payloads : bodies.payloads) + offset;
            payloads[i] = bodies.queued_payloads + offset;
            boxes[i] = &bodies.queued_boxes[slot];
            vcni_prefetch(payloads[i]);
            vcni_prefetch(boxes[i]);
            moved |= (uint64_t)1 << slot % 64;
        }
        bodies.flags[word][VCNI_MOVED] = moved;
    }
    jobs->payloads->write(jobs->payloads->context,
                          &(vcni_payload_writes){first, count, items, latest, payloads, boxes});
}

static void write_job(void *argument, size_t job) {
    const move_jobs *jobs = argument;
    uint32_t lowest =
        (uint32_t)(jobs->first_word + vcni_job_start(jobs->word_count, job, jobs->writer_count)) * 64;
    uint32_t beyond =
        (uint32_t)(jobs->first_word + vcni_job_start(jobs->word_count, job + 1, jobs->writer_count)) * 64;
    for (size_t share = 0; share < jobs->share_count; share++) {
        if (jobs->shares[share].highest < lowest || jobs->shares[share].lowest >= beyond)
            continue;
        for (size_t first = share_start(jobs, share), end = share_start(jobs, share + 1); first < end;
             first += CHUNK) {
            size_t count = vcni_min_size(end - first, CHUNK);
            uint32_t room[CHUNK];
            uint32_t items[CHUNK + 8];
            const uint32_t *slots = slots_of(jobs, first, count, room);
            count = jobs->kernels->find_in_range(items, slots, count, lowest, beyond);
            if (jobs->payloads)
                write_payloads(jobs, first, slots, items, count);
            else
                jobs->kernels->queue_boxes(jobs->bodies, vcni_batch_box(jobs->batch, first),
                                           jobs->batch->box_stride, slots, items, count);
        }
    }
}

static void note_moved_words(vcni_bodies *bodies, const move_jobs *jobs) {
    size_t count = jobs->batch->count;
    bodies->queued_move_count += count;
    if (jobs->word_count <= count) {
        for (size_t word = jobs->first_word; word < jobs->first_word + jobs->word_count; word++)
            bodies->queued_words[word / 64] |= (uint64_t)(bodies->flags[word][VCNI_MOVED] != 0) << word % 64;
        bodies->has_queue = bodies->has_changes = true;
        return;
    }
    for (size_t i = 0; i < count; i++)
        vcni_queue_note(bodies,
                        (jobs->slots ? jobs->slots[i] : vcni_slot_of(bodies, vcni_batch_id(jobs->batch, i))) /
                            64);
}

// False, with nothing changed, if any item is at fault.
static bool move_many(vcn_world *world, const vcni_body_batch *batch, const vcni_payload_moves *payloads) {
    vcni_bodies *bodies = &world->bodies;
    const vcn_tasks *tasks = &world->settings.tasks;
    move_jobs jobs;
    jobs.bodies = bodies;
    jobs.kernels = world->settings.kernels;
    jobs.batch = batch;
    jobs.payloads = payloads;
    if (!payloads && may_be_run(bodies, batch) && move_run(world, &jobs))
        return true;

    bool looks_up = !vcni_slots_are_ids(bodies);
    jobs.slots = looks_up && batch->count <= bodies->batch_slots.count ? bodies->batch_slots.items : NULL;
    run_shares(&jobs, tasks, check_job, payloads ? PAYLOADS_PER_JOB : BOXES_PER_JOB);
    if (!are_all_valid(&jobs))
        return false;
    size_t lowest = SIZE_MAX;
    size_t highest = 0;
    for (size_t share = 0; share < jobs.share_count; share++) {
        lowest = vcni_min_size(lowest, jobs.shares[share].lowest);
        highest = vcni_max_size(highest, jobs.shares[share].highest);
    }
    jobs.first_word = lowest / 64;
    jobs.word_count = highest / 64 + 1 - jobs.first_word;
    // Every writer may have to read all the slots, so there are no more than threads.
    jobs.writer_count = looks_up && !jobs.slots ? 1 : vcni_min_size(jobs.share_count, tasks->thread_count);
    vcni_run_jobs(tasks, write_job, &jobs, jobs.writer_count);
    note_moved_words(bodies, &jobs);
    return true;
}

bool vcni_world_move_payloads(vcn_world *world, const vcni_payload_moves *moves) {
    vcni_body_batch batch = vcni_packed_batch(moves->ids, NULL, moves->count);
    return moves->count == 0 || move_many(world, &batch, moves);
}

const void *vcni_world_latest_payload(const vcn_world *world, uint32_t id) {
    uint32_t slot = vcni_find_slot_with(&world->bodies, id, VCNI_LIVE);
    return slot == VCNI_NONE ? NULL : vcni_latest_payload(&world->bodies, slot);
}

void vcni_world_touch(vcn_world *world, uint32_t id) {
    vcni_bodies *bodies = &world->bodies;
    uint32_t slot = vcni_slot_of(bodies, id);
    if (vcni_is(bodies, VCNI_MOVED, slot))
        return;
    size_t offset = slot * bodies->payload_size;
    memcpy(bodies->queued_payloads + offset, bodies->payloads + offset, bodies->payload_size);
    vcni_queue_box(bodies, slot, &bodies->boxes[slot]);
}

VCNI_ALWAYS_INLINE vcn_status move(vcn_world *world, const vcni_body_batch *batch, vcn_error *error) {
    if (!world || (!batch->boxes && batch->count))
        return vcni_fail_null(error, world ? "boxes" : "world");
    vcni_bodies *bodies = &world->bodies;
    if (batch->count >= MIN_VECTOR_BATCH && move_many(world, batch, NULL))
        return VCN_OK;
    // A short batch, or a long one whose fault is still to be found.
    for (size_t i = 0; i < batch->count; i++) {
        if (vcni_find_slot_with(bodies, vcni_batch_id(batch, i), VCNI_LIVE) == VCNI_NONE)
            return vcni_fail_id(batch, i, "is not in the world", error);
        if (!vcni_box_is_valid(vcni_batch_box(batch, i)))
            return vcni_fail_box(batch, i, error);
    }
    for (size_t i = 0; i < batch->count; i++)
        vcni_queue_box(bodies, vcni_slot_of(bodies, vcni_batch_id(batch, i)), vcni_batch_box(batch, i));
    return VCN_OK;
}

vcn_status vcn_world_move(vcn_world *world, const uint32_t *ids, const vcn_box *boxes, size_t count,
                          vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_world_move(world, ids, boxes, count, error));
    vcni_body_batch batch = vcni_packed_batch(ids, boxes, count);
    return move(world, &batch, error);
}

vcn_status vcn_world_move_strided(vcn_world *world, const uint32_t *ids, size_t id_stride,
                                  const vcn_box *boxes, size_t box_stride, size_t count, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status,
                      vcn_world_move_strided(world, ids, id_stride, boxes, box_stride, count, error));
    vcni_body_batch batch = {ids, id_stride ? id_stride : sizeof *ids, boxes,
                             box_stride ? box_stride : sizeof *boxes, count};
    if (batch.id_stride % 4 || batch.box_stride % 4 || batch.box_stride < sizeof *boxes)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0,
                         "The strides are %zu and %zu; each must be a multiple of 4 and span its item.",
                         id_stride, box_stride);
    return move(world, &batch, error);
}
