// The view of moving bodies: their pairs, the cells or boxes that found them, and a magnifier at the pointer.
#include "views.h"

#include "brute_force.h"
#include "picture.h"
#include "support.h"

#include <math.h>
#include <string.h>
#include <vicinal/world_inspect.h>
#include <vicinal/world_query.h>

enum { MAX_BODIES = 100000, AVERAGED_FRAMES = 20 };

// A body is about 1 wide.
static const double AREA_PER_BODY = 11, TOP_SPEED = 3, LONGEST_STEP_SECONDS = 0.05;
static const double MAGNIFIED_BODY_PIXELS = 13, LEAST_MAGNIFICATION = 2;

static vcn_world *world;
static vcn_box boxes[MAX_BODIES];
static spot speeds[MAX_BODIES];
static bool is_paired[MAX_BODIES];
static uint32_t ids[MAX_BODIES];
static size_t count;
static vcn_method method;
static spot canvas_size;
static double scale; // Pixels to a unit of the world.
static picture image;

static struct { double frames, last_step, library, brute_force; } times;

static void scatter_bodies(void) {
    scale = sqrt(canvas_size.x * canvas_size.y / (AREA_PER_BODY * (double)count));
    restart_random();
    for (size_t i = 0; i < count; i++) {
        double width = random_between(0.6, 1.4), height = random_between(0.6, 1.4);
        double x = random_between(0, canvas_size.x / scale - width);
        double y = random_between(0, canvas_size.y / scale - height);
        boxes[i] = (vcn_box){{(float)x, (float)y}, {(float)(x + width), (float)(y + height)}};
        speeds[i].x = random_between(-TOP_SPEED, TOP_SPEED);
        speeds[i].y = random_between(-TOP_SPEED, TOP_SPEED);
    }
}

static void create_world(void) {
    vcn_world_destroy(world);
    // Shown as bodies:
    // Once
    vcn_world_options options = {.method = method};
    check(vcn_world_create(&options, &world, &error));
    check(vcn_world_add(world, NULL, boxes, count, NULL, &error));
    // End.
    times.frames = 0;
}

static void advance_axis(vcn_box *box, int axis, double *speed, double seconds, double wall) {
    if (*speed < 0 ? box->min[axis] < 0 : box->max[axis] > wall)
        *speed = -*speed;
    box->min[axis] += (float)(*speed * seconds);
    box->max[axis] += (float)(*speed * seconds);
}

static void advance_bodies(double seconds) {
    spot walls = {canvas_size.x / scale, canvas_size.y / scale};
    for (size_t i = 0; i < count; i++) {
        advance_axis(&boxes[i], 0, &speeds[i].x, seconds, walls.x);
        advance_axis(&boxes[i], 1, &speeds[i].y, seconds, walls.y);
    }
}

static void find_pairs(void) {
    double start = page_milliseconds();
    // Shown as bodies:
    // Each frame
    check(vcn_world_move(world, NULL, boxes, count, &error));
    check(vcn_world_update(world, &error));
    vcn_pairs pairs = vcn_world_pairs(world);
    vcn_pairs began = vcn_world_began(world);
    // End.
    double milliseconds = page_milliseconds() - start;
    brute_force_run rival = run_brute_force(boxes, count);

    // The first update builds everything, so the second replaces it in the average.
    double weight = 1 / limit(times.frames++, 1, AVERAGED_FRAMES);
    times.library += weight * (milliseconds - times.library);
    times.brute_force += weight * (rival.milliseconds - times.brute_force);

    memset(is_paired, 0, sizeof is_paired);
    for (size_t i = 0; i < pairs.count; i++)
        is_paired[pairs.items[i].a] = is_paired[pairs.items[i].b] = true;

    page_figure("pairs", (double)pairs.count);
    page_figure("began", (double)began.count);
    page_figure("updates", times.frames);
    page_figure("library_time", times.library);
    page_figure("brute_time", times.brute_force);
    page_figure("ratio", times.library > 0 ? times.brute_force / times.library : NAN);
    page_figure("brute_is_whole", rival.share == 1);
    page_figure("brute_share", 100 * rival.share);
    page_figure("brute_pairs", (double)rival.pair_count);
}

typedef struct region_choice {
    bool wants_cells;
    uint32_t depth, count;
} region_choice;

static bool draw_region(void *context, const vcn_region *region) {
    region_choice *choice = context;
    if (choice->wants_cells != (region->kind == VCN_REGION_CELL))
        return false;
    if (!region->is_leaf && region->depth < choice->depth)
        return true;
    const vcn_box *box = &region->box;
    page_box(box->min[0] * scale, box->min[1] * scale, box->max[0] * scale, box->max[1] * scale, OUTLINED);
    choice->count++;
    return false;
}

// All leaves lie at one depth, so the first will do.
static bool find_leaf_depth(void *context, const vcn_region *region) {
    int *depth = context;
    if (*depth < 0 && region->kind != VCN_REGION_CELL && region->is_leaf)
        *depth = (int)region->depth;
    return *depth < 0;
}

// Left to itself, the world changes its method now and then. It always has a tree for queries, though.
static void draw_structure(void) {
    int depth = -1;
    vcn_world_walk(world, find_leaf_depth, &depth);
    page_slider_range("level", 0, fmax(depth, 0));
    region_choice choice = {method == VCN_METHOD_HASH, (uint32_t)page_setting("level"), 0};
    page_pen("structure", 0.9, 1.5);
    if (page_setting("shows_structure") != 0) {
        // Shown as bodies:
        // To draw the cells or the tree
        vcn_world_walk(world, draw_region, &choice);
        // End.
    }
    page_figure("regions", choice.count);
}

static void draw_bodies(void) {
    uint32_t colors[2] = {page_color("item"), page_color("found")};
    picture_fit(&image, canvas_size.x, canvas_size.y, page_density());
    picture_clear(&image, page_color("stage"));
    for (size_t i = 0; i < count; i++) {
        const vcn_box *box = &boxes[i];
        picture_fill_box(&image, box->min[0] * scale, box->min[1] * scale,
                         (box->max[0] - box->min[0]) * scale, (box->max[1] - box->min[1]) * scale,
                         colors[is_paired[i]]);
    }
    picture_show(&image);
}

typedef struct magnifier {
    spot center;
    double radius, zoom;
    size_t found; ///< The bodies under it are in `ids`.
} magnifier;

// What lies beyond the rim is moved onto it.
static spot magnify(const magnifier *glass, double x, double y) {
    return (spot){
        glass->center.x + limit((x * scale - glass->center.x) * glass->zoom, -glass->radius, glass->radius),
        glass->center.y + limit((y * scale - glass->center.y) * glass->zoom, -glass->radius, glass->radius)};
}

static magnifier look_through(spot center) {
    magnifier glass = {center, fmin(canvas_size.x, canvas_size.y) * 0.17,
                       fmax(LEAST_MAGNIFICATION, MAGNIFIED_BODY_PIXELS / scale), 0};
    double reach = glass.radius / glass.zoom;
    vcn_box window = {{(float)((center.x - reach) / scale), (float)((center.y - reach) / scale)},
                      {(float)((center.x + reach) / scale), (float)((center.y + reach) / scale)}};
    size_t found = 0;
    // Shown as bodies:
    // Under the magnifier
    check(vcn_world_overlap_box(world, &window, NULL, ids, MAX_BODIES, &found));
    // End.
    glass.found = found;
    return glass;
}

static void draw_magnifier(magnifier glass) {
    spot center = glass.center;
    spot from = {center.x - glass.radius, center.y - glass.radius};
    spot to = {center.x + glass.radius, center.y + glass.radius};
    page_pen("stage", 1, 1);
    page_box(from.x, from.y, to.x, to.y, FILLED);
    for (size_t i = 0; i < glass.found; i++) {
        const vcn_box *box = &boxes[ids[i]];
        spot low = magnify(&glass, box->min[0], box->min[1]),
             high = magnify(&glass, box->max[0], box->max[1]);
        page_pen(is_paired[ids[i]] ? "found" : "item", 0.55, 1);
        page_box(low.x, low.y, high.x, high.y, FILLED);
        page_box(low.x, low.y, high.x, high.y, OUTLINED);
    }
    page_pen("query", 1, 2);
    page_box(from.x, from.y, to.x, to.y, OUTLINED);
    page_figure("magnified", (double)glass.found);
}

void bodies_draw(double width, double height, double x, double y) {
    size_t wanted_count = (size_t)limit(page_setting("count"), 2, MAX_BODIES);
    vcn_method wanted_method = (vcn_method)page_setting("method");
    bool is_new_scene = wanted_count != count || width != canvas_size.x || height != canvas_size.y;
    bool is_new_world = is_new_scene || wanted_method != method, is_moving = page_setting("is_moving") != 0;
    count = wanted_count;
    method = wanted_method;
    canvas_size = (spot){width, height};

    if (is_new_scene)
        scatter_bodies();
    if (is_new_world)
        create_world();
    double now = page_milliseconds();
    if (is_moving)
        advance_bodies(fmin((now - times.last_step) / 1000, LONGEST_STEP_SECONDS));
    times.last_step = now;
    if (is_moving || is_new_world)
        find_pairs();

    magnifier glass = look_through((spot){x, y}); // Before the walk, as a query may build the tree.
    draw_bodies();
    draw_structure();
    draw_magnifier(glass);
}
