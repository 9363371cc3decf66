// Searches a tree for many boxes at once, or tree against tree.
//
// The work is a list of tests, each a box against a node. A test appends one new test for each child that it
// overlaps, without a branch, and a list that fills up goes down a level. So nodes can be fetched ahead, and
// the processor has no outcome to guess. A box is named by its place in the source tree, or in the array.
#include "bvh/kernels/entries.h"
#include "bvh/kernels/node.h"

enum { LIST_SIZE = 256, FETCH_AHEAD = 6 };

typedef struct test_list {
    uint32_t places[LIST_SIZE + VCNI_LANES];
    uint32_t refs[LIST_SIZE + VCNI_LANES];
    size_t count;
} test_list;

// What the boxes of a list are, and what becomes of the tests that reach the leaves.
typedef enum probe_stage {
    BOXES,          // The probe's own, tested against items.
    ITEMS,          // Items, tested against items.
    ITEMS_IN_ORDER, // The same, but within a leaf only against later lanes.
    LEAF_BOUNDS     // The bounds of leaves, which stand for their items until they meet a leaf.
} probe_stage;

static bool descend(const vcni_probe *probe, test_list *tests, unsigned height, probe_stage stage);

static bool emit_items(const vcni_probe *probe, test_list *found, probe_stage stage) {
    for (size_t i = 0; stage == BOXES && i < found->count; i++)
        found->places[i] = probe->boxes[found->places[i]].item;
    for (size_t i = 0; stage != BOXES && i < found->count; i++)
        found->places[i] = probe->source->nodes.items[vcni_place_node(found->places[i])]
                               .refs[vcni_place_lane(found->places[i])];
    return probe->emit(probe->context, found->places, found->refs, found->count);
}

// Turns each pair of leaves into tests of those items of the first that reach the bounds of the second.
static bool open_leaves(const vcni_probe *probe, const test_list *leaf_pairs) {
    const vcni_node *source = probe->source->nodes.items;
    const vcni_node *target = probe->target->nodes.items;
    bool is_one_tree = source == target;

    test_list ordered;
    size_t ordered_count = 0;
    for (size_t i = 0; i < leaf_pairs->count; i++) {
        uint32_t place = leaf_pairs->places[i];
        uint32_t leaf = source[vcni_place_node(place)].refs[vcni_place_lane(place)];
        ordered.places[ordered_count] = leaf;
        ordered.refs[ordered_count] = leaf_pairs->refs[i];
        ordered_count += !is_one_tree | (leaf <= leaf_pairs->refs[i]);
    }

    test_list tests;
    // NOLINTBEGIN(clang-analyzer-core.uninitialized.ArraySubscript): it loses track of the count
    for (size_t i = 0; i < ordered_count;) {
        size_t count = 0;
        for (; i < ordered_count && count <= LIST_SIZE; i++) {
            if (i + FETCH_AHEAD < ordered_count)
                vcni_node_prefetch(&target[ordered.refs[i + FETCH_AHEAD]]);
            vcn_box bounds = vcni_place_box(target, target[ordered.refs[i]].parent);
            unsigned lanes = overlapping_lanes(&source[ordered.places[i]], &bounds);
            i8_store(tests.places + count,
                     i8_add(i8_set(vcni_place(ordered.places[i], 0)), i8_set_lanes(lanes)));
            i8_store(tests.refs + count, i8_set(ordered.refs[i]));
            count += lane_count(lanes);
        }
        tests.count = count;
        if (!descend(probe, &tests, 0, is_one_tree ? ITEMS_IN_ORDER : ITEMS))
            return false;
    }
    // NOLINTEND(clang-analyzer-core.uninitialized.ArraySubscript)
    return true;
}

// Runs tests from number `i` on until they end or `next` is full. Returns the first that is left.
VCNI_ALWAYS_INLINE size_t run_tests(const vcni_probe *probe, const test_list *tests, size_t i,
                                    test_list *next, probe_stage stage, bool use_summaries) {
    const vcni_node *source = stage == BOXES ? NULL : probe->source->nodes.items;
    const vcni_node *target = probe->target->nodes.items;
    const vcni_probe_box *boxes = probe->boxes;
    size_t test_count = tests->count;
    size_t count = 0;
    for (; i < test_count && count <= LIST_SIZE; i++) {
        if (stage != ITEMS_IN_ORDER && i + FETCH_AHEAD < test_count)
            vcni_node_prefetch(&target[tests->refs[i + FETCH_AHEAD]]);
        uint32_t place = tests->places[i];
        const vcni_node *node = &target[tests->refs[i]];
        unsigned lanes;
        if (stage == BOXES) {
            const vcni_probe_box *own = &boxes[place];
            lanes = overlapping_lanes(node, &own->box);
            if (use_summaries)
                lanes &= 0U - vcni_node_may_pair(node, own->layers, own->ignored_layers, own->group);
        } else {
            const vcni_node *own = &source[vcni_place_node(place)];
            vcn_box box = vcni_lane_box(own, vcni_place_lane(place));
            lanes = overlapping_lanes(node, &box);
            if (use_summaries)
                lanes &= 0U - vcni_node_may_pair(node, own->layers, own->ignored_layers, own->group);
        }
        if (stage == ITEMS_IN_ORDER)
            lanes &= ~((0U - (vcni_place_node(place) == tests->refs[i])) &
                       first_lanes(vcni_place_lane(place) + 1));
        i8_store(next->places + count, i8_set(place));
        copy_set_lanes(next->refs + count, node->refs, lanes);
        count += lane_count(lanes);
    }
    next->count = count;
    return i;
}

// Finishes `tests`, whose nodes are all of `height`.
static bool descend(const vcni_probe *probe, test_list *tests, unsigned height, probe_stage stage) {
    if (stage == LEAF_BOUNDS && height == 0)
        return open_leaves(probe, tests);
    test_list next;
    for (size_t i = 0; i < tests->count;) {
        if (probe->use_summaries)
            i = stage == BOXES ? run_tests(probe, tests, i, &next, BOXES, true)
                               : run_tests(probe, tests, i, &next, stage, true);
        else if (stage == BOXES)
            i = run_tests(probe, tests, i, &next, BOXES, false);
        else if (stage == ITEMS_IN_ORDER)
            i = run_tests(probe, tests, i, &next, ITEMS_IN_ORDER, false);
        else
            i = run_tests(probe, tests, i, &next, ITEMS, false);
        if (next.count &&
            !(height ? descend(probe, &next, height - 1, stage) : emit_items(probe, &next, stage)))
            return false;
    }
    return true;
}

static bool descend_from_root(const vcni_probe *probe, test_list *tests, probe_stage stage) {
    const vcni_tree *target = probe->target;
    for (size_t i = 0; i < tests->count; i++)
        tests->refs[i] = target->root;
    return descend(probe, tests, target->nodes.items[target->root].height, stage);
}

bool VCNI_KERNEL(probe_boxes)(const vcni_probe *probe, size_t count) {
    test_list tests;
    for (size_t done = 0; done < count; done += tests.count) {
        tests.count = vcni_min_size(count - done, LIST_SIZE / 4);
        for (size_t i = 0; i < tests.count; i++)
            tests.places[i] = (uint32_t)(done + i);
        if (!descend_from_root(probe, &tests, BOXES))
            return false;
    }
    return true;
}

bool VCNI_KERNEL(probe_leaves)(const vcni_probe *probe, uint32_t begin, uint32_t end) {
    test_list tests;
    while (begin < end) {
        for (tests.count = 0; begin < end && tests.count < LIST_SIZE / 4; begin++) {
            const vcni_node *node = &probe->source->nodes.items[begin];
            tests.places[tests.count] = node->parent;
            tests.count += (node->height == 0) & (node->count != 0);
        }
        if (!descend_from_root(probe, &tests, LEAF_BOUNDS))
            return false;
    }
    return true;
}
