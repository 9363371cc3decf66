// Reads a camera in double, so that it can stand in a model far from the origin.
#include "render/camera_options.h"

#include "models/vector.h"

#include <stdlib.h>
#include <string.h>

static const double DEFAULT_FIELD_OF_VIEW = 60, MIN_FIELD_OF_VIEW = 0.01, MAX_FIELD_OF_VIEW = 179;

// The sine of the angle between the line of sight and up. Below it, float cannot tell which way is right.
static const double MIN_UP_SINE = 1e-4;

void add_camera_options(command_line *line, camera_options *options) {
    add_option(line, (option_spec){"eye", .value_name = "X,Y,Z", .help = "where the camera is",
                                   .text = &options->eye});
    add_option(line, (option_spec){"target", .value_name = "X,Y,Z", .help = "the point that it looks at",
                                   .text = &options->target});
    add_option(line, (option_spec){"up", .value_name = "x|y|z|X,Y,Z",
                                   .help = options->has_model ? "which way is up (default: the model's, or y)"
                                                              : "which way is up (default: y)",
                                   .text = &options->up});
    add_option(line, (option_spec){"fov", .value_name = "DEGREES",
                                   .help = "the vertical field of view (default: 60)",
                                   .text = &options->field_of_view});
}

static bool parse_point(const char *text, double point[3]) {
    for (int axis = 0; axis < 3; axis++) {
        char *end = NULL;
        point[axis] = strtod(text, &end);
        if (end == text || *end != (axis < 2 ? ',' : '\0') || !(fabs(point[axis]) <= 1e18))
            return false;
        text = end + 1;
    }
    return true;
}

static bool read_point(const char *name, const char *text, double point[3]) {
    return !text || parse_point(text, point) ||
           report_error("--%s takes three numbers within 1e18, such as 1,2.5,-3, not %s", name,
                        quote(text).text);
}

static bool read_up(const char *text, double up[3]) {
    vector given = {{0}};
    if (text[0] >= 'x' && text[0] <= 'z' && !text[1])
        given.at[text[0] - 'x'] = 1;
    else if (!parse_point(text, given.at) || largest_magnitude(given.at) == 0)
        return report_error("--up takes x, y, z or a direction such as 0,0,-1, not %s", quote(text).text);
    memcpy(up, unit_vector(given.at).at, sizeof given.at);
    return true;
}

static bool read_field_of_view(const char *text, double *degrees) {
    char *end = NULL;
    *degrees = strtod(text, &end);
    return (!*end && *degrees >= MIN_FIELD_OF_VIEW && *degrees <= MAX_FIELD_OF_VIEW) ||
           report_error("--fov takes degrees from %g to %g, not %s", MIN_FIELD_OF_VIEW, MAX_FIELD_OF_VIEW,
                        quote(text).text);
}

bool read_camera(const camera_options *options, exact_camera *camera) {
    *camera = (exact_camera){.has_eye = options->eye != NULL,
                             .has_target = options->target != NULL,
                             .field_of_view = DEFAULT_FIELD_OF_VIEW};
    return read_point("eye", options->eye, camera->eye) &&
           read_point("target", options->target, camera->target) &&
           read_up(options->up ? options->up : "y", camera->up) &&
           (!options->field_of_view || read_field_of_view(options->field_of_view, &camera->field_of_view)) &&
           (!camera->has_eye || !camera->has_target || (options->has_model && !options->up) ||
            check_camera(camera));
}

bool check_camera(const exact_camera *camera) {
    vector sight = unit_vector(difference(camera->target, camera->eye).at);
    if (largest_magnitude(sight.at) == 0)
        return report_error("the eye is at the target, so it looks nowhere; change --eye or --target");
    return length_of(cross(sight.at, camera->up).at) >= MIN_UP_SINE ||
           report_error("the camera looks straight up or down; give another direction with --up");
}

vcn_camera camera_in_space(const exact_camera *camera, const float_space *space) {
    vcn_camera placed = {.field_of_view = (float)camera->field_of_view};
    float_space_point(space, camera->eye, placed.eye);
    // A target close to the eye would lose its direction in float.
    vector sight = unit_vector(difference(camera->target, camera->eye).at);
    double reach = fmax(1, largest_magnitude((double[]){placed.eye[0], placed.eye[1], placed.eye[2]}));
    for (int axis = 0; axis < 3; axis++) {
        placed.target[axis] = (float)(placed.eye[axis] + reach * sight.at[axis]);
        placed.up[axis] = (float)camera->up[axis];
    }
    return placed;
}
