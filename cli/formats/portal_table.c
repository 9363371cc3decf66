// Gathers the corners of each portal by its name, and checks that its rows agree on the rooms.
#include "formats/portal_table.h"

#include "shell/memory.h"

#include <stdlib.h>
#include <vicinal/view_portals.h>

// Differences of such coordinates stay finite.
static const double LARGEST_COORDINATE = 1e100;

enum { PORTAL, ROOM_A, ROOM_B, X, Y, Z, COLUMN_COUNT };

static const column_spec COLUMNS[] = {[PORTAL] = {"portal", {"portal_id", "id"}},
                                      [ROOM_A] = {"room_a", {"room_1", "from"}},
                                      [ROOM_B] = {"room_b", {"room_2", "to"}},
                                      [X] = {"x", {POINT_NAMES("x")}},
                                      [Y] = {"y", {POINT_NAMES("y")}},
                                      [Z] = {"z", {POINT_NAMES("z")}}};

static const table_schema SCHEMA = {COLUMNS, COLUMN_COUNT, "portal,room_a,room_b,x,y,z"};

static bool joins(const listed_portal *portal, uint32_t a, uint32_t b) {
    return (portal->rooms[0] == a && portal->rooms[1] == b) ||
           (portal->rooms[0] == b && portal->rooms[1] == a);
}

static bool read_corner(portal_table *level, table_reader *table) {
    size_t known = level->portal_names.count;
    listed_corner corner = {0};
    uint32_t a = 0, b = 0;
    if (!table_name(table, PORTAL, &level->portal_names, VCN_ROOMS_MAX_ITEMS, &corner.portal) ||
        !table_name(table, ROOM_A, &level->room_names, VCN_ROOMS_MAX_ITEMS, &a) ||
        !table_name(table, ROOM_B, &level->room_names, VCN_ROOMS_MAX_ITEMS, &b))
        return false;
    for (size_t axis = 0; axis < 3; axis++)
        if (!table_number_within(table, X + axis, LARGEST_COORDINATE, &corner.point[axis]))
            return false;

    place row = table_row_place(table);
    if (corner.portal == known) {
        level->portals = reserve(level->portals, &level->portal_capacity, known + 1, sizeof *level->portals);
        level->portals[known] = (listed_portal){{a, b}, 0, row.line};
    }
    listed_portal *portal = &level->portals[corner.portal];
    if (!joins(portal, a, b))
        return report_error_at(row, "the portal %s joins other rooms here than on line %zu",
                               quote(table_text(table, PORTAL).text).text, portal->line);
    if (++portal->corner_count > VCN_PORTAL_MAX_CORNERS)
        return report_error_at(row, "the portal %s has more than %d corners",
                               quote(table_text(table, PORTAL).text).text, VCN_PORTAL_MAX_CORNERS);
    level->corners = reserve(level->corners, &level->corner_capacity, level->corner_count + 1, sizeof corner);
    level->corners[level->corner_count++] = corner;
    return true;
}

static bool read_rows(portal_table *level, table_reader *table) {
    if (!table_require_all(table, 0, COLUMN_COUNT))
        return false;
    read_result result;
    while ((result = table_next_row(table)) == READ_OK)
        if (!read_corner(level, table))
            return false;
    return result != READ_FAILED;
}

bool portal_table_read(portal_table *level, const char *path, const table_options *options) {
    level->file = input_name(path);
    table_reader *table = table_open_path(path, options, &SCHEMA);
    bool succeeded = table && read_rows(level, table);
    table_close(table);
    return succeeded;
}

void portal_table_release(portal_table *level) {
    name_set_release(&level->room_names);
    name_set_release(&level->portal_names);
    free(level->portals);
    free(level->corners);
}
