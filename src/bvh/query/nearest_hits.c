// Keeps the nearest hits of a query, in a heap in the caller's buffer.
//
// A filter's `refine` must get the boxes strictly in order, with no memory to queue them in. So the boxes are
// fetched in pages: the nearest few, then the nearest beyond those, each page larger than the last.
#include "base/heap.h"
#include "bvh/query/query.h"

enum { FIRST_PAGE = 4, PAGE_GROWTH = 4, LARGEST_PAGE = 1024 };

// The farthest hit is on top.
typedef struct hit_heap {
    vcn_hit *hits;
    size_t count, capacity;
} hit_heap;

// Distances are never negative, so their bits sort as they do. No key is 0.
static uint64_t key_of(vcn_hit hit) {
    return ((uint64_t)vcni_float_bits(hit.distance) << 32 | hit.id) + 1;
}

static inline bool precedes(const void *a, const void *b) {
    return key_of(*(const vcn_hit *)a) < key_of(*(const vcn_hit *)b);
}

static const vcni_heap_order ORDER = {sizeof(vcn_hit), precedes};

static bool is_full(const hit_heap *heap) {
    return heap->capacity > 0 && heap->count == heap->capacity;
}

static bool is_beyond(const hit_heap *heap, vcn_hit hit) {
    return is_full(heap) && key_of(hit) > key_of(heap->hits[0]);
}

static void offer(hit_heap *heap, vcn_hit hit) {
    if (heap->count < heap->capacity)
        vcni_heap_push(ORDER, heap->hits, heap->count++, &hit);
    else if (is_full(heap) && !is_beyond(heap, hit))
        vcni_heap_replace(ORDER, heap->hits, heap->count, 0, &hit);
}

static size_t sort(hit_heap heap) {
    vcni_heap_sort(ORDER, heap.hits, heap.count, &(vcn_hit){0});
    return heap.count;
}

typedef struct hit_ranking {
    vcni_item_visit visit;
    hit_heap heap;
    uint64_t last_key; // Of the page before.
} hit_ranking;

static void rank_hit(vcni_item_visit *visit, vcn_hit hit) {
    hit_ranking *ranking = (hit_ranking *)visit;
    if (key_of(hit) <= ranking->last_key)
        return;
    offer(&ranking->heap, hit);
    if (is_full(&ranking->heap))
        visit->nodes.farthest = ranking->heap.hits[0].distance;
}

// The nearest boxes up to `farthest` that come after `last`, which may be NULL.
static size_t fetch_page(const vcni_query *query, const vcn_hit *last, float farthest, vcn_hit *page,
                         size_t size) {
    hit_ranking ranking = {.visit = {.nodes = {.nearest = last ? last->distance : query->cast.min_t,
                                               .farthest = vcni_min(farthest, FLT_MAX)},
                                     .query = query,
                                     .found = rank_hit},
                           .heap = {page, 0, size},
                           .last_key = last ? key_of(*last) : 0};
    query->target.type->visit(&ranking.visit);
    return sort(ranking.heap);
}

// Takes from the callback only what it may change: a greater distance and a lower limit.
static void refine(const vcni_query *query, vcn_hit box_hit, hit_heap *kept, float *max_distance) {
    vcn_hit hit = box_hit;
    float limit = *max_distance;
    bool is_hit = query->filter->refine(query->filter->context, query->index, &hit, &limit);
    *max_distance = vcni_min(limit, *max_distance);
    while (kept->count && kept->hits[0].distance > *max_distance)
        vcni_heap_pop(ORDER, kept->hits, kept->count--);
    hit = (vcn_hit){box_hit.id, vcni_max(hit.distance, box_hit.distance)};
    if (is_hit && hit.distance <= vcni_min(*max_distance, FLT_MAX))
        offer(kept, hit);
}

static void refine_in_order(const vcni_query *query, hit_heap *kept) {
    float max_distance = query->cast.max_t;
    vcn_hit page[LARGEST_PAGE];
    vcn_hit last;
    for (size_t size = FIRST_PAGE;; size = vcni_min_size(size * PAGE_GROWTH, LARGEST_PAGE)) {
        size_t count = fetch_page(query, size == FIRST_PAGE ? NULL : &last,
                                  is_full(kept) ? kept->hits[0].distance : max_distance, page, size);
        for (size_t i = 0; i < count; i++) {
            if (page[i].distance > max_distance || is_beyond(kept, page[i]))
                return;
            refine(query, page[i], kept, &max_distance);
        }
        if (count < size)
            return;
        last = page[count - 1];
    }
}

size_t vcni_query_hits(const vcni_query *query, vcn_hit *hits, size_t max_hits) {
    if (!query->filter->refine)
        return max_hits ? fetch_page(query, NULL, query->cast.max_t, hits, max_hits) : 0;
    hit_heap kept = {hits, 0, max_hits};
    refine_in_order(query, &kept);
    return sort(kept);
}
