// Builds anew the stale subtrees: those that many edits have made slow to search.
#include "bvh/build.h"
#include "bvh/edit.h"

// Repacked leaves keep a lane free, or the next insertion would split them again.
enum { REPACK_LEAF_SIZE = 7, MAX_REPACK_ITEMS = VCNI_LANES * VCNI_LANES * VCNI_LANES };

typedef struct loose_items {
    vcn_box boxes[MAX_REPACK_ITEMS];
    uint32_t refs[MAX_REPACK_ITEMS];
    vcni_build_point points[MAX_REPACK_ITEMS];
    uint32_t count;
} loose_items;

static void dismantle(const vcni_tree_editor *editor, uint32_t index, loose_items *items) {
    const vcni_node *nodes = editor->tree->nodes.items;
    const vcni_node *node = &nodes[index];
    for (unsigned lane = 0; node->height > 0 && lane < node->count; lane++)
        vcni_node_prefetch(&nodes[node->refs[lane]]);
    for (unsigned lane = 0; lane < node->count; lane++) {
        if (node->height > 0) {
            dismantle(editor, node->refs[lane], items);
            continue;
        }
        uint32_t at = items->count++;
        items->boxes[at] = vcni_lane_box(node, lane);
        items->refs[at] = node->refs[lane];
        items->points[at] = vcni_build_point_of(&items->boxes[at], at);
    }
    vcni_tree_free_node(editor->tree, index);
}

// The nodes are reserved, so the pool does not move.
static void repack(const vcni_tree_editor *editor, uint32_t index) {
    vcni_node *nodes = editor->tree->nodes.items;
    uint32_t parent = nodes[index].parent;
    unsigned height = nodes[index].height;
    vcni_tree_forget_summaries(editor->tree, index);
    loose_items items;
    items.count = 0;
    dismantle(editor, index, &items);

    vcni_build build = {.points = items.points,
                        .count = items.count,
                        .boxes = items.boxes,
                        .refs = items.refs,
                        .root_height = height,
                        .bottom_size = REPACK_LEAF_SIZE};
    vcni_build_start(&build, editor);
    vcni_build_continue(&build, editor, SIZE_MAX);
    nodes[build.root].parent = parent;
    if (parent == VCNI_NONE)
        editor->tree->root = build.root;
    else
        nodes[vcni_place_node(parent)].refs[vcni_place_lane(parent)] = build.root;
}

size_t vcni_tree_repack(const vcni_tree_editor *editor, size_t limit) {
    vcni_tree *tree = editor->tree;
    size_t done = 0;
    while (done < limit && tree->stale_count &&
           vcni_tree_reserve_nodes(tree, editor->memory, VCNI_MAX_REPACK_NODES)) {
        // The node may have been freed, or used again, since it was noted.
        uint32_t index = tree->stale[--tree->stale_count];
        const vcni_node *node = &tree->nodes.items[index];
        if (node->count && node->edit_count >= VCNI_EDIT_LIMIT && node->height <= VCNI_REPACK_HEIGHT) {
            repack(editor, index);
            done++;
        }
    }
    return done;
}
