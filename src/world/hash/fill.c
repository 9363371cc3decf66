// Files the bodies under the cells of the grid, by a counting sort.
#include "world/hash/hash.h"

#include "base/sort.h"
#include "world/kernels.h"

enum { BODIES_PER_JOB = 4096 };

// Filing fetches the cache line that a bin will need next.
enum { ENTRIES_AHEAD = 2, BOXES_AHEAD = 64, SPARE_ENTRIES = 128 };

// With more entries of wide bodies than this, cells are so narrow that building a tree is faster.
enum { WIDE_ENTRIES_PER_BODY = 2, SPARE_WIDE_ENTRIES = 1024 };

enum { KEY_MASK = (1 << (32 - VCNI_BIN_BITS)) - 1 };

// The cells of a sparse grid are kept while no more than one in so many is empty.
enum { CELLS_PER_EMPTY_CELL = 5 };

typedef struct fill_jobs {
    vcni_hash *hash;
    vcni_settings *settings;
    size_t job_count, row_count; // Of the cursors. In a sparse grid, one thread counts.
    bool is_out_of_memory;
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
static size_t visit_wide_body(fill_jobs *filling, size_t row, uint32_t index, vcni_entry *entries) {
    const vcni_grid *grid = &filling->hash->grid;
    int32_t first[2];
    int32_t last[2];
    for (int i = 0; i < 2; i++) {
        first[i] = vcni_grid_cell(grid, i, filling->hash->set.boxes[index].min[grid->axes[i]]);
        last[i] = vcni_grid_cell(grid, i, filling->hash->set.boxes[index].max[grid->axes[i]]);
    }
    for (int32_t v = first[1]; v <= last[1]; v++) {
        for (int32_t u = first[0]; u <= last[0]; u++) {
            uint32_t earlier = (u > first[0] ? VCNI_EARLIER_U : 0) | (v > first[1] ? VCNI_EARLIER_V : 0);
            size_t cell = find_or_add_cell(filling, (uint32_t)u + (uint32_t)v * grid->row_stride);
            size_t bin = cell * VCNI_BINS + (earlier ? VCNI_BIN_GUESTS : VCNI_BIN_INSIDE);
            uint32_t at = filling->hash->cursors.items[row + bin]++;
            if (entries)
                entries[at] = (vcni_entry){filling->hash->set.boxes[index], index, earlier};
        }
    }
    return (size_t)(last[0] - first[0] + 1) * (size_t)(last[1] - first[1] + 1);
}

// Replaces the keys in the codes with the numbers of their cells. Returns the bodies whose cells are new.
static uint64_t look_up_cells(const vcni_hash *hash, size_t word, uint64_t indices) {
    uint32_t *codes = hash->codes.items;
    // Most cells are in the first entry tried. Taking those without a branch lets the lookups overlap.
    vcni_map map = hash->cell_of_key;
    uint64_t others = 0;
    while (indices) {
        uint32_t index = vcni_bit_take(&indices, word);
        uint32_t code = codes[index];
        vcni_map_entry entry = map.entries.items[vcni_map_home(&map, code / VCNI_BINS)];
        uint32_t differs = entry.key != code / VCNI_BINS;
        codes[index] = code ^ ((code ^ entry.value * VCNI_BINS) & ~(VCNI_BINS - 1U) & (differs - 1));
        others |= (uint64_t)differs << index % 64;
    }
    uint64_t unplaced = 0;
    while (others) {
        uint32_t index = vcni_bit_take(&others, word);
        uint32_t cell = vcni_map_get(&map, codes[index] / VCNI_BINS);
        if (cell == VCNI_NONE)
            unplaced |= (uint64_t)1 << index % 64;
        else
            codes[index] = cell * VCNI_BINS + codes[index] % VCNI_BINS;
    }
    return unplaced;
}

VCNI_ALWAYS_INLINE void pass_over_body(uint32_t *cursor, const vcn_box *boxes, uint32_t index, bool is_filing,
                                       vcni_entry *entries) {
    uint32_t at = (*cursor)++;
    if (is_filing) {
        entries[at].box = boxes[index];
        entries[at].index = index;
        entries[at].earlier = 0;
        vcni_prefetch_for_later(entries + at + ENTRIES_AHEAD);
    }
}

// The loop of both passes of the sort: counting, then filing. Returns the entries of wide bodies.
VCNI_ALWAYS_INLINE size_t pass_over_word(fill_jobs *filling, size_t row, size_t word, uint64_t indices,
                                         bool is_filing) {
    const vcni_hash *hash = filling->hash;
    vcni_entry *entries = is_filing ? hash->entries.items : NULL;
    size_t wide_entries = 0;
    for (uint64_t wide = indices & hash->wide.items[word]; wide;)
        wide_entries += visit_wide_body(filling, row, vcni_bit_take(&wide, word), entries);
    indices &= ~hash->wide.items[word];

    const vcn_box *boxes = hash->set.boxes;
    const uint32_t *codes = hash->codes.items;
    uint32_t *cursors = hash->cursors.items + row;
    if (indices == UINT64_MAX) {
        for (size_t first = word * 64; first < word * 64 + 64; first += 8) {
            for (size_t line = 0; is_filing && line < 3; line++)
                vcni_prefetch((const char *)(boxes + first + BOXES_AHEAD) + 64 * line);
            for (size_t i = 0; i < 8; i++)
                pass_over_body(&cursors[codes[first + i]], boxes, (uint32_t)(first + i), is_filing, entries);
        }
        return wide_entries;
    }
    while (indices) {
        uint32_t index = vcni_bit_take(&indices, word);
        pass_over_body(&cursors[codes[index]], boxes, index, is_filing, entries);
    }
    return wide_entries;
}

static uint64_t filed_in_word(const vcni_hash *hash, size_t word) {
    return hash->set.members[word] & ~hash->large.items[word];
}

// Gives the bodies their codes. In a dense grid it also counts them.
static void code_job(void *argument, size_t job) {
    fill_jobs *filling = argument;
    vcni_hash *hash = filling->hash;
    const vcni_box_set *set = &hash->set;
    size_t row = job * hash->cells.count * VCNI_BINS;
    if (job < filling->row_count)
        memset(hash->cursors.items + row, 0, hash->cells.count * VCNI_BINS * sizeof(uint32_t));
    size_t large_count = 0;
    size_t wide_entries = 0;
    size_t end = vcni_job_start(set->word_count, job + 1, filling->job_count);
    for (size_t word = vcni_job_start(set->word_count, job, filling->job_count); word < end; word++) {
        uint64_t members = set->members[word];
        hash->large.items[word] = hash->wide.items[word] = hash->unplaced.items[word] = 0;
        if (!members)
            continue;
        uint64_t large = members & filling->settings->kernels->code_boxes(&hash->grid, set->boxes + word * 64,
                                                                          hash->codes.items + word * 64,
                                                                          &hash->wide.items[word]);
        hash->large.items[word] = large;
        large_count += large ? vcni_count_bits(large) : 0;
        if (hash->grid.is_sparse)
            hash->unplaced.items[word] =
                look_up_cells(hash, word, members & ~large & ~hash->wide.items[word]);
        else
            wide_entries += pass_over_word(filling, row, word, members & ~large, false);
        if (wide_entries > filling->most_wide_entries)
            break;
    }
    filling->wide_entry_counts[job] = wide_entries;
    filling->large_counts[job] = large_count;
}

static void count_sparse(fill_jobs *filling) {
    vcni_hash *hash = filling->hash;
    size_t *wide_entries = &filling->wide_entry_counts[0];
    for (size_t word = 0; word < hash->set.word_count && *wide_entries <= filling->most_wide_entries;
         word++) {
        for (uint64_t unplaced = hash->unplaced.items[word]; unplaced;) {
            uint32_t *code = &hash->codes.items[vcni_bit_take(&unplaced, word)];
            *code = find_or_add_cell(filling, *code / VCNI_BINS) * VCNI_BINS + *code % VCNI_BINS;
        }
        *wide_entries += pass_over_word(filling, 0, word, filed_in_word(hash, word), false);
    }
}

static void file_job(void *argument, size_t job) {
    fill_jobs *filling = argument;
    const vcni_box_set *set = &filling->hash->set;
    size_t row = job * filling->hash->cells.count * VCNI_BINS;
    size_t end = vcni_job_start(set->word_count, job + 1, filling->job_count);
    for (size_t word = vcni_job_start(set->word_count, job, filling->job_count); word < end; word++)
        pass_over_word(filling, row, word, filed_in_word(filling->hash, word), true);
}

// Jobs that share one row of cursors cannot advance them. This does, and leaves each body's place as its
// code.
static void assign_places(fill_jobs *filling) {
    vcni_hash *hash = filling->hash;
    uint32_t *codes = hash->codes.items;
    uint32_t *cursors = hash->cursors.items;
    for (size_t word = 0; word < hash->set.word_count; word++) {
        pass_over_word(filling, 0, word, filed_in_word(hash, word) & hash->wide.items[word], true);
        for (uint64_t indices = filed_in_word(hash, word) & ~hash->wide.items[word]; indices;) {
            uint32_t index = vcni_bit_take(&indices, word);
            codes[index] = cursors[codes[index]]++;
        }
    }
}

static void file_at_places_job(void *argument, size_t job) {
    const fill_jobs *filling = argument;
    const vcni_hash *hash = filling->hash;
    size_t end = vcni_job_start(hash->set.word_count, job + 1, filling->job_count);
    for (size_t word = vcni_job_start(hash->set.word_count, job, filling->job_count); word < end; word++) {
        for (uint64_t indices = filed_in_word(hash, word) & ~hash->wide.items[word]; indices;) {
            uint32_t index = vcni_bit_take(&indices, word);
            hash->entries.items[hash->codes.items[index]] = (vcni_entry){hash->set.boxes[index], index, 0};
        }
    }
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

// Keeping the grid keeps its table of cells, so that most bodies only read it.
static void prepare_sparse(fill_jobs *filling, const vcni_grid *planned, size_t body_count) {
    vcni_hash *hash = filling->hash;
    filling->job_count = vcni_job_count(&filling->settings->tasks, body_count, BODIES_PER_JOB);
    filling->row_count = 1;
    if (hash->cells.count && vcni_grid_is_as_good(&hash->grid, planned) &&
        hash->empty_cell_count * CELLS_PER_EMPTY_CELL < hash->cells.count) {
        for (size_t cell = 0; cell < hash->cells.count; cell++)
            memset(hash->cells.items[cell].neighbours, 0xff, sizeof hash->cells.items[cell].neighbours);
        return;
    }
    hash->grid = *planned;
    hash->cells.count = hash->cursors.count = 0;
    vcni_map_clear(&hash->cell_of_key);
    find_or_add_cell(filling, 0);
}

static bool prepare(fill_jobs *filling, const vcni_scale *scale) {
    vcni_hash *hash = filling->hash;
    vcni_memory *memory = &filling->settings->memory;
    size_t cell_count = 0;
    vcni_grid planned = vcni_plan_grid(scale, filling->settings->cell_size, &cell_count);
    if (planned.is_sparse) {
        prepare_sparse(filling, &planned, scale->body_count);
    } else {
        hash->grid = planned;
        hash->cells.count = hash->cursors.count = 0;
        // Each job counts in a row of its own, so it must have more bodies than the row has bins.
        size_t grain = vcni_max_size(BODIES_PER_JOB, cell_count * VCNI_BINS);
        filling->row_count = filling->job_count =
            vcni_job_count(&filling->settings->tasks, scale->body_count, grain);
        filling->is_out_of_memory =
            !VCNI_RESIZE(memory, &hash->cells, cell_count) ||
            !VCNI_RESERVE(memory, &hash->cursors, filling->job_count * cell_count * VCNI_BINS);
    }
    // A fill that does not get as far as counting the empty cells leaves none to keep.
    hash->empty_cell_count = UINT32_MAX / CELLS_PER_EMPTY_CELL;
    return !filling->is_out_of_memory &&
           VCNI_RESERVE_TIGHTLY(memory, &hash->codes, hash->set.word_count * 64) &&
           VCNI_RESERVE(memory, &hash->wide, hash->set.word_count) &&
           VCNI_RESERVE(memory, &hash->unplaced, hash->set.word_count) &&
           VCNI_RESERVE(memory, &hash->large, hash->set.word_count);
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

// Only the number of guests wavers from frame to frame.
static bool reserve_entries(vcni_hash *hash, vcni_memory *memory, size_t count) {
    size_t guests = count - vcni_min_size(count, hash->set.count);
    return count + ENTRIES_AHEAD <= hash->entries.capacity ||
           VCNI_RESERVE_TIGHTLY(memory, &hash->entries, count + guests / 4 + SPARE_ENTRIES);
}

bool vcni_hash_fill(vcni_hash *hash, vcni_settings *settings, const vcni_box_set *set,
                    const vcni_scale *scale, bool *gave_up) {
    hash->set = *set;
    fill_jobs filling = {.hash = hash, .settings = settings};
    filling.most_wide_entries = settings->method == VCN_METHOD_HASH
                                    ? SIZE_MAX
                                    : scale->body_count * WIDE_ENTRIES_PER_BODY + SPARE_WIDE_ENTRIES;
    if (!prepare(&filling, scale))
        return false;
    vcni_run_jobs(&settings->tasks, code_job, &filling, filling.job_count);
    if (hash->grid.is_sparse)
        count_sparse(&filling);
    *gave_up = sum_over_jobs(&filling, filling.wide_entry_counts) > filling.most_wide_entries;
    if (*gave_up)
        return !filling.is_out_of_memory;
    if (hash->grid.is_sparse)
        link_sparse_cells(&filling);
    else
        link_dense_cells(hash);

    size_t bin_count = hash->cells.count * VCNI_BINS;
    size_t entry_count = sum(hash->cursors.items, bin_count * filling.row_count);
    if (filling.is_out_of_memory || entry_count >= UINT32_MAX ||
        !reserve_entries(hash, &settings->memory, entry_count))
        return false;
    vcni_counts_to_starts(hash->cursors.items, bin_count, filling.row_count);
    bool shares_row = filling.job_count > filling.row_count;
    if (shares_row)
        assign_places(&filling);
    vcni_run_jobs(&settings->tasks, shares_row ? file_at_places_job : file_job, &filling, filling.job_count);
    hash->bin_ends = hash->cursors.items + (filling.row_count - 1) * bin_count;
    hash->large_count = sum_over_jobs(&filling, filling.large_counts);
    return true;
}

void vcni_hash_free(vcni_hash *hash, vcni_memory *memory) {
    VCNI_FREE(memory, &hash->codes);
    VCNI_FREE(memory, &hash->wide);
    VCNI_FREE(memory, &hash->unplaced);
    VCNI_FREE(memory, &hash->large);
    VCNI_FREE(memory, &hash->cursors);
    VCNI_FREE(memory, &hash->entries);
    VCNI_FREE(memory, &hash->cells);
    VCNI_FREE(memory, &hash->cell_of_key.entries);
    hash->cell_of_key.count = 0;
    VCNI_FREE(memory, &hash->top_boxes);
    VCNI_FREE(memory, &hash->top_nodes);
    VCNI_FREE(memory, &hash->loose);
    for (size_t i = 0; i < VCNI_MAX_JOBS; i++)
        VCNI_FREE(memory, &hash->scratch[i]);
}
