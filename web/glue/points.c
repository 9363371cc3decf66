// The view of a kd-tree: the nearest points, or those in a ball or a range, at the pointer.
#include "views.h"

#include "support.h"

#include <math.h>
#include <vicinal/index_kd_tree.h>

enum { MAX_POINTS = 20000, MAX_NEIGHBORS = 100 };

typedef enum search { SEARCH_NEAREST, SEARCH_BALL, SEARCH_RANGE } search;

static vcn_kd_tree *tree;
static spot points[MAX_POINTS]; // In pixels.
static uint32_t ids[MAX_POINTS];
static size_t count;
static spot canvas_size;

static void create_tree(void) {
    restart_random();
    for (size_t i = 0; i < count; i++) {
        spot place = random_clumped_spot();
        points[i] = (spot){place.x * canvas_size.x, place.y * canvas_size.y};
    }
    vcn_kd_tree_destroy(tree);
    // Shown as points:
    // Once
    vcn_kd_tree_options options = {.dimensions = 2, .precision = VCN_PRECISION_DOUBLE};
    check(vcn_kd_tree_create(&options, &tree, &error));
    check(vcn_kd_tree_add(tree, NULL, points, 0, count, &error));
    // End.
}

typedef struct level_choice {
    uint32_t depth, count;
} level_choice;

static bool draw_node(void *context, const vcn_index_node *node) {
    level_choice *choice = context;
    if (!node->is_leaf && node->depth < choice->depth)
        return true;
    page_box(node->min[0], node->min[1], node->max[0], node->max[1], OUTLINED);
    choice->count++;
    return false;
}

/// A square with rounded corners, which is a circle if `half_side` is 0.
typedef struct searched_area {
    spot center;
    double half_side, radius;
} searched_area;

static bool tint_leaf_in_reach(void *context, const vcn_index_node *node) {
    const searched_area *area = context;
    double x = fabs(area->center.x - limit(area->center.x, node->min[0], node->max[0]));
    double y = fabs(area->center.y - limit(area->center.y, node->min[1], node->max[1]));
    bool is_in_reach = hypot(fmax(0, x - area->half_side), fmax(0, y - area->half_side)) <= area->radius;
    if (is_in_reach && node->is_leaf)
        page_box(node->min[0], node->min[1], node->max[0], node->max[1], FILLED);
    return is_in_reach;
}

static void tint_leaves(searched_area area) {
    page_pen("query", 0.12, 1);
    vcn_kd_tree_walk(tree, tint_leaf_in_reach, &area);
}

static size_t find_nearest(spot pointer) {
    vcn_neighbor nearest[MAX_NEIGHBORS];
    size_t k = (size_t)limit(page_setting("neighbors"), 1, MAX_NEIGHBORS), found = 0;
    // Shown as nearest:
    // The k nearest, closest first
    check(vcn_kd_tree_nearest(tree, &pointer, INFINITY, NULL, nearest, k, &found));
    // End.
    page_pen("found", 0.6, 1);
    for (size_t i = 0; i < found; i++) {
        ids[i] = (uint32_t)nearest[i].id;
        page_line(pointer.x, pointer.y, points[ids[i]].x, points[ids[i]].y);
    }
    double farthest = found > 0 ? nearest[found - 1].distance : 0;
    tint_leaves((searched_area){pointer, .radius = farthest});
    page_pen("query", 1, 2);
    page_circle(pointer.x, pointer.y, farthest, OUTLINED);
    page_figure("farthest", farthest);
    return found;
}

static size_t find_in_ball(spot pointer, double radius) {
    size_t found = 0;
    // Shown as ball:
    // All within a radius
    check(vcn_kd_tree_overlap_ball(tree, &pointer, radius, NULL, ids, MAX_POINTS, &found));
    // End.
    tint_leaves((searched_area){pointer, .radius = radius});
    page_pen("query", 1, 2);
    page_circle(pointer.x, pointer.y, radius, OUTLINED);
    return found;
}

static size_t find_in_range(spot pointer, double reach) {
    size_t found = 0;
    // Shown as range:
    // All within a range on each axis
    vcn_range ranges[] = {{.min = pointer.x - reach, .max = pointer.x + reach},
                          {.min = pointer.y - reach, .max = pointer.y + reach}};
    check(vcn_kd_tree_overlap_range(tree, ranges, NULL, ids, MAX_POINTS, &found));
    // End.
    tint_leaves((searched_area){pointer, .half_side = reach});
    page_pen("query", 1, 2);
    page_box(ranges[0].min, ranges[1].min, ranges[0].max, ranges[1].max, OUTLINED);
    return found;
}

static void draw_point(spot point, double size) {
    page_box(point.x - size / 2, point.y - size / 2, point.x + size / 2, point.y + size / 2, FILLED);
}

void points_draw(double width, double height, double x, double y) {
    size_t wanted_count = (size_t)limit(page_setting("count"), 1, MAX_POINTS);
    if (wanted_count != count || width != canvas_size.x || height != canvas_size.y) {
        count = wanted_count;
        canvas_size = (spot){width, height};
        create_tree();
    }

    page_slider_range("level", 0, (double)vcn_kd_tree_get_stats(tree).height - 1);
    level_choice choice = {(uint32_t)page_setting("level"), 0};
    page_pen("structure", 0.7, 1);
    vcn_kd_tree_walk(tree, draw_node, &choice);
    double size = limit(sqrt(width * height / (double)count) / 5, 1.5, 5);
    page_pen("item", 1, 1);
    for (size_t i = 0; i < count; i++)
        draw_point(points[i], size);

    spot pointer = {x, y};
    search kind = (search)page_setting("search");
    size_t found = kind == SEARCH_NEAREST ? find_nearest(pointer)
                   : kind == SEARCH_BALL  ? find_in_ball(pointer, page_setting("reach"))
                                          : find_in_range(pointer, page_setting("reach"));
    page_pen("found", 1, 1);
    for (size_t i = 0; i < found; i++)
        draw_point(points[ids[i]], size + 2);

    page_figure("found", (double)found);
    page_figure("boxes", choice.count);
    page_figure("height", (double)vcn_kd_tree_get_stats(tree).height);
}
