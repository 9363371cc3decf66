// What the commands share that put each row of a table to a model: options, reading in batches, and results.
#ifndef CLI_COMMANDS_MODEL_QUERIES_H
#define CLI_COMMANDS_MODEL_QUERIES_H

#include "formats/results.h"
#include "formats/table.h"
#include "models/load.h"
#include "surface/surface.h"

/// Every such table starts its schema with these, and so shares their spellings.
enum { QUERY_ID, QUERY_X, QUERY_Y, QUERY_Z, FIRST_OWN_COLUMN };
#define QUERY_COLUMNS                                                                                        \
    [QUERY_ID] = {"id", {NULL}}, [QUERY_X] = {"x", {POINT_NAMES("x"), "origin_x", "ox"}},                    \
    [QUERY_Y] = {"y", {POINT_NAMES("y"), "origin_y", "oy"}},                                                 \
    [QUERY_Z] = {"z", {POINT_NAMES("z"), "origin_z", "oz"}}

typedef struct query_settings {
    model_options input;
    table_options table;
    result_options output;
    uint64_t thread_count;
} query_settings;

typedef struct query_command {
    const table_schema *schema;
    size_t required_end;                 ///< The columns from QUERY_X up to this one must be there.
    const char *refused_names, *refusal; ///< For `table_refuse`: columns that would change the answer.
    const char *const
        *columns;     ///< Of the results: the query, distance, part, triangle, and the command's own.
    const char *noun; ///< Such as "ray".
    size_t query_size;
    surface_use use;
    bool takes_scans; ///< A query is a `vector`, and may be a vertex of a model.
    void *context;    ///< For the functions below.

    bool (*read)(const void *context, table_reader *table, void *query);
    bool (*answer)(void *context, surface *target, const void *queries, size_t count, surface_points *found);
    void (*write_own_cells)(const void *context, result_writer *results, const surface_point *found);
} query_command;

/// Reads three columns from `first` on, each within MAX_MODEL_COORDINATE.
bool read_coordinates(table_reader *table, size_t first, double values[3]);

/// `line` has the command's own options, and takes the model and the table as its operands.
bool parse_model_queries(command_line *line, int count, char **arguments, query_settings *settings,
                         exit_status *status);

exit_status run_model_queries(const query_command *command, const command_line *line,
                              const query_settings *settings);

#endif
