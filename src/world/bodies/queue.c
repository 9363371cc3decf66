// Queues, applies, takes back and commits changes to bodies.
#include "world/bodies/queue.h"

#include <string.h>

enum { WORDS_PER_JOB = 64 };

static void drop_queued_class(vcni_bodies *bodies, uint32_t slot) {
    if (vcni_is(bodies, VCNI_REFILTERED, slot))
        vcni_classes_release(&bodies->class_table, bodies->queued_classes[slot]);
    vcni_set_flag(bodies, VCNI_REFILTERED, slot, false);
}

void vcni_queue_class(vcni_bodies *bodies, uint32_t slot, uint32_t number) {
    bodies->class_table.table.items[number].users++;
    drop_queued_class(bodies, slot);
    bodies->queued_classes[slot] = number;
    vcni_set_flag(bodies, VCNI_REFILTERED, slot, true);
    vcni_queue_note(bodies, slot / 64);
}

void vcni_queue_addition(vcni_bodies *bodies, uint32_t slot, const vcn_box *box, uint32_t class_number) {
    vcni_set_flag(bodies, VCNI_LIVE, slot, true);
    bodies->live_count++;
    vcni_queue_box(bodies, slot, box);
    vcni_queue_class(bodies, slot, class_number);
}

void vcni_queue_removal(vcni_bodies *bodies, uint32_t slot) {
    vcni_set_flag(bodies, VCNI_LIVE, slot, false);
    bodies->live_count--;
    vcni_set_flag(bodies, VCNI_MOVED, slot, false);
    drop_queued_class(bodies, slot);
    vcni_queue_note(bodies, slot / 64);
    if (vcni_is(bodies, VCNI_SETTLED, slot))
        vcni_set_flag(bodies, VCNI_REMOVED, slot, true);
    else if (!vcni_is(bodies, VCNI_VISIBLE, slot))
        vcni_bodies_vacate(bodies, slot);
}

typedef struct word_jobs {
    vcni_words_fn *work;
    void *context;
    size_t starts[VCNI_MAX_JOBS + 1];
} word_jobs;

static void words_job(void *argument, size_t job) {
    const word_jobs *jobs = argument;
    jobs->work(jobs->context, job, jobs->starts[job], jobs->starts[job + 1]);
}

size_t vcni_share_words(const vcni_bodies *bodies, const uint64_t *words, const vcn_tasks *tasks,
                        vcni_words_fn *work, void *context) {
    size_t total = 0;
    for (size_t at = 0; tasks->thread_count > 1 && at * 64 < bodies->word_count; at++)
        total += vcni_count_bits(words[at]);
    if (total < 2 * WORDS_PER_JOB) {
        work(context, 0, 0, bodies->word_count);
        return 1;
    }
    size_t job_count = vcni_job_count(tasks, total, WORDS_PER_JOB);
    word_jobs jobs = {work, context, {0}};
    for (size_t job = 1, at = 0, passed = 0; job <= job_count; job++) {
        while (passed < vcni_job_start(total, job, job_count))
            passed += vcni_count_bits(words[at++]);
        jobs.starts[job] = job == job_count ? bodies->word_count : vcni_min_size(at * 64, bodies->word_count);
    }
    vcni_run_jobs(tasks, words_job, &jobs, job_count);
    return job_count;
}

static void swap_payload(const vcni_bodies *bodies, uint32_t slot) {
    char *applied = bodies->payloads + slot * bodies->payload_size;
    char *queued = bodies->queued_payloads + slot * bodies->payload_size;
    for (size_t at = 0; at < bodies->payload_size; at += sizeof(uint64_t)) {
        uint64_t held;
        memcpy(&held, applied + at, sizeof held);
        memcpy(applied + at, queued + at, sizeof held);
        memcpy(queued + at, &held, sizeof held);
    }
}

static void swap_moved(void *context, size_t job, size_t begin, size_t end) {
    (void)job;
    const vcni_bodies *bodies = context;
    VCNI_FOR_WORDS (word, bodies->queued_words, begin, end) {
        for (uint64_t moved = bodies->flags[word][VCNI_MOVED]; moved;) {
            uint32_t slot = vcni_bit_take(&moved, word);
            vcn_box box = bodies->boxes[slot];
            bodies->boxes[slot] = bodies->queued_boxes[slot];
            bodies->queued_boxes[slot] = box;
            swap_payload(bodies, slot);
        }
    }
}

// When most bodies moved, it is less work to swap the columns and carry over those that did not.
static void carry_over_still(void *context, size_t job, size_t begin, size_t end) {
    (void)job;
    const vcni_bodies *bodies = context;
    for (size_t word = begin; word < end; word++) {
        for (uint64_t still = bodies->flags[word][VCNI_VISIBLE] & ~bodies->flags[word][VCNI_MOVED]; still;) {
            uint32_t slot = vcni_bit_take(&still, word);
            bodies->boxes[slot] = bodies->queued_boxes[slot];
            if (bodies->payload_size)
                memcpy(bodies->payloads + slot * bodies->payload_size,
                       bodies->queued_payloads + slot * bodies->payload_size, bodies->payload_size);
        }
    }
}

static void swap_columns(vcni_bodies *bodies) {
    vcn_box *boxes = bodies->boxes;
    bodies->boxes = bodies->queued_boxes;
    bodies->queued_boxes = boxes;
    char *payloads = bodies->payloads;
    bodies->payloads = bodies->queued_payloads;
    bodies->queued_payloads = payloads;
}

static void exchange_classes(vcni_bodies *bodies, size_t word, uint64_t affected) {
    uint64_t *flags = bodies->flags[word];
    for (uint64_t refiltered = flags[VCNI_REFILTERED]; refiltered;) {
        uint32_t slot = vcni_bit_take(&refiltered, word);
        uint32_t number = bodies->classes[slot];
        bodies->classes[slot] = bodies->queued_classes[slot];
        bodies->queued_classes[slot] = number;
    }
    bodies->static_count -= vcni_count_bits(flags[VCNI_STATIC]);
    flags[VCNI_STATIC] &= ~affected;
    for (affected &= flags[bodies->is_exchanged ? VCNI_LIVE : VCNI_VISIBLE]; affected;) {
        uint32_t slot = vcni_bit_take(&affected, word);
        flags[VCNI_STATIC] |= (uint64_t)vcni_class_of(bodies, slot)->is_static << slot % 64;
    }
    bodies->static_count += vcni_count_bits(flags[VCNI_STATIC]);
}

void vcni_queue_exchange(vcni_bodies *bodies, const vcn_tasks *tasks) {
    bodies->is_exchanged = !bodies->is_exchanged;
    for (size_t at = 0; at * 64 < bodies->word_count; at++) {
        bodies->dirty_words[at] |= bodies->queued_words[at];
        for (uint64_t words = bodies->queued_words[at]; words;) {
            size_t word = vcni_bit_take(&words, at);
            uint64_t *flags = bodies->flags[word];
            uint64_t affected = flags[VCNI_REFILTERED] | (flags[VCNI_LIVE] ^ flags[VCNI_VISIBLE]);
            // This need not be taken back: whatever stays queued will count as changed in any case.
            flags[VCNI_CHANGED] |= flags[VCNI_MOVED] | affected;
            if (affected)
                exchange_classes(bodies, word, affected);
        }
    }
    bool have_most_moved = vcni_queue_keeps_all_boxes(bodies);
    if (have_most_moved)
        swap_columns(bodies);
    vcni_share_words(bodies, bodies->queued_words, tasks, have_most_moved ? carry_over_still : swap_moved,
                     bodies);
}

static void release_classes(vcni_bodies *bodies, const uint32_t *column, uint64_t slots, size_t word) {
    while (slots)
        vcni_classes_release(&bodies->class_table, column[vcni_bit_take(&slots, word)]);
}

static void vacate_all(vcni_bodies *bodies, uint64_t slots, size_t word) {
    while (slots)
        vcni_bodies_vacate(bodies, vcni_bit_take(&slots, word));
}

void vcni_queue_commit(vcni_bodies *bodies) {
    for (size_t at = 0; at * 64 < bodies->word_count; at++) {
        for (uint64_t words = bodies->queued_words[at]; words;) {
            size_t word = vcni_bit_take(&words, at);
            uint64_t *flags = bodies->flags[word];
            uint64_t gone = flags[VCNI_VISIBLE] & ~flags[VCNI_LIVE];
            release_classes(bodies, bodies->queued_classes, flags[VCNI_REFILTERED] & flags[VCNI_VISIBLE],
                            word);
            release_classes(bodies, bodies->classes, gone, word);
            flags[VCNI_VISIBLE] = flags[VCNI_LIVE];
            flags[VCNI_MOVED] = flags[VCNI_REFILTERED] = 0;
            vacate_all(bodies, gone & ~flags[VCNI_SETTLED], word);
        }
        bodies->queued_words[at] = 0;
    }
    bodies->queued_move_count = 0;
    bodies->has_queue = false;
    bodies->was_flushed = true;
    bodies->is_exchanged = false;
}

void vcni_queue_settle(vcni_bodies *bodies) {
    for (size_t at = 0; at * 64 < bodies->word_count; at++) {
        for (uint64_t words = bodies->dirty_words[at]; words;) {
            size_t word = vcni_bit_take(&words, at);
            uint64_t *flags = bodies->flags[word];
            vacate_all(bodies, flags[VCNI_SETTLED] & ~flags[VCNI_LIVE], word);
            flags[VCNI_SETTLED] = flags[VCNI_LIVE];
            flags[VCNI_CHANGED] = flags[VCNI_REMOVED] = 0;
        }
        bodies->dirty_words[at] = 0;
    }
    bodies->has_changes = false;
    bodies->was_flushed = false;
}
