// Hands out the slots of candidates, and links them to their bodies.
//
// Each frame goes through the watched candidates by slot, and is fast if neighbouring slots name the same
// bodies. So a first search, which goes cell by cell, leaves some slots free in every word, and a later
// candidate tries the words of its bodies' latest ones.
#include "world/store/store.h"

#include "world/kernels.h"

// Of 64 slots, a first search fills this many, and the store grows when it has the second many in use.
enum { FIRST_FILL = 58, MOST_FILL = 60 };

enum { FETCH_AHEAD = 8 };

size_t vcni_walk_on(vcni_walk *walk, uint32_t *edges) {
    const vcni_store *store = walk->store;
    const uint32_t *first_edges = store->proxies->first_edges;
    vcni_page *const *pages = store->pages.items;
    size_t written = 0;
    size_t count = walk->count;
    while (written + VCNI_WALK_WIDTH <= VCNI_WALK_BATCH) {
        for (; count < VCNI_WALK_WIDTH && walk->body_count; walk->body_count--) {
            if (walk->body_count > FETCH_AHEAD)
                vcni_prefetch(&first_edges[walk->bodies[FETCH_AHEAD]]);
            walk->edges[count] = first_edges[*walk->bodies++];
            count += walk->edges[count] != VCNI_NONE;
        }
        if (count == 0)
            break;
        for (size_t i = 0; i < count; i++)
            vcni_prefetch(&pages[walk->edges[i] / VCNI_PAGE_EDGES]->links[walk->edges[i] % VCNI_PAGE_EDGES]);
        size_t left = 0;
        for (size_t i = 0; i < count; i++) {
            uint32_t edge = edges[written++] = walk->edges[i];
            const vcni_page *page = pages[edge / VCNI_PAGE_EDGES];
            vcni_prefetch(&page->bodies[edge % VCNI_PAGE_EDGES]);
            uint32_t next = walk->edges[left] = page->links[edge % VCNI_PAGE_EDGES].next;
            left += next != VCNI_NONE;
        }
        count = left;
    }
    walk->count = count;
    return written;
}

// The new pages share one block, which is then large enough for huge pages if the store is.
static bool reserve_pages(vcni_store *store, vcni_memory *memory, size_t count) {
    if (count <= store->pages.count)
        return true;
    vcni_page *block;
    size_t extra = count - store->pages.count;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): its items are pointers
    if (!VCNI_RESERVE(memory, &store->pages, count) ||
        !VCNI_RESERVE(memory, &store->blocks, store->blocks.count + 1) ||
        !VCNI_ALLOCATE(memory, &block, extra))
        return false;
    store->blocks.items[store->blocks.count++] = (uint32_t)extra;
    for (vcni_page *page = block; page < block + extra; page++) {
        memset(page->flags, 0, sizeof page->flags);
        memset(page->bodies, 0, sizeof page->bodies);
        store->pages.items[store->pages.count++] = page;
    }
    return true;
}

static uint64_t free_in_word(const vcni_store *store, size_t word) {
    const vcni_page *page = store->pages.items[word / VCNI_PAGE_WORDS];
    size_t at = word % VCNI_PAGE_WORDS;
    return ~(page->flags[VCNI_LINKED][at] | page->flags[VCNI_TOUCHING][at] | page->flags[VCNI_ASKED][at]);
}

static uint32_t free_slot_near(vcni_store *store, const uint32_t bodies[2]) {
    for (int end = 0; end < 2; end++) {
        uint32_t edge = store->proxies->first_edges[bodies[end]];
        uint64_t free_slots = edge == VCNI_NONE ? 0 : free_in_word(store, edge / 128);
        if (free_slots)
            return vcni_bit_take(&free_slots, edge / 128);
    }
    uint64_t free_slots;
    while (!(free_slots = free_in_word(store, store->free_cursor)))
        if (++store->free_cursor == store->pages.count * VCNI_PAGE_WORDS)
            store->free_cursor = 0;
    return vcni_bit_take(&free_slots, store->free_cursor);
}

static void link_candidate(vcni_store *store, uint32_t slot, const uint32_t bodies[2]) {
    vcni_page *page = vcni_page_of(store, slot);
    for (uint32_t end = 0; end < 2; end++) {
        uint32_t edge = 2 * slot + end;
        uint32_t *first = &store->proxies->first_edges[bodies[end]];
        page->bodies[edge % VCNI_PAGE_EDGES] = bodies[end];
        page->links[edge % VCNI_PAGE_EDGES] = (vcni_link){*first, VCNI_NONE};
        // The first edge of an empty list takes its own write, which saves a branch that cannot be guessed.
        uint32_t next = *first == VCNI_NONE ? edge : *first;
        vcni_edge_link(store, next)->previous = *first == VCNI_NONE ? VCNI_NONE : edge;
        *first = edge;
    }
    size_t at = slot / 64 % VCNI_PAGE_WORDS;
    page->flags[VCNI_LINKED][at] |= (uint64_t)1 << slot % 64;
    page->flags[VCNI_WATCHED][at] |= (uint64_t)1 << slot % 64;
}

bool vcni_store_add(vcni_store *store, const vcni_search *search) {
    size_t count = vcni_search_count(search);
    bool is_first = !store->is_active;
    size_t needed = count + store->counts[VCNI_LINKED] + store->held_count;
    size_t words = vcni_divide_up(needed, is_first ? FIRST_FILL : MOST_FILL);
    size_t pages = vcni_divide_up(words, VCNI_PAGE_WORDS);
    // A count that wavers should not allocate again and again.
    if (pages > store->pages.count &&
        !reserve_pages(store, &search->settings->memory, pages + (is_first ? 0 : 1 + pages / 32)))
        return false;
    uint32_t next_slot = 0;
    for (const vcni_pair_sink *sink = search->sinks; sink < search->sinks + search->sink_count; sink++) {
        const uint64_t *found = sink->keys.items;
        for (size_t i = 0; i < sink->keys.count; i++) {
            if (i + FETCH_AHEAD < sink->keys.count)
                vcni_prefetch(&store->proxies->first_edges[vcni_second_slot(found[i + FETCH_AHEAD])]);
            uint32_t bodies[2] = {vcni_first_slot(found[i]), vcni_second_slot(found[i])};
            link_candidate(store, is_first ? next_slot : free_slot_near(store, bodies), bodies);
            next_slot += next_slot % 64 == FIRST_FILL - 1 ? 64 - FIRST_FILL + 1 : 1;
        }
    }
    store->counts[VCNI_LINKED] += count;
    store->counts[VCNI_WATCHED] += count;
    store->is_active = true;
    return true;
}

void vcni_store_flip(vcni_store *store, vcni_pair_flag flag, const uint32_t *slots, size_t count) {
    vcni_page *const *pages = store->pages.items;
    size_t set_count = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t *word = &pages[slots[i] / VCNI_PAGE_PAIRS]->flags[flag][slots[i] / 64 % VCNI_PAGE_WORDS];
        *word ^= (uint64_t)1 << slots[i] % 64;
        set_count += *word >> slots[i] % 64 & 1;
    }
    store->counts[flag] += 2 * set_count - count;
}

void vcni_store_unlink(vcni_store *store, uint32_t slot) {
    for (uint32_t edge = 2 * slot; edge <= 2 * slot + 1; edge++) {
        vcni_link link = *vcni_edge_link(store, edge);
        uint32_t *to_edge = link.previous == VCNI_NONE
                                ? &store->proxies->first_edges[vcni_edge_body(store, edge)]
                                : &vcni_edge_link(store, link.previous)->next;
        *to_edge = link.next;
        vcni_edge_link(store, link.next == VCNI_NONE ? edge : link.next)->previous = link.previous;
    }
    vcni_pair_set(store, VCNI_LINKED, slot, false);
    vcni_pair_set(store, VCNI_WATCHED, slot, false);
    store->held_count += vcni_pair_is(store, VCNI_TOUCHING, slot) || vcni_pair_is(store, VCNI_ASKED, slot);
}

void vcni_store_list_touching(const vcni_store *store, const vcni_settings *settings,
                              const vcni_bodies *bodies, vcni_key_format format, uint64_t *keys) {
    for (size_t index = 0; index < store->pages.count; index++) {
        uint32_t ends[2][VCNI_PAGE_PAIRS];
        size_t count = vcni_page_list(store->pages.items[index], VCNI_TOUCHING, ends);
        if (count == 0)
            continue;
        settings->kernels->make_keys(keys, ends[0], ends[1], count, bodies, format);
        keys += count;
    }
}

size_t vcni_page_list(const vcni_page *page, vcni_pair_flag flag, uint32_t ends[2][VCNI_PAGE_PAIRS]) {
    size_t count = 0;
    for (size_t word = 0; word < VCNI_PAGE_WORDS; word++) {
        for (uint64_t slots = page->flags[flag][word]; slots; count++) {
            const uint32_t *bodies = &page->bodies[2 * (size_t)vcni_bit_take(&slots, word)];
            ends[0][count] = bodies[0];
            ends[1][count] = bodies[1];
        }
    }
    return count;
}

static void clear_pages(vcni_store *store, size_t first) {
    for (size_t index = first; index < store->pages.count; index++)
        memset(store->pages.items[index]->flags, 0, sizeof store->pages.items[index]->flags);
}

void vcni_store_clear(vcni_store *store) {
    if (store->counts[VCNI_LINKED])
        memset(store->proxies->first_edges, 0xff, store->proxies->slot_count * sizeof(uint32_t));
    clear_pages(store, 0);
    store->proxies->references.count = 0;
    memset(store->counts, 0, sizeof store->counts);
    store->asked.count = store->asked_slots.count = store->asked_bodies.count = 0;
    store->free_cursor = store->held_count = 0;
    store->is_active = false;
}

void vcni_store_free(vcni_store *store, vcni_memory *memory) {
    vcni_store_clear(store);
    for (size_t block = 0, index = 0; block < store->blocks.count; index += store->blocks.items[block++])
        VCNI_RELEASE(memory, store->pages.items[index], store->blocks.items[block]);
    VCNI_FREE(memory, &store->blocks);
    VCNI_FREE(memory, &store->proxies->references);
    VCNI_FREE(memory, &store->pages); // NOLINT(bugprone-sizeof-expression): its items are pointers
    VCNI_FREE(memory, &store->asked);
    VCNI_FREE(memory, &store->asked_slots);
    VCNI_FREE(memory, &store->asked_bodies);
}

bool vcni_store_reserve_copy(vcni_store *store, vcni_memory *memory, const vcni_store *source) {
    return reserve_pages(store, memory, source->pages.count) &&
           VCNI_RESERVE(memory, &store->asked, source->asked.count) &&
           VCNI_RESERVE(memory, &store->asked_slots, source->asked_slots.count) &&
           VCNI_RESERVE(memory, &store->asked_bodies, source->asked_bodies.count);
}

void vcni_store_copy(vcni_store *store, const vcni_store *source) {
    for (size_t index = 0; index < source->pages.count; index++)
        *store->pages.items[index] = *source->pages.items[index];
    clear_pages(store, source->pages.count);
    memcpy(store->counts, source->counts, sizeof store->counts);
    VCNI_ASSIGN(&store->asked, &source->asked);
    VCNI_ASSIGN(&store->asked_slots, &source->asked_slots);
    VCNI_ASSIGN(&store->asked_bodies, &source->asked_bodies);
    store->free_cursor = source->free_cursor;
    store->is_active = source->is_active;
}
