// The tree's pool of nodes, the links between them, and for tests a check of its invariants.
#include "bvh/tree.h"

_Static_assert(sizeof(vcni_node) == 256, "a node fills four cache lines");

void vcni_tree_clear(vcni_tree *tree) {
    tree->nodes.count = 0;
    tree->item_count = 0;
    tree->free_count = 0;
    tree->stale_count = 0;
}

bool vcni_tree_reserve_nodes(vcni_tree *tree, vcni_memory *memory, size_t count) {
    if (count <= tree->free_count)
        return true;
    size_t needed = tree->nodes.count + count - tree->free_count;
    return needed < VCNI_NONE / VCNI_LANES && VCNI_RESERVE(memory, &tree->nodes, needed);
}

uint32_t vcni_tree_take_node(vcni_tree *tree) {
    uint32_t index = tree->first_free;
    if (tree->free_count) {
        tree->first_free = tree->nodes.items[index].parent;
        tree->free_count--;
    } else {
        index = (uint32_t)tree->nodes.count++;
    }
    return index;
}

uint32_t vcni_tree_new_node(vcni_tree *tree, unsigned height) {
    uint32_t index = vcni_tree_take_node(tree);
    vcni_node_clear_lanes(&tree->nodes.items[index]);
    vcni_node_init_header(&tree->nodes.items[index], height, 0, VCNI_NONE);
    return index;
}

void vcni_tree_free_node(vcni_tree *tree, uint32_t node) {
    tree->nodes.items[node].count = 0;
    tree->nodes.items[node].parent = tree->first_free;
    tree->first_free = node;
    tree->free_count++;
}

void vcni_tree_attach(const vcni_tree_editor *editor, uint32_t node, const vcn_box *box, uint32_t ref) {
    vcni_node *nodes = editor->tree->nodes.items;
    unsigned lane = nodes[node].count++;
    vcni_set_lane_box(&nodes[node], lane, box);
    nodes[node].refs[lane] = ref;
    if (nodes[node].height > 0)
        nodes[ref].parent = vcni_place(node, lane);
    else if (editor->places)
        editor->places[ref] = vcni_place(node, lane);
}

void vcni_tree_forget_summaries(vcni_tree *tree, uint32_t node) {
    vcni_node *at = &tree->nodes.items[node];
    while (at->has_summary) {
        at->has_summary = false;
        if (at->parent != VCNI_NONE)
            at = &tree->nodes.items[vcni_place_node(at->parent)];
    }
}

void vcni_tree_find_places(const vcni_tree *tree, uint32_t *places) {
    for (uint32_t index = 0; index < tree->nodes.count; index++) {
        const vcni_node *node = &tree->nodes.items[index];
        for (unsigned lane = 0; node->height == 0 && lane < node->count; lane++)
            places[node->refs[lane]] = vcni_place(index, lane);
    }
}

void vcni_tree_copy(vcni_tree *tree, const vcni_tree *source) {
    vcni_tree copy = *source;
    VCNI_ASSIGN(&tree->nodes, &source->nodes);
    copy.nodes = tree->nodes;
    *tree = copy;
}

typedef struct tally {
    size_t nodes, items;
} tally;

static const char *validate_node(const vcni_tree *tree, uint32_t index, tally *seen, vcn_box *bounds);

static const char *validate_child(const vcni_tree *tree, uint32_t index, unsigned lane, tally *seen) {
    const vcni_node *node = &tree->nodes.items[index];
    if (node->refs[lane] >= tree->nodes.count)
        return "a child lies outside the pool";
    const vcni_node *child = &tree->nodes.items[node->refs[lane]];
    if (child->parent != vcni_place(index, lane) || child->height + 1 != node->height)
        return "a child has the wrong parent or height";
    if (node->has_summary && !child->has_summary)
        return "a node has a summary but its child has none";
    vcn_box stored = vcni_lane_box(node, lane);
    vcn_box actual = VCNI_EMPTY_BOX;
    const char *fault = validate_node(tree, node->refs[lane], seen, &actual);
    if (!fault && !(vcni_box_contains(&stored, &actual) && vcni_box_contains(&actual, &stored)))
        return "a node's bounds are not those of its children";
    return fault;
}

static const char *validate_node(const vcni_tree *tree, uint32_t index, tally *seen, vcn_box *bounds) {
    const vcni_node *node = &tree->nodes.items[index];
    if (node->count == 0 || node->count > VCNI_LANES)
        return "a node is empty or overfull";
    seen->nodes++;
    seen->items += node->height == 0 ? node->count : 0;
    for (unsigned lane = 0; lane < VCNI_LANES; lane++) {
        vcn_box box = vcni_lane_box(node, lane);
        if (lane < node->count ? !vcni_box_is_valid(&box) : !vcni_box_contains(&VCNI_EMPTY_BOX, &box))
            return "a used lane holds no valid box, or an unused lane is not empty";
        vcni_box_include(bounds, &box);
        const char *fault =
            node->height && lane < node->count ? validate_child(tree, index, lane, seen) : NULL;
        if (fault)
            return fault;
    }
    return NULL;
}

const char *vcni_tree_validate(const vcni_tree *tree) {
    if (tree->item_count == 0)
        return tree->nodes.count ? "an empty tree has nodes" : NULL;
    const vcni_node *root = &tree->nodes.items[tree->root];
    if (root->parent != VCNI_NONE || root->height == 0 || root->height >= VCNI_MAX_HEIGHT)
        return "the root has a parent or a wrong height";
    tally seen = {0};
    vcn_box bounds = VCNI_EMPTY_BOX;
    const char *fault = validate_node(tree, tree->root, &seen, &bounds);
    if (!fault && (seen.items != tree->item_count || seen.nodes + tree->free_count != tree->nodes.count))
        return "a tree has lost items or nodes";
    return fault;
}
