// The pair store: the candidates, which are the pairs of bodies that may pair and whose fat boxes overlap.
//
// A candidate keeps its slot for as long as it lasts. Each of its two ends is an edge in the doubly linked
// list of that body, so a body can list its candidates, and one of them goes in constant time. Slots come in
// pages, so the store grows without ever being copied.
#ifndef VICINAL_WORLD_STORE_STORE_H
#define VICINAL_WORLD_STORE_STORE_H

#include "world/pairs/search.h"

typedef enum vcni_pair_flag {
    VCNI_LINKED,      // A candidate. Its slot is free again once it has none of these flags.
    VCNI_WATCHED,     // May begin or end while both bodies stay within their slack.
    VCNI_OVERLAPPING, // The exact boxes do.
    VCNI_TOUCHING,    // A pair of the last update that succeeded.
    VCNI_ASKED,       // In the store's `asked`.
    VCNI_PAIR_FLAG_COUNT
} vcni_pair_flag;

enum { VCNI_PAGE_WORDS = 16, VCNI_PAGE_PAIRS = 64 * VCNI_PAGE_WORDS, VCNI_PAGE_EDGES = 2 * VCNI_PAGE_PAIRS };

// So that no edge is VCNI_NONE, also with the slots that are kept free.
enum { VCNI_MAX_CANDIDATES = 1500000000 };

typedef struct vcni_link {
    uint32_t next, previous; // Edges, or VCNI_NONE.
} vcni_link;

// Slot s has the edges 2s and 2s + 1.
typedef struct vcni_page {
    uint64_t flags[VCNI_PAIR_FLAG_COUNT][VCNI_PAGE_WORDS];
    uint32_t bodies[VCNI_PAGE_EDGES];
    vcni_link links[VCNI_PAGE_EDGES];
} vcni_page;

// All zeros but `proxies` is an empty store.
typedef struct vcni_store {
    vcni_proxies *proxies;
    bool is_active; // It holds every candidate of the last update.
    VCNI_ARRAY(vcni_page *) pages;
    vcni_u32_array blocks; // How many pages each block of memory has.
    size_t counts[VCNI_PAIR_FLAG_COUNT];
    size_t held_count;  // Slots that this update unlinked, and that are not free until it ends.
    size_t free_cursor; // The word at which the search for a free slot goes on.

    // For the narrow phase: the overlapping pairs in which a body changed in the last update, sorted by id;
    // their slots, each below a bit that says whether it touches; and the set of those bodies.
    vcni_pair_array asked;
    vcni_u32_array asked_slots;
    vcni_u64_array asked_bodies;
} vcni_store;

static inline vcni_page *vcni_page_of(const vcni_store *store, uint32_t slot) {
    return store->pages.items[slot / VCNI_PAGE_PAIRS];
}

static inline uint64_t *vcni_pair_word(const vcni_store *store, vcni_pair_flag flag, uint32_t slot) {
    return &vcni_page_of(store, slot)->flags[flag][slot / 64 % VCNI_PAGE_WORDS];
}

static inline bool vcni_pair_is(const vcni_store *store, vcni_pair_flag flag, uint32_t slot) {
    return *vcni_pair_word(store, flag, slot) >> slot % 64 & 1;
}

static inline void vcni_pair_set(vcni_store *store, vcni_pair_flag flag, uint32_t slot, bool value) {
    uint64_t *word = vcni_pair_word(store, flag, slot);
    store->counts[flag] += (size_t)value - (*word >> slot % 64 & 1);
    vcni_bit_assign(word, slot % 64, value);
}

// The body at an edge. That at the other end is at `edge ^ 1`.
static inline uint32_t vcni_edge_body(const vcni_store *store, uint32_t edge) {
    return vcni_page_of(store, edge / 2)->bodies[edge % VCNI_PAGE_EDGES];
}

static inline vcni_link *vcni_edge_link(const vcni_store *store, uint32_t edge) {
    return &vcni_page_of(store, edge / 2)->links[edge % VCNI_PAGE_EDGES];
}

static inline vcn_pair vcni_stored_pair(const vcni_store *store, const vcni_bodies *bodies, uint32_t slot) {
    return vcni_pair_of(bodies, vcni_edge_body(store, 2 * slot), vcni_edge_body(store, 2 * slot + 1));
}

// NOLINTBEGIN(bugprone-macro-parentheses): `edge` is declared here
#define VCNI_FOR_EDGES(edge, store, body)                                                                    \
    for (uint32_t edge = (store)->proxies->first_edges[body]; (edge) != VCNI_NONE;                           \
         (edge) = vcni_edge_link(store, edge)->next)
// NOLINTEND(bugprone-macro-parentheses)

// Goes through the lists of several bodies side by side, so that no step waits for the one before.
enum { VCNI_WALK_WIDTH = 32, VCNI_WALK_BATCH = 256 };

typedef struct vcni_walk {
    const vcni_store *store;
    const uint32_t *bodies;
    size_t body_count, count;
    uint32_t edges[VCNI_WALK_WIDTH];
} vcni_walk;

static inline vcni_walk vcni_walk_of(const vcni_store *store, const uint32_t *bodies, size_t count) {
    return (vcni_walk){.store = store, .bodies = bodies, .body_count = count};
}

// Writes up to VCNI_WALK_BATCH more edges, in any order, and returns their number: 0 at the end.
size_t vcni_walk_on(vcni_walk *walk, uint32_t *edges);

// Changes `flag` of each of the slots, of which none may come twice.
void vcni_store_flip(vcni_store *store, vcni_pair_flag flag, const uint32_t *slots, size_t count);

// Adds what a search for candidates found, all watched. False, with nothing added, if memory ran out.
bool vcni_store_add(vcni_store *store, const vcni_search *search);

// Takes a candidate from its bodies' lists, so that it is no longer linked or watched.
void vcni_store_unlink(vcni_store *store, uint32_t slot);

// Writes the bodies of the page's candidates that have `flag`, and returns their number.
size_t vcni_page_list(const vcni_page *page, vcni_pair_flag flag, uint32_t ends[2][VCNI_PAGE_PAIRS]);

// Writes the key of each touching pair.
void vcni_store_list_touching(const vcni_store *store, const vcni_settings *settings,
                              const vcni_bodies *bodies, vcni_key_format format, uint64_t *keys);

// Empties the store and makes it inactive. `vcni_store_free` also gives back its memory.
void vcni_store_clear(vcni_store *store);
void vcni_store_free(vcni_store *store, vcni_memory *memory);

// The caller copies the proxies.
bool vcni_store_reserve_copy(vcni_store *store, vcni_memory *memory, const vcni_store *source);
void vcni_store_copy(vcni_store *store, const vcni_store *source);

#endif
