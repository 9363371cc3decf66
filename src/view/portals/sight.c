// Portal culling: carries windows from the eye's room through the portals, breadth first, until nothing more
// comes into view. The beams that this leaves become frusta, by room, against which objects are culled.
//
// Following each path would take exponential time. Instead a passage keeps a few beams. A window that one of
// them covers goes no farther, and another is added or merged in. A beam that keeps growing becomes the whole
// portal, after which it cannot grow, so each is followed a bounded number of times.
#include "base/error.h"
#include "base/float_guard.h"
#include "base/numbers.h"
#include "base/sort.h"
#include "bvh/inputs.h"
#include "geometry/box.h"
#include "view/planes.h"
#include "view/portals/projection.h"
#include "view/portals/rooms.h"

// Sight lines that have come through one passage.
typedef struct portal_beam {
    vcni_window window;
    uint32_t passage, screen;
    uint32_t older;       // The beam before it in the same passage and screen, or VCN_NO_ID.
    uint32_t visit_count; // How often it has been followed.
    bool is_waiting;      // It is in the queue.
    bool is_whole;        // It holds all that the eye sees of the portal.
} portal_beam;

// All zeros is ready for use.
typedef struct traversal {
    VCNI_ARRAY(portal_beam) beams;
    vcni_u32_array newest; // The last beam of each passage; all VCN_NO_ID between walks.
    vcni_u32_array queue;
    vcni_projection projection;
    vcni_opening_scratch scratch;
} traversal;

// More of either keeps windows tighter in a tangled level, and raises the bound on time.
enum { MOST_BEAMS = 4, MOST_VISITS = 16 };

// Windows that fill all but this share of their hull are merged even if there is room for both.
static const double HARMLESS_WASTE = 0x1p-16;

typedef struct walker {
    traversal *walk;
    vcni_memory *memory;
    const vcn_rooms *rooms;
    uint32_t home, screen;
} walker;

static bool narrow(const walker *at, uint32_t entry, uint32_t passage, vcni_window *window) {
    const vcni_portal *portals = at->rooms->portals.items;
    const vcni_projection *projection = &at->walk->projection;
    return vcni_narrow_window(projection, &projection->screens[at->screen],
                              entry == VCN_NO_ID ? NULL : &portals[entry / 2].opening,
                              &portals[passage / 2].opening, window, &at->walk->scratch);
}

static bool enqueue(const walker *at, uint32_t beam) {
    traversal *walk = at->walk;
    if (walk->beams.items[beam].is_waiting)
        return true;
    if (!VCNI_RESERVE(at->memory, &walk->queue, walk->queue.count + 1))
        return false;
    walk->queue.items[walk->queue.count++] = beam;
    walk->beams.items[beam].is_waiting = true;
    return true;
}

static bool add_beam(const walker *at, uint32_t passage, const vcni_window *window) {
    traversal *walk = at->walk;
    if (!VCNI_RESERVE(at->memory, &walk->beams, walk->beams.count + 1))
        return false;
    uint32_t beam = (uint32_t)walk->beams.count++;
    walk->beams.items[beam] = (portal_beam){
        .window = *window, .passage = passage, .screen = at->screen, .older = walk->newest.items[passage]};
    walk->newest.items[passage] = beam;
    return enqueue(at, beam);
}

static bool grow_beam(const walker *at, uint32_t index, const vcni_window *window) {
    portal_beam *beam = &at->walk->beams.items[index];
    beam->window = *window;
    if (beam->visit_count >= MOST_VISITS) {
        vcni_window whole = at->walk->projection.screens[at->screen].view;
        if (narrow(at, VCN_NO_ID, beam->passage, &whole))
            beam->window = whole;
        beam->is_whole = true;
    }
    return enqueue(at, index);
}

static bool offer(const walker *at, uint32_t passage, const vcni_window *window) {
    const portal_beam *beams = at->walk->beams.items;
    uint32_t newest = at->walk->newest.items[passage], best = VCN_NO_ID, count = 0;
    for (uint32_t i = newest; i != VCN_NO_ID; i = beams[i].older, count++)
        if (beams[i].is_whole || vcni_window_covers(&beams[i].window, window, at->walk->projection.tolerance))
            return true;

    vcni_window merged, tightest;
    double least_waste =
        count < MOST_BEAMS ? HARMLESS_WASTE * vcni_polygon_area(window->corners, window->count) : INFINITY;
    for (uint32_t i = newest; i != VCN_NO_ID; i = beams[i].older) {
        double waste = vcni_window_merge(&beams[i].window, window, &merged);
        if (waste <= least_waste) {
            least_waste = waste;
            tightest = merged;
            best = i;
        }
    }
    return best == VCN_NO_ID ? add_beam(at, passage, window) : grow_beam(at, best, &tightest);
}

// A line passes no portal twice, and one that comes back to a room shows nothing new there.
static bool cross_room(const walker *at, uint32_t room, uint32_t entry, const vcni_window *window) {
    const vcn_rooms *rooms = at->rooms;
    for (uint32_t i = rooms->exit_starts.items[room]; i < rooms->exit_starts.items[room + 1]; i++) {
        uint32_t passage = rooms->exits.items[i], next = vcni_room_beyond(rooms, passage);
        if (!rooms->portals.items[passage / 2].is_open || (passage ^ 1) == entry || next == room ||
            next == at->home)
            continue;
        vcni_window narrowed = *window;
        if (narrow(at, entry, passage, &narrowed) && !offer(at, passage, &narrowed))
            return false;
    }
    return true;
}

static bool walk_screen(const walker *at) {
    traversal *walk = at->walk;
    size_t first_beam = walk->beams.count;
    walk->queue.count = 0;
    bool has_memory = cross_room(at, at->home, VCN_NO_ID, &walk->projection.screens[at->screen].view);
    for (size_t i = 0; i < walk->queue.count && has_memory; i++) {
        portal_beam *beam = &walk->beams.items[walk->queue.items[i]];
        beam->is_waiting = false;
        beam->visit_count++;
        vcni_window window = beam->window; // The beams may move.
        has_memory = cross_room(at, vcni_room_beyond(at->rooms, beam->passage), beam->passage, &window);
    }
    for (size_t i = first_beam; i < walk->beams.count; i++)
        walk->newest.items[walk->beams.items[i].passage] = VCN_NO_ID;
    return has_memory;
}

// Sets `projection` and `beams`, none of which leads into `room`. Returns false if memory runs out.
static bool traverse_portals(traversal *walk, vcni_memory *memory, const vcn_rooms *rooms, uint32_t room,
                             const vcn_frustum *frustum) {
    if (!VCNI_RESERVE(memory, &walk->newest, rooms->exits.count))
        return false;
    while (walk->newest.count < rooms->exits.count)
        walk->newest.items[walk->newest.count++] = VCN_NO_ID;
    walk->beams.count = 0;
    vcni_projection_init(&walk->projection, frustum, rooms->magnitude);
    for (uint32_t screen = 0; screen < walk->projection.screen_count; screen++)
        if (!walk_screen(&(walker){walk, memory, rooms, room, screen}))
            return false;
    return true;
}

static void release_traversal(traversal *walk, vcni_memory *memory) {
    VCNI_FREE(memory, &walk->beams);
    VCNI_FREE(memory, &walk->newest);
    VCNI_FREE(memory, &walk->queue);
}

struct vcn_sight {
    vcni_memory memory;
    traversal walk;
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
    release_traversal(&sight->walk, &memory);
    VCNI_FREE(&memory, &sight->keys);
    VCNI_FREE(&memory, &sight->rooms);
    VCNI_FREE(&memory, &sight->frusta);
    VCNI_FREE(&memory, &sight->offsets);
    VCNI_RELEASE(&memory, sight, 1);
}

static vcn_frustum frustum_of_beam(const traversal *walk, const vcn_rooms *rooms, uint32_t index) {
    const portal_beam *beam = &walk->beams.items[index];
    return vcni_window_frustum(&walk->projection, &walk->projection.screens[beam->screen],
                               &rooms->portals.items[beam->passage / 2].opening, &beam->window);
}

// Returns false, with the last results kept, if memory runs out.
static bool publish(vcn_sight *sight, const vcn_rooms *rooms, uint32_t home, const vcn_frustum *frustum) {
    const traversal *walk = &sight->walk;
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
    return traverse_portals(&sight->walk, &sight->memory, rooms, room, &copy) &&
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
