// Streams a table, or the vertices of a scan, through a model's surface, a batch at a time.
#include "commands/model_queries.h"

#include "formats/row_list.h"
#include "models/common_frame.h"
#include "models/format.h"
#include "models/load.h"
#include "search/point_file.h"
#include "shell/progress.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

typedef struct query_run {
    const query_command *command;
    table_reader *table;
    point_file scan; // In place of the table.
    model scene;
    vcn_pool *pool;
    surface *target;
    result_writer *results;
    row_list batch;
    uint64_t found_count;
} query_run;

bool read_coordinates(table_reader *table, size_t first, double values[3]) {
    for (size_t axis = 0; axis < 3; axis++)
        if (!table_number_within(table, first + axis, MAX_MODEL_COORDINATE, &values[axis]))
            return false;
    return true;
}

static bool open_queries(query_run *run, const char *path, const table_options *options) {
    const query_command *command = run->command;
    byte_input *source = byte_input_open(path);
    if (!source)
        return false;
    // An XYZ file may well be a table too, and is one if it starts with a header.
    bool is_xyz = strcmp(model_format_of_path(path).name, "xyz") == 0;
    const char *head = byte_input_head(source).text;
    bool has_header = isalpha((unsigned char)head[strspn(head, " \t\r\n\"\xEF\xBB\xBF")]);
    if (!is_model(source, &(model_options){0}, options) ||
        (is_xyz && (has_header || !command->takes_scans))) {
        run->table = table_open(source, options, command->schema);
        return run->table && table_require_all(run->table, QUERY_X, command->required_end) &&
               table_refuse(run->table, command->refused_names, command->refusal);
    }
    if (command->takes_scans) {
        run->scan = (point_file){.dimensions = 3, .axes = {0, 1, 2}};
        return model_read(source, &(model_options){.wants_only_vertices = true}, &run->scan.scene);
    }
    report_error_at((place){.file = byte_input_name(source)},
                    "this looks like a model, but the second file must be a table with the columns %s",
                    command->schema->needed);
    byte_input_close(source);
    return false;
}

// The header comes first, so that a mistake in it shows before a large model has been read.
static bool start_run(query_run *run, const command_line *line, const query_settings *settings) {
    const query_command *command = run->command;
    if (!open_queries(run, line->operands[1], &settings->table) ||
        !model_load(line->operands[0], &settings->input, &run->scene) ||
        !model_require_triangles(&run->scene, line->name) ||
        !bring_into_one_frame((model *[]){&run->scene, &run->scan.scene}, 2) ||
        (run->table && !check_unit_of_model(run->table, QUERY_X, 3, &run->scene)) ||
        !start_threads(settings->thread_count, &run->pool))
        return false;
    run->target = surface_create(&run->scene, command->use, vcn_pool_tasks(run->pool));
    run->results = run->target ? results_open(&settings->output, command->columns) : NULL;
    return run->results;
}

static read_result read_query(void *context, void *query, text_span *id) {
    query_run *run = context;
    read_result result = table_next_row(run->table);
    if (result != READ_OK)
        return result;
    return read_ok_if(run->command->read(run->command->context, run->table, query) &&
                      table_id(run->table, QUERY_ID, run->command->noun, id));
}

static bool write_row(const query_run *run, const surface_point *found) {
    row_list_write_id(&run->batch, found->query, run->results);
    results_add_number(run->results, found->distance);
    results_add_whole(run->results, found->part);
    results_add_whole(run->results, found->triangle);
    run->command->write_own_cells(run->command->context, run->results, found);
    return results_end_row(run->results);
}

static bool answer_batches(query_run *run) {
    const query_command *command = run->command;
    row_source source =
        run->table ? (row_source){read_query, run, command->query_size} : point_file_rows(&run->scan);
    for (read_result result = READ_OK; result == READ_OK;) {
        result = row_list_read_batch(&run->batch, &source);
        surface_points found;
        if (result == READ_FAILED ||
            !command->answer(command->context, run->target, run->batch.items, run->batch.count, &found))
            return false;
        for (size_t i = 0; i < found.count; i++)
            if (!write_row(run, &found.items[i]))
                return false;
        run->found_count += found.count;
    }
    return true;
}

static bool end_run(query_run *run, bool succeeded) {
    succeeded = results_close(run->results, succeeded);
    uint64_t row_count = run->batch.first_row + run->batch.count;
    if (succeeded)
        report_summary("%" PRIu64 " result%s for %" PRIu64 " %s%s on %" PRIu64 " triangles, %.2f s",
                       run->found_count, plural(run->found_count), row_count, run->command->noun,
                       plural(row_count), model_triangle_count(&run->scene), seconds_since_start());
    surface_destroy(run->target);
    vcn_pool_destroy(run->pool);
    model_release(&run->scene);
    table_close(run->table);
    point_file_close(&run->scan);
    row_list_release(&run->batch);
    return succeeded;
}

bool parse_model_queries(command_line *line, int count, char **arguments, query_settings *settings,
                         exit_status *status) {
    *settings = (query_settings){0};
    add_result_options(line, &settings->output);
    add_model_options(line, &settings->input);
    add_table_options(line, &settings->table);
    add_threads_option(line, &settings->thread_count);
    return command_line_parse(line, count, arguments, status) && check_standard_input(line);
}

exit_status run_model_queries(const query_command *command, const command_line *line,
                              const query_settings *settings) {
    query_run run = {.command = command};
    return end_run(&run, start_run(&run, line, settings) && answer_batches(&run)) ? STATUS_DONE
                                                                                  : STATUS_FAILED;
}
