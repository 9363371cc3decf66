// The view of rigid bodies: the example's solver on a scene's manifolds, bodies to drag, and a timeline.
#include "views.h"

#include "mesh_painter.h"
#include "pile.h"
#include "support.h"
#include "timeline.h"

static const double DISTANCE = 11.5, FOCAL_LENGTH = 1.45; // The latter in shorter sides of the canvas.
static const double RADIANS_PER_PIXEL = 0.008, MAX_STEPS_PER_FRAME = 3;
static const float NORMAL_LENGTH = 0.22F, TOSS_HEIGHT = 3;
static const pull NO_PULL = {VCN_NO_ID, {0, 0, 0}};

static timeline line;
static uint32_t count, pointed = VCN_NO_ID;
static double yaw = 0.5, pitch = 0.55, clock_time;
static pull held = {VCN_NO_ID, {0, 0, 0}}, toss = {VCN_NO_ID, {0, 0, 0}};
static float grip_distance; // The held body's centre goes this far along the pointer's ray.

static vcn_camera aim_camera(double width, double height) {
    double half_height = height / 2 / (FOCAL_LENGTH * fmin(width, height));
    return (vcn_camera){.eye = {(float)(DISTANCE * cos(pitch) * sin(yaw)), (float)(1 + DISTANCE * sin(pitch)),
                                (float)(DISTANCE * cos(pitch) * cos(yaw))},
                        .target = {0, 1, 0},
                        .field_of_view = (float)(atan(half_height) * 720 / FULL_TURN),
                        .aspect = (float)(width / height),
                        .near_distance = 0.1F};
}

// Its id is VCN_NO_ID if there is no body under the pointer.
static vcn_surface_hit pick(spot at) {
    const vcn_scene *scene = line.now.scene;
    vcn_ray ray = ray_through(at);
    vcn_surface_hit hit;
    size_t hit_count = 0;
    // Shown as physics:
    // The body under the pointer
    check(vcn_scene_cast_ray(scene, &ray, NULL, &hit, 1, &hit_count));
    // End.
    return hit_count && hit.id != TERRAIN_ID ? hit : (vcn_surface_hit){.id = VCN_NO_ID};
}

bool physics_press(double x, double y) {
    vcn_surface_hit hit = count ? pick((spot){x, y}) : (vcn_surface_hit){.id = VCN_NO_ID};
    if (hit.id == VCN_NO_ID)
        return false;
    held = (pull){hit.id, line.now.bodies[hit.id].position};
    vcn_ray ray = ray_through((spot){x, y});
    grip_distance = dot(plus(held.target, -1, vec_of(ray.origin)), vec_of(ray.direction));
    return true;
}

void physics_drag(double x, double y, double across, double down) {
    if (held.body == VCN_NO_ID) {
        yaw -= across * RADIANS_PER_PIXEL;
        pitch = limit(pitch + down * RADIANS_PER_PIXEL, 0.25, 1.5);
        return;
    }
    vcn_ray ray = ray_through((spot){x, y});
    vec to = plus(vec_of(ray.origin), grip_distance, vec_of(ray.direction));
    // Over the terrain and not through it, so that no body is lost.
    double reach = BASIN_RADIUS - 1.5;
    held.target = (vec){(float)limit(to.x, -reach, reach), (float)limit(to.y, 0.5, 8),
                        (float)limit(to.z, -reach, reach)};
}

void physics_release(void) {
    held = NO_PULL;
}

bool physics_toss(void) {
    if (pointed != VCN_NO_ID)
        toss = (pull){pointed, plus(line.now.bodies[pointed].position, TOSS_HEIGHT, (vec){0, 1, 0})};
    return pointed != VCN_NO_ID;
}

void physics_restart(void) {
    count = 0;
}

// By the clock, but a slow machine gets slow motion and not long frames.
static void play(bool is_playing) {
    double now = page_milliseconds() / 1000;
    clock_time = is_playing ? fmax(clock_time, now - MAX_STEPS_PER_FRAME * STEP_TIME) : now;
    double start = page_milliseconds();
    int steps = (int)((now - clock_time) / STEP_TIME);
    for (int i = 0; i < steps; i++) {
        timeline_advance(&line, toss.body != VCN_NO_ID ? toss : held);
        toss = NO_PULL;
    }
    clock_time += steps * (double)STEP_TIME;
    if (steps)
        page_figure("step_time", (page_milliseconds() - start) / steps);
}

static void draw_manifolds(void) {
    vcn_scene *scene = line.now.scene;
    // Shown as physics:
    // Each step, after the update: for the solver, and to draw
    vcn_manifolds manifolds = vcn_scene_manifolds(scene);
    // End.
    size_t point_count = 0;
    bool is_shown = page_setting("shows_manifolds") != 0;
    page_pen("found", 0.9, 1);
    for (const vcn_manifold *manifold = manifolds.items; manifold < manifolds.items + manifolds.count;
         manifold++) {
        point_count += manifold->point_count;
        for (uint32_t i = 0; is_shown && i < manifold->point_count; i++) {
            vec tip = plus(vec_of(manifold->points[i].point), NORMAL_LENGTH, vec_of(manifold->normal));
            spot from = place_on_canvas(manifold->points[i].point),
                 to = place_on_canvas((float[]){tip.x, tip.y, tip.z});
            page_line(from.x, from.y, to.x, to.y);
            page_circle(from.x, from.y, 1.8, FILLED);
        }
    }
    page_figure("manifolds", (double)manifolds.count);
    page_figure("points", (double)point_count);
}

void physics_draw(double width, double height, double x, double y) {
    uint32_t wanted_count = (uint32_t)page_setting("count"), wanted_step = (uint32_t)page_setting("step");
    if (wanted_count != count) {
        count = wanted_count;
        held = toss = NO_PULL;
        timeline_start(&line, create_pile(count));
    } else if (wanted_step != line.step) {
        timeline_seek(&line, wanted_step);
    }
    play(page_setting("is_playing") != 0);
    page_slider_range("step", line.first_step, line.last_step);
    page_set("step", line.step);

    vcn_camera camera = aim_camera(width, height);
    begin_shot(&camera, width, height, fmin(page_density(), 1.5));
    pointed = held.body != VCN_NO_ID ? held.body : pick((spot){x, y}).id;
    paint_pile(&line.now, pointed);
    show_shot();
    draw_manifolds();
    page_pen("query", 1, 2);
    page_circle(x, y, 12, OUTLINED);

    page_figure("pointed", pointed == VCN_NO_ID ? NAN : (double)pointed);
    page_figure("hash", (uint32_t)line.hash);
    page_figure("first_hash", (uint32_t)timeline_first_hash(&line));
    page_figure("replay", line.step == line.last_step ? 0 : line.hash == timeline_first_hash(&line) ? 1 : 2);
}
