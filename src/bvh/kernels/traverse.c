// Traverses a tree for one query: by overlap, by distance from a point, or along a ray or swept box.
//
// Distances here are quick `float` estimates that err on the side of visiting. They only prune; the caller
// decides each result with exact arithmetic.

#include "bvh/hierarchy/hierarchy.h"
#include "bvh/kernels/entries.h"
#include "bvh/kernels/node.h"

enum { LEVEL_SIZE = 64 };

// Far wider than the few roundings of 2^-24 in an estimate.
static const float SHRINK = 1 - 0x1p-20F;
static const float STRETCH = 1 + 0x1p-20F;

// Within these magnitudes neither a reciprocal nor a difference of coordinates can overflow.
static const float TAME_MIN = 0x1p-100F;
static const float TAME_MAX = 0x1p100F;

VCNI_ALWAYS_INLINE unsigned usable_lanes(const vcni_node *node, const vcni_visit *visit) {
    return node->has_summary && !(node->layers & visit->layers) ? 0 : first_lanes(node->count);
}

static void visit_leaves(const vcni_node *node, unsigned lanes, const vcn_box *box, vcni_visit *visit) {
    for (; lanes; lanes &= lanes - 1) {
        const vcni_node *leaf = &visit->leaves[node->refs[vcni_lowest_bit(lanes)] & ~VCNI_LEAF];
        unsigned items = overlapping_lanes(leaf, box) & first_lanes(leaf->count);
        if (items)
            visit->leaf(visit, leaf, items);
    }
}

// Goes down a level at a time, so that the nodes of a level are fetched together and tested without a branch.
static void visit_level(const vcni_node *nodes, const uint32_t *indices, size_t count, const vcn_box *box,
                        vcni_visit *visit) {
    vcn_box query = *box;
    uint32_t children[LEVEL_SIZE + VCNI_LANES];
    uint32_t leaves[LEVEL_SIZE + 1];
    uint8_t leaf_lanes[LEVEL_SIZE + 1];
    for (size_t i = 0; i < count;) {
        size_t child_count = 0;
        size_t leaf_count = 0;
        for (; i < count && child_count <= LEVEL_SIZE && leaf_count <= LEVEL_SIZE; i++) {
            const vcni_node *node = &nodes[indices[i]];
            unsigned lanes = overlapping_lanes(node, &query) & usable_lanes(node, visit);
            unsigned item_lanes = node->item_lanes;
            // Nodes of one level are mostly alike, so these two branches are foreseen.
            if (item_lanes) {
                leaves[leaf_count] = indices[i];
                leaf_lanes[leaf_count] = (uint8_t)(lanes & item_lanes);
                leaf_count += (lanes & item_lanes) != 0;
                if (item_lanes == UINT8_MAX)
                    continue;
                lanes &= ~item_lanes;
            }
            copy_set_lanes(children + child_count, node->refs, lanes);
            child_count += lane_count(lanes);
        }
        for (size_t k = 0; k < leaf_count; k++) {
            if (visit->leaves)
                visit_leaves(&nodes[leaves[k]], leaf_lanes[k], box, visit);
            else
                visit->leaf(visit, &nodes[leaves[k]], leaf_lanes[k]);
        }
        if (child_count)
            visit_level(nodes, children, child_count, box, visit);
    }
}

void VCNI_KERNEL(visit_box)(const vcni_node *nodes, uint32_t root, const vcn_box *box, vcni_visit *visit) {
    visit_level(nodes, &root, 1, box, visit);
}

// A query in the form that the estimates use. For a point, only `near_origin` is set.
typedef struct estimator {
    f8 near_origin[3], far_origin[3];
    f8 near_scale[3], far_scale[3];
    size_t near_side[3], far_side[3]; // Offsets into a node.
} estimator;

// Turns a distance into the measure that the estimates use: t along a cast, the square around a point.
VCNI_ALWAYS_INLINE float measure(float distance, bool is_cast) {
    return is_cast ? distance : distance * distance;
}

// Each returns the lanes that reach beyond `floor` and start before `ceiling`, and how far off each starts.

// The slab test.
VCNI_ALWAYS_INLINE unsigned estimate_cast(const vcni_node *node, const estimator *query, float floor,
                                          float ceiling, f8 *enter) {
    *enter = f8_set(floor);
    f8 leave = f8_set(ceiling);
    for (int axis = 0; axis < 3; axis++) {
        f8 near_side = f8_load((const float *)node + query->near_side[axis]);
        f8 far_side = f8_load((const float *)node + query->far_side[axis]);
        // A ray in the plane of a side gives 0 * inf here; this operand order drops the NaN.
        *enter = f8_max(f8_mul(f8_sub(near_side, query->near_origin[axis]), query->near_scale[axis]), *enter);
        leave = f8_min(f8_mul(f8_sub(far_side, query->far_origin[axis]), query->far_scale[axis]), leave);
    }
    return m8_bits(f8_at_most(*enter, f8_add(leave, f8_set(FLT_MIN))));
}

VCNI_ALWAYS_INLINE unsigned estimate_near(const vcni_node *node, const estimator *query, float floor,
                                          float ceiling, f8 *nearest) {
    f8 zero = f8_set(0);
    f8 farthest = zero;
    *nearest = zero;
    for (int axis = 0; axis < 3; axis++) {
        f8 below = f8_sub(f8_load(node->min[axis]), query->near_origin[axis]);
        f8 above = f8_sub(query->near_origin[axis], f8_load(node->max[axis]));
        f8 gap = f8_max(f8_max(below, above), zero);
        f8 span = f8_min(below, above);
        *nearest = f8_add(*nearest, f8_mul(gap, gap));
        farthest = f8_add(farthest, f8_mul(span, span));
    }
    return m8_bits(m8_and(f8_at_most(*nearest, f8_set(ceiling)), f8_at_most(f8_set(floor), farthest)));
}

// Up to this many nodes of one level are opened side by side, without putting them in order. That wastes a
// few tests, but they overlap in the processor, where a strict descent waits for each node in turn.
enum { BEAM_WIDTH = 6, MAX_CHILDREN = BEAM_WIDTH * VCNI_LANES, POSITION_MASK = 63 };

typedef struct node_list {
    uint32_t indices[MAX_CHILDREN + VCNI_LANES];
    float distances[MAX_CHILDREN + VCNI_LANES];
    size_t count;
} node_list;

typedef struct waiting_node {
    uint32_t index;
    float distance;
} waiting_node;

// Writes the list from the farthest to the nearest, near enough.
VCNI_ALWAYS_INLINE void push_in_order(const node_list *list, waiting_node *stack) {
    uint32_t keys[MAX_CHILDREN + VCNI_LANES];
    // The position replaces the lowest bits, so that no two keys are equal.
    for (size_t first = 0; first < list->count; first += 8) {
        i8 bits = i8_bits(f8_load(list->distances + first));
        i8 positions = i8_add(i8_set((uint32_t)first), i8_set_lanes(0xff));
        i8_store(keys + first, i8_or(i8_and(bits, i8_set(~(uint32_t)POSITION_MASK)), positions));
    }
    uint64_t used = ((uint64_t)1 << list->count) - 1;
    for (size_t i = 0; i < list->count; i++) {
        uint64_t farther = 0;
        for (size_t first = 0; first < list->count; first += 8)
            farther |= (uint64_t)m8_bits(i8_less(i8_set(keys[i]), i8_load(keys + first))) << first;
        stack[vcni_count_bits(farther & used)] = (waiting_node){list->indices[i], list->distances[i]};
    }
}

typedef struct distance_walk {
    const vcni_node *nodes;
    const estimator *query;
    const vcni_visit *visit;
    float floor, ceiling;
    bool is_cast, opens_leaves;
} distance_walk;

VCNI_ALWAYS_INLINE const vcni_node *node_at(const distance_walk *walk, uint32_t ref) {
    if (!walk->opens_leaves)
        return &walk->nodes[ref];
    return (ref & VCNI_LEAF ? walk->visit->leaves : walk->nodes) + (ref & ~VCNI_LEAF);
}

VCNI_ALWAYS_INLINE unsigned lanes_in_range(const distance_walk *walk, const vcni_node *node, f8 *distances) {
    unsigned lanes = walk->is_cast ? estimate_cast(node, walk->query, walk->floor,
                                                   vcni_min(walk->ceiling, FLT_MAX), distances)
                                   : estimate_near(node, walk->query, walk->floor, walk->ceiling, distances);
    return lanes & usable_lanes(node, walk->visit);
}

VCNI_ALWAYS_INLINE void open_nodes(const distance_walk *walk, const node_list *parents, unsigned wanted,
                                   node_list *children) {
    size_t count = 0;
    for (size_t i = 0; i < parents->count; i++) {
        const vcni_node *node = &walk->nodes[parents->indices[i]];
        f8 estimates;
        unsigned lanes = lanes_in_range(walk, node, &estimates) & wanted;
        float distances[VCNI_LANES];
        f8_store(distances, estimates);
        copy_set_lanes(children->indices + count, node->refs, lanes);
        copy_set_lanes(children->distances + count, distances, lanes);
        count += lane_count(lanes);
    }
    children->count = count;
}

VCNI_ALWAYS_INLINE void visit_by_distance(const vcni_node *nodes, uint32_t root, const estimator *query,
                                          vcni_visit *visit, bool is_cast, bool opens_leaves) {
    // FLT_MIN covers the absolute error of estimates that underflow.
    float floor = vcni_min(measure(visit->nearest, is_cast), FLT_MAX) * SHRINK - FLT_MIN;
    distance_walk walk = {nodes, query, visit, floor, 0, is_cast, opens_leaves};
    waiting_node stack[MAX_CHILDREN * VCNI_MAX_HEIGHT];
    size_t depth = 0;
    stack[depth++] = (waiting_node){root, 0};
    while (depth > 0) {
        walk.ceiling = measure(visit->farthest, is_cast) * STRETCH + FLT_MIN;
        if (stack[--depth].distance > walk.ceiling)
            continue;
        const vcni_node *node = node_at(&walk, stack[depth].index);
        // No items lie fewer levels down than this.
        unsigned levels = node->height + (opens_leaves && !(stack[depth].index & VCNI_LEAF));
        unsigned wanted = UINT8_MAX;
        if (levels == 0) {
            f8 unused;
            unsigned lanes = lanes_in_range(&walk, node, &unused);
            if (lanes & node->item_lanes)
                visit->leaf(visit, node, lanes & node->item_lanes);
            wanted = lanes & ~(unsigned)node->item_lanes;
            if (!wanted)
                continue;
            levels = 1;
        }
        node_list lists[2];
        size_t side = 0;
        lists[0].indices[0] = stack[depth].index;
        lists[0].count = 1;
        lists[1].count = 0;
        for (; levels > 0 && lists[side].count <= BEAM_WIDTH; levels--, side ^= 1)
            open_nodes(&walk, &lists[side], wanted, &lists[side ^ 1]);
        for (size_t i = 0; i < lists[side].count && i < BEAM_WIDTH; i++)
            vcni_node_prefetch(node_at(&walk, lists[side].indices[i]));
        push_in_order(&lists[side], stack + depth);
        depth += lists[side].count;
    }
}

void VCNI_KERNEL(visit_near)(const vcni_node *nodes, uint32_t root, const float point[3], vcni_visit *visit) {
    estimator query;
    for (int axis = 0; axis < 3; axis++)
        query.near_origin[axis] = f8_set(point[axis]);
    if (visit->leaves)
        visit_by_distance(nodes, root, &query, visit, false, true);
    else
        visit_by_distance(nodes, root, &query, visit, false, false);
}

void VCNI_KERNEL(visit_cast)(const vcni_node *nodes, uint32_t root, const vcn_box_cast *cast,
                             vcni_visit *visit) {
    estimator query;
    for (int axis = 0; axis < 3; axis++) {
        float speed = cast->direction[axis];
        // Which way a ray goes cannot be guessed, so it selects by arithmetic.
        size_t backwards = speed < 0;
        const float *sides[2] = {cast->box.min, cast->box.max};
        int is_tame = (-TAME_MAX <= sides[0][axis]) & (sides[1][axis] <= TAME_MAX) &
                      ((speed == 0) | (TAME_MIN <= fabsf(speed))) & (fabsf(speed) <= TAME_MAX);
        // An axis that cannot be estimated gives NaN, and so prunes nothing.
        float scale = !is_tame ? NAN : speed == 0 ? INFINITY : 1 / speed;
        query.near_side[axis] = (3 * backwards + (size_t)axis) * VCNI_LANES;
        query.far_side[axis] = (3 * (1 - backwards) + (size_t)axis) * VCNI_LANES;
        query.near_origin[axis] = f8_set(sides[1 - backwards][axis]);
        query.far_origin[axis] = f8_set(sides[backwards][axis]);
        query.near_scale[axis] = f8_set(scale * SHRINK);
        query.far_scale[axis] = f8_set(scale * STRETCH);
    }
    if (visit->leaves)
        visit_by_distance(nodes, root, &query, visit, true, true);
    else
        visit_by_distance(nodes, root, &query, visit, true, false);
}
