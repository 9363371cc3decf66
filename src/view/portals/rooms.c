// Creates a level of rooms and portals, opens and closes the portals, and says which room holds a point.
//
// A room is made of convex cells. Clipping its faces gives each cell a box, and the boxes are kept in a BVH.
#include "view/portals/rooms.h"

#include "base/error.h"
#include "base/float_guard.h"
#include "base/numbers.h"
#include "batch/batch.h"
#include "bvh/inputs.h"
#include "view/planes.h"
#include "view/portals/polygon.h"

// The most planes that shape a cell's box, whose cost is cubic in them. Leaving some out makes it larger.
enum { BOXED_PLANES = 64, CUBE_FACES = 6 };

// The reach in distances of the farthest plane, and a share of it that covers the roundings in clipping.
static const double REACH_FACTOR = 1024, MARGIN = 0x1p-42;

static vcn_status check_cell(const vcn_rooms_data *data, size_t index, vcn_error *error) {
    const vcn_room_cell *cell = &data->cells[index];
    if (cell->room >= data->room_count)
        return vcni_fail(error, VCN_ERROR_ID, index, "Cell %zu is in room %lu, but there are %zu rooms.",
                         index, (unsigned long)cell->room, data->room_count);
    if (cell->plane_count && !cell->planes)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, index, "The planes of cell %zu are NULL.", index);
    for (size_t i = 0; i < cell->plane_count; i++)
        if (vcni_plane_fault(&cell->planes[i]))
            return vcni_fail(error, VCN_ERROR_GEOMETRY, index, "Cell %zu %s.", index,
                             vcni_plane_fault(&cell->planes[i]));
    return VCN_OK;
}

static float reach_of(const vcn_plane *planes, size_t count) {
    double farthest = 1;
    for (size_t i = 0; i < count; i++) {
        // A plane that is farther than the largest reach only stands for "no limit".
        double distance = fabs(vcni_half_space_of(&planes[i]).offset);
        if (distance < VCN_MAX_COORDINATE / REACH_FACTOR)
            farthest = vcni_greater(farthest, distance);
    }
    return (float)(REACH_FACTOR * farthest);
}

static void include_face(vcn_box *box, const vcni_half_space *halves, size_t count, size_t face,
                         double reach) {
    vcni_vec center = vcni_times(halves[face].normal, -halves[face].offset);
    vcni_vec u = vcni_times(vcni_perpendicular(halves[face].normal), 4 * reach);
    vcni_vec v = vcni_cross(halves[face].normal, u);
    vcni_vec corners[4 + BOXED_PLANES + CUBE_FACES] = {vcni_add(center, u), vcni_add(center, v),
                                                       vcni_sub(center, u), vcni_sub(center, v)};
    size_t corner_count = 4;
    for (size_t i = 0; i < count && corner_count; i++)
        corner_count = vcni_polygon_clip(corners, corner_count, vcni_widened(halves[i], MARGIN * reach));
    for (size_t i = 0; i < corner_count; i++) {
        float point[3];
        vcni_vec_store(point, corners[i]);
        vcn_box corner = vcni_box_of_point(point);
        vcni_box_include(box, &corner);
    }
}

// Rounding its sides to the nearest loses no point, since points are floats too.
static vcn_box box_of(const vcn_room_cell *cell, double reach) {
    static const vcni_vec CUBE[CUBE_FACES] = {{1, 0, 0},  {-1, 0, 0}, {0, 1, 0},
                                              {0, -1, 0}, {0, 0, 1},  {0, 0, -1}};
    vcni_half_space halves[BOXED_PLANES + CUBE_FACES];
    size_t count = 0;
    for (size_t i = 0; i < cell->plane_count && count < BOXED_PLANES; i++) {
        vcni_half_space half = vcni_half_space_of(&cell->planes[i]);
        if (vcni_size(half.normal) > 0 && fabs(half.offset) < 2 * reach)
            halves[count++] = vcni_widened(half, MARGIN * reach);
    }
    for (size_t i = 0; i < CUBE_FACES; i++)
        halves[count++] = (vcni_half_space){CUBE[i], reach + MARGIN * reach};

    vcn_box box = VCNI_EMPTY_BOX;
    for (size_t face = 0; face < count; face++)
        include_face(&box, halves, count, face, reach);
    return box.min[0] <= box.max[0] ? box : (vcn_box){{0, 0, 0}, {0, 0, 0}};
}

static vcn_status index_cells(vcni_cells *cells, vcni_memory *memory, vcn_error *error) {
    size_t count = cells->list.count;
    vcn_box *boxes;
    if (!VCNI_ALLOCATE(memory, &boxes, count))
        return vcni_fail_memory(error);
    cells->reach = reach_of(cells->planes.items, cells->planes.count);
    for (size_t i = 0; i < count; i++)
        boxes[i] = box_of(&cells->list.items[i], cells->reach);
    vcn_bvh_options options = {.allocator = &memory->allocator};
    vcn_status status = vcn_bvh_create(boxes, 0, count, &options, &cells->boxes, error);
    VCNI_RELEASE(memory, boxes, count);
    return status;
}

// Checks and copies the cells. Release them after a failure too.
static vcn_status init_cells(vcni_cells *cells, const vcn_rooms_data *data, vcni_memory *memory,
                             vcn_error *error) {
    if (!data->cell_count)
        return VCN_OK;
    size_t plane_count = 0;
    for (size_t i = 0; i < data->cell_count; i++) {
        vcn_status status = check_cell(data, i, error);
        if (status != VCN_OK)
            return status;
        plane_count += data->cells[i].plane_count;
    }
    if (!VCNI_RESIZE(memory, &cells->list, data->cell_count) ||
        !VCNI_RESERVE(memory, &cells->planes, plane_count + 1))
        return vcni_fail_memory(error);
    for (size_t i = 0; i < data->cell_count; i++) {
        const vcn_room_cell *cell = &data->cells[i];
        cells->list.items[i] =
            (vcn_room_cell){cell->room, cells->planes.items + cells->planes.count, cell->plane_count};
        for (size_t j = 0; j < cell->plane_count; j++)
            cells->planes.items[cells->planes.count++] = cell->planes[j];
    }
    return index_cells(cells, memory, error);
}

static void release_cells(vcni_cells *cells, vcni_memory *memory) {
    vcn_bvh_destroy(cells->boxes);
    VCNI_FREE(memory, &cells->list);
    VCNI_FREE(memory, &cells->planes);
}

typedef struct cell_search {
    const vcni_cells *cells;
    vcn_box point;
    uint32_t room;
} cell_search;

static bool try_cell(void *context, size_t query, uint32_t index) {
    (void)query;
    cell_search *search = context;
    const vcn_room_cell *cell = &search->cells->list.items[index];
    bool is_better = cell->room < search->room;
    for (size_t i = 0; i < cell->plane_count && is_better; i++)
        is_better = !vcni_box_is_behind(&cell->planes[i], &search->point);
    if (is_better)
        search->room = cell->room;
    return false;
}

static uint32_t find_room(const vcni_cells *cells, const float point[3]) {
    cell_search search = {cells, vcni_box_of_point(point), VCN_NO_ID};
    if (cells->boxes && vcni_is_within(point, cells->reach)) {
        vcn_filter visitor = {.accept = try_cell, .context = &search};
        size_t count;
        vcn_bvh_overlap_box(cells->boxes, &search.point, &visitor, NULL, 0, &count);
    } else {
        for (uint32_t i = 0; i < cells->list.count; i++)
            try_cell(&search, 0, i);
    }
    return search.room;
}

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
        status = init_cells(&made->cells, data, &made->memory, error);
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
    release_cells(&rooms->cells, &memory);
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
    *room = find_room(&rooms->cells, point);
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
    job->found[query] = find_room(job->cells, vcni_input_at(&job->points, query));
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
