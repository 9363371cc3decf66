// The public calls that look inside a kd-tree.
#include "base/float_guard.h"
#include "index/kd_tree/part.h"

vcn_status vcn_kd_tree_get_point(const vcn_kd_tree *tree, uint32_t id, void *point) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_kd_tree_get_point(tree, id, point));
    if (!tree)
        return VCN_ERROR_ARGUMENT;
    uint32_t place = vcni_id_place(&tree->ids, id);
    if (place == VCNI_NONE)
        return VCN_ERROR_ID;
    vcni_kd_slot slot = vcni_kd_slot_at(place);
    const char *leaf = vcni_kd_leaf(tree->layout, &tree->parts[slot.part], slot.leaf);
    if (point)
        vcni_kd_read_point(tree->layout, leaf, slot.lane, point);
    return VCN_OK;
}

vcn_kd_tree_options vcn_kd_tree_get_options(const vcn_kd_tree *tree) {
    if (!tree)
        return (vcn_kd_tree_options){0};
    return (vcn_kd_tree_options){.dimensions = (unsigned)tree->layout.dimensions,
                                 .precision = tree->layout.size == sizeof(double) ? VCN_PRECISION_DOUBLE
                                                                                  : VCN_PRECISION_FLOAT,
                                 .simd = tree->simd,
                                 .periods = tree->is_periodic ? tree->periods : NULL};
}

vcn_index_stats vcn_kd_tree_get_stats(const vcn_kd_tree *tree) {
    VCNI_GUARD_FLOATS(vcn_index_stats, vcn_kd_tree_get_stats(tree));
    if (!tree)
        return (vcn_index_stats){0};
    vcn_index_stats stats = {
        .item_count = tree->ids.count, .memory_bytes = tree->memory.bytes, .simd = tree->simd};
    for (const vcni_kd_part *part = tree->parts; part < tree->parts + VCNI_KD_PARTS; part++) {
        for (size_t level = 0; part->count && level <= part->root_level; level++) {
            stats.node_count += vcni_kd_level_size(part, level);
            stats.height = vcni_max_size(stats.height, level + 1);
        }
    }
    return stats;
}

typedef struct walk {
    vcni_kd_layout layout;
    const vcni_kd_part *part;
    vcn_index_node_fn *visit;
    void *context;
} walk;

static void walk_child(const walk *way, const char *parent, size_t lane, size_t level, size_t index) {
    vcni_kd_layout layout = way->layout;
    double min[VCN_KD_TREE_MAX_DIMENSIONS];
    double max[VCN_KD_TREE_MAX_DIMENSIONS];
    vcn_index_node seen = {min, max, (uint32_t)(way->part->root_level - level),
                           vcni_kd_counts(layout, parent)[lane], level == 0};
    if (seen.count == 0)
        return;
    for (size_t axis = 0; axis < layout.dimensions; axis++) {
        min[axis] = vcni_kd_get(layout, parent, vcni_kd_min_at(axis, lane));
        max[axis] = vcni_kd_get(layout, parent, vcni_kd_max_at(axis, lane));
    }
    if (level == 0) {
        way->visit(way->context, &seen);
        return;
    }
    const char *node = vcni_kd_node(layout, way->part, level, index);
    seen.count = 0;
    for (size_t child = 0; child < VCNI_KD_WIDTH; child++)
        seen.count += vcni_kd_counts(layout, node)[child] > 0;
    if (way->visit(way->context, &seen))
        for (size_t child = 0; child < VCNI_KD_WIDTH; child++)
            walk_child(way, node, child, level - 1, index * VCNI_KD_WIDTH + child);
}

void vcn_kd_tree_walk(const vcn_kd_tree *tree, vcn_index_node_fn *visit, void *context) {
    VCNI_GUARD_FLOATS_VOID(vcn_kd_tree_walk(tree, visit, context));
    for (size_t part = 0; tree && visit && part < VCNI_KD_PARTS; part++)
        walk_child(&(walk){tree->layout, &tree->parts[part], visit, context}, tree->top, part,
                   tree->parts[part].root_level, 0);
}
