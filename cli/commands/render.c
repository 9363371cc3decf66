// `vicinal render`: draws a model, and counts the triangles that each kind of culling dropped.
#include "commands/commands.h"

#include "formats/numbers.h"
#include "formats/results.h"
#include "models/load.h"
#include "render/culling.h"
#include "render/detail.h"
#include "render/mesh_painter.h"
#include "render/picture.h"
#include "shell/progress.h"
#include "shell/same_file.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <vicinal/view_bsp.h>

enum { ORDER_DEPTH, ORDER_BSP };
enum { MAX_SIDE = 4096, MAX_BOX_DEPTH = 1000, NO_BOXES, MAX_TRIANGLES = VCN_BSP_MAX_POLYGONS };

typedef struct render_settings {
    model_options input;
    result_options output;
    exact_camera camera;
    const char *model_path, *picture_path, *texture_path;
    int width, height, order;
    bool has_up, keeps_all, reduces_detail;
    uint64_t box_depth, thread_count;
} render_settings;

typedef struct render_run {
    const render_settings *settings;
    model scene;
    uint64_t triangle_count; // At full detail.
    texture pattern;
    canvas picture;
    render_camera aimed;
    vcn_pool *pool;
    render_mesh drawn;
    kept_triangles kept;
} render_run;

static const char *const COLUMNS[] = {"triangles",   "drawn",          "outside_frustum",
                                      "back_facing", "dropped_by_lod", NULL};

static const char DESCRIPTION[] =
    "Draws a model as a shaded PNG, and prints triangles,drawn,outside_frustum,back_facing,dropped_by_lod.\n"
    "With no --eye the whole model is in view, and with no --target the camera looks at its centre.\n"
    "\n" MODEL_HELP;

static const char EXAMPLE[] = "vicinal solid sphere | vicinal render - -o sphere.png --order bsp";

static bool check_output(const char *path) {
    if (strcmp(path, "-") == 0)
        return report_error("standard output takes the counts, so give -o the name of a file");
    return check_png_path("render", path);
}

static bool parse_side(text_span text, int *side) {
    uint64_t value = 0;
    if (!parse_whole(text, &value) || value < 1 || value > MAX_SIDE)
        return false;
    *side = (int)value;
    return true;
}

static bool read_size(const char *text, render_settings *settings) {
    size_t mark = strcspn(text, "xX");
    return (text[mark] && parse_side((text_span){text, mark}, &settings->width) &&
            parse_side((text_span){text + mark + 1, strlen(text + mark + 1)}, &settings->height)) ||
           report_error("--size takes a width and a height from 1 to %d, such as 800x600, not %s", MAX_SIDE,
                        quote(text).text);
}

static void add_drawing_options(command_line *line, render_settings *settings) {
    add_option(line, (option_spec){"order", .value_name = "depth|bsp",
                                   .help = "use a depth buffer (default), or paint in a BSP tree's order",
                                   .choice = &settings->order});
    add_option(line, (option_spec){"texture", .value_name = "FILE.png",
                                   .help = "lay this on the model's texture coordinates",
                                   .text = &settings->texture_path});
    add_option(line, (option_spec){"no-cull", .help = "draw back faces and what is out of view too",
                                   .flag = &settings->keeps_all});
    add_option(line, (option_spec){"lod", .help = "simplify each part by up to about a pixel",
                                   .flag = &settings->reduces_detail});
    add_option(line, (option_spec){"boxes", .value_name = "DEPTH",
                                   .help = "draw the BVH's boxes at this depth; 0 is the root",
                                   .most = MAX_BOX_DEPTH, .count = &settings->box_depth});
}

static bool parse_settings(int count, char **arguments, render_settings *settings, exit_status *status) {
    command_line line = {"render", "MODEL -o PICTURE.png",     1,
                         1,        .description = DESCRIPTION, .example = EXAMPLE};
    camera_options camera = {.has_model = true};
    const char *size = NULL;
    add_option(&line,
               (option_spec){"output", 'o', "PICTURE.png", "the picture to write, whole or not at all",
                             .accepts = check_output, .is_output = true, .text = &settings->picture_path});
    add_option(&line, (option_spec){"size", .value_name = "WxH", .help = "in pixels (default: 1280x960)",
                                    .text = &size});
    add_camera_options(&line, &camera);
    add_drawing_options(&line, settings);
    add_option(&line, (option_spec){"json", .help = "print JSON Lines instead of CSV",
                                    .flag = &settings->output.is_json});
    add_model_options(&line, &settings->input);
    add_threads_option(&line, &settings->thread_count);
    if (!command_line_parse(&line, count, arguments, status))
        return false;
    *status = STATUS_USAGE;
    settings->has_up = camera.up != NULL;
    settings->model_path = line.operands[0];
    settings->input.keeps_uvs = settings->texture_path != NULL;
    if (!settings->picture_path)
        return report_error("render needs a file for the picture: -o PICTURE.png");
    if (settings->texture_path && is_same_file(settings->picture_path, settings->texture_path))
        return report_error("the picture would replace the texture %s", quote(settings->texture_path).text);
    if (settings->texture_path && strcmp(settings->texture_path, "-") == 0 &&
        strcmp(settings->model_path, "-") == 0)
        return report_error("the model and the texture cannot both come from standard input");
    return (!size || read_size(size, settings)) && read_camera(&camera, &settings->camera);
}

static bool check_uvs(const model *scene) {
    for (size_t mesh = 0; mesh < scene->mesh_count; mesh++)
        for (size_t i = 0; i < scene->meshes[mesh].triangle_count; i++)
            if (has_uvs(&scene->meshes[mesh], i))
                return true;
    return report_error_at(
        (place){.file = scene->file},
        "--texture finds no texture coordinates; STL has none, and those of OFF are not read");
}

static bool load_inputs(render_run *run) {
    const render_settings *settings = run->settings;
    if ((settings->texture_path && !read_png(settings->texture_path, &run->pattern)) ||
        !model_load(settings->model_path, &settings->input, &run->scene) ||
        !model_require_triangles(&run->scene, "render"))
        return false;
    run->triangle_count = model_triangle_count(&run->scene);
    if (run->triangle_count > MAX_TRIANGLES)
        return report_error_at((place){.file = run->scene.file},
                               "its parts have %" PRIu64 " triangles in all; render draws at most %d",
                               run->triangle_count, MAX_TRIANGLES);
    return !settings->texture_path || check_uvs(&run->scene);
}

static bool stand_upright(render_settings *settings, const model *scene) {
    exact_camera *camera = &settings->camera;
    int up = scene->frame.axes.up;
    for (int axis = 0; !settings->has_up && up != 0 && axis < 3; axis++)
        camera->up[axis] = axis + 1 == abs(up) ? copysign(1, up) : 0;
    return !camera->has_eye || !camera->has_target || check_camera(camera);
}

static bool choose_triangles(render_run *run) {
    const render_settings *settings = run->settings;
    if (!aim_camera(&run->scene, &settings->camera, &run->picture, &run->aimed))
        return false;
    exact_box bounds = model_bounds(&run->scene);
    if (!require_sharp_parts(&run->scene, &bounds, &run->aimed.space) ||
        (settings->reduces_detail && !reduce_detail(&run->scene, &run->aimed, settings->height)) ||
        !start_threads(settings->thread_count, &run->pool) ||
        !render_mesh_create(&run->scene, &run->aimed.space, vcn_pool_tasks(run->pool), &run->drawn))
        return false;
    if (!settings->keeps_all)
        return cull_triangles(&run->scene, &run->drawn, &run->aimed, &run->kept);
    run->aimed.frustum.plane_count = 0;
    run->kept = keep_all_triangles(&run->drawn);
    return true;
}

static bool paint(render_run *run) {
    const render_settings *settings = run->settings;
    mesh_painter painter = {&run->drawn, run->kept.is_kept, &run->aimed.optics,
                            settings->texture_path ? &run->pattern : NULL, &run->picture};
    if (settings->order == ORDER_DEPTH)
        paint_triangles(&painter);
    else if (!paint_in_bsp_order(&painter, &run->aimed.frustum))
        return false;
    if (settings->box_depth != NO_BOXES)
        paint_tree_boxes(&painter, (uint32_t)settings->box_depth);
    return true;
}

static bool draw(render_run *run) {
    const render_settings *settings = run->settings;
    output_file *file = output_file_open(settings->picture_path);
    if (!file)
        return false;
    run->picture = sized_picture(settings->width, settings->height, settings->order == ORDER_DEPTH);
    return output_file_close(file,
                             choose_triangles(run) && paint(run) && canvas_write_png(&run->picture, file));
}

static bool print_counts(const render_run *run) {
    size_t drawn_count = run->drawn.triangle_count - run->kept.outside_count - run->kept.back_count;
    result_writer *results = results_open(&run->settings->output, COLUMNS);
    if (!results)
        return false;
    results_add_whole(results, run->triangle_count);
    results_add_whole(results, drawn_count);
    results_add_whole(results, run->kept.outside_count);
    results_add_whole(results, run->kept.back_count);
    results_add_whole(results, run->triangle_count - run->drawn.triangle_count);
    if (!results_close(results, results_end_row(results)))
        return false;
    report_summary("Drew %zu of %" PRIu64 " triangles, %.2f s", drawn_count, run->triangle_count,
                   seconds_since_start());
    return true;
}

exit_status run_render(int count, char **arguments) {
    render_settings settings = {.width = PICTURE_WIDTH, .height = PICTURE_HEIGHT, .box_depth = NO_BOXES};
    exit_status status;
    if (!parse_settings(count, arguments, &settings, &status))
        return status;
    render_run run = {.settings = &settings};
    if (!load_inputs(&run))
        status = STATUS_FAILED;
    else if (!stand_upright(&settings, &run.scene))
        status = STATUS_USAGE;
    else
        status = draw(&run) && print_counts(&run) ? STATUS_DONE : STATUS_FAILED;
    free(run.kept.is_kept);
    render_mesh_release(&run.drawn);
    vcn_pool_destroy(run.pool);
    canvas_destroy(&run.picture);
    free(run.pattern.pixels);
    model_release(&run.scene);
    return status;
}
