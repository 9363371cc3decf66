// Counts and fills the rows of one leaf at a time.
//
// The tree gives the leaves near it, those give the candidates, and each of its particles is tested against
// them all, eight at a time. A test in `float` that comes out within its margin of the cutoff is repeated
// exactly.
#include "particles/kernels/candidates.h"
#include "particles/kernels/sort_row.h"

typedef struct pass {
    home own;
    candidates found;
    float squares[PADDED_CANDIDATES]; // Of each candidate: |position|^2 - radius^2.
    uint32_t row[PADDED_CANDIDATES];

    bool is_filling, has_given_up;
    bool is_sorted; // The rows were filled in one round, and sorted on the way.
    size_t round_count;
    uint64_t lengths[VCNI_LEAF_PARTICLES]; // Of the rows so far.
    uint32_t *starts[VCNI_LEAF_PARTICLES];
    uint64_t unreported;
} pass;

// One particle in each lane, or the same in all. With it, |a - b|^2 - (radius a + radius b)^2 is a sum of
// products.
typedef struct probe {
    f8 weights[4], square;
} probe;

VCNI_ALWAYS_INLINE probe probe_of(const f8 ball[4]) {
    probe result;
    result.square = f8_sub(f8_set(0), f8_mul(ball[3], ball[3]));
    for (int c = 0; c < 4; c++) {
        result.weights[c] = f8_mul(ball[c], f8_set(-2));
        if (c < 3)
            result.square = f8_rough_mul_add(ball[c], ball[c], result.square);
    }
    return result;
}

VCNI_ALWAYS_INLINE probe probe_of_one(const home *own, size_t lane) {
    f8 ball[4];
    for (int c = 0; c < 4; c++)
        ball[c] = f8_set(own->columns[c][lane]);
    return probe_of(ball);
}

// Negative for the candidates from `first` on that are neighbours.
VCNI_ALWAYS_INLINE f8 excess_of_eight(const pass *work, const probe *from, size_t first, bool has_radii) {
    f8 excess = f8_add(f8_load(work->squares + first), from->square);
    for (int c = 0; c < (has_radii ? 4 : 3); c++)
        excess = f8_rough_mul_add(f8_load(work->found.columns[c] + first), from->weights[c], excess);
    return excess;
}

// Also pads the candidates to whole vectors with ones that are far from all.
VCNI_ALWAYS_INLINE void set_squares(pass *work, bool has_radii) {
    candidates *found = &work->found;
    for (int c = 0; c < 4; c++)
        f8_store(found->columns[c] + found->count, f8_set(c == 0 ? 16 : 0));
    i8_store(found->keys + found->count, i8_set(OWN_TAG));
    for (size_t i = 0; i < found->count; i += 8) {
        f8 ball[4];
        for (int c = 0; c < 4; c++)
            ball[c] = c < 3 || has_radii ? f8_load(found->columns[c] + i) : f8_set(0);
        f8_store(work->squares + i, probe_of(ball).square);
    }
}

static bool is_exact_pair(const pass *work, size_t lane, size_t candidate) {
    const home *own = &work->own;
    size_t near = work->found.first_near;
    while (work->found.ends[near] <= candidate)
        near++;
    const int32_t *cells = own->near[near].cells;
    return vcni_is_particle_pair(own->search, own->search->trees[0].ids.items[own->leaf->first + lane],
                                 work->found.keys[candidate] & ~OWN_TAG,
                                 (const double[3]){cells[0], cells[1], cells[2]});
}

// Writes the keys of one particle's neighbours to `row`, and returns how many they are. Unless it
// `is_careful`, it returns SIZE_MAX if any test was too close to call.
VCNI_ALWAYS_INLINE size_t scan(pass *work, size_t lane, bool has_radii, bool is_careful) {
    const candidates *found = &work->found;
    probe from = probe_of_one(&work->own, lane);
    i8 lowest = i8_set(work->own.floors[lane]);
    f8 margin = f8_set(work->own.margin);
    f8 closest = f8_set(1 + work->own.margin);
    size_t length = 0;
    for (size_t i = 0, end = found->count; i < end; i += 8) {
        f8 excess = excess_of_eight(work, &from, i, has_radii);
        m8 is_allowed = i8_less(lowest, i8_load(found->keys + i));
        unsigned bits = m8_bits(m8_and(f8_at_most(excess, margin), is_allowed));
        if (is_careful) {
            for (unsigned doubts = bits & m8_bits(f8_at_most(f8_abs(excess), margin)); doubts;
                 doubts &= doubts - 1)
                if (!is_exact_pair(work, lane, i + vcni_lowest_bit(doubts)))
                    bits ^= 1U << vcni_lowest_bit(doubts);
        } else {
            closest = f8_rough_min(closest, f8_abs(excess));
        }
        copy_set_lanes(work->row + length, found->keys + i, bits);
        length += lane_count(bits);
    }
    return m8_bits(f8_at_most(closest, margin)) ? SIZE_MAX : length;
}

static size_t scan_carefully(pass *work, size_t lane) {
    return work->own.has_radii ? scan(work, lane, true, true) : scan(work, lane, false, true);
}

static bool meets_itself(const pass *work) {
    return work->own.search->rule == VCNI_ROW_OF_ALL_OTHERS && work->found.first_own != SIZE_MAX;
}

// Here the lanes hold eight of the home's particles, so that nothing is summed across them.
VCNI_ALWAYS_INLINE void count_round(pass *work, bool has_radii) {
    const home *own = &work->own;
    const candidates *found = &work->found;
    for (size_t first = 0; first < own->leaf->count; first += 8) {
        f8 ball[4];
        for (int c = 0; c < 4; c++)
            ball[c] = f8_load(own->columns[c] + first);
        probe from = probe_of(ball);
        i8 floors = i8_load(own->floors + first);
        i8 hits = i8_set(0);
        f8 closest = f8_set(1 + own->margin);
        for (size_t i = 0; i < found->count; i++) {
            f8 excess = f8_add(f8_set(work->squares[i]), from.square);
            for (int c = 0; c < (has_radii ? 4 : 3); c++)
                excess = f8_rough_mul_add(f8_set(found->columns[c][i]), from.weights[c], excess);
            excess = f8_select(i8_less(floors, i8_set(found->keys[i])), excess, f8_set(16));
            hits = i8_add(hits, i8_shift_right(i8_bits(excess), 31));
            closest = f8_rough_min(closest, f8_abs(excess));
        }
        uint32_t counts[8];
        i8_store(counts, hits);
        unsigned doubts = m8_bits(f8_at_most(closest, f8_set(own->margin)));
        for (size_t lane = first; lane < vcni_min_size(first + 8, own->leaf->count); lane++, doubts >>= 1) {
            size_t length =
                (doubts & 1 ? scan_carefully(work, lane) : counts[lane - first]) - meets_itself(work);
            work->lengths[lane] += length;
            work->unreported += length;
        }
    }
    if (work->unreported >= VCNI_PAIR_BATCH && !vcni_report_pairs(own->search, &work->unreported))
        work->has_given_up = true;
}

VCNI_ALWAYS_INLINE void fill_round(pass *work, bool is_only_round, bool has_radii) {
    const home *own = &work->own;
    bool hides_itself = meets_itself(work);
    work->is_sorted = is_only_round && own->search->sorts_rows && !own->search->step->lattice->is_small;
    for (size_t lane = 0; lane < own->leaf->count; lane++) {
        if (!work->starts[lane])
            continue;
        if (hides_itself)
            work->found.keys[work->found.first_own + lane] ^= OWN_TAG;
        size_t length = scan(work, lane, has_radii, false);
        if (length == SIZE_MAX)
            length = scan_carefully(work, lane);
        if (hides_itself)
            work->found.keys[work->found.first_own + lane] ^= OWN_TAG;
        if (work->is_sorted)
            sort_padded(work->row, length);
        for (size_t i = 0; i < length && own->search->rule == VCNI_ROW_OF_LATER_LEAVES; i += 8)
            i8_store(work->row + i, i8_and(i8_load(work->row + i), i8_set(~OWN_TAG)));
        memcpy(work->starts[lane] + work->lengths[lane], work->row, length * sizeof *work->row);
        work->lengths[lane] += length;
    }
}

VCNI_ALWAYS_INLINE void play_rounds(pass *work, bool is_last, bool has_radii) {
    for (size_t next = 0; next < work->own.near_count && !work->has_given_up; work->round_count++) {
        work->found.first_near = next;
        next = gather(&work->own, &work->found, has_radii);
        set_squares(work, has_radii);
        if (work->is_filling)
            fill_round(work, is_last && next == work->own.near_count && work->round_count == 0, has_radii);
        else
            count_round(work, has_radii);
    }
}

static void work_off_near_leaves(pass *work, bool is_last) {
    home *own = &work->own;
    own->greatest_radius = 0;
    for (size_t i = 0; i < own->near_count && own->has_radii; i++)
        own->greatest_radius =
            vcni_greater(own->greatest_radius, own->tree->leaves.items[own->near[i].leaf].greatest_radius);
    set_scale(own);
    if (own->has_radii)
        play_rounds(work, is_last, true);
    else
        play_rounds(work, is_last, false);
    own->near_count = 0;
}

// Finds the leaves whose image, so many `cells` away, is near the home.
static void find_near_leaves(pass *work, const int32_t cells[3]) {
    home *own = &work->own;
    const vcni_particle_tree *tree = own->tree;
    const vcni_lattice *lattice = own->search->step->lattice;
    double shift[3];
    vcni_combine(lattice->reduced, (const double[3]){cells[0], cells[1], cells[2]}, shift);
    d4 min[3];
    d4 max[3];
    for (int c = 0; c < 3; c++) {
        double half = own->leaf->half[c] + own->leaf->greatest_radius + own->gap + 2 * lattice->slop;
        half += VCNI_ROUNDING * (half + fabs(own->leaf->center[c]));
        min[c] = d4_set(own->leaf->center[c] - shift[c] - half);
        max[c] = d4_set(own->leaf->center[c] - shift[c] + half);
    }
    uint32_t stack[8 * VCNI_PARTICLE_TREE_LEVELS];
    stack[0] = (uint32_t)tree->item_count - 1;
    for (size_t depth = 1; depth > 0 && !work->has_given_up;) {
        uint32_t node = stack[--depth];
        uint32_t first = tree->children.items[node];
        unsigned bits =
            first_lanes(tree->sizes.items[node]) &
            m8_bits(i8_less(i8_set((uint32_t)own->lowest_rank), i8_load(tree->ranks.items + first)));
        for (int c = 0; c < 3; c++) {
            const double *lows = tree->bounds[c].items + first;
            const double *highs = tree->bounds[3 + c].items + first;
            bits &= d4_at_most(d4_max(d4_load(lows), min[c]), d4_min(d4_load(highs), max[c])) |
                    d4_at_most(d4_max(d4_load(lows + 4), min[c]), d4_min(d4_load(highs + 4), max[c])) << 4;
        }
        if (first >= tree->leaves.count) {
            i8_store(stack + depth, i8_add(i8_set(first), i8_set_lanes(bits)));
            depth += lane_count(bits);
            continue;
        }
        if (own->near_count + 8 > MOST_NEAR_LEAVES)
            work_off_near_leaves(work, false);
        for (; bits; bits &= bits - 1)
            own->near[own->near_count++] =
                (near_leaf){first + vcni_lowest_bit(bits), {cells[0], cells[1], cells[2]}};
    }
}

// Goes through the images of the second set that the home's box can reach.
static void search_leaf(pass *work) {
    home *own = &work->own;
    const vcni_lattice *lattice = own->search->step->lattice;
    const vcni_spread *spread = &own->search->step->spreads[1];
    work->round_count = 0;
    work->is_sorted = false;
    memset(work->lengths, 0, sizeof work->lengths);
    if (own->tree->item_count == 0)
        return;
    set_floors(own);
    double reach = own->leaf->greatest_radius + own->gap + spread->greatest_radius;
    int32_t first[3];
    int32_t last[3];
    for (int i = 0; i < 3; i++) {
        double middle = vcni_inner(lattice->dual[i], own->leaf->center);
        double half = reach * lattice->per_length[i] + 4 * lattice->fuzz[i];
        for (int c = 0; c < 3; c++)
            half += fabs(lattice->dual[i][c]) * own->leaf->half[c];
        // The span is added and taken away again, so that truncating rounds down.
        double span = lattice->span[i];
        first[i] =
            lattice->span[i] - (int32_t)(span + vcni_lesser(span, spread->last_cell[i] - middle + half));
        last[i] =
            (int32_t)(span + vcni_lesser(span, middle + half - spread->first_cell[i])) - lattice->span[i];
    }
    for (int32_t i = first[0]; i <= last[0]; i++)
        for (int32_t j = first[1]; j <= last[1]; j++)
            for (int32_t k = first[2]; k <= last[2]; k++)
                find_near_leaves(work, (const int32_t[3]){i, j, k});
    work_off_near_leaves(work, true);
}

static void begin_pass(pass *work, vcni_particle_search *search, bool is_filling) {
    work->own.search = search;
    work->own.tree = &search->trees[search->step->is_between];
    work->own.has_radii = search->step->sets[1].radii != NULL;
    work->own.gap = search->settings->cutoff + search->settings->skin;
    work->own.near_count = 0;
    work->is_filling = is_filling;
    work->has_given_up = false;
    work->unreported = 0;
}

// Returns the ids of the leaf's particles.
static const uint32_t *enter_leaf(pass *work, size_t index) {
    const vcni_particle_tree *tree = &work->own.search->trees[0];
    work->own.index = (uint32_t)index;
    work->own.leaf = &tree->leaves.items[index];
    return tree->ids.items + work->own.leaf->first;
}

static bool lacks_own_images(const vcni_particle_search *search) {
    return search->rule == VCNI_ROW_OF_HIGHER_IDS && search->step->lattice->is_small;
}

static uint64_t count_rows(vcni_particle_search *search, size_t first, size_t end) {
    pass work;
    begin_pass(&work, search, false);
    uint64_t total = 0;
    for (size_t index = first; index < end; index++) {
        const uint32_t *ids = enter_leaf(&work, index);
        search_leaf(&work);
        for (size_t lane = 0; lane < work.own.leaf->count; lane++) {
            uint64_t length = work.lengths[lane];
            if (lacks_own_images(search))
                length += vcni_count_own_images(search, ids[lane]);
            total += length;
            if (work.has_given_up || length > UINT32_MAX || total > search->settings->max_pairs)
                return UINT64_MAX;
            search->counts.items[ids[lane]] = (uint32_t)length;
        }
    }
    return total;
}

static void fill_rows(vcni_particle_search *search, size_t first, size_t end) {
    pass work;
    begin_pass(&work, search, true);
    const size_t *offsets = search->rows->offsets.items;
    for (size_t index = first; index < end; index++) {
        const uint32_t *ids = enter_leaf(&work, index);
        size_t count = work.own.leaf->count;
        size_t total = 0;
        for (size_t lane = 0; lane < count; lane++) {
            size_t length = offsets[ids[lane] + 1] - offsets[ids[lane]];
            work.starts[lane] = length ? search->rows->neighbors.items + offsets[ids[lane]] : NULL;
            total += length;
        }
        if (total == 0)
            continue;
        search_leaf(&work);
        for (size_t lane = 0; lane < count && search->sorts_rows && !work.is_sorted; lane++) {
            size_t length = offsets[ids[lane] + 1] - offsets[ids[lane]];
            // What is left of the row is for the particle's own images.
            for (size_t i = (size_t)work.lengths[lane]; i < length; i++)
                work.starts[lane][i] = ids[lane];
            sort_row(work.starts[lane], length, work.row, MOST_CANDIDATES);
        }
    }
}

const vcni_particle_kernels VCNI_KERNEL(particle_kernels) = {count_rows, fill_rows};
