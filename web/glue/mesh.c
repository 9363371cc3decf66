// The view of a mesh: the triangles that culling keeps, one level of the BVH, and a ray through the pointer.
#include "views.h"

#include "mesh_painter.h"
#include "solids.h"
#include "support.h"

#include <math.h>
#include <stdlib.h>
#include <vicinal/mesh_query.h>
#include <vicinal/view_cull.h>

typedef enum model_choice { MODEL_KNOT, MODEL_SPHERE, MODEL_FILE } model_choice;

static const double DISTANCE_AT_FULL_SIZE = 3.6, FOCAL_LENGTH = 1.5; // In shorter sides of the canvas.
static const double RADIANS_PER_PIXEL = 0.008, STEEPEST_PITCH = 1.5, NORMAL_LENGTH = 0.25;

static const double SAMPLES_PER_PIXEL = 2; // Along each side, for smooth edges.

#define FIRST_YAW 0.45
#define FIRST_PITCH 0.3

static double yaw = FIRST_YAW, pitch = FIRST_PITCH;
static uint32_t *kept;
static vcn_mesh *file_mesh;
static float *file_corners;
static size_t file_triangle_count;

float *mesh_reserve_file(size_t triangle_count) {
    file_triangle_count = triangle_count;
    file_corners = resize(file_corners, triangle_count, sizeof(float[3][3]));
    return file_corners;
}

void mesh_take_file(void) {
    vcn_mesh_destroy(file_mesh);
    file_mesh = create_mesh(file_corners, file_triangle_count);
    free(file_corners);
    file_corners = NULL;
    yaw = FIRST_YAW;
    pitch = FIRST_PITCH;
    page_set("culled_side", VCN_SIDE_NONE); // An open model may have only backs to show.
}

void mesh_turn(double across, double down) {
    yaw -= across * RADIANS_PER_PIXEL;
    pitch = limit(pitch + down * RADIANS_PER_PIXEL, -STEEPEST_PITCH, STEEPEST_PITCH);
}

static vcn_camera aim_camera(double width, double height) {
    double distance = DISTANCE_AT_FULL_SIZE * 100 / page_setting("size");
    double half_height = height / 2 / (FOCAL_LENGTH * fmin(width, height));
    return (vcn_camera){.eye = {(float)(distance * cos(pitch) * sin(yaw)), (float)(distance * sin(pitch)),
                                (float)(distance * cos(pitch) * cos(yaw))},
                        .field_of_view = (float)(atan(half_height) * 720 / FULL_TURN),
                        .aspect = (float)(width / height),
                        .near_distance = 0.1F};
}

static const vcn_mesh *chosen_mesh(const vcn_camera *camera, double height) {
    model_choice choice = (model_choice)page_setting("model");
    if (choice == MODEL_SPHERE)
        return sphere_for(camera, height);
    return choice == MODEL_FILE && file_mesh ? file_mesh : knot();
}

typedef struct level_walk {
    uint32_t depth, count, pixel;
    double opacity;
    const float *point; ///< If set, only the boxes around it are drawn.
} level_walk;

static bool holds(const vcn_box *box, const float point[3]) {
    const float slack = 1e-5F; // A hit's point is rounded, and a box may be flat.
    for (int axis = 0; axis < 3; axis++)
        if (point[axis] < box->min[axis] - slack || point[axis] > box->max[axis] + slack)
            return false;
    return true;
}

static bool draw_node(void *context, const vcn_region *node) {
    level_walk *walk = context;
    if (walk->point && !holds(&node->box, walk->point))
        return false;
    if (!node->is_leaf && node->depth < walk->depth)
        return true;
    paint_box(&node->box, walk->pixel, walk->opacity);
    walk->count++;
    return false;
}

static bool note_depth(void *deepest, const vcn_region *node) {
    *(uint32_t *)deepest = (uint32_t)fmax(*(uint32_t *)deepest, node->depth);
    return true;
}

static void draw_level(const vcn_mesh *mesh, const vcn_surface_hit *hit) {
    uint32_t deepest = 0;
    vcn_mesh_walk(mesh, note_depth, &deepest);
    page_slider_range("level", 0, deepest);
    uint32_t depth = (uint32_t)page_setting("level");
    level_walk all = {depth, 0, page_color("structure"), fmax(0.12, 0.9 - 0.2 * depth), NULL};
    if (page_setting("shows_structure") != 0) {
        vcn_mesh_walk(mesh, draw_node, &all);
        if (hit)
            vcn_mesh_walk(mesh, draw_node, &(level_walk){depth, 0, page_color("query"), 1, hit->point});
    }
    page_figure("boxes", all.count);
}

static void draw_hit(const vcn_surface_hit *hit) {
    float tip[3];
    for (int axis = 0; axis < 3; axis++)
        tip[axis] = hit->point[axis] + (float)NORMAL_LENGTH * hit->normal[axis];
    spot from = place_on_canvas(hit->point), to = place_on_canvas(tip);
    page_pen("found", 1, 2);
    page_line(from.x, from.y, to.x, to.y);
    page_circle(to.x, to.y, 3, FILLED);
}

void mesh_draw(double width, double height, double x, double y) {
    vcn_camera camera = aim_camera(width, height);
    const vcn_mesh *mesh = chosen_mesh(&camera, height);
    size_t total = vcn_mesh_get_stats(mesh).item_count, kept_count = 0, hit_count = 0;
    kept = resize(kept, total, sizeof *kept);
    begin_shot(&camera, width, height, SAMPLES_PER_PIXEL);

    vcn_side culled_side = (vcn_side)page_setting("culled_side");
    vcn_ray ray = ray_through((spot){x, y});
    vcn_frustum frustum;
    vcn_surface_hit hit;
    // Shown as mesh:
    // The triangles to draw
    vcn_mesh_view view = {.mesh = mesh};
    vcn_filter filter = {.skip_side = culled_side};
    check(vcn_frustum_from_camera(&camera, &frustum, &error));
    check(vcn_mesh_cull(&view, &frustum, &filter, kept, total, &kept_count));

    // The first one under the pointer
    check(vcn_mesh_cast_ray(mesh, &ray, &filter, &hit, 1, &hit_count));
    // End.

    paint_triangles(mesh, kept, kept_count, hit_count > 0 ? hit.triangle : VCN_NO_ID);
    draw_level(mesh, hit_count > 0 ? &hit : NULL);
    show_shot();
    if (hit_count > 0)
        draw_hit(&hit);
    page_pen("query", 1, 2);
    page_circle(x, y, 12, OUTLINED);

    page_figure("triangles", (double)total);
    page_figure("kept", (double)kept_count);
    page_figure("depth", (double)vcn_mesh_get_stats(mesh).depth);
    page_figure("picked", hit_count > 0 ? (double)hit.triangle : NAN);
    page_figure("distance", hit_count > 0 ? hit.distance : NAN);
    page_figure("side", hit_count > 0 ? hit.side : VCN_SIDE_NONE);
}
