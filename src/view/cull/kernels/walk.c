// Culls a tree and its leaves.
//
// A plane that a box is wholly in front of is not tested below it, so a subtree inside the frustum is listed
// with no test at all.
#include "view/cull/kernels/heights.h"

typedef struct walker {
    const vcni_cull_walk *walk;
    const vcni_node *nodes;
    vcni_cull_queue items;
} walker;

// Returns the lanes that are not clearly behind a plane, and writes which planes are left for each.
VCNI_ALWAYS_INLINE unsigned sift_lanes(const vcni_culler *culler, vcni_plane_set planes,
                                       const vcni_node *node, vcni_plane_set left[VCNI_LANES]) {
    i8 crossing = i8_set(0);
    unsigned behind = 0;
    if (planes) {
        const float *boxes = (const float *)node;
        f8 margin = box_margin(boxes);
        f8 lowest = f8_set(FLT_MAX);
        for (; planes; planes &= planes - 1) {
            unsigned index = vcni_lowest_bit(planes);
            const vcni_rough_plane *plane = &culler->rough[index];
            lowest = f8_min(lowest, corner_height(plane, boxes, plane->front_sides));
            m8 is_in_front = f8_less(margin, corner_height(plane, boxes, plane->back_sides));
            f8 bit = f8_select(is_in_front, f8_set(0), f8_from_bits(i8_set(1U << index)));
            crossing = i8_or(crossing, i8_bits(bit));
        }
        behind = m8_bits(f8_less(lowest, negated(margin)));
    }
    i8_store(left, crossing);
    return first_lanes(node->count) & ~behind;
}

VCNI_ALWAYS_INLINE void enqueue(vcni_cull_queue *queue, const vcni_node *node, const vcni_plane_set *planes,
                                unsigned lanes) {
    copy_set_lanes(queue->refs + queue->count, node->refs, lanes);
    copy_set_lanes(queue->planes + queue->count, planes, lanes);
    queue->count += lane_count(lanes);
}

static void hand_over(walker *state) {
    state->walk->meet(state->walk->context, &state->items);
    state->items.count = 0;
}

// Goes down a level at a time, so that the nodes of a level are fetched together.
static void walk_level(walker *state, const vcni_cull_queue *level) {
    for (size_t i = 0; i < level->count; i++) {
        const vcni_node *node = &state->nodes[level->refs[i]];
        if (level->planes[i])
            vcni_node_prefetch(node);
        else
            vcni_prefetch(node->refs);
    }
    vcni_cull_queue children;
    children.count = 0;
    for (size_t i = 0; i < level->count; i++) {
        const vcni_node *node = &state->nodes[level->refs[i]];
        if (node->has_summary && !(node->layers & state->walk->layers))
            continue;
        vcni_plane_set left[VCNI_LANES];
        unsigned lanes = sift_lanes(state->walk->culler, level->planes[i], node, left);
        enqueue(&state->items, node, left, lanes & node->item_lanes);
        enqueue(&children, node, left, lanes & ~(unsigned)node->item_lanes);
        if (state->items.count > VCNI_CULL_QUEUE_SIZE)
            hand_over(state);
        if (children.count > VCNI_CULL_QUEUE_SIZE) {
            walk_level(state, &children);
            children.count = 0;
        }
    }
    if (children.count)
        walk_level(state, &children);
}

static void walk_tree(const vcni_cull_walk *walk, const vcni_node *nodes, uint32_t root) {
    walker state = {.walk = walk, .nodes = nodes};
    walk_level(&state, &(vcni_cull_queue){{root}, {vcni_all_planes(walk->culler)}, 1});
    hand_over(&state);
}

static unsigned kept_boxes(const vcni_culler *culler, vcni_plane_set planes, const vcni_node *leaf) {
    const float *boxes = (const float *)leaf;
    f8 lowest = f8_set(FLT_MAX);
    for (vcni_plane_set rest = planes; rest; rest &= rest - 1) {
        const vcni_rough_plane *plane = &culler->rough[vcni_lowest_bit(rest)];
        lowest = f8_min(lowest, corner_height(plane, boxes, plane->front_sides));
    }
    verdict lanes = judge(lowest, box_margin(boxes));
    for (unsigned rest = lanes.unsure & first_lanes(leaf->count); rest; rest &= rest - 1) {
        vcn_box box = vcni_lane_box(leaf, vcni_lowest_bit(rest));
        lanes.kept |= (unsigned)vcni_culler_keeps_box(culler, planes, &box) << vcni_lowest_bit(rest);
    }
    return lanes.kept & first_lanes(leaf->count);
}

static unsigned kept_triangles(const vcni_culler *culler, vcni_plane_set planes,
                               const vcni_triangle_leaf *leaf) {
    f8 extent = f8_set(0);
    for (int corner = 0; corner < 3; corner++)
        for (int axis = 0; axis < 3; axis++)
            extent = f8_max(extent, f8_abs(f8_load(leaf->corners[corner][axis])));
    f8 lowest = f8_set(FLT_MAX);
    for (vcni_plane_set rest = planes; rest; rest &= rest - 1) {
        const vcni_rough_plane *plane = &culler->rough[vcni_lowest_bit(rest)];
        f8 highest = f8_set(-FLT_MAX);
        for (int i = 0; i < 3; i++)
            highest = f8_max(highest,
                             height_of(plane, leaf->corners[i][0], leaf->corners[i][1], leaf->corners[i][2]));
        lowest = f8_min(lowest, highest);
    }
    verdict lanes = judge(lowest, margin_for(extent));
    for (unsigned rest = lanes.unsure; rest; rest &= rest - 1) {
        vcni_triangle triangle = vcni_leaf_triangle(leaf, vcni_lowest_bit(rest));
        lanes.kept |= (unsigned)vcni_culler_keeps_triangle(culler, planes, &triangle)
                      << vcni_lowest_bit(rest);
    }
    return lanes.kept;
}

const vcni_cull_kernels VCNI_KERNEL(cull_kernels) = {
    .cull_boxes = VCNI_KERNEL(cull_boxes),
    .cull_balls = VCNI_KERNEL(cull_balls),
    .walk = walk_tree,
    .kept_boxes = kept_boxes,
    .kept_triangles = kept_triangles,
};
