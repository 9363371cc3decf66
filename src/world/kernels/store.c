// The box tests of the pair store: of pages of candidates, of bodies' lists, and of what a search offers.
#include "world/kernels/entries.h"

// From this many of a word's 64 pairs on, testing them all is faster than picking them out.
enum { DENSE_WORD = 32 };

// A box may lie across two cache lines.
VCNI_ALWAYS_INLINE void fetch_box(const vcn_box *box) {
    vcni_prefetch(&box->min[0]);
    vcni_prefetch(&box->max[2] + 1);
}

size_t VCNI_KERNEL(keep_new_candidates)(const vcni_proxies *proxies, const uint32_t *first,
                                        const uint32_t *second, size_t count, uint32_t *kept_first,
                                        uint32_t *kept_second) {
    const vcn_box *fat_boxes = proxies->fat_boxes;
    for (size_t i = 0; i < count; i++)
        fetch_box(&fat_boxes[second[i]]);
    size_t apart = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t a = kept_first[apart] = first[i];
        uint32_t b = kept_second[apart] = second[i];
        apart += !boxes_overlap(&fat_boxes[a], &fat_boxes[b]);
    }
    size_t kept = 0;
    for (size_t i = 0; i < apart; i++) {
        uint32_t a = kept_first[kept] = kept_first[i];
        uint32_t b = kept_second[kept] = kept_second[i];
        kept += (size_t)(a < b) | (size_t)!vcni_proxy_is(proxies, VCNI_MOVED_PROXY, b);
    }
    return kept;
}

VCNI_ALWAYS_INLINE const uint32_t *bodies_of(const vcni_page *page, uint32_t edge) {
    return &page->bodies[edge % VCNI_PAGE_EDGES & ~1U];
}

VCNI_ALWAYS_INLINE bool has_flag(const vcni_page *page, vcni_pair_flag flag, uint32_t edge) {
    return vcni_bit(page->flags[flag], edge % VCNI_PAGE_EDGES / 2);
}

VCNI_ALWAYS_INLINE void fetch_partners(vcni_page *const *pages, const uint32_t *edges, size_t count,
                                       const vcn_box *boxes, vcni_pair_flag flag) {
    for (size_t i = 0; i < count; i++) {
        const vcni_page *page = pages[edges[i] / VCNI_PAGE_EDGES];
        fetch_box(&boxes[page->bodies[edges[i] % VCNI_PAGE_EDGES ^ 1]]);
        vcni_prefetch(&page->flags[flag][edges[i] % VCNI_PAGE_EDGES / 128]);
    }
}

size_t VCNI_KERNEL(review_edges)(const vcni_store *store, const vcni_bodies *bodies, const uint32_t *edges,
                                 size_t count, uint64_t *found) {
    (void)bodies;
    const vcn_box *fat_boxes = store->proxies->fat_boxes;
    vcni_page *const *pages = store->pages.items;
    fetch_partners(pages, edges, count, fat_boxes, VCNI_WATCHED);
    size_t found_count = 0;
    for (size_t i = 0; i < count; i++) {
        const vcni_page *page = pages[edges[i] / VCNI_PAGE_EDGES];
        const uint32_t *ends = bodies_of(page, edges[i]);
        uint64_t are_apart = !boxes_overlap(&fat_boxes[ends[0]], &fat_boxes[ends[1]]);
        found[found_count] = edges[i] / 2 | are_apart * VCNI_FAT_BOXES_APART;
        found_count += are_apart | !has_flag(page, VCNI_WATCHED, edges[i]);
    }
    return found_count;
}

size_t VCNI_KERNEL(test_edges)(const vcni_store *store, const vcni_bodies *bodies, const uint32_t *edges,
                               size_t count, uint64_t *found) {
    const vcn_box *boxes = bodies->boxes;
    vcni_page *const *pages = store->pages.items;
    fetch_partners(pages, edges, count, boxes, VCNI_OVERLAPPING);
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++) {
        const vcni_page *page = pages[edges[i] / VCNI_PAGE_EDGES];
        const uint32_t *ends = bodies_of(page, edges[i]);
        found[wrong] = edges[i];
        wrong +=
            boxes_overlap(&boxes[ends[0]], &boxes[ends[1]]) != has_flag(page, VCNI_OVERLAPPING, edges[i]);
    }
    // If both bodies changed, the even edge speaks for the two.
    size_t found_count = 0;
    for (size_t i = 0; i < wrong; i++) {
        uint32_t edge = (uint32_t)found[i];
        found[found_count] = edge / 2;
        found_count +=
            (size_t)(edge % 2 == 0) | (size_t)!vcni_is(bodies, VCNI_CHANGED, vcni_edge_body(store, edge ^ 1));
    }
    return found_count;
}

// Of the 64 pairs of slots at `ends`, those that overlap. If it `fetches`, it does so for the next 64.
VCNI_ALWAYS_INLINE uint64_t test_dense(const char *ends, const vcn_box *boxes, bool fetches) {
    uint64_t overlapping = 0;
    for (size_t first = 0; first < 64; first += 8, ends += 16 * sizeof(uint32_t)) {
        for (size_t i = 0; fetches && i < 16; i++)
            fetch_box(&boxes[number_at(ends, 128 + i)]);
        overlapping |= (uint64_t)overlapping_boxes((const float *)boxes, 6, ends, ends + sizeof(uint32_t), 2)
                       << first;
    }
    return overlapping;
}

static uint64_t test_sparse(const void *ends, const vcn_box *boxes, uint64_t wanted) {
    uint64_t overlapping = 0;
    while (wanted) {
        size_t i = vcni_bit_take(&wanted, 0);
        overlapping |=
            (uint64_t)boxes_overlap(&boxes[number_at(ends, 2 * i)], &boxes[number_at(ends, 2 * i + 1)]) << i;
    }
    return overlapping;
}

// The same for those among `wanted`. A free slot of a page names some body all the same.
static uint64_t test_word(const void *ends, const vcn_box *boxes, uint64_t wanted, bool fetches) {
    if (vcni_count_bits(wanted) < DENSE_WORD)
        return test_sparse(ends, boxes, wanted);
    return wanted & (fetches ? test_dense(ends, boxes, true) : test_dense(ends, boxes, false));
}

// Writes which of the page's candidates that have `flag` overlap.
static void test_page(const vcni_page *page, vcni_pair_flag flag, const vcni_bodies *bodies,
                      uint64_t overlapping[VCNI_PAGE_WORDS]) {
    const uint64_t *wanted = page->flags[flag];
    bool is_far = bodies->slot_count > VCNI_CACHED_BOXES;
    for (size_t word = 0; is_far && word < VCNI_PAGE_WORDS; word++) {
        bool is_fetched_later = word > 0 && vcni_count_bits(wanted[word - 1]) >= DENSE_WORD;
        for (uint64_t slots = is_fetched_later ? 0 : wanted[word]; slots;) {
            const uint32_t *ends = &page->bodies[2 * (size_t)vcni_bit_take(&slots, word)];
            fetch_box(&bodies->boxes[ends[0]]);
            fetch_box(&bodies->boxes[ends[1]]);
        }
    }
    for (size_t word = 0; word < VCNI_PAGE_WORDS; word++) {
        const uint32_t *ends = page->bodies + 128 * word;
        overlapping[word] =
            wanted[word] ? test_word(ends, bodies->boxes, wanted[word], is_far && word + 1 < VCNI_PAGE_WORDS)
                         : 0;
    }
}

static void fetch_watched(const vcni_page *page) {
    for (size_t word = 0; word < VCNI_PAGE_WORDS; word++)
        for (size_t line = 0; page->flags[VCNI_WATCHED][word] && line < 8; line++)
            if (page->flags[VCNI_WATCHED][word] >> 8 * line & UINT8_MAX)
                vcni_prefetch_for_later(page->bodies + 128 * word + 16 * line);
}

size_t VCNI_KERNEL(test_watched)(const vcni_store *store, const vcni_bodies *bodies, size_t index,
                                 uint64_t *flips) {
    const vcni_page *page = store->pages.items[index];
    if (index + 2 < store->pages.count) {
        for (size_t word = 0; word < VCNI_PAGE_WORDS; word += 8) {
            vcni_prefetch(&store->pages.items[index + 2]->flags[VCNI_WATCHED][word]);
            vcni_prefetch(&store->pages.items[index + 2]->flags[VCNI_OVERLAPPING][word]);
        }
    }
    if (index + 1 < store->pages.count && bodies->slot_count > VCNI_CACHED_BOXES)
        fetch_watched(store->pages.items[index + 1]);
    uint64_t overlapping[VCNI_PAGE_WORDS];
    test_page(page, VCNI_WATCHED, bodies, overlapping);
    size_t count = 0;
    for (size_t word = 0; word < VCNI_PAGE_WORDS; word++)
        for (uint64_t wrong =
                 (overlapping[word] ^ page->flags[VCNI_OVERLAPPING][word]) & page->flags[VCNI_WATCHED][word];
             wrong;)
            flips[count++] = vcni_bit_take(&wrong, index * VCNI_PAGE_WORDS + word);
    return count;
}

void VCNI_KERNEL(test_linked)(vcni_page *page, const vcni_bodies *bodies) {
    test_page(page, VCNI_LINKED, bodies, page->flags[VCNI_OVERLAPPING]);
}

size_t VCNI_KERNEL(keep_apart)(const uint64_t *joined, size_t count, const vcn_box *boxes, bool is_far,
                               uint32_t *first, uint32_t *second) {
    size_t apart = 0;
    for (size_t begin = 0; begin < count; begin += 64) {
        const uint64_t *ends = joined + begin;
        uint64_t wanted = vcni_bits_in_range(begin / 64, 0, count);
        uint64_t overlapping;
        if (wanted < UINT64_MAX)
            overlapping = test_sparse(ends, boxes, wanted);
        else
            overlapping = test_word(ends, boxes, wanted, is_far && begin + 128 <= count);
        for (uint64_t left = wanted & ~overlapping; left; apart++) {
            uint64_t pair = ends[vcni_bit_take(&left, 0)];
            first[apart] = vcni_first_slot(pair);
            second[apart] = vcni_second_slot(pair);
        }
    }
    return apart;
}
