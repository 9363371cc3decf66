// Frames a model, and derives the rasteriser's lens from the library's camera, so that the two agree.
#include "render/camera.h"

#include "render/picture.h"
#include "solids/float_mesh.h"

#include <string.h>

static const double TURN_RADIANS = 0.6, TILT_RADIANS = 0.4;

// Of the farthest distance. A smaller share cuts off less, and throws cut corners farther off the canvas.
static const double NEAR_SHARE = 1e-8;

// Of the model's size: how far a framing eye keeps from it, however wide the view.
static const double MIN_CLEARANCE = 0.05;

static view view_along(const double sight[3], const double up[3]) {
    vector axes[3] = {[VIEW_AWAY] = unit_vector(sight)};
    axes[VIEW_RIGHT] = unit_vector(cross(axes[VIEW_AWAY].at, up).at);
    axes[VIEW_DOWN] = cross(axes[VIEW_AWAY].at, axes[VIEW_RIGHT].at);
    view camera = {0};
    memcpy(camera.axes, axes, sizeof camera.axes);
    return camera;
}

// From the front, the right and above.
static vector default_sight(const double up[3]) {
    vector front = unit_vector(cross(fabs(up[0]) < 0.9 ? (double[]){1, 0, 0} : (double[]){0, 1, 0}, up).at);
    vector level = advance(front.at, tan(TURN_RADIANS), cross(up, front.at).at);
    vector back = advance(unit_vector(level.at).at, tan(TILT_RADIANS), up);
    return unit_vector(difference((double[3]){0}, back.at).at);
}

// The samples for each unit that a point lies off the line of sight, at a distance of 1.
static double zoom_of(double field_of_view, const canvas *picture) {
    return picture->height / 2.0 / tan(field_of_view * M_PI / 360);
}

static void step_back(const model *scene, double size, const canvas *picture, exact_camera *camera) {
    vector sight = default_sight(camera->up);
    lens from_target = {.camera = view_along(sight.at, camera->up)};
    memcpy(from_target.origin, camera->target, sizeof camera->target);
    double zoom = 2 * zoom_of(camera->field_of_view, picture) / FILLED_SHARE;
    double clearance = size > 0 ? MIN_CLEARANCE * size : 1 + largest_magnitude(camera->target);
    double distance = clearance;
    for (size_t part = 0; part < scene->part_count; part++) {
        for (size_t i = 0; i < model_part_mesh(scene, part)->triangle_count; i++) {
            exact_triangle placed = model_triangle(scene, part, i);
            for (int corner = 0; corner < 3; corner++) {
                vector seen = lens_see(&from_target, placed.corners[corner]);
                double needed = zoom * fmax(fabs(seen.at[VIEW_RIGHT]) / picture->width,
                                            fabs(seen.at[VIEW_DOWN]) / picture->height);
                distance = fmax(distance, fmax(needed, clearance) - seen.at[VIEW_AWAY]);
            }
        }
    }
    memcpy(camera->eye, advance(camera->target, -distance, sight.at).at, sizeof camera->eye);
}

static vector widen(const float point[3]) {
    return (vector){{point[0], point[1], point[2]}};
}

static void fit_lens(const exact_box *bounds, const canvas *picture, render_camera *aimed) {
    vector eye = widen(aimed->camera.eye);
    double farthest = farthest_offset(bounds, aimed->eye);
    aimed->optics = (lens){.camera = view_along(difference(widen(aimed->camera.target).at, eye.at).at,
                                                widen(aimed->camera.up).at),
                           .zoom = zoom_of(aimed->camera.field_of_view, picture),
                           .shift = {picture->width / 2.0, picture->height / 2.0},
                           .near_distance = NEAR_SHARE * (farthest > 0 ? farthest * aimed->space.scale : 1)};
    memcpy(aimed->optics.origin, eye.at, sizeof eye.at);
    double slant = 1 + hypot(picture->width, picture->height) / aimed->optics.zoom;
    aimed->near_reach = slant * aimed->optics.near_distance / aimed->space.scale;
}

bool aim_camera(const model *scene, const exact_camera *given, const canvas *picture, render_camera *aimed) {
    exact_box bounds = model_bounds(scene);
    exact_camera camera = *given;
    for (int axis = 0; !camera.has_target && axis < 3; axis++)
        camera.target[axis] = (bounds.min[axis] + bounds.max[axis]) / 2;
    if (!camera.has_eye)
        step_back(scene, longest_side(&bounds), picture, &camera);
    if (!check_camera(&camera))
        return false;
    *aimed = (render_camera){.space = float_space_around(&bounds)};
    aimed->camera = camera_in_space(&camera, &aimed->space);
    aimed->camera.aspect = (float)picture->width / (float)picture->height;
    for (int axis = 0; axis < 3; axis++)
        aimed->eye[axis] = aimed->camera.eye[axis] / aimed->space.scale + aimed->space.origin[axis];
    fit_lens(&bounds, picture, aimed);
    vcn_error error;
    return vcn_frustum_from_camera(&aimed->camera, &aimed->frustum, &error) == VCN_OK ||
           report_error("cannot place the camera: %s", error.message);
}
