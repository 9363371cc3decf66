// A look inside a world, for profiling and debug drawing. Unlike every other result, what these calls report
// depends on the method, the threads and the version of the library, so keep it out of game logic.
#ifndef VICINAL_WORLD_INSPECT_H
#define VICINAL_WORLD_INSPECT_H

#include <vicinal/bvh_region.h>
#include <vicinal/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/// A small world tests all its pairs. It reports VCN_METHOD_TREE, and every body as searched for.
typedef struct vcn_world_stats {
    size_t body_count;       ///< As of the last update or flush.
    size_t static_count;     ///< Of those, the static ones.
    size_t padded_count;     ///< Of those, the ones with a fat box.
    size_t changed_count;    ///< Bodies added, moved, given options or removed for the last update.
    size_t searched_count;   ///< Bodies that it searched for: all dynamic ones, or those with new tree boxes.
    size_t cached_pairs;     ///< Stored pairs whose fat boxes overlap; 0 while each update searches anew.
    size_t node_count;       ///< Of all trees, leaves included, except one that is left for a query to build.
    size_t subtree_rebuilds; ///< Decayed subtrees rebuilt since the world was created.
    size_t tree_swaps;       ///< Whole trees rebuilt over several frames and swapped in since then.
    size_t memory_bytes;     ///< What the world holds from its allocator.
    vcn_method method;       ///< What the last update with changes searched; AUTO before the first.
    vcn_simd simd;           ///< The instruction set in use.
    float cell_size;         ///< Of the spatial hash, if `method` is the hash; else 0.
    bool is_rebuilding;      ///< A whole tree is being rebuilt now.
    uint64_t reserved[8];
} vcn_world_stats;

VCN_API vcn_world_stats vcn_world_get_stats(const vcn_world *world);

/// Visits the occupied cells, if the world still holds the hash of the last update or flush, and then each
/// tree from its root. A crowd that its filters set apart has trees of its own, and is in no cell.
VCN_API void vcn_world_walk(const vcn_world *world, vcn_region_fn *visit, void *context);

#ifdef __cplusplus
}
#endif

#endif
