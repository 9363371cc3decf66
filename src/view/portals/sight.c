// What a camera sees: the beams of a walk as frusta, by room, and the objects that show in them.
#include "base/error.h"
#include "base/float_guard.h"
#include "base/numbers.h"
#include "base/sort.h"
#include "bvh/inputs.h"
#include "geometry/box.h"
#include "view/planes.h"
#include "view/portals/walk.h"

struct vcn_sight {
    vcni_memory memory;
    vcni_walk walk;
    vcni_u64_array keys; // A room above a beam, and as many again for sorting.

    // Of the last look that succeeded.
    size_t level_room_count;
    vcn_frustum frustum;
    vcni_u32_array rooms;
    VCNI_ARRAY(vcn_frustum) frusta;
    VCNI_ARRAY(size_t) offsets;
};

vcn_status vcn_sight_create(const vcn_sight_options *options, vcn_sight **sight, vcn_error *error) {
    if (!sight)
        return vcni_fail_null(error, "sight");
    *sight = NULL;
    vcni_memory memory;
    vcn_status status = VCNI_MEMORY_FROM_OPTIONS(&memory, options, "vcn_sight_options", error);
    if (status != VCN_OK)
        return status;
    vcn_sight *made;
    if (!VCNI_ALLOCATE(&memory, &made, 1))
        return vcni_fail_memory(error);
    memset(made, 0, sizeof *made);
    made->memory = memory;
    *sight = made;
    return VCN_OK;
}

void vcn_sight_destroy(vcn_sight *sight) {
    if (!sight)
        return;
    vcni_memory memory = sight->memory;
    vcni_walk_release(&sight->walk, &memory);
    VCNI_FREE(&memory, &sight->keys);
    VCNI_FREE(&memory, &sight->rooms);
    VCNI_FREE(&memory, &sight->frusta);
    VCNI_FREE(&memory, &sight->offsets);
    VCNI_RELEASE(&memory, sight, 1);
}

static vcn_frustum frustum_of_beam(const vcni_walk *walk, const vcn_rooms *rooms, uint32_t index) {
    const vcni_beam *beam = &walk->beams.items[index];
    return vcni_lens_frustum(&walk->lens, &walk->lens.screens[beam->screen],
                             &rooms->portals.items[beam->passage / 2].opening, &beam->window);
}

// Returns false, with the last results kept, if memory runs out.
static bool publish(vcn_sight *sight, const vcn_rooms *rooms, uint32_t home, const vcn_frustum *frustum) {
    const vcni_walk *walk = &sight->walk;
    size_t count = walk->beams.count + 1;
    vcni_memory *memory = &sight->memory;
    if (!VCNI_RESERVE(memory, &sight->keys, 2 * count) || !VCNI_RESERVE(memory, &sight->rooms, count) ||
        !VCNI_RESERVE(memory, &sight->frusta, count) || !VCNI_RESERVE(memory, &sight->offsets, count + 1))
        return false;

    uint64_t *keys = sight->keys.items;
    for (size_t i = 0; i + 1 < count; i++)
        keys[i] = (uint64_t)vcni_room_beyond(rooms, walk->beams.items[i].passage) << 32 | i;
    keys[count - 1] = (uint64_t)home << 32;
    keys = vcni_sort_keys(keys, keys + count, count, 32, 64);

    size_t room_count = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t room = (uint32_t)(keys[i] >> 32);
        if (i == 0 || room != sight->rooms.items[room_count - 1]) {
            sight->offsets.items[room_count] = i;
            sight->rooms.items[room_count++] = room;
        }
        sight->frusta.items[i] = room == home ? *frustum : frustum_of_beam(walk, rooms, (uint32_t)keys[i]);
    }
    sight->offsets.items[room_count] = count;
    sight->rooms.count = room_count;
    sight->offsets.count = room_count + 1;
    sight->frusta.count = count;
    sight->frustum = *frustum;
    sight->level_room_count = rooms->room_count;
    return true;
}

static const char *eye_fault(const double eye[4]) {
    bool is_direction = eye[3] == 0 && (eye[0] != 0 || eye[1] != 0 || eye[2] != 0);
    return eye[3] == 1 || is_direction ? NULL
                                       : "has an eye that is neither a point with 1 nor a direction with 0";
}

vcn_status vcn_sight_look(vcn_sight *sight, const vcn_rooms *rooms, uint32_t room, const vcn_frustum *frustum,
                          vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_sight_look(sight, rooms, room, frustum, error));
    if (!sight || !rooms || !frustum)
        return vcni_fail_null(error, !sight ? "sight" : !rooms ? "rooms" : "frustum");
    if (room >= rooms->room_count)
        return vcni_fail(error, VCN_ERROR_ID, 0, "The eye is in room %lu, but there are %zu rooms.",
                         (unsigned long)room, rooms->room_count);
    const char *fault = vcni_frustum_fault(frustum) ? vcni_frustum_fault(frustum) : eye_fault(frustum->eye);
    if (fault)
        return vcni_fail(error, VCN_ERROR_GEOMETRY, 0, "The frustum %s.", fault);
    vcn_frustum copy = *frustum; // It may be one of the last results.
    return vcni_walk_run(&sight->walk, &sight->memory, rooms, room, &copy) &&
                   publish(sight, rooms, room, &copy)
               ? VCN_OK
               : vcni_fail_memory(error);
}

vcn_visible_rooms vcn_sight_rooms(const vcn_sight *sight) {
    static const size_t NO_OFFSETS[1] = {0};
    if (!sight || !sight->rooms.count)
        return (vcn_visible_rooms){.offsets = NO_OFFSETS};
    return (vcn_visible_rooms){.rooms = sight->rooms.items,
                               .count = sight->rooms.count,
                               .frusta = sight->frusta.items,
                               .offsets = sight->offsets.items};
}

// The position of the first visible room that is not below `room`.
static size_t position_of(const vcn_sight *sight, uint32_t room) {
    size_t low = 0, high = sight->rooms.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (sight->rooms.items[middle] < room)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool shows(const vcn_sight *sight, const vcn_box *box, uint32_t room) {
    // The eye's own room has the whole frustum.
    if (room == VCN_NO_ID)
        return vcni_frustum_keeps_box(&sight->frustum, box);
    size_t position = position_of(sight, room);
    if (position == sight->rooms.count || sight->rooms.items[position] != room)
        return false;
    for (size_t i = sight->offsets.items[position]; i < sight->offsets.items[position + 1]; i++)
        if (vcni_frustum_keeps_box(&sight->frusta.items[i], box))
            return vcni_frustum_keeps_box(&sight->frustum, box);
    return false;
}

static vcn_status check_objects(const vcn_sight *sight, const vcni_inputs *boxes, const uint32_t *rooms,
                                vcn_error *error) {
    size_t count = boxes->count;
    if (count > UINT32_MAX)
        return vcni_fail(error, VCN_ERROR_LIMIT, 0, "The positions of %zu objects do not fit 32 bits.",
                         count);
    for (size_t i = 0; i < count; i++) {
        const vcn_box *box = vcni_input_at(boxes, i);
        if (!vcni_box_is_valid(box))
            return vcni_fail(error, VCN_ERROR_GEOMETRY, i, "Box %zu %s.", i, vcni_box_fault(box));
        if (rooms[i] != VCN_NO_ID && rooms[i] >= sight->level_room_count)
            return vcni_fail(error, VCN_ERROR_ID, i, "Object %zu is in room %lu, but there are %zu rooms.", i,
                             (unsigned long)rooms[i], sight->level_room_count);
    }
    return VCN_OK;
}

vcn_status vcn_sight_cull_boxes(const vcn_sight *sight, const vcn_box *boxes, size_t stride,
                                const uint32_t *object_rooms, size_t count, uint32_t *kept,
                                size_t *kept_count, vcn_error *error) {
    VCNI_GUARD_FLOATS(
        vcn_status, vcn_sight_cull_boxes(sight, boxes, stride, object_rooms, count, kept, kept_count, error));
    if (!sight || !kept_count)
        return vcni_fail_null(error, sight ? "kept_count" : "sight");
    if (count && (!boxes || !object_rooms || !kept))
        return vcni_fail_null(error, !boxes ? "boxes" : !kept ? "kept" : "object_rooms");
    if (!sight->rooms.count)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0, "The sight has not looked yet; call vcn_sight_look.");
    vcni_inputs objects = {.items = boxes, .stride = stride, .count = count};
    vcn_status status = vcni_check_stride(&objects.stride, sizeof *boxes, error);
    if (status == VCN_OK)
        status = check_objects(sight, &objects, object_rooms, error);
    if (status != VCN_OK)
        return status;
    *kept_count = 0;
    for (size_t i = 0; i < count; i++)
        if (shows(sight, vcni_input_at(&objects, i), object_rooms[i]))
            kept[(*kept_count)++] = (uint32_t)i;
    return VCN_OK;
}
