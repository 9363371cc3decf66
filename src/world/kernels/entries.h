// The kernels that go into the world's table. world/kernels.h says what each does.
#ifndef VICINAL_WORLD_KERNELS_ENTRIES_H
#define VICINAL_WORLD_KERNELS_ENTRIES_H

#include "base/simd/simd.h"
#include "world/kernels.h"

bool VCNI_KERNEL(are_consecutive)(const uint32_t *ids, size_t stride, size_t count, uint32_t first);
size_t VCNI_KERNEL(find_in_range)(uint32_t *positions, const uint32_t *slots, size_t count, uint32_t lowest,
                                  uint32_t beyond);
bool VCNI_KERNEL(check_boxes)(vcn_box *to, const vcn_box *from, size_t stride, size_t count);
uint64_t VCNI_KERNEL(contained_boxes)(const vcn_box *outer, const vcn_box *inner, uint64_t wanted);
uint64_t VCNI_KERNEL(within_slack)(const vcni_references *references, const vcn_box *boxes, uint64_t wanted);
void VCNI_KERNEL(overlap_few)(const vcn_box *boxes, const vcn_box *few, size_t count, uint64_t *overlapping);
size_t VCNI_KERNEL(keep_new_candidates)(const vcni_proxies *proxies, const uint32_t *first,
                                        const uint32_t *second, size_t count, uint32_t *kept_first,
                                        uint32_t *kept_second);
vcni_edges_fn VCNI_KERNEL(review_edges);
vcni_edges_fn VCNI_KERNEL(test_edges);
size_t VCNI_KERNEL(test_watched)(const vcni_store *store, const vcni_bodies *bodies, size_t index,
                                 uint64_t *flips);
void VCNI_KERNEL(test_linked)(vcni_page *page, const vcni_bodies *bodies);
void VCNI_KERNEL(pack_in_order)(vcni_tree *tree, const vcn_box *boxes, const uint32_t *slots, size_t count);
size_t VCNI_KERNEL(test_all_pairs)(const vcni_tree *tree, vcn_pair *pairs, size_t capacity);
uint64_t VCNI_KERNEL(code_boxes)(const vcni_grid *shared_grid, const vcn_box *boxes, uint32_t *codes,
                                 uint64_t *wide);
void VCNI_KERNEL(sweep_cell)(vcni_cell_job *job, uint32_t index, vcni_pair_sink *sink);
void VCNI_KERNEL(make_keys)(uint64_t *keys, const uint32_t *first, const uint32_t *second, size_t count,
                            const vcni_bodies *bodies, vcni_key_format format);
void VCNI_KERNEL(count_keys)(const uint64_t *keys, size_t count, unsigned shift, uint32_t *counts);
void VCNI_KERNEL(deal_keys)(const uint64_t *keys, size_t count, unsigned shift, uint32_t *cursors,
                            uint64_t *to);
void VCNI_KERNEL(sort_bucket)(uint64_t *keys, uint64_t *scratch, size_t count, unsigned shift,
                              vcni_key_format format);
size_t VCNI_KERNEL(select_pairs)(vcn_pair *to, vcn_pairs pairs, const vcni_bodies *bodies, vcni_flag flag);
void VCNI_KERNEL(compare_pairs)(vcn_pairs *first, vcn_pairs *second, vcni_pair_array *only_first,
                                vcni_pair_array *only_second);
void VCNI_KERNEL(join_slots)(uint64_t *joined, const uint32_t *first, const uint32_t *second, size_t count);
size_t VCNI_KERNEL(keep_apart)(const uint64_t *joined, size_t count, const vcn_box *boxes, bool is_far,
                               uint32_t *first, uint32_t *second);
bool VCNI_KERNEL(are_live)(const vcni_bodies *bodies, const uint32_t *slots, size_t count, uint32_t *lowest,
                           uint32_t *highest);
void VCNI_KERNEL(queue_boxes)(const vcni_bodies *bodies, const vcn_box *boxes, size_t stride,
                              const uint32_t *slots, const uint32_t *items, size_t count);

// Eight boxes, by coordinate.
VCNI_ALWAYS_INLINE void load_boxes(const vcn_box *boxes, const uint32_t *indices, f8 columns[6]) {
    const float *rows[8];
    for (size_t i = 0; i < 8; i++)
        rows[i] = (const float *)&boxes[indices[i]];
    f8_load_columns(rows, columns);
}

VCNI_ALWAYS_INLINE void load_consecutive_boxes(const vcn_box *boxes, f8 columns[6]) {
    const float *rows[8];
    for (size_t i = 0; i < 8; i++)
        rows[i] = (const float *)&boxes[i];
    f8_load_columns(rows, columns);
}

// A float must be readable after each box.
VCNI_ALWAYS_INLINE bool boxes_overlap(const vcn_box *a, const vcn_box *b) {
    return both_at_most_xyz(a->min, b->max, b->min, a->max);
}

#endif
