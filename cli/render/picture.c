// Keeps the look of all pictures in one place.
#include "render/picture.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static const color BACKGROUND_TOP = {26, 33, 52}, BACKGROUND_BOTTOM = {10, 13, 23};

static const double TURN_RADIANS = 0.6, TILT_RADIANS = 0.65;

// A name with no extension may be a device or a pipe.
bool check_png_path(const char *writer, const char *path) {
    const char *extension = strrchr(path, '.');
    return !extension || strchr(extension, '/') || strcasecmp(extension, ".png") == 0 ||
           report_error("%s writes PNG, so give it a name that ends in .png, not %s", writer,
                        quote(path).text);
}

static bool check_picture_path(const char *path) {
    return check_png_path("--picture", path);
}

void add_picture_option(command_line *line, const char *help, const char **path) {
    add_option(line, (option_spec){"picture", .value_name = "FILE.png", .help = help,
                                   .accepts = check_picture_path, .is_output = true, .text = path});
}

void add_up_option(command_line *line, int *up_axis) {
    add_option(line, (option_spec){"up", .value_name = "x|y|z",
                                   .help = "which axis is up in it (default: the model's, or y)",
                                   .choice = up_axis});
}

canvas sized_picture(int width, int height, bool has_depths) {
    return canvas_create(width, height, BACKGROUND_TOP, BACKGROUND_BOTTOM, has_depths);
}

canvas blank_picture(void) {
    return sized_picture(PICTURE_WIDTH, PICTURE_HEIGHT, true);
}

view tilted_view(int up_axis) {
    double turn_sine = sin(TURN_RADIANS), turn_cosine = cos(TURN_RADIANS);
    double tilt_sine = sin(TILT_RADIANS), tilt_cosine = cos(TILT_RADIANS);
    double with_y_up[3][3] = {{turn_cosine, 0, -turn_sine},
                              {turn_sine * tilt_sine, -tilt_cosine, turn_cosine * tilt_sine},
                              {-turn_sine * tilt_cosine, -tilt_sine, -turn_cosine * tilt_cosine}};
    view camera = {0};
    for (int view_axis = 0; view_axis < 3; view_axis++)
        for (int axis = 0; axis < 3; axis++)
            camera.axes[view_axis][(axis + up_axis + 2) % 3] = with_y_up[view_axis][axis];
    return camera;
}
