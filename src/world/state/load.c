// Loads saved bytes: checks them, and then replays the bodies' states into a new world.
#include "world/state/format.h"

#include "base/error.h"
#include "base/float_guard.h"

typedef struct saved_world {
    const vcni_payload_codec *codec;
    vcn_error *error;
    size_t record_count;
    size_t list_counts[3];
    const uint8_t *records, *lists;
    uint32_t highest_id;
} saved_world;

typedef struct saved_state {
    vcn_box box;
    const uint8_t *payload; // In place of the box, if there is a codec.
    vcn_body_options options;
} saved_state;

typedef struct saved_record {
    uint32_t id, flags;
    saved_state visible, queued;
    bool has_valid_states;
} saved_record;

static vcn_status fail_damaged(const saved_world *saved, size_t index, const char *cause) {
    return vcni_fail_damaged(saved->error, saved->codec ? saved->codec->format : &vcni_world_format, index,
                             cause);
}

static bool get_state(const uint8_t **cursor, const vcni_payload_codec *codec, saved_state *state) {
    state->payload = *cursor;
    *cursor += codec ? codec->size : 0;
    for (int axis = 0; !codec && axis < 3; axis++)
        state->box.min[axis] = vcni_get_float(cursor);
    for (int axis = 0; !codec && axis < 3; axis++)
        state->box.max[axis] = vcni_get_float(cursor);
    state->options.layers = vcni_get_u64(cursor);
    state->options.ignored_layers = vcni_get_u64(cursor);
    state->options.group = vcni_get_u32(cursor);
    uint32_t is_static = vcni_get_u32(cursor);
    state->options.is_static = is_static != 0;
    return is_static <= 1 && state->options.layers != 0 && vcni_box_is_valid(&state->box);
}

// False if the record runs into the lists.
static bool get_record(const uint8_t **cursor, const saved_world *saved, saved_record *record) {
    const uint8_t *end = saved->lists;
    *record = (saved_record){.has_valid_states = true};
    if (end - *cursor < VCNI_RECORD_SIZE)
        return false;
    record->id = vcni_get_u32(cursor);
    record->flags = vcni_get_u32(cursor);
    size_t state_count = vcni_count_bits(record->flags & (VCNI_SAVED_VISIBLE | VCNI_SAVED_QUEUED));
    if ((size_t)(end - *cursor) < state_count * vcni_state_size(saved->codec))
        return false;
    if (record->flags & VCNI_SAVED_VISIBLE)
        record->has_valid_states &= get_state(cursor, saved->codec, &record->visible);
    if (record->flags & VCNI_SAVED_QUEUED)
        record->has_valid_states &= get_state(cursor, saved->codec, &record->queued);
    return true;
}

// Whether some sequence of calls leaves a body with these flags.
static bool are_possible(uint32_t flags) {
    bool live = flags & VCNI_SAVED_LIVE;
    bool visible = flags & VCNI_SAVED_VISIBLE;
    bool settled = flags & VCNI_SAVED_SETTLED;
    bool queued = flags & VCNI_SAVED_QUEUED;
    bool removed = flags & VCNI_SAVED_REMOVED;
    bool is_untouched = live && visible && settled && !queued && !removed;
    if (flags > VCNI_SAVED_ALL || !(live || visible || settled) ||
        !(is_untouched || (flags & VCNI_SAVED_CHANGED)))
        return false;
    if (live ? !visible && !queued : queued)
        return false;
    return settled ? removed || (live && visible) : !removed;
}

static vcn_status read_header(saved_world *saved, vcni_reader content) {
    if (content.end - content.cursor < VCNI_HEADER_SIZE)
        return fail_damaged(saved, 0, "it is cut short");
    const uint8_t *cursor = content.cursor;
    uint64_t record_count = vcni_get_u64(&cursor);
    if (record_count > VCN_WORLD_MAX_BODIES)
        return fail_damaged(saved, 0, "it counts more bodies than a world holds");
    saved->record_count = (size_t)record_count;
    saved->records = content.cursor + VCNI_HEADER_SIZE;
    saved->lists = content.end;
    for (int list = 0; list < 3; list++) {
        uint64_t count = vcni_get_u64(&cursor);
        if (count > (size_t)(saved->lists - saved->records) / VCNI_PAIR_SIZE)
            return fail_damaged(saved, 0, "it counts more pairs than it holds");
        saved->list_counts[list] = (size_t)count;
        saved->lists -= count * VCNI_PAIR_SIZE;
    }
    return VCN_OK;
}

static vcn_status check_records(saved_world *saved) {
    const uint8_t *cursor = saved->records;
    for (size_t i = 0; i < saved->record_count; i++) {
        saved_record record;
        if (!get_record(&cursor, saved, &record))
            return fail_damaged(saved, i, "it counts more bodies than it holds");
        if (record.id == VCN_NO_ID || (i > 0 && record.id <= saved->highest_id))
            return fail_damaged(saved, i, "its ids are not in ascending order");
        if (!are_possible(record.flags) || !record.has_valid_states)
            return fail_damaged(saved, i, "a body has an invalid box, options or state");
        saved->highest_id = record.id;
    }
    return cursor == saved->lists ? VCN_OK : fail_damaged(saved, 0, "it holds more than it counts");
}

static uint32_t find_or_claim(vcn_world *world, uint32_t id) {
    uint32_t slot = vcni_find_slot(&world->bodies, id);
    return slot != VCNI_NONE ? slot : vcni_bodies_claim(&world->bodies, &world->settings.memory, id);
}

static vcn_status queue_state(vcn_world *world, const saved_world *saved, uint32_t slot, saved_state *state) {
    vcni_bodies *bodies = &world->bodies;
    const vcni_payload_codec *codec = saved->codec;
    if (codec) {
        vcn_status status = codec->get(codec->context, bodies->ids[slot], state->payload,
                                       bodies->queued_payloads + slot * bodies->payload_size, &state->box);
        if (status != VCN_OK)
            return status;
    }
    uint32_t number = vcni_classes_acquire(&bodies->class_table, &world->settings.memory, &state->options);
    if (number == VCNI_NONE)
        return vcni_fail_memory(saved->error);
    if (vcni_is(bodies, VCNI_LIVE, slot)) {
        vcni_queue_box(bodies, slot, &state->box);
        vcni_queue_class(bodies, slot, number);
    } else {
        vcni_queue_addition(bodies, slot, &state->box, number);
    }
    vcni_classes_release(&bodies->class_table, number);
    return VCN_OK;
}

static vcn_status restore_visible(vcn_world *world, const saved_world *saved, saved_record *record) {
    if (!(record->flags & VCNI_SAVED_VISIBLE))
        return VCN_OK;
    uint32_t slot = find_or_claim(world, record->id);
    return slot == VCNI_NONE ? vcni_fail_memory(saved->error)
                             : queue_state(world, saved, slot, &record->visible);
}

static vcn_status restore_changes(vcn_world *world, const saved_world *saved, saved_record *record) {
    vcni_bodies *bodies = &world->bodies;
    uint32_t slot = find_or_claim(world, record->id);
    if (slot == VCNI_NONE)
        return vcni_fail_memory(saved->error);
    vcni_set_flag(bodies, VCNI_SETTLED, slot, record->flags & VCNI_SAVED_SETTLED);
    vcni_set_flag(bodies, VCNI_REMOVED, slot, record->flags & VCNI_SAVED_REMOVED);
    vcni_set_flag(bodies, VCNI_CHANGED, slot, record->flags & VCNI_SAVED_CHANGED);
    if (record->flags & VCNI_SAVED_CHANGED) {
        vcni_queue_note(bodies, slot / 64);
        bodies->was_flushed = true;
    }
    if ((record->flags & VCNI_SAVED_VISIBLE) && !(record->flags & VCNI_SAVED_LIVE))
        vcni_queue_removal(bodies, slot);
    return record->flags & VCNI_SAVED_QUEUED ? queue_state(world, saved, slot, &record->queued) : VCN_OK;
}

static vcn_status restore_each(vcn_world *world, const saved_world *saved,
                               vcn_status (*restore)(vcn_world *, const saved_world *, saved_record *)) {
    const uint8_t *cursor = saved->records;
    saved_record record;
    vcn_status status = VCN_OK;
    while (status == VCN_OK && get_record(&cursor, saved, &record))
        status = restore(world, saved, &record);
    return status;
}

static vcn_status restore_bodies(vcn_world *world, const saved_world *saved) {
    if (saved->record_count == 0)
        return VCN_OK;
    if (!vcni_bodies_reserve(&world->bodies, &world->settings.memory, saved->record_count, saved->highest_id))
        return vcni_fail_memory(saved->error);
    vcn_status status = restore_each(world, saved, restore_visible);
    status = status == VCN_OK ? vcn_world_flush(world, saved->error) : status;
    if (status != VCN_OK)
        return status;
    vcni_world_settle(world);
    return restore_each(world, saved, restore_changes);
}

static bool is_settled(const vcn_world *world, uint32_t id) {
    return vcni_find_slot_with(&world->bodies, id, VCNI_SETTLED) != VCNI_NONE;
}

// The next update keeps such a pair without a look, and the pair store must be able to hold it.
static bool is_impossible(const vcn_world *world, vcn_pair pair) {
    const vcni_bodies *bodies = &world->bodies;
    uint32_t a = vcni_find_slot(bodies, pair.a);
    uint32_t b = vcni_find_slot(bodies, pair.b);
    if (vcni_is(bodies, VCNI_CHANGED, a) || vcni_is(bodies, VCNI_CHANGED, b))
        return false;
    return !vcni_boxes_overlap(&bodies->boxes[a], &bodies->boxes[b]) ||
           !vcni_classes_may_pair(vcni_class_of(bodies, a), vcni_class_of(bodies, b)) ||
           (vcni_is(bodies, VCNI_STATIC, a) && vcni_is(bodies, VCNI_STATIC, b));
}

static vcn_status restore_lists(vcn_world *world, const saved_world *saved) {
    vcni_pair_array *lists[3] = {&world->lists.pairs, &world->lists.events.began, &world->lists.events.ended};
    const uint8_t *cursor = saved->lists;
    for (int list = 0; list < 3; list++) {
        if (!VCNI_RESIZE(&world->settings.memory, lists[list], saved->list_counts[list]))
            return vcni_fail_memory(saved->error);
        for (size_t i = 0; i < saved->list_counts[list]; i++) {
            vcn_pair *pair = &lists[list]->items[i];
            pair->a = vcni_get_u32(&cursor);
            pair->b = vcni_get_u32(&cursor);
            if (pair->a >= pair->b || pair->b == VCN_NO_ID ||
                (i > 0 && vcni_pair_key(pair[-1]) >= vcni_pair_key(*pair)))
                return fail_damaged(saved, i, "its pairs are not in ascending order");
            // A pair that ended may name bodies that are gone.
            if (list < 2 && !(is_settled(world, pair->a) && is_settled(world, pair->b)))
                return fail_damaged(saved, i, "a pair names a body that it does not hold");
            if (list == 0 && is_impossible(world, *pair))
                return fail_damaged(saved, i, "a pair is of bodies that do not touch");
        }
    }
    world->lists.pair_count = world->lists.pairs.count;
    // The bytes do not say whether a narrow phase made the list.
    world->lists.omits_pairs = true;
    return VCN_OK;
}

vcn_status vcni_world_restore(vcn_world *world, const vcni_payload_codec *codec, vcni_reader content,
                              vcn_error *error) {
    saved_world saved = {.codec = codec, .error = error};
    vcn_status status = read_header(&saved, content);
    status = status == VCN_OK ? check_records(&saved) : status;
    status = status == VCN_OK ? restore_bodies(world, &saved) : status;
    return status == VCN_OK ? restore_lists(world, &saved) : status;
}

vcn_status vcn_world_load(const void *bytes, size_t size, const vcn_world_options *options, vcn_world **world,
                          vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_world_load(bytes, size, options, world, error));
    vcn_status status = vcn_world_create(options, world, error);
    if (status != VCN_OK)
        return status;
    vcni_reader content;
    status = vcni_frame_open(&vcni_world_format, bytes, size, &content, error);
    status = status == VCN_OK ? vcni_world_restore(*world, NULL, content, error) : status;
    if (status != VCN_OK) {
        vcn_world_destroy(*world);
        *world = NULL;
    }
    return status;
}
