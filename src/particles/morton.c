// Sorts particles by Morton code (Morton, 1966), only as far as it takes to cut them into leaves.
//
// A counting sort by the top bits makes runs, and each run is then split one bit at a time. Where the codes
// run out, as in a droplet that is far from another, the range gets new ones from its own box. Every step is
// stable, so the order does not depend on the jobs.
#include "base/sort.h"
#include "particles/tree.h"

enum { AXIS_BITS = 9, CODE_BITS = 3 * AXIS_BITS };

// The counting sort aims at runs of about 2^RUN_BITS particles, while its counters fit the first-level cache.
enum { RUN_BITS = 6, MOST_BUCKET_BITS = 12 };

// The height of a cut is the bit that made it, plus this for the first codes.
enum { FIRST_CODES = 32 };

// A grid of nearly cubic cells that fits a box exactly.
typedef struct grid {
    double min[3], scale[3];
} grid;

typedef struct sorting {
    const vcni_particle_step *step;
    const vcni_particle_set *set;
    vcni_particle_tree *tree;
    vcni_leaf_shares *shares;
    uint32_t *codes, *spare_codes, *spare_ids; // In the columns, which are filled later.
    grid grid;
    unsigned bucket_shift;
    size_t bucket_count;
    size_t first_runs[VCNI_MAX_JOBS + 1];
} sorting;

static grid grid_over(const double min[3], const double max[3]) {
    double longest = vcni_greater(max[0] - min[0], vcni_greater(max[1] - min[1], max[2] - min[2]));
    grid result;
    for (int c = 0; c < 3; c++) {
        double extent = max[c] - min[c];
        double cells = 1 << AXIS_BITS;
        while (cells > 1 && extent * (1 << AXIS_BITS) < 0.7 * longest * cells)
            cells /= 2;
        result.min[c] = min[c];
        result.scale[c] = extent > VCNI_LEAST_DISTANCE ? cells * (1 - 0x1p-20) / extent : 0;
    }
    return result;
}

// Each number below 2^9, with two zeros after each bit.
#define SPREAD_1(x) (x), (x) + 1
#define SPREAD_3(x) SPREAD_1(x), SPREAD_1((x) + 8), SPREAD_1((x) + 64), SPREAD_1((x) + 72)
#define SPREAD_5(x) SPREAD_3(x), SPREAD_3((x) + 0x200), SPREAD_3((x) + 0x1000), SPREAD_3((x) + 0x1200)
#define SPREAD_7(x) SPREAD_5(x), SPREAD_5((x) + 0x8000), SPREAD_5((x) + 0x40000), SPREAD_5((x) + 0x48000)
static const uint32_t spread_bits[1 << AXIS_BITS] = {SPREAD_7(0), SPREAD_7(0x200000), SPREAD_7(0x1000000),
                                                     SPREAD_7(0x1200000)};

VCNI_ALWAYS_INLINE uint32_t morton_code(const grid *cells, const double position[3]) {
    uint32_t code = 0;
    for (int c = 0; c < 3; c++)
        code |= spread_bits[(int32_t)((position[c] - cells->min[c]) * cells->scale[c])] << c;
    return code;
}

static void code_job(void *argument, size_t job) {
    const sorting *work = argument;
    const vcni_particle_set set = *work->set;
    uint32_t *counts = work->tree->buckets.items + job * work->bucket_count;
    unsigned shift = work->bucket_shift;
    memset(counts, 0, work->bucket_count * sizeof *counts);
    size_t end = vcni_job_start(set.count, job + 1, work->shares->job_count);
    for (size_t i = vcni_job_start(set.count, job, work->shares->job_count); i < end; i++) {
        double position[3];
        vcni_wrapped_position(work->step, &set, i, position);
        uint32_t code = morton_code(&work->grid, position);
        work->spare_codes[i] = code;
        counts[code >> shift]++;
    }
}

static void scatter_job(void *argument, size_t job) {
    const sorting *work = argument;
    uint32_t *starts = work->tree->buckets.items + job * work->bucket_count;
    unsigned shift = work->bucket_shift;
    size_t end = vcni_job_start(work->set->count, job + 1, work->shares->job_count);
    for (size_t i = vcni_job_start(work->set->count, job, work->shares->job_count); i < end; i++) {
        uint32_t code = work->spare_codes[i];
        uint32_t place = starts[code >> shift]++;
        work->codes[place] = code;
        work->tree->ids.items[place] = (uint32_t)i;
    }
}

// Makes runs of the 2^bits buckets from `first` on. Nearly empty ones are joined, so that leaves can span
// them.
static void add_runs(const sorting *work, size_t first, unsigned bits, unsigned height) {
    const uint32_t *starts = work->tree->buckets.items;
    size_t end = first + ((size_t)1 << bits);
    size_t count = (end < work->bucket_count ? starts[end] : work->set->count) - starts[first];
    if (bits > 0 && count > VCNI_LEAF_PARTICLES) {
        size_t before = work->tree->runs.count;
        add_runs(work, first, bits - 1, height);
        add_runs(work, (first + end) / 2, bits - 1,
                 work->tree->runs.count > before ? FIRST_CODES + work->bucket_shift + bits : height);
    } else if (count > 0) {
        work->tree->runs.items[work->tree->runs.count++] =
            (vcni_particle_run){starts[first], (uint8_t)height};
    }
}

static uint32_t differing_bits(const uint32_t *codes, size_t count) {
    uint32_t bits = 0;
    for (size_t i = 0; i < count; i++)
        bits |= codes[i] ^ codes[0];
    return bits;
}

static void code_anew(const sorting *work, size_t first, size_t count) {
    const uint32_t *ids = work->tree->ids.items;
    double min[3] = {INFINITY, INFINITY, INFINITY};
    double max[3] = {-INFINITY, -INFINITY, -INFINITY};
    double position[3];
    for (size_t i = first; i < first + count; i++) {
        vcni_wrapped_position(work->step, work->set, ids[i], position);
        for (int c = 0; c < 3; c++) {
            min[c] = vcni_lesser(min[c], position[c]);
            max[c] = vcni_greater(max[c], position[c]);
        }
    }
    grid cells = grid_over(min, max);
    for (size_t i = first; i < first + count; i++) {
        vcni_wrapped_position(work->step, work->set, ids[i], position);
        work->codes[i] = morton_code(&cells, position);
    }
}

// Moves the particles whose code lacks `bit` to the front, and returns how many they are.
static size_t partition(const sorting *work, size_t first, size_t count, unsigned bit) {
    uint32_t *codes = work->codes + first;
    uint32_t *ids = work->tree->ids.items + first;
    uint32_t *high_codes = work->spare_codes + first;
    uint32_t *high_ids = work->spare_ids + first;
    size_t high = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t code = codes[i];
        uint32_t id = ids[i];
        codes[i - high] = high_codes[high] = code;
        ids[i - high] = high_ids[high] = id;
        high += (code >> bit) & 1;
    }
    memcpy(codes + count - high, high_codes, high * sizeof *codes);
    memcpy(ids + count - high, high_ids, high * sizeof *ids);
    return count - high;
}

// Returns the number of leaves. It recurses into the smaller part only, so at most 31 deep.
static size_t cut_range(const sorting *work, size_t first, size_t count, unsigned base_height) {
    size_t leaf_count = 1;
    while (count > VCNI_LEAF_PARTICLES) {
        uint32_t differing = differing_bits(work->codes + first, count);
        if (!differing) {
            code_anew(work, first, count);
            differing = differing_bits(work->codes + first, count);
            base_height = 1;
        }
        unsigned width = vcni_bit_width(differing);
        size_t low = differing ? partition(work, first, count, width - 1) : count / 2;
        work->tree->cuts.items[first + low] = (uint8_t)(base_height + width);
        if (low < count - low) {
            leaf_count += cut_range(work, first, low, base_height);
            first += low;
            count -= low;
        } else {
            leaf_count += cut_range(work, first + low, count - low, base_height);
            count = low;
        }
    }
    return leaf_count;
}

static void cut_job(void *argument, size_t job) {
    const sorting *work = argument;
    const vcni_particle_run *runs = work->tree->runs.items;
    size_t leaf_count = 0;
    for (size_t i = work->first_runs[job]; i < work->first_runs[job + 1]; i++) {
        size_t count = runs[i + 1].first - runs[i].first;
        memset(work->tree->cuts.items + runs[i].first, 0, count);
        work->tree->cuts.items[runs[i].first] = runs[i].height;
        leaf_count += cut_range(work, runs[i].first, count, FIRST_CODES);
    }
    work->shares->first_leaves[job + 1] = leaf_count;
}

// Gives each job whole runs, with about as many particles as the others.
static void share_runs(sorting *work) {
    vcni_particle_run *runs = work->tree->runs.items;
    runs[work->tree->runs.count] = (vcni_particle_run){(uint32_t)work->set->count, 0};
    size_t run = 0;
    for (size_t job = 0; job <= work->shares->job_count; job++) {
        size_t first = vcni_job_start(work->set->count, job, work->shares->job_count);
        while (runs[run].first < first)
            run++;
        work->first_runs[job] = run;
        work->shares->first_places[job] = runs[run].first;
    }
}

bool vcni_sort_into_leaves(vcni_particle_tree *tree, const vcni_particle_step *step, size_t side,
                           vcni_particle_settings *settings, vcni_leaf_shares *shares) {
    const vcni_spread *spread = &step->spreads[side];
    sorting work = {.step = step,
                    .set = &step->sets[side],
                    .tree = tree,
                    .shares = shares,
                    .codes = (void *)tree->columns[0],
                    .spare_codes = (void *)tree->columns[1],
                    .spare_ids = (void *)tree->columns[2],
                    .grid = grid_over(spread->min, spread->max)};
    unsigned bits = (unsigned)vcni_min_size(vcni_bit_width(work.set->count >> RUN_BITS), MOST_BUCKET_BITS);
    work.bucket_count = (size_t)1 << bits;
    work.bucket_shift = CODE_BITS - bits;
    shares->job_count = vcni_job_count(&settings->tasks, work.set->count, VCNI_PARTICLE_GRAIN);
    tree->runs.count = 0;
    if (!VCNI_RESERVE_TIGHTLY(&settings->memory, &tree->buckets, work.bucket_count * shares->job_count) ||
        !VCNI_RESERVE_TIGHTLY(&settings->memory, &tree->runs, work.bucket_count + 1))
        return false;

    vcni_run_jobs(&settings->tasks, code_job, &work, shares->job_count);
    vcni_counts_to_starts(tree->buckets.items, work.bucket_count, shares->job_count);
    add_runs(&work, 0, bits, UINT8_MAX);
    share_runs(&work);
    vcni_run_jobs(&settings->tasks, scatter_job, &work, shares->job_count);
    vcni_run_jobs(&settings->tasks, cut_job, &work, shares->job_count);
    shares->first_leaves[0] = 0;
    for (size_t job = 0; job < shares->job_count; job++)
        shares->first_leaves[job + 1] += shares->first_leaves[job];
    return true;
}
