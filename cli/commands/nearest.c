// `vicinal nearest`: the points of one file that are nearest to each point of another.
#include "commands/commands.h"

#include "models/common_frame.h"
#include "search/lookup.h"
#include "search/point_file.h"

#include <string.h>

static const char DESCRIPTION[] =
    "Prints the points nearest to each query, as query,id,distance. Give -k, --radius or both.\n"
    "The nearest comes first, and equal distances go in the order in which the ids first appear.\n"
    "Distances are straight lines in the units of the columns, also for latitude and longitude.\n"
    "\n"
    "POINTS and QUERIES are tables whose header names the columns:\n"
    "\n"
    "  x,y[,z]  the point; or up to 16 other columns, named with --columns\n"
    "  id       optional: any text; without it, rows count from 0\n"
    "\n"
    "Either may be a model instead, such as PLY, OBJ or XYZ, whose vertices count from 0.\n"
    "A file may be gzipped, or - for standard input.";

static const char EXAMPLE[] = "printf 'id,x,y\\nmill,0,0\\nwell,3,4\\ninn,9,9\\n' > places.csv && "
                              "printf 'x,y\\n3,0\\n' | vicinal nearest places.csv - -k 2";

typedef struct nearest_run {
    lookup_settings settings;
    model_options as_model;
    neighbor_limits limits;
    typed_columns columns;

    point_file point_input, query_input;
    row_list points;
    vcn_pool *pool;
    vcn_kd_tree *tree;
} nearest_run;

static bool parse_columns(const char *list, typed_columns *columns) {
    for (size_t count = 0; list; count++) {
        const char *comma = strchr(list, ',');
        size_t column = 0;
        if (!typed_columns_add(columns, (text_span){list, strcspn(list, ",")}, &column))
            return false;
        if (column < count)
            return report_error("--columns names %s twice", quote(columns->specs[column].name).text);
        list = comma ? comma + 1 : NULL;
    }
    return true;
}

static bool check_dimensions(const point_file *points, const point_file *queries) {
    if (points->dimensions == queries->dimensions)
        return true;
    bool are_queries_flat = queries->dimensions < points->dimensions;
    return report_error_at(
        (are_queries_flat ? queries : points)->where,
        "there is no column 'z', but %s is in 3D; add one, or leave z out with --columns x,y",
        (are_queries_flat ? points : queries)->where.file);
}

static bool match_units(nearest_run *run) {
    point_file *points = &run->point_input, *queries = &run->query_input;
    if (!bring_into_one_frame((model *[]){&points->scene, &queries->scene}, 2))
        return false;
    if (points->table && queries->table)
        return table_compare_units(queries->table, points->table);
    const point_file *rows = points->table ? points : queries, *other = points->table ? queries : points;
    return !rows->table || check_unit_of_model(rows->table, 0, rows->dimensions, &other->scene);
}

static bool build_tree(nearest_run *run) {
    const char *name = run->point_input.where.file;
    row_source source = point_file_rows(&run->point_input);
    if (!row_list_read_all(&run->points, &source, name) ||
        !start_threads(run->settings.thread_count, &run->pool))
        return false;
    vcn_kd_tree_options options = {.dimensions = (unsigned)run->point_input.dimensions,
                                   .precision = VCN_PRECISION_DOUBLE,
                                   .tasks = vcn_pool_tasks(run->pool)};
    vcn_error error;
    return check_status(vcn_kd_tree_create(&options, &run->tree, &error), &error, name) &&
           check_status(vcn_kd_tree_add(run->tree, NULL, run->points.items, 0, run->points.count, &error),
                        &error, name);
}

static vcn_status find_nearest(void *context, const void *queries, size_t count, vcn_batch *batch,
                               vcn_error *error) {
    const nearest_run *run = context;
    size_t most = run->limits.count < run->points.count ? (size_t)run->limits.count : run->points.count;
    return vcn_kd_tree_nearest_batch(run->tree, queries, 0, count, run->limits.radius, NULL, 0, most, batch,
                                     error);
}

static bool search(nearest_run *run, char *const *paths) {
    model_options query_model = run->as_model;
    query_model.format = NULL;
    const point_file *points = &run->point_input;
    if (!point_file_open(&run->point_input, paths[0], &run->columns, run->settings.table, run->as_model) ||
        (points->table && !table_refuse(points->table, FRAME_NAMES, FRAME_CAUSE)) ||
        !point_file_open(&run->query_input, paths[1], &run->columns, run->settings.query_table,
                         query_model) ||
        !check_dimensions(points, &run->query_input) || !match_units(run) || !build_tree(run))
        return false;
    lookup job = {point_file_rows(&run->query_input), ANSWER_NEIGHBORS, &run->points, run->points.count,
                  run->point_input.where.file,        find_nearest,     run};
    return run_lookup(&job, &run->settings.output, run->pool);
}

exit_status run_nearest(int count, char **arguments) {
    nearest_run run = {0};
    const char *column_list = NULL;
    command_line line = {"nearest", "POINTS QUERIES", 2, 2, .description = DESCRIPTION, .example = EXAMPLE};
    add_neighbor_options(&line, &run.limits);
    add_option(&line, (option_spec){"columns", .value_name = "A,B,...",
                                    .help = "the coordinates in both files, instead of x,y[,z]",
                                    .text = &column_list});
    add_model_options(&line, &run.as_model);
    add_frame_options(&line);
    exit_status status;
    if (parse_two_tables(&line, count, arguments, &run.settings, &status) &&
        check_neighbor_limits(&line, &run.limits) && parse_columns(column_list, &run.columns))
        status = search(&run, line.operands) ? STATUS_DONE : STATUS_FAILED;
    vcn_kd_tree_destroy(run.tree);
    vcn_pool_destroy(run.pool);
    row_list_release(&run.points);
    point_file_close(&run.point_input);
    point_file_close(&run.query_input);
    typed_columns_release(&run.columns);
    return status;
}
