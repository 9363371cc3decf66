// The options that place a camera: --eye, --target, --up and --fov.
#ifndef CLI_RENDER_CAMERA_OPTIONS_H
#define CLI_RENDER_CAMERA_OPTIONS_H

#include "bodies/float_space.h"
#include "shell/options.h"

#include <vicinal/view_frustum.h>

/// As typed. Starts as all zeros.
typedef struct camera_options {
    const char *eye, *target, *up, *field_of_view;
    bool has_model; ///< Set by the command, whose model may say which way is up.
} camera_options;

/// In the file's units.
typedef struct exact_camera {
    bool has_eye, has_target; ///< The command supplies, or asks for, a point that was not given.
    double eye[3], target[3];
    double up[3];         ///< Of length 1.
    double field_of_view; ///< Vertical, in degrees.
} exact_camera;

void add_camera_options(command_line *line, camera_options *options);

/// Reports an error in the usage. If both points are given, and up does not wait for a model, that includes
/// `check_camera`.
bool read_camera(const camera_options *options, exact_camera *camera);

/// Reports an error if the eye is at the target, or looks along the up direction.
bool check_camera(const exact_camera *camera);

/// For the library: 4:3, with no near or far limit. Its target is some point on the line of sight.
vcn_camera camera_in_space(const exact_camera *camera, const float_space *space);

#endif
