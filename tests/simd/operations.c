// Compiled once for each instruction set. It drops from each outcome only what scalar.h leaves open.
#include "operations.h"

#include <math.h>
#include <string.h>

#include "base/simd/simd.h"

#define NOTE(kind, expression) note_##kind(list, #expression, expression)

static void note_bytes(outcome_list *list, const char *expression, const void *bytes, size_t size) {
    outcome *next = &list->items[list->count++];
    *next = (outcome){.expression = expression};
    memcpy(next->words, bytes, size);
}

static void note_word(outcome_list *list, const char *expression, uint32_t word) {
    note_bytes(list, expression, &word, sizeof word);
}

static void note_float(outcome_list *list, const char *expression, float value) {
    note_bytes(list, expression, &value, sizeof value);
}

static void note_i8(outcome_list *list, const char *expression, i8 vector) {
    uint32_t lanes[8];
    i8_store(lanes, vector);
    note_bytes(list, expression, lanes, sizeof lanes);
}

static void note_f8(outcome_list *list, const char *expression, f8 vector) {
    float lanes[8];
    f8_store(lanes, vector);
    note_bytes(list, expression, lanes, sizeof lanes);
}

static void note_d4(outcome_list *list, const char *expression, d4 vector) {
    double lanes[4];
    d4_store(lanes, vector);
    note_bytes(list, expression, lanes, sizeof lanes);
}

static void note_m8(outcome_list *list, const char *expression, m8 mask) {
    note_word(list, expression, m8_bits(mask));
}

static f8 without_nans(f8 vector) {
    float lanes[8];
    f8_store(lanes, vector);
    for (int i = 0; i < 8; i++)
        lanes[i] = isnan(lanes[i]) ? 12345 : lanes[i];
    return f8_load(lanes);
}

// Processors differ in the sign and payload of a NaN that arithmetic gives.
static void note_rounded_f8(outcome_list *list, const char *expression, f8 vector) {
    note_f8(list, expression, without_nans(vector));
}

static void note_rounded_d4(outcome_list *list, const char *expression, d4 vector) {
    double lanes[4];
    d4_store(lanes, vector);
    for (int i = 0; i < 4; i++)
        lanes[i] = isnan(lanes[i]) ? 12345 : lanes[i];
    note_bytes(list, expression, lanes, sizeof lanes);
}

static m8 mask_of(unsigned bits) {
    static const uint32_t lane_bits[8] = {1, 2, 4, 8, 16, 32, 64, 128};
    return i8_less(i8_set(0), i8_and(i8_set(bits), i8_load(lane_bits)));
}

static void apply_to_floats(const operands *given, outcome_list *list) {
    f8 a = f8_load(given->floats[0]);
    f8 b = f8_load(given->floats[1]);
    NOTE(rounded_f8, f8_add(a, b));
    NOTE(rounded_f8, f8_sub(a, b));
    NOTE(rounded_f8, f8_mul(a, b));
    NOTE(rounded_f8, f8_div(a, b));
    NOTE(rounded_f8, f8_sqrt(a));
    NOTE(rounded_f8, f8_set(f8_sum(a)));
    NOTE(f8, f8_abs(a));
    NOTE(f8, f8_min(a, b));
    NOTE(f8, f8_max(a, b));
    NOTE(f8, f8_set(given->floats[2][0]));
    NOTE(f8, f8_shift_up(a));
    NOTE(f8, f8_select(mask_of(given->bits), a, b));
    NOTE(i8, i8_bits(a));
    NOTE(m8, f8_at_most(a, b));
    NOTE(m8, f8_less(a, b));
    NOTE(word,
         both_at_most_xyz(given->floats[0], given->floats[1], given->floats[0] + 4, given->floats[1] + 4));
}

static void apply_to_numbers(const operands *given, outcome_list *list) {
    f8 a = without_nans(f8_load(given->floats[0]));
    NOTE(float, f8_lowest(a));
    NOTE(float, f8_highest(a));
    NOTE(i8, i8_truncate(f8_min(f8_max(a, f8_set(-0x1p31F)), f8_set(0x1.fffffep30F))));

    // Adding 0 turns -0 into 0.
    f8 positive = f8_abs(without_nans(f8_load(given->floats[1])));
    NOTE(f8, f8_add(f8_rough_min(a, positive), f8_set(0)));
    NOTE(f8, f8_add(f8_rough_max(positive, a), f8_set(0)));

    // The product is exact, so there is one rounding either way.
    f8 small = f8_from_i8(i8_shift_right(i8_load(given->words[0]), 20));
    f8 other = f8_from_i8(i8_shift_right(i8_load(given->words[1]), 20));
    NOTE(f8, f8_rough_mul_add(small, other, a));
}

static void apply_to_words(const operands *given, outcome_list *list) {
    i8 a = i8_load(given->words[0]);
    i8 b = i8_load(given->words[1]);
    NOTE(i8, i8_set(given->words[0][0]));
    NOTE(i8, i8_add(a, b));
    NOTE(i8, i8_sub(a, b));
    NOTE(i8, i8_mul(a, b));
    NOTE(i8, i8_and(a, b));
    NOTE(i8, i8_or(a, b));
    NOTE(i8, i8_xor(a, b));
    NOTE(i8, i8_shift_left(a, given->shift));
    NOTE(i8, i8_shift_right(a, given->shift));
    NOTE(i8, i8_running_sum(a));
    NOTE(i8, i8_last(a));
    NOTE(i8, i8_min(a, b));
    NOTE(i8, i8_max(a, b));
    NOTE(i8, i8_reverse(a));
    NOTE(i8, i8_sort(a));
    NOTE(i8, i8_sort_bitonic(i8_min(i8_sort(a), i8_reverse(i8_sort(b)))));
    NOTE(f8, f8_from_i8(a));
    NOTE(f8, f8_from_bits(a));
    NOTE(m8, i8_less(a, b));
    NOTE(m8, i8_equal(a, b));
}

static void apply_to_masks(const operands *given, outcome_list *list) {
    const m8 masks[4] = {mask_of(given->bits), mask_of(given->words[0][0]), mask_of(~given->bits),
                         mask_of(given->words[1][0])};
    NOTE(m8, masks[0]);
    NOTE(m8, m8_and(masks[0], masks[1]));
    NOTE(m8, m8_or(masks[0], masks[1]));
    NOTE(word, m8_bits_of_four(masks));
    NOTE(word, lane_count(given->bits));
    NOTE(i8, i8_set_lanes(given->bits));

    // Kernels compact a list in place, so the copy may overlap its source.
    uint32_t words[16];
    memcpy(words, given->words, sizeof words);
    copy_set_lanes(words + given->shift % 9, words + 8, given->bits);
    note_bytes(list, "copy_set_lanes", words + given->shift % 9, lane_count(given->bits) * sizeof *words);
}

static void apply_sort(const operands *given, outcome_list *list) {
    // Finite, not negative, and different above the lowest three bits.
    i8 lanes = i8_shift_left(i8_set_lanes(0xff), 3);
    f8 keys = f8_from_bits(i8_or(i8_and(i8_load(given->words[0]), i8_set(0x7f7fffc7)), lanes));
    float sorted[8] = {0};
    uint32_t items[8] = {0};
    store_descending(sorted, items, keys, given->words[1], mask_of(given->bits));

    size_t size = lane_count(given->bits) * sizeof *items;
    f8_store(sorted, f8_from_bits(i8_and(i8_bits(f8_load(sorted)), i8_set(~7U))));
    note_bytes(list, "the keys of store_descending", sorted, size);
    note_bytes(list, "the items of store_descending", items, size);
}

static void apply_transpose(const operands *given, outcome_list *list) {
    const float *rows[8];
    for (size_t i = 0; i < 8; i++)
        rows[i] = given->floats[i % 3] + i / 3;
    f8 columns[6];
    f8_load_columns(rows, columns);
    for (size_t i = 0; i < 6; i++)
        note_f8(list, "f8_load_columns", columns[i]);
    f8 vectors[8];
    for (size_t i = 0; i < 8; i++)
        vectors[i] = f8_from_bits(i8_add(i8_bits(f8_load(given->floats[i % 3])), i8_set((uint32_t)i / 3)));
    f8_transpose(vectors);
    for (size_t i = 0; i < 8; i++)
        note_f8(list, "f8_transpose", vectors[i]);
}

// Random bounds seldom overlap on all three axes, so most are opened wide.
static void apply_to_boxes(const operands *given, outcome_list *list) {
    float boxes[2][8][7] = {{{0}}};
    uint32_t numbers[2][8];
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < 8; i++) {
            for (size_t bound = 0; bound < 6; bound++) {
                bool is_open = (given->words[side][i] >> 2 * bound & 3) != 0;
                boxes[side][i][bound] = !is_open    ? given->floats[side][(i + bound) % 8]
                                        : bound < 3 ? -INFINITY
                                                    : INFINITY;
            }
            numbers[side][7 - i] = (uint32_t)(8 * side + i);
        }
    }
    NOTE(word, overlapping_boxes((const float *)boxes, 7, numbers[0], numbers[1], 1));
}

static void apply_to_doubles(const operands *given, outcome_list *list) {
    d4 a = d4_load(given->doubles[0]);
    d4 b = d4_load(given->doubles[1]);
    NOTE(d4, d4_set(given->doubles[0][0]));
    NOTE(rounded_d4, d4_load_floats(given->floats[0] + 1));
    NOTE(rounded_d4, d4_add(a, b));
    NOTE(rounded_d4, d4_sub(a, b));
    NOTE(rounded_d4, d4_mul(a, b));
    NOTE(d4, d4_min(a, b));
    NOTE(d4, d4_max(a, b));
    NOTE(word, d4_at_most(a, b));
    NOTE(word, d4_less(a, b));
}

static void apply(const operands *given, outcome_list *list) {
    list->count = 0;
    apply_to_floats(given, list);
    apply_to_numbers(given, list);
    apply_to_words(given, list);
    apply_to_masks(given, list);
    apply_sort(given, list);
    apply_transpose(given, list);
    apply_to_boxes(given, list);
    apply_to_doubles(given, list);
}

const operation_table VCNI_KERNEL(operations) = {apply};
