// The public calls that create, change and inspect an interval tree. Each checks and reserves before it
// changes anything.
#include <math.h>

#include "base/error.h"
#include "base/float_guard.h"
#include "base/simd/dispatch.h"
#include "index/interval_tree/edit.h"
#include "index/interval_tree/nodes.h"

// Building anew is quicker for a batch larger than this share of the tree, plus a few.
enum { BULK_DIVISOR = 16, FEW = 4 };

// The bound on memory. A packed tree with the largest table of ids takes 38 bytes an interval.
enum { BYTES_PER_INTERVAL = 40, FIXED_BYTES = 16384 };

vcn_status vcn_interval_tree_create(const vcn_interval_tree_options *options, vcn_interval_tree **tree,
                                    vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_interval_tree_create(options, tree, error));
    if (!tree)
        return vcni_fail_null(error, "tree");
    *tree = NULL;
    vcn_interval_tree_options given = options ? *options : (vcn_interval_tree_options){0};
    if (vcni_check_simd(given.simd, error))
        return VCN_ERROR_ARGUMENT;
    vcn_interval_tree created = {.simd = vcn_simd_choose(given.simd)};
    if (vcni_check_reserved(given.reserved, sizeof given.reserved, "vcn_interval_tree_options", error) ||
        vcni_memory_init(&created.memory, given.allocator, error))
        return VCN_ERROR_ARGUMENT;
    *tree = vcni_allocate(&created.memory, sizeof created);
    if (!*tree)
        return vcni_fail_memory(error);
    **tree = created;
    return VCN_OK;
}

static void clear(vcn_interval_tree *tree) {
    vcni_interval_pool_free(&tree->leaves, &tree->memory);
    vcni_interval_pool_free(&tree->branches, &tree->memory);
    vcni_id_table_free(&tree->ids, &tree->memory);
    tree->height = 0;
}

void vcn_interval_tree_destroy(vcn_interval_tree *tree) {
    if (!tree)
        return;
    clear(tree);
    vcni_release(&tree->memory, tree, sizeof *tree);
}

// Restores the bound on memory, if the allocator can spare the smaller blocks. It takes changes in proportion
// to the size to get from a packed tree to the bound, so the cost for each change is constant.
static void settle(vcn_interval_tree *tree) {
    vcni_interval_pool_drop_spare(&tree->leaves, &tree->memory);
    vcni_interval_pool_drop_spare(&tree->branches, &tree->memory);
    if (!tree->ids.count) {
        clear(tree);
        return;
    }
    vcni_id_table_trim(&tree->ids, &tree->memory);
    if (tree->memory.bytes > (uint64_t)tree->ids.count * BYTES_PER_INTERVAL + FIXED_BYTES)
        (void)vcni_interval_rebuild(tree, &(vcni_interval_batch){0});
}

static const char *interval_fault(vcn_interval interval) {
    if (!isfinite(interval.min) || !isfinite(interval.max))
        return "has an end that is NaN or infinite";
    return interval.min <= interval.max ? NULL : "has min above max";
}

static vcn_status check_batch(const vcn_interval_tree *tree, const vcni_interval_batch *batch,
                              vcn_error *error) {
    if (!tree)
        return vcni_fail_null(error, "tree");
    if (!batch->intervals && batch->count)
        return vcni_fail_null(error, "intervals");
    size_t room = VCN_INTERVAL_TREE_MAX_INTERVALS - (batch->is_move ? 0 : tree->ids.count);
    if (batch->count > room)
        return vcni_fail(error, VCN_ERROR_LIMIT, 0,
                         "There are %zu intervals, but VCN_INTERVAL_TREE_MAX_INTERVALS leaves room for %zu.",
                         batch->count, room);
    for (size_t i = 0; i < batch->count; i++) {
        const char *fault = interval_fault(batch->intervals[i]);
        if (fault)
            return vcni_fail(error, VCN_ERROR_GEOMETRY, i, "Interval %zu %s.", i, fault);
    }
    return VCN_OK;
}

// The ids are in the table. Returns false, with nothing changed, for want of memory.
static bool place_batch(vcn_interval_tree *tree, const vcni_interval_batch *batch) {
    if (!batch->count)
        return true;
    if (!tree->height || batch->count > tree->ids.count / BULK_DIVISOR + FEW)
        return vcni_interval_rebuild(tree, batch);
    if (!vcni_interval_reserve(tree, batch->count))
        return false;
    for (size_t i = 0; i < batch->count; i++) {
        if (batch->is_move)
            vcni_interval_erase(tree, vcni_id_at(batch->ids, i));
        vcni_interval_insert(tree, vcni_id_at(batch->ids, i), batch->intervals[i]);
    }
    return true;
}

vcn_status vcn_interval_tree_add(vcn_interval_tree *tree, const uint32_t *ids, const vcn_interval *intervals,
                                 size_t count, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_interval_tree_add(tree, ids, intervals, count, error));
    vcni_interval_batch batch = {ids, intervals, count, .is_move = false};
    vcn_status status = check_batch(tree, &batch, error);
    if (status != VCN_OK)
        return status;
    status = vcni_ids_add(&tree->ids, &tree->memory, ids, count, 0, error);
    if (status == VCN_OK && !place_batch(tree, &batch)) {
        vcni_ids_remove(&tree->ids, ids, count);
        status = vcni_fail_memory(error);
    }
    settle(tree);
    return status;
}

vcn_status vcn_interval_tree_move(vcn_interval_tree *tree, const uint32_t *ids, const vcn_interval *intervals,
                                  size_t count, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_interval_tree_move(tree, ids, intervals, count, error));
    vcni_interval_batch batch = {ids, intervals, count, .is_move = true};
    vcn_status status = check_batch(tree, &batch, error);
    if (status == VCN_OK)
        status = vcni_ids_check(&tree->ids, ids, count, false, error);
    if (status != VCN_OK)
        return status;
    if (!place_batch(tree, &batch))
        status = vcni_fail_memory(error);
    settle(tree);
    return status;
}

vcn_status vcn_interval_tree_remove(vcn_interval_tree *tree, const uint32_t *ids, size_t count,
                                    vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_interval_tree_remove(tree, ids, count, error));
    if (!tree)
        return vcni_fail_null(error, "tree");
    vcn_status status = vcni_ids_check(&tree->ids, ids, count, true, error);
    if (status != VCN_OK)
        return status;
    for (size_t i = 0; i < count; i++) {
        vcni_interval_erase(tree, vcni_id_at(ids, i));
        vcni_id_remove(&tree->ids, vcni_id_at(ids, i));
    }
    settle(tree);
    return VCN_OK;
}

vcn_status vcn_interval_tree_get_interval(const vcn_interval_tree *tree, uint32_t id,
                                          vcn_interval *interval) {
    if (!tree)
        return VCN_ERROR_ARGUMENT;
    uint32_t index = vcni_id_place(&tree->ids, id);
    if (index == VCNI_NONE)
        return VCN_ERROR_ID;
    if (interval) {
        const vcni_interval_node *leaf = vcni_interval_leaf_at(tree, index);
        size_t slot = vcni_interval_slot_of(leaf, id);
        *interval = (vcn_interval){leaf->min[slot], leaf->max[slot]};
    }
    return VCN_OK;
}

vcn_index_stats vcn_interval_tree_get_stats(const vcn_interval_tree *tree) {
    VCNI_GUARD_FLOATS(vcn_index_stats, vcn_interval_tree_get_stats(tree));
    if (!tree)
        return (vcn_index_stats){0};
    return (vcn_index_stats){.item_count = tree->ids.count,
                             .node_count = tree->leaves.live + tree->branches.live,
                             .height = tree->height,
                             .memory_bytes = tree->memory.bytes,
                             .simd = tree->simd};
}

static void walk(const vcn_interval_tree *tree, unsigned level, uint32_t index, vcn_index_node_fn *visit,
                 void *context) {
    const vcni_interval_node *node = vcni_interval_node_at(tree, level, index);
    vcni_interval_entry bounds = vcni_interval_summarize(tree, level, index);
    vcn_index_node shown = {&bounds.min, &bounds.max, tree->height - 1 - level, node->count, level == 0};
    if (!visit(context, &shown) || level == 0)
        return;
    for (size_t slot = 0; slot < node->count; slot++)
        walk(tree, level - 1, node->items[slot], visit, context);
}

void vcn_interval_tree_walk(const vcn_interval_tree *tree, vcn_index_node_fn *visit, void *context) {
    VCNI_GUARD_FLOATS_VOID(vcn_interval_tree_walk(tree, visit, context));
    if (tree && tree->height && visit)
        walk(tree, tree->height - 1, tree->root, visit, context);
}
