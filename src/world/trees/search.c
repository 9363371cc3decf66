// Searches the trees for pairs: tree against tree, or moved proxies against the trees.
#include "world/trees/forest.h"

#include "bvh/kernels.h"
#include "world/kernels.h"

enum { NODES_PER_UNIT = 32, PROBES_PER_UNIT = 32, NODE_UNITS_PER_JOB = 4 };

// The leaves of a tree this small, like those of large bodies, cover far more than their bodies do.
enum { FEW_ITEMS = 512 };

// Testing every hashed body against so many others costs about as much as packing their tree.
enum { MAX_OTHERS = 48, MAX_OTHERS_WITH_LAYERS = 2 };
enum { WORDS_PER_UNIT = 16, WORD_UNITS_PER_JOB = 4, PAIRS_PER_OFFER = 256 };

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

static bool has_partners(const vcni_tree *tree) {
    return tree->item_count &&
           (!root_of(tree)->has_summary || vcni_node_may_pair(root_of(tree), UINT64_MAX, 0, 0));
}

bool vcni_forest_has_few_others(const vcni_forest *forest) {
    size_t count = 0;
    for (size_t tree = 1; tree < forest->trees.count; tree++)
        count += has_partners(&forest->trees.items[tree]) ? forest->trees.items[tree].item_count : 0;
    // Only a tree can pass over the layers that a body ignores.
    return count <= (forest->bodies->class_table.ignoring_count ? MAX_OTHERS_WITH_LAYERS : MAX_OTHERS);
}

typedef struct few_others {
    const vcni_forest *forest;
    size_t count;
    vcn_box boxes[MAX_OTHERS];
    uint32_t slots[MAX_OTHERS];
} few_others;

static void list_items(few_others *few, const vcni_node *nodes, const vcni_node *node) {
    for (unsigned lane = 0; lane < node->count; lane++) {
        if (node->height > 0) {
            list_items(few, nodes, &nodes[node->refs[lane]]);
        } else {
            few->boxes[few->count] = vcni_lane_box(node, lane);
            few->slots[few->count++] = node->refs[lane];
        }
    }
}

static void few_others_unit(void *context, size_t job, size_t unit, vcni_pair_sink *sink) {
    (void)job;
    const few_others *few = context;
    const vcni_hash *hash = &few->forest->hash;
    uint32_t first[PAIRS_PER_OFFER + 64];
    uint32_t second[PAIRS_PER_OFFER + 64];
    size_t count = 0;
    size_t end = vcni_min_size((unit + 1) * WORDS_PER_UNIT, hash->set.word_count);
    for (size_t word = unit * WORDS_PER_UNIT; word < end; word++) {
        uint64_t filed = hash->set.members[word] & ~hash->large.items[word];
        if (!filed)
            continue;
        uint64_t overlapping[MAX_OTHERS];
        few->forest->settings->kernels->overlap_few(hash->set.boxes + word * 64, few->boxes, few->count,
                                                    overlapping);
        for (size_t i = 0; i < few->count; i++) {
            for (uint64_t slots = overlapping[i] & filed; slots; count++) {
                first[count] = few->slots[i];
                second[count] = vcni_bit_take(&slots, word);
            }
            if (count < PAIRS_PER_OFFER)
                continue;
            if (!vcni_sink_offer(sink, first, second, count))
                return;
            count = 0;
        }
    }
    vcni_sink_offer(sink, first, second, count);
}

// Stands in for the searches of the first tree while that is not packed.
static vcn_status search_few_others(const vcni_forest *forest, vcni_search *search) {
    few_others few = {.forest = forest};
    for (const vcni_tree *tree = forest->trees.items + 1; tree < forest->trees.items + forest->trees.count;
         tree++)
        if (has_partners(tree))
            list_items(&few, tree->nodes.items, root_of(tree));
    size_t unit_count = few.count ? vcni_divide_up(forest->hash.set.word_count, WORDS_PER_UNIT) : 0;
    return vcni_search_run_evenly(search, few_others_unit, &few, unit_count, WORD_UNITS_PER_JOB);
}

vcn_status vcni_forest_search_all(const vcni_forest *forest, vcni_search *search, bool was_hashed) {
    const vcni_tree *trees = forest->trees.items;
    vcn_status status = vcni_lazy_is_done(&forest->packing) ? VCN_OK : search_few_others(forest, search);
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
