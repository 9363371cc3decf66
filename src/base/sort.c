// Radix sorts: one in place for the results of a query, and a faster one for callers with scratch space.
#include "base/sort.h"

#include <string.h>

#include "base/compiler.h"

// Below this many items, counting the smaller ones beats any sort that branches on the data.
enum { RANK_SORT_LIMIT = 32 };

// Wider digits mean fewer passes, but their counters and write positions must fit the first-level cache.
enum { MAX_DIGIT_BITS = 11 };

static void rank_sort_ids(uint32_t *ids, size_t count) {
    uint32_t copy[RANK_SORT_LIMIT];
    memcpy(copy, ids, count * sizeof *ids);
    for (size_t i = 0; i < count; i++) {
        uint32_t rank = 0;
        for (size_t j = 0; j < count; j++)
            rank += copy[j] < copy[i];
        ids[rank] = copy[i];
    }
}

// Splits by one bit at a time, so the recursion is at most 32 deep whatever the input.
void vcni_sort_ids(uint32_t *ids, size_t count) {
    while (count > RANK_SORT_LIMIT) {
        uint32_t differing = 0;
        for (size_t i = 1; i < count; i++)
            differing |= ids[i] ^ ids[0];
        if (!differing)
            return;
        uint32_t top_bit = (uint32_t)1 << (vcni_bit_width(differing) - 1);
        size_t low_count = 0;
        for (size_t i = 0; i < count; i++) {
            uint32_t id = ids[i];
            ids[i] = ids[low_count];
            ids[low_count] = id;
            low_count += !(id & top_bit);
        }
        vcni_sort_ids(ids, low_count);
        ids += low_count;
        count -= low_count;
    }
    if (count > 1)
        rank_sort_ids(ids, count);
}

uint64_t *vcni_sort_keys(uint64_t *keys, uint64_t *scratch, size_t count, unsigned low_bit,
                         unsigned high_bit) {
    if (count < 2 || high_bit <= low_bit)
        return keys;
    unsigned widest = vcni_bit_width(count) + 1;
    widest = widest > MAX_DIGIT_BITS ? MAX_DIGIT_BITS : widest;
    unsigned passes = (high_bit - low_bit + widest - 1) / widest;
    unsigned digit_bits = (high_bit - low_bit + passes - 1) / passes;

    uint32_t starts[1 << MAX_DIGIT_BITS];
    for (unsigned shift = low_bit; shift < high_bit; shift += digit_bits) {
        size_t digits = (size_t)1 << (high_bit - shift < digit_bits ? high_bit - shift : digit_bits);
        uint64_t mask = digits - 1;
        memset(starts, 0, digits * sizeof *starts);
        for (size_t i = 0; i < count; i++)
            starts[(keys[i] >> shift) & mask]++;
        vcni_counts_to_starts(starts, digits, 1);
        for (size_t i = 0; i < count; i++)
            scratch[starts[(keys[i] >> shift) & mask]++] = keys[i];
        uint64_t *sorted = scratch;
        scratch = keys;
        keys = sorted;
    }
    return keys;
}

uint32_t vcni_rows_of_counts_to_starts(uint32_t *counts, size_t group_count, size_t row_count) {
    enum { BLOCK = 256 };
    uint32_t total = 0;
    for (size_t first = 0; first < group_count; first += BLOCK) {
        size_t width = group_count - first < BLOCK ? group_count - first : BLOCK;
        uint32_t starts[BLOCK] = {0};
        for (size_t row = 0; row < row_count; row++) {
            uint32_t *cells = counts + row * group_count + first;
            for (size_t i = 0; i < width; i++) {
                uint32_t here = cells[i];
                cells[i] = starts[i];
                starts[i] += here;
            }
        }
        for (size_t i = 0; i < width; i++) {
            uint32_t here = starts[i];
            starts[i] = total;
            total += here;
        }
        for (size_t row = 0; row < row_count; row++)
            for (size_t i = 0; i < width; i++)
                counts[row * group_count + first + i] += starts[i];
    }
    return total;
}
