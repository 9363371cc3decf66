// The public calls that create a kd-tree, destroy it and look inside it.
#include "base/error.h"
#include "base/float_guard.h"
#include "base/jobs.h"
#include "bvh/inputs.h"
#include "index/kd_tree/kernels.h"
#include "index/kd_tree/part.h"

static vcn_status read_periods(vcn_kd_tree *tree, const double *periods, vcn_error *error) {
    for (size_t axis = 0; periods && axis < tree->layout.dimensions; axis++) {
        if (!(periods[axis] >= 0 && periods[axis] <= VCN_INDEX_MAX_COORDINATE))
            return vcni_fail(error, VCN_ERROR_ARGUMENT, 0,
                             "The period of axis %zu is negative, NaN or beyond 1e150.", axis);
        tree->periods[axis] = periods[axis];
        tree->is_periodic |= periods[axis] > 0;
    }
    return VCN_OK;
}

static vcn_status read_options(vcn_kd_tree *tree, const vcn_kd_tree_options *options, vcn_error *error) {
    if (options->dimensions > VCN_KD_TREE_MAX_DIMENSIONS)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0, "A kd-tree has at most %d dimensions, not %u.",
                         VCN_KD_TREE_MAX_DIMENSIONS, options->dimensions);
    if ((unsigned)options->precision > VCN_PRECISION_DOUBLE)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0, "The option `precision` is no vcn_precision.");
    if (vcni_check_simd(options->simd, error))
        return VCN_ERROR_ARGUMENT;
    if (vcni_check_reserved(options->reserved, sizeof options->reserved, "vcn_kd_tree_options", error) ||
        vcni_tasks_init(&tree->tasks, options->tasks, error) ||
        vcni_memory_init(&tree->memory, options->allocator, error))
        return VCN_ERROR_ARGUMENT;
    tree->layout.dimensions = options->dimensions ? options->dimensions : 3;
    tree->layout.size = options->precision == VCN_PRECISION_DOUBLE ? sizeof(double) : sizeof(float);
    tree->simd = vcn_simd_choose(options->simd);
    tree->kernels = VCNI_KERNELS(kd_kernels, tree->simd);
    return read_periods(tree, options->periods, error);
}

vcn_status vcn_kd_tree_create(const vcn_kd_tree_options *options, vcn_kd_tree **tree, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_kd_tree_create(options, tree, error));
    if (!tree)
        return vcni_fail_null(error, "tree");
    *tree = NULL;
    vcn_kd_tree created = {0};
    vcn_status status = read_options(&created, options ? options : &(vcn_kd_tree_options){0}, error);
    if (status != VCN_OK)
        return status;
    created.top = vcni_allocate(&created.memory, vcni_kd_node_size(created.layout));
    *tree = created.top ? vcni_allocate(&created.memory, sizeof created) : NULL;
    if (!*tree) {
        vcni_release(&created.memory, created.top, vcni_kd_node_size(created.layout));
        return vcni_fail_memory(error);
    }
    vcni_kd_clear_node(created.layout, created.top);
    **tree = created;
    return VCN_OK;
}

void vcn_kd_tree_destroy(vcn_kd_tree *tree) {
    if (!tree)
        return;
    for (size_t part = 0; part < VCNI_KD_PARTS; part++)
        vcni_kd_part_free(tree, part);
    vcni_id_table_free(&tree->ids, &tree->memory);
    vcni_release(&tree->memory, tree->top, vcni_kd_node_size(tree->layout));
    vcni_release(&tree->memory, tree, sizeof *tree);
}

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
