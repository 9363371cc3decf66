// Inserts, removes and moves items. A full node splits and passes its new half up; an empty one is freed.
#include "bvh/edit.h"

#include "bvh/kernels.h"

// A box may grow out of its leaf by SLIGHT_GROWTH times its longest edge and keep its place. Of those that
// do, one in GROWTHS_PER_INSERTION is still inserted anew.
static const float SLIGHT_GROWTH = 0.25F;
enum { GROWTHS_PER_INSERTION = 8 };

// What a tree settles at under steady edits. A small one wavers more, and a repack needs spare nodes.
enum { EDITED_NODES_PER_64_ITEMS = 14, SPARE_NODES = 256 };

static vcni_node *node_at(const vcni_tree_editor *editor, uint32_t index) {
    return &editor->tree->nodes.items[index];
}

bool vcni_tree_reserve_for_edits(vcni_tree *tree, vcni_memory *memory, size_t item_count) {
    return VCNI_RESERVE_TIGHTLY(memory, &tree->nodes,
                                item_count / 64 * EDITED_NODES_PER_64_ITEMS +
                                    vcni_min_size(item_count / 4, SPARE_NODES));
}

static bool reserve_splits(const vcni_tree_editor *editor) {
    return vcni_tree_reserve_nodes(editor->tree, editor->memory,
                                   editor->tree->item_count ? node_at(editor, editor->tree->root)->height + 2U
                                                            : 2);
}

static void refit_upwards(const vcni_tree_editor *editor, const vcni_node *node) {
    while (node->parent != VCNI_NONE) {
        vcni_node *parent = node_at(editor, vcni_place_node(node->parent));
        if (!editor->kernels->refit(node, parent, vcni_place_lane(node->parent)))
            return;
        node = parent;
    }
}

static void attach_node(const vcni_tree_editor *editor, uint32_t parent, uint32_t child) {
    vcn_box bounds = editor->kernels->bounds(node_at(editor, child));
    vcni_tree_attach(editor, parent, &bounds, child);
}

// Shares the lanes of the full node `index`, and one more entry, with a new sibling, which it returns.
static uint32_t split(const vcni_tree_editor *editor, uint32_t index, const vcn_box *box, uint32_t ref) {
    enum { ENTRIES = VCNI_LANES + 1 };
    vcni_node *node = node_at(editor, index);
    vcn_box boxes[ENTRIES];
    uint32_t refs[ENTRIES];
    vcni_build_point points[ENTRIES];
    for (unsigned i = 0; i < ENTRIES; i++) {
        boxes[i] = i < VCNI_LANES ? vcni_lane_box(node, i) : *box;
        refs[i] = i < VCNI_LANES ? node->refs[i] : ref;
        points[i] = vcni_build_point_of(&boxes[i], i);
    }
    editor->kernels->split_median(points, ENTRIES, ENTRIES / 2);

    uint32_t sibling = vcni_tree_new_node(editor->tree, node->height);
    node_at(editor, sibling)->edit_count = node->edit_count;
    vcni_node_clear_lanes(node);
    for (unsigned i = 0; i < ENTRIES; i++)
        vcni_tree_attach(editor, i < ENTRIES / 2 ? sibling : index, &boxes[points[i].index],
                         refs[points[i].index]);
    return sibling;
}

// Adds an entry to a node whose ancestors already cover it.
static void add_entry(const vcni_tree_editor *editor, uint32_t index, vcn_box box, uint32_t ref) {
    vcni_tree_forget_summaries(editor->tree, index);
    while (node_at(editor, index)->count == VCNI_LANES) {
        ref = split(editor, index, &box, ref);
        box = editor->kernels->bounds(node_at(editor, ref));
        const vcni_node *node = node_at(editor, index);
        if (node->parent == VCNI_NONE) {
            editor->tree->root = vcni_tree_new_node(editor->tree, node->height + 1U);
            attach_node(editor, editor->tree->root, index);
        }
        index = vcni_place_node(node->parent);
        editor->kernels->refit(node, node_at(editor, index), vcni_place_lane(node->parent));
    }
    vcni_tree_attach(editor, index, &box, ref);
}

// Goes down from `index` to the best node of `height`, and widens the bounds on the way.
static uint32_t descend(const vcni_tree_editor *editor, uint32_t index, const vcn_box *box, unsigned height) {
    while (node_at(editor, index)->height > height) {
        vcni_node *node = node_at(editor, index);
        index = node->refs[editor->kernels->widen_best_lane(node, box)];
        vcni_node_prefetch(node_at(editor, index));
    }
    return index;
}

static void insert_below(const vcni_tree_editor *editor, uint32_t start, uint32_t item, const vcn_box *box) {
    vcni_tree *tree = editor->tree;
    if (tree->item_count++ == 0) {
        tree->root = vcni_tree_new_node(tree, 1);
        uint32_t leaf = vcni_tree_new_node(tree, 0);
        vcni_tree_attach(editor, leaf, box, item);
        vcni_tree_attach(editor, tree->root, box, leaf);
        return;
    }
    uint32_t leaf = descend(editor, start, box, 0);
    add_entry(editor, leaf, *box, item);
    vcni_tree_count_edit(editor->tree, leaf);
}

bool vcni_tree_insert(const vcni_tree_editor *editor, uint32_t item, const vcn_box *box) {
    if (!reserve_splits(editor))
        return false;
    insert_below(editor, editor->tree->root, item, box);
    return true;
}

bool vcni_tree_graft(const vcni_tree_editor *editor, uint32_t node) {
    if (!reserve_splits(editor))
        return false;
    vcn_box bounds = editor->kernels->bounds(node_at(editor, node));
    uint32_t parent = descend(editor, editor->tree->root, &bounds, node_at(editor, node)->height + 1U);
    add_entry(editor, parent, bounds, node);
    return true;
}

// Fills the gap with the node's last lane.
static void detach(const vcni_tree_editor *editor, uint32_t place) {
    vcni_node *node = node_at(editor, vcni_place_node(place));
    unsigned last = node->count - 1U;
    if (vcni_place_lane(place) != last) {
        vcn_box box = vcni_lane_box(node, last);
        node->count = (uint8_t)vcni_place_lane(place);
        vcni_tree_attach(editor, vcni_place_node(place), &box, node->refs[last]);
    }
    vcni_set_lane_box(node, last, &VCNI_EMPTY_BOX);
    node->count = (uint8_t)last;
}

// Returns the lowest node that is left of those that were above the item.
static uint32_t take_out(const vcni_tree_editor *editor, uint32_t item) {
    vcni_tree *tree = editor->tree;
    if (--tree->item_count == 0) {
        vcni_tree_clear(tree);
        return VCNI_NONE;
    }
    uint32_t place = editor->places[item];
    while (node_at(editor, vcni_place_node(place))->count == 1) {
        uint32_t emptied = vcni_place_node(place);
        place = node_at(editor, emptied)->parent;
        vcni_tree_free_node(tree, emptied);
    }
    detach(editor, place);
    refit_upwards(editor, node_at(editor, vcni_place_node(place)));
    return vcni_place_node(place);
}

void vcni_tree_remove(const vcni_tree_editor *editor, uint32_t item) {
    vcni_tree *tree = editor->tree;
    uint32_t survivor = take_out(editor, item);
    if (survivor == VCNI_NONE)
        return;
    vcni_tree_count_edit(editor->tree, survivor);
    while (node_at(editor, tree->root)->count == 1 && node_at(editor, tree->root)->height > 1) {
        uint32_t only_child = node_at(editor, tree->root)->refs[0];
        vcni_tree_free_node(tree, tree->root);
        tree->root = only_child;
        node_at(editor, only_child)->parent = VCNI_NONE;
    }
}

static bool covers(const vcni_tree_editor *editor, uint32_t index, const vcn_box *box) {
    uint32_t parent = node_at(editor, index)->parent;
    if (parent == VCNI_NONE)
        return true;
    vcn_box bounds = vcni_place_box(editor->tree->nodes.items, parent);
    return vcni_box_contains(&bounds, box);
}

static bool grew_slightly(const vcn_box *old, const vcn_box *box) {
    float most = vcni_box_longest_edge(old) * SLIGHT_GROWTH;
    for (int axis = 0; axis < 3; axis++)
        if (old->min[axis] - box->min[axis] > most || box->max[axis] - old->max[axis] > most)
            return false;
    return vcni_box_contains(box, old);
}

// A box that rattles in place only grows, and inserting it anew would split leaves for nothing. But one that
// grows and shrinks by turns, as a swept box does, would drag its leaf along for ever if it always stayed.
static bool keeps_place(const vcni_tree_editor *editor, uint32_t place, const vcn_box *box) {
    if (covers(editor, vcni_place_node(place), box))
        return true;
    vcn_box old = vcni_place_box(editor->tree->nodes.items, place);
    if (!grew_slightly(&old, box))
        return false;
    vcni_node *leaf = node_at(editor, vcni_place_node(place));
    leaf->edit_count = (leaf->edit_count + 1) % GROWTHS_PER_INSERTION;
    return leaf->edit_count != 0;
}

bool vcni_tree_move(const vcni_tree_editor *editor, uint32_t item, const vcn_box *box) {
    uint32_t place = editor->places[item];
    if (keeps_place(editor, place, box)) {
        vcni_node *leaf = node_at(editor, vcni_place_node(place));
        vcni_set_lane_box(leaf, vcni_place_lane(place), box);
        refit_upwards(editor, leaf);
        return true;
    }
    if (!reserve_splits(editor))
        return false;
    // Most moves are short, so the way down starts at the lowest node that covers the new box.
    uint32_t start = take_out(editor, item);
    while (start != VCNI_NONE && !covers(editor, start, box))
        start = vcni_place_node(node_at(editor, start)->parent);
    insert_below(editor, start, item, box);
    return true;
}
