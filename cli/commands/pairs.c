// `vicinal pairs`: which bodies of a table touch, frame by frame, or which boxes of a model's triangles.
#include "commands/commands.h"

#include "bodies/exact_world.h"
#include "formats/body_table.h"
#include "models/load.h"
#include "render/picture.h"
#include "render/scene_picture.h"
#include "search/similar_names.h"
#include "shell/memory.h"
#include "shell/progress.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_MAX_PAIRS = 20000000, // About a gigabyte. More than this is usually a mistake in the units.
    LARGEST_MAX_PAIRS = 2000000000
};

typedef struct pairs_settings {
    const char *path, *picture_path;
    body_table_options input;
    model_options model_input;
    result_options output;
    bool prints_events, prints_count;
    int method, up_axis;
    double cell_size;
    uint64_t max_pairs, thread_count;
} pairs_settings;

typedef struct pairs_run {
    const pairs_settings *settings;
    body_table *bodies; // NULL for a model.
    model scene;
    body_table_layout layout;
    name_set folded_groups, folded_layers;
    result_writer *results;
    vcn_pool *pool;
    exact_world *world;

    double frame;
    size_t frame_count, id_count, pair_count;

    output_file *picture_file;
    pictured_scene pictured; // The frame with the most pairs so far.
    size_t pictured_pairs, pictured_capacity;
    bool *is_touching; // By id.
    size_t touching_capacity;
} pairs_run;

static const char DESCRIPTION[] =
    "Prints the pairs of bodies in a table that overlap or touch. FILE may be gzipped, or - for\n"
    "standard input. Its header names the columns:\n"
    "\n"
    "  boxes     min_x,min_y[,min_z],max_x,max_y[,max_z]\n"
    "  balls     x,y[,z],radius\n"
    "  optional  id                      any text; without it, rows count from 0\n"
    "            frame                   ascending numbers; a frame lists all of its bodies\n"
    "            static                  true or false; two static bodies never pair\n"
    "            group                   any text; nor do bodies of one group, unless it is empty or 0\n"
    "            layers, ignored_layers  names such as player|enemy, or a bit mask\n"
    "\n"
    "FILE may also be a model, such as OBJ, STL or glTF. Its bodies are the boxes around its triangles,\n"
    "counted from 0 through all parts.";

static const char EXAMPLE[] =
    "printf 'id,x,y,radius\\nsun,0,0,2\\nmoon,3,0,1\\nstar,9,9,1\\n' | vicinal pairs -";

static bool parse_settings(int count, char **arguments, pairs_settings *settings, exit_status *status) {
    command_line line = {"pairs", "FILE", 1, 1, .description = DESCRIPTION, .example = EXAMPLE};
    add_option(&line, (option_spec){"events", .help = "print when each pair begins and ends",
                                    .flag = &settings->prints_events});
    add_option(&line, (option_spec){"count", .help = "print only how many pairs each frame has",
                                    .flag = &settings->prints_count});
    add_result_options(&line, &settings->output);
    add_picture_option(&line, "draw the frame with the most pairs", &settings->picture_path);
    add_up_option(&line, &settings->up_axis);
    add_body_table_options(&line, &settings->input);
    add_model_options(&line, &settings->model_input);
    add_option(&line, (option_spec){"max-pairs", .value_name = "N",
                                    .help = "stop at a frame with more pairs (default: 20000000)", .least = 1,
                                    .most = LARGEST_MAX_PAIRS, .count = &settings->max_pairs});
    add_option(&line, (option_spec){"method", .value_name = "auto|hash|tree",
                                    .help = "the structure; changes only the speed",
                                    .choice = &settings->method}); // In the order of vcn_method.
    add_option(&line, (option_spec){"cell-size", .value_name = "SIZE",
                                    .help = "of the hash, in the file's units (default: chosen)",
                                    .positive = &settings->cell_size});
    add_threads_option(&line, &settings->thread_count);
    if (!command_line_parse(&line, count, arguments, status))
        return false;
    settings->path = line.operands[0];
    settings->input.follows_bodies = settings->prints_events;
    if (settings->prints_events && settings->prints_count)
        return report_error("choose one of --events and --count");
    if (settings->cell_size > 0 && settings->method == VCN_METHOD_TREE)
        report_warning_at((place){0}, "--cell-size has no effect with --method tree");
    return true;
}

static const char *const *choose_columns(const pairs_run *run) {
    static const char *const EVENTS[] = {"frame", "event", "a", "b", NULL};
    static const char *const COUNTS[] = {"frame", "pairs", NULL};
    static const char *const PAIRS[] = {"frame", "a", "b", NULL};
    if (run->settings->prints_events)
        return EVENTS;
    return (run->settings->prints_count ? COUNTS : PAIRS) + !run->layout.has_frames;
}

static bool open_bodies(pairs_run *run) {
    const pairs_settings *settings = run->settings;
    byte_input *source = byte_input_open(settings->path);
    if (!source)
        return false;
    if (is_model(source, &settings->model_input, &settings->input.table)) {
        if (settings->input.shape == SHAPE_ASKED_BALLS) {
            byte_input_close(source);
            return report_error(
                "the bodies of a model are the boxes around its triangles; leave out --shape");
        }
        run->layout = (body_table_layout){.kind = SHAPE_BOX, .has_z = true};
        return model_read(source, &settings->model_input, &run->scene) &&
               model_require_triangles(&run->scene, "pairs");
    }
    run->bodies = body_table_open(source, &settings->input);
    if (run->bodies)
        run->layout = body_table_get_layout(run->bodies);
    return run->bodies;
}

static bool start_run(pairs_run *run) {
    const pairs_settings *settings = run->settings;
    if (!open_bodies(run))
        return false;
    run->pictured = (pictured_scene){.kind = run->layout.kind,
                                     .is_flat = !run->layout.has_z,
                                     .up_axis = choose_up_axis(settings->up_axis, &run->scene.frame)};
    run->results = results_open(&settings->output, choose_columns(run));
    if (!run->results)
        return false;
    if (settings->picture_path) {
        run->picture_file = output_file_open(settings->picture_path);
        if (!run->picture_file)
            return false;
    }
    if (!start_threads(settings->thread_count, &run->pool))
        return false;
    run->world = exact_world_create(&(exact_world_options){.kind = run->layout.kind,
                                                           .has_filters = run->layout.has_filters,
                                                           .method = (vcn_method)settings->method,
                                                           .cell_size = settings->cell_size,
                                                           .max_pairs = (size_t)settings->max_pairs,
                                                           .tasks = vcn_pool_tasks(run->pool)});
    return true;
}

static bool read_frame(pairs_run *run) {
    uint32_t id = 0;
    body listed;
    read_result result;
    while ((result = body_table_next_body(run->bodies, &id, &listed)) == READ_OK) {
        exact_world_put(run->world, id, &listed);
        if (id >= run->id_count)
            run->id_count = (size_t)id + 1;
    }
    const char *file = body_table_frame_place(run->bodies).file;
    return result == READ_END &&
           check_no_similar_names(run->layout.groups, &run->folded_groups, file, "groups") &&
           check_no_similar_names(run->layout.layers, &run->folded_layers, file, "layers");
}

static bool find_pairs(pairs_run *run) {
    vcn_error error;
    vcn_status status = exact_world_update(run->world, &error);
    place where = run->bodies ? body_table_frame_place(run->bodies) : (place){.file = run->scene.file};
    if (status == VCN_ERROR_LIMIT)
        return report_error_at(where,
                               "more than %" PRIu64 " pairs touch, or nearly so%s; raise the limit with "
                               "--max-pairs",
                               run->settings->max_pairs,
                               run->layout.has_frames ? ", in the frame that starts here" : "");
    return status == VCN_OK || report_error_at(where, "%s", error.message);
}

// `event` is NULL for the plain list of pairs.
static bool write_pairs(const pairs_run *run, vcn_pairs pairs, const char *event) {
    for (size_t i = 0; i < pairs.count; i++) {
        if (event || run->layout.has_frames)
            results_add_number(run->results, run->frame);
        if (event)
            results_add_text(run->results, (text_span){event, strlen(event)});
        if (run->layout.has_ids) {
            body_table_write_ids(run->bodies, pairs, i, run->results);
        } else {
            results_add_whole(run->results, pairs.items[i].a);
            results_add_whole(run->results, pairs.items[i].b);
        }
        if (!results_end_row(run->results))
            return false;
    }
    return true;
}

static bool write_frame(const pairs_run *run) {
    if (run->settings->prints_events)
        return write_pairs(run, exact_world_ended(run->world), "end") &&
               write_pairs(run, exact_world_began(run->world), "begin");
    if (!run->settings->prints_count)
        return write_pairs(run, exact_world_pairs(run->world), NULL);
    if (run->layout.has_frames)
        results_add_number(run->results, run->frame);
    results_add_whole(run->results, exact_world_pairs(run->world).count);
    return results_end_row(run->results);
}

static void keep_busiest_frame(pairs_run *run) {
    pictured_scene *scene = &run->pictured;
    vcn_pairs pairs = exact_world_pairs(run->world);
    if (scene->count > 0 && pairs.count <= run->pictured_pairs)
        return;
    run->pictured_pairs = pairs.count;
    const uint32_t *ids = exact_world_ids(run->world, &scene->count);
    run->is_touching = reserve(run->is_touching, &run->touching_capacity, run->id_count, sizeof(bool));
    for (size_t i = 0; i < scene->count; i++)
        run->is_touching[ids[i]] = false;
    for (size_t i = 0; i < pairs.count; i++)
        run->is_touching[pairs.items[i].a] = run->is_touching[pairs.items[i].b] = true;

    scene->bodies = reserve(scene->bodies, &run->pictured_capacity, scene->count, sizeof *scene->bodies);
    for (size_t i = 0; i < scene->count; i++) {
        body known = exact_world_body(run->world, ids[i]);
        scene->bodies[i] = (pictured_body){known.shape, run->is_touching[ids[i]], known.is_static};
    }
}

static bool finish_frame(pairs_run *run) {
    if (!find_pairs(run) || !write_frame(run))
        return false;
    run->frame_count++;
    run->pair_count += exact_world_pairs(run->world).count;
    if (run->picture_file)
        keep_busiest_frame(run);
    return true;
}

static bool process_frames(pairs_run *run) {
    read_result result;
    while ((result = body_table_next_frame(run->bodies, &run->frame)) == READ_OK)
        if (!read_frame(run) || !finish_frame(run))
            return false;
    return result == READ_END;
}

static bool process_model(pairs_run *run) {
    const model *scene = &run->scene;
    if (model_triangle_count(scene) > VCN_WORLD_MAX_BODIES)
        return report_error_at((place){.file = scene->file}, "pairs takes at most %d triangles",
                               VCN_WORLD_MAX_BODIES);
    for (size_t part = 0; part < scene->part_count; part++) {
        for (size_t i = 0; i < model_part_mesh(scene, part)->triangle_count; i++) {
            exact_triangle triangle = model_triangle(scene, part, i);
            exact_world_put(run->world, (uint32_t)run->id_count++,
                            &(body){.shape.box = triangle_bounds(&triangle)});
        }
    }
    return finish_frame(run);
}

static bool end_run(pairs_run *run, bool succeeded) {
    succeeded = succeeded && results_flush(run->results) &&
                (!run->picture_file || write_scene_picture(&run->pictured, run->picture_file));
    succeeded = output_file_close(run->picture_file, succeeded);
    succeeded = results_close(run->results, succeeded);
    exact_world_destroy(run->world);
    vcn_pool_destroy(run->pool);
    body_table_close(run->bodies);
    name_set_release(&run->folded_groups);
    name_set_release(&run->folded_layers);
    model_release(&run->scene);
    free(run->pictured.bodies);
    free(run->is_touching);
    return succeeded;
}

static void summarise(const pairs_run *run) {
    const char *shapes = run->layout.kind == SHAPE_BALL ? "balls" : "boxes";
    report_summary("%zu pair%s among %zu %s in %dD, %zu frame%s, %.2f s", run->pair_count,
                   plural(run->pair_count), run->id_count, shapes, run->layout.has_z ? 3 : 2,
                   run->frame_count, plural(run->frame_count), seconds_since_start());
    if (run->settings->picture_path)
        report_summary("Drew %s: " PICTURE_LEGEND, run->settings->picture_path);
}

exit_status run_pairs(int count, char **arguments) {
    pairs_settings settings = {.up_axis = -1, .max_pairs = DEFAULT_MAX_PAIRS};
    exit_status status;
    if (!parse_settings(count, arguments, &settings, &status))
        return status;
    pairs_run run = {.settings = &settings};
    if (!end_run(&run, start_run(&run) && (run.bodies ? process_frames(&run) : process_model(&run))))
        return STATUS_FAILED;
    summarise(&run);
    return STATUS_DONE;
}
