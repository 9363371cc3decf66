// Grows, compacts and copies the table of bodies, and hands out slots.
#include "world/bodies/bodies.h"

#include "base/numbers.h"
#include "world/bodies/columns.h"

// Ids count as dense while they leave no more than about a third of the slots empty, plus this many.
enum { SPARE_DENSE_IDS = 16 };

// Growing copies the whole table, so a level that was loaded at once has room for one body in this many more.
enum { SPARE_SLOT_SHARE = 32 };

// Below this many bodies, looking up a batch of ids twice costs less than the memory to remember them.
enum { MIN_REMEMBERED_SLOTS = 256 };

// The flags come first, as the block begins with the first column and the boxes change places.
static vcni_columns columns_of(const vcni_bodies *source) {
    vcni_bodies *bodies = (vcni_bodies *)source;
    bool is_empty = !bodies->has_queue;
    return (vcni_columns){{{&bodies->flags, sizeof *bodies->flags, 64, 0, false},
                           {&bodies->ids, sizeof *bodies->ids, 1, 0xff, false},
                           {&bodies->boxes, sizeof(vcn_box), 1, 0, false},
                           {&bodies->queued_boxes, sizeof(vcn_box), 1, 0, !bodies->has_changes},
                           {&bodies->classes, sizeof(uint32_t), 1, 0, false},
                           {&bodies->queued_classes, sizeof(uint32_t), 1, 0, is_empty},
                           {&bodies->payloads, bodies->payload_size, 1, 0, false},
                           {&bodies->queued_payloads, bodies->payload_size, 1, 0, is_empty},
                           {&bodies->queued_words, sizeof(uint64_t), (size_t)64 * 64, 0, false},
                           {&bodies->dirty_words, sizeof(uint64_t), (size_t)64 * 64, 0, false}},
                          10,
                          bodies->slot_count};
}

static bool grow(vcni_bodies *bodies, vcni_memory *memory, size_t needed) {
    size_t step = needed < 64 ? bodies->slot_step : 64;
    size_t slot_count = vcni_divide_up(needed, step) * step;
    vcni_columns columns = columns_of(bodies);
    if (!vcni_columns_grow(&columns, memory, slot_count))
        return false;
    bodies->slot_count = slot_count;
    bodies->word_count = vcni_divide_up(slot_count, 64);
    return true;
}

static bool are_dense(size_t count, uint32_t highest_id) {
    return highest_id < count + count / 2 + SPARE_DENSE_IDS;
}

bool vcni_bodies_reserve(vcni_bodies *bodies, vcni_memory *memory, size_t extra, uint32_t highest_id) {
    size_t needed = bodies->used_count + extra;
    if (are_dense(needed, highest_id))
        needed = vcni_max_size(needed, (size_t)highest_id + 1);
    else // A table with few free slots would make the search for one long.
        needed += needed / (2 * SPARE_SLOT_SHARE);
    // With payloads a spare slot costs over twice as much, so the table grows in smaller steps.
    size_t step = bodies->slot_count / (bodies->payload_size ? 10 : 6);
    size_t spare = needed > 1024 ? needed / SPARE_SLOT_SHARE : 0;
    return needed <= bodies->slot_count ||
           grow(bodies, memory, vcni_max_size(needed + spare, bodies->slot_count + step));
}

// Each entry is a guess at the slot of the item at that position, so all must be slots.
static bool reserve_batch_slots(vcni_bodies *bodies, vcni_memory *memory, size_t slot_count) {
    vcni_u32_array *slots = &bodies->batch_slots;
    size_t known = slots->count;
    if (slot_count <= known || slot_count < MIN_REMEMBERED_SLOTS)
        return true;
    if (!VCNI_RESERVE_TIGHTLY(memory, slots, slot_count))
        return false;
    slots->count = slot_count;
    for (size_t i = known; i < slot_count; i++)
        slots->items[i] = (uint32_t)i;
    return true;
}

static uint32_t any_free_slot(vcni_bodies *bodies) {
    while (vcni_used_in_word(bodies, bodies->free_cursor) == UINT64_MAX)
        bodies->free_cursor = (bodies->free_cursor + 1) % bodies->word_count;
    uint64_t free_slots = ~vcni_used_in_word(bodies, bodies->free_cursor);
    return vcni_bit_take(&free_slots, bodies->free_cursor);
}

uint32_t vcni_bodies_claim(vcni_bodies *bodies, vcni_memory *memory, uint32_t id) {
    uint32_t slot = id;
    if (id >= bodies->slot_count || bodies->ids[id] != VCN_NO_ID) {
        slot = any_free_slot(bodies);
        if (!reserve_batch_slots(bodies, memory, bodies->slot_count) ||
            !vcni_map_put(&bodies->displaced, memory, id, slot))
            return VCNI_NONE;
    }
    bodies->ids[slot] = id;
    if (bodies->used_count == 0 || id < bodies->lowest_id)
        bodies->lowest_id = id;
    if (bodies->used_count == 0 || id > bodies->highest_id)
        bodies->highest_id = id;
    bodies->id_bits_used = id | (bodies->used_count ? bodies->id_bits_used : 0);
    bodies->used_count++;
    return slot;
}

void vcni_bodies_vacate(vcni_bodies *bodies, uint32_t slot) {
    if (bodies->ids[slot] != slot)
        vcni_map_remove(&bodies->displaced, bodies->ids[slot]);
    bodies->ids[slot] = VCN_NO_ID;
    bodies->used_count--;
    for (int flag = 0; flag < VCNI_FLAG_COUNT; flag++)
        vcni_set_flag(bodies, flag, slot, false);
}

bool vcni_bodies_can_go_home(const vcni_bodies *bodies) {
    return !vcni_slots_are_ids(bodies) && are_dense(bodies->used_count, bodies->highest_id);
}

static void free_table(vcni_bodies *bodies, vcni_memory *memory) {
    vcni_columns columns = columns_of(bodies);
    vcni_columns_free(&columns, memory);
    VCNI_FREE(memory, &bodies->displaced.entries);
    VCNI_FREE(memory, &bodies->batch_slots);
}

static bool move_bodies(vcni_bodies *to, vcni_memory *memory, const vcni_bodies *from) {
    uint32_t highest_id = 0;
    for (size_t slot = 0; slot < from->slot_count; slot++)
        if (from->ids[slot] != VCN_NO_ID && from->ids[slot] > highest_id)
            highest_id = from->ids[slot];
    if (!vcni_bodies_reserve(to, memory, from->used_count, highest_id))
        return false;
    vcni_columns to_columns = columns_of(to);
    vcni_columns from_columns = columns_of(from);
    for (uint32_t old = 0; old < from->slot_count; old++) {
        if (from->ids[old] == VCN_NO_ID)
            continue;
        uint32_t slot = vcni_bodies_claim(to, memory, from->ids[old]);
        if (slot == VCNI_NONE)
            return false;
        vcni_columns_copy_slot(&to_columns, slot, &from_columns, old);
        for (int flag = 0; flag < VCNI_FLAG_COUNT; flag++)
            vcni_set_flag(to, flag, slot, vcni_is(from, flag, old));
        if (vcni_bit(from->queued_words, old / 64))
            vcni_bit_set(to->queued_words, slot / 64);
        if (vcni_bit(from->dirty_words, old / 64))
            vcni_bit_set(to->dirty_words, slot / 64);
    }
    return true;
}

// Everything but the slots and the classes.
static void copy_counts(vcni_bodies *to, const vcni_bodies *from) {
    to->live_count = from->live_count;
    to->static_count = from->static_count;
    to->queued_move_count = from->queued_move_count;
    to->has_queue = from->has_queue;
    to->has_changes = from->has_changes;
    to->was_flushed = from->was_flushed;
}

void vcni_bodies_compact(vcni_bodies *bodies, vcni_memory *memory) {
    vcni_bodies compacted = {.slot_step = bodies->slot_step,
                             .payload_size = bodies->payload_size,
                             .class_table = bodies->class_table};
    copy_counts(&compacted, bodies);
    bool is_done = move_bodies(&compacted, memory, bodies);
    free_table(is_done ? bodies : &compacted, memory);
    if (is_done)
        *bodies = compacted;
}

bool vcni_bodies_reserve_copy(vcni_bodies *bodies, vcni_memory *memory, const vcni_bodies *source) {
    return (source->slot_count <= bodies->slot_count || grow(bodies, memory, source->slot_count)) &&
           reserve_batch_slots(bodies, memory, source->batch_slots.count) &&
           vcni_map_reserve_copy(&bodies->displaced, memory, &source->displaced) &&
           vcni_classes_reserve_copy(&bodies->class_table, memory, &source->class_table);
}

void vcni_bodies_copy(vcni_bodies *bodies, const vcni_bodies *source) {
    vcni_columns to = columns_of(bodies);
    vcni_columns from = columns_of(source);
    vcni_columns_copy(&to, &from);
    vcni_map_copy(&bodies->displaced, &source->displaced);
    vcni_classes_copy(&bodies->class_table, &source->class_table);
    copy_counts(bodies, source);
    bodies->used_count = source->used_count;
    bodies->lowest_id = source->lowest_id;
    bodies->highest_id = source->highest_id;
    bodies->id_bits_used = source->id_bits_used;
}

void vcni_bodies_free(vcni_bodies *bodies, vcni_memory *memory) {
    free_table(bodies, memory);
    vcni_classes_free(&bodies->class_table, memory);
}
