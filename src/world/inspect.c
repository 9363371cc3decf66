// Statistics, and the walk over cells and nodes for debug drawing.
#include <vicinal/world_inspect.h>

#include "base/float_guard.h"
#include "bvh/kernels.h"
#include "world/world.h"

static void describe_broad_phase(const vcni_broad_phase *broad, vcn_world_stats *stats) {
    const vcni_forest *forest = &broad->forest;
    stats->padded_count = broad->proxies.fat_count;
    stats->searched_count = broad->strategy.searched_count;
    stats->cached_pairs = broad->store.counts[VCNI_LINKED];
    stats->subtree_rebuilds += forest->repack_count;
    stats->tree_swaps += forest->swap_count;
    stats->method = broad->strategy.method;
    stats->cell_size = broad->strategy.cell_size;
    stats->is_rebuilding = forest->rebuild.is_active;
    // Asking for figures is no reason to pack the first tree.
    for (size_t tree = vcni_lazy_is_done(&forest->packing) ? 0 : 1; tree < forest->trees.count; tree++)
        stats->node_count += forest->trees.items[tree].nodes.count - forest->trees.items[tree].free_count;
}

vcn_world_stats vcn_world_get_stats(const vcn_world *world) {
    if (!world)
        return (vcn_world_stats){0};
    vcn_world_stats stats = {.static_count = world->bodies.static_count,
                             .changed_count = world->changed_count,
                             .node_count = world->small_tree.nodes.count,
                             .subtree_rebuilds = world->past_repack_count,
                             .tree_swaps = world->past_swap_count,
                             .memory_bytes =
                                 world->settings.memory.bytes +
                                 (world->settings.scene ? world->settings.scene->memory.bytes : 0),
                             .method = world->has_updated ? VCN_METHOD_TREE : VCN_METHOD_AUTO,
                             .simd = world->settings.simd};
    for (size_t word = 0; word < world->bodies.word_count; word++)
        stats.body_count += vcni_count_bits(world->bodies.flags[word][VCNI_VISIBLE]);
    stats.searched_count = world->changed_count ? stats.body_count : 0;
    if (world->broad)
        describe_broad_phase(world->broad, &stats);
    return stats;
}

// Only for a cell with bodies of its own, any of which says where it lies.
static vcn_region region_of_cell(const vcni_forest *forest, uint32_t cell) {
    const vcni_grid *grid = &forest->hash.grid;
    vcni_entries own = vcni_hash_bins(&forest->hash, cell, VCNI_BIN_INSIDE, VCNI_BIN_CROSSES_V);
    vcn_region region = {VCN_REGION_CELL, VCNI_EMPTY_BOX, 0, (uint32_t)own.count, true};
    for (size_t i = 0; i < own.count; i++)
        vcni_box_include(&region.box, &own.items[i].box);
    for (int i = 0; i < 2; i++) {
        int axis = grid->axes[i];
        int32_t number = vcni_grid_cell(grid, i, region.box.min[axis]);
        // The outermost cells reach as far as their bodies.
        if ((float)number > grid->first[i])
            region.box.min[axis] = vcni_grid_cell_start(grid, i, number);
        if ((float)number < grid->last[i])
            region.box.max[axis] = vcni_grid_cell_start(grid, i, number + 1);
    }
    return region;
}

typedef struct tree_walk {
    const vcni_node *nodes;
    vcn_region_kind kind;
    vcn_region_fn *visit;
    void *context;
} tree_walk;

static void walk_node(const tree_walk *walk, uint32_t index, vcn_box box, uint32_t depth) {
    const vcni_node *node = &walk->nodes[index];
    vcn_region region = {walk->kind, box, depth, node->count, node->height == 0};
    if (walk->visit(walk->context, &region) && node->height > 0)
        for (unsigned lane = 0; lane < node->count; lane++)
            walk_node(walk, node->refs[lane], vcni_lane_box(node, lane), depth + 1);
}

void vcn_world_walk(const vcn_world *world, vcn_region_fn *visit, void *context) {
    VCNI_GUARD_FLOATS_VOID(vcn_world_walk(world, visit, context));
    if (!world || !visit)
        return;
    vcni_world_view view = vcni_world_view_of(world);
    const vcni_forest *forest = world->broad ? &world->broad->forest : NULL;
    for (uint32_t cell = 0; forest && forest->is_hash_current && cell < forest->hash.cells.count; cell++) {
        if (forest->hash.cells.items[cell].own_count) {
            vcn_region region = region_of_cell(forest, cell);
            visit(context, &region);
        }
    }
    for (size_t number = 0; number < view.tree_count; number++) {
        const vcni_tree *tree = &view.trees[number];
        tree_walk walk = {tree->nodes.items,
                          vcni_tree_is_static(number) ? VCN_REGION_STATIC_NODE : VCN_REGION_DYNAMIC_NODE,
                          visit, context};
        if (tree->item_count)
            walk_node(&walk, tree->root, world->settings.bvh->bounds(&walk.nodes[tree->root]), 0);
    }
}
