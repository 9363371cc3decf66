// `vicinal clash`: the parts of models that overlap, touch or come too near.
#include "commands/commands.h"

#include "clash/part_names.h"
#include "clash/search.h"
#include "formats/results.h"
#include "models/common_frame.h"
#include "models/load.h"
#include "render/parts_picture.h"
#include "render/picture.h"
#include "shell/memory.h"
#include "shell/progress.h"
#include "solids/groups.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { KIND_COUNT = VCN_CLASH_DUPLICATE + 1 };

typedef struct clash_settings {
    clash_margins margins;
    bool prints_details, fails;
    const char *failing_kinds, *picture_path;
    int up_axis;
    model_options input;
    result_options output;
    uint64_t thread_count;
} clash_settings;

typedef struct clash_run {
    const clash_settings *settings;
    model *models;
    size_t model_count;
    vcn_pool *pool;
    assembly whole;
    size_t part_count; // Parts that were joined count as one.
    name_set names;
    result_writer *results;
    output_file *picture_file;
    pictured_parts pictured;
    size_t spot_capacity;
    size_t kind_counts[KIND_COUNT];
} clash_run;

static const char *const COLUMNS[] = {"a", "b", "kind", "distance", NULL};
static const char *const DETAIL_COLUMNS[] = {"a", "b", "kind", "distance", "x", "y", "z", "inner", NULL};

static const char DESCRIPTION[] =
    "Compares all parts of all the models, and prints those that clash as a,b,kind,distance. What a part\n"
    "encloses is solid, also if its triangles are doubled or wound any way, or it is split into groups. "
    "What\n"
    "encloses nothing is an open surface. The kinds:\n"
    "\n"
    "  duplicate  the same surface\n"
    "  contains   either lies within the other\n"
    "  overlap    they share volume, or one passes through the other\n"
    "  touch      they share only surface\n"
    "  near       apart, but within the clearance\n"
    "\n"
    "Parts have their names from the file. A name that repeats gets '#' and the part's number, and with\n"
    "several models the file comes first: frame.glb:bolt#7. Models that state a unit or an up axis are\n"
    "brought into the frame of the first that does.\n"
    "\n" MODEL_HELP;

static const char EXAMPLE[] =
    "vicinal solid cube -o cube.obj && vicinal solid sphere | vicinal clash cube.obj -";

// The kinds that fail the check. Each `--fail-on` and `--fail` adds to them.
static bool is_failing[KIND_COUNT];

// Reads a list such as "overlap,contains".
static bool add_failing_kinds(const char *list) {
    for (const char *word = list;; word++) {
        size_t size = strcspn(word, ",");
        bool is_known = false;
        for (int kind = VCN_CLASH_NEAR; kind < KIND_COUNT; kind++) {
            const char *name =
                size == strlen("any") && *word == 'a' ? "any" : vcn_clash_kind_name((vcn_clash_kind)kind);
            if (strlen(name) == size && strncmp(word, name, size) == 0)
                is_known = is_failing[kind] = true;
        }
        if (!is_known)
            return report_error(
                "--fail-on takes any, or some of duplicate,contains,overlap,touch,near; not %s",
                quote(list).text);
        word += size;
        if (!*word)
            return true;
    }
}

static void add_options(command_line *line, clash_settings *settings) {
    add_option(line, (option_spec){"clearance", .value_name = "D",
                                   .help = "also list parts within D of each other, as near",
                                   .length = &settings->margins.clearance});
    add_option(line, (option_spec){"tolerance", .value_name = "D",
                                   .help = "count as a touch what a move of about D would undo",
                                   .length = &settings->margins.tolerance});
    add_option(line, (option_spec){"fail", .help = "exit with status 1 after any clash but a touch",
                                   .flag = &settings->fails});
    add_option(line, (option_spec){"fail-on", .value_name = "KINDS",
                                   .help = "or after these, such as overlap,contains or any",
                                   .accepts = add_failing_kinds, .text = &settings->failing_kinds});
    add_option(line, (option_spec){"details",
                                   .help = "add x,y,z, a place to look at, and inner, the contained part",
                                   .flag = &settings->prints_details});
    add_result_options(line, &settings->output);
    add_picture_option(line, "draw the parts, with those that clash marked", &settings->picture_path);
    add_up_option(line, &settings->up_axis);
    add_model_options(line, &settings->input);
    add_frame_options(line);
    add_threads_option(line, &settings->thread_count);
}

static bool start_run(clash_run *run, const command_line *line) {
    const clash_settings *settings = run->settings;
    run->models = allocate(line->operand_count, sizeof *run->models);
    while (run->model_count < line->operand_count) {
        const char *path = line->operands[run->model_count];
        model *scene = &run->models[run->model_count++];
        if (!model_load(path, &settings->input, scene) || !model_require_triangles(scene, line->name))
            return false;
    }
    size_t emptied_count = 0;
    if (!bring_all_into_one_frame(run->models, run->model_count) ||
        !start_threads(settings->thread_count, &run->pool) ||
        !assemble_solids(run->models, run->model_count, vcn_pool_tasks(run->pool), &run->whole,
                         &emptied_count))
        return false;
    run->names = name_parts(run->models, run->model_count);
    run->part_count = run->names.count - emptied_count;
    if (run->part_count == 1)
        report_warning_at((place){.file = run->models->file},
                          "the model is a single part, so nothing can clash; name another model too");
    run->pictured =
        (pictured_parts){run->models, run->model_count, allocate(run->names.count, sizeof(part_mark)),
                         .up_axis = settings->up_axis};
    run->results = results_open(&settings->output, settings->prints_details ? DETAIL_COLUMNS : COLUMNS);
    if (!run->results || !settings->picture_path)
        return run->results;
    run->picture_file = output_file_open(settings->picture_path);
    return run->picture_file;
}

static void write_name(const clash_run *run, size_t part) {
    results_add_text(run->results, name_set_text(&run->names, (uint32_t)part));
}

static void mark_clash(clash_run *run, const verdict *clash) {
    pictured_parts *pictured = &run->pictured;
    part_mark due = clash->kind == VCN_CLASH_TOUCH  ? MARK_TOUCHING
                    : clash->kind == VCN_CLASH_NEAR ? MARK_NEAR
                                                    : MARK_OVERLAPPING;
    for (int i = 0; i < 2; i++) {
        part_mark *mark = &pictured->marks[i == 0 ? clash->a : clash->b];
        *mark = due > *mark ? due : *mark;
    }
    if (due == MARK_OVERLAPPING) {
        pictured->spots =
            reserve(pictured->spots, &run->spot_capacity, pictured->spot_count + 1, sizeof *pictured->spots);
        pictured->spots[pictured->spot_count++] = clash->point;
    }
}

static bool write_clash(void *context, const verdict *clash) {
    clash_run *run = context;
    run->kind_counts[clash->kind]++;
    if (run->picture_file)
        mark_clash(run, clash);
    const char *kind = vcn_clash_kind_name(clash->kind);
    write_name(run, clash->a);
    write_name(run, clash->b);
    results_add_text(run->results, (text_span){kind, strlen(kind)});
    results_add_number(run->results, clash->distance);
    if (run->settings->prints_details) {
        results_add_numbers(run->results, clash->point.at, 3);
        if (clash->kind == VCN_CLASH_CONTAINS)
            write_name(run, clash->a_is_inner ? clash->a : clash->b);
        else
            results_add_nothing(run->results);
    }
    return results_end_row(run->results);
}

static bool compare_parts(clash_run *run) {
    return find_clashes(&(clash_search){&run->whole, &run->names, run->settings->margins,
                                        vcn_pool_tasks(run->pool), write_clash, run});
}

// Nothing can lie within these, so a script's log should show them too.
static void report_open_parts(const clash_run *run) {
    size_t count = 0, first = 0;
    for (size_t part = 0; part < run->whole.part_count; part++) {
        const measured_mesh *mesh = run->whole.parts[part].mesh;
        if (mesh && mesh->repair.open_count > 0 && count++ == 0)
            first = part;
    }
    if (count > 0)
        report_warning_at((place){0}, "%zu of %zu parts %s taken as %s, wholly or in part; %s %s", count,
                          run->part_count, count == 1 ? "was" : "were",
                          count == 1 ? "an open surface" : "open surfaces",
                          count == 1 ? "it is" : "the first is",
                          quote(name_set_text(&run->names, (uint32_t)first).text).text);
}

static void summarise(const clash_run *run) {
    const size_t *counts = run->kind_counts;
    report_open_parts(run);
    report_summary("%zu part%s: %zu duplicate, %zu contains, %zu overlap, %zu touch, %zu near, %.2f s",
                   run->part_count, plural(run->part_count), counts[VCN_CLASH_DUPLICATE],
                   counts[VCN_CLASH_CONTAINS], counts[VCN_CLASH_OVERLAP], counts[VCN_CLASH_TOUCH],
                   counts[VCN_CLASH_NEAR], seconds_since_start());
    if (run->settings->picture_path)
        report_summary("Drew %s: " PARTS_LEGEND ".", run->settings->picture_path);
}

static bool end_run(clash_run *run, bool succeeded) {
    if (run->picture_file) {
        succeeded = succeeded && results_flush(run->results) &&
                    write_parts_picture(&run->pictured, run->picture_file);
        succeeded = output_file_close(run->picture_file, succeeded);
    }
    succeeded = results_close(run->results, succeeded);
    if (succeeded)
        summarise(run);
    assembly_release(&run->whole);
    vcn_pool_destroy(run->pool);
    for (size_t i = 0; i < run->model_count; i++)
        model_release(&run->models[i]);
    free(run->models);
    free(run->pictured.marks);
    free(run->pictured.spots);
    name_set_release(&run->names);
    return succeeded;
}

static bool check_no_failing_clash(const clash_run *run) {
    if (run->settings->fails)
        add_failing_kinds("duplicate,contains,overlap,near");
    char kinds[sizeof "duplicate,contains,overlap,touch,near"] = "";
    size_t count = 0, size = 0;
    for (int kind = KIND_COUNT - 1; kind >= VCN_CLASH_NEAR; kind--) {
        if (!is_failing[kind])
            continue;
        count += run->kind_counts[kind];
        size += (size_t)snprintf(kinds + size, sizeof kinds - size, "%s%s", size > 0 ? "," : "",
                                 vcn_clash_kind_name((vcn_clash_kind)kind));
    }
    return count == 0 || report_error("the check fails with %zu clash%s; the kinds that count: %s", count,
                                      count == 1 ? "" : "es", kinds);
}

exit_status run_clash(int count, char **arguments) {
    clash_settings settings = {.up_axis = -1};
    command_line line = {"clash", "MODEL...", 1, SIZE_MAX, .description = DESCRIPTION, .example = EXAMPLE};
    add_options(&line, &settings);
    exit_status status;
    if (!command_line_parse(&line, count, arguments, &status) || !check_standard_input(&line))
        return status;
    clash_run run = {.settings = &settings};
    bool succeeded = end_run(&run, start_run(&run, &line) && compare_parts(&run));
    return succeeded && check_no_failing_clash(&run) ? STATUS_DONE : STATUS_FAILED;
}
