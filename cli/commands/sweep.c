// `vicinal sweep`: how far the balls and capsules of a table can move before they meet a model.
#include "commands/commands.h"

#include "commands/model_queries.h"
#include "models/load.h"

enum { DX = FIRST_OWN_COLUMN, DY, DZ, RADIUS, AX, AY, AZ };

static const column_spec COLUMNS[] = {
    QUERY_COLUMNS,
    [DX] = {"dx", {"move_x", "motion_x", "delta_x"}},
    [DY] = {"dy", {"move_y", "motion_y", "delta_y"}},
    [DZ] = {"dz", {"move_z", "motion_z", "delta_z"}},
    [RADIUS] = {"radius", {"r"}},
    [AX] = {"ax", {"axis_x", "half_axis_x"}},
    [AY] = {"ay", {"axis_y", "half_axis_y"}},
    [AZ] = {"az", {"axis_z", "half_axis_z"}},
};

static const table_schema SCHEMA = {COLUMNS, sizeof COLUMNS / sizeof *COLUMNS, "x,y,z,dx,dy,dz,radius"};

#define STOP_COLUMNS "move", "t", "part", "triangle", "nx", "ny", "nz"
static const char *const RESULT_COLUMNS[] = {STOP_COLUMNS, NULL};
static const char *const DEPTH_COLUMNS[] = {STOP_COLUMNS, "depth", NULL};

static const char DESCRIPTION[] =
    "Moves balls and capsules, and prints where a model's surface stops each, as "
    "move,t,part,triangle,nx,ny,nz.\n"
    "A free move has no row. t is the share of the move that is free, and the normal points from the "
    "contact\n"
    "to the shape. A shape that starts in contact may slide or leave. One that starts sunk into the surface\n"
    "has t = 0 and the way out as its normal.\n"
    "\n" MODEL_HELP " MOVES is a table whose header names the columns:\n"
    "\n"
    "  x,y,z     the shape's centre at the start\n"
    "  dx,dy,dz  the whole move\n"
    "  radius    0 or more\n"
    "  ax,ay,az  optional: from the centre to one end of a capsule's axis; empty is 0\n"
    "  id        optional: any text; without it, moves count from 0";

static const char EXAMPLE[] =
    "vicinal solid cube -o cube.obj && "
    "printf 'x,y,z,dx,dy,dz,radius\\n0.5,2,0.25,0,-2,0,0.5\\n' | vicinal sweep cube.obj -";

typedef struct sweep_state {
    double skin;
    bool prints_depth;
    size_t inside_count;
    double greatest_depth;
} sweep_state;

static bool read_size(table_reader *table, size_t column, double *size) {
    return table_number(table, column, size) &&
           (fabs(*size) <= MAX_LENGTH ||
            report_error_at(table_cell_place(table, column), "%s is beyond the limit of 1e15",
                            quote(table_text(table, column).text).text));
}

static bool read_move(const void *state, table_reader *table, void *query) {
    exact_move *move = query;
    *move = (exact_move){.skin = ((const sweep_state *)state)->skin};
    if (!read_coordinates(table, QUERY_X, move->start) || !read_coordinates(table, DX, move->motion) ||
        !read_size(table, RADIUS, &move->radius))
        return false;
    for (size_t axis = 0; axis < 3; axis++)
        if (table_text(table, AX + axis).size > 0 && !read_size(table, AX + axis, &move->half_axis[axis]))
            return false;
    return move->radius >= 0 || report_error_at(table_cell_place(table, RADIUS), "%s is negative",
                                                quote(table_text(table, RADIUS).text).text);
}

static bool sweep_moves(void *context, surface *target, const void *moves, size_t count,
                        surface_points *stops) {
    sweep_state *state = context;
    if (!surface_sweep(target, moves, count, stops))
        return false;
    for (size_t i = 0; i < stops->count; i++) {
        state->inside_count += stops->items[i].depth > 0;
        state->greatest_depth = fmax(state->greatest_depth, stops->items[i].depth);
    }
    return true;
}

static void write_stop(const void *state, result_writer *results, const surface_point *stop) {
    results_add_numbers(results, stop->normal.at, 3);
    if (((const sweep_state *)state)->prints_depth)
        results_add_number(results, stop->depth);
}

exit_status run_sweep(int count, char **arguments) {
    sweep_state state = {0};
    command_line line = {"sweep", "MODEL MOVES", 2, 2, .description = DESCRIPTION, .example = EXAMPLE};
    add_option(&line,
               (option_spec){"skin", .value_name = "D", .help = "stop this far from the surface (default: 0)",
                             .length = &state.skin});
    add_option(&line, (option_spec){"depth", .help = "add a column: how deep the shape starts in the surface",
                                    .flag = &state.prints_depth});
    query_settings settings;
    exit_status status;
    if (!parse_model_queries(&line, count, arguments, &settings, &status))
        return status;
    query_command command = {
        .schema = &SCHEMA,
        .required_end = AX,
        .refused_names = "skin,max_t,t_max",
        .refusal = "would change the moves, but is not read; give --skin, put the whole move in dx,dy,dz",
        .columns = state.prints_depth ? DEPTH_COLUMNS : RESULT_COLUMNS,
        .noun = "move",
        .query_size = sizeof(exact_move),
        .context = &state,
        .read = read_move,
        .answer = sweep_moves,
        .write_own_cells = write_stop};
    status = run_model_queries(&command, &line, &settings);
    if (status == STATUS_DONE && state.inside_count > 0 && !state.prints_depth)
        report_warning_at(
            (place){0}, "%zu move%s inside the surface, to a depth of %.6g; --depth gives that of each",
            state.inside_count, state.inside_count == 1 ? " starts" : "s start", state.greatest_depth);
    return status;
}
