// What the kernels of the R-tree share: testing a stretch of rows against a rectangle.
//
// A vector may reach past a page's count, into unused rows or the next column. Those lanes are masked.
#ifndef VICINAL_INDEX_R_TREE_KERNELS_SEARCH_H
#define VICINAL_INDEX_R_TREE_KERNELS_SEARCH_H

#include "base/bitset.h"
#include "base/simd/simd.h"
#include "index/r_tree/kernels.h"

// A row passes if its minimum is at most `upper` and its maximum at least `lower`, on each axis.
typedef struct r_limits {
    d4 lower[3], upper[3];
} r_limits;

static inline d4 load_words(const r_word *words) {
    return d4_load(&words->real);
}

static inline size_t stretch_length(const r_page *page, size_t first) {
    return page->count > first ? vcni_min_size(page->count - first, R_STRETCH) : 0;
}

static inline uint64_t stretch_mask(size_t length) {
    return length < R_STRETCH ? ((uint64_t)1 << length) - 1 : UINT64_MAX;
}

// `mins` and `maxes` point into the columns of the first axis.
VCNI_ALWAYS_INLINE uint64_t test_stretch(const r_limits *limits, const r_word *mins, const r_word *maxes,
                                         size_t capacity, size_t length, size_t dimensions) {
    uint64_t passed = 0;
    for (size_t slot = 0; slot < length; slot += 4) {
        unsigned lanes = 15;
        for (size_t axis = 0; axis < dimensions; axis++)
            lanes &= d4_at_most(load_words(mins + axis * capacity + slot), limits->upper[axis]) &
                     d4_at_most(limits->lower[axis], load_words(maxes + axis * capacity + slot));
        passed |= (uint64_t)lanes << slot;
    }
    return passed & stretch_mask(length);
}

vcn_status VCNI_KERNEL(r_window)(r_view *view, r_window *window);
uint32_t VCNI_KERNEL(r_choose)(const r_layout *layout, const r_page *branch, const r_word *row);
vcn_status VCNI_KERNEL(r_descend)(r_writer *writer, const r_word *entry, r_step *path);
vcn_status VCNI_KERNEL(r_find)(r_writer *writer, const r_word *entry, r_step *path, bool *is_found);

#endif
