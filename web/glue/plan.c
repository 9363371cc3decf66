// The view of a floor plan: portals say which rooms the camera sees, and a BSP tree orders their walls.
#include "views.h"

#include "plan_painter.h"
#include "support.h"

#include <math.h>
#include <vicinal/collision_query.h>

static const double GRIP_PIXELS = 30, WALL_CLEARANCE = 0.3;
static const double HALF_VIEW_WIDTH = 1; // At a distance of 1, so the view is 90 degrees wide.
static const float EYE_HEIGHT = 1.5F, BODY_RADIUS = 0.25F;

static level plan;
static vcn_bsp *bsp;
static vcn_mesh *wall_mesh;
static vcn_rooms *rooms;
static vcn_sight *sight;
static uint32_t *order;
static size_t capacity;
static plan_layout layout;

static spot eye = {2.4, 10.6};
static double heading = -0.5;
static bool is_carried;

static void create_level(void) {
    build_level(&plan);
    vcn_bsp_data walls = {.polygons = {.positions = plan.walls[0].corners[0],
                                       .vertex_count = 4 * plan.wall_count,
                                       .corner_counts = plan.wall_corner_counts,
                                       .polygon_count = plan.wall_count}};
    vcn_rooms_data doors = {ROOM_COUNT, plan.portals, DOOR_COUNT, plan.cells, .cell_count = ROOM_COUNT};
    // Shown as plan:
    // Once
    check(vcn_bsp_create(&walls, NULL, &bsp, &error));
    check(vcn_rooms_create(&doors, NULL, &rooms, &error));
    check(vcn_sight_create(NULL, &sight, &error));
    // End.
    uint32_t indices[MAX_WALLS][6];
    for (uint32_t i = 0; i < 6 * plan.wall_count; i++)
        indices[i / 6][i % 6] = i / 6 * 4 + (const uint32_t[]){0, 1, 2, 0, 2, 3}[i % 6];
    vcn_mesh_data triangles = {.positions = plan.walls[0].corners[0],
                               .vertex_count = 4 * plan.wall_count,
                               .indices = indices,
                               .triangle_count = 2 * plan.wall_count};
    check(vcn_mesh_create(&triangles, NULL, &wall_mesh, &error));
    page_slider_range("levels", 0, count_split_levels(bsp));
    capacity = vcn_bsp_get_fragments(bsp).count;
    order = resize(NULL, capacity, sizeof *order);
}

static vcn_camera aim_camera(void) {
    double aspect = layout.screen_size.x / layout.screen_size.y;
    return (vcn_camera){.eye = {(float)eye.x, EYE_HEIGHT, (float)eye.y},
                        .target = {(float)(eye.x + cos(heading)), EYE_HEIGHT, (float)(eye.y + sin(heading))},
                        .field_of_view = (float)(atan(HALF_VIEW_WIDTH / aspect) * 720 / FULL_TURN),
                        .aspect = (float)aspect,
                        .near_distance = 0.01F};
}

typedef struct wall_list {
    uint32_t items[MAX_WALLS];
    size_t count;
} wall_list;

static bool is_listed(void *context, size_t query, uint32_t wall) {
    (void)query;
    const wall_list *list = context;
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == wall)
            return true;
    return false;
}

static plan_frame look(void) {
    vcn_camera camera = aim_camera();
    vcn_frustum frustum;
    uint32_t room = 0;
    wall_list shown;
    size_t count = 0;
    // Shown as plan:
    // Which rooms show, through which frusta
    check(vcn_frustum_from_camera(&camera, &frustum, &error));
    check(vcn_rooms_find(rooms, camera.eye, &room));
    check(vcn_sight_look(sight, rooms, room, &frustum, &error));
    vcn_visible_rooms seen = vcn_sight_rooms(sight);

    // The walls within those frusta, in the order to paint them
    check(vcn_sight_cull_boxes(sight, plan.wall_boxes, 0, plan.wall_rooms, plan.wall_count, shown.items,
                               &shown.count, &error));
    vcn_filter filter = {.skip_side = VCN_SIDE_BACK, .accept = is_listed, .context = &shown};
    check(vcn_bsp_order(bsp, &frustum, VCN_ORDER_BACK_TO_FRONT, &filter, order, capacity, &count));
    // End.
    page_figure("room", room + 1);
    page_figure("rooms_seen", (double)seen.count);
    page_figure("frusta", (double)seen.offsets[seen.count]);
    return (plan_frame){&plan, bsp, layout, camera, frustum, seen, order, count};
}

void plan_draw(double width, double height) {
    if (!bsp)
        create_level();
    layout = lay_out_plan(width, height);
    plan_frame frame = look();
    frame.order_count = (size_t)round((double)frame.order_count * page_setting("painted") / 100);
    bool shows_order = page_setting("shows_order") != 0;

    paint_floors(&frame);
    if (page_setting("shows_frusta") != 0)
        paint_frusta(&frame);
    page_figure("splits", (double)paint_splits(&frame, (uint32_t)page_setting("levels")));
    paint_room_numbers(&frame);
    paint_walls(&frame, shows_order);
    paint_camera(&frame);
    paint_screen(&frame, shows_order);

    page_figure("rooms", ROOM_COUNT);
    page_figure("painted_count", (double)frame.order_count);
    page_figure("fragments", (double)capacity);
}

static spot on_floor(double x, double y) {
    return (spot){(x - layout.origin.x) / layout.scale, (y - layout.origin.y) / layout.scale};
}

static void move_eye(spot to) {
    eye = (spot){limit(to.x, WALL_CLEARANCE, LEVEL_WIDTH - WALL_CLEARANCE),
                 limit(to.y, WALL_CLEARANCE, LEVEL_DEPTH - WALL_CLEARANCE)};
}

void plan_press(double x, double y) {
    spot at = on_floor(x, y);
    is_carried = hypot(at.x - eye.x, at.y - eye.y) * layout.scale <= GRIP_PIXELS;
    if (!is_carried)
        plan_drag(x, y);
}

void plan_drag(double x, double y) {
    if (!bsp)
        return; // Nothing is laid out before the first frame.
    spot at = on_floor(x, y);
    if (is_carried)
        move_eye(at);
    else
        heading = atan2(at.y - eye.y, at.x - eye.x);
}

// The camera is a ball that slides along the walls. One that was dropped into a wall comes out of it first.
void plan_walk(double forward, double turn) {
    heading += turn;
    spot way = {forward * cos(heading), forward * sin(heading)};
    vcn_shape walls = vcn_shape_mesh(wall_mesh, NULL);
    bool is_stopped = wall_mesh != NULL;
    for (int slide = 0; slide < 3 && is_stopped; slide++) {
        vcn_shape ball = vcn_shape_ball((float[]){(float)eye.x, EYE_HEIGHT, (float)eye.y}, BODY_RADIUS);
        vcn_sweep step = {ball, {(float)way.x, 0, (float)way.y}, .skin = 0.01F};
        vcn_contact hit = {.t = 1};
        // Shown as plan:
        // How far the camera can walk
        check(vcn_shape_sweep(&step, &walls, NULL, &hit, &is_stopped));
        // End.
        spot normal = {hit.normal[0], hit.normal[2]};
        double out = hit.depth > 0 ? hit.depth + step.skin : 0;
        move_eye((spot){eye.x + hit.t * way.x + out * normal.x, eye.y + hit.t * way.y + out * normal.y});
        double into = fmin(way.x * normal.x + way.y * normal.y, 0);
        way = (spot){(1 - hit.t) * (way.x - into * normal.x), (1 - hit.t) * (way.y - into * normal.y)};
    }
}
