// Sorting of integers. Nothing here allocates.
#ifndef VICINAL_BASE_SORT_H
#define VICINAL_BASE_SORT_H

#include <stddef.h>
#include <stdint.h>

// Sorts distinct ids in place.
void vcni_sort_ids(uint32_t *ids, size_t count);

// The same for thousands of ids, on 24 KB of the stack. It is quickest if it can use as many again beyond
// `count`, within `capacity`.
void vcni_sort_many_ids(uint32_t *ids, size_t count, size_t capacity);

// A stable sort by the bits from `low_bit` up to, but not including, `high_bit`. `scratch` is as long as
// `keys`, which has fewer than 2^32 items. Returns the one of the two that holds the result.
uint64_t *vcni_sort_keys(uint64_t *keys, uint64_t *scratch, size_t count, unsigned low_bit,
                         unsigned high_bit);

// `vcni_counts_to_starts` for many rows, where going down one column would miss the cache in each.
uint32_t vcni_rows_of_counts_to_starts(uint32_t *counts, size_t group_count, size_t row_count);

// Turns counts into the positions at which each group starts, and returns the total. `counts` has a row of
// `group_count` for each of `row_count` jobs; within a group, the jobs follow each other.
static inline uint32_t vcni_counts_to_starts(uint32_t *counts, size_t group_count, size_t row_count) {
    if (row_count > 8)
        return vcni_rows_of_counts_to_starts(counts, group_count, row_count);
    uint32_t total = 0;
    for (size_t group = 0; group < group_count; group++) {
        for (size_t row = 0; row < row_count; row++) {
            uint32_t here = counts[row * group_count + group];
            counts[row * group_count + group] = total;
            total += here;
        }
    }
    return total;
}

#endif
