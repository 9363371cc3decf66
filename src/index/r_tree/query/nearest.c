// Best-first search (Hjaltason and Samet, "Distance Browsing in Spatial Databases", 1999).
//
// The queue goes by distance and then by id. A page enters it with its least id, so even among a million
// equal rectangles only the pages with the first ids are opened.
#include "index/r_tree/query/nearest.h"

#include <float.h>

#include "base/bitset.h"
#include "index/distance.h"
#include "index/k_nearest.h"
#include "index/r_tree/kernels.h"

enum { CANDIDATE_PAGE, CANDIDATE_ENTRY, CANDIDATE_RESULT };

// The best results so far, as index/k_nearest.h keeps them.
typedef struct k_nearest {
    vcn_neighbor *items;
    size_t count, capacity;
} k_nearest;

static inline bool is_farther(const void *a, const void *b) {
    return vcni_neighbor_precedes(((const r_candidate *)b)->key, ((const r_candidate *)a)->key);
}

static const vcni_heap_order NEAREST_ON_TOP = {sizeof(r_candidate), is_farther};

static void push(r_queue *queue, r_candidate candidate) {
    vcni_heap_push(NEAREST_ON_TOP, queue->items, queue->count++, &candidate);
}

static void pop(r_queue *queue) {
    vcni_heap_pop(NEAREST_ON_TOP, queue->items, queue->count--);
}

// The result that a new one would push out, or NULL.
static const vcn_neighbor *worst_of(const k_nearest *best) {
    return best && best->count == best->capacity ? best->items : NULL;
}

static bool can_matter(const r_nearest *search, const k_nearest *best, vcn_neighbor key) {
    const vcn_neighbor *worst = worst_of(best);
    return worst ? vcni_neighbor_precedes(key, *worst) : key.distance <= search->max_distance;
}

static vcn_status make_room(const r_view *view, r_nearest *search, size_t more) {
    size_t needed = search->queue.count + more;
    if (needed <= search->queue.capacity ||
        (search->memory && VCNI_RESERVE(search->memory, &search->queue, 2 * needed)))
        return VCN_OK;
    return vcni_fail_memory(view->error);
}

// Asks the callbacks about an entry. Returns false if they hide it; they may also move `key` back.
static bool refine(const r_layout *layout, const r_nearest *search, const r_page *leaf, size_t slot,
                   vcn_neighbor *key) {
    const vcn_r_filter *filter = &search->filter;
    vcn_rect rect = r_rect_of(leaf->words + slot, layout->leaf_capacity, layout->dimensions);
    if (filter->accept && !filter->accept(filter->context, search->query, key->id, &rect))
        return false;
    if (!filter->distance)
        return true;
    double distance = filter->distance(filter->context, search->query, key->id, &rect, key->distance);
    key->distance = vcni_greater(distance, key->distance);
    return distance < INFINITY && key->distance <= search->max_distance;
}

static double distance_to(const r_layout *layout, const r_page *page, size_t slot, const double *point,
                          double square) {
    if (!vcni_is_tiny_square(square))
        return sqrt(square);
    size_t capacity = r_capacity(layout, page->level);
    double sum = 0;
    for (size_t axis = 0; axis < layout->dimensions; axis++) {
        const r_word *min = page->words + axis * capacity + slot;
        sum = vcni_add_tiny_gap(sum, point[axis], min->real, min[layout->dimensions * capacity].real);
    }
    return vcni_tiny_distance(sum);
}

// With `best`, entries go there at once and only pages wait in the queue.
static void offer_rows(const r_view *view, r_nearest *search, const r_page *page, uint32_t number,
                       k_nearest *best) {
    const r_layout *layout = view->layout;
    const r_word *ids = page->words + r_column(layout, page->level, R_ID);
    bool has_callbacks = search->filter.accept || search->filter.distance;
    for (size_t first = 0; first < page->count; first += R_STRETCH) {
        // Several squares have the same root, so the limit is a little wide.
        const vcn_neighbor *worst = worst_of(best);
        double reach = worst ? worst->distance : search->max_distance;
        double limit = reach * reach * (1 + 4 * DBL_EPSILON) + DBL_MIN;
        double squares[R_STRETCH];
        for (uint64_t passed = view->kernels->measure(layout, page, first, search->point, limit, squares);
             passed;) {
            size_t slot = first + vcni_bit_take(&passed, 0);
            vcn_neighbor key = {ids[slot].bits,
                                distance_to(layout, page, slot, search->point, squares[slot - first])};
            if (!can_matter(search, best, key))
                continue;
            if (page->level)
                push(&search->queue, (r_candidate){key, r_child(layout, page, slot),
                                                   (uint16_t)(page->level - 1), CANDIDATE_PAGE});
            else if (!best)
                push(&search->queue, (r_candidate){key, number, (uint16_t)slot,
                                                   has_callbacks ? CANDIDATE_ENTRY : CANDIDATE_RESULT});
            else if (!has_callbacks || refine(layout, search, page, slot, &key))
                best->count = vcni_k_nearest_add(best->items, best->count, best->capacity, key);
        }
    }
}

static vcn_status open_first_page(r_view *view, r_nearest *search, k_nearest *best) {
    r_candidate first = search->queue.items[0];
    const r_page *page = NULL;
    vcn_status status = make_room(view, search, r_capacity(view->layout, first.place));
    if (status == VCN_OK)
        status = r_visit(view, first.page, first.place, &page);
    if (status != VCN_OK)
        return status;
    if (first.place <= 1)
        r_prefetch_page(view->layout, page);
    pop(&search->queue);
    offer_rows(view, search, page, first.page, best);
    return VCN_OK;
}

static vcn_status refine_first_entry(const r_view *view, r_nearest *search) {
    r_candidate first = search->queue.items[0];
    const r_page *leaf = NULL;
    vcn_status status = r_revisit(view, first.page, 0, &leaf);
    if (status != VCN_OK)
        return status;
    pop(&search->queue);
    first.kind = CANDIDATE_RESULT;
    if (refine(view->layout, search, leaf, first.place, &first.key))
        push(&search->queue, first);
    return VCN_OK;
}

vcn_status vcni_r_nearest_start(const r_view *view, r_nearest *search, const double *point,
                                double max_distance, const vcn_r_filter *filter) {
    const vcni_r_root *root = &view->state->root;
    memcpy(search->point, point, view->layout->dimensions * sizeof *point);
    search->max_distance = max_distance;
    search->filter = filter ? *filter : (vcn_r_filter){0};
    search->queue.count = 0;
    vcn_status status = make_room(view, search, 1);
    if (status == VCN_OK && root->height)
        push(&search->queue, (r_candidate){{0, 0}, root->page, (uint16_t)(root->height - 1), CANDIDATE_PAGE});
    return status;
}

vcn_status vcni_r_nearest_next(r_view *view, r_nearest *search, vcn_neighbor *neighbor, bool *is_found) {
    *is_found = false;
    while (search->queue.count) {
        const r_candidate *first = &search->queue.items[0];
        if (first->kind == CANDIDATE_RESULT) {
            *neighbor = first->key;
            *is_found = true;
            pop(&search->queue);
            break;
        }
        vcn_status status = first->kind == CANDIDATE_PAGE ? open_first_page(view, search, NULL)
                                                          : refine_first_entry(view, search);
        if (status != VCN_OK)
            return status;
    }
    return VCN_OK;
}

vcn_status vcni_r_nearest_take(r_view *view, r_nearest *search, vcn_neighbor *neighbors, size_t capacity,
                               size_t *count) {
    vcn_status status = VCN_OK;
    *count = 0;
    // The callback for distances is promised its entries nearest first, which only the queue gives.
    if (search->filter.distance || capacity == 0) {
        for (bool is_found = true; status == VCN_OK && is_found && *count < capacity; *count += is_found)
            status = vcni_r_nearest_next(view, search, &neighbors[*count], &is_found);
        return status;
    }
    k_nearest best = {neighbors, 0, capacity};
    while (status == VCN_OK && search->queue.count && can_matter(search, &best, search->queue.items[0].key))
        status = open_first_page(view, search, &best);
    vcni_k_nearest_sort(neighbors, best.count, capacity);
    *count = best.count;
    return status;
}
