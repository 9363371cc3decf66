// Searches the trees for pairs: tree against tree, or moved proxies against the trees.
#include "world/trees/forest.h"

#include "bvh/kernels.h"

enum { NODES_PER_UNIT = 32, PROBES_PER_UNIT = 32, NODE_UNITS_PER_JOB = 4 };

// The leaves of a tree this small, like those of large bodies, cover far more than their bodies do.
enum { FEW_ITEMS = 512 };

typedef struct tree_search {
    const vcni_forest *forest;
    vcni_probe probe;
    const vcni_move_array *moves;
} tree_search;

static tree_search begin(const vcni_forest *forest) {
    return (tree_search){forest, {.use_summaries = forest->bodies->class_table.excluding_count != 0}, NULL};
}

static bool offer(void *sink, const uint32_t *first, const uint32_t *second, size_t count) {
    return vcni_sink_offer(sink, first, second, count);
}

static vcni_probe probe_into(const tree_search *search, vcni_pair_sink *sink) {
    vcni_probe probe = search->probe;
    probe.emit = offer;
    probe.context = sink;
    return probe;
}

static vcni_probe_box probe_box(const tree_search *search, const vcn_box *box, uint32_t slot) {
    if (!search->probe.use_summaries)
        return (vcni_probe_box){*box, slot, 0, 0, 0};
    const vcni_class *own = vcni_class_of(search->forest->bodies, slot);
    return (vcni_probe_box){*box, slot, own->group, own->layers, own->ignored_layers};
}

static uint32_t end_of_unit(const tree_search *search, size_t unit) {
    return (uint32_t)vcni_min_size((unit + 1) * NODES_PER_UNIT, search->probe.source->nodes.count);
}

static void leaves_unit(void *context, size_t job, size_t unit, vcni_pair_sink *sink) {
    (void)job;
    const tree_search *search = context;
    vcni_probe probe = probe_into(search, sink);
    search->forest->settings->bvh->probe_leaves(&probe, (uint32_t)(unit * NODES_PER_UNIT),
                                                end_of_unit(search, unit));
}

static void items_of_leaves_unit(void *context, size_t job, size_t unit, vcni_pair_sink *sink) {
    (void)job;
    const tree_search *search = context;
    vcni_probe_box boxes[NODES_PER_UNIT * VCNI_LANES];
    size_t count = 0;
    for (uint32_t index = (uint32_t)(unit * NODES_PER_UNIT); index < end_of_unit(search, unit); index++) {
        const vcni_node *node = &search->probe.source->nodes.items[index];
        for (unsigned lane = 0; node->height == 0 && lane < node->count; lane++) {
            vcn_box box = vcni_lane_box(node, lane);
            boxes[count++] = probe_box(search, &box, node->refs[lane]);
        }
    }
    vcni_probe probe = probe_into(search, sink);
    probe.boxes = boxes;
    search->forest->settings->bvh->probe_boxes(&probe, count);
}

static const vcni_node *root_of(const vcni_tree *tree) {
    return &tree->nodes.items[tree->root];
}

static vcn_status search_two_trees(const vcni_forest *forest, vcni_search *search, size_t a, size_t b) {
    const vcni_tree *trees = forest->trees.items;
    tree_search between = begin(forest);
    const vcni_node *root = root_of(&trees[b]);
    between.probe.use_summaries &= root_of(&trees[a])->has_summary;
    if (between.probe.use_summaries &&
        !vcni_node_may_pair(root_of(&trees[a]), root->layers, root->ignored_layers, root->group))
        return VCN_OK;
    // Large bodies go looking for small ones; otherwise the fewer look for the many.
    bool a_looks =
        (a ^ b) & VCNI_LARGE_TREE ? a & VCNI_LARGE_TREE : trees[a].item_count <= trees[b].item_count;
    size_t source = a_looks ? a : b;
    between.probe.source = &trees[source];
    between.probe.target = &trees[a_looks ? b : a];
    bool singly = a != b && (source & VCNI_LARGE_TREE || trees[source].item_count <= FEW_ITEMS);
    return vcni_search_run_evenly(search, singly ? items_of_leaves_unit : leaves_unit, &between,
                                  vcni_divide_up(trees[source].nodes.count, NODES_PER_UNIT),
                                  NODE_UNITS_PER_JOB);
}

vcn_status vcni_forest_search_all(const vcni_forest *forest, vcni_search *search, bool was_hashed) {
    const vcni_tree *trees = forest->trees.items;
    vcn_status status = VCN_OK;
    for (size_t a = 0; a < forest->trees.count; a++) {
        bool is_done_within = was_hashed && a % VCNI_TREES_PER_PARTITION == 0;
        for (size_t b = a + is_done_within;
             trees[a].item_count && b < forest->trees.count && status == VCN_OK; b++)
            if (trees[b].item_count && !vcni_tree_is_static(a & b))
                status = search_two_trees(forest, search, a, b);
    }
    return status;
}

static void moves_unit(void *context, size_t job, size_t unit, vcni_pair_sink *sink) {
    (void)job;
    const tree_search *search = context;
    const vcni_forest *forest = search->forest;
    // The dynamic ones come first, as only they search the static trees.
    vcni_probe_box boxes[PROBES_PER_UNIT];
    size_t count = vcni_min_size(search->moves->count - unit * PROBES_PER_UNIT, PROBES_PER_UNIT);
    size_t dynamic_count = 0;
    for (size_t i = 0, last = count; i < count; i++) {
        const vcni_item_move *move = &search->moves->items[unit * PROBES_PER_UNIT + i];
        bool is_static = vcni_is(forest->bodies, VCNI_STATIC, move->item);
        boxes[is_static ? --last : dynamic_count++] = probe_box(search, &move->box, move->item);
    }
    vcni_probe probe = probe_into(search, sink);
    probe.boxes = boxes;
    for (size_t tree = 0; tree < forest->trees.count; tree++) {
        probe.target = &forest->trees.items[tree];
        if (probe.target->item_count &&
            !forest->settings->bvh->probe_boxes(&probe, vcni_tree_is_static(tree) ? dynamic_count : count))
            return;
    }
}

vcn_status vcni_forest_search_moves(const vcni_forest *forest, vcni_search *search,
                                    const vcni_move_array *moves) {
    tree_search probing = begin(forest);
    probing.moves = moves;
    return vcni_search_run_evenly(search, moves_unit, &probing, vcni_divide_up(moves->count, PROBES_PER_UNIT),
                                  1);
}
