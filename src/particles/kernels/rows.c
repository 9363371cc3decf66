// Counts and fills the rows of one leaf at a time.
//
// The tree gives the leaves near it, those give the candidates, and testing these gives the hits.
#include "particles/kernels/hits.h"
#include "particles/kernels/masks.h"

// The tree's nodes are opened this many at a time, so that none waits for the test of the one before.
enum { NODE_BATCH = 8 };

// About 36 KB, on the stack.
typedef struct pass {
    home own;
    candidates found;
    hit_list hits;
    uint32_t scratch[PADDED_HITS];

    bool is_filling, has_given_up;
    bool has_overflowed;                   // The leaf has more hits than are at hand.
    uint64_t lengths[VCNI_LEAF_PARTICLES]; // Of the rows so far.
    uint32_t *ends[VCNI_LEAF_PARTICLES];
    uint64_t unreported;
} pass;

static void add_hits_to_lengths(pass *work) {
    uint32_t counts[VCNI_LEAF_PARTICLES];
    count_hits(&work->hits, counts);
    uint32_t total = 0;
    for (size_t lane = 0; lane < VCNI_LEAF_PARTICLES; lane++) {
        work->lengths[lane] += counts[lane];
        total += counts[lane];
    }
    work->unreported += total;
    if (work->unreported >= VCNI_PAIR_BATCH && !vcni_report_pairs(work->own.search, &work->unreported))
        work->has_given_up = true;
}

static void add_hits_to_rows(pass *work) {
    append_hits(&work->hits, work->ends, work->own.leaf->count, work->scratch);
}

static void keep_hits(hit_list *hits, const candidates *found, const uint32_t *masks) {
    size_t count = hits->count;
    for (size_t i = 0, end = found->count; i < end; i += 8) {
        unsigned bits = m8_bits(i8_equal(i8_load(masks + i), i8_set(0))) ^ 0xff;
        uint32_t ids[8];
        i8_store(ids, i8_and(i8_load(found->keys + i), i8_set(~OWN_TAG)));
        copy_set_lanes(hits->ids + count, ids, bits);
        copy_set_lanes(hits->masks + count, masks + i, bits);
        count += lane_count(bits);
    }
    hits->count = count;
}

VCNI_ALWAYS_INLINE void play_rounds(pass *work, const probes *from, bool has_radii) {
    leaf_view views[MOST_NEAR_LEAVES];
    view_near_leaves(&work->own, views);
    choose_candidates(&work->own, views, has_radii);
    for (size_t next = 0; next < work->own.near_count && !work->has_given_up;) {
        work->found.first_near = next;
        next = gather(&work->own, views, &work->found, has_radii);
        if (work->hits.count + work->found.count > MOST_HITS) {
            (work->is_filling ? add_hits_to_rows : add_hits_to_lengths)(work);
            work->hits.count = 0;
            work->has_overflowed = true;
        }
        find_masks(from, &work->found, work->scratch, has_radii);
        keep_hits(&work->hits, &work->found, work->scratch);
    }
}

static double radius_of_near_leaf(const home *own, size_t near) {
    return own->tree->leaves.items[own->near[near]].greatest_radius;
}

// Moves the leaves with a radius above `limit` to the end. Sets the greatest radius among the others, and
// returns how many those are.
static size_t put_giants_last(home *own, double limit) {
    size_t count = 0;
    own->greatest_radius = 0;
    for (size_t near = 0; near < own->near_count; near++) {
        double radius = radius_of_near_leaf(own, near);
        if (radius > limit)
            continue;
        own->greatest_radius = vcni_greater(own->greatest_radius, radius);
        if (near != count)
            swap_near_leaves(own, near, count);
        count++;
    }
    return count;
}

static void work_off_in_one_unit(pass *work) {
    set_scale(&work->own);
    probes from;
    set_probes(&from, &work->own);
    if (work->own.has_radii)
        play_rounds(work, &from, true);
    else
        play_rounds(work, &from, false);
}

// Leaves with giants get a unit of their own. In theirs, all tests of small particles would be in doubt.
static void work_off_near_leaves(pass *work) {
    home *own = &work->own;
    size_t total = own->near_count;
    own->greatest_radius = 0;
    if (own->has_radii)
        own->near_count = put_giants_last(
            own, COARSE_UNIT * (vcni_norm(own->leaf->half) + own->leaf->least_radius + own->gap));
    work_off_in_one_unit(work);
    size_t done = own->near_count;
    for (size_t near = done; near < total; near++)
        swap_near_leaves(own, near, near - done);
    own->near_count = total - done;
    if (own->near_count > 0 && put_giants_last(own, INFINITY))
        work_off_in_one_unit(work);
    own->near_count = 0;
}

typedef struct query_box {
    d4 min[3], max[3];
    i8 lowest_rank;
} query_box;

// What the home's particles reach, as seen from the image that is so many `cells` away.
VCNI_ALWAYS_INLINE query_box reach_of_home(const home *own, const int32_t cells[3]) {
    const vcni_lattice *lattice = own->search->step->lattice;
    const vcni_particle_tree *tree = &own->search->trees[0];
    double shift[3];
    vcni_combine(lattice->reduced, (const double[3]){cells[0], cells[1], cells[2]}, shift);
    query_box box;
    for (int c = 0; c < 3; c++) {
        double min = tree->bounds[c].items[own->index];
        double max = tree->bounds[3 + c].items[own->index];
        double reach = own->gap + 2 * lattice->slop;
        reach += VCNI_ROUNDING * (reach + fabs(min) + fabs(max));
        box.min[c] = d4_set(min - shift[c] - reach);
        box.max[c] = d4_set(max - shift[c] + reach);
    }
    box.lowest_rank = i8_set((uint32_t)own->lowest_rank);
    return box;
}

// Bit i is set if the box meets item `first` + i.
VCNI_ALWAYS_INLINE unsigned items_in_box(const vcni_particle_tree *tree, size_t first, const query_box *box) {
    unsigned bits = m8_bits(i8_less(box->lowest_rank, i8_load(tree->ranks.items + first)));
    for (int c = 0; c < 3; c++) {
        const double *lows = tree->bounds[c].items + first;
        const double *highs = tree->bounds[3 + c].items + first;
        bits &= d4_at_most(d4_max(d4_load(lows), box->min[c]), d4_min(d4_load(highs), box->max[c])) |
                d4_at_most(d4_max(d4_load(lows + 4), box->min[c]), d4_min(d4_load(highs + 4), box->max[c]))
                    << 4;
    }
    return bits;
}

// Finds the leaves whose image, so many `cells` away, is near the home.
static void find_near_leaves(pass *work, const int32_t cells[3]) {
    home *own = &work->own;
    const vcni_particle_tree *tree = own->tree;
    query_box box = reach_of_home(own, cells);
    uint32_t stack[8 * NODE_BATCH * VCNI_PARTICLE_TREE_LEVELS];
    i8_store(stack, i8_set((uint32_t)tree->item_count - 1));
    for (size_t depth = 1; depth > 0 && !work->has_given_up;) {
        if (own->near_count + (size_t)8 * NODE_BATCH > MOST_NEAR_LEAVES)
            work_off_near_leaves(work);
        size_t node_count = vcni_min_size(depth, NODE_BATCH);
        uint32_t nodes[NODE_BATCH];
        depth -= node_count;
        memcpy(nodes, stack + depth, sizeof nodes);
        size_t near_count = own->near_count;
        for (size_t i = 0; i < node_count; i++) {
            uint32_t first = tree->children.items[nodes[i]];
            unsigned bits = first_lanes(tree->sizes.items[nodes[i]]) & items_in_box(tree, first, &box);
            i8 items = i8_add(i8_set(first), i8_set_lanes(bits));
            if (first >= tree->leaves.count) {
                i8_store(stack + depth, items);
                depth += lane_count(bits);
            } else {
                i8_store(own->near + near_count, items);
                for (int c = 0; c < 3; c++)
                    i8_store(own->near_cells[c] + near_count, i8_set((uint32_t)cells[c]));
                near_count += lane_count(bits);
            }
        }
        own->near_count = near_count;
    }
}

// Goes through the images of the second set that the home's box can reach.
static void search_leaf(pass *work) {
    home *own = &work->own;
    const vcni_lattice *lattice = own->search->step->lattice;
    const vcni_spread *spread = &own->search->step->spreads[1];
    if (own->tree->item_count == 0)
        return;
    set_floors(own);
    double reach = own->leaf->least_radius + own->gap + spread->greatest_radius;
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
    work_off_near_leaves(work);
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
    work->hits.count = 0;
    work->has_overflowed = false;
    return tree->ids.items + work->own.leaf->first;
}

static size_t count_own_images(const vcni_particle_search *search, uint32_t id) {
    return search->rule == VCNI_ROW_OF_HIGHER_IDS && search->step->lattice->is_small
               ? vcni_count_own_images(search, id)
               : 0;
}

// Returns how many words that takes, whether they were to be had or not.
static size_t cache_hits(const pass *work, vcni_words *share) {
    vcni_hit_cache *cache = &work->own.search->cache;
    size_t count = work->hits.count;
    uint32_t *record = work->has_overflowed ? NULL : vcni_hit_cache_take(cache, share, 1 + 2 * count);
    cache->records.items[work->own.index] = record;
    if (record) {
        record[0] = (uint32_t)count;
        memcpy(record + 1, work->hits.ids, count * sizeof *record);
        memcpy(record + 1 + count, work->hits.masks, count * sizeof *record);
    }
    return work->has_overflowed ? 0 : 1 + 2 * count;
}

static void find_hits_again(pass *work) {
    const uint32_t *record = work->own.search->cache.records.items[work->own.index];
    if (!record) {
        search_leaf(work);
        return;
    }
    size_t count = work->hits.count = record[0];
    memcpy(work->hits.ids, record + 1, count * sizeof *record);
    memcpy(work->hits.masks, record + 1 + count, count * sizeof *record);
}

static vcni_row_totals count_rows(vcni_particle_search *search, size_t first, size_t end) {
    pass work;
    begin_pass(&work, search, false);
    vcni_row_totals totals = {0, 0};
    vcni_words share = {NULL, 0};
    for (size_t index = first; index < end; index++) {
        const uint32_t *ids = enter_leaf(&work, index);
        memset(work.lengths, 0, sizeof work.lengths);
        search_leaf(&work);
        add_hits_to_lengths(&work);
        totals.cache_words += cache_hits(&work, &share);
        for (size_t lane = 0; lane < work.own.leaf->count; lane++) {
            uint64_t length = work.lengths[lane] + count_own_images(search, ids[lane]);
            totals.pair_count += length;
            if (work.has_given_up || length > UINT32_MAX || totals.pair_count > search->settings->max_pairs)
                return (vcni_row_totals){UINT64_MAX, 0};
            search->counts.items[ids[lane]] = (uint32_t)length;
        }
    }
    return totals;
}

// Starts each row with the particle's own images. Returns false if all are then full.
static bool open_rows(pass *work, const uint32_t *ids) {
    const vcni_particle_search *search = work->own.search;
    const size_t *offsets = search->rows->offsets.items;
    size_t missing = 0;
    for (size_t lane = 0; lane < work->own.leaf->count; lane++) {
        uint32_t *row = search->rows->neighbors.items + offsets[ids[lane]];
        uint32_t *end = search->rows->neighbors.items + offsets[ids[lane] + 1];
        vcni_prefetch(row);
        vcni_prefetch(row + (end - row) / 2);
        vcni_prefetch(end);
        for (size_t i = count_own_images(search, ids[lane]); i > 0; i--)
            *row++ = ids[lane];
        work->ends[lane] = row;
        missing += (size_t)(end - row);
    }
    return missing > 0;
}

static void fill_rows(vcni_particle_search *search, size_t first, size_t end) {
    pass work;
    begin_pass(&work, search, true);
    for (size_t index = first; index < end; index++) {
        const uint32_t *ids = enter_leaf(&work, index);
        if (!open_rows(&work, ids))
            continue;
        find_hits_again(&work);
        bool is_in_order =
            !search->sorts_rows || (!work.has_overflowed && sort_hits(&work.hits, work.scratch));
        add_hits_to_rows(&work);
        for (size_t lane = 0; lane < work.own.leaf->count && !is_in_order; lane++) {
            uint32_t *row = search->rows->neighbors.items + search->rows->offsets.items[ids[lane]];
            sort_row(row, (size_t)(work.ends[lane] - row), work.scratch, MOST_HITS);
        }
    }
}

const vcni_particle_kernels VCNI_KERNEL(particle_kernels) = {count_rows, fill_rows};
