// Looks at a hierarchy: the walk over its nodes and leaves, its statistics, and for tests its invariants.
#include "bvh/hierarchy/inspect.h"

typedef struct region_walk {
    const vcni_hierarchy *hierarchy;
    vcn_region_fn *visit;
    void *context;
} region_walk;

static void walk_from(const region_walk *walk, uint32_t ref, vcn_box box, uint32_t depth) {
    vcn_region region = {VCN_REGION_STATIC_NODE, box, depth, 0, (ref & VCNI_LEAF) != 0};
    if (region.is_leaf) {
        for (unsigned lane = 0; lane < VCNI_LANES; lane++)
            region.count += walk->hierarchy->leaves[ref & ~VCNI_LEAF].items[lane] != VCNI_NONE;
        walk->visit(walk->context, &region);
        return;
    }
    const vcni_node *node = &walk->hierarchy->nodes[ref];
    region.count = node->count;
    if (walk->visit(walk->context, &region))
        for (unsigned lane = 0; lane < node->count; lane++)
            walk_from(walk, node->refs[lane], vcni_lane_box(node, lane), depth + 1);
}

void vcni_hierarchy_walk(const vcni_hierarchy *hierarchy, vcn_region_fn *visit, void *context) {
    if (hierarchy->node_count && visit)
        walk_from(&(region_walk){hierarchy, visit, context}, 0, hierarchy->bounds, 0);
}

typedef struct box_size {
    double area, length;
} box_size;

static box_size size_of(const vcn_box *box) {
    double x = (double)box->max[0] - box->min[0];
    double y = (double)box->max[1] - box->min[1];
    double z = (double)box->max[2] - box->min[2];
    return (box_size){x * y + y * z + z * x, x + y + z};
}

// By Cauchy's formula, the share of the lines through `whole` that meet a box inside it is the ratio of their
// surfaces. For bounds that are a segment or a point, this is its limit as all boxes grow thinner.
static double share_of_lines(box_size part, box_size whole) {
    if (whole.area > 0)
        return part.area / whole.area;
    return whole.length > 0 ? part.length / whole.length : 1;
}

typedef struct running_stats {
    vcn_bvh_stats stats;
    box_size whole;
} running_stats;

static bool add_region(void *context, const vcn_region *region) {
    running_stats *totals = context;
    double *visits = region->is_leaf ? &totals->stats.leaf_visits : &totals->stats.node_visits;
    *visits += share_of_lines(size_of(&region->box), totals->whole);
    totals->stats.depth = vcni_max_size(totals->stats.depth, region->depth);
    return true;
}

vcn_bvh_stats vcni_hierarchy_stats(const vcni_hierarchy *hierarchy, size_t leaf_size) {
    running_stats totals = {
        {.item_count = hierarchy->item_count,
         .node_count = hierarchy->node_count + hierarchy->leaf_count,
         .leaf_count = hierarchy->leaf_count,
         .tree_bytes = hierarchy->node_count * sizeof(vcni_node) + hierarchy->leaf_count * leaf_size,
         .memory_bytes = hierarchy->memory.bytes,
         .simd = hierarchy->simd},
        size_of(&hierarchy->bounds)};
    vcni_hierarchy_walk(hierarchy, add_region, &totals);
    return totals.stats;
}

typedef struct validation {
    const vcni_hierarchy *hierarchy;
    vcni_boxes_fn *get_boxes;
    const void *owner;
    size_t node_count, leaf_count, item_count;
    uint64_t item_hashes; // Their sum shows an item that stands in for another, without memory to mark them.
} validation;

static bool are_equal(const vcn_box *a, const vcn_box *b) {
    return vcni_box_contains(a, b) && vcni_box_contains(b, a);
}

static const char *validate_leaf(validation *seen, uint32_t leaf, vcn_box *bounds) {
    if (leaf >= seen->hierarchy->leaf_count)
        return "a leaf lies outside the array";
    seen->leaf_count++;
    const uint32_t *items = seen->hierarchy->leaves[leaf].items;
    for (unsigned lane = 0; lane < VCNI_LANES; lane++) {
        if (items[lane] == VCNI_NONE && lane > 0)
            continue;
        if (items[lane] >= seen->hierarchy->item_count || (lane > 0 && items[lane - 1] == VCNI_NONE))
            return "a leaf is empty, has a gap, or names no item";
        vcn_box box;
        seen->get_boxes(seen->owner, items[lane], 1, &box);
        vcni_box_include(bounds, &box);
        seen->item_count++;
        seen->item_hashes += vcni_hash_word(0, items[lane]);
    }
    return NULL;
}

static const char *validate_node(validation *seen, uint32_t index, uint32_t place, unsigned depth,
                                 vcn_box *bounds) {
    if (index >= seen->hierarchy->node_count || (depth > 0 && index <= vcni_place_node(place)))
        return "a node lies outside the array, or before its parent";
    const vcni_node *node = &seen->hierarchy->nodes[index];
    if (node->parent != place || node->has_summary || depth + 1 >= VCNI_MAX_HEIGHT)
        return "a node has the wrong parent, has a summary, or lies too deep";
    if (node->count == 0 || node->count > VCNI_LANES)
        return "a node is empty or overfull";
    seen->node_count++;
    size_t height = VCNI_MAX_HEIGHT;
    for (unsigned lane = 0; lane < VCNI_LANES; lane++) {
        uint32_t ref = node->refs[lane];
        bool is_leaf = lane < node->count && (ref & VCNI_LEAF);
        if (is_leaf != (node->item_lanes >> lane & 1))
            return "a node's item lanes are not those of its leaves";
        vcn_box actual = VCNI_EMPTY_BOX;
        if (lane < node->count) {
            const char *fault = is_leaf
                                    ? validate_leaf(seen, ref & ~VCNI_LEAF, &actual)
                                    : validate_node(seen, ref, vcni_place(index, lane), depth + 1, &actual);
            if (fault)
                return fault;
            height = is_leaf ? 0 : vcni_min_size(height, seen->hierarchy->nodes[ref].height + 1U);
        }
        vcn_box stored = vcni_lane_box(node, lane);
        if (!are_equal(&stored, &actual))
            return "a lane's box is not the bounds of what lies below it";
        vcni_box_include(bounds, &actual);
    }
    return node->height == height ? NULL : "a node has the wrong height";
}

const char *vcni_hierarchy_validate(const vcni_hierarchy *hierarchy, vcni_boxes_fn *get_boxes,
                                    const void *owner) {
    validation seen = {.hierarchy = hierarchy, .get_boxes = get_boxes, .owner = owner};
    vcn_box bounds = VCNI_EMPTY_BOX;
    const char *fault = hierarchy->node_count ? validate_node(&seen, 0, VCNI_NONE, 0, &bounds) : NULL;
    if (fault)
        return fault;
    for (size_t item = 0; item < hierarchy->item_count; item++)
        seen.item_hashes -= vcni_hash_word(0, item);
    if (seen.node_count != hierarchy->node_count || seen.leaf_count != hierarchy->leaf_count ||
        seen.item_count != hierarchy->item_count || seen.item_hashes != 0)
        return "a node, a leaf or an item is lost or held twice";
    return are_equal(&bounds, &hierarchy->bounds) ? NULL : "the bounds are not those of the root";
}
