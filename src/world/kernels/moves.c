// Checks and queues a batch of moves. Ids that count up are taken eight at a time, wherever they stand in it.
#include "world/kernels/entries.h"

// How far ahead boxes are fetched in a pass, as the processor's own guess stops at the end of each page; and
// those of scattered slots.
enum { FETCH_AHEAD = 64, SLOTS_AHEAD = 16 };

bool VCNI_KERNEL(are_consecutive)(const uint32_t *ids, size_t stride, size_t count, uint32_t first) {
    size_t packed_count = stride == sizeof *ids ? count / 8 * 8 : 0;
    i8 expected = i8_add(i8_set(first), i8_set_lanes(0xff));
    i8 differing = i8_set(0);
    for (size_t i = 0; i < packed_count; i += 8, expected = i8_add(expected, i8_set(8)))
        differing = i8_or(differing, i8_xor(i8_load(ids + i), expected));
    for (size_t i = packed_count; i < count; i++)
        if (*(const uint32_t *)((const char *)ids + i * stride) != first + i)
            return false;
    return m8_bits(i8_equal(differing, i8_set(0))) == 0xff;
}

// Slots are below 2^31, so they compare as signed numbers.
size_t VCNI_KERNEL(find_in_range)(uint32_t *positions, const uint32_t *slots, size_t count, uint32_t lowest,
                                  uint32_t beyond) {
    size_t found = 0;
    size_t i = 0;
    for (; i + 8 <= count; i += 8) {
        i8 here = i8_load(slots + i);
        unsigned lanes = m8_bits(i8_less(here, i8_set(beyond))) & ~m8_bits(i8_less(here, i8_set(lowest)));
        i8_store(positions + found, i8_add(i8_set((uint32_t)i), i8_set_lanes(lanes)));
        found += lane_count(lanes);
    }
    for (; i < count; i++) {
        positions[found] = (uint32_t)i;
        found += (slots[i] >= lowest) & (slots[i] < beyond);
    }
    return found;
}

// Four packed boxes are three vectors. Each float is compared with the one three further on, which for a
// box's min is its max. So a box must follow the `count` that are checked, which is a multiple of 8.
VCNI_ALWAYS_INLINE bool check_packed_boxes(vcn_box *to, const vcn_box *from, size_t count) {
    f8 zero = f8_set(0);
    m8 finite = f8_at_most(zero, zero);
    m8 ordered[3] = {finite, finite, finite};
    for (size_t done = 0; done < count; done += 8) {
        for (size_t line = 0; done + FETCH_AHEAD < count && line < 3; line++) {
            vcni_prefetch((const char *)(from + done + FETCH_AHEAD) + 64 * line);
            if (to)
                vcni_prefetch((const char *)(to + done + FETCH_AHEAD) + 64 * line);
        }
        for (size_t i = 0; i < 6; i++) {
            const float *floats = (const float *)(from + done) + 8 * i;
            f8 values = f8_load(floats);
            finite = m8_and(finite, f8_at_most(f8_sub(values, values), zero));
            ordered[i % 3] = m8_and(ordered[i % 3], f8_at_most(values, f8_load(floats + 3)));
            if (to)
                f8_store((float *)(to + done) + 8 * i, values);
        }
    }
    // The constants are the lanes that hold a max.
    return (m8_bits(finite) & (m8_bits(ordered[0]) | 0x38) & (m8_bits(ordered[1]) | 0x8e) &
            (m8_bits(ordered[2]) | 0xe3)) == 0xff;
}

bool VCNI_KERNEL(check_boxes)(vcn_box *to, const vcn_box *from, size_t stride, size_t count) {
    size_t packed_count = stride == sizeof *from && count ? (count - 1) / 8 * 8 : 0;
    for (size_t i = packed_count; i < count; i++) {
        const vcn_box *box = (const vcn_box *)((const char *)from + i * stride);
        if (!vcni_box_is_valid(box))
            return false;
        if (to)
            to[i] = *box;
    }
    return to ? check_packed_boxes(to, from, packed_count) : check_packed_boxes(NULL, from, packed_count);
}

// Whether eight slots count up within one word.
VCNI_ALWAYS_INLINE bool is_run(const uint32_t *slots) {
    return m8_bits(i8_equal(i8_load(slots), i8_add(i8_set(slots[0]), i8_set_lanes(0xff)))) == 0xff &&
           slots[0] % 64 <= 64 - 8;
}

bool VCNI_KERNEL(are_live)(const vcni_bodies *bodies, const uint32_t *slots, size_t count, uint32_t *lowest,
                           uint32_t *highest) {
    uint32_t low = *lowest;
    uint32_t high = *highest;
    for (size_t i = 0; i < count;) {
        size_t end = vcni_min_size(i + 8, count);
        uint32_t length = end == i + 8 && is_run(slots + i) ? 8 : 1;
        for (; i < end; i += length) {
            uint32_t slot = slots[i];
            if (slot >= bodies->slot_count ||
                ~bodies->flags[slot / 64][VCNI_LIVE] >> slot % 64 & first_lanes(length))
                return false;
            low = slot < low ? slot : low;
            high = slot + length - 1 > high ? slot + length - 1 : high;
        }
    }
    *lowest = low;
    *highest = high;
    return true;
}

void VCNI_KERNEL(queue_boxes)(const vcni_bodies *bodies, const vcn_box *boxes, size_t stride,
                              const uint32_t *slots, const uint32_t *items, size_t count) {
    vcn_box *queued = bodies->queued_boxes;
    vcni_flag_words *flags = bodies->flags;
    for (size_t i = 0; i < count;) {
        size_t end = vcni_min_size(i + 8, count);
        if (end == i + 8 && stride == sizeof *boxes && items[i + 7] == items[i] + 7 &&
            is_run(slots + items[i])) {
            uint32_t slot = slots[items[i]];
            for (size_t part = 0; part < 6; part++)
                f8_store((float *)&queued[slot] + 8 * part,
                         f8_load((const float *)&boxes[items[i]] + 8 * part));
            flags[slot / 64][VCNI_MOVED] |= (uint64_t)UINT8_MAX << slot % 64;
            i = end;
        }
        for (; i < end; i++) {
            if (i + SLOTS_AHEAD < count)
                vcni_prefetch(queued[slots[items[i + SLOTS_AHEAD]]].max);
            uint32_t slot = slots[items[i]];
            queued[slot] = *(const vcn_box *)((const char *)boxes + items[i] * stride);
            flags[slot / 64][VCNI_MOVED] |= (uint64_t)1 << slot % 64;
        }
    }
}
