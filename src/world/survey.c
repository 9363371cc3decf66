// Goes through the changed bodies, on several threads, to see which need work and to list them.
#include "world/broad_phase.h"

#include "world/kernels.h"

enum { WORDS_PER_JOB = 32 };

static size_t count_if_any(uint64_t bits) {
    return bits == 0 ? 0 : bits == UINT64_MAX ? 64 : vcni_count_bits(bits);
}

// Returns the bodies that stay within their fat boxes.
static uint64_t check_fat_boxes(const vcni_broad_phase *broad, size_t word, uint64_t queued, uint64_t moved) {
    const vcni_bodies *bodies = broad->bodies;
    const vcni_proxies *proxies = &broad->proxies;
    const vcni_world_kernels *kernels = broad->settings->kernels;
    uint64_t *flags = proxies->flags[word];
    size_t first = word * 64;
    uint64_t calm = moved & ~flags[VCNI_ACTIVE];
    if (calm)
        calm &= word < proxies->references.count
                    ? kernels->within_slack(&proxies->references.items[word], bodies->boxes + first, calm)
                    : 0;
    flags[VCNI_WOKEN] |= queued & ~calm & ~flags[VCNI_ACTIVE];
    flags[VCNI_ACTIVE] = (flags[VCNI_ACTIVE] | (queued & ~calm)) & bodies->flags[word][VCNI_LIVE];
    flags[VCNI_RESTLESS] |= queued;
    moved &= ~calm;
    return calm |
           (moved ? kernels->contained_boxes(proxies->fat_boxes + first, bodies->boxes + first, moved) : 0);
}

static void survey_word(const vcni_broad_phase *broad, size_t word, vcni_census *census) {
    const uint64_t *body = broad->bodies->flags[word];
    uint64_t *proxy = broad->proxies.flags[word];
    uint64_t renewed = body[VCNI_REFILTERED] | (body[VCNI_LIVE] ^ body[VCNI_VISIBLE]);
    uint64_t queued = body[VCNI_MOVED] | renewed;
    uint64_t stayed = 0;
    if (broad->store.is_active)
        stayed = check_fat_boxes(broad, word, queued,
                                 queued & ~renewed & ~body[VCNI_STATIC] & ~proxy[VCNI_MOVED_PROXY]);
    uint64_t escaped = queued & ~stayed;
    census->fattened += count_if_any(stayed & ~proxy[VCNI_FAT]) - count_if_any(escaped & proxy[VCNI_FAT]);
    proxy[VCNI_FAT] = (proxy[VCNI_FAT] | stayed) & ~escaped;
    proxy[VCNI_ESCAPED] = escaped;
    proxy[VCNI_MOVED_PROXY] |= escaped;
    proxy[VCNI_RENEWED] |= renewed;

    uint64_t dynamic = body[VCNI_LIVE] & ~body[VCNI_STATIC];
    census->changed += count_if_any(body[VCNI_CHANGED]);
    census->changed_dynamic += count_if_any(body[VCNI_CHANGED] & dynamic);
    if (!(proxy[VCNI_MOVED_PROXY] | proxy[VCNI_WOKEN]))
        return;
    census->escaped[0] += count_if_any(escaped & dynamic);
    census->escaped[1] += count_if_any(escaped & body[VCNI_STATIC]);
    census->moved_proxies[0] += count_if_any(proxy[VCNI_MOVED_PROXY] & dynamic);
    census->moved_proxies[1] += count_if_any(proxy[VCNI_MOVED_PROXY] & body[VCNI_STATIC]);
    census->renewed += count_if_any(proxy[VCNI_RENEWED]);
    census->reviewed += count_if_any((proxy[VCNI_MOVED_PROXY] | proxy[VCNI_WOKEN]) & ~proxy[VCNI_RENEWED]);
}

typedef struct survey_jobs {
    vcni_broad_phase *broad;
    const uint64_t *words;
    const vcni_fat_rule *rule;
    bool only_static, lists_changed;
} survey_jobs;

static void survey_job(void *context, size_t job, size_t begin, size_t end) {
    const survey_jobs *jobs = context;
    vcni_census census = {0};
    VCNI_FOR_WORDS (word, jobs->words, begin, end)
        survey_word(jobs->broad, word, &census);
    jobs->broad->shares[job] = census;
}

static void add_census(vcni_census *total, const vcni_census *share) {
    total->changed += share->changed;
    total->changed_dynamic += share->changed_dynamic;
    for (int side = 0; side < 2; side++) {
        total->escaped[side] += share->escaped[side];
        total->moved_proxies[side] += share->moved_proxies[side];
    }
    total->renewed += share->renewed;
    total->reviewed += share->reviewed;
    total->fattened += share->fattened;
}

// The same words are always shared in the same way, so a later pass finds its counts in `shares`.
static size_t share_out(survey_jobs *jobs, bool is_update, vcni_words_fn *work) {
    const vcni_bodies *bodies = jobs->broad->bodies;
    jobs->words = is_update ? bodies->dirty_words : bodies->queued_words;
    return vcni_share_words(bodies, jobs->words, &jobs->broad->settings->tasks, work, jobs);
}

// Leaves in each share the counts of those before it.
void vcni_survey(vcni_broad_phase *broad, bool is_update) {
    size_t job_count = share_out(&(survey_jobs){.broad = broad}, is_update, survey_job);
    broad->census = (vcni_census){0};
    for (size_t job = 0; job < job_count; job++) {
        vcni_census own = broad->shares[job];
        broad->shares[job] = broad->census;
        add_census(&broad->census, &own);
    }
    broad->proxies.fat_count += broad->census.fattened;
}

static size_t count_escapes(const vcni_census *census, bool only_static) {
    return (only_static ? 0 : census->escaped[0]) + census->escaped[1];
}

static void list_escapes_job(void *context, size_t job, size_t begin, size_t end) {
    const survey_jobs *jobs = context;
    const vcni_broad_phase *broad = jobs->broad;
    vcni_item_move *next = broad->moves.items + count_escapes(&broad->shares[job], jobs->only_static);
    VCNI_FOR_WORDS (word, jobs->words, begin, end) {
        uint64_t present = broad->bodies->flags[word][jobs->only_static ? VCNI_STATIC : VCNI_LIVE];
        for (uint64_t slots = broad->proxies.flags[word][VCNI_ESCAPED] & present; slots;) {
            uint32_t slot = vcni_bit_take(&slots, word);
            *next++ = (vcni_item_move){broad->bodies->boxes[slot], slot};
        }
    }
}

bool vcni_list_escapes(vcni_broad_phase *broad, bool is_update, bool only_static) {
    broad->moves.count = 0;
    if (!VCNI_RESIZE(&broad->settings->memory, &broad->moves, count_escapes(&broad->census, only_static)))
        return false;
    if (broad->moves.count)
        share_out(&(survey_jobs){.broad = broad, .only_static = only_static}, is_update, list_escapes_job);
    return true;
}

static size_t append_slots(const vcni_u32_array *list, size_t at, uint64_t slots, size_t word) {
    while (slots)
        list->items[at++] = vcni_bit_take(&slots, word);
    return at;
}

static void list_proxies_job(void *context, size_t job, size_t begin, size_t end) {
    const survey_jobs *jobs = context;
    vcni_broad_phase *broad = jobs->broad;
    const vcni_bodies *bodies = broad->bodies;
    vcni_census at = broad->shares[job];
    size_t move_count = at.moved_proxies[0] + at.moved_proxies[1];
    size_t fattened = 0;
    VCNI_FOR_WORDS (word, jobs->words, begin, end) {
        const uint64_t *body = bodies->flags[word];
        uint64_t *proxy = broad->proxies.flags[word];
        at.renewed = append_slots(&broad->renewed, at.renewed, proxy[VCNI_RENEWED], word);
        at.reviewed =
            append_slots(&broad->reviewed, at.reviewed,
                         (proxy[VCNI_MOVED_PROXY] | proxy[VCNI_WOKEN]) & ~proxy[VCNI_RENEWED], word);
        at.changed =
            append_slots(&broad->changed, at.changed, jobs->lists_changed ? body[VCNI_CHANGED] : 0, word);
        // The step of a new body is not known, and a static one should not move.
        uint64_t may_fatten = ~proxy[VCNI_RENEWED] & ~body[VCNI_STATIC];
        for (uint64_t slots = proxy[VCNI_MOVED_PROXY] & body[VCNI_LIVE]; slots;) {
            uint32_t slot = vcni_bit_take(&slots, word);
            vcni_item_move *move = &broad->moves.items[move_count++];
            *move = (vcni_item_move){bodies->boxes[slot], slot};
            bool is_fat = (may_fatten >> slot % 64 & 1) &&
                          vcni_fatten(jobs->rule, slot, &bodies->boxes[slot], &bodies->queued_boxes[slot],
                                      &broad->proxies.fat_boxes[slot], &move->box);
            proxy[VCNI_FAT] |= (uint64_t)is_fat << slot % 64;
            fattened += is_fat;
        }
    }
    broad->shares[job].fattened = fattened;
}

static void count_fattened(vcni_broad_phase *broad, size_t job_count) {
    for (size_t job = 0; job < job_count; job++)
        broad->proxies.fat_count += broad->shares[job].fattened;
}

bool vcni_list_moved_proxies(vcni_broad_phase *broad, const vcni_fat_rule *rule, bool lists_changed) {
    vcni_memory *memory = &broad->settings->memory;
    const vcni_census *census = &broad->census;
    broad->moves.count = broad->renewed.count = broad->reviewed.count = broad->changed.count = 0;
    if (!VCNI_RESIZE(memory, &broad->moves, census->moved_proxies[0] + census->moved_proxies[1]) ||
        !VCNI_RESIZE(memory, &broad->renewed, census->renewed) ||
        !VCNI_RESIZE(memory, &broad->reviewed, census->reviewed) ||
        !VCNI_RESIZE(memory, &broad->changed, lists_changed ? census->changed : 0))
        return false;
    survey_jobs jobs = {.broad = broad, .rule = rule, .lists_changed = lists_changed};
    if (census->renewed + census->reviewed || lists_changed)
        count_fattened(broad, share_out(&jobs, true, list_proxies_job));
    return true;
}

typedef struct fatten_jobs {
    vcni_broad_phase *broad;
    const vcni_fat_rule *rule;
    size_t job_count;
} fatten_jobs;

static void fatten_job(void *argument, size_t job) {
    const fatten_jobs *jobs = argument;
    const vcni_bodies *bodies = jobs->broad->bodies;
    const vcni_proxies *proxies = &jobs->broad->proxies;
    size_t fattened = 0;
    size_t end = vcni_job_start(bodies->word_count, job + 1, jobs->job_count);
    for (size_t word = vcni_job_start(bodies->word_count, job, jobs->job_count); word < end; word++) {
        uint64_t *proxy = proxies->flags[word];
        uint64_t dynamic = vcni_members_in_word(bodies, word, false);
        // The others are at rest.
        proxy[VCNI_ACTIVE] = proxy[VCNI_RESTLESS] =
            bodies->flags[word][VCNI_CHANGED] & dynamic & ~proxy[VCNI_RENEWED];
        uint64_t may_fatten = proxy[VCNI_ACTIVE];
        for (uint64_t slots = dynamic & ~proxy[VCNI_FAT]; slots;) {
            uint32_t slot = vcni_bit_take(&slots, word);
            proxies->fat_boxes[slot] = bodies->boxes[slot];
            bool is_fat = (may_fatten >> slot % 64 & 1) &&
                          vcni_fatten(jobs->rule, slot, &bodies->boxes[slot], &bodies->queued_boxes[slot],
                                      NULL, &proxies->fat_boxes[slot]);
            proxy[VCNI_FAT] |= (uint64_t)is_fat << slot % 64;
            fattened += is_fat;
        }
    }
    jobs->broad->shares[job].fattened = fattened;
}

void vcni_fatten_all(vcni_broad_phase *broad, const vcni_fat_rule *rule) {
    const vcn_tasks *tasks = &broad->settings->tasks;
    fatten_jobs jobs = {broad, rule, vcni_job_count(tasks, broad->bodies->word_count, WORDS_PER_JOB)};
    vcni_run_jobs(tasks, fatten_job, &jobs, jobs.job_count);
    count_fattened(broad, jobs.job_count);
}
