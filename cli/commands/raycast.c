// `vicinal raycast`: where the rays of a table hit a model.
#include "commands/commands.h"

#include "commands/model_queries.h"
#include "models/load.h"

#include <strings.h>

enum { DX = FIRST_OWN_COLUMN, DY, DZ, MAX_T };

static const column_spec COLUMNS[] = {
    QUERY_COLUMNS,
    [DX] = {"dx", {"dir_x", "direction_x"}},
    [DY] = {"dy", {"dir_y", "direction_y"}},
    [DZ] = {"dz", {"dir_z", "direction_z"}},
    [MAX_T] = {"max_t", {"t_max"}},
};

static const table_schema SCHEMA = {COLUMNS, sizeof COLUMNS / sizeof *COLUMNS, "x,y,z,dx,dy,dz"};

static const char *const RESULT_COLUMNS[] = {"ray", "t",  "part", "triangle", "x", "y",
                                             "z",   "nx", "ny",   "nz",       NULL};

static const char DESCRIPTION[] =
    "Prints where each ray first hits a model, as ray,t,part,triangle,x,y,z,nx,ny,nz. A miss has no row.\n"
    "t is in lengths of the direction, and the normal points out of the triangle's front. Parts, and the\n"
    "triangles of each, count from 0; 'vicinal info --parts' gives the parts' names.\n"
    "\n" MODEL_HELP " RAYS is a table whose header names the columns:\n"
    "\n"
    "  x,y,z     where the ray starts\n"
    "  dx,dy,dz  its direction, of any length but 0\n"
    "  max_t     optional: where it ends; empty for no end\n"
    "  id        optional: any text; without it, rays count from 0";

static const char EXAMPLE[] = "vicinal solid cube -o cube.obj && "
                              "printf 'x,y,z,dx,dy,dz\\n0.25,0.5,-1,0,0,1\\n' | vicinal raycast cube.obj -";

static bool read_max_t(table_reader *table, double *max_t) {
    const char *text = table_text(table, MAX_T).text;
    *max_t = INFINITY;
    if (!*text || strcasecmp(text, "inf") == 0 || strcasecmp(text, "infinity") == 0)
        return true;
    return table_number(table, MAX_T, max_t) &&
           (*max_t >= 0 ||
            report_error_at(table_cell_place(table, MAX_T), "%s is negative", quote(text).text));
}

static bool read_ray(const void *context, table_reader *table, void *query) {
    (void)context;
    exact_ray *ray = query;
    if (!read_coordinates(table, QUERY_X, ray->origin) || !read_coordinates(table, DX, ray->direction))
        return false;
    if (largest_magnitude(ray->direction) < MIN_DIRECTION)
        return report_error_at(table_cell_place(table, DX),
                               "the ray has no direction: dx, dy and dz are all %s",
                               largest_magnitude(ray->direction) == 0 ? "zero" : "below 1e-100");
    return read_max_t(table, &ray->max_t);
}

static bool cast_rays(void *wants_all, surface *target, const void *rays, size_t count,
                      surface_points *hits) {
    return surface_cast_rays(target, rays, count, *(const bool *)wants_all, hits);
}

static void write_hit(const void *context, result_writer *results, const surface_point *hit) {
    (void)context;
    results_add_numbers(results, hit->point.at, 3);
    results_add_numbers(results, hit->normal.at, 3);
}

exit_status run_raycast(int count, char **arguments) {
    bool wants_all = false;
    command_line line = {"raycast", "MODEL RAYS", 2, 2, .description = DESCRIPTION, .example = EXAMPLE};
    add_option(&line,
               (option_spec){"all", .help = "print every crossing, nearest first", .flag = &wants_all});
    query_settings settings;
    exit_status status;
    if (!parse_model_queries(&line, count, arguments, &settings, &status))
        return status;
    query_command command = {.schema = &SCHEMA,
                             .required_end = MAX_T,
                             .refused_names = "radius,r,diameter,min_t,t_min,min_distance,min_range",
                             .refusal = "would change the hits, but a ray has no width and starts at x,y,z; "
                                        "move its start, use 'vicinal sweep'",
                             .columns = RESULT_COLUMNS,
                             .noun = "ray",
                             .query_size = sizeof(exact_ray),
                             .context = &wants_all,
                             .read = read_ray,
                             .answer = cast_rays,
                             .write_own_cells = write_hit};
    return run_model_queries(&command, &line, &settings);
}
