// Finds the nearest points, depth first and with the nearest child first.
//
// A child as far away as the worst neighbour so far is entered only if it holds a lower id, so copies of a
// point cost no more than distinct points.
#include "index/k_nearest.h"
#include "index/kd_tree/kernels/measure.h"

// Up to this many neighbours are kept in order, and more in a heap with the worst on top.
enum { MAX_SORTED = 48 };

typedef struct search {
    const vcni_kd_nearest *query;
    size_t count;
    vcn_neighbor worst;  // What a point must precede.
    double above, below; // Around its squared distance.
} search;

static inline void set_worst(search *state, vcn_neighbor worst) {
    state->worst = worst;
    state->above = vcni_kd_square_above(worst.distance * worst.distance);
    state->below = vcni_kd_square_below(worst.distance * worst.distance);
}

static void keep_in_heap(search *state, vcn_neighbor found) {
    const vcni_kd_nearest *query = state->query;
    state->count = vcni_k_nearest_add(query->neighbors, state->count, query->wanted, found);
    if (state->count == query->wanted)
        set_worst(state, query->neighbors[0]);
}

static inline void keep_in_order(search *state, vcn_neighbor found) {
    insert_in_order(state->query, &state->count, found);
    if (state->count == state->query->wanted)
        set_worst(state, state->query->neighbors[state->count - 1]);
}

static void offer_points(vcni_kd_layout layout, search *state, const char *leaf, const double *squares,
                         uint32_t lanes) {
    const uint32_t *ids = vcni_kd_leaf_ids(layout, leaf);
    for (; lanes; lanes &= lanes - 1) {
        size_t lane = vcni_lowest_bit(lanes);
        vcn_neighbor found = {ids[lane],
                              vcni_kd_distance(layout, leaf, true, lane, state->query->point, squares[lane])};
        if (!vcni_kd_precedes(found, state->worst) || !vcni_kd_accepts(state->query->filter, ids[lane]))
            continue;
        if (state->query->wanted <= MAX_SORTED)
            keep_in_order(state, found);
        else
            keep_in_heap(state, found);
    }
}

VCNI_ALWAYS_INLINE double lowest_of(const double *squares, size_t count) {
    d4 lowest = d4_load(squares);
    for (size_t lane = 4; lane < count; lane += 4)
        lowest = d4_min(lowest, d4_load(squares + lane));
    return lowest_lane(lowest);
}

VCNI_ALWAYS_INLINE void search_leaf(vcni_kd_layout layout, search *state, const char *leaf, const d4 *point) {
    double squares[VCNI_KD_LEAF];
    measure_lanes(layout, leaf, true, point, squares);
    double limit = state->above;
    if (state->query->wanted == 1 && !state->query->filter.given)
        limit = vcni_lesser(limit, vcni_kd_square_above(lowest_of(squares, VCNI_KD_LEAF)));
    offer_points(layout, state, leaf, squares, lanes_at_most(squares, VCNI_KD_LEAF, limit));
}

// A node on the way down, with its children that are yet to be searched.
typedef struct frame {
    double squares[VCNI_KD_WIDTH];
    const char *node;
    unsigned waiting;
} frame;

VCNI_ALWAYS_INLINE void open_node(vcni_kd_layout layout, frame *at, const char *node, const d4 *point) {
    measure_lanes(layout, node, false, point, at->squares);
    at->node = node;
    at->waiting = first_lanes(VCNI_KD_WIDTH);
}

// Takes the nearest child that may hold a neighbour, or returns VCNI_KD_WIDTH.
VCNI_ALWAYS_INLINE size_t take_child(vcni_kd_layout layout, const search *state, frame *at) {
    at->waiting &= lanes_at_most(at->squares, VCNI_KD_WIDTH, state->above);
    while (at->waiting) {
        size_t lane = vcni_lowest_bit(at->waiting);
        for (unsigned others = at->waiting & (at->waiting - 1); others; others &= others - 1)
            lane = at->squares[vcni_lowest_bit(others)] < at->squares[lane] ? vcni_lowest_bit(others) : lane;
        at->waiting ^= 1U << lane;
        if (at->squares[lane] < state->below)
            return lane;
        double distance =
            vcni_kd_distance(layout, at->node, false, lane, state->query->point, at->squares[lane]);
        if (vcni_kd_precedes((vcn_neighbor){vcni_kd_lowest_ids(layout, at->node)[lane], distance},
                             state->worst))
            return lane;
    }
    return VCNI_KD_WIDTH;
}

VCNI_ALWAYS_INLINE void search_as(vcni_kd_layout layout, const vcn_kd_tree *tree, search *state) {
    d4 point[VCN_KD_TREE_MAX_DIMENSIONS];
    spread_point(layout, state->query->point, point);
    frame top;
    frame frames[VCNI_KD_MAX_LEVELS];
    open_node(layout, &top, tree->top, point);
    for (size_t lane; (lane = take_child(layout, state, &top)) < VCNI_KD_WIDTH;) {
        const vcni_kd_part *part = &tree->parts[lane];
        size_t level = part->root_level;
        for (size_t index = 0;; index = index * VCNI_KD_WIDTH + lane, level--) {
            if (level > 0) {
                open_node(layout, &frames[level], vcni_kd_node(layout, part, level, index), point);
            } else {
                search_leaf(layout, state, vcni_kd_leaf(layout, part, index), point);
                index /= VCNI_KD_WIDTH;
                level++;
            }
            for (; level <= part->root_level; index /= VCNI_KD_WIDTH, level++)
                if ((lane = take_child(layout, state, &frames[level])) < VCNI_KD_WIDTH)
                    break;
            if (level > part->root_level)
                break;
        }
    }
}

size_t VCNI_KERNEL(kd_nearest)(const vcn_kd_tree *tree, const vcni_kd_nearest *query) {
    size_t count;
    if (VCNI_KERNEL(kd_nearest_few)(tree, query, &count))
        return count;
    search state = {.query = query};
    set_worst(&state, (vcn_neighbor){VCN_NO_ID, query->max_distance});
    vcni_kd_layout layout = tree->layout;
    if (layout.size == sizeof(float) && layout.dimensions == 3)
        search_as((vcni_kd_layout){3, sizeof(float)}, tree, &state);
    else if (layout.size == sizeof(float) && layout.dimensions == 2)
        search_as((vcni_kd_layout){2, sizeof(float)}, tree, &state);
    else if (layout.dimensions == 3)
        search_as((vcni_kd_layout){3, sizeof(double)}, tree, &state);
    else if (layout.dimensions == 2)
        search_as((vcni_kd_layout){2, sizeof(double)}, tree, &state);
    else
        search_as(layout, tree, &state);
    if (query->wanted > MAX_SORTED)
        vcni_k_nearest_sort(query->neighbors, state.count, query->wanted);
    return state.count;
}
