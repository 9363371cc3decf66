// Shifts the origin of a world, as a move of every body: so the queue, rollback and events need know nothing.
#include "world/world.h"

#include "base/error.h"
#include "base/float_guard.h"

size_t vcni_world_list_live(const vcn_world *world, size_t *word, uint32_t ids[VCNI_LIVE_RUN]) {
    const vcni_bodies *bodies = &world->bodies;
    size_t count = 0;
    for (; *word < bodies->word_count && count + 64 <= VCNI_LIVE_RUN; ++*word)
        for (uint64_t live = bodies->flags[*word][VCNI_LIVE]; live;)
            ids[count++] = vcni_id_of(bodies, vcni_bit_take(&live, *word));
    return count;
}

vcn_status vcni_check_origin(const float origin[3], vcn_error *error) {
    if (!origin)
        return vcni_fail_null(error, "origin");
    if (!vcni_is_within(origin, FLT_MAX))
        return vcni_fail(error, VCN_ERROR_GEOMETRY, 0,
                         "The origin has a coordinate that is NaN or infinite.");
    return VCN_OK;
}

static vcn_box shifted_box(const vcni_bodies *bodies, uint32_t id, const float origin[3]) {
    vcn_box box = *vcni_latest_box(bodies, vcni_slot_of(bodies, id));
    for (int axis = 0; axis < 3; axis++) {
        box.min[axis] -= origin[axis];
        box.max[axis] -= origin[axis];
    }
    return box;
}

vcn_status vcn_world_shift_origin(vcn_world *world, const float origin[3], vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_world_shift_origin(world, origin, error));
    vcn_status status = world ? vcni_check_origin(origin, error) : vcni_fail_null(error, "world");
    if (status != VCN_OK)
        return status;
    vcni_bodies *bodies = &world->bodies;
    uint32_t ids[VCNI_LIVE_RUN];
    for (size_t word = 0, count; (count = vcni_world_list_live(world, &word, ids)) > 0;)
        for (size_t i = 0; i < count; i++) {
            vcn_box box = shifted_box(bodies, ids[i], origin);
            if (!vcni_box_is_valid(&box))
                return vcni_fail(error, VCN_ERROR_GEOMETRY, 0,
                                 "After the shift, the box of body %lu would be beyond the range of float.",
                                 (unsigned long)ids[i]);
        }
    for (size_t word = 0, count; (count = vcni_world_list_live(world, &word, ids)) > 0;)
        for (size_t i = 0; i < count; i++) {
            vcn_box box = shifted_box(bodies, ids[i], origin);
            vcni_queue_box(bodies, vcni_slot_of(bodies, ids[i]), &box);
        }
    return VCN_OK;
}
