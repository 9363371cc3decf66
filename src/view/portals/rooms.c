// Creates a level, opens and closes its portals, and says which room holds a point.
#include "view/portals/rooms.h"

#include "base/error.h"
#include "base/float_guard.h"
#include "base/numbers.h"
#include "batch/batch.h"
#include "bvh/inputs.h"

static vcn_status check_portal(const vcn_rooms_data *data, size_t index, vcn_error *error) {
    const vcn_portal *portal = &data->portals[index];
    for (int side = 0; side < 2; side++)
        if (portal->rooms[side] >= data->room_count)
            return vcni_fail(error, VCN_ERROR_ID, index,
                             "Portal %zu leads to room %lu, but there are %zu rooms.", index,
                             (unsigned long)portal->rooms[side], data->room_count);
    if (portal->corner_count < 3)
        return vcni_fail(error, VCN_ERROR_GEOMETRY, index, "Portal %zu has fewer than three corners.", index);
    if (portal->corner_count > VCN_PORTAL_MAX_CORNERS)
        return vcni_fail(error, VCN_ERROR_LIMIT, index, "Portal %zu has more than %d corners.", index,
                         VCN_PORTAL_MAX_CORNERS);
    if (!portal->corners)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, index, "The corners of portal %zu are NULL.", index);
    return VCN_OK;
}

static vcn_status check_data(const vcn_rooms_data *data, vcn_error *error) {
    if (!data)
        return vcni_fail_null(error, "data");
    if (data->room_count > VCN_ROOMS_MAX_ITEMS || data->portal_count > VCN_ROOMS_MAX_ITEMS ||
        data->cell_count > VCN_ROOMS_MAX_ITEMS)
        return vcni_fail(error, VCN_ERROR_LIMIT, 0,
                         "A level may have at most %d rooms, and as many portals and cells.",
                         VCN_ROOMS_MAX_ITEMS);
    if (data->portal_count && !data->portals)
        return vcni_fail_null(error, "data->portals");
    if (data->cell_count && !data->cells)
        return vcni_fail_null(error, "data->cells");
    vcn_status status = vcni_check_reserved(data->reserved, sizeof data->reserved, "vcn_rooms_data", error);
    for (size_t i = 0; i < data->portal_count && status == VCN_OK; i++)
        status = check_portal(data, i, error);
    return status;
}

static vcn_status copy_portals(vcn_rooms *rooms, const vcn_rooms_data *data, vcn_error *error) {
    size_t corner_count = 0;
    for (size_t i = 0; i < data->portal_count; i++)
        corner_count += data->portals[i].corner_count;
    vcni_opening_scratch *scratch;
    if (!VCNI_RESIZE(&rooms->memory, &rooms->portals, data->portal_count) ||
        !VCNI_RESERVE(&rooms->memory, &rooms->corners, corner_count) ||
        !VCNI_ALLOCATE(&rooms->memory, &scratch, 1))
        return vcni_fail_memory(error);

    vcn_status status = VCN_OK;
    for (size_t i = 0; i < data->portal_count && status == VCN_OK; i++) {
        const vcn_portal *given = &data->portals[i];
        vcni_portal *portal = &rooms->portals.items[i];
        *portal = (vcni_portal){.rooms = {given->rooms[0], given->rooms[1]}, .is_open = true};
        const char *fault =
            vcni_opening_init(&portal->opening, given, rooms->corners.items + rooms->corners.count, scratch);
        if (fault)
            status = vcni_fail(error, VCN_ERROR_GEOMETRY, i, "Portal %zu %s.", i, fault);
        rooms->corners.count += given->corner_count;
        rooms->magnitude = vcni_greater(rooms->magnitude, portal->opening.magnitude);
    }
    VCNI_RELEASE(&rooms->memory, scratch, 1);
    return status;
}

static vcn_status list_exits(vcn_rooms *rooms, vcn_error *error) {
    uint32_t passage_count = (uint32_t)(2 * rooms->portals.count);
    if (!VCNI_RESIZE(&rooms->memory, &rooms->exits, passage_count) ||
        !VCNI_RESIZE(&rooms->memory, &rooms->exit_starts, rooms->room_count + 1))
        return vcni_fail_memory(error);
    uint32_t *starts = rooms->exit_starts.items;
    memset(starts, 0, rooms->exit_starts.count * sizeof *starts);
    for (uint32_t passage = 0; passage < passage_count; passage++)
        starts[vcni_room_beyond(rooms, passage ^ 1)]++;
    for (size_t room = 0; room < rooms->room_count; room++)
        starts[room + 1] += starts[room];
    for (uint32_t passage = passage_count; passage-- > 0;)
        rooms->exits.items[--starts[vcni_room_beyond(rooms, passage ^ 1)]] = passage;
    return VCN_OK;
}

vcn_status vcn_rooms_create(const vcn_rooms_data *data, const vcn_rooms_options *options, vcn_rooms **rooms,
                            vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_rooms_create(data, options, rooms, error));
    if (!rooms)
        return vcni_fail_null(error, "rooms");
    *rooms = NULL;
    vcni_memory memory;
    vcn_status status = check_data(data, error);
    if (status == VCN_OK)
        status = VCNI_MEMORY_FROM_OPTIONS(&memory, options, "vcn_rooms_options", error);
    if (status != VCN_OK)
        return status;
    vcn_rooms *made;
    if (!VCNI_ALLOCATE(&memory, &made, 1))
        return vcni_fail_memory(error);
    *made = (vcn_rooms){.memory = memory, .room_count = data->room_count};

    status = copy_portals(made, data, error);
    if (status == VCN_OK)
        status = list_exits(made, error);
    if (status == VCN_OK)
        status = vcni_cells_init(&made->cells, data, &made->memory, error);
    if (status == VCN_OK)
        *rooms = made;
    else
        vcn_rooms_destroy(made);
    return status;
}

void vcn_rooms_destroy(vcn_rooms *rooms) {
    if (!rooms)
        return;
    vcni_memory memory = rooms->memory;
    vcni_cells_release(&rooms->cells, &memory);
    VCNI_FREE(&memory, &rooms->portals);
    VCNI_FREE(&memory, &rooms->corners);
    VCNI_FREE(&memory, &rooms->exits);
    VCNI_FREE(&memory, &rooms->exit_starts);
    VCNI_RELEASE(&memory, rooms, 1);
}

vcn_status vcn_rooms_set_open(vcn_rooms *rooms, const uint32_t *portals, size_t count, bool is_open,
                              vcn_error *error) {
    if (!rooms || (count && !portals))
        return vcni_fail_null(error, rooms ? "portals" : "rooms");
    for (size_t i = 0; i < count; i++)
        if (portals[i] >= rooms->portals.count)
            return vcni_fail(error, VCN_ERROR_ID, i, "Item %zu is portal %lu, but there are %zu portals.", i,
                             (unsigned long)portals[i], rooms->portals.count);
    for (size_t i = 0; i < count; i++)
        rooms->portals.items[portals[i]].is_open = is_open;
    return VCN_OK;
}

static const char *point_fault(const void *point) {
    return vcni_point_fault(point, FLT_MAX);
}

vcn_status vcn_rooms_find(const vcn_rooms *rooms, const float point[3], uint32_t *room) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_rooms_find(rooms, point, room));
    if (!rooms || !point || !room)
        return VCN_ERROR_ARGUMENT;
    if (point_fault(point))
        return VCN_ERROR_GEOMETRY;
    *room = vcni_cells_find(&rooms->cells, point);
    return VCN_OK;
}

typedef struct find_batch {
    const vcni_cells *cells;
    vcni_inputs points;
    uint32_t *found;
} find_batch;

static size_t find_one(const void *context, size_t query, void *results, size_t capacity) {
    (void)results;
    (void)capacity;
    const find_batch *job = context;
    job->found[query] = vcni_cells_find(job->cells, vcni_input_at(&job->points, query));
    return 0;
}

vcn_status vcn_rooms_find_batch(const vcn_rooms *rooms, const float *points, size_t stride, size_t count,
                                uint32_t *found, vcn_batch *batch, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_rooms_find_batch(rooms, points, stride, count, found, batch, error));
    if (!rooms || (count && !found))
        return vcni_fail_null(error, rooms ? "found" : "rooms");
    find_batch job = {.cells = &rooms->cells, .points = {.items = points, .stride = stride, .count = count}};
    job.found = found;
    vcn_status status = vcni_check_stride(&job.points.stride, 3 * sizeof *points, error);
    if (status == VCN_OK)
        status = vcni_inputs_check(&job.points, point_fault, batch, error);
    if (status != VCN_OK)
        return status;
    vcni_batch_request request = {.count = count, .context = &job, .answer = find_one};
    return vcni_batch_run_unlisted(batch, &request, error);
}
