// Has the core library find the pairs within the skin among a rank's bodies and ghosts, and files those that
// the rank keeps under their keepers, by a counting sort.
#include "layout.h"

#include <math.h>

// What was found: a neighbour list's rows or a world's pairs, of local indices.
typedef struct found_pairs {
    vcn_neighbor_rows rows;
    vcn_pairs pairs;
} found_pairs;

typedef struct filing {
    const local_layout *layout;
    const double *sizes; // NULL if none is large enough to matter.
    size_t *next;        // For each row, its length or its next place.
    uint32_t *items;     // NULL while counting.
} filing;

// Of a particle and its own image.
static bool has_positive_shift(const local_layout *layout, uint32_t a, uint32_t b) {
    const int32_t *from = layout->shifts[a];
    const int32_t *to = layout->shifts[b];
    int c = to[0] != from[0] ? 0 : to[1] != from[1] ? 1 : 2;
    return to[c] > from[c];
}

// The rule of mpi.h.
static inline bool keeps(const filing *work, uint32_t a, uint32_t b) {
    uint64_t id = work->layout->ids[a];
    uint64_t other = work->layout->ids[b];
    if (id == other)
        return has_positive_shift(work->layout, a, b);
    bool by_ids = ((id ^ other) & 1) == (id < other);
    if (!work->sizes)
        return by_ids;
    return (by_ids | (SIZE_RATIO * work->sizes[a] < work->sizes[b])) &
           !(SIZE_RATIO * work->sizes[b] < work->sizes[a]);
}

// The keeper is as good as random, so it is chosen without a branch.
static inline void file_pair(const filing *work, uint32_t a, uint32_t b) {
    uint32_t keeper = b ^ ((a ^ b) & -(uint32_t)keeps(work, a, b));
    if (keeper >= work->layout->owned_count)
        return;
    size_t place = work->next[keeper]++;
    if (work->items)
        work->items[place] = a ^ b ^ keeper;
}

static void file_all(filing work, const found_pairs *found) {
    for (uint32_t a = 0; a < found->rows.row_count; a++)
        for (size_t i = found->rows.offsets[a], end = found->rows.offsets[a + 1]; i < end; i++)
            file_pair(&work, a, found->rows.neighbors[i]);
    for (size_t i = 0; i < found->pairs.count; i++)
        file_pair(&work, found->pairs.items[i].a, found->pairs.items[i].b);
}

static const double *list_sizes(rank_team *team, const vcn_mpi_domain_options *options,
                                const local_layout *layout) {
    if (options->kind == VCN_MPI_PARTICLES && !layout->has_radii)
        return NULL;
    double *sizes = vcni_mpi_allocate(team, &team->scratch, layout->count, sizeof *sizes);
    double least = INFINITY;
    double greatest = 0;
    for (size_t i = 0; i < layout->count && sizes; i++) {
        sizes[i] = options->kind == VCN_MPI_PARTICLES ? particle_size(layout->radii[i], options->cutoff)
                                                      : box_size((const vcn_box *)layout->shapes + i);
        least = lesser(least, sizes[i]);
        greatest = greater(greatest, sizes[i]);
    }
    return SIZE_RATIO * least < greatest ? sizes : NULL;
}

static void file_candidates(rank_team *team, const vcn_mpi_domain_options *options, const found_pairs *found,
                            local_layout *layout) {
    size_t row_count = layout->owned_count;
    // Row r is counted at r + 2, so that r + 1 holds its start, and after the filling its end.
    size_t *offsets = vcni_mpi_allocate_zeros(team, &layout->memory, row_count + 2, sizeof *offsets);
    const double *sizes = list_sizes(team, options, layout);
    if (!is_sound(team))
        return;
    file_all((filing){layout, sizes, offsets + 2, NULL}, found);
    for (size_t row = 0; row < row_count; row++)
        offsets[row + 2] += offsets[row + 1];
    uint32_t *items = vcni_mpi_allocate(team, &layout->memory, offsets[row_count + 1], sizeof *items);
    if (!items)
        return;
    file_all((filing){layout, sizes, offsets + 1, items}, found);
    layout->candidates = (index_rows){offsets, items};
}

vcn_world_options vcni_mpi_world_options(const rank_team *team, const vcn_mpi_domain_options *options) {
    return (vcn_world_options){.max_pairs = options->max_pairs,
                               .simd = options->simd,
                               .tasks = options->tasks,
                               .allocator = allocator_of(team)};
}

vcn_neighbor_list_options vcni_mpi_list_options(const rank_team *team,
                                                const vcn_mpi_domain_options *options) {
    return (vcn_neighbor_list_options){.is_unsorted = true,
                                       .max_pairs = options->max_pairs,
                                       .simd = options->simd,
                                       .tasks = options->tasks,
                                       .allocator = allocator_of(team)};
}

// The slop differs from one rebuild to the next, so a list's cutoff is a little longer than that asked for.
static bool fit_list(rank_team *team, const vcn_mpi_domain_options *options, double cutoff, kept_list *kept) {
    if (kept->list && cutoff <= kept->cutoff && kept->cutoff <= cutoff * (1 + 0x1p-15))
        return true;
    vcn_neighbor_list_destroy(kept->list);
    vcn_neighbor_list_options settings = vcni_mpi_list_options(team, options);
    settings.cutoff = kept->cutoff = cutoff * (1 + 0x1p-16);
    vcn_error error;
    return vcni_mpi_check(team, vcn_neighbor_list_create(&settings, &kept->list, &error), &error);
}

// The images are ghosts already, so the list is one in open space. It looks a little farther than it must,
// since the shifted positions are rounded.
static void search_particles(rank_team *team, const vcn_mpi_domain_options *options, kept_list *kept,
                             local_layout *layout) {
    vcni_mpi_find_slop(layout, options->skin);
    double *radii =
        layout->has_radii ? vcni_mpi_allocate(team, &team->scratch, layout->count, sizeof *radii) : NULL;
    for (size_t i = 0; i < layout->count && radii; i++)
        radii[i] = layout->radii[i] * (1 + ROUNDING);
    vcn_particles particles = {.count = layout->count, .positions = *layout->positions, .radii = radii};
    double cutoff = (options->cutoff + options->skin) * (1 + ROUNDING) + 4 * layout->slop;
    vcn_error error;
    if (is_sound(team) && fit_list(team, options, cutoff, kept) &&
        vcni_mpi_check(team, vcn_neighbor_list_update(kept->list, &particles, NULL, &error), &error))
        file_candidates(team, options, &(found_pairs){.rows = vcn_neighbor_list_rows(kept->list)}, layout);
}

static void search_boxes(rank_team *team, const vcn_mpi_domain_options *options, local_layout *layout) {
    vcn_box *boxes = vcni_mpi_allocate(team, &team->scratch, layout->count, sizeof *boxes);
    if (!boxes)
        return;
    for (size_t i = 0; i < layout->count; i++)
        boxes[i] = fat_box((const vcn_box *)layout->shapes + i, options->skin);
    vcn_world_options settings = vcni_mpi_world_options(team, options);
    vcn_world *world = NULL;
    vcn_error error;
    if (vcni_mpi_check(team, vcn_world_create(&settings, &world, &error), &error) &&
        vcni_mpi_check(team, vcn_world_add_each(world, NULL, boxes, layout->count, layout->options, &error),
                       &error) &&
        vcni_mpi_check(team, vcn_world_update(world, &error), &error))
        file_candidates(team, options, &(found_pairs){.pairs = vcn_world_pairs(world)}, layout);
    vcn_world_destroy(world);
}

// Shell sort, with the gaps of Knuth: most rows are short, and it needs no memory.
static void sort_by_id(uint32_t *row, size_t count, const uint64_t *ids) {
    size_t gap = 1;
    while (gap < count / 9)
        gap = 3 * gap + 1;
    for (; gap > 0; gap /= 3) {
        for (size_t i = gap; i < count; i++) {
            uint32_t item = row[i];
            size_t at = i;
            for (; at >= gap && ids[row[at - gap]] > ids[item]; at -= gap)
                row[at] = row[at - gap];
            row[at] = item;
        }
    }
}

void vcni_mpi_find_candidates(rank_team *team, const vcn_mpi_domain_options *options, kept_list *kept,
                              local_layout *layout) {
    if (options->kind == VCN_MPI_PARTICLES)
        search_particles(team, options, kept, layout);
    else
        search_boxes(team, options, layout);
    vcni_mpi_release(team, &team->scratch);
    if (!is_sound(team))
        return;
    const size_t *offsets = layout->candidates.offsets;
    size_t row_count = layout->owned_count;
    for (size_t row = 0; row < row_count && options->has_events; row++)
        sort_by_id(layout->candidates.items + offsets[row], offsets[row + 1] - offsets[row], layout->ids);
    layout->pairs.offsets = vcni_mpi_allocate(team, &layout->memory, row_count + 1, sizeof(size_t));
    layout->pairs.items = vcni_mpi_allocate(team, &layout->memory, offsets[row_count], sizeof(uint32_t));
}
