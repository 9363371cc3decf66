// Changes to a tree. Bounds stay tight throughout.
// A call that returns false ran out of memory and changed nothing, unless it says otherwise.
#ifndef VICINAL_BVH_EDIT_H
#define VICINAL_BVH_EDIT_H

#include <vicinal/tasks.h>

#include "bvh/tree.h"

// Edits leave nodes less full than a builder does. This reserves at once what `item_count` items will come to
// need, so that a tree in steady use does not allocate now and then for many frames.
bool vcni_tree_reserve_for_edits(vcni_tree *tree, vcni_memory *memory, size_t item_count);

bool vcni_tree_insert(const vcni_tree_editor *editor, uint32_t item, const vcn_box *box);

void vcni_tree_remove(const vcni_tree_editor *editor, uint32_t item);

// A box that stays inside its leaf's bounds keeps its place, as do most that only grew a little; any other is
// taken out and inserted anew.
bool vcni_tree_move(const vcni_tree_editor *editor, uint32_t item, const vcn_box *box);

typedef struct vcni_item_move {
    vcn_box box;
    uint32_t item;
} vcni_item_move;

// Whether the tree is tall enough, and there are enough moves and threads, for the call below.
bool vcni_tree_can_share(const vcni_tree *tree, const vcn_tasks *tasks, size_t count);

// Does those of the marked moves that stay within their part of the tree, on several threads, and leaves just
// those marked. `marks` has room for twice the count. If memory runs out, the tree is unusable.
bool vcni_tree_move_many(const vcni_tree_editor *editor, const vcn_tasks *tasks, const vcni_item_move *moves,
                         size_t count, uint8_t *marks);

// Hangs `node`, which lies in the tree's pool and is lower than its root, into the tree with all below it.
// The caller adds to the tree's count of items.
bool vcni_tree_graft(const vcni_tree_editor *editor, uint32_t node);

// Builds anew up to `limit` of the stale subtrees. Returns how many it did.
size_t vcni_tree_repack(const vcni_tree_editor *editor, size_t limit);

// Subtrees of this height, with up to 512 items, count their edits and are repacked whole.
enum { VCNI_REPACK_HEIGHT = 2, VCNI_MAX_REPACK_NODES = 1 + VCNI_LANES + VCNI_LANES * VCNI_LANES };

// Edits below a subtree before it is repacked: fewer keep searches faster, more keep edits cheaper.
enum { VCNI_EDIT_LIMIT = 384 };

// Counts an edit below a node, and lists its subtree as stale if that is due for repacking.
static inline void vcni_tree_count_edit(vcni_tree *tree, uint32_t index) {
    vcni_node *nodes = tree->nodes.items;
    while (nodes[index].height < VCNI_REPACK_HEIGHT && index != tree->root)
        index = vcni_place_node(nodes[index].parent);
    uint32_t edit_count = ++nodes[index].edit_count;
    // A node that finds the list full is offered again a few edits later.
    if (edit_count >= VCNI_EDIT_LIMIT && edit_count % 64 == 0 && tree->stale_count < VCNI_MAX_STALE)
        tree->stale[tree->stale_count++] = index;
}

#endif
