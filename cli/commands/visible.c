// `vicinal visible`: the rooms that a camera sees through portals.
#include "commands/commands.h"

#include "formats/portal_table.h"
#include "formats/results.h"
#include "render/camera_options.h"
#include "search/similar_names.h"
#include "shell/memory.h"
#include "shell/spelling.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <vicinal/view_portals.h>

static const char DESCRIPTION[] =
    "Prints the rooms that a camera sees through portals, its own included, in the order of the file.\n"
    "PORTALS is a table with a row for each corner of each portal, in order round its edge:\n"
    "\n"
    "  portal         any text that names the portal\n"
    "  room_a,room_b  any text: the rooms that it joins, both ways\n"
    "  x,y,z          the corner\n"
    "\n"
    "A portal is flat and convex. The file may be gzipped, or - for standard input.";

static const char EXAMPLE[] = "printf 'portal,room_a,room_b,x,y,z\\ndoor,hall,den,-1,0,5\\n"
                              "door,hall,den,1,0,5\\ndoor,hall,den,0,2,5\\n' | "
                              "vicinal visible - --room hall --eye 0,1,0 --target 0,1,5";

static const char *const RESULT_COLUMNS[] = {"room", NULL};

typedef struct visible_run {
    table_options table;
    result_options output;
    const char *room_name;
    exact_camera camera;

    portal_table level;
    name_set folded_rooms, folded_portals;
    vcn_rooms *rooms;
    vcn_sight *sight;
} visible_run;

static bool find_room(const visible_run *run, uint32_t *room) {
    const name_set *names = &run->level.room_names;
    for (*room = 0; *room < names->count; ++*room)
        if (strcmp(name_set_text(names, *room).text, run->room_name) == 0)
            return true;
    suggestion nearest = {.typed = run->room_name};
    for (uint32_t i = 0; i < names->count; i++)
        suggestion_consider(&nearest, name_set_text(names, i).text);
    place file = {.file = run->level.file};
    return nearest.best ? report_error_at(file, "no portal leads to the room %s; did you mean %s?",
                                          quote(run->room_name).text, quote(nearest.best).text)
                        : report_error_at(file, "no portal leads to the room %s", quote(run->room_name).text);
}

// Around the eye, where rounding to float turns no sight line by more than the library allows for.
static float_space space_around_eye(const visible_run *run) {
    const double *eye = run->camera.eye;
    double farthest = 1e-200;
    for (size_t i = 0; i < run->level.corner_count; i++)
        for (int axis = 0; axis < 3; axis++)
            farthest = fmax(farthest, fabs(run->level.corners[i].point[axis] - eye[axis]));
    return (float_space){{eye[0], eye[1], eye[2]}, ldexp(1, 40 - ilogb(farthest))};
}

// The library starts its sentence with the portal's number, in place of which the user needs its name.
static bool report_bad_portal(const portal_table *level, const vcn_error *error) {
    const char *cause = strchr(error->message + strlen("Portal "), ' ') + 1;
    return report_error_at((place){level->file, level->portals[error->index].line, NULL},
                           "the portal %s %.*s",
                           quote(name_set_text(&level->portal_names, (uint32_t)error->index).text).text,
                           (int)strlen(cause) - 1, cause);
}

static bool create_rooms(visible_run *run, const float_space *space) {
    const portal_table *level = &run->level;
    size_t count = level->portal_names.count;
    vcn_portal *portals = allocate(count, sizeof *portals);
    float *points = allocate(level->corner_count, 3 * sizeof *points);
    for (size_t i = 0, start = 0; i < count; start += level->portals[i++].corner_count)
        portals[i] =
            (vcn_portal){{level->portals[i].rooms[0], level->portals[i].rooms[1]}, points + 3 * start, 0};
    for (size_t i = 0; i < level->corner_count; i++) {
        vcn_portal *portal = &portals[level->corners[i].portal];
        float_space_point(space, level->corners[i].point,
                          points + (portal->corners - points) + 3 * portal->corner_count++);
    }
    vcn_rooms_data data = {.room_count = level->room_names.count, .portals = portals, .portal_count = count};
    vcn_error error;
    vcn_status status = vcn_rooms_create(&data, NULL, &run->rooms, &error);
    free(portals);
    free(points);
    return status == VCN_ERROR_GEOMETRY ? report_bad_portal(level, &error)
                                        : check_status(status, &error, level->file);
}

static bool print_rooms(const visible_run *run) {
    vcn_visible_rooms seen = vcn_sight_rooms(run->sight);
    result_writer *results = results_open(&run->output, RESULT_COLUMNS);
    bool succeeded = results;
    for (size_t i = 0; i < seen.count && succeeded; i++) {
        results_add_text(results, name_set_text(&run->level.room_names, seen.rooms[i]));
        succeeded = results_end_row(results);
    }
    if (!results_close(results, succeeded))
        return false;
    size_t total = run->level.room_names.count;
    report_summary("%zu of %zu room%s visible", seen.count, total, plural(total));
    return true;
}

static bool look(visible_run *run, const char *path) {
    uint32_t room;
    if (!portal_table_read(&run->level, path, &run->table) ||
        !check_no_similar_names(&run->level.room_names, &run->folded_rooms, run->level.file, "rooms") ||
        !check_no_similar_names(&run->level.portal_names, &run->folded_portals, run->level.file, "portals") ||
        !find_room(run, &room))
        return false;
    float_space space = space_around_eye(run);
    vcn_camera camera = camera_in_space(&run->camera, &space);
    vcn_frustum frustum;
    vcn_error error;
    const char *file = run->level.file;
    return create_rooms(run, &space) &&
           check_status(vcn_frustum_from_camera(&camera, &frustum, &error), &error, file) &&
           check_status(vcn_sight_create(NULL, &run->sight, &error), &error, file) &&
           check_status(vcn_sight_look(run->sight, run->rooms, room, &frustum, &error), &error, file) &&
           print_rooms(run);
}

static bool check_options(visible_run *run, const camera_options *camera) {
    if (!run->room_name)
        return report_error("give the room that the eye is in, with --room");
    if (!camera->eye || !camera->target)
        return report_error("give the camera with both --eye X,Y,Z and --target X,Y,Z");
    return read_camera(camera, &run->camera);
}

exit_status run_visible(int count, char **arguments) {
    visible_run run = {0};
    camera_options camera = {0};
    command_line line = {"visible", "PORTALS", 1, 1, .description = DESCRIPTION, .example = EXAMPLE};
    add_option(&line, (option_spec){"room", .value_name = "ROOM", .help = "the room that the eye is in",
                                    .text = &run.room_name});
    add_camera_options(&line, &camera);
    add_table_options(&line, &run.table);
    add_result_options(&line, &run.output);
    add_unused_threads_option(&line);
    exit_status status;
    if (command_line_parse(&line, count, arguments, &status) && check_options(&run, &camera))
        status = look(&run, line.operands[0]) ? STATUS_DONE : STATUS_FAILED;
    vcn_sight_destroy(run.sight);
    vcn_rooms_destroy(run.rooms);
    name_set_release(&run.folded_rooms);
    name_set_release(&run.folded_portals);
    portal_table_release(&run.level);
    return status;
}
