// Divides rows into two groups, for packing and for splitting a page.
#ifndef VICINAL_INDEX_R_TREE_CHANGE_SPLIT_H
#define VICINAL_INDEX_R_TREE_CHANGE_SPLIT_H

#include "index/r_tree/page.h"

// Rows that follow each other without gaps.
typedef struct r_rows {
    r_word *words;
    size_t count, column_count, dimensions;
} r_rows;

static inline r_rows r_rows_of(const r_layout *layout, size_t level, r_word *words, size_t count) {
    return (r_rows){words, count, r_column_count(layout, level), layout->dimensions};
}

static inline r_rows r_slice(r_rows rows, size_t first, size_t end) {
    rows.words += first * rows.column_count;
    rows.count = end - first;
    return rows;
}

// Brings the `rank` rows to the front that are least in the coordinate that varies most.
void vcni_r_split_at(r_rows rows, size_t rank);

// Orders more rows than `capacity` so that a cut leaves two small pages, and returns where it is.
size_t vcni_r_split_page(r_rows rows, size_t capacity);

#endif
