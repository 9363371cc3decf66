// Lays a grid over the scene and files the bodies under its cells, by a counting sort.
#include "world/hash/hash.h"

#include "base/sort.h"
#include "world/kernels.h"

enum { BODIES_PER_JOB = 4096 };

// Filing fetches the cache line that a bin will need next.
enum { ENTRIES_AHEAD = 16 };

// The cells over the bulk of the scene are numbered directly while there are this many bodies to each.
enum { MIN_BODIES_PER_CELL = 16, SPARE_CELLS = 64 };

// With more entries of wide bodies than this, cells are so narrow that building a tree is faster.
enum { WIDE_ENTRIES_PER_BODY = 2, SPARE_WIDE_ENTRIES = 1024 };

// 2^29 over the golden ratio: two cells with the same key lie at least 15,000 cells apart. They would only be
// swept together, which is harmless.
enum { SPARSE_ROW_STRIDE = 331804471, KEY_MASK = (1 << (32 - VCNI_BIN_BITS)) - 1 };
static const float FARTHEST_CELL = 0x1p23F;

static vcni_grid plan_grid(const vcni_scale *scale, float chosen_cell_size, size_t *cell_count) {
    int sweep_axis = vcni_box_longest_axis(&scale->bulk);
    float cell_size = chosen_cell_size > 0 ? vcni_max(chosen_cell_size, FLT_MIN) : scale->cell_size;
    vcni_grid grid = {.axes = {(sweep_axis + 1) % 3, (sweep_axis + 2) % 3, sweep_axis},
                      .cell_size = cell_size,
                      .cells_per_unit = 1 / cell_size,
                      .large_size = vcni_min(cell_size * VCNI_LARGE_CELLS, FLT_MAX)};
    double extents[3];
    for (int axis = 0; axis < 3; axis++)
        extents[axis] = (double)scale->bulk.max[axis] - scale->bulk.min[axis];
    // Rows run along the thinner axis, so that the row before is still in the cache.
    if (extents[grid.axes[0]] > extents[grid.axes[1]]) {
        grid.axes[0] = (sweep_axis + 2) % 3;
        grid.axes[1] = (sweep_axis + 1) % 3;
    }
    double counts[2];
    for (int i = 0; i < 2; i++)
        counts[i] = floor(extents[grid.axes[i]] / cell_size) + 1;
    size_t most_cells = scale->body_count / MIN_BODIES_PER_CELL + SPARE_CELLS;
    grid.is_sparse = counts[0] * counts[1] > (double)most_cells;
    // Where the distance from the origin overflows, it must give the next cell, or a body there spans
    // millions.
    float farthest = vcni_min(floorf(FLT_MAX * grid.cells_per_unit), FARTHEST_CELL);
    for (int i = 0; i < 2; i++) {
        int axis = grid.axes[i];
        float start =
            (float)(vcni_box_center(&scale->bulk, axis) - (counts[i] * cell_size + scale->typical_size) / 2);
        grid.origin[i] = grid.is_sparse ? scale->middle[axis] : vcni_max(start, -FLT_MAX);
        bool is_open = grid.is_sparse && counts[i] > 1;
        grid.first[i] = is_open ? -farthest : 0;
        grid.last[i] = is_open ? farthest : vcni_min((float)(counts[i] - 1), farthest);
    }
    grid.row_stride = grid.is_sparse ? SPARSE_ROW_STRIDE : (uint32_t)counts[0];
    *cell_count = grid.is_sparse ? 0 : (size_t)(counts[0] * counts[1]);
    return grid;
}

typedef struct fill_jobs {
    vcni_hash *hash;
    vcni_settings *settings;
    vcni_bodies *bodies;
    const vcn_box *boxes;
    size_t job_count;
    bool is_out_of_memory; // Only a sparse grid allocates, and it has one job.
    size_t large_counts[VCNI_MAX_JOBS], wide_entry_counts[VCNI_MAX_JOBS];
    size_t most_wide_entries;
} fill_jobs;

// In a sparse grid, makes the cell if it is new. If memory runs out it gives a cell that exists.
static uint32_t find_or_add_cell(fill_jobs *filling, uint32_t key) {
    vcni_hash *hash = filling->hash;
    if (!hash->grid.is_sparse)
        return key;
    key &= KEY_MASK;
    uint32_t cell = vcni_map_get(&hash->cell_of_key, key);
    if (cell != VCNI_NONE)
        return cell;
    vcni_memory *memory = &filling->settings->memory;
    cell = (uint32_t)hash->cells.count;
    if (!VCNI_RESERVE(memory, &hash->cells, hash->cells.count + 1) ||
        !VCNI_RESIZE(memory, &hash->cursors, (hash->cells.count + 1) * VCNI_BINS) ||
        !vcni_map_put(&hash->cell_of_key, memory, key, cell)) {
        filling->is_out_of_memory = true;
        return 0;
    }
    hash->cells.items[hash->cells.count++] =
        (vcni_cell){.key = key, .neighbours = {VCNI_NONE, VCNI_NONE, VCNI_NONE}};
    memset(hash->cursors.items + (size_t)cell * VCNI_BINS, 0, VCNI_BINS * sizeof(uint32_t));
    return cell;
}

// Counts a wide body in each of its cells, or with `entries` files it there. Returns how many those are.
static size_t visit_wide_body(fill_jobs *filling, size_t row, uint32_t slot, uint32_t *entries) {
    const vcni_grid *grid = &filling->hash->grid;
    int32_t first[2];
    int32_t last[2];
    for (int i = 0; i < 2; i++) {
        first[i] = vcni_grid_cell(grid, i, filling->boxes[slot].min[grid->axes[i]]);
        last[i] = vcni_grid_cell(grid, i, filling->boxes[slot].max[grid->axes[i]]);
    }
    for (int32_t v = first[1]; v <= last[1]; v++) {
        for (int32_t u = first[0]; u <= last[0]; u++) {
            uint32_t earlier =
                (u > first[0] ? VCNI_ENTRY_EARLIER_U : 0) | (v > first[1] ? VCNI_ENTRY_EARLIER_V : 0);
            size_t cell = find_or_add_cell(filling, (uint32_t)u + (uint32_t)v * grid->row_stride);
            size_t bin = cell * VCNI_BINS + (earlier ? VCNI_BIN_GUESTS : VCNI_BIN_INSIDE);
            uint32_t at = filling->hash->cursors.items[row + bin]++;
            if (entries)
                entries[at] = slot | earlier;
        }
    }
    return (size_t)(last[0] - first[0] + 1) * (size_t)(last[1] - first[1] + 1);
}

// Replaces the keys in the codes with the numbers of their cells.
static void look_up_cells(fill_jobs *filling, size_t word, uint64_t slots) {
    uint32_t *codes = filling->hash->codes.items;
    // Most cells are in the first entry tried. Taking those without a branch lets the lookups overlap.
    vcni_map map = filling->hash->cell_of_key;
    uint64_t others = 0;
    while (slots) {
        uint32_t slot = vcni_bit_take(&slots, word);
        uint32_t code = codes[slot];
        vcni_map_entry entry = map.entries.items[vcni_map_home(&map, code / VCNI_BINS)];
        uint32_t differs = entry.key != code / VCNI_BINS;
        codes[slot] = code ^ ((code ^ entry.value * VCNI_BINS) & ~(VCNI_BINS - 1U) & (differs - 1));
        others |= (uint64_t)differs << slot % 64;
    }
    while (others) {
        uint32_t *code = &codes[vcni_bit_take(&others, word)];
        *code = find_or_add_cell(filling, *code / VCNI_BINS) * VCNI_BINS + *code % VCNI_BINS;
    }
}

VCNI_ALWAYS_INLINE void pass_over_body(uint32_t *cursor, uint32_t slot, bool is_filing, uint32_t *entries) {
    uint32_t at = (*cursor)++;
    if (is_filing) {
        entries[at] = slot;
        vcni_prefetch(entries + at + ENTRIES_AHEAD);
    }
}

// The loop of both passes of the sort: counting, then filing. Returns the entries of wide bodies.
VCNI_ALWAYS_INLINE size_t pass_over_word(fill_jobs *filling, size_t row, size_t word, uint64_t slots,
                                         bool is_filing) {
    const vcni_hash *hash = filling->hash;
    uint32_t *entries = is_filing ? hash->entries.items : NULL;
    size_t wide_entries = 0;
    for (uint64_t wide = slots & hash->wide.items[word]; wide;)
        wide_entries += visit_wide_body(filling, row, vcni_bit_take(&wide, word), entries);
    slots &= ~hash->wide.items[word];

    const uint32_t *codes = hash->codes.items;
    uint32_t *cursors = hash->cursors.items + row;
    if (slots == UINT64_MAX) {
        for (size_t first = word * 64; first < word * 64 + 64; first += 8)
            for (size_t i = 0; i < 8; i++)
                pass_over_body(&cursors[codes[first + i]], (uint32_t)(first + i), is_filing, entries);
        return wide_entries;
    }
    while (slots) {
        uint32_t slot = vcni_bit_take(&slots, word);
        pass_over_body(&cursors[codes[slot]], slot, is_filing, entries);
    }
    return wide_entries;
}

static void count_job(void *argument, size_t job) {
    fill_jobs *filling = argument;
    vcni_hash *hash = filling->hash;
    vcni_bodies *bodies = filling->bodies;
    size_t row = job * hash->cells.count * VCNI_BINS;
    memset(hash->cursors.items + row, 0, hash->cells.count * VCNI_BINS * sizeof(uint32_t));
    size_t large_count = 0;
    size_t wide_entries = 0;
    size_t end = vcni_job_start(bodies->word_count, job + 1, filling->job_count);
    for (size_t word = vcni_job_start(bodies->word_count, job, filling->job_count); word < end; word++) {
        uint64_t members = vcni_members_in_word(bodies, word, false);
        if (!members)
            continue;
        uint64_t large = members & filling->settings->kernels->code_boxes(
                                       &hash->grid, filling->boxes + word * 64, hash->codes.items + word * 64,
                                       &hash->wide.items[word]);
        bodies->flags[VCNI_IN_LARGE_TREE][word] =
            (bodies->flags[VCNI_IN_LARGE_TREE][word] & ~members) | large;
        large_count += large ? vcni_count_bits(large) : 0;
        if (hash->grid.is_sparse)
            look_up_cells(filling, word, members & ~large & ~hash->wide.items[word]);
        wide_entries += pass_over_word(filling, row, word, members & ~large, false);
        if (wide_entries > filling->most_wide_entries)
            break;
    }
    filling->wide_entry_counts[job] = wide_entries;
    filling->large_counts[job] = large_count;
}

static void file_job(void *argument, size_t job) {
    fill_jobs *filling = argument;
    const vcni_bodies *bodies = filling->bodies;
    size_t row = job * filling->hash->cells.count * VCNI_BINS;
    size_t end = vcni_job_start(bodies->word_count, job + 1, filling->job_count);
    for (size_t word = vcni_job_start(bodies->word_count, job, filling->job_count); word < end; word++)
        pass_over_word(filling, row, word,
                       vcni_members_in_word(bodies, word, false) & ~bodies->flags[VCNI_IN_LARGE_TREE][word],
                       true);
}

// Two bodies can meet in a cell that is the first of neither, so the cells that bodies cross into must exist.
static void link_sparse_cells(fill_jobs *filling) {
    vcni_hash *hash = filling->hash;
    const uint32_t steps[3] = {1, hash->grid.row_stride, hash->grid.row_stride + 1};
    for (uint32_t cell = 0, count = (uint32_t)hash->cells.count; cell < count; cell++) {
        const uint32_t *bins = hash->cursors.items + (size_t)cell * VCNI_BINS;
        uint32_t both = bins[VCNI_BIN_CROSSES_BOTH];
        const uint32_t crossers[3] = {bins[VCNI_BIN_CROSSES_U] + both, bins[VCNI_BIN_CROSSES_V] + both, both};
        for (int i = 0; i < 3; i++) {
            if (!crossers[i])
                continue;
            uint32_t next = find_or_add_cell(filling, hash->cells.items[cell].key + steps[i]);
            hash->cells.items[next].neighbours[i] = cell;
        }
    }
}

// The cell before the first of a row is the last of the row before, out of which nothing crosses.
static void link_dense_cells(vcni_hash *hash) {
    const uint32_t steps[3] = {1, hash->grid.row_stride, hash->grid.row_stride + 1};
    for (uint32_t cell = 0; cell < hash->cells.count; cell++)
        for (int i = 0; i < 3; i++)
            hash->cells.items[cell].neighbours[i] = cell >= steps[i] ? cell - steps[i] : VCNI_NONE;
}

static bool prepare(fill_jobs *filling, const vcni_scale *scale) {
    vcni_hash *hash = filling->hash;
    vcni_memory *memory = &filling->settings->memory;
    size_t cell_count = 0;
    hash->grid = plan_grid(scale, filling->settings->cell_size, &cell_count);
    hash->cells.count = hash->cursors.count = 0;
    filling->job_count = 1;
    if (hash->grid.is_sparse) {
        vcni_map_clear(&hash->cell_of_key);
        find_or_add_cell(filling, 0);
    } else {
        // Each job counts in a row of its own, so it must have more bodies than the row has bins.
        size_t grain = vcni_max_size(BODIES_PER_JOB, cell_count * VCNI_BINS);
        filling->job_count = vcni_job_count(&filling->settings->tasks, scale->body_count, grain);
        filling->is_out_of_memory =
            !VCNI_RESIZE(memory, &hash->cells, cell_count) ||
            !VCNI_RESERVE(memory, &hash->cursors, filling->job_count * cell_count * VCNI_BINS);
    }
    return !filling->is_out_of_memory &&
           VCNI_RESERVE(memory, &hash->codes, vcni_slot_count(filling->bodies)) &&
           VCNI_RESERVE(memory, &hash->wide, filling->bodies->word_count);
}

static size_t sum(const uint32_t *counts, size_t count) {
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += counts[i];
    return total;
}

static size_t sum_over_jobs(const fill_jobs *filling, const size_t *counts) {
    size_t total = 0;
    for (size_t job = 0; job < filling->job_count; job++)
        total += counts[job];
    return total;
}

bool vcni_hash_fill(vcni_hash *hash, vcni_settings *settings, vcni_bodies *bodies, const vcn_box *boxes,
                    const vcni_scale *scale, bool *gave_up) {
    fill_jobs filling = {.hash = hash, .settings = settings, .bodies = bodies, .boxes = boxes};
    filling.most_wide_entries = settings->method == VCN_METHOD_HASH
                                    ? SIZE_MAX
                                    : scale->body_count * WIDE_ENTRIES_PER_BODY + SPARE_WIDE_ENTRIES;
    if (!prepare(&filling, scale))
        return false;
    vcni_run_jobs(&settings->tasks, count_job, &filling, filling.job_count);
    *gave_up = sum_over_jobs(&filling, filling.wide_entry_counts) > filling.most_wide_entries;
    if (*gave_up)
        return !filling.is_out_of_memory;
    if (hash->grid.is_sparse)
        link_sparse_cells(&filling);
    else
        link_dense_cells(hash);

    size_t bin_count = hash->cells.count * VCNI_BINS;
    size_t entry_count = sum(hash->cursors.items, bin_count * filling.job_count);
    if (filling.is_out_of_memory || entry_count >= UINT32_MAX ||
        !VCNI_RESERVE(&settings->memory, &hash->entries, entry_count + ENTRIES_AHEAD))
        return false;
    vcni_counts_to_starts(hash->cursors.items, bin_count, filling.job_count);
    vcni_run_jobs(&settings->tasks, file_job, &filling, filling.job_count);
    hash->bin_ends = hash->cursors.items + (filling.job_count - 1) * bin_count;
    hash->large_count = sum_over_jobs(&filling, filling.large_counts);
    return true;
}

void vcni_hash_free(vcni_hash *hash, vcni_memory *memory) {
    VCNI_FREE(memory, &hash->codes);
    VCNI_FREE(memory, &hash->wide);
    VCNI_FREE(memory, &hash->cursors);
    VCNI_FREE(memory, &hash->entries);
    VCNI_FREE(memory, &hash->cells);
    VCNI_FREE(memory, &hash->cell_of_key.entries);
    VCNI_FREE(memory, &hash->top_boxes);
    VCNI_FREE(memory, &hash->top_nodes);
    VCNI_FREE(memory, &hash->loose);
    for (size_t i = 0; i < VCNI_MAX_JOBS; i++)
        VCNI_FREE(memory, &hash->scratch[i]);
}
