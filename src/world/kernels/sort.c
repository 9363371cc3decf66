// The loops that sort pairs, as keys. They are plain C, and are kernels because they shift by variables,
// which takes one instruction on newer processors and three on older ones.
#include "world/kernels/entries.h"

#include "base/sort.h"

enum { MAX_DIGIT_BITS = 10 };

// Two radix passes order a bucket by its top bits, and insertion settles the few ties. If that takes more
// than this many moves for each key, the keys are bunched, and get a full radix sort.
enum { MAX_MOVES_PER_KEY = 6 };

VCNI_ALWAYS_INLINE void make_keys(uint64_t *keys, const uint32_t *first, const uint32_t *second, size_t count,
                                  vcni_key_format format, const uint32_t *ids) {
    for (size_t i = 0; i < count; i++) {
        uint32_t a = ids ? vcni_squeeze_id(format, ids[first[i]]) : first[i] - format.lowest;
        uint32_t b = ids ? vcni_squeeze_id(format, ids[second[i]]) : second[i] - format.lowest;
        keys[i] = (uint64_t)(a < b ? a : b) << format.id_bits | (a < b ? b : a);
    }
}

void VCNI_KERNEL(make_keys)(uint64_t *keys, const uint32_t *first, const uint32_t *second, size_t count,
                            const vcni_bodies *bodies, vcni_key_format format) {
    for (size_t i = 0; i < count; i += 8)
        vcni_prefetch(keys + count + i);
    if (vcni_slots_are_ids(bodies))
        make_keys(keys, first, second, count, format, NULL);
    else
        make_keys(keys, first, second, count, format, bodies->ids);
}

void VCNI_KERNEL(join_slots)(uint64_t *joined, const uint32_t *first, const uint32_t *second, size_t count) {
    for (size_t i = 0; i < count; i += 8)
        vcni_prefetch(joined + count + i);
    for (size_t i = 0; i < count; i++)
        joined[i] = vcni_join_slots(first[i], second[i]);
}

void VCNI_KERNEL(count_keys)(const uint64_t *keys, size_t count, unsigned shift, uint32_t *counts) {
    for (size_t i = 0; i < count; i++) {
        vcni_prefetch(keys + i + 128);
        counts[keys[i] >> shift]++;
    }
}

void VCNI_KERNEL(deal_keys)(const uint64_t *keys, size_t count, unsigned shift, uint32_t *cursors,
                            uint64_t *to) {
    for (size_t i = 0; i < count; i++) {
        uint64_t key = keys[i];
        uint64_t *at = to + cursors[key >> shift]++;
        *at = key;
        vcni_prefetch(at + 8);
    }
}

static void sort_by_top_digits(uint64_t *keys, uint64_t *scratch, size_t count, unsigned key_bits) {
    unsigned digit_bits = (unsigned)vcni_min_size(
        vcni_min_size(vcni_bit_width(count) / 2 + 4, MAX_DIGIT_BITS), (key_bits + 1) / 2);
    unsigned low_shift = key_bits > 2 * digit_bits ? key_bits - 2 * digit_bits : 0;
    unsigned high_shift = low_shift + digit_bits;
    size_t digits = (size_t)1 << digit_bits;
    uint64_t mask = digits - 1;
    uint32_t low[1 << MAX_DIGIT_BITS];
    uint32_t high[1 << MAX_DIGIT_BITS];
    for (size_t first = 0; first < digits; first += 8) {
        i8_store(low + first, i8_set(0));
        i8_store(high + first, i8_set(0));
    }
    for (size_t i = 0; i < count; i++) {
        low[(keys[i] >> low_shift) & mask]++;
        high[(keys[i] >> high_shift) & mask]++;
    }
    counts_to_starts(low, digits);
    counts_to_starts(high, digits);
    for (size_t i = 0; i < count; i++)
        scratch[low[(keys[i] >> low_shift) & mask]++] = keys[i];
    for (size_t i = 0; i < count; i++)
        keys[high[(scratch[i] >> high_shift) & mask]++] = scratch[i];
}

static bool finish_by_insertion(uint64_t *keys, size_t count) {
    size_t moves = 0;
    uint64_t highest = keys[0];
    for (size_t i = 1; i < count; i++) {
        uint64_t key = keys[i];
        if (key >= highest) {
            highest = key;
            continue;
        }
        size_t at = i;
        for (; at > 0 && keys[at - 1] > key; at--)
            keys[at] = keys[at - 1];
        keys[at] = key;
        moves += i - at;
        if (moves > count * MAX_MOVES_PER_KEY)
            return false;
    }
    return true;
}

static void write_pairs(vcni_key_format format, uint64_t *keys, size_t count) {
    uint64_t mask = ((uint64_t)1 << format.id_bits) - 1;
    for (size_t i = 0; i < count; i++) {
        vcn_pair pair = {vcni_restore_id(format, (uint32_t)(keys[i] >> format.id_bits)),
                         vcni_restore_id(format, (uint32_t)(keys[i] & mask))};
        memcpy(&keys[i], &pair, sizeof pair);
    }
}

void VCNI_KERNEL(sort_bucket)(uint64_t *keys, uint64_t *scratch, size_t count, unsigned shift,
                              vcni_key_format format) {
    if (count > MAX_MOVES_PER_KEY)
        sort_by_top_digits(keys, scratch, count, shift);
    if (count > 1 && !finish_by_insertion(keys, count))
        memmove(keys, vcni_sort_keys(keys, scratch, count, 0, shift), count * sizeof *keys);
    write_pairs(format, keys, count);
}
