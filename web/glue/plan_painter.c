// Cuts floors, splitting planes and fragments to what shows of them, and draws them.
#include "plan_painter.h"

#include "support.h"

#include <math.h>

enum { MAX_CORNERS = 64 };

static const double MARGIN = 14, LABEL_RADIUS = 9;

static const vcn_plane LEVEL_SIDES[] = {
    {{1, 0, 0}, 0}, {{-1, 0, 0}, LEVEL_WIDTH}, {{0, 0, 1}, 0}, {{0, 0, -1}, LEVEL_DEPTH}};

/// A convex polygon, or a line.
typedef struct outline {
    double corners[MAX_CORNERS][3];
    size_t count;
} outline;

static void add_corner(outline *shape, double x, double y, double z) {
    if (shape->count == MAX_CORNERS)
        page_fail("a polygon has too many corners to draw");
    double *corner = shape->corners[shape->count++];
    corner[0] = x;
    corner[1] = y;
    corner[2] = z;
}

static double height_over(const vcn_plane *plane, const double point[3]) {
    return plane->normal[0] * point[0] + plane->normal[1] * point[1] + plane->normal[2] * point[2] +
           plane->offset;
}

// Sutherland and Hodgman, "Reentrant polygon clipping", 1974.
static void keep_in_front(outline *shape, const vcn_plane *planes, size_t plane_count) {
    for (size_t plane = 0; plane < plane_count; plane++) {
        outline kept = {.count = 0};
        for (size_t i = 0; i < shape->count; i++) {
            const double *a = shape->corners[i], *b = shape->corners[(i + 1) % shape->count];
            double from = height_over(&planes[plane], a), to = height_over(&planes[plane], b);
            if (from >= 0)
                add_corner(&kept, a[0], a[1], a[2]);
            if ((from >= 0) != (to >= 0)) {
                double t = from / (from - to);
                add_corner(&kept, a[0] + t * (b[0] - a[0]), a[1] + t * (b[1] - a[1]),
                           a[2] + t * (b[2] - a[2]));
            }
        }
        *shape = kept;
    }
}

plan_layout lay_out_plan(double width, double height) {
    // In units of the plan. The screen is beside it, or a strip below it.
    const double gap = 1, side_width = 10, strip_height = 7.5;
    bool is_wide = width > 1.3 * height;
    spot whole = is_wide ? (spot){LEVEL_WIDTH + gap + side_width, LEVEL_DEPTH}
                         : (spot){LEVEL_WIDTH, LEVEL_DEPTH + gap + strip_height};
    double scale = fmin((width - 2 * MARGIN) / whole.x, (height - 2 * MARGIN) / whole.y);
    spot origin = {(width - scale * whole.x) / 2, (height - scale * whole.y) / 2};
    spot size = is_wide ? (spot){scale * side_width, scale * LEVEL_DEPTH}
                        : (spot){scale * LEVEL_WIDTH, scale * strip_height};
    return (plan_layout){origin, scale, {width - origin.x - size.x, height - origin.y - size.y}, size};
}

static spot on_plan(const plan_frame *frame, double x, double z) {
    const plan_layout *layout = &frame->layout;
    return (spot){layout->origin.x + x * layout->scale, layout->origin.y + z * layout->scale};
}

static void draw_on_plan(const plan_frame *frame, const outline *shape, finish style) {
    spot corners[MAX_CORNERS];
    for (size_t i = 0; i < shape->count; i++)
        corners[i] = on_plan(frame, shape->corners[i][0], shape->corners[i][2]);
    page_polygon(corners, shape->count, style);
}

// At the height of the eye, where a frustum is widest.
static outline outline_of_room(const plan_frame *frame, uint32_t room) {
    const room_floor *floor = &frame->plan->floors[room];
    outline shape = {.count = 0};
    for (size_t i = 0; i < floor->count; i++)
        add_corner(&shape, floor->corners[i].x, frame->camera.eye[1], floor->corners[i].y);
    return shape;
}

static outline outline_of_corners(const float *corners, size_t count) {
    outline shape = {.count = 0};
    for (size_t i = 0; i < count; i++)
        add_corner(&shape, corners[3 * i], corners[3 * i + 1], corners[3 * i + 2]);
    return shape;
}

static outline outline_of_fragment(const plan_frame *frame, size_t place_in_order) {
    vcn_bsp_fragments all = vcn_bsp_get_fragments(frame->bsp);
    const uint32_t *offsets = &all.offsets[frame->order[place_in_order]];
    return outline_of_corners(all.positions + 3 * offsets[0], offsets[1] - offsets[0]);
}

void paint_floors(const plan_frame *frame) {
    page_pen("item", 0.22, 1);
    for (uint32_t room = 0, next_seen = 0; room < ROOM_COUNT; room++) {
        outline shape = outline_of_room(frame, room);
        if (next_seen < frame->seen.count && frame->seen.rooms[next_seen] == room)
            next_seen++;
        else
            draw_on_plan(frame, &shape, FILLED);
    }
}

void paint_frusta(const plan_frame *frame) {
    const vcn_visible_rooms *seen = &frame->seen;
    for (size_t i = 0; i < seen->count; i++) {
        for (size_t at = seen->offsets[i]; at < seen->offsets[i + 1]; at++) {
            outline shape = outline_of_room(frame, seen->rooms[i]);
            keep_in_front(&shape, seen->frusta[at].planes, seen->frusta[at].plane_count);
            page_pen("query", 0.24, 1);
            draw_on_plan(frame, &shape, FILLED);
            page_pen("query", 0.7, 1);
            draw_on_plan(frame, &shape, OUTLINED);
        }
    }
}

typedef struct split_walk {
    const plan_frame *frame;
    uint32_t level_count;
    size_t count;
    vcn_plane planes[VCN_BSP_MAX_DEPTH + 1]; ///< Of the nodes from the root down.
    vcn_plane sides[VCN_BSP_MAX_DEPTH + 1];  ///< The same, turned to face the node that is visited.
} split_walk;

static bool draw_split(void *context, const vcn_bsp_node *node) {
    split_walk *walk = context;
    const vcn_plane *plane = &node->plane;
    uint32_t depth = node->depth;
    if (depth >= walk->level_count)
        return false;
    walk->planes[depth] = *plane;
    if (depth > 0) {
        vcn_plane above = walk->planes[depth - 1];
        vcn_plane turned = {{-above.normal[0], -above.normal[1], -above.normal[2]}, -above.offset};
        walk->sides[depth - 1] = node->is_in_front_of_parent ? above : turned;
    }
    double length = hypot(plane->normal[0], plane->normal[2]), reach = LEVEL_WIDTH + LEVEL_DEPTH;
    if (length == 0)
        return true; // A level plane leaves no line on the plan.
    double x = plane->normal[0] / length, z = plane->normal[2] / length, distance = -plane->offset / length;
    outline line = {.count = 0};
    add_corner(&line, x * distance - z * reach, 0, z * distance + x * reach);
    add_corner(&line, x * distance + z * reach, 0, z * distance - x * reach);
    keep_in_front(&line, LEVEL_SIDES, 4);
    keep_in_front(&line, walk->sides, depth);
    page_pen("structure", 0.8, fmax(1, 3.0 - depth));
    draw_on_plan(walk->frame, &line, OUTLINED);
    walk->count++;
    return true;
}

size_t paint_splits(const plan_frame *frame, uint32_t level_count) {
    split_walk walk = {.frame = frame, .level_count = level_count};
    vcn_bsp_walk(frame->bsp, draw_split, &walk);
    return walk.count;
}

static bool note_level(void *count, const vcn_bsp_node *node) {
    *(uint32_t *)count = (uint32_t)fmax(*(uint32_t *)count, node->depth + 1);
    return true;
}

uint32_t count_split_levels(const vcn_bsp *bsp) {
    uint32_t count = 0;
    vcn_bsp_walk(bsp, note_level, &count);
    return count;
}

static void draw_place_in_order(spot at, size_t place) {
    page_pen("found", 1, 1);
    page_circle(at.x, at.y, LABEL_RADIUS, FILLED);
    page_pen("stage", 1, 1);
    page_label(at.x, at.y, (double)place + 1);
}

static spot middle_of(const spot *corners, size_t count) {
    spot middle = {0, 0};
    for (size_t i = 0; i < count; i++) {
        middle.x += corners[i].x / (double)count;
        middle.y += corners[i].y / (double)count;
    }
    return middle;
}

void paint_room_numbers(const plan_frame *frame) {
    for (uint32_t room = 0; room < ROOM_COUNT; room++) {
        spot middle = middle_of(frame->plan->floors[room].corners, frame->plan->floors[room].count);
        spot at = on_plan(frame, middle.x, middle.y);
        page_pen("ink", 0.8, 1);
        page_box(at.x - LABEL_RADIUS, at.y - LABEL_RADIUS, at.x + LABEL_RADIUS, at.y + LABEL_RADIUS,
                 OUTLINED);
        page_label(at.x, at.y, room + 1);
    }
}

void paint_walls(const plan_frame *frame, bool shows_order) {
    page_pen("ink", 1, 3);
    for (size_t i = 0; i < frame->plan->wall_count; i++) {
        outline shape = outline_of_corners(frame->plan->walls[i].corners[0], 2);
        draw_on_plan(frame, &shape, OUTLINED);
    }
    page_pen("found", 1, 4);
    for (size_t i = 0; i < frame->order_count; i++) {
        outline shape = outline_of_fragment(frame, i);
        draw_on_plan(frame, &shape, OUTLINED);
    }
    for (size_t i = 0; shows_order && i < frame->order_count; i++) {
        outline shape = outline_of_fragment(frame, i);
        spot corners[MAX_CORNERS];
        for (size_t corner = 0; corner < shape.count; corner++)
            corners[corner] = on_plan(frame, shape.corners[corner][0], shape.corners[corner][2]);
        draw_place_in_order(middle_of(corners, shape.count), i);
    }
}

void paint_camera(const plan_frame *frame) {
    const vcn_camera *camera = &frame->camera;
    spot eye = on_plan(frame, camera->eye[0], camera->eye[2]);
    spot ahead = {camera->target[0] - camera->eye[0], camera->target[2] - camera->eye[2]};
    page_pen("query", 0.25, 1);
    page_circle(eye.x, eye.y, 20, FILLED);
    page_pen("query", 1, 4);
    page_circle(eye.x, eye.y, 9, FILLED);
    page_line(eye.x, eye.y, eye.x + 20 * ahead.x, eye.y + 20 * ahead.y);
}

// For a point within the frustum. The camera is level, and its target 1 away.
static spot on_screen(const plan_frame *frame, const double point[3]) {
    const vcn_camera *camera = &frame->camera;
    spot origin = frame->layout.screen_origin, size = frame->layout.screen_size;
    spot ahead = {camera->target[0] - camera->eye[0], camera->target[2] - camera->eye[2]};
    spot offset = {point[0] - camera->eye[0], point[2] - camera->eye[2]};
    double focal_length = size.y / 2 / tan(camera->field_of_view * FULL_TURN / 720);
    double zoom = focal_length / (offset.x * ahead.x + offset.y * ahead.y);
    return (spot){origin.x + size.x / 2 + zoom * (offset.y * ahead.x - offset.x * ahead.y),
                  origin.y + size.y / 2 - zoom * (point[1] - camera->eye[1])};
}

// Walls that run differently get different tints, as if lit from one side.
static double tint_of_fragment(const plan_frame *frame, size_t place_in_order) {
    uint32_t wall = vcn_bsp_get_fragments(frame->bsp).polygons[frame->order[place_in_order]];
    const float(*corners)[3] = frame->plan->walls[wall].corners;
    double x = corners[1][0] - corners[0][0], z = corners[1][2] - corners[0][2];
    return 0.3 + 0.2 * sin(0.6 + atan2(z, x));
}

void paint_screen(const plan_frame *frame, bool shows_order) {
    spot from = frame->layout.screen_origin;
    spot to = {from.x + frame->layout.screen_size.x, from.y + frame->layout.screen_size.y};
    page_pen("item", 0.3, 1);
    page_box(from.x, (from.y + to.y) / 2, to.x, to.y, FILLED);
    for (size_t i = 0; i < frame->order_count; i++) {
        outline shape = outline_of_fragment(frame, i);
        keep_in_front(&shape, frame->frustum.planes, frame->frustum.plane_count);
        spot corners[MAX_CORNERS];
        double left = INFINITY, right = -INFINITY;
        for (size_t corner = 0; corner < shape.count; corner++) {
            corners[corner] = on_screen(frame, shape.corners[corner]);
            left = fmin(left, corners[corner].x);
            right = fmax(right, corners[corner].x);
        }
        page_pen("stage", 1, 1);
        page_polygon(corners, shape.count, FILLED);
        page_pen("found", tint_of_fragment(frame, i), 1);
        page_polygon(corners, shape.count, FILLED);
        page_pen("found", 1, 1);
        page_polygon(corners, shape.count, OUTLINED);
        if (shows_order && right - left > 2 * LABEL_RADIUS)
            draw_place_in_order((spot){(left + right) / 2, (from.y + to.y) / 2}, i);
    }
    page_pen("query", 1, 2);
    page_box(from.x, from.y, to.x, to.y, OUTLINED);
}
