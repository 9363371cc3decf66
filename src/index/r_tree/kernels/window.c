// Finds the entries in a window, depth first. In memory, all children that pass are fetched before the first
// is searched.
#include "base/partition.h"
#include "index/r_tree/kernels/search.h"

// Up to this many ids, counting the smaller ones beats any sort that branches on the data.
enum { RANK_SORT_LIMIT = 32 };

// Unlike the other rank sorts, this one has 64-bit keys and allows ties. It is in a kernel because only the
// newer instruction sets let the compiler compare such numbers in vectors.
static void sort_by_rank(uint64_t *ids, size_t count) {
    // Signed, since vectors have no unsigned comparison, and padded to whole vectors.
    int64_t keys[RANK_SORT_LIMIT + 4];
    uint8_t placed[RANK_SORT_LIMIT] = {0};
    const uint64_t sign = (uint64_t)1 << 63;
    for (size_t i = 0; i < count; i++)
        keys[i] = (int64_t)(ids[i] ^ sign);
    for (size_t i = 0; i < 4; i++)
        keys[count + i] = INT64_MAX;
    for (size_t first = 0; first < count; first += 4) {
        int64_t ranks[4] = {0};
        for (size_t other = 0; other < count; other++)
            for (size_t lane = 0; lane < 4; lane++)
                ranks[lane] += keys[other] < keys[first + lane];
        for (size_t lane = 0; lane < 4 && first + lane < count; lane++)
            ids[ranks[lane] + placed[ranks[lane]]++] = (uint64_t)keys[first + lane] ^ sign;
    }
}

// Halves the range of values each time, so the recursion is at most 64 deep.
static void sort_ids(uint64_t *ids, size_t count) {
    if (count <= RANK_SORT_LIMIT) {
        sort_by_rank(ids, count);
        return;
    }
    uint64_t least = UINT64_MAX;
    uint64_t most = 0;
    for (size_t i = 0; i < count; i++) {
        least = ids[i] < least ? ids[i] : least;
        most = ids[i] > most ? ids[i] : most;
    }
    if (least == most)
        return;
    size_t low_count = vcni_partition_u64(ids, count, least + (most - least) / 2);
    sort_ids(ids, low_count);
    sort_ids(ids + low_count, count - low_count);
}

typedef struct search {
    r_limits limits;
    r_view *view;
    r_window *window;
    bool has_accept;
} search;

static uint64_t keep_accepted(const search *s, const r_page *leaf, size_t first, uint64_t passed) {
    const r_layout *layout = s->view->layout;
    const vcn_r_filter *filter = s->window->filter;
    for (uint64_t rest = passed; rest;) {
        size_t lane = vcni_bit_take(&rest, 0);
        const r_word *row = leaf->words + first + lane;
        vcn_rect rect = r_rect_of(row, layout->leaf_capacity, layout->dimensions);
        if (!filter->accept(filter->context, s->window->query, row[r_column(layout, 0, R_ID)].bits, &rect))
            vcni_bit_clear(&passed, lane);
    }
    return passed;
}

VCNI_ALWAYS_INLINE void search_leaf(const search *s, const r_page *leaf, size_t dimensions) {
    r_window *window = s->window;
    size_t capacity = s->view->layout->leaf_capacity;
    // With its ends exchanged, a rectangle meets the window only if it lies within.
    size_t exchange = window->relation == VCN_RELATION_WITHIN ? dimensions * capacity : 0;
    for (size_t first = 0; first < leaf->count; first += R_STRETCH) {
        const r_word *rows = leaf->words + first;
        uint64_t passed = test_stretch(&s->limits, rows + exchange, rows + dimensions * capacity - exchange,
                                       capacity, stretch_length(leaf, first), dimensions);
        if (s->has_accept)
            passed = keep_accepted(s, leaf, first, passed);
        size_t start = window->count;
        window->count += vcni_count_bits(passed);
        if (window->count > window->capacity)
            continue;
        for (uint64_t *ids = window->ids; passed;)
            ids[start++] = rows[2 * dimensions * capacity + vcni_bit_take(&passed, 0)].bits;
    }
}

// Lists the children that pass in the stretch from `first`.
VCNI_ALWAYS_INLINE size_t list_children(const search *s, const r_page *branch, size_t first,
                                        uint32_t *children, size_t dimensions) {
    const r_view *view = s->view;
    size_t capacity = view->layout->branch_capacity;
    const r_word *rows = branch->words + first;
    uint64_t passed = test_stretch(&s->limits, rows, rows + dimensions * capacity, capacity,
                                   stretch_length(branch, first), dimensions);
    size_t count = 0;
    while (passed) {
        uint32_t child =
            (uint32_t)rows[(2 * dimensions + R_LINK) * capacity + vcni_bit_take(&passed, 0)].bits;
        children[count++] = child;
        if (!view->file && branch->level <= 2)
            r_prefetch_page(view->layout, r_page_in_memory(view->groups, view->layout->page_size, child));
    }
    return count;
}

static vcn_status search_branch(const search *s, uint32_t number, size_t level);

VCNI_ALWAYS_INLINE vcn_status search_child(const search *s, uint32_t number, size_t level,
                                           size_t dimensions) {
    if (level > 0)
        return search_branch(s, number, level);
    const r_page *leaf = NULL;
    vcn_status status = r_visit(s->view, number, 0, &leaf);
    if (status == VCN_OK)
        search_leaf(s, leaf, dimensions);
    return status;
}

VCNI_ALWAYS_INLINE vcn_status search_children(const search *s, uint32_t number, size_t level,
                                              size_t dimensions) {
    const r_page *branch = NULL;
    vcn_status status = r_visit(s->view, number, level, &branch);
    for (size_t first = 0; status == VCN_OK; first += R_STRETCH) {
        uint32_t children[R_STRETCH];
        size_t count = list_children(s, branch, first, children, dimensions);
        bool is_last = first + R_STRETCH >= branch->count;
        for (size_t i = 0; i < count && status == VCN_OK; i++)
            status = search_child(s, children[i], level - 1, dimensions);
        if (is_last)
            break;
        if (count && status == VCN_OK)
            status = r_revisit(s->view, number, level, &branch);
    }
    return status;
}

static vcn_status search_branch(const search *s, uint32_t number, size_t level) {
    return s->view->layout->dimensions == 2 ? search_children(s, number, level, 2)
                                            : search_children(s, number, level, 3);
}

vcn_status VCNI_KERNEL(r_window)(r_view *view, r_window *window) {
    const vcni_r_root *root = &view->state->root;
    size_t dimensions = view->layout->dimensions;
    window->count = 0;
    if (root->height == 0)
        return VCN_OK;
    search s;
    s.view = view;
    s.window = window;
    s.has_accept = window->filter && window->filter->accept;
    // With the window's ends exchanged, a rectangle meets it only if it contains it.
    bool is_exchanged = window->relation == VCN_RELATION_CONTAINS;
    const double *lower = is_exchanged ? window->rect->max : window->rect->min;
    const double *upper = is_exchanged ? window->rect->min : window->rect->max;
    for (size_t axis = 0; axis < 3; axis++) {
        s.limits.lower[axis] = d4_set(axis < dimensions ? lower[axis] : 0);
        s.limits.upper[axis] = d4_set(axis < dimensions ? upper[axis] : 0);
    }
    vcn_status status = dimensions == 2 ? search_child(&s, root->page, root->height - 1, 2)
                                        : search_child(&s, root->page, root->height - 1, 3);
    if (status == VCN_OK && window->count > 1 && window->count <= window->capacity)
        sort_ids(window->ids, window->count);
    return status;
}
