// Builds the trees, shares the two passes among jobs, and decides the pairs that `float` leaves in doubt.
#include "particles/search.h"

// The fewest leaves that are worth a job of their own.
enum { LEAF_GRAIN = 16 };

bool vcni_rows_prepare(const vcni_rows *rows, vcni_rows *grown, size_t row_count, size_t pair_count,
                       vcni_memory *memory) {
    // One more than the pairs, so that the array is never NULL.
    return (row_count < rows->offsets.capacity ||
            VCNI_RESERVE_TIGHTLY(memory, &grown->offsets, row_count + 1)) &&
           (pair_count < rows->neighbors.capacity || VCNI_RESERVE(memory, &grown->neighbors, pair_count + 1));
}

void vcni_rows_take(vcni_rows *rows, vcni_rows *grown, vcni_memory *memory) {
    if (grown->offsets.items) {
        VCNI_FREE(memory, &rows->offsets);
        rows->offsets = grown->offsets;
    }
    if (grown->neighbors.items) {
        VCNI_FREE(memory, &rows->neighbors);
        rows->neighbors = grown->neighbors;
    }
    *grown = (vcni_rows){.longest = 0};
}

void vcni_rows_free(vcni_rows *rows, vcni_memory *memory) {
    VCNI_FREE(memory, &rows->offsets);
    VCNI_FREE(memory, &rows->neighbors);
}

bool vcni_report_pairs(vcni_particle_search *search, uint64_t *unreported) {
    long batches = (long)(*unreported / VCNI_PAIR_BATCH);
    *unreported %= VCNI_PAIR_BATCH;
    long before = vcni_atomic_load(&search->counted);
    while (!vcni_atomic_replace(&search->counted, before, before + batches))
        before = vcni_atomic_load(&search->counted);
    return (uint64_t)(before + batches) * VCNI_PAIR_BATCH <= search->settings->max_pairs;
}

bool vcni_is_particle_pair(const vcni_particle_search *search, uint32_t a, uint32_t b,
                           const double cells[3]) {
    const vcni_particle_step *step = search->step;
    double apart[3] = {cells[0], cells[1], cells[2]};
    for (int side = 0; side < 2 && step->is_wrapped; side++) {
        double position[3];
        double wrapped[3];
        vcni_particle_position(&step->sets[side], side ? b : a, position);
        vcni_cells_to_wrap(step, position, wrapped);
        for (int i = 0; i < 3; i++)
            apart[i] += side ? -wrapped[i] : wrapped[i];
    }
    double difference[3];
    double reach = vcni_pair_difference(step->sets, a, b, search->settings->cutoff, difference);
    return vcni_image_is_within(step->lattice, difference, vcni_shift_of_cells(step->lattice, apart),
                                reach + search->settings->skin);
}

size_t vcni_count_own_images(const vcni_particle_search *search, uint32_t a) {
    double zero[3];
    double reach = vcni_pair_difference(search->step->sets, a, a, search->settings->cutoff, zero);
    return vcni_count_images(search->step->lattice, zero, reach + search->settings->skin,
                             VCNI_POSITIVE_IMAGES);
}

static size_t first_leaf(const vcni_particle_search *search, size_t job) {
    return vcni_job_start(search->trees[0].leaves.count, job, search->job_count);
}

typedef struct counting {
    vcni_particle_search *search;
    vcni_row_totals totals[VCNI_MAX_JOBS];
} counting;

static void count_job(void *argument, size_t job) {
    counting *work = argument;
    vcni_particle_search *search = work->search;
    work->totals[job] =
        search->settings->kernels->count_rows(search, first_leaf(search, job), first_leaf(search, job + 1));
}

static void fill_job(void *argument, size_t job) {
    vcni_particle_search *search = argument;
    search->settings->kernels->fill_rows(search, first_leaf(search, job), first_leaf(search, job + 1));
}

// What is left of the 6 bytes a pair and 100 a particle, at least.
static uint64_t bytes_for_cache(const vcni_particle_search *search, uint64_t pair_count) {
    const vcni_particle_step *step = search->step;
    uint64_t per_particle = 26U - (search->settings->skin > 0 ? 12U : 0U) - (step->sets[0].radii ? 12U : 0U);
    return pair_count + pair_count / 3 + per_particle * step->sets[0].count;
}

vcn_status vcni_particle_search_count(vcni_particle_search *search, vcni_particle_step *step,
                                      vcni_particle_settings *settings, vcni_words spare, vcn_error *error) {
    search->step = step;
    search->settings = settings;
    // Shifts are worked out when they are read, for which the images of one particle must follow each other.
    search->sorts_rows = !settings->is_unsorted || step->lattice->is_small;
    search->rule = step->is_between     ? VCNI_ROW_OF_SECOND_SET
                   : settings->is_full  ? VCNI_ROW_OF_ALL_OTHERS
                   : search->sorts_rows ? VCNI_ROW_OF_HIGHER_IDS
                                        : VCNI_ROW_OF_LATER_LEAVES;
    vcni_particle_step_wrap(step, &settings->tasks);
    for (size_t side = 0; side < vcni_set_count(step); side++)
        if (!vcni_particle_tree_build(&search->trees[side], step, side,
                                      search->rule == VCNI_ROW_OF_LATER_LEAVES, settings, &spare))
            return vcni_fail_memory(error);
    size_t leaf_count = search->trees[0].leaves.count;
    search->job_count = vcni_job_count(&settings->tasks, leaf_count, LEAF_GRAIN);
    search->cache.borrowed = spare;
    vcni_hit_cache_grow(&search->cache, UINT32_MAX, bytes_for_cache(search, 0), &settings->memory);
    if (!VCNI_RESERVE_TIGHTLY(&settings->memory, &search->counts, step->sets[0].count) ||
        !vcni_hit_cache_begin(&search->cache, leaf_count, search->job_count, &settings->memory))
        return vcni_fail_memory(error);

    counting work = {.search = search};
    vcni_atomic_store(&search->counted, 0);
    vcni_run_jobs(&settings->tasks, count_job, &work, search->job_count);
    search->totals = (vcni_row_totals){0, 0};
    for (size_t job = 0; job < search->job_count; job++) {
        if (work.totals[job].pair_count > settings->max_pairs - search->totals.pair_count)
            return vcni_fail(
                error, VCN_ERROR_LIMIT, 0,
                "The list would hold more than max_pairs, which is %zu, or 2^32 in one row. Are the "
                "cutoff and the positions in the same unit?",
                settings->max_pairs);
        search->totals.pair_count += work.totals[job].pair_count;
        search->totals.cache_words += work.totals[job].cache_words;
    }
    return VCN_OK;
}

typedef struct summing {
    const uint32_t *counts;
    size_t *offsets;
    size_t row_count, job_count;
    size_t starts[VCNI_MAX_JOBS + 1];
    uint32_t longest[VCNI_MAX_JOBS];
} summing;

static void sum_job(void *argument, size_t job) {
    summing *work = argument;
    size_t total = 0;
    uint32_t longest = 0;
    size_t end = vcni_job_start(work->row_count, job + 1, work->job_count);
    for (size_t row = vcni_job_start(work->row_count, job, work->job_count); row < end; row++) {
        total += work->counts[row];
        longest = work->counts[row] > longest ? work->counts[row] : longest;
    }
    work->starts[job + 1] = total;
    work->longest[job] = longest;
}

static void offset_job(void *argument, size_t job) {
    const summing *work = argument;
    size_t total = work->starts[job];
    size_t end = vcni_job_start(work->row_count, job + 1, work->job_count);
    for (size_t row = vcni_job_start(work->row_count, job, work->job_count); row < end; row++) {
        work->offsets[row] = total;
        total += work->counts[row];
    }
}

void vcni_particle_search_fill(vcni_particle_search *search, vcni_rows *rows) {
    const vcn_tasks *tasks = &search->settings->tasks;
    summing work = {search->counts.items, rows->offsets.items, .row_count = search->step->sets[0].count};
    work.job_count = vcni_job_count(tasks, work.row_count, (size_t)4 * VCNI_PARTICLE_GRAIN);
    vcni_run_jobs(tasks, sum_job, &work, work.job_count);
    rows->longest = 0;
    for (size_t job = 0; job < work.job_count; job++) {
        work.starts[job + 1] += work.starts[job];
        rows->longest = vcni_max_size(rows->longest, work.longest[job]);
    }
    vcni_run_jobs(tasks, offset_job, &work, work.job_count);
    rows->neighbors.count = work.offsets[work.row_count] = work.starts[work.job_count];
    rows->offsets.count = work.row_count + 1;
    search->rows = rows;
    if (rows->neighbors.count > 0)
        vcni_run_jobs(tasks, fill_job, search, search->job_count);
}

void vcni_particle_search_end(vcni_particle_search *search, vcni_memory *memory) {
    vcni_hit_cache_grow(&search->cache, search->totals.cache_words,
                        bytes_for_cache(search, search->totals.pair_count), memory);
}

void vcni_particle_search_free(vcni_particle_search *search, vcni_memory *memory) {
    vcni_particle_tree_free(&search->trees[0], memory);
    vcni_particle_tree_free(&search->trees[1], memory);
    VCNI_FREE(memory, &search->counts);
    vcni_hit_cache_free(&search->cache, memory);
}
