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
    uint64_t pair_counts[VCNI_MAX_JOBS];
} counting;

static void count_job(void *argument, size_t job) {
    counting *work = argument;
    vcni_particle_search *search = work->search;
    work->pair_counts[job] =
        search->settings->kernels->count_rows(search, first_leaf(search, job), first_leaf(search, job + 1));
}

static void fill_job(void *argument, size_t job) {
    vcni_particle_search *search = argument;
    search->settings->kernels->fill_rows(search, first_leaf(search, job), first_leaf(search, job + 1));
}

vcn_status vcni_particle_search_count(vcni_particle_search *search, vcni_particle_step *step,
                                      vcni_particle_settings *settings, vcn_error *error) {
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
                                      search->rule == VCNI_ROW_OF_LATER_LEAVES, settings))
            return vcni_fail_memory(error);
    if (!VCNI_RESERVE_TIGHTLY(&settings->memory, &search->counts, step->sets[0].count))
        return vcni_fail_memory(error);

    counting work = {.search = search};
    search->job_count = vcni_job_count(&settings->tasks, search->trees[0].leaves.count, LEAF_GRAIN);
    vcni_atomic_store(&search->counted, 0);
    vcni_run_jobs(&settings->tasks, count_job, &work, search->job_count);
    search->pair_count = 0;
    for (size_t job = 0; job < search->job_count; job++) {
        if (work.pair_counts[job] > settings->max_pairs - search->pair_count)
            return vcni_fail(
                error, VCN_ERROR_LIMIT, 0,
                "The list would hold more than max_pairs, which is %zu, or 2^32 in one row. Are the "
                "cutoff and the positions in the same unit?",
                settings->max_pairs);
        search->pair_count += work.pair_counts[job];
    }
    return VCN_OK;
}

void vcni_particle_search_fill(vcni_particle_search *search, vcni_rows *rows) {
    size_t row_count = search->step->sets[0].count;
    size_t *offsets = rows->offsets.items;
    size_t total = 0;
    size_t longest = 0;
    for (size_t row = 0; row < row_count; row++) {
        offsets[row] = total;
        total += search->counts.items[row];
        longest = vcni_max_size(longest, search->counts.items[row]);
    }
    offsets[row_count] = total;
    rows->offsets.count = row_count + 1;
    rows->neighbors.count = total;
    rows->longest = longest;
    search->rows = rows;
    if (total > 0)
        vcni_run_jobs(&search->settings->tasks, fill_job, search, search->job_count);
}

void vcni_particle_search_free(vcni_particle_search *search, vcni_memory *memory) {
    vcni_particle_tree_free(&search->trees[0], memory);
    vcni_particle_tree_free(&search->trees[1], memory);
    VCNI_FREE(memory, &search->counts);
}
