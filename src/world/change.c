// The calls that add, change and remove bodies. Each checks its whole batch, then fills the queue.
#include "world/body_batch.h"

#include "base/float_guard.h"

static vcn_status acquire_class(vcn_world *world, const vcn_body_options *options, size_t i, uint32_t *number,
                                vcn_error *error) {
    if (options && vcni_check_reserved(options->reserved, sizeof options->reserved, "", NULL))
        return vcni_fail(
            error, VCN_ERROR_ARGUMENT, i,
            "The reserved words of the vcn_body_options for item %zu are not zero; start from an "
            "all-zero struct.",
            i);
    *number = vcni_classes_acquire(&world->bodies.class_table, &world->settings.memory, options);
    return *number == VCNI_NONE ? vcni_fail_memory(error) : VCN_OK;
}

static vcn_status make_room(vcn_world *world, const vcni_body_batch *batch, vcn_error *error) {
    vcni_bodies *bodies = &world->bodies;
    size_t extra = batch->count;
    uint32_t highest_id = 0;
    for (size_t i = 0; batch->count <= VCN_WORLD_MAX_BODIES && i < batch->count; i++) {
        uint32_t id = vcni_batch_id(batch, i);
        highest_id = id > highest_id ? id : highest_id;
        extra -= vcni_find_slot(bodies, id) != VCNI_NONE;
    }
    if (extra > VCN_WORLD_MAX_BODIES - bodies->used_count)
        return vcni_fail(error, VCN_ERROR_LIMIT, 0,
                         "A world holds at most %d bodies; it has %zu and gets %zu.", VCN_WORLD_MAX_BODIES,
                         bodies->used_count, extra);
    return extra == 0 || vcni_bodies_reserve(bodies, &world->settings.memory, extra, highest_id)
               ? VCN_OK
               : vcni_fail_memory(error);
}

static bool comes_earlier(const vcni_body_batch *batch, size_t i) {
    size_t first = 0;
    while (vcni_batch_id(batch, first) != vcni_batch_id(batch, i))
        first++;
    return first < i;
}

static vcn_status add_one(vcn_world *world, const vcni_body_batch *batch, size_t i, uint32_t class_number,
                          vcn_error *error) {
    vcni_bodies *bodies = &world->bodies;
    uint32_t id = vcni_batch_id(batch, i);
    if (id == VCN_NO_ID)
        return vcni_fail_id(batch, i, "is VCN_NO_ID, which no body may have", error);
    uint32_t slot = vcni_find_slot(bodies, id);
    if (slot != VCNI_NONE && vcni_is(bodies, VCNI_LIVE, slot))
        return vcni_fail_id(batch, i, comes_earlier(batch, i) ? "comes twice" : "is in use already", error);
    if (!vcni_box_is_valid(vcni_batch_box(batch, i)))
        return vcni_fail_box(batch, i, error);
    if (slot == VCNI_NONE)
        slot = vcni_bodies_claim(bodies, &world->settings.memory, id);
    if (slot == VCNI_NONE)
        return vcni_fail_memory(error);
    vcni_queue_addition(bodies, slot, vcni_batch_box(batch, i), class_number);
    return VCN_OK;
}

static void remove_first(vcni_bodies *bodies, const vcni_body_batch *batch, size_t count) {
    for (size_t i = 0; i < count; i++)
        vcni_queue_removal(bodies, vcni_find_slot(bodies, vcni_batch_id(batch, i)));
}

// Adds the items from `*next` to `end`, and leaves `*next` at the first that is not in.
static vcn_status add_alike(vcn_world *world, const vcni_body_batch *batch, size_t *next, size_t end,
                            const vcn_body_options *options, vcn_error *error) {
    uint32_t number = 0;
    vcn_status status = acquire_class(world, options, *next, &number, error);
    if (status != VCN_OK)
        return status;
    while (*next < end && (status = add_one(world, batch, *next, number, error)) == VCN_OK)
        ++*next;
    vcni_classes_release(&world->bodies.class_table, number);
    return status;
}

// Adding as it checks is what finds an id that comes twice; a fault takes back the earlier ones.
static vcn_status add(vcn_world *world, vcni_body_batch batch, const vcn_body_options *options,
                      bool options_are_each, vcn_error *error) {
    vcn_status status = make_room(world, &batch, error);
    size_t added = 0;
    if (status == VCN_OK && !options_are_each)
        status = add_alike(world, &batch, &added, batch.count, options, error);
    while (status == VCN_OK && added < batch.count)
        status = add_alike(world, &batch, &added, added + 1, options + added, error);
    if (status != VCN_OK)
        remove_first(&world->bodies, &batch, added);
    return status;
}

vcn_status vcn_world_add(vcn_world *world, const uint32_t *ids, const vcn_box *boxes, size_t count,
                         const vcn_body_options *options, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_world_add(world, ids, boxes, count, options, error));
    if (!world || (!boxes && count))
        return vcni_fail_null(error, world ? "boxes" : "world");
    return add(world, vcni_packed_batch(ids, boxes, count), options, false, error);
}

vcn_status vcn_world_add_each(vcn_world *world, const uint32_t *ids, const vcn_box *boxes, size_t count,
                              const vcn_body_options *options, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_world_add_each(world, ids, boxes, count, options, error));
    if (!world || (!boxes && count))
        return vcni_fail_null(error, world ? "boxes" : "world");
    return add(world, vcni_packed_batch(ids, boxes, count), options, options != NULL, error);
}

vcn_status vcni_world_add_unplaced(vcn_world *world, const uint32_t *ids, size_t count,
                                   const vcn_body_options *options, bool options_are_each, vcn_error *error) {
    vcn_box nowhere = {0};
    return add(world, (vcni_body_batch){ids, sizeof *ids, &nowhere, 0, count}, options,
               options_are_each && options, error);
}

vcn_status vcn_world_remove(vcn_world *world, const uint32_t *ids, size_t count, vcn_error *error) {
    if (!world)
        return vcni_fail_null(error, "world");
    vcni_bodies *bodies = &world->bodies;
    vcni_body_batch batch = vcni_packed_batch(ids, NULL, count);
    // Clearing the flag as it checks is what finds an id that comes twice.
    size_t checked = 0;
    for (; checked < count; checked++) {
        uint32_t slot = vcni_find_slot_with(bodies, vcni_batch_id(&batch, checked), VCNI_LIVE);
        if (slot == VCNI_NONE)
            break;
        vcni_set_flag(bodies, VCNI_LIVE, slot, false);
    }
    if (checked == count) {
        remove_first(bodies, &batch, count);
        return VCN_OK;
    }
    for (size_t i = 0; i < checked; i++)
        vcni_set_flag(bodies, VCNI_LIVE, vcni_find_slot(bodies, vcni_batch_id(&batch, i)), true);
    bool is_known = vcni_find_slot_with(bodies, vcni_batch_id(&batch, checked), VCNI_LIVE) != VCNI_NONE;
    return vcni_fail_id(&batch, checked, is_known ? "comes twice" : "is not in the world", error);
}

vcn_status vcn_world_set_body_options(vcn_world *world, const uint32_t *ids, size_t count,
                                      const vcn_body_options *options, vcn_error *error) {
    if (!world)
        return vcni_fail_null(error, "world");
    vcni_bodies *bodies = &world->bodies;
    vcni_body_batch batch = vcni_packed_batch(ids, NULL, count);
    for (size_t i = 0; i < count; i++)
        if (vcni_find_slot_with(bodies, vcni_batch_id(&batch, i), VCNI_LIVE) == VCNI_NONE)
            return vcni_fail_id(&batch, i, "is not in the world", error);
    uint32_t number = 0;
    vcn_status status = acquire_class(world, options, 0, &number, error);
    if (status != VCN_OK)
        return status;
    for (size_t i = 0; i < count; i++)
        vcni_queue_class(bodies, vcni_find_slot(bodies, vcni_batch_id(&batch, i)), number);
    vcni_classes_release(&bodies->class_table, number);
    return VCN_OK;
}

vcn_status vcn_world_get_body(const vcn_world *world, uint32_t id, vcn_box *box, vcn_body_options *options) {
    if (!world)
        return VCN_ERROR_ARGUMENT;
    uint32_t slot = vcni_find_slot_with(&world->bodies, id, VCNI_LIVE);
    if (slot == VCNI_NONE)
        return VCN_ERROR_ID;
    if (box)
        *box = *vcni_latest_box(&world->bodies, slot);
    if (options)
        *options = vcni_class_options(vcni_latest_class(&world->bodies, slot));
    return VCN_OK;
}
