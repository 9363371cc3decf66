// `vicinal closest`: the nearest point of a model's surface to each point of a table or scan.
#include "commands/commands.h"

#include "commands/model_queries.h"
#include "models/common_frame.h"
#include "models/load.h"

static const column_spec COLUMNS[] = {QUERY_COLUMNS};

static const table_schema SCHEMA = {COLUMNS, sizeof COLUMNS / sizeof *COLUMNS, "x,y,z"};

static const char *const RESULT_COLUMNS[] = {"point", "distance", "part", "triangle", "x", "y", "z", NULL};

static const char DESCRIPTION[] =
    "Prints the nearest point of a model's surface to each point, as point,distance,part,triangle,x,y,z.\n"
    "Parts, and the triangles of each, count from 0; 'vicinal info --parts' gives the parts' names.\n"
    "\n" MODEL_HELP " POINTS is a table whose header names the columns:\n"
    "\n"
    "  x,y,z  the point\n"
    "  id     optional: any text; without it, points count from 0\n"
    "\n"
    "POINTS may also be a model or point cloud, such as a scan, whose vertices count from 0. If both files\n"
    "state a unit or an up axis, it is brought into the frame of MODEL.";

static const char EXAMPLE[] = "vicinal solid cube -o cube.obj && "
                              "printf 'x,y,z\\n0.5,0.5,0.25\\n' | vicinal closest cube.obj - --signed";

static bool read_point(const void *context, table_reader *table, void *point) {
    (void)context;
    return read_coordinates(table, QUERY_X, ((vector *)point)->at);
}

static bool find_closest(void *context, surface *target, const void *points, size_t count,
                         surface_points *found) {
    (void)context;
    return surface_find_closest(target, points, count, found);
}

static void write_point(const void *context, result_writer *results, const surface_point *closest) {
    (void)context;
    results_add_numbers(results, closest->point.at, 3);
}

exit_status run_closest(int count, char **arguments) {
    bool is_signed = false;
    command_line line = {"closest", "MODEL POINTS", 2, 2, .description = DESCRIPTION, .example = EXAMPLE};
    add_option(&line, (option_spec){"signed", .help = "make the distance negative inside the model",
                                    .flag = &is_signed});
    add_frame_options(&line);
    query_settings settings;
    exit_status status;
    if (!parse_model_queries(&line, count, arguments, &settings, &status))
        return status;
    query_command command = {.schema = &SCHEMA,
                             .required_end = FIRST_OWN_COLUMN,
                             .refused_names = "radius,r,diameter",
                             .refusal = "gives a size, but each row is read as a point; delete it",
                             .columns = RESULT_COLUMNS,
                             .noun = "point",
                             .query_size = sizeof(vector),
                             .use = is_signed ? SURFACE_FOR_SIGNED_DISTANCES : SURFACE_FOR_DISTANCES,
                             .takes_scans = true,
                             .read = read_point,
                             .answer = find_closest,
                             .write_own_cells = write_point};
    return run_model_queries(&command, &line, &settings);
}
