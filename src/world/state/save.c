// Reads out a world's content: as bytes, as a hash, and as the list of its ids.
#include "world/state/format.h"

#include "base/sort.h"

const vcni_format vcni_world_format = {"VCNWORLD", "world", 1, VCNI_HEADER_SIZE, vcni_checksum};

// Writes, sorted, the ids of the live bodies or of all slots in use.
static void list_ids(const vcni_bodies *bodies, bool only_live, uint32_t *ids) {
    size_t count = 0;
    for (size_t word = 0; word < bodies->word_count; word++)
        for (uint64_t slots = only_live ? bodies->flags[word][VCNI_LIVE] : vcni_used_in_word(bodies, word);
             slots;)
            ids[count++] = bodies->ids[vcni_bit_take(&slots, word)];
    if (!vcni_slots_are_ids(bodies))
        vcni_sort_ids(ids, count);
}

vcn_status vcn_world_bodies(const vcn_world *world, uint32_t *ids, size_t capacity, size_t *count) {
    if (count)
        *count = world ? world->bodies.live_count : 0;
    if (!world || !count || (!ids && capacity))
        return VCN_ERROR_ARGUMENT;
    if (*count > capacity)
        return VCN_ERROR_BUFFER;
    if (*count)
        list_ids(&world->bodies, true, ids);
    return VCN_OK;
}

// The state that queries see, or the one that was last given.
static void put_state(uint8_t **cursor, const vcni_bodies *bodies, const vcni_payload_codec *codec,
                      uint32_t slot, bool is_latest) {
    if (codec) {
        const void *payload =
            is_latest ? vcni_latest_payload(bodies, slot) : bodies->payloads + slot * bodies->payload_size;
        codec->put(codec->context, bodies->ids[slot], payload, *cursor);
        *cursor += codec->size;
    } else {
        const vcn_box *box = is_latest ? vcni_latest_box(bodies, slot) : &bodies->boxes[slot];
        for (int axis = 0; axis < 3; axis++)
            vcni_put_u32(cursor, vcni_float_bits(box->min[axis]));
        for (int axis = 0; axis < 3; axis++)
            vcni_put_u32(cursor, vcni_float_bits(box->max[axis]));
    }
    const vcni_class *filter = is_latest ? vcni_latest_class(bodies, slot) : vcni_class_of(bodies, slot);
    vcni_put_u64(cursor, filter->layers);
    vcni_put_u64(cursor, filter->ignored_layers);
    vcni_put_u32(cursor, filter->group);
    vcni_put_u32(cursor, filter->is_static);
}

static uint32_t saved_flags(const vcni_bodies *bodies, uint32_t slot) {
    bool is_queued = vcni_is(bodies, VCNI_MOVED, slot) || vcni_is(bodies, VCNI_REFILTERED, slot);
    bool is_changed =
        vcni_is(bodies, VCNI_CHANGED, slot) || (vcni_queued_in_word(bodies, slot / 64) >> slot % 64 & 1);
    return (vcni_is(bodies, VCNI_LIVE, slot) ? VCNI_SAVED_LIVE : 0) |
           (vcni_is(bodies, VCNI_VISIBLE, slot) ? VCNI_SAVED_VISIBLE : 0) |
           (vcni_is(bodies, VCNI_SETTLED, slot) ? VCNI_SAVED_SETTLED : 0) |
           (vcni_is(bodies, VCNI_REMOVED, slot) ? VCNI_SAVED_REMOVED : 0) |
           (is_queued ? VCNI_SAVED_QUEUED : 0) | (is_changed ? VCNI_SAVED_CHANGED : 0);
}

static void put_record(uint8_t **cursor, const vcni_bodies *bodies, const vcni_payload_codec *codec,
                       uint32_t id) {
    uint32_t slot = vcni_slot_of(bodies, id);
    uint32_t flags = saved_flags(bodies, slot);
    vcni_put_u32(cursor, id);
    vcni_put_u32(cursor, flags);
    if (flags & VCNI_SAVED_VISIBLE)
        put_state(cursor, bodies, codec, slot, false);
    if (flags & VCNI_SAVED_QUEUED)
        put_state(cursor, bodies, codec, slot, true);
}

static void get_lists(const vcn_world *world, vcn_pairs lists[3]) {
    lists[0] = vcn_world_pairs(world);
    lists[1] = vcn_world_began(world);
    lists[2] = vcn_world_ended(world);
}

size_t vcni_world_content_size(const vcn_world *world, const vcni_payload_codec *codec) {
    const vcni_bodies *bodies = &world->bodies;
    vcn_pairs lists[3];
    get_lists(world, lists);
    size_t states = 0;
    for (size_t word = 0; word < bodies->word_count; word++)
        states += vcni_count_bits(bodies->flags[word][VCNI_VISIBLE]) +
                  vcni_count_bits(bodies->flags[word][VCNI_MOVED] | bodies->flags[word][VCNI_REFILTERED]);
    return VCNI_HEADER_SIZE + bodies->used_count * VCNI_RECORD_SIZE + states * vcni_state_size(codec) +
           (lists[0].count + lists[1].count + lists[2].count) * VCNI_PAIR_SIZE;
}

void vcni_world_put_content(const vcn_world *world, const vcni_payload_codec *codec, uint8_t *bytes) {
    const vcni_bodies *bodies = &world->bodies;
    vcn_pairs lists[3];
    get_lists(world, lists);
    uint8_t *cursor = bytes;

    // The ids are sorted at the end of the output. Each record is longer than its id, so the records never
    // overtake the ids that are still to be read.
    uint8_t *tail = bytes + vcni_world_content_size(world, codec) - bodies->used_count * sizeof(uint32_t);
    uint32_t *ids = (void *)(tail - (uintptr_t)tail % sizeof(uint32_t));
    list_ids(bodies, false, ids);

    vcni_put_u64(&cursor, bodies->used_count);
    for (int list = 0; list < 3; list++)
        vcni_put_u64(&cursor, lists[list].count);
    for (size_t i = 0; i < bodies->used_count; i++)
        put_record(&cursor, bodies, codec, ids[i]);
    for (int list = 0; list < 3; list++) {
        for (size_t i = 0; i < lists[list].count; i++) {
            vcni_put_u32(&cursor, lists[list].items[i].a);
            vcni_put_u32(&cursor, lists[list].items[i].b);
        }
    }
}

vcn_status vcn_world_save(const vcn_world *world, void *bytes, size_t capacity, size_t *size) {
    if (size)
        *size = 0;
    if (!world || !size)
        return VCN_ERROR_ARGUMENT;
    uint8_t *content;
    vcn_status status = vcni_frame_begin(&vcni_world_format, vcni_world_content_size(world, NULL), bytes,
                                         capacity, size, &content);
    if (status != VCN_OK)
        return status;
    vcni_world_put_content(world, NULL, content);
    vcni_frame_seal(&vcni_world_format, bytes, *size);
    return VCN_OK;
}

// Bodies are summed, as their slots depend on the order in which they came.
uint64_t vcni_world_hash_content(const vcn_world *world, const vcni_payload_codec *codec) {
    const vcni_bodies *bodies = &world->bodies;
    uint64_t hash = 0;
    for (size_t word = 0; word < bodies->word_count; word++) {
        for (uint64_t live = bodies->flags[word][VCNI_LIVE]; live;) {
            uint32_t slot = vcni_bit_take(&live, word);
            uint8_t state[VCNI_MAX_SAVED_PAYLOAD + VCNI_OPTIONS_SIZE];
            uint8_t *cursor = state;
            put_state(&cursor, bodies, codec, slot, true);
            hash += vcni_hash_word(vcni_checksum(state, (size_t)(cursor - state)), bodies->ids[slot]);
        }
    }
    vcn_pairs lists[3];
    get_lists(world, lists);
    for (int list = 0; list < 3; list++) {
        uint64_t sum = 0;
        for (size_t i = 0; i < lists[list].count; i++)
            sum += vcni_mix(vcni_pair_key(lists[list].items[i]));
        hash = vcni_hash_word(hash, sum);
    }
    return hash;
}

uint64_t vcn_world_hash(const vcn_world *world) {
    return world ? vcni_world_hash_content(world, NULL) : 0;
}
