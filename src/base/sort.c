// Radix sorts. With scratch space they go by digits from the lowest up (LSD). In place they split by one bit
// at a time from the highest down (MSD), and finish with a rank sort.
#include "base/sort.h"

#include <string.h>

#include "base/numbers.h"
#include "base/partition.h"

// Below this many items, counting the smaller ones beats any sort that branches on the data.
enum { RANK_SORT_LIMIT = 32 };

// Wider digits mean fewer passes, but their counters and write positions must fit the first-level cache.
enum { MAX_DIGIT_BITS = 11 };

// Below this many ids, clearing the counters costs more than they save.
enum { FEWEST_LSD_IDS = 128 };

// With the counters, these take 24 KB of the stack.
enum { STACK_IDS = 4096 };

VCNI_ALWAYS_INLINE uint64_t key_at(const void *keys, size_t size, size_t index) {
    return size == sizeof(uint32_t) ? ((const uint32_t *)keys)[index] : ((const uint64_t *)keys)[index];
}

// For keys of 4 or 8 bytes, as `vcni_sort_keys` describes it, with digits of up to `widest` bits.
VCNI_ALWAYS_INLINE void *sort_by_digits(void *keys, void *scratch, size_t size, size_t count,
                                        unsigned low_bit, unsigned high_bit, unsigned widest) {
    widest = widest < MAX_DIGIT_BITS ? widest : MAX_DIGIT_BITS;
    unsigned passes = (high_bit - low_bit + widest - 1) / widest;
    unsigned digit_bits = (high_bit - low_bit + passes - 1) / passes;

    uint32_t starts[1 << MAX_DIGIT_BITS];
    for (unsigned shift = low_bit; shift < high_bit; shift += digit_bits) {
        size_t digits = (size_t)1 << vcni_min_size(high_bit - shift, digit_bits);
        uint64_t mask = digits - 1;
        memset(starts, 0, digits * sizeof *starts);
        for (size_t i = 0; i < count; i++)
            starts[key_at(keys, size, i) >> shift & mask]++;
        vcni_counts_to_starts(starts, digits, 1);
        for (size_t i = 0; i < count; i++) {
            uint64_t key = key_at(keys, size, i);
            size_t at = starts[key >> shift & mask]++;
            if (size == sizeof(uint32_t))
                ((uint32_t *)scratch)[at] = (uint32_t)key;
            else
                ((uint64_t *)scratch)[at] = key;
        }
        void *sorted = scratch;
        scratch = keys;
        keys = sorted;
    }
    return keys;
}

uint64_t *vcni_sort_keys(uint64_t *keys, uint64_t *scratch, size_t count, unsigned low_bit,
                         unsigned high_bit) {
    if (count < 2 || high_bit <= low_bit)
        return keys;
    return sort_by_digits(keys, scratch, sizeof *keys, count, low_bit, high_bit, vcni_bit_width(count) + 1);
}

// The number of low bits in which the ids do not all agree.
static unsigned differing_bits(const uint32_t *ids, size_t count) {
    uint32_t differing = 0;
    for (size_t i = 1; i < count; i++)
        differing |= ids[i] ^ ids[0];
    return vcni_bit_width(differing);
}

// Moves to the front the ids that lack the highest of those bits, and returns their number.
static size_t split_by_top_bit(uint32_t *ids, size_t count, unsigned bits) {
    uint32_t top_bit = (uint32_t)1 << (bits - 1);
    return vcni_partition_u32(ids, count, (ids[0] & ~top_bit) | (top_bit - 1));
}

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

// Each split takes a bit, so the recursion is at most 32 deep whatever the input.
void vcni_sort_ids(uint32_t *ids, size_t count) {
    while (count > RANK_SORT_LIMIT) {
        unsigned bits = differing_bits(ids, count);
        if (!bits)
            return;
        size_t low_count = split_by_top_bit(ids, count, bits);
        vcni_sort_ids(ids, low_count);
        ids += low_count;
        count -= low_count;
    }
    if (count > 1)
        rank_sort_ids(ids, count);
}

static void sort_through(uint32_t *ids, uint32_t *scratch, size_t count, unsigned bits) {
    if (sort_by_digits(ids, scratch, sizeof *ids, count, 0, bits, vcni_bit_width(count)) != ids)
        memcpy(ids, scratch, count * sizeof *ids);
}

// Splits the ids, which agree from `bits` up, until they fit the scratch.
static void sort_in_parts(uint32_t *ids, size_t count, unsigned bits, uint32_t *scratch, size_t room) {
    if (count < FEWEST_LSD_IDS || bits == 0) {
        vcni_sort_ids(ids, count);
    } else if (count <= room) {
        sort_through(ids, scratch, count, bits);
    } else {
        size_t low_count = split_by_top_bit(ids, count, bits);
        sort_in_parts(ids, low_count, bits - 1, scratch, room);
        sort_in_parts(ids + low_count, count - low_count, bits - 1, scratch, room);
    }
}

void vcni_sort_many_ids(uint32_t *ids, size_t count, size_t capacity) {
    unsigned bits = differing_bits(ids, count);
    uint32_t on_stack[STACK_IDS];
    if (count > STACK_IDS && capacity - count > STACK_IDS)
        sort_in_parts(ids, count, bits, ids + count, capacity - count);
    else
        sort_in_parts(ids, count, bits, on_stack, STACK_IDS);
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
