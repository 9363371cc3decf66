// The vector code of the world, as a table for each instruction set.
#ifndef VICINAL_WORLD_KERNELS_H
#define VICINAL_WORLD_KERNELS_H

#include "base/simd/dispatch.h"
#include "world/hash/hash.h"
#include "world/store/store.h"

// What one job needs to sweep its cells.
typedef struct vcni_cell_job {
    _Alignas(64) const vcni_hash *hash;
    vcni_node *nodes; // NULL packs no tree.
    void *scratch;
    size_t tests, spare_tests; // Vector tests spent, and those allowed beyond what the pairs found justify.
} vcni_cell_job;

// A cell's scratch is this many columns of 4-byte items, each with room for vectors that run past the end.
enum { VCNI_CELL_COLUMNS = 12 };

static inline size_t vcni_cell_column_length(size_t entry_count) {
    return (entry_count + 32) / 16 * 16;
}

static inline size_t vcni_cell_scratch_words(size_t entry_count) {
    return vcni_cell_column_length(entry_count) * VCNI_CELL_COLUMNS / 2;
}

// With a slot in the store, from `review_edges`: its fat boxes do not overlap.
#define VCNI_FAT_BOXES_APART ((uint64_t)1 << 32)

// Writes slots in the store for some of the edges, and returns their number.
typedef size_t vcni_edges_fn(const vcni_store *store, const vcni_bodies *bodies, const uint32_t *edges,
                             size_t count, uint64_t *found);

typedef struct vcni_world_kernels {
    // Whether the ids count up from `first`.
    bool (*are_consecutive)(const uint32_t *ids, size_t stride, size_t count, uint32_t first);

    // Writes the positions of the slots from `lowest` to below `beyond`, and returns their number. May write
    // eight more.
    size_t (*find_in_range)(uint32_t *positions, const uint32_t *slots, size_t count, uint32_t lowest,
                            uint32_t beyond);

    // Whether the slots exist and hold live bodies. If so, it widens the range to cover them.
    bool (*are_live)(const vcni_bodies *bodies, const uint32_t *slots, size_t count, uint32_t *lowest,
                     uint32_t *highest);

    // Queues, for each of `items`, which ascend, that box for that slot.
    void (*queue_boxes)(const vcni_bodies *bodies, const vcn_box *boxes, size_t stride, const uint32_t *slots,
                        const uint32_t *items, size_t count);

    // Returns whether all the boxes are valid. With `to` it also copies them, or if not all are valid, some.
    bool (*check_boxes)(vcn_box *to, const vcn_box *from, size_t stride, size_t count);

    // Of 64 pairs of boxes, those among `wanted` in which the outer contains the inner.
    uint64_t (*contained_boxes)(const vcn_box *outer, const vcn_box *inner, uint64_t wanted);

    // Of 64 bodies, those among `wanted` that are within their slack. It may name others too.
    uint64_t (*within_slack)(const vcni_references *references, const vcn_box *boxes, uint64_t wanted);

    // Writes, for each of the `few` boxes, which of 64 `boxes` it overlaps.
    void (*overlap_few)(const vcn_box *boxes, const vcn_box *few, size_t count, uint64_t *overlapping);

    // Copies the pairs that VCNI_NEW_CANDIDATES asks for, and returns their number.
    size_t (*keep_new_candidates)(const vcni_proxies *proxies, const uint32_t *first, const uint32_t *second,
                                  size_t count, uint32_t *kept_first, uint32_t *kept_second);

    // The candidates that are not watched or whose fat boxes are apart; and, each once, those of changed
    // bodies that are wrongly marked as overlapping or not.
    vcni_edges_fn *review_edges, *test_edges;

    // Writes the slots of a page's watched candidates that are wrongly marked so, and returns their number.
    size_t (*test_watched)(const vcni_store *store, const vcni_bodies *bodies, size_t index, uint64_t *flips);

    // Marks those of a page's candidates that overlap.
    void (*test_linked)(vcni_page *page, const vcni_bodies *bodies);

    // For a small world: packs the boxes at `slots` into leaves in that order, in a tree with room for them.
    // Then counts the pairs of slots that overlap, and writes them in the same order if they fit.
    void (*pack_in_order)(vcni_tree *tree, const vcn_box *boxes, const uint32_t *slots, size_t count);
    size_t (*test_all_pairs)(const vcni_tree *tree, vcn_pair *pairs, size_t capacity);

    // Writes the codes of 64 boxes, each its cell's key and its bin, and notes the wide ones. Returns the
    // large.
    uint64_t (*code_boxes)(const vcni_grid *grid, const vcn_box *boxes, uint32_t *codes, uint64_t *wide);

    // Offers the pairs that begin in a cell, if there is a sink, and packs the cell's own bodies if the job
    // has nodes.
    void (*sweep_cell)(vcni_cell_job *job, uint32_t cell, vcni_pair_sink *sink);

    void (*join_slots)(uint64_t *joined, const uint32_t *first, const uint32_t *second, size_t count);

    // Writes the slots of the pairs whose boxes do not overlap, and returns their number.
    size_t (*keep_apart)(const uint64_t *joined, size_t count, const vcn_box *boxes, bool is_far,
                         uint32_t *first, uint32_t *second);

    // The steps of sorting pairs; world/pairs/search.h describes the keys. Buckets are told by the bits from
    // `shift` up, and `sort_bucket` turns one bucket of keys into pairs, in place.
    void (*make_keys)(uint64_t *keys, const uint32_t *first, const uint32_t *second, size_t count,
                      const vcni_bodies *bodies, vcni_key_format format);
    void (*count_keys)(const uint64_t *keys, size_t count, unsigned shift, uint32_t *counts);
    void (*deal_keys)(const uint64_t *keys, size_t count, unsigned shift, uint32_t *cursors, uint64_t *to);
    void (*sort_bucket)(uint64_t *keys, uint64_t *scratch, size_t count, unsigned shift,
                        vcni_key_format format);

    // Copies the pairs in which a body has `flag`, and returns their number. `to` has room for all of
    // `pairs`, and may be the same memory.
    size_t (*select_pairs)(vcn_pair *to, vcn_pairs pairs, const vcni_bodies *bodies, vcni_flag flag);

    // Takes pairs from the front of both lists and appends those that only one has to its array, until a list
    // is used up or an array is full.
    void (*compare_pairs)(vcn_pairs *first, vcn_pairs *second, vcni_pair_array *only_first,
                          vcni_pair_array *only_second);
} vcni_world_kernels;

VCNI_DECLARE_KERNELS(vcni_world_kernels, world_kernels);

#endif
