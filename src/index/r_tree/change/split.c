// Splits rows in two: at a rank by quickselect, or where margins and overlap are least, as in the R*-tree.
//
// A rectangle counts as a point with a minimum and a maximum for each axis. Rows that tie go by another of
// these coordinates and at last by id, so that equal rectangles end up in pages with separate ranges of ids.
#include "index/r_tree/change/split.h"

#include "base/partition.h"

// From this many rows on, a pivot from the larger sample saves more than it costs.
enum { SMALL_SAMPLE = 3, LARGE_SAMPLE = 31, LARGE_SAMPLE_FROM = 400 };

// The rows that are looked at to find the coordinate that varies most.
enum { SPREAD_SAMPLE = 96 };

// The most places at which the split of a branch tries to cut.
enum { MAX_CUTS = 33 };

// What overlap along the axis of a split costs, against the same length of margin. It never goes away again.
enum { OVERLAP_WEIGHT = 10 };

// In margins of all rows. At this cost the halves overlap by about a quarter however they are cut. Rectangles
// that large are better grouped by whichever of their ends varies most, as in packing.
enum { HOPELESS_COST = 3 };

static size_t id_column(const r_rows *rows) {
    return 2 * rows->dimensions;
}

// An integer that sorts as the word does. `real_mask` is all ones for a coordinate, and 0 for an id.
static inline uint64_t key_of(r_word word, uint64_t real_mask) {
    return word.bits ^ (((0 - (word.bits >> 63)) | (uint64_t)1 << 63) & real_mask);
}

static uint64_t real_mask_of(const r_rows *rows, size_t column) {
    return column == id_column(rows) ? 0 : UINT64_MAX;
}

typedef struct split_plane {
    size_t column;
    uint64_t real_mask, key;
} split_plane;

static inline bool is_below(const void *row, const void *pivot) {
    const split_plane *plane = pivot;
    return key_of(((const r_word *)row)[plane->column], plane->real_mask) < plane->key;
}

// Brings the rows below `pivot` to the front, and counts them.
static size_t partition(const r_rows *rows, size_t column, uint64_t pivot) {
    split_plane plane = {column, real_mask_of(rows, column), pivot};
    if (rows->column_count == 5)
        return vcni_partition(rows->words, rows->count, 5 * sizeof(r_word), is_below, &plane);
    if (rows->column_count == 7)
        return vcni_partition(rows->words, rows->count, 7 * sizeof(r_word), is_below, &plane);
    return vcni_partition(rows->words, rows->count, R_MAX_COLUMNS * sizeof(r_word), is_below, &plane);
}

// Random places, so that no order of the input is slow.
static const r_word *random_row(const r_rows *rows, uint64_t *random) {
    *random = *random * 6364136223846793005U + 1442695040888963407U;
    return rows->words + ((*random >> 32) * rows->count >> 32) * rows->column_count;
}

// Aims a little towards the middle from `rank`, so that the side that remains is likely the shorter one.
VCNI_ALWAYS_INLINE uint64_t sampled_pivot(const r_rows *rows, size_t column, size_t rank, uint64_t *random,
                                          size_t sample_size) {
    uint64_t sample[LARGE_SAMPLE];
    for (size_t i = 0; i < sample_size; i++)
        vcni_add_sample(sample, i, key_of(random_row(rows, random)[column], real_mask_of(rows, column)));
    return sample[sample_size == SMALL_SAMPLE ? 1 : 1 + (uint64_t)rank * (sample_size - 2) / rows->count];
}

// The coordinate that varies most among every `step`th row, or the id if none does.
static size_t widest_column(const r_rows *rows, size_t step) {
    size_t widest = id_column(rows);
    double widest_spread = 0;
    for (size_t column = 0; column < id_column(rows); column++) {
        double least = INFINITY;
        double most = -INFINITY;
        for (size_t i = 0; i < rows->count; i += step) {
            least = vcni_lesser(least, rows->words[i * rows->column_count + column].real);
            most = vcni_greater(most, rows->words[i * rows->column_count + column].real);
        }
        if (most - least > widest_spread) {
            widest_spread = most - least;
            widest = column;
        }
    }
    return widest;
}

// Quickselect: brings the `rank` least rows to the front. Unlike in the kd-tree's, ties go on to the other
// coordinates, and even ids may tie.
static void select_least(r_rows rows, size_t rank, size_t column) {
    uint64_t random = vcni_mix(rows.count);
    while (rank > 0 && rank < rows.count) {
        uint64_t pivot = rows.count < LARGE_SAMPLE_FROM
                             ? sampled_pivot(&rows, column, rank, &random, SMALL_SAMPLE)
                             : sampled_pivot(&rows, column, rank, &random, LARGE_SAMPLE);
        size_t cut = partition(&rows, column, pivot);
        bool is_tie = cut == 0;
        if (is_tie)
            cut = pivot == UINT64_MAX ? rows.count : partition(&rows, column, pivot + 1);
        if (rank >= cut) {
            rows = r_slice(rows, cut, rows.count);
            rank -= cut;
            continue;
        }
        rows.count = cut;
        if (is_tie && column == id_column(&rows))
            return;
        if (is_tie)
            column = widest_column(&rows, 1);
    }
}

void vcni_r_split_at(r_rows rows, size_t rank) {
    // The step is odd, as input often repeats after a power of two.
    size_t column = widest_column(&rows, rows.count / SPREAD_SAMPLE | 1);
    select_least(rows, rank, column == id_column(&rows) ? 0 : column);
}

static void include(vcn_rect *bounds, const vcn_rect *rect) {
    for (size_t axis = 0; axis < 3; axis++) {
        bounds->min[axis] = vcni_lesser(bounds->min[axis], rect->min[axis]);
        bounds->max[axis] = vcni_greater(bounds->max[axis], rect->max[axis]);
    }
}

static vcn_rect bounds_of(r_rows rows) {
    vcn_rect bounds = {{0}, {0}};
    for (size_t axis = 0; axis < rows.dimensions; axis++) {
        double min = INFINITY;
        double max = -INFINITY;
        for (size_t i = 0; i < rows.count; i++) {
            min = vcni_lesser(min, rows.words[i * rows.column_count + axis].real);
            max = vcni_greater(max, rows.words[i * rows.column_count + rows.dimensions + axis].real);
        }
        bounds.min[axis] = min;
        bounds.max[axis] = max;
    }
    return bounds;
}

static double margin_of(const vcn_rect *rect) {
    return (rect->max[0] - rect->min[0]) + (rect->max[1] - rect->min[1]) + (rect->max[2] - rect->min[2]);
}

// Brings each part between two of `ends` in order, though not its own rows.
static void order_parts(r_rows rows, const size_t *ends, size_t part_count, size_t axis) {
    if (part_count < 2)
        return;
    size_t half = part_count / 2;
    select_least(r_slice(rows, ends[0], ends[part_count]), ends[half] - ends[0], axis);
    order_parts(rows, ends, half, axis);
    order_parts(rows, ends + half, part_count - half, axis);
}

// Sets `ends` to 0, the places to try, and the count of rows. Returns the number of places. A leaf is simply
// halved, which keeps pages fullest. Children are large, and few places between them avoid overlap.
static size_t plan_cuts(const r_rows *rows, size_t capacity, size_t *ends) {
    bool is_leaf = rows->column_count == id_column(rows) + 1;
    size_t least = vcni_max_size(vcni_divide_up(rows->count, 3), rows->count - capacity);
    size_t span = rows->count - 2 * least;
    size_t cut_count = is_leaf ? 1 : vcni_min_size(span + 1, MAX_CUTS);
    ends[0] = 0;
    for (size_t cut = 0; cut < cut_count; cut++)
        ends[cut + 1] = least + (cut_count > 1 ? span * cut / (cut_count - 1) : span / 2);
    ends[cut_count + 1] = rows->count;
    return cut_count;
}

// Weighs margins and overlap, as the R*-tree does (Beckmann, Kriegel, Schneider and Seeger, 1990). Both are
// lengths here, since areas cannot tell flat rectangles apart, and volumes overflow.
static void weigh_cuts(r_rows rows, const size_t *ends, size_t cut_count, size_t axis, double *costs) {
    vcn_rect parts[MAX_CUTS + 1];
    vcn_rect after[MAX_CUTS + 1];
    for (size_t part = cut_count + 1; part-- > 0;) {
        after[part] = parts[part] = bounds_of(r_slice(rows, ends[part], ends[part + 1]));
        if (part < cut_count)
            include(&after[part], &after[part + 1]);
    }
    for (size_t cut = 1; cut <= cut_count; cut++) {
        const vcn_rect *before = &parts[cut - 1];
        double overlap = vcni_greater(before->max[axis] - after[cut].min[axis], 0);
        costs[cut] = margin_of(before) + margin_of(&after[cut]) + OVERLAP_WEIGHT * overlap;
        include(&parts[cut], before);
    }
}

size_t vcni_r_split_page(r_rows rows, size_t capacity) {
    size_t ends[MAX_CUTS + 2];
    size_t cut_count = plan_cuts(&rows, capacity, ends);
    double best_cost = INFINITY;
    size_t best_axis = 0;
    size_t best_cut = rows.count / 2;
    for (size_t axis = 0; axis < rows.dimensions; axis++) {
        double costs[MAX_CUTS + 1];
        order_parts(rows, ends, cut_count + 1, axis);
        weigh_cuts(rows, ends, cut_count, axis, costs);
        for (size_t cut = 1; cut <= cut_count; cut++) {
            if (costs[cut] < best_cost || (costs[cut] == best_cost && cut == (cut_count + 1) / 2)) {
                best_cost = costs[cut];
                best_axis = axis;
                best_cut = ends[cut];
            }
        }
    }
    vcn_rect all = bounds_of(rows);
    if (best_cost > HOPELESS_COST * margin_of(&all)) {
        vcni_r_split_at(rows, rows.count / 2);
        return rows.count / 2;
    }
    if (best_axis + 1 != rows.dimensions)
        select_least(rows, best_cut, best_axis);
    return best_cut;
}
